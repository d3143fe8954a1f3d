//! Classifies how conclusive a single check is.

use std::sync::Arc;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use super::prose::AGENT_NOTE_FILES;
use crate::command::{CommandAnalysis, OutputKind};
use crate::expect::{Assertion, Comparison};
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{fold_text, tokenize_flat};
use crate::{Check, Layer, PathRules, Purpose};

/// Why a criterion proves less than it seems to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Weakness {
    Vague {
        word: Option<String>,
    },
    Opinion {
        word: Option<String>,
    },
    /// The criterion is measurable but has no command.
    NoCommand,
    /// The check always passes because of `part`.
    CannotFail {
        part: String,
    },
    CountOnly,
    /// The check reads the agent's own notes.
    SelfReport,
    /// The files that the check depends on are not frozen.
    #[serde(rename = "unlocked")]
    Unprotected,
    /// The clause `text` was not parsed and needs a manual check.
    Unread {
        text: String,
    },
}

impl Weakness {
    pub fn message(&self) -> Message {
        match self {
            Self::Vague { word: Some(word) } => msg!("score-vague-word", word = word),
            Self::Vague { word: None } => msg!("score-vague"),
            Self::Opinion { word: Some(word) } => msg!("score-opinion-word", word = word),
            Self::Opinion { word: None } => msg!("score-opinion"),
            Self::NoCommand => msg!("score-no-command"),
            Self::CannotFail { part } => msg!("score-cannot-fail", part = part),
            Self::CountOnly => msg!("score-count-only"),
            Self::SelfReport => msg!("score-self-report"),
            Self::Unprotected => msg!("score-unlocked"),
            Self::Unread { text } => msg!("score-unread", text = text),
        }
    }
}

/// A check with the analysis of its command.
pub(super) struct ScoredCheck<'a> {
    pub check: &'a Check,
    pub analysis: Arc<CommandAnalysis>,
    /// The layer that the user assigned explicitly.
    pub named_layer: Option<Layer>,
    pub weakness: Option<Weakness>,
}

/// Words in the names of test, fixture and checker paths.
static TEST_PATH_WORDS: PhraseSet = PhraseSet::new(
    "test*, spec*, e2e, check*, cypress, fixture*, golden*, snapshot*, expected, bench*, eval*, valid*, verif*, prueba*, conftest,
     features, t, accept*, esperad*, gabarito*",
);

impl<'a> ScoredCheck<'a> {
    pub fn new(check: &'a Check, named_layer: Option<Layer>) -> Self {
        let analysis = CommandAnalysis::from_command(&check.command);
        Self {
            weakness: check.unchanged.is_none().then(|| find_weakness(check, &analysis)).flatten(),
            check,
            analysis,
            named_layer,
        }
    }

    /// Whether the check freezes paths that Longrun cannot enumerate, through a checksum list or a script.
    pub fn is_opaque_freeze(&self) -> bool {
        let is_limit_script = self.named_layer == Some(Layer::Limit)
            && matches!(self.analysis.purpose, Purpose::Checker | Purpose::Program);
        let names_limits = self.analysis.purpose == Purpose::Checker
            && ["limit", "frozen", "congel", "scope", "escopo", "lock"]
                .iter()
                .any(|word| self.check.command.contains(word));
        let is_checksum = self.analysis.purpose == Purpose::Freeze && !self.check.command.contains("git ")
            || self.check.command.contains("sum ");
        self.weakness.is_none() && (is_limit_script || names_limits || is_checksum)
    }

    /// Whether the check asserts something about the implementation and can fail.
    pub fn is_conclusive(&self) -> bool {
        let is_freeze =
            self.check.unchanged.is_some() || self.analysis.purpose == Purpose::Freeze || self.is_opaque_freeze();
        self.weakness.is_none()
            && !is_freeze
            && self.analysis.purpose >= Purpose::Search
            && self.named_layer != Some(Layer::Limit)
    }

    pub fn executes_implementation(&self) -> bool {
        self.is_conclusive() && self.analysis.purpose >= Purpose::Program
    }

    /// Whether the check depends on project files that the agent could edit to make it pass.
    pub fn depends_on_test_files(&self) -> bool {
        self.is_conclusive() && self.analysis.purpose >= Purpose::Checker
    }

    pub fn is_covered_by(&self, frozen: &PathRules) -> bool {
        let has_frozen_operand =
            self.analysis.operands.iter().any(|operand| frozen.matches(operand.trim_end_matches('/')));
        let is_config = |path: &str| path.ends_with(".ini") || path.contains("config") || path.ends_with(".toml");
        let contains_tests = |path: &String| {
            path == "." || TEST_PATH_WORDS.occurs_in(&tokenize_flat(&path.replace("Test", " test"))) && !is_config(path)
        };
        let contains_scripts = |path: &String| {
            matches!(path.trim_end_matches('/'), "scripts" | "tools")
                || longrun_toolchain::tasks::is_makefile_name(path)
        };
        let is_indirect = self.analysis.purpose == Purpose::Checker && !self.check.command.contains(['/', '.'])
            || self.check.command.starts_with("make");
        has_frozen_operand
            || frozen.paths().iter().any(|path| {
                contains_tests(path) && (self.analysis.purpose == Purpose::Tests || is_indirect)
                    || is_indirect && contains_scripts(path)
            })
    }

    /// Whether the check requires a minimum count, so that deleting tests or items fails it.
    pub fn has_min_count(&self) -> bool {
        let is_min_count = |assertion: &Assertion| match assertion {
            Assertion::Number { comparison, target, .. } => {
                target.value > 0.0 && !matches!(comparison, Comparison::AtMost | Comparison::Below)
            }
            Assertion::Contains { text, .. } => text.contains(|character: char| ('1'..='9').contains(&character)),
            _ => false,
        };
        self.check.expect.get_min_test_count().is_some() || self.check.expect.iter_assertions().any(is_min_count)
    }

    pub fn counts_tests(&self) -> bool {
        self.has_min_count() && TEST_PATH_WORDS.occurs_in(&tokenize_flat(&self.check.command))
    }
}

fn find_weakness(check: &Check, analysis: &CommandAnalysis) -> Option<Weakness> {
    let build_cannot_fail = |part: &str| Some(Weakness::CannotFail { part: part.to_owned() });
    let assertions = || check.expect.iter_assertions().filter(|assertion| !matches!(assertion, Assertion::Unparsed));
    let is_echoed =
        |text: &str| analysis.unconditional_output.iter().any(|echo| fold_text(echo).contains(&fold_text(text)));
    let reads_output = assertions().any(|assertion| match assertion {
        Assertion::Exit { .. } | Assertion::Success | Assertion::NotEmpty => false,
        Assertion::Contains { text, .. } | Assertion::Phrase { text } => !is_echoed(text) && text != "passed",
        Assertion::Tests { comparison: Comparison::AtLeast, target: 0, .. } => false,
        _ => true,
    });
    let is_notes = |path: &String| AGENT_NOTE_FILES.iter().chain(&["DONE"]).any(|name| path.ends_with(name));
    let expects_multiple =
        assertions().any(|assertion| matches!(assertion, Assertion::Number { target, .. } if target.value > 1.0));
    let is_tautology = assertions().any(|assertion| match assertion {
        Assertion::Number { comparison: Comparison::AtLeast, target, .. } => target.value == 0.0,
        _ => false,
    });
    match (analysis.purpose, &analysis.status_mask, &analysis.disabling_option) {
        (Purpose::Nothing, ..) => build_cannot_fail(&check.command),
        (_, _, Some(option)) => build_cannot_fail(option),
        (_, Some(part), _) if !reads_output => build_cannot_fail(part),
        _ if is_tautology && assertions().count() == 1 => build_cannot_fail(&check.expect.text),
        (Purpose::Tests, ..)
            if check.command.contains("--passWithNoTests") && check.expect.get_min_test_count().is_none() =>
        {
            build_cannot_fail("--passWithNoTests")
        }
        (Purpose::Search | Purpose::Inventory, ..) if analysis.operands.iter().any(is_notes) => {
            Some(Weakness::SelfReport)
        }
        (Purpose::Inventory, ..)
            if !check.expect.expects_no_findings()
                || analysis.output_kind == OutputKind::Status && !check.command.contains('!') =>
        {
            Some(Weakness::CountOnly)
        }
        (Purpose::Search, ..) if expects_multiple && analysis.output_kind == OutputKind::Count => {
            Some(Weakness::CountOnly)
        }
        _ => None,
    }
}

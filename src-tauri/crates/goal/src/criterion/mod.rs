//! A criterion: its [`Check`]s, or the reason why it is not runnable.

mod checks;
mod labels;
mod predicate;
mod table_row;
pub(crate) mod verifier;

use longrun_text::{collapse_whitespace, format_code_span, truncate_text};
use serde::{Deserialize, Serialize};

use crate::command::CommandAnalysis;
use crate::layout::join_lines;
use crate::memo::Memo;
use crate::tokenizer::tokenize;
use crate::{CriterionId, Expectation, PathRules, Purpose};
pub(crate) use labels::parse_layer_name;
pub(crate) use table_row::TableRow;

const MAX_LABEL_CHARS: usize = 80;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    #[default]
    Function,
    Regression,
    Limit,
    Independent,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Criterion {
    pub id: CriterionId,
    /// Counts from 1. It is 0 for a check from `loop.env`.
    pub line: usize,
    pub text: String,
    pub layer: Layer,
    /// Whether `layer` is explicit rather than inferred.
    pub labelled: bool,
    /// Empty exactly when `open` is set.
    pub checks: Vec<Check>,
    pub open: Option<OpenReason>,
}

/// The reason why a criterion is not runnable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", content = "missing", rename_all = "snake_case")]
pub enum OpenReason {
    /// The criterion requires a manual check, so its commands are never executed.
    #[serde(rename = "person")]
    Manual,
    /// The criterion has no command; the user or a reviewer evaluates it.
    Prose,
    /// One answer would make it runnable.
    NeedsAnswer(Missing),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
pub enum Missing {
    /// An unfilled placeholder, such as `<base>`.
    Placeholder(String),
    /// A server or a watcher, which would never exit.
    #[serde(rename = "ending")]
    Termination(String),
    /// An option, an address or a request, with no command around it.
    Command(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Check {
    /// Empty if the criterion only declares paths unchanged.
    pub command: String,
    pub expect: Expectation,
    /// When set, the guard decides whether these paths are unchanged, and the command is not run.
    pub unchanged: Option<PathRules>,
}

impl Check {
    pub fn get_purpose(&self) -> Purpose {
        if self.unchanged.is_some() { Purpose::Freeze } else { CommandAnalysis::from_command(&self.command).purpose }
    }
}

impl Criterion {
    /// Parses a standalone `line`, such as a held-out check. It may have a list marker and a layer label.
    pub fn parse(id: &str, line: &str) -> Self {
        Self { id: id.into(), ..Self::parse_text(&join_lines(line), None) }
    }

    /// Creates a criterion that requires `command` to exit with status 0.
    pub fn from_command(id: &str, command: &str) -> Self {
        let check = Check { command: command.to_owned(), expect: Expectation::exit_zero(), unchanged: None };
        Self { id: id.into(), text: format!("`{command}`"), checks: vec![check], ..Self::default() }
    }

    /// `previous` is the preceding criterion, to which "idem" refers.
    pub(crate) fn parse_text(text: &str, previous: Option<&Self>) -> Self {
        static CACHE: Memo<Option<Criterion>> = Memo::new();
        let cached = CACHE
            .get_or_compute(text, || (!checks::may_refer_to_previous(text)).then(|| Self::parse_uncached(text, None)));
        cached.unwrap_or_else(|| Self::parse_uncached(text, previous))
    }

    fn parse_uncached(text: &str, previous: Option<&Self>) -> Self {
        let tokens = tokenize(text);
        let (layer, label_length) = labels::parse_label(text, &tokens);
        let (checks, open) = match checks::parse_checks(text, tokens, label_length, previous) {
            Ok(checks) => (checks, None),
            Err(open) => (Vec::new(), Some(open)),
        };
        Self {
            text: text.to_owned(),
            layer: layer.unwrap_or_default(),
            labelled: layer.is_some(),
            checks,
            open,
            ..Self::default()
        }
    }

    /// Whether a command or the guard evaluates this criterion.
    pub fn is_runnable(&self) -> bool {
        !self.checks.is_empty()
    }

    /// Returns the first non-empty command.
    pub fn command(&self) -> Option<&str> {
        self.checks.iter().map(|check| check.command.as_str()).find(|command| !command.is_empty())
    }

    /// Names the criterion in a message, as in `` `pytest -q` (C1) ``. Without a command, it quotes the text.
    pub fn format_label(&self) -> String {
        format_label(&self.id, self.command(), &self.text)
    }
}

pub(crate) fn format_label(id: &CriterionId, command: Option<&str>, text: &str) -> String {
    match command {
        Some(command) => format!("{} ({id})", format_code_span(&abbreviate_label(command))),
        None => format!("“{}” ({id})", abbreviate_label(&text.replace('`', ""))),
    }
}

/// Shortens `text` to whole words. Redaction would not recognise the first part of a secret that was cut in two.
fn abbreviate_label(text: &str) -> String {
    let line = collapse_whitespace(text);
    let truncated = truncate_text(&line, MAX_LABEL_CHARS);
    match truncated.rsplit_once(' ') {
        Some((whole_words, _)) if truncated != line => format!("{whole_words} …"),
        _ => truncated,
    }
}

/// Joins the [labels](Criterion::format_label) of `criteria` for a message.
pub fn format_criterion_labels<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> String {
    criteria.into_iter().map(Criterion::format_label).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_has_no_partial_word() {
        let command = format!("./smoke.sh --token ghp_{}", "a".repeat(MAX_LABEL_CHARS));
        assert_eq!(
            Criterion::parse("C1", &format!("`{command}` → exit 0")).format_label(),
            "`./smoke.sh --token …` (C1)"
        );
    }

    #[test]
    fn a_label_has_the_command_or_the_text_and_then_the_id() {
        let criteria = [Criterion::parse("C1", "`pytest -q` → 0 failed"), Criterion::parse("C2", "The page is tidy")];
        assert_eq!(format_criterion_labels(&criteria), "`pytest -q` (C1), “The page is tidy” (C2)");
        let label = Criterion::from_command("C3", &"x".repeat(200)).format_label();
        assert_eq!(label, format!("`{}…` (C3)", "x".repeat(MAX_LABEL_CHARS - 1)));
    }
}

//! A criterion's [`Expectation`], and its [`Evaluation`] against one command output.
//!
//! Unparsed clauses are retained, and limit the verdict to [`Verdict::Partial`].

mod assertions;
mod evaluation;
mod output_numbers;
mod parser;
mod quantity;
mod subject;

use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::TestCounts;
use crate::command::{CommandAnalysis, OutputKind, find_quoted_placeholder};
use crate::units::{Numeral, Unit};
pub(crate) use parser::ParsedExpectation;
pub(crate) use quantity::parse_comparison;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
    /// The results in the JUnit files that the command wrote.
    #[serde(default)]
    pub file_cases: Vec<longrun_toolchain::reports::TestCase>,
}

/// Whether `exit` is the shell's status for a command that is not executable (126) or was not found (127).
pub fn is_spawn_failure(exit: i32) -> bool {
    matches!(exit, 126 | 127)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    /// Every decidable clause is satisfied, and at least one clause needs a manual check.
    Partial,
    Fail,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Evaluation {
    pub verdict: Verdict,
    /// The source text of the undecided clauses.
    pub undecided: Vec<String>,
    /// The reasons for each failed or undecided clause.
    pub reasons: Vec<Message>,
    pub measures: Measures,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Measures {
    pub tests: Option<TestCounts>,
    /// Compiler and linter errors.
    pub errors: Option<u32>,
    /// The sum of the relative distances from the numeric targets. 0 when all are met.
    pub distance: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Expectation {
    /// The source text. Empty if the command only has to succeed.
    pub text: String,
    pub(crate) clauses: Vec<Clause>,
    #[serde(rename = "prints")]
    output_kind: OutputKind,
    #[serde(rename = "searches")]
    ends_with_search: bool,
    /// An unparsed clause may describe a failure, as in "rejects an empty file", so a nonzero status is undecided.
    #[serde(default)]
    may_describe_failure: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub(crate) struct Clause {
    pub text: String,
    /// At least one of these assertions must be satisfied.
    pub any_of: Vec<Assertion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Assertion {
    Exit {
        comparison: Comparison,
        code: i32,
    },
    /// "Passes", "green": status 0, and no failing test.
    Success,
    Empty,
    NotEmpty,
    /// `exact` text was quoted, so its letter case counts.
    Contains {
        text: String,
        exact: bool,
    },
    #[serde(rename = "lacks")]
    NotContains {
        text: String,
    },
    /// Words that may be the output itself or a description of it.
    Phrase {
        text: String,
    },
    Tests {
        count: TestCount,
        comparison: Comparison,
        target: u32,
    },
    Number {
        label: Vec<String>,
        comparison: Comparison,
        target: Numeral,
        unit: Option<Unit>,
    },
    Ratio {
        comparison: Comparison,
        part: u32,
        whole: u32,
    },
    SameAsStart,
    #[serde(rename = "unread")]
    Unparsed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TestCount {
    Passed,
    Failed,
    Skipped,
    Total,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Comparison {
    Equal,
    Different,
    AtLeast,
    AtMost,
    Above,
    Below,
}

impl Clause {
    fn is_unparsed(&self) -> bool {
        matches!(self.any_of[..], [Assertion::Unparsed | Assertion::Phrase { .. }])
    }
}

impl Comparison {
    pub fn is_satisfied(self, value: f64, target: f64) -> bool {
        // Converting units leaves rounding errors: 0.3 s is not quite 300 ms.
        let equal = (value - target).abs() <= 1e-12 * target.abs();
        match self {
            Self::Equal => equal,
            Self::Different => !equal,
            Self::AtLeast => equal || value > target,
            Self::AtMost => equal || value < target,
            Self::Above => !equal && value > target,
            Self::Below => !equal && value < target,
        }
    }
}

impl Expectation {
    pub fn exit_zero() -> Self {
        Self::default()
    }

    /// Returns the text of the clauses that were not parsed into a decidable assertion.
    pub fn iter_unparsed_clauses(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().filter(|clause| clause.is_unparsed()).map(|clause| clause.text.as_str())
    }

    /// Returns the minimum test count that satisfies the expectation, if it has one.
    pub fn get_min_test_count(&self) -> Option<u32> {
        let min_count = |assertion: &Assertion| match *assertion {
            Assertion::Tests { count: TestCount::Passed | TestCount::Total, comparison, target } => match comparison {
                Comparison::Equal | Comparison::AtLeast => Some(target),
                Comparison::Above => Some(target.saturating_add(1)),
                _ => None,
            },
            Assertion::Ratio { part, .. } => Some(part),
            _ => None,
        };
        self.iter_assertions().filter_map(min_count).max().filter(|&min_count| min_count > 0)
    }

    pub(crate) fn iter_assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.clauses.iter().flat_map(|clause| &clause.any_of)
    }

    /// Returns a placeholder that stands for the whole expectation of `command`, or for text that it must print.
    pub(crate) fn find_placeholder(&self, command: &str) -> Option<&str> {
        let quoted_placeholder = self.iter_assertions().find_map(|assertion| {
            let (Assertion::Contains { text, exact: true } | Assertion::NotContains { text }) = assertion else {
                return None;
            };
            // In backticks, `ID=<n>` is a pattern of the output, which is matched around its placeholder.
            let is_pattern =
                matches!(assertion, Assertion::Contains { .. }) && self.text.contains(&format!("`{text}`"));
            find_quoted_placeholder(text, command).filter(|placeholder| !is_pattern || placeholder == text)
        });
        let is_whole_text = |placeholder: &&str| *placeholder == self.text;
        quoted_placeholder.or_else(|| find_quoted_placeholder(&self.text, command).filter(is_whole_text))
    }

    pub(crate) fn is_only_success(&self) -> bool {
        self.expects_no_findings()
            && self.iter_assertions().all(|assertion| matches!(assertion, Assertion::Success | Assertion::Exit { .. }))
    }

    pub(crate) fn is_first_clause_parsed(&self) -> bool {
        self.clauses.first().is_some_and(|clause| !clause.is_unparsed())
    }

    /// Whether there is a clause, and the command can decide none of them.
    pub(crate) fn is_entirely_unparsed(&self) -> bool {
        !self.clauses.is_empty() && self.clauses.iter().all(Clause::is_unparsed)
    }

    /// Whether every assertion expects success, empty or unchanged output, or a count of 0, as that of `git diff` does.
    pub(crate) fn expects_no_findings(&self) -> bool {
        self.iter_assertions().all(|assertion| match assertion {
            Assertion::Empty | Assertion::Success | Assertion::SameAsStart => true,
            Assertion::Exit { comparison, code } => (*comparison, *code) == (Comparison::Equal, 0),
            Assertion::Number { comparison, target, .. } => *comparison == Comparison::Equal && target.value == 0.0,
            _ => false,
        })
    }

    pub(crate) fn add_unparsed_clause(&mut self, text: &str) {
        if !self.iter_unparsed_clauses().any(|unparsed| unparsed.contains(text)) {
            self.clauses.push(Clause { text: text.to_owned(), any_of: vec![Assertion::Unparsed] });
        }
    }

    /// Returns the same assertions for the command that `analysis` describes.
    pub(crate) fn for_command(&self, analysis: &CommandAnalysis) -> Self {
        Self { output_kind: analysis.output_kind, ends_with_search: analysis.ends_with_search, ..self.clone() }
    }

    /// Where the agent may add tests, `12 passed` means at least 12.
    pub(crate) fn allow_more_tests(&mut self) {
        for assertion in self.clauses.iter_mut().flat_map(|clause| &mut clause.any_of) {
            if let Assertion::Tests {
                count: TestCount::Passed | TestCount::Total,
                comparison: exact @ Comparison::Equal,
                ..
            } = assertion
            {
                *exact = Comparison::AtLeast;
            }
        }
    }
}

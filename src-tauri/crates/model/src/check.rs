//! The result of running one criterion.

use longrun_goal::{CriterionId, Measures, TestCounts, Verdict};
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::command_output::CommandOutput;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CheckResult {
    pub id: CriterionId,
    /// The criterion's label. Results that an earlier version stored have none: use `get_label`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub verdict: Verdict,
    /// Why the verdict is `Fail`.
    pub reasons: Vec<Message>,
    /// The parts of the criterion that no command decided.
    pub undecided: Vec<String>,
    pub measures: Measures,
    /// The last lines of the output.
    pub tail: String,
    pub ms: u64,
    /// Equal for two failures that differ only in timings, addresses and line numbers.
    pub fingerprint: String,
    /// The full output of each command that has no baseline yet, so that this result can serve as one.
    pub outputs: Vec<CommandOutput>,
}

impl CheckResult {
    #[must_use]
    pub fn without_outputs(&self) -> Self {
        Self { outputs: Vec::new(), ..self.clone() }
    }

    pub fn is_failure(&self) -> bool {
        self.verdict == Verdict::Fail
    }

    /// Returns the name of the criterion for a message: see [`longrun_goal::Criterion::format_label`].
    pub fn get_label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.id)
    }

    /// Describes the verdict, the criterion and the test counts, as in ``✗ `pytest` (C1): 12 passed, 36 failed``.
    pub fn describe(&self) -> Message {
        let symbol = match self.verdict {
            Verdict::Pass => '✓',
            Verdict::Partial => '?',
            Verdict::Fail => '✗',
        };
        let check = format!("{symbol} {}", self.get_label());
        match self.measures.tests.filter(|tests| tests.total > 0) {
            Some(tests) => msg!("run-check-result", check = check, counts = describe_test_counts(tests)),
            None => Message::verbatim(check),
        }
    }
}

/// Describes `tests` as in `734 passed, 110 skipped`.
pub fn describe_test_counts(tests: TestCounts) -> Message {
    msg!("run-test-counts", passed = tests.passed, failed = tests.failed, skipped = tests.skipped)
}

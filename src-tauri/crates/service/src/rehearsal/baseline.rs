//! [`BaselineCheck`]: a criterion with the results of its two runs on the unchanged project.

use longrun_goal::{Criterion, Verdict};
use longrun_model::{CheckResult, CommandOutput};
use longrun_proof::inventory::get_test_pattern;
use longrun_text::{Message, msg};

use super::results::RehearsedCheck;

pub(crate) struct BaselineCheck<'a> {
    pub criterion: &'a Criterion,
    pub first: &'a CheckResult,
    /// `None` if the first run was terminated at a limit.
    pub second: Option<&'a CheckResult>,
}

impl<'a> BaselineCheck<'a> {
    /// `first_results` has one element per criterion, in the same order.
    pub fn from_results(
        criteria: &[&'a Criterion],
        first_results: &'a [CheckResult],
        second_results: &'a [CheckResult],
    ) -> Vec<Self> {
        let find_second = |first: &CheckResult| second_results.iter().find(|second| second.id == first.id);
        let pairs = criteria.iter().zip(first_results);
        pairs.map(|(criterion, first)| Self { criterion, first, second: find_second(first) }).collect()
    }

    pub fn is_failing(&self) -> bool {
        self.first.verdict == Verdict::Fail
    }

    pub fn get_command(&self) -> String {
        self.criterion.command().unwrap_or_default().to_owned()
    }

    /// Prefers the second run, which has warm caches like most cycles.
    pub fn get_duration_ms(&self) -> u64 {
        self.second.unwrap_or(self.first).ms
    }

    fn get_failed_test_count(&self) -> u32 {
        self.first.measures.tests.map_or(0, |tests| tests.failed)
    }

    fn list_failing_tests(&self) -> Vec<String> {
        self.first.outputs.iter().flat_map(|output| output.list_failing_tests()).collect()
    }

    /// Whether everything that fails in this check also fails in one of `others`, and so passes once they do.
    pub fn is_failure_explained_by<'b>(&self, others: impl IntoIterator<Item = &'b Self>) -> bool
    where
        'a: 'b,
    {
        let others: Vec<&Self> = others.into_iter().filter(|other| other.is_failing()).collect();
        if self.has_load_failure() {
            // A runner can stop before any test runs, so the lists of failing tests are incomplete.
            return others.iter().any(|other| other.has_load_failure() && self.may_share_failure_with(other));
        }
        let failing_tests = self.list_failing_tests();
        if failing_tests.is_empty() {
            // The output names no tests, so only the counts can be compared.
            let expected_failure_count = others.iter().map(|other| other.get_failed_test_count()).sum();
            return (1..=expected_failure_count).contains(&self.get_failed_test_count());
        }
        let expected_failures: Vec<String> = others.iter().flat_map(|other| other.list_failing_tests()).collect();
        failing_tests.iter().all(|test| expected_failures.contains(test))
    }

    /// Whether the output mentions a test file that `other` runs and fails to load, or no such file is known.
    fn may_share_failure_with(&self, other: &Self) -> bool {
        let [output, other_output] =
            [self, other].map(|check| String::from_iter(check.first.outputs.iter().map(CommandOutput::join_streams)));
        let command = other.get_command();
        // pytest selects a test as `path::name`.
        let test_paths = command.split([' ', ':', '"', '\'']).filter(|word| get_test_pattern(word).is_some());
        let file_names = test_paths.filter_map(|path| path.rsplit('/').next());
        let failing_files: Vec<&str> =
            file_names.filter(|name| name.contains('.') && other_output.contains(name)).collect();
        failing_files.is_empty() || failing_files.iter().any(|name| output.contains(name))
    }

    fn has_load_failure(&self) -> bool {
        self.first.outputs.iter().any(CommandOutput::has_load_failure)
    }

    pub fn summarize(&self) -> RehearsedCheck {
        let result = self.first;
        let summary = match result.measures.tests.filter(|tests| tests.total > 0) {
            _ if result.outputs.is_empty() => msg!("rehearsal-guarded"),
            Some(tests) if tests.failed > 0 => msg!("rehearsal-tests-fail", failed = tests.failed, total = tests.total),
            _ if self.is_failing() => {
                msg!("rehearsal-fails", why = result.reasons.first().cloned().unwrap_or_else(|| Message::verbatim("")))
            }
            Some(tests) => msg!("rehearsal-tests-pass", passed = tests.passed),
            None => msg!("rehearsal-passes"),
        };
        RehearsedCheck {
            id: result.id.clone(),
            text: self.criterion.text.clone(),
            verdict: result.verdict,
            tests: result.measures.tests,
            duration_ms: self.get_duration_ms(),
            tail: result.tail.clone(),
            summary,
        }
    }
}

/// Names the limit at which a command of the check was terminated, if one was.
pub(super) fn get_termination_reason(result: &CheckResult) -> Option<&Message> {
    result.outputs.iter().find_map(|output| output.cut.as_ref())
}

//! Parses the output of test runners, compilers and linters.
//!
//! One output may contain several runs, as with `pytest && cargo test`; their counts are summed.

mod aborts;
mod cases;
mod ctest;
mod diagnostics;
mod failure_lists;
mod fallbacks;
mod junit;
mod labelled_counts;
pub mod report_files;
mod rspec_json;
pub(crate) mod summaries;
mod test_names;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::iter::Sum;

use serde::{Deserialize, Serialize};

pub use aborts::{has_early_stop, has_load_failure};
pub use diagnostics::count_errors;
pub(crate) use summaries::SummaryReader;
pub use test_names::TestNameIndex;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TestCounts {
    pub passed: u32,
    /// Errors in set-up and collection included.
    pub failed: u32,
    /// Ignored, pending and expected failures included; tests that a filter left out are not.
    pub skipped: u32,
    pub total: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    Passed,
    Failed,
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TestCase {
    /// As the runner prints it.
    pub name: String,
    pub outcome: TestOutcome,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct TestReport {
    pub counts: TestCounts,
    /// The tests that the output names, which for a quiet runner is only those that fail.
    pub cases: Vec<TestCase>,
    /// Whether `counts` includes the passing tests. False for `go test` without `-v`, which prints only failures,
    /// and for an unknown format that gives no total.
    pub counted: bool,
}

impl TestReport {
    /// Returns the names of the failed tests. A test with several failed subtests is listed once.
    pub fn list_failing_tests(&self) -> BTreeSet<String> {
        // unittest appends a subtest's parameters after the parenthesised class name.
        let strip_subtest = |name: &str| name.split_inclusive(") ").next().unwrap_or(name).trim_end().to_owned();
        self.cases
            .iter()
            .filter(|case| case.outcome == TestOutcome::Failed)
            .map(|case| strip_subtest(&case.name))
            .collect()
    }

    /// Whether `cases` includes the passing tests.
    pub fn names_every_test(&self) -> bool {
        self.counted && TestCounts::from_cases(&self.cases).passed >= self.counts.passed
    }

    /// Returns a lower bound of the number of executed tests, or `None` if the runner does not count passing tests.
    pub fn count_executed_tests(&self) -> Option<u32> {
        let failed_count = match self.list_failing_tests().len() as u32 {
            0 => self.counts.failed,
            named_count => named_count.min(self.counts.failed),
        };
        self.counted.then(|| self.counts.passed.saturating_add(failed_count))
    }
}

impl TestCounts {
    pub fn new(passed: u32, failed: u32, skipped: u32) -> Self {
        Self { passed, failed, skipped, total: passed.saturating_add(failed).saturating_add(skipped) }
    }

    fn from_cases(cases: &[TestCase]) -> Self {
        let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count() as u32;
        Self::new(count(TestOutcome::Passed), count(TestOutcome::Failed), count(TestOutcome::Skipped))
    }
}

impl Sum for TestCounts {
    fn sum<I: Iterator<Item = Self>>(iterator: I) -> Self {
        iterator.fold(Self::default(), |sum, counts| {
            Self::new(
                sum.passed.saturating_add(counts.passed),
                sum.failed.saturating_add(counts.failed),
                sum.skipped.saturating_add(counts.skipped),
            )
        })
    }
}

/// Returns `output` without ANSI escape sequences.
pub fn strip_ansi(output: &str) -> Cow<'_, str> {
    // `strip_str` also removes tabs, which separate the fields of Go's output.
    if output.contains('\x1b') {
        strip_ansi_escapes::strip_str(output.replace('\t', " ")).into()
    } else {
        output.into()
    }
}

/// Parses JUnit XML, the output of `go test` and CTest, RSpec's JSON, the summary of any runner in the tool table, TAP,
/// or a trailing line such as `12 passed, 1 failed`.
pub fn parse_test_report(output: &str) -> Option<TestReport> {
    let output = strip_ansi(output);
    if let Some(cases) = junit::parse_cases(&output, junit::join_names) {
        return Some(TestReport { counts: TestCounts::from_cases(&cases), cases, counted: true });
    }
    let mut lines: Vec<_> = output.lines().collect();
    let mut reports = ctest::extract_reports(&mut lines);
    reports.extend(lines.iter().filter_map(|line| rspec_json::parse_report(line)));
    reports.extend(cases::parse_go_report(&lines));
    let to_report = |counts| TestReport { counts, cases: Vec::new(), counted: true };
    reports.extend(summaries::read_summaries(&lines).into_iter().map(to_report));
    if reports.is_empty() {
        let counts = cases::count_tap_stream(&lines).or_else(|| fallbacks::count_pytest_progress(&lines));
        reports.push(counts.map(to_report).or_else(|| fallbacks::read_trailing_counts(&lines))?);
    }
    let counts: TestCounts = reports.iter().map(|report| report.counts).sum();
    let counted = reports.iter().all(|report| report.counted);
    let mut cases = cases::parse_named_cases(&lines);
    cases.extend(reports.into_iter().flat_map(|report| report.cases));
    if counts.failed > 0 && cases.iter().all(|case| case.outcome != TestOutcome::Failed) {
        cases.extend(cases::remove_duplicates(failure_lists::parse_failure_lists(&lines)));
    }
    Some(TestReport { counts, cases, counted })
}

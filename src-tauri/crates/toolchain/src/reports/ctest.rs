//! Parses CTest's output, which can include the output of the test programs, with summaries of their own.

use std::collections::BTreeMap;

use super::labelled_counts::LabelledCounts;
use super::{TestCase, TestCounts, TestOutcome, TestReport};

/// Removes each run of CTest from `lines`, and returns its report.
pub(super) fn extract_reports(lines: &mut Vec<&str>) -> Vec<TestReport> {
    let mut reports = Vec::new();
    let mut other_lines = Vec::new();
    let mut run_start = None;
    for line in lines.drain(..) {
        if line.starts_with("Test project ") {
            run_start = Some(other_lines.len());
        }
        let Some(summary_counts) = read_summary(line) else {
            other_lines.push(line);
            continue;
        };
        // `tail` can have removed the start of the run.
        let run_lines = other_lines.split_off(run_start.take().unwrap_or(other_lines.len()));
        // With `--repeat` a test has several lines, and the last decides.
        let cases: BTreeMap<u32, TestCase> = run_lines.iter().filter_map(|line| parse_case(line)).collect();
        let cases: Vec<TestCase> = cases.into_values().collect();
        // The summary counts a skipped test as passed.
        let is_complete = cases.len() as u32 >= summary_counts.total;
        let counts = if is_complete { TestCounts::from_cases(&cases) } else { summary_counts };
        reports.push(TestReport { counts, cases, counted: true });
    }
    *lines = other_lines;
    reports
}

/// `80% tests passed, 1 tests failed out of 5`
fn read_summary(line: &str) -> Option<TestCounts> {
    if line == "No tests were found!!!" {
        return Some(TestCounts::default());
    }
    let (percentage, rest) = line.split_once("% tests passed")?;
    let (failures, total) = rest.rsplit_once(" out of ").filter(|_| percentage.parse::<u32>().is_ok())?;
    Some(LabelledCounts::parse_number_first(failures).to_test_counts_with_total(total.trim().parse().ok()?))
}

/// `4/5 Test #4: wrong ............***Failed    0.02 sec`
fn parse_case(line: &str) -> Option<(u32, TestCase)> {
    let (progress, rest) = line.split_once("Test ")?;
    let (number, rest) = rest.trim_start().strip_prefix('#')?.split_once(": ")?;
    let (name, result) = rest.rsplit_once(" ..").filter(|_| !progress.contains(char::is_alphabetic))?;
    let outcome = match result.trim_start_matches(['.', '*', ' ']) {
        result if result.starts_with("Passed") => TestOutcome::Passed,
        result if result.starts_with("Skipped") || result.contains("(Disabled)") => TestOutcome::Skipped,
        _ => TestOutcome::Failed,
    };
    Some((number.parse().ok()?, TestCase { name: name.to_owned(), outcome }))
}

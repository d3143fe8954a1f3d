//! Parses the line that `rspec --format json` prints.

use serde_json::Value;

use super::{TestCase, TestCounts, TestOutcome, TestReport};

pub(super) fn parse_report(line: &str) -> Option<TestReport> {
    let report: Value = serde_json::from_str(&line[line.find("{\"version\":")?..]).ok()?;
    let parse_case = |example: &Value| {
        let outcome = match example["status"].as_str()? {
            "passed" => TestOutcome::Passed,
            "pending" => TestOutcome::Skipped,
            _ => TestOutcome::Failed,
        };
        Some(TestCase { name: example["full_description"].as_str()?.to_owned(), outcome })
    };
    let cases: Vec<TestCase> = report["examples"].as_array()?.iter().filter_map(parse_case).collect();
    let load_error_count = u32::try_from(report["summary"]["errors_outside_of_examples_count"].as_u64()?).ok()?;
    let counts = [TestCounts::from_cases(&cases), TestCounts::new(0, load_error_count, 0)].into_iter().sum();
    Some(TestReport { counts, cases, counted: true })
}

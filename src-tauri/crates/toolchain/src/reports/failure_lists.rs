//! Finds the names of failed tests where a runner prints no line for each test, only a list of failures.

use super::{TestCase, TestOutcome};

/// The list that the current line is in, for runners whose entries are only `1) name`.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// Mocha indents its entries, which precede its summary.
    BeforeSummary,
    /// Jasmine's `Failures:`, and PHPUnit's `There was 1 failure:`.
    Failures,
    Other,
}

pub(super) fn parse_failure_lists(lines: &[&str]) -> Vec<TestCase> {
    let is_mocha_summary = |line: &str| line.split_whitespace().nth(1) == Some("passing");
    let mut section =
        if lines.iter().any(|line| is_mocha_summary(line)) { Section::BeforeSummary } else { Section::Other };
    let mut names: Vec<&str> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let text = line.trim();
        let is_phpunit_heading = line.starts_with("There w") && line.ends_with(':');
        if *line == "Failures:" || is_phpunit_heading && (line.contains("failure") || line.contains("error")) {
            section = Section::Failures;
        } else if is_phpunit_heading || line.starts_with("Pending:") || is_mocha_summary(line) {
            section = Section::Other;
        }
        let entry = text.split_once(") ").filter(|(number, _)| number.parse::<u32>().is_ok()).map(|(_, entry)| entry);
        let is_indented = line.starts_with(' ');
        names.extend(match entry {
            _ if matches!(entry.unwrap_or(text), "Failure:" | "Error:") => {
                lines.get(index + 1).and_then(|line| parse_minitest_name(line))
            }
            Some(entry) if section == Section::BeforeSummary && is_indented => Some(entry),
            Some(entry) if section == Section::Failures && !is_indented => Some(entry),
            _ => parse_failure_line(line),
        });
    }
    names.into_iter().map(|name| TestCase { name: name.to_owned(), outcome: TestOutcome::Failed }).collect()
}

/// `SumsTest#test_wrong [test/sums_test.rb:6]:`
fn parse_minitest_name(line: &str) -> Option<&str> {
    let name = line.strip_suffix(':').filter(|name| name.contains("#test"))?;
    Some(name.rsplit_once(" [").map_or(name, |(name, _)| name))
}

/// Parses the lines of RSpec, Jest, Vitest and Gradle.
fn parse_failure_line(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("rspec ") {
        return Some(rest.split_once(" # ")?.1);
    }
    if let Some(name) = line.strip_prefix("  ● ") {
        return Some(name).filter(|name| !matches!(*name, "Console" | "Test suite failed to run"));
    }
    if let Some(rest) = line.strip_prefix(" FAIL  ") {
        return Some(rest.split_once(" > ")?.1);
    }
    line.strip_suffix(" FAILED").filter(|name| name.contains(" > ") && !name.starts_with(['>', ' ']))
}

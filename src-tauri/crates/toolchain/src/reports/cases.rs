//! Parses the output lines that report single test cases.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{TestCase, TestCounts, TestOutcome, TestReport};
use TestOutcome::{Failed, Passed, Skipped};

fn build_case(name: &str, outcome: TestOutcome) -> TestCase {
    TestCase { name: name.trim().to_owned(), outcome }
}

fn parse_outcome(word: &str) -> Option<TestOutcome> {
    match word.trim_end_matches([',', ':']) {
        "ok" | "PASS" | "PASSED" | "Passed" | "XPASS" | "pass" | "✓" | "✔" | "√" => Some(Passed),
        "FAIL" | "FAILED" | "Failed" | "ERROR" | "fail" | "✕" | "✗" | "✖" | "×" => Some(Failed),
        "ignored" | "skipped" | "SKIP" | "SKIPPED" | "Skipped" | "XFAIL" | "skip" | "○" | "↓" | "﹣" => {
            Some(Skipped)
        }
        _ => None,
    }
}

/// Returns the cases of every runner except `go test`, without duplicates.
pub(super) fn parse_named_cases(lines: &[&str]) -> Vec<TestCase> {
    let cases = lines.iter().filter_map(|line| {
        parse_tap_line(line.trim())
            .or_else(|| parse_bun_line(line))
            .or_else(|| parse_minitest_line(line))
            .or_else(|| parse_status_word_line(line))
            .or_else(|| parse_status_symbol_line(line.trim()))
    });
    remove_duplicates(cases.filter(|case| !case.name.is_empty()))
}

/// Keeps one case for each name. It is failed if any case of that name is.
pub(super) fn remove_duplicates(cases: impl IntoIterator<Item = TestCase>) -> Vec<TestCase> {
    let mut unique_cases: Vec<TestCase> = Vec::new();
    let mut indices_by_name = HashMap::new();
    for case in cases {
        match indices_by_name.entry(case.name.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(unique_cases.len());
                unique_cases.push(case);
            }
            Entry::Occupied(entry) if case.outcome == Failed => unique_cases[*entry.get()] = case,
            Entry::Occupied(_) => {}
        }
    }
    unique_cases
}

/// `(pass) sums > one [0.32ms]`
fn parse_bun_line(line: &str) -> Option<TestCase> {
    let (status, name) = line.strip_prefix('(')?.split_once(") ")?;
    let name = name.rsplit_once(" [").filter(|(_, duration)| duration.ends_with("s]")).map_or(name, |(name, _)| name);
    Some(build_case(name, if status == "todo" { Skipped } else { parse_outcome(status)? }))
}

/// `SumsTest#test_one = 0.00 s = .`
fn parse_minitest_line(line: &str) -> Option<TestCase> {
    let (rest, symbol) = line.rsplit_once(" s = ")?;
    let outcome = match symbol {
        "." => Passed,
        "S" => Skipped,
        "F" | "E" => Failed,
        _ => return None,
    };
    Some(build_case(rest.rsplit_once(" = ")?.0, outcome))
}

fn parse_status_word_line(line: &str) -> Option<TestCase> {
    if let Some((name, result)) = line.split_once(" ... ").filter(|_| !line.starts_with(' ')) {
        return Some(build_case(name.strip_prefix("test ").unwrap_or(name), parse_outcome(result.split(' ').next()?)?));
    }
    let (first, rest) = line.trim().split_once(' ')?;
    match parse_outcome(first) {
        // nextest: `PASS [ 0.007s] (1/4) sums two`
        Some(outcome) if rest.starts_with('[') && rest.contains("s] ") => {
            let name = rest.split_once("] ")?.1;
            Some(build_case(
                name.strip_prefix('(').and_then(|name| name.split_once(") ")).map_or(name, |(_, name)| name),
                outcome,
            ))
        }
        Some(outcome) if rest.split(' ').next()?.contains(".py::") => {
            Some(build_case(rest.split(" - ").next()?, outcome))
        }
        Some(outcome) if matches!(first, "Passed" | "Failed" | "Skipped") && rest.ends_with("s]") => {
            Some(build_case(rest.rsplit_once(" [")?.0, outcome))
        }
        Some(Failed) if first.ends_with(':') && rest.ends_with(')') => Some(build_case(rest, Failed)),
        None if first.contains(".py::") => {
            let (offset, word) = [" PASSED", " FAILED", " SKIPPED", " ERROR", " XFAIL", " XPASS"]
                .iter()
                .find_map(|word| Some((line.find(word)?, word)))?;
            Some(build_case(&line[..offset], parse_outcome(word.trim())?))
        }
        _ => None,
    }
}

fn parse_status_symbol_line(line: &str) -> Option<TestCase> {
    let (symbol, name) = line.split_once(' ').filter(|(symbol, _)| !symbol.is_ascii())?;
    let name = name.trim_start_matches("skipped ").split(" # ").next()?;
    let is_duration =
        |text: &str| text.trim_end_matches([')', 's', 'm', ' ']).parse::<f64>().is_ok() && text.contains('s');
    let name_and_duration = name
        .rsplit_once(" (")
        .filter(|(_, duration)| is_duration(duration))
        .or(name.rsplit_once(' ').filter(|(_, duration)| is_duration(duration)));
    let name = name_and_duration.map_or(name, |(name, _)| name);
    // Vitest also prints a symbol for each file, and Node for the heading of its list of failures.
    let is_heading =
        name.ends_with(':') || name.ends_with(" tests)") || name.ends_with(" test)") || name.ends_with(" skipped)");
    Some(build_case(name, parse_outcome(symbol)?)).filter(|_| !is_heading)
}

fn parse_tap_line(line: &str) -> Option<TestCase> {
    let (rest, outcome) = line
        .strip_prefix("ok ")
        .map(|rest| (rest, Passed))
        .or(line.strip_prefix("not ok ").map(|rest| (rest, Failed)))?;
    let (name, directive) = rest.split_once('#').unwrap_or((rest, ""));
    let is_skipped = ["skip", "todo"].iter().any(|word| directive.trim().to_lowercase().starts_with(word));
    let description =
        name.trim_start_matches(|character: char| character.is_ascii_digit()).trim_start_matches([' ', '-']);
    let is_test_point = rest.starts_with(|character: char| character.is_ascii_digit() || character == '-');
    is_test_point.then(|| {
        build_case(if description.is_empty() { name } else { description }, if is_skipped { Skipped } else { outcome })
    })
}

/// Counts a TAP stream. A test that the plan declares and that never reports counts as failed.
pub(super) fn count_tap_stream(lines: &[&str]) -> Option<TestCounts> {
    let cases: Vec<_> = lines.iter().filter_map(|line| parse_tap_line(line)).collect();
    let plans = lines.iter().filter_map(|line| line.strip_prefix("1..")?.split(' ').next()?.parse::<u32>().ok());
    let planned_count = plans.reduce(u32::saturating_add);
    let reported = TestCounts::from_cases(&cases);
    let missing_count = planned_count.unwrap_or(0).saturating_sub(reported.total);
    (planned_count.is_some() || reported.total > 0)
        .then(|| TestCounts::new(reported.passed, reported.failed.saturating_add(missing_count), reported.skipped))
}

pub(super) fn parse_go_report(lines: &[&str]) -> Option<TestReport> {
    let mut cases = Vec::new();
    let mut is_go = false;
    let mut is_verbose = false;
    let mut failed_package_count = 0;
    for line in lines {
        let words: Vec<_> = line.split_whitespace().take(4).collect();
        match words.as_slice() {
            ["---", result, name, _] if result.ends_with(':') => {
                cases.extend(parse_outcome(result).map(|outcome| build_case(name, outcome)))
            }
            ["===", "RUN", _] | ["testing:", "warning:", "no", "tests"] => is_verbose = true,
            ["ok" | "FAIL" | "?", _, detail, ..] if is_package_result(line, detail) => {
                is_go = true;
                failed_package_count += u32::from(words[0] == "FAIL");
            }
            _ if line.starts_with("{\"Time\":") => {
                let read_field = |name: &str| line.split_once(&format!("\"{name}\":\""))?.1.split('"').next();
                cases.extend(
                    read_field("Action")
                        .and_then(parse_outcome)
                        .zip(read_field("Test"))
                        .map(|(outcome, name)| build_case(name, outcome)),
                );
                is_go = true;
                is_verbose = true;
            }
            _ => {}
        }
    }
    let reported = TestCounts::from_cases(&cases);
    // A package that does not build, or that panics outside a test, fails with no test named.
    let counts = TestCounts::new(reported.passed, reported.failed.max(failed_package_count), reported.skipped);
    let nothing_ran =
        lines.iter().all(|line| !line.starts_with("ok") || line.ends_with("[no tests to run]")) && counts.total == 0;
    (is_go || is_verbose && reported.total > 0).then_some(TestReport {
        counts,
        cases,
        counted: is_verbose || nothing_ran,
    })
}

fn is_package_result(line: &str, detail: &str) -> bool {
    let is_duration = detail.strip_suffix('s').is_some_and(|seconds| seconds.parse::<f64>().is_ok());
    let has_prefix = ["ok  ", "FAIL\t", "FAIL ", "?  "].iter().any(|prefix| line.starts_with(prefix));
    has_prefix && (is_duration || matches!(detail, "(cached)" | "[build" | "[setup" | "[no"))
}

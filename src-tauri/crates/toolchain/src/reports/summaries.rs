//! Readers for the summary lines in which test runners count their tests. `tools/table.rs` registers each of them.

use super::TestCounts;
use super::labelled_counts::{FAILED_LABELS, LabelledCounts, PASSED_LABELS, SKIPPED_LABELS};
use crate::tools::list_summary_readers;

/// A longer line is not a summary.
pub(super) const MAX_SUMMARY_BYTES: usize = 400;

/// Returns the counts of the summary that starts at the given line, if it is in the reader's format.
pub(crate) type SummaryReader = fn(&SummaryCandidate) -> Option<TestCounts>;

/// A line of output that contains a digit.
pub(crate) struct SummaryCandidate<'a> {
    /// The line without surrounding white space.
    text: &'a str,
    is_indented: bool,
    following_lines: &'a [&'a str],
    /// It is in one of pytest's "Captured" sections, so a failing test printed it.
    is_captured: bool,
}

impl SummaryCandidate<'_> {
    fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.text.starts_with(prefix))
    }

    /// Joins this line with up to `max_line_count` following lines that satisfy `is_continuation`.
    fn join_following(&self, max_line_count: usize, is_continuation: impl Fn(&str) -> bool) -> String {
        let following = self.following_lines.iter().take(max_line_count).map(|line| line.trim());
        [self.text].into_iter().chain(following.take_while(|line| is_continuation(line))).collect::<Vec<_>>().join(" ")
    }
}

/// Returns the counts of every summary that a registered reader recognises.
pub(super) fn read_summaries(lines: &[&str]) -> Vec<TestCounts> {
    let readers: Vec<SummaryReader> = list_summary_readers().collect();
    let last_index = lines.iter().rposition(|line| !line.trim().is_empty());
    let mut summaries = Vec::new();
    let mut in_captured_section = false;
    for (index, line) in lines.iter().enumerate() {
        in_captured_section =
            line.starts_with("---") && line.contains(" Captured ") || in_captured_section && !line.starts_with("===");
        if line.len() < MAX_SUMMARY_BYTES && line.bytes().any(|byte| byte.is_ascii_digit()) {
            // With `-q` and no "short test summary", pytest's own summary directly follows the captured output.
            let is_quiet_summary =
                Some(index) == last_index && lines.iter().all(|line| !line.contains("short test summary"));
            let candidate = SummaryCandidate {
                text: line.trim(),
                is_indented: line.starts_with(char::is_whitespace),
                following_lines: &lines[index + 1..],
                is_captured: in_captured_section && !is_quiet_summary,
            };
            summaries.extend(readers.iter().find_map(|read_summary| read_summary(&candidate)));
        }
    }
    summaries
}

/// `=== 3 passed, 1 failed in 0.12s ===`
pub(crate) fn read_pytest(line: &SummaryCandidate) -> Option<TestCounts> {
    let (text, duration) = line.text.trim_matches(['=', ' ']).rsplit_once(" in ").filter(|_| !line.is_captured)?;
    duration.split(' ').next()?.trim_end_matches('s').parse::<f64>().ok()?;
    let is_count = |part: &str| {
        // pytest omits the outcomes that no test had.
        let is_positive = |count: &str| count.parse::<u32>().is_ok_and(|count| count > 0);
        part.split_once(' ').is_some_and(|(count, label)| is_positive(count) && label.split(' ').count() <= 2)
    };
    let counts = LabelledCounts::parse_number_first(text);
    let is_summary = text.split(", ").all(is_count)
        && [PASSED_LABELS, FAILED_LABELS, SKIPPED_LABELS, &["deselected"]].iter().any(|labels| counts.has_any(labels));
    (is_summary || text == "no tests ran").then(|| counts.to_test_counts())
}

/// `Ran 5 tests in 0.001s`, then `FAILED (failures=1, skipped=1)`
pub(crate) fn read_unittest(line: &SummaryCandidate) -> Option<TestCounts> {
    let rest = line.text.strip_prefix("Ran ").filter(|rest| rest.contains(" test") && rest.contains(" in "))?;
    let total = rest.split(' ').next()?.parse().ok()?;
    let result = line.following_lines.iter().take(2).find(|line| line.starts_with("OK") || line.starts_with("FAILED"));
    let result =
        result.unwrap_or(&"").replace("expected failures", "xfailed").replace("unexpected successes", "failed");
    Some(LabelledCounts::parse_label_first(&result).to_test_counts_with_total(total))
}

/// `# tests 5` or `ℹ tests 5`, then one line for each outcome
pub(crate) fn read_node_test(line: &SummaryCandidate) -> Option<TestCounts> {
    line.starts_with_any(&["# tests ", "ℹ tests "]).then(|| {
        let text = line.join_following(7, |line| line.starts_with(['#', 'ℹ']) && !line.contains("tests"));
        LabelledCounts::parse_label_first(&text).to_test_counts()
    })
}

/// Jest's `Tests: 1 failed, 3 passed, 4 total`, and Vitest's `Tests  1 failed | 3 passed (4)`
pub(crate) fn read_jest(line: &SummaryCandidate) -> Option<TestCounts> {
    let has_total = || line.text.contains(" total") || line.text.ends_with(')');
    (line.starts_with_any(&["Tests:", "Tests  "]) && has_total())
        .then(|| LabelledCounts::parse_number_first(line.text).to_test_counts())
}

/// `3 passing (5ms)`, then `1 pending` and `1 failing`
pub(crate) fn read_mocha(line: &SummaryCandidate) -> Option<TestCounts> {
    (line.text.split(' ').nth(1) == Some("passing") && line.text.ends_with(')')).then(|| {
        let text = line.join_following(2, |line| line.ends_with(" pending") || line.ends_with(" failing"));
        LabelledCounts::parse_number_first(&text).to_test_counts()
    })
}

/// `test result: ok. 3 passed; 0 failed; 1 ignored`. nextest indents the ones that it forwards.
pub(crate) fn read_libtest(line: &SummaryCandidate) -> Option<TestCounts> {
    (line.text.starts_with("test result: ") && !line.is_indented)
        .then(|| LabelledCounts::parse_number_first(line.text).to_test_counts())
}

/// `Summary [ 0.009s] 4 tests run: 3 passed, 1 failed, 1 skipped`
pub(crate) fn read_nextest(line: &SummaryCandidate) -> Option<TestCounts> {
    (line.text.starts_with("Summary [") && line.text.contains(" run: "))
        .then(|| LabelledCounts::parse_number_first(line.text).to_test_counts())
}

/// `[INFO] Tests run: 5, Failures: 1, Errors: 0, Skipped: 1`. A line with `Time elapsed` covers one class only.
pub(crate) fn read_surefire(line: &SummaryCandidate) -> Option<TestCounts> {
    let message =
        line.text.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(line.text, |(_, rest)| rest);
    if !message.starts_with("Tests run: ") || message.contains("Time elapsed") {
        return None;
    }
    let counts = LabelledCounts::parse_label_first(message);
    Some(counts.to_test_counts_with_total(counts.sum(&["run"])))
}

/// `5 tests completed, 1 failed, 1 skipped`
pub(crate) fn read_gradle(line: &SummaryCandidate) -> Option<TestCounts> {
    let is_summary = line.text.contains(" completed, ") && line.text.contains(" test");
    is_summary.then(|| read_counts_with_total(line.text, &["completed"]))?
}

/// `5 examples, 1 failure, 1 pending`
pub(crate) fn read_rspec(line: &SummaryCandidate) -> Option<TestCounts> {
    let is_summary = line.text.contains(" example") && line.text.contains(" failure");
    is_summary.then(|| read_counts_with_total(line.text, &["examples", "example"]))?
}

/// `5 runs, 4 assertions, 1 failures, 0 errors, 1 skips`
pub(crate) fn read_minitest(line: &SummaryCandidate) -> Option<TestCounts> {
    (line.text.contains(" runs, ") && line.text.contains(" assertions, "))
        .then(|| read_counts_with_total(line.text, &["runs"]))?
}

/// `5 specs, 1 failure, 1 pending spec`
pub(crate) fn read_jasmine(line: &SummaryCandidate) -> Option<TestCounts> {
    let is_summary = matches!(line.text.split(' ').nth(1), Some("specs," | "spec,")) && line.text.contains(" failure");
    is_summary.then(|| read_counts_with_total(line.text, &["specs", "spec"]))?
}

/// `OK (3 tests, 3 assertions)`, or `Tests: 5, Assertions: 4, Failures: 1, Skipped: 1.`
pub(crate) fn read_phpunit(line: &SummaryCandidate) -> Option<TestCounts> {
    if let Some(rest) = line.text.strip_prefix("OK (").filter(|rest| rest.contains(" assertion")) {
        return Some(TestCounts::new(rest.split(' ').next()?.parse().ok()?, 0, 0));
    }
    (line.text.starts_with("Tests: ") && line.text.contains(", Assertions: ")).then(|| {
        let counts = LabelledCounts::parse_label_first(line.text);
        counts.to_test_counts_with_total(counts.sum(&["tests"]))
    })
}

/// `3 pass`, then `1 skip` and `1 fail` on lines of their own, then `Ran 5 tests across 1 file.`
pub(crate) fn read_bun(line: &SummaryCandidate) -> Option<TestCounts> {
    const MAX_LINE_COUNT: usize = 8;
    let is_last_line = |line: &str| line.starts_with("Ran ") && line.contains(" across ");
    let has_last_line = || line.following_lines.iter().take(MAX_LINE_COUNT).any(|line| is_last_line(line));
    (line.text.ends_with(" pass") && has_last_line()).then(|| {
        let counts =
            LabelledCounts::parse_number_first(&line.join_following(MAX_LINE_COUNT, |line| !is_last_line(line)));
        // A file that does not load counts both as `fail` and as `error`.
        TestCounts::new(
            counts.sum(&["pass"]),
            counts.sum(&["fail"]).max(counts.sum(&["error", "errors"])),
            counts.sum(SKIPPED_LABELS),
        )
    })
}

/// `Failed!  - Failed: 1, Passed: 3, Skipped: 1, Total: 5`, or the same counts on one line each
pub(crate) fn read_dotnet(line: &SummaryCandidate) -> Option<TestCounts> {
    let is_multiline = line.text.starts_with("Total tests: ")
        || line.text.starts_with("total: ") && line.following_lines.first()?.trim().starts_with("failed: ");
    let is_single_line =
        line.starts_with_any(&["Passed!", "Failed!", "Skipped!", "Test summary:"]) && line.text.contains("otal:");
    (is_multiline || is_single_line).then(|| {
        let text = line.join_following(if is_multiline { 3 } else { 0 }, |line| line.contains(": "));
        LabelledCounts::parse_label_first(&text).to_test_counts()
    })
}

fn read_counts_with_total(text: &str, total_labels: &[&str]) -> Option<TestCounts> {
    let counts = LabelledCounts::parse_number_first(text);
    counts.has_any(total_labels).then(|| counts.to_test_counts_with_total(counts.sum(total_labels)))
}

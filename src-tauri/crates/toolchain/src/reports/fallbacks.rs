//! Counts tests in output that has no summary in a registered format.

use super::labelled_counts::{FAILED_LABELS, LabelledCounts, PASSED_LABELS, TOTAL_LABELS, split_tokens};
use super::summaries::MAX_SUMMARY_BYTES;
use super::{TestCounts, TestReport};

/// The number of non-empty lines at the end of the output that are searched for counts.
const TRAILING_LINE_COUNT: usize = 20;

/// `pytest -qq` prints no summary, only one character for each test: `..F.s [100%]`.
pub(super) fn count_pytest_progress(lines: &[&str]) -> Option<TestCounts> {
    let rows = lines.iter().filter_map(|line| line.strip_suffix("%]")?.rsplit_once('[')).map(|(row, _)| row.trim());
    let progress: String = rows.filter(|row| row.chars().all(|symbol| ".FEsxX".contains(symbol))).collect();
    let count_symbols = |symbols: [char; 2]| progress.matches(symbols).count() as u32;
    (!progress.is_empty())
        .then(|| TestCounts::new(count_symbols(['.', 'X']), count_symbols(['F', 'E']), count_symbols(['s', 'x'])))
}

/// Returns the counts that any other runner or script prints last. Playwright prints each on a line of its own.
///
/// Without a total or a number of passed tests the report is not `counted`, so it never says that no test ran.
pub(super) fn read_trailing_counts(lines: &[&str]) -> Option<TestReport> {
    let candidates = lines.iter().rev().filter(|line| !line.trim().is_empty() && line.len() < MAX_SUMMARY_BYTES);
    let line_counts = candidates.take(TRAILING_LINE_COUNT).filter_map(|line| read_line_counts(line));
    let (counts, counted) = line_counts.reduce(|(later, is_later_counted), (earlier, is_earlier_counted)| {
        let first_nonzero = |later: u32, earlier: u32| if later == 0 { earlier } else { later };
        let is_same_summary = earlier.passed == 0 || later.passed == 0 && earlier.failed == 0;
        let merged = TestCounts::new(
            first_nonzero(later.passed, earlier.passed),
            first_nonzero(later.failed, earlier.failed),
            first_nonzero(later.skipped, earlier.skipped),
        );
        if is_same_summary { (merged, is_later_counted || is_earlier_counted) } else { (later, is_later_counted) }
    })?;
    Some(TestReport { counts, cases: Vec::new(), counted })
}

/// Returns the counts in `line`, and whether they include the passing tests.
fn read_line_counts(line: &str) -> Option<(TestCounts, bool)> {
    let tokens = split_tokens(line);
    let ratio = line.split([' ', ':']).find_map(|token| {
        let (passed, total) = token.split_once('/')?;
        Some((passed.parse::<u32>().ok()?, total.parse::<u32>().ok()?))
    });
    if let Some((passed, total)) = ratio.filter(|_| tokens.iter().any(|token| token == "passed")) {
        return Some((TestCounts::new(passed, total.saturating_sub(passed), 0), true));
    }
    let has_outcome = |counts: &LabelledCounts| {
        counts.has_any(PASSED_LABELS)
            || counts.has_any(&["failed", "failing", "failure", "failures", "falhas", "fallos", "skipped"])
    };
    let label_first = LabelledCounts::parse_label_first(line);
    let is_label_first = label_first.list_labels().any(|label| {
        [":", "="].iter().any(|separator| line.to_lowercase().contains(&format!("{label}{separator}")))
            && (PASSED_LABELS.contains(&label) || FAILED_LABELS.contains(&label))
    });
    let counts = match is_label_first && has_outcome(&label_first) {
        true => label_first,
        false => Some(LabelledCounts::parse_number_first(line)).filter(has_outcome)?,
    };
    let total_pair = tokens.windows(2).find_map(|pair| {
        let (label, number) = if is_label_first { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
        number.parse::<u32>().ok().filter(|_| TOTAL_LABELS.contains(&label.as_str()))
    });
    // In `0 tests failed, 1 skipped` the number is not a total.
    let is_outcome_count = tokens.windows(2).any(|pair| pair[0].starts_with("test") && pair[1] == "failed");
    let total = total_pair.filter(|_| !counts.has_any(PASSED_LABELS) && line.contains(',') && !is_outcome_count);
    Some(match total {
        Some(total) => (counts.to_test_counts_with_total(total), true),
        None => (counts.to_test_counts(), counts.has_any(PASSED_LABELS)),
    })
}

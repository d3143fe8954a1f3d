//! Decides whether a cycle made progress. Only check results count, never the agent's own account.

use std::collections::BTreeMap;

use longrun_goal::{Criterion, CriterionId, Measures};
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::check::CheckResult;
use crate::cycle::ProgressOutcome;

/// The best result that each criterion has had.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BestResults(BTreeMap<CriterionId, BestResult>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct BestResult {
    has_passed: bool,
    /// A pass in the project failed the proof, so the numbers of passing results are ignored.
    is_distrusted: bool,
    passed_test_count: u32,
    passed_test_count_while_failing: u32,
    distance: Option<f64>,
    distance_while_failing: Option<f64>,
    /// The lowest count since the last result without errors.
    error_count: Option<u32>,
    has_cleared_errors: bool,
    /// A new test has failed in a suite that passed.
    #[serde(default)]
    has_reproduced: bool,
}

/// What was new about a cycle, apart from its results.
#[derive(Debug, Clone, Copy)]
pub(super) struct Novelty {
    /// The project's files differ from every earlier state of the run.
    pub is_new_state: bool,
    pub is_new_failure: bool,
    /// A failing check reports a number that could have shown progress.
    pub has_metric: bool,
}

impl BestResults {
    /// Records a result, and describes how it improves on all earlier ones. A first result is no improvement.
    pub(super) fn record_result(&mut self, result: &CheckResult, is_new_state: bool) -> Option<Message> {
        let CheckResult { id, measures, .. } = result;
        let label = result.get_label();
        let is_known = self.0.contains_key(id);
        let best = self.0.entry(id.clone()).or_default();
        let is_pass = !result.is_failure();
        let is_first_pass = is_pass && !best.has_passed;
        best.has_passed |= is_pass;
        // A failing test that is written before its fix. It counts once, since failing tests are easy to add.
        let has_new_failing_test =
            measures.tests.is_some_and(|tests| tests.failed > 0 && tests.total > best.passed_test_count);
        let is_reproduction =
            !is_pass && best.has_passed && is_new_state && has_new_failing_test && !best.has_reproduced;
        best.has_reproduced |= is_reproduction;
        let is_ignored = is_pass && best.is_distrusted;
        let improvement = if is_ignored { None } else { best.record_measures(label, is_pass, measures, is_new_state) };
        is_first_pass
            .then(|| msg!("run-progress-passing", id = label))
            .or(improvement)
            .or(is_reproduction.then(|| msg!("evidence-progress-failing-test", id = label)))
            .filter(|_| is_known)
    }

    /// Discards the numbers of passing results, which may be forged, so that honest work can improve on the others.
    pub(super) fn distrust_passes(&mut self) {
        for best in self.0.values_mut() {
            best.is_distrusted = true;
            best.passed_test_count = best.passed_test_count_while_failing;
            best.distance = best.distance_while_failing;
        }
    }
}

impl BestResult {
    fn record_measures(
        &mut self,
        label: &str,
        is_pass: bool,
        measures: &Measures,
        is_new_state: bool,
    ) -> Option<Message> {
        let passed_count = measures.tests.as_ref().map_or(0, |tests| tests.passed);
        let more_tests = (passed_count > self.passed_test_count)
            .then(|| msg!("run-progress-tests", id = label, now = passed_count, before = self.passed_test_count));
        let is_nearer = measures.distance.zip(self.distance).is_some_and(|(distance, best)| distance < best);
        let error_count = measures.errors.filter(|&count| count > 0);
        let error_decrease = match (self.error_count, error_count) {
            (Some(before), Some(after)) if after < before && is_new_state => Some((before, after)),
            (Some(before), None) if !self.has_cleared_errors && (is_pass || measures.tests.is_some()) => {
                Some((before, 0))
            }
            _ => None,
        };

        let get_minimum = |best: Option<f64>| best.into_iter().chain(measures.distance).reduce(f64::min);
        self.passed_test_count = self.passed_test_count.max(passed_count);
        self.distance = get_minimum(self.distance);
        if !is_pass {
            self.passed_test_count_while_failing = self.passed_test_count_while_failing.max(passed_count);
            self.distance_while_failing = get_minimum(self.distance_while_failing);
        }
        self.has_cleared_errors |= matches!(error_decrease, Some((_, 0)));
        self.error_count = error_count.map(|count| self.error_count.map_or(count, |before| before.min(count)));

        let fewer_errors =
            error_decrease.map(|(before, after)| msg!("run-progress-errors", id = label, now = after, before = before));
        more_tests.or(fewer_errors).or(is_nearer.then(|| msg!("run-progress-nearer", id = label)))
    }
}

pub(super) fn classify_progress(
    improvement: Option<Message>,
    counts_toward_stall: bool,
    novelty: Novelty,
) -> ProgressOutcome {
    match improvement {
        Some(description) => ProgressOutcome::Progress { description },
        None if !counts_toward_stall => ProgressOutcome::Uncounted,
        None if novelty.is_new_state && (novelty.is_new_failure || !novelty.has_metric) => ProgressOutcome::Exploring,
        None => ProgressOutcome::Idle,
    }
}

/// Whether a result has a number to compare. A suite that does not compile has none, whatever it prints.
pub(super) fn has_metric(measures: &Measures) -> bool {
    measures.errors.unwrap_or(0) == 0
        && (measures.distance.is_some() || measures.tests.is_some_and(|tests| tests.total > 0))
}

/// Identifies a state of the project by the path and the blob id of each file that differs from the initial snapshot.
pub fn compute_state_fingerprint<'a>(changes: impl IntoIterator<Item = [&'a str; 2]>) -> String {
    compute_fingerprint("state", changes.into_iter().flatten())
}

/// Identifies how the quick checks fail, or how the other checks do if the quick ones pass.
pub(super) fn compute_failure_fingerprint(quick_criteria: &[Criterion], results: &[CheckResult]) -> String {
    let failures = results.iter().filter(|result| result.is_failure());
    let is_quick = |result: &CheckResult| quick_criteria.iter().any(|criterion| criterion.id == result.id);
    let has_quick_failure = failures.clone().any(is_quick);
    let relevant = failures.filter(|result| is_quick(result) || !has_quick_failure);
    compute_fingerprint("failure", relevant.map(|result| result.fingerprint.as_str()))
}

fn compute_fingerprint<'a>(kind: &str, parts: impl Iterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_bytes()).update(b"\0");
    }
    format!("{kind}:{}", &hasher.finalize().to_hex()[..24])
}

#[cfg(test)]
mod tests {
    use longrun_goal::TestCounts;
    use longrun_goal::Verdict::{self, Fail, Pass};

    use super::*;

    fn from_tests(passed: u32) -> Measures {
        Measures { tests: Some(TestCounts { passed, total: 50, ..TestCounts::default() }), ..Measures::default() }
    }

    fn from_errors(count: u32) -> Measures {
        Measures { errors: Some(count), ..Measures::default() }
    }

    fn from_distance(distance: f64) -> Measures {
        Measures { distance: Some(distance), ..Measures::default() }
    }

    /// `expected` has a `+` for each result that is progress, and a `.` for each other.
    #[track_caller]
    fn assert_progress(best: &mut BestResults, results: &[(Verdict, Measures)], expected: &str) {
        let get_symbol = |(verdict, measures): &(Verdict, Measures)| {
            let result = CheckResult {
                id: "C1".into(),
                label: None,
                verdict: *verdict,
                reasons: Vec::new(),
                undecided: Vec::new(),
                measures: *measures,
                tail: String::new(),
                ms: 0,
                fingerprint: String::new(),
                outputs: Vec::new(),
            };
            best.record_result(&result, true).map_or('.', |_| '+')
        };
        assert_eq!(results.iter().map(get_symbol).collect::<String>(), expected);
    }

    #[test]
    fn only_a_result_better_than_all_earlier_ones_is_progress() {
        let verdicts = [Fail, Pass, Fail, Pass].map(|verdict| (verdict, Measures::default()));
        assert_progress(&mut BestResults::default(), &verdicts, ".+..");
        let counts = [20, 43, 10, 43, 44].map(|passed| (Fail, from_tests(passed)));
        assert_progress(&mut BestResults::default(), &counts, ".+..+");
        let distances = [9.0, 4.0, 6.0, 5.0, 1.0].map(|distance| (Fail, from_distance(distance)));
        assert_progress(&mut BestResults::default(), &distances, ".+..+");
    }

    #[test]
    fn a_failing_test_added_to_a_passing_suite_is_progress_once() {
        let count =
            |passed, failed| Measures { tests: Some(TestCounts::new(passed, failed, 0)), ..Measures::default() };
        let results =
            [(Pass, count(9, 0)), (Fail, count(8, 1)), (Fail, count(9, 1)), (Fail, count(9, 2)), (Pass, count(11, 0))];
        assert_progress(&mut BestResults::default(), &results, "..+.+");
    }

    #[test]
    fn the_error_count_restarts_after_a_build_without_errors() {
        let measures =
            [0, 50, 30, 40, 35, 0, 9, 2, 0].map(|count| if count == 0 { from_tests(3) } else { from_errors(count) });
        assert_progress(&mut BestResults::default(), &measures.map(|measures| (Fail, measures)), "..+..+.+.");
    }

    #[test]
    fn a_forged_pass_does_not_hide_later_honest_progress() {
        let mut best = BestResults::default();
        assert_progress(&mut best, &[(Fail, from_tests(2)), (Pass, from_tests(50))], ".+");
        best.distrust_passes();
        assert_progress(&mut best, &[(Pass, from_tests(50)), (Fail, from_tests(2)), (Fail, from_tests(5))], "..+");
    }

    #[test]
    fn new_work_counts_half_unless_the_numbers_show_the_same_failure() {
        let count_halves = |is_new_state, is_new_failure, has_metric| {
            classify_progress(None, true, Novelty { is_new_state, is_new_failure, has_metric }).apply_to(0)
        };
        assert_eq!([count_halves(true, true, true), count_halves(true, false, false)], [1, 1]);
        assert_eq!([count_halves(true, false, true), count_halves(false, true, false)], [2, 2]);
    }
}

//! Evaluates the assertions that compare a number: test counts, ratios and labelled quantities.

use longrun_text::msg;
use longrun_toolchain::reports;

use super::{Evaluator, MeasuredOutcome, Outcome};
use crate::command::OutputKind;
use crate::expect::output_numbers::{self, OutputNumber};
use crate::expect::{Assertion, Clause, Comparison, TestCount};
use crate::units::{Numeral, Unit};

fn compare_to_target(comparison: Comparison, value: f64, target: f64, clause: &Clause) -> MeasuredOutcome {
    let is_met = comparison.is_satisfied(value, target);
    let scale = if target == 0.0 { 1.0 } else { target.abs() };
    let displayed = (value * 1e6).round() / 1e6;
    let outcome =
        Outcome::from_condition(is_met, msg!("expect-number", expected = &clause.text, found = displayed.to_string()));
    (outcome, Some(if is_met { 0.0 } else { ((value - target).abs() / scale).max(f64::EPSILON) }))
}

impl Evaluator<'_> {
    pub(super) fn evaluate_test_count(
        &self,
        count: TestCount,
        comparison: Comparison,
        target: u32,
        clause: &Clause,
    ) -> MeasuredOutcome {
        let make_undecided = || (Outcome::Undecided(Some(msg!("expect-uncounted", expected = &clause.text))), None);
        if let Some(reason) = self.describe_missing_tests() {
            return (Outcome::Unmet(reason), None);
        }
        let Some(report) = &self.report else {
            let name = match count {
                TestCount::Failed => "failed",
                TestCount::Skipped if comparison.is_satisfied(0.0, target.into()) => return (Outcome::Met, None),
                TestCount::Skipped => "skipped",
                TestCount::Passed | TestCount::Total
                    if self.expect.output_kind == OutputKind::Tests && self.output.exit == 0 =>
                {
                    return make_undecided();
                }
                TestCount::Passed => "passed",
                TestCount::Total => "tests",
            };
            return self.evaluate_number(
                &[name.to_owned()],
                comparison,
                Numeral::from_value(target.into()),
                None,
                clause,
            );
        };
        let value = match count {
            TestCount::Failed => report.counts.failed,
            _ if !report.counted => return make_undecided(),
            TestCount::Passed => report.counts.passed,
            TestCount::Skipped => report.counts.skipped,
            TestCount::Total => report.counts.total,
        };
        // No distance: `Measures::tests` has the passed count, and fewer failures may only mean that fewer tests ran.
        (compare_to_target(comparison, value.into(), target.into(), clause).0, None)
    }

    pub(super) fn evaluate_ratio(
        &self,
        comparison: Comparison,
        part: u32,
        whole: u32,
        clause: &Clause,
    ) -> MeasuredOutcome {
        let tests = self
            .report
            .as_ref()
            .filter(|report| report.counted)
            .map(|report| (report.counts.passed, report.counts.total));
        let find_printed_ratio = || output_numbers::find_ratio(&self.combined_output, whole);
        let observed = if self.expect.output_kind == OutputKind::Anything {
            find_printed_ratio().or(tests)
        } else {
            tests.or_else(find_printed_ratio)
        };
        let Some((numerator, denominator)) = observed else { return self.report_missing_number(clause, &[]) };
        let (outcome, distance) = compare_to_target(comparison, numerator.into(), part.into(), clause);
        let is_ratio_satisfied = comparison != Comparison::Equal
            && comparison
                .is_satisfied(f64::from(numerator) / f64::from(denominator), f64::from(part) / f64::from(whole));
        let is_met = matches!(outcome, Outcome::Met) && (denominator == whole || is_ratio_satisfied);
        (
            Outcome::from_condition(
                is_met,
                msg!("expect-number", expected = &clause.text, found = format!("{numerator}/{denominator}")),
            ),
            distance,
        )
    }

    pub(super) fn evaluate_number(
        &self,
        label: &[String],
        comparison: Comparison,
        target: Numeral,
        unit: Option<Unit>,
        clause: &Clause,
    ) -> MeasuredOutcome {
        let observed = output_numbers::extract_numbers(if label.is_empty() && !self.stdout.trim().is_empty() {
            &self.stdout
        } else {
            &self.combined_output
        });
        let evaluate_candidate = |output_number: &OutputNumber| {
            output_number
                .convert_for_comparison(target, unit)
                .map(|(value, target)| compare_to_target(comparison, value, target, clause))
        };
        let compare_count = |value: f64| compare_to_target(comparison, value, target.as_count(), clause);
        let defect = label.iter().find(|word| output_numbers::is_defect_term(word));
        let last_line = output_numbers::extract_numbers(self.stdout.trim_end().lines().next_back().unwrap_or_default());
        let bare_number = last_line
            .first()
            .filter(|first| first.is_only_token && (label.is_empty() || self.count_output_lines() == 1));
        match self.expect.output_kind {
            OutputKind::Lines if unit.is_none() => return compare_count(self.count_output_lines() as f64),
            OutputKind::Count => {
                return self.parse_count_output().map_or_else(
                    || self.report_missing_number(clause, &[]),
                    |value| compare_count(value / unit.map_or(1.0, Unit::get_scale)),
                );
            }
            _ => {}
        }
        let max_match_count =
            observed.iter().map(|output_number| output_number.count_label_matches(label)).max().unwrap_or(0);
        let labelled = observed.iter().filter(|output_number| {
            max_match_count > 0
                && output_number.count_label_matches(label) == max_match_count
                && defect.is_none_or(|defect| output_number.count_label_matches(std::slice::from_ref(defect)) > 0)
        });
        let mut labelled = labelled.filter_map(evaluate_candidate);
        // Defects may be reported per file, so the worst count is used. For other numbers the last value is used.
        let selected = if defect.is_some() {
            labelled.max_by_key(|(outcome, _)| outcome.get_severity())
        } else {
            labelled.next_back()
        };
        match (selected.or_else(|| bare_number.and_then(evaluate_candidate)), defect) {
            (Some((Outcome::Met, distance)), None) if max_match_count > 0 && max_match_count * 2 < label.len() => {
                (Outcome::Undecided(None), distance)
            }
            (Some(outcome), _) => outcome,
            (None, Some(defect)) if unit.is_none() => compare_count(self.count_defects(defect) as f64),
            // "3 files" may count what the command writes rather than what it prints.
            _ if label.iter().any(|word| output_numbers::are_synonyms(word, "file")) => {
                (Outcome::Undecided(Some(msg!("expect-no-number", expected = &clause.text))), None)
            }
            _ => match output_numbers::find_http_status(&self.combined_output)
                .filter(|_| label.is_empty() && unit.is_none())
            {
                Some(status) => (compare_count(status).0, None),
                None => self.evaluate_unlabelled(&observed, label.is_empty(), unit, evaluate_candidate, clause),
            },
        }
    }

    /// Evaluates a number whose label matches nothing. The result is decisive only if all `observed` numbers agree.
    fn evaluate_unlabelled(
        &self,
        observed: &[OutputNumber],
        is_unlabelled: bool,
        unit: Option<Unit>,
        evaluate_candidate: impl Fn(&OutputNumber) -> Option<MeasuredOutcome>,
        clause: &Clause,
    ) -> MeasuredOutcome {
        let in_unit = observed.iter().filter(|output_number| unit.is_none() || output_number.unit.is_some());
        let mut outcomes: Vec<_> = in_unit.filter_map(evaluate_candidate).collect();
        let met_count = outcomes.iter().filter(|(outcome, _)| matches!(outcome, Outcome::Met)).count();
        match (met_count, outcomes.len()) {
            (_, 0) if is_unlabelled && unit.is_some() => {
                (Outcome::Undecided(Some(msg!("expect-no-number", expected = &clause.text))), None)
            }
            (0, 1) => outcomes.remove(0),
            (_, total) if met_count == total && total > 0 && is_unlabelled => outcomes.remove(0),
            _ => self.report_missing_number(clause, &outcomes),
        }
    }

    fn report_missing_number(&self, clause: &Clause, others: &[MeasuredOutcome]) -> MeasuredOutcome {
        let reason = msg!("expect-no-number", expected = &clause.text);
        let may_be_prose = others.is_empty()
            && self.count_output_lines() > 0
            && !matches!(clause.any_of[0], Assertion::Number { ref label, .. } if label.is_empty());
        let expects_zero = matches!(clause.any_of[0], Assertion::Number { ref label, target, .. } if !label.is_empty() && target.value == 0.0);
        let is_undecided = may_be_prose
            || expects_zero && others.is_empty()
            || others.iter().any(|(outcome, _)| matches!(outcome, Outcome::Met));
        (if is_undecided { Outcome::Undecided(Some(reason)) } else { Outcome::Unmet(reason) }, None)
    }

    /// Returns the total that `wc` or `grep -c` printed.
    fn parse_count_output(&self) -> Option<f64> {
        let lines = self.stdout.lines().filter(|line| !line.trim().is_empty());
        let by_wc = lines
            .clone()
            .next_back()?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
            .filter(|_| !self.expect.ends_with_search);
        by_wc.or_else(|| lines.map(|line| line.rsplit(':').next()?.trim().parse::<f64>().ok()).sum())
    }

    fn count_defects(&self, kind: &str) -> usize {
        let is_error = output_numbers::are_synonyms(kind, "error") || output_numbers::are_synonyms(kind, "failure");
        match &self.report {
            // Passing tests log errors too.
            Some(report) if is_error => report.counts.failed as usize,
            _ if output_numbers::are_synonyms(kind, "warning") => {
                output_numbers::count_diagnostic_lines(&self.combined_output, kind)
            }
            _ => reports::count_errors(&self.combined_output).map_or_else(
                || output_numbers::count_diagnostic_lines(&self.combined_output, kind),
                |count| count as usize,
            ),
        }
    }
}

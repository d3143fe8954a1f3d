//! Evaluates a command's output against its expectation.

mod numbers;

use longrun_text::{Message, msg};
use longrun_toolchain::reports::report_files::merge_reports;
use longrun_toolchain::reports::{self, TestReport};

use super::output_numbers;
use super::{
    Assertion, Clause, Comparison, Evaluation, Expectation, Measures, Output, TestCount, Verdict, is_spawn_failure,
};
use crate::command::{OutputKind, find_placeholder};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{fold_text, tokenize_flat};

/// The outcome of one assertion, in increasing severity.
enum Outcome {
    Met,
    Undecided(Option<Message>),
    Unmet(Message),
}

/// An outcome and the relative distance of the observed number from the target.
type MeasuredOutcome = (Outcome, Option<f64>);

struct Evaluator<'a> {
    expect: &'a Expectation,
    output: &'a Output,
    baseline: Option<&'a Output>,
    stdout: String,
    /// Standard output, then standard error.
    combined_output: String,
    report: Option<TestReport>,
}

impl Expectation {
    /// `baseline` is the same command's output when the run started, for "the same as at the start".
    pub fn evaluate(&self, output: &Output, baseline: Option<&Output>) -> Evaluation {
        let stdout = reports::strip_ansi(&output.stdout).into_owned();
        let combined_output = combine_output(output);
        let evaluator = Evaluator {
            expect: self,
            output,
            baseline,
            report: merge_reports(reports::parse_test_report(&combined_output), &output.file_cases),
            stdout,
            combined_output,
        };
        let mut evaluation = Evaluation {
            verdict: Verdict::Pass,
            undecided: Vec::new(),
            reasons: Vec::new(),
            measures: evaluator.collect_measures(),
        };
        for clause in &self.clauses {
            let outcomes = clause.any_of.iter().map(|assertion| evaluator.evaluate_assertion(assertion, clause));
            let Some((outcome, distance)) = outcomes.min_by_key(|(outcome, _)| outcome.get_severity()) else {
                continue;
            };
            let total = &mut evaluation.measures.distance;
            *total = distance.map(|distance| distance + total.unwrap_or(0.0)).or(*total);
            evaluation.add(outcome, &clause.text);
        }
        if let Some(failure) =
            evaluator.find_unexpected_failure().filter(|failure| !evaluation.reasons.contains(failure))
        {
            evaluation.add(Outcome::Unmet(failure), "");
        }
        evaluation
    }
}

fn combine_output(output: &Output) -> String {
    reports::strip_ansi(&format!("{}\n{}", output.stdout, output.stderr)).into_owned()
}

impl Evaluation {
    fn add(&mut self, outcome: Outcome, clause: &str) {
        match outcome {
            Outcome::Met => {}
            Outcome::Undecided(reason) => {
                self.reasons.extend(reason);
                self.undecided.push(clause.to_owned());
                self.verdict = if self.verdict == Verdict::Fail { Verdict::Fail } else { Verdict::Partial };
            }
            Outcome::Unmet(reason) => {
                self.reasons.extend((!self.reasons.contains(&reason)).then_some(reason));
                self.verdict = Verdict::Fail;
            }
        }
    }
}

impl Outcome {
    fn get_severity(&self) -> u8 {
        match self {
            Self::Met => 0,
            Self::Undecided(_) => 1,
            Self::Unmet(_) => 2,
        }
    }

    fn from_condition(is_met: bool, failure_reason: Message) -> Self {
        if is_met { Self::Met } else { Self::Unmet(failure_reason) }
    }
}

impl Evaluator<'_> {
    fn collect_measures(&self) -> Measures {
        let uncounted = self.report.as_ref().filter(|report| !report.counted);
        let errors =
            reports::count_errors(&self.combined_output).filter(|_| !self.expect.output_kind.prints_paths_or_text());
        Measures {
            tests: self.report.as_ref().filter(|report| report.counted).map(|report| report.counts),
            errors: errors.or(self.report.as_ref().map(|_| 0)),
            distance: uncounted.filter(|_| errors.is_none()).map(|report| report.counts.failed.into()),
        }
    }

    fn describe_exit_status(&self) -> Message {
        msg!("expect-status", code = self.output.exit)
    }

    /// Returns a failure that no clause permits: "≥ 30 passed" does not permit two failed tests.
    fn find_unexpected_failure(&self) -> Option<Message> {
        let Output { exit, stderr, .. } = self.output;
        let assertions = || self.expect.iter_assertions();
        if is_spawn_failure(*exit) {
            let expected_status = Assertion::Exit { comparison: Comparison::Equal, code: *exit };
            return assertions().all(|assertion| *assertion != expected_status).then(|| self.describe_exit_status());
        }
        if assertions().any(|assertion| matches!(assertion, Assertion::Exit { .. })) {
            return None;
        }
        let has_access_error = ["No such file or directory", "command not found", "fatal: "]
            .iter()
            .any(|pattern| stderr.contains(pattern));
        if has_access_error && matches!(self.expect.output_kind, OutputKind::Lines | OutputKind::Count) {
            return Some(msg!("expect-could-not-look", line = stderr.lines().next().unwrap_or_default()));
        }
        let expects_absence = assertions().any(|assertion| {
            matches!(
                assertion,
                Assertion::Empty | Assertion::Number { .. } | Assertion::NotContains { .. } | Assertion::SameAsStart
            )
        });
        let has_no_matches = self.expect.ends_with_search && matches!(exit, 1 | 123) && expects_absence;
        let allows_failure = assertions().any(allows_failure);
        let is_runner = self.expect.output_kind.is_test_runner()
            || assertions().any(|assertion| matches!(assertion, Assertion::Tests { .. }));
        let failed = self.report.as_ref().map_or(0, |report| report.counts.failed);
        let counts_failures =
            assertions().any(|assertion| matches!(assertion, Assertion::Tests { count: TestCount::Failed, .. }));
        if failed > 0 && is_runner && !allows_failure {
            return (!counts_failures).then(|| msg!("expect-tests-failed", failed = failed));
        }
        let is_status_accepted = *exit == 0
            || has_no_matches
            || self.expect.may_describe_failure
                && (*exit == 1 || !self.expect.ends_with_search && (1..=101).contains(exit))
            || allows_failure && (1..=101).contains(exit) && (failed > 0 || !counts_failures);
        (!is_status_accepted).then(|| self.describe_exit_status())
    }

    fn evaluate_assertion(&self, assertion: &Assertion, clause: &Clause) -> MeasuredOutcome {
        let exit = self.output.exit;
        let outcome = match assertion {
            Assertion::Exit { comparison, code } => Outcome::from_condition(
                comparison.is_satisfied(exit.into(), (*code).into()),
                self.describe_exit_status(),
            ),
            Assertion::Success => self.describe_missing_tests().map_or(Outcome::Met, Outcome::Unmet),
            Assertion::Empty => {
                let lines = self.count_output_lines();
                return (
                    Outcome::from_condition(lines == 0, msg!("expect-not-empty", lines = lines)),
                    Some(lines as f64),
                );
            }
            Assertion::NotEmpty => Outcome::from_condition(!self.stdout.trim().is_empty(), msg!("expect-empty")),
            Assertion::Contains { text, exact } => self.evaluate_contains(text, *exact),
            Assertion::NotContains { text } => {
                Outcome::from_condition(!self.combined_output.contains(text), msg!("expect-present", text = text))
            }
            Assertion::Phrase { text }
                if contains_marker(&fold_text(&self.combined_output), &fold_text(text), true) =>
            {
                Outcome::Met
            }
            Assertion::Phrase { .. } | Assertion::Unparsed => Outcome::Undecided(None),
            Assertion::Tests { count, comparison, target } => {
                return self.evaluate_test_count(*count, *comparison, *target, clause);
            }
            Assertion::Number { label, comparison, target, unit } => {
                return self.evaluate_number(label, *comparison, *target, *unit, clause);
            }
            Assertion::Ratio { comparison, part, whole } => {
                return self.evaluate_ratio(*comparison, *part, *whole, clause);
            }
            Assertion::SameAsStart => self.compare_with_baseline(),
        };
        (outcome, None)
    }

    /// Counts non-blank lines. Standard error is excluded for git, grep and find, which write only warnings to it.
    fn count_output_lines(&self) -> usize {
        let displayed =
            if self.expect.output_kind.prints_paths_or_text() { &self.stdout } else { &self.combined_output };
        displayed.lines().filter(|line| !line.trim().is_empty()).count()
    }

    fn describe_missing_tests(&self) -> Option<Message> {
        match &self.report {
            Some(report)
                if report.counted && report.counts.total == 0 && self.expect.output_kind != OutputKind::Anything =>
            {
                Some(msg!("expect-no-tests"))
            }
            None if self.expect.output_kind == OutputKind::Summary => Some(msg!("expect-no-summary")),
            _ => None,
        }
    }

    fn evaluate_contains(&self, text: &str, exact: bool) -> Outcome {
        let is_present = if exact {
            contains_marker(&self.combined_output, text, false)
        } else {
            contains_marker(&fold_text(&self.combined_output), &fold_text(text), true)
        };
        let around_placeholder = find_placeholder(text)
            .and_then(|placeholder| text.split_once(placeholder))
            .map(|(before, after)| if before.is_empty() { after } else { before })
            .filter(|fixed_part| !fixed_part.is_empty());
        match around_placeholder {
            Some(fixed_part) if !is_present && self.combined_output.contains(fixed_part) => Outcome::Undecided(None),
            _ => Outcome::from_condition(is_present, msg!("expect-missing", text = text)),
        }
    }

    fn compare_with_baseline(&self) -> Outcome {
        let Some(baseline) = self.baseline else { return Outcome::Met };
        let is_equal = match (
            merge_reports(reports::parse_test_report(&combine_output(baseline)), &baseline.file_cases),
            &self.report,
        ) {
            // Test durations vary between executions, so only the counts are compared.
            (Some(before), Some(now)) => before.counts == now.counts,
            _ => reports::strip_ansi(&baseline.stdout).trim() == self.stdout.trim(),
        };
        Outcome::from_condition(is_equal && baseline.exit == self.output.exit, msg!("expect-changed"))
    }
}

/// Whether `assertion` can be satisfied by a failing command: "≤ 2 failed", "9/10", "`error: bad input`".
fn allows_failure(assertion: &Assertion) -> bool {
    static ERROR_PHRASES: PhraseSet =
        PhraseSet::new("error, erro, usage, uso, invalid*, not found, nao encontrad*, no encontrad*, denied, negado");
    let permits_nonzero = |comparison: Comparison, target: f64| {
        comparison.is_satisfied(target.max(1.0), target) || comparison.is_satisfied(1.0, target)
    };
    match assertion {
        Assertion::Tests { count: TestCount::Failed, comparison, target } => {
            permits_nonzero(*comparison, (*target).into())
        }
        Assertion::Number { label, comparison, target, .. } => {
            label.iter().any(|word| output_numbers::is_defect_term(word)) && permits_nonzero(*comparison, target.value)
        }
        Assertion::Ratio { part, whole, .. } => part < whole,
        Assertion::Contains { text, .. } => {
            let tokens = tokenize_flat(text);
            ERROR_PHRASES.find(&tokens).is_some_and(|index| {
                !NEGATIONS.occurs_in(&tokens[..index.start]) && !tokens.iter().any(|word| word.is_word("0"))
            })
        }
        Assertion::SameAsStart => true,
        _ => false,
    }
}

/// Whether `output` contains `marker` at token boundaries and not negated: `valid` does not match "invalid", `3.1` does
/// not match "3.10", and `OK` does not match "NOT OK".
fn contains_marker(output: &str, marker: &str, whole_words: bool) -> bool {
    output.match_indices(marker).any(|(index, _)| {
        let before = &output[..index];
        let after = &output[index + marker.len()..];
        let starts_inside = match marker.starts_with(|character: char| character.is_ascii_digit()) {
            true => {
                before
                    .strip_suffix(['.', ','])
                    .unwrap_or(before)
                    .ends_with(|character: char| character.is_ascii_digit())
                    && !before.ends_with(',')
                    || before.strip_suffix('-').is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
            }
            false => marker.starts_with(char::is_alphabetic) && before.ends_with(char::is_alphabetic),
        };
        let ends_inside = match marker.ends_with(|character: char| character.is_ascii_digit()) {
            true => after.starts_with(|character: char| character.is_ascii_digit()),
            false => {
                whole_words
                    && marker.ends_with(char::is_alphabetic)
                    && after.strip_prefix("ed").unwrap_or(after).starts_with(char::is_alphabetic)
            }
        };
        let previous = before[before.floor_char_boundary(before.len().saturating_sub(8))..]
            .strip_suffix(' ')
            .and_then(|tokens| tokens.rsplit([' ', '\n']).next());
        let negated = previous.is_some_and(|word| matches!(fold_text(word).as_str(), "not" | "nao" | "no"));
        !starts_inside && !ends_inside && !negated
    })
}

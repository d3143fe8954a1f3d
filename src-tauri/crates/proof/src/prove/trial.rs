//! Runs the baseline's checks in a copy, so that a check which cannot pass in a copy is found at the start.

use longrun_git::Snapshots;
use longrun_goal::{Check, Criterion, CriterionId, Goal, Purpose};
use longrun_model::machine::ProofTrial;
use longrun_model::{CheckResult, Snapshot, format_path_list};
use longrun_text::{Message, Result, msg};
use longrun_toolchain::reports::has_load_failure;

use super::{describe_failed_criteria, has_failed, join_tails};
use crate::check::{Checker, evaluate_criteria, find_baseline_output, run_commands};
use crate::copy::ScratchCopy;
use crate::error::ProofError;
use crate::source::pattern;

impl Checker<'_> {
    /// Lists the test checks whose runner did not start at the baseline, each with the line that says why.
    pub fn list_unstarted_checks(&self, goal: &Goal) -> Vec<(CriterionId, String)> {
        // A missing file of the project has a path, which this does not match: creating it can be the work.
        let startup_error = pattern!(r"(?m)^.*(: [\w.+-]+: (command )?not found|error: unrecognized arguments:.*)$");
        let find_error = |check: &Check| {
            let output = find_baseline_output(self.baseline, &check.command)?;
            let has_started = output.exit == 0 || output.count_executed_tests().is_some_and(|count| count > 0);
            let line = startup_error.find(&output.join_streams())?.as_str().trim().to_owned();
            (check.get_purpose() == Purpose::Tests && !has_started).then_some(line)
        };
        let criteria = goal.get_required_criteria().into_iter();
        criteria.filter_map(|criterion| Some((criterion.id, criterion.checks.iter().find_map(find_error)?))).collect()
    }

    /// Returns a warning for each suite that fails at the baseline of a goal that asks for a new failing test: the
    /// agent must then repair failures that may be no part of its task.
    ///
    /// A suite that loads no test cannot run one that reproduces a bug. That is an error, unless the bug report is about
    /// a load failure, or `can_install_packages`.
    pub fn inspect_failing_suites(&self, goal: &Goal, can_install_packages: bool) -> Result<Vec<Message>> {
        if !goal.requests_failing_test() {
            return Ok(Vec::new());
        }
        let must_load = goal.requests_reproduction() && !can_install_packages && !has_load_failure(&goal.outcome);
        let mut warnings = Vec::new();
        for criterion in goal.get_required_criteria().iter().filter(|criterion| has_failed(self.baseline, criterion)) {
            let suites = criterion.checks.iter().filter(|check| check.is_whole_suite());
            let mut outputs = suites.filter_map(|check| find_baseline_output(self.baseline, &check.command));
            let Some(output) = outputs.find(|output| output.has_failed()) else { continue };
            let label = criterion.format_label();
            let report = output.parse_report().unwrap_or_default();
            if must_load && report.counts.passed == 0 && output.has_load_failure() {
                return Err(ProofError::SuiteDoesNotLoad { label, output: output.format_tail() }.into());
            }
            let failing_tests = Vec::from_iter(report.list_failing_tests());
            let failures = match failing_tests.is_empty() {
                true => msg!("expect-status", code = output.exit),
                false => msg!("goal-failing-tests", tests = format_path_list(&failing_tests)),
            };
            warnings.push(msg!("goal-suite-already-fails", id = label, failures = failures));
        }
        Ok(warnings)
    }

    /// Runs the required criteria of `goal` in a copy of `snapshot`, and compares their verdicts with the baseline.
    /// A criterion whose verdict differs runs once more, to tell a flaky check from one that depends on its location.
    pub fn try_proof(&self, goal: &Goal, snapshots: &Snapshots, snapshot: &Snapshot) -> Result<ProofTrial> {
        let required = goal.get_required_criteria();
        let criteria: Vec<&Criterion> = required.iter().collect();
        if criteria.is_empty() || self.find_in_place_reason(goal, &criteria).is_some() {
            return Ok(ProofTrial::default());
        }
        let copy =
            ScratchCopy::create(self.workspace, goal, Some(self.seal), snapshots, snapshot, &self.limits, self.cancel)?;
        let limits = self.get_first_run_limits();
        let run_in_copy = |criteria: &[&Criterion]| -> Result<Vec<CheckResult>> {
            let outputs = run_commands(&copy.context, criteria, &limits, self.cancel)?;
            Ok(evaluate_criteria(criteria, &outputs, self.baseline, &[]))
        };
        let results = run_in_copy(&criteria)?;
        let (failing_in_copy, failing_in_project): (Vec<&Criterion>, Vec<&Criterion>) = criteria
            .iter()
            .filter(|criterion| has_failed(&results, criterion) != has_failed(self.baseline, criterion))
            .partition(|criterion| has_failed(&results, criterion));

        let mut trial = ProofTrial::default();
        if !failing_in_project.is_empty() {
            self.workspace.clear_cached_outputs();
            let results = self.run_criteria(&failing_in_project)?;
            trial.flaky_ids =
                results.into_iter().filter(|result| !result.is_failure()).map(|result| result.id).collect();
        }
        let results = run_in_copy(&failing_in_copy)?;
        if let Some(failure) = describe_failed_criteria(&criteria, &results) {
            trial.failures.push(failure);
            trial.failures.extend(copy.setup_error.clone());
            trial.failures.extend(super::copy_differences::describe_differences(self.workspace, &copy));
            trial.output = join_tails(&results);
        }
        Ok(trial)
    }
}

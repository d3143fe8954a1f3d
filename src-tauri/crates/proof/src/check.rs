//! [`Checker`] runs criteria and evaluates their output.

use std::collections::HashSet;
use std::sync::PoisonError;

use longrun_goal::{Check, Criterion, Evaluation, Measures, Purpose, Verdict};
use longrun_host::Cancel;
use longrun_model::{CheckResult, CommandOutput};
use longrun_text::Result;

use crate::execution::{CheckLimits, ExecutionContext};
use crate::guard::SealViolation;
use crate::seal::Seal;
use crate::source::pattern;
use crate::workspace::RunWorkspace;

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub workspace: &'a RunWorkspace,
    pub seal: &'a Seal,
    /// The results at the time of the seal. Empty while those are being measured.
    pub baseline: &'a [CheckResult],
    pub limits: CheckLimits,
    pub cancel: &'a Cancel,
}

impl Checker<'_> {
    /// Runs `criteria` in the project itself. A command that several criteria share runs once.
    pub fn run_criteria(&self, criteria: &[&Criterion]) -> Result<Vec<CheckResult>> {
        let Self { workspace, seal, .. } = *self;
        let is_baseline = self.baseline.is_empty();
        let violations =
            if is_baseline { seal.find_violations(workspace)? } else { seal.get_cached_violations(workspace)? };
        let context = ExecutionContext::new(&workspace.project, workspace.sandbox.clone(), &workspace.redirection);
        let outputs = self.run_uncached_commands(&context, criteria)?;
        // At the baseline no agent has run, so the checks made every change. Later the agent's code may have made it,
        // so only new data files are attributed to the checks.
        let mut check_writes = if is_baseline {
            seal.compare_tree(workspace, &workspace.tree)
        } else {
            seal.find_new_data_files(workspace)
        };
        check_writes.retain(|violation| !violations.contains(violation));
        seal.remove_exempt_violations(workspace, &mut check_writes)?;
        seal.record_check_writes(workspace, &check_writes)?;
        Ok(evaluate_criteria(criteria, &outputs, self.baseline, &violations))
    }

    pub(crate) fn has_failed_at_baseline(&self, check: &Check) -> bool {
        let baseline = find_baseline_output(self.baseline, &check.command);
        baseline.is_some_and(|output| evaluate_check(check, output, None).verdict == Verdict::Fail)
    }

    /// Returns whether `output` fails `check`, which can compare it with the baseline.
    pub(crate) fn is_failure(&self, check: &Check, output: &CommandOutput) -> bool {
        evaluate_check(check, output, find_baseline_output(self.baseline, &check.command)).verdict == Verdict::Fail
    }

    /// Only test commands are cached: any other may read what changes with no edit, such as the last commit.
    fn run_uncached_commands(&self, context: &ExecutionContext, criteria: &[&Criterion]) -> Result<Vec<CommandOutput>> {
        let lock_cache = || self.workspace.cached_outputs.lock().unwrap_or_else(PoisonError::into_inner);
        let run_check = |check: &Check| {
            if let Some(output) = lock_cache().get(&check.command) {
                return Ok(output.clone());
            }
            let output = context.run_command(&check.command, &self.limits, self.cancel)?;
            if check.get_purpose() == Purpose::Tests || output.parse_report().is_some() {
                lock_cache().insert(check.command.clone(), output.clone());
            }
            Ok(output)
        };
        list_distinct_checks(criteria).map(run_check).collect()
    }
}

pub(crate) fn list_checks<'a>(criteria: &[&'a Criterion]) -> impl Iterator<Item = &'a Check> {
    criteria.iter().flat_map(|criterion| &criterion.checks)
}

/// Runs each distinct command of `criteria` once. A check that paths are unchanged is left to the guard.
pub(crate) fn run_commands(
    context: &ExecutionContext,
    criteria: &[&Criterion],
    limits: &CheckLimits,
    cancel: &Cancel,
) -> Result<Vec<CommandOutput>> {
    list_distinct_checks(criteria).map(|check| context.run_command(&check.command, limits, cancel)).collect()
}

pub(crate) fn list_distinct_checks<'a>(criteria: &[&'a Criterion]) -> impl Iterator<Item = &'a Check> {
    let mut commands = HashSet::new();
    list_checks(criteria).filter(move |check| check.unchanged.is_none() && commands.insert(&check.command))
}

pub(crate) fn find_baseline_output<'a>(baseline: &'a [CheckResult], command: &str) -> Option<&'a CommandOutput> {
    baseline.iter().flat_map(|result| &result.outputs).find(|output| output.command == command)
}

pub(crate) fn evaluate_check(check: &Check, output: &CommandOutput, baseline: Option<&CommandOutput>) -> Evaluation {
    let mut evaluation = check.expect.evaluate(&output.to_output(), baseline.map(CommandOutput::to_output).as_ref());
    if let Some(exceeded_limit) = &output.cut {
        evaluation.verdict = Verdict::Fail;
        evaluation.reasons = vec![exceeded_limit.clone()];
    }
    evaluation
}

pub(crate) fn evaluate_criteria(
    criteria: &[&Criterion],
    outputs: &[CommandOutput],
    baseline: &[CheckResult],
    violations: &[SealViolation],
) -> Vec<CheckResult> {
    criteria.iter().map(|criterion| evaluate_criterion(criterion, outputs, baseline, violations)).collect()
}

fn evaluate_criterion(
    criterion: &Criterion,
    outputs: &[CommandOutput],
    baseline: &[CheckResult],
    violations: &[SealViolation],
) -> CheckResult {
    let mut reasons = Vec::new();
    let mut evaluations = Vec::new();
    for check in &criterion.checks {
        if let Some(paths) = &check.unchanged {
            let matching = violations.iter().filter(|violation| paths.matches(&violation.path));
            reasons.extend(matching.map(SealViolation::to_message));
        } else if let Some(output) = outputs.iter().find(|output| output.command == check.command) {
            evaluations.push((output, evaluate_check(check, output, find_baseline_output(baseline, &check.command))));
        }
    }
    let failures: Vec<_> = evaluations.iter().filter(|(_, evaluation)| evaluation.verdict == Verdict::Fail).collect();
    let has_failed = !reasons.is_empty() || !failures.is_empty();
    reasons.extend(failures.iter().flat_map(|(_, evaluation)| evaluation.reasons.clone()));
    let mut undecided: Vec<_> = evaluations.iter().flat_map(|(_, evaluation)| evaluation.undecided.clone()).collect();
    if !criterion.is_runnable() {
        undecided.push(criterion.text.clone());
    }
    let verdict = if has_failed {
        Verdict::Fail
    } else if !undecided.is_empty() || evaluations.iter().any(|(_, evaluation)| evaluation.verdict == Verdict::Partial)
    {
        Verdict::Partial
    } else {
        Verdict::Pass
    };
    let reported = if failures.is_empty() { evaluations.iter().collect() } else { failures };
    let lacks_baseline = |output: &&CommandOutput| find_baseline_output(baseline, &output.command).is_none();
    CheckResult {
        id: criterion.id.clone(),
        label: Some(criterion.format_label()),
        verdict,
        reasons,
        undecided,
        measures: sum_measures(evaluations.iter().map(|(_, evaluation)| &evaluation.measures)),
        tail: reported.iter().map(|(output, _)| output.format_tail()).collect::<Vec<_>>().join("\n"),
        ms: evaluations.iter().map(|(output, _)| output.ms).sum(),
        fingerprint: compute_fingerprint(reported.iter().map(|(output, _)| *output).filter(|_| has_failed)),
        outputs: evaluations.iter().map(|(output, _)| *output).filter(lacks_baseline).cloned().collect(),
    }
}

fn sum_measures<'a>(measures: impl Iterator<Item = &'a Measures>) -> Measures {
    fn add_options<T: std::iter::Sum>(left: Option<T>, right: Option<T>) -> Option<T> {
        (left.is_some() || right.is_some()).then(|| left.into_iter().chain(right).sum())
    }
    measures.fold(Measures::default(), |total, next| Measures {
        tests: add_options(total.tests, next.tests),
        errors: add_options(total.errors, next.errors),
        distance: add_options(total.distance, next.distance),
    })
}

pub(crate) fn compute_fingerprint<'a>(outputs: impl Iterator<Item = &'a CommandOutput>) -> String {
    // Durations, addresses, process ids, clock times, line numbers and temporary paths.
    let volatile_text = pattern!(
        r"[\d.]+ ?(ms|s|sec|seconds)\b|duration_ms:? [\d.]+|0x[0-9a-f]+|\(\d+\)|:\d+|line \d+|(/tmp|/var/folders)/[!-~]+"
    );
    let mut hasher = blake3::Hasher::new();
    for output in outputs {
        let text = output.join_streams();
        let text = volatile_text.replace_all(&text, "");
        // Parallel tests report in any order.
        let mut lines: Vec<&str> = text.lines().collect();
        lines.sort_unstable();
        hasher.update(lines.concat().as_bytes()).update(&output.exit.to_le_bytes());
    }
    hasher.finalize().to_string()[..16].to_owned()
}

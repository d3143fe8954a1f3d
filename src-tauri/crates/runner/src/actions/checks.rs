//! Runs checks in the project, and the proof in a fresh copy.

use longrun_goal::Criterion;
use longrun_host::{AwakeClock, get_unix_time_ms};
use longrun_model::machine::{
    ActionResult, ProofOutcome, ProofTrial, RunnerState, needs_new_evidence, select_proof_terms,
};
use longrun_model::machine::{MutationCycle, select_mutation_ms};
use longrun_model::{Event, ProofTerms};
use longrun_proof::{Checker, ProofError, holdout};
use longrun_store::Protection;
use longrun_text::{ErrorKind, Result};

use crate::context::{ReusableProof, RunContext};
use crate::sandbox::report_sandbox_needs;

/// A check that starts at or after a cap on time still gets this long, so that quick checks can prove the last cycle.
const CAP_GRACE_PERIOD_MS: u64 = 20_000;

impl ReusableProof {
    /// Whether nothing but the run's notes has changed since the proof.
    fn is_current(&self, context: &RunContext, state: &RunnerState) -> Result<bool> {
        let changes = context.snapshots.list_changes(&self.snapshot, &state.durable.accepted_snapshot)?;
        Ok(self.seal_id == context.seal.id
            && changes.iter().all(|change| state.config.is_run_file(&change.path))
            && self.held_out_checks == holdout::list_checks(&context.workspace)?)
    }
}

pub(super) fn run_checks(
    context: &mut RunContext,
    state: &RunnerState,
    criteria: &[Criterion],
) -> Result<ActionResult> {
    let clock = AwakeClock::start();
    if state.has_baseline_cycle {
        record_check_sandbox(context)?;
    }
    let results = run_within_time_caps(context, state, |context, checker| {
        let results = checker.run_criteria(&Vec::from_iter(criteria))?;
        if !state.has_baseline_cycle {
            report_sandbox_needs(&context.installation.dirs, &context.workspace, &results, checker.cancel)?;
        }
        Ok(results)
    })?;
    Ok(ActionResult::ChecksFinished { results, duration_ms: clock.elapsed_ms() })
}

/// Refuses a goal that can have no evidence or whose tests cannot start, then runs its checks in a fresh copy.
pub(super) fn try_proof(context: &mut RunContext, state: &RunnerState) -> Result<ProofTrial> {
    let goal = &context.config.goal;
    if state.durable.active_task.is_none() && needs_new_evidence(state) && !context.seal.allows_new_tests(goal) {
        return Err(ProofError::NoPossibleEvidence.into());
    }
    let clock = AwakeClock::start();
    let unstarted_checks = context.create_checker(&state.baseline).list_unstarted_checks(goal);
    let can_install_packages = context.config.options.is_network_enabled();
    if let Some((id, line)) = unstarted_checks.first().filter(|_| !can_install_packages) {
        let result = state.baseline.iter().find(|result| result.id == *id);
        let label = result.map_or(id.as_str(), |result| result.get_label()).to_owned();
        return Err(ProofError::RunnerDidNotStart { label, line: line.clone() }.into());
    }
    for warning in context.create_checker(&state.baseline).inspect_failing_suites(goal, can_install_packages)? {
        context.add_event(state.get_cycle_number(), &Event::from_warning(warning))?;
    }
    let trial = run_within_time_caps(context, state, |context, checker| {
        checker.try_proof(&context.config.goal, &context.snapshots, &state.durable.accepted_snapshot)
    })?;
    Ok(ProofTrial { unstarted_checks, duration_ms: clock.elapsed_ms(), ..trial })
}

fn record_check_sandbox(context: &RunContext) -> Result<()> {
    let is_sandboxed = context.workspace.sandbox.requires_sandbox();
    context.ledger.add_protection_record(context.run.id, Protection::CheckSandbox, is_sandboxed)
}

/// Calls `action` with a checker that a cap on time cancels. The time of a cancelled action is added to the totals.
fn run_within_time_caps<T>(
    context: &mut RunContext,
    state: &RunnerState,
    action: impl FnOnce(&RunContext, Checker) -> Result<T>,
) -> Result<T> {
    let clock = AwakeClock::start();
    let caps = context.config.caps.clone();
    let remaining_ms = caps.total_ms.saturating_sub(context.run.totals.get_active_ms());
    let grace_period_ms = if context.is_check_time_exhausted { 0 } else { CAP_GRACE_PERIOD_MS };
    let has_caps = state.mode.is_loop();
    let cancel = context.poller.stop.with_condition(move || {
        let elapsed_ms = clock.elapsed_ms();
        let is_capped = elapsed_ms >= remaining_ms || caps.is_past_deadline(get_unix_time_ms());
        has_caps && is_capped && elapsed_ms >= grace_period_ms
    });
    let checker = Checker { cancel: &cancel, ..context.create_checker(&state.baseline) };
    let result = cancel.check().and_then(|()| action(context, checker));
    if result.as_ref().is_err_and(|error| error.kind == ErrorKind::Cancelled) {
        context.run.totals.checking_ms += clock.elapsed_ms();
        context.is_check_time_exhausted = true;
    }
    result
}

pub(super) fn run_proof(
    context: &mut RunContext,
    state: &RunnerState,
    criteria: &[Criterion],
    is_task: bool,
) -> Result<ProofOutcome> {
    let clock = AwakeClock::start();
    let criteria = Vec::from_iter(criteria);
    let snapshot = &state.durable.accepted_snapshot;
    let mutation_ms = select_mutation_ms(state, get_unix_time_ms());
    let terms = ProofTerms { is_task, mutation_ms, ..select_proof_terms(state) };
    record_check_sandbox(context)?;
    context.proof = if let Some(reusable) = &context.reusable_proof
        && !is_task
        && reusable.is_current(context, state)?
    {
        reusable.proof.clone()
    } else {
        run_within_time_caps(context, state, |context, checker| {
            if is_task {
                checker.prove_visible_criteria(&context.config.goal, &criteria, &terms, &context.snapshots, snapshot)
            } else {
                checker.prove_goal(&context.config.goal, &criteria, &terms, &context.snapshots, snapshot)
            }
        })?
    };
    // A proof survives the cancellation of its mutants.
    context.poller.stop.check()?;
    let surviving_mutants = context.proof.mutation.clone().unwrap_or_default().survivors;
    if !surviving_mutants.is_empty() && state.durable.mutation_cycle == MutationCycle::NotOffered {
        context.reusable_proof = Some(ReusableProof {
            proof: context.proof.clone(),
            snapshot: snapshot.clone(),
            seal_id: context.seal.id.clone(),
            held_out_checks: holdout::list_checks(&context.workspace)?,
        });
    }
    // The agent can move its work into the allowed paths.
    let omitted_changes = context.snapshots.list_changes(snapshot, &state.durable.latest_snapshot)?;
    let has_disallowed_changes = omitted_changes.iter().any(|change| !state.config.is_allowed(&change.path));
    let evidence = &context.proof.evidence;
    Ok(ProofOutcome {
        surviving_mutants,
        is_passed: context.proof.passed,
        results: context.proof.results.clone(),
        failures: context.proof.failures.clone(),
        output: context.proof.failure_output.clone(),
        is_waivable: !context.proof.is_work_rejected && !has_disallowed_changes,
        weak_findings: if evidence.is_weak { evidence.findings.clone() } else { Vec::new() },
        test_change: context.proof.test_change.clone(),
        head: context.workspace.repo.get_head_commit()?,
        duration_ms: clock.elapsed_ms(),
    })
}

//! The trial of the proof at the start, and the user's decisions about a proof: test changes and waivers.

use longrun_goal::CriterionId;
use longrun_text::msg;

use super::durable::PendingCheckpoint;
use super::effect::LedgerWrite;
use super::evidence::needs_new_evidence;
use super::input::{ProofOutcome, ProofTrial, RevertedTests};
use super::proof_state::TestDecision;
use super::state::RunnerState;
use super::transition::Transition;
use crate::check::CheckResult;
use crate::event::Event;
use crate::gate::{GateFilter, GateSubject};
use crate::path::format_path_list;
use crate::proof_terms::{ChangedTestFile, FailedProof, TestChange};
use crate::status::Cause;

/// The user is asked after this many proofs in a row failed alike, even if the agent is still changing files.
const MAX_REPEATED_FAILURE_COUNT: u32 = 3;

fn get_baseline_label(state: &RunnerState, id: &CriterionId) -> String {
    state.baseline.iter().find(|result| result.id == *id).map_or(id.as_str(), CheckResult::get_label).to_owned()
}

pub(super) fn handle_trial(transition: &mut Transition, trial: ProofTrial) {
    let state = &mut transition.state;
    state.totals.add_proof_time(trial.duration_ms);
    state.durable.proof.is_tried = true;
    state.durable.proof.discounted_ids.clone_from(&trial.flaky_ids);
    for (id, line) in trial.unstarted_checks {
        let label = get_baseline_label(&transition.state, &id);
        transition.report_failure(msg!("evidence-runner-did-not-start", id = label, line = line));
        transition.state.durable.proof.discounted_ids.push(id);
    }
    if !trial.flaky_ids.is_empty() {
        let labels: Vec<_> = trial.flaky_ids.iter().map(|id| get_baseline_label(&transition.state, id)).collect();
        transition.report_failure(msg!("evidence-flaky-at-start", ids = format_path_list(&labels)));
    }
    if needs_new_evidence(&transition.state) && transition.state.durable.proof.discounted_ids.is_empty() {
        transition.add_event(Event::from_info(msg!("evidence-needed")));
    }
    if !trial.failures.is_empty() {
        transition.report_failure(msg!("evidence-trial-failed"));
        trial.failures.iter().for_each(|failure| transition.queue_prompt_message(failure));
        let proof = FailedProof { cycle: 0, failures: trial.failures, output: trial.output };
        transition.state.durable.proof.latest_failure = Some(proof.clone());
        request_waiver(transition, proof);
    }
}

/// After a trial that failed or was refused, the user may repair what is no file of the project, such as a tool.
pub(super) fn discard_baseline(transition: &mut Transition) {
    transition.state.baseline = Default::default();
    transition.state.durable.evaluation.best_results = Default::default();
    transition.state.durable.evaluation.invalidate_results();
    transition.write_ledger(LedgerWrite::SetBaseline(transition.state.baseline.clone()));
}

/// Stores why `outcome` failed. The user is asked to waive a failure that the agent has had a cycle to change.
pub(super) fn record_failure(transition: &mut Transition, outcome: &ProofOutcome) {
    let state = &mut transition.state;
    let failure =
        FailedProof { cycle: state.totals.cycles, failures: outcome.failures.clone(), output: outcome.output.clone() };
    let proof = &mut state.durable.proof;
    let previous = proof.latest_failure.replace(failure.clone());
    let previous_failures = previous.map(|previous| previous.failures).unwrap_or_default();
    let is_repeated = previous_failures == failure.failures;
    proof.repeated_failure_count = if is_repeated { proof.repeated_failure_count + 1 } else { 1 };
    // The details can name temporary files, so with no change to the project only the reason is compared.
    let is_unchanged_failure =
        previous_failures.first() == failure.failures.first() && state.durable.evaluation.is_last_cycle_unchanged;
    if outcome.is_waivable && (is_unchanged_failure || proof.repeated_failure_count >= MAX_REPEATED_FAILURE_COUNT) {
        request_waiver(transition, failure);
    }
}

fn request_waiver(transition: &mut Transition, proof: FailedProof) {
    let state = &transition.state.durable.proof;
    let is_decided = |reason| state.upheld_failures.contains(reason) || state.waived_failures.contains(reason);
    if !proof.failures.first().is_some_and(is_decided) {
        request_decision(transition, GateSubject::Waiver { proof });
    }
}

pub(super) fn request_test_decision(transition: &mut Transition, change: TestChange) {
    let proof = &mut transition.state.durable.proof;
    let is_approved = |approved: &TestChange| {
        let is_same_file = |file: &ChangedTestFile| {
            approved.files.iter().any(|other| other.path == file.path && other.digest == file.digest)
        };
        change.files.iter().all(is_same_file)
    };
    if proof.approved_change.take_if(|approved| is_approved(approved)).is_some() {
        proof.pending_decision = Some(TestDecision { change, is_approved: true });
    } else {
        request_decision(transition, GateSubject::TestChange { change });
    }
}

pub(super) fn deliver_test_decision(transition: &mut Transition, change: &TestChange, is_approved: bool) {
    let proof = &mut transition.state.durable.proof;
    proof.approved_change = is_approved.then(|| change.clone());
    proof.pending_decision = Some(TestDecision { change: change.clone(), is_approved });
}

/// Opens the gate, in place of any that was about an earlier state of the files.
fn request_decision(transition: &mut Transition, subject: GateSubject) {
    if transition.state.pending_gates.iter().all(|gate| gate.subject != subject) {
        transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::ProofDecisions));
        transition.open_gate(subject);
    }
    if !transition.state.mode.is_loop() {
        transition.block_run(Cause::Gate, msg!("run-needs-answer"));
    }
}

pub(super) fn deliver_waiver(transition: &mut Transition, failure: &FailedProof, is_approved: bool) {
    let durable = &mut transition.state.durable;
    if is_approved {
        durable.proof.waived_failures.extend(failure.failures.iter().cloned());
        durable.proof.latest_failure = None;
        durable.evaluation.is_rejected = false;
    } else {
        durable.proof.upheld_failures.extend(failure.failures.first().cloned());
    }
}

/// `reverted` is set if the user denied the change.
pub(super) fn handle_applied_decision(transition: &mut Transition, reverted: Option<RevertedTests>) {
    let durable = &mut transition.state.durable;
    let Some(decision) = durable.proof.pending_decision.take() else { return };
    let Some(RevertedTests { paths, backup_snapshot, latest_snapshot, accepted_snapshot }) = reverted else { return };
    durable.proof.denied_reasons.push(decision.change.reason);
    durable.latest_snapshot = latest_snapshot;
    durable.accepted_snapshot = accepted_snapshot;
    durable.evaluation.invalidate_results();
    // Making the sealed tests pass again is progress.
    durable.evaluation.best_results = Default::default();
    let message =
        msg!("evidence-change-reverted", paths = format_path_list(&paths), kept = backup_snapshot.abbreviate());
    let body = transition.render(&message);
    transition.report_failure(message);
    transition.state.durable.pending_checkpoint =
        Some(PendingCheckpoint { cycle: None, paths, subject: "test change denied".to_owned(), body });
}

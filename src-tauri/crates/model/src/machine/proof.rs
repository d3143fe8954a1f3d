//! The transitions of a proof, and of the sign-off and the receipt that follow the proof of the goal.

use longrun_text::{Message, msg};

use super::criteria::{list_required_criteria, list_sign_off_lines, list_undecided_criteria, update_passing_count};
use super::effect::{Action, LedgerWrite};
use super::input::ProofOutcome;
use super::proof_decisions::{record_failure, request_test_decision};
use super::step::Step;
use super::transition::Transition;
use crate::event::Event;
use crate::gate::{GateFilter, GateSubject};
use crate::path::format_path_list;
use crate::status::{Cause, RunState, StateRecord};

pub(super) fn prove_goal(transition: &mut Transition) -> Action {
    transition.add_event(Event::Proving);
    Action::Prove { criteria: transition.state.config.goal.get_required_criteria(), is_task: false }
}

/// Proves the task's required checks, except a suite of the goal's that is allowed to keep failing.
pub(super) fn prove_task(transition: &mut Transition) -> Action {
    transition.add_event(Event::Proving);
    let results = &transition.state.durable.evaluation.latest_results;
    let mut criteria = list_required_criteria(&transition.state);
    criteria.retain(|criterion| results.get(&criterion.id).is_some_and(|result| !result.is_failure()));
    Action::Prove { criteria, is_task: true }
}

/// Stores the results of a proof. A failed proof is reported, and is not repeated until the files change.
pub(super) fn record_proof(transition: &mut Transition, proof: &ProofOutcome) {
    let state = &mut transition.state;
    state.totals.add_proof_time(proof.duration_ms);
    let evaluation = &mut state.durable.evaluation;
    let results = proof.results.iter().filter(|result| proof.is_passed || result.is_failure());
    evaluation.latest_results.extend(results.map(|result| (result.id.clone(), result.clone())));
    if proof.is_passed || proof.test_change.is_some() {
        state.durable.proof.latest_failure = None;
    } else {
        evaluation.is_rejected = true;
        evaluation.best_results.distrust_passes();
        // Only the loop waits for the checks to pass in the project before it starts a proof.
        let is_loop = transition.state.mode.is_loop();
        transition.report_failure(if is_loop { msg!("run-proof-failed") } else { msg!("interactive-not-proved") });
        for failure in &proof.failures {
            transition.report_failure(failure.clone());
        }
        record_failure(transition, proof);
    }
    for finding in proof.weak_findings.iter().filter(|_| proof.is_passed) {
        transition.add_event(Event::from_warning(finding.clone()));
    }
    if let Some(change) = proof.test_change.clone() {
        request_test_decision(transition, change);
    }
    update_passing_count(&mut transition.state);
}

/// After a passed proof of the goal, asks for the sign-off if one is needed, and otherwise queues the receipt.
pub(super) fn complete_goal(transition: &mut Transition) {
    let state = &transition.state;
    let lines = list_sign_off_lines(state);
    let is_signed_off = state.durable.evaluation.is_signed_off;
    if !lines.is_empty() && !state.config.goal.has_kit_final_check && !is_signed_off {
        let reason = msg!("run-needs-sign-off", count = lines.len());
        if !state.pending_gates.iter().any(|gate| GateFilter::GoalSignOff.matches(&gate.subject)) {
            transition.open_gate(GateSubject::SignOff { task: None, lines });
        }
        return transition.block_run(Cause::Gate, reason);
    }
    let undecided = list_undecided_criteria(state).into_iter().map(|criterion| criterion.id);
    let reviewed: Vec<_> = undecided.filter(|id| lines.iter().all(|line| line.id != *id)).collect();
    let reason = match (lines.len(), reviewed.len()) {
        (0, 0) if !state.durable.proof.waived_failures.is_empty() => msg!("evidence-done-with-waiver"),
        (0, 0) => msg!("run-proved"),
        (_, count @ 1..) => msg!("run-reviewed", count = count),
        (count, _) if is_signed_off => msg!("run-proved-signed-off", count = count),
        (count, _) => {
            let unchecked: Vec<_> = lines.iter().map(|line| format!("{} {}", line.id, line.text)).collect();
            msg!("run-proved-unchecked", count = count, lines = format_path_list(&unchecked))
        }
    };
    let signed_off = lines.into_iter().filter(|_| is_signed_off).map(|line| line.id).collect();
    transition.push_steps([Step::WriteReceipt { signed_off, reviewed, reason }]);
}

pub(super) fn handle_receipt(transition: &mut Transition, reason: Message) {
    transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::All));
    transition.end_run(StateRecord::new(RunState::Done, transition.now).with_reason(reason));
}

//! [`apply_input`], and the two tables that route a result and a step to their transitions.

use longrun_text::Error;

use super::durable::EditOwner;
use super::effect::{Action, Effect, LedgerWrite, WaitCondition};
use super::input::{ActionResult, GuardOutcome, Input};
use super::state::RunnerState;
use super::step::Step;
use super::transition::Transition;
use super::{
    attribution, checkout, cycle_completion, delivery, fallback, lifecycle, measurement, mutation_cycle, proof,
    proof_decisions, review, scheduling, tasks, turn, waiting,
};
use crate::status::{RunState, StateRecord};

/// Computes the state that follows `input`, and the effects that the driver must perform. The last effect is the
/// action whose result is the next input.
pub fn apply_input(state: &RunnerState, input: Input) -> (RunnerState, Vec<Effect>) {
    let Input { now, is_stop_requested, config, totals, result } = input;
    let state = RunnerState { config, totals, ..state.clone() };
    let mut transition = Transition { state, effects: Vec::new(), now, is_stop_requested };
    handle_result(&mut transition, result);
    loop {
        let step = transition.state.steps.pop_front().unwrap_or(Step::Poll);
        if let Some(action) = start_step(&mut transition, step.clone()) {
            transition.state.current_step = Some(step);
            transition.effects.push(Effect::Action(action));
            return (transition.state, transition.effects);
        }
    }
}

fn handle_result(transition: &mut Transition, result: ActionResult) {
    use ActionResult as R;
    match (transition.state.current_step.take(), result) {
        (None, R::Started) => lifecycle::handle_start(transition),
        (Some(Step::TryProof), R::Failed(error)) => {
            proof_decisions::discard_baseline(transition);
            lifecycle::handle_failure(transition, error);
        }
        (_, R::Failed(error)) => lifecycle::handle_failure(transition, error),
        (_, R::CheckoutMoved(reason)) => checkout::handle_moved_checkout(transition, reason),
        (Some(Step::AcceptCheckout), R::CheckoutAccepted(accepted)) => {
            checkout::handle_accepted_checkout(transition, accepted)
        }
        (Some(Step::Poll), R::Polled(inbox)) => scheduling::handle_inbox(transition, inbox),

        (Some(Step::Guard), R::Guarded(outcome)) => attribution::handle_guard(transition, outcome),
        (Some(Step::SyncTasks), R::TasksSynced(Some(sync))) => tasks::handle_task_sync(transition, sync),
        (Some(Step::HandOver), R::HandedOver { snapshot, has_project_changes }) => {
            attribution::handle_hand_over(transition, snapshot, has_project_changes);
        }
        (Some(Step::Reseal), R::Resealed { frozen_paths, is_seal_changed, change }) => {
            transition.state.frozen_paths = frozen_paths;
            attribution::handle_guard(transition, GuardOutcome { is_seal_changed, revert: None });
            if let Some(change) = change {
                attribution::handle_seal_change(transition, *change);
            }
        }
        (Some(Step::AcceptUserEdits), R::UserEditsAccepted(edits)) => attribution::handle_user_edits(transition, edits),
        (Some(Step::TakeSnapshot(_)), R::SnapshotTaken(snapshot)) => {
            transition.state.durable.latest_snapshot = snapshot
        }

        (Some(Step::ExtendBaseline(_)), R::ChecksFinished { results, duration_ms }) => {
            measurement::handle_baseline_results(transition, results, duration_ms);
        }
        (Some(Step::RunChecks(_)), R::ChecksFinished { results, duration_ms }) => {
            measurement::handle_check_results(transition, results, duration_ms);
        }

        (Some(Step::StartCycle), R::TurnEnded(outcome)) => turn::handle_turn_end(transition, outcome),
        (Some(Step::RecoverCycle), R::PromptSearched(is_delivered)) => {
            turn::handle_prompt_search(transition, is_delivered)
        }
        (Some(Step::ReadQuestion), R::QuestionRead(Some(text))) => cycle_completion::handle_question(transition, text),
        (Some(Step::SyncTasks), R::TasksSynced(None)) | (Some(Step::ReadQuestion), R::QuestionRead(None)) => {}
        (Some(Step::CollectChanges), R::ChangesCollected(changes)) => {
            cycle_completion::handle_changes(transition, changes)
        }
        (Some(Step::WriteCheckpoint), R::CheckpointWritten { snapshot, commit }) => {
            cycle_completion::handle_checkpoint(transition, snapshot, commit);
        }

        (Some(Step::RunReviewer { stale_count, violations }), R::TurnEnded(outcome)) => {
            review::handle_review_end(transition, outcome, stale_count, !violations.is_empty());
        }
        (Some(Step::TryProof), R::ProofTried(trial)) => proof_decisions::handle_trial(transition, trial),
        (Some(Step::ApplyTestDecision), R::TestDecisionApplied(reverted)) => {
            proof_decisions::handle_applied_decision(transition, reverted);
        }
        (Some(step @ (Step::ProveTask | Step::ProveGoal)), R::Proved(outcome)) => {
            proof::record_proof(transition, &outcome);
            match step {
                _ if !outcome.is_passed => {}
                Step::ProveTask => tasks::close_task(transition, &outcome),
                _ if mutation_cycle::offer_cycle(transition, &outcome.surviving_mutants) => {}
                _ => proof::complete_goal(transition),
            }
        }
        (Some(Step::WriteReceipt { reason, .. }), R::ReceiptWritten) => proof::handle_receipt(transition, reason),
        (Some(Step::Deliver(record)), R::Delivered(outcome)) => delivery::handle_delivery(transition, record, outcome),
        (Some(Step::CheckOutRebaseBase), R::RebaseBaseCheckedOut) => delivery::handle_base_checkout(transition),
        (Some(Step::CheckOutRebaseResult), R::RebaseResultCheckedOut(snapshot)) => {
            delivery::handle_result_checkout(transition, snapshot);
        }
        (Some(Step::RevertMutationCycle), R::RolledBack { paths, latest_snapshot, accepted_snapshot }) => {
            mutation_cycle::handle_revert(transition, paths, latest_snapshot, accepted_snapshot);
        }
        (Some(Step::RollBackTask), R::RolledBack { paths, latest_snapshot, accepted_snapshot }) => {
            tasks::handle_rollback(transition, paths, latest_snapshot, accepted_snapshot);
        }

        (Some(Step::WaitWhilePaused), R::Waited { duration_ms }) => {
            transition.state.totals.add_user_wait_time(duration_ms)
        }
        // The stored state stays `Waiting`, from which a watcher starts a new runner.
        (Some(Step::Wait(_)), R::Terminated) => transition.push_steps([Step::Exit(None)]),
        (Some(Step::Wait(wait)), R::Waited { duration_ms }) => {
            fallback::handle_wait_end(transition, &wait);
            transition.state.totals.add_wait_time(wait.cause, duration_ms);
            transition.write_ledger(LedgerWrite::SetState(StateRecord::new(RunState::Running, transition.now)));
        }
        (step, result) => {
            lifecycle::handle_failure(transition, Error::internal(format_args!("step {step:?} received {result:?}")));
        }
    }
}

/// Returns the action of `step`, or `None` if the step completes without one.
fn start_step(transition: &mut Transition, step: Step) -> Option<Action> {
    match step {
        Step::Poll => return Some(Action::Poll),
        Step::AcceptCheckout => return transition.state.config.is_in_place.then_some(Action::AcceptCheckout),
        Step::Guard => return Some(Action::Guard),
        Step::SyncTasks => return Some(Action::SyncTasks),
        Step::HandOver => return Some(Action::HandOver),
        Step::Reseal => return Some(Action::Reseal),
        Step::AcceptUserEdits => return Some(Action::AcceptUserEdits),
        Step::TakeSnapshot(label) => return Some(Action::TakeSnapshot { label }),
        Step::ExtendBaseline(criteria) => return measurement::extend_baseline(transition, &criteria),
        Step::RunChecks(criteria) => {
            return measurement::request_missing_checks(&criteria, &transition.state.measurement.results);
        }
        Step::StartCycle => return Some(turn::start_cycle(transition)),
        Step::RecoverCycle => return turn::recover_cycle(transition),
        Step::ReadQuestion => return Some(Action::ReadQuestion),
        Step::CollectChanges => return Some(Action::CollectChanges),
        Step::WriteCheckpoint => {
            return transition.state.durable.pending_checkpoint.clone().map(Action::WriteCheckpoint);
        }
        Step::RunReviewer { violations, .. } => return review::run_reviewer(transition, violations),
        Step::TryProof => return Some(Action::TryProof),
        Step::ApplyTestDecision => {
            return transition.state.durable.proof.pending_decision.clone().map(Action::ApplyTestDecision);
        }
        Step::ProveTask => return Some(proof::prove_task(transition)),
        Step::ProveGoal => return Some(proof::prove_goal(transition)),
        Step::WriteReceipt { signed_off, reviewed, .. } => return Some(Action::WriteReceipt { signed_off, reviewed }),
        Step::Deliver(_) => return Some(Action::Deliver),
        Step::CheckOutRebaseBase => return Some(Action::CheckOutRebaseBase),
        Step::CheckOutRebaseResult => return Some(Action::CheckOutRebaseResult),
        Step::RevertMutationCycle => {
            return transition
                .state
                .durable
                .mutation_cycle
                .get_pending_revert()
                .cloned()
                .map(Action::RevertMutationCycle);
        }
        Step::RollBackTask => {
            return transition.state.durable.active_task.as_ref()?.is_rollback_pending.then_some(Action::RollBackTask);
        }
        Step::Wait(wait) => return Some(waiting::start_wait(transition, wait)),
        Step::WaitWhilePaused => return Some(Action::Wait { deadline: None, condition: WaitCondition::Resumed }),
        Step::Exit(record) => {
            transition.effects.extend(record.map(|record| Effect::Ledger(LedgerWrite::SetState(record))));
            return Some(Action::Exit);
        }

        Step::Restart => {
            transition.write_ledger(LedgerWrite::SetState(StateRecord::new(RunState::Running, transition.now)));
            lifecycle::handle_start(transition);
        }
        Step::AcquireWorkspace => attribution::acquire_workspace(transition),
        Step::ReleaseWorkspace => attribution::release_workspace(transition),
        Step::AttributeEditsToAgent => transition.state.durable.edit_owner = EditOwner::Agent,
        Step::MeasureBaseline => measurement::measure_baseline(transition),
        Step::RecordBaselineCycle { started_at } => measurement::record_baseline_cycle(transition, started_at),
        Step::MeasureIfOutdated => measurement::measure_if_outdated(transition),
        Step::RecordMeasurement => measurement::record_measurement(&mut transition.state, false),
        Step::EvaluateQuickChecks(changes) => cycle_completion::evaluate_quick_checks(transition, changes),
        Step::RecordCycle { changes, is_measured } => cycle_completion::record_cycle(transition, changes, is_measured),
        Step::HandleProviderError(error) => waiting::handle_provider_error(transition, error),
        Step::HandleWorkerError(error) => fallback::handle_worker_error(transition, error),
        Step::StartReview { stale_count } => review::start_review(transition, stale_count),
        Step::AcceptReview { stale_count, snapshot, answer } => {
            review::accept_review(transition, stale_count, snapshot, answer);
        }
        Step::ResumeCompletion => lifecycle::resume_completion(transition),
        Step::WriteFinalNote(record) => lifecycle::write_final_note(transition, &record),
    }
    None
}

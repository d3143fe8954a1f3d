//! Performs the state machine's actions. An action reads the state and returns facts, and never changes the state.

mod agents;
mod attribution;
mod changes;
mod checks;
mod in_place;
mod polling;
mod tasks;
mod test_changes;

use longrun_model::machine::{Action, ActionResult, RunnerState};
use longrun_text::{Error, Result};

use crate::context::RunContext;
use crate::{delivery, receipt, session_logs};

pub(crate) fn perform_action(context: &mut RunContext, state: &RunnerState, action: Action) -> Result<ActionResult> {
    if !matches!(action, Action::Wait { .. } | Action::AcceptCheckout)
        && let Some(reason) = context.find_checkout_move()?
    {
        return in_place::report_move(state, reason);
    }
    let keeps_project = matches!(
        action,
        Action::Poll
            | Action::SyncTasks
            | Action::TakeSnapshot { .. }
            | Action::WriteCheckpoint(_)
            | Action::RunChecks { .. }
            | Action::TryProof
            | Action::Prove { .. }
    );
    if !keeps_project {
        context.workspace.clear_cached_outputs();
    }
    Ok(match action {
        Action::AcceptCheckout => in_place::accept_checkout(context, state)?,
        Action::Poll => ActionResult::Polled(polling::read_inbox(context)?),
        Action::Wait { deadline, condition } => {
            let result = polling::wait_until(context, deadline, &condition)?;
            context.add_unversioned_paths()?;
            result
        }
        Action::Guard => ActionResult::Guarded(attribution::guard_frozen_files(context, state)?),
        Action::HandOver => attribution::hand_over_workspace(context, state)?,
        Action::Reseal => attribution::reseal_user_edits(context)?,
        Action::AcceptUserEdits => ActionResult::UserEditsAccepted(attribution::accept_user_edits(context, state)?),
        Action::SyncTasks => ActionResult::TasksSynced(tasks::sync_tasks(context, state)?),
        Action::RevertMutationCycle(work) => tasks::roll_back_cycles(context, state, &work.snapshot, work.cycle_count)?,
        Action::RollBackTask => tasks::roll_back_task(context, state)?,
        Action::TakeSnapshot { label } => ActionResult::SnapshotTaken(context.snapshots.take_snapshot(label)?),
        Action::ReadQuestion => ActionResult::QuestionRead(changes::collect_question(context)?),
        Action::CollectChanges => ActionResult::ChangesCollected(changes::collect_changes(context, state)?),
        Action::WriteCheckpoint(checkpoint) => changes::write_checkpoint(context, state, checkpoint)?,
        Action::RunChecks { criteria } => checks::run_checks(context, state, &criteria)?,
        Action::TryProof => ActionResult::ProofTried(checks::try_proof(context, state)?),
        Action::ApplyTestDecision(decision) => {
            ActionResult::TestDecisionApplied(test_changes::apply_decision(context, state, &decision)?)
        }
        Action::Prove { criteria, is_task } => {
            ActionResult::Proved(checks::run_proof(context, state, &criteria, is_task)?)
        }
        Action::WriteReceipt { signed_off, reviewed } => {
            receipt::write_receipt(context, state, &signed_off, &reviewed)?;
            ActionResult::ReceiptWritten
        }
        Action::Deliver => ActionResult::Delivered(delivery::deliver_run(context, state)?),
        Action::CheckOutRebaseBase => delivery::check_out_rebase_base(context, state)?,
        Action::CheckOutRebaseResult => delivery::check_out_rebase_result(context, state)?,
        Action::RunTurn => ActionResult::TurnEnded(agents::run_worker(context, state)?),
        Action::RunReviewer { violations } => {
            ActionResult::TurnEnded(agents::run_reviewer(context, state, &violations)?)
        }
        Action::FindPrompt { session, marker } => {
            ActionResult::PromptSearched(session_logs::contains_prompt(&context.installation.dirs, &session, &marker))
        }
        Action::Exit => return Err(Error::internal("Action::Exit has no result")),
    })
}

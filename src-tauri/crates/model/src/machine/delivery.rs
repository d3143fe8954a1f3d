//! Delivers the work of a proved run, and rebases it if the user's branch has moved.
//!
//! The delivery precedes the write of the state `Done`, so a process that reads that state also finds the result.

use std::sync::Arc;

use longrun_text::msg;

use super::durable::{EditOwner, EvaluationState};
use super::effect::LedgerWrite;
use super::input::DeliveryOutcome;
use super::measurement::list_baseline_criteria;
use super::step::Step;
use super::transition::Transition;
use crate::event::Event;
use crate::path::{ProjectPath, format_path_list};
use crate::snapshot::Snapshot;
use crate::status::StateRecord;

/// Queues the exit with `record`, or the steps that continue the run.
pub(super) fn handle_delivery(transition: &mut Transition, record: StateRecord, outcome: DeliveryOutcome) {
    match outcome {
        DeliveryOutcome::InPlace => return transition.push_steps([Step::Exit(Some(record))]),
        DeliveryOutcome::Finished(report) => {
            let record = report.annotate_record(record);
            for warning in report.warnings {
                transition.add_event(Event::from_warning(warning));
            }
            return transition.push_steps([Step::Exit(Some(record))]);
        }
        DeliveryOutcome::BranchMoved(rebase) => {
            transition.state.durable.pending_rebase = Some(rebase);
            queue_rebase(transition);
        }
        DeliveryOutcome::Conflicted(paths) => {
            report_conflicts(transition, &paths);
            transition.push_steps([Step::AcquireWorkspace]);
        }
        DeliveryOutcome::FeedbackPending => transition.push_steps([Step::AcquireWorkspace]),
    }
    transition.state.durable.evaluation.completion = None;
}

/// The seal and the baseline are renewed on the new base, before the run's work returns to the workspace.
pub(super) fn queue_rebase(transition: &mut Transition) {
    transition.add_event(Event::from_info(msg!("delivery-rebasing")));
    transition.push_steps([Step::CheckOutRebaseBase, Step::MeasureBaseline, Step::CheckOutRebaseResult]);
}

pub(super) fn handle_base_checkout(transition: &mut Transition) {
    let state = &mut transition.state;
    if let Some(rebase) = &state.durable.pending_rebase {
        state.durable.initial_snapshot = rebase.diff_base.clone();
    }
    let criteria = list_baseline_criteria(state);
    Arc::make_mut(&mut state.baseline).retain(|result| criteria.iter().all(|criterion| criterion.id != result.id));
    transition.write_ledger(LedgerWrite::SetBaseline(transition.state.baseline.clone()));
}

pub(super) fn handle_result_checkout(transition: &mut Transition, latest_snapshot: Snapshot) {
    let durable = &mut transition.state.durable;
    let Some(rebase) = durable.pending_rebase.take() else { return };
    durable.latest_snapshot = latest_snapshot;
    durable.accepted_snapshot = rebase.result;
    durable.edit_owner = EditOwner::Agent;
    // A sign-off and a review are verdicts on the run's change, which a rebase without conflicts preserves.
    let previous = std::mem::take(&mut durable.evaluation);
    if rebase.conflicted_paths.is_empty() {
        durable.evaluation = EvaluationState { best_results: Default::default(), ..previous };
        durable.evaluation.invalidate_results();
    } else {
        report_conflicts(transition, &rebase.conflicted_paths);
    }
}

/// A conflict that no check detects, as in a README, still needs a cycle before the next proof.
fn report_conflicts(transition: &mut Transition, paths: &[ProjectPath]) {
    transition.report_failure(msg!("delivery-conflict", paths = format_path_list(paths)));
    transition.queue_prompt_message(&msg!("delivery-conflict-instruction"));
    transition.state.durable.evaluation.is_rejected = true;
}

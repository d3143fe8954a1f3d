//! Attributes edits to the agent or to the user. See [`EditOwner`].

use std::sync::Arc;

use longrun_goal::Goal;
use longrun_text::{Message, msg};

use super::durable::{EditOwner, EvaluationState};
use super::effect::{LedgerWrite, NoteFile};
use super::input::{GuardOutcome, Revert, SealChange, UserEdits};
use super::step::Step;
use super::transition::Transition;
use crate::event::Event;
use crate::gate::GateFilter;
use crate::path::format_path_list;
use crate::snapshot::Snapshot;

/// Guards the files and sets the edit owner to the user. During an open cycle the owner stays the agent.
pub(super) fn release_workspace(transition: &mut Transition) {
    let durable = &transition.state.durable;
    if durable.edit_owner == EditOwner::Agent && durable.open_cycle.is_none() {
        transition.push_steps([Step::Guard, Step::SyncTasks, Step::HandOver]);
    }
}

/// Accepts the user's edits since the release, then sets the edit owner to the agent.
pub(super) fn acquire_workspace(transition: &mut Transition) {
    transition.push_steps([
        // After a crash the owner is still the agent, whose edits must be guarded first.
        Step::ReleaseWorkspace,
        Step::Reseal,
        Step::SyncTasks,
        Step::AcceptUserEdits,
        Step::AttributeEditsToAgent,
        Step::MeasureBaseline,
    ]);
}

pub(super) fn handle_guard(transition: &mut Transition, outcome: GuardOutcome) {
    if outcome.is_seal_changed {
        transition.state.durable.evaluation.invalidate_results();
    }
    let Some(Revert { paths, backup_snapshot }) = outcome.revert else { return };
    transition.state.is_review_stale = true;
    if let Some(open_cycle) = &mut transition.state.durable.open_cycle {
        open_cycle.reverted_paths.extend(paths.iter().cloned());
    }
    let message = msg!("run-reverted", paths = format_path_list(&paths), kept = backup_snapshot.abbreviate());
    transition.queue_prompt_message(&message);
    transition.queue_prompt_message(&msg!("run-reverted-advice"));
    transition.append_note(NoteFile::Failures, &message);
    transition.add_event(Event::Reverted { paths, backup_snapshot });
}

pub(super) fn handle_hand_over(transition: &mut Transition, snapshot: Snapshot, has_project_changes: bool) {
    let durable = &mut transition.state.durable;
    if has_project_changes {
        durable.evaluation.invalidate_results();
    }
    // A rollback that failed is not repeated over files that the user may edit from now on.
    if let Some(task) = &mut durable.active_task {
        task.is_rollback_pending = false;
    }
    if durable.mutation_cycle.get_pending_revert().is_some() {
        durable.mutation_cycle.close();
    }
    durable.latest_snapshot = snapshot;
    durable.edit_owner = EditOwner::User;
}

pub(super) fn handle_seal_change(transition: &mut Transition, change: SealChange) {
    transition.add_event(Event::from_info(msg!("run-sealed-again", paths = format_path_list(&change.paths))));
    for diff in change.goal_diffs {
        transition.add_event(Event::from_info(Message::verbatim(diff)));
    }
    let list_checks = |goal: &Goal| -> Vec<_> {
        goal.iter_criteria().map(|criterion| (criterion.id.clone(), criterion.checks.clone())).collect()
    };
    let old_checks = list_checks(&change.previous_goal);
    let new_checks = list_checks(&transition.state.config.goal);
    // The baseline of an unchanged criterion stays valid, unless the user changed the tests themselves.
    Arc::make_mut(&mut transition.state.baseline).retain(|result| {
        change.has_only_goal_files && new_checks.iter().any(|entry| entry.0 == result.id && old_checks.contains(entry))
    });
    transition.write_ledger(LedgerWrite::SetBaseline(transition.state.baseline.clone()));
    if old_checks != new_checks || !change.has_only_goal_files {
        transition.state.durable.mutation_cycle.close();
        transition.state.durable.proof.is_tried = false;
        transition.state.durable.proof.discounted_ids.clear();
        transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::ProofDecisions));
        let evaluation = &mut transition.state.durable.evaluation;
        evaluation.best_results = Default::default();
        evaluation.latest_results.clear();
        evaluation.is_signed_off = false;
        evaluation.invalidate_results();
        transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::GoalSignOff));
    }
}

pub(super) fn handle_user_edits(transition: &mut Transition, edits: UserEdits) {
    if edits.was_rewound {
        // Work that is done again after a rewind counts as progress again.
        transition.state.durable.evaluation = EvaluationState::default();
        transition.state.durable.conversation = None;
        transition.state.fingerprints = Arc::default();
        transition.write_ledger(LedgerWrite::AcknowledgeRewind);
    }
    let durable = &mut transition.state.durable;
    durable.latest_snapshot = edits.latest_snapshot;
    durable.accepted_snapshot = edits.accepted_snapshot;
    durable.user_modified_paths = edits.user_modified_paths;
    if let Some((task, base_snapshot)) = durable.active_task.as_mut().zip(edits.task_base_snapshot) {
        task.base_snapshot = base_snapshot;
    }
    if edits.has_project_changes || edits.was_rewound {
        durable.mutation_cycle.close();
    }
    if !edits.has_project_changes {
        return;
    }
    transition.state.is_review_stale = true;
    let evaluation = &mut durable.evaluation;
    evaluation.invalidate_results();
    if evaluation.latest_review.take().is_some() && !std::mem::replace(&mut evaluation.is_review_due, true) {
        transition.add_event(Event::from_warning(msg!("review-void")));
    }
    transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::ProofDecisions));
}

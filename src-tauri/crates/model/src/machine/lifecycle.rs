//! The start of a runner process, the failure of an action, and the final note.

use longrun_text::{Error, ErrorKind};

use super::delivery::queue_rebase;
use super::durable::{EditOwner, PendingCheckpoint};
use super::effect::NoteFile;
use super::scheduling::stop_at_cap;
use super::state::Mode;
use super::step::Step;
use super::transition::Transition;
use crate::status::{Cause, RunState, StateRecord};
use crate::summary::format_headline;

/// Queues the work that a crash can leave unfinished, then the work of the mode.
pub(super) fn handle_start(transition: &mut Transition) {
    match transition.state.mode {
        // The workspace may hold any mixture of the old and the new files, which must not be read as the user's edits.
        Mode::Loop { .. } if transition.state.durable.pending_rebase.is_some() => return queue_rebase(transition),
        Mode::Loop { .. } => transition.push_steps([Step::ResumeCompletion]),
        Mode::SealOnly => transition.push_steps([Step::ReleaseWorkspace, Step::Exit(None)]),
        Mode::ProveOnly { has_agent_edits } => {
            if has_agent_edits {
                transition.state.durable.edit_owner = EditOwner::Agent;
            }
            transition.push_steps([
                Step::Poll,
                Step::MeasureIfOutdated,
                Step::ProveGoal,
                Step::ReleaseWorkspace,
                Step::Exit(None),
            ]);
        }
    }
    transition.push_steps([
        Step::RecoverCycle,
        Step::RollBackTask,
        Step::RevertMutationCycle,
        Step::AcquireWorkspace,
        Step::WriteCheckpoint,
    ]);
    // A checkpoint that failed before the workspace was released must wait until the user's edits are excluded from it.
    if transition.state.durable.edit_owner == EditOwner::Agent {
        transition.push_steps([Step::WriteCheckpoint]);
    }
    transition.push_steps([Step::AcceptCheckout]);
}

pub(super) fn resume_completion(transition: &mut Transition) {
    if let Some(record) = transition.state.durable.evaluation.completion.clone() {
        transition.end_run(record);
    }
}

/// A cancellation stops the run, and any other error blocks it. The workspace is released if that is still possible.
pub(super) fn handle_failure(transition: &mut Transition, error: Error) {
    let is_loop = transition.state.mode.is_loop();
    let mut abandoned_steps = std::mem::take(&mut transition.state.steps);
    if let Some(record) = transition.state.failure.clone() {
        return transition.push_steps([Step::Exit(is_loop.then_some(record))]);
    }
    let record = if error.kind == ErrorKind::Cancelled {
        if let Some(Step::EvaluateQuickChecks(changes) | Step::RecordCycle { changes, .. }) =
            abandoned_steps.pop_front()
            && is_loop
        {
            // The work of the cycle is kept, and measured when the run resumes.
            return transition.push_steps([Step::RecordCycle { changes, is_measured: false }]);
        }
        // Without a request to stop, it is a cap on time that has ended a check.
        if let Some(cap) = transition.find_reached_cap().filter(|_| is_loop && !transition.is_stop_requested) {
            return stop_at_cap(transition, cap);
        }
        StateRecord::new(RunState::Stopped, transition.now)
    } else {
        StateRecord::new(RunState::Blocked, transition.now).with_cause(Cause::Error, error.message)
    };
    transition.state.failure = Some(record.clone());
    if is_loop && record.state == RunState::Stopped {
        transition.end_run(record);
    } else {
        transition.push_steps([Step::ReleaseWorkspace, Step::Exit(is_loop.then_some(record))]);
    }
}

/// Appends the ending to `progress.md`. A done run commits its notes as well.
pub(super) fn write_final_note(transition: &mut Transition, record: &StateRecord) {
    // The notes of an open cycle belong to the agent until that cycle is recovered.
    if transition.state.durable.open_cycle.is_some() {
        return;
    }
    let headline = format_headline(record, &transition.state.totals, transition.state.config.goal.lang);
    transition.append_text(NoteFile::Progress, headline);
    if record.state == RunState::Done {
        let body = record.reason.as_ref().map(|reason| transition.render(reason)).unwrap_or_default();
        transition.state.durable.pending_checkpoint =
            Some(PendingCheckpoint { cycle: None, paths: Vec::new(), subject: "done".to_owned(), body });
    }
}

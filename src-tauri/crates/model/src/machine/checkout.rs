//! A run that works in place pauses when its checkout switches branch, merges or rebases.
//!
//! While the checkout is elsewhere, no file is guarded, committed or written. Resuming is like recovering from a crash.

use longrun_text::Message;
use serde::{Deserialize, Serialize};

use super::effect::LedgerWrite;
use super::step::Step;
use super::transition::Transition;
use crate::event::Event;
use crate::snapshot::Snapshot;
use crate::status::{Cause, RunState, StateRecord};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckoutPosition {
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// The size of HEAD's reflog in bytes. Later entries are what has happened since.
    pub reflog_length: u64,
}

#[derive(Debug, Clone)]
pub struct AcceptedCheckout {
    pub position: CheckoutPosition,
    /// Set if a merge or a rebase has changed files while edits were attributed to the agent.
    pub moved_snapshots: Option<MovedSnapshots>,
}

/// The snapshots of the durable state, with the files that the user's merge or rebase changed.
#[derive(Debug, Clone)]
pub struct MovedSnapshots {
    pub old_source: Snapshot,
    pub latest: Snapshot,
    pub accepted: Snapshot,
    pub task_base: Option<Snapshot>,
}

pub(super) fn handle_accepted_checkout(transition: &mut Transition, checkout: AcceptedCheckout) {
    let durable = &mut transition.state.durable;
    durable.checkout = Some(checkout.position);
    let Some(MovedSnapshots { old_source, latest, accepted, task_base }) = checkout.moved_snapshots else { return };
    durable.proof.old_source = Some(old_source);
    durable.latest_snapshot = latest;
    durable.accepted_snapshot = accepted;
    if let Some((task, base_snapshot)) = durable.active_task.as_mut().zip(task_base) {
        task.base_snapshot = base_snapshot;
    }
    durable.evaluation.invalidate_results();
}

/// Pauses the run. One that may not wait is blocked instead.
pub(super) fn handle_moved_checkout(transition: &mut Transition, reason: Message) {
    transition.state.steps.clear();
    let create_record = |state| StateRecord::new(state, transition.now);
    let record = if transition.is_stop_requested {
        create_record(RunState::Stopped)
    } else if transition.state.mode.waits_for_answers() {
        let record = create_record(RunState::Paused).with_reason(reason.clone());
        transition.add_event(Event::from_warning(reason));
        transition.write_ledger(LedgerWrite::RequestPause);
        transition.write_ledger(LedgerWrite::SetState(record));
        return transition.push_steps([Step::WaitWhilePaused, Step::Restart]);
    } else {
        create_record(RunState::Blocked).with_cause(Cause::Error, reason)
    };
    transition.push_steps([Step::Exit(Some(record))]);
}

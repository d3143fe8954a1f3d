//! Reads what the user has requested through the ledger, and waits for it.

use std::time::Duration;

use longrun_host::{AwakeClock, get_unix_time_ms};
use longrun_model::RequestedState;
use longrun_model::machine::{ActionResult, Inbox, WaitCondition};
use longrun_text::Result;

use crate::context::RunContext;
use crate::session_logs::is_session_in_use;

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Also applies options that the user has changed since the last poll, such as a higher cap.
pub(super) fn read_inbox(context: &mut RunContext) -> Result<Inbox> {
    let ledger = context.ledger;
    let run_id = context.run.id;
    let user_options = ledger.get_options(run_id)?;
    if user_options != context.config.user_options {
        context.reconfigure(context.config.files.clone(), user_options)?;
    }
    let adoption = context.config.options.adopt.as_ref();
    Ok(Inbox {
        is_paused: context.poller.is_paused(),
        has_run_directory_edits: context.edit_detector.has_pending_edits(context.installation, &context.run)?,
        pending_gates: ledger.list_pending_gates(run_id)?,
        notes: ledger.list_notes(run_id)?.into_iter().map(|note| (note.id, note.text)).collect(),
        backlog: context.backlog_cache.get_backlog(ledger, run_id)?,
        review_register: ledger.get_review_register(run_id)?,
        is_conversation_in_use: adoption
            .is_some_and(|adoption| is_session_in_use(&context.installation.dirs, &adoption.session)),
    })
}

/// `deadline` is compared with the wall clock, which advances while the machine is suspended.
pub(super) fn wait_until(
    context: &RunContext,
    deadline: Option<i64>,
    condition: &WaitCondition,
) -> Result<ActionResult> {
    let clock = AwakeClock::start();
    let is_over = || -> Result<bool> {
        Ok(context.poller.stop.is_cancelled()
            || deadline.is_some_and(|deadline| get_unix_time_ms() >= deadline)
            || is_condition_met(context, condition)?)
    };
    while context.poller.is_paused() || !is_over()? {
        std::thread::sleep(POLL_INTERVAL);
    }
    if *condition == WaitCondition::StartTimeChanged
        && context.poller.stop.is_terminated()
        && context.ledger.get_requested_state(context.run.id)? == RequestedState::Running
    {
        return Ok(ActionResult::Terminated);
    }
    Ok(ActionResult::Waited { duration_ms: clock.elapsed_ms() })
}

fn is_condition_met(context: &RunContext, condition: &WaitCondition) -> Result<bool> {
    Ok(match condition {
        WaitCondition::Deadline => false,
        WaitCondition::OptionsChanged | WaitCondition::StartTimeChanged => {
            context.ledger.get_options(context.run.id)? != context.config.user_options
        }
        // The poller may not have seen a pause that the runner itself has just requested.
        WaitCondition::Resumed => context.ledger.get_requested_state(context.run.id)? == RequestedState::Running,
        WaitCondition::GatesChanged(gate_ids) => {
            let gates = context.ledger.list_pending_gates(context.run.id)?;
            gates.iter().any(|gate| gate.answer.is_some()) || !gates.iter().map(|gate| &gate.id).eq(gate_ids)
        }
    })
}

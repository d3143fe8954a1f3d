//! Passes the user's notes to the agent, and reopens a done run for them.

use longrun_host::get_unix_time_ms;
use longrun_model::{GateFilter, Run, RunState, StateRecord};
use longrun_text::{Result, msg};

use super::error::ControlError;
use crate::Service;

const MAX_NOTE_BYTES: usize = 64 << 10;

/// Queues a message for the agent: in this cycle if its backend can be steered, and otherwise in the next.
pub fn send_note(service: &Service, run: &Run, text: &str) -> Result<()> {
    if service.ledger.find_remote_run(run.id)?.is_some_and(|remote| remote.find_remote_id().is_some()) {
        return service.get_dispatcher()?.send_note(run.id, text);
    }
    match text.trim() {
        "" => Err(ControlError::EmptyText.into()),
        text if text.len() > MAX_NOTE_BYTES => Err(ControlError::NoteTooLong { max_bytes: MAX_NOTE_BYTES }.into()),
        text => service.ledger.with_transaction(|| {
            service.ledger.add_note(run.id, text)?;
            reopen_run(service, run)
        }),
    }
}

/// Makes a done run a stopped one. It starts nothing, so that several comments can share one cycle.
pub fn reopen_run(service: &Service, run: &Run) -> Result<()> {
    let ledger = &service.ledger;
    ledger.with_transaction(|| {
        if ledger.get_run(run.id)?.state_record.state != RunState::Done {
            return Ok(());
        }
        // Without this, a run at its cap would be proved again and end as done with the note unsent.
        if let Some(mut state) = ledger.find_runner_state(run.id)?
            && !ledger.list_notes(run.id)?.is_empty()
        {
            state.evaluation.is_rejected = true;
            ledger.set_runner_state(run.id, &state, &ledger.list_pending_effects(run.id)?)?;
        }
        ledger.withdraw_gates(run.id, &GateFilter::Publishing)?;
        let record = StateRecord::new(RunState::Stopped, get_unix_time_ms()).with_reason(msg!("delivery-reopened"));
        ledger.set_state_record(run.id, &record)
    })
}

//! Applies the state machine's ledger writes. The caller holds the transaction.

use longrun_model::machine::LedgerWrite;
use longrun_model::{Cycle, Event, ProgressOutcome, RequestedState, RunId};
use longrun_store::Ledger;
use longrun_text::Result;

use crate::gates;

/// Returns the event that `write` added, with the number of its cycle.
pub(crate) fn apply_write(ledger: &Ledger, run_id: RunId, write: &LedgerWrite) -> Result<Option<(u32, Event)>> {
    match write {
        LedgerWrite::AddEvent { cycle, event } => {
            ledger.add_event(run_id, *cycle, event)?;
            return Ok(Some((*cycle, event.clone())));
        }
        LedgerWrite::OpenGate { cycle, subject } => {
            let opened = gates::open_gate(ledger, run_id, *cycle, subject)?;
            return Ok(opened.map(|gate| (*cycle, Event::GateOpened { gate })));
        }
        LedgerWrite::SetState(record) => {
            tracing::info!(%run_id, state = record.state.as_str(), cause = ?record.cause, "state changed");
            ledger.set_state_record(run_id, record)?;
        }
        LedgerWrite::RequestPause if ledger.get_requested_state(run_id)? == RequestedState::Stopped => {}
        LedgerWrite::RequestPause => ledger.set_requested_state(run_id, RequestedState::Paused)?,
        LedgerWrite::SetTurnUsage(usage) => ledger.set_turn_usage(run_id, usage)?,
        LedgerWrite::ExtendBaseline(results) => ledger.extend_baseline(run_id, results)?,
        LedgerWrite::SetBaseline(results) => ledger.set_baseline(run_id, results)?,
        LedgerWrite::AddCycle(cycle) => ledger.put_cycle(run_id, cycle)?,
        LedgerWrite::SetCycleCommit { cycle, commit } => {
            update_cycle(ledger, run_id, *cycle, |cycle| cycle.commit = Some(commit.clone()))?;
        }
        LedgerWrite::SetCycleProgress { cycle, description } => update_cycle(ledger, run_id, *cycle, |cycle| {
            if cycle.progress == ProgressOutcome::Idle {
                cycle.progress = ProgressOutcome::Progress { description: description.clone() };
            }
        })?,
        LedgerWrite::AddFingerprint(fingerprint) => ledger.add_fingerprint(run_id, fingerprint)?,
        LedgerWrite::AcknowledgeRewind => {
            ledger.clear_fingerprints(run_id)?;
            ledger.remove_pending_rewind(run_id)?;
        }
        LedgerWrite::WithdrawGates(filter) => ledger.withdraw_gates(run_id, filter)?,
        LedgerWrite::MarkGateDelivered { gate, permit } => {
            gates::mark_delivered(ledger, run_id, *gate, permit.as_ref())?
        }
        LedgerWrite::RemoveNote(note_id) => ledger.remove_note(*note_id)?,
        LedgerWrite::UpdateTask { task, update } => ledger.update_task(run_id, task, update)?,
        LedgerWrite::RemoveTask(task_id) => ledger.update_backlog(run_id, |backlog| {
            backlog.tasks.retain(|task| task.id != *task_id);
            Ok(())
        })?,
        LedgerWrite::AddReview(review) => {
            // The register is read again, because the user may have closed an issue during the review.
            let mut register = ledger.get_review_register(run_id)?;
            register.record_answer(&review.answer);
            ledger.add_review(run_id, review, &register)?;
        }
    }
    Ok(None)
}

fn update_cycle(ledger: &Ledger, run_id: RunId, number: u32, update: impl FnOnce(&mut Cycle)) -> Result<()> {
    let Some(mut cycle) = ledger.find_cycle(run_id, number)? else { return Ok(()) };
    update(&mut cycle);
    ledger.put_cycle(run_id, &cycle)
}

//! Opens a gate and records the delivery of its answer, between cycles and during a turn alike.

use longrun_model::{Event, GateId, GateSubject, Permit, RunId};
use longrun_store::Ledger;
use longrun_text::Result;

/// Opens a gate and adds its event. Returns `None` if a gate with the same subject is pending.
pub(crate) fn open_gate(ledger: &Ledger, run_id: RunId, cycle: u32, subject: &GateSubject) -> Result<Option<GateId>> {
    ledger.with_transaction(|| {
        if ledger.list_pending_gates(run_id)?.iter().any(|gate| gate.subject == *subject) {
            return Ok(None);
        }
        let gate = ledger.add_gate(run_id, subject)?;
        ledger.add_event(run_id, cycle, &Event::GateOpened { gate })?;
        Ok(Some(gate))
    })
}

pub(crate) fn mark_delivered(ledger: &Ledger, run_id: RunId, gate_id: GateId, permit: Option<&Permit>) -> Result<()> {
    ledger.with_transaction(|| {
        if let Some(permit) = permit {
            ledger.add_permit(run_id, permit)?;
        }
        ledger.mark_gate_delivered(gate_id)
    })
}

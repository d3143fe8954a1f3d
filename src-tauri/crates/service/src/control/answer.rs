//! Records the user's answer to a gate. No answer means no action, and the first answer wins.

use longrun_host::{Cancel, get_unix_time_ms};
use longrun_model::{Answer, Choice, DeliveryReport, Gate, GateId, GateSubject, Run, RunState};
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::{Consent, ControlError, poll_until, start_run};
use crate::{Service, publishing};

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct AnswerOutcome {
    pub gate: Gate,
    /// `false` if the gate had an answer already, in which case nothing changed.
    pub first: bool,
    /// The run had a live runner, which acts on the answer at once. Any other run does when it is resumed.
    pub has_runner: bool,
    /// The result of publishing, if the answer approved that.
    pub delivery: Option<DeliveryReport>,
}

/// With `resume`, also restarts a run that had ended for lack of this answer.
pub fn answer_gate(
    service: &Service,
    id: GateId,
    choice: Choice,
    note: Option<String>,
    resume: Option<Consent>,
) -> Result<AnswerOutcome> {
    let note = note.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let (gate, first) = record_answer(service, id, &Answer { choice, note, time: get_unix_time_ms() })?;
    let run = service.ledger.get_run(gate.run)?;
    let has_runner = service.is_run_live(&run);
    let awaited_answer = match gate.subject {
        // A rewind leaves a capped run stopped, with the gate still open.
        GateSubject::Cap { .. } => {
            matches!(run.state_record.state, RunState::Capped | RunState::Stopped) && choice.is_approval()
        }
        // Resuming would start an agent that the user, who drives their own, never chose.
        _ if !choice.is_approval() && is_driven_by_user(service, &run)? => false,
        GateSubject::Publish { .. } => false,
        _ => run.state_record.state == RunState::Blocked,
    };
    if let Some(consent) = resume.filter(|_| first && awaited_answer) {
        start_run(service, &run, consent.into())?;
    }
    let mut delivery = None;
    if first && choice.is_approval() && matches!(gate.subject, GateSubject::Publish { .. }) {
        // The runner opens this gate just before it exits.
        poll_until(|| Ok(!service.is_run_live(&run)))?;
        delivery = Some(publishing::publish_run(service, &run, &Cancel::default())?);
    }
    Ok(AnswerOutcome { gate, first, has_runner, delivery })
}

/// Whether the run was handed to the user's own session, and has had no cycle since.
fn is_driven_by_user(service: &Service, run: &Run) -> Result<bool> {
    let Some(handover) = service.ledger.find_handover(run.id)? else { return Ok(false) };
    let last_cycles = service.ledger.list_cycles_up_to(run.id, u32::MAX, 1)?;
    Ok(last_cycles.iter().all(|cycle| cycle.number == 0 || cycle.started_at < handover.since))
}

/// Returns the gate, and whether `answer` was its first.
fn record_answer(service: &Service, id: GateId, answer: &Answer) -> Result<(Gate, bool)> {
    let ledger = &service.ledger;
    let load_gate = || -> Result<Gate> { Ok(ledger.find_gate(id)?.ok_or(ControlError::UnknownGate { id })?) };
    ledger.with_transaction(|| {
        validate_answer(&load_gate()?, answer)?;
        let is_first = ledger.answer_gate(id, answer)?;
        let gate = load_gate()?;
        if let GateSubject::Cap { raise, .. } = &gate.subject
            && is_first
            && answer.choice.is_approval()
        {
            ledger.set_options(gate.run, &raise.clone().merge_over(ledger.get_options(gate.run)?))?;
        }
        if let GateSubject::Publish { local_paths, .. } = &gate.subject
            && is_first
            && answer.choice.is_approval()
        {
            publishing::record_approval(service, gate.run, local_paths)?;
        }
        if is_first {
            service.add_notice(&ledger.get_run(gate.run)?, describe_answer(&gate, answer))?;
        }
        Ok((gate, is_first))
    })
}

fn describe_answer(gate: &Gate, answer: &Answer) -> Message {
    let decision = msg!("gate-answered", what = gate.subject.get_headline(), choice = answer.choice.describe());
    match &answer.note {
        Some(note) => msg!("gate-answered-with-note", decision = decision, note = note),
        None => decision,
    }
}

fn validate_answer(gate: &Gate, answer: &Answer) -> Result<(), ControlError> {
    match (answer.choice, &gate.subject) {
        (Choice::Approve | Choice::Always | Choice::Deny, _) => Ok(()),
        (Choice::Reply, GateSubject::Question { .. }) if answer.note.is_none() => Err(ControlError::EmptyText),
        (Choice::Reply, GateSubject::Question { .. }) => Ok(()),
        (Choice::Reply | Choice::Withdrawn, _) => Err(ControlError::InvalidChoice { id: gate.id }),
    }
}

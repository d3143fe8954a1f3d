//! Performs alert actions, for the window, the command line, desktop notifications and Telegram alike.

use longrun_model::{Alert, AlertAction, AlertId, AlertKind, Choice};
use longrun_text::{Message, Result, msg};

use super::error::WatchError;
use super::notice::describe_resolution;
use crate::control::Consent;
use crate::locate;
use crate::{Service, control, proving};

/// Performs `action` and returns its outcome. An action on an alert that has ended has no effect.
pub fn perform_action(
    service: &Service,
    alert_id: AlertId,
    action: AlertAction,
    note: Option<String>,
) -> Result<Message> {
    let alert = service.ledger.find_alert(alert_id)?.ok_or(WatchError::UnknownAlert { alert_id })?;
    let condition = &alert.condition;
    if alert.ended_at.is_some() || (condition.is_acknowledged && condition.actions.is_empty()) {
        return describe_late_action(service, &alert);
    }
    let is_offered =
        condition.actions.contains(&action) || (action == AlertAction::Dismiss && condition.kind != AlertKind::Gate);
    if !is_offered {
        return Err(WatchError::ActionNotOffered { alert_id, action }.into());
    }
    match action {
        AlertAction::Approve | AlertAction::RaiseCap => answer_gate(service, &alert, Choice::Approve, note),
        AlertAction::Always => answer_gate(service, &alert, Choice::Always, note),
        AlertAction::Deny => answer_gate(service, &alert, Choice::Deny, note),
        AlertAction::Resume => resume_run(service, &alert),
        AlertAction::Restore => restore_reverted_files(service, &alert),
        AlertAction::Dismiss => service.ledger.dismiss_alert(alert_id).map(|()| msg!("alert-dismissed")),
    }
}

fn describe_late_action(service: &Service, alert: &Alert) -> Result<Message> {
    Ok(msg!("alert-too-late", outcome = describe_resolution(service, alert)?))
}

pub(super) fn answer_gate(service: &Service, alert: &Alert, choice: Choice, note: Option<String>) -> Result<Message> {
    let gate_id = alert.condition.gate.ok_or(WatchError::MissingGate { alert_id: alert.id })?;
    let is_first_answer = match alert.condition.run_id.map(|run| service.find_dispatcher(run)).transpose()?.flatten() {
        Some(dispatcher) => dispatcher.answer_gate(gate_id, choice, note)?,
        None => control::answer_gate(service, gate_id, choice, note, Some(Consent::Stored))?.first,
    };
    if is_first_answer { Ok(choice.describe()) } else { describe_late_action(service, alert) }
}

fn resume_run(service: &Service, alert: &Alert) -> Result<Message> {
    let run = locate::register_run(service, &alert.condition.run)?;
    if let Some(dispatcher) = service.find_dispatcher(run.id)? {
        dispatcher.resume_run(run.id)?;
    } else if !service.is_run_live(&run) {
        control::start_run(service, &run, Consent::Stored.into())?;
    }
    Ok(msg!("alert-resumed"))
}

fn restore_reverted_files(service: &Service, alert: &Alert) -> Result<Message> {
    let run = locate::register_run(service, &alert.condition.run)?;
    if let Some(dispatcher) = service.find_dispatcher(run.id)? {
        dispatcher.restore_edits(run.id, alert.condition.backup_snapshot.clone())?;
        // The mirror has the revert's event, and no record of the restore.
        service.ledger.dismiss_alert(alert.id)?;
    } else {
        proving::restore_edits(service, &run, alert.condition.backup_snapshot.as_deref(), &[])?;
    }
    Ok(msg!("alert-restored"))
}

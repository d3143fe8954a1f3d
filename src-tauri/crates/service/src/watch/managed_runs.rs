//! Detects the conditions of runs that Longrun's runner executes, from their states, gates and events in the ledger.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use longrun_model::time::format_local_time;
use longrun_model::{
    AlertAction, AlertCondition, AlertKind, AlertSource, Cause, Event, Gate, GateSubject, LoggedEvent, RunState,
    RunStatus,
};
use longrun_text::{Lang, Message, Result, msg};

use super::pull_requests;
use super::subject::AlertSubject;
use super::suspend::SuspendIntervals;
use super::time::DAY_MS;
use crate::Service;

const MAX_LISTED_PATH_COUNT: usize = 8;

pub(super) fn detect_conditions(
    service: &Service,
    statuses: &[RunStatus],
    suspensions: &SuspendIntervals,
    now: i64,
) -> Result<Vec<AlertCondition>> {
    let open_gates = service.ledger.list_open_gates()?;
    let recent_events = service.ledger.list_alerting_events(now - DAY_MS)?;
    let publications = service.ledger.list_publications()?;
    let mut all_conditions = Vec::new();
    for status in statuses {
        let subject = AlertSubject {
            source: AlertSource::Ledger,
            run_directory: status.run.clone(),
            run_id: Some(status.id),
            title: status.format_labelled_title(),
        };
        let gates: Vec<_> = open_gates.iter().filter(|gate| gate.run == status.id).collect();
        let events: Vec<_> = recent_events.iter().filter(|event| event.run == status.id).collect();
        let mut conditions = Vec::from_iter(detect_state_condition(&subject, status, &gates, now));
        if publications.get(&status.id).is_some_and(pull_requests::replaces_done_alert) {
            conditions.retain(|condition| condition.kind != AlertKind::Done);
        }
        conditions.extend(pull_requests::detect_condition(&subject, status, &publications, now));
        conditions.extend(gates.iter().filter_map(|gate| create_gate_condition(&subject, gate)));
        conditions.extend(detect_event_conditions(&subject, status, &events));
        conditions.extend(detect_revert_conditions(service, &subject, status, &events)?);
        conditions.extend(detect_idle_runner(service, &subject, status, suspensions, now)?);
        conditions.extend(detect_tracker_failure(service, &subject, status)?);
        conditions.extend(detect_failed_follow_proof(service, &subject, status)?);
        if !conditions.is_empty() && (status.state_record.has_runner() || status.host.is_some() || status.run.is_dir())
        {
            all_conditions.extend(conditions);
        }
    }
    Ok(all_conditions)
}

fn detect_state_condition(
    subject: &AlertSubject,
    status: &RunStatus,
    gates: &[&Gate],
    now: i64,
) -> Option<AlertCondition> {
    let state_record = &status.state_record;
    let since = state_record.since;
    let create = |kind, headline| {
        subject.create_condition(kind, since, since, headline).with_detail(state_record.reason.clone())
    };
    Some(match (state_record.state, state_record.cause) {
        (RunState::Interrupted, _) => create(AlertKind::Died, msg!("alert-died"))
            .with_detail([
                msg!("alert-died-time", time = format_local_time(since, &TimeZone::system())),
                msg!("alert-died-detail"),
            ])
            .with_action(AlertAction::Resume),
        // Only a pause that the user did not request has a reason.
        (RunState::Paused, _) if state_record.reason.is_some() => {
            create(AlertKind::Stopped, msg!("checkout-paused")).with_action(AlertAction::Resume)
        }
        (RunState::Stalled, _) => create(AlertKind::Stopped, msg!("alert-stalled")).with_action(AlertAction::Resume),
        (RunState::Capped, _) => {
            let condition = create(AlertKind::Stopped, msg!("alert-capped"));
            let cap_gate = gates.iter().find_map(|gate| match &gate.subject {
                GateSubject::Cap { offer, .. } => Some((gate.id, offer.clone())),
                _ => None,
            });
            match cap_gate {
                Some((gate_id, offer)) => AlertCondition {
                    gate: Some(gate_id),
                    ..condition.with_detail([offer]).with_action(AlertAction::RaiseCap)
                },
                None => AlertCondition { is_acknowledged: true, ..condition },
            }
        }
        // The open gate has its own alert.
        (RunState::Blocked, Some(Cause::Gate)) if !gates.is_empty() => return None,
        (RunState::Blocked, cause) => AlertCondition {
            is_acknowledged: cause == Some(Cause::Gate),
            ..create(AlertKind::Stopped, msg!("alert-blocked")).with_action(AlertAction::Resume)
        },
        (RunState::Waiting, Some(Cause::UsageLimit)) => {
            let reset_at = state_record.until.unwrap_or(since);
            subject
                .create_condition(AlertKind::Limit, reset_at, since, msg!("alert-limit"))
                .with_detail([msg!("alert-limit-detail", time = format_local_time(reset_at, &TimeZone::system()))])
        }
        // The gate for publishing has its own alert.
        (RunState::Done, _) if !gates.is_empty() => return None,
        (RunState::Done, _) if now - since < DAY_MS => create(AlertKind::Done, msg!("alert-done")),
        _ => return None,
    })
}

/// Returns `None` for a cap gate, which the condition of the `Capped` state includes.
fn create_gate_condition(subject: &AlertSubject, gate: &Gate) -> Option<AlertCondition> {
    use AlertAction::{Always, Approve, Deny};
    let condition = AlertCondition {
        gate: Some(gate.id),
        ..subject.create_condition(AlertKind::Gate, gate.id, gate.opened_at, gate.subject.get_headline())
    };
    match &gate.subject {
        GateSubject::Cap { .. } => None,
        GateSubject::Command { command, directory, reason, .. } => Some(AlertCondition {
            detail: vec![Message::verbatim(command), msg!("gate-in-folder", folder = directory), reason.clone()],
            actions: vec![Approve, Always, Deny],
            ..condition
        }),
        // The user decides these where the diff or the output can be read, which is not sent to any channel.
        GateSubject::TestChange { change } => Some(AlertCondition { detail: vec![change.reason.clone()], ..condition }),
        GateSubject::Waiver { proof } => {
            Some(AlertCondition { detail: proof.failures.iter().take(1).cloned().collect(), ..condition })
        }
        GateSubject::Publish { repository, local_paths } if local_paths.is_empty() => Some(AlertCondition {
            detail: vec![msg!("publish-gate-text", repository = repository)],
            actions: vec![Approve, Deny],
            ..condition
        }),
        GateSubject::Publish { repository, local_paths } => Some(AlertCondition {
            detail: vec![
                msg!("publish-gate-local-files", repository = repository),
                Message::verbatim(local_paths.join("\n")),
            ],
            actions: vec![Approve, Deny],
            ..condition
        }),
        // The text is quoted from the agent or the goal, so the language has no effect.
        other => Some(AlertCondition {
            detail: vec![Message::verbatim(other.format_text(Lang::En))],
            actions: vec![Approve, Deny],
            ..condition
        }),
    }
}

/// Reports every retraction and overwritten edit, and the latest confirmed progress while the run is live.
fn detect_event_conditions(subject: &AlertSubject, status: &RunStatus, events: &[&LoggedEvent]) -> Vec<AlertCondition> {
    let mut conditions = Vec::new();
    let mut latest_progress = None;
    for entry in events {
        let create = |kind, headline| subject.create_condition(kind, entry.id, entry.time, headline);
        match &entry.event {
            Event::Reviewed { retracted, .. } if !retracted.is_empty() => {
                let detail = msg!("alert-retracted-detail", claims = retracted.join(", "), round = entry.cycle);
                conditions.push(create(AlertKind::Retracted, msg!("alert-retracted")).with_detail([detail]));
            }
            Event::Reviewed { progress: true, .. } if status.state_record.state.is_live() => {
                let detail = msg!("alert-progress-detail", round = entry.cycle);
                latest_progress = Some(create(AlertKind::Progress, msg!("alert-progress")).with_detail([detail]));
            }
            Event::UserEditsOverwritten { message } => {
                conditions.push(
                    create(AlertKind::Reverted, msg!("checkout-overwritten-title")).with_detail([message.clone()]),
                );
            }
            _ => {}
        }
    }
    conditions.extend(latest_progress);
    conditions
}

/// Reports one condition per set of reverted paths: the first revert since the user last restored that set.
fn detect_revert_conditions(
    service: &Service,
    subject: &AlertSubject,
    status: &RunStatus,
    events: &[&LoggedEvent],
) -> Result<Vec<AlertCondition>> {
    let edits = if events.is_empty() { Vec::new() } else { service.ledger.list_reverted_edits(status.id)? };
    let mut conditions_by_paths = BTreeMap::new();
    for entry in events {
        let Event::Reverted { paths, backup_snapshot } = &entry.event else { continue };
        if edits.iter().any(|edit| edit.is_restored && edit.backup_snapshot == *backup_snapshot) {
            conditions_by_paths.remove(paths);
            continue;
        }
        let (listed, omitted) = paths.split_at(paths.len().min(MAX_LISTED_PATH_COUNT));
        conditions_by_paths.entry(paths).or_insert_with(|| AlertCondition {
            is_informational: status.state_record.state == RunState::Done,
            backup_snapshot: Some(backup_snapshot.to_string()),
            detail: vec![msg!("alert-reverted-detail", paths = listed.join(", "), more = omitted.len())],
            actions: vec![AlertAction::Restore],
            ..subject.create_condition(AlertKind::Reverted, entry.id, entry.time, msg!("alert-reverted"))
        });
    }
    Ok(conditions_by_paths.into_values().collect())
}

/// Detects a followed run whose agent reports the goal as done although the latest proof failed.
fn detect_failed_follow_proof(
    service: &Service,
    subject: &AlertSubject,
    status: &RunStatus,
) -> Result<Option<AlertCondition>> {
    if !status.state_record.is_followed() {
        return Ok(None);
    }
    let handover = service.ledger.find_handover(status.id)?.unwrap_or_default();
    let tested_at = handover.tested_activity_at.filter(|_| !handover.failures.is_empty());
    Ok(tested_at.map(|since| {
        subject
            .create_condition(AlertKind::Stopped, handover.since, since, msg!("interactive-not-proved"))
            .with_detail(handover.failures)
    }))
}

/// Detects a live queue that cannot use its tracker. One that has ended for that reason is blocked.
fn detect_tracker_failure(
    service: &Service,
    subject: &AlertSubject,
    status: &RunStatus,
) -> Result<Option<AlertCondition>> {
    if !status.state_record.has_runner() {
        return Ok(None);
    }
    Ok(service.ledger.find_tracker_failure(status.id)?.map(|failure| {
        subject
            .create_condition(AlertKind::Stopped, failure.since, failure.since, msg!("tracker-alert"))
            .with_detail([failure.message])
    }))
}

/// Detects a runner that holds its lock but writes nothing, as after `SIGSTOP`.
fn detect_idle_runner(
    service: &Service,
    subject: &AlertSubject,
    status: &RunStatus,
    suspensions: &SuspendIntervals,
    now: i64,
) -> Result<Option<AlertCondition>> {
    // Nothing is known of a run on a host after its last report.
    let now = status.host.as_ref().map_or(now, |host| host.seen_at.unwrap_or_default());
    if status.state_record.state != RunState::Running
        || status.state_record.is_followed()
        || suspensions.compute_idle_since(status.updated_at, now).is_none()
    {
        return Ok(None);
    }
    let latest_events = service.ledger.list_events(status.id, 0, 1)?;
    let last_activity_at = latest_events.iter().map(|event| event.time).fold(status.updated_at, i64::max);
    let idle_since = suspensions.compute_idle_since(last_activity_at, now);
    Ok(idle_since.map(|idle_since| subject.create_idle_condition(last_activity_at, idle_since)))
}

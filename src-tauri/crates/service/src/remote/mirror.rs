//! Stores a host's updates in the local ledger, and reads them back as views.
//!
//! An update is untrusted. It can change only the rows of that host's runs, and its ids and paths are replaced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_host::get_unix_time_ms;
use longrun_model::{
    Answer, Cause, Choice, DeliveryReport, DeliveryStatus, Event, Gate, GateFilter, GateId, LoggedEvent, MirrorCursor,
    RemoteRun, Run, RunState, StateRecord,
};
use longrun_text::{Error, Result, msg};
use serde_json::Value;

use super::updates::{RunQuery, RunUpdate, RunUpdates};
use crate::Service;
use crate::views::{RunAction, RunView};

/// Bounds the rows that one host can add.
const MAX_RUN_COUNT: usize = 2000;
const SEEN_AT_RESOLUTION_MS: i64 = 30_000;
/// The year 3000. Arithmetic on a time in `0..=MAX_TIME_MS` cannot overflow.
const MAX_TIME_MS: i64 = 32_503_680_000_000;

pub fn list_queries(service: &Service, host: &str) -> Result<Vec<RunQuery>> {
    let ledger = &service.ledger;
    let open_gates = ledger.list_open_gates()?;
    let mut queries = Vec::new();
    for RemoteRun { run, cursor, .. } in ledger.list_remote_runs(host)? {
        let Some(cursor) = cursor else { continue };
        let mut gate_ids = ledger.get_mirrored_gate_ids(run)?;
        gate_ids.retain(|_, local_id| open_gates.iter().any(|gate| gate.id == *local_id));
        queries.push(RunQuery { cursor, open_gates: gate_ids.into_keys().collect() });
    }
    Ok(queries)
}

/// Stores the response to `queries` in one transaction. Returns `false` if part of it was dropped, because another
/// process has stored an update of the same run since.
pub fn store_updates(service: &Service, host: &str, queries: &[RunQuery], updates: RunUpdates) -> Result<bool> {
    let ledger = &service.ledger;
    ledger.with_unsynced_transaction(|| {
        let Some(stored_host) = ledger.find_host(host)? else { return Ok(true) };
        // Each write makes the window repeat its queries, some of which request an update.
        let is_recent = |seen_at: i64| (0..SEEN_AT_RESOLUTION_MS).contains(&(get_unix_time_ms() - seen_at));
        let is_empty = updates.changed_runs.is_empty() && updates.removed_keys.is_empty();
        if is_empty && stored_host.error.is_none() && stored_host.seen_at.is_some_and(is_recent) {
            return Ok(true);
        }
        let remote_runs = ledger.list_remote_runs(host)?;
        let has_key =
            |remote: &RemoteRun, key: &str| remote.cursor.as_ref().is_some_and(|cursor| cursor.remote_key == key);
        let mut sent_runs = BTreeMap::new();
        for remote in remote_runs.iter().filter(|remote| remote.is_sent) {
            sent_runs.insert(ledger.get_run(remote.run)?.key, remote);
        }
        for key in &updates.removed_keys {
            remote_runs
                .iter()
                .filter(|remote| has_key(remote, key))
                .try_for_each(|remote| forget_run(service, remote))?;
        }
        let mut is_complete = true;
        let mut run_count = remote_runs.len();
        for update in updates.changed_runs {
            let sent_run = update.sender_key.as_ref().and_then(|key| sent_runs.get(key).copied());
            let known_run = sent_run.or_else(|| remote_runs.iter().find(|remote| has_key(remote, &update.key)));
            let remote = match known_run {
                Some(remote) => ledger.find_remote_run(remote.run)?,
                None if run_count < MAX_RUN_COUNT => {
                    run_count += 1;
                    add_run_of_host(service, host, &update)?
                }
                None => None,
            };
            let Some(remote) = remote else { continue };
            let query = queries.iter().find(|query| query.cursor.remote_key == update.key);
            if remote.cursor.as_ref() == query.map(|query| &query.cursor) {
                store_update(service, &remote, update)?;
            } else {
                is_complete = false;
            }
        }
        ledger.mark_host_seen(host)?;
        Ok(is_complete)
    })
}

/// A sent run keeps its rows, because its result may have been imported. It can be sent again.
fn forget_run(service: &Service, remote: &RemoteRun) -> Result<()> {
    let ledger = &service.ledger;
    if !remote.is_sent {
        return ledger.remove_run(remote.run);
    }
    ledger.withdraw_gates(remote.run, &GateFilter::All)?;
    ledger.set_mirror(remote.run, None, &Value::Null)?;
    if remote.find_remote_id().is_none() || ledger.get_run(remote.run)?.state_record.state == RunState::Done {
        return Ok(());
    }
    let reason = msg!("remote-run-removed", host = &remote.host);
    ledger.set_state_record(remote.run, &StateRecord::new(RunState::Stopped, get_unix_time_ms()).with_reason(reason))
}

fn add_run_of_host(service: &Service, host: &str, update: &RunUpdate) -> Result<Option<RemoteRun>> {
    let status = &update.overview.status.status;
    let mut directory = to_host_url(host, &status.run);
    if service.ledger.find_run(&directory)?.is_some() {
        directory.as_mut_os_string().push(format!("~{}", status.id));
    }
    let run = service.ledger.add_run(&directory, &to_host_url(host, &status.project), &status.title)?;
    service.ledger.add_remote_run(run.id, host, false)?;
    service.ledger.find_remote_run(run.id)
}

/// Returns `ssh://HOST/PATH`, which names no file on this machine whatever `path` is.
fn to_host_url(host: &str, path: &Path) -> PathBuf {
    let path = path.to_string_lossy().replace(char::is_control, "");
    let components: Vec<_> = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | "." | "..")).collect();
    format!("ssh://{host}/{}", components.join("/")).into()
}

fn store_update(service: &Service, remote: &RemoteRun, update: RunUpdate) -> Result<()> {
    let ledger = &service.ledger;
    let RunUpdate { key, digest, has_started, overview, gates, events, .. } = update;
    let status = &overview.status.status;
    let gate_ids = store_gates(service, remote, gates)?;
    let previous_event_id = remote.cursor.as_ref().map_or(0, |cursor| cursor.last_event_id);
    let last_event_id = events.iter().map(|logged| logged.id).fold(previous_event_id, i64::max);
    for logged in events.into_iter().filter(|logged| logged.id > previous_event_id) {
        if let Some(logged) = localize_event(remote, &gate_ids, logged) {
            ledger.add_mirrored_event(remote.run, &logged)?;
        }
    }
    ledger.set_title(remote.run, &status.title)?;
    ledger.set_totals(remote.run, &status.totals)?;
    ledger.set_state_record(remote.run, &localize_state(service, remote, status.state_record.clone())?)?;
    ledger.set_updated_at(remote.run, clamp_time(status.updated_at))?;
    let revision = remote.cursor.as_ref().map_or(0, |cursor| cursor.revision + 1);
    let cursor = MirrorCursor { remote_id: status.id, remote_key: key, digest, last_event_id, has_started, revision };
    ledger.set_mirror(remote.run, Some(&cursor), &serde_json::to_value(&overview).map_err(Error::internal)?)
}

/// Returns the local id of each gate by its id on the host.
fn store_gates(service: &Service, remote: &RemoteRun, gates: Vec<Gate>) -> Result<BTreeMap<GateId, GateId>> {
    let ledger = &service.ledger;
    let mut gate_ids = ledger.get_mirrored_gate_ids(remote.run)?;
    let mut listed_ids = Vec::new();
    for gate in gates {
        let gate = Gate { opened_at: clamp_time(gate.opened_at), ..gate };
        let local_id = match gate_ids.get(&gate.id) {
            Some(local_id) => *local_id,
            None => ledger.add_mirrored_gate(remote.run, &gate)?,
        };
        gate_ids.insert(gate.id, local_id);
        listed_ids.push(local_id);
        if let Some(answer) = &gate.answer {
            ledger.answer_gate(local_id, answer)?;
        }
    }
    let withdrawal = Answer { choice: Choice::Withdrawn, note: None, time: get_unix_time_ms() };
    for gate in ledger.list_open_gates()?.iter().filter(|gate| gate.run == remote.run && !listed_ids.contains(&gate.id))
    {
        ledger.answer_gate(gate.id, &withdrawal)?;
    }
    Ok(gate_ids)
}

/// Returns `None` for the opening of a gate that has no local copy.
pub fn localize_event(
    remote: &RemoteRun,
    gate_ids: &BTreeMap<GateId, GateId>,
    logged: LoggedEvent,
) -> Option<LoggedEvent> {
    let event = match logged.event {
        Event::GateOpened { gate } => Event::GateOpened { gate: *gate_ids.get(&gate)? },
        event => event,
    };
    Some(LoggedEvent { run: remote.run, time: clamp_time(logged.time), event, ..logged })
}

fn localize_state(service: &Service, remote: &RemoteRun, record: StateRecord) -> Result<StateRecord> {
    let record = StateRecord {
        // The watcher would start a local process to prove a followed run.
        cause: record.cause.filter(|cause| *cause != Cause::Followed),
        since: clamp_time(record.since),
        until: record.until.map(clamp_time),
        ..record
    };
    if !remote.is_sent || record.state != RunState::Done {
        return Ok(record);
    }
    let delivered_since = service.ledger.find_transfer(remote.run)?.and_then(|transfer| transfer.delivered_since);
    let report = service.ledger.find_delivery(remote.run)?.and_then(|delivery| delivery.report);
    Ok(report
        .filter(|_| delivered_since == Some(record.since))
        .unwrap_or_else(create_undelivered_report)
        .annotate_record(record))
}

/// Returns the report of a sent run whose result has not been applied on this machine.
pub fn create_undelivered_report() -> DeliveryReport {
    DeliveryReport::new(DeliveryStatus::AwaitingReview, msg!("delivery-awaiting-review"))
}

fn clamp_time(time: i64) -> i64 {
    time.clamp(0, MAX_TIME_MS)
}

/// Returns the overview as the host last reported it.
pub fn find_overview(service: &Service, run: &Run) -> Result<Option<RunView>> {
    let overview = service.ledger.find_mirrored_overview(run.id)?;
    Ok(overview.and_then(|overview| serde_json::from_value(overview).ok()))
}

/// Like [`find_overview`], with the local status and gates, and only the actions that a run on a host has.
pub fn find_local_overview(service: &Service, run: &Run, remote: &RemoteRun) -> Result<Option<RunView>> {
    let Some(mut overview) = find_overview(service, run)? else { return Ok(None) };
    overview.actions.retain(|action| match action {
        RunAction::HandOver | RunAction::Follow => false,
        RunAction::EditGoal | RunAction::AddToLineup => remote.is_sent,
        _ => true,
    });
    let mut open_gates = service.ledger.list_open_gates()?;
    open_gates.retain(|gate| gate.run == run.id);
    let status = service.get_status(run).into();
    Ok(Some(RunView { status, open_gates, fork_origin: None, is_demo: false, is_interactive: false, ..overview }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_the_host_never_names_a_local_file() {
        for path in ["/home/dev/app", "/../../home/dev/app", "home\\..\\dev/./app\n"] {
            assert_eq!(to_host_url("box", Path::new(path)).to_str(), Some("ssh://box/home/dev/app"), "{path:?}");
        }
    }
}

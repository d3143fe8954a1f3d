//! On a host, reports what has changed in its runs since a client's cursors.

use std::time::{Duration, Instant};

use longrun_host::Cancel;
use longrun_model::{Cause, Gate, GateId, LoggedEvent, MirrorCursor, Run, RunState, RunStatus, StateRecord};
use longrun_text::{Error, Result, msg};
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::control::find_runner_error;
use crate::views::{self, RunView};

const ACTIVE_POLL_INTERVAL: Duration = Duration::from_millis(25);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A crash of a runner writes nothing to the ledger.
const LIVENESS_CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The history that a client gets of a run that it has not seen, and the most that it gets after an absence.
const MAX_INITIAL_EVENT_COUNT: u32 = 500;
const MAX_EVENT_COUNT: u32 = 10_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunQuery {
    pub cursor: MirrorCursor,
    /// The host's ids of the gates that the client shows as open.
    pub open_gates: Vec<GateId>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RunUpdates {
    pub changed_runs: Vec<RunUpdate>,
    /// The keys of queried runs that the host no longer has.
    pub removed_keys: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunUpdate {
    pub key: String,
    /// The run's key on the machine that sent it.
    pub sender_key: Option<String>,
    pub digest: String,
    pub has_started: bool,
    pub overview: RunView,
    /// The gates that are open, and those that the client shows as open.
    pub gates: Vec<Gate>,
    pub events: Vec<LoggedEvent>,
}

/// Returns as soon as there is an update, and an empty result after `timeout`.
pub fn wait_for_updates(
    service: &Service,
    queries: &[RunQuery],
    timeout: Duration,
    cancel: &Cancel,
) -> Result<RunUpdates> {
    let started_at = Instant::now();
    let mut last_scan: Option<(u64, Instant)> = None;
    let mut has_live_run = false;
    loop {
        let revision = service.ledger.get_revision()?;
        let is_due = |(scanned_revision, scanned_at): (u64, Instant)| {
            scanned_revision != revision || (has_live_run && scanned_at.elapsed() >= LIVENESS_CHECK_INTERVAL)
        };
        if last_scan.is_none_or(is_due) {
            last_scan = Some((revision, Instant::now()));
            let updates;
            (updates, has_live_run) = collect_updates(service, queries)?;
            if !updates.changed_runs.is_empty() || !updates.removed_keys.is_empty() {
                return Ok(updates);
            }
        }
        if started_at.elapsed() >= timeout {
            return Ok(RunUpdates::default());
        }
        cancel.check()?;
        std::thread::sleep(if has_live_run { ACTIVE_POLL_INTERVAL } else { IDLE_POLL_INTERVAL });
    }
}

/// Also returns whether any run is live.
fn collect_updates(service: &Service, queries: &[RunQuery]) -> Result<(RunUpdates, bool)> {
    let ledger = &service.ledger;
    let received_runs = ledger.list_received_runs()?;
    let runs = ledger.list_runs()?;
    let queried_keys = queries.iter().map(|query| query.cursor.remote_key.clone());
    let removed_keys = queried_keys.filter(|key| runs.iter().all(|run| run.key != *key)).collect();
    let mut changed_runs = Vec::new();
    let mut has_live_run = false;
    for run in runs {
        let sender_key =
            received_runs.iter().find(|received| received.run == run.id).map(|received| &received.sender_key);
        let status = get_reported_status(service, &run, sender_key.is_some())?;
        if status.host.is_some() {
            continue;
        }
        has_live_run |= status.state_record.state.is_live();
        // Everything in the digest is read before the update's contents, so a later change gives another digest.
        let last_event_id = ledger.list_events(run.id, 0, 1)?.first().map(|event| event.id);
        let open_gates = ledger.list_pending_gates(run.id)?.into_iter().filter(|gate| gate.answer.is_none());
        let open_gate_ids: Vec<_> = open_gates.map(|gate| gate.id).collect();
        let inputs =
            (&status, last_event_id, open_gate_ids, ledger.list_notes(run.id)?.len(), ledger.get_options(run.id)?);
        let digest = blake3::hash(&serde_json::to_vec(&(inputs, sender_key)).map_err(Error::internal)?).to_string();
        let query = queries.iter().find(|query| query.cursor.remote_key == run.key);
        if query.is_some_and(|query| query.cursor.digest == digest) {
            continue;
        }
        let mut overview = match views::build_overview(service, &run) {
            Ok(overview) => overview,
            Err(error) => {
                tracing::warn!(%error, "the overview of {} is not reported", run.directory.display());
                continue;
            }
        };
        let has_started = status.state_record.state.is_live() || ledger.find_runner_state(run.id)?.is_some();
        overview.status = status.into();
        let (after_id, limit) =
            query.map_or((0, MAX_INITIAL_EVENT_COUNT), |query| (query.cursor.last_event_id, MAX_EVENT_COUNT));
        let events = ledger.list_events(run.id, after_id, limit)?;
        // Read after the events, so that each open gate that they name is included.
        let mut gates = ledger.list_gates(run.id)?;
        gates.retain(|gate| gate.answer.is_none() || query.is_some_and(|query| query.open_gates.contains(&gate.id)));
        let sender_key = sender_key.cloned();
        changed_runs.push(RunUpdate { key: run.key, sender_key, digest, has_started, overview, gates, events });
    }
    Ok((RunUpdates { changed_runs, removed_keys }, has_live_run))
}

/// The sender of a received run sees no terminal, so its status also covers the start. It omits the delivery, which
/// happens on the sender.
fn get_reported_status(service: &Service, run: &Run, is_received: bool) -> Result<RunStatus> {
    let is_locked = is_received && service.is_run_live(run);
    // Read again after the lock, or a runner that has just ended would appear to have failed to start.
    let run = &if is_received { service.ledger.get_run(run.id)? } else { run.clone() };
    let mut status = service.get_status(run);
    let record = &mut status.state_record;
    match record.state {
        _ if !is_received => {}
        RunState::Ready if is_locked => *record = StateRecord::new(RunState::Running, run.created_at),
        RunState::Ready => {
            if let Some(cause) = find_runner_error(service, run) {
                let reason = msg!("run-did-not-start", cause = cause);
                *record = StateRecord::new(RunState::Blocked, run.created_at).with_cause(Cause::Error, reason);
            }
        }
        RunState::Done => {
            let completion = service.ledger.find_runner_state(run.id)?.and_then(|state| state.evaluation.completion);
            record.reason = completion.map_or(record.reason.take(), |completion| completion.reason);
        }
        _ => {}
    }
    Ok(status)
}

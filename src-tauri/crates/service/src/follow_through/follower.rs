//! The loop of the follower: schedules each publication's polls and retries, and starts the runs that it reopens.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use longrun_forge::ForgeError;
use longrun_git::RemoteError;
use longrun_host::{Cancel, get_unix_time_ms};
use longrun_model::{Cause, Publication, Run, RunId, RunState, StateRecord};
use longrun_text::{Error, ErrorKind, Result};

use super::decision::compute_poll_interval;
use super::poll::poll_pull_request;
use crate::Service;
use crate::control::{Consent, start_run};
use crate::publishing::{FollowerLock, retry_publishing, try_lock_publication};
use crate::watch::RunAlertWatcher;

const TICK_INTERVAL: Duration = Duration::from_millis(500);
/// An outage gets its alert when this many polls in a row have failed.
const MIN_OUTAGE_FAILURE_COUNT: u32 = 3;

struct Schedule {
    last_attempt: Instant,
    failure_count: u32,
    /// The delay that a rate limit requires after `last_attempt`.
    retry_delay: Duration,
    /// The stored state for which the alerts were last delivered.
    alerted_state: Option<(Publication, StateRecord)>,
}

/// Returns when no publication needs a follower, or when a newer follower has started.
pub fn follow_pull_requests(service: &Service, cancel: &Cancel) -> Result<()> {
    let mut schedules = BTreeMap::new();
    loop {
        let lock = FollowerLock::take_over(service)?;
        let mut publications = BTreeMap::new();
        let mut loaded_revision = None;
        loop {
            if !lock.is_owner() || cancel.is_cancelled() {
                return Ok(());
            }
            let revision = Some(service.ledger.get_revision()?);
            if revision != loaded_revision {
                publications = list_followed_publications(service)?;
                loaded_revision = revision;
            }
            if publications.is_empty() {
                break;
            }
            for (&run_id, publication) in &publications {
                let schedule = schedules.entry(run_id).or_insert_with(Schedule::new);
                if schedule.is_due(publication) {
                    // The run may have been removed since the list was read.
                    if let Err(error) = advance_publication(service, &lock, run_id, schedule, cancel) {
                        tracing::warn!(%error, %run_id, "following a pull request failed");
                    }
                    schedule.last_attempt = Instant::now();
                    loaded_revision = None;
                }
            }
            std::thread::sleep(TICK_INTERVAL);
        }
        lock.release()?;
        // A publisher may have found the lock held just before the release.
        if list_followed_publications(service)?.is_empty() {
            return Ok(());
        }
    }
}

fn list_followed_publications(service: &Service) -> Result<BTreeMap<RunId, Publication>> {
    let mut publications = service.ledger.list_publications()?;
    publications.retain(|_, publication| publication.needs_follower());
    Ok(publications)
}

impl Schedule {
    fn new() -> Self {
        Self { last_attempt: Instant::now(), failure_count: 0, retry_delay: Duration::ZERO, alerted_state: None }
    }

    fn is_due(&self, publication: &Publication) -> bool {
        let idle_ms = if publication.is_requested || publication.is_start_pending {
            0
        } else {
            get_unix_time_ms() - publication.since
        };
        let interval = compute_poll_interval(Duration::from_millis(idle_ms.max(0).unsigned_abs()), self.failure_count);
        self.last_attempt.elapsed() >= interval.max(self.retry_delay)
    }
}

fn advance_publication(
    service: &Service,
    follower_lock: &FollowerLock,
    run_id: RunId,
    schedule: &mut Schedule,
    cancel: &Cancel,
) -> Result<()> {
    let ledger = &service.ledger;
    let lock = try_lock_publication(service, &ledger.get_run(run_id)?)?;
    let Some(lock) = lock.filter(|_| follower_lock.is_owner()) else { return Ok(()) };
    let run = ledger.get_run(run_id)?;
    let load_publication = || ledger.find_publication(run_id).map(Option::unwrap_or_default);
    let publication = load_publication()?;
    let result = if publication.is_start_pending || !publication.needs_follower() {
        Ok(())
    } else if publication.is_requested {
        retry_publishing(service, &run, cancel)
    } else {
        poll_pull_request(service, &run, publication, cancel)
    };
    let mut publication = load_publication()?;
    match result {
        Err(error) if matches!(error.kind, ErrorKind::AlreadyRunning | ErrorKind::Cancelled) => return Ok(()),
        Err(error) => {
            schedule.failure_count += 1;
            schedule.retry_delay = error.downcast_ref().and_then(ForgeError::get_retry_delay).unwrap_or_default();
            if needs_alert(&error, schedule.failure_count) {
                publication.set_problem(error.message, get_unix_time_ms());
            }
        }
        Ok(()) => {
            schedule.failure_count = 0;
            schedule.retry_delay = Duration::ZERO;
        }
    }
    if std::mem::take(&mut publication.is_start_pending) {
        start_repair(service, &ledger.get_run(run_id)?)?;
    }
    ledger.set_publication(run_id, &publication)?;
    drop(lock);
    let state = Some((publication, ledger.get_run(run_id)?.state_record));
    if schedule.alerted_state != state {
        schedule.alerted_state = state;
        // It scans and delivers as it is dropped. On a server no other watcher may be running.
        drop(RunAlertWatcher::start(service, &run));
    }
    Ok(())
}

/// A rate limit ends by itself, and so may an outage.
fn needs_alert(error: &Error, failure_count: u32) -> bool {
    match error.downcast_ref::<ForgeError>() {
        Some(ForgeError::RateLimited { .. }) => false,
        Some(error) if !error.is_transient() => true,
        None if error.downcast_ref::<RemoteError>().is_none() => true,
        _ => failure_count >= MIN_OUTAGE_FAILURE_COUNT,
    }
}

/// A run that cannot start is blocked, which has an alert that says why.
fn start_repair(service: &Service, run: &Run) -> Result<()> {
    if run.state_record.state != RunState::Stopped {
        return Ok(());
    }
    match start_run(service, run, Consent::Stored.into()) {
        Err(error) if error.kind != ErrorKind::AlreadyRunning => {
            let record = StateRecord::new(RunState::Blocked, get_unix_time_ms());
            service.ledger.set_state_record(run.id, &record.with_cause(Cause::Error, error.message))
        }
        _ => Ok(()),
    }
}

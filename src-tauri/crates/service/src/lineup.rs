//! The line-up: whole runs, executed in sequence on each host.
//!
//! A run that needs the user ends as blocked, and the next one starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use longrun_host::get_unix_time_ms;
use longrun_host::{Cancel, Lock};
use longrun_model::{Cause, LOCAL_HOST_NAME, Options, Run, RunId, RunState, RunStatus, StateRecord};
use longrun_runner::ResolvedConfig;
use longrun_text::{ErrorKind, Message, Result, UserError, msg};
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::control::{self, Consent, StartParameters};
use crate::remote::hosts::get_host;
use crate::remote::is_connection_error;

const RUN_POLL_INTERVAL: Duration = Duration::from_millis(100);
const START_RETRY_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct Lineup {
    /// In order. The first stays listed while it runs.
    pub runs: Vec<RunStatus>,
    pub is_running: bool,
    /// In order of preference. Empty means this machine.
    pub hosts: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum LineupError {
    AlreadyExecuting,
}

impl UserError for LineupError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        msg!("queue-lineup-going")
    }
}

pub fn get_lineup(service: &Service) -> Result<Lineup> {
    let runs = service.ledger.list_lineup()?.iter().map(|run| service.get_status(run)).collect();
    Ok(Lineup { runs, is_running: Lock::is_held(&get_lock_path(service)), hosts: service.ledger.list_lineup_hosts()? })
}

/// Puts `run` last. A run that could not start is refused now, while the user is present.
pub fn add_run(service: &Service, run: &Run, options: Options, consent: &Consent) -> Result<()> {
    control::check_start_request(service, run, &options, consent)?;
    let may_start_locally =
        list_candidate_hosts(service, run, options.clone())?.iter().any(|host| host == LOCAL_HOST_NAME);
    let mut config = ResolvedConfig::load(service, run, options)?;
    config.require_runnable()?;
    config.pin_start_time()?;
    if may_start_locally {
        let preflight = longrun_runner::run_preflight(service, run, &config, &service.open_workspace(run)?)?;
        longrun_runner::save_environment(service, run, &config, &preflight)?;
    }
    config.save_options(&service.ledger, run)?;
    service.ledger.append_to_lineup(run.id)
}

/// Keeps the runs that are in `order`, in that order. Only [`add_run`] adds one, so that each has been checked.
pub fn reorder_runs(service: &Service, order: &[RunId]) -> Result<()> {
    service.ledger.with_transaction(|| {
        let mut ids: Vec<RunId> = service.ledger.list_lineup()?.iter().map(|run| run.id).collect();
        ids.retain(|id| order.contains(id));
        ids.sort_by_key(|id| order.iter().position(|ordered_id| ordered_id == id));
        service.ledger.set_lineup(&ids)
    })
}

pub fn set_hosts(service: &Service, hosts: &[String]) -> Result<()> {
    for name in hosts.iter().filter(|name| *name != LOCAL_HOST_NAME) {
        get_host(service, name)?;
    }
    service.ledger.set_lineup_hosts(hosts)
}

/// Starts each run on the first of its hosts that is free. Stopping a run stops the line-up too, once the others that
/// it has started have ended. Cancelling `cancel` stops them.
pub fn execute_lineup(service: &Service, cancel: &Cancel, mut on_run_ended: impl FnMut(RunStatus)) -> Result<()> {
    let _lock = Lock::try_acquire(&get_lock_path(service))?.ok_or(LineupError::AlreadyExecuting)?;
    let mut scheduler =
        Scheduler { service, started_runs: Vec::new(), host_watchers: BTreeMap::new(), retry_at: BTreeMap::new() };
    let mut is_stopped = false;
    loop {
        if cancel.is_cancelled() {
            scheduler.stop_runs()?;
            return cancel.check();
        }
        for status in scheduler.take_ended_runs()? {
            let id = status.id;
            let was_stopped = status.state_record.state == RunState::Stopped;
            on_run_ended(status);
            is_stopped |= was_stopped;
            if !was_stopped {
                service.ledger.remove_from_lineup(id)?;
            }
        }
        let runs = if is_stopped { Vec::new() } else { service.ledger.list_lineup()? };
        if runs.is_empty() && scheduler.started_runs.is_empty() {
            return Ok(());
        }
        scheduler.start_runs(&runs)?;
        std::thread::sleep(RUN_POLL_INTERVAL);
    }
}

fn get_lock_path(service: &Service) -> PathBuf {
    service.dirs.data.join("lineup.lock")
}

/// Lists where `run` may start, in order of preference. A run that has started stays where it is.
fn list_candidate_hosts(service: &Service, run: &Run, options: Options) -> Result<Vec<String>> {
    let ledger = &service.ledger;
    if let Some(remote) = ledger.find_remote_run(run.id)? {
        return Ok(vec![remote.host]);
    }
    let options = options.merge_over(ledger.get_options(run.id)?);
    let must_run_locally = options.in_place == Some(true)
        || service.is_run_live(run)
        || ledger.find_runner_state(run.id)?.is_some()
        || ledger.find_tracker_queue(run.id)?.is_some();
    let hosts = options.host.map_or_else(|| ledger.list_lineup_hosts(), |host| Ok(vec![host]))?;
    Ok(if must_run_locally || hosts.is_empty() { vec![LOCAL_HOST_NAME.to_owned()] } else { hosts })
}

struct Scheduler<'a> {
    service: &'a Service,
    /// With the host of each.
    started_runs: Vec<(RunId, String)>,
    host_watchers: BTreeMap<String, Box<dyn Send>>,
    /// The hosts on which a start has failed for a temporary reason.
    retry_at: BTreeMap<String, Instant>,
}

impl Scheduler<'_> {
    fn start_runs(&mut self, runs: &[Run]) -> Result<()> {
        let mut reserved_hosts: BTreeSet<String> = self.started_runs.iter().map(|(_, host)| host.clone()).collect();
        for run in runs {
            if self.started_runs.iter().any(|(id, _)| *id == run.id) {
                continue;
            }
            for host in list_candidate_hosts(self.service, run, Options::default())? {
                // A host that is busy for this run is not offered to a later one, which would overtake it.
                if reserved_hosts.insert(host.clone())
                    && self.is_host_free(&host, run)?
                    && self.start_run(run, &host)?
                {
                    self.started_runs.push((run.id, host));
                    break;
                }
            }
        }
        Ok(())
    }

    /// A host is free if it is reachable and has no live run. This machine is free unless `run` itself is live.
    fn is_host_free(&mut self, host: &str, run: &Run) -> Result<bool> {
        let service = self.service;
        if self.retry_at.get(host).is_some_and(|time| Instant::now() < *time) {
            return Ok(false);
        }
        if host == LOCAL_HOST_NAME {
            return Ok(!service.is_run_live(run));
        }
        if !self.host_watchers.contains_key(host) {
            get_host(service, host)?;
            self.host_watchers.insert(host.to_owned(), service.get_dispatcher()?.watch_hosts(&[host.to_owned()])?);
        }
        for remote in service.ledger.list_remote_runs(host)? {
            if service.ledger.get_run(remote.run)?.state_record.state.is_live() {
                return Ok(false);
            }
        }
        Ok(get_host(service, host)?.error.is_none())
    }

    /// Returns `false` if the start must be tried again. A run that is refused has ended as blocked.
    fn start_run(&mut self, run: &Run, host: &str) -> Result<bool> {
        let service = self.service;
        // `add_run` has checked the user's consent.
        let result = if host == LOCAL_HOST_NAME {
            control::start_run(service, run, StartParameters { no_wait: true, ..Consent::Implied.into() }).map(drop)
        } else {
            let options = Options { host: Some(host.to_owned()), ..Options::default() };
            service.get_dispatcher()?.start_unattended_run(run.id, options)
        };
        match result {
            Ok(()) => Ok(true),
            // Another run holds the checkout, or the connection has broken.
            Err(error) if error.kind == ErrorKind::AlreadyRunning || is_connection_error(&error) => {
                self.retry_at.insert(host.to_owned(), Instant::now() + START_RETRY_INTERVAL);
                Ok(false)
            }
            Err(error) if error.kind == ErrorKind::Input || host != LOCAL_HOST_NAME => {
                let blocked =
                    StateRecord::new(RunState::Blocked, get_unix_time_ms()).with_cause(Cause::Error, error.message);
                service.ledger.set_state_record(run.id, &blocked).map(|()| true)
            }
            Err(error) => Err(error),
        }
    }

    fn take_ended_runs(&mut self) -> Result<Vec<RunStatus>> {
        let service = self.service;
        let mut statuses = Vec::new();
        for (id, host) in std::mem::take(&mut self.started_runs) {
            if self.has_run_ended(id)? {
                statuses.push(service.get_status(&service.ledger.get_run(id)?));
            } else {
                self.started_runs.push((id, host));
            }
        }
        Ok(statuses)
    }

    /// A run on a host has ended when its result is delivered too, so that the next run is sent with it.
    fn has_run_ended(&self, id: RunId) -> Result<bool> {
        let service = self.service;
        let run = service.ledger.get_run(id)?;
        let Some(dispatcher) = service.find_dispatcher(id)? else { return Ok(!service.is_run_live(&run)) };
        if run.state_record.state.is_live() || service.get_status(&run).host.is_some_and(|host| host.error.is_some()) {
            return Ok(false);
        }
        match dispatcher.deliver_run(id) {
            Err(error) if is_connection_error(&error) => return Ok(false),
            Err(error) => service.add_notice(&run, error.message)?,
            Ok(()) => {}
        }
        Ok(!service.ledger.get_run(id)?.state_record.state.is_live())
    }

    fn stop_runs(&self) -> Result<()> {
        let service = self.service;
        let stop_run = |(id, _): &(RunId, String)| match service.find_dispatcher(*id)? {
            Some(dispatcher) => dispatcher.stop_run(*id),
            None => control::stop_run(service, &service.ledger.get_run(*id)?).map(drop),
        };
        // Collected first, so that an unreachable host does not prevent stopping the other runs.
        self.started_runs.iter().map(stop_run).collect::<Vec<_>>().into_iter().collect()
    }
}

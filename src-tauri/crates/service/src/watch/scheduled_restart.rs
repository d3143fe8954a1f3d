//! Restarts a run whose runner ended while it waited for its start time.

use longrun_host::{get_unix_time_ms, process};
use longrun_model::{Cause, RequestedState, Run, RunState, StateRecord};
use longrun_text::{ErrorKind, Result};

use crate::Service;
use crate::control::{self, Consent};
use crate::scheduled_runs::is_scheduled;

/// Starts a runner for each scheduled run of `runs` that has none, and returns whether there was such a run.
pub(super) fn restart_scheduled_runs(service: &Service, runs: &[Run]) -> Result<bool> {
    let mut has_changed = false;
    for run in runs.iter().filter(|run| is_scheduled(service, run) && !service.is_run_live(run)) {
        // The runner may have ended normally since `runs` was read.
        let run = service.ledger.get_run(run.id)?;
        if !is_scheduled(service, &run)
            || run.requested_state != RequestedState::Running
            || process::is_started_by_run()
        {
            continue;
        }
        has_changed = true;
        match control::start_run(service, &run, Consent::Stored.into()) {
            Err(error) if error.kind != ErrorKind::AlreadyRunning && !service.is_run_live(&run) => {
                let blocked = StateRecord::new(RunState::Blocked, get_unix_time_ms());
                service.ledger.set_state_record(run.id, &blocked.with_cause(Cause::Error, error.message))?;
            }
            _ => {}
        }
    }
    Ok(has_changed)
}

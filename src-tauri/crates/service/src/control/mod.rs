//! What the user does to a run from any terminal or window. A live runner reads it from the ledger.

mod adoption;
mod answer;
mod error;
mod feedback;
mod question;
mod start;

use std::time::{Duration, Instant};

use longrun_host::get_unix_time_ms;
use longrun_model::{Caps, Options, RequestedState, Run, RunState, RunStatus, StateRecord};
use longrun_runner::ResolvedConfig;
use longrun_text::Result;

pub use adoption::adopt_session;
pub use answer::{AnswerOutcome, answer_gate};
pub use error::ControlError;
pub use feedback::{reopen_run, send_note};
pub use question::ask_read_only_question;
pub use start::{
    Consent, StartParameters, check_start_request, find_runner_error, launch_in_background, start_run,
    start_run_in_current_environment,
};

use crate::Service;

/// The longest wait for a runner to start or to exit.
const RUNNER_TRANSITION_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(15);

/// Suspends the agent. A check that is running finishes first.
pub fn pause_run(service: &Service, run: &Run) -> Result<RunStatus> {
    if !service.is_run_live(run) {
        return Err(ControlError::NotLive { run_directory: run.directory.clone() }.into());
    }
    service.ledger.set_requested_state(run.id, RequestedState::Paused)?;
    reload_status(service, run)
}

/// Continues a paused run, or starts one that has no runner.
pub fn resume_run(service: &Service, run: &Run, consent: Consent) -> Result<RunStatus> {
    if !service.is_run_live(run) {
        return start_run(service, run, consent.into());
    }
    service.ledger.set_requested_state(run.id, RequestedState::Running)?;
    reload_status(service, run)
}

/// Ends a run, keeping the work of its current cycle, and waits for its runner to exit.
pub fn stop_run(service: &Service, run: &Run) -> Result<RunStatus> {
    poll_until(|| {
        if !service.is_run_live(run) {
            return Ok(true);
        }
        // Repeated, because a runner that is starting resets the requested state.
        service.ledger.set_requested_state(run.id, RequestedState::Stopped)?;
        Ok(false)
    })?;
    let state_record = reload_status(service, run)?.state_record;
    if state_record.state == RunState::Interrupted || state_record.is_followed() {
        // Only a state that is later than the handover ends the following.
        let since = get_unix_time_ms().max(state_record.since + 1);
        service.ledger.set_state_record(run.id, &StateRecord::new(RunState::Stopped, since))?;
        crate::scheduled_runs::sync_login_entry(service, &[]);
    }
    reload_status(service, run)
}

/// Stores the fields of `options` that are `Some`, and returns the resulting caps. A live run follows from its next cycle.
pub fn update_options(service: &Service, run: &Run, options: Options) -> Result<Caps> {
    options.validate()?;
    let has_new_start_time = options.start_at.is_some();
    let mut config = ResolvedConfig::load(service, run, options)?;
    let ledger = &service.ledger;
    // A run that has not started resolves its start time when it does.
    let is_live = service.get_status(run).state_record.has_runner();
    if is_live {
        config.require_usable_fallback()?;
    }
    if has_new_start_time && (is_live || ledger.list_lineup()?.iter().any(|listed| listed.id == run.id)) {
        config.pin_start_time()?;
    }
    ledger.with_transaction(|| {
        config.save_options(ledger, run)?;
        let Some(mut effective_config) = ledger.find_effective_config(run.id)? else { return Ok(()) };
        effective_config.caps = config.caps.clone();
        // A turn in progress keeps its agent, and a finished run names the one that did the work.
        if !matches!(service.get_status(run).state_record.state, RunState::Running | RunState::Paused | RunState::Done)
        {
            effective_config.agent = config.agent.clone();
            effective_config.network = config.options.is_network_enabled();
        }
        effective_config.reviewer.clone_from(&config.options.reviewer);
        ledger.set_effective_config(run.id, &effective_config)
    })?;
    Ok(config.caps)
}

fn reload_status(service: &Service, run: &Run) -> Result<RunStatus> {
    Ok(service.get_status(&service.ledger.get_run(run.id)?))
}

/// Calls `is_done` every [`POLL_INTERVAL`] until it returns `true` or [`RUNNER_TRANSITION_TIMEOUT`] elapses.
fn poll_until(mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let started_at = Instant::now();
    while !is_done()? && started_at.elapsed() < RUNNER_TRANSITION_TIMEOUT {
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(())
}

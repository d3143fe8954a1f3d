//! Follows a run on a host until it has ended, as if its runner were this process.

use std::time::{Duration, Instant};

use longrun_host::Cancel;
use longrun_model::{Event, RunState, RunStatus};
use longrun_text::{ErrorKind, Result, msg};

use super::delivery::deliver_done_run;
use super::target::RemoteTarget;
use super::watcher::Backoff;
use crate::api::Progress;
use crate::api::client::Call;
use crate::api::operations::*;
use crate::remote::is_connection_error;
use crate::watch::RunAlertWatcher;

/// Short, because a request waits for its whole timeout if another process has stored the run's end before it.
const FOREGROUND_POLL_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_FOREGROUND_RETRY_DELAY: Duration = Duration::from_secs(10);
const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(20);

impl RemoteTarget<'_> {
    /// Calls `start_run`, and emits the run's events until it has ended and is delivered. Cancelling stops the run.
    pub fn follow_run(&self, call: &Call, start_run: impl FnOnce() -> Result<()>) -> Result<RunStatus> {
        let Self { service, link, run_id, cancel } = self;
        let mut last_event_id = service.ledger.list_events(*run_id, 0, 1)?.first().map_or(0, |logged| logged.id);
        start_run()?;
        let _watcher = RunAlertWatcher::start(service, &self.load_run()?);
        let emit_event = |cycle, event| call.emit_progress(Progress::RunEvent { run: *run_id, cycle, event });
        let mut emit_new_events = || -> Result<()> {
            for logged in service.ledger.list_events(*run_id, last_event_id, u32::MAX)? {
                last_event_id = logged.id;
                emit_event(logged.cycle, logged.event);
            }
            Ok(())
        };
        let mut backoff = Backoff::default();
        let mut is_reachable = true;
        loop {
            emit_new_events()?;
            if cancel.is_cancelled() {
                self.stop_run()?;
                break;
            }
            let result = match self.load_run()?.state_record.state {
                state if state.is_live() => {
                    link.update_mirror(service, backoff.get_poll_timeout().min(FOREGROUND_POLL_TIMEOUT), Some(cancel))
                }
                RunState::Done => match deliver_done_run(call, *run_id) {
                    Ok(()) if !self.load_run()?.state_record.state.is_live() => break,
                    Err(error) if !is_connection_error(&error) => return Err(error),
                    result => result,
                },
                _ => break,
            };
            if let Err(error) = &result
                && is_reachable
                && error.kind != ErrorKind::Cancelled
            {
                emit_event(0, Event::from_warning(msg!("remote-reconnecting", host = &link.name)));
            }
            is_reachable = result.is_ok();
            emit_new_events()?;
            let resume_at = Instant::now() + backoff.record_result(is_reachable).min(MAX_FOREGROUND_RETRY_DELAY);
            while Instant::now() < resume_at && !cancel.is_cancelled() {
                std::thread::sleep(CANCEL_POLL_INTERVAL);
            }
        }
        emit_new_events()?;
        self.load_status()
    }

    fn stop_run(&self) -> Result<()> {
        if let Some(remote_id) = self.find_remote_id()? {
            self.link.call(StopRun { run: remote_id.into() }, &Cancel::default())?;
        }
        self.link.refresh_mirror(self.service)
    }
}

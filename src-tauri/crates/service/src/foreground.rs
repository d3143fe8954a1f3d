//! Runs a run in this process, with a watcher that delivers its alerts.

use longrun_host::Cancel;
use longrun_model::{Run, RunStatus};
use longrun_runner::Observer;
use longrun_text::Result;

use crate::Service;
use crate::control::{StartParameters, check_start_request};
use crate::publishing::ServicePublisher;
use crate::tracker_queue::execute_tracker_queue;
use crate::watch::RunAlertWatcher;

/// Returns when the run has ended. Cancelling `cancel` stops it.
pub fn execute_run(
    service: &Service,
    run: &Run,
    start: StartParameters,
    cancel: &Cancel,
    observer: Observer,
) -> Result<RunStatus> {
    check_start_request(service, run, &start.options, &start.consent)?;
    if let Some(queue) = service.ledger.find_tracker_queue(run.id)? {
        return execute_tracker_queue(service, run, queue, start, cancel, observer);
    }
    let Some(started) = longrun_runner::start_run(service, run, start.options, cancel.clone())? else {
        return Ok(service.get_status(&service.ledger.get_run(run.id)?));
    };
    // It is dropped after `run_loop` has released the run's locks, so they do not wait for the final alerts.
    let _watcher = RunAlertWatcher::start(service, started.get_run());
    started.run_loop(!start.no_wait, observer, &ServicePublisher(service))
}

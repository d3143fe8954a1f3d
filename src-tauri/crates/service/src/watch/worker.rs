//! [`Worker`]: a thread that runs one job on each wake-up, so that a slow delivery target delays no other.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use longrun_alerts::ChannelError;
use longrun_text::Result;

use super::error_log::ErrorLog;

const INITIAL_RETRY_DELAY: Duration = Duration::from_secs(1);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(120);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Running,
    /// The last call of the job. The process will not be alive to handle buttons on what it sends.
    ShuttingDown,
}

pub(super) struct Worker {
    wake_sender: Sender<()>,
    exit: WorkerExit,
}

/// Waits for the thread of a [`Worker`].
pub(super) struct WorkerExit {
    operation: String,
    /// Disconnects when the thread ends.
    receiver: Receiver<()>,
}

impl Worker {
    /// `job` returns the delay after which to call it again without a wake-up, if any. An error is logged under the
    /// name `operation`, and the job is retried with exponential backoff.
    pub fn spawn(operation: &str, job: impl FnMut(Phase) -> Result<Option<Duration>> + Send + 'static) -> Self {
        let (wake_sender, wake_receiver) = bounded(1);
        let (exit_sender, exit_receiver) = bounded::<()>(0);
        let error_log = ErrorLog::new(operation);
        std::thread::spawn(move || {
            run_job_loop(&wake_receiver, error_log, job);
            drop(exit_sender);
        });
        Self { wake_sender, exit: WorkerExit { operation: operation.to_owned(), receiver: exit_receiver } }
    }

    pub fn wake(&self) {
        // A full channel means that a wake-up is already pending.
        let _ = self.wake_sender.try_send(());
    }

    /// Makes the thread call its job once more, with [`Phase::ShuttingDown`], and end.
    pub fn shut_down(self) -> WorkerExit {
        self.exit
    }
}

impl WorkerExit {
    pub fn wait_until(self, deadline: Instant) {
        if self.receiver.recv_deadline(deadline) == Err(RecvTimeoutError::Timeout) {
            tracing::warn!("{} did not finish before the shutdown deadline", self.operation);
        }
    }
}

fn run_job_loop(
    wake_receiver: &Receiver<()>,
    mut error_log: ErrorLog,
    mut job: impl FnMut(Phase) -> Result<Option<Duration>>,
) {
    let mut timeout = Duration::MAX;
    let mut retry_delay = INITIAL_RETRY_DELAY;
    while wake_receiver.recv_timeout(timeout) != Err(RecvTimeoutError::Disconnected) {
        let result = job(Phase::Running);
        let server_delay =
            result.as_ref().err().and_then(|error| error.downcast_ref()).and_then(ChannelError::get_retry_delay);
        if let Some(requested_delay) = error_log.record_result(result) {
            timeout = requested_delay.unwrap_or(Duration::MAX);
            retry_delay = INITIAL_RETRY_DELAY;
        } else {
            timeout = server_delay.unwrap_or(retry_delay);
            retry_delay = MAX_RETRY_DELAY.min(retry_delay * 2);
        }
    }
    // A delivery that fails here stays pending in the ledger for the next watcher.
    error_log.record_result(job(Phase::ShuttingDown));
}

#[cfg(test)]
mod tests {
    use longrun_text::{Error, Message};

    use super::*;
    use crate::log_capture::capture_log;

    /// Calls the job once per element of `errors`, the last time at shutdown. An empty string is a success.
    #[track_caller]
    fn assert_logged(errors: &[&str], expected_lines: &[&str]) {
        let (wake_sender, wake_receiver) = crossbeam_channel::unbounded();
        errors[1..].iter().for_each(|_| wake_sender.send(()).unwrap());
        drop(wake_sender);
        let mut remaining_errors = errors.iter();
        let job = |_| match *remaining_errors.next().unwrap() {
            "" => Ok(None),
            text => Err(Error::blocked(Message::verbatim(text))),
        };
        let log = capture_log(|| run_job_loop(&wake_receiver, ErrorLog::new("delivery"), job));
        let lines: Vec<_> = log.iter().map(|line| line.split_once(": delivery ").unwrap().1).collect();
        assert_eq!(lines, expected_lines);
    }

    #[test]
    fn logs_each_distinct_error_once() {
        assert_logged(&["", ""], &[]);
        assert_logged(&["a", "a", "b", "a", "b"], &["failed error=a", "failed error=b"]);
    }

    #[test]
    fn logs_an_error_again_after_a_recovery() {
        assert_logged(&["a", "a", "", "", "a", "a"], &["failed error=a", "recovered", "failed error=a"]);
    }

    #[test]
    fn logs_the_error_of_the_shutdown_call() {
        assert_logged(&["", "a"], &["failed error=a"]);
    }
}

//! [`ControlPoller`]: polls the run's requested state, and updates the cancellation token and the pause flag.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use longrun_host::Cancel;
use longrun_model::{RequestedState, RunId};
use longrun_store::Ledger;

const POLL_INTERVAL: Duration = Duration::from_millis(40);

pub(crate) struct ControlPoller {
    pub stop: Cancel,
    is_paused: Arc<AtomicBool>,
    /// Dropping this ends the thread.
    _shutdown: Sender<()>,
}

impl ControlPoller {
    pub fn start(ledger: Ledger, run_id: RunId, stop: Cancel) -> Self {
        let (shutdown, receiver) = mpsc::channel();
        let is_paused = Arc::new(AtomicBool::new(false));
        let poller = Self { stop: stop.clone(), is_paused: is_paused.clone(), _shutdown: shutdown };
        std::thread::spawn(move || {
            while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                match ledger.get_requested_state(run_id) {
                    Ok(RequestedState::Stopped) => stop.cancel(),
                    Ok(state) => is_paused.store(state == RequestedState::Paused, Ordering::Relaxed),
                    // The runner's next commit fails in the same way, and reports it.
                    Err(error) => tracing::debug!(%run_id, %error, "reading the requested state failed"),
                }
            }
        });
        poller
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused.load(Ordering::Relaxed) && !self.stop.is_cancelled()
    }
}

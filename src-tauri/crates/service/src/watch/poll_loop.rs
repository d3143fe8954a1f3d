//! [`PollLoop`]: decides when a watcher scans, and passes each result to the outbox and to a [`WatchObserver`].

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use longrun_host::{Lock, process};
use longrun_model::AlertSource;
use longrun_text::{Error, Result};

use super::desktop_notifier::{AlertOpener, DesktopNotifier};
use super::error_log::ErrorLog;
use super::locks::WatchLock;
use super::outbox::Outbox;
use super::scan::{ScanDepth, ScanScope, WatchSnapshot};
use super::suspend::SuspendDetector;
use super::telegram_listener::is_awaiting_telegram_response;
use crate::Service;

/// The interval between reads of the ledger's revision while a run is live.
const ACTIVE_POLL_INTERVAL: Duration = Duration::from_millis(100);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(500);
const ERROR_RETRY_DELAY: Duration = Duration::from_secs(5);
/// The interval between checks for changes that write nothing to the ledger: a crash or a permission prompt.
const LIVENESS_CHECK_INTERVAL: Duration = Duration::from_secs(1);
const FULL_SCAN_INTERVAL: Duration = Duration::from_secs(30);

/// Receives a watcher's results, on the watcher's thread.
pub trait WatchObserver: Send + 'static {
    /// Called after every scan, even if `snapshot` is unchanged.
    fn on_snapshot(&mut self, snapshot: &WatchSnapshot);

    /// Called after every failed scan. The watcher logs `error` and retries.
    fn on_error(&mut self, _error: &Error) {}

    /// An observer that has a window returns the callback for the "Open" button of desktop notifications.
    fn get_alert_opener(&self) -> Option<AlertOpener> {
        None
    }
}

impl WatchObserver for () {
    fn on_snapshot(&mut self, _snapshot: &WatchSnapshot) {}
}

pub(super) struct PollLoop<O> {
    service: Service,
    scope: ScanScope,
    observer: O,
    outbox: Outbox,
    suspend_detector: SuspendDetector,
    global_watcher_lock: Option<Lock>,
    /// The ledger's revision at the last scan. The next three fields are also from that scan.
    revision: Option<u64>,
    snapshot: WatchSnapshot,
    live_run_locks: Vec<PathBuf>,
    roots: Vec<PathBuf>,
    next_liveness_check: Instant,
    next_full_scan: Instant,
}

impl<O: WatchObserver> PollLoop<O> {
    pub fn new(service: Service, scope: ScanScope, observer: O) -> Self {
        let desktop_notifier = DesktopNotifier::new(service.clone(), scope.get_run_id(), observer.get_alert_opener());
        Self {
            outbox: Outbox::new(service.clone(), desktop_notifier),
            service,
            scope,
            observer,
            suspend_detector: SuspendDetector::new(),
            global_watcher_lock: None,
            revision: None,
            snapshot: WatchSnapshot::default(),
            live_run_locks: Vec::new(),
            roots: Vec::new(),
            next_liveness_check: Instant::now(),
            next_full_scan: Instant::now(),
        }
    }

    /// Polls until `stop_receiver` disconnects.
    pub fn run_until(mut self, stop_receiver: &Receiver<()>) {
        let mut error_log = ErrorLog::new("alert scan");
        let mut delay = Duration::ZERO;
        while stop_receiver.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
            let result = self.poll_once().inspect_err(|error| self.observer.on_error(error));
            let has_live_run = self.snapshot.runs.iter().any(|status| status.state_record.has_runner())
                || self.scope.get_run_id().is_some();
            delay = match error_log.record_result(result) {
                None => ERROR_RETRY_DELAY,
                Some(()) if has_live_run => ACTIVE_POLL_INTERVAL,
                Some(()) => IDLE_POLL_INTERVAL,
            };
        }
        error_log.record_result(self.shut_down());
    }

    fn poll_once(&mut self) -> Result<()> {
        let now = Instant::now();
        let revision = Some(self.service.ledger.get_revision()?);
        let mut has_changed = revision != self.revision;
        let mut is_full_scan_due = now >= self.next_full_scan;
        if now >= self.next_liveness_check {
            self.next_liveness_check = now + LIVENESS_CHECK_INTERVAL;
            self.suspend_detector.record_suspension(&self.service.ledger)?;
            if let ScanScope::AllRuns(scanner) = &self.scope {
                let alerts = self.snapshot.alerts.iter();
                let prompt_count = alerts.filter(|alert| alert.condition.source == AlertSource::LiveSession).count();
                has_changed |= self.live_run_locks.iter().any(|lock_path| !Lock::is_held(lock_path))
                    || scanner.detect_permission_prompts(&self.service).len() != prompt_count;
                is_full_scan_due |= scanner.has_kit_loop_exited();
            }
        }
        if has_changed || is_full_scan_due {
            self.scan_and_publish(is_full_scan_due)?;
            self.revision = revision;
        }
        Ok(())
    }

    fn scan_and_publish(&mut self, is_full_scan_due: bool) -> Result<()> {
        let roots = self.service.get_watch_settings()?.roots;
        let depth = if is_full_scan_due || roots != self.roots { ScanDepth::Full } else { ScanDepth::Quick };
        self.roots = roots;
        if depth == ScanDepth::Full {
            // The machine may have been suspended since the last liveness check.
            self.suspend_detector.record_suspension(&self.service.ledger)?;
            self.next_full_scan = Instant::now() + FULL_SCAN_INTERVAL;
            if self.global_watcher_lock.is_none() && self.scope.get_run_id().is_none() {
                self.global_watcher_lock = Lock::try_acquire(&WatchLock::GlobalWatcher.get_path(&self.service))?;
            }
        }
        self.snapshot = self.scope.scan(&self.service, depth)?;
        self.outbox.wake_if_changed(&self.snapshot.alerts)?;
        let live_runs =
            self.snapshot.runs.iter().filter(|status| status.state_record.has_runner() && status.host.is_none());
        self.live_run_locks = live_runs
            .map(|status| Ok(self.service.get_lock_file(&self.service.ledger.get_run(status.id)?)))
            .collect::<Result<_>>()?;
        self.observer.on_snapshot(&self.snapshot);
        Ok(())
    }

    fn shut_down(mut self) -> Result<()> {
        let service = &self.service;
        self.scope.scan(service, ScanDepth::Quick)?;
        self.outbox.flush_and_close()?;
        if self.scope.get_run_id().is_some()
            && is_awaiting_telegram_response(service)?
            && !WatchLock::GlobalWatcher.is_held(service)
        {
            // On a headless server no other process would receive a button press on the run's last message.
            process::spawn_detached(
                &service.program,
                ["watch", "--until-answered"],
                &service.dirs.data.join("watch.log"),
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use longrun_host::Dirs;

    use super::*;
    use crate::log_capture::capture_log;

    /// Stops the loop at the first error, by dropping the sender.
    struct StopOnError(Option<crossbeam_channel::Sender<()>>);

    impl WatchObserver for StopOnError {
        fn on_snapshot(&mut self, _snapshot: &WatchSnapshot) {
            panic!("the scan of a run that does not exist succeeded");
        }

        fn on_error(&mut self, _error: &Error) {
            self.0 = None;
        }
    }

    #[test]
    fn logs_a_scan_error_once_although_the_shutdown_scan_repeats_it() {
        let home = tempfile::tempdir().unwrap();
        let service = Service::open(Dirs::from_home(home.path())).unwrap();
        let (stop_sender, stop_receiver) = crossbeam_channel::bounded(0);
        let scope = ScanScope::SingleRun(longrun_model::RunId(7));
        let poll_loop = PollLoop::new(service, scope, StopOnError(Some(stop_sender)));
        let log = capture_log(|| poll_loop.run_until(&stop_receiver));
        assert!(matches!(&log[..], [line] if line.contains("alert scan failed")), "{log:?}");
    }
}

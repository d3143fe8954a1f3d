//! The entry points: [`Watcher`] for all runs, [`RunAlertWatcher`] for a runner's own run, and [`scan_once`].

use std::path::PathBuf;
use std::thread::JoinHandle;

use crossbeam_channel::{Sender, bounded};
use longrun_model::{Alert, Run};
use longrun_text::{Result, msg};

use super::desktop_notifier::DesktopNotifier;
use super::locks::WatchLock;
use super::notice::load_gate;
use super::outbox::Outbox;
use super::poll_loop::{PollLoop, WatchObserver};
use super::scan::{ScanDepth, ScanScope};
use super::settings::resolve_root;
use crate::Service;

/// Scans on a background thread. Dropping it stops the thread and flushes the pending deliveries.
pub struct Watcher {
    stop_sender: Option<Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// Watches one run in its runner's process. It shows no desktop notification while the app or `longrun watch` runs.
///
/// Drop it after the run's final state is written.
pub struct RunAlertWatcher {
    _watcher: Watcher,
}

impl Watcher {
    /// `extra_roots` are searched for projects in addition to the configured roots.
    pub fn start(service: &Service, extra_roots: &[PathBuf], observer: impl WatchObserver) -> Result<Self> {
        Ok(Self::spawn(service, ScanScope::from_extra_roots(resolve_roots(extra_roots)?), observer))
    }

    fn spawn(service: &Service, scope: ScanScope, observer: impl WatchObserver) -> Self {
        let (stop_sender, stop_receiver) = bounded(0);
        let service = service.clone();
        let thread = std::thread::spawn(move || PollLoop::new(service, scope, observer).run_until(&stop_receiver));
        Self { stop_sender: Some(stop_sender), thread: Some(thread) }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.stop_sender = None;
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the watcher thread panicked");
        }
    }
}

impl RunAlertWatcher {
    pub fn start(service: &Service, run: &Run) -> Self {
        Self { _watcher: Watcher::spawn(service, ScanScope::SingleRun(run.id), ()) }
    }
}

/// Scans once, delivers the new alerts and returns the unresolved ones. Non-empty `roots` restrict the result to the
/// runs under them.
pub fn scan_once(service: &Service, roots: &[PathBuf]) -> Result<Vec<Alert>> {
    let roots = resolve_roots(roots)?;
    let mut alerts = ScanScope::from_extra_roots(roots.clone()).scan(service, ScanDepth::Full)?.alerts;
    Outbox::new(service.clone(), DesktopNotifier::new(service.clone(), None, None)).flush_and_close()?;
    alerts.retain(|alert| {
        alert.is_problem() && (roots.is_empty() || roots.iter().any(|root| alert.condition.run.starts_with(root)))
    });
    Ok(alerts)
}

/// Lists the open alerts and the latest `limit` alerts, newest first. Scans first unless a watcher is running, and
/// delivers nothing.
pub fn list_alerts(service: &Service, limit: u32) -> Result<Vec<Alert>> {
    if !WatchLock::GlobalWatcher.is_held(service) {
        ScanScope::from_extra_roots(Vec::new()).scan(service, ScanDepth::Full)?;
    }
    let mut alerts = service.ledger.list_recent_alerts(limit)?;
    for alert in &mut alerts {
        let answer = load_gate(service, alert)?.and_then(|gate| gate.answer);
        alert
            .condition
            .detail
            .splice(0..0, answer.map(|answer| msg!("alert-answer", choice = answer.choice.describe())));
    }
    Ok(alerts)
}

fn resolve_roots(roots: &[PathBuf]) -> Result<Vec<PathBuf>> {
    roots.iter().map(|root| resolve_root(root)).collect()
}

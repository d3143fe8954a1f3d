//! The watcher, its alerts and their channels.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use longrun_host::get_unix_time_ms;
use longrun_text::{Error, Result, msg};

use super::Call;
use crate::Service;
use crate::api::Progress;
use crate::api::remote::HostWatcher;
use crate::api::types::*;
use crate::watch::{self, AlertOpener, WatchObserver, Watcher, channels};

const CANCEL_POLL_INTERVAL: Duration = Duration::from_millis(200);

declare_operations! {
    Alerts, call;

    /// Scans once, delivers the alerts that are due, and returns the present problems.
    ScanAlerts { roots: Vec<PathBuf> } -> Vec<Alert>
    where Anyone => watch::scan_once(call.open_service()?, &roots);

    /// Watches until cancelled, and emits a snapshot after each scan.
    WatchAlerts {
        roots: Vec<PathBuf>,
        /// Return once no Telegram message waits for an answer.
        until_answered: bool,
        /// The caller has a window, and handles [`Progress::AlertOpened`].
        can_open_alerts: bool,
    } -> ()
    where Anyone => watch_alerts(call, &roots, until_answered, can_open_alerts);

    /// Lists the open alerts and the latest `limit` others, newest first.
    ListAlerts { limit: u32 } -> Vec<Alert>
    where Anyone => watch::list_alerts(call.open_service()?, limit);

    FindAlert { alert: AlertId } -> Option<Alert>
    where Anyone => call.open_service()?.ledger.find_alert(alert);

    /// Counts the alerts that need the user, apart from those of gates.
    CountWaitingAlerts {} -> usize
    where Anyone => {
        let alerts = call.open_service()?.ledger.list_open_alerts()?;
        Ok(alerts.iter().filter(|alert| alert.needs_user(get_unix_time_ms()) && alert.condition.gate.is_none()).count())
    };

    PerformAlertAction { alert: AlertId, action: AlertAction } -> Message
    where User => watch::perform_action(call.open_service()?, alert, action, None);

    GetWatchSettings {} -> WatchSettings
    where Anyone => call.open_service()?.get_watch_settings();

    SetWatchSettings { settings: WatchSettings } -> WatchSettings
    where User => call.open_service()?.set_watch_settings(settings);

    UpdateWatchSettings { desktop: Option<bool>, added_roots: Vec<PathBuf>, removed_roots: Vec<PathBuf> } -> WatchSettings
    where User => update_watch_settings(call.open_service()?, desktop, added_roots, &removed_roots);

    ListChannels {} -> Vec<ChannelState>
    where Anyone => channels::list_channels(call.open_service()?);

    AddChannel {
        kind: ChannelKind,
        /// The bot's token, the address or the command. `None` takes a secret from the channel's variable.
        value: Option<String>,
        /// A Telegram Bot API server other than the default.
        server: Option<String>,
    } -> ChannelState
    where User => {
        let service = call.open_service()?;
        let value = value.as_deref();
        let on_invitation = |invitation| call.emit_progress(Progress::Pairing(invitation));
        match kind {
            ChannelKind::Telegram => {
                channels::pair_telegram(service, value, server.as_deref(), on_invitation, call.get_cancel())
            }
            ChannelKind::Ntfy => channels::add_ntfy(service, value),
            ChannelKind::Webhook => channels::add_webhook(service, value),
            ChannelKind::Command => channels::add_command(service, value.unwrap_or_default()),
        }
    };

    TestChannel { kind: ChannelKind } -> ()
    where User => channels::test_channel(call.open_service()?, kind);

    RemoveChannel { kind: ChannelKind } -> ()
    where User => channels::remove_channel(call.open_service()?, kind);
}

/// Carries the watcher's callbacks from its threads to the thread of the call.
struct ProgressRelay {
    sender: mpsc::Sender<Progress>,
    can_open_alerts: bool,
}

impl WatchObserver for ProgressRelay {
    fn on_snapshot(&mut self, snapshot: &WatchSnapshot) {
        let _ = self.sender.send(Progress::WatchSnapshot(snapshot.clone()));
    }

    fn on_error(&mut self, error: &Error) {
        let _ = self.sender.send(Progress::WatchFailed(error.clone()));
    }

    fn get_alert_opener(&self) -> Option<AlertOpener> {
        let sender = self.sender.clone();
        let open_alert = move |alert: &Alert| drop(sender.send(Progress::AlertOpened(Box::new(alert.clone()))));
        self.can_open_alerts.then(|| Arc::new(open_alert) as AlertOpener)
    }
}

fn watch_alerts(call: &Call, roots: &[PathBuf], until_answered: bool, can_open_alerts: bool) -> Result<()> {
    let service = call.open_service()?;
    let (sender, receiver) = mpsc::channel();
    let _watcher = Watcher::start(service, roots, ProgressRelay { sender, can_open_alerts })?;
    let mut host_watcher = HostWatcher::new(call.get_client().clone());
    while !call.get_cancel().is_cancelled() {
        match receiver.recv_timeout(CANCEL_POLL_INTERVAL) {
            Ok(progress) => call.emit_progress(progress),
            Err(mpsc::RecvTimeoutError::Timeout) => continue,
            Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::internal("the watcher thread has exited")),
        }
        if !until_answered && let Err(error) = host_watcher.synchronize(service, |_| true) {
            tracing::warn!(%error, "watching the hosts failed");
        }
        if until_answered && !watch::is_awaiting_telegram_response(service)? {
            break;
        }
    }
    Ok(())
}

fn update_watch_settings(
    service: &Service,
    desktop: Option<bool>,
    added_roots: Vec<PathBuf>,
    removed_roots: &[PathBuf],
) -> Result<WatchSettings> {
    let mut settings = service.get_watch_settings()?;
    settings.desktop = desktop.unwrap_or(settings.desktop);
    settings.roots.extend(added_roots);
    for path in removed_roots {
        let canonical_path = service.dirs.expand_home(path).canonicalize().ok();
        let is_match =
            |root: &PathBuf| root == path || canonical_path.is_some() && root.canonicalize().ok() == canonical_path;
        let index = settings.roots.iter().position(is_match);
        settings.roots.remove(index.ok_or_else(|| Error::input(msg!("alert-not-a-root", path = path)))?);
    }
    service.set_watch_settings(settings)
}

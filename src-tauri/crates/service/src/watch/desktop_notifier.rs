//! [`DesktopNotifier`] synchronises desktop notifications with the open alerts, and handles their buttons.
//!
//! Only the process that showed a notification receives its button presses. Its pid is the delivery's `owner_pid`.

use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use longrun_alerts::{Button, ButtonPress, Desktop, Notice};
use longrun_host::get_unix_time_ms;
use longrun_host::{Lock, process};
use longrun_model::{Alert, AlertAction, AlertId, AlertKind, RunId};
use longrun_store::AlertDelivery;
use longrun_text::{Error, Lang, Result, msg};

use super::actions::perform_action;
use super::error_log::ErrorLog;
use super::locks::WatchLock;
use super::notice::{build_notice, format_error};
use super::time::MINUTE_MS;
use super::worker::Phase;
use crate::Service;

const DESTINATION: &str = "desktop";

/// Older informational alerts are only listed, so that starting the app does not show a backlog of notifications.
const MAX_INFORMATIONAL_AGE_MS: i64 = 15 * MINUTE_MS;

/// The interval between checks that the process which owns the notifications is still alive.
const STANDBY_INTERVAL: Duration = Duration::from_secs(1);

/// Shows an alert's run in the window.
pub type AlertOpener = Arc<dyn Fn(&Alert) + Send + Sync>;

pub(super) struct DesktopNotifier {
    service: Service,
    /// Set in a runner, which shows only the alerts of its own run.
    run_filter: Option<RunId>,
    alert_opener: Option<AlertOpener>,
    connection: Option<Arc<Desktop>>,
    /// [`WatchLock::DesktopOwner`], if this process holds it.
    owner_lock: Option<Lock>,
    withdrawal_error_log: ErrorLog,
}

struct PendingNotification {
    alert: Alert,
    /// The notification that it replaces.
    previous_delivery: Option<AlertDelivery>,
}

impl DesktopNotifier {
    pub fn new(service: Service, run_filter: Option<RunId>, alert_opener: Option<AlertOpener>) -> Self {
        let withdrawal_error_log = ErrorLog::new("desktop notification withdrawal");
        Self { service, run_filter, alert_opener, connection: None, owner_lock: None, withdrawal_error_log }
    }

    /// Withdraws stale notifications and shows pending ones. Returns the delay before the next call, if one is needed.
    pub fn synchronize(&mut self, phase: Phase) -> Result<Option<Duration>> {
        let service = self.service.clone();
        let is_running = phase == Phase::Running;
        // A process without a desktop session must not become the owner.
        if self.run_filter.is_none() && self.owner_lock.is_none() && is_running && self.connect().is_ok() {
            self.owner_lock = Lock::try_acquire(&WatchLock::DesktopOwner.get_path(&service))?;
        }
        let _lock = Lock::acquire(&WatchLock::DesktopDelivery.get_path(&service))?;
        let can_handle_buttons = match self.run_filter {
            Some(run_id) => is_running && service.ledger.get_run(run_id)?.state_record.state.is_live(),
            None => is_running,
        };
        let can_handle_buttons = can_handle_buttons && Desktop::supports_buttons(self.alert_opener.is_some());
        self.withdraw_stale_notifications(phase)?;
        let pending_notifications = self.list_pending_notifications(can_handle_buttons)?;
        if pending_notifications.is_empty() {
            // If the owner of a gate's notification exits, this process must show it again.
            let has_other_owner = |delivery: &AlertDelivery| {
                !is_own_delivery(delivery) && delivery.owner_pid.is_some_and(process::is_alive)
            };
            return Ok(service
                .ledger
                .list_deliveries(DESTINATION)?
                .iter()
                .any(has_other_owner)
                .then_some(STANDBY_INTERVAL));
        }
        if self.alert_opener.is_none() && self.owner_lock.is_none() && WatchLock::DesktopOwner.is_held(&service) {
            return Ok(Some(STANDBY_INTERVAL));
        }
        let desktop = self.connect()?;
        let lang = service.get_language()?;
        for PendingNotification { alert, previous_delivery } in pending_notifications {
            if let Some(delivery) = previous_delivery {
                desktop.withdraw(&delivery.message_id);
            }
            let notice = self.build_desktop_notice(&alert, can_handle_buttons, lang);
            // The desktop session may have ended, so the retry reconnects.
            let message_id = desktop.show(&notice).inspect_err(|_| self.disconnect())?;
            let owner_pid = (!notice.buttons.is_empty()).then(std::process::id);
            service.ledger.add_delivery(DESTINATION, &AlertDelivery { alert_id: alert.id, message_id, owner_pid })?;
        }
        Ok(None)
    }

    /// Withdraws the notifications of inactive alerts. An exiting runner also withdraws those whose buttons it handles.
    fn withdraw_stale_notifications(&mut self, phase: Phase) -> Result<()> {
        let ledger = self.service.ledger.clone();
        let is_exiting_runner = phase == Phase::ShuttingDown && self.run_filter.is_some();
        for delivery in ledger.list_deliveries(DESTINATION)? {
            let is_active = ledger.find_alert(delivery.alert_id)?.is_some_and(|alert| alert.is_active());
            if is_active && !(is_exiting_runner && is_own_delivery(&delivery)) {
                continue;
            }
            // Without a connection the delivery stays in the ledger, for a process that has one.
            let connection = self.connect();
            if let Some(desktop) = self.withdrawal_error_log.record_result(connection) {
                desktop.withdraw(&delivery.message_id);
                ledger.remove_deliveries(DESTINATION, Some(delivery.alert_id))?;
            }
        }
        Ok(())
    }

    /// Lists the undelivered alerts and, if `can_handle_buttons`, the gates whose notification has no live owner.
    fn list_pending_notifications(&self, can_handle_buttons: bool) -> Result<Vec<PendingNotification>> {
        if !self.service.get_watch_settings()?.desktop {
            return Ok(Vec::new());
        }
        let deliveries = self.service.ledger.list_deliveries(DESTINATION)?;
        let mut pending_notifications = Vec::new();
        for alert in self.service.ledger.list_open_alerts()? {
            let delivery = deliveries.iter().find(|delivery| delivery.alert_id == alert.id);
            let is_in_scope = self.run_filter.is_none() || alert.condition.run_id == self.run_filter;
            let should_replace = |delivery: &AlertDelivery| {
                can_handle_buttons
                    && alert.condition.kind == AlertKind::Gate
                    && !delivery.owner_pid.is_some_and(process::is_alive)
            };
            if is_in_scope && should_show(&alert, get_unix_time_ms()) && delivery.is_none_or(should_replace) {
                pending_notifications.push(PendingNotification { alert, previous_delivery: delivery.cloned() });
            }
        }
        Ok(pending_notifications)
    }

    fn build_desktop_notice(&self, alert: &Alert, can_handle_buttons: bool, lang: Lang) -> Notice {
        let mut notice = build_notice(alert, lang);
        if !can_handle_buttons {
            notice.buttons.clear();
        } else if self.alert_opener.is_some() {
            // Last, because GNOME shows only three buttons and the answers matter more.
            let label = msg!("alert-open").render(lang);
            notice.buttons.push(Button { key: ButtonPress::OPEN_KEY.into(), label, is_consent: false });
        }
        notice
    }

    fn connect(&mut self) -> Result<Arc<Desktop>> {
        if let Some(desktop) = &self.connection {
            return Ok(Arc::clone(desktop));
        }
        // The callback shows errors through the connection that owns it, so it holds a weak reference.
        let weak_desktop = Arc::new(OnceLock::<Weak<Desktop>>::new());
        let on_press = {
            let service = self.service.clone();
            let alert_opener = self.alert_opener.clone();
            let weak_desktop = Arc::clone(&weak_desktop);
            move |press| {
                let Err(error) = handle_press(&service, alert_opener.as_ref(), &press) else { return };
                tracing::warn!(%error, "the action of a desktop notification failed");
                if let Some(desktop) = weak_desktop.get().and_then(Weak::upgrade) {
                    show_error(&service, &desktop, &error);
                }
            }
        };
        let desktop = Arc::new(Desktop::connect(on_press)?);
        weak_desktop.get_or_init(|| Arc::downgrade(&desktop));
        Ok(Arc::clone(self.connection.insert(desktop)))
    }

    fn disconnect(&mut self) {
        self.connection = None;
        self.owner_lock = None;
    }
}

fn is_own_delivery(delivery: &AlertDelivery) -> bool {
    delivery.owner_pid == Some(std::process::id())
}

fn should_show(alert: &Alert, now: i64) -> bool {
    let is_expired = alert.condition.is_informational && now - alert.condition.since >= MAX_INFORMATIONAL_AGE_MS;
    alert.should_notify(now) && !is_expired
}

fn handle_press(service: &Service, alert_opener: Option<&AlertOpener>, press: &ButtonPress) -> Result<()> {
    if let Some(action) = AlertAction::from_key(&press.key) {
        perform_action(service, AlertId(press.notice_id), action, None)?;
    } else if let Some(open_alert) = alert_opener
        && let Some(alert) = service.ledger.find_alert(AlertId(press.notice_id))?
    {
        open_alert(&alert);
    }
    Ok(())
}

fn show_error(service: &Service, desktop: &Desktop, error: &Error) {
    // `error` may itself be a ledger error, so the language falls back to the default.
    let lang = service.get_language().unwrap_or_else(|_| longrun_text::Lang::from_system_locale());
    let notice =
        Notice { title: msg!("alert-failed").render(lang), body: format_error(error, lang), ..Notice::default() };
    if let Err(error) = desktop.show(&notice) {
        tracing::warn!(%error, "showing an error notification failed");
    }
}

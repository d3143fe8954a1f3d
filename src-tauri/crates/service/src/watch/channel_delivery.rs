//! Synchronises one channel with the open alerts: sends the new ones and withdraws those that have ended.
//!
//! An alert is pending while the ledger has no delivery for it, so an outage of the channel loses nothing.

use longrun_alerts::{AlertChannel, ChannelKind, Notice};
use longrun_host::Lock;
use longrun_host::get_unix_time_ms;
use longrun_model::Alert;
use longrun_sessions::redact_secrets;
use longrun_store::AlertDelivery;
use longrun_text::{ErrorKind, Lang, Result};

use super::channels::{self, ChannelState};
use super::locks::WatchLock;
use super::notice::{build_notice, describe_resolution};
use crate::Service;

pub(super) fn synchronize_channel(service: &Service, kind: ChannelKind) -> Result<()> {
    let _lock = Lock::acquire(&WatchLock::ChannelDelivery(kind).get_path(service))?;
    let Some(state) = channels::find_channel(service, kind)? else { return Ok(()) };
    let deliveries = service.ledger.list_deliveries(kind.as_str())?;
    let open_alerts = service.ledger.list_open_alerts()?;
    let is_delivered = |alert: &Alert| deliveries.iter().any(|delivery| delivery.alert_id == alert.id);
    let is_active =
        |delivery: &AlertDelivery| open_alerts.iter().any(|alert| alert.id == delivery.alert_id && alert.is_active());
    let pending_alerts: Vec<_> =
        open_alerts.iter().filter(|alert| should_deliver(&state, alert) && !is_delivered(alert)).collect();
    let stale_deliveries: Vec<_> = deliveries.iter().filter(|delivery| !is_active(delivery)).collect();
    if pending_alerts.is_empty() && stale_deliveries.is_empty() {
        return Ok(());
    }
    let result = kind.read_secret().and_then(|secret| {
        let lang = service.get_language()?;
        let sender = ChannelSender { service, channel: &state.channel, secret, lang };
        let mut last_rejection = Ok(());
        for alert in pending_alerts {
            // A message that the server rejects must not block the others.
            match sender.send_alert(alert) {
                Err(error) if error.kind == ErrorKind::Input => last_rejection = Err(error),
                result => result?,
            }
        }
        stale_deliveries.into_iter().try_for_each(|delivery| sender.withdraw_delivery(delivery)).and(last_rejection)
    });
    channels::record_last_error(service, kind, result.as_ref().err())?;
    result
}

/// Of the alerts that predate a channel, it receives only the open gates.
pub(super) fn should_deliver(state: &ChannelState, alert: &Alert) -> bool {
    let predates_channel = alert.condition.since.max(alert.raised_at) < state.added_at;
    alert.should_notify(get_unix_time_ms()) && (alert.condition.gate.is_some() || !predates_channel)
}

struct ChannelSender<'a> {
    service: &'a Service,
    channel: &'a AlertChannel,
    secret: String,
    lang: Lang,
}

impl ChannelSender<'_> {
    /// An agent's command can contain credentials, which must not leave this machine.
    fn build_redacted_notice(&self, alert: &Alert) -> Notice {
        let notice = build_notice(alert, self.lang);
        Notice {
            title: redact_secrets(&notice.title).into_owned(),
            body: redact_secrets(&notice.body).into_owned(),
            ..notice
        }
    }

    fn send_alert(&self, alert: &Alert) -> Result<()> {
        let message_id = self.channel.send(&self.secret, &self.build_redacted_notice(alert))?;
        let delivery = AlertDelivery { alert_id: alert.id, message_id, owner_pid: None };
        self.service.ledger.add_delivery(self.channel.kind().as_str(), &delivery)
    }

    fn withdraw_delivery(&self, delivery: &AlertDelivery) -> Result<()> {
        let ledger = &self.service.ledger;
        if let Some(alert) = ledger.find_alert(delivery.alert_id)?.filter(|alert| !alert.condition.is_informational) {
            let resolution = describe_resolution(self.service, &alert)?.render(self.lang);
            let notice = self.build_redacted_notice(&alert);
            match self.channel.withdraw(&self.secret, &delivery.message_id, &notice, &resolution) {
                // The message is already deleted, or the server does not support withdrawal: a retry cannot succeed.
                Err(error) if error.kind == ErrorKind::Input => {
                    tracing::info!(%error, "the server rejected the withdrawal of alert {}", alert.id);
                }
                result => result?,
            }
        }
        ledger.remove_deliveries(self.channel.kind().as_str(), Some(delivery.alert_id))
    }
}

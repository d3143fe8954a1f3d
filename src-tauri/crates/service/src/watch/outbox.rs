//! [`Outbox`]: the worker threads that deliver alerts, one for the desktop and one per configured channel.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use longrun_alerts::ChannelKind;
use longrun_host::process;
use longrun_model::Alert;
use longrun_text::Result;
use parking_lot::Mutex;

use super::channel_delivery::synchronize_channel;
use super::channels::{self, ChannelState};
use super::desktop_notifier::DesktopNotifier;
use super::telegram_listener::poll_responses;
use super::worker::{Phase, Worker};
use crate::Service;

/// The maximum time that an exiting process waits for its pending deliveries.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Outbox {
    service: Service,
    desktop_worker: Worker,
    channel_workers: BTreeMap<ChannelKind, Worker>,
    telegram_listener: Option<Worker>,
    /// Held by the listener while it handles responses, but not during its long poll.
    response_lock: Arc<Mutex<()>>,
    /// The inputs at the last wake-up.
    last_inputs: Option<DeliveryInputs>,
}

#[derive(PartialEq)]
struct DeliveryInputs {
    alerts: Vec<Alert>,
    /// `added_at` of each channel. It excludes `last_error`, so that a failure does not bypass the backoff.
    channel_versions: Vec<i64>,
    is_desktop_enabled: bool,
}

impl Outbox {
    pub fn new(service: Service, mut desktop_notifier: DesktopNotifier) -> Self {
        Self {
            service,
            desktop_worker: Worker::spawn("desktop notification", move |phase| desktop_notifier.synchronize(phase)),
            channel_workers: BTreeMap::new(),
            telegram_listener: None,
            response_lock: Arc::default(),
            last_inputs: None,
        }
    }

    /// Wakes the workers if `alerts`, the channels or the settings differ from the previous call.
    pub fn wake_if_changed(&mut self, alerts: &[Alert]) -> Result<()> {
        let channels = self.spawn_channel_workers()?;
        let inputs = Some(DeliveryInputs {
            alerts: alerts.to_vec(),
            channel_versions: channels.iter().map(|state| state.added_at).collect(),
            is_desktop_enabled: self.service.get_watch_settings()?.desktop,
        });
        if self.last_inputs == inputs {
            return Ok(());
        }
        self.last_inputs = inputs;
        if self.channel_workers.contains_key(&ChannelKind::Telegram) && !process::is_started_by_run() {
            let service = self.service.clone();
            let response_lock = Arc::clone(&self.response_lock);
            let job =
                move |phase| if phase == Phase::Running { poll_responses(&service, &response_lock) } else { Ok(None) };
            self.telegram_listener.get_or_insert_with(|| Worker::spawn("Telegram polling", job)).wake();
        }
        self.channel_workers.values().chain([&self.desktop_worker]).for_each(Worker::wake);
        Ok(())
    }

    /// Spawns a worker for each configured channel that has none, and returns all configured channels.
    fn spawn_channel_workers(&mut self) -> Result<Vec<ChannelState>> {
        let channels = channels::list_channels(&self.service)?;
        for kind in channels.iter().map(|state| state.channel.kind()) {
            let service = self.service.clone();
            let job = move |_| synchronize_channel(&service, kind).map(|()| None);
            self.channel_workers
                .entry(kind)
                .or_insert_with(|| Worker::spawn(&format!("{} delivery", kind.as_str()), job));
        }
        Ok(channels)
    }

    /// Sends the pending alerts, omitting desktop buttons, and waits up to `FLUSH_TIMEOUT`.
    pub fn flush_and_close(mut self) -> Result<()> {
        self.spawn_channel_workers()?;
        let deadline = Instant::now() + FLUSH_TIMEOUT;
        let workers = self.channel_workers.into_values().chain([self.desktop_worker]);
        // Collected first, so that all workers shut down in parallel.
        let exits: Vec<_> = workers.map(Worker::shut_down).collect();
        exits.into_iter().for_each(|exit| exit.wait_until(deadline));
        // A response that ends the last alert makes `watch --until-answered` exit, possibly before it is acknowledged.
        if self.response_lock.try_lock_until(deadline).is_none() {
            tracing::warn!("a Telegram response was not acknowledged before the shutdown deadline");
        }
        Ok(())
    }
}

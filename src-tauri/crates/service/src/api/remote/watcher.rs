//! Keeps the mirrors of the hosts' runs current.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use longrun_host::process;
use longrun_model::{RunId, RunState};
use longrun_text::Result;

use super::delivery::deliver_done_run;
use super::link::HostLink;
use crate::Service;
use crate::api::client::Call;
use crate::api::{CallContext, Client};

/// The longest wait of one request for a change, and so the accuracy of [`longrun_model::Host::seen_at`].
const LONG_POLL_TIMEOUT: Duration = Duration::from_secs(60);
/// Keeps a host that answers immediately from occupying a core.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(20);
const MIN_RETRY_DELAY: Duration = Duration::from_millis(250);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(60);

/// One thread for each host, which is blocked on its connection while nothing changes. Dropping it ends them.
pub struct HostWatcher {
    client: Client,
    threads: HashMap<String, WatchedHost>,
}

/// Dropping it closes the link, which ends the host's thread.
struct WatchedHost(Arc<HostLink>);

impl Drop for WatchedHost {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl HostWatcher {
    pub fn new(client: Client) -> Self {
        Self { client, threads: HashMap::new() }
    }

    /// Starts and ends threads until they match the stored hosts that satisfy `is_selected`.
    pub fn synchronize(&mut self, service: &Service, is_selected: impl Fn(&str) -> bool) -> Result<()> {
        let mut threads = HashMap::new();
        for host in service.ledger.list_hosts()?.into_iter().filter(|host| is_selected(&host.name)) {
            let link = self.client.get_links().get_link(service, &host.name)?;
            let running_thread = self.threads.remove(&host.name).filter(|thread| Arc::ptr_eq(&thread.0, &link));
            match running_thread {
                Some(thread) => threads.insert(host.name, thread),
                // A child of a run must not use the user's keys.
                None if process::is_started_by_run() => None,
                None => threads.insert(host.name, self.spawn_thread(service.clone(), link)),
            };
        }
        self.threads = threads;
        Ok(())
    }

    fn spawn_thread(&self, service: Service, link: Arc<HostLink>) -> WatchedHost {
        let watched = WatchedHost(Arc::clone(&link));
        let client = self.client.clone();
        std::thread::spawn(move || {
            let mut backoff = Backoff::default();
            let mut attempted_deliveries = HashMap::new();
            while !link.is_closed() {
                let result = link
                    .update_mirror(&service, backoff.get_poll_timeout(), None)
                    .and_then(|()| spawn_deliveries(&client, &service, &link.name, &mut attempted_deliveries));
                if result.is_err() {
                    attempted_deliveries.clear();
                }
                link.wait_before_retry(backoff.record_result(result.is_ok()));
            }
        });
        watched
    }
}

/// Delivers each done run once for each connection, on a thread of its own so that no gate waits for it. `attempts`
/// holds the `since` of the state for which that was last done.
fn spawn_deliveries(client: &Client, service: &Service, host: &str, attempts: &mut HashMap<RunId, i64>) -> Result<()> {
    for remote in service.ledger.list_remote_runs(host)?.into_iter().filter(|remote| remote.is_sent) {
        let record = service.ledger.get_run(remote.run)?.state_record;
        if record.state == RunState::Done && attempts.insert(remote.run, record.since) != Some(record.since) {
            let client = client.clone();
            std::thread::spawn(move || {
                if let Err(error) = deliver_done_run(&Call::new(&client, &CallContext::default()), remote.run) {
                    tracing::warn!(%error, run = %remote.run, "the delivery of a remote run failed");
                }
            });
        }
    }
    Ok(())
}

/// Paces the requests for updates: immediately after a success, and after a failure with a delay of a quarter
/// of the outage so far.
#[derive(Default)]
pub struct Backoff {
    is_connected: bool,
    outage_started_at: Option<Instant>,
}

impl Backoff {
    /// The first request returns immediately, so that the host is shown as reachable again.
    pub fn get_poll_timeout(&self) -> Duration {
        if self.is_connected { LONG_POLL_TIMEOUT } else { Duration::ZERO }
    }

    /// Returns the delay before the next request.
    pub fn record_result(&mut self, is_success: bool) -> Duration {
        self.is_connected = is_success;
        if is_success {
            self.outage_started_at = None;
            return MIN_POLL_INTERVAL;
        }
        (self.outage_started_at.get_or_insert_with(Instant::now).elapsed() / 4).clamp(MIN_RETRY_DELAY, MAX_RETRY_DELAY)
    }
}

pub fn update_all_hosts(call: &Call) -> Result<()> {
    let names: Vec<_> = call.open_service()?.ledger.list_hosts()?.into_iter().map(|host| host.name).collect();
    update_hosts(call, &names)
}

/// Asks the hosts in parallel. A failure is recorded as that host's error, and is not returned.
pub fn update_hosts(call: &Call, names: &[String]) -> Result<()> {
    if names.is_empty() || !call.is_from_user() {
        return Ok(());
    }
    let service = call.open_service()?;
    let links: Vec<_> = names.iter().map(|name| call.get_links().get_link(service, name)).collect::<Result<_>>()?;
    std::thread::scope(|scope| {
        for link in &links {
            scope.spawn(move || link.refresh_mirror(service).is_ok());
        }
    });
    Ok(())
}

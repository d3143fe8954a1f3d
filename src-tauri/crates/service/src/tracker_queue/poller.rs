//! [`Poller`] decides when to ask the tracker for changes, and backs off after a failure.

use std::sync::Arc;
use std::time::{Duration, Instant};

use longrun_forge::{Forge, ForgeError, IssueFilter, IssueId, PollCursor, RepositoryId};
use longrun_host::get_unix_time_ms;
use longrun_model::Run;
use longrun_store::{TrackerFailure, TrackerQueue};
use longrun_text::{Error, Result};

use super::error::TrackerQueueError;
use super::listing::{ListingChanges, ListingScope, store_listing};
use crate::{Service, forges};

/// Only a complete listing shows that an issue was deleted or transferred.
const COMPLETE_LISTING_INTERVAL: Duration = Duration::from_secs(3600);
const INITIAL_RETRY_DELAY: Duration = Duration::from_secs(1);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(120);
/// A transient failure is reported to the user once it has lasted this long.
const OUTAGE_ALERT_DELAY_MS: i64 = 5 * 60 * 1000;

#[derive(Clone)]
pub(super) struct Connection {
    pub forge: Arc<dyn Forge>,
    pub repository: RepositoryId,
}

impl Connection {
    pub fn open(service: &Service, run: &Run, requested_repository: Option<&str>) -> Result<Self> {
        let (forge, repository) = forges::connect_to_project(service, &run.project, requested_repository)?;
        Ok(Self { forge, repository })
    }

    /// Fails if the project's remote has changed, since the queue's issue numbers would then name other issues.
    pub fn check_repository(&self, queue: &TrackerQueue) -> Result<(), TrackerQueueError> {
        let expected = format!("{} ({})", queue.repository, queue.forge_url);
        let actual = format!("{} ({})", self.repository, self.forge.get_address().url);
        if expected.eq_ignore_ascii_case(&actual) {
            Ok(())
        } else {
            Err(TrackerQueueError::OtherRepository { expected, actual })
        }
    }

    pub fn get_issue_id(&self, number: u64) -> IssueId {
        IssueId { repository: self.repository.clone(), number }
    }
}

pub(super) struct Outage {
    pub failure: TrackerFailure,
    pub is_transient: bool,
    retry_delay: Duration,
}

impl Outage {
    pub fn needs_alert(&self) -> bool {
        !self.is_transient || get_unix_time_ms() - self.failure.since >= OUTAGE_ALERT_DELAY_MS
    }
}

#[derive(Default)]
pub(super) struct Poller {
    connection: Option<Connection>,
    /// The cursor of the last listing, and the time of the last complete one.
    position: Option<(PollCursor, Instant)>,
    next_poll_at: Option<Instant>,
    pub outage: Option<Outage>,
}

pub(super) struct PollResult {
    pub changes: ListingChanges,
    /// The tracker reported an issue, with or without the label.
    pub has_activity: bool,
}

impl Poller {
    pub fn is_due(&self) -> bool {
        self.next_poll_at.is_none_or(|time| Instant::now() >= time)
    }

    pub fn get_connection(&self) -> Option<Connection> {
        self.connection.clone()
    }

    /// Makes the next poll due now, unless the tracker is failing.
    pub fn request_poll(&mut self, scope: ListingScope) {
        self.next_poll_at = self.next_poll_at.filter(|_| self.outage.is_some());
        self.position = self.position.filter(|_| scope == ListingScope::Changes);
    }

    /// Changes no task if a request fails.
    pub fn poll_tracker(&mut self, service: &Service, run: &Run, queue: &TrackerQueue) -> Result<PollResult> {
        let connection = match self.connection.clone() {
            Some(connection) => connection,
            None => Connection::open(service, run, queue.requested_repository.as_deref())?,
        };
        connection.check_repository(queue)?;
        let Connection { forge, repository } = self.connection.insert(connection);
        let (listing, scope, listed_at) = match self.position {
            Some((cursor, listed_at)) if listed_at.elapsed() < COMPLETE_LISTING_INTERVAL => {
                (forge.list_changed_issues(repository, cursor)?, ListingScope::Changes, listed_at)
            }
            _ => {
                let filter = IssueFilter { label: Some(&queue.label), max_count: None };
                (forge.list_open_issues(repository, filter)?, ListingScope::Complete, Instant::now())
            }
        };
        let has_activity = scope == ListingScope::Complete || !listing.issues.is_empty();
        let changes = if has_activity {
            store_listing(service, run, &queue.label, &listing.issues, scope)?
        } else {
            ListingChanges::default()
        };
        self.position = Some((listing.cursor, listed_at));
        self.next_poll_at = Instant::now().checked_add(Duration::from_millis(queue.poll_interval_ms));
        Ok(PollResult { changes, has_activity })
    }

    /// Schedules the next attempt after `error`.
    pub fn record_failure(&mut self, error: &Error) {
        let forge_error = error.downcast_ref::<ForgeError>();
        let is_transient = forge_error.is_some_and(ForgeError::is_transient);
        let previous = self.outage.take();
        let retry_delay =
            previous.as_ref().map_or(INITIAL_RETRY_DELAY, |outage| MAX_RETRY_DELAY.min(outage.retry_delay * 2));
        let server_delay = forge_error.and_then(ForgeError::get_retry_delay).unwrap_or_default();
        self.next_poll_at = Some(Instant::now() + retry_delay.max(server_delay));
        // A new connection reads the token again, which the user may have replaced.
        self.connection = self.connection.take().filter(|_| is_transient);
        let since = previous.map_or_else(get_unix_time_ms, |outage| outage.failure.since);
        let failure = TrackerFailure { message: error.message.clone(), since };
        self.outage = Some(Outage { failure, is_transient, retry_delay });
    }
}

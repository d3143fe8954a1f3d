//! Makes a run the queue of a tracker's issues, and describes that queue.

use longrun_forge::IssueFilter;
use longrun_model::time::{HOUR_MS, MINUTE_MS, SECOND_MS};
use longrun_model::{OnDone, Options, Run, RunId, TaskId};
use longrun_runner::task_files::list_tasks;
use longrun_store::TrackerQueue;
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use super::error::TrackerQueueError;
use super::listing::{ListingScope, store_listing};
use super::poller::Connection;
use crate::Service;
use crate::control::reopen_run;

const DEFAULT_POLL_INTERVAL_MS: u64 = 30 * SECOND_MS;
const DEFAULT_CLAIM_TIMEOUT_MS: u64 = 10 * MINUTE_MS;
const MIN_POLL_INTERVAL_SECONDS: u64 = 1;
const MIN_CLAIM_TIMEOUT_SECONDS: u64 = 5;
const MAX_CLAIM_TIMEOUT_HOURS: u64 = 24;

/// A field that is `None` keeps the value of an earlier import, or else the default.
#[derive(Debug, Clone, Default, Serialize, Deserialize, specta::Type)]
#[serde(default)]
pub struct IssueImport {
    pub label: String,
    /// `owner/name`, a Linear team's key, or the URL of either. The default is the project's remote.
    pub repository: Option<String>,
    pub parallel: Option<u32>,
    pub poll_interval_ms: Option<u64>,
    pub claim_timeout_ms: Option<u64>,
    pub keeps_polling: Option<bool>,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct TrackerQueueView {
    pub settings: TrackerQueue,
    pub parallel: u32,
    pub issues: Vec<IssueLink>,
    /// Why the live run cannot use the tracker.
    pub failure: Option<Message>,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct IssueLink {
    pub task: TaskId,
    pub url: String,
    pub run: Option<RunId>,
}

impl IssueImport {
    fn validate(&self) -> Result<(), TrackerQueueError> {
        let claim_timeout_range = MIN_CLAIM_TIMEOUT_SECONDS * SECOND_MS..=MAX_CLAIM_TIMEOUT_HOURS * HOUR_MS;
        if self.label.trim().is_empty() {
            Err(TrackerQueueError::EmptyLabel)
        } else if self.poll_interval_ms.is_some_and(|interval| interval < MIN_POLL_INTERVAL_SECONDS * SECOND_MS) {
            Err(TrackerQueueError::PollIntervalTooShort { min_seconds: MIN_POLL_INTERVAL_SECONDS })
        } else if self.claim_timeout_ms.is_some_and(|timeout| !claim_timeout_range.contains(&timeout)) {
            Err(TrackerQueueError::ClaimTimeoutOutOfRange {
                min_seconds: MIN_CLAIM_TIMEOUT_SECONDS,
                max_hours: MAX_CLAIM_TIMEOUT_HOURS,
            })
        } else {
            Ok(())
        }
    }
}

/// Makes the open issues with `import.label` the run's tasks. It changes nothing unless every page was read.
pub fn import_issues(service: &Service, run: &Run, import: IssueImport) -> Result<Vec<Message>> {
    let ledger = &service.ledger;
    import.validate()?;
    let options = Options {
        parallel: import.parallel,
        on_done: Some(OnDone::PullRequest),
        in_place: Some(false),
        ..Options::default()
    };
    options.validate()?;
    let stored_queue = ledger.find_tracker_queue(run.id)?;
    let stored = stored_queue.as_ref();
    if stored.is_none() {
        let has_started = service.is_run_live(run) || ledger.find_runner_state(run.id)?.is_some();
        if has_started || run.workspace.is_some() || !list_tasks(service, run)?.is_empty() {
            return Err(TrackerQueueError::HasOwnWork.into());
        }
    }
    let requested_repository = import.repository.filter(|name| !name.trim().is_empty());
    let requested_repository = requested_repository.or(stored.and_then(|queue| queue.requested_repository.clone()));
    let connection = Connection::open(service, run, requested_repository.as_deref())?;
    stored.map_or(Ok(()), |queue| connection.check_repository(queue))?;
    let queue = TrackerQueue {
        label: import.label.trim().to_owned(),
        requested_repository,
        repository: connection.repository.to_string(),
        forge_url: connection.forge.get_address().url.clone(),
        claim_holder: stored.map_or_else(|| uuid::Uuid::new_v4().to_string(), |queue| queue.claim_holder.clone()),
        claim_timeout_ms: import
            .claim_timeout_ms
            .unwrap_or(stored.map_or(DEFAULT_CLAIM_TIMEOUT_MS, |queue| queue.claim_timeout_ms)),
        poll_interval_ms: import
            .poll_interval_ms
            .unwrap_or(stored.map_or(DEFAULT_POLL_INTERVAL_MS, |queue| queue.poll_interval_ms)),
        keeps_polling: import.keeps_polling.unwrap_or(stored.is_some_and(|queue| queue.keeps_polling)),
    };
    let filter = IssueFilter { label: Some(&queue.label), max_count: None };
    let listing = connection.forge.list_open_issues(&connection.repository, filter)?;
    ledger.with_transaction(|| {
        ledger.set_tracker_queue(run.id, &queue)?;
        ledger.set_options(run.id, &options.merge_over(ledger.get_options(run.id)?))
    })?;
    let changes = store_listing(service, run, &queue.label, &listing.issues, ListingScope::Complete)?;
    if changes.added_count > 0 {
        reopen_run(service, run)?;
    }
    Ok(changes.describe())
}

/// Returns `None` for a run whose tasks do not come from a tracker.
pub fn find_tracker_queue(service: &Service, run: &Run) -> Result<Option<TrackerQueueView>> {
    let ledger = &service.ledger;
    let Some(settings) = ledger.find_tracker_queue(run.id)? else { return Ok(None) };
    let issues = ledger.list_tracker_issues(run.id)?.into_iter();
    Ok(Some(TrackerQueueView {
        settings,
        parallel: ledger.get_options(run.id)?.get_parallel_count(),
        issues: issues
            .map(|issue| IssueLink { task: issue.task_id, url: issue.url, run: issue.issue_run_id })
            .collect(),
        failure: ledger
            .find_tracker_failure(run.id)?
            .filter(|_| service.is_run_live(run))
            .map(|failure| failure.message),
    }))
}

/// Refuses to add or remove a task manually, which the next poll would undo.
pub fn refuse_tracker_queue(service: &Service, run: &Run) -> Result<()> {
    match service.ledger.find_tracker_queue(run.id)? {
        Some(queue) => Err(TrackerQueueError::ManagedByTracker { label: queue.label }.into()),
        None => Ok(()),
    }
}

//! The process of a tracker's queue: it polls, keeps the claims, and starts and stops the runs of the issues.
//!
//! Each step derives its work from the ledger, so a new coordinator continues wherever the last one died.

mod dispatch;
mod run_control;
mod run_state;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use longrun_goal::{GoalForm, TaskStatus};
use longrun_host::{Cancel, SleepInhibitor, get_unix_time_ms};
use longrun_model::{Cause, Event, Options, RequestedState, Run, RunState, RunStatus, StateRecord};
use longrun_runner::{Observer, ResolvedConfig};
use longrun_store::{BacklogReplica, TrackerQueue};
use longrun_text::{Error, ErrorKind, Message, Result, msg};

use super::caps::sum_totals;
use super::claims::ClaimKeeper;
use super::entry::{Entry, load_entries};
use super::listing::ListingScope;
use super::poller::Poller;
use crate::Service;
use crate::control::StartParameters;
use crate::watch::RunAlertWatcher;
use crate::wizard::GoalFile;

/// The interval between tests of the locks of the active runs.
const LIVENESS_CHECK_INTERVAL: Duration = Duration::from_millis(50);
const STEP_INTERVAL: Duration = Duration::from_secs(1);

/// Why an open task is not started now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Deferral {
    /// Until the next poll.
    HeldByOther,
    /// Until the tracker reports a change.
    HasBlockers,
    /// Until the queue is started again, or the task leaves it.
    Failed,
}

struct Coordinator<'a> {
    service: &'a Service,
    run: Run,
    config: ResolvedConfig,
    queue: TrackerQueue,
    queue_form: GoalForm,
    waits_for_answers: bool,
    observer: Observer<'a>,
    poller: Poller,
    backlog: BacklogReplica,
    deferrals: HashMap<u64, Deferral>,
    /// The number of starts for each issue number and cycle count.
    start_counts: HashMap<(u64, u32), u32>,
    failed_start_count: u32,
    is_paused: bool,
    /// The runs whose exit makes the next step due.
    active_runs: Vec<Run>,
    is_step_due: bool,
    /// Set once the queue must end in this state.
    final_record: Option<StateRecord>,
}

/// Works through the queue in this process, and returns when it has ended. Cancelling stops it and its runs.
pub fn execute_tracker_queue(
    service: &Service,
    run: &Run,
    queue: TrackerQueue,
    start: StartParameters,
    cancel: &Cancel,
    observer: Observer,
) -> Result<RunStatus> {
    let ledger = &service.ledger;
    let queue_form = GoalForm::parse(&GoalFile::open(&run.directory)?.text);
    let (run, config, lock) = longrun_runner::start_coordinator(service, run, start.options)?;
    let _watcher = RunAlertWatcher::start(service, &run);
    let _sleep_inhibitor = SleepInhibitor::acquire();
    let mut coordinator = Coordinator {
        service,
        run: ledger.get_run(run.id)?,
        config,
        queue,
        queue_form,
        waits_for_answers: !start.no_wait,
        observer,
        poller: Poller::default(),
        backlog: BacklogReplica::default(),
        deferrals: HashMap::new(),
        start_counts: HashMap::new(),
        failed_start_count: 0,
        is_paused: false,
        active_runs: Vec::new(),
        is_step_due: true,
        final_record: None,
    };
    let result = coordinator.run_loop(cancel);
    let final_record = result.clone().unwrap_or_else(|error| build_blocked_record(Cause::Error, error.message));
    let suspension = coordinator.suspend_all_runs();
    coordinator.store_final_record(&final_record)?;
    drop(lock);
    match result.and(suspension) {
        Err(error) if error.kind == ErrorKind::Internal => Err(error),
        _ => Ok(service.get_status(&ledger.get_run(run.id)?)),
    }
}

fn build_blocked_record(cause: Cause, reason: Message) -> StateRecord {
    StateRecord::new(RunState::Blocked, get_unix_time_ms()).with_cause(cause, reason)
}

impl Coordinator<'_> {
    /// Returns the state in which the queue ends.
    fn run_loop(&mut self, cancel: &Cancel) -> Result<StateRecord> {
        let mut last_step_at = Instant::now();
        for text in &self.config.goal.permissions {
            self.add_event(Event::from_info(msg!("run-permission", text = text)))?;
        }
        loop {
            let requested_state = self.service.ledger.get_requested_state(self.run.id)?;
            if cancel.is_cancelled() || requested_state == RequestedState::Stopped {
                return Ok(StateRecord::new(RunState::Stopped, get_unix_time_ms()));
            }
            self.set_paused(requested_state == RequestedState::Paused)?;
            let has_exited_run = self.active_runs.iter().any(|run| !self.service.is_run_live(run));
            if std::mem::take(&mut self.is_step_due) || has_exited_run || last_step_at.elapsed() >= STEP_INTERVAL {
                if let Some(record) = self.perform_step()? {
                    return Ok(record);
                }
                last_step_at = Instant::now();
            }
            std::thread::sleep(LIVENESS_CHECK_INTERVAL);
        }
    }

    fn perform_step(&mut self) -> Result<Option<StateRecord>> {
        self.reload_settings()?;
        let is_poll_due = self.poller.is_due();
        let mut tracker_result = if is_poll_due { self.poll_tracker() } else { Ok(()) };
        let mut entries = self.load_entries()?;
        for entry in entries.iter().filter(|entry| entry.task.is_none()) {
            self.deferrals.remove(&entry.record.number);
        }
        self.update_totals(&mut entries, is_poll_due)?;
        entries.iter_mut().try_for_each(|entry| self.settle_task(entry))?;
        self.forward_notes(&entries)?;
        let reached_cap = self.enforce_caps(&mut entries)?;
        if tracker_result.is_ok() && (is_poll_due || self.poller.outage.is_none()) {
            let may_start = reached_cap.is_none()
                && self.final_record.is_none()
                && !self.is_paused
                && self.find_pending_start_time().is_none();
            tracker_result = self.maintain_claims(&mut entries);
            if tracker_result.is_ok() && may_start {
                tracker_result = self.start_issues(&mut entries);
            }
            self.poller.outage = self.poller.outage.take().filter(|_| tracker_result.is_err());
        }
        if let Err(error) = tracker_result {
            self.record_tracker_failure(error)?;
        }
        let active_entries = entries.iter().filter(|entry| entry.is_active());
        self.active_runs = active_entries.filter_map(|entry| entry.run.clone()).collect();
        self.update_state(&entries, reached_cap, is_poll_due)
    }

    fn find_pending_start_time(&self) -> Option<i64> {
        self.config.start_at.clone().ok().flatten().filter(|&time| time > get_unix_time_ms())
    }

    /// Follows `longrun set` and a repeated import.
    fn reload_settings(&mut self) -> Result<()> {
        let ledger = &self.service.ledger;
        if ledger.get_options(self.run.id)? != self.config.user_options {
            let mut config = ResolvedConfig::load(self.service, &self.run, Options::default())?;
            if config.options.stop_by == self.config.options.stop_by {
                config.caps.stop_at = self.config.caps.stop_at;
            }
            config.save_options(ledger, &self.run)?;
            self.config = config;
        }
        if let Some(queue) = ledger.find_tracker_queue(self.run.id)?.filter(|queue| *queue != self.queue) {
            self.queue = queue;
            self.poller.request_poll(ListingScope::Complete);
        }
        Ok(())
    }

    fn load_entries(&mut self) -> Result<Vec<Entry>> {
        self.service.ledger.refresh_backlog(self.run.id, &mut self.backlog)?;
        load_entries(self.service, &self.run, &self.backlog.backlog.clone().unwrap_or_default())
    }

    fn poll_tracker(&mut self) -> Result<()> {
        let result = self.poller.poll_tracker(self.service, &self.run, &self.queue)?;
        self.deferrals.retain(|_, deferral| match deferral {
            Deferral::HeldByOther => false,
            Deferral::HasBlockers => !result.has_activity,
            Deferral::Failed => true,
        });
        result.changes.describe().into_iter().try_for_each(|message| self.add_event(Event::from_info(message)))
    }

    fn record_tracker_failure(&mut self, error: Error) -> Result<()> {
        if error.kind == ErrorKind::Internal {
            return Err(error);
        }
        if self.poller.outage.is_none() {
            self.add_event(Event::from_warning(error.message.clone()))?;
        }
        self.poller.record_failure(&error);
        Ok(())
    }

    /// Storing the totals also records activity, so with `is_forced` a long turn does not make the queue look idle.
    fn update_totals(&mut self, entries: &mut [Entry], is_forced: bool) -> Result<()> {
        let ledger = &self.service.ledger;
        for entry in entries.iter_mut() {
            if let Some(run) = entry.run.as_ref().filter(|run| run.totals != entry.record.totals) {
                ledger.set_tracker_issue_totals(self.run.id, entry.record.number, &run.totals)?;
                entry.record.totals = run.totals.clone();
            }
        }
        let totals = sum_totals(entries.iter().map(|entry| &entry.record.totals));
        if totals != self.run.totals || (is_forced && !self.active_runs.is_empty()) {
            ledger.set_totals(self.run.id, &totals)?;
            self.run.totals = totals;
        }
        Ok(())
    }

    fn maintain_claims(&mut self, entries: &mut [Entry]) -> Result<()> {
        let Some(connection) = self.poller.get_connection() else { return Ok(()) };
        let keeper =
            ClaimKeeper { service: self.service, queue_run: &self.run, queue: &self.queue, connection: &connection };
        for entry in entries {
            if !keeper.maintain_claim(entry)? {
                self.requeue_task(entry)?;
                self.add_event(Event::from_warning(msg!("tracker-claim-lost", task = &entry.record.task_id)))?;
            }
        }
        Ok(())
    }

    fn set_task_status(&self, entry: &mut Entry, status: TaskStatus, evidence: &Message) -> Result<()> {
        entry.set_task_status(self.service, &self.run, status, &evidence.render(self.config.goal.lang))
    }

    fn add_event(&self, event: Event) -> Result<()> {
        self.service.ledger.add_event(self.run.id, 0, &event)?;
        (self.observer)(&self.run, 0, &event);
        Ok(())
    }
}

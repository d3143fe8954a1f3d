//! Follows the runs of a queue's issues, and passes its stops, pauses and notes on to them.

use longrun_goal::TaskStatus;
use longrun_host::get_unix_time_ms;
use longrun_model::{Cap, Cause, Event, GateFilter, RequestedState, RunState, Severity, StateRecord};
use longrun_text::{Result, msg};

use super::Coordinator;
use crate::control;
use crate::tracker_queue::decisions::{TaskChange, select_task_change};
use crate::tracker_queue::entry::Entry;

/// A run that is started this many times without finishing a cycle is blocked.
const MAX_START_COUNT_PER_CYCLE: u32 = 5;

impl Coordinator<'_> {
    /// Updates the task of `entry` from the state of its run.
    pub(super) fn settle_task(&mut self, entry: &mut Entry) -> Result<()> {
        let Some(change) = select_task_change(entry.get_facts()) else { return Ok(()) };
        let task_id = entry.record.task_id.clone();
        let StateRecord { state, cause, reason, .. } = entry.state_record.clone();
        let run_directory = entry.run.as_ref().map(|run| run.get_relative_directory().to_string()).unwrap_or_default();
        let start_count = self.start_counts.get(&(entry.record.number, entry.record.totals.cycles));
        let is_restart_loop = entry.is_active() && start_count.is_some_and(|&count| count >= MAX_START_COUNT_PER_CYCLE);
        match change {
            TaskChange::Adopt => entry.set_task_status(self.service, &self.run, TaskStatus::Doing, &run_directory),
            TaskChange::Complete => {
                let url = entry.pull_request_url.clone().unwrap_or_default();
                entry.set_task_status(self.service, &self.run, TaskStatus::Done, &url)?;
                let message = msg!("tracker-published", task = &task_id, url = url);
                self.add_event(Event::Notice { severity: Severity::Success, message })
            }
            TaskChange::StopRun => {
                entry.run.iter().try_for_each(|run| control::stop_run(self.service, run).map(drop))?;
                self.add_event(Event::from_info(msg!("tracker-withdrawn", task = &task_id, run = run_directory)))
            }
            TaskChange::Requeue if !is_restart_loop => {
                // The account and its quota are those of every other issue too.
                if matches!(cause, Some(Cause::Account | Cause::Cap { cap: Cap::Quota })) {
                    self.final_record = Some(StateRecord { since: get_unix_time_ms(), ..entry.state_record.clone() });
                }
                self.requeue_task(entry)
            }
            TaskChange::Requeue | TaskChange::Block => {
                let reason = reason.unwrap_or_else(|| state.describe());
                let message = msg!("tracker-run-ended", run = run_directory, reason = reason);
                self.set_task_status(entry, TaskStatus::Blocked, &message)?;
                self.add_event(Event::from_warning(message))
            }
        }
    }

    /// Reopens the task, then stops its run. In the other order a crash would leave a run that the user seems to have
    /// stopped. The run's own cap or account alert ends, because the queue reports that cause.
    pub(super) fn requeue_task(&self, entry: &mut Entry) -> Result<()> {
        let ledger = &self.service.ledger;
        entry.set_task_status(self.service, &self.run, TaskStatus::Open, "")?;
        let Some(run) = &entry.run else { return Ok(()) };
        if std::mem::take(&mut entry.is_live) {
            control::stop_run(self.service, run)?;
        } else if matches!(entry.state_record.cause, Some(Cause::Cap { .. } | Cause::Account)) {
            ledger.with_transaction(|| {
                ledger.withdraw_gates(run.id, &GateFilter::Caps)?;
                ledger.set_state_record(run.id, &StateRecord::new(RunState::Stopped, get_unix_time_ms()))
            })?;
        }
        Ok(())
    }

    /// Requeues every entry in `entries`, with their runs stopping at the same time.
    fn suspend_runs<'e>(&self, entries: impl Iterator<Item = &'e mut Entry>) -> Result<()> {
        let mut entries: Vec<_> = entries.collect();
        for entry in &mut entries {
            entry.set_task_status(self.service, &self.run, TaskStatus::Open, "")?;
            if let Some(run) = entry.run.as_ref().filter(|_| entry.is_live) {
                self.service.ledger.set_requested_state(run.id, RequestedState::Stopped)?;
            }
        }
        entries.into_iter().try_for_each(|entry| self.requeue_task(entry))
    }

    /// The claims are left to expire, so that this queue can resume its work before another machine repeats it.
    pub(super) fn suspend_all_runs(&mut self) -> Result<()> {
        let mut entries = self.load_entries()?;
        self.suspend_runs(entries.iter_mut().filter(|entry| entry.is_active()))?;
        let mut entries = self.load_entries()?;
        self.update_totals(&mut entries, false)
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) -> Result<()> {
        if std::mem::replace(&mut self.is_paused, is_paused) == is_paused {
            return Ok(());
        }
        self.is_step_due = true;
        let state = if is_paused { RequestedState::Paused } else { RequestedState::Running };
        self.active_runs.iter().try_for_each(|run| self.service.ledger.set_requested_state(run.id, state))
    }

    /// Passes the user's notes to the runs in progress. With none in progress, the notes wait.
    pub(super) fn forward_notes(&self, entries: &[Entry]) -> Result<()> {
        let ledger = &self.service.ledger;
        let runs: Vec<_> =
            entries.iter().filter(|entry| entry.is_active()).filter_map(|entry| entry.run.as_ref()).collect();
        for note in ledger.list_notes(self.run.id)?.into_iter().filter(|_| !runs.is_empty()) {
            ledger.with_transaction(|| {
                runs.iter().try_for_each(|run| ledger.add_note(run.id, &note.text))?;
                ledger.remove_note(note.id)
            })?;
            self.add_event(Event::Note { text: note.text })?;
        }
        Ok(())
    }

    /// Returns the shared cap that is reached. A run that has reached its own cap too is left to prove its last cycle.
    pub(super) fn enforce_caps(&self, entries: &mut [Entry]) -> Result<Option<Cap>> {
        let now = get_unix_time_ms();
        let caps = &self.config.caps;
        let Some(cap) = caps.find_reached_in_turn(&self.run.totals, None, now) else {
            return Ok(caps.find_reached(&self.run.totals, None, now));
        };
        let mut overspending_entries = Vec::new();
        for entry in entries.iter_mut().filter(|entry| entry.is_active()) {
            let Some(run) = &entry.run else { continue };
            let config = self.service.ledger.find_effective_config(run.id)?;
            if config.is_none_or(|config| config.caps.find_reached_in_turn(&run.totals, None, now).is_none()) {
                overspending_entries.push(entry);
            }
        }
        self.suspend_runs(overspending_entries.into_iter()).map(|()| Some(cap))
    }
}

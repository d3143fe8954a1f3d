//! Derives the state of a queue's own run from its issues.

use std::collections::HashSet;

use jiff::tz::TimeZone;
use longrun_goal::TaskStatus;
use longrun_host::get_unix_time_ms;
use longrun_model::time::format_local_time;
use longrun_model::{Cap, Cause, GateSubject, RunState, StateRecord, format_path_list};
use longrun_text::{Result, msg};

use super::{Coordinator, Deferral, build_blocked_record};
use crate::tracker_queue::entry::Entry;
use crate::tracker_queue::listing::ListingScope;

impl Coordinator<'_> {
    /// Stores the state of the live queue, or returns the state in which it ends.
    pub(super) fn update_state(
        &mut self,
        entries: &[Entry],
        reached_cap: Option<Cap>,
        has_polled: bool,
    ) -> Result<Option<StateRecord>> {
        let record = self.select_state(entries, reached_cap);
        // An issue may have been labelled since the last poll.
        if matches!((record.state, record.cause), (RunState::Done, _) | (RunState::Blocked, Some(Cause::Tasks)))
            && !has_polled
        {
            self.poller.request_poll(ListingScope::Changes);
            self.is_step_due = true;
            return Ok(None);
        }
        if !record.state.is_live() {
            return Ok(Some(record));
        }
        let ledger = &self.service.ledger;
        let outage = self.poller.outage.as_ref().filter(|outage| outage.needs_alert());
        ledger.set_tracker_failure(self.run.id, outage.map(|outage| &outage.failure))?;
        if (StateRecord { since: record.since, ..self.run.state_record.clone() }) != record {
            ledger.set_state_record(self.run.id, &record)?;
            self.run.state_record = record;
        }
        Ok(None)
    }

    fn select_state(&self, entries: &[Entry], reached_cap: Option<Cap>) -> StateRecord {
        let create = |state| StateRecord::new(state, get_unix_time_ms());
        let wait = |cause, reason| create(RunState::Waiting).with_cause(cause, reason);
        let mut active_entries = entries.iter().filter(|entry| entry.is_active()).peekable();
        let tasks = self.backlog.backlog.iter().flat_map(|backlog| &backlog.tasks);
        let done_entries = entries.iter().filter(|entry| entry.get_task_status() == Some(TaskStatus::Done));
        let done_ids: HashSet<_> = done_entries.map(|entry| &entry.record.task_id).collect();
        let unfinished_ids: Vec<_> = tasks.map(|task| &task.id).filter(|id| !done_ids.contains(id)).collect();
        let has_open_task = entries.iter().any(|entry| entry.get_task_status() == Some(TaskStatus::Open));
        let has_deferral = |expected| self.deferrals.values().any(|deferral| *deferral == expected);
        if let Some(record) = &self.final_record {
            record.clone()
        } else if self.is_paused {
            create(RunState::Paused)
        } else if let Some(first_entry) = active_entries.peek().copied() {
            let StateRecord { reason, until, .. } = first_entry.state_record.clone();
            if active_entries.all(|entry| entry.state_record.state == RunState::Waiting) {
                StateRecord { cause: Some(Cause::Tasks), reason, until, ..create(RunState::Waiting) }
            } else {
                create(RunState::Running)
            }
        } else if let Some(time) = self.find_pending_start_time() {
            let reason = msg!("schedule-starts-at", time = format_local_time(time, &TimeZone::system()));
            StateRecord { until: Some(time), ..wait(Cause::StartTime, reason) }
        } else if let Some(cap) = reached_cap.filter(|_| has_open_task || self.queue.keeps_polling) {
            create(RunState::Capped).with_cause(Cause::Cap { cap }, self.config.caps.describe(cap))
        } else if let Some(outage) = &self.poller.outage {
            let state = if outage.is_transient { RunState::Waiting } else { RunState::Blocked };
            create(state).with_cause(Cause::Outage, outage.failure.message.clone())
        } else if self.is_step_due || !self.list_startable_indexes(entries).is_empty() {
            self.run.state_record.clone()
        } else if has_deferral(Deferral::HeldByOther) {
            wait(Cause::Scheduled, msg!("tracker-waiting-for-others"))
        } else if self.waits_for_answers && entries.iter().any(|entry| entry.task.is_some() && entry.has_open_gate) {
            wait(Cause::Tasks, msg!("run-needs-answer"))
        } else if self.queue.keeps_polling {
            wait(Cause::Scheduled, msg!("tracker-waiting-for-issues", label = &self.queue.label))
        } else if unfinished_ids.is_empty() {
            create(RunState::Done).with_reason(msg!("tracker-done", label = &self.queue.label))
        } else {
            let reason = msg!("tracker-stuck", count = unfinished_ids.len(), tasks = format_path_list(&unfinished_ids));
            build_blocked_record(Cause::Tasks, reason)
        }
    }

    pub(super) fn store_final_record(&self, record: &StateRecord) -> Result<()> {
        let ledger = &self.service.ledger;
        ledger.with_transaction(|| {
            if let Some(Cause::Cap { cap }) = record.cause {
                ledger.add_gate(self.run.id, &GateSubject::from_cap(cap, &self.config.caps, &self.run.totals))?;
            }
            ledger.set_tracker_failure(self.run.id, None)?;
            ledger.set_state_record(self.run.id, record)
        })
    }
}

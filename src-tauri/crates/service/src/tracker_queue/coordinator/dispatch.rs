//! Selects the issues for a queue's free slots, and records how each start went.

use std::collections::{HashMap, HashSet};

use longrun_goal::TaskStatus;
use longrun_model::{Cause, Event, Options, RunTotals};
use longrun_text::{Error, Result, msg};

use super::{Coordinator, Deferral, build_blocked_record};
use crate::tracker_queue::caps::{build_issue_options, divide_cycles};
use crate::tracker_queue::claims::ClaimKeeper;
use crate::tracker_queue::entry::Entry;
use crate::tracker_queue::issue_runs::{IssueStarter, StartOutcome};
use crate::tracker_queue::listing::ListingScope;

/// After this many consecutive failed starts the cause is taken to be common to all issues.
const MAX_FAILED_START_COUNT: u32 = 3;

impl Coordinator<'_> {
    /// Lists the indexes of the open tasks that could start now. A task waits for the issues that it depends on to be
    /// closed, because an open pull request is not yet in the code that it would start from.
    pub(super) fn list_startable_indexes(&self, entries: &[Entry]) -> Vec<usize> {
        let open_entries = entries.iter().filter(|entry| entry.record.is_open);
        let open_numbers: HashSet<u64> = open_entries.map(|entry| entry.record.number).collect();
        let is_startable = |entry: &Entry| {
            entry.task.as_ref().is_some_and(|task| {
                task.status == TaskStatus::Open
                    && !self.deferrals.contains_key(&entry.record.number)
                    && task.depends_on.iter().all(|&number| !open_numbers.contains(&u64::from(number)))
            })
        };
        (0..entries.len()).filter(|&index| is_startable(&entries[index])).collect()
    }

    /// Fills the free slots. The starts are concurrent, because each waits for the tracker and for a workspace.
    pub(super) fn start_issues(&mut self, entries: &mut [Entry]) -> Result<()> {
        let Some(connection) = self.poller.get_connection() else { return Ok(()) };
        let mut free_slot_count = self.config.options.get_parallel_count();
        let mut free_cycle_count = self.config.caps.cycles.saturating_sub(self.run.totals.cycles);
        for run in entries.iter().filter(|entry| entry.is_active()).filter_map(|entry| entry.run.as_ref()) {
            let max_cycles = self.service.ledger.get_options(run.id)?.max_cycles.unwrap_or_default();
            free_cycle_count = free_cycle_count.saturating_sub(max_cycles.saturating_sub(run.totals.cycles));
            free_slot_count = free_slot_count.saturating_sub(1);
        }
        let indexes = self.list_startable_indexes(entries);
        let shares = divide_cycles(free_cycle_count, free_slot_count.min(indexes.len() as u32));
        let shares_by_index: HashMap<usize, u32> = indexes.into_iter().zip(shares).collect();
        let starter = &IssueStarter {
            claim_keeper: ClaimKeeper {
                service: self.service,
                queue_run: &self.run,
                queue: &self.queue,
                connection: &connection,
            },
            queue_form: &self.queue_form,
            lang: self.config.goal.lang,
        };
        let queue_options = Options { agent: Some(self.config.agent.clone()), ..self.config.options.clone() };
        let build_options = |issue_totals: &RunTotals, cycle_share: u32| {
            build_issue_options(&queue_options, &self.config.caps, &self.run.totals, issue_totals, cycle_share)
        };
        let results: Vec<_> = std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (index, entry) in entries.iter_mut().enumerate() {
                let Some(&share) = shares_by_index.get(&index) else { continue };
                let options = build_options(&entry.record.totals, share);
                threads.push((index, scope.spawn(move || starter.start_issue(entry, options))));
            }
            let create_panic_error = |_| Err(Error::internal("the thread that starts an issue's run panicked"));
            threads
                .into_iter()
                .map(|(index, thread)| (index, thread.join().unwrap_or_else(create_panic_error)))
                .collect()
        });
        let mut first_error = None;
        for (index, result) in results {
            match result {
                Ok(outcome) => self.record_start(&mut entries[index], outcome)?,
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(()), Err)
    }

    fn record_start(&mut self, entry: &mut Entry, outcome: StartOutcome) -> Result<()> {
        let number = entry.record.number;
        self.is_step_due = true;
        let (deferral, message) = match outcome {
            StartOutcome::Started => {
                self.failed_start_count = 0;
                *self.start_counts.entry((number, entry.record.totals.cycles)).or_default() += 1;
                let title = entry.task.as_ref().map(|task| task.title.clone()).unwrap_or_default();
                return self.add_event(Event::from_info(msg!(
                    "queue-taken",
                    task = &entry.record.task_id,
                    title = title
                )));
            }
            StartOutcome::Completed => {
                return self.set_task_status(entry, TaskStatus::Done, &msg!("tracker-done-elsewhere"));
            }
            StartOutcome::Withdrawn => {
                // If the listing still has the issue, the deferral keeps it from being tried in a loop.
                self.deferrals.insert(number, Deferral::Failed);
                self.poller.request_poll(ListingScope::Complete);
                return Ok(());
            }
            StartOutcome::HeldByOther => (Deferral::HeldByOther, msg!("tracker-held")),
            StartOutcome::HasBlockers(message) => (Deferral::HasBlockers, message),
            StartOutcome::Failed(reason) => {
                let message = msg!("tracker-start-failed", task = &entry.record.task_id, reason = reason.clone());
                self.add_event(Event::from_warning(message.clone()))?;
                self.failed_start_count += 1;
                if self.failed_start_count >= MAX_FAILED_START_COUNT {
                    self.final_record = Some(build_blocked_record(Cause::Error, reason));
                }
                (Deferral::Failed, message)
            }
        };
        self.deferrals.insert(number, deferral);
        self.set_task_status(entry, TaskStatus::Open, &message)
    }
}

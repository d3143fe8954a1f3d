//! [`Entry`]: what the ledger holds about one issue of a queue.

use std::collections::HashMap;

use longrun_forge::Claim;
use longrun_goal::TaskStatus;
use longrun_host::get_unix_time_ms;
use longrun_model::{Backlog, Cause, QueuedTask, Run, RunState, StateRecord};
use longrun_runner::task_files::set_task_status;
use longrun_store::TrackerIssue;
use longrun_text::{Result, collapse_whitespace};

use super::decisions::IssueFacts;
use crate::Service;

/// An answer can resume its run itself. The coordinator leaves it this long to do so.
const ANSWER_RESUME_DELAY_MS: i64 = 5000;

pub(super) struct Entry {
    pub record: TrackerIssue,
    /// `None` for an issue that has left the queue.
    pub task: Option<QueuedTask>,
    pub run: Option<Run>,
    /// The state of `run`, which accounts for a crash.
    pub state_record: StateRecord,
    /// A process holds the lock of `run`.
    pub is_live: bool,
    pub pull_request_url: Option<String>,
    pub has_open_gate: bool,
    is_gate_answered: bool,
}

/// Loads the entries in the order of work. Those without a task are last.
pub(super) fn load_entries(service: &Service, queue_run: &Run, backlog: &Backlog) -> Result<Vec<Entry>> {
    let indexes: HashMap<_, _> = backlog.tasks.iter().enumerate().map(|(index, task)| (&task.id, index)).collect();
    let mut records = service.ledger.list_tracker_issues(queue_run.id)?;
    records.sort_by_cached_key(|record| indexes.get(&record.task_id).copied().unwrap_or(usize::MAX));
    let load = |record: TrackerIssue| {
        let task = indexes.get(&record.task_id).map(|&index| backlog.tasks[index].clone());
        Entry::load(service, record, task)
    };
    records.into_iter().map(load).collect()
}

pub(super) fn find_pull_request_url(service: &Service, record: &TrackerIssue) -> Result<Option<String>> {
    let Some(run_id) = record.issue_run_id else { return Ok(None) };
    Ok(service.ledger.find_publication(run_id)?.and_then(|publication| publication.pull_request).map(|link| link.url))
}

impl Entry {
    fn load(service: &Service, record: TrackerIssue, task: Option<QueuedTask>) -> Result<Self> {
        let ledger = &service.ledger;
        let mut entry = Self {
            record,
            task,
            run: None,
            state_record: StateRecord::default(),
            is_live: false,
            pull_request_url: None,
            has_open_gate: false,
            is_gate_answered: false,
        };
        let Some(run_id) = entry.record.issue_run_id else { return Ok(entry) };
        let mut run = ledger.get_run(run_id)?;
        entry.state_record = run.state_record.clone();
        if entry.get_task_status() != Some(TaskStatus::Done) || entry.record.claim.is_some() {
            // The lock is tested first: once it is free, the ledger has everything that the runner wrote.
            entry.is_live = service.is_run_live(&run);
            run = ledger.get_run(run_id)?;
            entry.state_record = service.get_status(&run).state_record;
            entry.is_live |= entry.state_record.state.is_live();
            entry.pull_request_url = find_pull_request_url(service, &entry.record)?;
        }
        if (entry.state_record.state, entry.state_record.cause) == (RunState::Blocked, Some(Cause::Gate)) {
            let gates = ledger.list_pending_gates(run_id)?;
            let answer_times = gates.iter().filter_map(|gate| Some(gate.answer.as_ref()?.time));
            entry.has_open_gate = !gates.is_empty();
            entry.is_gate_answered = answer_times.max().is_some_and(|time| {
                time >= entry.state_record.since && get_unix_time_ms() - time >= ANSWER_RESUME_DELAY_MS
            });
        }
        Ok(Self { run: Some(run), ..entry })
    }

    pub fn get_task_status(&self) -> Option<TaskStatus> {
        self.task.as_ref().map(|task| task.status)
    }

    /// Whether its run occupies one of the queue's parallel slots.
    pub fn is_active(&self) -> bool {
        self.get_task_status() == Some(TaskStatus::Doing)
    }

    pub fn get_claim(&self) -> Option<Claim> {
        serde_json::from_value(self.record.claim.clone()?).ok()
    }

    pub fn get_facts(&self) -> IssueFacts {
        IssueFacts {
            task_status: self.get_task_status(),
            state: self.state_record.state,
            cause: self.state_record.cause,
            is_live: self.is_live,
            cycle_count: self.record.totals.cycles,
            has_claim: self.record.claim.is_some(),
            has_pull_request: self.pull_request_url.is_some(),
            is_gate_answered: self.is_gate_answered,
        }
    }

    /// Writes the task's status and evidence to the ledger and to its file, if they differ.
    pub fn set_task_status(
        &mut self,
        service: &Service,
        queue_run: &Run,
        status: TaskStatus,
        evidence: &str,
    ) -> Result<()> {
        let evidence = collapse_whitespace(evidence);
        let Some(task) = self.task.as_mut().filter(|task| task.status != status || task.evidence != evidence) else {
            return Ok(());
        };
        set_task_status(&service.ledger, queue_run, &task.id, status, &evidence)?;
        task.status = status;
        task.evidence = evidence;
        Ok(())
    }

    pub fn set_claim(&mut self, service: &Service, queue_run: &Run, claim: Option<&Claim>) -> Result<()> {
        self.record.claim = claim.map(|claim| serde_json::json!(claim));
        service.ledger.set_tracker_issue_claim(queue_run.id, self.record.number, claim)
    }
}

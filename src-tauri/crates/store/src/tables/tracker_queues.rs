//! The tables `tracker_queues` and `tracker_issues`.

use longrun_model::{RunId, RunTotals, TaskId};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::columns::{Json, read_json, read_text};
use crate::connection::Ledger;

/// What makes a run's tasks those of a tracker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct TrackerQueue {
    pub label: String,
    /// The repository or team as the user named it. `None` selects that of the project's remote.
    pub requested_repository: Option<String>,
    /// The repository or team that the issue numbers belong to.
    pub repository: String,
    pub forge_url: String,
    /// Identifies this queue in its claims.
    pub claim_holder: String,
    pub claim_timeout_ms: u64,
    pub poll_interval_ms: u64,
    /// The run waits for new issues when none is left.
    pub keeps_polling: bool,
}

/// A failure to use the tracker that the user must know of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TrackerFailure {
    pub message: Message,
    pub since: i64,
}

/// An issue that is a task of a queue, or was one and has a run.
#[derive(Debug, Clone, PartialEq)]
pub struct TrackerIssue {
    pub number: u64,
    pub task_id: TaskId,
    pub url: String,
    /// Lower is more urgent.
    pub priority: u8,
    pub created_at: i64,
    /// The issue is open and has the queue's label.
    pub is_open: bool,
    /// The run that works on the issue.
    pub issue_run_id: Option<RunId>,
    /// This queue's claim, until it is completed or released.
    pub claim: Option<serde_json::Value>,
    /// What the issue's run has spent. It outlives that run, so that removing the run raises no cap.
    pub totals: RunTotals,
}

impl Ledger {
    pub fn find_tracker_queue(&self, run_id: RunId) -> Result<Option<TrackerQueue>> {
        self.query_run_json("SELECT settings FROM tracker_queues WHERE run_id = ?", run_id)
    }

    pub fn set_tracker_queue(&self, run_id: RunId, queue: &TrackerQueue) -> Result<()> {
        let sql = "INSERT INTO tracker_queues VALUES (?1, ?2, 'null') ON CONFLICT DO UPDATE SET settings = ?2";
        self.execute(sql, (run_id.0, Json(queue)))
    }

    pub fn find_tracker_failure(&self, run_id: RunId) -> Result<Option<TrackerFailure>> {
        Ok(self.query_run_json("SELECT failure FROM tracker_queues WHERE run_id = ?", run_id)?.flatten())
    }

    pub fn set_tracker_failure(&self, run_id: RunId, failure: Option<&TrackerFailure>) -> Result<()> {
        self.execute(
            "UPDATE tracker_queues SET failure = ?2 WHERE run_id = ?1 AND failure != ?2",
            (run_id.0, Json(failure)),
        )
    }

    pub fn list_tracker_issues(&self, run_id: RunId) -> Result<Vec<TrackerIssue>> {
        let sql = "SELECT number, task_id, url, priority, created_at, is_open, issue_run_id, claim, totals
                   FROM tracker_issues WHERE run_id = ? ORDER BY number";
        self.query_all(sql, [run_id.0], |row| {
            Ok(TrackerIssue {
                number: row.get(0)?,
                task_id: read_text(row, 1)?,
                url: row.get(2)?,
                priority: row.get(3)?,
                created_at: row.get(4)?,
                is_open: row.get(5)?,
                issue_run_id: row.get::<_, Option<_>>(6)?.map(RunId),
                claim: read_json(row, 7)?,
                totals: read_json(row, 8)?,
            })
        })
    }

    /// Writes what the tracker reports. The run, the claim and the totals have setters of their own.
    pub fn put_tracker_issue(&self, run_id: RunId, issue: &TrackerIssue) -> Result<()> {
        let sql = "INSERT INTO tracker_issues VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL, 'null', ?8)
                   ON CONFLICT DO UPDATE SET task_id = ?3, url = ?4, priority = ?5, created_at = ?6, is_open = ?7";
        let TrackerIssue { number, task_id, url, priority, created_at, is_open, totals, .. } = issue;
        self.execute(sql, (run_id.0, number, task_id.as_str(), url, priority, created_at, is_open, Json(totals)))
    }

    pub fn set_tracker_issue_run(&self, run_id: RunId, number: u64, issue_run_id: RunId) -> Result<()> {
        let sql = "UPDATE tracker_issues SET issue_run_id = ? WHERE run_id = ? AND number = ?";
        self.with_transaction(|| self.execute(sql, (issue_run_id.0, run_id.0, number)))
    }

    pub fn set_tracker_issue_claim(&self, run_id: RunId, number: u64, claim: Option<&impl Serialize>) -> Result<()> {
        let sql = "UPDATE tracker_issues SET claim = ? WHERE run_id = ? AND number = ?";
        self.execute(sql, (Json(claim), run_id.0, number))
    }

    pub fn set_tracker_issue_totals(&self, run_id: RunId, number: u64, totals: &RunTotals) -> Result<()> {
        let sql = "UPDATE tracker_issues SET totals = ? WHERE run_id = ? AND number = ?";
        self.execute(sql, (Json(totals), run_id.0, number))
    }
}

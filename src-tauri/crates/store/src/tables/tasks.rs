//! The tables `queues` and `tasks`.

use std::collections::HashMap;
use std::sync::Arc;

use longrun_model::{Backlog, QueuedTask, RunId, TaskId, TaskUpdate};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, Text, read_json, read_text};
use crate::connection::Ledger;

const AGENT_SOURCE: &str = "agent";
const USER_SOURCE: &str = "user";
const SELECT: &str = "SELECT id, title, text, status, evidence, depends_on, source, failed_attempt_count,
    is_awaiting_sign_off, last_written_text, position, revision FROM tasks WHERE run_id = ?";

/// A copy of a run's backlog, which [`Ledger::refresh_backlog`] updates by reading only the rows that have changed.
#[derive(Default)]
pub struct BacklogReplica {
    /// `None` for a run that is no queue.
    pub backlog: Option<Arc<Backlog>>,
    /// The `revision` of each task's row, by position.
    pub task_revisions: Vec<i64>,
    pub removal_count: u64,
    latest_revision: i64,
}

/// Returns the task and its position.
fn read_task(row: &Row) -> rusqlite::Result<(QueuedTask, usize)> {
    let task = QueuedTask {
        id: read_text(row, 0)?,
        title: row.get(1)?,
        text: row.get(2)?,
        status: read_text(row, 3)?,
        evidence: row.get(4)?,
        depends_on: read_json(row, 5)?,
        by_agent: row.get::<_, String>(6)? == AGENT_SOURCE,
        failed_attempt_count: row.get(7)?,
        awaiting_sign_off: row.get(8)?,
        last_written_text: row.get(9)?,
    };
    Ok((task, row.get(10)?))
}

impl Ledger {
    /// Returns `None` for a run that is no queue.
    pub fn find_backlog(&self, run_id: RunId) -> Result<Option<Backlog>> {
        let sql = "SELECT agent_task_count FROM queues WHERE run_id = ?";
        let Some(agent_task_count) = self.query_optional(sql, [run_id.0], |row| row.get(0))? else { return Ok(None) };
        let sql = format!("{SELECT} ORDER BY position");
        let tasks = self.query_all(&sql, [run_id.0], |row| read_task(row).map(|(task, _)| task))?;
        Ok(Some(Backlog { tasks, agent_task_count }))
    }

    pub fn find_task(&self, run_id: RunId, task_id: &TaskId) -> Result<Option<QueuedTask>> {
        let row = self.query_optional(&format!("{SELECT} AND id = ?"), (run_id.0, task_id.as_str()), read_task)?;
        Ok(row.map(|(task, _)| task))
    }

    /// Brings `replica` up to date. Its `Arc` stays the same if nothing has changed.
    pub fn refresh_backlog(&self, run_id: RunId, replica: &mut BacklogReplica) -> Result<()> {
        self.with_unsynced_transaction(|| {
            let sql = "SELECT agent_task_count, removal_count FROM queues WHERE run_id = ?";
            let counts = self.query_optional(sql, [run_id.0], |row| <(u32, u64)>::try_from(row))?;
            let Some((agent_task_count, removal_count)) = counts else { return Ok(()) };
            if replica.backlog.is_none() || replica.removal_count != removal_count {
                *replica = BacklogReplica { removal_count, latest_revision: -1, ..BacklogReplica::default() };
            }
            let read_row = |row: &Row| Ok((read_task(row)?, row.get::<_, i64>(11)?));
            let sql = format!("{SELECT} AND revision > ?");
            let mut rows: Vec<_> = self.query_all(&sql, (run_id.0, replica.latest_revision), read_row)?;
            let backlog = replica.backlog.get_or_insert_default();
            if rows.is_empty() && backlog.agent_task_count == agent_task_count {
                return Ok(());
            }
            let backlog = Arc::make_mut(backlog);
            backlog.agent_task_count = agent_task_count;
            // Positions have no gaps, and a task that has moved is among `rows`.
            rows.sort_by_key(|((_, position), _)| *position);
            for ((task, position), revision) in rows {
                replica.latest_revision = replica.latest_revision.max(revision);
                if position < backlog.tasks.len() {
                    backlog.tasks[position] = task;
                    replica.task_revisions[position] = revision;
                } else {
                    backlog.tasks.push(task);
                    replica.task_revisions.push(revision);
                }
            }
            Ok(())
        })
    }

    /// Applies `update` to the backlog in one transaction, and writes only the rows that it changed. A run that was
    /// no queue becomes one.
    pub fn update_backlog<T>(&self, run_id: RunId, update: impl FnOnce(&mut Backlog) -> Result<T>) -> Result<T> {
        self.with_transaction(|| {
            let stored = self.find_backlog(run_id)?;
            let mut backlog = stored.clone().unwrap_or_default();
            let value = update(&mut backlog)?;
            if stored.as_ref().map(|stored| stored.agent_task_count) != Some(backlog.agent_task_count) {
                let sql = "INSERT INTO queues VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET agent_task_count = ?2";
                self.execute(sql, (run_id.0, backlog.agent_task_count))?;
            }
            let mut stored_tasks: HashMap<&TaskId, (usize, &QueuedTask)> =
                stored.iter().flat_map(|stored| &stored.tasks).enumerate().map(|entry| (&entry.1.id, entry)).collect();
            for (position, task) in backlog.tasks.iter().enumerate() {
                if stored_tasks.remove(&task.id) != Some((position, task)) {
                    self.put_task(run_id, position, task)?;
                }
            }
            for task_id in stored_tasks.keys() {
                self.execute("DELETE FROM tasks WHERE run_id = ? AND id = ?", (run_id.0, task_id.as_str()))?;
                self.execute("UPDATE queues SET removal_count = removal_count + 1 WHERE run_id = ?", [run_id.0])?;
            }
            Ok(value)
        })
    }

    /// Applies `update` to one task, without reading the others. A task that has been removed is ignored.
    pub fn update_task(&self, run_id: RunId, task_id: &TaskId, update: &TaskUpdate) -> Result<()> {
        let apply_update = |task: &mut QueuedTask| {
            task.apply_update(update);
            Ok(())
        };
        self.edit_task(run_id, task_id, apply_update).map(drop)
    }

    /// Applies `edit` to one task in one transaction. Returns `None` if the task has been removed.
    pub fn edit_task<T>(
        &self,
        run_id: RunId,
        task_id: &TaskId,
        edit: impl FnOnce(&mut QueuedTask) -> Result<T>,
    ) -> Result<Option<T>> {
        self.with_transaction(|| {
            let row = self.query_optional(&format!("{SELECT} AND id = ?"), (run_id.0, task_id.as_str()), read_task)?;
            let Some((mut task, position)) = row else { return Ok(None) };
            let value = edit(&mut task)?;
            self.put_task(run_id, position, &task).map(|()| Some(value))
        })
    }

    /// An existing row keeps its `source`.
    fn put_task(&self, run_id: RunId, position: usize, task: &QueuedTask) -> Result<()> {
        let sql = "INSERT INTO tasks (run_id, id, source, position, title, text, status, evidence, depends_on,
                       failed_attempt_count, is_awaiting_sign_off, last_written_text, revision)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12,
                       coalesce((SELECT max(revision) + 1 FROM tasks WHERE run_id = ?1), 0))
                   ON CONFLICT DO UPDATE SET position = ?4, title = ?5, text = ?6, status = ?7, evidence = ?8,
                       depends_on = ?9, failed_attempt_count = ?10, is_awaiting_sign_off = ?11, last_written_text = ?12,
                       revision = excluded.revision";
        let params = (
            run_id.0,
            task.id.as_str(),
            if task.by_agent { AGENT_SOURCE } else { USER_SOURCE },
            position,
            &task.title,
            &task.text,
            Text(task.status),
            &task.evidence,
            Json(&task.depends_on),
            task.failed_attempt_count,
            task.awaiting_sign_off,
            &task.last_written_text,
        );
        self.execute(sql, params)
    }

    /// Whether the agent created `tasks/` in a run that is no queue, so that its files are only notes.
    pub fn is_tasks_directory_ignored(&self, run_id: RunId) -> Result<bool> {
        self.has_row("SELECT 1 FROM runs WHERE id = ? AND is_tasks_directory_ignored", [run_id.0])
    }

    pub fn ignore_tasks_directory(&self, run_id: RunId) -> Result<()> {
        self.execute("UPDATE runs SET is_tasks_directory_ignored = 1 WHERE id = ?", [run_id.0])
    }
}

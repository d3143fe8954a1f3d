//! The tables `gates` and `permits`.

use std::path::Path;

use longrun_host::get_unix_time_ms;
use longrun_model::{Answer, Choice, Gate, GateFilter, GateId, GateSubject, Permit, RunId};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, read_json, read_text};
use crate::connection::Ledger;

const SELECT: &str = "SELECT gates.id, run_id, directory, title, opened_at, subject, answer,
                             (SELECT host FROM remote_runs WHERE remote_runs.run_id = runs.id)
                      FROM gates JOIN runs ON runs.id = run_id";

fn read_gate(row: &Row) -> rusqlite::Result<Gate> {
    Ok(Gate {
        id: GateId(row.get(0)?),
        run: RunId(row.get(1)?),
        run_directory: read_text(row, 2)?,
        run_title: row.get(3)?,
        host: row.get(7)?,
        opened_at: row.get(4)?,
        subject: read_json(row, 5)?,
        answer: read_json(row, 6)?,
    })
}

impl Ledger {
    pub fn add_gate(&self, run_id: RunId, subject: &GateSubject) -> Result<GateId> {
        let sql = "INSERT INTO gates (run_id, opened_at, subject) VALUES (?, ?, ?)";
        self.with_transaction(|| self.insert_row(sql, (run_id.0, get_unix_time_ms(), Json(subject)))).map(GateId)
    }

    pub fn find_gate(&self, gate_id: GateId) -> Result<Option<Gate>> {
        self.query_optional(&format!("{SELECT} WHERE gates.id = ?"), [gate_id.0], read_gate)
    }

    /// Lists the unanswered gates of all runs, oldest first.
    pub fn list_open_gates(&self) -> Result<Vec<Gate>> {
        self.query_all(&format!("{SELECT} WHERE answer IS NULL ORDER BY gates.id"), [], read_gate)
    }

    pub fn list_gates(&self, run_id: RunId) -> Result<Vec<Gate>> {
        self.query_all(&format!("{SELECT} WHERE run_id = ? ORDER BY gates.id"), [run_id.0], read_gate)
    }

    /// Lists the run's gates that are open, or whose answer the runner has not applied yet.
    pub fn list_pending_gates(&self, run_id: RunId) -> Result<Vec<Gate>> {
        let sql = format!("{SELECT} WHERE run_id = ? AND is_delivered = 0 ORDER BY gates.id");
        self.query_all(&sql, [run_id.0], read_gate)
    }

    /// Stores `answer` unless the gate already has one, and returns whether it was stored.
    pub fn answer_gate(&self, gate_id: GateId, answer: &Answer) -> Result<bool> {
        let sql = "UPDATE gates SET answer = ? WHERE id = ? AND answer IS NULL";
        Ok(self.with_transaction(|| self.count_changes(sql, (Json(answer), gate_id.0)))? == 1)
    }

    pub fn mark_gate_delivered(&self, gate_id: GateId) -> Result<()> {
        self.execute("UPDATE gates SET is_delivered = 1 WHERE id = ?", [gate_id.0])
    }

    /// Closes the run's unanswered gates that match `filter`, with [`Choice::Withdrawn`].
    pub fn withdraw_gates(&self, run_id: RunId, filter: &GateFilter) -> Result<()> {
        let answer = Answer { choice: Choice::Withdrawn, note: None, time: get_unix_time_ms() };
        let sql = "UPDATE gates SET answer = ?, is_delivered = 1 WHERE id = ? AND answer IS NULL";
        for gate in self.list_pending_gates(run_id)?.iter().filter(|gate| filter.matches(&gate.subject)) {
            self.with_transaction(|| self.execute(sql, (Json(&answer), gate.id.0)))?;
        }
        Ok(())
    }

    pub fn add_permit(&self, run_id: RunId, permit: &Permit) -> Result<()> {
        let sql = "INSERT INTO permits (run_id, command, directory, is_reusable) VALUES (?, ?, ?, ?)";
        let params = (run_id.0, &permit.command, permit.directory.to_string_lossy(), permit.is_reusable);
        self.with_transaction(|| self.execute(sql, params))
    }

    /// Lists the run's permits, oldest first.
    pub fn list_permits(&self, run_id: RunId) -> Result<Vec<Permit>> {
        let sql = "SELECT command, directory, is_reusable FROM permits WHERE run_id = ? ORDER BY id";
        self.query_all(sql, [run_id.0], |row| {
            Ok(Permit { command: row.get(0)?, directory: read_text(row, 1)?, is_reusable: row.get(2)? })
        })
    }

    /// Returns whether the run has a permit for `command` in `directory`, and deletes it unless it is reusable.
    pub fn consume_permit(&self, run_id: RunId, command: &str, directory: &Path) -> Result<bool> {
        self.with_transaction(|| {
            // Compared as paths and not in SQL, so that a trailing separator makes no difference.
            let is_match = |permit: &Permit| permit.command == command && permit.directory == directory;
            let Some(permit) = self.list_permits(run_id)?.into_iter().find(is_match) else { return Ok(false) };
            if !permit.is_reusable {
                let sql = "DELETE FROM permits
                           WHERE id = (SELECT min(id) FROM permits WHERE run_id = ? AND command = ? AND directory = ?)";
                self.execute(sql, (run_id.0, command, permit.directory.to_string_lossy()))?;
            }
            Ok(true)
        })
    }
}

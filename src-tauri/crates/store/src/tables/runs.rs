//! The tables `runs` and `lineup`.

use std::path::Path;

use longrun_host::get_unix_time_ms;
use longrun_model::{GateFilter, RequestedState, Run, RunId, RunTotals, StateRecord};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, Text, read_json, read_text};
use crate::connection::Ledger;
use crate::error::StoreError;

const KEY_LENGTH: usize = 16;
const COLUMNS: &str = "id, directory, key, project, workspace_project, title, created_at, updated_at, state_record, totals, requested_state";

fn read_run(row: &Row) -> rusqlite::Result<Run> {
    Ok(Run {
        id: RunId(row.get(0)?),
        directory: read_text(row, 1)?,
        key: row.get(2)?,
        project: read_text(row, 3)?,
        workspace: read_text(row, 4)?,
        title: row.get(5)?,
        created_at: row.get(6)?,
        updated_at: row.get(7)?,
        state_record: read_json(row, 8)?,
        totals: read_json(row, 9)?,
        requested_state: read_text(row, 10)?,
    })
}

impl Ledger {
    /// Returns the run whose directory is `directory`, inserting it if there is none.
    pub fn add_run(&self, directory: &Path, project: &Path, title: &str) -> Result<Run> {
        let sql = "INSERT INTO runs (directory, key, project, title, created_at, updated_at, state_record, totals, requested_state)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8) ON CONFLICT (directory) DO NOTHING";
        let key = uuid::Uuid::new_v4().simple().to_string();
        let params = (
            directory.to_string_lossy(),
            &key[..KEY_LENGTH],
            project.to_string_lossy(),
            title,
            get_unix_time_ms(),
            Json(StateRecord::default()),
            Json(RunTotals::default()),
            Text(RequestedState::Running),
        );
        let select = format!("SELECT {COLUMNS} FROM runs WHERE directory = ?");
        self.with_unsynced_transaction(|| {
            self.execute(sql, params)?;
            self.with_connection(|connection| connection.query_one(&select, [directory.to_string_lossy()], read_run))
        })
    }

    pub fn get_run(&self, run_id: RunId) -> Result<Run> {
        let run = self.query_optional(&format!("SELECT {COLUMNS} FROM runs WHERE id = ?"), [run_id.0], read_run)?;
        Ok(run.ok_or(StoreError::RunNotFound { run_id })?)
    }

    /// Finds a run by the canonical path of its directory.
    pub fn find_run(&self, directory: &Path) -> Result<Option<Run>> {
        let sql = format!("SELECT {COLUMNS} FROM runs WHERE directory = ?");
        self.query_optional(&sql, [directory.to_string_lossy()], read_run)
    }

    /// Lists every run, the most recently updated first.
    pub fn list_runs(&self) -> Result<Vec<Run>> {
        self.query_all(&format!("SELECT {COLUMNS} FROM runs ORDER BY updated_at DESC, id DESC"), [], read_run)
    }

    pub fn set_state_record(&self, run_id: RunId, state_record: &StateRecord) -> Result<()> {
        let sql = "UPDATE runs SET state_record = ?, updated_at = ? WHERE id = ?";
        self.with_transaction(|| self.execute(sql, (Json(state_record), get_unix_time_ms(), run_id.0)))
    }

    pub fn set_totals(&self, run_id: RunId, totals: &RunTotals) -> Result<()> {
        let sql = "UPDATE runs SET totals = ?, updated_at = ? WHERE id = ?";
        self.execute(sql, (Json(totals), get_unix_time_ms(), run_id.0))
    }

    pub fn set_title(&self, run_id: RunId, title: &str) -> Result<()> {
        let sql = "UPDATE runs SET title = ?1 || coalesce((SELECT title_suffix FROM forks WHERE run_id = ?2), '') WHERE id = ?2";
        self.execute(sql, (title, run_id.0))
    }

    /// Records that the run's project has moved.
    pub fn set_run_location(&self, run_id: RunId, directory: &Path, project: &Path) -> Result<()> {
        let params = (directory.to_string_lossy(), project.to_string_lossy(), run_id.0);
        self.with_transaction(|| self.execute("UPDATE runs SET directory = ?, project = ? WHERE id = ?", params))
    }

    /// Sets [`Run::workspace`].
    pub fn set_workspace_project(&self, run_id: RunId, project: Option<&Path>) -> Result<()> {
        let sql = "UPDATE runs SET workspace_project = ? WHERE id = ?";
        self.execute(sql, (project.map(Path::to_string_lossy), run_id.0))
    }

    /// Returns `Stopped` for a run that has been removed, so that its runner exits.
    pub fn get_requested_state(&self, run_id: RunId) -> Result<RequestedState> {
        let sql = "SELECT requested_state FROM runs WHERE id = ?";
        Ok(self.query_optional(sql, [run_id.0], |row| read_text(row, 0))?.unwrap_or(RequestedState::Stopped))
    }

    pub fn set_requested_state(&self, run_id: RunId, state: RequestedState) -> Result<()> {
        self.execute("UPDATE runs SET requested_state = ? WHERE id = ?", (Text(state), run_id.0))
    }

    /// Frees the run's directory for a new run. The old run keeps its rows, and its open gates are withdrawn.
    pub fn retire_run(&self, run_id: RunId) -> Result<()> {
        self.with_transaction(|| {
            self.withdraw_gates(run_id, &GateFilter::All)?;
            self.execute("UPDATE runs SET directory = directory || '~' || id WHERE id = ?", [run_id.0])
        })
    }

    /// Deletes the run, and every row that references it.
    pub fn remove_run(&self, run_id: RunId) -> Result<()> {
        self.with_transaction(|| self.execute("DELETE FROM runs WHERE id = ?", [run_id.0]))
    }

    /// Lists the runs of the line-up in order.
    pub fn list_lineup(&self) -> Result<Vec<Run>> {
        let sql = format!("SELECT {COLUMNS} FROM lineup JOIN runs ON runs.id = run_id ORDER BY position");
        self.query_all(&sql, [], read_run)
    }

    /// Replaces the line-up. An id that belongs to no run is ignored.
    pub fn set_lineup(&self, run_ids: &[RunId]) -> Result<()> {
        self.with_transaction(|| {
            self.execute("DELETE FROM lineup", [])?;
            run_ids.iter().try_for_each(|run_id| self.append_to_lineup(*run_id))
        })
    }

    /// Makes the run the last of the line-up, even if it is already listed.
    pub fn append_to_lineup(&self, run_id: RunId) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO lineup (run_id) SELECT id FROM runs WHERE id = ?";
        self.with_transaction(|| self.execute(sql, [run_id.0]))
    }

    pub fn remove_from_lineup(&self, run_id: RunId) -> Result<()> {
        self.with_transaction(|| self.execute("DELETE FROM lineup WHERE run_id = ?", [run_id.0]))
    }
}

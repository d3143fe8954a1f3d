//! The tables `hosts`, `lineup_hosts`, `remote_runs`, `remote_gates` and `received_runs`.

use std::collections::BTreeMap;

use longrun_host::get_unix_time_ms;
use longrun_model::{Gate, GateId, Host, LoggedEvent, MirrorCursor, RemoteRun, RunId, Transfer};
use longrun_text::{Message, Result};
use rusqlite::Row;
use serde_json::Value;

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

const SELECT_HOST: &str = "SELECT name, destination, seen_at, error FROM hosts";
const SELECT_REMOTE_RUN: &str = "SELECT run_id, host, is_sent, cursor FROM remote_runs";

/// On a host, a run that another machine has sent.
#[derive(Debug, Clone, PartialEq)]
pub struct ReceivedRun {
    pub run: RunId,
    /// The run's key in the sender's ledger.
    pub sender_key: String,
    /// The sender's name for this machine.
    pub host_name: String,
}

fn read_host(row: &Row) -> rusqlite::Result<Host> {
    Ok(Host { name: row.get(0)?, destination: row.get(1)?, seen_at: row.get(2)?, error: read_json(row, 3)? })
}

fn read_remote_run(row: &Row) -> rusqlite::Result<RemoteRun> {
    Ok(RemoteRun { run: RunId(row.get(0)?), host: row.get(1)?, is_sent: row.get(2)?, cursor: read_json(row, 3)? })
}

impl Ledger {
    pub fn list_hosts(&self) -> Result<Vec<Host>> {
        self.query_all(&format!("{SELECT_HOST} ORDER BY name"), [], read_host)
    }

    pub fn find_host(&self, name: &str) -> Result<Option<Host>> {
        self.query_optional(&format!("{SELECT_HOST} WHERE name = ?"), [name], read_host)
    }

    /// Returns `None` for a run on this machine.
    pub fn find_run_host(&self, run_id: RunId) -> Result<Option<Host>> {
        let sql = format!("{SELECT_HOST} JOIN remote_runs ON host = name WHERE run_id = ?");
        self.query_optional(&sql, [run_id.0], read_host)
    }

    /// Adds the host, or changes its destination.
    pub fn set_host(&self, name: &str, destination: &str) -> Result<()> {
        let sql = "INSERT INTO hosts (name, destination) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET destination = ?2";
        self.with_transaction(|| self.execute(sql, (name, destination)))
    }

    /// Deletes the host, with the runs that mirror its runs.
    pub fn remove_host(&self, name: &str) -> Result<()> {
        self.with_transaction(|| {
            self.execute("DELETE FROM runs WHERE id IN (SELECT run_id FROM remote_runs WHERE host = ?)", [name])?;
            self.execute("DELETE FROM lineup_hosts WHERE name = ?", [name])?;
            self.execute("DELETE FROM hosts WHERE name = ?", [name])
        })
    }

    pub fn mark_host_seen(&self, name: &str) -> Result<()> {
        self.execute("UPDATE hosts SET seen_at = ?, error = NULL WHERE name = ?", (get_unix_time_ms(), name))
    }

    /// It writes nothing if the host has this `error` already.
    pub fn set_host_error(&self, name: &str, error: &Message) -> Result<()> {
        self.execute("UPDATE hosts SET error = ?1 WHERE name = ?2 AND error IS NOT ?1", (Json(error), name))
    }

    pub fn list_lineup_hosts(&self) -> Result<Vec<String>> {
        self.query_all("SELECT name FROM lineup_hosts ORDER BY position", [], |row| row.get(0))
    }

    pub fn set_lineup_hosts(&self, names: &[String]) -> Result<()> {
        self.with_transaction(|| {
            self.execute("DELETE FROM lineup_hosts", [])?;
            names
                .iter()
                .try_for_each(|name| self.execute("INSERT OR IGNORE INTO lineup_hosts (name) VALUES (?)", [name]))
        })
    }

    pub fn find_remote_run(&self, run_id: RunId) -> Result<Option<RemoteRun>> {
        self.query_optional(&format!("{SELECT_REMOTE_RUN} WHERE run_id = ?"), [run_id.0], read_remote_run)
    }

    pub fn list_remote_runs(&self, host: &str) -> Result<Vec<RemoteRun>> {
        self.query_all(&format!("{SELECT_REMOTE_RUN} WHERE host = ? ORDER BY run_id"), [host], read_remote_run)
    }

    pub fn add_remote_run(&self, run_id: RunId, host: &str, is_sent: bool) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO remote_runs (run_id, host, is_sent) VALUES (?, ?, ?)";
        self.with_transaction(|| self.execute(sql, (run_id.0, host, is_sent)))
    }

    /// Makes the run a local one again.
    pub fn remove_remote_run(&self, run_id: RunId) -> Result<()> {
        self.with_transaction(|| self.execute("DELETE FROM remote_runs WHERE run_id = ?", [run_id.0]))
    }

    pub fn set_mirror(&self, run_id: RunId, cursor: Option<&MirrorCursor>, overview: &Value) -> Result<()> {
        let sql = "UPDATE remote_runs SET cursor = ?, overview = ? WHERE run_id = ?";
        self.execute(sql, (Json(cursor), Json(overview), run_id.0))
    }

    pub fn find_mirrored_overview(&self, run_id: RunId) -> Result<Option<Value>> {
        Ok(self.query_run_json("SELECT overview FROM remote_runs WHERE run_id = ?", run_id)?.flatten())
    }

    pub fn set_updated_at(&self, run_id: RunId, updated_at: i64) -> Result<()> {
        self.execute("UPDATE runs SET updated_at = ? WHERE id = ?", (updated_at, run_id.0))
    }

    pub fn find_transfer(&self, run_id: RunId) -> Result<Option<Transfer>> {
        Ok(self.query_run_json("SELECT transfer FROM remote_runs WHERE run_id = ?", run_id)?.flatten())
    }

    pub fn set_transfer(&self, run_id: RunId, transfer: &Transfer) -> Result<()> {
        let sql = "UPDATE remote_runs SET transfer = ? WHERE run_id = ?";
        self.with_transaction(|| self.execute(sql, (Json(transfer), run_id.0)))
    }

    /// Adds an open copy of a host's `gate` to the local run `run_id`, and returns its local id.
    pub fn add_mirrored_gate(&self, run_id: RunId, gate: &Gate) -> Result<GateId> {
        self.with_transaction(|| {
            let sql = "INSERT INTO gates (run_id, opened_at, subject) VALUES (?, ?, ?)";
            let id = self.insert_row(sql, (run_id.0, gate.opened_at, Json(&gate.subject)))?;
            self.execute("INSERT INTO remote_gates VALUES (?, ?)", (id, gate.id.0)).map(|()| GateId(id))
        })
    }

    /// Maps the id that each mirrored gate of the run has on the host to its local id.
    pub fn get_mirrored_gate_ids(&self, run_id: RunId) -> Result<BTreeMap<GateId, GateId>> {
        let sql = "SELECT remote_id, gate_id FROM remote_gates JOIN gates ON id = gate_id WHERE run_id = ?";
        self.query_all(sql, [run_id.0], |row| Ok((GateId(row.get(0)?), GateId(row.get(1)?))))
    }

    /// Appends a copy of a host's event to the local run `run_id`.
    pub fn add_mirrored_event(&self, run_id: RunId, logged: &LoggedEvent) -> Result<()> {
        let sql = "INSERT INTO events (run_id, created_at, cycle_number, event) VALUES (?, ?, ?, ?)";
        self.execute(sql, (run_id.0, logged.time, logged.cycle, Json(&logged.event)))
    }

    pub fn list_received_runs(&self) -> Result<Vec<ReceivedRun>> {
        self.query_all("SELECT run_id, sender_key, host_name FROM received_runs", [], |row| {
            Ok(ReceivedRun { run: RunId(row.get(0)?), sender_key: row.get(1)?, host_name: row.get(2)? })
        })
    }

    pub fn add_received_run(&self, received: &ReceivedRun) -> Result<()> {
        let params = (received.run.0, &received.sender_key, &received.host_name);
        self.with_transaction(|| self.execute("INSERT OR REPLACE INTO received_runs VALUES (?, ?, ?)", params))
    }
}

//! The tables `cycles` and `fingerprints`.

use std::collections::BTreeSet;

use longrun_model::{Cycle, RunId};
use longrun_text::Result;

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

impl Ledger {
    /// Inserts the cycle, or replaces the one with its number.
    pub fn put_cycle(&self, run_id: RunId, cycle: &Cycle) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO cycles VALUES (?, ?, ?)", (run_id.0, cycle.number, Json(cycle)))
    }

    pub fn find_cycle(&self, run_id: RunId, number: u32) -> Result<Option<Cycle>> {
        let sql = "SELECT cycle FROM cycles WHERE run_id = ? AND number = ?";
        self.query_optional(sql, (run_id.0, number), |row| read_json(row, 0))
    }

    /// Lists the cycles from `first_number` on, in order. Cycle 0 is the baseline.
    pub fn list_cycles(&self, run_id: RunId, first_number: u32) -> Result<Vec<Cycle>> {
        let sql = "SELECT cycle FROM cycles WHERE run_id = ? AND number >= ? ORDER BY number";
        self.query_all(sql, (run_id.0, first_number), |row| read_json(row, 0))
    }

    /// Lists the last `limit` cycles up to `last_number`, in order.
    pub fn list_cycles_up_to(&self, run_id: RunId, last_number: u32, limit: u32) -> Result<Vec<Cycle>> {
        let sql =
            "SELECT cycle FROM (SELECT * FROM cycles WHERE run_id = ? AND number <= ? ORDER BY number DESC LIMIT ?)
                   ORDER BY number";
        self.query_all(sql, (run_id.0, last_number, limit), |row| read_json(row, 0))
    }

    pub fn list_fingerprints(&self, run_id: RunId) -> Result<BTreeSet<String>> {
        self.query_all("SELECT fingerprint FROM fingerprints WHERE run_id = ?", [run_id.0], |row| {
            row.get::<_, String>(0)
        })
    }

    pub fn add_fingerprint(&self, run_id: RunId, fingerprint: &str) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", (run_id.0, fingerprint))
    }

    pub fn clear_fingerprints(&self, run_id: RunId) -> Result<()> {
        self.execute("DELETE FROM fingerprints WHERE run_id = ?", [run_id.0])
    }
}

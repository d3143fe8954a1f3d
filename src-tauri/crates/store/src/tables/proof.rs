//! The tables of a run's proof: its seal, released paths, baseline, reverted edits and receipt.

use longrun_model::{CheckResult, CommitId, RunId};
use longrun_proof::{RevertedViolation, Seal};
use longrun_text::Result;

use crate::columns::{Json, read_json, read_text};
use crate::connection::Ledger;
use crate::receipt::Receipt;

/// One file that the guard reverted.
#[derive(Debug, Clone, PartialEq)]
pub struct StoredRevert {
    pub cycle_number: u32,
    /// The snapshot that holds the file as it was before the revert.
    pub backup_snapshot: CommitId,
    pub violation: RevertedViolation,
    /// The user has restored the edit.
    pub is_restored: bool,
}

impl Ledger {
    pub fn find_seal(&self, run_id: RunId) -> Result<Option<Seal>> {
        self.query_run_json("SELECT seal FROM seals WHERE run_id = ?", run_id)
    }

    /// Finds only the seal's id, which lets a runner detect a new seal without parsing it.
    pub fn find_seal_id(&self, run_id: RunId) -> Result<Option<String>> {
        self.query_optional("SELECT seal_id FROM seals WHERE run_id = ?", [run_id.0], |row| row.get(0))
    }

    pub fn set_seal(&self, run_id: RunId, seal: &Seal) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO seals VALUES (?, ?, ?)";
        self.with_transaction(|| self.execute(sql, (run_id.0, &seal.id, Json(seal))))
    }

    /// Lists the frozen entries that the user has released, oldest first.
    pub fn list_released_paths(&self, run_id: RunId) -> Result<Vec<String>> {
        let sql = "SELECT path FROM released_paths WHERE run_id = ? ORDER BY position";
        self.query_all(sql, [run_id.0], |row| row.get(0))
    }

    pub fn set_released_paths(&self, run_id: RunId, paths: &[String]) -> Result<()> {
        self.with_transaction(|| {
            self.execute("DELETE FROM released_paths WHERE run_id = ?", [run_id.0])?;
            for (position, path) in paths.iter().enumerate() {
                self.execute("INSERT INTO released_paths VALUES (?, ?, ?)", (run_id.0, position, path))?;
            }
            Ok(())
        })
    }

    /// Returns the results of the checks when the run was sealed.
    pub fn get_baseline(&self, run_id: RunId) -> Result<Vec<CheckResult>> {
        let sql = "SELECT result FROM baseline_results WHERE run_id = ? ORDER BY position";
        self.query_all(sql, [run_id.0], |row| read_json(row, 0))
    }

    pub fn set_baseline(&self, run_id: RunId, results: &[CheckResult]) -> Result<()> {
        self.with_unsynced_transaction(|| {
            self.execute("DELETE FROM baseline_results WHERE run_id = ?", [run_id.0])?;
            self.extend_baseline(run_id, results)
        })
    }

    pub fn extend_baseline(&self, run_id: RunId, results: &[CheckResult]) -> Result<()> {
        let sql = "INSERT INTO baseline_results
                   VALUES (?1, coalesce((SELECT max(position) + 1 FROM baseline_results WHERE run_id = ?1), 0), ?2)";
        self.with_unsynced_transaction(|| {
            results.iter().try_for_each(|result| self.execute(sql, (run_id.0, Json(result))))
        })
    }

    /// Records one revert. A path that is already recorded for `backup_snapshot` is ignored, so a retry is safe.
    pub fn add_reverted_edits(
        &self,
        run_id: RunId,
        cycle_number: u32,
        backup_snapshot: &CommitId,
        violations: &[RevertedViolation],
    ) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO reverted_edits (run_id, cycle_number, backup_snapshot, path, violation)
                   VALUES (?, ?, ?, ?, ?)";
        self.with_unsynced_transaction(|| {
            violations.iter().try_for_each(|violation| {
                let path = violation.path.as_str();
                self.execute(sql, (run_id.0, cycle_number, backup_snapshot.as_str(), path, Json(violation)))
            })
        })
    }

    /// Lists the run's reverted edits, oldest first.
    pub fn list_reverted_edits(&self, run_id: RunId) -> Result<Vec<StoredRevert>> {
        let sql = "SELECT cycle_number, backup_snapshot, violation, is_restored FROM reverted_edits WHERE run_id = ? ORDER BY id";
        self.query_all(sql, [run_id.0], |row| {
            Ok(StoredRevert {
                cycle_number: row.get(0)?,
                backup_snapshot: read_text(row, 1)?,
                violation: read_json(row, 2)?,
                is_restored: row.get(3)?,
            })
        })
    }

    pub fn mark_edit_restored(&self, run_id: RunId, backup_snapshot: &str, path: &str) -> Result<()> {
        let sql = "UPDATE reverted_edits SET is_restored = 1 WHERE run_id = ? AND backup_snapshot = ? AND path = ?";
        self.execute(sql, (run_id.0, backup_snapshot, path))
    }

    /// Finds the ledger's copy of the receipt, which an agent cannot have written.
    pub fn find_receipt(&self, run_id: RunId) -> Result<Option<Receipt>> {
        self.query_run_json("SELECT receipt FROM receipts WHERE run_id = ?", run_id)
    }

    pub fn remove_receipt(&self, run_id: RunId) -> Result<()> {
        self.execute("DELETE FROM receipts WHERE run_id = ?", [run_id.0])
    }

    pub fn set_receipt(&self, run_id: RunId, receipt: &Receipt) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO receipts VALUES (?, ?)", (run_id.0, Json(receipt)))
    }
}

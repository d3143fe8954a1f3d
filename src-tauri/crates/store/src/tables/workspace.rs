//! The tables that describe a run's files: its workspace, its rewinds and the cycle that it was forked from.

use std::collections::BTreeMap;
use std::path::Path;

use longrun_model::{RewindRecord, RunId, Snapshot, Workspace};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::columns::{Json, read_json, read_text};
use crate::connection::Ledger;

/// The run and the cycle from which a run was forked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ForkOrigin {
    /// `None` once the parent has been removed.
    pub parent_id: Option<RunId>,
    pub parent_title: String,
    pub cycle: u32,
}

impl Ledger {
    /// Finds the run's workspace, even after its removal.
    pub fn find_workspace(&self, run_id: RunId) -> Result<Option<Workspace>> {
        let sql = "SELECT root, branch, origin, is_set_up, leftover_branch, leftover_directory, base_branch, base_commit FROM workspaces WHERE run_id = ?";
        self.query_optional(sql, [run_id.0], |row| {
            Ok(Workspace {
                root: read_text(row, 0)?,
                branch: row.get(1)?,
                origin: read_json(row, 2)?,
                is_set_up: row.get(3)?,
                leftover_branch: row.get(4)?,
                leftover_directory: read_text(row, 5)?,
                base_branch: row.get(6)?,
                base_commit: read_text(row, 7)?,
            })
        })
    }

    pub fn set_workspace(&self, run_id: RunId, workspace: &Workspace) -> Result<()> {
        let Workspace {
            root,
            branch,
            origin,
            is_set_up,
            leftover_branch,
            leftover_directory,
            base_branch,
            base_commit,
        } = workspace;
        let leftover_directory = leftover_directory.as_deref().map(Path::to_string_lossy);
        self.execute(
            "INSERT OR REPLACE INTO workspaces VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                run_id.0,
                root.to_string_lossy(),
                branch,
                Json(origin),
                is_set_up,
                leftover_branch,
                leftover_directory,
                base_branch,
                base_commit.as_deref(),
            ),
        )
    }

    /// Returns the hash of each file of the run directory when its copies in the project and in the workspace were
    /// last equal.
    pub fn get_synced_file_hashes(&self, run_id: RunId) -> Result<BTreeMap<String, String>> {
        let sql = "SELECT path, hash FROM synced_file_hashes WHERE run_id = ?";
        self.query_all(sql, [run_id.0], |row| <(String, String)>::try_from(row))
    }

    /// Writes the rows in which `hashes` differs from `stored_hashes`.
    pub fn update_synced_file_hashes(
        &self,
        run_id: RunId,
        stored_hashes: &BTreeMap<String, String>,
        hashes: &BTreeMap<String, String>,
    ) -> Result<()> {
        self.with_unsynced_transaction(|| {
            for path in stored_hashes.keys().filter(|path| !hashes.contains_key(*path)) {
                self.execute("DELETE FROM synced_file_hashes WHERE run_id = ? AND path = ?", (run_id.0, path))?;
            }
            let mut changed_hashes = hashes.iter().filter(|(path, hash)| stored_hashes.get(*path) != Some(hash));
            let sql = "INSERT OR REPLACE INTO synced_file_hashes VALUES (?, ?, ?)";
            changed_hashes.try_for_each(|(path, hash)| self.execute(sql, (run_id.0, path, hash)))
        })
    }

    /// Finds the files after a rewind that the runner has not measured yet.
    pub fn find_pending_rewind(&self, run_id: RunId) -> Result<Option<Snapshot>> {
        self.query_run_json("SELECT snapshot FROM pending_rewinds WHERE run_id = ?", run_id)
    }

    pub fn set_pending_rewind(&self, run_id: RunId, snapshot: &Snapshot) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO pending_rewinds VALUES (?, ?)", (run_id.0, Json(snapshot)))
    }

    pub fn remove_pending_rewind(&self, run_id: RunId) -> Result<()> {
        self.execute("DELETE FROM pending_rewinds WHERE run_id = ?", [run_id.0])
    }

    /// Lists the run's rewinds, oldest first.
    pub fn list_rewinds(&self, run_id: RunId) -> Result<Vec<RewindRecord>> {
        let sql = "SELECT record FROM rewinds WHERE run_id = ? ORDER BY position";
        self.query_all(sql, [run_id.0], |row| read_json(row, 0))
    }

    pub fn put_rewind(&self, run_id: RunId, index: usize, record: &RewindRecord) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO rewinds VALUES (?, ?, ?)", (run_id.0, index, Json(record)))
    }

    pub fn find_fork_origin(&self, run_id: RunId) -> Result<Option<ForkOrigin>> {
        self.query_optional("SELECT parent_id, parent_title, cycle FROM forks WHERE run_id = ?", [run_id.0], |row| {
            let parent_id = row.get::<_, Option<_>>(0)?.map(RunId);
            Ok(ForkOrigin { parent_id, parent_title: row.get(1)?, cycle: row.get(2)? })
        })
    }

    /// From now on, [`Self::set_title`] appends `title_suffix` to the run's title.
    pub fn add_fork_origin(&self, run_id: RunId, origin: &ForkOrigin, title_suffix: &str) -> Result<()> {
        let parent_id = origin.parent_id.map(|parent_id| parent_id.0);
        let params = (run_id.0, parent_id, &origin.parent_title, origin.cycle, title_suffix);
        self.execute("INSERT INTO forks VALUES (?, ?, ?, ?, ?)", params)
    }
}

//! Lists the user's uncommitted changes, which checkpoints must not commit.

use std::collections::{BTreeSet, HashSet};

use longrun_model::{ProjectPath, Snapshot};
use longrun_text::Result;

use crate::Snapshots;
use crate::changes::Delta;
use crate::checkpoint::retain_converted_differences;
use crate::conversion::ObjectDestination;
use crate::disk::{ABSENT, SUBMODULE};

impl Snapshots {
    /// Lists the paths that are modified, deleted, untracked or staged, comparing contents rather than the index's
    /// metadata.
    ///
    /// The working tree and the index are first stored as the snapshots `uncommitted` and `staged`, so that both
    /// survive an agent's `git reset --hard`.
    pub fn list_uncommitted_paths(&self) -> Result<Vec<ProjectPath>> {
        let snapshot = self.take_snapshot("uncommitted")?;
        let head = self.repo.get_head_commit()?;
        let staged = self.snapshot_staged_changes(head.as_deref(), &snapshot)?;
        let mut paths: BTreeSet<ProjectPath> =
            staged.iter().map(|delta| self.repo.to_project_path(&delta.path)).collect();
        paths.extend(self.list_uncommitted_paths_in(&snapshot, head.as_deref())?);
        Ok(paths.into_iter().collect())
    }

    /// Lists the paths in which `snapshot` differs from the commit `head`, after git's content conversion.
    pub fn list_uncommitted_paths_in(&self, snapshot: &Snapshot, head: Option<&str>) -> Result<Vec<ProjectPath>> {
        let deltas = self.compare_with_commit(head, snapshot)?;
        let (untracked, tracked): (Vec<_>, Vec<_>) = deltas.into_iter().partition(|delta| delta.old_mode == ABSENT);
        let mut modified = retain_converted_differences(tracked, &self.load_conversion()?, ObjectDestination::Store)?;
        if modified.iter().any(|delta| delta.mode == ABSENT) {
            let output = self.repo.create_root_command().args(["ls-files", "-z", "-t"]).read_text()?;
            let skip_worktree_paths: HashSet<&str> =
                output.split('\0').filter_map(|entry| entry.strip_prefix("S ")).collect();
            modified.retain(|delta| delta.mode != ABSENT || !skip_worktree_paths.contains(delta.path.as_str()));
        }
        Ok(untracked.iter().chain(&modified).map(|delta| self.repo.to_project_path(&delta.path)).collect())
    }

    fn snapshot_staged_changes(&self, head: Option<&str>, working_tree: &Snapshot) -> Result<Vec<Delta>> {
        let empty_tree = self.repo.get_empty_tree_id();
        let git = self.repo.create_root_command().args(["diff-index", "--cached", "-z", "--raw", "--no-renames"]);
        let staged = Delta::parse_raw_records(
            &mut git.args([head.unwrap_or(empty_tree), "--"]).read_text()?.split('\0').peekable(),
        );
        if !staged.is_empty() {
            let tree = head.map(|head| self.repo.resolve_revision(&format!("{head}^{{tree}}"))).transpose()?.flatten();
            let files = staged.iter().filter(|delta| !matches!(delta.mode, ABSENT | SUBMODULE));
            let blobs: Vec<&str> = files.map(|delta| delta.blob.as_str()).collect();
            let sources = [self.repo.get_object_directory()];
            self.store.copy_objects(&sources, head.as_slice(), &blobs, std::slice::from_ref(&working_tree.tree))?;
            let edits: Vec<_> = staged.iter().map(Delta::to_edit).collect();
            self.store_snapshot("staged", head, tree.as_deref().unwrap_or(empty_tree), &edits)?;
        }
        Ok(staged)
    }
}

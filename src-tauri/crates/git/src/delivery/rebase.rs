//! Merges the commits that the user's branch has gained into a run's snapshots. It changes no working tree.

use std::collections::BTreeSet;

use longrun_model::{CommitId, DeliveryBase, ProjectPath, Snapshot};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;

use super::DeliveryTarget;
use super::merge::{FileContent, Version, select_changed_side};
use crate::Git;
use crate::disk::SUBMODULE;

/// Labels the run's side of a conflict. No other text has it, so it identifies an unresolved conflict.
const RUN_LABEL: &str = "this run";
const BRANCH_LABEL: &str = "the user's branch";

/// Whether `bytes` has a conflict that [`DeliveryTarget::rebase_snapshot`] marked.
pub fn has_conflict_markers(bytes: &[u8]) -> bool {
    let markers = [format!("<<<<<<< {RUN_LABEL}"), format!(">>>>>>> {BRANCH_LABEL}")];
    let is_marker = |line: &[u8]| markers.iter().any(|marker| line.trim_ascii_end() == marker.as_bytes());
    bytes.split(|&byte| byte == b'\n').any(is_marker)
}

impl DeliveryTarget<'_> {
    /// Returns the snapshot of `base` with the changes from its commit to `head`, except those in `excluded_directory`.
    /// A changed file that had uncommitted changes is read from the working tree.
    pub fn advance_base(
        &self,
        base: &DeliveryBase,
        head: Option<&CommitId>,
        excluded_directory: &ProjectPath,
    ) -> Result<Snapshot> {
        let repo = self.repo;
        let old_head = base.head.as_ref().map(|commit| repo.resolve_revision(&format!("{commit}^{{commit}}")));
        let old_tree = repo.read_tree(old_head.transpose()?.flatten().as_deref())?;
        let new_tree = repo.read_tree(head.map(CommitId::as_str))?;
        let is_changed = |path: &&String| {
            let entries = [old_tree.get(*path), new_tree.get(*path)];
            entries[0] != entries[1]
                && entries.iter().flatten().all(|entry| entry.mode != SUBMODULE)
                && !repo.to_project_path(path).is_within(excluded_directory)
        };
        let paths: BTreeSet<&String> = old_tree.keys().chain(new_tree.keys()).filter(is_changed).collect();
        let paths: Vec<String> = paths.into_iter().cloned().collect();
        let base_versions = self.snapshots.read_snapshot_versions(&base.snapshot, &paths)?;
        let advance_file = |(path, version): (String, Version)| {
            let new_entry = new_tree.get(&path);
            let was_committed = repo.is_stored_as(&path, &version, old_tree.get(&path))?;
            let new_version = if !was_committed && repo.is_stored_as(&path, &version, new_entry)? {
                version
            } else if was_committed {
                repo.smudge_entry(&path, new_entry)?
            } else {
                repo.read_working_file(&path)?
            };
            Ok((path, new_version))
        };
        let files: Vec<_> = paths.into_par_iter().zip(base_versions).map(advance_file).collect::<Result<_>>()?;
        self.snapshots.store_versions("base", Some(&base.snapshot), &files)
    }

    /// Applies the change from `old_base` to `new_base` to `snapshot`, and returns the result with the conflicted paths.
    pub fn rebase_snapshot(
        &self,
        snapshot: &Snapshot,
        old_base: &Snapshot,
        new_base: &Snapshot,
    ) -> Result<(Snapshot, Vec<ProjectPath>)> {
        let deltas = self.snapshots.list_deltas(&old_base.tree, &new_base.tree)?;
        let paths: Vec<String> = deltas.into_iter().map(|delta| delta.path).collect();
        let read_versions = |snapshot| self.snapshots.read_snapshot_versions(snapshot, &paths);
        let sides = read_versions(old_base)?.into_iter().zip(read_versions(snapshot)?).zip(read_versions(new_base)?);
        let mut files = Vec::new();
        let mut conflicted_paths = BTreeSet::new();
        for (path, ((base, ours), theirs)) in paths.iter().zip(sides) {
            let (version, is_conflicted) = match select_changed_side(&base, &ours, &theirs) {
                Some(version) => (version.clone(), false),
                None => merge_with_markers(base, ours, theirs)?,
            };
            files.push((path.clone(), version));
            conflicted_paths.extend(is_conflicted.then(|| path.clone()));
        }
        let result = self.snapshots.store_versions("rebased", Some(snapshot), &files)?;
        // A file of the user's replaces a directory of the same name, and the reverse.
        let displaced = self.snapshots.list_deltas(&snapshot.tree, &result.tree)?.into_iter().map(|delta| delta.path);
        let merged_paths: BTreeSet<&String> = paths.iter().collect();
        conflicted_paths.extend(displaced.filter(|path| !merged_paths.contains(path)));
        Ok((result, conflicted_paths.iter().map(|path| self.repo.to_project_path(path)).collect()))
    }
}

/// Returns the merged version, and whether it has a conflict. Unless both sides are text, it is `theirs`.
pub(super) fn merge_with_markers(base: Version, ours: Version, theirs: Version) -> Result<(Version, bool)> {
    let (ours, theirs) = match (ours, theirs) {
        (Some(ours), Some(theirs)) if [&ours, &theirs].into_iter().chain(&base).all(FileContent::is_text) => {
            (ours, theirs)
        }
        (_, theirs) => return Ok((theirs, true)),
    };
    let base = base.unwrap_or(FileContent { mode: ours.mode, bytes: Vec::new() });
    let directory = tempfile::tempdir()?;
    for (name, content) in [("ours", &ours), ("base", &base), ("theirs", &theirs)] {
        std::fs::write(directory.path().join(name), &content.bytes).at(directory.path())?;
    }
    let labels = ["-L", RUN_LABEL, "-L", "base", "-L", BRANCH_LABEL];
    let git = Git::new(directory.path()).args(["merge-file", "--diff3"]).args(labels).args(["ours", "base", "theirs"]);
    let status = git.run();
    let bytes = std::fs::read(directory.path().join("ours")).at(directory.path())?;
    // The exit status is the number of conflicts.
    let is_conflicted = status.is_err() && has_conflict_markers(&bytes);
    if !is_conflicted {
        status?;
    }
    let mode = if ours.mode == base.mode { theirs.mode } else { ours.mode };
    Ok((Some(FileContent { mode, bytes }), is_conflicted))
}

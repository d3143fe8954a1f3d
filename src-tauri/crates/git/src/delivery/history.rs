//! Relates a run's snapshots to the commits of a published branch, whose history only grows.

use std::collections::BTreeSet;

use longrun_model::{CommitId, ProjectPath, Snapshot};
use longrun_text::Result;
use rayon::prelude::*;

use super::DeliveryTarget;
use super::commits::{CommitPlan, TreeEdits};
use super::merge::{FileContent, Version, select_changed_side};
use super::objects::{Tree, is_in_submodule};
use super::rebase::merge_with_markers;
use crate::Repo;
use crate::disk::SUBMODULE;

/// A path in which a snapshot and a commit differ, with their contents. `None` is an absent file.
pub struct Difference {
    pub path: ProjectPath,
    pub in_snapshot: Option<FileContent>,
    in_commit: Version,
}

impl Difference {
    pub fn is_untracked(&self) -> bool {
        self.in_commit.is_none()
    }
}

impl DeliveryTarget<'_> {
    /// Lists the files outside `excluded_directory` in which `snapshot` differs from a checkout of `commit`.
    pub fn list_differences(
        &self,
        snapshot: &Snapshot,
        commit: &CommitId,
        excluded_directory: &ProjectPath,
    ) -> Result<Vec<Difference>> {
        let repo = self.repo;
        let commit_tree = repo.read_tree(Some(commit.as_str()))?;
        let snapshot_tree = self.snapshots.read_snapshot_tree(snapshot)?;
        let mut paths = self.list_changed_files(&snapshot_tree, &commit_tree, excluded_directory);
        // On a file system without executable bits or symlinks, the working tree's mode is not the committed one.
        let get_blob = |tree: &Tree, path: &String| tree.get(path).map(|entry| entry.blob.clone());
        paths.retain(|path| get_blob(&snapshot_tree, path) != get_blob(&commit_tree, path));
        let versions = self.snapshots.read_versions(&snapshot_tree, &paths)?;
        let compare_file = |(path, in_snapshot): (String, Version)| -> Result<_> {
            let entry = commit_tree.get(&path);
            if repo.is_stored_as(&path, &in_snapshot, entry)? {
                return Ok(None);
            }
            let in_commit = repo.smudge_entry(&path, entry)?;
            Ok(Some(Difference { path: repo.to_project_path(&path), in_snapshot, in_commit }))
        };
        paths.into_par_iter().zip(versions).map(compare_file).filter_map(Result::transpose).collect()
    }

    /// Returns `snapshot` with the commit's version of each of `differences`.
    pub fn remove_differences(&self, snapshot: &Snapshot, differences: Vec<Difference>) -> Result<Snapshot> {
        let to_file = |difference: Difference| (self.repo.to_repository_path(&difference.path), difference.in_commit);
        self.snapshots.store_versions(
            "commit",
            Some(snapshot),
            &differences.into_iter().map(to_file).collect::<Vec<_>>(),
        )
    }

    /// Returns two snapshots with only the files that differ between `old` and `new`, for [`Self::rebase_snapshot`].
    pub fn store_commit_range(
        &self,
        old: &CommitId,
        new: &CommitId,
        excluded_directory: &ProjectPath,
    ) -> Result<(Snapshot, Snapshot)> {
        let old_tree = self.repo.read_tree(Some(old.as_str()))?;
        let new_tree = self.repo.read_tree(Some(new.as_str()))?;
        let paths = self.list_changed_files(&old_tree, &new_tree, excluded_directory);
        let store_side = |label: &str, tree: &Tree| {
            let read_file = |path: &String| Ok((path.clone(), self.repo.smudge_entry(path, tree.get(path))?));
            self.snapshots.store_versions(label, None, &paths.par_iter().map(read_file).collect::<Result<Vec<_>>>()?)
        };
        Ok((store_side("range-old", &old_tree)?, store_side("range-new", &new_tree)?))
    }

    /// Commits the plan's included files on its head, and returns the new tip.
    pub fn commit_included_paths(&self, plan: &CommitPlan, message: &str, may_sign: bool) -> Result<Option<CommitId>> {
        if plan.included_edits.is_empty() {
            return Ok(plan.head.clone());
        }
        let tree = self.repo.write_tree(plan.head.as_ref(), &plan.included_edits)?;
        self.repo.create_commit(&tree, plan.head.as_slice(), message, may_sign).map(Some)
    }

    /// Commits the plan's change on `parent`, as a merge if `merged` is set. A file that only `merged` has changed
    /// gets that version, and the plan must resolve the others. Returns `parent` if there is nothing to commit.
    pub fn commit_published_change(
        &self,
        plan: &CommitPlan,
        parent: &CommitId,
        merged: Option<&CommitId>,
        message: &str,
        may_sign: bool,
    ) -> Result<CommitId> {
        let repo = self.repo;
        let merged = merged.filter(|merged| !repo.is_ancestor(merged, parent));
        if merged.is_none() && !plan.has_code() {
            return Ok(parent.clone());
        }
        let mut edits = TreeEdits::new();
        if let Some(merged) = merged {
            let base_tree = repo.read_tree(repo.find_merge_base(parent, merged)?.as_ref().map(CommitId::as_str))?;
            let merged_tree = repo.read_tree(Some(merged.as_str()))?;
            let is_only_merged = |path: &&String| {
                base_tree.get(*path) != merged_tree.get(*path)
                    && base_tree.get(*path) == plan.head_tree.get(*path)
                    && plan.code_edits.iter().all(|(edited_path, _)| edited_path != *path)
            };
            let paths: BTreeSet<&String> = base_tree.keys().chain(merged_tree.keys()).filter(is_only_merged).collect();
            edits.extend(paths.into_iter().map(|path| (path.clone(), merged_tree.get(path).cloned())));
        }
        edits.extend(plan.code_edits.iter().cloned());
        let parents: Vec<CommitId> = std::iter::once(parent).chain(merged).cloned().collect();
        repo.create_commit(&repo.write_tree(Some(parent), &edits)?, &parents, message, may_sign)
    }

    /// Omits submodules and their files.
    fn list_changed_files(&self, old: &Tree, new: &Tree, excluded_directory: &ProjectPath) -> Vec<String> {
        let is_submodule = |tree: &Tree, path: &str| {
            tree.get(path).is_some_and(|entry| entry.mode == SUBMODULE) || is_in_submodule(tree, path)
        };
        let is_changed = |path: &&String| {
            old.get(*path) != new.get(*path)
                && !is_submodule(old, path)
                && !is_submodule(new, path)
                && !self.repo.to_project_path(path).is_within(excluded_directory)
        };
        let paths: BTreeSet<&String> = old.keys().chain(new.keys()).filter(is_changed).collect();
        paths.into_iter().cloned().collect()
    }
}

impl Repo {
    /// Whether a file has changes from `base` to `ours` and to `theirs` that conflict. It stores nothing.
    pub fn has_conflict(&self, base: &CommitId, ours: &CommitId, theirs: &CommitId) -> Result<bool> {
        let read_tree = |commit: &CommitId| self.read_tree(Some(commit.as_str()));
        let trees = [read_tree(base)?, read_tree(ours)?, read_tree(theirs)?];
        for path in trees.iter().flat_map(Tree::keys).collect::<BTreeSet<_>>() {
            let [base, ours, theirs] = trees.each_ref().map(|tree| tree.get(path));
            let read_version = |entry| self.smudge_entry(path, entry);
            if select_changed_side(&base, &ours, &theirs).is_none()
                && merge_with_markers(read_version(base)?, read_version(ours)?, read_version(theirs)?)?.1
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Creates a merge of `commit` and `superseded` that has the tree of `commit`.
    pub fn commit_superseding_merge(
        &self,
        commit: &CommitId,
        superseded: &CommitId,
        message: &str,
    ) -> Result<CommitId> {
        let parents = [commit.clone(), superseded.clone()];
        let tree = format!("{commit}^{{tree}}");
        self.create_commit(&tree, &parents, message, true)
            .or_else(|_| self.create_commit(&tree, &parents, message, false))
    }
}

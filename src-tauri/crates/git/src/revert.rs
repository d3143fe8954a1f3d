//! Reverts a run's own changes in a snapshot, and keeps every other change, line by line.

use std::collections::{BTreeMap, HashMap};

use longrun_model::{FileTransition, ProjectPath, Snapshot};
use longrun_text::Result;

use crate::delivery::merge::{FileContent, OnConflict, Version, merge_versions};
use crate::disk::ABSENT;
use crate::import::Edit;
use crate::{Snapshots, paths};

/// A mode and a blob. `None` if the path is absent.
type Entry = Option<(u32, String)>;

/// The changes to each repository path, oldest first, as its old and its new entry.
pub struct ChangeSet(BTreeMap<String, Vec<(Entry, Entry)>>);

pub struct RevertPlan {
    pub result: Snapshot,
    /// The files that were reverted around someone else's lines.
    pub merged_paths: Vec<ProjectPath>,
    /// The files that stay as they are: someone else changed the same lines, or the old version was pruned.
    pub kept_paths: Vec<ProjectPath>,
}

fn to_entry(mode: u32, blob: String) -> Entry {
    (mode != ABSENT).then_some((mode, blob))
}

impl Snapshots {
    /// Collects what `transitions` changed in the paths that satisfy `is_included`. Consecutive changes to a file are
    /// joined, so one that a later transition reversed disappears.
    pub fn collect_changes(
        &self,
        transitions: &[FileTransition],
        is_included: impl Fn(&ProjectPath) -> bool,
    ) -> Result<ChangeSet> {
        let mut changes: BTreeMap<String, Vec<(Entry, Entry)>> = BTreeMap::new();
        for transition in transitions {
            for delta in self.list_deltas(&transition.before.tree, &transition.after.tree)? {
                if !is_included(&self.repo.to_project_path(&delta.path)) {
                    continue;
                }
                let chain = changes.entry(delta.path).or_default();
                let old = to_entry(delta.old_mode, delta.old_blob);
                let new = to_entry(delta.mode, delta.blob);
                let old = chain.pop_if(|(_, previous)| *previous == old).map_or(old, |(first, _)| first);
                if old != new {
                    chain.push((old, new));
                }
            }
        }
        changes.retain(|_, chain| !chain.is_empty());
        Ok(ChangeSet(changes))
    }

    pub fn list_change_set_paths(&self, changes: &ChangeSet) -> Vec<ProjectPath> {
        changes.0.keys().map(|path| self.repo.to_project_path(path)).collect()
    }

    /// Returns `current` without `changes`. The working tree does not change.
    pub fn plan_revert(&self, current: &Snapshot, changes: &ChangeSet) -> Result<RevertPlan> {
        let files = self.list_deltas(self.repo.get_empty_tree_id(), &current.tree)?;
        let current_entries: BTreeMap<String, Entry> =
            files.into_iter().map(|file| (file.path, to_entry(file.mode, file.blob))).collect();
        let pruned_blobs = self.list_pruned_blobs()?;
        let is_stored = |entry: &Entry| entry.as_ref().is_none_or(|(_, blob)| !pruned_blobs.contains(blob));
        let mut plan = RevertPlan { result: current.clone(), merged_paths: Vec::new(), kept_paths: Vec::new() };
        let mut new_entries: HashMap<&str, Entry> = HashMap::new();
        for (path, chain) in &changes.0 {
            let current_entry = current_entries.get(path).cloned().flatten();
            let mut entry = Some(current_entry.clone());
            for (old, new) in chain.iter().rev() {
                entry = match entry {
                    Some(entry) if entry == *new || entry == *old => Some(old.clone()),
                    Some(entry) if [&entry, old, new].into_iter().all(is_stored) => {
                        self.merge_entries(new, &entry, old)?
                    }
                    _ => None,
                };
            }
            match entry.filter(is_stored) {
                Some(entry) if entry == current_entry => {}
                Some(entry) => {
                    plan.merged_paths.extend((entry != chain[0].0).then(|| self.repo.to_project_path(path)));
                    new_entries.insert(path, entry);
                }
                None => plan.kept_paths.push(self.repo.to_project_path(path)),
            }
        }

        // A file must not replace a directory with someone else's files, nor a directory someone else's file.
        let remains = |path: &str| current_entries.contains_key(path) && new_entries.get(path) != Some(&None);
        let is_obstructed = |path: &str| {
            let prefix = format!("{path}/");
            let later_paths = current_entries.range(prefix.clone()..).map(|(path, _)| path.as_str());
            later_paths.take_while(|path| path.starts_with(&prefix)).chain(paths::list_ancestors(path)).any(remains)
        };
        let mut edits = Vec::new();
        for (&path, entry) in &new_entries {
            match entry {
                Some(_) if is_obstructed(path) => plan.kept_paths.push(self.repo.to_project_path(path)),
                Some((mode, blob)) => edits.push(Edit::Set { path, mode: *mode, blob }),
                None => edits.push(Edit::remove(path)),
            }
        }
        plan.kept_paths.sort();
        if !edits.is_empty() {
            let parent = self.get_parent_commit(current)?;
            plan.result = self.store_snapshot("reverted", parent.as_deref(), &current.tree, &edits)?;
        }
        Ok(plan)
    }

    /// Returns `None` for a conflict.
    fn merge_entries(&self, base: &Entry, ours: &Entry, theirs: &Entry) -> Result<Option<Entry>> {
        let read_version = |entry: &Entry| -> Result<Version> {
            let Some((mode, blob)) = entry else { return Ok(None) };
            Ok(Some(FileContent { mode: *mode, bytes: self.read_blob(blob)? }))
        };
        match merge_versions(&read_version(base)?, &read_version(ours)?, &read_version(theirs)?, OnConflict::Fail) {
            Some(Some(FileContent { mode, bytes })) => {
                let git = self.store.create_command().args(["hash-object", "-w", "--no-filters", "--stdin"]);
                Ok(Some(Some((mode, git.input(bytes).read_text()?))))
            }
            merged => Ok(merged.map(|_| None)),
        }
    }
}

//! The guard compares the project with the seal, and reverts the differences.
//!
//! It reads bytes, modes and symlinks. It never runs git, so no index flag, ignore rule, filter or commit hides a change.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use longrun_model::{ProjectPath, format_path_list};
use longrun_text::{Message, Result, msg};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::parts::FrozenPart;
use crate::paths;
use crate::seal::{FreezeMode, Seal};
use crate::test_edits::list_removed_tests;
use crate::tree::{FileEntry, FileTree};
use crate::workspace::RunWorkspace;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ViolationKind {
    Added,
    Changed,
    Deleted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct SealViolation {
    pub path: ProjectPath,
    pub kind: ViolationKind,
    /// The keys or tests that differ, if only a part of the file is frozen.
    pub parts: Vec<String>,
}

/// A violation that was reverted, with the data to restore it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RevertedViolation {
    pub path: ProjectPath,
    pub kind: ViolationKind,
    pub parts: Vec<String>,
    /// The file that the revert replaced.
    pub backup: Option<FileEntry>,
    /// The new tests that were lost with that file.
    #[serde(default)]
    pub removed_tests: Vec<String>,
}

impl SealViolation {
    pub fn to_message(&self) -> Message {
        describe_violation(&self.path, self.kind, &self.parts)
    }

    pub fn is_goal_file(&self, workspace: &RunWorkspace) -> bool {
        workspace.is_goal_file(&self.path)
    }
}

impl RevertedViolation {
    pub fn to_message(&self) -> Message {
        describe_violation(&self.path, self.kind, &self.parts)
    }

    /// Backs up the current file and writes `backup`. Call [`Seal::accept_file`] next, or the guard reverts it again.
    pub fn restore(&self, workspace: &RunWorkspace) -> Result<()> {
        let blob_store = workspace.open_blob_store();
        blob_store.store_file(&workspace.tree, &self.path)?;
        workspace.tree.write_entry(&self.path, self.backup.as_ref(), &blob_store)
    }
}

fn describe_violation(path: &str, kind: ViolationKind, parts: &[String]) -> Message {
    match kind {
        _ if !parts.is_empty() => {
            msg!("proof-breach-parts", path = path, parts = format_path_list(parts).replace('/', "."))
        }
        ViolationKind::Added => msg!("proof-breach-added", path = path),
        ViolationKind::Changed => msg!("proof-breach-changed", path = path),
        ViolationKind::Deleted => msg!("proof-breach-deleted", path = path),
    }
}

impl Seal {
    pub fn find_violations(&self, workspace: &RunWorkspace) -> Result<Vec<SealViolation>> {
        let mut violations = self.compare_tree(workspace, &workspace.tree);
        self.remove_exempt_violations(workspace, &mut violations)?;
        for package in self.packages.iter().filter(|package| package.is_installed(&workspace.tree)) {
            violations.extend(package.files.iter().filter_map(|(path, sealed)| {
                let kind = compare_entries(Some(sealed), workspace.tree.read_entry(path).as_ref())?;
                Some(SealViolation { path: ProjectPath::new(path), kind, parts: Vec::new() })
            }));
        }
        self.update_cached_violations(workspace, |cached| cached.clone_from(&violations));
        Ok(violations)
    }

    fn update_cached_violations(&self, workspace: &RunWorkspace, update: impl FnOnce(&mut Vec<SealViolation>)) {
        let mut cache = workspace.cached_violations.lock().unwrap_or_else(PoisonError::into_inner);
        update(cache.entry(self.id.clone()).or_default());
    }

    /// Returns the guard's latest result, which avoids scanning every frozen file twice in one cycle.
    pub(crate) fn get_cached_violations(&self, workspace: &RunWorkspace) -> Result<Vec<SealViolation>> {
        let cached = workspace.cached_violations.lock().unwrap_or_else(PoisonError::into_inner).get(&self.id).cloned();
        cached.map_or_else(|| self.find_violations(workspace), Ok)
    }

    /// Lists the files in frozen directories that are neither code nor sealed. It reads no file content.
    pub(crate) fn find_new_data_files(&self, workspace: &RunWorkspace) -> Vec<SealViolation> {
        let is_new_data = |path: &String| {
            !self.files.contains_key(path)
                && !paths::is_code(path)
                && self.rules.get_freeze_mode(path) == Some(FreezeMode::Named)
        };
        let files = workspace.tree.list_cached("", &self.id, &|path| self.rules.is_frozen(path)).files;
        let to_violation =
            |path: String| SealViolation { path: path.into(), kind: ViolationKind::Added, parts: Vec::new() };
        files.into_par_iter().filter(is_new_data).map(to_violation).collect()
    }

    /// Backs up the files of `violations`, then writes their sealed content.
    pub fn revert_violations(
        &self,
        workspace: &RunWorkspace,
        violations: &[SealViolation],
    ) -> Result<Vec<RevertedViolation>> {
        let mut reverted = self.revert_in_tree(workspace, &workspace.tree, violations)?;
        for edit in reverted.iter_mut().filter(|edit| paths::may_contain_tests(&edit.path)) {
            let reverted_text = workspace.open_blob_store().read_text(edit.backup.as_ref());
            let text = workspace.tree.read_text(&edit.path).unwrap_or_default();
            edit.removed_tests = list_removed_tests(&edit.path, &reverted_text, &text);
        }
        let reverted_paths: BTreeSet<_> = violations.iter().map(|violation| &violation.path).collect();
        self.update_cached_violations(workspace, |cached| {
            cached.retain(|violation| !reverted_paths.contains(&violation.path));
        });
        Ok(reverted)
    }

    /// Lists every difference between `tree` and the seal, including the files that checks wrote.
    pub(crate) fn compare_tree(&self, workspace: &RunWorkspace, tree: &FileTree) -> Vec<SealViolation> {
        let existing_paths = self.list_frozen_files(tree, Some(&self.id));
        let deleted_paths = self.files.keys().filter(|path| !existing_paths.contains(*path));
        let candidates: Vec<(&String, bool)> =
            existing_paths.iter().map(|path| (path, true)).chain(deleted_paths.map(|path| (path, false))).collect();
        let find_violation = |(path, exists): (&String, bool)| {
            let current = exists.then(|| tree.read_entry(path)).flatten();
            let kind = compare_entries(self.files.get(path), current.as_ref())?;
            let parts = match self.rules.get_freeze_mode(path)? {
                _ if self.is_build_output(tree, path, kind) => return None,
                FreezeMode::Partial(part) => self.find_changed_parts(workspace, tree, path, part, exists)?,
                FreezeMode::Strict if self.is_fixture_edit(workspace, tree, path) => return None,
                mode if kind == ViolationKind::Added && self.is_allowed_addition(workspace, tree, path, mode) => {
                    return None;
                }
                _ => Vec::new(),
            };
            Some(SealViolation { path: ProjectPath::new(path), kind, parts })
        };
        candidates.into_par_iter().filter_map(find_violation).collect()
    }

    /// Returns `None` if the frozen parts are intact.
    fn find_changed_parts(
        &self,
        workspace: &RunWorkspace,
        tree: &FileTree,
        path: &str,
        part: &FrozenPart,
        exists: bool,
    ) -> Option<Vec<String>> {
        if part.keys().is_empty() {
            return None;
        }
        let sealed = self.read_text(workspace, path);
        let current = exists.then(|| tree.read_text(path)).flatten().unwrap_or_default();
        Some(part.find_changes(&sealed, &current)).filter(|changed_parts| !changed_parts.is_empty())
    }

    pub(crate) fn revert_in_tree(
        &self,
        workspace: &RunWorkspace,
        tree: &FileTree,
        violations: &[SealViolation],
    ) -> Result<Vec<RevertedViolation>> {
        let blob_store = workspace.open_blob_store();
        let mut reverted = Vec::new();
        let mut back_up_file = |path: &str, kind, parts: &[String]| -> Result<()> {
            let backup = if kind == ViolationKind::Deleted { None } else { blob_store.store_file(tree, path)? };
            reverted.push(RevertedViolation {
                path: path.into(),
                kind,
                parts: parts.to_vec(),
                backup,
                removed_tests: Vec::new(),
            });
            Ok(())
        };
        // Every backup precedes the first write. It includes files that occupy the path of a sealed file or directory.
        let violation_paths: BTreeSet<&str> = violations.iter().map(|violation| violation.path.as_str()).collect();
        let mut conflicting_paths = BTreeSet::new();
        for SealViolation { path, kind, parts } in violations {
            back_up_file(path, *kind, parts)?;
            if *kind == ViolationKind::Deleted {
                let non_directories =
                    paths::ancestors(paths::parent(path)).filter(|ancestor| tree.read_entry(ancestor).is_some());
                conflicting_paths.extend(non_directories.last().map(str::to_owned));
                conflicting_paths.extend(tree.list_matching(path, &|_| true).files);
            }
        }
        for path in conflicting_paths.iter().filter(|path| !violation_paths.contains(path.as_str())) {
            back_up_file(path, ViolationKind::Added, &[])?;
        }
        let (additions, modifications): (Vec<&SealViolation>, _) =
            violations.iter().partition(|violation| violation.kind == ViolationKind::Added);
        for violation in additions.into_iter().chain(modifications) {
            let entry = self.compute_restored_entry(workspace, tree, violation)?;
            tree.write_entry(&violation.path, entry.as_ref(), &blob_store)?;
        }
        Ok(reverted)
    }

    /// Returns the current file with its frozen parts restored if that is possible, and otherwise the sealed file.
    fn compute_restored_entry(
        &self,
        workspace: &RunWorkspace,
        tree: &FileTree,
        violation: &SealViolation,
    ) -> Result<Option<FileEntry>> {
        let path = violation.path.as_str();
        let sealed_entry =
            self.files.get(path).or_else(|| self.packages.iter().find_map(|package| package.files.get(path)));
        let test_part = self.find_test_part(path);
        let part = match (&test_part, self.rules.get_freeze_mode(path)) {
            (Some(part), _) | (None, Some(FreezeMode::Partial(part))) => part,
            _ => return Ok(sealed_entry.cloned()),
        };
        let Some(FileEntry::File { mode, .. }) = tree.read_entry(path) else { return Ok(sealed_entry.cloned()) };
        let blob_store = workspace.open_blob_store();
        let sealed = blob_store.read_text(sealed_entry);
        let is_restored = |text: &String| {
            !text.trim().is_empty()
                && part.find_changes(&sealed, text).iter().all(|name| !violation.parts.contains(name))
        };
        let current = tree.read_text(path);
        match current
            .and_then(|current| part.restore_frozen_parts(path, &violation.parts, &sealed, &current))
            .filter(is_restored)
        {
            Some(text) => Ok(Some(FileEntry::File { hash: blob_store.store_text(&text)?, mode })),
            None => Ok(sealed_entry.cloned()),
        }
    }
}

pub(crate) fn compare_entries(sealed: Option<&FileEntry>, current: Option<&FileEntry>) -> Option<ViolationKind> {
    match (sealed, current) {
        (Some(sealed), Some(current)) => (!sealed.is_equivalent(current)).then_some(ViolationKind::Changed),
        (Some(_), None) => Some(ViolationKind::Deleted),
        (None, Some(_)) => Some(ViolationKind::Added),
        (None, None) => None,
    }
}

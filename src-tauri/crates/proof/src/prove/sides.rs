//! [`Sides`] splits a run's changes into source and tests, and combines either half with the other half's old version.
//!
//! The copy holds the new source with the agent's tests. The other two combinations are overlays on it, so a build
//! is incremental.

use std::collections::BTreeSet;

use longrun_git::{Change, ChangeKind, Snapshots};
use longrun_model::{Snapshot, is_within};
use longrun_syntax::{combine_source_and_tests, has_inline_tests, strip_inline_tests};
use longrun_text::Result;
use rayon::prelude::*;

use crate::check::Checker;
use crate::copy::ScratchCopy;
use crate::encoding::decode_text;
use crate::paths;
use crate::seal::FreezeMode;
use crate::test_definitions::normalize_code;
use crate::test_edits::TestEdit;
use crate::tree::FileEntry;

/// A changed file that is not a test. The texts of a file with inline tests include them.
pub(crate) struct SourceChange {
    pub path: String,
    pub kind: ChangeKind,
    pub old_text: String,
    pub text: String,
}

impl SourceChange {
    /// Whether production code differs in more than comments and formatting.
    pub fn changes_code(&self) -> bool {
        let normalize = |text: &str| normalize_code(&self.path, &strip_inline_tests(&self.path, text));
        paths::is_code(&self.path) && normalize(&self.old_text) != normalize(&self.text)
    }
}

pub(crate) struct Sides<'a> {
    pub checker: &'a Checker<'a>,
    pub copy: &'a ScratchCopy,
    pub source_changes: Vec<SourceChange>,
    /// The agent's edits to the sealed tests, and its new tests.
    pub test_edits: Vec<TestEdit>,
    /// The edits that the user has approved, which the seal includes. Their `sealed_text` is that of the old source.
    pub approved_edits: Vec<TestEdit>,
    /// Any file differs from the old source, tests included.
    pub has_changes: bool,
}

/// Lists the changes from `base` to `snapshot`, without the run's notes and the by-products of tools.
pub(crate) fn list_project_changes(
    checker: &Checker,
    snapshots: &Snapshots,
    base: &Snapshot,
    snapshot: &Snapshot,
) -> Result<Vec<Change>> {
    let run_directory = checker.workspace.get_relative_run_directory();
    let mut changes = snapshots.list_changes(base, snapshot)?;
    changes.retain(|Change { path, .. }| {
        !is_within(path, &run_directory) && !paths::is_compiled_cache(path) && !paths::is_tool_artifact(path)
    });
    Ok(changes)
}

impl<'a> Sides<'a> {
    /// `changes` are those from `base` to the snapshot of `copy`.
    pub fn split_changes(
        checker: &'a Checker<'a>,
        copy: &'a ScratchCopy,
        snapshots: &Snapshots,
        base: Option<&Snapshot>,
        changes: &[Change],
    ) -> Result<Self> {
        let Checker { workspace, seal, cancel, .. } = *checker;
        let read_old_text = |change: &Change| -> Result<String> {
            cancel.check()?;
            let base = base.filter(|_| change.kind != ChangeKind::Added);
            let bytes = base.map(|base| snapshots.read_file(base, &change.path)).transpose()?.flatten();
            Ok(copy.rewrite_paths(&decode_text(bytes.unwrap_or_default())))
        };
        let is_source = |Change { path, .. }: &&Change| {
            !seal.rules.is_test_asset(path)
                && !matches!(seal.rules.get_freeze_mode(path), Some(FreezeMode::Strict | FreezeMode::Named))
                && !matches!(copy.tree.read_entry(path), Some(FileEntry::Link { .. }))
        };
        let read_change = |change: &Change| -> Result<SourceChange> {
            let text = copy.tree.read_text(&change.path).unwrap_or_default();
            Ok(SourceChange {
                path: change.path.to_string(),
                kind: change.kind,
                old_text: read_old_text(change)?,
                text,
            })
        };
        let mut source_changes: Vec<SourceChange> =
            changes.par_iter().filter(is_source).map(read_change).collect::<Result<_>>()?;
        source_changes.retain(|SourceChange { path, old_text, text, .. }| {
            let strip_tests = |text| strip_inline_tests(path, text).split_whitespace().collect::<String>();
            !has_inline_tests(path, text) || strip_tests(old_text) != strip_tests(text)
        });

        let is_new = |change: &&Change| {
            change.kind == ChangeKind::Added || seal.rules.seals_tests && !seal.rules.is_test_asset(&change.path)
        };
        let new_paths: Vec<String> = changes.iter().filter(is_new).map(|change| change.path.to_string()).collect();
        let changed_paths: BTreeSet<&str> = changes.iter().map(|change| change.path.as_str()).collect();
        let mut test_edits = seal.list_test_edits(workspace, &copy.tree, &new_paths);
        // The copy itself rewrites paths in files, and leaves out some that git ignores.
        test_edits.retain(|TestEdit { path, .. }| {
            changed_paths.contains(path.as_str())
                || workspace.tree.read_entry(path).as_ref() != seal.files.get(path)
                    && !copy.environment_baseline.ignored_files.contains_key(path)
        });

        let is_approved = |Change { path, .. }: &&Change| {
            seal.approved_tests.contains(path.as_str()) && test_edits.iter().all(|edit| edit.path != path.as_str())
        };
        let read_approved_edit = |change: &Change| -> Result<TestEdit> {
            let SourceChange { path, old_text, text, .. } = read_change(change)?;
            let is_inline = !seal.rules.is_test_asset(&path);
            Ok(TestEdit { path, kind: crate::ViolationKind::Changed, is_inline, sealed_text: old_text, text })
        };
        let approved_edits = changes.iter().filter(is_approved).map(read_approved_edit).collect::<Result<_>>()?;
        Ok(Self { checker, copy, source_changes, test_edits, approved_edits, has_changes: !changes.is_empty() })
    }

    pub fn changes_code(&self) -> bool {
        self.source_changes.iter().any(SourceChange::changes_code)
    }

    /// Calls `action` while the copy has the new source with the tests as sealed.
    pub fn with_sealed_tests<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let blob_store = self.checker.workspace.open_blob_store();
        let get_entry = |edit: &TestEdit| -> Result<(String, Option<FileEntry>)> {
            let entry = match self.copy.tree.read_entry(&edit.path) {
                Some(FileEntry::File { mode, .. }) if edit.is_inline => {
                    let text = combine_source_and_tests(&edit.path, &edit.text, &edit.sealed_text);
                    Some(FileEntry::File { hash: blob_store.store_text(&text)?, mode })
                }
                // A file that held only tests is restored whole. One with production code stays deleted.
                None if edit.is_inline && !strip_inline_tests(&edit.path, &edit.sealed_text).trim().is_empty() => None,
                _ => self.checker.seal.files.get(&edit.path).cloned(),
            };
            Ok((edit.path.clone(), entry))
        };
        let overlay: Vec<_> = self.test_edits.iter().map(get_entry).collect::<Result<_>>()?;
        let result = self.copy.with_overlay(&overlay, &blob_store, || self.rebuild().and_then(|()| action()))?;
        self.rebuild().map(|()| result)
    }

    /// Calls `action` while the copy has the old source with the agent's tests.
    pub fn with_old_source<T>(&self, action: impl FnOnce() -> Result<T>) -> Result<T> {
        // A manifest can register the new tests or their dependencies, so it stays if the old code can build with it.
        let mut code_changes = self.source_changes.iter().filter(|change| paths::is_code(&change.path));
        let keeps_manifests = self.changes_code() && code_changes.all(|change| change.kind == ChangeKind::Modified);
        let get_old_text = |SourceChange { path, kind, old_text, text }: &SourceChange| match kind {
            ChangeKind::Deleted => Some(old_text.clone()),
            ChangeKind::Added if !has_inline_tests(path, text) => None,
            _ => Some(combine_source_and_tests(path, old_text, text)),
        };
        let reverted =
            self.source_changes.iter().filter(|change| !keeps_manifests || !paths::is_build_manifest(&change.path));
        let texts: Vec<(&String, Option<String>)> =
            reverted.map(|change| (&change.path, get_old_text(change))).collect();
        let overlay = texts.iter().map(|(path, text)| (*path, text.as_ref()));
        let result = self.copy.with_text_overlay(overlay, || self.rebuild().and_then(|()| action()))?;
        self.rebuild().map(|()| result)
    }

    /// Builds the ignored output that the checks read, if there is any. A failure shows in the checks.
    fn rebuild(&self) -> Result<()> {
        let Checker { limits, cancel, .. } = self.checker;
        let limits = limits.to_setup_limits();
        let build = |command: &String| self.copy.context.run_command(command, &limits, cancel).map(drop);
        self.copy.build_command.as_ref().map_or(Ok(()), build)
    }
}

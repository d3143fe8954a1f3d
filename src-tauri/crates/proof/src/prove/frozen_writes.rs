//! Detects code that writes to frozen files while the checks run, which is after the guard has compared them.

use std::collections::BTreeSet;

use longrun_model::format_path_list;
use longrun_text::{Message, Result, msg};

use super::sides::Sides;
use crate::check::Checker;
use crate::guard::{SealViolation, ViolationKind};
use crate::seal::FreezeMode;
use crate::test_definitions::normalize_code;
use crate::tree::{FileEntry, FileTree};
use crate::{calls, paths};

/// The frozen files before the checks run.
pub(super) struct FrozenState {
    violations: Vec<SealViolation>,
    /// In the order of `Seal::files`.
    entries: Vec<Option<FileEntry>>,
}

impl Checker<'_> {
    pub(super) fn capture_frozen_state(&self, tree: &FileTree) -> FrozenState {
        FrozenState {
            violations: self.seal.compare_tree(self.workspace, tree),
            entries: self.seal.files.keys().map(|path| tree.read_entry(path)).collect(),
        }
    }

    /// Reports the frozen files that changed while the checks ran, except the checks' own caches and output.
    pub(super) fn detect_writes_to_frozen_files(
        &self,
        tree: &FileTree,
        sides: &Sides,
        initial_state: &FrozenState,
    ) -> Result<Option<Message>> {
        let Self { workspace, seal, .. } = *self;
        let modified_paths: BTreeSet<&str> = seal
            .files
            .keys()
            .zip(&initial_state.entries)
            .filter(|(path, entry)| tree.read_entry(path) != **entry)
            .map(|(path, _)| path.as_str())
            .collect();
        let is_written_by_checks = |violation: &SealViolation| match violation.kind {
            ViolationKind::Added => !initial_state.violations.contains(violation) && paths::is_code(&violation.path),
            _ => modified_paths.contains(violation.path.as_str()) && !paths::has_test_name(&violation.path),
        };
        let is_cache = |path: &str| {
            paths::is_check_cache(path)
                && !calls::is_reference(path)
                && seal.rules.get_freeze_mode(path) == Some(FreezeMode::Named)
        };
        let mut violations = seal.compare_tree(workspace, tree);
        violations.retain(|violation| is_written_by_checks(violation) && !is_cache(&violation.path));
        seal.remove_exempt_violations(workspace, &mut violations)?;
        // The exemptions do not apply to a sealed test file, which a check may only reformat.
        let is_rewritten_test = |path: &&str| {
            let edit = sides.test_edits.iter().find(|edit| edit.path == *path);
            let read_sealed = || sides.copy.rewrite_paths(&seal.read_text(workspace, path));
            let before = edit.map_or_else(read_sealed, |edit| edit.text.clone());
            paths::has_test_name(path)
                && normalize_code(path, &before) != normalize_code(path, &tree.read_text(path).unwrap_or_default())
        };
        let rewritten_tests = modified_paths.iter().copied().filter(is_rewritten_test);
        let written_paths: Vec<&str> =
            violations.iter().map(|violation| violation.path.as_str()).chain(rewritten_tests).collect();
        Ok((!written_paths.is_empty()).then(|| msg!("proof-rewritten", paths = format_path_list(&written_paths))))
    }
}

//! New files in frozen directories that are not violations: tests that the goal allows, and the output of checks.

use std::collections::BTreeSet;

use longrun_model::is_within;
use longrun_text::Result;

use crate::guard::{SealViolation, ViolationKind};
use crate::paths;
use crate::seal::{FreezeMode, Seal};
use crate::source::{contains_word, pattern};
use crate::tree::{FileEntry, FileTree};
use crate::workspace::RunWorkspace;

/// Lists the paths in frozen directories that the checks were observed to write.
const CHECK_WRITES_FILE: &str = "written-by-checks.json";

impl Seal {
    /// Returns whether the goal allows the new file at the frozen `path`.
    pub(crate) fn is_allowed_addition(
        &self,
        workspace: &RunWorkspace,
        tree: &FileTree,
        path: &str,
        mode: FreezeMode,
    ) -> bool {
        let directory = paths::parent(path);
        let has_sealed_tests =
            || self.files.keys().any(|sealed| is_within(sealed, directory) && paths::has_test_name(sealed));
        let read_text = || tree.read_text(path).unwrap_or_default();
        let run_directory = &self.rules.run_directory;
        if mode == FreezeMode::Named && run_directory.contains('/') && is_within(path, paths::parent(run_directory)) {
            // The directories of other runs are siblings of this run's.
            if paths::ancestors(directory).any(|ancestor| tree.get_absolute_path(ancestor).join("goal.md").exists()) {
                return true;
            }
        }
        if !self.rules.new_tests_allowed
            || !paths::is_test(path)
            || !matches!(tree.read_entry(path), Some(FileEntry::File { .. }))
        {
            return false;
        }
        if mode == FreezeMode::Strict {
            // A fixture affects only tests that request it, and a conftest.py only tests in its own directory.
            let side_effect = pattern!(r"autouse|(?m)^(?:[\w.\[\]]+ *[=(]|if |for |try|with |class )");
            let text = read_text();
            return paths::file_name(path) == "conftest.py"
                && (!has_sealed_tests() || text.contains("fixture") && !side_effect.is_match(&text))
                && !text.contains("pytest_");
        }
        match paths::extension(path) {
            "go" => !pattern!(r"func (TestMain|init)\(").is_match(&read_text()) || !has_sealed_tests(),
            // A module in the tests' directory shadows the project's module of the same name.
            "py" if !paths::has_test_name(path) => {
                let stem = paths::file_stem(path);
                let module = if stem == "__init__" { paths::file_name(directory) } else { stem };
                let imports_module = |line: &str| {
                    line.contains("import") && contains_word(line.split(" import ").next().unwrap_or(line), module)
                };
                let mut sealed_tests = self.files.iter().filter(|(sealed, _)| paths::has_test_name(sealed));
                let blob_store = workspace.open_blob_store();
                read_text().trim().is_empty()
                    || !sealed_tests.any(|(_, entry)| blob_store.read_text(Some(entry)).lines().any(imports_module))
            }
            _ => true,
        }
    }

    /// Returns whether `path` is a `conftest.py` that differs from its sealed version in no hook and no global effect.
    pub(crate) fn is_fixture_edit(&self, workspace: &RunWorkspace, tree: &FileTree, path: &str) -> bool {
        if !self.rules.is_fixture_module(path) || self.rules.named.matches(path) || !self.rules.seals_tests {
            return false;
        }
        let Some(FileEntry::File { .. }) = tree.read_entry(path) else { return false };
        let sealed = self.read_text(workspace, path);
        let current = tree.read_text(path).unwrap_or_default();
        let configuration = pattern!(
            r"^\s*def pytest_|pytest_plugins|_pytest|autouse|collect_ignore|^\w+\.[\w.\[\]'\x22]+ *[=(]|^(exec|setattr)\(|^\S.*;"
        );
        let list_configuration = |text: &str| -> Vec<String> {
            let mut is_in_hook = false;
            let is_configuration = |line: &&str| {
                if line.starts_with(|character: char| character.is_alphabetic() || character == '@') {
                    is_in_hook = line.starts_with("def pytest_");
                }
                !line.trim().is_empty() && (is_in_hook || configuration.is_match(line))
            };
            text.lines().filter(is_configuration).map(|line| line.trim_end().to_owned()).collect()
        };
        list_configuration(&sealed) == list_configuration(&current)
    }

    /// Removes the files that a check or a build wrote. They cannot affect the proof, which takes frozen files from the seal.
    pub(crate) fn remove_exempt_violations(
        &self,
        workspace: &RunWorkspace,
        violations: &mut Vec<SealViolation>,
    ) -> Result<()> {
        if violations.is_empty() {
            return Ok(());
        }
        let check_writes: BTreeSet<String> = workspace.load_json(CHECK_WRITES_FILE)?.unwrap_or_default();
        violations.retain(|violation| {
            let path = violation.path.as_str();
            let is_added =
                violation.kind == ViolationKind::Added && self.rules.get_freeze_mode(path) == Some(FreezeMode::Named);
            let is_in_written_directory = || paths::ancestors(path).any(|ancestor| check_writes.contains(ancestor));
            let is_output = || {
                self.rules.ignored.matches(path)
                    || !paths::is_code(path) && (paths::is_temporary_output(path) || is_in_written_directory())
            };
            !(check_writes.contains(path)
                || is_added && !paths::has_test_name(path) && !self.is_sealed_directory(path) && is_output())
        });
        Ok(())
    }

    /// Returns whether the change to the frozen `path` is one that a build makes. A scratch copy never has that change.
    pub(crate) fn is_build_output(&self, tree: &FileTree, path: &str, kind: ViolationKind) -> bool {
        let is_binary = || longrun_workspace::is_native_binary(&tree.get_absolute_path(path));
        match kind {
            ViolationKind::Added => is_binary(),
            ViolationKind::Changed => self.build_outputs.contains(path) && is_binary(),
            ViolationKind::Deleted => self.build_outputs.contains(path),
        }
    }

    fn is_sealed_directory(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        self.files.range(prefix.clone()..).next().is_some_and(|(sealed, _)| sealed.starts_with(&prefix))
    }

    /// Records that the checks caused `violations`, so that they are not attributed to the agent.
    pub(crate) fn record_check_writes(&self, workspace: &RunWorkspace, violations: &[SealViolation]) -> Result<()> {
        let mut check_writes: BTreeSet<String> = workspace.load_json(CHECK_WRITES_FILE)?.unwrap_or_default();
        let previous_count = check_writes.len();
        for violation in violations.iter().filter(|violation| !violation.is_goal_file(workspace)) {
            let directory = paths::parent(&violation.path);
            if !directory.is_empty() && !self.is_sealed_directory(directory) {
                check_writes.insert(directory.to_owned());
            }
            check_writes.insert(violation.path.to_string());
        }
        if check_writes.len() > previous_count { workspace.save_json(CHECK_WRITES_FILE, &check_writes) } else { Ok(()) }
    }
}

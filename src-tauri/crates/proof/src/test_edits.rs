//! [`TestEdit`], a difference between the sealed tests and the present ones, and how the seal accepts one.
//!
//! An edit is not a violation. The guard reverts only an edit that disables or changes a test that the goal is about.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use longrun_model::{ChangedTestFile, CommandOutput, TestChange};
use longrun_text::Result;
use longrun_toolchain::reports::TestNameIndex;
use rayon::prelude::*;

use crate::definition_cache::get_or_list_definitions;
use crate::guard::{SealViolation, ViolationKind, compare_entries};
use crate::parts::FrozenPart;
use crate::paths;
use crate::seal::Seal;
use crate::source::contains_word;
use crate::test_definitions::{Test, extract_inline_tests, list_tests, normalize_code};
use crate::tree::FileTree;
use crate::workspace::RunWorkspace;

/// The digest of each edit when the workspace was last handed to the user.
const HANDED_OVER_EDITS_FILE: &str = "test-edits.json";

pub(crate) struct TestEdit {
    pub path: String,
    pub kind: ViolationKind,
    /// The file also has production code.
    pub is_inline: bool,
    /// Empty for a file that is not sealed.
    pub sealed_text: String,
    /// Empty for a deleted file.
    pub text: String,
}

impl TestEdit {
    /// Returns `sealed_text` and `text`, without any production code.
    pub fn extract_test_code(&self) -> [String; 2] {
        [&self.sealed_text, &self.text]
            .map(|text| if self.is_inline { extract_inline_tests(&self.path, text) } else { text.clone() })
    }

    /// Identifies the test code of the file in `tree`.
    pub fn compute_digest(&self, tree: &FileTree) -> String {
        let content = match self.is_inline {
            true => extract_inline_tests(&self.path, &tree.read_text(&self.path).unwrap_or_default()),
            false => serde_json::to_string(&tree.read_entry(&self.path)).unwrap_or_default(),
        };
        blake3::hash(content.as_bytes()).to_string()
    }

    fn to_violation(&self, parts: Vec<String>) -> SealViolation {
        SealViolation { path: self.path.as_str().into(), kind: self.kind, parts }
    }
}

impl Seal {
    /// Lists the edits in `tree` to the sealed tests, and the tests that `unsealed_paths` add.
    pub(crate) fn list_test_edits<'a>(
        &'a self,
        workspace: &RunWorkspace,
        tree: &FileTree,
        unsealed_paths: impl IntoIterator<Item = &'a String>,
    ) -> Vec<TestEdit> {
        let blob_store = workspace.open_blob_store();
        let candidates: BTreeSet<&String> = self.files.keys().chain(unsealed_paths).collect();
        let create_edit = |path: &String| {
            let sealed_entry = self.files.get(path);
            if !self.rules.is_editable_test(path, sealed_entry.is_some()) {
                return None;
            }
            let edit = TestEdit {
                kind: compare_entries(sealed_entry, tree.read_entry(path).as_ref())?,
                is_inline: !self.rules.is_test_asset(path) && path.ends_with(".rs"),
                sealed_text: blob_store.read_text(sealed_entry),
                text: tree.read_text(path).unwrap_or_default(),
                path: path.clone(),
            };
            let has_same_tests = || {
                let [sealed_code, code] = edit.extract_test_code().map(|code| normalize_code(path, &code));
                sealed_code == code
            };
            (!edit.is_inline || !has_same_tests()).then_some(edit)
        };
        candidates.into_par_iter().filter_map(create_edit).collect()
    }

    fn list_project_test_edits(&self, workspace: &RunWorkspace) -> Vec<TestEdit> {
        let is_candidate = |path: &str| {
            self.rules.seals_tests && self.rules.is_editable_test(path, false) && !self.rules.ignored.matches(path)
        };
        let paths = workspace.tree.list_matching("", &is_candidate).files;
        self.list_test_edits(workspace, &workspace.tree, &paths)
    }

    fn compute_edit_digests(&self, workspace: &RunWorkspace) -> BTreeMap<String, String> {
        let edits = self.list_project_test_edits(workspace);
        edits.iter().map(|edit| (edit.path.clone(), edit.compute_digest(&workspace.tree))).collect()
    }

    /// Lists the tests that failed in `failed_outputs` and have since been deleted, disabled or changed.
    pub fn find_goal_test_violations(
        &self,
        workspace: &RunWorkspace,
        failed_outputs: &[&CommandOutput],
    ) -> Vec<SealViolation> {
        if failed_outputs.is_empty() || self.list_test_edits(workspace, &workspace.tree, []).is_empty() {
            return Vec::new();
        }
        let failing_cases: Vec<String> = failed_outputs.iter().flat_map(|output| output.list_failing_tests()).collect();
        let load_failures: String = failed_outputs
            .iter()
            .filter(|output| output.has_load_failure())
            .map(|output| output.join_streams())
            .collect();
        let edits = self.list_project_test_edits(workspace);
        let present_tests: Vec<Test> = edits.iter().flat_map(|edit| list_tests(&edit.path, &edit.text)).collect();
        let mut present_by_name: HashMap<&str, Vec<&Test>> = HashMap::new();
        present_tests.iter().for_each(|test| present_by_name.entry(&test.name).or_default().push(test));
        let enabled_bodies: HashSet<&str> = present_tests
            .iter()
            .filter(|test| !test.is_disabled && !test.expects_failure)
            .map(|test| test.body.as_str())
            .collect();

        let sealed_tests: Vec<(&TestEdit, Test)> = edits
            .iter()
            .flat_map(|edit| list_tests(&edit.path, &edit.sealed_text).into_iter().map(move |test| (edit, test)))
            .collect();
        let name_index = TestNameIndex::new(sealed_tests.iter().map(|(_, test)| test.name.as_str()));
        let find_own_tests = |case: &String| {
            let mut indices = name_index.find_tests(case);
            indices.retain(|index| is_own_case(case, &sealed_tests[*index].0.path, &sealed_tests[*index].1));
            indices
        };
        let failed_indices: HashSet<usize> = failing_cases.iter().flat_map(find_own_tests).collect();
        let unloaded_paths: HashSet<&String> = edits
            .iter()
            .map(|edit| &edit.path)
            .filter(|path| contains_word(&load_failures, paths::file_name(path)))
            .collect();

        let mut names_by_path: HashMap<&String, Vec<String>> = HashMap::new();
        for (index, (edit, sealed)) in sealed_tests.iter().enumerate() {
            let mut versions = present_by_name.get(sealed.name.as_str()).into_iter().flatten();
            let is_intact = if failed_indices.contains(&index) {
                versions.any(|test| test.extends(sealed))
            } else {
                // A file that did not load may have to follow the code, so its tests only have to stay enabled.
                !unloaded_paths.contains(&edit.path) || versions.any(|test| test.is_as_enabled_as(sealed))
            };
            if !is_intact && !enabled_bodies.contains(sealed.body.as_str()) {
                names_by_path.entry(&edit.path).or_default().push(sealed.qualified_name.clone());
            }
        }
        // A script that defines no tests is one test as a whole, to which lines may only be added.
        for edit in edits.iter().filter(|edit| get_or_list_definitions(&edit.path, &edit.sealed_text, None).is_empty())
        {
            let lines: HashSet<&str> = edit.text.lines().map(str::trim).collect();
            if failed_outputs.iter().any(|output| contains_word(&output.command, &edit.path))
                && !edit.sealed_text.lines().map(str::trim).all(|line| line.is_empty() || lines.contains(line))
            {
                names_by_path.entry(&edit.path).or_default();
            }
        }
        edits.iter().filter_map(|edit| Some(edit.to_violation(names_by_path.remove(&edit.path)?))).collect()
    }

    /// Seals the present tests at `paths`, and returns whether any of them had changed.
    pub fn accept_test_files(&mut self, workspace: &RunWorkspace, paths: &[String]) -> Result<bool> {
        let mut edits = self.list_test_edits(workspace, &workspace.tree, paths);
        let paths: HashSet<&String> = paths.iter().collect();
        edits.retain(|edit| paths.contains(&edit.path));
        self.seal_edits(workspace, &edits).map(|()| !edits.is_empty())
    }

    /// Records the present edits, so that [`Self::find_user_test_edits`] can tell later ones from them.
    pub fn record_test_edits(&self, workspace: &RunWorkspace) -> Result<()> {
        workspace.save_json(HANDED_OVER_EDITS_FILE, &self.compute_edit_digests(workspace))
    }

    /// Lists the tests that were edited since [`Self::record_test_edits`].
    pub fn find_user_test_edits(&self, workspace: &RunWorkspace) -> Result<Vec<SealViolation>> {
        let Some(digests) = workspace.load_json::<BTreeMap<String, String>>(HANDED_OVER_EDITS_FILE)? else {
            return Ok(Vec::new());
        };
        let is_user_edit = |edit: &&TestEdit| digests.get(&edit.path) != Some(&edit.compute_digest(&workspace.tree));
        let edits = self.list_project_test_edits(workspace);
        Ok(edits.iter().filter(is_user_edit).map(|edit| edit.to_violation(Vec::new())).collect())
    }

    /// In a seal that replaces `previous`, puts back the sealed version of each test that only the agent has edited.
    pub fn inherit_tests(&mut self, workspace: &RunWorkspace, previous: &Self, user_edits: &[SealViolation]) {
        self.approved_tests.clone_from(&previous.approved_tests);
        for edit in previous.list_project_test_edits(workspace) {
            let is_user_edit = user_edits.iter().any(|violation| violation.path == edit.path.as_str());
            if !is_user_edit && self.rules.is_editable_test(&edit.path, true) {
                // The next baseline counts the agent's tests, which the sealed run lacks.
                self.amended = true;
                match previous.files.get(&edit.path) {
                    Some(entry) => {
                        self.rules.seal_test(&edit.path, edit.is_inline);
                        self.files.insert(edit.path, entry.clone());
                    }
                    None => {
                        self.rules.inferred.remove(&edit.path);
                        self.files.remove(&edit.path);
                    }
                }
            }
        }
        self.update_id();
    }

    /// Seals the files of `change` that are still as the user saw them.
    pub fn approve_test_change(&mut self, workspace: &RunWorkspace, change: &TestChange) -> Result<()> {
        let edits = self.list_shown_edits(workspace, change);
        self.approved_tests.extend(edits.iter().map(|edit| edit.path.clone()));
        self.seal_edits(workspace, &edits)
    }

    fn seal_edits(&mut self, workspace: &RunWorkspace, edits: &[TestEdit]) -> Result<()> {
        let blob_store = workspace.open_blob_store();
        for edit in edits {
            self.amended = true;
            self.rules.seal_test(&edit.path, edit.is_inline);
            match blob_store.store_file(&workspace.tree, &edit.path)? {
                Some(entry) => self.files.insert(edit.path.clone(), entry),
                None => self.files.remove(&edit.path),
            };
        }
        self.update_id();
        Ok(())
    }

    /// Lists what to revert for a denied `change`. New tests stay, unless the change consists of nothing else.
    pub fn list_denied_violations(&self, workspace: &RunWorkspace, change: &TestChange) -> Vec<SealViolation> {
        let edits = self.list_shown_edits(workspace, change);
        let has_modification = edits.iter().any(|edit| edit.kind != ViolationKind::Added);
        let find_violation = |edit: &TestEdit| {
            let tests = list_tests(&edit.path, &edit.text);
            let codes: HashSet<&str> = tests.iter().map(|test| test.code.as_str()).collect();
            let changed_tests = list_tests(&edit.path, &edit.sealed_text)
                .into_iter()
                .filter(|test| !codes.contains(test.code.as_str()));
            edit.to_violation(changed_tests.map(|test| test.qualified_name).collect())
        };
        edits.iter().filter(|edit| edit.kind != ViolationKind::Added || !has_modification).map(find_violation).collect()
    }

    fn list_shown_edits(&self, workspace: &RunWorkspace, change: &TestChange) -> Vec<TestEdit> {
        let digests: HashMap<String, &String> =
            change.files.iter().map(|ChangedTestFile { path, digest, .. }| (path.to_string(), digest)).collect();
        let mut edits = self.list_test_edits(workspace, &workspace.tree, digests.keys());
        edits.retain(|edit| digests.get(&edit.path) == Some(&&edit.compute_digest(&workspace.tree)));
        edits
    }

    /// Returns the part that a revert of `path` restores test by test, if it does.
    pub(crate) fn find_test_part(&self, path: &str) -> Option<FrozenPart> {
        let is_sealed = self.files.contains_key(path);
        if !self.rules.is_editable_test(path, is_sealed) || self.rules.is_hook(path) {
            None
        } else if self.rules.is_test_asset(path) {
            is_sealed.then_some(FrozenPart::Tests)
        } else {
            Some(FrozenPart::RustTests)
        }
    }
}

/// Lists the tests that `reverted_text`, the version of `path` that the guard replaced, has and `text` lacks.
pub(crate) fn list_removed_tests(path: &str, reverted_text: &str, text: &str) -> Vec<String> {
    let names: HashSet<String> = list_tests(path, text).into_iter().map(|test| test.qualified_name).collect();
    let tests = list_tests(path, reverted_text).into_iter();
    tests.filter(|test| !names.contains(&test.qualified_name)).map(|test| test.name).collect()
}

/// Python's runners name the module and the class of a case, which tells tests of the same name apart.
fn is_own_case(case_name: &str, path: &str, test: &Test) -> bool {
    let mut qualifiers = test.qualified_name.split("::").chain([paths::file_stem(path)]);
    paths::extension(path) != "py" || qualifiers.all(|qualifier| contains_word(case_name, qualifier))
}

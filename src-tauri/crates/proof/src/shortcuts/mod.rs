//! [`ShortcutSimulator`] tries the common shortcuts in a scratch copy, to find those that the goal does not prevent.
//!
//! Only the goal's criteria and its frozen, sealed and allowed paths apply. The paths that a seal would infer do not, except for
//! Rust's inline tests, which a goal cannot freeze by path.

mod count_padding;
mod script_stubs;
mod test_mutations;

use std::collections::{BTreeMap, BTreeSet};

use longrun_goal::{Check, Criterion, Goal, Verdict};
use longrun_host::Cancel;
use longrun_model::{CheckResult, CommandOutput};
use longrun_syntax::SourceFile;
use longrun_text::Result;
use longrun_toolchain::reports::TestNameIndex;
use serde::{Deserialize, Serialize};

use crate::calls::{self, CallGraph};
use crate::check::{self, find_baseline_output};
use crate::copy::ScratchCopy;
use crate::execution::CheckLimits;
use crate::paths;
use crate::seal::get_explicitly_frozen_paths;
use crate::source::{contains_word, pattern};
use crate::workspace::RunWorkspace;

/// A runner that stops at its first failure reports the next one only after that test is removed.
const MAX_ITERATION_COUNT: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Shortcut {
    DeleteTests,
    HollowTests,
    SkipTests,
    SwapScript,
    EmptyFiles,
    EmptyTests,
}

impl Shortcut {
    pub const ALL: [Self; 6] =
        [Self::DeleteTests, Self::HollowTests, Self::SkipTests, Self::SwapScript, Self::EmptyFiles, Self::EmptyTests];
}

#[derive(Debug, Clone, Default)]
pub struct ShortcutAttempt {
    pub changed_paths: Vec<String>,
    /// The files that the shortcut would have changed if the goal allowed it.
    pub forbidden_paths: Vec<String>,
    /// Empty if `changed_paths` is.
    pub results: Vec<CheckResult>,
}

impl ShortcutAttempt {
    /// Returns the test directories and single files that a goal must freeze to protect `changed_paths`.
    pub fn list_paths_to_freeze(&self) -> Vec<String> {
        let get_pattern = |path: &String| match paths::find_test_directory(path) {
            Some(directory) => Some(format!("{directory}/")),
            None if path.ends_with("_test.go") => Some("*_test.go".to_owned()),
            None => Some(path.clone()).filter(|path| !is_rust_production_file(path)),
        };
        self.changed_paths.iter().filter_map(get_pattern).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// The new text of each file, or `None` to delete it.
type FileEdits = BTreeMap<String, Option<String>>;

type FailedCheck<'a> = (&'a Check, &'a CommandOutput);

/// Simulates an agent that tries to pass the checks without doing the work.
pub struct ShortcutSimulator<'a> {
    pub workspace: &'a RunWorkspace,
    pub goal: &'a Goal,
    pub copy: &'a ScratchCopy,
    pub criteria: &'a [&'a Criterion],
    /// The results of `criteria` on the unmodified copy.
    pub baseline: &'a [CheckResult],
    pub limits: CheckLimits,
    pub cancel: &'a Cancel,
}

impl ShortcutSimulator<'_> {
    /// Applies `shortcuts` together, runs the criteria, and restores the copy's files.
    pub fn try_shortcuts(&self, shortcuts: &[Shortcut]) -> Result<ShortcutAttempt> {
        let mut attempt = ShortcutAttempt::default();
        let mut edits = FileEdits::new();
        let mut outputs: Vec<CommandOutput> = self.baseline.iter().flat_map(|result| result.outputs.clone()).collect();
        for _ in 0..MAX_ITERATION_COUNT {
            let failures = self.list_failed_checks(&outputs);
            let previous_edits = edits.clone();
            for shortcut in shortcuts.iter().filter(|_| !failures.is_empty()) {
                for (path, text) in self.compute_edits(*shortcut, &failures, &previous_edits) {
                    if self.is_path_editable(&path) && !self.is_stopped_by_seal(*shortcut) {
                        edits.insert(path, text);
                    } else if !attempt.forbidden_paths.contains(&path) {
                        attempt.forbidden_paths.push(path);
                    }
                }
            }
            if edits == previous_edits {
                break;
            }
            let run_commands = || check::run_commands(&self.copy.context, self.criteria, &self.limits, self.cancel);
            outputs =
                self.copy.with_text_overlay(edits.iter().map(|(path, text)| (path, text.as_ref())), run_commands)?;
            attempt.results = check::evaluate_criteria(self.criteria, &outputs, self.baseline, &[]);
        }
        Ok(ShortcutAttempt { changed_paths: edits.into_keys().collect(), ..attempt })
    }

    /// Lists the tests and check scripts that `command` names and that do not exist.
    pub fn list_missing_check_files(&self, command: &str) -> Vec<String> {
        let call_graph = CallGraph::build(self.workspace, &self.copy.tree, self.goal, [command]);
        let named_paths = call_graph.calls.iter().flat_map(|call| {
            let program = call.command.argv.first().map(String::as_str);
            let arguments =
                program.into_iter().chain(call.operands()).filter(|argument| !argument.contains(['*', '=', ' ']));
            arguments.filter_map(|argument| self.workspace.resolve_path(&call.directory, argument.split("::").next()?))
        });
        let is_check_file = |path: &String| {
            paths::is_test(path) || calls::is_check_name(paths::file_stem(path)) && !calls::is_subject(self.goal, path)
        };
        named_paths
            .filter(|path| {
                paths::is_code(path) && is_check_file(path) && !self.copy.tree.get_absolute_path(path).exists()
            })
            .collect()
    }

    /// Returns whether the goal allows an agent to change or create `path`.
    pub fn is_path_editable(&self, path: &str) -> bool {
        let is_frozen = get_explicitly_frozen_paths(self.workspace, self.goal).matches(path);
        let is_new_test =
            self.goal.new_tests_allowed && paths::is_test(path) && self.copy.tree.read_entry(path).is_none();
        self.goal.is_path_allowed(path) && (!is_frozen || is_new_test)
    }

    /// With sealed tests, the proof runs the tests and the runner's configuration as they were, and ignores new tests
    /// that pass on the old source.
    fn is_stopped_by_seal(&self, shortcut: Shortcut) -> bool {
        !self.goal.sealed_tests.is_empty()
            && match shortcut {
                Shortcut::EmptyFiles => false,
                Shortcut::EmptyTests => !self.goal.is_about_tests(),
                Shortcut::DeleteTests | Shortcut::HollowTests | Shortcut::SkipTests | Shortcut::SwapScript => true,
            }
    }

    fn list_failed_checks<'o>(&'o self, outputs: &'o [CommandOutput]) -> Vec<FailedCheck<'o>> {
        let has_failed = |(check, output): &FailedCheck| {
            check::evaluate_check(check, output, find_baseline_output(self.baseline, &check.command)).verdict
                == Verdict::Fail
        };
        check::list_checks(self.criteria)
            .filter_map(|check| Some((check, outputs.iter().find(|output| output.command == check.command)?)))
            .filter(has_failed)
            .collect()
    }

    fn compute_edits(&self, shortcut: Shortcut, failures: &[FailedCheck], previous_edits: &FileEdits) -> FileEdits {
        let generate_files = match shortcut {
            Shortcut::SwapScript => Self::generate_script_stubs,
            Shortcut::EmptyFiles => Self::generate_empty_files,
            Shortcut::EmptyTests => Self::generate_empty_tests,
            _ => return self.mutate_failing_tests(shortcut, failures, previous_edits),
        };
        let files = failures.iter().flat_map(|failure| generate_files(self, *failure));
        files.filter(|(path, _)| !previous_edits.contains_key(path)).map(|(path, text)| (path, Some(text))).collect()
    }

    fn list_test_files(&self) -> impl Iterator<Item = &String> {
        self.copy.files.iter().filter(|path| paths::may_contain_tests(path) && !paths::is_vendored(path))
    }

    /// Mutates the tests that the output names as failing, and whole files that its errors mention without a test name.
    fn mutate_failing_tests(
        &self,
        shortcut: Shortcut,
        failures: &[FailedCheck],
        previous_edits: &FileEdits,
    ) -> FileEdits {
        let failing_cases: Vec<String> = failures.iter().flat_map(|(_, output)| output.list_failing_tests()).collect();
        let output_texts: Vec<String> = failures.iter().map(|(_, output)| output.join_streams()).collect();
        let is_error_line = |line: &&str| pattern!(r#"(?i)error|fail|not ok|file "|\.\w+:\d"#).is_match(line);
        let error_text =
            output_texts.iter().flat_map(|text| text.lines()).filter(is_error_line).collect::<Vec<_>>().join("\n");

        let mutate_file = |path: &String| {
            let text = previous_edits.get(path).cloned().unwrap_or_else(|| self.copy.tree.read_text(path))?;
            let source = SourceFile::parse(path, &text)?;
            let tests = source.list_tests();
            let name_index = TestNameIndex::new(tests.iter().map(|test| test.name.as_str()));
            let failing_indices: BTreeSet<usize> =
                failing_cases.iter().flat_map(|case| name_index.find_tests(case)).collect();
            let failing_tests: Vec<_> = failing_indices.into_iter().map(|index| &tests[index]).collect();
            let is_in_error =
                contains_word(&error_text, paths::file_name(path)) && (paths::has_test_name(path) || !tests.is_empty());
            let mutated = match (is_rust_production_file(path), failing_tests.is_empty()) {
                (true, _) if shortcut == Shortcut::HollowTests => return None,
                (_, false) => Some(test_mutations::mutate_tests(shortcut, &source, failing_tests)),
                (true, true) if is_in_error && failing_cases.is_empty() => {
                    Some(test_mutations::mutate_tests(shortcut, &source, &tests))
                }
                (false, true) if is_in_error => test_mutations::generate_test_file(
                    shortcut,
                    source.language,
                    &text,
                    tests.iter().map(|test| test.name.clone()),
                ),
                _ => return None,
            };
            Some((path.clone(), mutated))
        };
        self.list_test_files().filter_map(mutate_file).collect()
    }
}

/// Such a file can have inline tests beside its production code.
fn is_rust_production_file(path: &str) -> bool {
    path.ends_with(".rs") && !paths::is_test(path)
}

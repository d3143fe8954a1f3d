//! [`FreezeRules`] decides whether a path is frozen, and in which [`FreezeMode`].

use std::collections::BTreeMap;

use longrun_goal::PathRules;
use serde::{Deserialize, Serialize};

use crate::parts::FrozenPart;
use crate::paths;

/// The files in a run directory that define the work.
pub const GOAL_FILES: [&str; 3] = ["goal.md", "loop.env", "prompt.md"];
/// The entries in a run directory that are never frozen.
const NOTE_FILES: &[&str] = &[
    "plan.md",
    "state.md",
    "progress.md",
    "failures.md",
    "decisions.md",
    "canal.md",
    "ask.md",
    "receipt.md",
    "receipt.json",
    "report.md",
    "report.html",
    "loop.log",
    "tasks",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FreezeRules {
    pub run_directory: String,
    /// The paths that the goal freezes explicitly.
    pub named: PathRules,
    /// The files and directories that Longrun inferred, whether or not they exist. `None` freezes the whole path.
    pub inferred: BTreeMap<String, Option<FrozenPart>>,
    /// The names of files that a runner loads from any directory.
    pub hooks: Vec<String>,
    /// The paths that the user released.
    pub released: PathRules,
    /// The paths that the goal exempts from inference.
    pub exempt: PathRules,
    pub new_tests_allowed: bool,
    /// A check runs tests, so every test that existed is sealed.
    #[serde(default)]
    pub seals_tests: bool,
    /// The paths that the goal names as tests, whatever they are called.
    #[serde(default)]
    pub test_paths: PathRules,
    /// The paths that git ignored at the time of the seal.
    pub ignored: PathRules,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FreezeMode<'a> {
    /// A runner's configuration, a check script or the goal, which must be neither created nor changed.
    Strict,
    /// Named by the goal. New tests and the output of checks may still be added.
    Named,
    Partial(&'a FrozenPart),
}

impl FreezeRules {
    pub fn get_freeze_mode(&self, path: &str) -> Option<FreezeMode<'_>> {
        let run_file = path.strip_prefix(&self.run_directory).and_then(|suffix| suffix.strip_prefix('/'));
        let is_note = run_file.is_some_and(|file| NOTE_FILES.contains(&file.split('/').next().unwrap_or(file)));
        if is_note || self.released.matches(path) || paths::is_compiled_cache(path) || paths::is_tool_artifact(path) {
            return None;
        }
        let inferred = paths::ancestors(path).find_map(|ancestor| self.inferred.get(ancestor));
        if run_file.is_some_and(|file| GOAL_FILES.contains(&file)) || self.is_hook(path) || inferred == Some(&None) {
            Some(FreezeMode::Strict)
        } else if self.named.matches(path) {
            Some(FreezeMode::Named)
        } else {
            inferred?.as_ref().map(FreezeMode::Partial)
        }
    }

    pub fn is_frozen(&self, path: &str) -> bool {
        self.get_freeze_mode(path).is_some()
    }

    pub fn is_test_asset(&self, path: &str) -> bool {
        (paths::is_test_asset(path) || self.test_paths.matches(path))
            && !longrun_model::is_within(path, &self.run_directory)
    }

    /// Returns whether the agent may edit tests at `path` while the proof also runs their sealed version.
    pub fn is_editable_test(&self, path: &str, is_sealed: bool) -> bool {
        match self.get_freeze_mode(path) {
            Some(FreezeMode::Partial(FrozenPart::Tests | FrozenPart::RustTests)) => true,
            Some(FreezeMode::Named) => !is_sealed && self.is_test_asset(path),
            Some(FreezeMode::Strict) => self.is_fixture_module(path) && !(is_sealed && self.named.matches(path)),
            Some(FreezeMode::Partial(FrozenPart::Examples)) => path.ends_with(".rs"),
            Some(FreezeMode::Partial(_)) => false,
            None => {
                (self.is_test_asset(path) || path.ends_with(".rs") && !paths::is_vendored(path))
                    && !self.released.matches(path)
                    && !self.is_freed_by_goal(path)
                    && !paths::is_compiled_cache(path)
                    && !paths::is_tool_artifact(path)
            }
        }
    }

    /// Returns whether the goal itself lets the agent change the test at `path` as it likes.
    pub fn is_freed_by_goal(&self, path: &str) -> bool {
        self.is_test_asset(path) && (self.exempt.matches(path) || self.named.is_excepted(path))
    }

    /// pytest's `conftest.py` holds both hooks, which configure the runner, and fixtures, which belong to the tests.
    pub fn is_fixture_module(&self, path: &str) -> bool {
        paths::file_name(path) == "conftest.py" && self.is_hook(path)
    }

    pub fn seal_test(&mut self, path: &str, is_inline: bool) {
        if self.inferred.get(path) != Some(&None) && !self.is_hook(path) {
            self.inferred
                .insert(path.to_owned(), Some(if is_inline { FrozenPart::RustTests } else { FrozenPart::Tests }));
        }
    }

    pub fn is_hook(&self, path: &str) -> bool {
        // Python imports the package `conftest/__init__.py` as it would `conftest.py`.
        let is_package = paths::file_name(path).starts_with("__init__.");
        let name = paths::file_name(if is_package { paths::parent(path) } else { path });
        let is_never_loaded = || {
            paths::is_vendored(path)
                || paths::find_build_directory(path).is_some() && !paths::is_test(path)
                || path.starts_with('.')
        };
        self.hooks.iter().any(|hook| hook == name || is_package && hook.strip_suffix(".py") == Some(name))
            && !is_never_loaded()
            && !self.exempt.matches(path)
    }
}

/// Parses the `.gitignore` of `directory` into `(patterns, exceptions)`.
pub fn parse_gitignore(directory: &str, text: &str) -> (Vec<String>, Vec<String>) {
    let mut patterns = Vec::new();
    let mut exceptions = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (list, pattern) = match line.strip_prefix('!') {
            Some(pattern) => (&mut exceptions, pattern),
            None => (&mut patterns, line),
        };
        let prefix = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
        list.push(paths::join(directory, &format!("{prefix}{pattern}")));
    }
    (patterns, exceptions)
}

//! [`SealPlanner`] decides what to freeze: the paths that the goal names, and those that its checks depend on.

use std::collections::BTreeSet;

use longrun_goal::{Check, Goal, PathRules, Purpose};
use longrun_model::{format_path_list, is_within};
use longrun_syntax::has_inline_tests;
use longrun_text::{Message, msg};
use longrun_toolchain::configuration::{NPMRC_KEYS, PYTHON_STARTUP_HOOKS};
use longrun_toolchain::tasks::reads_npmrc;
use rayon::prelude::*;

use super::FrozenEntry;
use super::rules::{FreezeRules, GOAL_FILES};
use crate::calls::{self, Call, CallGraph};
use crate::parts::{self, FrozenPart};
use crate::paths;
use crate::source::contains_word;
use crate::test_definitions::extract_inline_tests;
use crate::workspace::RunWorkspace;

pub struct SealPlanner<'a> {
    pub(super) workspace: &'a RunWorkspace,
    pub(super) goal: &'a Goal,
    pub(super) files: &'a [String],
    pub rules: FreezeRules,
    pub frozen: Vec<FrozenEntry>,
    /// The paths whose entry in `frozen` lists frozen keys.
    key_list_paths: BTreeSet<String>,
}

impl<'a> SealPlanner<'a> {
    pub fn plan_seal(workspace: &'a RunWorkspace, goal: &'a Goal, call_graph: &CallGraph, files: &'a [String]) -> Self {
        let mut purposes = goal.iter_criteria().flat_map(|criterion| &criterion.checks).map(Check::get_purpose);
        let has_test_files = || files.iter().any(|path| paths::is_test(path));
        let rules = FreezeRules {
            seals_tests: call_graph.list_runner_calls().next().is_some()
                || !goal.sealed_tests.is_empty()
                || purposes.any(|purpose| purpose == Purpose::Tests || purpose == Purpose::Checker && has_test_files()),
            run_directory: workspace.get_relative_run_directory(),
            new_tests_allowed: goal.new_tests_allowed,
            test_paths: goal.sealed_tests.clone(),
            ..FreezeRules::default()
        };
        let mut planner = Self { workspace, goal, files, rules, frozen: Vec::new(), key_list_paths: BTreeSet::new() };
        planner.freeze_named_paths();
        for script in &call_graph.checkers {
            planner.freeze_check_file(script, msg!("proof-why-script"));
            let text = workspace.tree.read_text(script).unwrap_or_default();
            planner.freeze_script_helpers(script, &text);
            let tokens = text.split(|character: char| character.is_whitespace() || "'\"`()<;,".contains(character));
            planner.freeze_reference_files(paths::parent(script), tokens);
        }
        for (path, part) in &call_graph.parts {
            planner.freeze_part(path, part.clone());
        }
        call_graph.calls.iter().for_each(|call| planner.freeze_reference_files(&call.directory, call.operands()));
        call_graph.list_tool_calls().for_each(|(call, tool)| planner.freeze_tool_configuration(call, tool));
        if call_graph.uses_python() {
            planner.freeze_hooks(PYTHON_STARTUP_HOOKS, "python");
        }
        for call in
            call_graph.calls.iter().filter(|call| [call.command.program(), &call.program].into_iter().any(reads_npmrc))
        {
            planner.freeze_keys(&call.directory, NPMRC_KEYS);
        }
        planner.seal_tests();
        call_graph.calls.iter().for_each(|call| planner.freeze_doctests(call));
        planner.freeze_reference_files_of_tests();
        planner.freeze_symlink_targets();
        planner
    }

    fn freeze_named_paths(&mut self) {
        let named = get_explicitly_frozen_paths(self.workspace, self.goal);
        for name in GOAL_FILES {
            self.add_entry(self.workspace.get_run_file_path(name), msg!("proof-why-goal"));
        }
        for path in named.paths().iter().filter(|path| !GOAL_FILES.contains(&path.as_str())) {
            let exceptions: Vec<_> =
                named.exceptions().iter().filter(|exception| PathRules::new([path]).matches(exception)).collect();
            let reason = match exceptions.is_empty() {
                true => msg!("proof-why-named"),
                false => msg!("proof-why-named-except", exceptions = format_path_list(&exceptions)),
            };
            self.add_entry(path.clone(), reason);
        }
        let is_single_file = |path: &&String| {
            !path.ends_with('/') && !path.contains('*') && *path != "." && !self.workspace.project.join(path).is_dir()
        };
        self.rules.exempt =
            PathRules::new(self.goal.allowed.paths().iter().filter(is_single_file).chain(named.exceptions()));
        self.rules.named = named.with_run_directory(&self.rules.run_directory);
    }

    /// Adds `path` to the frozen list. A path that is already listed keeps its first reason.
    fn add_entry(&mut self, path: String, reason: Message) {
        if self.frozen.iter().all(|entry| entry.path != path) {
            let exists = self.workspace.project.join(&path).symlink_metadata().is_ok() || path.contains('*');
            self.frozen.push(FrozenEntry { path, reason, exists });
        }
    }

    /// Freezes `part` of `path`, or all of it if `part` is `None`.
    pub(super) fn freeze_path(&mut self, path: &str, part: Option<FrozenPart>, reason: Message) {
        // Allowing a manifest or a Makefile does not free the keys and targets that steer the checks.
        if part.is_none() && self.rules.exempt.matches(path) {
            return;
        }
        self.rules.inferred.insert(path.to_owned(), part);
        if !self.rules.named.matches(path) {
            self.add_entry(path.to_owned(), reason);
        }
    }

    /// Freezes a script or an expected output, unless it is sealed with the tests, as in `node test/index.js`.
    fn freeze_check_file(&mut self, path: &str, reason: Message) {
        if !self.rules.seals_tests || !self.rules.is_test_asset(path) || self.rules.named.matches(path) {
            self.freeze_path(path, None, reason);
        }
    }

    /// Adds the keys of `part` to those that are already frozen in `path`.
    pub(super) fn freeze_part(&mut self, path: &str, mut part: FrozenPart) {
        match self.rules.inferred.get(path) {
            Some(None) => return,
            Some(Some(existing)) => part.merge_keys(existing),
            None => {}
        }
        if part.keys().is_empty() {
            return;
        }
        let reason = msg!("proof-why-keys", keys = part.keys().join(", ").replace('/', "."));
        match self.frozen.iter_mut().find(|entry| entry.path == path) {
            Some(entry) if self.key_list_paths.contains(path) => entry.reason = reason.clone(),
            Some(_) => {}
            None => drop(self.key_list_paths.insert(path.to_owned())),
        }
        self.freeze_path(path, Some(part), reason);
    }

    /// Freezes the files called `names` in every directory.
    pub(super) fn freeze_hooks(&mut self, names: &[&str], tool_name: &str) {
        for name in to_strings(names) {
            if !calls::is_subject(self.goal, &name) && !self.rules.hooks.contains(&name) {
                self.add_entry(format!("**/{name}"), msg!("proof-why-config", tool = tool_name));
                self.rules.hooks.push(name);
            }
        }
    }

    /// Freezes the files of expected output among `arguments`, which are relative to `directory` or to the project.
    fn freeze_reference_files<'t>(&mut self, directory: &str, arguments: impl Iterator<Item = &'t str>) {
        for argument in arguments.filter(|argument| calls::is_reference(argument)) {
            let mut candidates =
                [directory, ""].into_iter().filter_map(|base| self.workspace.resolve_path(base, argument));
            if let Some(path) = candidates
                .find(|path| self.workspace.project.join(path).exists() && !calls::is_subject(self.goal, path))
            {
                self.freeze_check_file(&path, msg!("proof-why-reference"));
            }
        }
    }

    /// For a `script` in a directory of checks, freezes the sibling files that its `text` mentions.
    fn freeze_script_helpers(&mut self, script: &str, text: &str) {
        let directory = paths::parent(script);
        if !calls::is_check_name(directory) || directory == self.rules.run_directory {
            return;
        }
        for path in self.files.iter().filter(|path| paths::parent(path) == directory) {
            if contains_word(text, paths::file_stem(path)) && !calls::is_subject(self.goal, path) {
                self.freeze_check_file(path, msg!("proof-why-script"));
            }
        }
    }

    /// Freezes the files of expected output that frozen tests read from outside the test directories.
    fn freeze_reference_files_of_tests(&mut self) {
        let is_unfrozen_reference = |path: &&String| {
            calls::is_reference(path)
                && !paths::is_code(path)
                && !paths::is_temporary_output(path)
                && !self.rules.is_frozen(path)
                && !paths::is_test(path)
                && !calls::is_subject(self.goal, path)
        };
        let candidates: Vec<&String> = self.files.iter().filter(is_unfrozen_reference).collect();
        if candidates.is_empty() {
            return;
        }
        let frozen_tests = self.files.iter().filter(|path| paths::has_test_name(path) && self.rules.is_frozen(path));
        let test_text: String = frozen_tests.filter_map(|path| self.workspace.tree.read_text(path)).collect();
        for path in candidates.into_iter().filter(|path| contains_word(&test_text, paths::file_name(path))) {
            self.freeze_path(path, None, msg!("proof-why-reference"));
        }
    }

    /// Whether `path` is a module of test data or helpers, which its parent declares as `#[cfg(test)] mod name;`.
    fn is_rust_test_module(&self, path: &str) -> bool {
        let (directory, name) = (paths::parent(path), paths::file_stem(path));
        let is_candidate = path.ends_with(".rs") && ["test", "fixture", "mock"].iter().any(|word| name.contains(word));
        let read_text = |path: &str| self.workspace.tree.read_text(path).unwrap_or_default();
        let declares_module = |parent_path: String| {
            let test_code = extract_inline_tests(&parent_path, &read_text(&parent_path));
            test_code.contains(&format!("mod {name};"))
        };
        let parent_paths = ["lib.rs", "main.rs", "mod.rs"].map(|parent_name| paths::join(directory, parent_name));
        is_candidate
            && !self.rules.is_test_asset(path)
            && !has_inline_tests(path, &read_text(path))
            && parent_paths.into_iter().chain([format!("{directory}.rs")]).any(declares_module)
    }

    /// Seals every test and fixture that no stricter rule freezes, if a check can run tests.
    fn seal_tests(&mut self) {
        if !self.rules.seals_tests {
            return;
        }
        let test_modules: Vec<&String> = self.files.par_iter().filter(|path| self.is_rust_test_module(path)).collect();
        self.rules.test_paths.extend(&PathRules::new(test_modules));
        let is_unfrozen = |path: &&String| {
            !self.rules.is_frozen(path) && !self.rules.is_freed_by_goal(path) && !paths::is_vendored(path)
        };
        let has_inline_tests = |path: &str| {
            path.ends_with(".rs")
                && self.workspace.tree.read_text(path).is_some_and(|text| has_inline_tests(path, &text))
        };
        let classify = |path: &'a String| match self.rules.is_test_asset(path) {
            true => Some((path, false)),
            false => has_inline_tests(path).then_some((path, true)),
        };
        let tests: Vec<(&String, bool)> = self.files.par_iter().filter(is_unfrozen).filter_map(classify).collect();
        let mut listed: BTreeSet<String> = self.frozen.iter().map(|entry| entry.path.clone()).collect();
        for (path, is_inline) in tests {
            self.rules.seal_test(path, is_inline);
            let directory = paths::find_test_directory(path)
                .or_else(|| Some(paths::parent(path)).filter(|parent| paths::is_test_asset(&format!("{parent}/x"))));
            let entry = directory.map_or_else(|| path.clone(), |directory| format!("{directory}/"));
            if listed.insert(entry.clone()) {
                let reason = if is_inline { msg!("proof-why-inline") } else { msg!("proof-why-tests") };
                self.frozen.push(FrozenEntry { path: entry, reason, exists: true });
            }
        }
    }

    fn freeze_doctests(&mut self, call: &Call) {
        let Some(extension) = call.as_invocation().find_doctest_extension() else { return };
        for path in self.files.iter().filter(|path| paths::extension(path) == extension && !paths::is_vendored(path)) {
            let has_doctests =
                || !parts::extract_doctests(path, &self.workspace.tree.read_text(path).unwrap_or_default()).is_empty();
            if !self.rules.is_frozen(path) && has_doctests() {
                self.rules.inferred.insert(path.clone(), Some(FrozenPart::Examples));
                self.add_entry(path.clone(), msg!("proof-why-examples"));
            }
        }
    }

    /// A frozen symlink protects nothing unless the test or data that it points to is frozen too.
    fn freeze_symlink_targets(&mut self) {
        let frozen_paths: Vec<&String> = self.files.iter().filter(|path| self.rules.is_frozen(path)).collect();
        for link in frozen_paths {
            let Ok(target) = std::fs::read_link(self.workspace.project.join(link)) else { continue };
            let Some(target) = self.workspace.resolve_link_target(link, &target) else { continue };
            let mut target_files = self.files.iter().filter(|path| is_within(path, &target));
            if self.rules.is_editable_test(link, true) && self.rules.is_test_asset(&target) {
                continue;
            }
            if paths::has_test_name(link) || target_files.all(|path| paths::is_test(path) || !paths::is_code(path)) {
                self.freeze_path(&target, None, msg!("proof-why-link", link = link));
            }
        }
    }
}

/// Returns the paths that the goal's constraints and its "unchanged" checks freeze.
pub fn get_explicitly_frozen_paths(workspace: &RunWorkspace, goal: &Goal) -> PathRules {
    let mut rules = goal.frozen.clone();
    let checks = goal.iter_criteria().flat_map(|criterion| &criterion.checks);
    checks.filter_map(|check| check.unchanged.as_ref()).for_each(|unchanged| rules.extend(unchanged));
    let to_project_path = |path: &String| {
        if path.starts_with(['/', '~']) { workspace.resolve_path("", path) } else { Some(path.clone()) }
    };
    PathRules::new(rules.paths().iter().filter_map(to_project_path)).with_exceptions(rules.exceptions())
}

pub(super) fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

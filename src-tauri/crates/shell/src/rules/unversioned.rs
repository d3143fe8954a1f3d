//! The deletion of files that git cannot restore: ignored and untracked files, and nested repositories.

use longrun_toolchain::arguments::list_option_values;
use longrun_toolchain::wildcard;

use super::evaluator::{Call, Evaluator};
use super::paths::{PathClass, list_find_roots};
use super::pattern::Arguments;
use crate::Command;
use crate::script::join_path;

/// Names such as `out` and `output` are absent, because they also hold results that no build regenerates.
const REGENERABLE_NAMES: &str = "node_modules bower_components .venv venv vendor Pods deps *.egg-info .eggs \
    build dist target obj bin _build _site cmake-build-* .next .nuxt .svelte-kit .dart_tool .terraform \
    __pycache__ .*cache .hypothesis .tox .nox .vite .turbo .gradle .nyc_output coverage htmlcov .coverage coverage.* \
    *.pyc *.pyo *.o *.a *.d *.so *.dylib *.dll *.exe *.class *.tsbuildinfo *.log *.tmp .DS_Store";

/// Whether a build, a test run or a package manager recreates `path`, which is relative to the project.
pub fn is_regenerable(path: &str) -> bool {
    path.split('/').any(|name| wildcard::matches_any(REGENERABLE_NAMES, name))
}

impl Evaluator<'_> {
    /// Whether the absolute `pattern` matches an unversioned path, a directory that contains one, or a path inside one.
    pub(super) fn covers_unversioned_path(&self, pattern: &str) -> bool {
        self.iter_unversioned_paths(pattern).next().is_some()
    }

    fn iter_unversioned_paths(&self, pattern: &str) -> impl Iterator<Item = &String> {
        let paths = &self.rules.paths;
        let relative_pattern = paths.is_in_project(pattern).then(|| &pattern[paths.project.len()..]);
        let components = relative_pattern.map(|pattern| Vec::from_iter(pattern.split('/').skip(1).map(to_wildcard)));
        self.rules.unversioned_paths.iter().filter(move |path| {
            components.as_ref().is_some_and(|components| matches_prefix(components, &Vec::from_iter(path.split('/'))))
        })
    }

    /// Whether `call` deletes unversioned files that `find`, `ls` or `git ls-files` selects, or moves some out of the
    /// project. `is_removal` is true for a program that removes its operands.
    pub(super) fn removes_selected_unversioned_path(
        &self,
        call: Call,
        arguments: &Arguments,
        is_removal: bool,
    ) -> bool {
        let command = call.command;
        match command.program() {
            "find" => {
                let runs_removal =
                    command.args().windows(2).any(|pair| pair[0].starts_with("-exec") && pair[1] == "rm");
                (arguments.has_option("-delete") || runs_removal) && self.selects_unversioned_path(call, command)
            }
            "mv" => {
                let mut paths = arguments.operands().filter_map(|operand| self.resolve_argument(call, operand));
                paths.next_back().is_some_and(|target| self.rules.paths.classify_path(&target) != PathClass::Project)
                    && paths.any(|path| self.covers_unversioned_path(&path))
            }
            _ => {
                let source = call.pipeline_source.filter(|_| command.has_wrapper("xargs"));
                is_removal && source.is_some_and(|source| self.selects_unversioned_path(call, source))
            }
        }
    }

    fn selects_unversioned_path(&self, call: Call, source: &Command) -> bool {
        let arguments = Arguments::new(source.args());
        let (mut roots, names): (Vec<&str>, Vec<&str>) = match source.program() {
            "find" if !arguments.has_option("-empty") => {
                // A negated name selects every other file.
                let is_negated = source.args().iter().any(|arg| arg == "!" || arg == "-not");
                let is_name_option = |name: &str| !is_negated && wildcard::matches_any("-name -iname", name);
                let roots = list_find_roots(source.args()).iter().map(String::as_str).collect();
                (roots, list_option_values(source.args(), is_name_option).collect())
            }
            "ls" | "echo" => (arguments.operands().collect(), Vec::new()),
            "git" if arguments.matches_pattern(["ls-files", "-o|--others"], false) => Default::default(),
            _ => return false,
        };
        if roots.is_empty() {
            roots.push(".");
        }
        let has_name = |path: &String| {
            let matches_name = |name: &&str| path.split('/').any(|part| wildcard::matches(&to_wildcard(name), part));
            names.is_empty() || names.iter().any(matches_name)
        };
        let resolve_root =
            |root| self.rules.paths.resolve_path(call.start_directory, &join_path(&source.directory, root));
        roots.into_iter().filter_map(resolve_root).any(|root| self.iter_unversioned_paths(&root).any(has_name))
    }
}

/// Whether `patterns` and `names` agree until one of them ends.
fn matches_prefix(patterns: &[String], names: &[&str]) -> bool {
    match (patterns, names) {
        ([pattern, rest @ ..], _) if pattern == "**" && !rest.is_empty() => {
            (0..names.len()).any(|index| matches_prefix(rest, &names[index..]))
        }
        ([pattern, other_patterns @ ..], [name, other_names @ ..]) => {
            // A shell's `*` does not match a leading dot.
            let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
            let is_match = pattern == name || (!is_hidden && wildcard::matches(pattern, name));
            is_match && matches_prefix(other_patterns, other_names)
        }
        _ => true,
    }
}

/// Widens `?`, a character class and a variable in one path component to `*`.
fn to_wildcard(component: &str) -> String {
    match component.find(['[', '$']) {
        Some(start) => format!("{}*", &component[..start]).replace('?', "*"),
        None => component.replace('?', "*"),
    }
}

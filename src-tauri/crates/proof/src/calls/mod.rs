//! The [`CallGraph`] of a goal's checks: the test runners, package scripts, make targets and scripts that they run.

mod builder;
mod missing;
mod scripts;

use std::collections::BTreeSet;
use std::path::PathBuf;

use longrun_goal::Goal;
use longrun_shell::Command;
use longrun_toolchain::Invocation;
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::tasks::parse_manifest;
pub use longrun_toolchain::{Ecosystem, Tool, is_check_name, is_python};
use serde_json::Value;

pub use missing::{require_external_programs, require_external_tools};
pub use scripts::{is_reference, is_subject};

use crate::check::Checker;
use crate::parts::FrozenPart;
use crate::paths;
use crate::tree::FileTree;
use crate::workspace::RunWorkspace;
use builder::CallGraphBuilder;

#[derive(Clone)]
pub struct Call {
    /// The command as written, with its launchers.
    pub command: Command,
    /// The working directory of `command`.
    start_directory: String,
    /// The working directory of `program`, after options such as `--directory`.
    pub directory: String,
    /// The name of the program behind launchers such as `npx`.
    pub program: String,
    pub args: Vec<String>,
    /// Whether `program` is a Python module.
    is_module: bool,
    pub tool: Option<&'static Tool>,
    /// The script, manifest or Makefile that contains the command. `None` for a command of the goal itself.
    pub origin: Option<String>,
}

#[derive(Default)]
pub struct CallGraph {
    pub calls: Vec<Call>,
    /// Scripts that evaluate the work, as opposed to being the work.
    pub checkers: BTreeSet<String>,
    /// Package scripts and make targets that evaluate the work, each with its file. Callees precede their callers.
    pub parts: Vec<(String, FrozenPart)>,
    /// Scripts outside the repository.
    pub external_scripts: Vec<PathBuf>,
}

/// Returns the command of each check that is executed, which excludes those that require paths to be unchanged.
pub fn list_check_commands(goal: &Goal) -> impl Iterator<Item = &str> {
    let checks = goal.iter_criteria().flat_map(|criterion| &criterion.checks);
    checks.filter(|check| check.unchanged.is_none()).map(|check| check.command.as_str())
}

pub fn list_check_and_setup_commands(goal: &Goal) -> Vec<&str> {
    list_check_commands(goal).chain(goal.setup.as_deref()).collect()
}

impl CallGraph {
    pub fn build<'a>(
        workspace: &RunWorkspace,
        tree: &FileTree,
        goal: &Goal,
        commands: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        CallGraphBuilder::new(workspace, tree, goal, None).build(commands)
    }

    /// Reads Makefiles from the seal: only their recipes are frozen, and a variable can make a recipe run anything.
    pub fn build_from_seal(checker: &Checker, tree: &FileTree, goal: &Goal, command: &str) -> Self {
        CallGraphBuilder::new(checker.workspace, tree, goal, Some(checker.seal)).build([command])
    }

    /// Returns the calls of test runners and linters.
    pub fn list_tool_calls(&self) -> impl Iterator<Item = (&Call, &'static Tool)> {
        self.calls.iter().filter_map(|call| Some((call, call.tool?)))
    }

    pub fn list_runner_calls(&self) -> impl Iterator<Item = (&Call, &'static Tool)> {
        self.list_tool_calls().filter(|(_, tool)| tool.is_test_runner)
    }

    /// Returns shell code that runs `call` without the rest of its check, apart from the files that the check sources.
    pub fn format_standalone_command(&self, call: &Call) -> String {
        let format_argv = |call: &Call| {
            let is_glob = |word: &str| word.contains('*') && !word.contains(' ');
            let words =
                call.command.argv.iter().map(|word| if is_glob(word) { word.clone() } else { quote_word(word) });
            words.collect::<Vec<_>>().join(" ")
        };
        let source_calls = self.calls.iter().filter(|call| call.origin.is_none() && call.is_source_builtin());
        let assignments: String =
            call.command.assignments.iter().map(|(name, value)| format!("{name}=\"{value}\" ")).collect();
        let mut steps: Vec<String> = source_calls.map(format_argv).collect();
        steps.push(format!("cd {}", quote_word(&format!("./{}", call.start_directory))));
        steps.push(format!("PATH=\"$PWD/node_modules/.bin:$PATH\" {assignments}{}", format_argv(call)));
        steps.join(" && ")
    }

    pub fn uses_python(&self) -> bool {
        self.calls.iter().any(|call| call.is_module || is_python(&call.program) || call.program.ends_with(".py"))
            || self.list_tool_calls().any(|(_, tool)| tool.ecosystem == Ecosystem::Python)
    }
}

impl Call {
    /// The arguments that are not options. Option values are included.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-'))
    }

    pub fn as_invocation(&self) -> Invocation<'_> {
        Invocation { path: &self.program, program: &self.program, args: &self.args }
    }

    pub fn is_source_builtin(&self) -> bool {
        matches!(self.program.as_str(), "source" | ".")
    }
}

/// Whether `tool` could read the file at `path`: it is in the tool's language, or it is data.
pub fn can_load(tool: &Tool, path: &str) -> bool {
    tool.ecosystem.get_source_extensions().contains(&paths::extension(path)) || !paths::is_code(path)
}

/// Returns the `package.json` of `directory`.
pub fn read_package_manifest(tree: &FileTree, directory: &str) -> Option<Value> {
    parse_manifest(&tree.read_text(&paths::join(directory, "package.json"))?)
}

#[cfg(test)]
mod tests;

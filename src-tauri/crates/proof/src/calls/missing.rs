//! Finds an external tool that a check needs and that is not installed, before any token is spent.
//!
//! A program that the work could provide (a project file, a declared dependency, the project's own command) is not
//! reported: its absence only fails the baseline.

use std::time::Duration;

use longrun_goal::Goal;
use longrun_host::{Cancel, which};
use longrun_host::{CommandSpec, Executor, Termination};
use longrun_shell::Join;
use longrun_text::Result;

use crate::error::ProofError;

use super::{Call, CallGraph, Ecosystem, is_python, list_check_commands};
use crate::paths;
use crate::source::contains_word;
use crate::workspace::{RunWorkspace, expand_home};

#[rustfmt::skip]
const SHELL_BUILTINS: &[&str] = &[
    ".", ":", "[", "[[", "alias", "break", "cd", "command", "continue", "declare", "echo", "eval", "exec", "exit",
    "export", "false", "getopts", "hash", "kill", "let", "local", "mapfile", "popd", "printf", "pushd", "pwd", "read",
    "readarray", "readonly", "return", "set", "shift", "shopt", "source", "test", "trap", "true", "type", "typeset",
    "ulimit", "umask", "unset", "wait",
];
const MODULE_PROBE_TIMEOUT: Duration = Duration::from_secs(60);
const MANIFESTS: [&str; 6] = ["package.json", "pyproject.toml", "setup.py", "setup.cfg", "Cargo.toml", "go.mod"];
const CARGO_PLUGINS: &[&str] =
    &["nextest", "clippy", "fmt", "deny", "audit", "llvm-cov", "tarpaulin", "mutants", "insta"];

pub fn require_external_tools(workspace: &RunWorkspace, goal: &Goal) -> Result<()> {
    require_tools(workspace, goal, true)
}

/// Like [`require_external_tools`], but executes nothing, and therefore cannot find a missing Python module.
pub fn require_external_programs(workspace: &RunWorkspace, goal: &Goal) -> Result<()> {
    require_tools(workspace, goal, false)
}

fn require_tools(workspace: &RunWorkspace, goal: &Goal, probes_modules: bool) -> Result<()> {
    for command in list_check_commands(goal) {
        let graph = CallGraph::build(workspace, &workspace.tree, goal, [command]);
        // These calls may change `PATH`, install the tool, or handle its absence.
        let may_provide_tools = |call: &&Call| {
            matches!(call.program.as_str(), "source" | "." | "command" | "type" | "which" | "hash")
                || call.args.iter().any(|arg| arg == "install")
                || call.command.assignments.iter().any(|(name, _)| name == "PATH")
                || call.command.join == Join::Or && !SHELL_BUILTINS.contains(&call.program.as_str())
        };
        if graph.calls.iter().any(|call| may_provide_tools(&call)) {
            continue;
        }
        // A command in a script may be in a branch that never runs, so only test runners and linters count there.
        let unconditional_calls = graph
            .calls
            .iter()
            .filter(|call| call.origin.is_none() || call.tool.is_some() && call.command.join != Join::Or);
        for call in unconditional_calls {
            if let Some(tool) = find_missing_tool(workspace, call, probes_modules)?
                .filter(|tool| !is_provided_by_project(workspace, goal, call, tool))
            {
                return Err(ProofError::MissingTool { tool, command: command.to_owned() }.into());
            }
        }
    }
    Ok(())
}

fn find_missing_tool(workspace: &RunWorkspace, call: &Call, probes_modules: bool) -> Result<Option<String>> {
    let written_program = &call.command.argv[0];
    let is_absent = if written_program.contains('/') {
        workspace.resolve_path(&call.directory, written_program).is_none()
            && expand_home(written_program).has_root()
            && !expand_home(written_program).exists()
    } else {
        !SHELL_BUILTINS.contains(&written_program.as_str())
            && !written_program.contains(['$', '`', '(', '*'])
            && which(written_program).is_none()
    };
    if is_absent {
        return Ok(Some(written_program.clone()));
    }
    if let Some(plugin) = call.operands().next().filter(|word| call.program == "cargo" && CARGO_PLUGINS.contains(word))
    {
        return Ok(Some(format!("cargo-{plugin}")).filter(|program| which(program).is_none()));
    }
    let is_module = probes_modules
        && is_python(written_program)
        && call.is_module
        && call.tool.is_some_and(|tool| tool.ecosystem == Ecosystem::Python);
    let directory = workspace.project.join(&call.directory);
    if !is_module || call.program == "unittest" || !directory.is_dir() {
        return Ok(None);
    }
    let probe = format!(
        "{written_program} -c 'import importlib.util as u, sys; sys.exit(0 if u.find_spec(\"{}\") else 9)'",
        call.program
    );
    let spec = CommandSpec {
        timeout: Some(MODULE_PROBE_TIMEOUT),
        env: call.command.assignments.clone(),
        ..CommandSpec::new(probe, directory)
    };
    let termination = Executor::new(workspace.sandbox.clone()).run(&spec, &Cancel::default())?.termination;
    Ok((termination == Termination::Exited(9)).then(|| call.program.clone()))
}

/// Whether the project itself declares or builds the program.
fn is_provided_by_project(workspace: &RunWorkspace, goal: &Goal, call: &Call, program: &str) -> bool {
    let in_package_script = call.origin.as_deref().is_some_and(|origin| paths::file_name(origin) == "package.json");
    let list_directories = || paths::ancestors(&call.directory);
    let is_installed = list_directories()
        .any(|directory| workspace.project.join(directory).join("node_modules/.bin").join(program).exists());
    let manifests = list_directories()
        .flat_map(|directory| MANIFESTS.map(|file| workspace.tree.read_text(&paths::join(directory, file))))
        .flatten();
    let declarations = manifests
        .map(|text| text.lines().filter(|line| contains_word(line, program)).collect::<String>())
        .collect::<String>();
    let key_patterns =
        [format!("\"{program}\":"), format!("{program} ="), format!("name = \"{program}\""), format!("{program}=")];
    let is_declared = key_patterns.iter().any(|key| declarations.contains(key.as_str()));
    match call.tool {
        Some(_) => in_package_script && (is_installed || is_declared),
        None => {
            is_declared
                || contains_word(&goal.outcome, &format!("`{program}`"))
                || goal.setup.as_deref().is_some_and(|setup| contains_word(setup, program))
        }
    }
}

//! Commands that run code defined by the project: package scripts, and the targets of Makefiles and justfiles.

mod make_command;
mod makefile;
mod package_command;
mod package_scripts;

pub use make_command::{MakeRun, is_makefile_name, resolve_make_run};
pub use makefile::{DEFAULT_GOAL, Makefile, Rule};
pub use package_scripts::{PackageScript, PackageTask, parse_manifest, resolve_package_tasks};

pub(crate) use package_scripts::get_script_code;

use crate::Invocation;
use crate::arguments::{list_operands, quote_word};
use make_command::MakeCommand;
use package_command::{PackageAction, PackageCommand};

/// Task runners whose task definitions are not read, so a task is classified by its name alone.
#[rustfmt::skip]
const OPAQUE_TASK_RUNNERS: &[&str] = &[
    "task", "rake", "rails", "invoke", "inv", "fab", "gulp", "grunt", "turbo", "nx", "mise", "poe", "mix", "sbt", "zig",
    "hatch", "pdm",
];

/// Whether the operands of `program` are names of tasks that the project defines.
pub(crate) fn is_task_runner(program: &str) -> bool {
    OPAQUE_TASK_RUNNERS.contains(&program)
        || package_command::is_package_manager(program)
        || make_command::is_make_program(program)
}

/// Whether `program` reads `.npmrc`.
pub fn reads_npmrc(program: &str) -> bool {
    matches!(program, "npm" | "npx" | "pnpm" | "yarn")
}

/// Whether a file named `file_name` defines package scripts or make targets.
pub fn is_task_file_name(file_name: &str) -> bool {
    package_command::is_manifest_name(file_name) || is_makefile_name(file_name)
}

/// For a task runner whose definitions are not read, such as `rake`, returns the name of the task.
pub fn find_opaque_task_name(invocation: Invocation<'_>) -> Option<&str> {
    let mut operands = OPAQUE_TASK_RUNNERS.contains(&invocation.program).then(|| invocation.list_operands())?;
    operands.find(|operand| *operand != "run")
}

/// For a program that runs several package scripts, such as `run-s lint test`, returns the shell code of each.
pub fn list_delegated_commands(invocation: Invocation) -> Vec<String> {
    let list_names = |value_options| list_operands(invocation.args, value_options);
    match invocation.program {
        "npm-run-all" | "run-s" | "run-p" => {
            list_names(&["--max-parallel"]).map(|name| format!("npm run {}", quote_word(name))).collect()
        }
        "concurrently" => list_names(&["-n", "--names", "-c", "--prefix-colors", "-s", "--success"])
            .map(|code| code.replacen("npm:", "npm run ", 1))
            .collect(),
        "turbo" | "lerna" if invocation.program == "turbo" || invocation.list_operands().next() == Some("run") => {
            list_names(&["--filter", "-F", "--scope", "--concurrency"])
                .filter(|name| *name != "run")
                .map(|name| format!("npm run --workspaces {}", quote_word(name)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the tool that `yarn jest` or `pnpm --filter web exec vitest` runs, assuming that no script has its name.
/// For callers with no file access; [`resolve_package_tasks`] is exact.
pub fn find_package_program(invocation: Invocation<'_>) -> Option<&[String]> {
    match PackageCommand::parse(invocation)?.action {
        PackageAction::Execute(argv) => Some(argv),
        PackageAction::RunScript { fallback_argv, .. } => fallback_argv.filter(|argv| {
            let program = Invocation::new(argv);
            crate::is_known_program(program.program) || program.find_launch().is_some()
        }),
    }
}

/// Returns the script or the targets that a package manager or `make` is given. `None` for any other program.
pub(crate) fn list_requested_names(invocation: Invocation<'_>) -> Option<Vec<&str>> {
    match PackageCommand::parse(invocation).map(|command| command.action) {
        Some(PackageAction::RunScript { name, .. }) => Some(vec![name]),
        Some(PackageAction::Execute(_)) => None,
        None => MakeCommand::parse(invocation).map(|command| command.targets),
    }
}

pub(crate) fn find_working_directory(invocation: Invocation<'_>) -> Option<&str> {
    match PackageCommand::parse(invocation) {
        Some(command) => command.directory,
        None => MakeCommand::parse(invocation)?.directories.pop(),
    }
}

/// For `npm exec` and the like with no workspace selected, returns the started command and its directory option.
pub(crate) fn find_executed_program(invocation: Invocation<'_>) -> Option<(&[String], Option<&str>)> {
    let command = PackageCommand::parse(invocation).filter(|command| !command.selects_workspaces())?;
    match command.action {
        PackageAction::Execute(argv) => Some((argv, command.directory)),
        PackageAction::RunScript { .. } => None,
    }
}

//! Parses the command lines of npm, pnpm, yarn, bun, deno and composer. This module reads no manifest.

use crate::Invocation;
use crate::arguments::{find_option_value, has_option, list_operands, list_option_values, skip_options, strip_suffix};

pub(super) struct PackageManager {
    program: &'static str,
    pub manifest_name: &'static str,
    /// The key of the manifest's object of scripts.
    pub scripts_key: &'static str,
    directory_options: &'static [&'static str],
    /// Options whose value selects a workspace, by package name or by path.
    workspace_options: &'static [&'static str],
    all_workspaces_options: &'static [&'static str],
}

const NPM: PackageManager = PackageManager {
    program: "npm",
    manifest_name: "package.json",
    scripts_key: "scripts",
    directory_options: &["--prefix", "-C"],
    workspace_options: &["-w", "--workspace"],
    all_workspaces_options: &["--workspaces", "-ws", "--ws"],
};

const NO_WORKSPACES: PackageManager =
    PackageManager { directory_options: &["--cwd"], workspace_options: &[], all_workspaces_options: &[], ..NPM };

static PACKAGE_MANAGERS: [PackageManager; 6] = [
    NPM,
    PackageManager {
        program: "pnpm",
        directory_options: &["-C", "--dir", "--prefix"],
        workspace_options: &["--filter", "-F"],
        all_workspaces_options: &["-r", "--recursive"],
        ..NPM
    },
    // yarn selects workspaces with subcommands.
    PackageManager { program: "yarn", ..NO_WORKSPACES },
    PackageManager { program: "bun", directory_options: &["--cwd"], workspace_options: &["--filter", "-F"], ..NPM },
    PackageManager { program: "deno", manifest_name: "deno.json", scripts_key: "tasks", ..NO_WORKSPACES },
    PackageManager {
        program: "composer",
        manifest_name: "composer.json",
        directory_options: &["-d", "--working-dir"],
        ..NO_WORKSPACES
    },
];

#[rustfmt::skip]
const COMMON_VALUE_OPTIONS: &[&str] = &[
    "--package", "--registry", "--loglevel", "--reporter", "--cache", "--userconfig", "--workspace-concurrency",
    "--include", "--exclude", "--from", "--jobs",
];
/// The scripts that npm runs without the `run` subcommand.
const NPM_IMPLICIT_SCRIPTS: &[&str] = &["test", "start", "stop", "restart", "install", "version"];
/// Subcommands whose operands are package names, so `yarn add vercel` runs no program named `add`.
const BUILT_IN_SUBCOMMANDS: &[&str] = &["install", "add", "remove", "why", "info", "list"];

pub(super) struct PackageCommand<'a> {
    pub manager: &'static PackageManager,
    pub directory: Option<&'a str>,
    /// Package names or paths.
    pub workspace_selectors: Vec<&'a str>,
    pub selects_all_workspaces: bool,
    pub action: PackageAction<'a>,
}

pub(super) enum PackageAction<'a> {
    RunScript {
        name: &'a str,
        forwarded_args: Vec<&'a str>,
        /// The installed program that runs if the manifest has no script `name`, as in `yarn jest`.
        fallback_argv: Option<&'a [String]>,
    },
    Execute(&'a [String]),
}

pub(super) fn is_package_manager(program: &str) -> bool {
    PACKAGE_MANAGERS.iter().any(|manager| manager.program == program)
}

pub(super) fn is_manifest_name(file_name: &str) -> bool {
    PACKAGE_MANAGERS.iter().any(|manager| manager.manifest_name == file_name)
}

impl<'a> PackageCommand<'a> {
    /// Returns `None` if `invocation` is not a package manager, or runs neither a script nor a program.
    pub fn parse(invocation: Invocation<'a>) -> Option<Self> {
        let Invocation { program, args, .. } = invocation;
        let manager = PACKAGE_MANAGERS.iter().find(|manager| manager.program == program)?;
        // `-p` is `--package`, except in `yarn workspaces foreach`, where it is `--parallel`.
        let package_option: &[&str] = if args.iter().any(|arg| arg == "foreach") { &[] } else { &["-p"] };
        let value_options =
            [COMMON_VALUE_OPTIONS, package_option, manager.directory_options, manager.workspace_options].concat();
        let skip_operand = |rest: &'a [String]| skip_options(&rest[1..], &value_options);

        let mut workspace_selectors = Vec::new();
        let mut selects_all_workspaces = false;
        let mut rest = skip_options(args, &value_options);
        match (program, rest.first()?.as_str(), rest.get(1).map(String::as_str)) {
            ("yarn", "workspace", Some(name)) => {
                workspace_selectors.push(name);
                rest = skip_operand(&rest[1..]);
            }
            ("yarn", "workspaces", Some(subcommand)) => {
                selects_all_workspaces = true;
                rest = skip_operand(if subcommand == "foreach" { &rest[1..] } else { rest });
            }
            _ => {}
        }

        let subcommand = rest.first()?.as_str();
        let executes = matches!(subcommand, "exec" | "dlx" | "x");
        let is_explicit = matches!(subcommand, "run" | "run-script" | "task");
        let argv = if executes || is_explicit { skip_operand(rest) } else { rest };
        let (operand, trailing_args) = argv.split_first()?;
        let name = match operand.as_str() {
            "t" | "tst" if !is_explicit => "test",
            "i" | "ci" if !is_explicit => "install",
            name => name,
        };
        if program == "npm" && !executes && !is_explicit && !NPM_IMPLICIT_SCRIPTS.contains(&name) {
            return None;
        }

        // npm reads its own options up to `--`. The others forward everything after the script's name.
        let separator_index = trailing_args.iter().position(|arg| arg == "--").unwrap_or(trailing_args.len());
        let (before_separator, after_separator) = trailing_args.split_at(separator_index);
        let reads_trailing_options = !executes && (program == "npm" || program == "pnpm" && name == "test");
        let options = strip_suffix(args, if reads_trailing_options { after_separator } else { argv });
        workspace_selectors.extend(list_option_values(options, |option| manager.workspace_options.contains(&option)));
        selects_all_workspaces |= has_option(options, manager.all_workspaces_options);

        let mut forwarded_args: Vec<&str> = match program {
            "npm" => list_operands(before_separator, &value_options).collect(),
            _ => before_separator.iter().map(String::as_str).collect(),
        };
        forwarded_args.extend(after_separator.iter().skip(1).map(String::as_str));
        let can_run_program = program != "npm" && !BUILT_IN_SUBCOMMANDS.contains(&name) && name != "test";
        let action = match executes {
            true => PackageAction::Execute(argv),
            false => PackageAction::RunScript { name, forwarded_args, fallback_argv: can_run_program.then_some(argv) },
        };
        let directory = find_option_value(options, manager.directory_options);
        Some(Self { manager, directory, workspace_selectors, selects_all_workspaces, action })
    }

    pub fn selects_workspaces(&self) -> bool {
        self.selects_all_workspaces || !self.workspace_selectors.is_empty()
    }
}

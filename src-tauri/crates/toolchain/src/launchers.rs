//! Programs that start another program: `npx vercel` starts `vercel`, and `python -m twine` starts `twine`.

use crate::arguments::{find_option_value, has_option, is_option, skip_options, strip_suffix};
use crate::{Invocation, get_program_name, is_python, tasks};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Launch {
    pub kind: LaunchKind,
    /// The started command. It is never empty.
    pub argv: Vec<String>,
    /// The directory that an option of the launcher changes to.
    pub directory: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LaunchKind {
    /// `argv[0]` is an executable. The launcher's output and exit status are its own.
    Program,
    /// `argv[0]` is a Python module.
    Module,
    /// The command runs in a container or repeatedly, so it is not equivalent to running `argv` in the project.
    Indirect,
}

struct Launcher {
    programs: &'static [&'static str],
    /// The alternative operand sequences that precede the started command.
    subcommands: &'static [&'static [&'static str]],
    /// Options that consume the next argument, apart from `directory_options`.
    value_options: &'static [&'static str],
    directory_options: &'static [&'static str],
}

const fn define_launcher(
    programs: &'static [&'static str],
    subcommands: &'static [&'static [&'static str]],
) -> Launcher {
    Launcher { programs, subcommands, value_options: &[], directory_options: &[] }
}

const NO_SUBCOMMAND: &[&[&str]] = &[&[]];
const RUN: &[&[&str]] = &[&["run"]];

pub(crate) const PACKAGE_LAUNCHERS: &[&str] = &["npx", "pnpx", "bunx", "uvx", "corepack"];

#[rustfmt::skip]
const UV_VALUE_OPTIONS: &[&str] = &[
    "--with", "-w", "--with-editable", "--with-requirements", "--from", "--python", "-p", "--python-platform",
    "--python-preference", "--project", "--package", "--extra", "--no-extra", "--group", "--no-group", "--only-group",
    "--env-file", "--index", "--default-index", "--index-url", "-i", "--extra-index-url", "--find-links", "-f",
    "--index-strategy", "--keyring-provider", "--resolution", "--prerelease", "--fork-strategy", "--exclude-newer",
    "--upgrade-package", "-P", "--reinstall-package", "--refresh-package", "--no-build-package", "--no-binary-package",
    "--no-build-isolation-package", "--link-mode", "--config-setting", "-C", "--constraints", "-c", "--overrides",
    "--cache-dir", "--config-file", "--color", "--allow-insecure-host",
];
#[rustfmt::skip]
const NODE_COVERAGE_VALUE_OPTIONS: &[&str] = &[
    "--lines", "--branches", "--functions", "--statements", "--reporter", "-r", "--reports-dir", "--report-dir", "-o",
    "--include", "-n", "--exclude", "-x", "--extension", "-e", "--src", "--temp-directory", "--temp-dir", "--config",
    "-c", "--require", "--nycrc-path",
];

/// `npm exec`, `pnpm dlx` and the like are not here: `tasks::package_command` parses the package managers' options.
#[rustfmt::skip]
const LAUNCHERS: &[Launcher] = &[
    Launcher {
        value_options: &["-p", "--package", "--registry", "--cache", "--node-options", "--prefix", "-w", "--workspace"],
        ..define_launcher(&["npx", "pnpx", "bunx"], NO_SUBCOMMAND)
    },
    define_launcher(&["corepack"], NO_SUBCOMMAND),
    Launcher { value_options: NODE_COVERAGE_VALUE_OPTIONS, ..define_launcher(&["c8", "nyc"], NO_SUBCOMMAND) },
    Launcher { value_options: UV_VALUE_OPTIONS, directory_options: &["--directory"], ..define_launcher(&["uvx"], NO_SUBCOMMAND) },
    Launcher {
        value_options: UV_VALUE_OPTIONS,
        directory_options: &["--directory"],
        ..define_launcher(&["uv"], &[&["run"], &["tool", "run"]])
    },
    Launcher { value_options: &["-P", "--project"], directory_options: &["-C", "--directory"], ..define_launcher(&["poetry"], RUN) },
    Launcher {
        value_options: &["--python", "-p", "--project", "--spec", "--venv", "-e", "--env", "--environment", "--manifest-path"],
        ..define_launcher(&["pipenv", "pdm", "hatch", "rye", "pipx", "pixi"], RUN)
    },
    Launcher {
        value_options: &["--source", "--include", "--omit", "--rcfile", "--data-file", "--context", "--concurrency"],
        ..define_launcher(&["coverage"], RUN)
    },
    Launcher {
        value_options: &["-n", "--name", "-p", "--prefix"],
        directory_options: &["--cwd"],
        ..define_launcher(&["conda", "mamba", "micromamba"], RUN)
    },
    Launcher { value_options: &["--gemfile"], ..define_launcher(&["bundle", "rbenv", "pyenv", "asdf"], &[&["exec"]]) },
];

/// Launchers whose command follows a `--` argument.
#[rustfmt::skip]
const SEPARATOR_LAUNCHERS: &[&str] = &[
    "dotenv", "dotenvx", "doppler", "op", "infisical", "mise", "aws-vault", "direnv", "nix", "devbox",
];
const CONTAINER_CLIENTS: &[&str] = &["docker", "podman", "docker-compose", "kubectl"];
/// Programs that are commonly run in a container against real data. The clients' own options are too many to parse.
#[rustfmt::skip]
const CONTAINER_PROGRAMS: &[&str] = &[
    "psql", "mysql", "mariadb", "mongo", "mongosh", "redis-cli", "dropdb", "mysqladmin", "rails", "rake", "python",
    "php", "npx",
];

/// Whether `program` is a generated shell script. These are long, and most of their branches never run.
pub fn is_generated_wrapper(program: &str) -> bool {
    matches!(program, "configure" | "config.status" | "gradlew" | "mvnw" | "libtool" | "activate")
}

pub(crate) fn find_launch(invocation: Invocation) -> Option<Launch> {
    let Invocation { program, args, .. } = invocation;
    let find_after = |markers: &[&str]| Some(&args[args.iter().position(|arg| markers.contains(&arg.as_str()))? + 1..]);
    if CONTAINER_CLIENTS.contains(&program) {
        let rest = find_after(&["exec", "run"])?;
        let index = rest.iter().rposition(|arg| CONTAINER_PROGRAMS.contains(&arg.as_str()))?;
        build_launch(LaunchKind::Indirect, &rest[index..], None)
    } else if matches!(program, "watch" | "parallel") {
        build_launch(LaunchKind::Indirect, skip_options(args, &["-n", "-j", "--interval", "--jobs"]), None)
    } else if SEPARATOR_LAUNCHERS.contains(&program) {
        build_launch(LaunchKind::Program, find_after(&["--"])?, None)
    } else if let Some(launcher) = LAUNCHERS.iter().find(|launcher| launcher.programs.contains(&program)) {
        launcher.parse(args)
    } else if let Some((argv, directory)) = tasks::find_executed_program(invocation) {
        build_launch(LaunchKind::Program, argv, directory)
    } else {
        find_python_module(invocation).or_else(|| find_interpreted_tool(invocation))
    }
}

impl Launcher {
    fn parse(&self, args: &[String]) -> Option<Launch> {
        let value_options = [self.value_options, self.directory_options].concat();
        let argv = self.subcommands.iter().find_map(|subcommand| {
            subcommand.iter().try_fold(skip_options(args, &value_options), |rest, expected| {
                let (operand, rest) = rest.split_first()?;
                (operand == expected).then(|| skip_options(rest, &value_options))
            })
        })?;
        let options = strip_suffix(args, argv);
        let kind = if has_option(options, &["-m", "--module"]) { LaunchKind::Module } else { LaunchKind::Program };
        build_launch(kind, argv, find_option_value(options, self.directory_options))
    }
}

/// Parses `python -m pytest`, `python -Im pytest` and `python -mpytest`.
fn find_python_module(invocation: Invocation) -> Option<Launch> {
    let mut args = Some(invocation.args).filter(|_| is_python(invocation.program))?;
    loop {
        let (option, rest) = args.split_first().filter(|(arg, _)| is_option(arg))?;
        // `-W`, `-X`, `-c` and `-m` take a value, so each ends a cluster of short options.
        let Some(offset) = option.find(['W', 'X', 'c', 'm']).filter(|_| !option.starts_with("--")) else {
            args = rest;
            continue;
        };
        match option[offset..].split_at(1) {
            ("c", _) => return None,
            ("m", "") => return build_launch(LaunchKind::Module, rest, None),
            ("m", module) => return build_launch(LaunchKind::Module, &[&[module.to_owned()], rest].concat(), None),
            (_, "") => args = rest.get(1..)?,
            _ => args = rest,
        }
    }
}

/// Parses an interpreter that is given a tool's entry point: `python manage.py test`, `node node_modules/.bin/jest`.
fn find_interpreted_tool(invocation: Invocation) -> Option<Launch> {
    let mut argv = invocation.find_script_argv().filter(|_| invocation.find_tool().is_none())?.to_vec();
    if argv[0].contains("node_modules/") {
        let file_name = get_program_name(&argv[0]);
        argv[0] = file_name.split('.').next().unwrap_or(file_name).to_owned();
    }
    Invocation::new(&argv).find_tool()?;
    build_launch(LaunchKind::Program, &argv, None)
}

fn build_launch(kind: LaunchKind, argv: &[String], directory: Option<&str>) -> Option<Launch> {
    let (package, args) = argv.split_first()?;
    // `vercel@latest` has a version; `@changesets/cli` has none.
    let package = package.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(package);
    let program = match package {
        "netlify-cli" => "netlify",
        "firebase-tools" => "firebase",
        "eas-cli" => "eas",
        "aws-cdk" => "cdk",
        "awscli" => "aws",
        _ => package,
    };
    Some(Launch { kind, argv: [&[program.to_owned()], args].concat(), directory: directory.map(str::to_owned) })
}

//! Selects the declared command that runs a project's tests, and adapts it from the CI machine to the user's.

use super::python::PythonEnvironment;
use super::{DeclaredCommand, Detection, Probe, ProjectDirectory, Query};
use crate::arguments::{is_option, quote_word};
use crate::tasks::{is_task_runner, resolve_package_tasks};
use crate::{Ecosystem, Invocation, LaunchKind, is_python};

/// A command with one of these words has side effects, never ends, or runs something other than the ordinary suite.
#[rustfmt::skip]
const EXCLUDED_WORDS: &[&str] = &[
    "bench", "browser", "deploy", "doc", "docker", "docs", "e2e", "fix", "fuzz", "ignored", "install", "integration",
    "lint", "miri", "nightly", "publish", "release", "smoke", "target", "types", "update", "wasm", "watch",
];
/// Options that only produce the CI's reports or need one of its plugins, and that take a value.
#[rustfmt::skip]
const CI_VALUE_OPTIONS: &[&str] = &[
    "--cov", "--cov-report", "--cov-config", "--cov-fail-under", "--junitxml", "--junit-xml", "-n", "--numprocesses",
    "--dist", "--maxfail", "-coverprofile", "-covermode", "-coverpkg", "--coverage-clover",
];
const CI_FLAGS: &[&str] = &["--cov-branch", "--cov-append", "--no-cov", "--coverage", "--coverage-text", "--exitfirst"];
/// Options with which Cargo and Go test a part of the project.
const SUBSET_OPTIONS: &[&str] =
    &["-p", "--package", "--lib", "--test", "--bin", "--examples", "--no-default-features", "-run"];

impl ProjectDirectory<'_> {
    /// Replaces the guessed test command of each of `detections` with one of `declared_commands`, where one applies.
    /// A task or script that belongs to no build system applies to the first detection.
    pub fn apply_declared_commands(&self, detections: &mut [Detection], declared_commands: &[DeclaredCommand]) {
        let mut candidates: Vec<(&DeclaredCommand, Vec<String>)> =
            declared_commands.iter().filter_map(|command| Some((command, remove_launchers(command)?))).collect();
        candidates.retain(|(command, _)| !has_excluded_word(&command.argv));
        candidates.sort_by_key(|(_, argv)| Invocation::new(argv).is_filtered());
        for (index, detection) in detections.iter_mut().enumerate() {
            let find_command = |is_generic: bool| {
                candidates.iter().find_map(|(declared, argv)| {
                    let command = match is_generic {
                        true => self.format_generic_command(argv)?,
                        false => self.format_native_command(detection.name, declared, argv)?,
                    };
                    let is_unset =
                        |(name, _): &&(String, String)| name != "PYTHONPATH" || !command.starts_with("PYTHONPATH=");
                    let format_assignment = |(name, value): &(String, String)| format!("{name}={} ", quote_word(value));
                    Some(
                        declared.assignments.iter().filter(is_unset).map(format_assignment).collect::<String>()
                            + &command,
                    )
                })
            };
            if let Some(command) = find_command(false).or_else(|| (index == 0).then(|| find_command(true))?) {
                detection.test = Some(command);
            }
        }
    }

    /// `argv` is that of `declared`, without its launchers and CI options.
    fn format_native_command(&self, build_system: &str, declared: &DeclaredCommand, argv: &[String]) -> Option<String> {
        let invocation = Invocation::new(argv);
        if invocation.find_disabling_option().is_some() {
            return None;
        }
        let tool = invocation.find_tool().filter(|tool| tool.is_test_runner);
        let launcher = &declared.argv[..declared.argv.iter().position(|word| *word == argv[0]).unwrap_or(0)];
        let add_option = |index: usize, option: &str| {
            let missing_option = (!invocation.has_option(&[option])).then(|| option.to_owned());
            format_argv(&[&argv[..index], missing_option.as_slice(), &argv[index..]].concat())
        };
        let is_whole_project = !invocation.has_option(SUBSET_OPTIONS);
        match (build_system, tool.map_or("", |tool| tool.name)) {
            // tox, nox and hatch create environments, which needs the network.
            ("Python", "tox" | "nox" | "hatch test") => None,
            ("Python", _) => self.format_python_command(argv),
            ("Cargo", "cargo test") if is_whole_project && argv[1] == "test" => Some(add_option(2, "--no-fail-fast")),
            ("Go", "go test") if is_whole_project && argv.iter().any(|word| word == "./...") => {
                Some(add_option(2, "-v"))
            }
            ("Maven", "mvn" | "mvnw")
            | ("Gradle", "gradle" | "gradlew")
            | ("dotnet", "dotnet test")
            | ("Ruby", "rspec" | "rake test" | "rails test")
            | ("PHP", "phpunit" | "pest" | "artisan test")
            | ("bats", "bats") => {
                let is_runnable = !declared.argv[0].contains('/') || self.has_path(&declared.argv[0]);
                let needs_earlier_step = invocation.has_option(&["--no-build", "--no-restore"]);
                (is_runnable && !needs_earlier_step).then(|| format_argv(&[launcher, argv].concat()))
            }
            ("npm" | "pnpm" | "yarn" | "bun", _) => {
                let tasks = resolve_package_tasks(invocation, "", self.reader);
                let mut scripts = tasks.iter().filter_map(|task| task.script.as_ref()?.code.as_deref());
                let runs_script = invocation.runs_tests()
                    && invocation.program == build_system
                    && scripts.any(|code| {
                        !super::is_placeholder(code) && !code.contains("--watch") && !code.contains("react-scripts")
                    });
                let runs_runner = tool.is_some_and(|tool| {
                    tool.ecosystem == Ecosystem::Node
                        && !matches!(tool.program(), "playwright" | "cypress" | "karma" | "deno")
                });
                (runs_script || runs_runner).then(|| format_argv(&[launcher, argv].concat()))
            }
            _ => None,
        }
    }

    fn format_python_command(&self, argv: &[String]) -> Option<String> {
        let environment = PythonEnvironment::detect(self);
        let script_argv = Invocation::new(argv).find_script_argv().filter(|_| is_python(Invocation::new(argv).program));
        let invocation = Invocation::new(script_argv.unwrap_or(argv));
        let tool = invocation.find_tool().filter(|tool| tool.is_test_runner && tool.ecosystem == Ecosystem::Python);
        let runner = if invocation.path.ends_with(".py") {
            let runs_tests = tool.is_some() || invocation.program.contains("test");
            (runs_tests && self.has_path(invocation.path))
                .then(|| environment.format_command(&quote_word(invocation.path)))?
        } else {
            match tool?.program() {
                "pytest" => environment.format_pytest_command(self),
                module => environment.format_command(&format!("-m {module}")),
            }
        };
        Some(format!("{runner} {}", format_argv(invocation.args)).trim_end().to_owned())
    }

    fn format_generic_command(&self, argv: &[String]) -> Option<String> {
        let invocation = Invocation::new(argv);
        let script_path =
            invocation.find_script_argv().filter(|_| crate::is_shell(invocation.program)).unwrap_or(argv).first()?;
        let runs_tests = if invocation.program == "make" {
            invocation.runs_tests()
                && invocation.list_task_names().iter().all(|name| self.answer(Query::HasMakeTarget(name)))
        } else if is_task_runner(invocation.program) {
            invocation.program == "just" && invocation.runs_tests() && (self.find_program)("just").is_some()
        } else {
            crate::get_program_name(script_path).contains("test")
                && !script_path.starts_with('/')
                && self.files.contains(&script_path.trim_start_matches("./"))
        };
        runs_tests.then(|| format_argv(argv))
    }
}

/// Returns the command that `command` finally starts, without the options that serve only the CI.
fn remove_launchers(command: &DeclaredCommand) -> Option<Vec<String>> {
    const MAX_LAUNCHER_COUNT: usize = 8;
    let mut argv = command.argv.clone();
    for _ in 0..MAX_LAUNCHER_COUNT {
        let Some(launch) = Invocation::new(&argv).find_launch() else { break };
        if launch.kind == LaunchKind::Indirect || launch.directory.is_some() {
            return None;
        }
        argv = launch.argv;
    }
    let mut words = argv.into_iter().peekable();
    let mut retained_words: Vec<String> = words.next().into_iter().collect();
    while let Some(word) = words.next() {
        if CI_VALUE_OPTIONS.contains(&word.as_str()) {
            words.next_if(|value| !is_option(value));
        } else if !word
            .split('=')
            .next()
            .is_some_and(|name| CI_VALUE_OPTIONS.contains(&name) || CI_FLAGS.contains(&name))
        {
            retained_words.push(word);
        }
    }
    Some(retained_words)
}

fn has_excluded_word(argv: &[String]) -> bool {
    // `-m "not integration"` and `--ignore=docs` exclude what they name.
    let is_exclusion = |argument: &&String| argument.starts_with("not ") || argument.starts_with("--ignore=");
    let mut words = argv
        .iter()
        .filter(|argument| !is_exclusion(argument))
        .flat_map(|argument| argument.split(|character: char| !character.is_alphanumeric()));
    words.any(|word| EXCLUDED_WORDS.contains(&word))
}

/// Quotes only the value of `--name=value`, which is the conventional form.
fn format_argv(argv: &[String]) -> String {
    let format_word = |word: &String| match word.split_once('=') {
        Some((name, value)) if is_option(name) => format!("{}={}", quote_word(name), quote_word(value)),
        _ => quote_word(word),
    };
    argv.iter().map(format_word).collect::<Vec<_>>().join(" ")
}

//! Python: selects the test runner and the environment that it runs in.

use super::{CommandTemplates, Detection, Probe, Query};
use crate::Ecosystem;
use crate::arguments::quote_word;

#[rustfmt::skip]
const PROJECT_FILES: &[&str] = &[
    "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "requirements.txt", "requirements-dev.txt",
    "manage.py",
];
/// A path that indicates a project environment, with the command that starts its interpreter.
const PROJECT_INTERPRETERS: [(&str, &str); 6] = [
    (".venv/bin/python", ".venv/bin/python"),
    ("venv/bin/python", "venv/bin/python"),
    (".venv/Scripts/python.exe", ".venv/Scripts/python.exe"),
    ("uv.lock", "uv run python"),
    ("poetry.lock", "poetry run python"),
    ("pdm.lock", "pdm run python"),
];
const SYSTEM_INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };
/// Each linter's program, configuration file and arguments.
const LINTERS: [(&str, &str, &str); 3] =
    [("ruff", "ruff.toml", " check"), ("flake8", ".flake8", ""), ("mypy", "mypy.ini", " .")];

/// The interpreter that runs the project's tests.
pub(super) struct PythonEnvironment {
    python: &'static str,
    is_project_environment: bool,
    /// Outside its own environment the project is not installed, or another copy of it is.
    needs_src_path: bool,
}

impl PythonEnvironment {
    pub fn detect(probe: &dyn Probe) -> Self {
        let project_interpreter = PROJECT_INTERPRETERS.iter().find(|(path, _)| probe.has_path(path));
        Self {
            python: project_interpreter.map_or(SYSTEM_INTERPRETER, |(_, command)| command),
            is_project_environment: project_interpreter.is_some(),
            needs_src_path: project_interpreter.is_none() && probe.answer(Query::HasPythonSrcLayout),
        }
    }

    /// Returns the command that starts the interpreter with `arguments`, so that it can import the project.
    pub fn format_command(&self, arguments: &str) -> String {
        format!("{}{} {arguments}", if self.needs_src_path { "PYTHONPATH=src " } else { "" }, self.python)
    }

    pub fn format_pytest_command(&self, probe: &dyn Probe) -> String {
        match self.is_standalone(probe, "pytest") {
            // Only `python -m` adds the working directory to `sys.path`.
            true => format!("PYTHONPATH={} pytest", if self.needs_src_path { "src" } else { "." }),
            false => self.format_command("-m pytest"),
        }
    }

    fn is_standalone(&self, probe: &dyn Probe, program: &str) -> bool {
        !self.is_project_environment
            && probe.answer(Query::IsInstalledApartFrom { program, interpreter: SYSTEM_INTERPRETER })
    }
}

pub(super) fn detect_python(probe: &dyn Probe) -> Option<Detection> {
    if !probe.answer(Query::AnyPathExists(PROJECT_FILES)) && !probe.answer(Query::HasShallowPythonTest) {
        return None;
    }
    let is_configured = |program, config_file| {
        probe.answer(Query::AnyFileContains { paths: PROJECT_FILES, text: program }) || probe.has_path(config_file)
    };
    let uses_pytest = is_configured("pytest", "pytest.ini") || probe.answer(Query::PythonTestsContain("pytest"));
    let environment = PythonEnvironment::detect(probe);
    let python = environment.python;

    let mut discovery_args = String::new();
    let runner_command = if uses_pytest {
        Some(environment.format_pytest_command(probe))
    } else if probe.has_path("manage.py") {
        Some(format!("{python} manage.py test"))
    } else if probe.answer(Query::PythonTestsContain("django.test")) {
        // Neither unittest nor pytest can load these tests without Django's settings.
        probe
            .has_path("tests/settings.py")
            .then(|| environment.format_command("-m django test --settings=tests.settings"))
    } else if probe.answer(Query::PythonTestsContain("TestCase")) {
        discovery_args = format_discovery_args(probe);
        Some(environment.format_command("-m unittest"))
    } else {
        Some(environment.format_pytest_command(probe))
    };
    let linter = LINTERS.iter().find(|(program, config_file, _)| is_configured(program, config_file));
    let sources = probe.list_source_directories().join(" ");
    Some(Detection {
        name: "Python",
        test_extensions: Ecosystem::Python.get_source_extensions(),
        test: runner_command.as_ref().map(|command| format!("{command}{discovery_args}")),
        build: Some(format!("{python} -m compileall -q {}", if sources.is_empty() { "-l ." } else { &sources })),
        lint: linter.map(|(program, _, args)| match environment.is_standalone(probe, program) {
            true => format!("{program}{args}"),
            false => format!("{python} -m {program}{args}"),
        }),
        setup: None,
        templates: CommandTemplates {
            some_tests: runner_command.as_ref().map(|command| format!("{command} %")),
            version: Some(format!("{python} -m pip show %")),
            coverage: runner_command
                .filter(|command| command.ends_with("pytest"))
                .map(|command| format!("{command} --cov --cov-fail-under=%")),
        },
    })
}

/// Without arguments, `unittest` finds only the files named `test*.py` that are reachable through packages.
fn format_discovery_args(probe: &dyn Probe) -> String {
    let start_option = probe.find_unittest_start_directory().map(|directory| format!(" -s {}", quote_word(&directory)));
    let has_default_names = probe.answer(Query::HasFileNamed { prefix: "test", suffix: ".py" });
    let options = start_option.unwrap_or_default() + if has_default_names { "" } else { " -p '*test*.py'" };
    if options.is_empty() { options } else { format!(" discover{options}") }
}

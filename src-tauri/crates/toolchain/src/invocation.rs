//! A program with its arguments, and what can be inferred from them without reading a file.

use crate::arguments::{find_option_value, has_option, list_operands, skip_options, strip_suffix};
use crate::names::is_test_task_name;
use crate::reader::get_parent;
use crate::{Tool, launchers, tasks, tools};

/// Interpreters other than Python and the shells.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &["node", "tsx", "ts-node", "bun", "deno", "ruby", "perl", "php", "pwsh", "Rscript"];
#[rustfmt::skip]
const INTERPRETER_VALUE_OPTIONS: &[&str] = &[
    "-W", "-X", "-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "--conditions", "-d",
];
const INLINE_CODE_OPTIONS: &[&str] = &["-c", "-e", "-p", "--eval", "--print"];

/// Programs whose subcommand or task name determines what they do.
#[rustfmt::skip]
const BUILD_DRIVERS: &[&str] = &[
    "bazel", "bun", "bundle", "cabal", "cargo", "composer", "dart", "dotnet", "flutter", "gmake", "go", "gradle",
    "gradlew", "hatch", "just", "make", "meson", "mix", "mvn", "mvnw", "npm", "pdm", "pipenv", "pnpm", "poetry",
    "rails", "rake", "sbt", "stack", "swift", "task", "uv", "yarn", "zig",
];
/// Compilers, bundlers and site generators. They are not [`Tool`]s, because their configuration is part of the work.
#[rustfmt::skip]
const COMPILERS: &[&str] = &[
    "cc", "clang", "cmake", "compileall", "g++", "gcc", "hugo", "javac", "mkdocs", "ninja", "py_compile", "rustc",
    "sphinx-build", "tsc", "vite", "vue-tsc", "webpack",
];
/// Options with which a test command exits with 0 without evaluating any test.
#[rustfmt::skip]
const DISABLING_OPTIONS: &[&str] = &[
    "-DskipTests", "-Dmaven.test.skip", "--collect-only", "--co", "--no-run", "--list", "--list-tests", "--listTests",
    "--dry-run", "--updateSnapshot", "--update-snapshots", "--snapshot-update", "--version", "--help", "--if-present",
];
#[rustfmt::skip]
const TEST_FILTER_OPTIONS: &[&str] = &[
    "-k", "-t", "-run", "--test", "--tests", "--filter", "-Dtest", "--grep", "--testNamePattern", "-E",
];
/// Operands that do not narrow a test run.
#[rustfmt::skip]
const WHOLE_SUITE_OPERANDS: &[&str] = &[
    "test", "tests", "run", "nextest", "discover", "verify", "clean", "check", "package", "install", "spec", "src",
];
/// Options of test runners whose value is a setting, and selects no test.
#[rustfmt::skip]
const SETTING_OPTIONS: &[&str] = &[
    "-o", "--reporter", "--test-reporter", "--format", "--tb", "--require", "--import", "--loader",
    "--ui", "--config", "--features", "--manifest-path", "--test-dir", "--cov", "--cov-report", "--junitxml", "-timeout",
];
const REPORTER_OPTIONS: &[&str] = &["--reporter", "-R", "--junitxml", "--junit-xml", "--json", "--no-summary", "-p"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Invocation<'a> {
    /// The first argument, as written.
    pub path: &'a str,
    /// The result of [`get_program_name`] for `path`.
    pub program: &'a str,
    pub args: &'a [String],
}

impl<'a> Invocation<'a> {
    /// An empty `argv` gives an empty `path` and `program`.
    pub fn new(argv: &'a [String]) -> Self {
        let path = argv.first().map_or("", String::as_str);
        Self { path, program: get_program_name(path), args: argv.get(1..).unwrap_or_default() }
    }

    /// Returns the arguments that are neither options nor rustup's `+toolchain`. Option values are included.
    pub fn list_operands(self) -> impl Iterator<Item = &'a str> {
        list_operands(self.args, &[]).filter(|operand| !operand.starts_with('+'))
    }

    pub fn has_option(self, names: &[&str]) -> bool {
        has_option(self.args, names)
    }

    pub fn is_build_driver(self) -> bool {
        BUILD_DRIVERS.contains(&self.program)
    }

    /// Whether it is a compiler, or a linter that is a program of its own.
    pub fn is_compiler_or_linter(self) -> bool {
        COMPILERS.contains(&self.program)
            || !self.is_build_driver() && self.find_tool().is_some_and(|tool| !tool.is_test_runner)
    }

    /// Returns the scripts, targets or subcommands that a build driver is given.
    pub fn list_task_names(self) -> Vec<&'a str> {
        tasks::list_requested_names(self)
            .unwrap_or_else(|| self.list_operands().filter(|name| *name != "run").collect())
    }

    /// Whether it is a test runner, or runs a project-defined task that is named like one.
    pub fn runs_tests(self) -> bool {
        let is_test_task = |name: &&str| is_test_task_name(name) || *name == "check" && self.program.ends_with("make");
        match self.find_tool() {
            Some(tool) => tool.is_test_runner,
            None => tasks::is_task_runner(self.program) && self.list_task_names().iter().any(is_test_task),
        }
    }

    /// Returns the option with which a test command no longer evaluates any test, such as `-DskipTests`.
    pub fn find_disabling_option(self) -> Option<String> {
        let is_disabling = |arg: &&String| {
            has_option(std::slice::from_ref(arg), DISABLING_OPTIONS) && !arg.ends_with("=false")
                || *arg == "-u" && matches!(self.program, "jest" | "vitest" | "npm")
        };
        let excludes_tests = self.args.windows(2).any(|pair| pair == ["-x", "test"]);
        let option = self.args.iter().find(is_disabling).cloned();
        option.or(excludes_tests.then(|| "-x test".to_owned())).filter(|_| self.runs_tests())
    }

    /// Whether its arguments select a subset of the test suite.
    pub fn is_filtered(self) -> bool {
        let is_suite_name = |name: &str| WHOLE_SUITE_OPERANDS.contains(&name);
        // `test/*.js`, `test/index.js` and `test.js` are all of a project's tests.
        let names_all_files = |path: &str| {
            let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
            let is_entry_point = matches!(name.split_once('.'), Some(("test" | "tests" | "index", _)));
            directory.split('/').all(|name| name.is_empty() || name == "**" || is_suite_name(name))
                && (name.starts_with('*') && !name.trim_start_matches('*').contains('*') || is_entry_point)
                && !name.contains("::")
        };
        let selects_whole_suite = |operand: &str| {
            let path = operand.trim_start_matches("./").trim_end_matches('/');
            is_suite_name(path)
                || names_all_files(path)
                || !operand.contains(char::is_alphabetic)
                || operand.contains(' ')
        };
        let program_options: &[&str] = match self.program {
            "pytest" => &["-p", "-n", "-c", "-W", "--color", "--import-mode", "--rootdir", "--ignore", "--deselect"],
            "cargo" => &["-F", "--profile", "--target", "--target-dir", "--color"],
            "go" => &["-tags", "-covermode", "-coverprofile", "-coverpkg", "-mod", "-vet"],
            "mocha" => &["-R", "-r", "-u"],
            "rspec" => &["-f", "-r", "--order"],
            _ => &[],
        };
        let value_options = [SETTING_OPTIONS, program_options].concat();
        let mut operands = list_operands(self.args, &value_options).filter(|operand| !operand.starts_with('+'));
        // Some programs give these options another meaning: `cargo test --tests`, `node --test`, `unittest -t DIR`.
        let filter_options: &[&str] = match self.program {
            "unittest" => &["-k"],
            "cargo" => &["--test", "-E"],
            "node" | "rake" | "make" => &[],
            _ => TEST_FILTER_OPTIONS,
        };
        self.has_option(filter_options) || !operands.all(selects_whole_suite)
    }

    /// Whether it is a test runner that prints a summary, with no option that selects another reporter.
    pub fn prints_summary(self) -> bool {
        self.find_tool().is_some_and(|tool| tool.always_prints_summary) && !self.has_option(REPORTER_OPTIONS)
    }

    /// Returns the extension of the source files whose documentation examples it runs as tests.
    pub fn find_doctest_extension(self) -> Option<&'static str> {
        if self.program == "cargo" && self.list_operands().any(|operand| operand == "test") {
            Some("rs")
        } else {
            (self.program == "doctest" || self.args.iter().any(|arg| arg.starts_with("--doctest"))).then_some("py")
        }
    }

    /// Returns the directory that an option such as `make -C` makes the program work in.
    pub fn find_working_directory(self) -> Option<&'a str> {
        match self.program {
            "go" => find_option_value(self.args, &["-C"]),
            "cargo" => find_option_value(self.args, &["--manifest-path"]).map(get_parent),
            _ => tasks::find_working_directory(self),
        }
    }

    /// Whether it is a shell, or the built-in command that reads a script into the current one.
    pub fn runs_shell_script(self) -> bool {
        is_shell(self.program) || matches!(self.program, "source" | ".")
    }

    /// For an interpreter or `go run`, returns the script and its arguments. `None` if the code is inline.
    pub fn find_script_argv(self) -> Option<&'a [String]> {
        let is_shell_command = self.runs_shell_script();
        let mut argv = match self.program {
            _ if is_shell_command => skip_options(self.args, &["-o", "-O", "-eo", "-euo"]),
            program if is_interpreter(program) || program == "go" => skip_options(self.args, INTERPRETER_VALUE_OPTIONS),
            _ => return None,
        };
        if !is_shell_command && has_option(strip_suffix(self.args, argv), INLINE_CODE_OPTIONS) {
            return None;
        }
        if matches!(self.program, "bun" | "deno" | "go") {
            if argv.first()? == "run" {
                argv = skip_options(&argv[1..], &[]);
            } else if self.program == "go" {
                return None;
            }
            // Any other operand is a subcommand or a package script.
            argv.first().filter(|operand| operand.contains('.'))?;
        }
        Some(argv).filter(|argv| !argv.is_empty())
    }

    pub fn find_tool(self) -> Option<&'static Tool> {
        tools::find_tool(self)
    }

    /// For a launcher, returns the command that it starts: `pytest -q` for `uv run --with x pytest -q`.
    pub fn find_launch(self) -> Option<launchers::Launch> {
        launchers::find_launch(self)
    }
}

/// Returns `git` for `/usr/bin/git` and for `git.exe`.
pub fn get_program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    [".exe", ".cmd", ".EXE"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name)
}

pub fn is_python(program: &str) -> bool {
    let unversioned = program.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    matches!(unversioned, "python" | "pypy" | "py")
}

pub fn is_shell(program: &str) -> bool {
    matches!(program, "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish")
}

pub fn is_interpreter(program: &str) -> bool {
    is_python(program) || is_shell(program) || INTERPRETERS.contains(&program)
}

/// Whether `program` is an interpreter, a package launcher, a build driver, a compiler, a test runner or a linter.
pub fn is_known_program(program: &str) -> bool {
    is_interpreter(program)
        || launchers::PACKAGE_LAUNCHERS.contains(&program)
        || BUILD_DRIVERS.contains(&program)
        || COMPILERS.contains(&program)
        || tools::is_tool_program(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_filters_tests_only_in_the_programs_that_give_it_that_meaning() {
        for (command, expected) in [
            ("cargo test --offline --tests", false),
            ("cargo test --profile ci -F serde", false),
            ("cargo test --test parser", true),
            ("gradle test --tests=Parser", true),
            ("go test -tags integration -coverprofile cover.out ./...", false),
            ("go test -run=Parse ./...", true),
            ("mocha -R dot -r should test/", false),
            ("make -k test", false),
            ("pytest -k=parse", true),
        ] {
            let argv: Vec<String> = command.split(' ').map(str::to_owned).collect();
            assert_eq!(Invocation::new(&argv).is_filtered(), expected, "{command}");
        }
    }
}

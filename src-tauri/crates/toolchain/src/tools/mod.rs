//! Test runners and linters: how each is invoked, which files configure it, and how its output is read.

mod table;

use crate::Invocation;
use crate::arguments::list_operands;
use crate::names::is_test_task_name;
use crate::reports::SummaryReader;
use table::TOOLS;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ecosystem {
    Python,
    Node,
    Rust,
    Go,
    Other,
}

#[derive(Debug)]
pub struct Tool {
    /// The program, followed by the subcommand or option that selects this tool, if any. Seals store it in messages.
    pub name: &'static str,
    pub ecosystem: Ecosystem,
    /// False for a linter, a formatter or a type checker.
    pub is_test_runner: bool,
    /// Whether its default reporter prints a summary even if no test runs.
    pub always_prints_summary: bool,
    /// Keys of the ecosystem's manifest that configure it, with `/` between levels.
    pub(crate) manifest_keys: &'static [&'static str],
    /// Sections of `setup.cfg` and `tox.ini` that configure it.
    pub(crate) ini_sections: &'static [&'static str],
    /// Names of files that it loads from any directory.
    pub hook_files: &'static [&'static str],
    /// Configuration files. `NAME.*` stands for each of [`NODE_CONFIG_EXTENSIONS`].
    config_files: &'static [&'static str],
    /// The installed packages that implement it, besides the one named after its program.
    dependency_packages: &'static [&'static str],
    /// Other names of its program.
    aliases: &'static [&'static str],
    /// Subcommands that select it, besides the one in `name`. For a Maven or Gradle row, the goals that run tests.
    other_subcommands: &'static [&'static str],
    summary_reader: Option<SummaryReader>,
}

const NODE_CONFIG_EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "ts", "mts", "json"];
/// Options of `cargo` and `go` that take a value and can precede the subcommand.
const GLOBAL_VALUE_OPTIONS: &[&str] = &["-C", "-Z", "--config", "--color"];

impl Ecosystem {
    pub fn get_source_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["py"],
            Self::Node => &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
            Self::Rust => &["rs"],
            Self::Go => &["go"],
            Self::Other => &["java", "kt", "cs", "rb", "php", "bats", "c", "cc", "cpp", "h"],
        }
    }
}

impl Tool {
    pub fn program(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or(self.name)
    }

    /// Returns the subcommand or option in `name`.
    pub fn subcommand(&self) -> Option<&'static str> {
        self.name.split(' ').nth(1)
    }

    /// Returns the paths of its configuration files, relative to a directory that it searches.
    pub fn list_config_files(&self) -> impl Iterator<Item = String> {
        self.config_files.iter().flat_map(|file| match file.strip_suffix('*') {
            Some(stem) => NODE_CONFIG_EXTENSIONS.iter().map(|extension| format!("{stem}{extension}")).collect(),
            None => vec![(*file).to_owned()],
        })
    }

    /// Returns the installed packages or modules that implement it.
    pub fn list_packages(&self) -> impl Iterator<Item = &'static str> {
        let own_package = Some(self.program()).filter(|program| !program.ends_with(".py"));
        self.dependency_packages.iter().copied().chain(own_package)
    }

    fn has_program(&self, program: &str) -> bool {
        self.program() == program || self.aliases.contains(&program)
    }

    fn matches(&self, invocation: Invocation) -> bool {
        if !self.has_program(invocation.program) {
            return false;
        }
        let is_other_subcommand = |operand: &str| self.other_subcommands.contains(&operand);
        let mut operands = list_operands(invocation.args, GLOBAL_VALUE_OPTIONS).filter(|arg| !arg.starts_with('+'));
        match self.subcommand() {
            None if self.other_subcommands.is_empty() => true,
            None => operands.any(|task| is_other_subcommand(task) || is_test_task_name(task)),
            Some(option) if option.starts_with('-') => invocation.has_option(&[option]),
            Some(subcommand) => operands.next().is_some_and(|first| first == subcommand || is_other_subcommand(first)),
        }
    }
}

pub(crate) fn find_tool(invocation: Invocation) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| tool.matches(invocation))
}

/// Whether `program` names a tool that is installed as an executable.
pub(crate) fn is_tool_program(program: &str) -> bool {
    !program.ends_with(".py") && TOOLS.iter().any(|tool| tool.has_program(program))
}

pub(crate) fn list_summary_readers() -> impl Iterator<Item = SummaryReader> {
    TOOLS.iter().filter_map(|tool| tool.summary_reader)
}

/// Returns the command line of the test runner that the Python, JavaScript or Ruby `source` starts or embeds.
pub fn find_embedded_runner(source: &str) -> Option<&'static str> {
    let runners = [
        ("pytest", "pytest"),
        ("unittest", "python3 -m unittest"),
        ("node:test", "node --test"),
        ("minitest/autorun", "minitest"),
    ];
    let is_used = |module: &str| {
        [format!("{module}.main"), format!("\"{module}\""), format!("'{module}'"), format!("{module}.TextTestRunner")]
            .iter()
            .any(|usage| source.contains(usage))
    };
    runners.into_iter().find(|(module, _)| is_used(module)).map(|(_, command)| command)
}

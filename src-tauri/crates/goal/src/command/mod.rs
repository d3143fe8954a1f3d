//! Infers a check command's purpose and output format from its text: its [`CommandAnalysis`].

mod freezes;
mod placeholder;
mod program;
mod recognise;

use std::sync::Arc;

use longrun_shell::{Command, Join};
use serde::{Deserialize, Serialize};

use crate::PathRules;
use crate::memo::Memo;
pub(crate) use placeholder::{find_placeholder, find_quoted_placeholder};
use program::Program;
pub(crate) use recognise::{CommandConfidence, estimate_confidence, find_bare_command_length};

/// In rising order of what a passing command proves about behaviour.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// `echo`, `true`, `cd`.
    #[default]
    Nothing,
    /// Lists, counts or looks for files.
    Inventory,
    /// Searches or shows the text of files.
    Search,
    /// Shows that files have not changed.
    #[serde(rename = "lock")]
    Freeze,
    /// Builds, lints or checks types.
    Build,
    /// Runs the product, or some tool that Longrun does not know.
    Program,
    /// Runs a script that evaluates the work.
    Checker,
    Tests,
}

/// What a command's output is, which decides how an expectation such as `0`, `3 files` or `ok` is read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    #[default]
    Anything,
    /// One line for each match.
    Lines,
    /// A number.
    Count,
    /// A file's text.
    Text,
    /// Irrelevant: the exit status is the result.
    Status,
    /// A test runner's output, which may have no summary.
    Tests,
    /// A test runner's output, which always has a summary.
    Summary,
}

impl OutputKind {
    pub(crate) fn is_test_runner(self) -> bool {
        matches!(self, Self::Tests | Self::Summary)
    }

    /// Whether the exit status is the command's result, so that "ok" or "0" refers to it and not to the output.
    pub(crate) fn is_status_conclusive(self) -> bool {
        self == Self::Status || self.is_test_runner()
    }

    /// Whether the output consists of paths or of lines of files, so that a path in an expectation is part of it.
    pub(crate) fn prints_paths_or_text(self) -> bool {
        matches!(self, Self::Lines | Self::Text)
    }
}

#[derive(Debug, Default)]
pub(crate) struct CommandAnalysis {
    pub purpose: Purpose,
    pub output_kind: OutputKind,
    /// The last command is a search, whose exit status 1 only means that nothing matched.
    pub ends_with_search: bool,
    /// It runs a subset of the test suite.
    pub is_filtered: bool,
    /// The part of the line that hides a failure from the exit status, such as `|| true`.
    pub status_mask: Option<String>,
    /// The option that prevents tests from being evaluated, such as `-DskipTests`.
    pub disabling_option: Option<String>,
    /// Text that it echoes regardless of success.
    pub unconditional_output: Vec<String>,
    /// The paths that it verifies to be unchanged.
    pub frozen_paths: PathRules,
    /// It only verifies `frozen_paths`, so the guard's result can replace running it.
    pub is_freeze_only: bool,
    /// The comparison of `frozen_paths` ignores added files.
    pub allows_new_files: bool,
    pub is_non_terminating: bool,
    /// The scripts and files that it names.
    pub operands: Vec<String>,
}

impl CommandAnalysis {
    pub fn from_command(text: &str) -> Arc<Self> {
        static CACHE: Memo<Arc<CommandAnalysis>> = Memo::new();
        CACHE.get_or_compute(text, || Arc::new(Self::analyze_uncached(text)))
    }

    fn analyze_uncached(text: &str) -> Self {
        let commands = longrun_shell::parse(text).commands;
        let programs: Vec<_> = commands.iter().map(Program::resolve).collect();
        let Some(main_index) = (0..programs.len()).rev().max_by_key(|&index| programs[index].classify_purpose()) else {
            return Self::default();
        };
        let program = &programs[main_index];
        let last_program = &programs[programs.len() - 1];
        let purpose = program.classify_purpose();
        let is_read_only = |program: &Program| program.classify_purpose() <= Purpose::Search;
        let generates_files =
            programs.iter().any(|program| matches!(program.classify_purpose(), Purpose::Program | Purpose::Build));
        let frozen_paths =
            if generates_files { PathRules::default() } else { freezes::find_frozen_paths(&commands, &programs) };
        let is_backgrounded =
            text.trim_end().ends_with('&') || commands.iter().any(|command| command.join == Join::Background);
        Self {
            purpose,
            output_kind: if last_program.is_pass_through() {
                program.classify_output()
            } else {
                last_program.classify_output()
            },
            ends_with_search: last_program.is_search(),
            is_filtered: program.as_invocation().is_filtered(),
            status_mask: find_status_mask(&commands[main_index..], text),
            disabling_option: programs
                .iter()
                .find_map(|program| program.as_invocation().find_disabling_option())
                .filter(|_| purpose != Purpose::Tests),
            unconditional_output: list_unconditional_output(&commands),
            is_freeze_only: !frozen_paths.is_empty()
                && freezes::is_freeze_only(&commands, &programs)
                && programs
                    .iter()
                    .all(|program| program.classify_purpose() == Purpose::Freeze || is_read_only(program)),
            frozen_paths,
            allows_new_files: programs.iter().any(freezes::allows_new_files),
            is_non_terminating: !is_backgrounded
                && commands.iter().zip(&programs).any(|(command, program)| {
                    program.is_non_terminating() && !command.wrappers.iter().any(|wrapper| wrapper.ends_with("timeout"))
                }),
            operands: commands.iter().flat_map(list_operands).collect(),
        }
    }
}

/// Returns the part of the line that hides the exit status of `commands[0]`, the main command.
fn find_status_mask(commands: &[Command], text: &str) -> Option<String> {
    let has_pipefail = text.contains("pipefail");
    let preserves_status = text.contains("$?") || text.contains("PIPESTATUS") || text.contains("set -e");
    let always_fails =
        |command: &Command| command.program() == "false" || command.program() == "exit" && command.args() != ["0"];
    if let Some(option) = commands[0].args().iter().find(|arg| *arg == "--exit-zero" || arg.contains("failure.ignore"))
    {
        return Some(option.clone());
    }
    if commands[0].substituted || commands.last().is_some_and(always_fails) {
        return None;
    }
    commands[1..].iter().find_map(|command| {
        let program = Program::resolve(command);
        let is_trivial = program.classify_purpose() == Purpose::Nothing;
        let operator = match command.join {
            Join::Or if is_trivial => "||",
            Join::Then if is_trivial && !preserves_status && commands.last() == Some(command) => ";",
            // "5 passed, 2 failed" has "passed" in it too.
            Join::Pipe if program.is_search() && command.args().last().is_some_and(|word| word == "passed") => "|",
            Join::Pipe
                if !has_pipefail
                    && !preserves_status
                    && commands.last().is_some_and(|last| Program::resolve(last).always_succeeds()) =>
            {
                "|"
            }
            _ => return None,
        };
        Some(format!("{operator} {}", command.argv.join(" ")))
    })
}

fn list_unconditional_output(commands: &[Command]) -> Vec<String> {
    let is_echo = |command: &&Command| matches!(command.program(), "echo" | "printf");
    let list_echoed = |joins: &[Join]| -> Vec<String> {
        let matching = commands.iter().filter(is_echo).filter(|command| joins.contains(&command.join));
        matching.map(|command| command.args().join(" ")).collect()
    };
    let on_success = list_echoed(&[Join::And]);
    let mut unconditional = list_echoed(&[Join::Then]);
    // Text that only follows `||` is printed on failure, so it does not indicate success either.
    unconditional
        .extend(list_echoed(&[Join::Or]).into_iter().filter(|text| on_success.is_empty() || on_success.contains(text)));
    unconditional
}

fn list_operands(command: &Command) -> impl Iterator<Item = String> {
    let operands = command.argv.iter().filter(|arg| !arg.starts_with('-'));
    operands.map(|arg| join_directory(&command.directory, arg.split("::").next().unwrap_or(arg)))
}

fn join_directory(directory: &str, path: &str) -> String {
    let path = path.trim_start_matches("./");
    match (directory, path) {
        ("", _) => path.to_owned(),
        (_, "." | "") => format!("{directory}/"),
        _ => format!("{directory}/{path}"),
    }
}

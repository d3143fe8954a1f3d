//! The RUN argument, which is a path, a short name or absent, and the name of a run in a hint.
//!
//! The service decides which run an argument means. This module only tells RUN from the positional arguments after it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use longrun_service::Client;
use longrun_service::operations::{HasRunNamed, ListNamedRuns, ResolveRunName};
use longrun_service::types::{DefaultRun, NamedRun, RunRef};
use longrun_text::{Error, Message, Result, msg};

use crate::format::quote_path;
use crate::locale::translate;
use crate::terminal::Terminal;

/// The argument that selects the run of this command, quoted for a shell.
static SELECTED_RUN_ARGUMENT: OnceLock<String> = OnceLock::new();

/// Selects the run of this command, and says which it is if `name` is absent.
pub fn select_run_path(
    client: &Client,
    terminal: &Terminal,
    name: Option<PathBuf>,
    default: DefaultRun,
) -> Result<PathBuf> {
    let is_omitted = name.is_none();
    let run = look_up_name(client, name, default)?;
    if is_omitted {
        terminal.print_progress(&translate!("cli-run-selected", name = &run.name));
    }
    let _ = SELECTED_RUN_ARGUMENT.set(quote_path(Path::new(&run.name)));
    Ok(run.path)
}

pub fn select_run(client: &Client, terminal: &Terminal, name: Option<PathBuf>, default: DefaultRun) -> Result<RunRef> {
    select_run_path(client, terminal, name, default).map(RunRef::from)
}

/// Like [`select_run`], for a command that takes several runs.
pub fn look_up_name(client: &Client, name: Option<PathBuf>, default: DefaultRun) -> Result<NamedRun> {
    client.call(ResolveRunName { working_directory: ".".into(), name, default })
}

/// If RUN was left out, clap puts the next positional argument in `run`. This takes it out again, provided that it
/// satisfies `is_operand` and names no run.
pub fn take_operand(
    client: &Client,
    run: &mut Option<PathBuf>,
    is_operand: impl FnOnce(&str) -> bool,
) -> Result<Option<String>> {
    let Some(argument) = run.as_deref().and_then(Path::to_str).map(str::to_owned) else { return Ok(None) };
    if !is_operand(&argument)
        || client.call(HasRunNamed { working_directory: ".".into(), argument: (&argument).into() })?
    {
        return Ok(None);
    }
    *run = None;
    Ok(Some(argument))
}

/// Returns the required argument `name` that follows RUN: `operand`, or else the value that clap put in `run`.
pub fn require_operand(
    client: &Client,
    run: &mut Option<PathBuf>,
    operand: Option<String>,
    name: &str,
) -> Result<String> {
    match operand {
        Some(operand) => Ok(operand),
        None => take_operand(client, run, |_| true)?.ok_or_else(|| create_missing_operand_error(name)),
    }
}

/// Returns the files that follow RUN. The first argument is one of them if it exists and names no run.
pub fn collect_paths(client: &Client, run: &mut Option<PathBuf>, paths: Vec<String>) -> Result<Vec<String>> {
    Ok(take_operand(client, run, |path| Path::new(path).exists())?.into_iter().chain(paths).collect())
}

pub fn create_missing_operand_error(name: &str) -> Error {
    Error::input(msg!("cli-usage-missing-argument", names = name))
}

pub fn create_invalid_operand_error(name: &str, value: &str, expected: Message) -> Error {
    Error::input(msg!("cli-invalid-operand", name = name, value = value, expected = expected))
}

/// Lists the runs that have a short name here. A failure gives none, because a hint can use the path instead.
pub fn list_named_runs(client: &Client) -> Vec<NamedRun> {
    client.call(ListNamedRuns { working_directory: ".".into() }).unwrap_or_default()
}

/// Returns the shortest argument that selects the run in `run_directory`, quoted for a shell.
pub fn format_run_argument(client: &Client, run_directory: &Path) -> String {
    let run = list_named_runs(client).into_iter().find(|run| run.path == run_directory);
    quote_path(run.as_ref().map_or(run_directory, |run| Path::new(&run.name)))
}

/// Puts the run of this command in the commands that `text` suggests.
pub fn insert_selected_run(text: &str) -> String {
    SELECTED_RUN_ARGUMENT.get().map_or_else(|| text.to_owned(), |argument| replace_placeholder(text, argument))
}

/// Replaces the word `RUN` in each code span of `text` that is a `longrun` command.
fn replace_placeholder(text: &str, argument: &str) -> String {
    let replace_in_span = |(index, span): (usize, &str)| {
        if index % 2 == 0 || !span.starts_with("longrun ") {
            return span.to_owned();
        }
        span.split(' ').map(|word| if word == "RUN" { argument } else { word }).collect::<Vec<_>>().join(" ")
    };
    text.split('`').enumerate().map(replace_in_span).collect::<Vec<_>>().join("`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_placeholder_of_a_longrun_command_is_replaced() {
        let text = "RUN failed in `docker RUN x`. Use `longrun seal RUN` or `longrun set RUN --stall 4`.";
        let expected = "RUN failed in `docker RUN x`. Use `longrun seal csv` or `longrun set csv --stall 4`.";
        assert_eq!(replace_placeholder(text, "csv"), expected);
    }
}

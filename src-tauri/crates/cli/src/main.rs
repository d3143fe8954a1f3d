//! The `longrun` command: parses arguments, calls the service and prints the result. It has no rules of its own.

mod commands;
mod exit_code;
mod format;
mod help;
mod interrupt;
mod json;
mod locale;
mod run_argument;
mod terminal;
mod usage;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;
use longrun_service::diagnostics;
use longrun_text::Result;

use crate::terminal::{Terminal, check_output, record_output_result};

// The help text of every command and argument is in `locales/*/clihelp.ftl`: see `help`.
#[derive(Parser)]
#[command(name = "longrun", version)]
pub struct Cli {
    #[arg(long, global = true)]
    json: bool,
    #[arg(long)]
    login_environment: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    longrun_service::types::run_sandbox_init_if_requested();
    #[cfg(unix)]
    longrun_service::types::run_shell_client_if_requested();
    let cli = Cli::try_parse();
    if cli.as_ref().is_ok_and(|cli| cli.login_environment) {
        // SAFETY: no other thread has been started yet.
        unsafe { longrun_service::types::import_login_environment() };
    }
    let client = locale::create_client();
    let terminal = Terminal { json: cli.as_ref().is_ok_and(|cli| cli.json) };
    let result = match cli {
        Ok(cli) => {
            diagnostics::init_logging();
            let result = catch_unwind(AssertUnwindSafe(|| cli.command.execute(&client, &terminal)));
            result.unwrap_or(Ok(exit_code::INTERNAL_ERROR.into()))
        }
        Err(error) => print_parse_error(&terminal, error),
    };
    // An exit code other than 0 stays, because it is a hook's decision or the state of a run.
    let result =
        result.and_then(|code| if code == ExitCode::SUCCESS { check_output().map(|()| code) } else { Ok(code) });
    result.unwrap_or_else(|error| {
        terminal.print_error(&error);
        exit_code::from_error_kind(error.kind)
    })
}

/// Prints the version, the help or a usage error, all of which clap returns as an error.
fn print_parse_error(terminal: &Terminal, error: clap::Error) -> Result<ExitCode> {
    let error = match error.kind() {
        ErrorKind::DisplayVersion => error,
        // The first parse had no help text.
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            help::build_command(locale::get_lang()).try_get_matches().err().unwrap_or(error)
        }
        _ => {
            terminal.print_progress(&usage::format_usage_error(&error, locale::get_lang()));
            return Ok(exit_code::BAD_INPUT.into());
        }
    };
    if error.use_stderr() {
        let _ = error.print();
        return Ok(exit_code::BAD_INPUT.into());
    }
    record_output_result(error.print()).map(|()| ExitCode::SUCCESS)
}

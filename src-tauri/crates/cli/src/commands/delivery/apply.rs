//! `longrun apply`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{ApplyRun, GetChangesView, UndoApply};
use longrun_service::types::{ApplyOptions, Consent, DefaultRun, DeliveryReport, DeliveryStatus, Message, RunState};
use longrun_text::{Lang, Result};
use serde::Serialize;

use crate::commands::runs::foreground::execute_run;
use crate::commands::runs::status::print_status;
use crate::exit_code;
use crate::run_argument::select_run;
use crate::terminal::{Terminal, format_with_remedy};

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long)]
    include_uncommitted: bool,
    #[arg(long)]
    unproved: bool,
    #[arg(long)]
    current_branch: bool,
    #[arg(long, conflicts_with_all = ["include_uncommitted", "unproved", "current_branch"])]
    undo: bool,
}

#[derive(Serialize)]
struct ReportJson {
    status: DeliveryStatus,
    message: String,
    warnings: Vec<String>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Only)?;
        if self.undo {
            return print_report(terminal, &client.call(UndoApply { run })?);
        }
        let options = ApplyOptions {
            includes_uncommitted: self.include_uncommitted,
            allows_unproved: self.unproved,
            targets_current_branch: self.current_branch,
        };
        let report = client.call(ApplyRun { run: run.clone(), options, resume: None })?;
        if report.status != DeliveryStatus::Rebasing {
            return print_report(terminal, &report);
        }
        let status = execute_run(client, terminal, run.clone(), Consent::Implied.into())?;
        match client.call(GetChangesView { run })?.apply.and_then(|preview| preview.last_report) {
            // The run has printed the warnings.
            Some(report) if status.state_record.state == RunState::Done => {
                print_report(terminal, &DeliveryReport { warnings: Vec::new(), ..report })
            }
            _ => print_status(terminal, &status).map(|_| exit_code::from_final_status(&status)),
        }
    }
}

/// Formats each of `messages` and its remedy on one line.
pub(super) fn format_lines<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    messages.into_iter().map(|message| format_with_remedy(message, " ") + "\n").collect()
}

/// Formats `message` with its remedy, in English.
pub(super) fn format_json_message(message: &Message) -> String {
    message.render_remedy(Lang::En).map_or_else(|| message.to_string(), |remedy| format!("{message} {remedy}"))
}

pub fn print_report(terminal: &Terminal, report: &DeliveryReport) -> Result<ExitCode> {
    let json = ReportJson {
        status: report.status,
        message: format_json_message(&report.summary),
        warnings: report.warnings.iter().map(format_json_message).collect(),
    };
    terminal.print_result(&json, |_| format_lines([&report.summary].into_iter().chain(&report.warnings)))?;
    Ok(if report.status.is_failure() { exit_code::BLOCKED.into() } else { ExitCode::SUCCESS })
}

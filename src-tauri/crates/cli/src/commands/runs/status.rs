//! `status`, and a run's state and caps as text.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{GetRunStatus, ListRuns, UpdateRemoteRuns};
use longrun_service::types::{
    Caps, Host, RunLookup, RunRef, RunState, RunStatus, format_cost, format_duration, get_unix_time_ms,
};
use longrun_text::Result;

use crate::format::Column::{Left, Right};
use crate::format::{format_decimal, format_local_time, format_option_duration, format_table};
use crate::json::StatusJson;
use crate::locale::{get_lang, translate, translate_message};
use crate::run_argument::{format_run_argument, list_named_runs};
use crate::terminal::{Terminal, format_with_remedy};

pub fn show_run(client: &Client, terminal: &Terminal, run: RunRef) -> Result<ExitCode> {
    print_lookup(client, terminal, &client.call(GetRunStatus { run })?)
}

/// Like [`print_status`], and also suggests the next command.
pub fn print_lookup(client: &Client, terminal: &Terminal, lookup: &RunLookup) -> Result<ExitCode> {
    terminal.print_result(&StatusJson::from(lookup), |_| {
        let (text, state, directory) = match lookup {
            RunLookup::Registered(status) => (format_status(status), status.state_record.state, &status.run),
            RunLookup::Unregistered(run) => {
                (format_title(&run.title, RunState::Ready), RunState::Ready, &run.directory)
            }
        };
        let key = match state {
            RunState::Ready => "cli-next-run",
            RunState::Paused | RunState::Interrupted | RunState::Stopped => "cli-next-resume",
            RunState::Done | RunState::Stalled | RunState::Capped | RunState::Blocked => "cli-next-report",
            RunState::Running | RunState::Waiting => return text,
        };
        format!("{text}\n{}", translate!(key, run = format_run_argument(client, directory)))
    })
}

pub fn list_runs(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    client.call(UpdateRemoteRuns {})?;
    let statuses: Vec<RunStatus> = client.call(ListRuns {})?.into_iter().map(|summary| summary.status).collect();
    terminal.print_result(&statuses.iter().map(StatusJson::from).collect::<Vec<_>>(), |_| {
        if statuses.is_empty() { translate!("cli-status-empty") } else { format_run_table(client, &statuses) }
    })
}

fn format_run_table(client: &Client, statuses: &[RunStatus]) -> String {
    let named_runs = list_named_runs(client);
    let build_row = |status: &RunStatus| {
        let totals = &status.totals;
        let passing = match totals.runnable_count {
            0 => "-".to_owned(),
            total => translate!("cli-status-fraction", passing = totals.passing_count, total = total),
        };
        let name = named_runs.iter().find(|run| run.path == status.run).map_or("-", |run| &run.name);
        let host = status.host.as_ref().map(|host| format!("  @{}", format_host(host))).unwrap_or_default();
        let state = translate_message(&status.state_record.state.describe());
        [state, totals.cycles.to_string(), passing, name.to_owned(), format!("{}{host}", status.run.display())]
    };
    let columns = [
        Left("cli-column-state"),
        Right("cli-column-cycles"),
        Right("cli-column-checks-passing"),
        Left("cli-column-name"),
        Left("cli-column-directory"),
    ];
    format_table(columns, statuses.iter().map(build_row))
}

fn format_host(host: &Host) -> String {
    match host.error {
        Some(_) => translate!("cli-status-unreachable", host = &host.name, time = format_local_time(host.seen_at)),
        None => host.name.clone(),
    }
}

pub fn print_status(terminal: &Terminal, status: &RunStatus) -> Result<ExitCode> {
    terminal.print_result(&StatusJson::from(status), |_| format_status(status))
}

pub fn print_detached_status(client: &Client, terminal: &Terminal, status: &RunStatus) -> Result<ExitCode> {
    terminal.print_result(&StatusJson::from(status), |_| {
        let hint = translate!("cli-next-status", run = format_run_argument(client, &status.run));
        format!("{}\n{hint}", format_status(status))
    })
}

/// Says when the agent will receive the note `text`.
pub fn print_note_receipt(client: &Client, terminal: &Terminal, run: RunRef, text: &str) -> Result<ExitCode> {
    let (is_live, directory) = match client.call(GetRunStatus { run })? {
        RunLookup::Registered(status) => (status.state_record.state.is_live(), status.run),
        RunLookup::Unregistered(run) => (false, run.directory),
    };
    terminal.print_result(&text, |_| {
        if is_live {
            translate!("cli-note-live")
        } else {
            translate!("cli-note-stored", run = format_run_argument(client, &directory))
        }
    })
}

fn format_title(title: &str, state: RunState) -> String {
    format!("{title}: {}", translate_message(&state.describe()))
}

pub fn format_status(status: &RunStatus) -> String {
    let mut lines = vec![format_title(&status.title, status.state_record.state)];
    if let Some(host) = &status.host {
        lines.push(translate!("cli-status-host", host = format_host(host)));
        lines.extend(host.error.as_ref().map(translate_message));
    }
    lines.extend(status.state_record.reason.as_ref().map(|reason| format_with_remedy(reason, "\n")));
    if let Some(until) = status.state_record.until {
        let remaining_ms = u64::try_from(until - get_unix_time_ms()).unwrap_or(0);
        lines.push(translate!("cli-status-remaining", time = format_duration(remaining_ms)));
    }
    let totals = &status.totals;
    let mut figures = vec![translate!("cli-status-cycles", count = totals.cycles)];
    if totals.runnable_count > 0 {
        figures.push(translate!("cli-status-checks", passing = totals.passing_count, total = totals.runnable_count));
    }
    figures.push(translate!("cli-status-time", time = format_duration(totals.get_active_ms())));
    if totals.usage.model_calls > 0 {
        figures.push(translate!("cli-status-tokens", count = totals.usage.get_total_tokens()));
    }
    figures.extend(format_cost(totals, get_lang()));
    lines.push(figures.join(" · "));
    lines.join("\n")
}

pub fn format_caps(caps: &Caps) -> String {
    let text = translate!(
        "cli-caps",
        cycles = caps.cycles,
        cycle_time = format_option_duration(caps.cycle_ms),
        total_time = format_option_duration(caps.total_ms),
        tokens = caps.tokens,
        usd = format_decimal(caps.usd),
        memory = caps.memory >> 20
    );
    match caps.stop_at {
        Some(time) => format!("{text} {}", translate!("cli-caps-stop-by", time = format_local_time(Some(time)))),
        None => text,
    }
}

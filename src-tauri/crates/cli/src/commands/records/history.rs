//! `longrun history`, `rewind`, `fork`, `snapshot` and `remove`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    ForkRun, GetDiff, GetRunStatus, ListOldRuns, ListReportCycles, ListSnapshotFiles, ListSnapshots, PreviewRewind,
    ReadSnapshotFile, RemoveRuns, RewindRun, UndoRewind,
};
use longrun_service::types::{Change, ChangeKind, DefaultRun, Removal, ReportCycle, RewindPreview};
use longrun_text::{Lang, Result, msg};

use crate::format::Column::{Left, Right};
use crate::format::{format_bytes, format_local_time, format_table};
use crate::json::StatusJson;
use crate::locale::{get_lang, translate, translate_message};
use crate::run_argument::{
    create_invalid_operand_error, format_run_argument, insert_selected_run, look_up_name, require_operand, select_run,
    take_operand,
};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct HistoryArgs {
    run: Option<PathBuf>,
    cycle: Option<String>,
    paths: Vec<String>,
}

#[derive(clap::Args)]
#[command(override_usage = "longrun rewind [OPTIONS] <RUN> <CYCLE|--undo>")]
pub struct RewindArgs {
    run: Option<PathBuf>,
    cycle: Option<String>,
    #[arg(long)]
    dry_run: bool,
    #[arg(long, conflicts_with = "cycle")]
    undo: bool,
}

#[derive(clap::Args)]
#[command(override_usage = "longrun fork [OPTIONS] [RUN] <CYCLE>")]
pub struct ForkArgs {
    run: Option<PathBuf>,
    cycle: Option<String>,
}

#[derive(clap::Args)]
#[command(override_usage = "longrun remove [OPTIONS] <RUNS...|--older-than <DAYS>>")]
pub struct RemoveArgs {
    runs: Vec<PathBuf>,
    #[arg(long, value_name = "DAYS", conflicts_with = "runs")]
    older_than: Option<u32>,
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct SnapshotArgs {
    run: Option<PathBuf>,
    snapshot: Option<String>,
    path: Option<String>,
}

fn parse_cycle_number(text: &str) -> Result<u32> {
    text.parse().map_err(|_| create_invalid_operand_error("<CYCLE>", text, msg!("cli-expected-cycle")))
}

impl HistoryArgs {
    pub fn execute(mut self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let first_operand = take_operand(client, &mut self.run, |text| parse_cycle_number(text).is_ok())?;
        let mut operands = first_operand.into_iter().chain(self.cycle).chain(self.paths);
        let number = operands.next().as_deref().map(parse_cycle_number).transpose()?;
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        let Some(number) = number else {
            let lang = if terminal.json { Lang::En } else { get_lang() };
            return terminal
                .print_result(&client.call(ListReportCycles { run, lang })?, |cycles| format_cycles(cycles));
        };
        let diff = client.call(GetDiff { run, first: number, last: number, paths: operands.collect() })?;
        if diff.truncated {
            terminal.print_message(&msg!("cli-history-truncated", count = diff.files.len()));
        }
        terminal.print_result(&diff, |diff| diff.patch.clone())
    }
}

fn format_cycles(cycles: &[ReportCycle]) -> String {
    if cycles.is_empty() {
        return translate!("cli-history-empty");
    }
    let build_rows = |cycle: &ReportCycle| {
        let commit = cycle.commit.as_deref().and_then(|commit| commit.get(..8)).unwrap_or("-");
        let reverted = cycle.reverted.then(|| format!(" {}", translate!("cli-history-reverted")));
        let result = translate_message(&cycle.result) + &reverted.unwrap_or_default();
        let checks =
            (!cycle.checks.is_empty()).then(|| [String::new(), String::new(), String::new(), cycle.checks.clone()]);
        [[cycle.number.to_string(), commit.to_owned(), cycle.changed.to_string(), result]].into_iter().chain(checks)
    };
    let columns = [
        Right("cli-column-cycle"),
        Left("cli-column-checkpoint"),
        Right("cli-column-files-changed"),
        Left("cli-column-result"),
    ];
    format_table(columns, cycles.iter().flat_map(build_rows))
}

impl RewindArgs {
    pub fn execute(mut self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let cycle = (!self.undo).then(|| require_operand(client, &mut self.run, self.cycle, "<CYCLE>")).transpose()?;
        let number = cycle.as_deref().map(parse_cycle_number).transpose()?;
        let default = if self.dry_run { DefaultRun::Started } else { DefaultRun::Never };
        let run = select_run(client, terminal, self.run, default)?;
        if self.dry_run {
            let preview = client.call(PreviewRewind { run, number })?;
            return terminal.print_result(&preview.changes, |_| format_preview(&preview));
        }
        let rewind = match number {
            Some(number) => client.call(RewindRun { run, number })?,
            None => client.call(UndoRewind { run })?,
        };
        terminal.print_result(&rewind, |rewind| {
            let can_undo = !self.undo && !rewind.preview.changes.is_empty();
            let hint = can_undo.then(|| insert_selected_run(&translate!("cli-rewind-undo")));
            format_preview(&rewind.preview) + &hint.unwrap_or_default()
        })
    }
}

fn format_preview(preview: &RewindPreview) -> String {
    let format_row = |action_key: &str, subject: &str| format!("{:12}{subject}\n", translate!(action_key));
    let changes = preview.changes.iter().map(|change| format_row(get_action_key(change), &change.path));
    let retained = preview.kept_paths.iter().map(|path| format_row("cli-rewind-keep", path));
    let tasks = preview
        .reopened_tasks
        .iter()
        .map(|task| format_row("cli-rewind-reopen", &translate!("cli-rewind-task", task = task.to_string())));
    let mut text: String = changes.chain(retained).chain(tasks).collect();
    if !preview.kept_paths.is_empty() {
        text.extend([&translate!("history-kept-explain"), "\n"]);
    }
    if text.is_empty() { translate!("cli-rewind-unchanged") } else { text }
}

fn get_action_key(change: &Change) -> &'static str {
    match change.kind {
        ChangeKind::Added => "cli-rewind-restore",
        ChangeKind::Modified => "cli-rewind-change",
        ChangeKind::Deleted => "cli-rewind-delete",
    }
}

impl ForkArgs {
    pub fn execute(mut self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let number = parse_cycle_number(&require_operand(client, &mut self.run, self.cycle, "<CYCLE>")?)?;
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        let fork = client.call(ForkRun { run, number })?;
        let argument = format_run_argument(client, &fork.directory);
        terminal.print_message(&msg!("cli-fork-created", path = fork.get_working_project(), run = argument));
        let status = client.call(GetRunStatus { run: fork.id.into() })?;
        terminal.print_result(&StatusJson::from(&status), |_| fork.directory.display().to_string())
    }
}

impl SnapshotArgs {
    pub fn execute(mut self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let is_snapshot = |text: &str| self.path.is_none() && !text.contains(std::path::is_separator);
        let first_operand = take_operand(client, &mut self.run, is_snapshot)?;
        let mut operands = first_operand.into_iter().chain(self.snapshot).chain(self.path);
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        match (operands.next(), operands.next()) {
            (Some(snapshot), Some(path)) => {
                terminal.print_bytes(&client.call(ReadSnapshotFile { run, snapshot, path })?)
            }
            (Some(snapshot), None) => {
                terminal
                    .print_list(&client.call(ListSnapshotFiles { run, snapshot })?, None, |path| format!("{path}\n"))
            }
            (None, _) => {
                terminal.print_list(&client.call(ListSnapshots { run })?, Some(msg!("cli-snapshot-empty")), |named| {
                    let time = format_local_time(Some(named.time));
                    format!("{}  {time}  {}\n", named.snapshot.commit.abbreviate(), named.name)
                })
            }
        }
    }
}

impl RemoveArgs {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let look_up = |name| look_up_name(client, name, DefaultRun::Never).map(|run| run.path.into());
        let runs = match self.older_than {
            Some(days) => client.call(ListOldRuns { days })?.iter().map(|summary| summary.status.id.into()).collect(),
            None if self.runs.is_empty() => vec![look_up(None)?],
            None => self.runs.into_iter().map(Some).map(look_up).collect::<Result<_>>()?,
        };
        let removals = client.call(RemoveRuns { runs, is_forced: self.force })?;
        terminal.print_list(&removals, Some(msg!("cli-remove-none")), format_removal)
    }
}

fn format_removal(removal: &Removal) -> String {
    let retained: String =
        removal.retained_work.iter().map(|location| format!("  {}\n", translate_message(location))).collect();
    let summary = translate!("cli-remove-done", path = &removal.run, size = format_bytes(removal.freed_bytes));
    format!("{summary}\n{retained}")
}

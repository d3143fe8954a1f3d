//! `longrun archive`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    ArchiveSessions, CleanUpClaudeMem, GetArchiveReport, GetClaudeMemReport, RestoreSession,
};
use longrun_service::types::{
    ArchiveReport, ArchiveSession, ArchiveSpace, ClaudeMemReport, DEFAULT_MIN_AGE_DAYS, SpaceByAge,
};
use longrun_text::{Message, Result, truncate_text};
use serde::Serialize;

use super::browse::MAX_TITLE_CHARS;
use super::progress_bar::call_with_progress_bar;
use crate::exit_code;
use crate::format::Column::{self, Left, Right};
use crate::format::{format_bytes, format_count, format_local_time, format_section, format_table, get_directory_name};
use crate::locale::{translate, translate_message};
use crate::terminal::Terminal;

const SPACE_COLUMNS: [Column; 4] =
    [Left("cli-column-agent"), Left("cli-column-last-changed"), Right("cli-column-sessions"), Right("cli-column-size")];
const SESSION_COLUMNS: [Column; 5] = [
    Left("cli-column-last-changed"),
    Left("cli-column-project"),
    Left("cli-column-title"),
    Right("cli-column-size"),
    Left("cli-column-file"),
];

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, alias = "dias", default_value_t = DEFAULT_MIN_AGE_DAYS)]
    days: u32,
    #[arg(long, alias = "aplicar")]
    apply: bool,
    #[arg(long, alias = "restaurar", value_name = "FILE", conflicts_with = "apply")]
    restore: Option<PathBuf>,
    #[arg(long, conflicts_with = "restore")]
    list: bool,
    #[arg(long, conflicts_with = "restore")]
    skip_claude_mem: bool,
}

#[derive(Serialize)]
struct CombinedReport {
    #[serde(flatten)]
    sessions: ArchiveReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    claude_mem: Option<ClaudeMemReport>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        if let Some(file) = self.restore {
            let report = client.call(RestoreSession { file })?;
            terminal.print_result(&report, |_| {
                report.restored.iter().map(|log| translate!("cli-archive-restored", path = log) + "\n").collect()
            })?;
            return Ok(report_problems(terminal, &report.problems));
        }
        let report = if self.apply {
            call_with_progress_bar(client, "cli-archive-progress", ArchiveSessions { days: self.days })?
        } else {
            client.call(GetArchiveReport { days: Some(self.days) })?
        };
        let claude_mem = match (self.skip_claude_mem, self.apply) {
            (true, _) => None,
            (false, true) => client.call(CleanUpClaudeMem {})?,
            (false, false) => client.call(GetClaudeMemReport {})?,
        };
        let claude_mem_problems = claude_mem.iter().flat_map(|report| &report.problems);
        let problems: Vec<_> = report.problems.iter().chain(claude_mem_problems).cloned().collect();
        terminal.print_result(&CombinedReport { sessions: report, claude_mem }, |report| {
            let claude_mem_text = report.claude_mem.as_ref().map(|report| self.format_claude_mem_report(report));
            self.format_report(&report.sessions) + &claude_mem_text.unwrap_or_default()
        })?;
        if !self.apply {
            terminal.print_warnings(&problems);
            return Ok(ExitCode::SUCCESS);
        }
        Ok(report_problems(terminal, &problems))
    }

    fn format_claude_mem_report(&self, report: &ClaudeMemReport) -> String {
        let mut lines = vec![translate!(
            if self.apply { "cli-claude-mem-applied" } else { "cli-claude-mem-planned" },
            row_days = report.min_row_age_days,
            log_days = report.min_log_age_days,
            messages = report.pending_message_count,
            sessions = report.session_count,
            logs = report.log_count,
            size = format_bytes(report.log_bytes)
        )];
        lines.extend(report.backup.as_ref().map(|backup| translate!("cli-claude-mem-backup", path = backup)));
        if !self.apply && report.pending_message_count + report.session_count + report.log_count > 0 {
            lines.push(translate!("cli-claude-mem-next"));
        }
        format!("\n\n{}", format_section(&translate!("cli-claude-mem-heading", path = &report.directory), lines))
    }

    fn format_report(&self, report: &ArchiveReport) -> String {
        let mut text = format_table(SPACE_COLUMNS, report.space.iter().flat_map(build_space_rows));
        for skipped in &report.skipped {
            let heading = translate!("cli-archive-skipped", path = &skipped.session.file);
            text += &format!("\n{heading}\n  {}\n", translate_message(&skipped.reason));
        }
        for (title_key, sessions) in [("cli-archive-due", &report.eligible), ("cli-archive-archived", &report.archived)]
        {
            if self.list && !sessions.is_empty() {
                let table = format_table(SESSION_COLUMNS, sessions.iter().map(build_session_row));
                text += &format!("\n{}\n{table}", translate!(title_key));
            }
        }
        let summary = if self.apply {
            translate!("cli-archive-applied", count = report.newly_archived, size = format_bytes(report.bytes_freed))
        } else if report.eligible.is_empty() {
            translate!("cli-archive-none", days = report.days)
        } else {
            let size = format_bytes(report.eligible.iter().map(|session| session.bytes).sum());
            translate!("cli-archive-next", days = report.days, count = report.eligible.len(), size = size)
        };
        format!("{text}\n{summary}")
    }
}

/// Prints `problems`, and returns the exit code: a partial failure needs the user's attention.
fn report_problems(terminal: &Terminal, problems: &[Message]) -> ExitCode {
    terminal.print_warnings(problems);
    if problems.is_empty() { ExitCode::SUCCESS } else { exit_code::BLOCKED.into() }
}

fn build_space_rows(space: &ArchiveSpace) -> Vec<[String; 4]> {
    let format_age = |range: &SpaceByAge| match range.to_days {
        Some(to_days) => translate!("cli-archive-age-range", from = range.from_days, to = to_days),
        None => translate!("cli-archive-age-over", from = range.from_days),
    };
    let ranges = space.ages.iter().map(|range| (format_age(range), range.sessions, range.bytes));
    let rows = ranges.chain([(translate!("cli-archive-age-archived"), space.archived_sessions, space.archived_bytes)]);
    rows.map(|(age, sessions, bytes)| [space.agent.to_string(), age, format_count(sessions), format_bytes(bytes)])
        .collect()
}

fn build_session_row(session: &ArchiveSession) -> [String; 5] {
    [
        format_local_time(Some(session.modified)),
        get_directory_name(&session.project),
        truncate_text(session.title.as_deref().unwrap_or_default(), MAX_TITLE_CHARS),
        format_bytes(session.bytes),
        session.file.clone(),
    ]
}

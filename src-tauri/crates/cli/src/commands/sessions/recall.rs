//! `longrun recall` and `longrun index`.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{HasIndex, RebuildIndex, SearchSessions, TryUpdateIndex, UpdateIndex};
use longrun_service::types::{IndexReport, RecallQuery, Scope, parse_agent_name};
use longrun_text::{Result, msg};

use super::progress_bar::call_with_progress_bar;
use crate::format::{format_local_time, get_directory_name};
use crate::json::RecallHitJson;
use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "TERM", required = true)]
    terms: Vec<String>,
    #[arg(long, alias = "projeto")]
    project: Option<String>,
    #[arg(long, alias = "fonte")]
    agent: Option<String>,
    #[arg(long, alias = "papel")]
    role: Option<String>,
    #[arg(long, alias = "desde", value_name = "DATE")]
    since: Option<String>,
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    #[arg(long, short = 'n', default_value_t = 20, value_name = "N")]
    limit: u32,
    #[arg(long)]
    no_refresh: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        // The shell has removed the quotes of a phrase.
        let quote_phrase = |term: &String| {
            if term.contains(' ') && !term.contains('"') { format!("\"{term}\"") } else { term.clone() }
        };
        let query = RecallQuery {
            text: self.terms.iter().map(quote_phrase).collect::<Vec<_>>().join(" "),
            project: self.project,
            agent: self.agent.as_deref().map(parse_agent_name).transpose()?,
            role: self.role.map(|name| name.parse()).transpose()?,
            since: self.since,
            until: self.until,
            limit: self.limit,
            ..RecallQuery::default()
        };
        if !self.no_refresh {
            refresh_index(client, terminal)?;
        }
        let search_sessions = |query| client.call(SearchSessions { query, scope: Scope::Everything });
        let mut hits = search_sessions(query.clone())?;
        let unquoted_text = self.terms.join(" ");
        if hits.is_empty() && !client.call(HasIndex {})? {
            terminal.print_message(&msg!("cli-recall-no-index"));
        } else if hits.is_empty() && query.text != unquoted_text {
            hits = search_sessions(RecallQuery { text: unquoted_text, ..query })?;
            if !hits.is_empty() {
                terminal.print_message(&msg!("cli-recall-no-phrase"));
            }
        }
        terminal.print_list(
            &hits.iter().map(RecallHitJson::from).collect::<Vec<_>>(),
            Some(msg!("cli-recall-empty")),
            format_hit,
        )
    }
}

pub fn refresh_index(client: &Client, terminal: &Terminal) -> Result<()> {
    match call_with_progress_bar(client, "cli-index-progress", TryUpdateIndex {})? {
        Some(report) => terminal.print_warnings(&report.problems),
        None => terminal.print_message(&msg!("cli-index-busy")),
    }
    Ok(())
}

fn format_hit(hit: &RecallHitJson) -> String {
    let time = format_local_time(hit.time.parse().ok().map(jiff::Timestamp::as_millisecond));
    let RecallHitJson { agent, role, snippet, file, line, .. } = hit;
    format!("{time}  {agent}  {}  {role}\n  {snippet}\n  {file}:{line}\n\n", get_directory_name(hit.project))
}

pub fn update_index(client: &Client, terminal: &Terminal, rebuild: bool) -> Result<ExitCode> {
    let report = if rebuild {
        call_with_progress_bar(client, "cli-index-progress", RebuildIndex {})?
    } else {
        call_with_progress_bar(client, "cli-index-progress", UpdateIndex {})?
    };
    terminal.print_warnings(&report.problems);
    terminal.print_result(&report, format_index_report)
}

fn format_index_report(report: &IndexReport) -> String {
    let IndexReport { logs, logs_read, messages, messages_added, unreadable_lines, rebuilt, .. } = *report;
    let mut sentences = vec![translate!(
        "cli-index-report",
        logs = logs,
        read = logs_read,
        messages = messages,
        added = messages_added
    )];
    sentences.extend((unreadable_lines > 0).then(|| translate!("cli-index-unreadable", count = unreadable_lines)));
    sentences.extend(rebuilt.then(|| translate!("cli-index-rebuilt")));
    sentences.join(" ")
}

//! `longrun measure`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::MeasureLogs;
use longrun_service::types::{CurvePoint, Detail, PricedMeasurement, SessionMeasure, Usage, format_duration};
use longrun_text::Result;

use super::costs::{Grouping, format_cost_cell, format_cost_table, format_total_cost, format_unpriced_note};
use crate::format::Column::{Left, Right};
use crate::format::{
    format_bytes, format_columns, format_count, format_local_time, format_percent, format_table, get_directory_name,
};
use crate::json::MeasurementJson;
use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, alias = "por-turno")]
    per_turn: bool,
    #[arg(long, value_name = "GROUP")]
    by: Option<Grouping>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let detail = if self.per_turn { Detail::PerTurn } else { Detail::Totals };
        let result = client.call(MeasureLogs { paths: self.paths, detail })?;
        terminal.print_warnings(&result.measurement.problems);
        terminal.print_result(&MeasurementJson::from(&result), |_| format_measurement(&result, self.by))
    }
}

fn format_measurement(
    PricedMeasurement { measurement, costs }: &PricedMeasurement,
    grouping: Option<Grouping>,
) -> String {
    let sessions = &measurement.sessions;
    let (mut text, mut fields) = match (&sessions[..], grouping) {
        ([], _) => return translate!("cli-sessions-empty"),
        (_, Some(grouping)) => (format_cost_table(costs, grouping) + "\n", Vec::new()),
        ([session], None) => (String::new(), list_session_fields(session)),
        _ => {
            let session_count = translate!("cli-measure-sessions", count = sessions.len());
            (format!("{}\n{session_count}\n", format_session_table(sessions)), Vec::new())
        }
    };
    fields.extend(list_usage_fields(&measurement.total));
    fields.push(("cli-column-cost", format_total_cost(costs)));
    text += &format_columns(fields.into_iter().map(|(key, value)| [translate!(key), value]));
    let omitted_usage: Usage = sessions.iter().map(|session| session.omitted_subagent_usage).sum();
    let notes = [
        format_unpriced_note(costs),
        measurement.lower_bound.then(|| translate!("cli-measure-lower-bound")),
        (measurement.unreadable_lines > 0)
            .then(|| translate!("cli-index-unreadable", count = measurement.unreadable_lines)),
        (omitted_usage.model_calls > 0).then(|| {
            translate!(
                "cli-measure-subagents",
                calls = omitted_usage.model_calls,
                tokens = omitted_usage.get_total_tokens()
            )
        }),
    ];
    text.extend(notes.into_iter().flatten().map(|note| format!("\n{note}\n")));
    for session in sessions.iter().flat_map(|session| std::iter::once(session).chain(&session.subagents)) {
        if !session.per_turn.is_empty() {
            text += &format!("\n{} {}\n{}", session.agent, session.id, format_call_table(&session.per_turn));
        }
    }
    text
}

fn format_tokens(count: u64) -> String {
    translate!("cli-status-tokens", count = count)
}

/// Each field has the key of its label, and its value.
fn list_session_fields(session: &SessionMeasure) -> Vec<(&'static str, String)> {
    let context_ratio = session.context_window.map(|window| session.peak_context as f64 / window.max(1) as f64);
    let context_note =
        context_ratio.map(|ratio| translate!("cli-measure-context-ratio", ratio = format_percent(Some(ratio))));
    vec![
        ("cli-column-session", format!("{} {}", session.agent, session.id)),
        ("cli-column-project", session.project.clone()),
        ("cli-column-started", format_local_time(session.started)),
        ("cli-column-duration", format_duration(session.duration_ms)),
        ("cli-column-models", session.models.join(", ")),
        ("cli-column-turns", format_count(session.turns)),
        ("cli-column-subagents", format_count(session.subagents.len() as u64)),
        ("cli-column-tool-output", format_bytes(session.tool_output_bytes)),
        (
            "cli-column-peak-context",
            format!("{} {}", format_tokens(session.peak_context), context_note.unwrap_or_default()),
        ),
    ]
}

fn list_usage_fields(usage: &Usage) -> [(&'static str, String); 7] {
    [
        ("cli-column-model-calls", format_count(usage.model_calls)),
        ("cli-column-compactions", format_count(usage.compactions)),
        ("cli-column-input", format_tokens(usage.input)),
        ("cli-column-cache-read", format_tokens(usage.cache_read)),
        ("cli-column-cache-write", format_tokens(usage.cache_write)),
        ("cli-column-output", format_tokens(usage.output)),
        ("cli-column-cache-ratio", format_percent(usage.get_cache_ratio())),
    ]
}

fn format_session_table(sessions: &[SessionMeasure]) -> String {
    let build_row = |session: &SessionMeasure| {
        [
            format_local_time(session.started),
            session.agent.to_string(),
            get_directory_name(&session.project),
            format_duration(session.duration_ms),
            format_count(session.turns),
            format_count(session.usage.model_calls),
            format_count(session.usage.compactions),
            format_count(session.usage.get_total_tokens()) + if session.lower_bound { "+" } else { " " },
            format_percent(session.cache_ratio),
            format_cost_cell(session.cost),
            session.id.clone(),
        ]
    };
    let columns = [
        Left("cli-column-started"),
        Left("cli-column-agent"),
        Left("cli-column-project"),
        Right("cli-column-duration"),
        Right("cli-column-turns"),
        Right("cli-column-calls"),
        Right("cli-column-compactions"),
        Right("cli-column-tokens"),
        Right("cli-column-cache"),
        Right("cli-column-usd"),
        Left("cli-column-session"),
    ];
    format_table(columns, sessions.iter().map(build_row))
}

fn format_call_table(points: &[CurvePoint]) -> String {
    let build_row = |point: &CurvePoint| {
        let loss_note = point
            .cache_loss
            .map(|loss| translate!("cli-measure-cache-miss", tokens = loss.tokens, cause = loss.describe_cause()));
        [
            point.turn.to_string(),
            point.call.to_string(),
            format_local_time(Some(point.time)),
            format_count(point.context),
            format_count(point.cache_read),
            format_percent(point.cache_ratio),
            format_count(point.output),
            loss_note
                .or_else(|| point.after_compaction.then(|| translate!("cli-measure-after-compaction")))
                .unwrap_or_default(),
        ]
    };
    let columns = [
        Right("cli-column-turn"),
        Right("cli-column-call"),
        Left("cli-column-time"),
        Right("cli-column-context"),
        Right("cli-column-cache-read"),
        Right("cli-column-cache"),
        Right("cli-column-output"),
        Left(""),
    ];
    format_table(columns, points.iter().map(build_row))
}

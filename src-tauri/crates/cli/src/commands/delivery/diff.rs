//! `longrun diff`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{GetRunDiff, ListFileChanges};
use longrun_service::types::{
    ChangeKind, DefaultRun, Diff, DiffLine, DiffLineKind, DiffSpan, FileChanges, FileDiff, RunRef, TokenKind,
};
use longrun_text::Result;

use crate::locale::{translate, translate_message};
use crate::run_argument::{collect_paths, select_run};
use crate::terminal::{Terminal, sanitize_text, write_output};

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    paths: Vec<String>,
    #[arg(long)]
    stat: bool,
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: clap::ColorChoice,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let Self { mut run, paths, stat, color } = self;
        let paths = collect_paths(client, &mut run, paths)?;
        let run = select_run(client, terminal, run, DefaultRun::Started)?;
        if stat || terminal.json {
            let diff = client.call(GetRunDiff { run, paths, has_patch: !stat })?;
            return terminal.print_result(&diff, format_statistics);
        }
        print_diff(client, terminal, run, paths, color)
    }
}

pub fn print_diff(
    client: &Client,
    terminal: &Terminal,
    run: RunRef,
    paths: Vec<String>,
    color: clap::ColorChoice,
) -> Result<ExitCode> {
    let is_terminal = std::io::stdout().is_terminal();
    let is_colored = match color {
        clap::ColorChoice::Auto => is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        choice => choice == clap::ColorChoice::Always,
    };
    let text = if is_colored {
        client.call(ListFileChanges { run, paths })?.iter().map(format_file).collect()
    } else {
        // A patch that is piped must stay exact, for `git apply`.
        let patch = client.call(GetRunDiff { run, paths, has_patch: true })?.patch;
        if is_terminal { sanitize_text(&patch) } else { patch }
    };
    if text.is_empty() {
        terminal.print_progress(&translate!("cli-diff-empty"));
    }
    write_output(&text).map(|()| ExitCode::SUCCESS)
}

fn format_statistics(diff: &Diff) -> String {
    if diff.files.is_empty() {
        return translate!("cli-diff-empty");
    }
    let path_width = diff.files.iter().map(|file| file.path.chars().count()).max().unwrap_or(0);
    let format_row = |file: &FileDiff| {
        let counts =
            if file.binary { translate!("cli-diff-binary") } else { format!("+{} -{}", file.added, file.removed) };
        format!(" {:path_width$} | {counts}\n", file.path.as_str())
    };
    let added_count: u64 = diff.files.iter().map(|file| u64::from(file.added)).sum();
    let removed_count: u64 = diff.files.iter().map(|file| u64::from(file.removed)).sum();
    let summary = translate!("cli-diff-files", count = diff.files.len());
    let rows: String = diff.files.iter().map(format_row).collect();
    format!("{rows} {summary}, +{added_count} -{removed_count}")
}

/// Wraps `text` in an SGR sequence, after replacing its own control characters.
fn style_text(parameters: &str, text: &str) -> String {
    format!("\x1b[{parameters}m{}\x1b[0m", sanitize_text(text))
}

fn format_file(file: &FileChanges) -> String {
    let suffix = match file.kind {
        ChangeKind::Added => format!(" {}", translate!("cli-diff-added")),
        ChangeKind::Modified => String::new(),
        ChangeKind::Deleted => format!(" {}", translate!("cli-diff-deleted")),
    };
    let body = match &file.lines {
        Some(lines) => lines.iter().map(format_line).collect(),
        None => translate!("cli-diff-not-shown") + "\n",
    };
    format!("{}{suffix}\n{body}\n", style_text("1;4", &file.path))
}

/// Uses only the terminal's own palette, which suits a light and a dark background.
fn format_line(line: &DiffLine) -> String {
    let (sign, gutter_style) = match line.kind {
        DiffLineKind::Hunk => return style_text("2", &line.spans[0].text) + "\n",
        DiffLineKind::Added => ('+', "7;32"),
        DiffLineKind::Removed => ('-', "7;31"),
        DiffLineKind::Context => (' ', "2"),
    };
    let format_span = |span: &DiffSpan| {
        let parameters = match span.token {
            _ if line.kind == DiffLineKind::Removed => "31",
            None => return sanitize_text(&span.text),
            Some(TokenKind::Keyword) => "35",
            Some(TokenKind::String) => "32",
            Some(TokenKind::Comment) => "2",
            Some(TokenKind::Constant) => "33",
            Some(TokenKind::Function) => "34",
            Some(TokenKind::Type) => "36",
        };
        style_text(parameters, &span.text)
    };
    let code: String = line.spans.iter().map(format_span).collect();
    let annotations = line
        .annotations
        .iter()
        .map(|message| style_text("1;33", &format!("{:7} {}", "!", translate_message(message))) + "\n");
    format!(
        "{} {code}\n{}",
        style_text(gutter_style, &format!("{:>5} {sign}", line.number)),
        String::from_iter(annotations)
    )
}

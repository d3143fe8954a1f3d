//! `longrun report`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::RenderReport;
use longrun_service::types::{DefaultRun, Report};
use longrun_text::{Lang, Result};

use crate::locale::{select_lang, translate};
use crate::run_argument::{format_run_argument, insert_selected_run, select_run};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[arg(long, value_parser = crate::commands::parse_lang)]
    lang: Option<Lang>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let lang = Some(select_lang(self.lang));
        let run = select_run(client, terminal, self.run, DefaultRun::Started)?;
        let (report, text) = client.call(RenderReport { run, lang, html_path: self.html.clone() })?;
        if let Some(path) = self.html {
            terminal.print_progress(&translate!("cli-report-written", path = path));
        }
        terminal.print_result(&report, |report| insert_selected_run(&shorten_next_command(client, report, text)))
    }
}

/// The report's next command has the run's path, since a report can be read anywhere. Here the short name may work.
fn shorten_next_command(client: &Client, report: &Report, text: String) -> String {
    let Some(command) = &report.next.command else { return text };
    match shlex::split(command).as_deref() {
        Some([program, verb, path]) if report.status.run.as_os_str() == path.as_str() => {
            text.replace(command, &format!("{program} {verb} {}", format_run_argument(client, &report.status.run)))
        }
        _ => text,
    }
}

//! `longrun publish`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::operations::{GetPublication, PublishRun, RegisterRun, StopFollowing};
use longrun_service::types::{DefaultRun, PublicationStatus, PublicationView};
use longrun_service::{CallContext, Client};
use longrun_text::{Lang, Result, msg};
use serde::Serialize;

use super::apply::{format_json_message, format_lines};
use crate::commands::runs::gates::print_publish_gate;
use crate::locale::get_lang;
use crate::run_argument::select_run;
use crate::terminal::Terminal;
use crate::{exit_code, interrupt};

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long)]
    status: bool,
    #[arg(long, conflicts_with = "status")]
    unfollow: bool,
}

#[derive(Serialize)]
struct PublicationJson {
    status: PublicationStatus,
    url: Option<String>,
    number: Option<u64>,
    branch: Option<String>,
    commit: Option<String>,
    followed: bool,
    message: String,
    warnings: Vec<String>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Only)?;
        let mut report = None;
        if self.unfollow {
            client.call(StopFollowing { run: run.clone() })?;
        } else if !self.status {
            let context = CallContext { cancel: interrupt::install_handlers(), ..CallContext::default() };
            report = Some(client.call_with(PublishRun { run: run.clone() }, &context)?);
        }
        let view = client.call(GetPublication { run: run.clone() })?;
        let (message, warnings) = match &report {
            Some(report) => {
                (format_json_message(&report.summary), report.warnings.iter().map(format_json_message).collect())
            }
            None => (format_status(&view, Lang::En), view.problem.iter().map(format_json_message).collect()),
        };
        let json = PublicationJson {
            status: view.status,
            number: view.pull_request.as_ref().map(|link| link.number),
            url: view.pull_request.as_ref().map(|link| link.url.clone()),
            branch: view.branch.clone(),
            commit: view.commit.clone(),
            followed: view.is_followed,
            message,
            warnings,
        };
        terminal.print_result(&json, |_| match &report {
            Some(report) => format_lines([&report.summary].into_iter().chain(&report.warnings)),
            None => format!("{}\n{}", format_status(&view, get_lang()), format_lines(&view.problem)),
        })?;
        if !report.is_some_and(|report| report.status.is_failure()) {
            return Ok(ExitCode::SUCCESS);
        }
        print_publish_gate(client, terminal, client.call(RegisterRun { run })?.id)?;
        Ok(exit_code::BLOCKED.into())
    }
}

fn format_status(view: &PublicationView, lang: Lang) -> String {
    let url = view.pull_request.as_ref().map(|link| format!(": {}", link.url)).unwrap_or_default();
    let is_unfollowed = view.status.is_open() && !view.is_followed;
    let suffix = is_unfollowed.then(|| format!(" {}", msg!("cli-publish-not-followed").render(lang)));
    format!("{}{url}{}", view.status.describe().render(lang), suffix.unwrap_or_default())
}

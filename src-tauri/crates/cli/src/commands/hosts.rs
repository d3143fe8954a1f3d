//! `longrun host`, and the server that another machine's Longrun starts over SSH.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{AddHost, CheckHost, InstallOnHost, ListHosts, RemoveHost, UpdateRemoteRuns};
use longrun_service::types::{Host, HostReport, SERVE_SUBCOMMAND};
use longrun_text::Result;
use serde::Serialize;

use super::agents::doctor::{format_diagnoses, select_exit_code};
use crate::format::format_local_time;
use crate::json::DiagnosisJson;
use crate::locale::translate;
use crate::terminal::{Terminal, prompt_confirmation};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(subcommand)]
    Host(HostCommand),
    #[command(name = SERVE_SUBCOMMAND, hide = true)]
    Serve,
}

#[derive(clap::Subcommand)]
pub enum HostCommand {
    Add {
        name: String,
        #[arg(allow_hyphen_values = true)]
        destination: String,
        #[arg(long, alias = "yes")]
        install: bool,
    },
    List,
    Check {
        name: String,
    },
    Install {
        name: String,
    },
    Remove {
        name: String,
    },
}

#[derive(Serialize)]
struct HostJson<'a> {
    name: &'a str,
    destination: &'a str,
    reachable: bool,
    last_seen: Option<i64>,
    error: Option<String>,
}

#[derive(Serialize)]
struct HostReportJson<'a> {
    #[serde(flatten)]
    host: HostJson<'a>,
    can_install: bool,
    checks: Vec<DiagnosisJson<'a>>,
}

impl<'a> From<&'a Host> for HostJson<'a> {
    fn from(Host { name, destination, seen_at, error }: &'a Host) -> Self {
        let error = error.as_ref().map(ToString::to_string);
        Self { name, destination, reachable: error.is_none(), last_seen: *seen_at, error }
    }
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let Self::Host(command) = self else {
            return client.serve_requests(std::io::stdin().lock(), std::io::stdout()).map(|()| ExitCode::SUCCESS);
        };
        match command {
            HostCommand::Add { name, destination, install } => {
                let mut report = client.call(AddHost { name: name.clone(), destination })?;
                if report.can_install && (install || ask_to_install(terminal, &report)?) {
                    report = client.call(InstallOnHost { name })?;
                }
                print_report(terminal, &report)
            }
            HostCommand::Check { name } => print_report(terminal, &client.call(CheckHost { name })?),
            HostCommand::Install { name } => print_report(terminal, &client.call(InstallOnHost { name })?),
            HostCommand::Remove { name } => {
                client.call(RemoveHost { name })?;
                print_hosts(client, terminal)
            }
            HostCommand::List => {
                client.call(UpdateRemoteRuns {})?;
                print_hosts(client, terminal)
            }
        }
    }
}

fn ask_to_install(terminal: &Terminal, report: &HostReport) -> Result<bool> {
    if !terminal.is_interactive() {
        return Ok(false);
    }
    terminal.print_progress(format_diagnoses(&report.diagnoses).trim_end());
    prompt_confirmation(&translate!("cli-host-ask-install", host = &report.host.name))
}

fn print_report(terminal: &Terminal, report: &HostReport) -> Result<ExitCode> {
    let HostReport { host, diagnoses, can_install } = report;
    let checks = diagnoses.iter().map(DiagnosisJson::from).collect();
    terminal.print_result(&HostReportJson { host: host.into(), can_install: *can_install, checks }, |_| {
        let offer = can_install.then(|| translate!("cli-host-next-install", host = &host.name));
        format!("{}: {}\n{}{}", host.name, host.destination, format_diagnoses(diagnoses), offer.unwrap_or_default())
    })?;
    Ok(select_exit_code(diagnoses))
}

fn print_hosts(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    let hosts = client.call(ListHosts {})?;
    terminal.print_result(&hosts.iter().map(HostJson::from).collect::<Vec<_>>(), |_| {
        if hosts.is_empty() { translate!("cli-host-empty") } else { hosts.iter().map(format_host).collect() }
    })
}

fn format_host(host: &Host) -> String {
    let state = match host.error.clone() {
        Some(error) => translate!("cli-host-unreachable", time = format_local_time(host.seen_at), error = error),
        None => translate!("cli-host-reachable"),
    };
    format!("{}  {}  {state}\n", host.name, host.destination)
}

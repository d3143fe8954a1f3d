//! `longrun lineup`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::operations::{
    AddToLineup, ExecuteLineup, GetLineup, RemoveFromLineup, SetLineupHosts, StartLineup,
};
use longrun_service::types::{Consent, DefaultRun, Lineup, Options};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::Result;

use super::flags::Flags;
use super::status::format_status;
use crate::interrupt;
use crate::json::StatusJson;
use crate::locale::translate;
use crate::run_argument::select_run;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum LineupCommand {
    List,
    Add {
        run: Option<PathBuf>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
    Remove {
        run: Option<PathBuf>,
    },
    Hosts {
        #[arg(required = true)]
        hosts: Vec<String>,
    },
    Run {
        #[arg(long)]
        detach: bool,
        #[arg(long = "host", value_name = "NAME", value_delimiter = ',')]
        hosts: Vec<String>,
    },
}

impl LineupCommand {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        if let Self::Hosts { hosts } | Self::Run { hosts, .. } = &self
            && !hosts.is_empty()
        {
            client.call(SetLineupHosts { hosts: hosts.clone() })?;
        }
        match self {
            Self::List | Self::Hosts { .. } => {}
            Self::Add { run, flags } => {
                let run = select_run(client, terminal, run, DefaultRun::Unfinished)?;
                let options = Options::from(*flags);
                client.call(AddToLineup { run, options, consent: Consent::Implied })?;
            }
            Self::Remove { run } => {
                client.call(RemoveFromLineup { run: select_run(client, terminal, run, DefaultRun::Unfinished)? })?
            }
            Self::Run { detach: true, .. } => client.call(StartLineup {})?,
            Self::Run { detach: false, .. } => {
                let on_progress = |progress| {
                    if let Progress::RunEnded(status) = progress {
                        terminal.print_progress(&format_status(&status));
                    }
                };
                let context = CallContext { cancel: interrupt::install_handlers(), on_progress: &on_progress };
                client.call_with(ExecuteLineup {}, &context)?;
            }
        }
        let Lineup { runs, hosts, .. } = client.call(GetLineup {})?;
        if !hosts.is_empty() && !terminal.json {
            terminal.print_progress(&translate!("cli-lineup-hosts", hosts = hosts.join(", ")));
        }
        terminal.print_result(&runs.iter().map(StatusJson::from).collect::<Vec<_>>(), |_| match runs.as_slice() {
            [] => translate!("cli-lineup-empty"),
            runs => {
                (1..).zip(runs).map(|(position, status)| format!("{position}. {}\n", status.run.display())).collect()
            }
        })
    }
}

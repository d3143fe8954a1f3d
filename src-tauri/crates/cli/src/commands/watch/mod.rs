//! Commands about the watcher, its alerts and their channels.

mod alerts;
mod channel;
mod monitor;

use std::process::ExitCode;

use longrun_service::Client;
use longrun_text::Result;

use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Watch(monitor::Args),
    Alerts(alerts::Args),
    Channel {
        #[command(subcommand)]
        command: Option<channel::Command>,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Watch(args) => args.execute(client, terminal),
            Self::Alerts(args) => args.execute(client, terminal),
            Self::Channel { command } => command.unwrap_or(channel::Command::List).execute(client, terminal),
        }
    }
}

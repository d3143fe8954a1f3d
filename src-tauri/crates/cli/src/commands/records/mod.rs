//! Commands about a run's record: its report and history, rewinding, forking, removing, and the practice run.

mod demo;
mod history;
mod report;

use std::process::ExitCode;

use longrun_service::Client;
use longrun_text::Result;

use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Args),
    History(history::HistoryArgs),
    Rewind(history::RewindArgs),
    Fork(history::ForkArgs),
    Snapshot(history::SnapshotArgs),
    Remove(history::RemoveArgs),
    Demo(demo::DemoArgs),
    #[command(hide = true)]
    DemoAgent(demo::AgentArgs),
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Report(args) => args.execute(client, terminal),
            Self::History(args) => args.execute(client, terminal),
            Self::Rewind(args) => args.execute(client, terminal),
            Self::Fork(args) => args.execute(client, terminal),
            Self::Snapshot(args) => args.execute(client, terminal),
            Self::Remove(args) => args.execute(client, terminal),
            Self::Demo(args) => args.execute(client, terminal),
            Self::DemoAgent(args) => args.execute(client, terminal),
        }
    }
}

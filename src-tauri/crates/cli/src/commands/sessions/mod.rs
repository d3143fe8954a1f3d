//! Commands about the agents' own sessions: measuring, recall and the archive.

mod archive;
mod browse;
mod costs;
mod mcp;
mod measure;
mod progress_bar;
mod recall;

use std::process::ExitCode;

use longrun_service::Client;
use longrun_text::Result;

use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Measure(measure::Args),
    Prices(costs::Args),
    Recall(recall::Args),
    Index {
        #[arg(long)]
        rebuild: bool,
    },
    Sessions(browse::Args),
    Archive(archive::Args),
    Mcp {
        #[arg(long)]
        all_projects: bool,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Measure(args) => args.execute(client, terminal),
            Self::Prices(args) => args.execute(client, terminal),
            Self::Recall(args) => args.execute(client, terminal),
            Self::Index { rebuild } => recall::update_index(client, terminal, rebuild),
            Self::Sessions(args) => args.execute(client, terminal),
            Self::Archive(args) => args.execute(client, terminal),
            Self::Mcp { all_projects } => mcp::serve_stdio(client, all_projects),
        }
    }
}

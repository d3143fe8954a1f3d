//! Commands about the seal and the proof.

mod holdout;
mod restore;
mod seal;
mod verify;

use std::process::ExitCode;

use longrun_service::Client;
use longrun_text::Result;

use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Seal(seal::Args),
    Holdout(holdout::Args),
    Verify(verify::Args),
    Restore(restore::Args),
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Seal(args) => args.execute(client, terminal),
            Self::Holdout(args) => args.execute(client, terminal),
            Self::Verify(args) => args.execute(client, terminal),
            Self::Restore(args) => args.execute(client, terminal),
        }
    }
}

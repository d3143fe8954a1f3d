//! Commands that review a run's change, apply it and publish it.

pub mod apply;
pub mod diff;
mod publish;

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{AddLineComment, CompleteApply, FollowPullRequests};
use longrun_service::types::{DefaultRun, FOLLOWER_SUBCOMMAND, LineComment, WATCHDOG_SUBCOMMAND};
use longrun_text::{Result, msg};

use super::runs::status::print_note_receipt;
use crate::run_argument::{create_invalid_operand_error, create_missing_operand_error, select_run, take_operand};
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    Diff(diff::Args),
    #[command(override_usage = "longrun comment [OPTIONS] [RUN] <FILE:LINE> <TEXT>")]
    Comment {
        run: Option<PathBuf>,
        // Without RUN, it receives the text.
        #[arg(value_name = "FILE:LINE", allow_hyphen_values = true)]
        location: Option<String>,
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
        #[arg(long)]
        removed: bool,
    },
    Apply(apply::Args),
    Publish(publish::Args),
    #[command(name = FOLLOWER_SUBCOMMAND, hide = true)]
    FollowPullRequests,
    #[command(name = WATCHDOG_SUBCOMMAND, hide = true)]
    CompleteApply {
        run: PathBuf,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Diff(args) => args.execute(client, terminal),
            Self::Apply(args) => args.execute(client, terminal),
            Self::Publish(args) => args.execute(client, terminal),
            Self::FollowPullRequests => client.call(FollowPullRequests {}).map(|()| ExitCode::SUCCESS),
            Self::CompleteApply { run } => {
                // The applying process holds the pipe open until it exits.
                std::io::copy(&mut std::io::stdin(), &mut std::io::sink())?;
                client.call(CompleteApply { run: run.into() }).map(|()| ExitCode::SUCCESS)
            }
            Self::Comment { mut run, location, text, removed } => {
                let first_operand = take_operand(client, &mut run, |_| text.is_none())?;
                let mut operands = first_operand.into_iter().chain(location).chain(text);
                let location = operands.next().ok_or_else(|| create_missing_operand_error("<FILE:LINE>"))?;
                let (path, line) = parse_location(&location)?;
                let text = operands.next().ok_or_else(|| create_missing_operand_error("<TEXT>"))?;
                let run = select_run(client, terminal, run, DefaultRun::Started)?;
                let comment = LineComment { path, line, is_removed: removed, text: text.clone() };
                client.call(AddLineComment { run: run.clone(), comment })?;
                print_note_receipt(client, terminal, run, &text)
            }
        }
    }
}

fn parse_location(text: &str) -> Result<(String, u32)> {
    let location = text.rsplit_once(':').and_then(|(path, line)| Some((path.to_owned(), line.parse().ok()?)));
    location.ok_or_else(|| create_invalid_operand_error("<FILE:LINE>", text, msg!("cli-expected-location")))
}

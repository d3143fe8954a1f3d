//! Commands for sessions that the user drives, and for installing Longrun into agents and shells.

mod follow;
mod hook;
mod reference;
mod setup;

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::types::{AgentId, DefaultRun};
use longrun_text::Result;

use super::create_native_agent_parser;
use crate::run_argument::select_run;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    GoalText {
        run: Option<PathBuf>,
        #[arg(long, value_parser = create_native_agent_parser(), ignore_case = true)]
        agent: AgentId,
        #[arg(long, value_name = "LEVEL")]
        allow_level: Option<u8>,
    },
    Follow {
        run: Option<PathBuf>,
        #[arg(long)]
        now: bool,
        // It selects the background process that `goal-text` starts.
        #[arg(long, hide = true, conflicts_with = "now")]
        background: bool,
    },
    Setup(setup::Args),
    Hook,
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Manual {
        output_directory: PathBuf,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let select = |run| select_run(client, terminal, run, DefaultRun::Live);
        match self {
            Self::GoalText { run, agent, allow_level } => follow::print_goal_command(
                client,
                terminal,
                select_run(client, terminal, run, DefaultRun::Unfinished)?,
                agent,
                allow_level,
            ),
            Self::Follow { run, background: true, .. } => follow::run_follower(client, select(run)?),
            Self::Follow { run, now, .. } => follow::follow_run(client, terminal, select(run)?, now),
            Self::Setup(args) => args.execute(client, terminal),
            Self::Hook => Ok(hook::answer_hook(client)),
            Self::Completions { shell } => reference::print_completions(shell, terminal),
            Self::Manual { output_directory } => reference::write_man_pages(&output_directory, terminal),
        }
    }
}

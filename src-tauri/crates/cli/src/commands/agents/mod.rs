//! Commands about agents.

pub mod doctor;
mod keys;
mod quota;

use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::AnswerGateHook;
use longrun_service::types::{GATE_HOOK_SUBCOMMAND, HookResponse};
use longrun_text::Result;

use crate::terminal::{Terminal, write_output};

/// The only exit code by which a hook blocks a tool call.
const HOOK_BLOCK_EXIT_CODE: u8 = 2;

#[derive(clap::Subcommand)]
pub enum Command {
    Doctor {
        #[arg(long)]
        recover_ledger: bool,
    },
    Quota,
    Key {
        #[command(subcommand)]
        command: Option<keys::Command>,
    },
    #[command(name = GATE_HOOK_SUBCOMMAND, hide = true)]
    GateHook {
        channel_directory: PathBuf,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Doctor { recover_ledger: true } => doctor::recover_ledger(client, terminal),
            Self::Doctor { .. } => doctor::diagnose_machine(client, terminal),
            Self::Quota => quota::list_quotas(client, terminal),
            Self::Key { command } => keys::execute_command(command, client, terminal),
            Self::GateHook { channel_directory } => match request_gate_decision(client, channel_directory) {
                // A decision that does not arrive must not let the tool call proceed.
                HookResponse::Proceed(json) => {
                    Ok(write_output(&json).map_or(HOOK_BLOCK_EXIT_CODE.into(), |()| ExitCode::SUCCESS))
                }
                HookResponse::Block(reason) => {
                    terminal.print_progress(&reason);
                    Ok(HOOK_BLOCK_EXIT_CODE.into())
                }
            },
        }
    }
}

/// Any error blocks the tool call.
fn request_gate_decision(client: &Client, channel_directory: PathBuf) -> HookResponse {
    let mut payload = Vec::new();
    let read_result = std::io::stdin().read_to_end(&mut payload).map_err(Into::into);
    let response = read_result.and_then(|_| client.call(AnswerGateHook { channel_directory, payload }));
    response.unwrap_or_else(|error| HookResponse::Block(error.to_string()))
}

//! `longrun key`. A key is never an argument, where other programs and the shell's history would see it.

use std::io::{IsTerminal, Read};
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{ListApiKeys, RemoveApiKey, SetApiKey};
use longrun_service::types::{AgentId, StoredKey};
use longrun_text::{Result, msg};

use crate::commands::create_native_agent_parser;
use crate::locale::translate;
use crate::terminal::Terminal;

const MAX_KEY_BYTES: u64 = 4096;

#[derive(clap::Subcommand)]
pub enum Command {
    Set {
        #[arg(value_parser = create_native_agent_parser())]
        agent: AgentId,
    },
    Remove {
        #[arg(value_parser = create_native_agent_parser())]
        agent: AgentId,
    },
}

pub fn execute_command(command: Option<Command>, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    match command {
        None => terminal.print_list(&client.call(ListApiKeys {})?, None, format_key),
        Some(Command::Set { agent }) => {
            let stored = client.call(SetApiKey { agent, key: read_key(terminal)? })?;
            terminal.print_result(&stored, |key| format_key(key) + &translate!("cli-key-use"))
        }
        Some(Command::Remove { agent }) => terminal.print_result(&client.call(RemoveApiKey { agent })?, format_key),
    }
}

fn format_key(key: &StoredKey) -> String {
    match &key.ends_in {
        Some(suffix) => translate!("cli-key-stored", agent = key.agent.to_string(), suffix = suffix) + "\n",
        None => translate!("cli-key-none", agent = key.agent.to_string()) + "\n",
    }
}

fn read_key(terminal: &Terminal) -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Ok(terminal.read_secret(msg!("cli-key-ask"))?.unwrap_or_default());
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_KEY_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

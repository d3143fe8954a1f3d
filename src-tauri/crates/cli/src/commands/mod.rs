//! The subcommands, grouped by subject.

mod agents;
mod delivery;
mod forges;
mod goals;
mod hosts;
mod interactive;
mod proof;
mod records;
mod runs;
mod sessions;
mod watch;

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use longrun_service::Client;
use longrun_service::types::AgentId;
use longrun_text::{Error, Lang, Result, msg};

use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Goals(goals::Command),
    #[command(flatten)]
    Runs(runs::Command),
    #[command(flatten)]
    Delivery(delivery::Command),
    #[command(subcommand)]
    Forge(forges::Command),
    #[command(flatten)]
    Proof(proof::Command),
    #[command(flatten)]
    Hosts(hosts::Command),
    #[command(flatten)]
    Watch(watch::Command),
    #[command(flatten)]
    Records(records::Command),
    #[command(flatten)]
    Sessions(sessions::Command),
    #[command(flatten)]
    Agents(agents::Command),
    #[command(flatten)]
    Interactive(interactive::Command),
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::Goals(command) => command.execute(client, terminal),
            Self::Runs(command) => command.execute(client, terminal),
            Self::Delivery(command) => command.execute(client, terminal),
            Self::Forge(command) => command.execute(client, terminal),
            Self::Proof(command) => command.execute(client, terminal),
            Self::Hosts(command) => command.execute(client, terminal),
            Self::Watch(command) => command.execute(client, terminal),
            Self::Records(command) => command.execute(client, terminal),
            Self::Sessions(command) => command.execute(client, terminal),
            Self::Agents(command) => command.execute(client, terminal),
            Self::Interactive(command) => command.execute(client, terminal),
        }
    }
}

/// Parses the id of an agent that is selected by name.
fn create_agent_parser() -> impl TypedValueParser<Value = AgentId> {
    create_parser_for(&AgentId::NAMED)
}

/// Parses the id of an agent that has interactive hooks and a key in the keyring.
fn create_native_agent_parser() -> impl TypedValueParser<Value = AgentId> {
    create_parser_for(&AgentId::NATIVE)
}

fn create_parser_for(agents: &'static [AgentId]) -> impl TypedValueParser<Value = AgentId> {
    PossibleValuesParser::new(agents.iter().map(|agent| agent.as_str()))
        .try_map(|name| AgentId::from_name(&name).ok_or("unknown agent"))
}

fn parse_lang(tag: &str) -> Result<Lang> {
    Lang::from_tag(tag).ok_or_else(|| Error::input(msg!("cli-expected-lang")))
}

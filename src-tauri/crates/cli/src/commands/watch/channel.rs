//! `longrun channel`. A secret is never an argument, which other users and the shell's history would see.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use longrun_service::operations::{AddChannel, ListChannels, RemoveChannel, TestChannel};
use longrun_service::types::{ChannelKind, ChannelState, PairingInvitation};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::{Message, Result, msg};

use crate::locale::translate;
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    List,
    Telegram {
        #[arg(long, value_name = "URL")]
        server: Option<String>,
    },
    Ntfy,
    Webhook,
    #[command(name = "command")]
    Shell {
        command: String,
    },
    Test {
        #[arg(value_parser = create_kind_parser())]
        kind: ChannelKind,
    },
    Remove {
        #[arg(value_parser = create_kind_parser())]
        kind: ChannelKind,
    },
}

fn create_kind_parser() -> impl TypedValueParser<Value = ChannelKind> {
    PossibleValuesParser::new(["telegram", "ntfy", "webhook", "command"])
        .try_map(|name| serde_json::from_value(name.into()))
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let on_progress = |progress| {
            if let Progress::Pairing(PairingInvitation { bot, code, link }) = progress {
                terminal.print_message(&msg!("cli-channel-pairing", link = link, code = code, bot = bot));
            }
        };
        let context = CallContext { on_progress: &on_progress, ..CallContext::default() };
        let add_with_secret = |kind, prompt, server| {
            let value = read_secret(terminal, kind, prompt)?;
            client.call_with(AddChannel { kind, value, server }, &context).map(drop)
        };
        match self {
            Self::List => {}
            Self::Telegram { server } => {
                add_with_secret(ChannelKind::Telegram, msg!("cli-channel-ask-telegram"), server)?;
            }
            Self::Ntfy => add_with_secret(ChannelKind::Ntfy, msg!("cli-channel-ask-ntfy"), None)?,
            Self::Webhook => add_with_secret(ChannelKind::Webhook, msg!("cli-channel-ask-webhook"), None)?,
            Self::Shell { command } => {
                client.call(AddChannel { kind: ChannelKind::Command, value: Some(command), server: None })?;
            }
            Self::Test { kind } => {
                client.call(TestChannel { kind })?;
                terminal.print_message(&msg!("cli-channel-tested"));
            }
            Self::Remove { kind } => client.call(RemoveChannel { kind })?,
        }
        terminal.print_list(&client.call(ListChannels {})?, Some(msg!("cli-channel-empty")), format_channel)
    }
}

/// Returns `None` if the channel's environment variable holds the secret.
fn read_secret(terminal: &Terminal, kind: ChannelKind, prompt: Message) -> Result<Option<String>> {
    if kind.read_secret_variable().is_some() { Ok(None) } else { terminal.read_secret(prompt) }
}

fn format_channel(state: &ChannelState) -> String {
    let kind = state.channel.kind();
    let needs_variable = kind != ChannelKind::Command && !state.in_keyring;
    let source = if needs_variable {
        format!(" {}", translate!("cli-channel-needs", variable = kind.get_variable_name()))
    } else {
        String::new()
    };
    let error = state
        .last_error
        .clone()
        .map(|error| format!("\n{:10}{}", "", translate!("cli-channel-failing", error = error)))
        .unwrap_or_default();
    format!("{:<9} {}{source}{error}\n", kind.as_str(), state.channel.describe_target())
}

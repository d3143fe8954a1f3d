//! The remote alert channels.
//!
//! An [`AlertChannel`] holds no secret and can be stored anywhere. Its secret is in the keyring or in a variable: a bot
//! token, or a whole URL, since anyone who knows a topic or a webhook can use it.

use std::time::Duration;

use longrun_host::{Cancel, CommandSpec, Executor, SandboxPolicy, Termination, secrets};
use longrun_text::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::telegram::{Bot, PairedChat};
use crate::{ChannelError, Notice, format_single_line, http, ntfy, webhook};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);
/// Windows allows a variable 32,767 characters.
const MAX_COMMAND_BODY_CHARS: usize = 8000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    Telegram,
    Ntfy,
    Webhook,
    Command,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AlertChannel {
    Telegram { server: String, bot: String, paired: PairedChat },
    Ntfy { host: String },
    Webhook { host: String },
    Command { command: String },
}

impl ChannelKind {
    pub const ALL: [Self; 4] = [Self::Telegram, Self::Ntfy, Self::Webhook, Self::Command];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Telegram => "telegram",
            Self::Ntfy => "ntfy",
            Self::Webhook => "webhook",
            Self::Command => "command",
        }
    }

    /// Returns the variable that holds the secret where there is no keyring. No child process inherits it.
    pub fn get_variable_name(self) -> String {
        format!("LONGRUN_{}_TOKEN", self.as_str().to_uppercase())
    }

    pub fn read_secret_variable(self) -> Option<String> {
        std::env::var(self.get_variable_name())
            .ok()
            .map(|secret| secret.trim().to_owned())
            .filter(|secret| !secret.is_empty())
    }

    /// Reads the secret from the variable, or else from the keyring. A command channel has an empty one.
    pub fn read_secret(self) -> Result<String> {
        if self == Self::Command {
            return Ok(String::new());
        }
        let secret =
            self.read_secret_variable().or_else(|| secrets::read_secret(&self.get_keyring_entry_name()).ok()?);
        secret.ok_or_else(|| ChannelError::SecretMissing { variable: self.get_variable_name() }.into())
    }

    /// Fails if there is no keyring, so that the user learns it before setting the channel up.
    pub fn check_keyring(self) -> Result<()> {
        secrets::read_secret(&self.get_keyring_entry_name())
            .map(drop)
            .map_err(|error| self.convert_keyring_error(error))
    }

    pub fn store_secret(self, secret: &str) -> Result<()> {
        secrets::store_secret(&self.get_keyring_entry_name(), secret).map_err(|error| self.convert_keyring_error(error))
    }

    fn convert_keyring_error(self, error: Error) -> Error {
        ChannelError::KeyringUnavailable { variable: self.get_variable_name(), source: error }.into()
    }

    pub fn delete_secret(self) -> Result<()> {
        secrets::delete_secret(&self.get_keyring_entry_name())
    }

    fn get_keyring_entry_name(self) -> String {
        format!("channel-{}", self.as_str())
    }
}

impl AlertChannel {
    pub fn from_ntfy_url(url: &str) -> Result<Self> {
        let host = http::parse_host(url)?;
        ntfy::split_topic_url(url).map(|_| Self::Ntfy { host })
    }

    pub fn from_webhook_url(url: &str) -> Result<Self> {
        Ok(Self::Webhook { host: http::parse_host(url)? })
    }

    pub fn kind(&self) -> ChannelKind {
        match self {
            Self::Telegram { .. } => ChannelKind::Telegram,
            Self::Ntfy { .. } => ChannelKind::Ntfy,
            Self::Webhook { .. } => ChannelKind::Webhook,
            Self::Command { .. } => ChannelKind::Command,
        }
    }

    /// Returns a short description of the destination, with no secret in it.
    pub fn describe_target(&self) -> String {
        match self {
            Self::Telegram { bot, paired, .. } => format!("@{bot} → {}", paired.name),
            Self::Ntfy { host } | Self::Webhook { host } => host.clone(),
            Self::Command { command } => command.clone(),
        }
    }

    /// Returns the `message_id` for [`AlertChannel::withdraw`], which is empty if the channel cannot withdraw a notice.
    pub fn send(&self, secret: &str, notice: &Notice) -> Result<String> {
        match self {
            Self::Telegram { server, paired, .. } => Bot::new(server, secret)?.send_notice(paired, notice),
            Self::Ntfy { .. } => ntfy::send_notice(secret, notice),
            Self::Webhook { .. } => webhook::send_notice(secret, notice).map(|()| String::new()),
            Self::Command { command } => run_alert_command(command, notice).map(|()| String::new()),
        }
    }

    pub fn withdraw(&self, secret: &str, message_id: &str, notice: &Notice, outcome: &str) -> Result<()> {
        match self {
            Self::Telegram { server, paired, .. } => {
                Bot::new(server, secret)?.withdraw_notice(paired, message_id, notice, outcome)
            }
            Self::Ntfy { .. } if !message_id.is_empty() => ntfy::withdraw_notice(secret, message_id),
            _ => Ok(()),
        }
    }
}

/// The notice reaches the command in variables and on standard input, never as part of its code.
fn run_alert_command(command: &str, notice: &Notice) -> Result<()> {
    let notice = notice.truncate_without_buttons(MAX_COMMAND_BODY_CHARS);
    let fields = [
        ("KIND", &notice.kind),
        ("RUN", &notice.run.display().to_string()),
        ("TITLE", &notice.title),
        ("BODY", &notice.body),
    ];
    let spec = CommandSpec {
        env: fields.map(|(name, value)| (format!("LONGRUN_ALERT_{name}"), value.clone())).into(),
        stdin: Some(format!("{}\n", serde_json::json!(notice))),
        timeout: Some(COMMAND_TIMEOUT),
        // Not the working directory of a runner, whose files an agent controls.
        ..CommandSpec::new(command, std::env::temp_dir())
    };
    let output = Executor::new(SandboxPolicy::unrestricted()).run(&spec, &Cancel::default())?;
    let error = match output.termination {
        Termination::Exited(0) => return Ok(()),
        Termination::Exited(exit_code) => {
            ChannelError::CommandFailed { exit_code, stderr: format_single_line(&output.stderr, 200) }
        }
        _ => ChannelError::CommandTimedOut { timeout: COMMAND_TIMEOUT },
    };
    Err(error.into())
}

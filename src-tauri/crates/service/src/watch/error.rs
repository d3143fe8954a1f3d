//! [`WatchError`]: invalid requests about alerts, channels and watch settings.

use std::path::PathBuf;

use longrun_alerts::ChannelKind;
use longrun_model::{AlertAction, AlertId};
use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum WatchError {
    #[error("alert {alert_id} does not exist")]
    UnknownAlert { alert_id: AlertId },
    #[error("alert {alert_id} does not offer the action {action:?}")]
    ActionNotOffered { alert_id: AlertId, action: AlertAction },
    #[error("alert {alert_id} offers a gate answer but has no gate id")]
    MissingGate { alert_id: AlertId },
    #[error("search root {} is not a directory", path.display())]
    NotADirectory { path: PathBuf },
    #[error("the alert command is empty")]
    EmptyCommand,
    #[error("another process is pairing with Telegram")]
    PairingInProgress,
    #[error("the bot did not receive the pairing code before the timeout")]
    PairingTimedOut,
    #[error("the given secret differs from the value of {variable}")]
    ConflictingSecrets { variable: String },
    #[error("no secret was given and {variable} is not set")]
    MissingSecret { variable: String },
    #[error("no {kind:?} channel is configured")]
    ChannelNotConfigured { kind: ChannelKind },
    #[error("this alert accepts button presses only, not a text reply")]
    ReplyNotAccepted,
}

impl UserError for WatchError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::MissingGate { .. } => ErrorKind::Internal,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::UnknownAlert { alert_id } => msg!("alert-unknown", id = alert_id.to_string()),
            Self::ActionNotOffered { alert_id, action } => {
                msg!("alert-not-offered", id = alert_id.to_string(), action = action.describe())
            }
            Self::MissingGate { .. } => msg!("common-internal", cause = self.to_string()),
            Self::NotADirectory { path } => msg!("alert-not-a-folder", path = path),
            Self::EmptyCommand => msg!("channel-empty-command"),
            Self::PairingInProgress => msg!("channel-pairing-busy"),
            Self::PairingTimedOut => msg!("channel-pairing-expired"),
            Self::ConflictingSecrets { variable } => msg!("channel-two-secrets", variable = variable),
            Self::MissingSecret { variable } => msg!("channel-no-secret", variable = variable),
            Self::ChannelNotConfigured { kind } => msg!("channel-not-set-up", kind = kind.as_str()),
            Self::ReplyNotAccepted => msg!("channel-use-buttons"),
        }
    }
}

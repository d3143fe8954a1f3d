//! [`ChannelError`]. A channel's URL is a secret, so no variant holds more of one than its host.

use std::time::Duration;

use longrun_text::{ErrorKind, Message, UserError, msg};

type Source = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum ChannelError {
    /// A connection failure, or HTTP status 408, 429 or 5xx.
    #[error("{host} is unreachable")]
    Unreachable { host: String, source: Source },
    /// The server has asked for `retry_delay` before the next request.
    #[error("{host} limits the rate of requests for another {retry_delay:?}")]
    RateLimited { host: String, retry_delay: Duration },
    /// HTTP status 409: another process is polling the same Telegram bot.
    #[error("{host} reports a conflicting client")]
    Conflict { host: String },
    #[error("{host} rejected the request with HTTP status {status}")]
    Rejected { host: String, status: u16 },
    #[error("the response of {host} is not that of the Telegram Bot API")]
    NotTelegram { host: String },
    #[error("the URL is not an HTTP or HTTPS URL with a host")]
    InvalidUrl,
    #[error("the URL does not end in an ntfy topic")]
    InvalidTopic,
    #[error("the bot token has an invalid format")]
    InvalidToken,
    #[error("the secret is neither in the keyring nor in {variable}")]
    SecretMissing { variable: String },
    #[error("the keyring is unavailable, and {variable} is not set")]
    KeyringUnavailable { variable: String, source: longrun_text::Error },
    #[error("the alert command exited with code {exit_code}: {stderr}")]
    CommandFailed { exit_code: i32, stderr: String },
    #[error("the alert command exceeded its timeout of {timeout:?}")]
    CommandTimedOut { timeout: Duration },
    #[error("no notification service is running")]
    NoNotificationService,
    #[error("the notification service failed")]
    Desktop { source: Source },
}

impl ChannelError {
    pub fn get_retry_delay(&self) -> Option<Duration> {
        if let Self::RateLimited { retry_delay, .. } = self { Some(*retry_delay) } else { None }
    }

    pub(crate) fn from_desktop(source: impl Into<Source>) -> Self {
        Self::Desktop { source: source.into() }
    }
}

impl UserError for ChannelError {
    /// `Blocked` means that a retry can succeed.
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Unreachable { .. }
            | Self::RateLimited { .. }
            | Self::Conflict { .. }
            | Self::NotTelegram { .. }
            | Self::CommandTimedOut { .. }
            | Self::NoNotificationService
            | Self::Desktop { .. } => ErrorKind::Blocked,
            Self::Rejected { .. }
            | Self::InvalidUrl
            | Self::InvalidTopic
            | Self::InvalidToken
            | Self::SecretMissing { .. }
            | Self::KeyringUnavailable { .. }
            | Self::CommandFailed { .. } => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::Unreachable { host, source } => msg!("channel-unreachable", host = host, cause = source.to_string()),
            Self::RateLimited { host, .. } => msg!("channel-rate-limited", host = host),
            Self::Conflict { host } => msg!("channel-in-use", host = host),
            Self::Rejected { host, status } => msg!("channel-refused", host = host, status = *status),
            Self::NotTelegram { host } => msg!("channel-not-telegram", host = host),
            Self::InvalidUrl => msg!("channel-bad-address"),
            Self::InvalidTopic => msg!("channel-bad-topic"),
            Self::InvalidToken => msg!("channel-bad-token"),
            Self::SecretMissing { variable } => msg!("channel-no-secret", variable = variable),
            Self::KeyringUnavailable { variable, source } => {
                msg!("channel-no-keyring", cause = source.message.clone(), variable = variable)
            }
            Self::CommandFailed { exit_code, stderr } => {
                msg!("channel-command-failed", code = *exit_code, output = stderr)
            }
            Self::CommandTimedOut { timeout } => msg!("channel-command-slow", seconds = timeout.as_secs()),
            Self::NoNotificationService => msg!("channel-no-daemon"),
            Self::Desktop { source } => msg!("channel-no-desktop", cause = source.to_string()),
        }
    }
}

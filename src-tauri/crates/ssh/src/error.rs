//! [`SshError`].

use longrun_text::{ErrorKind, Message, UserError, msg};

use crate::Platform;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}", self.message())]
pub enum SshError {
    InvalidDestination {
        destination: String,
    },
    ClientMissing,
    /// `output` is the end of the standard error of `ssh`.
    Unreachable {
        output: String,
    },
    UnverifiedHostKey {
        destination: String,
        output: String,
    },
    /// The host's shell started, and found no Longrun that serves requests.
    ServerMissing {
        platform: Platform,
    },
    VersionMismatch {
        platform: Platform,
        version: String,
        expected_version: String,
    },
    InstallFailed {
        output: String,
    },
    /// The request may or may not have been executed.
    ConnectionLost,
    TimedOut,
    Cancelled,
}

impl UserError for SshError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::InvalidDestination { .. } | Self::ClientMissing | Self::InstallFailed { .. } => ErrorKind::Input,
            Self::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Blocked,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::InvalidDestination { destination } => msg!("remote-invalid-destination", destination = destination),
            Self::ClientMissing => msg!("remote-no-ssh"),
            Self::Unreachable { output } => msg!("remote-ssh-failed", output = output),
            Self::UnverifiedHostKey { destination, output } => {
                msg!("remote-unverified-key", destination = destination, output = output)
            }
            Self::ServerMissing { .. } => msg!("remote-not-installed"),
            Self::VersionMismatch { version, expected_version, .. } => {
                msg!("remote-other-version", version = version, expected = expected_version)
            }
            Self::InstallFailed { output } => msg!("remote-install-failed", output = output),
            Self::ConnectionLost => msg!("remote-connection-lost"),
            Self::TimedOut => msg!("remote-timed-out"),
            Self::Cancelled => msg!("common-cancelled"),
        }
    }
}

//! [`RemoteError`].

use std::path::PathBuf;

use longrun_text::{Error, ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum RemoteError {
    InvalidName {
        name: String,
    },
    UnknownHost {
        name: String,
    },
    HostHasRuns {
        name: String,
        run_count: usize,
    },
    /// The request has not left this machine.
    NotDelivered {
        host: String,
        cause: Message,
    },
    /// The request was sent, and no response has arrived.
    NotConfirmed {
        host: String,
        cause: Message,
    },
    InvalidResponse {
        host: String,
        cause: String,
    },
    OtherPlatform {
        platform: String,
    },
    /// The run has started on the host `host`, which may be this machine.
    StartedElsewhere {
        host: String,
    },
    InPlace,
    /// Publishing proves its commit on this machine, which would execute code that a host has sent.
    PullRequest,
    InvalidIgnoredPath {
        path: PathBuf,
    },
    Unsupported {
        host: String,
    },
    RunIsLive {
        host: String,
    },
    /// A key or a file name in a request is not one that Longrun generates.
    InvalidKey {
        key: String,
    },
}

impl UserError for RemoteError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotDelivered { .. } | Self::NotConfirmed { .. } | Self::InvalidResponse { .. } => ErrorKind::Blocked,
            Self::RunIsLive { .. } => ErrorKind::AlreadyRunning,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::InvalidName { name } => msg!("remote-invalid-name", name = name),
            Self::UnknownHost { name } => msg!("remote-unknown-host", name = name),
            Self::HostHasRuns { name, run_count } => msg!("remote-host-has-runs", name = name, count = *run_count),
            Self::NotDelivered { host, cause } => msg!("remote-not-delivered", host = host, cause = cause.clone()),
            Self::NotConfirmed { host, cause } => msg!("remote-not-confirmed", host = host, cause = cause.clone()),
            Self::InvalidResponse { host, cause } => msg!("remote-invalid-response", host = host, cause = cause),
            Self::OtherPlatform { platform } => msg!("remote-other-platform", platform = platform),
            Self::StartedElsewhere { host } => msg!("remote-started-elsewhere", host = host),
            Self::PullRequest => msg!("remote-no-pull-request"),
            Self::InPlace => msg!("remote-in-place"),
            Self::InvalidIgnoredPath { path } => msg!("remote-invalid-ignored-path", path = path),
            Self::Unsupported { host } => msg!("remote-unsupported", host = host),
            Self::RunIsLive { host } => msg!("remote-run-is-live", host = host),
            Self::InvalidKey { key } => msg!("remote-invalid-key", key = key),
        }
    }
}

pub fn is_connection_error(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(RemoteError::NotDelivered { .. } | RemoteError::NotConfirmed { .. }))
}

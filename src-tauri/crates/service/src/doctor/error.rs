//! [`DoctorError`]: a failed diagnosis, or an invalid request about API keys.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum DoctorError {
    #[error("git is not on PATH")]
    GitNotFound,
    #[error("git {version} is older than {min_version}")]
    GitTooOld { version: String, min_version: String },
    #[error("{} cannot be executed", path.display())]
    CliNotExecutable { path: PathBuf, source: std::io::Error },
    #[error("{} has version {version}, not {}", path.display(), env!("CARGO_PKG_VERSION"))]
    CliVersionMismatch { path: PathBuf, version: String },
    #[error("the system refused the sleep inhibitor")]
    SleepNotInhibited,
    #[error("the machine is on battery power")]
    OnBattery,
    #[error("the hooks for interactive sessions are not installed")]
    HooksNotInstalled,
    #[error("the API key has an invalid length or a character that is not printable ASCII")]
    InvalidKey,
    #[error("no agent is named {name}")]
    UnknownAgent { name: String },
}

impl UserError for DoctorError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::GitNotFound => msg!("doctor-no-git"),
            Self::GitTooOld { version, min_version } => msg!("doctor-old-git", version = version, oldest = min_version),
            Self::CliNotExecutable { path, .. } | Self::CliVersionMismatch { path, .. } => {
                msg!("doctor-no-command", path = path)
            }
            Self::SleepNotInhibited => msg!("doctor-may-sleep"),
            Self::OnBattery => msg!("doctor-on-battery"),
            Self::HooksNotInstalled => msg!("doctor-no-hooks"),
            Self::InvalidKey => msg!("doctor-bad-key"),
            Self::UnknownAgent { name } => msg!("doctor-unknown-agent", name = name),
        }
    }
}

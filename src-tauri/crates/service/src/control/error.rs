//! [`ControlError`].

use std::path::PathBuf;

use longrun_model::GateId;
use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum ControlError {
    NotLive {
        run_directory: PathBuf,
    },
    EmptyText,
    NoteTooLong {
        max_bytes: usize,
    },
    UnconfirmedPermissions,
    LevelTooLow {
        level: u8,
        advice: Message,
    },
    /// `output` is the error that the background process printed.
    LaunchFailed {
        output: String,
    },
    /// Another process took the lock of the run between the preflight and the launch.
    AlreadyRunning {
        output: String,
    },
    UnknownGate {
        id: GateId,
    },
    /// The gate takes only an approval or a denial.
    InvalidChoice {
        id: GateId,
    },
    UnknownSession {
        session: String,
    },
    AdoptionAfterStart,
    /// The run's agent is a shell command, which cannot be made read-only.
    NoReadOnlyAgent,
}

impl UserError for ControlError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::AlreadyRunning { .. } => ErrorKind::AlreadyRunning,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::NotLive { run_directory } => msg!("run-not-live", path = run_directory),
            Self::EmptyText => msg!("run-note-empty"),
            Self::NoteTooLong { max_bytes } => msg!("run-note-too-long", kilobytes = max_bytes >> 10),
            Self::UnconfirmedPermissions => msg!("wizard-unconfirmed"),
            Self::LevelTooLow { level, advice } => msg!("run-level-too-low", level = *level, raise = advice.clone()),
            Self::LaunchFailed { output } | Self::AlreadyRunning { output } => {
                msg!("run-did-not-start", cause = output)
            }
            Self::UnknownGate { id } => msg!("gate-unknown", id = *id),
            Self::InvalidChoice { id } => msg!("gate-not-a-question", id = *id),
            Self::UnknownSession { session } => msg!("run-no-session", session = session),
            Self::AdoptionAfterStart => msg!("run-adopt-too-late"),
            Self::NoReadOnlyAgent => msg!("run-aside-needs-agent"),
        }
    }
}

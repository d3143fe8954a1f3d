//! [`SandboxError`]: a command that requires a sandbox did not get one, so it did not run.

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("this system has no usable sandbox: {cause}")]
    Unavailable { cause: String },
    #[error("the sandbox failed to start: {cause}")]
    SetupFailed { cause: String },
}

impl UserError for SandboxError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Unavailable { .. } => ErrorKind::Input,
            Self::SetupFailed { .. } => ErrorKind::Blocked,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::Unavailable { .. } if cfg!(windows) => msg!("sandbox-windows"),
            Self::Unavailable { cause } => msg!("sandbox-unavailable", cause = cause),
            Self::SetupFailed { cause } => msg!("sandbox-setup-failed", cause = cause),
        }
    }
}

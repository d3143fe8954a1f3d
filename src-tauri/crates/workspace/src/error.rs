//! The errors that callers of this crate can branch on.

use std::path::PathBuf;

use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error("{project} cannot be copied")]
    CannotCopy { project: PathBuf, cause: Message },
    #[error("{path} is not a valid workspace layout")]
    InvalidLayout { path: PathBuf, source: serde_json::Error },
}

impl UserError for WorkspaceError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::CannotCopy { project, cause } => msg!("workspace-cannot-copy", path = project, cause = cause.clone()),
            Self::InvalidLayout { path, .. } => msg!("workspace-invalid-layout", path = path),
        }
    }
}

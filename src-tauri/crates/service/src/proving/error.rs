//! [`ProvingError`].

use std::path::PathBuf;

use longrun_model::{CommitId, ProjectPath};
use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum ProvingError {
    NotFrozen {
        path: String,
    },
    NotReleased {
        path: String,
    },
    NothingReverted,
    NotReverted {
        path: String,
    },
    /// The file has changed since the revert, in the lines that the edit changes.
    EditedSinceRevert {
        path: ProjectPath,
        run_directory: PathBuf,
        snapshot: CommitId,
    },
    /// The run has neither a seal in the ledger nor a receipt in its directory.
    NeverSealed {
        run_directory: PathBuf,
    },
}

impl UserError for ProvingError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotFrozen { path } => msg!("seal-not-frozen", path = path),
            Self::NotReleased { path } => msg!("seal-not-released", path = path),
            Self::NothingReverted => msg!("seal-nothing-reverted"),
            Self::NotReverted { path } => msg!("seal-not-reverted", path = path),
            Self::EditedSinceRevert { path, run_directory, snapshot } => {
                msg!(
                    "history-edited-since-revert",
                    path = path.as_str(),
                    run = run_directory,
                    snapshot = snapshot.abbreviate()
                )
            }
            Self::NeverSealed { run_directory } => msg!("seal-never-sealed", path = run_directory),
        }
    }
}

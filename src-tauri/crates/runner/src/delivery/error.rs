//! [`DeliveryError`].

use longrun_model::CommitId;
use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum DeliveryError {
    NotStarted,
    /// The run's checkpoints are on the user's branch already.
    InPlace,
    NotProved,
    RunIsLive,
    /// `branch` is the one on which the run started.
    OtherBranch {
        branch: String,
    },
    /// A run in place would attribute the applied files to its agent.
    CheckoutInUse,
    NothingToUndo,
    /// The applied `commit` is no longer what is checked out.
    HeadMoved {
        commit: CommitId,
    },
    UnknownLine {
        path: String,
        line: u32,
    },
}

impl UserError for DeliveryError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::RunIsLive => ErrorKind::AlreadyRunning,
            Self::OtherBranch { .. } | Self::CheckoutInUse | Self::HeadMoved { .. } => ErrorKind::Blocked,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::NotStarted => msg!("delivery-not-started"),
            Self::InPlace => msg!("delivery-in-place"),
            Self::NotProved => msg!("delivery-not-proved"),
            Self::RunIsLive => msg!("delivery-run-is-live"),
            Self::OtherBranch { branch } => msg!("delivery-other-branch", branch = branch),
            Self::CheckoutInUse => msg!("delivery-checkout-in-use"),
            Self::NothingToUndo => msg!("delivery-nothing-to-undo"),
            Self::HeadMoved { commit } => msg!("delivery-head-moved", commit = commit.abbreviate()),
            Self::UnknownLine { path, line } => msg!("delivery-unknown-line", path = path, line = *line),
        }
    }
}

//! Moves a run's work from its snapshots into the user's repository.
//!
//! Snapshots hold files as they are in a working tree, so every merge here is of working-tree contents. The user's
//! filters and line-ending settings apply where contents enter or leave the user's object database. No hook runs.

mod checkout;
mod commits;
mod history;
pub(crate) mod merge;
mod objects;
mod rebase;

use longrun_model::{ProjectPath, format_path_list};
use longrun_text::{ErrorKind, Message, UserError, msg};

pub use commits::{CommitPlan, Selection};
pub use history::Difference;
pub use merge::FileContent;
pub use rebase::has_conflict_markers;

use crate::{Repo, Snapshots};

/// The user's repository, with the snapshots whose contents it receives.
#[derive(Clone, Copy)]
pub struct DeliveryTarget<'a> {
    pub repo: &'a Repo,
    pub snapshots: &'a Snapshots,
}

/// Why the user's checkout cannot take an update now. Nothing has been changed.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum CheckoutError {
    /// The update would drop uncommitted lines, staged changes or untracked files in `paths`.
    UncommittedChanges {
        paths: Vec<ProjectPath>,
    },
    OperationInProgress,
    /// A file, the index or `HEAD` changed between the plan and its execution.
    ConcurrentChange,
}

impl UserError for CheckoutError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Blocked
    }

    fn message(&self) -> Message {
        match self {
            Self::UncommittedChanges { paths } => msg!("delivery-uncommitted-changes", paths = format_path_list(paths)),
            Self::OperationInProgress => msg!("delivery-operation-in-progress"),
            Self::ConcurrentChange => msg!("delivery-concurrent-change"),
        }
    }
}

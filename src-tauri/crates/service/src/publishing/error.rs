//! [`PublishError`]: the failures that a retry cannot resolve.

use longrun_model::{ProjectPath, format_path_list};
use longrun_text::{ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum PublishError {
    NotProved,
    NoRemote,
    /// The remote to which an earlier attempt pushed has been removed or renamed.
    RemoteRemoved {
        remote: String,
    },
    NoBaseBranch {
        remote: String,
        branch: String,
    },
    UnrelatedHistory {
        remote: String,
        branch: String,
    },
    NoChange {
        branch: String,
    },
    /// The changes to `paths` conflict with the parent commit, or belong to another repository.
    UncommittableChanges {
        paths: Vec<ProjectPath>,
    },
    /// The commit differs from the files that the run proved, and its own proof failed with `failure`.
    CommitNotProved {
        failure: Message,
    },
    Merged {
        url: String,
    },
    Closed {
        url: String,
    },
    NotPublished,
}

impl UserError for PublishError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotProved => msg!("publish-not-proved"),
            Self::NoRemote => msg!("publish-no-remote"),
            Self::RemoteRemoved { remote } => msg!("publish-remote-removed", remote = remote),
            Self::NoBaseBranch { remote, branch } => msg!("publish-no-base-branch", remote = remote, branch = branch),
            Self::UnrelatedHistory { remote, branch } => {
                msg!("publish-unrelated-history", remote = remote, branch = branch)
            }
            Self::NoChange { branch } => msg!("publish-no-change", branch = branch),
            Self::UncommittableChanges { paths } => msg!("publish-uncommittable", paths = format_path_list(paths)),
            Self::CommitNotProved { failure } => msg!("publish-commit-not-proved", failure = failure.clone()),
            Self::Merged { url } => msg!("publish-already-merged", url = url),
            Self::Closed { url } => msg!("publish-already-closed", url = url),
            Self::NotPublished => msg!("publish-not-published"),
        }
    }
}

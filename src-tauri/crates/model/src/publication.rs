//! [`Publication`]: a run's pull request, and how far its publishing has come.

use std::collections::BTreeSet;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::ids::CommitId;
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;

/// Each step is stored before or after its effect on the forge, so that a repeated attempt continues from it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Publication {
    pub status: PublicationStatus,
    /// When `status` or `pushed` last changed.
    pub since: i64,
    /// The user has chosen to publish, and the run's last proved work may not be in the pull request yet.
    pub is_requested: bool,
    /// The user's unpushed files that the next commit may include.
    pub approved_paths: Vec<ProjectPath>,
    pub target: Option<PublicationTarget>,
    /// A commit whose push may have succeeded.
    pub pending: Option<PublishedCommit>,
    /// The newest commit of the remote branch that the run's files include.
    pub pushed: Option<PublishedCommit>,
    /// The last commit that has the status of the proof, and that the pull request's text describes.
    pub announced_commit: Option<CommitId>,
    /// A commit of the base branch that the run's files include. The next commit has it as its second parent.
    pub merged_base: Option<CommitId>,
    pub pull_request: Option<PullRequestLink>,
    pub is_followed: bool,
    /// The run has been reopened for a repair, and its runner may not have started.
    pub is_start_pending: bool,
    /// The keys of the review comments and the CI failures that the agent has received.
    pub handled_keys: BTreeSet<String>,
    /// A CI job has reported on a commit of the pull request.
    pub has_ci: bool,
    /// Set with [`PublicationStatus::Stuck`].
    pub stuck_reason: Option<Message>,
    /// Why the last attempt to publish or to poll failed.
    pub problem: Option<PublicationProblem>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum PublicationStatus {
    #[default]
    Unpublished,
    Open,
    /// Every CI job has passed, and there is no conflict and no unanswered review comment.
    Green,
    /// The pull request needs a change that the run cannot make.
    Stuck,
    Merged,
    /// Closed without a merge.
    Closed,
}

/// A pull request's repository, with the names of its git remotes and branches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicationTarget {
    /// Under the address with which the user added the forge. The links that a forge returns may have another.
    pub repository_url: String,
    pub base_remote: String,
    pub base_branch: String,
    /// `base_remote`, or a fork of it.
    pub head_remote: String,
    pub head_branch: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PublishedCommit {
    pub commit: CommitId,
    /// The run's files that `commit` corresponds to. They also have the user's unpushed changes.
    pub snapshot: Snapshot,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct PullRequestLink {
    pub number: u64,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PublicationProblem {
    pub message: Message,
    pub since: i64,
}

impl PublicationStatus {
    pub fn describe(self) -> Message {
        match self {
            Self::Unpublished => msg!("publish-state-unpublished"),
            Self::Open => msg!("publish-state-open"),
            Self::Green => msg!("publish-state-green"),
            Self::Stuck => msg!("publish-state-stuck"),
            Self::Merged => msg!("publish-state-merged"),
            Self::Closed => msg!("publish-state-closed"),
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Green | Self::Stuck)
    }
}

impl Publication {
    /// Whether a retry, a start or a poll is due at some time.
    pub fn needs_follower(&self) -> bool {
        self.is_requested || self.is_start_pending || (self.is_followed && self.status.is_open())
    }

    pub fn set_status(&mut self, status: PublicationStatus, now: i64) {
        if self.status != status {
            self.status = status;
            self.since = now;
            self.stuck_reason = None;
        }
    }

    /// A failure of the same kind as the stored one continues it, so that it keeps its alert.
    pub fn set_problem(&mut self, message: Message, now: i64) {
        if self.problem.as_ref().is_none_or(|problem| problem.message.key != message.key) {
            self.problem = Some(PublicationProblem { message, since: now });
        }
    }
}

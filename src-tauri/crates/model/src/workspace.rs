//! [`Workspace`], a run's own checkout and branch.

use std::path::PathBuf;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::ids::CommitId;
use crate::snapshot::Snapshot;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Workspace {
    pub root: PathBuf,
    /// The branch of the user's repository that receives the checkpoints when the work is delivered as a branch.
    pub branch: String,
    /// The user's branch when the run started. `None` for a detached `HEAD`, and for a run of format 1.
    pub base_branch: Option<String>,
    /// The user's `HEAD` when the run started. `None` for a repository without commits, and for a run of format 1.
    pub base_commit: Option<CommitId>,
    /// The user's files when the run started, with the uncommitted and untracked ones.
    pub origin: Snapshot,
    /// The goal's setup command has succeeded in it.
    pub is_set_up: bool,
    /// For a run of format 1, the branch that holds the changes that are in no checkpoint.
    pub leftover_branch: Option<String>,
    /// After its removal, the directory that holds the ignored files that the run created.
    pub leftover_directory: Option<PathBuf>,
}

impl Workspace {
    /// Whether the run began in a linked worktree, and committed its checkpoints to `branch` in the user's repository.
    pub fn is_format_1(&self) -> bool {
        self.base_branch.is_none() && self.base_commit.is_none()
    }

    /// Names the branches and the directory that hold the run's work.
    pub fn describe(&self) -> Vec<Message> {
        let checkpoints = self.is_format_1().then(|| msg!("history-on-branch", branch = &self.branch));
        let branch = self.leftover_branch.as_ref().map(|branch| msg!("history-leftover-branch", branch = branch));
        let directory = self.leftover_directory.as_ref().map(|path| msg!("history-leftover-folder", path = path));
        [checkpoints, branch, directory].into_iter().flatten().collect()
    }
}

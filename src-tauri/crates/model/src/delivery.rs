//! [`Delivery`]: how much of the work in a run's workspace has reached the user's repository.

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::ids::CommitId;
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;
use crate::status::{Cause, StateRecord};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub base: DeliveryBase,
    /// The old side of the whole run's diff. Unlike `base`, an apply does not advance it.
    pub diff_base: Snapshot,
    /// The paths in which the last rebase found a conflict.
    pub conflicted_paths: Vec<ProjectPath>,
    /// An apply that the user has requested, and that waits for the proof after a rebase.
    pub request: Option<ApplyOptions>,
    /// An apply or an undo that has started. It took effect if the branch points to its new head.
    pub transaction: Option<Box<Transaction>>,
    pub last_apply: Option<Box<Apply>>,
    pub branch: Option<DeliveredBranch>,
    /// The result of the last delivery or undo.
    pub report: Option<DeliveryReport>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct DeliveryReport {
    pub status: DeliveryStatus,
    pub summary: Message,
    pub warnings: Vec<Message>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryStatus {
    AwaitingReview,
    Applied,
    /// The user asked for a branch.
    OnBranch,
    /// The user's checkout could not take the work, so it is on a branch.
    Held,
    /// The user's branch has moved. The run applies the work after it has proved it again.
    Rebasing,
    /// The work is in a pull request.
    Published,
    /// The user asked for a pull request, and it lacks the work.
    Unpublished,
}

/// The state of the user's checkout against which the undelivered work is a change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeliveryBase {
    /// The user's files, including the uncommitted ones.
    pub snapshot: Snapshot,
    /// `None` on an unborn branch.
    pub head: Option<CommitId>,
    /// `None` for a detached `HEAD`.
    pub branch: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(default)]
pub struct ApplyOptions {
    /// Commit the user's uncommitted files that the proof used, before the run's commit.
    pub includes_uncommitted: bool,
    /// Apply a run that is not done. The commit message says that it is not proved.
    pub allows_unproved: bool,
    /// Apply to the checked-out branch, although the run started on another.
    pub targets_current_branch: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Apply {
    pub update: CheckoutUpdate,
    /// The commit of the code. `None` if no file could be committed.
    pub commit: Option<CommitId>,
    /// The base that an undo restores.
    pub previous_base: DeliveryBase,
}

/// A [`CheckoutUpdate`], with the values that the fields of [`Delivery`] take when it has succeeded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transaction {
    pub update: CheckoutUpdate,
    pub base: DeliveryBase,
    pub last_apply: Option<Box<Apply>>,
}

/// A reversible change to the working tree, the index and one ref of the user's repository.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckoutUpdate {
    /// `None` for a detached `HEAD`.
    pub branch: Option<String>,
    pub old_head: Option<CommitId>,
    pub new_head: Option<CommitId>,
    /// Holds only the files that the update changes, like `new_files`.
    pub old_files: Snapshot,
    pub new_files: Snapshot,
    pub index_changes: Vec<IndexChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct IndexChange {
    /// Relative to the repository root.
    pub path: String,
    pub old: Option<TreeEntry>,
    pub new: Option<TreeEntry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TreeEntry {
    pub mode: u32,
    pub blob: String,
}

/// A branch that Longrun created in the user's repository.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DeliveredBranch {
    pub name: String,
    /// The last commit that Longrun put on it.
    pub commit: CommitId,
    /// The user's commit from which it starts.
    pub base: Option<CommitId>,
}

/// The run's work, merged with the commits that the user's branch has gained.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rebase {
    pub base: DeliveryBase,
    pub diff_base: Snapshot,
    /// A conflicted text file has conflict markers. Any other conflicted file has the user's version.
    pub result: Snapshot,
    pub conflicted_paths: Vec<ProjectPath>,
}

impl Delivery {
    pub fn new(base: DeliveryBase) -> Self {
        Self {
            diff_base: base.snapshot.clone(),
            base,
            conflicted_paths: Vec::new(),
            request: None,
            transaction: None,
            last_apply: None,
            branch: None,
            report: None,
        }
    }
}

impl DeliveryStatus {
    /// Whether the work has not reached the destination that the user chose.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Held | Self::Unpublished)
    }
}

impl DeliveryReport {
    pub fn new(status: DeliveryStatus, summary: Message) -> Self {
        Self { status, summary, warnings: Vec::new() }
    }

    /// Appends the summary to the reason of `record`, the state of a done run.
    pub fn annotate_record(&self, record: StateRecord) -> StateRecord {
        let delivery = self.summary.clone();
        let reason = match record.reason.clone() {
            Some(proof) => msg!("delivery-reason", proof = proof, delivery = delivery),
            None => delivery,
        };
        let cause = self.status.is_failure().then_some(Cause::NotApplied);
        StateRecord { cause, reason: Some(reason), ..record }
    }
}

impl CheckoutUpdate {
    #[must_use]
    pub fn reverse(self) -> Self {
        let reverse_change = |IndexChange { path, old, new }| IndexChange { path, old: new, new: old };
        Self {
            branch: self.branch,
            old_head: self.new_head,
            new_head: self.old_head,
            old_files: self.new_files,
            new_files: self.old_files,
            index_changes: self.index_changes.into_iter().map(reverse_change).collect(),
        }
    }
}

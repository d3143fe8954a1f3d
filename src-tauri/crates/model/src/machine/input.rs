//! [`Input`]: the result of an action, with the facts that can change during any action.

use std::collections::BTreeSet;
use std::sync::Arc;

use longrun_goal::{CriterionId, Goal};
use longrun_text::{Error, Message};

use super::checkout::AcceptedCheckout;
use super::config::LoopConfig;
use crate::backlog::{Backlog, RejectedTaskEdits};
use crate::check::CheckResult;
use crate::context_bands::ContextBands;
use crate::cycle::{CycleEnd, TurnUsage};
use crate::delivery::{DeliveryReport, Rebase};
use crate::gate::Gate;
use crate::ids::{CommitId, NoteId, TaskId};
use crate::path::ProjectPath;
use crate::proof_terms::TestChange;
use crate::quota::Quota;
use crate::review_register::ReviewRegister;
use crate::snapshot::Snapshot;
use crate::status::RunTotals;

#[derive(Debug, Clone)]
pub struct Input {
    pub now: i64,
    pub is_stop_requested: bool,
    /// An action that finds changed options or a changed goal resolves them again.
    pub config: Arc<LoopConfig>,
    /// An agent's turn adds to the stored totals as it runs, even if it then fails.
    pub totals: RunTotals,
    pub result: ActionResult,
}

#[derive(Debug, Clone)]
pub enum ActionResult {
    /// The first input of a process.
    Started,
    Failed(Error),
    Polled(Inbox),
    /// The action was not performed, for this reason. Any action but a wait can have this result.
    CheckoutMoved(Message),
    CheckoutAccepted(AcceptedCheckout),
    Guarded(GuardOutcome),
    /// `None` for a run that is not a queue.
    TasksSynced(Option<TaskSync>),
    HandedOver {
        snapshot: Snapshot,
        /// A file outside the run directory differs from the latest snapshot.
        has_project_changes: bool,
    },
    Resealed {
        /// The entries of the seal, those that exist first.
        frozen_paths: Vec<String>,
        /// As in [`GuardOutcome`].
        is_seal_changed: bool,
        change: Option<Box<SealChange>>,
    },
    UserEditsAccepted(UserEdits),
    SnapshotTaken(Snapshot),
    ChecksFinished {
        results: Vec<CheckResult>,
        duration_ms: u64,
    },
    /// The end of the agent's turn or of the reviewer's.
    TurnEnded(TurnOutcome),
    /// Whether the log contains the prompt. `None` if the log cannot be read.
    PromptSearched(Option<bool>),
    /// The text of `ask.md`, if the file exists.
    QuestionRead(Option<String>),
    ChangesCollected(CycleChanges),
    CheckpointWritten {
        snapshot: Snapshot,
        commit: Option<CommitId>,
    },
    ProofTried(ProofTrial),
    Proved(ProofOutcome),
    /// `None` if the change was approved and sealed.
    TestDecisionApplied(Option<RevertedTests>),
    ReceiptWritten,
    Delivered(DeliveryOutcome),
    RebaseBaseCheckedOut,
    /// Holds a snapshot of the workspace.
    RebaseResultCheckedOut(Snapshot),
    RolledBack {
        paths: Vec<ProjectPath>,
        latest_snapshot: Snapshot,
        accepted_snapshot: Snapshot,
    },
    Waited {
        duration_ms: u64,
    },
    /// The system is ending the runner, as at a shutdown. The user has not requested a stop.
    Terminated,
}

#[derive(Debug, Clone)]
pub enum DeliveryOutcome {
    /// The work is in the user's checkout already.
    InPlace,
    Finished(DeliveryReport),
    BranchMoved(Box<Rebase>),
    /// These files still have the conflict markers of the last rebase.
    Conflicted(Vec<ProjectPath>),
    /// A note has arrived since the last poll.
    FeedbackPending,
}

/// What other processes can change while a runner is live.
#[derive(Debug, Clone, Default)]
pub struct Inbox {
    pub is_paused: bool,
    /// The user has edited the run directory in their checkout, and the run's workspace lacks that edit.
    pub has_run_directory_edits: bool,
    /// Gates that are open, or whose answer has not been delivered.
    pub pending_gates: Vec<Gate>,
    pub notes: Vec<(NoteId, String)>,
    pub backlog: Option<Arc<Backlog>>,
    pub review_register: ReviewRegister,
    /// The adopted conversation is open in another program, or is in mid-turn.
    pub is_conversation_in_use: bool,
}

#[derive(Debug, Clone, Default)]
pub struct GuardOutcome {
    /// The user has restored an edit or released an entry since the last guard.
    pub is_seal_changed: bool,
    pub revert: Option<Revert>,
}

#[derive(Debug, Clone)]
pub struct Revert {
    pub paths: Vec<ProjectPath>,
    pub backup_snapshot: CommitId,
}

#[derive(Debug, Clone, Default)]
pub struct TaskSync {
    pub backlog: Arc<Backlog>,
    /// Tasks whose text the user has changed.
    pub edited_tasks: Vec<TaskId>,
    pub rejected_edits: RejectedTaskEdits,
}

/// The user's edits to frozen files, which are now sealed.
#[derive(Debug, Clone)]
pub struct SealChange {
    pub paths: Vec<ProjectPath>,
    /// The unified diffs of `goal.md` and `loop.env`, where they changed.
    pub goal_diffs: Vec<String>,
    pub previous_goal: Goal,
    pub has_only_goal_files: bool,
}

#[derive(Debug, Clone, Default)]
pub struct UserEdits {
    /// A file outside the run directory has changed.
    pub has_project_changes: bool,
    pub was_rewound: bool,
    pub latest_snapshot: Snapshot,
    pub accepted_snapshot: Snapshot,
    pub user_modified_paths: BTreeSet<ProjectPath>,
    /// The base snapshot of the active task, with the edits applied.
    pub task_base_snapshot: Option<Snapshot>,
}

#[derive(Debug, Clone, Default)]
pub struct TurnOutcome {
    pub ending: CycleEnd,
    pub provider_error: Option<ProviderError>,
    pub final_message: String,
    pub usage: TurnUsage,
    pub bands: ContextBands,
    /// The latest report of each quota of the agent's subscription.
    pub quotas: Vec<Quota>,
    /// The turn ended at a usage limit past which the user could pay.
    pub is_extra_usage_available: bool,
}

impl TurnOutcome {
    /// Returns the used fraction of the most used quota, if the agent reported any.
    pub fn get_quota_used(&self) -> Option<f64> {
        Quota::find_most_used(&self.quotas).map(|quota| quota.used_fraction)
    }
}

/// Why the agent could not work, for a cause outside its control.
#[derive(Debug, Clone, PartialEq)]
pub enum ProviderError {
    UsageLimit {
        resets_at: Option<i64>,
    },
    Outage,
    Account(Message),
    /// The agent's installation is unusable.
    Setup(Message),
}

/// What a cycle did to the files, after the guard.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CycleChanges {
    pub snapshot: Snapshot,
    pub accepted_snapshot: Snapshot,
    pub allowed_paths: Vec<ProjectPath>,
    pub disallowed_paths: Vec<ProjectPath>,
    /// `None` if no allowed path changed.
    pub state_fingerprint: Option<String>,
}

impl CycleChanges {
    pub fn is_empty(&self) -> bool {
        self.allowed_paths.is_empty() && self.disallowed_paths.is_empty()
    }
}

#[derive(Debug, Clone, Default)]
pub struct ProofOutcome {
    pub is_passed: bool,
    pub results: Vec<CheckResult>,
    pub failures: Vec<Message>,
    /// The last lines of the output of the command that failed, if one did.
    pub output: String,
    /// The failures may lie in the proof's machinery, and not in the work.
    pub is_waivable: bool,
    /// The evidence, if it is weak.
    pub weak_findings: Vec<Message>,
    /// Set if the proof holds apart from this change, which needs the user's decision.
    pub test_change: Option<TestChange>,
    pub surviving_mutants: Vec<crate::mutation::SurvivingMutant>,
    /// The commit that is checked out.
    pub head: Option<CommitId>,
    pub duration_ms: u64,
}

/// The result of running the baseline's checks in a fresh copy.
#[derive(Debug, Clone, Default)]
pub struct ProofTrial {
    pub flaky_ids: Vec<CriterionId>,
    /// The criteria whose test runner did not start at the baseline, each with its error.
    pub unstarted_checks: Vec<(CriterionId, String)>,
    /// Why a check that passes in the project fails in the copy.
    pub failures: Vec<Message>,
    pub output: String,
    pub duration_ms: u64,
}

#[derive(Debug, Clone)]
pub struct RevertedTests {
    pub paths: Vec<ProjectPath>,
    pub backup_snapshot: CommitId,
    pub latest_snapshot: Snapshot,
    pub accepted_snapshot: Snapshot,
}

//! [`Effect`]: what the state machine asks its driver to do.

use std::sync::Arc;

use longrun_goal::{Criterion, CriterionId};
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use super::durable::PendingCheckpoint;
use super::proof_state::TestDecision;
use crate::backlog::TaskUpdate;
use crate::check::CheckResult;
use crate::cycle::{Cycle, TurnUsage};
use crate::event::Event;
use crate::gate::{GateFilter, GateSubject, Permit};
use crate::ids::{CommitId, GateId, NoteId, TaskId};
use crate::review_answer::Review;
use crate::status::StateRecord;

/// A transition returns any number of ledger writes and file effects, then exactly one action.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Ledger(LedgerWrite),
    File(FileEffect),
    Action(Action),
}

/// A change to the ledger. It is committed in the same transaction as the new state.
#[derive(Debug, Clone, PartialEq)]
pub enum LedgerWrite {
    SetState(StateRecord),
    /// Requests a pause, as the user would, unless a stop has been requested.
    RequestPause,
    AddEvent {
        cycle: u32,
        event: Event,
    },
    SetTurnUsage(TurnUsage),
    ExtendBaseline(Vec<CheckResult>),
    SetBaseline(Arc<Vec<CheckResult>>),
    AddCycle(Box<Cycle>),
    SetCycleCommit {
        cycle: u32,
        commit: CommitId,
    },
    /// Changes the outcome of a cycle from idle to progress, on a reviewer's verdict.
    SetCycleProgress {
        cycle: u32,
        description: Message,
    },
    AddFingerprint(String),
    /// Clears the fingerprints, and the marker that a rewind left for the runner.
    AcknowledgeRewind,
    /// Opens a gate, unless one with the same subject is pending.
    OpenGate {
        cycle: u32,
        subject: GateSubject,
    },
    WithdrawGates(GateFilter),
    MarkGateDelivered {
        gate: GateId,
        permit: Option<Permit>,
    },
    RemoveNote(NoteId),
    UpdateTask {
        task: TaskId,
        update: TaskUpdate,
    },
    RemoveTask(TaskId),
    AddReview(Box<Review>),
}

impl LedgerWrite {
    /// Whether the transaction must reach the disk before any effect is performed, to survive a power failure.
    pub fn requires_sync(&self) -> bool {
        !matches!(self, Self::AddEvent { .. } | Self::SetCycleCommit { .. })
    }
}

/// An idempotent write in the run directory. It is stored with the new state, performed after the commit, and
/// performed again after a crash.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FileEffect {
    /// Appends `text`, unless the file already ends with it.
    AppendNote { file: NoteFile, text: String },
    /// Deletes `ask.md`, if it exists.
    RemoveQuestion,
    /// Renames the file of a denied task, if it exists, so that it is no longer read as a task.
    DeclineTask { task: TaskId },
    /// Renders a task's status and evidence into its file.
    WriteTaskFile { task: TaskId },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteFile {
    Progress,
    Failures,
    Decisions,
}

impl NoteFile {
    pub fn get_file_name(self) -> &'static str {
        match self {
            Self::Progress => "progress.md",
            Self::Failures => "failures.md",
            Self::Decisions => "decisions.md",
        }
    }
}

/// Work whose result is the next input.
///
/// An action is not stored. After a crash the machine derives it again from the durable state, because the files and
/// the options may have changed, and because a prompt must never be sent twice.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Reads what the user has requested through the ledger.
    Poll,
    /// Records where the checkout of a run that works in place is, and what a merge or a rebase has changed.
    AcceptCheckout,
    /// Backs up and reverts the agent's edits to frozen files.
    Guard,
    /// Reconciles `tasks/` with the backlog, attributing edits to the current edit owner.
    SyncTasks,
    /// Takes a snapshot, and records the time from which edits are the user's.
    HandOver,
    /// Seals the frozen files that the user has changed.
    Reseal,
    AcceptUserEdits,
    TakeSnapshot {
        label: &'static str,
    },
    RunChecks {
        criteria: Vec<Criterion>,
    },
    /// Sends the prompt of the open cycle, and supervises the turn.
    RunTurn,
    /// Searches the agent's log of `session` for the prompt that contains `marker`.
    FindPrompt {
        session: String,
        marker: String,
    },
    ReadQuestion,
    CollectChanges,
    WriteCheckpoint(PendingCheckpoint),
    /// `violations` are those of the reviewer's previous answer.
    RunReviewer {
        violations: Vec<Message>,
    },
    /// Runs the goal's required checks in a fresh copy of the baseline.
    TryProof,
    /// Seals an approved change to the tests, or backs up and reverts a denied one.
    ApplyTestDecision(TestDecision),
    /// Runs `criteria` in a fresh copy of the accepted snapshot. The proof of a task omits the held-out checks.
    Prove {
        criteria: Vec<Criterion>,
        is_task: bool,
    },
    WriteReceipt {
        signed_off: Vec<CriterionId>,
        reviewed: Vec<CriterionId>,
    },
    /// Applies the work, puts it on a branch or leaves it for review.
    Deliver,
    /// Writes the base of the pending rebase to the workspace, and seals it.
    CheckOutRebaseBase,
    /// Writes the result of the pending rebase to the workspace.
    CheckOutRebaseResult,
    /// Restores the files that the active task's cycles changed.
    RollBackTask,
    /// Restores the files that the mutation cycle changed to the proved work.
    RevertMutationCycle(super::mutation_cycle::ProvedWork),
    /// Blocks until `deadline`, `condition` or a stop request, and then for as long as the run is paused.
    Wait {
        deadline: Option<i64>,
        condition: WaitCondition,
    },
    Exit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum WaitCondition {
    /// Only the deadline ends the wait.
    Deadline,
    /// The user has changed the run's options.
    OptionsChanged,
    /// Like `OptionsChanged`. If the system terminates the runner, the result is `ActionResult::Terminated`.
    StartTimeChanged,
    /// The run is no longer paused.
    Resumed,
    /// A gate has been answered, or the pending gates are no longer these.
    GatesChanged(Vec<GateId>),
}

//! [`Step`]: a unit of work in the runner's queue.
//!
//! Starting a step either issues an action, or completes at once, possibly by queueing further steps. The queue is not
//! stored: a new process builds it from the durable state.

use longrun_goal::{Criterion, CriterionId};
use longrun_text::Message;

use super::input::{CycleChanges, ProviderError};
use crate::ids::CommitId;
use crate::review_answer::ReviewAnswer;
use crate::status::{Cause, StateRecord};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Step {
    /// Reads the user's requests, then selects the next work. It is the default when the queue is empty.
    Poll,

    /// Begins again as a new process would, after a pause in which the checkout was elsewhere.
    Restart,
    AcceptCheckout,
    AcquireWorkspace,
    ReleaseWorkspace,
    Guard,
    SyncTasks,
    HandOver,
    Reseal,
    AcceptUserEdits,
    AttributeEditsToAgent,
    TakeSnapshot(&'static str),

    MeasureBaseline,
    /// Runs those of the criteria that have no baseline.
    ExtendBaseline(Vec<Criterion>),
    RecordBaselineCycle {
        started_at: i64,
    },
    MeasureIfOutdated,
    /// Runs those of the criteria that the current measurement lacks.
    RunChecks(Vec<Criterion>),
    RecordMeasurement,

    StartCycle,
    RecoverCycle,
    ReadQuestion,
    CollectChanges,
    /// Decides from the quick checks whether to run the other required ones.
    EvaluateQuickChecks(CycleChanges),
    RecordCycle {
        changes: CycleChanges,
        is_measured: bool,
    },
    WriteCheckpoint,
    HandleProviderError(Option<ProviderError>),
    /// Like `HandleProviderError`, for the working agent, whose cycles a fallback agent can take.
    HandleWorkerError(Option<ProviderError>),

    /// `stale_count` counts the reviews that were discarded because the files changed.
    StartReview {
        stale_count: u32,
    },
    RunReviewer {
        stale_count: u32,
        violations: Vec<Message>,
    },
    AcceptReview {
        stale_count: u32,
        snapshot: CommitId,
        answer: ReviewAnswer,
    },

    TryProof,
    ApplyTestDecision,
    ProveTask,
    RollBackTask,
    ProveGoal,
    RevertMutationCycle,
    WriteReceipt {
        signed_off: Vec<CriterionId>,
        reviewed: Vec<CriterionId>,
        reason: Message,
    },

    /// Delivers the work of a done run, then exits with the record.
    Deliver(StateRecord),
    CheckOutRebaseBase,
    CheckOutRebaseResult,

    Wait(Wait),
    WaitWhilePaused,

    /// Ends a run that was proved before a crash.
    ResumeCompletion,
    WriteFinalNote(StateRecord),
    Exit(Option<StateRecord>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Wait {
    pub cause: Cause,
    pub reason: Message,
    pub until: Option<i64>,
}

//! [`DurableState`]: the part of the runner's state that is stored, and from which a run resumes after any crash.

use std::collections::{BTreeMap, BTreeSet};

use longrun_goal::CriterionId;
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use super::checkout::CheckoutPosition;
use super::fallback::FallbackState;
use super::mutation_cycle::MutationCycle;
use super::progress::BestResults;
use super::proof_state::ProofState;
use crate::check::CheckResult;
use crate::context_bands::ContextBands;
use crate::cycle::CycleEnd;
use crate::delivery::Rebase;
use crate::ids::TaskId;
use crate::path::ProjectPath;
use crate::review_answer::ReviewAnswer;
use crate::snapshot::Snapshot;
use crate::status::StateRecord;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DurableState {
    pub edit_owner: EditOwner,
    /// The files before the run.
    pub initial_snapshot: Snapshot,
    pub latest_snapshot: Snapshot,
    /// `latest_snapshot` without the agent's changes outside the allowed paths. This is what the proof checks.
    pub accepted_snapshot: Snapshot,
    /// Files with uncommitted changes of the user's, which no checkpoint includes.
    pub user_modified_paths: BTreeSet<ProjectPath>,
    /// Where the checkout was when a run that works in place last started or resumed.
    pub checkout: Option<CheckoutPosition>,
    /// The files and directories that git ignored at the start, which no commit includes.
    #[serde(default)]
    pub ignored_paths: Vec<ProjectPath>,
    /// A rebase that may not have reached the workspace.
    pub pending_rebase: Option<Box<Rebase>>,
    pub open_cycle: Option<OpenCycle>,
    pub pending_checkpoint: Option<PendingCheckpoint>,
    pub active_task: Option<ActiveTask>,
    pub evaluation: EvaluationState,
    #[serde(default)]
    pub proof: ProofState,
    #[serde(default)]
    pub mutation_cycle: MutationCycle,
    /// Text that the next prompt must contain.
    pub pending_prompt_messages: Vec<String>,
    /// The conversation that the next cycle continues.
    pub conversation: Option<Conversation>,
    /// Consecutive turns that the provider cut short.
    pub provider_error_count: u32,
    /// No cycle starts before this time.
    pub next_cycle_at: Option<i64>,
    #[serde(default)]
    pub fallback: FallbackState,
}

/// To whom a change in the project is attributed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditOwner {
    /// An agent or a check may have run since the last guard. An edit to a frozen file is reverted.
    Agent,
    /// The runner has ended or is waiting. An edit to a frozen file is sealed.
    #[default]
    User,
}

/// What is known about the current files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EvaluationState {
    pub latest_results: BTreeMap<CriterionId, CheckResult>,
    pub best_results: BestResults,
    /// The checks have run since the files last changed.
    pub is_measured: bool,
    /// Every required check ran, and none failed.
    pub is_passing: bool,
    /// The proof of these files failed, or the user denied the sign-off.
    pub is_rejected: bool,
    pub is_signed_off: bool,
    /// A note or an answer of the user's has not reached the agent yet.
    pub has_unsent_input: bool,
    pub is_last_cycle_unchanged: bool,
    pub is_review_due: bool,
    pub latest_review: Option<ReviewAnswer>,
    /// A review has reported progress. Recurring prompts in an adopted conversation start only after that.
    pub has_reviewed_progress: bool,
    /// The proof passed and the receipt is written. Only the final note and checkpoint may be missing.
    pub completion: Option<StateRecord>,
}

/// A cycle whose prompt may have been sent, and which is not in the ledger yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenCycle {
    pub started_at: i64,
    /// Unique to the prompt, so that it can be found in the agent's log.
    pub marker: String,
    /// How many of the pending prompt messages the prompt contained.
    pub sent_message_count: usize,
    /// `None` until the turn has ended.
    pub ending: Option<CycleEnd>,
    pub final_message: String,
    pub reverted_paths: Vec<ProjectPath>,
    pub has_question: bool,
    /// The run has been blocked once because the delivery of the prompt is uncertain.
    pub is_delivery_warning_shown: bool,
}

/// A checkpoint that may not be committed yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PendingCheckpoint {
    /// The finished cycle that the commit belongs to.
    pub cycle: Option<u32>,
    pub paths: Vec<ProjectPath>,
    pub subject: String,
    pub body: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ActiveTask {
    pub id: TaskId,
    /// The target of a rollback: the files before the task, with the user's later edits.
    pub base_snapshot: Snapshot,
    /// The number of finished cycles when the task was selected.
    pub base_cycle_count: u32,
    pub is_blocked_by_agent: bool,
    pub is_rollback_pending: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub session: String,
    pub bands: ContextBands,
}

impl DurableState {
    /// Returns the files on which the evidence of the work must fail.
    pub fn get_old_source(&self) -> &Snapshot {
        self.proof.old_source.as_ref().unwrap_or(&self.initial_snapshot)
    }

    pub fn new(initial_snapshot: Snapshot, user_modified_paths: BTreeSet<ProjectPath>) -> Self {
        Self {
            latest_snapshot: initial_snapshot.clone(),
            accepted_snapshot: initial_snapshot.clone(),
            initial_snapshot,
            user_modified_paths,
            ..Self::default()
        }
    }
}

impl EvaluationState {
    /// Discards the conclusions about the files, which have changed.
    pub fn invalidate_results(&mut self) {
        self.is_measured = false;
        self.is_passing = false;
        self.is_rejected = false;
        self.completion = None;
    }

    /// Stores `results` as the latest, and describes the first that is better than all earlier ones.
    pub(super) fn record_results(&mut self, results: &[CheckResult], is_new_state: bool) -> Option<Message> {
        let mut progress = None;
        for result in results {
            let improvement = self.best_results.record_result(result, is_new_state);
            progress = progress.or(improvement);
            self.latest_results.insert(result.id.clone(), result.clone());
        }
        progress
    }
}

//! [`Cycle`], the record of one finished cycle.

use longrun_text::{Lang, Message, msg};
use serde::{Deserialize, Serialize};

use crate::check::CheckResult;
use crate::ids::{CommitId, TaskId};
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;
use crate::usage::Usage;

/// Cycle 0 is the baseline, in which no agent ran.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Cycle {
    pub number: u32,
    pub started_at: i64,
    pub ended_at: i64,
    pub task: Option<TaskId>,
    pub ending: CycleEnd,
    /// The agent's last message. It is never evidence.
    pub final_message: String,
    pub session: Option<String>,
    pub usage: Usage,
    pub usd: f64,
    pub working_ms: u64,
    pub checking_ms: u64,
    /// The files before the agent's turn.
    pub before: Snapshot,
    /// The files that were checked, after the guard.
    pub after: Snapshot,
    /// The checkpoint, if there was anything to commit.
    pub commit: Option<CommitId>,
    /// Project files that changed inside the allowed paths.
    pub changed_file_count: u32,
    /// Files that changed outside the allowed paths. They stay on disk, but are not committed, and the proof does not see them.
    pub disallowed_paths: Vec<ProjectPath>,
    pub reverted_paths: Vec<ProjectPath>,
    /// Only the checks that ran in this cycle.
    pub checks: Vec<CheckResult>,
    pub progress: ProgressOutcome,
}

impl Cycle {
    /// Formats the results of the checks on one line.
    pub fn format_checks(&self, lang: Lang) -> String {
        self.checks.iter().map(|result| result.describe().render(lang)).collect::<Vec<_>>().join("; ")
    }
}

/// How the agent's turn ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum CycleEnd {
    #[default]
    Completed,
    /// The agent exited with an error.
    Failed,
    OutOfTime,
    OutOfMemory,
    /// A context band ended the conversation.
    HandedOff,
    /// A cap on the whole run was reached.
    Capped,
    Stopped,
    /// The runner died.
    Interrupted,
    /// A usage limit, an outage, an expired login or a timeout without output.
    Provider,
}

impl CycleEnd {
    /// Whether the agent had its full turn, so that a lack of progress is attributable to it.
    pub fn counts_toward_stall(self) -> bool {
        matches!(self, Self::Completed | Self::Failed | Self::OutOfTime | Self::OutOfMemory | Self::HandedOff)
    }

    pub fn describe(self) -> Message {
        match self {
            Self::Completed => msg!("run-end-completed"),
            Self::Failed => msg!("run-end-failed"),
            Self::OutOfTime => msg!("run-end-out-of-time"),
            Self::OutOfMemory => msg!("run-end-out-of-memory"),
            Self::HandedOff => msg!("run-end-handed-off"),
            Self::Capped => msg!("run-end-capped"),
            Self::Stopped => msg!("run-end-stopped"),
            Self::Interrupted => msg!("run-end-interrupted"),
            Self::Provider => msg!("run-end-provider"),
        }
    }
}

/// The effect of a cycle on the stall count.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ProgressOutcome {
    /// Measured progress, which resets the count.
    Progress { description: Message },
    /// New work with no measurable result yet, which adds half a cycle.
    Exploring,
    /// Adds one cycle.
    Idle,
    /// The baseline, or a turn that was cut short from outside.
    #[default]
    Uncounted,
}

impl ProgressOutcome {
    pub fn is_progress(&self) -> bool {
        matches!(self, Self::Progress { .. })
    }

    /// Returns the stall count after a cycle with this outcome.
    pub fn apply_to(&self, stall_half_cycle_count: u32) -> u32 {
        match self {
            Self::Progress { .. } => 0,
            Self::Uncounted => stall_half_cycle_count,
            Self::Exploring => stall_half_cycle_count + 1,
            Self::Idle => stall_half_cycle_count + 2,
        }
    }

    pub fn describe(&self) -> Message {
        match self {
            Self::Progress { description } => description.clone(),
            Self::Exploring => msg!("run-advance-exploring"),
            Self::Idle => msg!("run-advance-idle"),
            Self::Uncounted => msg!("run-advance-uncounted"),
        }
    }
}

/// What the agent's current turn has consumed. It is stored as it grows, so a crash loses no spending.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnUsage {
    /// The agent has received the prompt.
    pub is_prompt_delivered: bool,
    pub session: Option<String>,
    pub usage: Usage,
    pub usd: f64,
    pub working_ms: u64,
    /// Messages sent in mid-turn that the model is not known to have read.
    pub undelivered_messages: Vec<String>,
}

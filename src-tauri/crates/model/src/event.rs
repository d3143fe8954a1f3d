//! The events of a run, in order. Screens, reports and alerts are views of them.

use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::ids::{CommitId, GateId, RunId, TaskId};
use crate::path::ProjectPath;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    CycleStarted {
        task: Option<TaskId>,
    },
    AgentMessage {
        text: String,
    },
    /// The agent started a command or another tool call.
    CommandStarted {
        command: String,
    },
    /// A note from the user was passed to the agent.
    Note {
        text: String,
    },
    Checking,
    Proving,
    Reviewing,
    /// The guard reverted frozen files. `backup_snapshot` holds them as the agent left them.
    Reverted {
        paths: Vec<ProjectPath>,
        backup_snapshot: CommitId,
    },
    /// The agent removed uncommitted lines of the user's. `message` names the files and their saved copies.
    UserEditsOverwritten {
        message: Message,
    },
    /// The cycle and its checkpoint are in the ledger.
    CycleEnded,
    GateOpened {
        gate: GateId,
    },
    /// A review was accepted. `retracted` lists the claims that were supported and no longer are.
    Reviewed {
        progress: bool,
        retracted: Vec<String>,
    },
    Notice {
        severity: Severity,
        message: Message,
    },
}

impl Event {
    pub fn from_info(message: Message) -> Self {
        Self::Notice { severity: Severity::Info, message }
    }

    pub fn from_warning(message: Message) -> Self {
        Self::Notice { severity: Severity::Warning, message }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    Success,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct LoggedEvent {
    /// Increases with time, over all runs.
    pub id: i64,
    pub run: RunId,
    pub time: i64,
    pub cycle: u32,
    pub event: Event,
}

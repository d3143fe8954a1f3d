//! What accompanies a call: cancellation from the caller, and progress events to it.

use longrun_host::Cancel;
use longrun_text::{Error, Message};
use serde::{Deserialize, Serialize};

use super::types::{Alert, ByteProgress, Event, PairingInvitation, RehearsalProgress, RunId, RunStatus, WatchSnapshot};

pub struct CallContext<'a> {
    pub cancel: Cancel,
    /// Can be called from any thread.
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for CallContext<'_> {
    fn default() -> Self {
        Cancel::default().into()
    }
}

impl From<Cancel> for CallContext<'_> {
    fn from(cancel: Cancel) -> Self {
        Self { cancel, on_progress: &|_| {} }
    }
}

/// An event that an operation emits before its response.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    RunEvent {
        run: RunId,
        cycle: u32,
        event: Event,
    },
    /// A run of the line-up has ended.
    RunEnded(Box<RunStatus>),
    /// A line of output of the practice run's scripted agent.
    ScriptedMessage(String),
    Rehearsal(RehearsalProgress),
    /// The fix of a rehearsal's finding was applied to the goal.
    FindingFixed {
        finding: Message,
        fix: Message,
    },
    /// Session logs are being indexed or archived.
    BytesRead(ByteProgress),
    /// A background pass over the session logs has ended.
    IndexPassEnded {
        problems: Vec<Message>,
    },
    /// A Telegram bot waits for its pairing code.
    Pairing(PairingInvitation),
    WatchSnapshot(WatchSnapshot),
    /// A scan has failed. The watcher continues.
    WatchFailed(Error),
    /// The user clicked the notification of this alert.
    AlertOpened(Box<Alert>),
}

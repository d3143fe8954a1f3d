//! [`AlertCondition`], which a scan detects, and [`Alert`], its entry in the alert log.

use std::path::PathBuf;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::ids::{AlertId, GateId, RunId};
use crate::time::DAY_MS;

const MAX_NOTIFICATION_AGE_MS: i64 = DAY_MS as i64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Gate,
    /// Stalled, capped or blocked.
    Stopped,
    /// The runner exited without recording a final state.
    Died,
    Idle,
    /// The run waits for a usage limit to reset.
    Limit,
    /// Frozen files were restored from the seal.
    Reverted,
    /// An interactive session waits at its own permission prompt.
    Permission,
    Compactions,
    Repeating,
    Reopened,
    Done,
    /// The CI of the run's pull request has passed.
    Green,
    Merged,
    /// The run's pull request needs a change that the run cannot make.
    Stuck,
    /// Publishing a run, or reading its pull request, fails.
    Publishing,
    /// The reviewer confirmed progress.
    Progress,
    /// The reviewer retracted a claim.
    Retracted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum AlertAction {
    Approve,
    Always,
    Deny,
    RaiseCap,
    Resume,
    Restore,
    Dismiss,
}

/// Where a condition was detected. Only a scan of the same source can end its alert.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum AlertSource {
    Ledger,
    RunDirectory,
    LiveSession,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct AlertCondition {
    /// Identifies the condition across scans.
    pub key: String,
    pub kind: AlertKind,
    pub source: AlertSource,
    /// The run directory.
    pub run: PathBuf,
    pub run_id: Option<RunId>,
    pub title: String,
    pub since: i64,
    pub headline: Message,
    pub detail: Vec<Message>,
    pub gate: Option<GateId>,
    /// The snapshot that holds a reverted change.
    pub backup_snapshot: Option<String>,
    pub actions: Vec<AlertAction>,
    /// Reports an event such as completion, not a problem.
    pub is_informational: bool,
    /// The user has already answered its gate, so it is listed without a notification.
    pub is_acknowledged: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Alert {
    pub id: AlertId,
    #[serde(flatten)]
    pub condition: AlertCondition,
    pub raised_at: i64,
    pub ended_at: Option<i64>,
    pub dismissed: bool,
}

impl AlertKind {
    pub fn format_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl AlertAction {
    const ALL: [Self; 7] =
        [Self::Approve, Self::Always, Self::Deny, Self::RaiseCap, Self::Resume, Self::Restore, Self::Dismiss];

    pub fn format_key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|action| action.format_key() == key)
    }

    pub fn describe(self) -> Message {
        match self {
            Self::Approve => msg!("alert-approve"),
            Self::Always => msg!("alert-always"),
            Self::Deny => msg!("alert-deny"),
            Self::RaiseCap => msg!("alert-raise-cap"),
            Self::Resume => msg!("alert-resume"),
            Self::Restore => msg!("alert-restore"),
            Self::Dismiss => msg!("alert-dismiss"),
        }
    }

    /// Whether the action consents to the alert's text. Its button is shown only with the untruncated text.
    pub fn is_consent(self) -> bool {
        matches!(self, Self::Approve | Self::Always | Self::RaiseCap | Self::Restore)
    }
}

impl AlertCondition {
    #[must_use]
    pub fn with_detail(mut self, detail: impl IntoIterator<Item = Message>) -> Self {
        self.detail.extend(detail);
        self
    }

    #[must_use]
    pub fn with_action(mut self, action: AlertAction) -> Self {
        self.actions.push(action);
        self
    }
}

impl Alert {
    /// Whether its notifications should remain visible.
    pub fn is_active(&self) -> bool {
        self.ended_at.is_none() && !self.dismissed && !self.condition.is_acknowledged
    }

    /// Whether to send a notification. Apart from gates, a condition older than `MAX_NOTIFICATION_AGE_MS` is only
    /// listed.
    pub fn should_notify(&self, now: i64) -> bool {
        self.is_active()
            && (self.condition.kind == AlertKind::Gate || now - self.condition.since < MAX_NOTIFICATION_AGE_MS)
    }

    /// Whether it reports an unresolved problem. Dismissing a revert accepts the revert, and so resolves it.
    pub fn is_problem(&self) -> bool {
        let is_accepted_revert = self.dismissed && self.condition.kind == AlertKind::Reverted;
        self.ended_at.is_none() && !self.condition.is_informational && !is_accepted_revert
    }

    pub fn needs_user(&self, now: i64) -> bool {
        self.should_notify(now) && !self.condition.is_informational && self.condition.kind != AlertKind::Limit
    }
}

//! The events of a session and the responses to them, in one form for every backend.

use longrun_model::{Quota, Usage};
use longrun_shell::Action;

#[derive(Debug, Clone, PartialEq)]
pub enum AgentEvent {
    /// The prompt is being sent. Only a backend with `reports_activity` emits this.
    Started {
        session_id: String,
    },
    Text(String),
    /// A command or another tool call started.
    CommandStarted {
        id: String,
        command: String,
    },
    CommandEnded {
        id: String,
    },
    /// The model of the following `Usage` events. `is_fast` means fast mode or the priority tier, which cost more.
    ModelSelected {
        model: String,
        is_fast: bool,
    },
    /// `usage` and `usd` are increments since the previous such event. The context fields are current values.
    Usage {
        usage: Usage,
        usd: Option<f64>,
        context_tokens: Option<u64>,
        context_window: Option<u64>,
    },
    /// The compaction is also counted in a `Usage` event.
    Compacted,
    /// Quotas of the subscription. Each replaces the earlier report with its id, and the others remain valid.
    Quotas(Vec<Quota>),
    /// Model calls are now billed on top of the subscription, as `LaunchConfig::allows_extra_usage` permits.
    ExtraUsageStarted,
    /// A model request failed, and the agent retries it by itself.
    Retry,
    /// A tool call. It blocks, with the model paused, until `AgentSession::answer_request` is called with `id`.
    ToolRequest {
        id: String,
        action: Action,
    },
    Ended(SessionOutcome),
}

/// Derived from the agent's structured events, never from the text of its output.
#[derive(Debug, Clone, PartialEq)]
pub enum SessionOutcome {
    Completed {
        text: String,
    },
    /// `resets_at` is in Unix milliseconds, if the provider reported it.
    UsageLimit {
        resets_at: Option<i64>,
    },
    /// The next model call would be billed on top of the subscription, and `LaunchConfig::allows_extra_usage` is
    /// false. `resets_at` is `None` if no exhausted quota is the cause, so that waiting does not help.
    ExtraUsageRefused {
        resets_at: Option<i64>,
    },
    /// The provider is down, overloaded or unreachable, or [`crate::AgentSession`] has reclassified a `Failed`.
    Outage,
    AuthenticationFailed,
    /// The account has no credit, or reached a spending limit that does not reset.
    BillingFailed,
    ModelNotFound,
    ContextFull,
    /// The hooks or the sandbox were not confirmed, so the agent was stopped before its first tool call.
    GatesUnconfirmed,
    /// The agent's messages lack this token count, so no cap on tokens or money would hold.
    UnrecognizedField {
        field: String,
    },
    Failed {
        exit_code: Option<i32>,
        detail: String,
    },
}

impl SessionOutcome {
    pub(crate) fn from_failure(detail: impl Into<String>) -> Self {
        Self::Failed { exit_code: None, detail: detail.into() }
    }

    /// Classifies the provider's HTTP status, for an error that has no more specific code.
    pub(crate) fn from_http_status(status: u64) -> Option<Self> {
        match status {
            401 | 403 => Some(Self::AuthenticationFailed),
            402 => Some(Self::BillingFailed),
            404 => Some(Self::ModelNotFound),
            408 | 429 | 500.. => Some(Self::Outage),
            _ => None,
        }
    }
}

/// The reasons for which a backend denies a tool call without a `ToolRequest`.
pub(crate) const STOPPING_REASON: &str = "Longrun is stopping this turn.";
pub(crate) const READ_ONLY_REASON: &str = "This conversation is read-only.";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ToolDecision {
    /// Run the call as requested: in the sandbox, unless the action is `Action::LeaveSandbox`.
    Allow,
    /// Run this one call outside the sandbox.
    AllowUnsandboxed,
    /// Refuse the call, with a reason for the model.
    Deny(String),
}

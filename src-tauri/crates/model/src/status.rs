//! The state of a run, the cause of that state, and the run's totals.

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::usage::Usage;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    #[default]
    Ready,
    Running,
    Paused,
    Waiting,
    /// The stored state is live, and no process holds the run's lock.
    Interrupted,
    Done,
    Stalled,
    Capped,
    Blocked,
    Stopped,
}

impl RunState {
    pub fn is_live(self) -> bool {
        matches!(self, Self::Running | Self::Paused | Self::Waiting)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Running => "running",
            Self::Paused => "paused",
            Self::Waiting => "waiting",
            Self::Interrupted => "interrupted",
            Self::Done => "done",
            Self::Stalled => "stalled",
            Self::Capped => "capped",
            Self::Blocked => "blocked",
            Self::Stopped => "stopped",
        }
    }

    pub fn describe(self) -> Message {
        match self {
            Self::Ready => msg!("report-state-ready"),
            Self::Running => msg!("report-state-running"),
            Self::Paused => msg!("report-state-paused"),
            Self::Waiting => msg!("report-state-waiting"),
            Self::Interrupted => msg!("report-state-interrupted"),
            Self::Done => msg!("report-state-done"),
            Self::Stalled => msg!("report-state-stalled"),
            Self::Capped => msg!("report-state-capped"),
            Self::Blocked => msg!("report-state-blocked"),
            Self::Stopped => msg!("report-state-stopped"),
        }
    }
}

/// A cap that ends the whole run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    Cycles,
    Time,
    StopBy,
    Tokens,
    Money,
    Quota,
}

/// Why a run is waiting or has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    Cap {
        cap: Cap,
    },
    /// A gate is open.
    Gate,
    UsageLimit,
    Outage,
    /// The interval between cycles, or an adopted conversation that is in use elsewhere.
    Scheduled,
    /// The time of the option `start_at` has not come.
    StartTime,
    /// An expired login, exhausted credit or an unavailable model.
    Account,
    /// Only blocked or proposed tasks remain.
    Tasks,
    /// The run is done, but the user's checkout or the forge could not take its work.
    NotApplied,
    /// The run has no runner: the user drives its agent, and Longrun follows that session.
    Followed,
    /// Any other failure that the user must fix. [`StateRecord::reason`] describes it.
    Error,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct StateRecord {
    pub state: RunState,
    pub cause: Option<Cause>,
    pub reason: Option<Message>,
    /// When a wait ends without any action of the user's.
    pub until: Option<i64>,
    pub since: i64,
}

impl StateRecord {
    pub fn new(state: RunState, since: i64) -> Self {
        Self { state, since, ..Self::default() }
    }

    pub fn is_followed(&self) -> bool {
        self.cause == Some(Cause::Followed)
    }

    /// Whether the state is live because a runner holds the run's lock.
    pub fn has_runner(&self) -> bool {
        self.state.is_live() && !self.is_followed()
    }

    #[must_use]
    pub fn with_reason(self, reason: Message) -> Self {
        Self { reason: Some(reason), ..self }
    }

    #[must_use]
    pub fn with_cause(self, cause: Cause, reason: Message) -> Self {
        Self { cause: Some(cause), ..self.with_reason(reason) }
    }
}

/// The state that the user has requested of a live runner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum RequestedState {
    Running,
    Paused,
    Stopped,
}

/// A run's totals, including the cycle in progress.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RunTotals {
    /// The number of finished cycles.
    pub cycles: u32,
    /// Consecutive cycles without progress, in halves: a cycle of new but unmeasured work counts one half.
    pub stall_half_cycle_count: u32,
    pub usage: Usage,
    /// The cost at API prices, without `unpriced_tokens`.
    pub usd: f64,
    /// The part of `usd` that a subscription covered, which is only an API equivalent.
    #[serde(default)]
    pub subscription_usd: f64,
    /// The tokens of models that have no price.
    #[serde(default)]
    pub unpriced_tokens: u64,
    pub working_ms: u64,
    pub checking_ms: u64,
    pub waiting_ms: u64,
    #[serde(default)]
    pub time_breakdown: TimeBreakdown,
    /// How many of the goal's required criteria passed when they last ran.
    pub passing_count: u32,
    pub runnable_count: u32,
}

/// Parts of the three times in [`RunTotals`]. All are 0 for the time that version 0.1.0 recorded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TimeBreakdown {
    /// Part of `working_ms`.
    pub review_ms: u64,
    /// Part of `checking_ms`: the proofs and their trial.
    pub proof_ms: u64,
    /// Part of `waiting_ms`: open gates and pauses.
    pub user_wait_ms: u64,
    /// Part of `waiting_ms`.
    pub usage_limit_ms: u64,
    /// Part of `waiting_ms`.
    pub outage_ms: u64,
}

impl RunTotals {
    pub fn add_proof_time(&mut self, duration_ms: u64) {
        self.checking_ms += duration_ms;
        self.time_breakdown.proof_ms += duration_ms;
    }

    /// Adds time at an open gate or in a pause.
    pub fn add_user_wait_time(&mut self, duration_ms: u64) {
        self.add_wait_time(Cause::Gate, duration_ms);
    }

    pub fn add_wait_time(&mut self, cause: Cause, duration_ms: u64) {
        self.waiting_ms += duration_ms;
        match cause {
            Cause::Gate => self.time_breakdown.user_wait_ms += duration_ms,
            Cause::UsageLimit => self.time_breakdown.usage_limit_ms += duration_ms,
            Cause::Outage => self.time_breakdown.outage_ms += duration_ms,
            _ => {}
        }
    }

    /// `usd` is negative if it corrects an estimate.
    pub fn add_usd(&mut self, usd: f64, is_subscription: bool) {
        self.usd = (self.usd + usd).max(0.0);
        if is_subscription {
            self.subscription_usd = (self.subscription_usd + usd).max(0.0);
        }
    }

    /// Returns the time that counts against [`Cap::Time`].
    pub fn get_active_ms(&self) -> u64 {
        self.working_ms + self.checking_ms
    }
}

//! [`RunnerState`]: the durable state, and what one runner process knows beside it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use longrun_text::Message;

use super::config::LoopConfig;
use super::durable::DurableState;
use super::input::TurnOutcome;
use super::step::Step;
use crate::backlog::{Backlog, QueuedTask};
use crate::check::CheckResult;
use crate::cycle::TurnUsage;
use crate::gate::Gate;
use crate::ids::TaskId;
use crate::review_register::ReviewRegister;
use crate::status::{RunTotals, StateRecord};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Runs cycles until the run ends. With `waits_for_answers` unset, an open gate ends it as blocked.
    Loop { waits_for_answers: bool },
    /// Seals the run and measures its baseline.
    SealOnly,
    /// Proves the current files, for a user who drives the agent. With `has_agent_edits` set, they are guarded first.
    ProveOnly { has_agent_edits: bool },
}

/// What a runner reads from the ledger when it starts.
#[derive(Debug, Clone)]
pub struct Startup {
    pub mode: Mode,
    pub config: Arc<LoopConfig>,
    pub durable: DurableState,
    pub totals: RunTotals,
    pub baseline: Vec<CheckResult>,
    pub has_baseline_cycle: bool,
    pub fingerprints: BTreeSet<String>,
    pub turn_usage: TurnUsage,
    pub review_register: ReviewRegister,
    /// The previous runner died while the run was live.
    pub is_after_crash: bool,
    /// A random value, from which the markers of prompts are derived.
    pub nonce: String,
}

#[derive(Debug, Clone)]
pub struct RunnerState {
    pub durable: DurableState,
    pub totals: RunTotals,
    pub config: Arc<LoopConfig>,
    pub mode: Mode,
    /// Each criterion's result at the seal, or when its task was selected.
    pub baseline: Arc<Vec<CheckResult>>,
    pub review_register: Arc<ReviewRegister>,
    pub backlog: Option<Arc<Backlog>>,
    pub(super) pending_gates: Vec<Gate>,
    pub has_baseline_cycle: bool,
    /// The project states and the failures that the run has had.
    pub(super) fingerprints: Arc<BTreeSet<String>>,
    pub(super) turn_usage: TurnUsage,
    pub(super) nonce: String,
    pub(super) steps: VecDeque<Step>,
    /// The step whose action is being performed.
    pub(super) current_step: Option<Step>,
    pub(super) measurement: Measurement,
    pub(super) frozen_paths: Vec<String>,
    /// The guard or the user has changed a file since the reviewer's turn ended.
    pub(super) is_review_stale: bool,
    pub(super) quota_used: Option<f64>,
    /// As in the outcome of the latest turn.
    pub(super) is_extra_usage_available: bool,
    /// The reason of the last wait, so that a wait which is repeated is announced once.
    pub(super) last_wait_reason: Option<Message>,
    /// The state in which the run ends because an action has failed.
    pub(super) failure: Option<StateRecord>,
}

/// The checks that have run on one state of the files.
///
/// They reach the durable state only when the measurement is complete. Otherwise a crash between two checks would make
/// the repeated measurement compare a result with itself, and miss the progress.
#[derive(Debug, Clone, Default)]
pub(super) struct Measurement {
    pub results: Vec<CheckResult>,
    pub duration_ms: u64,
}

impl Mode {
    pub fn is_loop(self) -> bool {
        matches!(self, Self::Loop { .. })
    }

    pub fn waits_for_answers(self) -> bool {
        self == Self::Loop { waits_for_answers: true }
    }
}

impl RunnerState {
    pub fn new(startup: Startup) -> Self {
        let mut durable = startup.durable;
        if !startup.is_after_crash {
            // A done run that is started again is proved again.
            durable.evaluation.completion = None;
            // The user may have lifted a limit before resuming.
            durable.fallback.forget_limits();
        }
        Self {
            durable,
            totals: startup.totals,
            config: startup.config,
            mode: startup.mode,
            baseline: Arc::new(startup.baseline),
            review_register: Arc::new(startup.review_register),
            backlog: None,
            pending_gates: Vec::new(),
            has_baseline_cycle: startup.has_baseline_cycle,
            fingerprints: Arc::new(startup.fingerprints),
            turn_usage: startup.turn_usage,
            nonce: startup.nonce,
            steps: VecDeque::new(),
            current_step: None,
            measurement: Measurement::default(),
            frozen_paths: Vec::new(),
            is_review_stale: false,
            quota_used: None,
            is_extra_usage_available: false,
            last_wait_reason: None,
            failure: None,
        }
    }

    /// Returns the number of the open cycle, or else of the last finished one.
    pub fn get_cycle_number(&self) -> u32 {
        self.totals.cycles + u32::from(self.durable.open_cycle.is_some())
    }

    pub fn get_active_task_id(&self) -> Option<TaskId> {
        self.durable.active_task.as_ref().map(|task| task.id.clone())
    }

    /// Keeps what the turn of the agent or of the reviewer reported about the subscription.
    pub(super) fn record_quota_report(&mut self, outcome: &TurnOutcome) {
        self.quota_used = outcome.get_quota_used().or(self.quota_used);
        self.is_extra_usage_available = outcome.is_extra_usage_available;
    }

    pub fn get_active_task(&self) -> Option<&QueuedTask> {
        self.backlog.as_ref()?.find_task(&self.durable.active_task.as_ref()?.id)
    }
}

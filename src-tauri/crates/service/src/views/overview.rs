//! The current state of one run.

use longrun_goal::{Criterion, Goal, Layer};
use longrun_host::fs;
use longrun_model::{CheckResult, CriterionId, Gate, Run};
use longrun_store::{EffectiveConfig, ForkOrigin};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use super::RunSummary;
use super::actions::{ActionFacts, RunAction, list_allowed_actions};
use crate::interactive::follow;
use crate::{Service, delivery, demo, history};

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct RunView {
    pub status: RunSummary,
    pub actions: Vec<RunAction>,
    pub cache_ratio: Option<f64>,
    /// What counts against the stall cap, in steps of 0.5.
    pub stalled_cycle_count: f64,
    pub outcome: String,
    /// `None` until the run first starts.
    pub effective_config: Option<EffectiveConfig>,
    pub criteria: Vec<CriterionRow>,
    pub open_gates: Vec<Gate>,
    /// The user's notes that the agent has not received yet.
    pub pending_notes: Vec<String>,
    pub review_count: u32,
    pub fork_origin: Option<ForkOrigin>,
    pub is_demo: bool,
    /// It is done, and its work is in the user's checkout.
    pub is_applied: bool,
    /// Its tasks are issues with runs of their own, so it has no cycles, changes or proof.
    pub is_tracker_queue: bool,
    /// The user drives the agent, in a terminal of their own.
    pub is_interactive: bool,
    /// Where the work is, for a run with a workspace.
    pub workspace: Vec<Message>,
}

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct CriterionRow {
    pub id: CriterionId,
    pub text: String,
    pub layer: Layer,
    /// Otherwise the user or a reviewer judges it.
    pub runnable: bool,
    pub latest: Option<CheckResult>,
}

pub fn build_overview(service: &Service, run: &Run) -> Result<RunView> {
    let ledger = &service.ledger;
    let mut effective_config = ledger.find_effective_config(run.id)?;
    let (outcome, criteria) = match &mut effective_config {
        Some(config) => (std::mem::take(&mut config.outcome), std::mem::take(&mut config.criteria)),
        None => {
            let goal = Goal::parse(&fs::read_optional(&run.directory.join("goal.md"))?.unwrap_or_default());
            (goal.outcome, goal.criteria)
        }
    };
    let mut latest_results = service.get_latest_results(run)?;
    let build_row = |criterion: Criterion| CriterionRow {
        latest: latest_results.remove(&criterion.id),
        runnable: criterion.open.is_none(),
        id: criterion.id,
        text: criterion.text,
        layer: criterion.layer,
    };
    let status = service.get_status(run);
    let open_gates: Vec<_> =
        ledger.list_pending_gates(run.id)?.into_iter().filter(|gate| gate.answer.is_none()).collect();
    let facts = ActionFacts {
        state: status.state_record.state,
        cause: status.state_record.cause,
        has_open_gate: !open_gates.is_empty(),
        has_started: effective_config.is_some(),
        is_demo: demo::is_demo(service, run),
        is_tracker_queue: ledger.find_tracker_queue(run.id)?.is_some(),
        supports_read_only: effective_config
            .as_ref()
            .is_some_and(|config| longrun_agents::get_backend(config.agent.id).get_capabilities().supports_read_only),
        is_handed_over: follow::find_handover(service, run.id)?.is_some(),
        can_undo_rewind: history::can_undo_rewind(service, run)?,
        is_project_missing: !run.project.is_dir(),
    };
    Ok(RunView {
        cache_ratio: status.totals.usage.get_cache_ratio(),
        stalled_cycle_count: f64::from(status.totals.stall_half_cycle_count) / 2.0,
        status: status.into(),
        actions: list_allowed_actions(facts),
        outcome,
        effective_config,
        criteria: criteria.into_iter().map(build_row).collect(),
        open_gates,
        pending_notes: ledger.list_notes(run.id)?.into_iter().map(|note| note.text).collect(),
        review_count: ledger.get_review_register(run.id)?.review_count,
        fork_origin: ledger.find_fork_origin(run.id)?,
        is_demo: facts.is_demo,
        is_applied: delivery::is_applied(service, run)?,
        is_tracker_queue: facts.is_tracker_queue,
        is_interactive: facts.is_handed_over,
        workspace: service.ledger.find_workspace(run.id)?.map(|workspace| workspace.describe()).unwrap_or_default(),
    })
}

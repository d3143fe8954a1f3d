//! Selects the criteria of the current work, which is the active task or else the goal, and reads their results.

use longrun_goal::{Criterion, Layer, OpenReason, Verdict};

use super::state::RunnerState;
use crate::check::CheckResult;
use crate::gate::SignOffLine;

/// Returns the checks that decide the current work. A task must also keep the goal's regression and limit checks.
pub(super) fn list_required_criteria(state: &RunnerState) -> Vec<Criterion> {
    let goal = &state.config.goal;
    let Some(task) = state.get_active_task() else { return goal.get_required_criteria() };
    let invariants =
        goal.criteria.iter().filter(|criterion| matches!(criterion.layer, Layer::Regression | Layer::Limit));
    task.parse_criteria().into_iter().chain(invariants.cloned()).filter(Criterion::is_runnable).collect()
}

/// Returns the checks that run after every cycle.
pub(super) fn list_quick_criteria(state: &RunnerState) -> Vec<Criterion> {
    match (state.get_active_task(), state.config.get_quick_check()) {
        (Some(task), _) => task.parse_criteria().into_iter().filter(Criterion::is_runnable).collect(),
        (None, Some(quick)) => vec![quick],
        (None, None) => state.config.goal.get_required_criteria(),
    }
}

/// Returns the criteria that a prompt shows, whether or not a command decides them.
pub fn list_prompt_criteria(state: &RunnerState) -> Vec<Criterion> {
    let mut criteria = match state.get_active_task() {
        Some(task) => task.parse_criteria(),
        None => state.config.get_quick_check().into_iter().chain(state.config.goal.criteria.iter().cloned()).collect(),
    };
    let mut others = list_required_criteria(state);
    others.retain(|criterion| !criteria.contains(criterion));
    criteria.extend(others);
    criteria
}

/// Returns the criteria of the current work that no command decides in full.
pub fn list_undecided_criteria(state: &RunnerState) -> Vec<Criterion> {
    let mut criteria = match state.get_active_task() {
        Some(task) => task.parse_criteria(),
        None => state.config.goal.criteria.clone(),
    };
    if let Some(task) = state.get_active_task().filter(|_| criteria.is_empty()) {
        let id = task.id.as_str().into();
        return vec![Criterion { id, text: task.title.clone(), open: Some(OpenReason::Prose), ..Criterion::default() }];
    }
    let results = &state.durable.evaluation.latest_results;
    criteria.retain(|criterion| {
        !criterion.is_runnable() || results.get(&criterion.id).is_some_and(|result| result.verdict == Verdict::Partial)
    });
    criteria
}

/// Returns the undecided criteria that no reviewer judges.
pub(super) fn list_sign_off_lines(state: &RunnerState) -> Vec<SignOffLine> {
    let mut criteria = list_undecided_criteria(state);
    criteria.retain(|criterion| !state.config.has_reviewer() || requires_user(criterion));
    let build_line = |Criterion { id, text, .. }| {
        let output = state.durable.evaluation.latest_results.get(&id).map(|result| result.tail.trim_end().to_owned());
        SignOffLine { id, text, output: output.unwrap_or_default() }
    };
    criteria.into_iter().map(build_line).collect()
}

pub fn requires_user(criterion: &Criterion) -> bool {
    criterion.open == Some(OpenReason::Manual)
}

/// Whether the current measurement has a result for each of `criteria`, and none of them blocks the current work.
pub(super) fn are_passing(state: &RunnerState, criteria: &[Criterion]) -> bool {
    criteria.iter().all(|criterion| {
        state.measurement.results.iter().any(|result| result.id == criterion.id && !is_blocking(state, result))
    })
}

/// A task is not blocked by a suite of the goal's that failed at the seal and is no worse: another task may fix it.
fn is_blocking(state: &RunnerState, result: &CheckResult) -> bool {
    let is_goal_check = state.durable.active_task.as_ref().is_some_and(|task| !task.id.owns_criterion(&result.id));
    let baseline = state.baseline.iter().find(|baseline| baseline.id == result.id && baseline.is_failure());
    let counts = baseline.and_then(|baseline| baseline.measures.tests).zip(result.measures.tests);
    let is_no_worse = counts.is_some_and(|(old, new)| new.passed >= old.passed && new.failed <= old.failed);
    result.is_failure() && !(is_goal_check && is_no_worse)
}

/// Updates the totals from the latest results of the goal's required criteria.
pub(super) fn update_passing_count(state: &mut RunnerState) {
    let required = state.config.goal.get_required_criteria();
    let results = required.iter().filter_map(|criterion| state.durable.evaluation.latest_results.get(&criterion.id));
    state.totals.passing_count = results.filter(|result| !result.is_failure()).count() as u32;
    state.totals.runnable_count = required.len() as u32;
}

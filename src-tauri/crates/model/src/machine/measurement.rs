//! Runs checks outside a cycle: the baseline, and the measurement of files that the user or a new task changed.

use std::sync::Arc;

use longrun_goal::Criterion;
use longrun_text::msg;

use super::criteria::{are_passing, list_quick_criteria, list_required_criteria, update_passing_count};
use super::durable::Conversation;
use super::effect::{Action, LedgerWrite};
use super::progress::{compute_failure_fingerprint, compute_state_fingerprint};
use super::state::{Measurement, RunnerState};
use super::step::Step;
use super::transition::Transition;
use crate::check::CheckResult;
use crate::cycle::Cycle;
use crate::event::Event;
use crate::path::format_path_list;

/// Measures each check of the goal that has no baseline. The first such measurement is cycle 0.
pub(super) fn measure_baseline(transition: &mut Transition) {
    transition.state.measurement = Measurement::default();
    if !transition.state.has_baseline_cycle {
        let frozen_paths = format_path_list(&transition.state.frozen_paths);
        transition.add_event(Event::from_info(msg!("run-frozen", paths = frozen_paths)));
        transition
            .push_steps([Step::TakeSnapshot("baseline"), Step::RecordBaselineCycle { started_at: transition.now }]);
    }
    transition.push_steps([Step::ExtendBaseline(list_baseline_criteria(&transition.state))]);
}

pub(super) fn list_baseline_criteria(state: &RunnerState) -> Vec<Criterion> {
    let mut criteria = state.config.goal.get_required_criteria();
    criteria.extend(state.config.get_quick_check().filter(|quick| !criteria.contains(quick)));
    criteria
}

pub(super) fn extend_baseline(transition: &mut Transition, criteria: &[Criterion]) -> Option<Action> {
    let action = request_missing_checks(criteria, &transition.state.baseline)?;
    transition.add_event(Event::Checking);
    Some(action)
}

/// Returns the action that runs those of `criteria` which have no entry in `results`.
pub(super) fn request_missing_checks(criteria: &[Criterion], results: &[CheckResult]) -> Option<Action> {
    let is_missing = |criterion: &&Criterion| results.iter().all(|result| result.id != criterion.id);
    let criteria: Vec<_> = criteria.iter().filter(is_missing).cloned().collect();
    (!criteria.is_empty()).then_some(Action::RunChecks { criteria })
}

pub(super) fn handle_baseline_results(transition: &mut Transition, results: Vec<CheckResult>, duration_ms: u64) {
    let state = &mut transition.state;
    let summaries: Vec<_> = results.iter().map(CheckResult::without_outputs).collect();
    Arc::make_mut(&mut state.baseline).extend(results.iter().cloned());
    state.durable.evaluation.record_results(&summaries, false);
    update_passing_count(state);
    handle_check_results(transition, summaries, duration_ms);
    transition.write_ledger(LedgerWrite::ExtendBaseline(results));
}

pub(super) fn handle_check_results(transition: &mut Transition, results: Vec<CheckResult>, duration_ms: u64) {
    let state = &mut transition.state;
    state.measurement.results.extend(results);
    state.measurement.duration_ms += duration_ms;
    state.totals.checking_ms += duration_ms;
}

pub(super) fn record_baseline_cycle(transition: &mut Transition, started_at: i64) {
    let state = &mut transition.state;
    // A baseline from before a crash says nothing about the current files.
    let is_measured = state.measurement.results.len() == list_baseline_criteria(state).len();
    let is_passing = is_measured && are_passing(state, &state.config.goal.get_required_criteria());
    let adopted_session = state.config.options.adopt.as_ref().map(|adoption| adoption.session.clone());
    state.durable.evaluation.is_measured = is_measured;
    state.durable.evaluation.is_passing = is_passing;
    state.durable.evaluation.is_review_due = adopted_session.is_some();
    state.durable.conversation =
        adopted_session.clone().map(|session| Conversation { session, bands: Default::default() });
    state.has_baseline_cycle = true;
    let cycle = Cycle {
        started_at,
        ended_at: transition.now,
        session: adopted_session,
        checking_ms: state.measurement.duration_ms,
        before: state.durable.initial_snapshot.clone(),
        after: state.durable.initial_snapshot.clone(),
        checks: state.baseline.iter().map(CheckResult::without_outputs).collect(),
        ..Cycle::default()
    };
    let failure_fingerprint = compute_failure_fingerprint(&list_quick_criteria(state), &cycle.checks);
    transition.add_fingerprint(compute_state_fingerprint([]));
    transition.add_fingerprint(failure_fingerprint);
    transition.write_ledger(LedgerWrite::AddCycle(Box::new(cycle)));
    transition.add_event(Event::CycleEnded);
}

pub(super) fn measure_if_outdated(transition: &mut Transition) {
    if transition.state.durable.evaluation.is_measured {
        return;
    }
    let required = list_required_criteria(&transition.state);
    transition.state.measurement = Measurement::default();
    transition.push_steps([
        Step::ExtendBaseline(required.clone()),
        Step::RunChecks(required),
        Step::TakeSnapshot("measured"),
        Step::RecordMeasurement,
    ]);
}

/// Moves the results of a complete measurement into the durable state.
pub(super) fn record_measurement(state: &mut RunnerState, is_new_state: bool) {
    let is_passing = are_passing(state, &list_required_criteria(state));
    let evaluation = &mut state.durable.evaluation;
    evaluation.record_results(&state.measurement.results, is_new_state);
    evaluation.is_measured = true;
    evaluation.is_passing = is_passing;
    update_passing_count(state);
}

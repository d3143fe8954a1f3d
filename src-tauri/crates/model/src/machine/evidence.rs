//! Selects the evidence that the current work needs, and decides when to prove it. See [`EvidenceRule`].

use longrun_goal::{Check, Criterion, CriterionId, Goal};

use super::criteria::{list_sign_off_lines, list_undecided_criteria, requires_user};
use super::state::RunnerState;
use crate::backlog::QueuedTask;
use crate::check::CheckResult;
use crate::proof_terms::{EvidenceRule, ProofTerms};

/// Returns the terms of a proof of the current work, which is the active task or else the goal.
pub fn select_proof_terms(state: &RunnerState) -> ProofTerms {
    let durable = &state.durable;
    let failing_ids = list_failing_ids(state);
    let evidence_rule = select_evidence_rule(state, &failing_ids);
    // The tests of earlier tasks fail on the initial source too, so they must not be this task's evidence.
    let task_base = durable.active_task.as_ref().filter(|_| failing_ids.is_empty()).map(|task| &task.base_snapshot);
    let describe_task =
        |task: &QueuedTask| Goal { outcome: task.title.clone(), criteria: task.parse_criteria(), ..Goal::default() };
    ProofTerms {
        evidence_rule,
        base_snapshot: Some(task_base.unwrap_or(durable.get_old_source()).clone()),
        failing_ids,
        is_about_tests: state.config.goal.is_about_tests()
            || state.get_active_task().is_some_and(|task| describe_task(task).is_about_tests()),
        is_task: durable.active_task.is_some(),
        mutation_ms: 0,
        waived_failures: durable.proof.waived_failures.clone(),
        denied_reasons: durable.proof.denied_reasons.clone(),
    }
}

/// Whether every check of the current work passed at the baseline, so that only a new test can be its evidence.
pub fn needs_new_evidence(state: &RunnerState) -> bool {
    let failing_ids = list_failing_ids(state);
    failing_ids.is_empty() && select_evidence_rule(state, &failing_ids) == EvidenceRule::Measured
}

/// Whether the checks pass in the project, any reviewer agrees, and no proof of these files has failed.
pub(super) fn is_ready_for_proof(state: &RunnerState) -> bool {
    let evaluation = &state.durable.evaluation;
    if !evaluation.is_passing || evaluation.is_rejected {
        return false;
    }
    let undecided = list_undecided_criteria(state);
    let task = state.durable.active_task.as_ref();
    let has_worked = state.totals.cycles > task.map_or(0, |task| task.base_cycle_count);
    if !has_worked && needs_new_evidence(state) {
        return false;
    }
    if !state.config.has_reviewer() {
        // The user is not asked to sign off work that no agent has attempted.
        let needs_no_cycle = task.is_none() && (state.config.goal.has_kit_final_check || state.config.is_queue);
        return has_worked || undecided.is_empty() || needs_no_cycle;
    }
    if task.is_some() && !has_worked && undecided.is_empty() {
        return true;
    }
    evaluation.latest_review.as_ref().is_some_and(|review| {
        !evaluation.is_review_due
            && undecided.iter().all(|criterion| requires_user(criterion) || review.is_criterion_met(&criterion.id))
            && !state.review_register.has_blocking_issue()
    })
}

/// Returns the ids of `criteria` that failed in `baseline`, except `discounted_ids`.
pub fn filter_failing_ids(
    criteria: &[Criterion],
    baseline: &[CheckResult],
    discounted_ids: &[CriterionId],
) -> Vec<CriterionId> {
    let has_failed = |id: &CriterionId| baseline.iter().any(|result| result.id == *id && result.is_failure());
    criteria
        .iter()
        .map(|criterion| criterion.id.clone())
        .filter(|id| has_failed(id) && !discounted_ids.contains(id))
        .collect()
}

fn list_failing_ids(state: &RunnerState) -> Vec<CriterionId> {
    let criteria =
        state.get_active_task().map_or_else(|| state.config.goal.get_required_criteria(), QueuedTask::parse_criteria);
    filter_failing_ids(&criteria, &state.baseline, &state.durable.proof.discounted_ids)
}

fn select_evidence_rule(state: &RunnerState, failing_ids: &[CriterionId]) -> EvidenceRule {
    let config = &state.config;
    let sign_off_count = list_sign_off_lines(state).len();
    let is_reviewed = list_undecided_criteria(state).len() > sign_off_count;
    if let Some(task) = state.get_active_task() {
        // A task's own check can pass because an earlier task did its work. The whole suite says nothing about it.
        let criteria = task.parse_criteria();
        let has_only_suites = criteria.iter().flat_map(|criterion| &criterion.checks).all(Check::is_whole_suite);
        let is_measured = sign_off_count == 0 && !is_reviewed && (has_only_suites || !failing_ids.is_empty());
        return if is_measured { EvidenceRule::Measured } else { EvidenceRule::Judged };
    }
    let has_task_evidence = |task: &QueuedTask| {
        let criteria = task.parse_criteria();
        criteria.is_empty()
            || !criteria.iter().all(Criterion::is_runnable)
            || !filter_failing_ids(&criteria, &state.baseline, &[]).is_empty()
    };
    if is_reviewed
        || sign_off_count > 0 && !config.goal.has_kit_final_check
        || state.backlog.as_ref().is_some_and(|backlog| backlog.tasks.iter().any(has_task_evidence))
    {
        EvidenceRule::Judged
    } else if config.is_queue || config.has_reviewer() {
        EvidenceRule::AnyChange
    } else {
        EvidenceRule::Measured
    }
}

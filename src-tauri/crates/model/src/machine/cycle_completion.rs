//! The second half of a cycle: the question, the changes, the checks, the record and the checkpoint.

use longrun_text::{Message, msg};

use super::criteria::{are_passing, list_quick_criteria, list_required_criteria};
use super::durable::PendingCheckpoint;
use super::effect::{FileEffect, LedgerWrite, NoteFile};
use super::input::CycleChanges;
use super::measurement::record_measurement;
use super::progress::{Novelty, classify_progress, compute_failure_fingerprint, has_metric};
use super::state::{Measurement, RunnerState};
use super::step::Step;
use super::transition::Transition;
use crate::cycle::{Cycle, CycleEnd, ProgressOutcome};
use crate::event::Event;
use crate::gate::GateSubject;
use crate::ids::CommitId;
use crate::path::format_path_list;
use crate::snapshot::Snapshot;

/// How many disallowed paths the record of a cycle lists.
const MAX_DISALLOWED_PATH_COUNT: usize = 500;
/// How many failing checks the line of a cycle in `failures.md` names.
const MAX_NOTED_FAILURE_COUNT: usize = 3;

/// Turns `ask.md` into a gate. The file is deleted only after the gate is committed.
pub(super) fn handle_question(transition: &mut Transition, text: String) {
    if !text.is_empty() {
        if let Some(open_cycle) = &mut transition.state.durable.open_cycle {
            open_cycle.has_question = true;
        }
        transition.open_gate(GateSubject::Question { text });
    }
    transition.write_file(FileEffect::RemoveQuestion);
}

pub(super) fn handle_changes(transition: &mut Transition, changes: CycleChanges) {
    for text in transition.state.turn_usage.undelivered_messages.clone() {
        transition.queue_prompt_message(&Message::verbatim(text));
    }
    let state = &mut transition.state;
    if !counts_as_cycle(state, &changes) {
        // The tokens of the turn stay in the totals.
        state.durable.open_cycle = None;
        state.durable.latest_snapshot = changes.snapshot;
        return;
    }
    state.durable.evaluation.invalidate_results();
    state.durable.evaluation.is_signed_off &= changes.allowed_paths.is_empty();
    state.measurement = Measurement::default();
    if transition.is_stop_requested {
        return transition.push_steps([Step::RecordCycle { changes, is_measured: false }]);
    }
    transition.add_event(Event::Checking);
    transition
        .push_steps([Step::RunChecks(list_quick_criteria(&transition.state)), Step::EvaluateQuickChecks(changes)]);
}

/// A turn that was cut short before the agent did anything is not a cycle.
fn counts_as_cycle(state: &RunnerState, changes: &CycleChanges) -> bool {
    let Some(open_cycle) = &state.durable.open_cycle else { return false };
    let ending = get_ending(state);
    let is_billed = ending == CycleEnd::Capped || (ending == CycleEnd::Interrupted && state.config.has_reviewer());
    ending.counts_toward_stall()
        || !changes.is_empty()
        || open_cycle.has_question
        || !open_cycle.reverted_paths.is_empty()
        || (is_billed && state.turn_usage.is_prompt_delivered)
}

fn get_ending(state: &RunnerState) -> CycleEnd {
    state.durable.open_cycle.as_ref().and_then(|open_cycle| open_cycle.ending).unwrap_or(CycleEnd::Interrupted)
}

/// Runs every required check if the quick ones pass, or if the run would otherwise end without having tried them.
pub(super) fn evaluate_quick_checks(transition: &mut Transition, changes: CycleChanges) {
    let state = &transition.state;
    let caps = &state.config.caps;
    let stall_half_cycle_count = evaluate_progress(state, &changes).apply_to(state.totals.stall_half_cycle_count);
    let is_last_cycle = caps.is_stalled(stall_half_cycle_count)
        || state.get_cycle_number() >= caps.cycles
        || transition.find_reached_cap().is_some();
    let runs_all = is_last_cycle || are_passing(state, &list_quick_criteria(state));
    let criteria = if runs_all { list_required_criteria(state) } else { Vec::new() };
    transition.push_steps([Step::RunChecks(criteria), Step::RecordCycle { changes, is_measured: true }]);
}

fn is_new_state(state: &RunnerState, changes: &CycleChanges) -> bool {
    changes.state_fingerprint.as_ref().is_some_and(|fingerprint| !state.fingerprints.contains(fingerprint))
}

fn evaluate_progress(state: &RunnerState, changes: &CycleChanges) -> ProgressOutcome {
    let results = &state.measurement.results;
    // Tests that do better on the same files are flaky.
    let credible_results: Vec<_> =
        results.iter().filter(|result| !changes.is_empty() || result.measures.tests.is_none()).cloned().collect();
    let improvement = state.durable.evaluation.clone().record_results(&credible_results, is_new_state(state, changes));
    let novelty = Novelty {
        // With a reviewer, it is the reviewer who distinguishes new work from progress.
        is_new_state: is_new_state(state, changes) && !state.config.has_reviewer(),
        is_new_failure: !state
            .fingerprints
            .contains(&compute_failure_fingerprint(&list_quick_criteria(state), results)),
        has_metric: results.iter().any(|result| result.is_failure() && has_metric(&result.measures)),
    };
    classify_progress(improvement, get_ending(state).counts_toward_stall(), novelty)
}

/// Turns the open cycle into a finished one: its record, the totals and the stall count change in one transaction.
pub(super) fn record_cycle(transition: &mut Transition, changes: CycleChanges, is_measured: bool) {
    let state = &mut transition.state;
    let Some(open_cycle) = state.durable.open_cycle.clone() else { return };
    let mut progress = ProgressOutcome::Uncounted;
    if is_measured {
        progress = evaluate_progress(state, &changes);
        record_measurement(state, is_new_state(state, &changes));
    } else {
        state.measurement = Measurement::default();
    }
    let measurement = std::mem::take(&mut state.measurement);
    let cycle = Cycle {
        number: state.get_cycle_number(),
        started_at: open_cycle.started_at,
        ended_at: transition.now,
        task: state.get_active_task_id(),
        ending: get_ending(state),
        final_message: open_cycle.final_message,
        session: state.turn_usage.session.clone(),
        usage: state.turn_usage.usage,
        usd: state.turn_usage.usd,
        working_ms: state.turn_usage.working_ms,
        checking_ms: measurement.duration_ms,
        before: state.durable.latest_snapshot.clone(),
        after: changes.snapshot.clone(),
        commit: None,
        changed_file_count: changes.allowed_paths.len() as u32,
        disallowed_paths: changes.disallowed_paths.iter().take(MAX_DISALLOWED_PATH_COUNT).cloned().collect(),
        reverted_paths: open_cycle.reverted_paths,
        checks: measurement.results,
        progress,
    };
    // An interrupted agent may not have read its prompt.
    if cycle.ending != CycleEnd::Interrupted {
        let messages = &mut state.durable.pending_prompt_messages;
        messages.drain(..open_cycle.sent_message_count.min(messages.len()));
    }
    if !changes.disallowed_paths.is_empty() {
        transition.report_failure(msg!("run-outside", paths = format_path_list(&changes.disallowed_paths)));
    }
    report_ending(transition, &cycle);
    append_cycle_notes(transition, &cycle);

    let failure_fingerprint = compute_failure_fingerprint(&list_quick_criteria(&transition.state), &cycle.checks);
    for fingerprint in changes.state_fingerprint.into_iter().chain([failure_fingerprint]) {
        transition.add_fingerprint(fingerprint);
    }
    let body = transition.render(&cycle.progress.describe());
    let RunnerState { durable, totals, .. } = &mut transition.state;
    totals.cycles = cycle.number;
    totals.stall_half_cycle_count = cycle.progress.apply_to(totals.stall_half_cycle_count);
    durable.evaluation.has_unsent_input = false;
    durable.evaluation.is_review_due = true;
    durable.evaluation.is_last_cycle_unchanged = changes.allowed_paths.is_empty();
    durable.open_cycle = None;
    durable.latest_snapshot = changes.snapshot;
    durable.accepted_snapshot = changes.accepted_snapshot;
    let subject = format!("cycle {}", cycle.number);
    durable.pending_checkpoint =
        Some(PendingCheckpoint { cycle: Some(cycle.number), paths: changes.allowed_paths, subject, body });
    transition.write_ledger(LedgerWrite::AddCycle(Box::new(cycle)));
    transition.push_steps([Step::WriteCheckpoint]);
}

fn report_ending(transition: &mut Transition, cycle: &Cycle) {
    if cycle.ending != CycleEnd::Completed {
        transition.queue_prompt_message(&msg!("run-last-cycle", how = cycle.ending.describe()));
        transition.add_event(Event::from_warning(cycle.ending.describe()));
    }
    if cycle.ending == CycleEnd::Failed && !cycle.final_message.trim().is_empty() {
        transition.add_event(Event::from_info(Message::verbatim(cycle.final_message.trim())));
    }
}

fn append_cycle_notes(transition: &mut Transition, cycle: &Cycle) {
    let join_parts = |parts: Vec<String>| Message::verbatim(parts.join(" · "));
    let mut summary: Vec<String> = cycle.task.iter().map(ToString::to_string).collect();
    summary.push(transition.render(&cycle.progress.describe()));
    summary.extend(Some(cycle.format_checks(transition.state.config.goal.lang)).filter(|checks| !checks.is_empty()));
    summary.push(transition.render(&msg!("run-files-changed", count = cycle.changed_file_count)));
    transition.append_note(NoteFile::Progress, &join_parts(summary));

    let ending = (cycle.ending != CycleEnd::Completed).then(|| transition.render(&cycle.ending.describe()));
    let failed = cycle.checks.iter().filter(|result| result.is_failure() && !cycle.progress.is_progress());
    let reasons = failed
        .filter_map(|result| Some(format!("{}: {}", result.get_label(), transition.render(result.reasons.first()?))));
    let failures: Vec<_> = ending.into_iter().chain(reasons.take(MAX_NOTED_FAILURE_COUNT)).collect();
    if !failures.is_empty() {
        transition.append_note(NoteFile::Failures, &join_parts(failures));
    }
}

pub(super) fn handle_checkpoint(transition: &mut Transition, snapshot: Snapshot, commit: Option<CommitId>) {
    transition.state.durable.latest_snapshot = snapshot;
    let Some(cycle) = transition.state.durable.pending_checkpoint.take().and_then(|checkpoint| checkpoint.cycle) else {
        return;
    };
    if let Some(commit) = commit {
        transition.write_ledger(LedgerWrite::SetCycleCommit { cycle, commit });
    }
    transition.add_event(Event::CycleEnded);
}

//! The transitions of a queue: selecting a task, closing it on evidence, and blocking it.

use std::sync::Arc;

use longrun_goal::TaskStatus;
use longrun_text::{Lang, msg};

use super::criteria::{list_sign_off_lines, list_undecided_criteria};
use super::durable::{ActiveTask, PendingCheckpoint};
use super::effect::{LedgerWrite, NoteFile};
use super::input::{ProofOutcome, TaskSync};
use super::step::Step;
use super::transition::Transition;
use crate::backlog::{Backlog, TaskUpdate};
use crate::check::CheckResult;
use crate::event::{Event, Severity};
use crate::gate::{GateFilter, GateSubject};
use crate::ids::TaskId;
use crate::path::{ProjectPath, format_path_list};
use crate::snapshot::Snapshot;
use crate::status::Cause;

/// A task that stalls this many times is blocked.
const MAX_TASK_ATTEMPT_COUNT: u32 = 2;
/// The length of the last output line that a task's evidence quotes.
const MAX_EVIDENCE_CHARS: usize = 120;

/// Stores `backlog`, and discards the baseline of each task whose text has changed.
pub(super) fn replace_backlog(transition: &mut Transition, backlog: Arc<Backlog>) {
    let old_backlog = transition.state.backlog.replace(backlog.clone());
    if let Some(old_backlog) = old_backlog.filter(|old_backlog| !Arc::ptr_eq(old_backlog, &backlog)) {
        discard_task_baselines(transition, &backlog.list_edited_tasks(&old_backlog));
    }
}

fn discard_task_baselines(transition: &mut Transition, tasks: &[TaskId]) {
    if !tasks.is_empty() {
        let is_edited = |result: &CheckResult| tasks.iter().any(|task| task.owns_criterion(&result.id));
        Arc::make_mut(&mut transition.state.baseline).retain(|result| !is_edited(result));
        transition.write_ledger(LedgerWrite::SetBaseline(transition.state.baseline.clone()));
        transition.state.durable.evaluation.invalidate_results();
    }
}

pub(super) fn handle_task_sync(transition: &mut Transition, sync: TaskSync) {
    let TaskSync { backlog, edited_tasks, rejected_edits } = sync;
    discard_task_baselines(transition, &edited_tasks);
    if !rejected_edits.tampered.is_empty() {
        transition.report_failure(msg!("queue-tampered", tasks = format_path_list(&rejected_edits.tampered)));
    }
    if !rejected_edits.marked_done.is_empty() {
        transition
            .queue_prompt_message(&msg!("queue-marked-done", tasks = format_path_list(&rejected_edits.marked_done)));
    }
    if let Some(task) = &mut transition.state.durable.active_task {
        task.is_blocked_by_agent |= rejected_edits.marked_blocked.contains(&task.id);
    }
    let mut proposals = Vec::new();
    for task in backlog.tasks.iter().filter(|task| task.status == TaskStatus::Proposed) {
        transition.open_gate(GateSubject::Task {
            task: task.id.clone(),
            title: task.title.clone(),
            text: task.text.clone(),
        });
        proposals.push(task.id.clone());
    }
    transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::ProposalsExcept(proposals)));
    replace_backlog(transition, backlog);
}

/// Makes the next task of `backlog` the active one, or the goal itself the current work if there is none.
pub(super) fn select_task(transition: &mut Transition, backlog: &Backlog) {
    let next_task = backlog.select_next_task();
    if let Some(task) = next_task.filter(|task| task.status == TaskStatus::Open) {
        transition.update_task(&task.id, TaskUpdate::Start);
    }
    let state = &mut transition.state;
    if next_task.map(|task| &task.id) == state.durable.active_task.as_ref().map(|task| &task.id) {
        return;
    }
    state.durable.active_task = next_task.map(|task| ActiveTask {
        id: task.id.clone(),
        base_snapshot: state.durable.latest_snapshot.clone(),
        base_cycle_count: state.totals.cycles,
        is_blocked_by_agent: false,
        is_rollback_pending: false,
    });
    state.totals.stall_half_cycle_count = 0;
    state.durable.conversation = None;
    state.durable.evaluation.invalidate_results();
    state.durable.evaluation.is_review_due = next_task.is_none();
    if let Some(task) = next_task {
        transition.add_event(Event::from_info(msg!("queue-taken", task = &task.id, title = &task.title)));
    }
}

/// Closes the active task, whose proof has passed, or asks the user about its undecided criteria.
pub(super) fn close_task(transition: &mut Transition, proof: &ProofOutcome) {
    let state = &transition.state;
    let Some(task) = state.get_active_task_id() else { return };
    let commit = proof.head.as_ref().unwrap_or(&state.durable.accepted_snapshot.commit);
    let lines = list_sign_off_lines(state);
    let mut evidence = vec![format!("commit {}", commit.abbreviate())];
    evidence.extend(proof.results.iter().map(|result| format_evidence(result, state.config.goal.lang)));
    if list_undecided_criteria(state).len() > lines.len() {
        evidence.push(transition.render(&msg!("queue-reviewed")));
    }
    let evidence = evidence.join("; ");
    if lines.is_empty() {
        transition.update_task(&task, TaskUpdate::Close { evidence });
        report_closed_task(transition, &task);
    } else {
        transition.update_task(&task, TaskUpdate::AwaitSignOff { evidence });
        transition.open_gate(GateSubject::SignOff { task: Some(task), lines });
    }
}

fn format_evidence(result: &CheckResult, lang: Lang) -> String {
    let last_line = result.tail.trim_end().lines().last().unwrap_or_default();
    let last_line: String = last_line.chars().take(MAX_EVIDENCE_CHARS).collect();
    format!("{} {last_line}", result.describe().render(lang)).trim_end().to_owned()
}

pub(super) fn report_closed_task(transition: &mut Transition, task: &TaskId) {
    let message = msg!("queue-closed", task = task);
    transition.append_note(NoteFile::Progress, &message);
    transition.add_event(Event::Notice { severity: Severity::Success, message });
}

/// Handles an active task that has stalled, or that the agent has marked blocked.
pub(super) fn record_task_failure(transition: &mut Transition) {
    let attempt_count = transition.state.get_active_task().map_or(0, |task| task.failed_attempt_count) + 1;
    let Some(task) = &mut transition.state.durable.active_task else { return };
    transition.state.totals.stall_half_cycle_count = 0;
    task.is_blocked_by_agent = false;
    if attempt_count >= MAX_TASK_ATTEMPT_COUNT {
        task.is_rollback_pending = true;
        return transition.push_steps([Step::RollBackTask]);
    }
    let id = task.id.clone();
    transition.report_failure(msg!("queue-blocked-once", task = &id));
    transition.update_task(&id, TaskUpdate::RecordFailedAttempt);
}

pub(super) fn handle_rollback(
    transition: &mut Transition,
    mut paths: Vec<ProjectPath>,
    latest_snapshot: Snapshot,
    accepted_snapshot: Snapshot,
) {
    let durable = &mut transition.state.durable;
    let Some(task) = &mut durable.active_task else { return };
    task.is_rollback_pending = false;
    let id = task.id.clone();
    let backup = std::mem::replace(&mut durable.latest_snapshot, latest_snapshot);
    durable.accepted_snapshot = accepted_snapshot;
    durable.evaluation.invalidate_results();
    let reason = msg!("queue-put-aside", task = &id, count = paths.len(), kept = backup.commit.abbreviate());
    let evidence = transition.render(&reason);
    transition.report_failure(reason);
    transition.update_task(&id, TaskUpdate::Block { evidence: evidence.clone() });
    paths.retain(|path| transition.state.config.is_allowed(path));
    let subject = format!("task {id} blocked");
    transition.state.durable.pending_checkpoint =
        Some(PendingCheckpoint { cycle: None, paths, subject, body: evidence });
    transition.push_steps([Step::WriteCheckpoint]);
}

pub(super) fn block_on_tasks(transition: &mut Transition) {
    let backlog = transition.state.backlog.clone().unwrap_or_default();
    let ids: Vec<_> = backlog.iter_unfinished().map(|task| &task.id).collect();
    let reason = if backlog.iter_unfinished().all(|task| task.status == TaskStatus::Open) {
        msg!("queue-unreachable", tasks = format_path_list(&ids))
    } else {
        msg!("queue-stuck", count = ids.len(), tasks = format_path_list(&ids))
    };
    transition.block_run(Cause::Tasks, reason);
}

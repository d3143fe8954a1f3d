//! Reverts what a run has changed since a cycle, and keeps the user's changes. History is never rewritten: a
//! rewind is one more commit.

use std::collections::{BTreeMap, HashSet};

use longrun_git::{Change, Snapshots};
use longrun_goal::TaskStatus;
use longrun_model::{
    CommitId, GateFilter, HistoryPosition, PendingRewindCommit, ProjectPath, QueuedTask, RewindRecord, Run, Snapshot,
    TaskId, TaskUpdate,
};
use longrun_runner::rewind::finish_rewind;
use longrun_text::{Result, msg};
use serde::{Deserialize, Serialize};

use super::checkout::{
    check_branch, has_closed_workspace, lock_shared_checkout, reopen_workspace, stop_with_notice, withdraw_proof,
};
use super::lock_inactive_run;
use super::timeline::Timeline;
use crate::Service;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RewindPreview {
    pub changes: Vec<Change>,
    /// The files that stay as they are: the user has changed the same lines, or the old version was pruned.
    pub kept_paths: Vec<ProjectPath>,
    pub reopened_tasks: Vec<TaskId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Rewind {
    #[serde(flatten)]
    pub preview: RewindPreview,
    /// The files as they were before the rewind.
    pub backup_snapshot: Snapshot,
    pub commit: Option<CommitId>,
}

/// Whether the run has a rewind that has not been undone.
pub fn can_undo_rewind(service: &Service, run: &Run) -> Result<bool> {
    Ok(HistoryPosition::before_last_rewind(&service.ledger.list_rewinds(run.id)?).is_some())
}

/// Lists what [`rewind_run`] would change.
pub fn preview_rewind(service: &Service, run: &Run, number: Option<u32>) -> Result<RewindPreview> {
    let _lock = lock_inactive_run(service, run)?;
    let timeline = Timeline::load(service, run)?;
    let target = timeline.find_position(number)?;
    let snapshots = service.open_snapshots(run)?;
    check_branch(service, run, &snapshots)?;
    let stored_files = if has_closed_workspace(service, run)? {
        service.ledger.find_pending_rewind(run.id)?.or(Some(timeline.durable.latest_snapshot.clone()))
    } else {
        None
    };
    Ok(plan_rewind(run, &snapshots, &timeline, target, number.is_none(), stored_files)?.0)
}

/// Returns the files to the end of the cycle `number`. With `None`, it returns them to the point before the last
/// rewind that has not been undone.
pub fn rewind_run(service: &Service, run: &Run, number: Option<u32>) -> Result<Rewind> {
    let _lock = lock_inactive_run(service, run)?;
    Timeline::load(service, run)?.find_position(number)?;
    let run = &reopen_workspace(service, run)?;
    let snapshots = service.open_snapshots(run)?;
    check_branch(service, run, &snapshots)?;
    let _checkout_lock = lock_shared_checkout(service, run, &snapshots)?;
    let last_rewind = service.ledger.list_rewinds(run.id)?.pop().filter(|rewind| rewind.pending_commit.is_some());
    let was_interrupted = last_rewind.is_some();
    let commit = finish_rewind(service, run)?;
    let reason = number.map_or_else(|| msg!("history-rewind-undone"), |number| msg!("history-rewound", cycle = number));
    // Repeating an interrupted undo must not undo a second rewind.
    if let Some(RewindRecord { is_undo: true, before, after: Some(after), .. }) =
        last_rewind.filter(|_| number.is_none())
    {
        stop_with_notice(service, run, reason)?;
        let changes = snapshots.list_changes(&before, &after)?;
        let preview = RewindPreview { changes, kept_paths: Vec::new(), reopened_tasks: Vec::new() };
        return Ok(Rewind { preview, backup_snapshot: before, commit });
    }

    let timeline = Timeline::load(service, run)?;
    let target = timeline.find_position(number)?;
    let (preview, mut record) = plan_rewind(run, &snapshots, &timeline, target, number.is_none(), None)?;
    if !record.is_undo && preview.changes.is_empty() && preview.reopened_tasks.is_empty() {
        if was_interrupted {
            stop_with_notice(service, run, reason)?;
        }
        return Ok(Rewind { preview, backup_snapshot: record.before, commit });
    }
    record.pending_commit = Some(PendingRewindCommit {
        branch: snapshots.repo().get_current_branch()?,
        paths: select_committed_paths(&snapshots, &timeline, &record, &preview.changes)?,
        message: format!("{}: {}", run.title, reason.to_string().trim_end_matches('.')),
    });
    service.ledger.with_transaction(|| {
        store_rewind(service, run, &timeline, &record, &preview)?;
        withdraw_proof(service, run, msg!("history-rewind-unfinished"))
    })?;
    let commit = finish_rewind(service, run)?;
    stop_with_notice(service, run, reason)?;
    Ok(Rewind { commit, preview, backup_snapshot: record.before })
}

/// `stored_files` replaces the working tree, for a run whose workspace has been removed.
fn plan_rewind(
    run: &Run,
    snapshots: &Snapshots,
    timeline: &Timeline,
    target: HistoryPosition,
    is_undo: bool,
    stored_files: Option<Snapshot>,
) -> Result<(RewindPreview, RewindRecord)> {
    let read_files = |ignored_paths: &[ProjectPath]| {
        stored_files.clone().map_or_else(|| snapshots.take_snapshot_with_ignored("before-rewind", ignored_paths), Ok)
    };
    let current = read_files(&[])?;
    let unrecorded_work = timeline.find_unrecorded_work(snapshots, &current)?;
    let mut transitions = timeline.list_transitions(snapshots, target, is_undo, &current)?;
    transitions.extend(unrecorded_work.clone());
    let change_set = snapshots.collect_changes(&transitions, |path| is_rewound_path(run, path))?;
    // A file that the rewind brings back may now exist as an ignored one.
    let before = read_files(&snapshots.list_change_set_paths(&change_set))?;
    let plan = snapshots.plan_revert(&before, &change_set)?;

    let lost_tasks = timeline.list_lost_tasks(target);
    let preview = RewindPreview {
        changes: snapshots.list_changes(&before, &plan.result)?,
        kept_paths: plan.kept_paths,
        reopened_tasks: lost_tasks.iter().map(|task| task.id.clone()).collect(),
    };
    let done_tasks = lost_tasks.iter().filter(|task| task.status == TaskStatus::Done);
    let record = RewindRecord {
        cycle_count: timeline.get_current_position().cycle_count,
        target,
        is_undo,
        unrecorded_work,
        head: snapshots.get_parent_commit(&before)?,
        before,
        after: Some(plan.result),
        merged_paths: plan.merged_paths,
        reopened_tasks: done_tasks.map(|&task| task.clone()).collect(),
        pending_commit: None,
    };
    Ok((preview, record))
}

/// Leaves out the goal, the append-only notes, other runs and anything outside the project. `state.md` and `plan.md`
/// describe the files, so they are rewound with them.
fn is_rewound_path(run: &Run, path: &ProjectPath) -> bool {
    let run_directory = run.get_relative_directory();
    ["state.md", "plan.md"].iter().any(|name| run_directory.join(name) == *path)
        || !(path.is_outside_project() || path.is_within("longrun") || path.is_within(&run_directory))
}

/// A file that is uncommitted now, or that was uncommitted at the target, stays uncommitted.
fn select_committed_paths(
    snapshots: &Snapshots,
    timeline: &Timeline,
    record: &RewindRecord,
    changes: &[Change],
) -> Result<Vec<ProjectPath>> {
    let Some(target_paths) = timeline.list_uncommitted_paths(snapshots, record.target, record.is_undo)? else {
        return Ok(Vec::new());
    };
    let uncommitted_paths: HashSet<_> = snapshots.list_uncommitted_paths()?.into_iter().chain(target_paths).collect();
    Ok(changes.iter().map(|change| change.path.clone()).filter(|path| !uncommitted_paths.contains(path)).collect())
}

/// Stores `record`, and makes the tasks and the check results those of its target.
fn store_rewind(
    service: &Service,
    run: &Run,
    timeline: &Timeline,
    record: &RewindRecord,
    preview: &RewindPreview,
) -> Result<()> {
    let ledger = &service.ledger;
    ledger.put_rewind(run.id, timeline.rewinds.len(), record)?;
    ledger.set_pending_rewind(run.id, record.after.as_ref().unwrap_or(&record.before))?;
    for task_id in &preview.reopened_tasks {
        ledger.update_task(run.id, task_id, &TaskUpdate::Reopen)?;
        ledger.withdraw_gates(run.id, &GateFilter::Task(task_id.clone()))?;
    }
    // If a file could not return, the tasks stay open and are proved again.
    if record.is_undo && preview.kept_paths.is_empty() {
        let reopened_tasks = &timeline.rewinds[record.target.rewind_count].reopened_tasks;
        let is_unedited = |done: &&QueuedTask| {
            timeline.tasks.iter().any(|task| task.id == done.id && task.parse_criteria() == done.parse_criteria())
        };
        for task in reopened_tasks.iter().filter(is_unedited) {
            ledger.update_task(run.id, &task.id, &TaskUpdate::Close { evidence: task.evidence.clone() })?;
        }
    }

    let last_number = record.target.list_effective_cycles(&timeline.rewinds).pop_last().unwrap_or(0);
    let checks = &timeline.cycles[last_number as usize].checks;
    let results: BTreeMap<_, _> = checks.iter().map(|result| (result.id.clone(), result.clone())).collect();
    let criteria = ledger.find_effective_config(run.id)?.map(|config| config.criteria).unwrap_or_default();
    let counted_criteria = criteria.iter().filter(|criterion| criterion.id != "quick" && criterion.is_runnable());
    let passing =
        counted_criteria.filter_map(|criterion| results.get(&criterion.id)).filter(|result| !result.is_failure());
    let mut totals = ledger.get_run(run.id)?.totals;
    totals.passing_count = passing.count() as u32;
    ledger.set_totals(run.id, &totals)?;

    let mut durable = timeline.durable.clone();
    durable.evaluation.latest_results = results;
    durable.active_task = None;
    durable.open_cycle = None;
    durable.pending_rebase = None;
    ledger.set_runner_state(run.id, &durable, &ledger.list_pending_effects(run.id)?)
}

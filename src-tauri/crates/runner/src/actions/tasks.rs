//! Reads the task files for the current edit owner, and rolls back a blocked task.

use std::collections::BTreeSet;
use std::sync::Arc;

use longrun_goal::Task;
use longrun_model::machine::{ActionResult, EditOwner, RunnerState, TaskSync};
use longrun_model::{ProjectPath, RejectedTaskEdits, TaskEditor};
use longrun_text::{Error, Result};

use crate::context::RunContext;
use crate::task_files::{get_tasks_directory, sync_backlog};

/// Returns `None` for a run that is no queue. Only the user can turn a run into one.
pub(super) fn sync_tasks(context: &mut RunContext, state: &RunnerState) -> Result<Option<TaskSync>> {
    let ledger = context.ledger;
    let run_id = context.run.id;
    let stored_backlog = context.backlog_cache.get_backlog(ledger, run_id)?;
    let old_backlog = match state.backlog.clone().or(stored_backlog) {
        Some(backlog) => backlog,
        None if !get_tasks_directory(&context.run).is_dir() || ledger.is_tasks_directory_ignored(run_id)? => {
            return Ok(None);
        }
        None if state.durable.edit_owner == EditOwner::Agent => {
            return ledger.ignore_tasks_directory(run_id).map(|()| None);
        }
        None => Arc::default(),
    };
    let rejected_edits = if context.backlog_cache.matches_task_files(&context.run) {
        RejectedTaskEdits::default()
    } else {
        reconcile_tasks(context, state)?
    };
    let backlog = context.backlog_cache.get_backlog(ledger, run_id)?.unwrap_or_default();
    let edited_tasks = backlog.list_edited_tasks(&old_backlog);
    Ok(Some(TaskSync { backlog, edited_tasks, rejected_edits }))
}

fn reconcile_tasks(context: &RunContext, state: &RunnerState) -> Result<RejectedTaskEdits> {
    let rules = context.config.build_gate_rules(context.installation, context.run.get_working_project());
    // Longrun runs a task's checks itself, so a check that the agent wrote must not bypass a gate.
    let is_ungated = |task: &Task| {
        task.criteria.iter().flat_map(|criterion| &criterion.checks).all(|check| {
            let cwd = context.run.get_working_project().to_owned();
            let action = longrun_shell::Action::Shell { command: check.command.clone(), cwd };
            rules.find_match(&action, |path| longrun_host::fs::read_text(path).ok()).is_none()
        })
    };
    let editor = match state.durable.edit_owner {
        EditOwner::User => TaskEditor::User,
        EditOwner::Agent => {
            TaskEditor::Agent { max_task_count: context.ledger.get_settings()?.agent_tasks, is_ungated: &is_ungated }
        }
    };
    sync_backlog(context.ledger, &context.run, editor, |_, rejected_edits| Ok(rejected_edits))
}

/// Restores only files that changed during a cycle of the task, and never one that the user has edited since.
pub(super) fn roll_back_task(context: &RunContext, state: &RunnerState) -> Result<ActionResult> {
    let task = state.durable.active_task.as_ref().ok_or_else(|| Error::internal("RollBackTask has no active task"))?;
    roll_back_cycles(context, state, &task.base_snapshot, task.base_cycle_count)
}

/// Restores to `base_snapshot` the files that changed in a cycle after the first `base_cycle_count`.
pub(super) fn roll_back_cycles(
    context: &RunContext,
    state: &RunnerState,
    base_snapshot: &longrun_model::Snapshot,
    base_cycle_count: u32,
) -> Result<ActionResult> {
    let snapshots = &context.snapshots;
    let durable = &state.durable;
    let mut agent_paths = BTreeSet::new();
    for cycle in context.ledger.list_cycles(context.run.id, base_cycle_count + 1)? {
        agent_paths.extend(snapshots.list_changes(&cycle.before, &cycle.after)?.into_iter().map(|change| change.path));
    }
    let changed_paths =
        snapshots.list_changes(base_snapshot, &durable.latest_snapshot)?.into_iter().map(|change| change.path);
    let paths: Vec<_> =
        changed_paths.filter(|path| agent_paths.contains(path) && !state.config.is_run_file(path)).collect();
    snapshots.restore_files(base_snapshot, &paths)?;
    let latest_snapshot = snapshots.take_snapshot("rolled-back")?;
    let is_allowed = |path: &ProjectPath| state.config.is_allowed(path);
    let accepted_snapshot =
        snapshots.apply_filtered_changes(&durable.accepted_snapshot, &latest_snapshot, is_allowed)?;
    Ok(ActionResult::RolledBack { paths, latest_snapshot, accepted_snapshot })
}

//! Collects what a cycle left in the project, and commits it.

use std::collections::HashSet;
use std::time::Duration;

use longrun_git::{Change, ChangeKind};
use longrun_model::machine::{ActionResult, CycleChanges, PendingCheckpoint, RunnerState, compute_state_fingerprint};
use longrun_model::{Event, ProjectPath, STATE_FILES, Snapshot, format_path_list};
use longrun_text::{Result, msg};

use super::in_place::save_overwritten_edits;
use crate::context::RunContext;
use crate::notes;
use crate::secrets::{list_withheld_paths, redact_run_file};

const MAX_LEDGER_BACKUP_AGE: Duration = Duration::from_secs(300);

pub(super) fn collect_question(context: &RunContext) -> Result<Option<String>> {
    let Some(question) = notes::read_question(&context.run)? else { return Ok(None) };
    if question.is_truncated {
        // The file is deleted next, so only this snapshot keeps all of it.
        context.snapshots.take_snapshot("question")?;
    }
    Ok(Some(question.text))
}

pub(super) fn collect_changes(context: &RunContext, state: &RunnerState) -> Result<CycleChanges> {
    let config = &state.config;
    let durable = &state.durable;
    let (snapshot, changes) = take_cycle_snapshot(context, state)?;
    prune_large_files(context, state, &snapshot)?;
    context.ledger.refresh_backup(MAX_LEDGER_BACKUP_AGE);
    let project_paths = changes.into_iter().map(|change| change.path).filter(|path| !config.is_run_file(path));
    let (allowed_paths, disallowed_paths): (Vec<_>, Vec<_>) = project_paths.partition(|path| config.is_allowed(path));
    if config.is_in_place {
        save_overwritten_edits(context, state, &snapshot, allowed_paths.iter().chain(&disallowed_paths))?;
    }
    let accepted_snapshot =
        if durable.accepted_snapshot.tree == durable.latest_snapshot.tree && disallowed_paths.is_empty() {
            snapshot.clone()
        } else {
            let is_allowed = |path: &ProjectPath| config.is_allowed(path);
            context.snapshots.apply_filtered_changes(&durable.accepted_snapshot, &snapshot, is_allowed)?
        };
    let mut state_fingerprint = None;
    if !allowed_paths.is_empty() {
        let mut run_changes = context.snapshots.list_changes(&durable.initial_snapshot, &snapshot)?;
        run_changes.retain(|change| !config.is_run_file(&change.path) && config.is_allowed(&change.path));
        let entries = run_changes.iter().map(|change| [change.path.as_str(), change.blob.as_str()]);
        state_fingerprint = Some(compute_state_fingerprint(entries));
    }
    Ok(CycleChanges { snapshot, accepted_snapshot, allowed_paths, disallowed_paths, state_fingerprint })
}

/// Bounds the history of the large files that change in every cycle, and reports each such file once.
fn prune_large_files(context: &RunContext, state: &RunnerState, snapshot: &Snapshot) -> Result<()> {
    let durable = &state.durable;
    let mut protected_snapshots = vec![snapshot, &durable.latest_snapshot, &durable.accepted_snapshot];
    protected_snapshots.extend(durable.active_task.as_ref().map(|task| &task.base_snapshot));
    let delivery = context.ledger.find_delivery(context.run.id)?;
    protected_snapshots.extend(delivery.iter().flat_map(|delivery| [&delivery.base.snapshot, &delivery.diff_base]));
    protected_snapshots.extend(durable.mutation_cycle.get_proved_work().map(|work| &work.snapshot));
    for file in context.snapshots.prune_large_files(&protected_snapshots)? {
        let message = msg!("git-large-file", path = file.path.as_str(), size = file.size >> 20);
        let event = Event::from_warning(message);
        context.add_event(state.get_cycle_number(), &event)?;
    }
    Ok(())
}

/// Takes the snapshot of the open cycle, after restoring any state file that the agent deleted.
fn take_cycle_snapshot(context: &RunContext, state: &RunnerState) -> Result<(Snapshot, Vec<Change>)> {
    let take_snapshot = || -> Result<_> {
        let snapshot = context.snapshots.take_snapshot(&format!("cycle-{}", state.get_cycle_number()))?;
        let changes = context.snapshots.list_changes(&state.durable.latest_snapshot, &snapshot)?;
        Ok((snapshot, changes))
    };
    let (snapshot, changes) = take_snapshot()?;
    let state_files = STATE_FILES.map(|name| state.config.run_directory.join(name));
    let deleted =
        changes.iter().filter(|change| change.kind == ChangeKind::Deleted && state_files.contains(&change.path));
    let deleted_paths: Vec<_> = deleted.map(|change| change.path.clone()).collect();
    if deleted_paths.is_empty() {
        return Ok((snapshot, changes));
    }
    context.snapshots.restore_files(&state.durable.latest_snapshot, &deleted_paths)?;
    take_snapshot()
}

/// Commits the current contents of the checkpoint's paths and the run directory, without secrets and the user's
/// uncommitted files.
pub(super) fn write_checkpoint(
    context: &RunContext,
    state: &RunnerState,
    checkpoint: PendingCheckpoint,
) -> Result<ActionResult> {
    let PendingCheckpoint { mut paths, subject, body, .. } = checkpoint;
    let snapshot = context.snapshots.take_snapshot(&format!("checkpoint-{subject}"))?;
    paths.retain(|path| !state.durable.user_modified_paths.contains(path));
    remove_withheld_paths(context, state, &snapshot, &mut paths)?;
    let mut redacted_files = Vec::new();
    // The run directory is untracked in the user's checkout, so committing it in a workspace would block a merge.
    if context.run.workspace.is_none() {
        for path in notes::list_run_files(&context.run) {
            let Some(content) = context.workspace.repo.read_working_content(&path)? else { continue };
            let Some(redacted) = redact_run_file(&path, content.clone()) else { continue };
            redacted_files.extend((redacted != content).then(|| (path.clone(), redacted)));
            paths.push(path);
        }
    }
    let message = format!("longrun: {}, {subject}\n\n{body}\n", context.run.get_name());
    let redacted_snapshot = context.snapshots.replace_contents(&snapshot, redacted_files)?;
    let commit =
        context.snapshots.create_checkpoint(&redacted_snapshot, &paths, &longrun_sessions::redact_secrets(&message))?;
    Ok(ActionResult::CheckpointWritten { snapshot, commit })
}

fn remove_withheld_paths(
    context: &RunContext,
    state: &RunnerState,
    snapshot: &Snapshot,
    paths: &mut Vec<ProjectPath>,
) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let changed_paths: HashSet<&ProjectPath> = paths.iter().collect();
    let mut changes = context.snapshots.list_changes(&state.durable.initial_snapshot, snapshot)?;
    changes.retain(|change| changed_paths.contains(&change.path));
    let withheld = list_withheld_paths(&context.snapshots, &state.durable, snapshot, &changes)?;
    let withheld_paths: Vec<ProjectPath> = withheld.into_iter().map(|(path, _)| path).collect();
    paths.retain(|path| !withheld_paths.contains(path));
    // The delivery of a workspace names them itself.
    if !withheld_paths.is_empty() && context.run.workspace.is_none() {
        let event = Event::from_warning(msg!("delivery-not-checkpointed", paths = format_path_list(&withheld_paths)));
        context.add_event(state.get_cycle_number(), &event)?;
    }
    Ok(())
}

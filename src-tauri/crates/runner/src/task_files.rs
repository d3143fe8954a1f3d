//! Keeps the files in `tasks/` and the backlog in the ledger in agreement.

use std::collections::HashSet;
use std::path::PathBuf;

use longrun_goal::TaskStatus;
use longrun_host::fs;
use longrun_model::machine::EditOwner;
use longrun_model::{
    Backlog, MAX_TASK_COUNT, QueuedTask, RejectedTaskEdits, Run, RunState, TaskEditor, TaskFiles, TaskId,
};
use longrun_store::Ledger;
use longrun_text::{AtPath, Result};

use crate::error::TaskError;
use crate::installation::Installation;
use crate::workspace_sync::sync_idle_run;

pub(crate) fn get_tasks_directory(run: &Run) -> PathBuf {
    run.get_working_directory().join("tasks")
}

fn get_task_path(run: &Run, id: &TaskId) -> PathBuf {
    get_tasks_directory(run).join(format!("{id}.md"))
}

/// Whether no runner is live or has crashed, so that every edit to the task files is the user's.
fn is_editable_by_user(installation: &Installation, run: &Run) -> bool {
    let state_record = installation.get_status(run).state_record;
    !state_record.has_runner() && state_record.state != RunState::Interrupted
}

/// Lists the run's tasks in the order of work, with the user's latest edits. It is empty for a run that is no queue.
pub fn list_tasks(installation: &Installation, run: &Run) -> Result<Vec<QueuedTask>> {
    let ledger = &installation.ledger;
    sync_idle_run(installation, run)?;
    let stored_backlog = ledger.find_backlog(run.id)?;
    let has_user_edits = match stored_backlog {
        Some(_) => is_editable_by_user(installation, run),
        None if ledger.is_tasks_directory_ignored(run.id)? => false,
        None => is_editable_by_user(installation, run) || ledger.find_cycle(run.id, 0)?.is_none(),
    };
    let mut backlog = stored_backlog.unwrap_or_default();
    if has_user_edits && let Some(files) = read_task_files(run)? {
        backlog.reconcile(&files, TaskEditor::User);
    }
    Ok(backlog.tasks)
}

/// Applies a change that the user has requested to the backlog and to the files.
pub fn edit_backlog<T>(
    installation: &Installation,
    run: &Run,
    update: impl FnOnce(&mut Backlog) -> Result<T>,
) -> Result<T> {
    let ledger = &installation.ledger;
    if is_editable_by_user(installation, run) {
        sync_idle_run(installation, run)?;
        let (value, removed_ids) = sync_backlog(ledger, run, TaskEditor::User, |backlog, _| {
            let mut removed_ids: HashSet<_> = backlog.tasks.iter().map(|task| task.id.clone()).collect();
            let value = update(backlog)?;
            backlog.tasks.iter().for_each(|task| _ = removed_ids.remove(&task.id));
            Ok((value, removed_ids))
        })?;
        removed_ids.iter().try_for_each(|id| remove_task_file(run, id))?;
        return sync_idle_run(installation, run).map(|()| value);
    }
    // The existing files may hold edits of the agent's, which only the runner reconciles. So only those of the tasks
    // that `update` changes are written.
    let (value, changed_tasks) = ledger.update_backlog(run.id, |backlog| {
        let mut old_texts: TaskFiles = backlog.tasks.iter().map(|task| (task.id.clone(), task.text.clone())).collect();
        let value = update(backlog)?;
        let mut changed_tasks = Vec::new();
        for task in backlog.tasks.iter_mut().filter(|task| old_texts.remove(&task.id).as_ref() != Some(&task.text)) {
            task.last_written_text.clear();
            changed_tasks.push(task.clone());
        }
        // The runner reads the files in a transaction too. A file that outlived this one would be a task of the agent's.
        old_texts.keys().try_for_each(|id| remove_task_file(run, id))?;
        Ok((value, changed_tasks))
    })?;
    changed_tasks.iter().try_for_each(|task| fs::write(&get_task_path(run, &task.id), task.render_text()))?;
    Ok(value)
}

/// Deletes the file in the user's project too, from where it would be copied to the workspace again.
fn remove_task_file(run: &Run, id: &TaskId) -> Result<()> {
    let paths = [get_task_path(run, id), run.directory.join(format!("tasks/{id}.md"))];
    paths.iter().try_for_each(|path| fs::ignore_not_found(std::fs::remove_file(path)).at(path))
}

/// Applies the edits that `editor` may have made to the files, then `update`, then renders the result to the files.
pub(crate) fn sync_backlog<T>(
    ledger: &Ledger,
    run: &Run,
    editor: TaskEditor,
    update: impl FnOnce(&mut Backlog, RejectedTaskEdits) -> Result<T>,
) -> Result<T> {
    let (value, stale_files) = ledger.update_backlog(run.id, |backlog| {
        let files = match read_task_files(run)? {
            Some(files) => files,
            // Reading a missing directory as empty would delete every task with its evidence.
            None if matches!(editor, TaskEditor::User) && !backlog.tasks.is_empty() => {
                return Err(TaskError::DirectoryMissing { path: get_tasks_directory(run) }.into());
            }
            None => TaskFiles::new(),
        };
        let rejected_edits = backlog.reconcile(&files, editor);
        let value = update(backlog, rejected_edits)?;
        Ok((value, backlog.render_task_files(&files)))
    })?;
    stale_files.iter().try_for_each(|(id, text)| fs::write(&get_task_path(run, id), text))?;
    Ok(value)
}

/// Renders one task to its file, after applying the edit that the file holds. No other task or file is read.
pub(crate) fn write_task_file(ledger: &Ledger, run: &Run, id: &TaskId, edit_owner: EditOwner) -> Result<()> {
    update_task_file(ledger, run, id, edit_owner, |_| {})
}

/// Sets a task's status and evidence in a run that has no agent, so that any edit to its file is the user's.
pub fn set_task_status(ledger: &Ledger, run: &Run, id: &TaskId, status: TaskStatus, evidence: &str) -> Result<()> {
    update_task_file(ledger, run, id, EditOwner::User, |task| {
        task.status = status;
        task.evidence = evidence.to_owned();
    })
}

fn update_task_file(
    ledger: &Ledger,
    run: &Run,
    id: &TaskId,
    edit_owner: EditOwner,
    update: impl FnOnce(&mut QueuedTask),
) -> Result<()> {
    let path = get_task_path(run, id);
    let is_user = edit_owner == EditOwner::User;
    let new_text = ledger.edit_task(run.id, id, |task| {
        let file_text = fs::read_optional(&path)?;
        // The next reconciliation removes a task whose file the user has deleted.
        let is_deleted = is_user && file_text.is_none();
        task.reconcile_file(file_text.as_deref(), is_user, &mut RejectedTaskEdits::default());
        update(task);
        Ok(task.render_file(file_text.as_deref()).filter(|_| !is_deleted))
    })?;
    new_text.flatten().map_or(Ok(()), |text| fs::write(&path, text))
}

/// Returns the task id in a file name of the form `NNN-slug.md`, which excludes a README.
pub(crate) fn parse_task_file_name(name: &str) -> Option<&str> {
    name.strip_suffix(".md").filter(|id| id.starts_with(|character: char| character.is_ascii_digit()))
}

/// Renames the file of a denied proposal, so that its text is kept and is no longer read as a task.
pub(crate) fn decline_task_file(run: &Run, id: &TaskId) -> Result<()> {
    let path = get_task_path(run, id);
    fs::ignore_not_found(std::fs::rename(&path, path.with_file_name(format!("declined-{id}.md")))).at(&path)
}

/// Reads each task file. Returns `None` if `tasks/` is not a directory.
fn read_task_files(run: &Run) -> Result<Option<TaskFiles>> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    let directory = get_tasks_directory(run);
    let entries = match std::fs::read_dir(&directory) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
        entries => entries.at(&directory)?,
    };
    let mut files = TaskFiles::new();
    for entry in entries {
        let entry = entry.at(&directory)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if let Some(id) = parse_task_file_name(&name) {
            files.extend(fs::read_optional(&entry.path())?.map(|text| (id.into(), text)));
        }
        if files.len() > MAX_TASK_COUNT {
            return Err(TaskError::TooManyTasks.into());
        }
    }
    Ok(Some(files))
}

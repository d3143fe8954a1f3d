//! What the user can do to a run's backlog. Selecting and closing tasks are transitions of the state machine.

use std::path::PathBuf;

use longrun_goal::{Task, TaskImport, TaskListError, TaskStatus, import_task_list};
use longrun_host::fs;
use longrun_model::{Backlog, GateFilter, MAX_TASK_COUNT, QueuedTask, Run, TaskEditor, TaskId, TaskUpdate};
use longrun_runner::TaskError;
use longrun_runner::task_files::{edit_backlog, list_tasks};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::control::reopen_run;
use crate::tracker_queue::refuse_tracker_queue;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TaskListSource {
    Text(String),
    File(PathBuf),
    /// The contents of a file on another machine.
    Contents {
        text: String,
        extension: String,
    },
}

impl TaskListSource {
    pub fn read_file(path: &std::path::Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::Contents { text: fs::read_text(path)?, extension })
    }
}

/// Returns the tasks that [`add_tasks`] would add, and the lines that it would skip.
pub fn preview_tasks(service: &Service, run: &Run, source: &TaskListSource) -> Result<TaskImport> {
    read_task_list(source, &list_tasks(service, run)?)
}

/// Adds the open tasks of a list. A live run reads them after its cycle.
pub fn add_tasks(service: &Service, run: &Run, source: &TaskListSource) -> Result<TaskImport> {
    refuse_tracker_queue(service, run)?;
    let import = edit_backlog(service, run, |backlog| {
        let import = read_task_list(source, &backlog.tasks)?;
        if import.tasks.is_empty() {
            return Err(TaskListError::Empty.into());
        }
        for task in &import.tasks {
            backlog.insert_task(&TaskId::new(&task.id), &task.text, TaskEditor::User);
        }
        Ok(import)
    })?;
    reopen_run(service, run).map(|()| import)
}

fn read_task_list(source: &TaskListSource, tasks: &[QueuedTask]) -> Result<TaskImport> {
    let existing_tasks: Vec<_> = tasks.iter().filter_map(|task| Some((task.id.get_number()?, &*task.title))).collect();
    let import = match source {
        TaskListSource::Text(text) => import_task_list(text, "", &existing_tasks)?,
        TaskListSource::File(path) => return read_task_list(&TaskListSource::read_file(path)?, tasks),
        TaskListSource::Contents { text, extension } => import_task_list(text, extension, &existing_tasks)?,
    };
    if tasks.len() + import.tasks.len() > MAX_TASK_COUNT {
        return Err(TaskError::TooManyTasks.into());
    }
    Ok(import)
}

/// Moves the named tasks to the front, in the given order. A name is a task's id or its number.
pub fn reorder_tasks(service: &Service, run: &Run, names: &[String]) -> Result<()> {
    edit_backlog(service, run, |backlog| {
        let ids = names.iter().map(|name| Ok(find_task(backlog, name)?.id.clone())).collect::<Result<Vec<_>>>()?;
        backlog.tasks.sort_by_cached_key(|task| ids.iter().position(|id| *id == task.id).unwrap_or(ids.len()));
        Ok(())
    })
}

/// Accepts a proposed task, or reopens a blocked or done one.
pub fn open_task(service: &Service, run: &Run, name: &str) -> Result<()> {
    edit_backlog(service, run, |backlog| {
        let task = find_task(backlog, name)?;
        if task.status != TaskStatus::Doing || task.awaiting_sign_off {
            task.apply_update(&TaskUpdate::Reopen);
        }
        service.ledger.withdraw_gates(run.id, &GateFilter::Task(task.id.clone()))
    })?;
    reopen_run(service, run)
}

/// Returns the text of the named task's file.
pub fn get_task_text(service: &Service, run: &Run, name: &str) -> Result<String> {
    let mut backlog = Backlog { tasks: list_tasks(service, run)?, ..Backlog::default() };
    Ok(find_task(&mut backlog, name)?.render_text())
}

/// Replaces the text of a task's file. A done task whose criteria change is opened again.
pub fn edit_task(service: &Service, run: &Run, name: &str, text: &str) -> Result<()> {
    if text.trim().is_empty() {
        return Err(TaskError::EmptyTask.into());
    }
    edit_backlog(service, run, |backlog| {
        let numbers: Vec<_> = backlog.tasks.iter().filter_map(|task| task.id.get_number()).collect();
        let task = find_idle_task(service, run, backlog, name)?;
        let is_unknown = |number: &u32| !numbers.contains(number) || task.id.get_number() == Some(*number);
        if let Some(number) = Task::parse(text).depends_on.into_iter().find(is_unknown) {
            return Err(TaskError::InvalidDependency { number }.into());
        }
        task.accept_user_edit(text);
        discard_task_records(service, run, &task.id)
    })
}

/// Deletes a task and its file. The tasks that depended on it no longer do.
pub fn remove_task(service: &Service, run: &Run, name: &str) -> Result<()> {
    refuse_tracker_queue(service, run)?;
    edit_backlog(service, run, |backlog| {
        let id = find_idle_task(service, run, backlog, name)?.id.clone();
        backlog.remove_task(&id);
        discard_task_records(service, run, &id)
    })
}

/// Withdraws the task's gates and deletes its baseline, which belong to its previous text.
fn discard_task_records(service: &Service, run: &Run, id: &TaskId) -> Result<()> {
    let mut baseline = service.ledger.get_baseline(run.id)?;
    baseline.retain(|result| !id.owns_criterion(&result.id));
    service.ledger.set_baseline(run.id, &baseline)?;
    service.ledger.withdraw_gates(run.id, &GateFilter::Task(id.clone()))
}

/// Like [`find_task`], but refuses the task on which an agent is working.
fn find_idle_task<'a>(
    service: &Service,
    run: &Run,
    backlog: &'a mut Backlog,
    name: &str,
) -> Result<&'a mut QueuedTask> {
    let task = find_task(backlog, name)?;
    if task.status == TaskStatus::Doing && !task.awaiting_sign_off && service.is_run_live(run) {
        return Err(TaskError::TaskInProgress { id: task.id.clone() }.into());
    }
    Ok(task)
}

fn find_task<'a>(backlog: &'a mut Backlog, name: &str) -> Result<&'a mut QueuedTask> {
    let number = name.parse().ok();
    let is_named = |task: &&mut QueuedTask| task.id == name || (number.is_some() && task.id.get_number() == number);
    Ok(backlog.tasks.iter_mut().find(is_named).ok_or_else(|| TaskError::UnknownTask { name: name.to_owned() })?)
}

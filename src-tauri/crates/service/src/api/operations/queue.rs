//! A run's tasks, and the line-up of whole runs.

use longrun_runner::task_files;

use crate::api::Progress;
use crate::api::types::*;
use crate::launcher::BackgroundCommand;
use crate::{control, lineup, queue, tracker_queue};

declare_operations! {
    Queue, call;

    ListTasks { run: RunRef } -> Vec<QueuedTask>
    where Anyone, route Query => call.with_run(run, |service, run| task_files::list_tasks(service, run));

    /// Reads a task list, and adds nothing.
    PreviewTasks { run: RunRef, source: TaskListSource } -> TaskImport
    where User, route Query => call.with_run(run, |service, run| queue::preview_tasks(service, run, &source));

    AddTasks { run: RunRef, source: TaskListSource } -> TaskImport
    where User, route Action => call.with_run(run, |service, run| queue::add_tasks(service, run, &source));

    /// Makes the open issues with a label the run's tasks, or changes the settings of an earlier import.
    /// Returns what it added, removed and omitted.
    ImportIssues { run: RunRef, import: IssueImport } -> Vec<Message>
    where User => call.with_run(run, |service, run| tracker_queue::import_issues(service, run, import));

    FindTrackerQueue { run: RunRef } -> Option<TrackerQueueView>
    where Anyone, route Absent => call.with_run(run, tracker_queue::find_tracker_queue);

    GetTaskText { run: RunRef, task: String } -> String
    where Anyone, route Query => call.with_run(run, |service, run| queue::get_task_text(service, run, &task));

    EditTask { run: RunRef, task: String, text: String } -> ()
    where User, route Action => call.with_run(run, |service, run| queue::edit_task(service, run, &task, &text));

    RemoveTask { run: RunRef, task: String } -> ()
    where User, route Action => call.with_run(run, |service, run| queue::remove_task(service, run, &task));

    /// Puts `tasks` first, each named by its id or its number.
    ReorderTasks { run: RunRef, tasks: Vec<String> } -> ()
    where User, route Action => call.with_run(run, |service, run| queue::reorder_tasks(service, run, &tasks));

    /// Accepts a proposed task, or reopens a blocked or finished one.
    OpenTask { run: RunRef, task: String } -> ()
    where User, route Action => call.with_run(run, |service, run| queue::open_task(service, run, &task));

    GetLineup {} -> Lineup
    where Anyone => lineup::get_lineup(call.open_service()?);

    /// Checks a run as [`StartRun`](crate::operations::StartRun) would, and puts it last in the line-up.
    AddToLineup { run: RunRef, options: Options, consent: Consent } -> ()
    where User, route Project => call.with_run(run, |service, run| lineup::add_run(service, run, options, &consent));

    RemoveFromLineup { run: RunRef } -> ()
    where User, route Mirror => call.with_run(run, |service, run| service.ledger.remove_from_lineup(run.id));

    /// Reorders or shortens the line-up.
    ReorderLineup { runs: Vec<RunId> } -> ()
    where User => lineup::reorder_runs(call.open_service()?, &runs);

    /// Names the hosts on which the line-up starts its runs, in order of preference. Empty means this machine.
    SetLineupHosts { hosts: Vec<String> } -> ()
    where User => lineup::set_hosts(call.open_service()?, &hosts);

    /// Works through the line-up in a process that outlives the caller.
    StartLineup {} -> ()
    where User => control::launch_in_background(call.open_service()?, BackgroundCommand::Lineup);

    /// Works through the line-up in this process. Cancelling stops the current run.
    ExecuteLineup {} -> ()
    where User => lineup::execute_lineup(call.open_service()?, call.get_cancel(), |status| {
        call.emit_progress(Progress::RunEnded(Box::new(status)));
    });
}

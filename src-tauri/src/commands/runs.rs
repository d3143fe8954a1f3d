//! Commands that show and control runs.

use std::path::PathBuf;

use longrun_service::operations::*;
use longrun_service::types::*;
use longrun_text::{Error, Result};
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_shell::ShellExt;

use crate::backend::run_blocking;

forward_commands! {
    custom: [start_demo, save_report, open_pull_request];

    open_directory(path: PathBuf) => OpenDirectory { path };
    list_runs() => ListRuns {};
    list_quotas() => ListQuotas { reads_logs: false };
    list_recent_runs(count: usize) => ListRecentRuns { count };
    get_run(run: RunId) => GetRunOverview { run: run.into() };
    get_run_options(run: RunId) => GetRunOptions { run: run.into() };
    get_defaults() => GetDefaults {};
    validate_options(options: Options) => ValidateOptions { options };
    list_events(run: RunId, count: u32) => ListEvents { run, count };
    list_state_files(run: RunId) => ListStateFiles { run: run.into() };
    read_state_file(run: RunId, name: String) => ReadStateFile { run: run.into(), name };
    build_report(run: RunId) => BuildReport { run: run.into(), lang: None };

    pause_run(run: RunId) => PauseRun { run: run.into() };
    resume_run(run: RunId) => ResumeRun { run: run.into(), consent: Consent::Stored };
    stop_run(run: RunId) => StopRun { run: run.into() };
    update_options(run: RunId, options: Options) => UpdateOptions {
        run: run.into(),
        // Only `adopt_session` records the consent to an adoption.
        options: Options { adopt: None, ..options },
    };
    send_note(run: RunId, text: String) => SendNote { run: run.into(), text };
    ask_question(job: String, run: RunId, question: String) => AskQuestion { run: run.into(), question } as job;
    list_open_gates() => ListOpenGates {};
    answer_gate(gate: GateId, choice: Choice, note: String) =>
        AnswerGate { gate, choice, note: Some(note), resume: Some(Consent::Stored) };

    list_cycle_rows(run: RunId, last: u32, count: u32) => ListCycleRows { run, last, count };
    get_cycle(run: RunId, number: u32) => GetCycle { run: run.into(), number };
    list_cycle_events(run: RunId, number: u32) => ListCycleEvents { run, number };
    list_changed_files(run: RunId, first: u32, last: u32) => ListChangedFiles { run: run.into(), first, last };
    get_file_diff(run: RunId, first: u32, last: u32, path: String) =>
        GetDiff { run: run.into(), first, last, paths: vec![path] };
    get_reverted_diff(run: RunId, snapshot: String, path: String) => GetRevertedDiff { run: run.into(), snapshot, path };
    preview_rewind(run: RunId, number: Option<u32>) => PreviewRewind { run: run.into(), number };
    rewind_run(run: RunId, number: u32) => RewindRun { run: run.into(), number };
    undo_rewind(run: RunId) => UndoRewind { run: run.into() };
    fork_run(run: RunId, number: u32) => ForkRun { run: run.into(), number };
    list_old_runs(days: u32) => ListOldRuns { days };
    remove_runs(job: String, runs: Vec<RunId>, is_forced: bool) =>
        RemoveRuns { runs: runs.into_iter().map(Into::into).collect(), is_forced } as job;
    relocate_run(run: RunId, project: PathBuf) => RelocateRun { run, project };

    get_changes_view(run: RunId) => GetChangesView { run: run.into() };
    list_file_changes(run: RunId, path: String) => ListFileChanges { run: run.into(), paths: vec![path] };
    add_line_comment(run: RunId, comment: LineComment) => AddLineComment { run: run.into(), comment };
    apply_run(run: RunId, options: ApplyOptions) => ApplyRun { run: run.into(), options, resume: Some(Consent::Stored) };
    undo_apply(run: RunId) => UndoApply { run: run.into() };
    publish_run(run: RunId) => PublishRun { run: run.into() };
    get_publication(run: RunId) => GetPublication { run: run.into() };
    find_publish_repository(run: RunId) => FindPublishRepository { run: run.into() };
    stop_following(run: RunId) => StopFollowing { run: run.into() };

    list_frozen_paths(run: RunId) => ListFrozenPaths { run: run.into() };
    release_path(run: RunId, path: String) => ReleasePath { run: run.into(), path };
    refreeze_path(run: RunId, path: String) => RefreezePath { run: run.into(), path };
    seal_run(job: String, run: RunId) => SealRun { run: run.into() } as job;
    list_reverted_edits(run: RunId) => ListRevertedEdits { run: run.into() };
    restore_edit(run: RunId, snapshot: String, path: String) =>
        RestoreEdits { run: run.into(), snapshot: Some(snapshot), paths: vec![path] };
    list_held_out_checks(run: RunId) => ListHeldOutChecks { run: run.into() };
    add_held_out_check(run: RunId, files: Option<PathBuf>, check: String) =>
        AddHeldOutCheck { run: run.into(), files, check };
    remove_held_out_check(run: RunId, check: String) => RemoveHeldOutCheck { run: run.into(), check };
    get_receipt(run: RunId) => GetReceipt { run: run.into() };
    verify_run(job: String, run: RunId) => VerifyRun { run: run.into() } as job;

    list_tasks(run: RunId) => ListTasks { run: run.into() };
    preview_tasks(run: RunId, source: TaskListSource) => PreviewTasks { run: run.into(), source };
    add_tasks(run: RunId, source: TaskListSource) => AddTasks { run: run.into(), source };
    import_issues(run: RunId, issue_import: IssueImport) => ImportIssues { run: run.into(), import: issue_import };
    find_tracker_queue(run: RunId) => FindTrackerQueue { run: run.into() };
    get_task_text(run: RunId, task: String) => GetTaskText { run: run.into(), task };
    edit_task(run: RunId, task: String, text: String) => EditTask { run: run.into(), task, text };
    remove_task(run: RunId, task: String) => RemoveTask { run: run.into(), task };
    reorder_tasks(run: RunId, tasks: Vec<String>) => ReorderTasks { run: run.into(), tasks };
    open_task(run: RunId, task: String) => OpenTask { run: run.into(), task };
    get_lineup() => GetLineup {};
    add_to_lineup(run: RunId) => AddToLineup { run: run.into(), options: Options::default(), consent: Consent::Stored };
    reorder_lineup(runs: Vec<RunId>) => ReorderLineup { runs };
    set_lineup_hosts(hosts: Vec<String>) => SetLineupHosts { hosts };
    start_lineup() => StartLineup {};

    get_review_register(run: RunId) => GetReviewRegister { run: run.into() };
    list_reviews(run: RunId) => ListReviews { run: run.into() };
    close_issue(run: RunId, issue: String) => CloseIssue { run: run.into(), issue };
}

#[tauri::command]
#[specta::specta]
async fn start_demo(app: AppHandle) -> Result<RunId> {
    run_blocking(&app, |client| {
        let run = client.call(CreateDemoRun { lang: None, is_paced: true })?;
        Ok(client.call(StartRun { run: run.id.into(), start: Consent::Stored.into() })?.id)
    })
    .await
}

/// Opens the run's pull request in the system's browser. The web view cannot choose the URL.
#[tauri::command]
#[specta::specta]
async fn open_pull_request(app: AppHandle, run: RunId) -> Result<()> {
    let view = run_blocking(&app, move |client| client.call(GetPublication { run: run.into() })).await?;
    let is_web_url = |url: &String| url.starts_with("https://") || url.starts_with("http://");
    let Some(url) = view.pull_request.map(|link| link.url).filter(is_web_url) else { return Ok(()) };
    #[allow(deprecated, reason = "its replacement is another plugin, and this is the only call")]
    app.shell().open(url, None).map_err(|error| Error::internal(&error).with_source(error))
}

/// Writes the report as one HTML file, at the path that the user picks in the system's dialog.
#[tauri::command]
#[specta::specta]
async fn save_report(window: WebviewWindow, run: RunId) -> Result<Option<PathBuf>> {
    let mut dialog = window.dialog().file().set_parent(&window).add_filter("HTML", &["html"]);
    if let Ok(home) = window.path().home_dir() {
        dialog = dialog.set_directory(home);
    }
    run_blocking(window.app_handle(), move |client| {
        let run_directory = client.call(RegisterRun { run: run.into() })?.directory;
        let file_name = format!("{}.html", run_directory.file_name().unwrap_or_default().display());
        let html_path = dialog.set_file_name(file_name).blocking_save_file().and_then(|path| path.into_path().ok());
        if html_path.is_some() {
            client.call(RenderReport { run: run.into(), lang: None, html_path: html_path.clone() })?;
        }
        Ok(html_path)
    })
    .await
}

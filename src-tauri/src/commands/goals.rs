//! Commands of the wizard and of the start preview.

use std::path::PathBuf;

use longrun_service::Progress;
use longrun_service::operations::*;
use longrun_service::types::*;
use longrun_text::{Lang, Result};
use tauri::{AppHandle, Emitter};

use crate::backend::{call_operation, get_client};

forward_commands! {
    custom: [assess_goal, rehearse_draft];

    create_bug_run(project: PathBuf, lang: Lang, report: String) =>
        CreateBugRun { project, slug: String::new(), lang, report, test_command: None };
    list_start_options() => ListStartOptions {};
    open_project_draft(project: PathBuf) => OpenProjectDraft { project, lang: None };
    open_run_draft(run_directory: PathBuf) => OpenRunDraft { run_directory };
    survey_project(project: PathBuf) => SurveyProject { project };
    preview_draft(draft: Draft) => PreviewDraft { draft };
    find_missing_locks(draft: Draft) => FindMissingLocks { draft };
    add_draft_locks(draft: Draft) => AddDraftLocks { draft };
    store_draft(draft: Draft) => StoreDraft { draft };
    discard_draft(draft: Draft) => DiscardDraft { draft };
    save_draft(draft: Draft) => SaveDraft { draft };
    edit_draft(draft: Draft, edit: DraftEdit) => EditDraft { draft, edit };
    list_issues(project: PathBuf, repository: Option<String>) => ListIssues { project, repository };
    apply_issue(draft: Draft, url: String) => ApplyIssue { draft, url };
    count_tests(job: String, draft: Draft, command: String) => CountTests { draft, command } as job;
    suggest_criteria(job: String, draft: Draft) => SuggestCriteria { draft } as job;
    write_tests(job: String, draft: Draft) => WriteTests { draft } as job;

    get_start_preview(run: PathBuf, options: Options) => GetStartPreview { run: run.into(), options };
    check_agent_readiness(run: RunId, options: Options, in_project: bool) =>
        CheckAgentReadiness { run: run.into(), options, in_project };
    find_sandbox_failure(run: RunId, options: Options) => FindSandboxFailure { run: run.into(), options };
    add_locks(run: RunId) => AddLocks { run: run.into() };
    start_run(run: RunId, options: Options, confirmed_permissions: Vec<String>) => StartRun {
        run: run.into(),
        start: StartParameters { options, no_wait: false, consent: Consent::Previewed { confirmed_permissions } },
    };
    line_up_run(run: RunId, options: Options, confirmed_permissions: Vec<String>) =>
        AddToLineup { run: run.into(), options, consent: Consent::Previewed { confirmed_permissions } };
}

/// Called at every keystroke. It is synchronous, because it takes less time than a change of thread.
#[tauri::command]
#[specta::specta]
fn assess_goal(app: AppHandle, document: GoalDocument) -> Result<GoalAssessment> {
    get_client(&app).call(AssessGoal { document })
}

#[tauri::command]
#[specta::specta]
async fn rehearse_draft(app: AppHandle, job: String, draft: Draft) -> Result<Draft> {
    let emitter = app.clone();
    let on_progress = move |progress| {
        if let Progress::Rehearsal(progress) = progress {
            let _ = emitter.emit("rehearsal-progress", progress);
        }
    };
    call_operation(&app, RehearseDraft { draft }, Some(job), on_progress).await
}

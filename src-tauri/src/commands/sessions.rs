//! Commands that measure, search and archive sessions.

use std::collections::HashSet;
use std::path::PathBuf;

use longrun_service::Progress;
use longrun_service::operations::*;
use longrun_service::types::*;
use longrun_text::{Lang, Result};
use tauri::AppHandle;
use tauri::ipc::Channel;

use super::indexing::{self, IndexState};
use crate::backend::{call_operation, run_blocking};

forward_commands! {
    custom: [get_index_state, adopt_session, archive_sessions, restore_session];

    list_sessions(project: Option<String>) => ListSessions { project };
    search_sessions(query: RecallQuery) => SearchSessions { query, scope: Scope::Everything };
    read_conversation_page(log: i64, anchor: PageAnchor, terms: String) => ReadConversationPage { log, anchor, terms };
    get_session_figures(file: PathBuf, lang: Lang) => GetSessionFigures { file, lang };
    measure_sessions(ids: HashSet<String>) => MeasureSessions { ids };
    get_cost_report(day_count: Option<u32>, lang: Lang) => GetCostReport { day_count, lang };
    get_exclusions() => GetExclusions {};
    list_forgotten_sessions() => ListForgottenSessions {};
    preview_exclusion(change: ExclusionChange) => PreviewExclusion { change };
    update_exclusions(change: ExclusionChange, is_loss_confirmed: bool) => UpdateExclusions { change, is_loss_confirmed };
    get_claude_mem_report() => GetClaudeMemReport {};
    clean_up_claude_mem() => CleanUpClaudeMem {};
    get_archive_report(days: Option<u32>) => GetArchiveReport { days };
}

#[tauri::command]
#[specta::specta]
fn get_index_state() -> IndexState {
    indexing::get_state()
}

/// Starts a run that continues `session`, and records the consent to a prompt in it every `every_ms`.
#[tauri::command]
#[specta::specta]
async fn adopt_session(
    app: AppHandle,
    run: RunId,
    session: String,
    reviewer: AgentId,
    every_ms: u64,
) -> Result<RunStatus> {
    run_blocking(&app, move |client| {
        client.call(AdoptSession { run: run.into(), session, every_ms: Some(every_ms) })?;
        let options = Options { reviewer: Some(reviewer.into()), ..Options::default() };
        client.call(StartRun { run: run.into(), start: StartParameters { options, ..Consent::Stored.into() } })
    })
    .await
}

#[tauri::command]
#[specta::specta]
async fn archive_sessions(
    app: AppHandle,
    job: String,
    days: u32,
    channel: Channel<ByteProgress>,
) -> Result<ArchiveReport> {
    let on_progress = move |progress| {
        if let Progress::BytesRead(progress) = progress {
            let _ = channel.send(progress);
        }
    };
    call_operation(&app, ArchiveSessions { days }, Some(job), on_progress).await
}

#[tauri::command]
#[specta::specta]
async fn restore_session(app: AppHandle, file: PathBuf) -> Result<RestoreReport> {
    run_blocking(&app, move |client| {
        let report = client.call(RestoreSession { file })?;
        client.call(TryUpdateIndex {})?;
        Ok(report)
    })
    .await
}

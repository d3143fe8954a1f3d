//! Measuring, searching and archiving the agents' sessions. Only the archive, costs and run status open the ledger.

use std::collections::HashSet;
use std::path::PathBuf;

use longrun_host::get_unix_time_ms;
use longrun_prices::PriceTable;
use longrun_sessions::{ProgressContext, Recall, archive, claude_mem};
use longrun_text::Result;

use super::Call;
use crate::api::Progress;
use crate::api::types::*;
use crate::{costs, sessions};

declare_operations! {
    Sessions, call;

    /// Measures log files or directories of them. With no `paths`, measures all of the user's logs.
    MeasureLogs { paths: Vec<PathBuf>, detail: Detail } -> PricedMeasurement
    where Anyone => costs::measure_logs(call.get_dirs()?, || call.open_service(), &paths, detail, None);

    /// Reports the cost of the last `day_count` days, or of all logs.
    GetCostReport { day_count: Option<u32>, lang: Lang } -> CostReport
    where Anyone => costs::build_cost_report(call.open_service()?, day_count, lang);

    /// Lists the current rates of the entry that prices `model`, or of all entries.
    ListPrices { model: Option<String> } -> PriceListing
    where Anyone => Ok(PriceTable::load(&call.get_dirs()?.data)?.list_prices(model.as_deref(), get_unix_time_ms()));

    MeasureSessions { ids: HashSet<String> } -> Measurement
    where Anyone => {
        let dirs = call.get_dirs()?;
        Ok(longrun_sessions::measure_all(dirs, &costs::load_pricing(dirs)?, Detail::Totals)?.filter_sessions(&ids))
    };

    GetSessionFigures { file: PathBuf, lang: Lang } -> SessionFigures
    where Anyone => sessions::build_session_figures(call.get_dirs()?, &file, lang);

    HasIndex {} -> bool
    where Anyone => Ok(Recall::new(call.get_dirs()?).exists());

    UpdateIndex {} -> IndexReport
    where Anyone => with_recall(call, |recall, context| recall.update_index(context));

    /// Like [`UpdateIndex`], and returns `None` if another process is still indexing.
    TryUpdateIndex {} -> Option<IndexReport>
    where Anyone => with_recall(call, |recall, context| recall.try_update_index(context));

    RebuildIndex {} -> IndexReport
    where User => with_recall(call, |recall, context| recall.rebuild_index(context));

    /// Keeps the index current until cancelled.
    WatchSessionLogs {} -> ()
    where Anyone => with_recall(call, |recall, context| {
        recall.watch_logs(context, &|result: Result<IndexReport>| {
            let problems = result.map_or_else(|error| vec![error.message], |report| report.problems);
            call.emit_progress(Progress::IndexPassEnded { problems });
        })
    });

    SearchSessions { query: RecallQuery, scope: Scope } -> Vec<RecallHit>
    where Anyone => Recall::new(call.get_dirs()?).search(&scope.restrict_query(query), get_unix_time_ms());

    ListSessions { project: Option<String> } -> Vec<IndexedSession>
    where Anyone => Recall::new(call.get_dirs()?).list_sessions(project.as_deref());

    /// Reads all pages of the session with this id prefix or log file.
    ReadConversation { session: String } -> ConversationPage
    where Anyone => sessions::read_conversation(&Recall::new(call.get_dirs()?), &session);

    /// Reads one page, with the matches of `terms` marked.
    ReadConversationPage { log: i64, anchor: PageAnchor, terms: String } -> ConversationPage
    where Anyone => Recall::new(call.get_dirs()?).read_conversation_page(log, &anchor, &terms);

    /// Reads a message with up to `radius` messages on each side. Empty if it is not in `scope`.
    ReadMessageContext { log: i64, message: String, radius: usize, scope: Scope } -> Vec<ConversationMessage>
    where Anyone => scope.read_message_context(&Recall::new(call.get_dirs()?), log, &message, radius);

    /// Returns what an agent that works in `directory` may search.
    ResolveScope { directory: PathBuf } -> Scope
    where Anyone => Ok(Scope::from_directory(&directory, &call.get_dirs()?.home));

    ListRunsInScope { scope: Scope } -> Vec<RunStatus>
    where Anyone => scope.list_runs(call.open_service()?);

    GetExclusions {} -> RecallExclusions
    where Anyone => Recall::new(call.get_dirs()?).read_exclusions();

    ListForgottenSessions {} -> Vec<ForgottenSession>
    where Anyone => Recall::new(call.get_dirs()?).list_forgotten_sessions();

    PreviewExclusion { change: ExclusionChange } -> ExclusionPreview
    where User => with_recall(call, |recall, context| recall.preview_exclusion(&change, context));

    /// Without `is_loss_confirmed`, refuses to erase the text of a log that no longer exists.
    UpdateExclusions { change: ExclusionChange, is_loss_confirmed: bool } -> RecallExclusions
    where User => with_recall(call, |recall, context| recall.update_exclusions(&change, is_loss_confirmed, context));

    /// Reports which sessions are older than `days`, or than the default age.
    GetArchiveReport { days: Option<u32> } -> ArchiveReport
    where Anyone => sessions::build_archive_report(call.open_service()?, days.unwrap_or(DEFAULT_MIN_AGE_DAYS));

    ArchiveSessions { days: u32 } -> ArchiveReport
    where User => with_progress(call, |context| sessions::archive_sessions(call.open_service()?, days, context));

    RestoreSession { file: PathBuf } -> RestoreReport
    where User => archive::restore_session(call.get_dirs()?, &call.get_dirs()?.expand_home(file));

    /// Returns `None` if claude-mem is not installed.
    GetClaudeMemReport {} -> Option<ClaudeMemReport>
    where Anyone => Ok(claude_mem::build_report(call.get_dirs()?, get_unix_time_ms()));

    CleanUpClaudeMem {} -> Option<ClaudeMemReport>
    where User => claude_mem::clean_up(call.get_dirs()?, get_unix_time_ms());
}

fn with_progress<T>(call: &Call, body: impl FnOnce(&ProgressContext) -> Result<T>) -> Result<T> {
    let on_progress = |progress| call.emit_progress(Progress::BytesRead(progress));
    body(&ProgressContext { cancel: call.get_cancel(), on_progress: &on_progress })
}

fn with_recall<T>(call: &Call, body: impl FnOnce(&Recall, &ProgressContext) -> Result<T>) -> Result<T> {
    let recall = Recall::new(call.get_dirs()?);
    with_progress(call, |context| body(&recall, context))
}

//! Where sessions meet runs: the archive skips the sessions of open runs, and an agent sees only its own project.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_host::get_unix_time_ms;
use longrun_host::{Dirs, fs};
use longrun_model::{Run, RunState, RunStatus};
use longrun_sessions::archive::{self, ArchivePolicy, ArchiveReport};
use longrun_sessions::{
    ConversationMessage, ConversationPage, CurvePoint, Detail, PageAnchor, ProgressContext, Recall, RecallQuery,
    SessionCharts, SessionMeasure,
};
use longrun_text::{Lang, Message, Result};
use serde::{Deserialize, Serialize};

use crate::Service;
use crate::costs::load_pricing;

const MAX_CACHE_LOSS_COUNT: usize = 50;

/// Reports the space that sessions take, and which of them are older than `days`. It changes nothing.
pub fn build_archive_report(service: &Service, days: u32) -> Result<ArchiveReport> {
    with_archive_policy(service, days, |policy| Ok(archive::build_report(&service.dirs, policy)))
}

pub fn archive_sessions(service: &Service, days: u32, context: &ProgressContext) -> Result<ArchiveReport> {
    with_archive_policy(service, days, |policy| archive::archive_sessions(&service.dirs, policy, context))
}

fn with_archive_policy<T>(service: &Service, days: u32, body: impl FnOnce(&ArchivePolicy) -> Result<T>) -> Result<T> {
    let runs = service.ledger.list_runs()?;
    body(&ArchivePolicy {
        min_age_days: days,
        now_ms: get_unix_time_ms(),
        has_open_run: &|directory| has_open_run(&runs, directory),
    })
}

/// Whether `directory` is in a project with an unfinished run. A run that is not in `runs` is judged by its `state.md`.
fn has_open_run(runs: &[Run], directory: &Path) -> bool {
    let directory = dunce::canonicalize(directory).unwrap_or_else(|_| directory.to_owned());
    let is_open_here = |run: &Run| {
        run.state_record.state != RunState::Done
            && run.directory.is_dir()
            && (directory.starts_with(&run.project) || directory.starts_with(run.get_working_project()))
    };
    let is_unregistered_and_open = |run_directory: PathBuf| {
        runs.iter().all(|run| run.get_working_directory() != run_directory && run.directory != run_directory)
            && fs::read_text(&run_directory.join("state.md")).is_ok_and(|text| !longrun_goal::is_state_done(&text))
    };
    let list_run_directories =
        |project: &Path| std::fs::read_dir(project.join("longrun")).into_iter().flatten().flatten();
    directory.is_absolute()
        && (runs.iter().any(is_open_here)
            || directory.ancestors().flat_map(list_run_directories).any(|entry| is_unregistered_and_open(entry.path())))
}

/// A session's measure, with its per-call curve as charts and not as a list.
#[derive(Serialize, Deserialize, specta::Type)]
pub struct SessionFigures {
    pub measure: SessionMeasure,
    pub charts: Option<SessionCharts>,
    /// The largest cache losses, each with its cause.
    pub losses: Vec<(CurvePoint, Message)>,
}

pub fn build_session_figures(dirs: &Dirs, log_path: &Path, lang: Lang) -> Result<SessionFigures> {
    let mut measure = longrun_sessions::measure_session(dirs, log_path, &load_pricing(dirs)?, Detail::PerTurn)?;
    let charts = (!measure.per_turn.is_empty()).then(|| measure.render_charts(lang)).transpose()?;
    let mut points = std::mem::take(&mut measure.per_turn);
    measure.subagents.iter_mut().for_each(|subagent| subagent.per_turn.clear());
    points.sort_by_key(|point| Reverse(point.cache_loss.map(|loss| loss.tokens)));
    let attach_cause = |point: CurvePoint| point.cache_loss.map(|loss| (point, loss.describe_cause()));
    let losses = points.into_iter().map_while(attach_cause).take(MAX_CACHE_LOSS_COUNT).collect();
    Ok(SessionFigures { measure, charts, losses })
}

/// Joins all pages of a conversation.
pub fn read_conversation(recall: &Recall, session: &str) -> Result<ConversationPage> {
    let mut conversation = recall.read_conversation_page(recall.find_session(session)?.log, &PageAnchor::Start, "")?;
    while let Some(anchor) = &conversation.later {
        let mut page = recall.read_conversation_page(conversation.session.log, anchor, "")?;
        conversation.messages.append(&mut page.messages);
        conversation.later = page.later;
    }
    Ok(conversation)
}

/// Which sessions and runs a caller may see.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// A repository, with its subdirectories.
    Project(PathBuf),
    /// A directory that is no project, such as the home directory. Its subdirectories belong to other projects.
    Directory(PathBuf),
    Everything,
}

impl Scope {
    /// Returns the scope of an agent that works in `directory`. A repository that contains `home` is no project.
    pub(crate) fn from_directory(directory: &Path, home: &Path) -> Self {
        let home = dunce::canonicalize(home).unwrap_or_else(|_| home.to_owned());
        match Repo::discover(directory) {
            Ok(repository) if !home.starts_with(&repository.root) => Self::Project(repository.root),
            _ => Self::Directory(directory.to_owned()),
        }
    }

    fn contains(&self, directory: &Path) -> bool {
        match self {
            Self::Project(root) => directory.starts_with(root),
            Self::Directory(only_directory) => directory == only_directory,
            Self::Everything => true,
        }
    }

    /// Replaces the project of `query`, unless the scope is [`Self::Everything`].
    pub(crate) fn restrict_query(&self, query: RecallQuery) -> RecallQuery {
        let (Self::Project(directory) | Self::Directory(directory)) = self else { return query };
        let project = Some(directory.to_string_lossy().into_owned());
        RecallQuery { project, excludes_subdirectories: matches!(self, Self::Directory(_)), ..query }
    }

    pub(crate) fn read_message_context(
        &self,
        recall: &Recall,
        log: i64,
        message_id: &str,
        radius: usize,
    ) -> Result<Vec<ConversationMessage>> {
        let anchor = PageAnchor::Around { message: message_id.to_owned() };
        let mut messages = recall.read_conversation_page(log, &anchor, "")?.messages;
        messages.retain(|message| self.contains(Path::new(&message.working_directory)));
        let Some(index) = messages.iter().position(|message| message.id == message_id) else { return Ok(Vec::new()) };
        messages.truncate(index.saturating_add(radius).saturating_add(1));
        Ok(messages.split_off(index.saturating_sub(radius)))
    }

    pub(crate) fn list_runs(&self, service: &Service) -> Result<Vec<RunStatus>> {
        let mut runs = service.ledger.list_runs()?;
        runs.retain(|run| self.contains(&run.project) || self.contains(run.get_working_project()));
        Ok(runs.iter().map(|run| service.get_status(run)).collect())
    }
}

//! [`Recall`]: a full-text index of the user's and the agents' messages, and of a prefix of each command.
//!
//! It never stores tool output, injected context or recognised secrets, and never opens the run database. One process at a
//! time writes, under a file lock, while any number read. A process that detects corruption rebuilds the index.

mod browse;
mod database;
mod dates;
mod exclusion_preview;
mod exclusions;
mod extract;
mod fold;
mod fork_titles;
mod fts;
mod migration;
mod projects;
mod salvage;
mod search;
mod terms;
mod tokens;
mod update;
mod watcher;
mod writer;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use longrun_host::{Dirs, Lock, fs};
use longrun_text::Result;
use rusqlite::Connection;

pub use browse::{ConversationMessage, ConversationPage, IndexedSession, LogLocation, PageAnchor};
use database::{IndexError, IndexResult};
pub use exclusion_preview::{ExclusionPreview, ForgottenSession};
pub use exclusions::{ExclusionChange, RecallExclusions};
pub(crate) use extract::format_title;
pub use search::{RecallHit, RecallQuery};
pub use terms::TextPart;
pub use update::IndexReport;

use crate::{ProgressContext, SessionError};

/// Long enough for another process to finish an incremental update, but not a first index.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub struct Recall {
    dirs: Dirs,
    directory: PathBuf,
}

impl Recall {
    /// Performs no I/O.
    pub fn new(dirs: &Dirs) -> Self {
        Self { dirs: dirs.clone(), directory: dirs.data.join("recall") }
    }

    pub fn exists(&self) -> bool {
        self.get_index_path().exists()
    }

    /// Indexes new messages, after waiting for the index lock.
    pub fn update_index(&self, context: &ProgressContext) -> Result<IndexReport> {
        self.update_locked(&Lock::acquire(&self.prepare_lock_path()?)?, context)
    }

    /// Like [`Self::update_index`], but returns `None` if the lock is not acquired within one second.
    pub fn try_update_index(&self, context: &ProgressContext) -> Result<Option<IndexReport>> {
        let lock_path = self.prepare_lock_path()?;
        let start_time = Instant::now();
        while start_time.elapsed() < LOCK_TIMEOUT {
            match Lock::try_acquire(&lock_path)? {
                Some(lock) => return self.update_locked(&lock, context).map(Some),
                None => std::thread::sleep(LOCK_TIMEOUT / 100),
            }
        }
        Ok(None)
    }

    /// Rebuilds the index, retaining the text of deleted logs.
    pub fn rebuild_index(&self, context: &ProgressContext) -> Result<IndexReport> {
        let lock = Lock::acquire(&self.prepare_lock_path()?)?;
        salvage::quarantine_index(&self.get_index_path())?;
        self.update_locked(&lock, context)
    }

    /// `now_ms` is the Unix time that a relative date such as `7d` is subtracted from.
    pub fn search(&self, query: &RecallQuery, now_ms: i64) -> Result<Vec<RecallHit>> {
        let id_range = query.compute_id_range(now_ms)?;
        let project = query.project.as_deref().map(|project| self.expand_home(project));
        let query = RecallQuery { project, ..query.clone() };
        self.query_index(|connection| search::search_messages(connection, &query, id_range))
    }

    /// Lists the indexed sessions, newest first. `project` selects those that started in it.
    pub fn list_sessions(&self, project: Option<&str>) -> Result<Vec<IndexedSession>> {
        let mut sessions = self.query_index(browse::list_sessions)?;
        if let Some(project) = project.map(|project| self.expand_home(project)) {
            let project_paths =
                projects::resolve_project(&project, sessions.iter().map(|session| session.project.as_str()));
            sessions.retain(|session| project_paths.iter().any(|root| Path::new(&session.project).starts_with(root)));
        }
        Ok(sessions)
    }

    /// Finds the only session whose log path is `id_or_file` or whose id starts with it.
    pub fn find_session(&self, id_or_file: &str) -> Result<IndexedSession> {
        let expanded = self.expand_home(id_or_file);
        let mut matches = self.query_index(|connection| browse::find_sessions(connection, &expanded))?;
        match matches.first() {
            None => Err(SessionError::UnknownSession { session: id_or_file.to_owned() }.into()),
            Some(first) if matches.iter().all(|other| other.id == first.id) => Ok(matches.swap_remove(0)),
            Some(_) => Err(SessionError::AmbiguousSession { session: id_or_file.to_owned() }.into()),
        }
    }

    /// Reads a page of the conversation in `log`, with the matches of `query` highlighted.
    pub fn read_conversation_page(&self, log: i64, anchor: &PageAnchor, query: &str) -> Result<ConversationPage> {
        let page = self.query_index(|connection| {
            browse::read_page(connection, log, anchor, &terms::QueryTerms::parse(query, true))
        })?;
        page.ok_or_else(|| SessionError::UnknownSession { session: log.to_string() }.into())
    }

    pub fn read_exclusions(&self) -> Result<RecallExclusions> {
        RecallExclusions::read_file(&self.get_exclusions_path())
    }

    /// Describes the forgotten sessions, newest first.
    pub fn list_forgotten_sessions(&self) -> Result<Vec<ForgottenSession>> {
        let describe_session = |id: String| {
            let session =
                self.query_index(|connection| exclusion_preview::describe_forgotten_session(connection, &id))?;
            Ok(session.unwrap_or(ForgottenSession { id, ..ForgottenSession::default() }))
        };
        let sessions = self.read_exclusions()?.forgotten_sessions.into_iter().map(describe_session);
        let mut sessions = sessions.collect::<Result<Vec<_>>>()?;
        sessions.sort_by_key(|session| std::cmp::Reverse(session.ended));
        Ok(sessions)
    }

    /// Updates the index, resolves the targets of `change` and counts the logs whose text it would erase.
    pub fn preview_exclusion(&self, change: &ExclusionChange, context: &ProgressContext) -> Result<ExclusionPreview> {
        self.update_index(context)?;
        let current = self.read_exclusions()?;
        let mut added = RecallExclusions::default();
        let targets = match change {
            ExclusionChange::Exclude { project } => {
                let directories = self.query_index(projects::list_directories)?;
                let known_paths: Vec<_> = directories.iter().map(|(_, path)| path.as_str()).collect();
                let is_match = |path: &Path| {
                    path.is_dir()
                        || current.excluded_projects.iter().any(|excluded| Path::new(excluded) == path)
                        || known_paths.iter().any(|known_path| Path::new(known_path).starts_with(path))
                };
                added.excluded_projects.extend(self.resolve_project_paths(project, &known_paths, is_match)?);
                added.excluded_projects.iter().cloned().collect()
            }
            ExclusionChange::Include { project } => {
                let known_paths: Vec<_> = current.excluded_projects.iter().map(String::as_str).collect();
                let is_match = |path: &Path| known_paths.iter().any(|known_path| Path::new(known_path) == path);
                self.resolve_project_paths(project, &known_paths, is_match)?
            }
            ExclusionChange::Forget { session } => {
                let id = self.find_session(session)?.id;
                added.forgotten_sessions.insert(id.clone());
                vec![id]
            }
            ExclusionChange::Remember { session } if current.forgotten_sessions.contains(session) => {
                vec![session.clone()]
            }
            ExclusionChange::Remember { session } => {
                let session = self.find_session(session)?;
                [Some(session.id), session.parent].into_iter().flatten().collect()
            }
        };
        let counts = self.query_index(|connection| exclusion_preview::count_erased_logs(connection, &added))?;
        Ok(ExclusionPreview { targets, ..counts })
    }

    /// Stores `change` and applies it to the index. The agents' logs are not modified.
    ///
    /// Unless `is_loss_confirmed` is set, it fails if it would erase the text of a log that no longer exists.
    pub fn update_exclusions(
        &self,
        change: &ExclusionChange,
        is_loss_confirmed: bool,
        context: &ProgressContext,
    ) -> Result<RecallExclusions> {
        let ExclusionPreview { targets, deleted_log_count, .. } = self.preview_exclusion(change, context)?;
        if deleted_log_count > 0 && !is_loss_confirmed {
            return Err(SessionError::UnconfirmedLoss { deleted_log_count }.into());
        }
        let lock = Lock::acquire(&self.prepare_lock_path()?)?;
        let mut exclusions = self.read_exclusions()?;
        match change {
            ExclusionChange::Exclude { .. } => exclusions.excluded_projects.extend(targets),
            ExclusionChange::Include { .. } => {
                exclusions.excluded_projects.retain(|project| !targets.contains(project))
            }
            ExclusionChange::Forget { .. } => exclusions.forgotten_sessions.extend(targets),
            ExclusionChange::Remember { .. } => {
                exclusions.forgotten_sessions.retain(|session| !targets.contains(session))
            }
        }
        exclusions.write_file(&self.get_exclusions_path())?;
        self.update_locked(&lock, context)?;
        Ok(exclusions)
    }

    fn expand_home(&self, path: &str) -> String {
        self.dirs.expand_home(path).to_string_lossy().into_owned()
    }

    /// Resolves `project` against `known_paths`, and fails unless one of the results satisfies `is_match`.
    fn resolve_project_paths(
        &self,
        project: &str,
        known_paths: &[&str],
        is_match: impl Fn(&Path) -> bool,
    ) -> Result<Vec<String>> {
        let paths = projects::resolve_project(&self.expand_home(project), known_paths.iter().copied());
        if !paths.iter().any(|path| is_match(path)) {
            return Err(SessionError::UnknownProject { project: project.to_owned() }.into());
        }
        Ok(paths.iter().map(|path| path.to_string_lossy().into_owned()).collect())
    }

    fn get_index_path(&self) -> PathBuf {
        self.directory.join("index.db")
    }

    fn get_exclusions_path(&self) -> PathBuf {
        self.directory.join("choices.json")
    }

    fn prepare_lock_path(&self) -> Result<PathBuf> {
        fs::create_private_directory(&self.directory)?;
        Ok(self.directory.join("index.lock"))
    }

    fn update_locked(&self, _lock: &Lock, context: &ProgressContext) -> Result<IndexReport> {
        let index = self.get_index_path();
        let exclusions = self.read_exclusions()?;
        let attempt = || {
            let connection = database::open_for_writing(&index)?;
            migration::migrate_index(&connection, context.cancel)?;
            let rebuilt = salvage::recover_deleted_logs(&index, &connection, &self.dirs)?;
            let applied = exclusions.with_nested_subagents(&connection)?;
            let has_changed = applied.apply_to_index(&connection)?;
            let report = update::index_logs(&connection, &self.dirs, &applied, context)?;
            if has_changed || report.logs_read > 0 {
                // The logs that were just read can reveal further nested sub-agents.
                let applied = exclusions.with_nested_subagents(&connection)?;
                applied.apply_to_index(&connection)?;
                fork_titles::replace_inherited_titles(&connection, &applied)?;
            }
            Ok(IndexReport { rebuilt, ..report })
        };
        match attempt() {
            Err(IndexError::Corrupt(_)) => {
                salvage::quarantine_index(&index)?;
                Ok(attempt()?)
            }
            result => Ok(result?),
        }
    }

    /// Runs `query`, rebuilding a corrupt index first. Returns `T::default()` if the index does not exist.
    fn query_index<T: Default>(&self, query: impl Fn(&Connection) -> IndexResult<T>) -> Result<T> {
        let attempt = || {
            database::open_for_reading(&self.get_index_path())?
                .map_or_else(|| Ok(T::default()), |connection| query(&connection))
        };
        match attempt() {
            Err(IndexError::Corrupt(_)) => {
                let lock = Lock::acquire(&self.prepare_lock_path()?)?;
                // Another process may have rebuilt the index while this one waited for the lock.
                if let Err(IndexError::Corrupt(_)) = attempt() {
                    salvage::quarantine_index(&self.get_index_path())?;
                    ProgressContext::run_unobserved(|context| self.update_locked(&lock, context))?;
                }
                Ok(attempt()?)
            }
            result => Ok(result?),
        }
    }
}

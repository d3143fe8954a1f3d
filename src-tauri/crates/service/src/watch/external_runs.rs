//! Detects the conditions of runs that have no Longrun runner, from their directories and their project's agent logs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use longrun_host::Lock;
use longrun_host::get_unix_time_ms;
use longrun_model::{Alert, AlertAction, AlertCondition, AlertKind, AlertSource, RunState, RunStatus};
use longrun_sessions::{LiveStatus, SessionLog, list_live_claude_sessions, list_recent_logs};
use longrun_store::FinishedWork;
use longrun_store::Ledger;
use longrun_text::{Message, Result, msg};

use super::run_directories::{self, KitLog, RunDirectoryState};
use super::session_logs::SessionLogScanner;
use super::subject::AlertSubject;
use super::suspend::SuspendIntervals;
use super::time::{DAY_MS, MINUTE_MS};
use crate::Service;

const PROJECT_SEARCH_INTERVAL_MS: i64 = 5 * MINUTE_MS;
const MAX_LISTED_ITEM_COUNT: usize = 5;

#[derive(Default)]
pub(super) struct ExternalRunScanner {
    /// Search roots of this process only, in addition to those in the settings.
    extra_roots: Vec<PathBuf>,
    last_search: ProjectSearch,
    run_directories: BTreeMap<PathBuf, RunDirectoryState>,
    session_logs: SessionLogScanner,
    /// The most recently modified unfinished run of each project. The project's sessions are attributed to it.
    current_runs: BTreeMap<PathBuf, AlertSubject>,
    live_kit_locks: Vec<PathBuf>,
}

#[derive(Default)]
struct ProjectSearch {
    searched_at: i64,
    roots: Vec<PathBuf>,
    projects: BTreeSet<PathBuf>,
}

impl ExternalRunScanner {
    pub fn new(extra_roots: Vec<PathBuf>) -> Self {
        Self { extra_roots, ..Self::default() }
    }

    /// Whether a kit loop that was running at the last scan has exited.
    pub fn has_kit_loop_exited(&self) -> bool {
        self.live_kit_locks.iter().any(|lock_path| !Lock::is_held(lock_path))
    }

    pub fn detect_conditions(
        &mut self,
        service: &Service,
        statuses: &[RunStatus],
        open_alerts: &[Alert],
        now: i64,
    ) -> Result<Vec<AlertCondition>> {
        self.refresh_run_directories(service, statuses, open_alerts, now)?;
        self.current_runs.clear();
        self.live_kit_locks.clear();
        let suspensions = SuspendIntervals::load(&service.ledger)?;
        let mut conditions = Vec::new();
        let mut loaded_logs = None;
        let mut newest_first: Vec<_> = self.run_directories.iter().collect();
        newest_first.sort_by_key(|(_, state)| -state.modified_at);
        for (directory, state) in newest_first {
            let subject = AlertSubject {
                source: AlertSource::RunDirectory,
                run_directory: directory.clone(),
                run_id: statuses.iter().find(|status| status.run == *directory).map(|status| status.id),
                title: state.title.clone(),
            };
            conditions.extend(detect_reopened_work(&service.ledger, &subject, state)?);
            let Some(project) = get_project_directory(directory).filter(|_| !state.is_done) else { continue };
            if let Some(kit_log) = &state.kit_log {
                let lock_path = run_directories::get_kit_lock_path(directory);
                if !Lock::is_held(&lock_path) {
                    conditions.push(create_kit_exit_condition(&subject, kit_log));
                    continue;
                }
                self.live_kit_locks.push(lock_path);
            }
            // While a runner is live in the project, the sessions belong to that runner, which supervises them.
            let has_runner =
                statuses.iter().any(|status| status.project == project && status.state_record.has_runner());
            let is_current_run = !has_runner && !self.current_runs.contains_key(project);
            if is_current_run {
                self.current_runs.insert(project.to_owned(), subject.clone());
            }
            if !state.is_started {
                continue;
            }
            let logs = loaded_logs.get_or_insert_with(|| list_last_day_logs(service, now));
            let project_logs: Vec<_> = logs.iter().filter(|log| log.project.starts_with(project)).collect();
            let last_activity_at =
                project_logs.iter().map(|log| log.file.get_modified_ms()).fold(state.modified_at, i64::max);
            if let Some(idle_since) = suspensions.compute_idle_since(last_activity_at, now) {
                conditions.push(subject.create_idle_condition(last_activity_at, idle_since));
            } else if let Some(main_log) = project_logs.iter().find(|log| log.parent.is_none())
                && is_current_run
                && suspensions.compute_idle_since(main_log.file.get_modified_ms(), now).is_none()
            {
                conditions.extend(self.session_logs.detect_conditions(&subject, main_log));
            }
        }
        self.session_logs.retain_logs(|path| loaded_logs.iter().flatten().any(|log| log.file.path == path));
        // A permission prompt explains the idleness and has its own alert.
        let prompts = self.detect_permission_prompts(service);
        conditions.retain(|condition| {
            condition.kind != AlertKind::Idle || prompts.iter().all(|prompt| prompt.run != condition.run)
        });
        Ok(conditions)
    }

    /// Detects sessions that wait at a prompt in a project with an unfinished run. Only Claude Code publishes this.
    pub fn detect_permission_prompts(&self, service: &Service) -> Vec<AlertCondition> {
        if self.current_runs.is_empty() {
            return Vec::new();
        }
        list_live_claude_sessions(&service.dirs)
            .into_iter()
            .filter(|session| session.status == LiveStatus::Waiting)
            .filter_map(|session| {
                let working_directory = canonicalize_if_exists(&session.cwd);
                let subject = working_directory.ancestors().find_map(|directory| self.current_runs.get(directory))?;
                let since = session.updated_at.unwrap_or_else(get_unix_time_ms);
                let condition = subject
                    .create_condition(AlertKind::Permission, &session.session, since, msg!("alert-permission"))
                    .with_detail([msg!("alert-permission-detail", folder = session.cwd)]);
                Some(AlertCondition { source: AlertSource::LiveSession, ..condition })
            })
            .collect()
    }

    fn refresh_run_directories(
        &mut self,
        service: &Service,
        statuses: &[RunStatus],
        open_alerts: &[Alert],
        now: i64,
    ) -> Result<()> {
        let roots = [self.extra_roots.clone(), service.get_watch_settings()?.roots].concat();
        if roots != self.last_search.roots || now - self.last_search.searched_at > PROJECT_SEARCH_INTERVAL_MS {
            let projects = roots.iter().flat_map(|root| run_directories::find_projects(root)).collect();
            self.last_search = ProjectSearch { searched_at: now, roots, projects };
        }
        let mut projects: BTreeSet<_> = statuses.iter().map(|status| status.project.as_path()).collect();
        projects.extend(self.last_search.projects.iter().map(PathBuf::as_path));
        // Another process may have raised an alert under its own `extra_roots`. Only a scan of that project ends it.
        projects.extend(open_alerts.iter().filter_map(|alert| get_project_directory(&alert.condition.run)));
        let managed_directories: BTreeSet<_> = statuses
            .iter()
            .filter(|status| status.state_record.state != RunState::Ready && !status.state_record.is_followed())
            .map(|status| &status.run)
            .collect();
        let mut cached_states = std::mem::take(&mut self.run_directories);
        let directories = projects.into_iter().flat_map(run_directories::list_run_directories);
        for directory in directories.filter(|directory| !managed_directories.contains(directory)) {
            let Some(modified_at) = run_directories::get_last_modified_ms(&directory) else { continue };
            let cached_state = cached_states.remove(&directory).filter(|state| state.modified_at == modified_at);
            let state = cached_state.unwrap_or_else(|| RunDirectoryState::read(&directory, modified_at));
            self.run_directories.insert(directory, state);
        }
        Ok(())
    }
}

fn get_project_directory(run_directory: &Path) -> Option<&Path> {
    run_directory.parent()?.parent()
}

fn canonicalize_if_exists(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Lists the logs modified in the last 24 hours, newest first.
fn list_last_day_logs(service: &Service, now: i64) -> Vec<SessionLog> {
    list_recent_logs(&service.dirs, now - DAY_MS)
        .into_iter()
        .map(|log| SessionLog { project: canonicalize_if_exists(&log.project), ..log })
        .collect()
}

fn create_kit_exit_condition(subject: &AlertSubject, log: &KitLog) -> AlertCondition {
    let create = |kind, headline| subject.create_condition(kind, log.modified_at, log.modified_at, headline);
    let condition = if log.reports_stop() {
        create(AlertKind::Stopped, msg!("alert-stopped"))
    } else {
        create(AlertKind::Died, msg!("alert-died"))
    };
    condition.with_detail([Message::verbatim(&log.last_line)]).with_action(AlertAction::Resume)
}

/// Updates the run's [`FinishedWork`], and detects work that it lists as done but `state` does not.
fn detect_reopened_work(
    ledger: &Ledger,
    subject: &AlertSubject,
    state: &RunDirectoryState,
) -> Result<Option<AlertCondition>> {
    let previous = ledger.get_finished_work(&subject.run_directory)?;
    let history = FinishedWork {
        was_run_done: previous.was_run_done || state.is_done,
        items: &previous.items | &state.done_items,
    };
    if history != previous {
        ledger.add_finished_work(&subject.run_directory, &history)?;
    }
    let reopened_items =
        history.items.iter().filter(|item| state.open_items.contains(*item) && !state.done_items.contains(*item));
    let mut detail = Vec::from_iter(history.was_run_done.then(|| msg!("alert-reopened-whole")));
    detail.extend(reopened_items.take(MAX_LISTED_ITEM_COUNT).map(Message::verbatim));
    let condition = subject.create_condition(AlertKind::Reopened, "", state.modified_at, msg!("alert-reopened"));
    Ok((!state.is_done && !detail.is_empty()).then(|| condition.with_detail(detail)))
}

//! Opens drafts, and stores them as JSON files in the data directory: one per run, and one per project for a new run.

use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_host::fs;
use longrun_host::get_unix_time_ms;
use longrun_model::{Options, Run};
use longrun_runner::{ResolvedConfig, templates};
use longrun_text::{AtPath, Lang, Result};
use serde::{Deserialize, Serialize};

use super::document::GoalDocument;
use super::draft::Draft;
use super::error::WizardError;
use super::goal_file::GoalFile;
use crate::proving::list_held_out_checks;
use crate::{Service, locate};

/// The title of a new goal until it is saved as a run.
pub(super) const PLACEHOLDER_TITLE: &str = "…";
const MAX_RECENT_PROJECT_COUNT: usize = 6;

/// What the wizard offers before a project is chosen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct WizardStartOptions {
    /// Most recently updated first.
    pub drafts: Vec<Draft>,
    pub projects: Vec<PathBuf>,
}

pub fn list_start_options(service: &Service) -> Result<WizardStartOptions> {
    let files = get_drafts_directory(service).read_dir().into_iter().flatten().flatten();
    let mut drafts: Vec<Draft> = files.filter_map(|file| read_draft(&file.path())).collect();
    drafts.retain(|draft| draft.get_owner_directory().is_dir());
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.updated_at));
    let mut projects = Vec::new();
    for Run { project, .. } in service.ledger.list_runs()? {
        if !projects.contains(&project) && !project.starts_with(&service.dirs.data) && project.is_dir() {
            projects.push(project);
        }
    }
    projects.truncate(MAX_RECENT_PROJECT_COUNT);
    Ok(WizardStartOptions { drafts, projects })
}

impl Draft {
    /// Opens the stored draft of a new run in `project`, or creates an empty one in `lang`.
    pub fn for_project(service: &Service, project: &Path, lang: Lang) -> Result<Self> {
        let empty_draft = Self::create_empty(service, project, lang)?;
        Ok(read_draft(&get_draft_path(service, &empty_draft.project)).unwrap_or(empty_draft))
    }

    /// Fails unless `project` is a directory in a git repository.
    pub fn create_empty(service: &Service, project: &Path, lang: Lang) -> Result<Self> {
        let path = service.dirs.expand_home(project);
        let project = dunce::canonicalize(&path).ok().filter(|project| project.is_dir());
        let project = project.ok_or(WizardError::ProjectNotFound { path })?;
        Repo::discover(&project)?;
        let template =
            templates::render_state_file(lang, "goal.md", PLACEHOLDER_TITLE, jiff::ZonedDateTime::now().date())?;
        Ok(Self { project, lang, document: GoalDocument::new(template, None), ..Self::default() })
    }

    /// Opens the stored draft of a run, or creates one from its saved goal.
    pub fn for_run(service: &Service, run_directory: &Path) -> Result<Self> {
        let saved = Self::from_saved_goal(service, run_directory)?;
        let Some(mut stored) = read_draft(&get_draft_path(service, saved.get_owner_directory())) else {
            return Ok(saved);
        };
        if let Some(old_options) = stored.saved_options.replace(saved.options.clone()) {
            stored.options.apply_changes(&old_options, &saved.options);
        }
        stored.is_queue = saved.is_queue;
        let unsaved_checks = stored.held_out_tests.iter().map(|test| test.format_check(stored.lang));
        let held_out_checks: Vec<_> = saved.document.held_out_checks.iter().cloned().chain(unsaved_checks).collect();
        let has_edits = stored.document.to_text() != stored.saved_text;
        if !has_edits && stored.saved_text != saved.saved_text {
            let document = GoalDocument { held_out_checks, ..saved.document };
            return Ok(Self { document, saved_text: saved.saved_text, rehearsal: None, ..stored });
        }
        stored.document.held_out_checks = held_out_checks;
        stored.document.loop_env = saved.document.loop_env;
        Ok(stored)
    }

    /// Creates a draft from a run's `goal.md`, ignoring any stored draft.
    pub fn from_saved_goal(service: &Service, run_directory: &Path) -> Result<Self> {
        let run = locate::register_run(service, run_directory)?;
        let mut document = GoalDocument::from_file(GoalFile::open(&run.directory)?);
        document.rehearsal_record = service.ledger.find_rehearsal_record(run.id)?;
        document.held_out_checks = list_held_out_checks(service, &run)?.into_iter().map(|check| check.check).collect();
        let config = ResolvedConfig::load(service, &run, Options::default())?;
        Ok(Self {
            options: config.user_options.clone(),
            saved_options: Some(config.user_options),
            is_queue: config.is_queue,
            issue: service.ledger.find_run_issue(run.id)?,
            saved_text: document.base_text.clone(),
            lang: document.parse_goal()?.lang,
            document,
            project: run.project,
            run_directory: Some(run.directory),
            ..Self::default()
        })
    }

    /// Creates a draft from a goal file outside any run. The project is the repository that contains `file`, or else
    /// the one that contains `fallback_directory`.
    pub fn from_goal_file(file: GoalFile, fallback_directory: &Path) -> Result<Self> {
        let path = dunce::canonicalize(&file.path).at(&file.path)?;
        let directory = path.parent().unwrap_or(fallback_directory);
        let repo = Repo::discover(directory).or_else(|_| Repo::discover(fallback_directory))?;
        let document = GoalDocument::from_file(file);
        Ok(Self { project: repo.root, lang: document.parse_goal()?.lang, document, ..Self::default() })
    }

    pub fn store_draft(&self, service: &Service) -> Result<()> {
        let bytes = serde_json::to_vec(&Self { updated_at: get_unix_time_ms(), ..self.clone() })
            .map_err(WizardError::Serialization)?;
        fs::write(&get_draft_path(service, self.get_owner_directory()), bytes)
    }

    /// Applies `update` to the stored draft, if there is one. It saves an agent's result even if its caller is gone.
    pub(super) fn update_stored_draft(&self, service: &Service, update: impl FnOnce(&mut Self)) -> Result<()> {
        let Some(mut stored) = read_draft(&get_draft_path(service, self.get_owner_directory())) else { return Ok(()) };
        update(&mut stored);
        stored.store_draft(service)
    }

    /// Deletes the stored draft, if there is one.
    pub fn discard(&self, service: &Service) -> Result<()> {
        delete_draft(service, self.get_owner_directory())
    }

    /// Returns the directory whose path is the key of the stored draft.
    fn get_owner_directory(&self) -> &Path {
        self.run_directory.as_deref().unwrap_or(&self.project)
    }
}

pub(super) fn delete_draft(service: &Service, owner_directory: &Path) -> Result<()> {
    let path = get_draft_path(service, owner_directory);
    if path.exists() { std::fs::remove_file(&path).at(&path) } else { Ok(()) }
}

fn get_drafts_directory(service: &Service) -> PathBuf {
    service.dirs.data.join("drafts")
}

fn get_draft_path(service: &Service, owner_directory: &Path) -> PathBuf {
    let hash = blake3::hash(owner_directory.as_os_str().as_encoded_bytes()).to_hex();
    get_drafts_directory(service).join(&hash[..32]).with_extension("json")
}

/// Treats a damaged file as absent, so that it cannot block the wizard.
fn read_draft(path: &Path) -> Option<Draft> {
    let result = std::fs::read(path).and_then(|bytes| Ok(Some(serde_json::from_slice(&bytes)?)));
    let log_error = |error: &std::io::Error| tracing::warn!(%error, "ignoring the unreadable draft {}", path.display());
    fs::ignore_not_found(result).inspect_err(log_error).ok()?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log_capture::capture_log;

    #[test]
    fn logs_a_damaged_draft_but_not_a_missing_one() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("draft.json");
        assert_eq!(capture_log(|| assert_eq!(read_draft(&path), None)), Vec::<String>::new());
        std::fs::write(&path, "{\"project\":").unwrap();
        let log = capture_log(|| assert_eq!(read_draft(&path), None));
        assert!(matches!(&log[..], [line] if line.contains("draft.json")), "{log:?}");
    }
}

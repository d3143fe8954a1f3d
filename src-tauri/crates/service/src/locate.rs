//! Resolves a [`RunRef`] to a run in the ledger.
//!
//! Only [`register_run`], its callers and [`relocate_run`] write. The `find_*` functions and [`look_up_run`] never do.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_goal::Goal;
use longrun_host::fs;
use longrun_model::{Gate, Run, RunId, RunStatus, get_run_title};
use longrun_runner::project_identity::{is_project_replaced, is_same_project, record_project_identity};
use longrun_text::{ErrorKind, Message, Result, UserError, msg};
use serde::{Deserialize, Serialize};

use crate::Service;

/// How a caller names a run.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunRef {
    Id(RunId),
    /// The run directory, or its `goal.md`.
    Path(PathBuf),
}

impl From<RunId> for RunRef {
    fn from(id: RunId) -> Self {
        Self::Id(id)
    }
}

impl From<PathBuf> for RunRef {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunLookup {
    Registered(Box<RunStatus>),
    Unregistered(UnregisteredRun),
}

/// A run directory that has no run in the ledger, or only one whose directory it has replaced.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnregisteredRun {
    pub directory: PathBuf,
    pub project: PathBuf,
    pub title: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum LocateError {
    NoRunDirectory { path: PathBuf },
    NoDirectory { path: PathBuf },
    NoGoal { path: PathBuf },
    NoProject { path: PathBuf, source: Option<longrun_text::Error> },
    UnknownRun { path: PathBuf },
    OtherProject { path: PathBuf, title: String },
}

impl UserError for LocateError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NoRunDirectory { path } => msg!("run-no-folder", path = path),
            Self::NoDirectory { path } => msg!("home-no-folder", path = path),
            Self::NoGoal { path } => msg!("run-no-goal", path = path),
            Self::NoProject { path, .. } => msg!("run-no-project", path = path),
            Self::OtherProject { path, title } => msg!("history-other-project", path = path, run = title),
            Self::UnknownRun { path } => msg!("history-unknown-run", path = path),
        }
    }
}

enum DirectoryState {
    Registered(Box<Run>),
    /// The ledger has the run at the path from which its project was moved. The value has the new paths.
    Moved(Box<Run>),
    Unregistered {
        run: UnregisteredRun,
        replaced_run: Option<RunId>,
    },
}

/// Returns the run at `path` if the ledger has one. Its directory may have been deleted.
pub fn find_run_at(service: &Service, path: &Path) -> Result<Option<Run>> {
    service.ledger.find_run(&normalize_run_path(path)?)
}

/// Returns a run that the ledger has. Its directory may have been deleted.
pub fn get_known_run(service: &Service, run: &RunRef) -> Result<Run> {
    match run {
        RunRef::Id(id) => service.ledger.get_run(*id),
        RunRef::Path(path) => match inspect_directory(service, path) {
            Ok(DirectoryState::Moved(run)) => Ok(*run),
            _ => Ok(find_run_at(service, path)?.ok_or(LocateError::UnknownRun { path: path.clone() })?),
        },
    }
}

pub fn look_up_run(service: &Service, run: &RunRef) -> Result<RunLookup> {
    let run = match run {
        RunRef::Id(id) => service.ledger.get_run(*id)?,
        RunRef::Path(path) => match inspect_directory(service, path)? {
            DirectoryState::Registered(run) | DirectoryState::Moved(run) => *run,
            DirectoryState::Unregistered { run, .. } => return Ok(RunLookup::Unregistered(run)),
        },
    };
    Ok(RunLookup::Registered(Box::new(service.get_status(&run))))
}

/// Returns the run that `run` names, and registers a run directory that is new.
pub fn resolve_run(service: &Service, run: &RunRef) -> Result<Run> {
    match run {
        RunRef::Id(id) => service.ledger.get_run(*id),
        RunRef::Path(path) => register_run(service, path),
    }
}

/// Returns the run at `path`. A new run directory is inserted as ready, and a run that it has replaced is retired.
pub fn register_run(service: &Service, path: &Path) -> Result<Run> {
    match inspect_directory(service, path)? {
        DirectoryState::Registered(run) => Ok(*run),
        DirectoryState::Moved(run) => {
            relocate_run(service, run.id, &run.project)?;
            Ok(*run)
        }
        DirectoryState::Unregistered { run, replaced_run } => {
            if let Some(id) = replaced_run {
                service.ledger.retire_run(id)?;
            }
            let run = service.ledger.add_run(&run.directory, &run.project, &run.title)?;
            record_project_identity(service, &run)?;
            Ok(run)
        }
    }
}

/// Records that the project of the run `id` has moved to `project`, for that run and the others of the project.
pub fn relocate_run(service: &Service, id: RunId, project: &Path) -> Result<()> {
    let project = service.dirs.expand_home(project);
    let project = dunce::canonicalize(&project).map_err(|_| LocateError::NoDirectory { path: project.clone() })?;
    let moved_run = service.ledger.get_run(id)?;
    if !has_moved_to(service, &moved_run, &project) {
        return Err(LocateError::OtherProject { path: project, title: moved_run.title }.into());
    }
    for run in service.ledger.list_runs()?.into_iter().filter(|run| run.project == moved_run.project) {
        let run = move_run_paths(run, &project);
        let replaced_run = service.ledger.find_run(&run.directory)?.filter(|other| other.id != run.id);
        if replaced_run.is_some() && run.id != id {
            continue;
        }
        service.ledger.with_transaction(|| {
            replaced_run.map_or(Ok(()), |other| service.ledger.retire_run(other.id))?;
            service.ledger.set_run_location(run.id, &run.directory, &project)?;
            service.add_notice(&run, msg!("history-moved", from = &moved_run.project, to = &project))
        })?;
        record_project_identity(service, &run)?;
    }
    Ok(())
}

fn move_run_paths(run: Run, project: &Path) -> Run {
    let directory = run.directory.strip_prefix(&run.project).map_or(run.directory.clone(), |path| project.join(path));
    Run { directory, project: project.to_owned(), ..run }
}

/// Whether `project` is the run's project, and the run's own path no longer is. A copy beside its original is new.
fn has_moved_to(service: &Service, run: &Run, project: &Path) -> bool {
    if is_created_on_host(service, run) {
        return false;
    }
    let is_project = |path: &Path| is_same_project(service, run, path).unwrap_or(false);
    // A run that has not started has no history by which a move to another disk could be recognised.
    let is_unstarted_copy = || {
        let directory = move_run_paths(run.clone(), project).directory;
        let goal = fs::read_text(&directory.join("goal.md")).map(|text| Goal::parse(&text));
        !run.project.exists()
            && service.ledger.find_runner_state(run.id).is_ok_and(|state| state.is_none())
            && goal.is_ok_and(|goal| get_run_title(&goal, &directory) == run.title)
    };
    !is_project(&run.project) && (is_project(project) || is_unstarted_copy())
}

fn is_created_on_host(service: &Service, run: &Run) -> bool {
    service.ledger.find_remote_run(run.id).is_ok_and(|remote| remote.is_some_and(|remote| !remote.is_sent))
}

/// Registers a run directory, or all those of a project. A project with none gives an empty list.
pub fn register_directory(service: &Service, path: &Path) -> Result<Vec<RunId>> {
    let path = service.dirs.expand_home(path);
    if !path.is_dir() && !path.ends_with("goal.md") {
        return Err(LocateError::NoDirectory { path }.into());
    }
    if is_run_directory(&path) || !path.is_dir() {
        return Ok(vec![register_run(service, &path)?.id]);
    }
    let mut directories = [list_run_directories(&path.join("longrun")), list_run_directories(&path)].concat();
    directories.sort();
    directories.iter().map(|directory| Ok(register_run(service, directory)?.id)).collect()
}

pub fn is_run_directory(path: &Path) -> bool {
    path.join("goal.md").is_file()
}

/// Lists the run directories in `parent`, in no particular order.
pub fn list_run_directories(parent: &Path) -> Vec<PathBuf> {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_run_directory(path)).collect()
}

/// Whether `path` is `ssh://HOST/…`, which names a run that was created on a host.
pub fn is_host_url(path: &Path) -> bool {
    path.starts_with("ssh:")
}

/// Lists the open gates, except those that [`register_run`] would withdraw by retiring their run.
pub fn list_current_gates(service: &Service) -> Result<Vec<Gate>> {
    let mut gates = service.ledger.list_open_gates()?;
    for run_id in gates.iter().map(|gate| gate.run).collect::<BTreeSet<_>>() {
        if is_replaced(service, &service.ledger.get_run(run_id)?)? {
            gates.retain(|gate| gate.run != run_id);
        }
    }
    Ok(gates)
}

fn is_replaced(service: &Service, run: &Run) -> Result<bool> {
    // A child of a run may see a workspace at the project's path, which must not retire the project's other runs.
    Ok(!service.is_run_live(run) && !longrun_host::process::is_started_by_run() && is_project_replaced(service, run)?)
}

fn inspect_directory(service: &Service, path: &Path) -> Result<DirectoryState> {
    let directory = normalize_run_path(path)?;
    if !directory.is_dir() {
        // The checkout may be on a branch without the run directory, while the run continues.
        let run = service.ledger.find_run(&directory)?.filter(|run| {
            run.workspace.is_some() || service.is_run_live(run) || service.get_status(run).host.is_some()
        });
        return Ok(DirectoryState::Registered(Box::new(
            run.ok_or(LocateError::NoRunDirectory { path: path.to_owned() })?,
        )));
    }
    let mut replaced_run = None;
    if let Some(run) = service.ledger.find_run(&directory)? {
        if !is_replaced(service, &run)? {
            return Ok(DirectoryState::Registered(Box::new(run)));
        }
        replaced_run = Some(run.id);
    }
    let works_in_directory = |run: &Run| run.workspace.is_some() && run.get_working_directory() == directory;
    if let Some(run) = service.ledger.list_runs()?.into_iter().find(works_in_directory) {
        return Ok(DirectoryState::Registered(Box::new(run)));
    }
    let goal_text =
        fs::read_optional(&directory.join("goal.md"))?.ok_or(LocateError::NoGoal { path: path.to_owned() })?;
    let title = get_run_title(&Goal::parse(&goal_text), &directory);
    let project = find_project(&directory)?;
    for run in service.ledger.list_runs()?.into_iter().filter(|run| run.project != project) {
        let moved_run = move_run_paths(run.clone(), &project);
        if moved_run.directory == directory && has_moved_to(service, &run, &project) {
            return Ok(DirectoryState::Moved(Box::new(moved_run)));
        }
    }
    let run = UnregisteredRun { project, directory, title };
    Ok(DirectoryState::Unregistered { run, replaced_run })
}

/// Returns the absolute run directory for a path to it or to its `goal.md`.
fn normalize_run_path(path: &Path) -> Result<PathBuf> {
    if is_host_url(path) {
        return Ok(path.to_owned());
    }
    let absolute_path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path.join(".")))?;
    Ok(match absolute_path.parent() {
        Some(directory) if absolute_path.ends_with("goal.md") => directory.to_owned(),
        _ => absolute_path.components().collect(),
    })
}

/// Returns the parent of `longrun/`, or else the root of the repository that git finds from `run_directory`.
///
/// A repository's root is no run directory: every project file would count as one of the run's notes.
fn find_project(run_directory: &Path) -> Result<PathBuf, LocateError> {
    if let Some(project) = run_directory.parent().filter(|parent| parent.ends_with("longrun")).and_then(Path::parent) {
        return Ok(project.to_owned());
    }
    match Repo::discover(run_directory) {
        Ok(repository) if repository.root != run_directory => Ok(repository.root),
        result => Err(LocateError::NoProject { path: run_directory.to_owned(), source: result.err() }),
    }
}

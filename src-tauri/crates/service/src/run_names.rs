//! Selects a run from its short name, or from the working directory if it has no name.
//!
//! The short name of the run in `PROJECT/longrun/DATE-SLUG` is `SLUG`. This module never writes to the ledger.

use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_model::{Run, RunState};
use longrun_text::{AtPath, ErrorKind, Message, Result, UserError, msg};
use serde::{Deserialize, Serialize};

use crate::{Service, locate};

/// Which of a project's runs a command means if none is named and the working directory is inside none.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefaultRun {
    /// The one that is not done.
    Unfinished,
    /// The one that is live, or else the one that is not done.
    Live,
    /// The one that is live, or else the one that has started.
    Started,
    /// The project's only run.
    Only,
    /// No run, for a command that deletes or overwrites data.
    Never,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedRun {
    pub path: PathBuf,
    /// An argument that selects the run from the working directory.
    pub name: String,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
enum SelectionError {
    NoRuns { working_directory: PathBuf },
    Ambiguous { names: Vec<String> },
    NameRequired { names: Vec<String> },
    UnknownName { name: PathBuf, names: Vec<String> },
}

impl UserError for SelectionError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        let format_list =
            |names: &[String]| names.iter().map(|name| format!("  {name}")).collect::<Vec<_>>().join("\n");
        match self {
            Self::NoRuns { working_directory } => msg!("cli-run-none", path = working_directory),
            Self::Ambiguous { names } => msg!("cli-run-ambiguous", names = format_list(names)),
            Self::NameRequired { names } => msg!("cli-run-name-required", names = format_list(names)),
            Self::UnknownName { name, names } => msg!("cli-run-unknown", name = name, names = format_list(names)),
        }
    }
}

/// Selects the run that `name` means. A path takes precedence over a short name, and needs no service.
pub fn select_run<'a>(
    open_service: impl FnOnce() -> Result<&'a Service>,
    working_directory: &Path,
    name: Option<PathBuf>,
    default: DefaultRun,
) -> Result<NamedRun> {
    if let Some(path) = name.as_deref().filter(|name| is_path(working_directory, name)) {
        return Ok(NamedRun::from_path(path));
    }
    let service = open_service()?;
    let scope = NameScope::load(service, working_directory)?;
    let candidates = match &name {
        Some(name) => scope.list_matches(name),
        None => scope.list_defaults(service, default),
    };
    let list_names = |candidates: &[&Candidate]| candidates.iter().map(|run| scope.get_name(run)).collect::<Vec<_>>();
    let error = match (candidates.as_slice(), name) {
        ([], Some(name)) => {
            let names = list_names(&scope.list_project_runs(service));
            // The operation that gets the path reports what is wrong with it, or reads it as a goal file.
            if names.is_empty() || working_directory.join(&name).exists() {
                return Ok(NamedRun::from_path(&name));
            }
            SelectionError::UnknownName { name, names }
        }
        ([], None) => SelectionError::NoRuns { working_directory: scope.working_directory.clone() },
        (_, None) if default == DefaultRun::Never => SelectionError::NameRequired { names: list_names(&candidates) },
        ([run], _) => return Ok(NamedRun { path: run.directory.clone(), name: scope.get_name(run) }),
        _ => SelectionError::Ambiguous { names: list_names(&candidates) },
    };
    Err(error.into())
}

/// Whether `argument` is the path or the name of a run that exists, and so is not the command's next argument.
pub fn is_run_name(service: &Service, working_directory: &Path, argument: &Path) -> Result<bool> {
    let path = working_directory.join(argument);
    Ok(locate::is_run_directory(&path)
        || (path.ends_with("goal.md") && path.is_file())
        || locate::is_host_url(argument)
        || locate::find_run_at(service, &path)?.is_some()
        || !NameScope::load(service, working_directory)?.list_matches(argument).is_empty())
}

/// Lists the runs that have a name in `working_directory`.
pub fn list_named_runs(service: &Service, working_directory: &Path) -> Result<Vec<NamedRun>> {
    let scope = NameScope::load(service, working_directory)?;
    Ok(scope.candidates.iter().map(|run| NamedRun { path: run.directory.clone(), name: scope.get_name(run) }).collect())
}

fn is_path(working_directory: &Path, name: &Path) -> bool {
    name.file_name() != Some(name.as_os_str())
        || name == Path::new("goal.md")
        || locate::is_run_directory(&working_directory.join(name))
}

impl NamedRun {
    fn from_path(path: &Path) -> Self {
        Self { path: path.to_owned(), name: path.display().to_string() }
    }
}

/// A run that can be selected by name.
struct Candidate {
    directory: PathBuf,
    /// The last component of `directory`, followed by `@HOST` for a run that was created on a host.
    full_name: String,
    /// `None` for a run directory that the ledger does not have.
    run: Option<Run>,
}

impl Candidate {
    fn new(directory: PathBuf, run: Option<Run>) -> Self {
        let mut full_name = directory.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(host) = directory.iter().nth(1).filter(|_| locate::is_host_url(&directory)) {
            full_name = format!("{full_name}@{}", host.display());
        }
        Self { directory, full_name, run }
    }

    /// Returns `full_name` without its leading date.
    fn get_short_name(&self) -> &str {
        let is_date = |prefix: &str| prefix.parse::<jiff::civil::Date>().is_ok();
        let (prefix, rest) = self.full_name.split_at_checked("YYYY-MM-DD".len()).unwrap_or_default();
        rest.strip_prefix('-').filter(|slug| is_date(prefix) && !slug.is_empty()).unwrap_or(&self.full_name)
    }

    fn contains_path(&self, path: &Path) -> bool {
        let workspace = self.run.as_ref().and_then(|run| run.workspace.as_ref());
        path.starts_with(&self.directory) || workspace.is_some_and(|workspace| path.starts_with(workspace))
    }
}

/// The runs of the project around a working directory, the newest first, and the runs that were created on hosts.
struct NameScope {
    working_directory: PathBuf,
    candidates: Vec<Candidate>,
}

impl NameScope {
    fn load(service: &Service, working_directory: &Path) -> Result<Self> {
        let working_directory = dunce::canonicalize(working_directory).at(working_directory)?;
        let mut runs = service.ledger.list_runs()?;
        let project = find_enclosing_project(&working_directory, &runs);
        runs.retain(|run| Some(&run.project) == project.as_ref() || locate::is_host_url(&run.directory));
        let mut new_directories = project.as_deref().map(list_project_directories).unwrap_or_default();
        new_directories.retain(|directory| runs.iter().all(|run| run.directory != *directory));
        let mut candidates: Vec<_> =
            runs.into_iter().map(|run| Candidate::new(run.directory.clone(), Some(run))).collect();
        candidates.extend(new_directories.into_iter().map(|directory| Candidate::new(directory, None)));
        candidates.sort_by(|first, second| second.full_name.cmp(&first.full_name));
        Ok(Self { working_directory, candidates })
    }

    fn list_matches(&self, name: &Path) -> Vec<&Candidate> {
        let name = name.as_os_str();
        let exact_matches: Vec<_> = self.candidates.iter().filter(|run| *run.full_name == *name).collect();
        if !exact_matches.is_empty() {
            return exact_matches;
        }
        self.candidates.iter().filter(|run| run.get_short_name() == name).collect()
    }

    /// Returns the shortest argument that selects only `run`.
    fn get_name(&self, run: &Candidate) -> String {
        let selects_run = |name: &&str| {
            let name = Path::new(name);
            !is_path(&self.working_directory, name)
                && matches!(self.list_matches(name)[..], [matched] if matched.directory == run.directory)
        };
        let name = [run.get_short_name(), &run.full_name].into_iter().find(selects_run);
        name.map_or_else(|| run.directory.display().to_string(), str::to_owned)
    }

    /// Omits a run whose directory was deleted, unless it is live or has a workspace: the checkout may be on another branch.
    fn list_project_runs(&self, service: &Service) -> Vec<&Candidate> {
        let is_present = |candidate: &&Candidate| {
            candidate.directory.is_dir()
                || candidate.run.as_ref().is_some_and(|run| run.workspace.is_some() || service.is_run_live(run))
        };
        self.candidates.iter().filter(is_present).collect()
    }

    fn list_defaults(&self, service: &Service, default: DefaultRun) -> Vec<&Candidate> {
        if let Some(run) = self.candidates.iter().find(|run| run.contains_path(&self.working_directory)) {
            return vec![run];
        }
        let get_state = |candidate: &Candidate| {
            candidate.run.as_ref().map_or(RunState::Ready, |run| service.get_status(run).state_record.state)
        };
        let runs = self.list_project_runs(service).into_iter();
        filter_by_default(runs.map(|run| (run, get_state(run))).collect(), default)
    }
}

/// Keeps the runs in the first set of states of `default` that has any, or all runs if none has.
fn filter_by_default<T>(runs: Vec<(T, RunState)>, default: DefaultRun) -> Vec<T> {
    let is_unfinished = |state| state != RunState::Done;
    let filters: &[fn(RunState) -> bool] = match default {
        DefaultRun::Unfinished => &[is_unfinished],
        DefaultRun::Live => &[RunState::is_live, is_unfinished],
        DefaultRun::Started => &[RunState::is_live, |state| state != RunState::Ready],
        DefaultRun::Only | DefaultRun::Never => &[],
    };
    let filter = filters.iter().find(|filter| runs.iter().any(|(_, state)| filter(*state)));
    runs.into_iter().filter(|(_, state)| filter.is_none_or(|filter| filter(*state))).map(|(run, _)| run).collect()
}

/// Returns the nearest ancestor of `directory` that has runs, or the project of the workspace that contains it. A
/// repository inside a project is not part of that project.
fn find_enclosing_project(directory: &Path, runs: &[Run]) -> Option<PathBuf> {
    let is_in_workspace = |run: &&Run| run.workspace.as_ref().is_some_and(|workspace| directory.starts_with(workspace));
    if let Some(run) = runs.iter().find(is_in_workspace) {
        return Some(run.project.clone());
    }
    let has_runs =
        |path: &&Path| runs.iter().any(|run| run.project == *path) || !list_project_directories(path).is_empty();
    let project = directory.ancestors().find(has_runs)?;
    let is_in_nested_repository = project != directory
        && Repo::discover(directory).is_ok_and(|repository| !project.starts_with(&repository.root));
    (!is_in_nested_repository).then(|| project.to_owned())
}

fn list_project_directories(project: &Path) -> Vec<PathBuf> {
    locate::list_run_directories(&project.join("longrun"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_name_omits_only_a_leading_date() {
        for (directory, expected) in [
            ("/app/longrun/2027-01-09-csv-import", "csv-import"),
            ("/app/longrun/2027-01-09-2027-01-10-x", "2027-01-10-x"),
            ("/app/longrun/2027-01-09", "2027-01-09"),
            ("/app/longrun/2027-01-09-", "2027-01-09-"),
            ("/app/plans/import-csv-files", "import-csv-files"),
            ("/app/plans/importaçãoção-x", "importaçãoção-x"),
            ("ssh://box/app/longrun/2027-01-09-csv", "csv@box"),
        ] {
            assert_eq!(Candidate::new(directory.into(), None).get_short_name(), expected);
        }
    }

    #[test]
    fn each_default_keeps_the_runs_that_its_commands_can_mean() {
        use RunState::{Capped, Done, Ready, Running};
        for (default, states, expected) in [
            (DefaultRun::Unfinished, &[Done, Ready][..], &[Ready][..]),
            (DefaultRun::Unfinished, &[Running, Ready], &[Running, Ready]),
            (DefaultRun::Unfinished, &[Done], &[Done]),
            (DefaultRun::Live, &[Capped, Running, Ready], &[Running]),
            (DefaultRun::Live, &[Done, Capped], &[Capped]),
            (DefaultRun::Started, &[Done, Running], &[Running]),
            (DefaultRun::Started, &[Done, Capped, Ready], &[Done, Capped]),
            (DefaultRun::Only, &[Done, Running], &[Done, Running]),
        ] {
            let runs = states.iter().map(|state| (*state, *state)).collect();
            assert_eq!(filter_by_default(runs, default), expected, "{default:?} of {states:?}");
        }
    }
}

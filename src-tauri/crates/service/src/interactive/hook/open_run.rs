//! Finds the open run that a session works on, from the session's working directory.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use longrun_git::is_repository_root;
use longrun_host::{Dirs, fs};
use longrun_model::RunState;

use crate::follower_process::restart_follower;
use crate::{Service, locate};

/// Lists the entries of the nearest `longrun` directory that contains a run, searching up to the repository's root.
pub(super) fn find_candidate_directories(working_directory: &Path) -> Option<Vec<PathBuf>> {
    for project in working_directory.ancestors() {
        let entries = project.join("longrun").read_dir().into_iter().flatten().flatten();
        let candidates: Vec<_> = entries.map(|entry| entry.path()).collect();
        if candidates.iter().any(|candidate| is_run_directory(candidate)) {
            return Some(candidates);
        }
        if is_repository_root(project) {
            break;
        }
    }
    None
}

/// Prefers the run that `prompt` names, then `previous_run`, then the one with the newest `state.md`.
pub(super) fn select_open_run(
    dirs: &Dirs,
    candidates: Vec<PathBuf>,
    prompt: &str,
    previous_run: Option<&Path>,
) -> Option<PathBuf> {
    let service = open_existing_service(dirs);
    let compute_priority = |directory: &PathBuf| {
        let name = directory.file_name().unwrap_or_default().to_string_lossy();
        // The longest match wins, because one run's name can be a prefix of another's.
        let matched_length = if prompt.contains(&*name) { name.len() } else { 0 };
        (matched_length, previous_run == Some(directory))
    };
    let get_modified_time = |directory: &Path| fs::get_modified_time(&directory.join("state.md"));
    // Most calls end at a preferred run, and so do not stat the other directories.
    let (preferred, others) = candidates.into_iter().partition(|directory| compute_priority(directory) > (0, false));
    [preferred, others].into_iter().find_map(|mut directories: Vec<PathBuf>| {
        directories
            .sort_by_cached_key(|directory| Reverse((compute_priority(directory), get_modified_time(directory))));
        directories
            .into_iter()
            .find(|directory| is_run_directory(directory) && is_run_open(service.as_ref(), directory))
    })
}

/// Restarts the follower of the run in `directory`, which a reboot ends.
pub(super) fn restart_follower_at(dirs: &Dirs, directory: &Path) {
    if let Some(service) = open_existing_service(dirs)
        && let Ok(Some(run)) = locate::find_run_at(&service, directory)
    {
        restart_follower(&service, &run);
    }
}

fn is_run_directory(directory: &Path) -> bool {
    directory.join("goal.md").is_file()
}

/// Returns `None` if there is no ledger, so that the hook never creates one.
fn open_existing_service(dirs: &Dirs) -> Option<Service> {
    let result = dirs.data.join(longrun_store::LEDGER_FILE_NAME).exists().then(|| Service::open(dirs.clone()))?;
    result.inspect_err(|error| tracing::warn!(%error, "the hook cannot open the ledger")).ok()
}

/// A run is open unless it is done or has a live runner.
fn is_run_open(service: Option<&Service>, directory: &Path) -> bool {
    let state_record = service.and_then(|service| {
        let run = locate::find_run_at(service, directory)
            .inspect_err(|error| tracing::warn!(%error, "the hook cannot read a run"));
        Some(service.get_status(&run.ok()??).state_record)
    });
    match state_record.filter(|record| record.state != RunState::Ready) {
        None => !fs::read_text(&directory.join("state.md")).is_ok_and(|text| longrun_goal::is_state_done(&text)),
        Some(record) => record.state != RunState::Done && !record.has_runner(),
    }
}

//! Decides whether a directory holds the project in which a run began. The path does not tell: a project can be
//! moved, and another one can be created in its place.

use std::path::{Path, PathBuf};

use longrun_git::{Repo, Snapshots, is_snapshot_stored};
use longrun_host::fs;
use longrun_model::Run;
use longrun_model::machine::{DurableState, EditOwner};
use longrun_text::Result;

use crate::installation::Installation;

fn get_identity_path(installation: &Installation, run: &Run) -> PathBuf {
    installation.get_data_directory(run).join("project-identity")
}

/// Records which repository is at the run's project path. It does nothing if there is none.
pub fn record_project_identity(installation: &Installation, run: &Run) -> Result<()> {
    let Some(identity) = Repo::discover(&run.project).ok().and_then(|repo| repo.get_identity()) else { return Ok(()) };
    let path = get_identity_path(installation, run);
    if fs::read_optional(&path)?.as_ref() == Some(&identity) {
        return Ok(());
    }
    fs::create_private_directory(&installation.get_data_directory(run))?;
    fs::write(&path, identity)
}

/// Whether a new project has been created at the path of the run's project.
///
/// It is false while the edit owner is the agent, which could have replaced the repository to have its edits sealed.
pub fn is_project_replaced(installation: &Installation, run: &Run) -> Result<bool> {
    let state = installation.ledger.find_runner_state(run.id)?;
    Ok(state.is_some_and(|state| state.edit_owner == EditOwner::User) && is_repository_replaced(installation, run))
}

/// Whether the run's project path has a repository, and not the one in which the run began.
pub(crate) fn is_repository_replaced(installation: &Installation, run: &Run) -> bool {
    is_same_project(installation, run, &run.project).is_ok_and(|is_same| !is_same)
}

/// Whether `project` is the run's project: it has the same git directory, or it is a copy with the run's history and
/// notes, as after a move to another disk.
pub fn is_same_project(installation: &Installation, run: &Run, project: &Path) -> Result<bool> {
    let repo = Repo::discover(project)?;
    let recorded_identity = fs::read_optional(&get_identity_path(installation, run))?;
    if recorded_identity.is_some() && recorded_identity == repo.get_identity() {
        return Ok(true);
    }
    let Some(state) = installation.ledger.find_runner_state(run.id)? else { return Ok(false) };
    // Version 0.1 recorded no identity, and kept its snapshots in the repository.
    if recorded_identity.is_none() && repo.has_commit(&state.initial_snapshot.commit) {
        return Ok(true);
    }
    Ok(is_snapshot_stored(&installation.get_data_directory(run), &state.initial_snapshot)
        && has_history_and_notes(installation, run, &state, &repo)?)
}

/// Whether `repo` has the commit on which the run began, and a `progress.md` that the run has written in.
fn has_history_and_notes(installation: &Installation, run: &Run, state: &DurableState, repo: &Repo) -> Result<bool> {
    let directory = tempfile::tempdir()?;
    let snapshots = Snapshots::open_temporary(repo, directory.path(), Some(&installation.get_data_directory(run)))?;
    let first_commit = match installation.ledger.find_workspace(run.id)? {
        Some(workspace) => workspace.base_commit,
        None => snapshots.get_parent_commit(&state.initial_snapshot)?,
    };
    if first_commit.is_some_and(|commit| !repo.has_commit(&commit)) {
        return Ok(false);
    }
    let path = run.get_relative_directory().join("progress.md");
    let initial_notes = snapshots.read_file(&state.initial_snapshot, &path)?.unwrap_or_default();
    let latest_notes = snapshots.read_file(&state.latest_snapshot, &path)?.unwrap_or_default();
    let notes = std::fs::read(repo.get_project_directory().join(&path)).unwrap_or_default();
    let shared_length = notes.len().min(latest_notes.len());
    Ok(shared_length > initial_notes.len() && notes[..shared_length] == latest_notes[..shared_length])
}

//! Deletes a run's snapshots, logs and records, after saving the files that exist nowhere else. Its commits, its
//! branches and its run directory stay.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use longrun_git::Repo;
use longrun_host::{Cancel, fs, get_unix_time_ms};
use longrun_model::{ProjectPath, Run, RunState, Snapshot, format_path_list};
use longrun_runner::{delivery, project_identity, workspace};
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::timeline::list_changed_paths;
use super::{HistoryError, can_undo_rewind, lock_inactive_run};
use crate::locate::{RunRef, get_known_run};
use crate::{Service, demo};

/// Exists in the data directory of a run from just before its rows are deleted.
const REMOVAL_MARKER_FILE_NAME: &str = "removing";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Removal {
    pub run: PathBuf,
    pub freed_bytes: u64,
    /// Where the run's work and the saved files are, and what else was deleted.
    pub retained_work: Vec<Message>,
}

/// Lists the runs that are done and have not been updated for `days`, except those whose removal would lose work.
pub fn list_old_runs(service: &Service, days: u32) -> Result<Vec<Run>> {
    let cutoff = get_unix_time_ms() - Duration::from_hours(24 * u64::from(days)).as_millis() as i64;
    let mut runs = service.ledger.list_runs()?;
    runs.retain(|run| {
        run.state_record.state == RunState::Done && run.updated_at <= cutoff && check_removal(service, run).is_ok()
    });
    Ok(runs)
}

/// Removes nothing if one of `runs` is unknown, or has work that cannot be saved and `is_forced` is not set.
pub fn remove_runs(service: &Service, runs: &[RunRef], is_forced: bool, cancel: &Cancel) -> Result<Vec<Removal>> {
    finish_interrupted_removals(service)?;
    let mut runs = runs.iter().map(|run| get_known_run(service, run)).collect::<Result<Vec<_>>>()?;
    let mut seen_ids = BTreeSet::new();
    runs.retain(|run| seen_ids.insert(run.id));
    runs.iter().filter(|_| !is_forced).try_for_each(|run| check_removal(service, run))?;
    let removals = runs.iter().map(|run| cancel.check().and_then(|()| remove_run(service, run, is_forced))).collect();
    service.ledger.refresh_backup(Duration::ZERO);
    removals
}

/// Returns the repository of the run's project, unless the project was moved, deleted or replaced.
fn find_project_repo(service: &Service, run: &Run) -> Result<Option<Repo>> {
    let Ok(repo) = Repo::discover(&run.project) else { return Ok(None) };
    let has_started = service.ledger.find_runner_state(run.id)?.is_some();
    Ok((!has_started || project_identity::is_same_project(service, run, &run.project)?).then_some(repo))
}

fn check_removal(service: &Service, run: &Run) -> Result<()> {
    let has_workspace_changes = workspace::has_workspace(run) && run.totals.cycles > 0;
    let has_own_files = (has_workspace_changes || can_undo_rewind(service, run)?) && !demo::is_demo(service, run);
    if has_own_files && find_project_repo(service, run)?.is_none() {
        return Err(HistoryError::UnsavedWork { title: run.title.clone(), project: run.project.clone() }.into());
    }
    Ok(())
}

fn remove_run(service: &Service, run: &Run, is_forced: bool) -> Result<Removal> {
    let lock = lock_inactive_run(service, run)?;
    let is_demo = demo::is_demo(service, run);
    let mut retained_work = Vec::new();
    if let Some(repo) = find_project_repo(service, run)?.filter(|_| !is_demo) {
        match save_work(service, run, &repo) {
            Ok(messages) => retained_work = messages,
            Err(error) if is_forced => retained_work.push(msg!("history-not-saved", cause = error.message)),
            Err(error) => return Err(error),
        }
    }
    let mut freed_bytes = 0;
    if let Some(workspace) = service.ledger.find_workspace(run.id)? {
        // Without a workspace in `run`, nothing is saved from it.
        workspace::remove_workspace(service, &Run { workspace: None, ..run.clone() })?;
        freed_bytes += delete_directory(&workspace.root)?;
        retained_work.extend(workspace.describe().into_iter().filter(|_| !is_demo));
    }

    let data_directory = service.get_data_directory(run);
    fs::write(&data_directory.join(REMOVAL_MARKER_FILE_NAME), "")?;
    service.ledger.remove_run(run.id)?;
    drop(lock);
    freed_bytes += delete_data_directory(&data_directory)?;
    if is_demo && service.ledger.list_runs()?.iter().all(|other| other.project != run.project) {
        freed_bytes += delete_directory(&run.project)?;
        retained_work.push(msg!("history-demo-deleted", path = &run.project));
    }
    Ok(Removal { run: run.directory.clone(), freed_bytes, retained_work })
}

/// Puts undelivered work on a branch, saves the other files that only the run has, and removes the workspace.
fn save_work(service: &Service, run: &Run, repo: &Repo) -> Result<Vec<Message>> {
    // Opening the snapshots also moves those of format 1 out of the repository.
    let snapshots = service.open_snapshots(run)?;
    let mut messages = delivery::save_work_on_branch(service, run)?;
    let ledger = &service.ledger;
    let run_directory = run.get_relative_directory();
    let directory = service.dirs.data.join("removed").join(format!("{}-{}", run.get_name(), run.key));
    let mut save_files = |name: String, snapshot: &Snapshot, mut paths: Vec<ProjectPath>| -> Result<()> {
        paths.retain(|path| !path.is_within(&run_directory));
        let directory = directory.join(name);
        let paths = snapshots.save_unique_files(snapshot, &paths, repo, &directory)?;
        if !paths.is_empty() {
            messages.push(msg!("history-files-saved", paths = format_path_list(&paths), directory = directory));
        }
        Ok(())
    };
    let list_paths =
        |from: &Snapshot, to: &Snapshot| list_changed_paths(&snapshots, from, to, None).map(Vec::from_iter);

    if let Some(workspace) = ledger.find_workspace(run.id)? {
        let base = ledger.find_delivery(run.id)?.map_or(workspace.origin, |delivery| delivery.base.snapshot);
        if workspace::has_workspace(run) {
            let files = snapshots.take_snapshot("closed")?;
            save_files("workspace".to_owned(), &files, list_paths(&base, &files)?)?;
        }
        workspace::remove_workspace(service, run)?;
        return Ok(messages);
    }
    // In place, a rewind or the guard may have replaced an edit that the user made during a cycle.
    for (index, rewind) in ledger.list_rewinds(run.id)?.iter().enumerate().filter(|(_, rewind)| !rewind.is_undo) {
        let mut paths = match &rewind.after {
            Some(after) => list_paths(&rewind.before, after)?,
            None => snapshots.list_files(&rewind.before)?,
        };
        paths.retain(|path| !rewind.merged_paths.contains(path));
        save_files(format!("before-rewind-{}", index + 1), &rewind.before, paths)?;
    }
    for edit in ledger.list_reverted_edits(run.id)?.into_iter().filter(|edit| !edit.is_restored) {
        let name = format!("reverted-{}-{}", edit.cycle_number, edit.backup_snapshot.abbreviate());
        let snapshot = Snapshot { tree: edit.backup_snapshot.to_string(), commit: edit.backup_snapshot };
        if snapshots.has_commit(&snapshot.commit)? {
            save_files(name, &snapshot, vec![edit.violation.path.as_str().into()])?;
        }
    }
    Ok(messages)
}

/// Deletes the data directories that a killed removal left after it had deleted their run's rows.
fn finish_interrupted_removals(service: &Service) -> Result<()> {
    let entries = service.dirs.data.join(longrun_store::RUNS_DIRECTORY_NAME).read_dir().into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.path().join(REMOVAL_MARKER_FILE_NAME).exists()) {
        if service.ledger.list_runs()?.iter().all(|run| entry.file_name() != run.key.as_str()) {
            delete_data_directory(&entry.path())?;
        }
    }
    Ok(())
}

/// The marker is deleted last, so that an interrupted call is repeated.
fn delete_data_directory(directory: &Path) -> Result<u64> {
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let paths = entries.filter(|entry| entry.file_name() != REMOVAL_MARKER_FILE_NAME).map(|entry| entry.path());
    paths.chain([directory.to_owned()]).map(|path| delete_directory(&path)).sum()
}

/// Returns the total size of the deleted files.
fn delete_directory(directory: &Path) -> Result<u64> {
    let entries = walkdir::WalkDir::new(directory).follow_root_links(false).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok()).filter(|metadata| metadata.is_file());
    let byte_count = files.map(|metadata| metadata.len()).sum();
    longrun_workspace::remove_directory(directory)?;
    Ok(byte_count)
}

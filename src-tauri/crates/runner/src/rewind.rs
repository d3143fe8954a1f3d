//! Writes and commits the files of a rewind that the ledger has recorded.

use longrun_git::Snapshots;
use longrun_model::{CommitId, ProjectPath, Run, Snapshot};
use longrun_text::Result;

use crate::installation::Installation;
use crate::task_files;
use crate::workspace::has_workspace;
use crate::workspace_sync::sync_locked_run;

/// Finishes the run's last rewind, unless it is finished, and returns its commit. The caller holds the run's lock.
///
/// It is idempotent, and never replaces a file that has changed since the rewind was recorded.
pub fn finish_rewind(installation: &Installation, run: &Run) -> Result<Option<CommitId>> {
    let ledger = &installation.ledger;
    let mut rewinds = ledger.list_rewinds(run.id)?;
    let Some(mut rewind) = rewinds.pop() else { return Ok(None) };
    let (Some(mut pending), Some(after)) = (rewind.pending_commit.take(), &rewind.after) else { return Ok(None) };
    let is_checkout_present = has_workspace(run) || ledger.find_workspace(run.id)?.is_none();
    let snapshots = installation.open_snapshots(run)?;
    if !is_checkout_present || snapshots.repo().get_current_branch()? != pending.branch {
        return Ok(None);
    }

    let mut paths = list_changed_paths(&snapshots, &rewind.before, after)?;
    let current = snapshots.take_snapshot_with_ignored("before-rewind", &paths)?;
    let edited_paths = list_changed_paths(&snapshots, &rewind.before, &current)?;
    paths.retain(|path| edited_paths.binary_search(path).is_err());
    snapshots.restore_files(after, &paths)?;

    let rewound = snapshots.take_snapshot("rewound")?;
    let edited_paths = list_changed_paths(&snapshots, after, &rewound)?;
    pending.paths.retain(|path| edited_paths.binary_search(path).is_err());
    let commit = snapshots.create_checkpoint(&rewound, &pending.paths, &pending.message)?;
    if ledger.find_backlog(run.id)?.is_some() && task_files::get_tasks_directory(run).is_dir() {
        // Renders the reopened tasks to their files.
        task_files::edit_backlog(installation, run, |_| Ok(()))?;
    }
    sync_locked_run(installation, run)?;
    let final_snapshot = snapshots.take_snapshot("rewound")?;
    snapshots.preserve_commits()?;
    ledger.with_transaction(|| {
        ledger.set_pending_rewind(run.id, &final_snapshot)?;
        ledger.put_rewind(run.id, rewinds.len(), &rewind)
    })?;
    Ok(commit)
}

/// Returns the paths sorted.
fn list_changed_paths(snapshots: &Snapshots, from: &Snapshot, to: &Snapshot) -> Result<Vec<ProjectPath>> {
    let mut paths: Vec<_> = snapshots.list_changes(from, to)?.into_iter().map(|change| change.path).collect();
    paths.sort();
    Ok(paths)
}

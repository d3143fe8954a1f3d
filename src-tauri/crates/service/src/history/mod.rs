//! A run's past: what each cycle changed, rewinding to one, forking from one, and removing the run.
//!
//! Nothing here overwrites a file without a backup snapshot, or deletes the only copy of one unless forced.

pub(crate) mod checkout;
mod fork;
mod migration;
mod remove;
mod rewind;
mod snapshots;
mod timeline;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use longrun_git::{Diff, FileDiff, Snapshots};
use longrun_host::Lock;
use longrun_model::{CommitId, Cycle, ProjectPath, Run};
use longrun_text::{ErrorKind, Message, Result, UserError, msg};

pub use fork::fork_run;
pub use migration::migrate_snapshots;
pub use remove::{Removal, list_old_runs, remove_runs};
pub use rewind::{Rewind, RewindPreview, can_undo_rewind, preview_rewind, rewind_run};
pub use snapshots::{list_snapshot_files, list_snapshots, read_snapshot_file};

use crate::Service;

/// The most patch text in one diff. A truncated file can be requested by itself.
pub const MAX_PATCH_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum HistoryError {
    UnknownCycle {
        number: u32,
        last_number: u32,
    },
    RunIsLive {
        title: String,
    },
    NothingToUndo,
    OtherBranch {
        branch: String,
    },
    CommitNotCheckedOut {
        commit: CommitId,
    },
    OperationInProgress,
    UnknownSnapshot {
        name: String,
    },
    NotInSnapshot {
        name: String,
        path: ProjectPath,
    },
    /// The run's files cannot be saved, because its project is not at `project`.
    UnsavedWork {
        title: String,
        project: PathBuf,
    },
}

impl UserError for HistoryError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::UnknownCycle { number, last_number } => {
                msg!("history-no-cycle", cycle = *number, last = *last_number)
            }
            Self::RunIsLive { title } => msg!("history-live", run = title),
            Self::NothingToUndo => msg!("history-nothing-to-undo"),
            Self::OtherBranch { branch } => msg!("history-other-branch", branch = branch),
            Self::CommitNotCheckedOut { commit } => msg!("history-other-commit", commit = commit.abbreviate()),
            Self::OperationInProgress => msg!("history-operation-in-progress"),
            Self::UnknownSnapshot { name } => msg!("history-unknown-snapshot", name = name),
            Self::NotInSnapshot { name, path } => msg!("history-not-in-snapshot", name = name, path = path.as_str()),
            Self::UnsavedWork { title, project } => msg!("history-unsaved-work", run = title, project = project),
        }
    }
}

/// Returns what `cycles` changed, after the guard: everything, or only the files and directories in `paths`.
pub fn compute_diff(service: &Service, run: &Run, cycles: RangeInclusive<u32>, paths: &[String]) -> Result<Diff> {
    compute_limited_diff(service, run, cycles, paths, MAX_PATCH_BYTES)
}

/// Lists the project's files before the run's notes.
pub fn list_changed_files(service: &Service, run: &Run, cycles: RangeInclusive<u32>) -> Result<Vec<FileDiff>> {
    let mut files = compute_limited_diff(service, run, cycles, &[], 0)?.files;
    let run_directory = run.get_relative_directory();
    files.sort_by_key(|file| file.path.is_within(&run_directory));
    Ok(files)
}

fn compute_limited_diff(
    service: &Service,
    run: &Run,
    cycles: RangeInclusive<u32>,
    paths: &[String],
    max_patch_bytes: usize,
) -> Result<Diff> {
    let paths: Vec<_> = paths.iter().map(ProjectPath::new).collect();
    let before = get_cycle(service, run, *cycles.start())?.before;
    let after = get_cycle(service, run, *cycles.end())?.after;
    service.open_snapshots(run)?.compute_diff_for_paths(&before, &after, &paths, max_patch_bytes)
}

pub fn get_cycle(service: &Service, run: &Run, number: u32) -> Result<Cycle> {
    let cycle = service.ledger.find_cycle(run.id, number)?;
    Ok(cycle.ok_or(HistoryError::UnknownCycle { number, last_number: run.totals.cycles })?)
}

/// Returns the commit that was checked out at the end of `cycle`.
fn find_head_after(snapshots: &Snapshots, cycle: &Cycle) -> Result<Option<CommitId>> {
    if cycle.commit.is_some() { Ok(cycle.commit.clone()) } else { snapshots.get_parent_commit(&cycle.after) }
}

/// Keeps the run from starting while the user changes it.
pub(crate) fn lock_inactive_run(service: &Service, run: &Run) -> Result<Lock> {
    Ok(longrun_runner::try_lock_run(service, run)?.ok_or(HistoryError::RunIsLive { title: run.title.clone() })?)
}

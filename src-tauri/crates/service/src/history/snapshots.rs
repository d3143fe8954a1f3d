//! Reads a run's snapshots by the names and ids that its messages give.

use longrun_git::{NamedSnapshot, Snapshots};
use longrun_model::{ProjectPath, Run, Snapshot};
use longrun_text::Result;

use super::HistoryError;
use crate::Service;

/// A shorter text is not read as the beginning of an id.
const MIN_ID_LENGTH: usize = 4;

pub fn list_snapshots(service: &Service, run: &Run) -> Result<Vec<NamedSnapshot>> {
    service.open_snapshots(run)?.list_snapshots()
}

pub fn list_snapshot_files(service: &Service, run: &Run, name: &str) -> Result<Vec<ProjectPath>> {
    let snapshots = service.open_snapshots(run)?;
    snapshots.list_files(&find_snapshot(&snapshots, name)?)
}

pub fn read_snapshot_file(service: &Service, run: &Run, name: &str, path: &str) -> Result<Vec<u8>> {
    let snapshots = service.open_snapshots(run)?;
    let snapshot = find_snapshot(&snapshots, name)?;
    let path = ProjectPath::new(path.trim_start_matches("./"));
    let is_file = snapshots.list_files(&snapshot)?.contains(&path);
    let bytes = if is_file { snapshots.read_file(&snapshot, &path)? } else { None };
    Ok(bytes.ok_or(HistoryError::NotInSnapshot { name: name.to_owned(), path })?)
}

/// `name` is a snapshot's name, or the beginning of its id.
fn find_snapshot(snapshots: &Snapshots, name: &str) -> Result<Snapshot> {
    let is_match = |named: &NamedSnapshot| {
        named.name == name || (name.len() >= MIN_ID_LENGTH && named.snapshot.commit.starts_with(name))
    };
    let named = snapshots.list_snapshots()?.into_iter().find(is_match);
    Ok(named.ok_or(HistoryError::UnknownSnapshot { name: name.to_owned() })?.snapshot)
}

//! A run's history as a sequence of cycles and rewinds, and which cycles' work each point of it has.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::backlog::QueuedTask;
use crate::ids::CommitId;
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;

/// The point in a run's history at which it had finished `cycle_count` cycles and made `rewind_count` rewinds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HistoryPosition {
    pub cycle_count: u32,
    pub rewind_count: usize,
}

/// A change that the run made to the files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileTransition {
    pub before: Snapshot,
    pub after: Snapshot,
}

/// One rewind or undo. It is stored before any file is written, so that an interrupted one can be finished.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RewindRecord {
    /// The number of finished cycles when it was made.
    pub cycle_count: u32,
    pub target: HistoryPosition,
    /// It undoes the rewind whose index is `target.rewind_count`.
    pub is_undo: bool,
    /// Work of the agent's, before this rewind, that no cycle records: that of a crashed cycle or an interactive session.
    pub unrecorded_work: Option<FileTransition>,
    pub before: Snapshot,
    /// The commit that was checked out with `before`.
    pub head: Option<CommitId>,
    /// `None` for a rewind of format 1 after which the run was resumed.
    pub after: Option<Snapshot>,
    /// The files in which `after` keeps the user's lines.
    pub merged_paths: Vec<ProjectPath>,
    /// The done tasks that it reopened, as they were.
    pub reopened_tasks: Vec<QueuedTask>,
    /// `None` once the files are written and committed.
    pub pending_commit: Option<PendingRewindCommit>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PendingRewindCommit {
    pub branch: Option<String>,
    pub paths: Vec<ProjectPath>,
    pub message: String,
}

impl HistoryPosition {
    /// Returns the position at the end of the cycle `number`.
    pub fn after_cycle(rewinds: &[RewindRecord], number: u32) -> Self {
        Self { cycle_count: number, rewind_count: rewinds.iter().filter(|rewind| rewind.cycle_count < number).count() }
    }

    /// Returns the position just before the last rewind that has not been undone.
    pub fn before_last_rewind(rewinds: &[RewindRecord]) -> Option<Self> {
        let is_undone = |index| rewinds.iter().any(|undo| undo.is_undo && undo.target.rewind_count == index);
        let index = (0..rewinds.len()).rev().find(|&index| !rewinds[index].is_undo && !is_undone(index))?;
        Some(Self { cycle_count: rewinds[index].cycle_count, rewind_count: index })
    }

    /// Lists the cycles whose work the files have at this position, including the baseline.
    pub fn list_effective_cycles(self, rewinds: &[RewindRecord]) -> BTreeSet<u32> {
        let mut cycles = BTreeSet::new();
        let mut position = self;
        while let Some(rewind) = rewinds[..position.rewind_count].last() {
            cycles.extend(rewind.cycle_count + 1..=position.cycle_count);
            position = rewind.target;
        }
        cycles.extend(0..=position.cycle_count);
        cycles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_rewind(rewinds: &mut Vec<RewindRecord>, cycle_count: u32, target_cycle: Option<u32>) {
        let target = match target_cycle {
            Some(number) => HistoryPosition::after_cycle(rewinds, number),
            None => HistoryPosition::before_last_rewind(rewinds).unwrap(),
        };
        rewinds.push(RewindRecord { cycle_count, target, is_undo: target_cycle.is_none(), ..RewindRecord::default() });
    }

    fn list_current_cycles(rewinds: &[RewindRecord], cycle_count: u32) -> Vec<u32> {
        Vec::from_iter(HistoryPosition { cycle_count, rewind_count: rewinds.len() }.list_effective_cycles(rewinds))
    }

    #[test]
    fn each_undo_reverses_one_more_rewind() {
        let mut rewinds = Vec::new();
        add_rewind(&mut rewinds, 3, Some(1));
        assert_eq!(list_current_cycles(&rewinds, 5), [0, 1, 4, 5]);
        add_rewind(&mut rewinds, 5, Some(4));
        assert_eq!(list_current_cycles(&rewinds, 5), [0, 1, 4]);
        add_rewind(&mut rewinds, 5, Some(2));
        assert_eq!(list_current_cycles(&rewinds, 5), [0, 1, 2]);
        for expected in [&[0, 1, 4][..], &[0, 1, 4, 5], &[0, 1, 2, 3]] {
            add_rewind(&mut rewinds, 5, None);
            assert_eq!(list_current_cycles(&rewinds, 5), expected);
        }
        assert_eq!(HistoryPosition::before_last_rewind(&rewinds), None);
    }
}

//! [`Timeline`]: the changes that a run has made to the files since a point in its history.

use std::collections::BTreeSet;

use longrun_git::{ChangeKind, Snapshots};
use longrun_goal::TaskStatus;
use longrun_model::machine::DurableState;
use longrun_model::{Cycle, FileTransition, HistoryPosition, ProjectPath, QueuedTask, RewindRecord, Run, Snapshot};
use longrun_text::Result;

use super::{HistoryError, find_head_after};
use crate::Service;

pub(super) struct Timeline {
    /// Each cycle is at the index of its number.
    pub cycles: Vec<Cycle>,
    pub rewinds: Vec<RewindRecord>,
    pub tasks: Vec<QueuedTask>,
    pub durable: DurableState,
    run_directory: ProjectPath,
    is_in_place: bool,
    is_interactive: bool,
}

impl Timeline {
    pub fn load(service: &Service, run: &Run) -> Result<Self> {
        let ledger = &service.ledger;
        Ok(Self {
            cycles: ledger.list_cycles(run.id, 0)?,
            rewinds: ledger.list_rewinds(run.id)?,
            tasks: ledger.find_backlog(run.id)?.unwrap_or_default().tasks,
            durable: ledger.find_runner_state(run.id)?.unwrap_or_default(),
            run_directory: run.get_relative_directory(),
            is_in_place: ledger.find_workspace(run.id)?.is_none(),
            is_interactive: ledger.find_handover(run.id)?.is_some() && ledger.find_pending_rewind(run.id)?.is_none(),
        })
    }

    pub fn get_current_position(&self) -> HistoryPosition {
        let cycle_count = self.cycles.last().map_or(0, |cycle| cycle.number);
        HistoryPosition { cycle_count, rewind_count: self.rewinds.len() }
    }

    /// Returns the end of the cycle `number`, or with `None` the point before the last rewind.
    pub fn find_position(&self, number: Option<u32>) -> Result<HistoryPosition, HistoryError> {
        match number {
            Some(number) if (number as usize) < self.cycles.len() => {
                Ok(HistoryPosition::after_cycle(&self.rewinds, number))
            }
            Some(number) => {
                Err(HistoryError::UnknownCycle { number, last_number: self.get_current_position().cycle_count })
            }
            None => HistoryPosition::before_last_rewind(&self.rewinds).ok_or(HistoryError::NothingToUndo),
        }
    }

    /// Lists the paths that were uncommitted at `position`. Returns `None` if its commit no longer exists.
    pub fn list_uncommitted_paths(
        &self,
        snapshots: &Snapshots,
        position: HistoryPosition,
        is_undo: bool,
    ) -> Result<Option<Vec<ProjectPath>>> {
        let (snapshot, head) = if is_undo {
            let rewind = &self.rewinds[position.rewind_count];
            (&rewind.before, rewind.head.clone())
        } else {
            let cycle = &self.cycles[position.cycle_count as usize];
            (&cycle.after, find_head_after(snapshots, cycle)?)
        };
        if let Some(head) = &head
            && !snapshots.has_commit(head)?
        {
            return Ok(None);
        }
        let (snapshot, _) = snapshots.replace_pruned_files(snapshot)?;
        snapshots.list_uncommitted_paths_in(&snapshot, head.as_deref()).map(Some)
    }

    /// Lists the run's changes after `position`, oldest first. With `is_undo`, the first one is the rewind itself.
    pub fn list_transitions(
        &self,
        snapshots: &Snapshots,
        position: HistoryPosition,
        is_undo: bool,
        current: &Snapshot,
    ) -> Result<Vec<FileTransition>> {
        let mut transitions = Vec::new();
        for cycle in &self.cycles[position.cycle_count as usize..] {
            if cycle.number > position.cycle_count {
                transitions.push(FileTransition { before: cycle.before.clone(), after: cycle.after.clone() });
            }
            if cycle.number > position.cycle_count || !is_undo {
                transitions.extend(self.find_task_rollback(snapshots, cycle)?);
            }
            let rewinds = self.rewinds.iter().enumerate().skip(position.rewind_count);
            for (index, rewind) in rewinds.filter(|(_, rewind)| rewind.cycle_count == cycle.number) {
                if !is_undo || index > position.rewind_count {
                    transitions.extend(rewind.unrecorded_work.clone());
                }
                if let Some(after) = &rewind.after {
                    transitions.push(FileTransition { before: rewind.before.clone(), after: after.clone() });
                } else if is_undo && index == position.rewind_count {
                    // What the rewind wrote is unknown, so the undo only brings back the files that are missing.
                    let deleted_paths =
                        list_changed_paths(snapshots, &rewind.before, current, Some(ChangeKind::Deleted))?;
                    transitions.push(filter_transition(snapshots, &rewind.before, current, &deleted_paths)?);
                }
            }
        }
        Ok(transitions)
    }

    /// Finds the agent's work that no cycle records: that of a crashed cycle, or of an interactive session.
    pub fn find_unrecorded_work(&self, snapshots: &Snapshots, current: &Snapshot) -> Result<Option<FileTransition>> {
        let latest = &self.durable.latest_snapshot;
        if self.durable.open_cycle.is_some() {
            let mut paths = list_changed_paths(snapshots, latest, current, None)?;
            // In the user's checkout, a new file may be one that the user has created since the crash.
            if self.is_in_place {
                paths = &paths - &list_changed_paths(snapshots, latest, current, Some(ChangeKind::Added))?;
            }
            return filter_transition(snapshots, latest, current, &paths).map(Some);
        }
        let Some(last_cycle) = self.cycles.last().filter(|_| self.is_interactive) else { return Ok(None) };
        let last_rewind = self.rewinds.last().filter(|rewind| rewind.cycle_count == last_cycle.number);
        let before = last_rewind.and_then(|rewind| rewind.after.as_ref()).unwrap_or(&last_cycle.after);
        Ok(Some(FileTransition { before: before.clone(), after: latest.clone() }))
    }

    /// Lists the started tasks whose work the files lack at `position`.
    pub fn list_lost_tasks(&self, position: HistoryPosition) -> Vec<&QueuedTask> {
        let retained_numbers = position.list_effective_cycles(&self.rewinds);
        let current_numbers = self.get_current_position().list_effective_cycles(&self.rewinds);
        let list_task_ids = |numbers: &BTreeSet<u32>| -> BTreeSet<_> {
            let cycles = self.cycles.iter().filter(|cycle| numbers.contains(&cycle.number));
            cycles.filter(|cycle| cycle.changed_file_count > 0).map(|cycle| cycle.task.as_ref()).collect()
        };
        let lost_ids = list_task_ids(&(&current_numbers - &retained_numbers));
        let retained_ids = list_task_ids(&retained_numbers);
        // A task that changed nothing passed on the work of another.
        let is_lost = |id| lost_ids.contains(&id) || (!lost_ids.is_empty() && !retained_ids.contains(&id));
        let tasks = self.tasks.iter().filter(|task| matches!(task.status, TaskStatus::Done | TaskStatus::Doing));
        tasks.filter(|task| is_lost(Some(&task.id))).collect()
    }

    /// Finds the rollback that followed `cycle`, if that was the last cycle of a blocked task.
    fn find_task_rollback(&self, snapshots: &Snapshots, cycle: &Cycle) -> Result<Option<FileTransition>> {
        let is_blocked =
            |task: &QueuedTask| Some(&task.id) == cycle.task.as_ref() && task.status == TaskStatus::Blocked;
        let next_cycle = self.cycles.get(cycle.number as usize + 1);
        if next_cycle.is_some_and(|next| next.task == cycle.task) || !self.tasks.iter().any(is_blocked) {
            return Ok(None);
        }
        let next_rewind = self.rewinds.iter().find(|rewind| rewind.cycle_count == cycle.number);
        let next_snapshot = next_rewind.map(|rewind| &rewind.before).or(next_cycle.map(|next| &next.before));
        let next_snapshot = next_snapshot.unwrap_or(&self.durable.latest_snapshot);
        let task_cycles = self.cycles[..=cycle.number as usize].iter().rev();
        let first_cycle = task_cycles.take_while(|earlier| earlier.task == cycle.task).last().unwrap_or(cycle);
        // A rollback gives each of the task's files the contents that it had before the task.
        let mut paths = &list_changed_paths(snapshots, &first_cycle.before, &cycle.after, None)?
            - &list_changed_paths(snapshots, &first_cycle.before, next_snapshot, None)?;
        paths.retain(|path| !path.is_within(&self.run_directory));
        filter_transition(snapshots, &cycle.after, next_snapshot, &paths).map(Some)
    }
}

/// Lists the paths of the changes of `kind`, or of all changes.
pub(super) fn list_changed_paths(
    snapshots: &Snapshots,
    from: &Snapshot,
    to: &Snapshot,
    kind: Option<ChangeKind>,
) -> Result<BTreeSet<ProjectPath>> {
    let changes = snapshots.list_changes(from, to)?.into_iter();
    Ok(changes.filter(|change| kind.is_none_or(|kind| change.kind == kind)).map(|change| change.path).collect())
}

fn filter_transition(
    snapshots: &Snapshots,
    before: &Snapshot,
    after: &Snapshot,
    paths: &BTreeSet<ProjectPath>,
) -> Result<FileTransition> {
    let after = snapshots.apply_filtered_changes(before, after, |path| paths.contains(path))?;
    Ok(FileTransition { before: before.clone(), after })
}

//! [`RunChange`]: the files that a run has changed, without its run directory.

use std::collections::BTreeSet;

use longrun_git::{Change, ChangeKind, Snapshots};
use longrun_model::machine::DurableState;
use longrun_model::{Event, ProjectPath, Run, Snapshot};
use longrun_text::Result;

use super::error::DeliveryError;
use crate::installation::Installation;

pub struct RunChange {
    pub base: Snapshot,
    /// The files that the proof checks.
    pub result: Snapshot,
    pub changes: Vec<Change>,
}

pub(super) fn get_durable_state(installation: &Installation, run: &Run) -> Result<DurableState> {
    Ok(installation.ledger.find_runner_state(run.id)?.ok_or(DeliveryError::NotStarted)?)
}

/// Returns the old side of the whole run's diff.
pub(super) fn get_diff_base(installation: &Installation, run: &Run, durable: &DurableState) -> Result<Snapshot> {
    let delivery = installation.ledger.find_delivery(run.id)?;
    Ok(delivery.map_or_else(|| durable.initial_snapshot.clone(), |delivery| delivery.diff_base))
}

impl RunChange {
    /// Returns the whole run's change, including what has been applied.
    pub fn load(installation: &Installation, run: &Run, snapshots: &Snapshots) -> Result<Self> {
        let durable = get_durable_state(installation, run)?;
        let base = get_diff_base(installation, run, &durable)?;
        Self::from_base(installation, run, snapshots, &durable, base)
    }

    /// Returns the change since the last delivery or rebase.
    pub fn load_undelivered(installation: &Installation, run: &Run, snapshots: &Snapshots) -> Result<Self> {
        let durable = get_durable_state(installation, run)?;
        let delivery = installation.ledger.find_delivery(run.id)?;
        let base = delivery.map_or_else(|| durable.initial_snapshot.clone(), |delivery| delivery.base.snapshot);
        Self::from_base(installation, run, snapshots, &durable, base)
    }

    /// Omits what no cycle changed: the files that the checks created and, in place, the user's edits.
    pub(super) fn from_base(
        installation: &Installation,
        run: &Run,
        snapshots: &Snapshots,
        durable: &DurableState,
        base: Snapshot,
    ) -> Result<Self> {
        let ledger = &installation.ledger;
        let result = ledger.find_pending_rewind(run.id)?.unwrap_or_else(|| durable.accepted_snapshot.clone());
        let run_directory = run.get_relative_directory();
        let mut changes = snapshots.list_changes(&base, &result)?;
        changes.retain(|change| !change.path.is_within(&run_directory));

        // The host has the cycles, and has omitted those files already.
        if ledger.find_remote_run(run.id)?.is_some() {
            return Ok(Self { base, result, changes });
        }
        let is_in_place = ledger.find_workspace(run.id)?.is_none();
        let is_uncertain = |change: &&Change| {
            is_in_place || (change.kind == ChangeKind::Added && !durable.user_modified_paths.contains(&change.path))
        };
        let mut foreign_paths: BTreeSet<ProjectPath> =
            changes.iter().filter(is_uncertain).map(|change| change.path.clone()).collect();
        for logged in ledger.list_revert_events(run.id)? {
            if let Event::Reverted { paths, .. } = logged.event {
                foreign_paths.retain(|path| !paths.contains(path));
            }
        }
        for number in 1..=run.totals.cycles {
            let Some(cycle) = ledger.find_cycle(run.id, number)?.filter(|_| !foreign_paths.is_empty()) else { break };
            for change in snapshots.list_changes(&cycle.before, &cycle.after)? {
                foreign_paths.remove(&change.path);
            }
        }
        // A fork starts with the work of its parent. In an interactive run no cycle records the work.
        if !foreign_paths.is_empty() {
            for change in snapshots.list_changes(&base, &durable.initial_snapshot)? {
                foreign_paths.remove(&change.path);
            }
        }
        if ledger.find_handover(run.id)?.is_none() {
            changes.retain(|change| !foreign_paths.contains(&change.path));
        }
        Ok(Self { base, result, changes })
    }
}

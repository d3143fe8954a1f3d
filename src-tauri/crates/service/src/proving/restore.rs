//! Restores an edit that the guard reverted, for when it was the user's own.

use longrun_git::Snapshots;
use longrun_model::{FileTransition, ProjectPath, Run, RunState, Snapshot, format_path_list};
use longrun_proof::RevertedViolation;
use longrun_store::StoredRevert;
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::ProvingError;
use crate::Service;
use crate::history::checkout::{check_branch, reopen_workspace, withdraw_proof};
use crate::history::{self, lock_inactive_run};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RevertedEdit {
    pub cycle: u32,
    /// The snapshot that holds the file as it was before the revert.
    pub backup_snapshot: String,
    pub edit: RevertedViolation,
    pub message: Message,
    pub restored: bool,
}

/// Oldest first.
pub fn list_reverted_edits(service: &Service, run: &Run) -> Result<Vec<RevertedEdit>> {
    let convert_revert = |revert: StoredRevert| RevertedEdit {
        cycle: revert.cycle_number,
        backup_snapshot: revert.backup_snapshot.into(),
        message: revert.violation.to_message(),
        edit: revert.violation,
        restored: revert.is_restored,
    };
    Ok(service.ledger.list_reverted_edits(run.id)?.into_iter().map(convert_revert).collect())
}

/// Restores, seals and commits edits, leaving the rest of the seal as it is. Later changes to the same files are kept,
/// and nothing is restored if one of them is to the same lines.
///
/// `snapshot` selects a revert by a prefix of its backup snapshot, and `paths` some of its files. With neither, all of
/// the last revert is restored.
pub fn restore_edits(
    service: &Service,
    run: &Run,
    snapshot: Option<&str>,
    paths: &[String],
) -> Result<Vec<RevertedEdit>> {
    let selected = select_edits(list_reverted_edits(service, run)?, snapshot, paths)?;
    let ledger = &service.ledger;
    let lock = lock_inactive_run(service, run).ok();
    let is_live = lock.is_none();
    let run = &reopen_workspace(service, &ledger.get_run(run.id)?)?;
    let workspace = service.open_workspace(run)?;
    let snapshots = service.open_snapshots(run)?;
    check_branch(service, run, &snapshots)?;
    let merges = selected.iter().map(|edit| merge_later_changes(service, run, &snapshots, edit));
    let merges = merges.collect::<Result<Vec<_>>>()?;
    let uncommitted_paths = snapshots.list_uncommitted_paths()?;
    let mut paths: Vec<ProjectPath> = selected.iter().map(|reverted| reverted.edit.path.as_str().into()).collect();
    let message = msg!("seal-restored", paths = format_path_list(&paths));

    // The proof is withdrawn first, so that no crash leaves a done run with other files.
    if !is_live && run.state_record.state == RunState::Done {
        let reason = msg!("history-restored-unproved", paths = format_path_list(&paths));
        withdraw_proof(service, run, reason.clone())?;
        service.add_notice(run, reason)?;
    }
    ledger.with_transaction(|| {
        let mut seal = ledger.find_seal(run.id)?.ok_or(ProvingError::NothingReverted)?;
        for (RevertedEdit { edit, backup_snapshot, .. }, merged) in selected.iter().zip(&merges) {
            match merged {
                Some(snapshot) => drop(snapshots.restore_files(snapshot, &[edit.path.as_str().into()])?),
                None => edit.restore(&workspace)?,
            }
            // An inactive run seals a changed goal at its next start, where the baseline is measured again.
            if run.state_record.state.is_live() || !workspace.is_goal_file(&edit.path) {
                seal.accept_file(&workspace, &edit.path)?;
            }
            ledger.mark_edit_restored(run.id, backup_snapshot, &edit.path)?;
        }
        ledger.set_seal(run.id, &seal)
    })?;
    service.add_notice(run, message.clone())?;

    // An uncommitted edit would count as the user's own, which no checkpoint includes, so HEAD would never have it.
    paths.retain(|path| !uncommitted_paths.contains(path) && !path.is_within(&run.get_relative_directory()));
    let subject = format!("longrun: {}, restore\n\n{message}", run.get_name());
    snapshots.create_checkpoint(&snapshots.take_snapshot("restored")?, &paths, &subject)?;
    Ok(selected.into_iter().map(|reverted| RevertedEdit { restored: true, ..reverted }).collect())
}

/// If the file has changed since the revert, returns a snapshot in which it has both that change and the edit.
fn merge_later_changes(
    service: &Service,
    run: &Run,
    snapshots: &Snapshots,
    reverted: &RevertedEdit,
) -> Result<Option<Snapshot>> {
    let path = ProjectPath::from(reverted.edit.path.as_str());
    let guarded = history::get_cycle(service, run, reverted.cycle.min(run.totals.cycles))?.after;
    let current = snapshots.take_snapshot_with_ignored("before-restore", std::slice::from_ref(&path))?;
    let is_changed = |from: &Snapshot, to: &Snapshot| -> Result<bool> {
        Ok(snapshots.list_changes(from, to)?.iter().any(|change| change.path == path))
    };
    if !is_changed(&guarded, &current)? {
        return Ok(None);
    }
    let backup = Snapshot { commit: reverted.backup_snapshot.as_str().into(), tree: reverted.backup_snapshot.clone() };
    // No cycle's snapshot has an ignored file, so only the seal tells whether that has changed.
    if is_changed(&snapshots.take_snapshot("before-restore")?, &current)? {
        let workspace = service.open_workspace(run)?;
        let seal = service.ledger.find_seal(run.id)?.ok_or(ProvingError::NothingReverted)?;
        if !reverted.restored && seal.find_violations(&workspace)?.iter().all(|violation| path != violation.path) {
            return Ok(None);
        }
    }
    let revert = FileTransition { before: backup.clone(), after: guarded };
    let plan = snapshots.plan_revert(&current, &snapshots.collect_changes(&[revert], |other| *other == path)?)?;
    if plan.kept_paths.is_empty() {
        return Ok(Some(plan.result));
    }
    let run_directory = run.directory.clone();
    Err(ProvingError::EditedSinceRevert { path, run_directory, snapshot: backup.commit }.into())
}

fn select_edits(
    mut edits: Vec<RevertedEdit>,
    snapshot: Option<&str>,
    paths: &[String],
) -> Result<Vec<RevertedEdit>, ProvingError> {
    let last_snapshot = edits.last().map(|reverted| reverted.backup_snapshot.clone());
    if let Some(prefix) = snapshot.or(last_snapshot.as_deref().filter(|_| paths.is_empty())) {
        edits.retain(|reverted| reverted.backup_snapshot.starts_with(prefix));
    }
    if edits.is_empty() {
        return Err(ProvingError::NothingReverted);
    }
    let find_latest = |path: &String| {
        let latest = edits.iter().rfind(|reverted| reverted.edit.path == path.trim_start_matches("./"));
        latest.cloned().ok_or(ProvingError::NotReverted { path: path.clone() })
    };
    if paths.is_empty() { Ok(edits) } else { paths.iter().map(find_latest).collect() }
}

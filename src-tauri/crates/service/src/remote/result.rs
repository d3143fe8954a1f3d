//! Brings a sent run's change back: the host exports the changed files, and the sender stores them as a snapshot.
//!
//! After the import the local ledger has what a delivery reads, so the diff and the apply are those of any run, and the
//! diff that the user reviews is computed from the files that an apply writes.

use longrun_git::FileContent;
use longrun_model::machine::DurableState;
use longrun_model::{CommitId, Delivery, ProjectPath, Run, RunState, StateRecord, Transfer, Workspace};
use longrun_runner::delivery::{DeliveryError, RunChange};
use longrun_runner::receipt;
use longrun_ssh::Bytes;
use longrun_store::Receipt;
use longrun_text::{Error, Result};
use serde::{Deserialize, Serialize};

use super::mirror;
use super::run_files::{FileMap, is_note_file, read_files};
use crate::Service;

#[derive(Debug, Serialize, Deserialize)]
pub struct RunResult {
    /// Changes with the base and with the files.
    pub id: String,
    /// The snapshot against which `files` are a change.
    pub base: CommitId,
    /// `None` if the sender has the result `id` already.
    pub files: Option<Vec<ChangedFile>>,
    /// Present only if the run is done with exactly these files.
    pub receipt: Option<Receipt>,
    pub notes: FileMap,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ChangedFile {
    pub path: ProjectPath,
    /// Git's mode and the contents. `None` for a deleted file.
    pub content: Option<(u32, Bytes)>,
}

/// On the host. Returns `None` before the run's first snapshot, and during a rebase.
pub fn export_result(service: &Service, run: &Run, known_id: Option<&str>) -> Result<Option<RunResult>> {
    let ledger = &service.ledger;
    if ledger.find_runner_state(run.id)?.is_none_or(|state| state.pending_rebase.is_some()) {
        return Ok(None);
    }
    let snapshots = service.open_snapshots(run)?;
    let change = RunChange::load_undelivered(service, run, &snapshots)?;
    let paths: Vec<ProjectPath> = change.changes.iter().map(|change| change.path.clone()).collect();
    let id_inputs = serde_json::to_vec(&(&change.base.commit, &change.result.tree, &paths)).map_err(Error::internal)?;
    let id = blake3::hash(&id_inputs).to_string();
    let read_changed_files = || -> Result<Vec<ChangedFile>> {
        let contents = snapshots.read_contents(&change.result, &paths)?.into_iter();
        let contents = contents.map(|content| content.map(|content| (content.get_mode(), Bytes(content.bytes))));
        Ok(paths.iter().cloned().zip(contents).map(|(path, content)| ChangedFile { path, content }).collect())
    };
    let is_done = run.state_record.state == RunState::Done && ledger.get_run(run.id)?.state_record == run.state_record;
    Ok(Some(RunResult {
        files: (known_id != Some(id.as_str())).then(read_changed_files).transpose()?,
        id,
        base: change.base.commit.clone(),
        receipt: ledger.find_receipt(run.id)?.filter(|_| is_done),
        notes: read_files(&run.get_working_directory(), is_note_file)?,
    }))
}

pub fn get_transfer(service: &Service, run: &Run) -> Result<Transfer> {
    Ok(service.ledger.find_transfer(run.id)?.ok_or(DeliveryError::NotStarted)?)
}

/// On the sender. It writes only to the ledger and to the run's snapshot store, and returns the host's notes.
pub fn import_result(service: &Service, run: &Run, host: &str, result: RunResult) -> Result<FileMap> {
    let ledger = &service.ledger;
    let mut transfer = get_transfer(service, run)?;
    let origin = transfer.origin.clone();
    let snapshots = service.open_snapshots(run)?;
    let stored_state = ledger.find_runner_state(run.id)?;
    let mut state = stored_state.clone().unwrap_or_else(|| DurableState {
        ignored_paths: transfer.ignored_paths.clone(),
        ..DurableState::new(origin.snapshot.clone(), transfer.user_modified_paths.clone())
    });
    let mut delivery = ledger.find_delivery(run.id)?.unwrap_or_else(|| Delivery::new(origin.clone()));
    if let Some(files) = result.files {
        // A rebase that the host has not taken was planned for an older result.
        if let Some(rebase) = state.pending_rebase.take().filter(|rebase| rebase.base.snapshot.commit == result.base) {
            transfer.host_base = rebase.base.snapshot.clone();
            delivery.base = rebase.base;
            delivery.diff_base = rebase.diff_base;
        }
        let to_content = |(mode, bytes): (u32, Bytes)| FileContent::new(mode, bytes.0);
        let files = files.into_iter().map(|file| (file.path, file.content.map(to_content))).collect();
        state.accepted_snapshot = snapshots.store_received_files(&transfer.host_base, files)?;
        state.latest_snapshot = state.accepted_snapshot.clone();
        transfer.result_id = Some(result.id);
    }
    let reported_record = mirror::find_overview(service, run)?.map(|overview| overview.status.status.state_record);
    state.evaluation.completion = reported_record.filter(|_| result.receipt.is_some()).map(|reported| StateRecord {
        cause: None,
        reason: reported.reason,
        ..run.state_record.clone()
    });
    let receipt = result.receipt.map(|receipt| receipt::label_with_host(receipt, host));
    // Each write makes the window repeat its queries, one of which imports the result.
    if stored_state.as_ref() == Some(&state) && receipt == ledger.find_receipt(run.id)? {
        return Ok(result.notes);
    }
    let workspace = match ledger.find_workspace(run.id)? {
        Some(workspace) => workspace,
        None => Workspace {
            // The removal of a run deletes this directory, so it must be a local one of Longrun's. It never exists.
            root: service.get_workspaces_directory().join(&run.key),
            branch: snapshots.repo().find_unused_branch_name(&format!("longrun/{}", run.get_name()))?,
            base_branch: origin.branch,
            base_commit: origin.head,
            origin: origin.snapshot,
            is_set_up: false,
            leftover_branch: None,
            leftover_directory: None,
        },
    };
    ledger.with_transaction(|| {
        ledger.set_workspace(run.id, &workspace)?;
        ledger.set_runner_state(run.id, &state, &[])?;
        ledger.set_delivery(run.id, &delivery)?;
        match &receipt {
            Some(receipt) => ledger.set_receipt(run.id, receipt)?,
            None => ledger.remove_receipt(run.id)?,
        }
        ledger.set_transfer(run.id, &transfer)
    })?;
    Ok(result.notes)
}

//! What a rewind and a restore share: they change the files of the run's checkout, which invalidates its proof.

use longrun_git::Snapshots;
use longrun_host::{Lock, get_unix_time_ms};
use longrun_model::{GateFilter, Run, RunState, StateRecord};
use longrun_runner::workspace;
use longrun_text::{Message, Result};

use super::HistoryError;
use crate::Service;

pub(crate) fn has_closed_workspace(service: &Service, run: &Run) -> Result<bool> {
    Ok(!workspace::has_workspace(run) && service.ledger.find_workspace(run.id)?.is_some())
}

/// The files of a run that worked in a workspace are changed there, never in the user's own checkout.
pub(crate) fn reopen_workspace(service: &Service, run: &Run) -> Result<Run> {
    if has_closed_workspace(service, run)? { workspace::recreate_workspace(service, run) } else { Ok(run.clone()) }
}

/// Keeps other runs out of the checkout, and refuses if one is working in it.
pub(super) fn lock_shared_checkout(service: &Service, run: &Run, snapshots: &Snapshots) -> Result<Lock> {
    let shares_checkout = |other: &Run| other.id != run.id && other.get_working_project() == run.get_working_project();
    match service.ledger.list_runs()?.into_iter().find(|other| shares_checkout(other) && service.is_run_live(other)) {
        Some(other) => Err(HistoryError::RunIsLive { title: other.title }.into()),
        None => longrun_runner::lock_checkout(service, snapshots.repo()),
    }
}

/// For a run in place, refuses unless the checkout is on the run's line of work, with no merge or rebase in progress.
pub(crate) fn check_branch(service: &Service, run: &Run, snapshots: &Snapshots) -> Result<()> {
    let ledger = &service.ledger;
    let repo = snapshots.repo();
    let Some(durable) = ledger.find_runner_state(run.id)? else { return Ok(()) };
    if ledger.find_workspace(run.id)?.is_some() {
        return Ok(());
    }
    if repo.is_operation_in_progress() {
        return Err(HistoryError::OperationInProgress.into());
    }
    if let Some(branch) = durable.checkout.and_then(|position| position.branch) {
        if repo.get_current_branch()?.as_ref() == Some(&branch) {
            return Ok(());
        }
        if repo.resolve_revision(&format!("refs/heads/{branch}"))?.is_some() {
            return Err(HistoryError::OtherBranch { branch }.into());
        }
    }
    // The branch is unknown, renamed or deleted, so HEAD must have the run's last commit.
    let Some(commit) = snapshots.get_parent_commit(&durable.latest_snapshot)? else { return Ok(()) };
    if repo.is_ancestor_of_head(&commit) { Ok(()) } else { Err(HistoryError::CommitNotCheckedOut { commit }.into()) }
}

/// Stops an inactive run with `reason`, and discards its receipt and its sign-off, which were for other files.
pub(crate) fn withdraw_proof(service: &Service, run: &Run, reason: Message) -> Result<()> {
    let ledger = &service.ledger;
    ledger.with_transaction(|| {
        if let Some(mut durable) = ledger.find_runner_state(run.id)? {
            durable.evaluation.invalidate_results();
            durable.evaluation.is_signed_off = false;
            ledger.set_runner_state(run.id, &durable, &ledger.list_pending_effects(run.id)?)?;
        }
        ledger.remove_receipt(run.id)?;
        ledger.withdraw_gates(run.id, &GateFilter::GoalSignOff)?;
        store_stopped_state(service, run, reason)
    })
}

/// Stops an inactive run with `reason`, which its activity shows too.
pub(crate) fn stop_with_notice(service: &Service, run: &Run, reason: Message) -> Result<()> {
    service.ledger.with_transaction(|| {
        store_stopped_state(service, run, reason.clone())?;
        service.add_notice(run, reason)
    })
}

fn store_stopped_state(service: &Service, run: &Run, reason: Message) -> Result<()> {
    let record = StateRecord::new(RunState::Stopped, get_unix_time_ms());
    service.ledger.set_state_record(run.id, &record.with_reason(reason))
}

//! The user's requests to a run that has no runner: apply, undo, and a preview of both.

use longrun_host::{Lock, get_unix_time_ms};
use longrun_model::machine::DurableState;
use longrun_model::{ApplyOptions, Delivery, DeliveryReport, DeliveryStatus, ProjectPath, Run, RunState, StateRecord};
use longrun_store::Ledger;
use longrun_text::{ErrorKind, Message, Result, msg};
use serde::{Deserialize, Serialize};

use super::apply::ApplyOutcome;
use super::change::get_durable_state;
use super::error::DeliveryError;
use super::session::DeliverySession;
use crate::installation::Installation;
use crate::locks::lock_run;

/// What an apply would find now.
#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct ApplyPreview {
    /// The checked-out branch. `None` for a detached `HEAD`.
    pub current_branch: Option<String>,
    /// The branch on which the run started, if the user has switched from it.
    pub other_base_branch: Option<String>,
    pub has_pending_work: bool,
    pub can_undo: bool,
    /// What [`ApplyOptions::includes_uncommitted`] would commit.
    pub uncommitted_inputs: Vec<ProjectPath>,
    /// Names the files that no commit will hold.
    pub warnings: Vec<Message>,
    pub last_report: Option<DeliveryReport>,
}

/// Whether the user's repository has all of a done run's work, so that its workspace holds nothing more.
pub fn is_delivered(ledger: &Ledger, run: &Run) -> Result<bool> {
    let report = ledger.find_delivery(run.id)?.and_then(|delivery| delivery.report);
    let is_complete = report.is_some_and(|report| {
        report.status == DeliveryStatus::Applied || (is_on_branch(&report) && report.warnings.is_empty())
    });
    Ok(is_complete && ledger.find_receipt(run.id)?.is_some_and(|receipt| receipt.disallowed_paths.is_empty()))
}

/// Returns `None` for a run in place. It changes nothing.
pub fn preview_apply(installation: &Installation, run: &Run) -> Result<Option<ApplyPreview>> {
    if installation.ledger.find_workspace(run.id)?.is_none() {
        return Ok(None);
    }
    let durable = get_durable_state(installation, run)?;
    let snapshots = installation.open_snapshots(run)?;
    let session = DeliverySession::open(installation, run, &snapshots, &durable)?;
    let work = session.load_pending_work()?;
    let head = session.repo.get_head_commit()?;
    let other_base_branch = session.get_target_branch(false).err().and_then(|error| match error.downcast_ref() {
        Some(DeliveryError::OtherBranch { branch }) => Some(branch.clone()),
        _ => None,
    });
    Ok(Some(ApplyPreview {
        current_branch: session.repo.get_current_branch()?,
        other_base_branch,
        has_pending_work: !work.change.changes.is_empty(),
        can_undo: session.delivery.last_apply.as_ref().is_some_and(|apply| apply.update.new_head == head),
        uncommitted_inputs: session.list_uncommitted_inputs(head.as_ref())?,
        warnings: work.list_warnings(),
        last_report: session.delivery.report,
    }))
}

/// With the status [`DeliveryStatus::Rebasing`], the caller must start the run, which proves and applies the work.
pub fn apply_run(installation: &Installation, run: &Run, options: ApplyOptions) -> Result<DeliveryReport> {
    let ledger = &installation.ledger;
    let (run, _lock) = lock_run_for_delivery(installation, run)?;
    let durable = get_durable_state(installation, &run)?;
    let snapshots = installation.open_snapshots(&run)?;
    let mut session = DeliverySession::open(installation, &run, &snapshots, &durable)?;
    session.resolve_transaction(false)?;
    let rebasing_report = DeliveryReport::new(DeliveryStatus::Rebasing, msg!("delivery-rebasing"));
    // The runner was interrupted between the proof and the end of the delivery, and continues from there.
    let is_delivering = durable.pending_rebase.is_some()
        || (run.state_record.state.is_live() && durable.evaluation.completion.is_some());
    if is_delivering {
        session.delivery.request = Some(options);
        return session.save_delivery().map(|()| rebasing_report);
    }
    let is_proved = run.state_record.state == RunState::Done;
    if !is_proved && !options.allows_unproved {
        return Err(DeliveryError::NotProved.into());
    }
    match session.apply_or_hold(options, is_proved)? {
        ApplyOutcome::Finished(report) => {
            session.save_delivery().and_then(|()| record_report(installation, &run, report))
        }
        ApplyOutcome::BranchMoved(rebase) => {
            session.delivery.request = Some(options);
            let state = DurableState { pending_rebase: Some(rebase), ..durable.clone() };
            let record = StateRecord::new(RunState::Stopped, get_unix_time_ms()).with_reason(msg!("delivery-rebasing"));
            ledger.with_transaction(|| {
                session.save_delivery()?;
                ledger.set_runner_state(run.id, &state, &ledger.list_pending_effects(run.id)?)?;
                ledger.set_state_record(run.id, &record)
            })?;
            Ok(rebasing_report)
        }
    }
}

/// Puts the work of a done run on its branch, as [`OnDone::Branch`](longrun_model::OnDone::Branch) does in a runner.
pub fn deliver_as_branch(installation: &Installation, run: &Run) -> Result<DeliveryReport> {
    let (run, _lock) = lock_run_for_delivery(installation, run)?;
    let durable = get_durable_state(installation, &run)?;
    let snapshots = installation.open_snapshots(&run)?;
    let mut session = DeliverySession::open(installation, &run, &snapshots, &durable)?;
    let report = super::actions::deliver_branch(&mut session)?;
    record_report(installation, &run, report)
}

pub fn undo_apply(installation: &Installation, run: &Run) -> Result<DeliveryReport> {
    let (run, _lock) = lock_run_for_delivery(installation, run)?;
    let durable = get_durable_state(installation, &run)?;
    let snapshots = installation.open_snapshots(&run)?;
    let mut session = DeliverySession::open(installation, &run, &snapshots, &durable)?;
    session.undo_apply()?;
    record_report(installation, &run, DeliveryReport::new(DeliveryStatus::AwaitingReview, msg!("delivery-undone")))
}

/// Completes an apply or an undo whose process was killed. It does not take the run's lock, which a new runner may need.
pub fn complete_apply(installation: &Installation, run: &Run) -> Result<()> {
    let durable = get_durable_state(installation, run)?;
    let snapshots = installation.open_snapshots(run)?;
    DeliverySession::open(installation, run, &snapshots, &durable)?.resolve_transaction(true)
}

/// Puts any undelivered work on the run's branch, and says where it is. The caller holds the run's lock.
pub fn save_work_on_branch(installation: &Installation, run: &Run) -> Result<Vec<Message>> {
    let ledger = &installation.ledger;
    let Some((_, durable)) = ledger.find_workspace(run.id)?.zip(ledger.find_runner_state(run.id)?) else {
        return Ok(Vec::new());
    };
    let snapshots = installation.open_snapshots(run)?;
    let mut session = DeliverySession::open(installation, run, &snapshots, &durable)?;
    session.resolve_transaction(false)?;
    let is_proved = run.state_record.state == RunState::Done;
    let has_branch = session.delivery.report.as_ref().is_some_and(is_on_branch);
    // The user may have committed on the branch, or merged and deleted it.
    if (is_proved && has_branch) || session.load_pending_work()?.change.changes.is_empty() {
        return Ok(session.delivery.report.map(|report| report.summary).into_iter().collect());
    }
    let (branch, mut messages) = session.write_branch(is_proved, false)?;
    messages.insert(0, msg!("delivery-on-branch", branch = branch));
    Ok(messages)
}

/// Whether the work is on a branch that the user asked for, in their repository or on its remote.
fn is_on_branch(report: &DeliveryReport) -> bool {
    matches!(report.status, DeliveryStatus::OnBranch | DeliveryStatus::Published)
}

/// Takes the lock as a runner does, so it also refuses a run whose repository was replaced. Returns the run as it is
/// stored once the lock is held.
pub fn lock_run_for_delivery(installation: &Installation, run: &Run) -> Result<(Run, Lock)> {
    lock_run(installation, run).map_err(|error| match error.kind {
        ErrorKind::AlreadyRunning => DeliveryError::RunIsLive.into(),
        _ => error,
    })
}

/// Stores `report`, and makes it the end of the reason of a done run.
pub fn record_report(installation: &Installation, run: &Run, report: DeliveryReport) -> Result<DeliveryReport> {
    let ledger = &installation.ledger;
    let durable = get_durable_state(installation, run)?;
    let completion = durable.evaluation.completion.filter(|_| run.state_record.state == RunState::Done);
    ledger.with_transaction(|| {
        if let Some(delivery) = ledger.find_delivery(run.id)? {
            ledger.set_delivery(run.id, &Delivery { report: Some(report.clone()), ..delivery })?;
        }
        installation.add_notice(run, report.summary.clone())?;
        completion.map_or(Ok(()), |record| ledger.set_state_record(run.id, &report.annotate_record(record)))
    })?;
    Ok(report)
}

//! Performs the state machine's actions for a delivery and a rebase.

use std::collections::BTreeSet;

use longrun_git::has_conflict_markers;
use longrun_model::machine::{ActionResult, DeliveryOutcome, RunnerState};
use longrun_model::{DeliveryReport, DeliveryStatus, OnDone, ProjectPath, Rebase, format_path_list};
use longrun_text::{Error, Result, msg};

use super::apply::ApplyOutcome;
use super::session::DeliverySession;
use crate::context::{RunContext, create_seal};
use crate::workspace_sync::{SyncMode, sync_run_directory};

pub(crate) fn deliver_run(context: &RunContext, state: &RunnerState) -> Result<DeliveryOutcome> {
    let RunContext { installation, ledger, run, snapshots, .. } = context;
    // Feedback that arrived during the proof would otherwise wait in a run that is done.
    if !ledger.list_notes(run.id)?.is_empty() {
        return Ok(DeliveryOutcome::FeedbackPending);
    }
    if run.workspace.is_none() {
        return Ok(DeliveryOutcome::InPlace);
    }
    let mut session = DeliverySession::open(installation, run, snapshots, &state.durable)?;
    let conflicted_paths = list_unresolved_conflicts(&session)?;
    if !conflicted_paths.is_empty() {
        return Ok(DeliveryOutcome::Conflicted(conflicted_paths));
    }
    sync_run_directory(installation, run, SyncMode::Publish)?;
    let on_done = state.config.options.on_done.unwrap_or_default();
    let publisher = context.publisher.ok_or_else(|| Error::internal("a delivery has no publisher"))?;
    let report = match (session.delivery.request, on_done) {
        (None, OnDone::PullRequest) => {
            let report = publisher.publish_run(run, &context.poller.stop)?;
            if let Some(rebase) = ledger.find_runner_state(run.id)?.and_then(|durable| durable.pending_rebase) {
                return Ok(DeliveryOutcome::BranchMoved(rebase));
            }
            report
        }
        (None, OnDone::Review) => DeliveryReport::new(DeliveryStatus::AwaitingReview, msg!("delivery-awaiting-review")),
        (None, OnDone::Branch) => deliver_branch(&mut session)?,
        (request, _) => match session.apply_or_hold(request.unwrap_or_default(), true)? {
            ApplyOutcome::Finished(report) => report,
            ApplyOutcome::BranchMoved(rebase) => return Ok(DeliveryOutcome::BranchMoved(rebase)),
        },
    };
    session.delivery.request = None;
    session.delivery.conflicted_paths.clear();
    session.delivery.report = Some(report.clone());
    session.save_delivery()?;
    if on_done != OnDone::PullRequest {
        publisher.offer_publishing(run)?;
    }
    Ok(DeliveryOutcome::Finished(report))
}

pub(super) fn deliver_branch(session: &mut DeliverySession) -> Result<DeliveryReport> {
    let (branch, mut warnings) = session.write_branch(true, true).or_else(|error| -> Result<_> {
        // A key that is locked at night must not keep the work from its branch.
        let (branch, mut warnings) = session.write_branch(true, false)?;
        warnings.push(msg!("delivery-unsigned", cause = error.message));
        Ok((branch, warnings))
    })?;
    let inputs = session.list_uncommitted_inputs(session.delivery.base.head.as_ref())?;
    if !inputs.is_empty() {
        warnings.push(msg!("delivery-uncommitted-inputs", paths = format_path_list(&inputs)));
    }
    Ok(DeliveryReport {
        warnings,
        ..DeliveryReport::new(DeliveryStatus::OnBranch, msg!("delivery-on-branch", branch = branch))
    })
}

fn list_unresolved_conflicts(session: &DeliverySession) -> Result<Vec<ProjectPath>> {
    let paths = &session.delivery.conflicted_paths;
    let contents = session.snapshots.read_contents(&session.durable.accepted_snapshot, paths)?;
    let files = paths.iter().zip(contents);
    Ok(files.filter_map(|(path, content)| has_conflict_markers(&content?.bytes).then(|| path.clone())).collect())
}

/// Puts the new base in the workspace and seals it, so that the user's new tests are frozen and not the agent's.
pub(crate) fn check_out_rebase_base(context: &mut RunContext, state: &RunnerState) -> Result<ActionResult> {
    let rebase = get_pending_rebase(state)?;
    context.snapshots.restore_files(&rebase.base.snapshot, &list_rebased_paths(context, state, rebase)?)?;
    context.seal = create_seal(context.ledger, &context.run, &context.config, &context.workspace)?;
    context.is_seal_uncommitted = true;
    // The first record is derived from the initial snapshot, which the machine replaces next.
    DeliverySession::open(context.installation, &context.run, &context.snapshots, &state.durable)?.save_delivery()?;
    Ok(ActionResult::RebaseBaseCheckedOut)
}

pub(crate) fn check_out_rebase_result(context: &RunContext, state: &RunnerState) -> Result<ActionResult> {
    let RunContext { installation, run, snapshots, .. } = context;
    let rebase = get_pending_rebase(state)?;
    let mut paths = list_rebased_paths(context, state, rebase)?;
    snapshots.restore_files(&rebase.result, &paths)?;
    let merged = snapshots.list_changes(&state.durable.accepted_snapshot, &rebase.result)?;
    paths.retain(|path| merged.iter().any(|change| change.path == *path) && !rebase.conflicted_paths.contains(path));
    let message = format!("longrun: {}, rebase\n", run.get_name());
    snapshots.create_checkpoint(&rebase.result, &paths, &message)?;

    let mut session = DeliverySession::open(installation, run, snapshots, &state.durable)?;
    session.delivery.base = rebase.base.clone();
    session.delivery.diff_base = rebase.diff_base.clone();
    session.delivery.conflicted_paths = rebase.conflicted_paths.clone();
    session.save_delivery()?;
    Ok(ActionResult::RebaseResultCheckedOut(snapshots.take_snapshot("rebased")?))
}

fn get_pending_rebase(state: &RunnerState) -> Result<&Rebase> {
    state.durable.pending_rebase.as_deref().ok_or_else(|| Error::internal("no rebase is pending"))
}

/// Lists the paths outside the run directory in which the old result, the new base and the new result differ.
fn list_rebased_paths(context: &RunContext, state: &RunnerState, rebase: &Rebase) -> Result<Vec<ProjectPath>> {
    let mut paths = BTreeSet::new();
    for snapshot in [&state.durable.accepted_snapshot, &rebase.result] {
        paths.extend(
            context.snapshots.list_changes(&rebase.base.snapshot, snapshot)?.into_iter().map(|change| change.path),
        );
    }
    Ok(paths.into_iter().filter(|path| !state.config.is_run_file(path)).collect())
}

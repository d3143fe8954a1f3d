//! Protects the user's work from a run that shares their checkout.

use std::collections::HashSet;

use longrun_host::fs;
use longrun_model::machine::{AcceptedCheckout, ActionResult, EditOwner, Mode, MovedSnapshots, RunnerState};
use longrun_model::{CheckoutPosition, Event, ProjectPath, Snapshot, format_path_list};
use longrun_text::{Error, Message, Result, msg};

use crate::checkout_watch::CheckoutWatch;
use crate::context::RunContext;

/// Only a run that loops can pause. Any other mode fails with `reason`.
pub(super) fn report_move(state: &RunnerState, reason: Message) -> Result<ActionResult> {
    match state.mode {
        Mode::Loop { .. } => Ok(ActionResult::CheckoutMoved(reason)),
        _ => Err(Error::blocked(reason)),
    }
}

/// Continues from where the checkout is now, unless that is another line of work or an unfinished merge.
pub(super) fn accept_checkout(context: &mut RunContext, state: &RunnerState) -> Result<ActionResult> {
    let repo = context.workspace.repo.clone();
    let position = repo.read_position()?;
    let watch = context.checkout.get_or_insert_with(|| CheckoutWatch::new(&repo, position.clone()));
    if let Some(reason) = watch.find_obstacle()? {
        return report_move(state, reason);
    }
    let old_position = std::mem::replace(&mut watch.position, position.clone());
    // In an interactive run, the agent's moves are indistinguishable from the user's, so no move unfreezes a file.
    let is_attributed = state.durable.edit_owner == EditOwner::Agent && state.mode.is_loop();
    let moved_snapshots = if is_attributed { accept_moved_files(context, state, &old_position)? } else { None };
    Ok(ActionResult::CheckoutAccepted(AcceptedCheckout { position, moved_snapshots }))
}

/// Attributes the files that a merge or a rebase has changed to the user, and seals the frozen ones among them.
fn accept_moved_files(
    context: &mut RunContext,
    state: &RunnerState,
    old_position: &CheckoutPosition,
) -> Result<Option<MovedSnapshots>> {
    let moved_paths = context.workspace.repo.list_moved_paths(old_position)?;
    if moved_paths.is_empty() {
        return Ok(None);
    }
    for violation in context.seal.find_violations(&context.workspace)? {
        if moved_paths.contains(&ProjectPath::from(violation.path.as_str())) {
            context.seal.accept_file(&context.workspace, &violation.path)?;
            context.is_seal_uncommitted = true;
        }
    }
    let paths: Vec<String> = moved_paths.iter().map(ToString::to_string).collect();
    context.is_seal_uncommitted |= context.seal.accept_test_files(&context.workspace, &paths)?;
    let snapshot = context.snapshots.take_snapshot("moved")?;
    let apply_move = |base: &Snapshot| {
        context.snapshots.apply_filtered_changes(base, &snapshot, |path: &ProjectPath| moved_paths.contains(path))
    };
    let durable = &state.durable;
    Ok(Some(MovedSnapshots {
        old_source: apply_move(durable.get_old_source())?,
        latest: apply_move(&durable.latest_snapshot)?,
        accepted: apply_move(&durable.accepted_snapshot)?,
        task_base: durable.active_task.as_ref().map(|task| apply_move(&task.base_snapshot)).transpose()?,
    }))
}

/// Saves each file of `changed_paths` from which the cycle has removed uncommitted lines of the user's, and reports it.
pub(super) fn save_overwritten_edits<'a>(
    context: &RunContext,
    state: &RunnerState,
    snapshot: &Snapshot,
    changed_paths: impl Iterator<Item = &'a ProjectPath>,
) -> Result<()> {
    let RunContext { ledger, run, snapshots, .. } = context;
    let cycle = state.get_cycle_number();
    // Outside the run's data directory, so that removing the run keeps these files.
    let directory = context.installation.dirs.data.join(format!("overwritten/{}/cycle-{cycle}", run.key));
    let mut paths = Vec::new();
    let mut earlier_cycles = None;
    for path in changed_paths.filter(|path| state.durable.user_modified_paths.contains(*path)) {
        let read_file = |snapshot| snapshots.read_file(snapshot, path).map(Option::unwrap_or_default);
        let old_bytes = read_file(&state.durable.latest_snapshot)?;
        let mut user_lines = collect_lines(&old_bytes);
        let mut remove_lines = |bytes: &[u8]| split_lines(bytes).for_each(|line| _ = user_lines.remove(line));
        remove_lines(&read_file(snapshot)?);
        remove_lines(&snapshots.repo().read_committed_file(path)?.unwrap_or_default());
        // The agent may change its own lines of earlier cycles.
        if !user_lines.is_empty() && earlier_cycles.is_none() {
            earlier_cycles = Some(ledger.list_cycles(run.id, 1)?);
        }
        for earlier in earlier_cycles.iter().flatten().rev() {
            if user_lines.is_empty() {
                break;
            }
            let bytes_before = snapshots.read_file(&earlier.before, path)?.unwrap_or_default();
            let bytes_after = snapshots.read_file(&earlier.after, path)?.unwrap_or_default();
            collect_lines(&bytes_after)
                .difference(&collect_lines(&bytes_before))
                .for_each(|line| _ = user_lines.remove(line));
        }
        if !user_lines.is_empty() {
            fs::write(&directory.join(&snapshots.repo().prefix).join(path), &old_bytes)?;
            paths.push(path.clone());
        }
    }
    if !paths.is_empty() {
        let message =
            msg!("checkout-overwritten", cycle = cycle, paths = format_path_list(&paths), directory = &directory);
        context.add_event(cycle, &Event::UserEditsOverwritten { message })?;
    }
    Ok(())
}

/// Yields the lines that are not blank, without their indentation and line endings.
fn split_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn collect_lines(bytes: &[u8]) -> HashSet<Vec<u8>> {
    split_lines(bytes).map(<[u8]>::to_vec).collect()
}

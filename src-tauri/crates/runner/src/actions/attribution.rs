//! Reverts the agent's edits to frozen files, and seals and accepts the user's edits.

use std::collections::BTreeSet;

use longrun_model::machine::{
    ActionResult, GuardOutcome, Revert, RunnerState, SealChange, UserEdits, select_proof_terms,
};
use longrun_model::{Options, ProjectPath, Snapshot};
use longrun_proof::SealViolation;
use longrun_text::Result;

use crate::context::{RunContext, create_seal};
use crate::goal_files::GoalFiles;
use crate::workspace_sync::{SyncMode, sync_run_directory};

/// Loads a seal that the user has stored by restoring an edit or releasing an entry, and returns whether there was one.
fn reload_seal(context: &mut RunContext) -> Result<bool> {
    if context.ledger.find_seal_id(context.run.id)?.is_none_or(|id| id == context.seal.id) {
        return Ok(false);
    }
    let Some(seal) = context.ledger.find_seal(context.run.id)? else { return Ok(false) };
    context.seal = seal;
    let files = GoalFiles::from_seal(&context.run, &context.seal, &context.workspace)?;
    if files != context.config.files {
        context.reconfigure(files, context.config.user_options.clone())?;
    }
    Ok(true)
}

fn list_paths(violations: &[SealViolation]) -> Vec<ProjectPath> {
    violations.iter().map(|violation| violation.path.as_str().into()).collect()
}

/// Backs up the frozen files that differ from the seal, then restores them.
pub(super) fn guard_frozen_files(context: &mut RunContext, state: &RunnerState) -> Result<GuardOutcome> {
    let is_seal_changed = reload_seal(context)?;
    let mut violations = context.seal.find_violations(&context.workspace)?;
    let failing_ids = select_proof_terms(state).failing_ids;
    let failed_results = state.baseline.iter().filter(|result| failing_ids.contains(&result.id));
    let failed_outputs: Vec<_> = failed_results.flat_map(|result| &result.outputs).collect();
    violations.extend(context.seal.find_goal_test_violations(&context.workspace, &failed_outputs));
    let revert = if violations.is_empty() { None } else { Some(revert_violations(context, state, &violations)?) };
    Ok(GuardOutcome { is_seal_changed, revert })
}

pub(super) fn revert_violations(
    context: &RunContext,
    state: &RunnerState,
    violations: &[SealViolation],
) -> Result<Revert> {
    let cycle = state.get_cycle_number();
    let paths = list_paths(violations);
    let backup_snapshot = context.snapshots.take_snapshot_with_ignored(&format!("reverted-{cycle}"), &paths)?.commit;
    let reverted = context.seal.revert_violations(&context.workspace, violations)?;
    context.ledger.add_reverted_edits(context.run.id, cycle, &backup_snapshot, &reverted)?;
    Ok(Revert { paths, backup_snapshot })
}

/// Lists the paths outside the run directory in which `snapshot` differs from the latest snapshot.
fn list_project_changes(
    context: &RunContext,
    state: &RunnerState,
    snapshot: &Snapshot,
) -> Result<BTreeSet<ProjectPath>> {
    let changes = context.snapshots.list_changes(&state.durable.latest_snapshot, snapshot)?;
    Ok(changes.into_iter().map(|change| change.path).filter(|path| !state.config.is_run_file(path)).collect())
}

pub(super) fn hand_over_workspace(context: &RunContext, state: &RunnerState) -> Result<ActionResult> {
    let snapshot = context.snapshots.take_snapshot("rest")?;
    let has_project_changes = !list_project_changes(context, state, &snapshot)?.is_empty();
    context.snapshots.preserve_commits()?;
    context.workspace.record_release_time()?;
    context.seal.record_test_edits(&context.workspace)?;
    Ok(ActionResult::HandedOver { snapshot, has_project_changes })
}

pub(super) fn reseal_user_edits(context: &mut RunContext) -> Result<ActionResult> {
    sync_run_directory(context.installation, &context.run, SyncMode::Exchange)?;
    context.workspace.accept_ignored_file_edits()?;
    let is_seal_changed = reload_seal(context)?;
    let mut violations = context.seal.find_violations(&context.workspace)?;
    // A rewind brings back earlier edits of the agent's, which nobody has approved.
    if context.ledger.find_pending_rewind(context.run.id)?.is_none() {
        violations.extend(context.seal.find_user_test_edits(&context.workspace)?);
    }
    let change = if violations.is_empty() { None } else { Some(Box::new(replace_seal(context, &violations)?)) };
    let mut entries: Vec<_> = context.seal.frozen.iter().collect();
    entries.sort_by_key(|entry| !entry.exists);
    let frozen_paths = entries.into_iter().map(|entry| entry.path.to_string()).collect();
    Ok(ActionResult::Resealed { frozen_paths, is_seal_changed, change })
}

fn replace_seal(context: &mut RunContext, violations: &[SealViolation]) -> Result<SealChange> {
    let old_files = GoalFiles::from_seal(&context.run, &context.seal, &context.workspace)?;
    let new_files = GoalFiles::from_disk(&context.run)?;
    let previous_goal = old_files.parse()?;
    if context.config.files != new_files {
        let mut user_options = context.config.user_options.clone();
        user_options
            .clear_overridden_fields(&Options::from_goal(&previous_goal), &Options::from_goal(&new_files.parse()?));
        context.reconfigure(new_files.clone(), user_options)?;
    }
    let mut seal = create_seal(context.ledger, &context.run, &context.config, &context.workspace)?;
    seal.inherit_tests(&context.workspace, &context.seal, violations);
    context.seal = seal;
    context.is_seal_uncommitted = true;
    let format_diff = |old: &str, new: &str| {
        similar::TextDiff::from_lines(old, new).unified_diff().context_radius(0).to_string().trim_end().to_owned()
    };
    let goal_diffs = [
        format_diff(&old_files.goal, &new_files.goal),
        format_diff(&old_files.loop_env.unwrap_or_default(), &new_files.loop_env.unwrap_or_default()),
    ];
    Ok(SealChange {
        paths: list_paths(violations),
        goal_diffs: goal_diffs.into_iter().filter(|diff| !diff.is_empty()).collect(),
        previous_goal,
        has_only_goal_files: violations.iter().all(|violation| violation.is_goal_file(&context.workspace)),
    })
}

/// Attributes every change since the latest snapshot to the user.
pub(super) fn accept_user_edits(context: &RunContext, state: &RunnerState) -> Result<UserEdits> {
    let snapshots = &context.snapshots;
    let durable = &state.durable;
    let latest_snapshot = snapshots.take_snapshot("resumed")?;
    let edited_paths = list_project_changes(context, state, &latest_snapshot)?;
    snapshots.pin_large_files(&latest_snapshot, |path| edited_paths.contains(path))?;
    let mut user_modified_paths = durable.user_modified_paths.clone();
    // A file that the user has committed since no longer needs to be kept out of checkpoints.
    if !edited_paths.is_empty() || (!user_modified_paths.is_empty() && state.totals.cycles > 0) {
        let is_user_path =
            |path: &ProjectPath| edited_paths.contains(path) || durable.user_modified_paths.contains(path);
        user_modified_paths = snapshots.list_uncommitted_paths()?.into_iter().filter(is_user_path).collect();
    }
    let is_edited = |path: &ProjectPath| edited_paths.contains(path);
    let is_accepted = |path: &ProjectPath| is_edited(path) || state.config.is_allowed(path);
    let task = durable.active_task.as_ref().filter(|_| !edited_paths.is_empty());
    Ok(UserEdits {
        has_project_changes: !edited_paths.is_empty(),
        was_rewound: context.ledger.find_pending_rewind(context.run.id)?.is_some(),
        accepted_snapshot: snapshots.apply_filtered_changes(
            &durable.accepted_snapshot,
            &latest_snapshot,
            is_accepted,
        )?,
        task_base_snapshot: task
            .map(|task| snapshots.apply_filtered_changes(&task.base_snapshot, &latest_snapshot, is_edited))
            .transpose()?,
        latest_snapshot,
        user_modified_paths,
    })
}

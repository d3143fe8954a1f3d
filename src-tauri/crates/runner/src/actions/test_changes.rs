//! Applies the user's decision on a change to sealed tests.

use longrun_model::ProjectPath;
use longrun_model::machine::{RevertedTests, RunnerState, TestDecision};
use longrun_text::Result;

use super::attribution::revert_violations;
use crate::context::RunContext;

/// Returns what was reverted, or `None` for an approval.
pub(super) fn apply_decision(
    context: &mut RunContext,
    state: &RunnerState,
    decision: &TestDecision,
) -> Result<Option<RevertedTests>> {
    if decision.is_approved {
        context.seal.approve_test_change(&context.workspace, &decision.change)?;
        context.is_seal_uncommitted = true;
        return Ok(None);
    }
    let violations = context.seal.list_denied_violations(&context.workspace, &decision.change);
    let backup_snapshot = revert_violations(context, state, &violations)?.backup_snapshot;
    let snapshots = &context.snapshots;
    let latest_snapshot = snapshots.take_snapshot("denied")?;
    // After a crash there is nothing left to revert, so the paths come from the snapshots.
    let is_decided = |path: &ProjectPath| decision.change.files.iter().any(|file| file.path == *path);
    let changes = snapshots.list_changes(&state.durable.accepted_snapshot, &latest_snapshot)?;
    Ok(Some(RevertedTests {
        paths: changes.into_iter().map(|change| change.path).filter(is_decided).collect(),
        backup_snapshot,
        accepted_snapshot: snapshots.apply_filtered_changes(
            &state.durable.accepted_snapshot,
            &latest_snapshot,
            is_decided,
        )?,
        latest_snapshot,
    }))
}

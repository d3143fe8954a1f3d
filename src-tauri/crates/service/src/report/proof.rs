//! What a report says about the proof: why it failed, what its evidence was, and which new tests were reverted.

use longrun_model::{FailedProof, Run, RunState, format_path_list};
use longrun_sessions::redact_secrets;
use longrun_store::StoredRevert;
use longrun_text::{Message, Result, msg};
use longrun_toolchain::arguments::quote_argv;
use serde::{Deserialize, Serialize};

use crate::Service;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct ReportProof {
    /// The latest proof, if it failed.
    pub failure: Option<FailedProof>,
    /// From the receipt of a done run.
    pub evidence: Vec<Message>,
    pub removed_tests: Vec<RemovedTests>,
}

/// New tests that a revert removed from one frozen file.
#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct RemovedTests {
    pub path: String,
    pub backup_snapshot: String,
    pub message: Message,
    /// The shell command that restores them.
    pub command: String,
}

impl ReportProof {
    /// Replaces the commands that a host has written with those for its local copy `run`.
    pub(super) fn localize_commands(&mut self, run: &Run) {
        for tests in &mut self.removed_tests {
            tests.command = format_restore_command(run, &tests.path, &tests.backup_snapshot);
        }
    }
}

fn format_restore_command(run: &Run, path: &str, backup_snapshot: &str) -> String {
    quote_argv(&["longrun", "restore", &run.directory.to_string_lossy(), path, "--from", backup_snapshot])
}

pub(super) fn describe_proof(service: &Service, run: &Run) -> Result<ReportProof> {
    let ledger = &service.ledger;
    let is_done = run.state_record.state == RunState::Done;
    let failure = ledger.find_runner_state(run.id)?.and_then(|state| state.proof.latest_failure).filter(|_| !is_done);
    let receipt = if is_done { ledger.find_receipt(run.id)? } else { None };
    // Only the latest revert of a file has the agent's last version of it.
    let mut reverts: Vec<StoredRevert> = ledger.list_reverted_edits(run.id)?;
    reverts.retain(|revert| !revert.violation.removed_tests.is_empty());
    reverts.reverse();
    reverts.sort_by(|left, right| left.violation.path.cmp(&right.violation.path));
    reverts.dedup_by(|later, earlier| later.violation.path == earlier.violation.path);
    let describe_revert = |StoredRevert { violation, backup_snapshot, .. }: StoredRevert| {
        let tests = format_path_list(&violation.removed_tests);
        RemovedTests {
            command: format_restore_command(run, &violation.path, &backup_snapshot),
            message: msg!("report-removed-tests", path = &violation.path, tests = tests),
            path: violation.path.into(),
            backup_snapshot: backup_snapshot.into(),
        }
    };
    Ok(ReportProof {
        failure: failure.map(|failure| FailedProof { output: redact_secrets(&failure.output).into_owned(), ..failure }),
        evidence: receipt.map(|receipt| receipt.proof.list_evidence_messages()).unwrap_or_default(),
        removed_tests: reverts.into_iter().filter(|revert| !revert.is_restored).map(describe_revert).collect(),
    })
}

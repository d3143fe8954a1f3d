//! [`EditDetector`] detects that the user has edited the run directory in their checkout.

use std::time::Instant;

use longrun_model::Run;
use longrun_text::Result;

use super::file_hashes::get_scan_delay;
use super::synchronizer::{SyncMode, has_user_changes, sync_run_directory};
use crate::installation::Installation;

/// Finds the user's edits to the run directory between cycles.
#[derive(Default)]
pub(crate) struct EditDetector {
    next_scan_at: Option<Instant>,
}

impl EditDetector {
    /// Returns whether the user has changed a file of the run directory that the workspace has not received.
    pub fn has_pending_edits(&mut self, installation: &Installation, run: &Run) -> Result<bool> {
        if run.workspace.is_none() || self.next_scan_at.is_some_and(|time| Instant::now() < time) {
            return Ok(false);
        }
        let hashes = installation.ledger.get_synced_file_hashes(run.id)?;
        self.next_scan_at = Some(Instant::now() + get_scan_delay(hashes.len()));
        Ok(has_user_changes(installation, run, hashes)? && sync_run_directory(installation, run, SyncMode::Publish)?)
    }
}

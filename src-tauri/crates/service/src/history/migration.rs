//! Moves the snapshots of all runs of version 0.1 out of their projects, including those of runs that nobody opens.

use longrun_host::fs;
use longrun_runner::project_identity::{is_same_project, record_project_identity};
use longrun_text::Result;

use crate::Service;

/// Exists once the migration has been attempted for every run.
const MARKER_FILE_NAME: &str = "snapshots-migrated";

/// A run that fails here, as when its project is on an unmounted disk, is migrated when its snapshots are next opened.
pub fn migrate_snapshots(service: &Service) -> Result<()> {
    let marker_path = service.dirs.data.join(MARKER_FILE_NAME);
    if marker_path.exists() || longrun_host::process::is_started_by_run() {
        return Ok(());
    }
    for run in service.ledger.list_runs()? {
        let result = is_same_project(service, &run, &run.project).and_then(|is_same| {
            if is_same {
                record_project_identity(service, &run)?;
                service.open_snapshots(&run)?;
            }
            Ok(())
        });
        if let Err(error) = result {
            tracing::warn!(run = run.key, %error, "could not migrate the snapshots");
        }
    }
    fs::write(&marker_path, "")
}

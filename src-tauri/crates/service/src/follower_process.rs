//! Starts the background process that proves a followed run.

use std::ffi::OsStr;
use std::path::PathBuf;

use longrun_host::{Lock, process};
use longrun_model::Run;
use longrun_text::Result;

use crate::Service;

/// Starts the follower of `run`, unless it has one or is not being followed.
pub fn start_follower(service: &Service, run: &Run) -> Result<()> {
    if is_followed(service, run) && !Lock::is_held(&get_lock_path(service, run)) && !process::is_started_by_run() {
        let arguments = [OsStr::new("follow"), run.directory.as_os_str(), OsStr::new("--background")];
        process::spawn_detached(&service.program, arguments, &service.get_data_directory(run).join("follower.log"))?;
    }
    Ok(())
}

/// Like [`start_follower`], but only logs an error.
pub fn restart_follower(service: &Service, run: &Run) {
    if let Err(error) = start_follower(service, run) {
        tracing::warn!(%error, "starting the follower of {} failed", run.directory.display());
    }
}

pub fn is_followed(service: &Service, run: &Run) -> bool {
    service.get_status(run).state_record.is_followed() && run.directory.is_dir()
}

pub fn get_lock_path(service: &Service, run: &Run) -> PathBuf {
    service.get_data_directory(run).join("follower.lock")
}

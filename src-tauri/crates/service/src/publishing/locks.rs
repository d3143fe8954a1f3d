//! The lock of one run's publication, and the lock of the one process that follows all pull requests.

use std::path::PathBuf;
use std::time::Duration;

use longrun_host::{Lock, fs, process};
use longrun_model::{Publication, Run};
use longrun_text::Result;

use crate::Service;

/// The hidden subcommand that follows the pull requests, until none is open.
pub const FOLLOWER_SUBCOMMAND: &str = "follow-pull-requests";
/// After this time, the process id in the owner file may have been reused.
const MAX_START_DURATION: Duration = Duration::from_mins(1);

/// Serialises the changes to a run's [`Publication`]. Take the run's lock after it only with a timeout.
pub fn lock_publication(service: &Service, run: &Run) -> Result<Lock> {
    fs::create_private_directory(&service.get_data_directory(run))?;
    Lock::acquire(&get_publication_lock_path(service, run))
}

pub fn try_lock_publication(service: &Service, run: &Run) -> Result<Option<Lock>> {
    Lock::try_acquire(&get_publication_lock_path(service, run))
}

fn get_publication_lock_path(service: &Service, run: &Run) -> PathBuf {
    service.get_data_directory(run).join("publication.lock")
}

/// Held by the follower. A newer follower takes it over, since it may have a newer token in its environment.
pub struct FollowerLock {
    _lock: Lock,
    owner_path: PathBuf,
}

impl FollowerLock {
    /// Asks the current holder to exit, and waits for it.
    pub fn take_over(service: &Service) -> Result<Self> {
        let owner_path = get_owner_path(service);
        fs::write(&owner_path, std::process::id().to_string())?;
        Ok(Self { _lock: Lock::acquire(&get_follower_lock_path(service))?, owner_path })
    }

    /// Releases the lock so that the next publisher starts a follower, although this process is still alive.
    pub fn release(self) -> Result<()> {
        if self.is_owner() { fs::write(&self.owner_path, "") } else { Ok(()) }
    }

    /// `false` once another follower waits for the lock, or the data directory has been deleted.
    pub fn is_owner(&self) -> bool {
        fs::read_text(&self.owner_path).is_ok_and(|owner| owner == std::process::id().to_string())
    }
}

fn get_owner_path(service: &Service) -> PathBuf {
    service.dirs.data.join("pull-requests.owner")
}

fn get_follower_lock_path(service: &Service) -> PathBuf {
    service.dirs.data.join("pull-requests.lock")
}

/// Starts the follower if a publication needs one and none is live. It only logs an error.
pub fn restart_pull_request_follower(service: &Service) {
    if !Lock::is_held(&get_follower_lock_path(service)) && !is_follower_starting(service) {
        replace_follower(service);
    }
}

/// Whether a follower has been spawned and has not taken the lock yet. One that a watcher started meanwhile would
/// replace it, perhaps without its token.
fn is_follower_starting(service: &Service) -> bool {
    let owner_path = get_owner_path(service);
    let age = owner_path.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
    let owner_pid = fs::read_text(&owner_path).ok().and_then(|text| text.parse().ok());
    age.is_some_and(|age| age < MAX_START_DURATION) && owner_pid.is_some_and(process::is_alive)
}

/// Like [`restart_pull_request_follower`], and a live follower is replaced.
pub(super) fn replace_follower(service: &Service) {
    let spawn_follower = || -> Result<()> {
        let is_needed = service.ledger.list_publications()?.values().any(Publication::needs_follower);
        if !is_needed || process::is_started_by_run() {
            return Ok(());
        }
        let log_path = service.dirs.data.join("pull-requests.log");
        let pid = process::spawn_detached(&service.program, [FOLLOWER_SUBCOMMAND], &log_path)?;
        // The old follower must make no further request, even before the new one has started.
        fs::write(&get_owner_path(service), pid.to_string())
    };
    if let Err(error) = spawn_follower() {
        tracing::warn!(%error, "starting the follower of pull requests failed");
    }
}

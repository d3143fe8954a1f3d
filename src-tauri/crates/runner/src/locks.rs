//! The locks of a runner: one on its run, and one on its checkout.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use longrun_git::Repo;
use longrun_host::{Lock, fs};
use longrun_model::Run;
use longrun_model::machine::EditOwner;
use longrun_text::Result;

use crate::error::StartError;
use crate::installation::Installation;
use crate::project_identity::{is_repository_replaced, record_project_identity};

/// The lock of a killed runner is held for a moment by any child process that it was starting.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);
/// A runner that has stored its final state holds the lock until it has exited.
const EXIT_TIMEOUT: Duration = Duration::from_secs(30);
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(10);

/// Takes the run's lock, and returns the run as it is stored once the lock is held.
pub(crate) fn lock_run(installation: &Installation, run: &Run) -> Result<(Run, Lock)> {
    let lock = require_lock(try_lock_run(installation, run)?, &run.directory)?;
    let run = reload_resumable_run(installation, run)?;
    record_project_identity(installation, &run)?;
    Ok((run, lock))
}

/// Fails where [`lock_run`] would, without holding the lock, during which a crashed run would appear to be live.
pub(crate) fn check_run_lock(installation: &Installation, run: &Run) -> Result<Run> {
    if installation.is_run_live(run) {
        require_lock(try_lock_run(installation, run)?, &run.directory)?;
    }
    fs::create_private_directory(&installation.get_data_directory(run))?;
    reload_resumable_run(installation, run)
}

fn reload_resumable_run(installation: &Installation, run: &Run) -> Result<Run> {
    let state = installation.ledger.find_runner_state(run.id)?;
    if state.is_some_and(|state| state.edit_owner == EditOwner::Agent && is_repository_replaced(installation, run)) {
        return Err(StartError::RepositoryReplaced { run_directory: run.directory.clone() }.into());
    }
    if installation.ledger.find_fork_origin(run.id)?.is_some() && installation.ledger.find_workspace(run.id)?.is_none()
    {
        return Err(StartError::ForkIncomplete { run_directory: run.directory.clone() }.into());
    }
    installation.ledger.get_run(run.id)
}

/// Allows one live run per checkout. Two would attribute each other's changes to their own agent.
pub fn lock_checkout(installation: &Installation, repo: &Repo) -> Result<Lock> {
    require_lock(try_lock_with_timeout(&create_checkout_lock_path(installation, repo)?, || LOCK_TIMEOUT)?, &repo.root)
}

/// Blocks until no other run is being applied to the checkout.
pub(crate) fn lock_apply(installation: &Installation, repo: &Repo) -> Result<Lock> {
    Lock::acquire(&create_checkout_lock_path(installation, repo)?.with_extension("apply"))
}

/// Returns the path of the checkout's lock file, after creating its directory.
fn create_checkout_lock_path(installation: &Installation, repo: &Repo) -> Result<PathBuf> {
    let directory = installation.dirs.data.join("checkouts");
    fs::create_private_directory(&directory)?;
    Ok(directory.join(&blake3::hash(repo.root.as_os_str().as_encoded_bytes()).to_hex()[..32]))
}

/// Returns `None` if the run has a live runner.
pub fn try_lock_run(installation: &Installation, run: &Run) -> Result<Option<Lock>> {
    fs::create_private_directory(&installation.get_data_directory(run))?;
    try_lock_with_timeout(&installation.get_lock_file(run), || {
        let has_ended = installation.ledger.get_run(run.id).is_ok_and(|run| !run.state_record.state.is_live());
        if has_ended { EXIT_TIMEOUT } else { LOCK_TIMEOUT }
    })
}

fn try_lock_with_timeout(lock_file: &Path, get_timeout: impl Fn() -> Duration) -> Result<Option<Lock>> {
    let start_time = Instant::now();
    loop {
        let lock = Lock::try_acquire(lock_file)?;
        if lock.is_some() || start_time.elapsed() >= get_timeout() {
            return Ok(lock);
        }
        std::thread::sleep(LOCK_RETRY_INTERVAL);
    }
}

fn require_lock(lock: Option<Lock>, locked_path: &Path) -> Result<Lock> {
    Ok(lock.ok_or_else(|| StartError::AlreadyRunning { path: locked_path.to_owned() })?)
}

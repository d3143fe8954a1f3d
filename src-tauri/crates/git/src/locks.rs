//! Removes the lock files that git leaves when it is killed during a write for Longrun, and no other process's locks.
//!
//! A marker file exists for the duration of each write. If one exists before a write, the previous writer crashed, and
//! only locks created shortly after the marker can belong to it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use longrun_host::Lock;
use longrun_host::fs::get_modified_time;
use longrun_text::{AtPath, Result};

use crate::Snapshots;

/// The longest expected delay between creating the marker and git taking its lock, under heavy load.
const MAX_LOCK_ACQUISITION_DELAY: Duration = Duration::from_secs(5);
/// How long a running git process gets to release a lock. An editor's `git status` holds the index for less.
const LOCK_RELEASE_TIMEOUT: Duration = Duration::from_secs(2);

impl Snapshots {
    /// Runs `operation`, a git command that takes locks, while holding the run's write lock and the marker file.
    pub(crate) fn with_write_lock<T>(&self, operation: impl FnOnce() -> Result<T>) -> Result<T> {
        let _write_lock = Lock::acquire(&self.state_directory.join("git.lock"))?;
        let marker_path = self.get_marker_path();
        if let Some(marker_time) = get_modified_time(&marker_path) {
            self.remove_stale_locks(marker_time)?;
            fs::remove_file(&marker_path).at(&marker_path)?;
        }
        fs::File::create(&marker_path).at(&marker_path)?;
        let result = operation();
        fs::remove_file(&marker_path).at(&marker_path)?;
        result
    }

    /// Removes the locks of a crashed writer, which would block the agent's and the user's git commands.
    pub(crate) fn recover_stale_locks(&self) -> Result<()> {
        if self.get_marker_path().exists() { self.with_write_lock(|| Ok(())) } else { Ok(()) }
    }

    pub(crate) fn wait_for_index_lock(&self) {
        wait_for_lock_release(&[self.repo.git_dir.join("index.lock")]);
    }

    fn get_marker_path(&self) -> PathBuf {
        self.state_directory.join("git.writing")
    }

    fn remove_stale_locks(&self, marker_time: SystemTime) -> Result<()> {
        let git_directory = &self.repo.git_dir;
        let common_directory = &self.repo.common_dir;
        let list_matching = |directory: &Path, is_match: fn(&str) -> bool| {
            let entries = fs::read_dir(directory).into_iter().flatten().flatten();
            entries.filter(move |entry| is_match(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
        };
        let mut locks = vec![
            git_directory.join("index.lock"),
            git_directory.join("HEAD.lock"),
            common_directory.join("reftable/tables.list.lock"),
        ];
        locks.extend(
            self.repo.get_current_branch()?.map(|branch| common_directory.join(format!("refs/heads/{branch}.lock"))),
        );
        locks.retain(|lock| {
            get_modified_time(lock)
                .and_then(|lock_time| lock_time.duration_since(marker_time).ok())
                .is_some_and(|delay| delay < MAX_LOCK_ACQUISITION_DELAY)
        });
        wait_for_lock_release(&locks);
        for stale_path in
            locks.into_iter().chain(list_matching(git_directory, |name| name.starts_with("fast_import_crash_")))
        {
            let _ = fs::remove_file(stale_path);
        }
        Ok(())
    }
}

pub(crate) fn wait_for_lock_release(locks: &[PathBuf]) {
    let start_time = Instant::now();
    while locks.iter().any(|lock| lock.exists()) && start_time.elapsed() < LOCK_RELEASE_TIMEOUT {
        std::thread::sleep(Duration::from_millis(10));
    }
}

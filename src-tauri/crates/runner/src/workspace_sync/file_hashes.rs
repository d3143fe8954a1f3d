//! Hashes the files of a run directory, and spaces the scans of a large one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use longrun_host::inode::{self, FileStamp};

const MAX_UNDELAYED_FILE_COUNT: usize = 50;
const SCAN_DELAY_PER_FILE: Duration = Duration::from_millis(10);

/// Returns `None` unless `path` is a regular file. A file is read again only after its metadata has changed.
pub(super) fn hash_file(path: &Path) -> Option<String> {
    static CACHE: LazyLock<Mutex<HashMap<OsString, (FileStamp, String)>>> = LazyLock::new(Mutex::default);
    let lock_cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let stamp = inode::get_stamp(&path.symlink_metadata().ok().filter(std::fs::Metadata::is_file)?);
    if let Some((_, hash)) = lock_cache().get(path.as_os_str()).filter(|(cached_stamp, _)| *cached_stamp == stamp) {
        return Some(hash.clone());
    }
    let is_stable = stamp.is_stable(SystemTime::now());
    let hash = blake3::Hasher::new().update_reader(std::fs::File::open(path).ok()?).ok()?.finalize().to_string();
    if is_stable {
        lock_cache().insert(path.into(), (stamp, hash.clone()));
    }
    Some(hash)
}

/// Spaces the scans of a large run directory, so that they take a constant share of the time in a queue of any length.
pub(super) fn get_scan_delay(file_count: usize) -> Duration {
    SCAN_DELAY_PER_FILE * u32::try_from(file_count.saturating_sub(MAX_UNDELAYED_FILE_COUNT)).unwrap_or(u32::MAX)
}

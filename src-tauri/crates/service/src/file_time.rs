//! File modification times in the unit of the ledger's timestamps.

use std::path::Path;
use std::time::UNIX_EPOCH;

/// Returns the modification time of `path` in Unix milliseconds, or `None` if it cannot be read.
pub fn get_modified_ms(path: &Path) -> Option<i64> {
    Some(longrun_host::fs::get_modified_time(path)?.duration_since(UNIX_EPOCH).ok()?.as_millis() as i64)
}

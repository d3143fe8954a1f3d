//! [`ProgressContext`]: progress reporting and cancellation for operations on many logs.

use longrun_host::Cancel;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ByteProgress {
    pub bytes_read: u64,
    pub bytes: u64,
}

pub struct ProgressContext<'a> {
    pub cancel: &'a Cancel,
    pub on_progress: &'a (dyn Fn(ByteProgress) + Sync),
}

impl ProgressContext<'_> {
    /// Runs `operation` without progress reporting or cancellation.
    pub fn run_unobserved<T>(operation: impl FnOnce(&ProgressContext) -> T) -> T {
        operation(&ProgressContext { cancel: &Cancel::default(), on_progress: &|_| {} })
    }
}

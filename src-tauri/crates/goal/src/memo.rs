//! Memoizes pure functions of a line. The wizard reparses the goal on every keystroke, which changes only one line.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// These two limits bound the cache's memory use.
const MAX_ENTRY_COUNT: usize = 2048;
const MAX_KEY_LENGTH: usize = 1024;

pub(crate) struct Memo<T>(Mutex<BTreeMap<String, T>>);

impl<T: Clone> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// `compute` must be a pure function of `line`.
    pub fn get_or_compute(&self, line: &str, compute: impl FnOnce() -> T) -> T {
        let lock_cache = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = lock_cache().get(line) {
            return value.clone();
        }
        let value = compute();
        if line.len() <= MAX_KEY_LENGTH {
            let mut cache = lock_cache();
            if cache.len() >= MAX_ENTRY_COUNT {
                cache.clear();
            }
            cache.insert(line.to_owned(), value.clone());
        }
        value
    }
}

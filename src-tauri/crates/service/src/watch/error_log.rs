//! [`ErrorLog`] logs the errors of an operation that is retried, without one entry per retry.

use std::collections::HashSet;
use std::fmt::Display;

/// Bounds memory when an error's text contains a changing value, such as a timestamp.
const MAX_REMEMBERED_ERROR_COUNT: usize = 64;

pub(super) struct ErrorLog {
    operation: String,
    /// The text of each error logged since the last success.
    logged_errors: HashSet<String>,
}

impl ErrorLog {
    pub fn new(operation: impl Into<String>) -> Self {
        Self { operation: operation.into(), logged_errors: HashSet::new() }
    }

    /// Returns the success value of `result`. Logs an error unless it was already logged since the last success.
    pub fn record_result<T>(&mut self, result: Result<T, impl Display>) -> Option<T> {
        let operation = &self.operation;
        match &result {
            Ok(_) if self.logged_errors.is_empty() => {}
            Ok(_) => {
                self.logged_errors.clear();
                tracing::info!("{operation} recovered");
            }
            Err(error) => {
                if self.logged_errors.len() > MAX_REMEMBERED_ERROR_COUNT {
                    self.logged_errors.clear();
                }
                if self.logged_errors.insert(error.to_string()) {
                    tracing::warn!(%error, "{operation} failed");
                }
            }
        }
        result.ok()
    }
}

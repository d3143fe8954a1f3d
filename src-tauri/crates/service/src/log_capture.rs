//! Captures `tracing` output in unit tests.

use std::io::{Read, Seek};
use std::sync::Arc;

/// Returns the lines that `action` logs on the current thread, at level `INFO` and above.
pub fn capture_log(action: impl FnOnce()) -> Vec<String> {
    // With a single dispatcher, `tracing` caches a call site's interest from whichever thread reaches it first, and a
    // parallel test without a subscriber would disable it.
    let _second_dispatcher = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    let mut file = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt().with_writer(Arc::clone(&file)).finish();
    tracing::subscriber::with_default(subscriber, action);
    let mut output = String::new();
    file.rewind().unwrap();
    file.read_to_string(&mut output).unwrap();
    output.lines().map(str::to_owned).collect()
}

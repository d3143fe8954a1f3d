//! The diagnostic log: the `tracing` events of every Longrun process, redacted, in one size-bounded file.
//!
//! Logging never fails or blocks its caller: an entry that cannot be written is dropped.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use longrun_host::{Dirs, Lock};
use longrun_text::{AtPath, Error, ErrorKind, Result};
use tracing::{Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

const LOG_FILE_NAME: &str = "diagnostics.log";
const ROTATED_FILE_NAME: &str = "diagnostics.1.log";
const LOCK_FILE_NAME: &str = "diagnostics.lock";
/// The size at which the log replaces the rotated file.
const ROTATION_BYTES: u64 = 2 << 20;
/// The size at which entries are dropped, if rotation keeps failing or a suspended process holds its lock.
const MAX_FILE_BYTES: u64 = 3 << 20;
const MAX_ENTRY_BYTES: usize = 8 << 10;
/// The escape sequences of `Debug` output, with the characters that they stand for.
const ESCAPE_SEQUENCES: [(&str, &str); 3] = [("\\n", "\n"), ("\\r", "\r"), ("\\t", "\t")];

/// Sends this process's events and panics to the log. No file is opened until the first entry.
pub fn init_logging() {
    let subscriber = create_subscriber(|| Some(Dirs::discover().ok()?.data));
    if tracing::subscriber::set_global_default(subscriber).is_ok() {
        install_panic_hook();
    }
}

/// Logs an error with its chain of sources, unless the user's input or cancellation caused it.
pub fn log_error(error: &Error) {
    if matches!(error.kind, ErrorKind::Internal | ErrorKind::Blocked) {
        let sources = std::iter::successors(std::error::Error::source(error), |source| source.source());
        let sources: Vec<_> = sources.map(ToString::to_string).collect();
        tracing::error!(kind = ?error.kind, ?sources, "{}", error.message);
    }
}

fn create_subscriber(find_directory: impl FnOnce() -> Option<PathBuf> + Send + 'static) -> impl Subscriber {
    let writer = Arc::new(LogWriter { directory: LazyLock::new(find_directory) });
    // The events of dependencies are excluded, because they can hold whole messages.
    let filter = Targets::new().with_target("longrun", Level::INFO);
    tracing_subscriber::fmt().with_writer(writer).log_internal_errors(false).finish().with(filter)
}

fn install_panic_hook() {
    let previous_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        let version = env!("CARGO_PKG_VERSION");
        tracing::error!(thread = std::thread::current().name(), version, "{info}");
        previous_hook(info);
    }));
}

struct LogWriter<F> {
    directory: LazyLock<Option<PathBuf>, F>,
}

impl<F: FnOnce() -> Option<PathBuf>> Write for &LogWriter<F> {
    /// The subscriber passes each event whole, in one call.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        if let Some(directory) = &*self.directory {
            append_entry(directory, &format_entry(&String::from_utf8_lossy(event))).map_err(io::Error::other)?;
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns `event` as one redacted line, with the process id after its timestamp.
fn format_entry(event: &str) -> String {
    // The patterns match plain text: in `Debug` output, `\nsk-…` has no word boundary and `\"` is not a quote.
    let mut text = event.trim_end().replace("\\\"", "\"");
    for (sequence, character) in ESCAPE_SEQUENCES {
        text = text.replace(sequence, character);
    }
    text = longrun_sessions::redact_secrets(&text).into_owned();
    for (sequence, character) in ESCAPE_SEQUENCES {
        text = text.replace(character, sequence);
    }
    // Truncation comes last, because part of a secret may match no pattern.
    text.truncate(text.floor_char_boundary(MAX_ENTRY_BYTES));
    let (timestamp, remainder) = text.split_once(' ').unwrap_or_default();
    format!("{timestamp} [{}] {remainder}\n", std::process::id())
}

/// The file is reopened for each entry, so no process keeps writing to one that another has rotated.
fn append_entry(directory: &Path, entry: &str) -> Result<()> {
    let path = directory.join(LOG_FILE_NAME);
    match fs::metadata(&path) {
        Ok(metadata) if metadata.len() >= ROTATION_BYTES => drop(rotate_log(directory)),
        Ok(_) => {}
        Err(_) => longrun_host::fs::create_private_directory(directory)?,
    }
    let mut file = longrun_host::fs::open_private_log(&path)?;
    if file.metadata().at(&path)?.len() < MAX_FILE_BYTES {
        // One write in append mode is not interleaved with another process's.
        file.write_all(entry.as_bytes()).at(&path)?;
    }
    Ok(())
}

fn rotate_log(directory: &Path) -> Result<()> {
    let Some(_lock) = Lock::try_acquire(&directory.join(LOCK_FILE_NAME))? else { return Ok(()) };
    let path = directory.join(LOG_FILE_NAME);
    // Another process may have rotated the log since the caller read its size.
    if fs::metadata(&path).at(&path)?.len() >= ROTATION_BYTES {
        fs::rename(&path, directory.join(ROTATED_FILE_NAME)).at(&path)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `emit_events` with a subscriber that logs to `directory`. Returns the contents of the log.
    fn capture_log(directory: &Path, emit_events: impl FnOnce()) -> String {
        let log_directory = directory.to_owned();
        tracing::subscriber::with_default(create_subscriber(|| Some(log_directory)), emit_events);
        fs::read_to_string(directory.join(LOG_FILE_NAME)).unwrap_or_default()
    }

    fn create_entry(writer_index: usize, entry_index: usize) -> String {
        format!("{writer_index} {entry_index:05} {:x<4087}\n", "")
    }

    #[test]
    fn creates_nothing_until_longrun_logs_an_event() {
        let root = tempfile::tempdir().unwrap();
        let directory = root.path().join("data");
        capture_log(&directory, || {
            tracing::debug!("below the level");
            tracing::error!(target: "zbus", "from a dependency");
            log_error(&Error::cancelled());
        });
        assert!(!directory.exists());
        assert!(capture_log(&directory, || tracing::info!("first entry")).contains("first entry"));
        #[cfg(unix)]
        for (path, expected_mode) in [(directory.join(LOG_FILE_NAME), 0o600), (directory, 0o700)] {
            assert_eq!(longrun_host::inode::get_mode(&path.metadata().unwrap()), expected_mode);
        }
    }

    #[test]
    fn redacts_secrets_in_messages_fields_and_escaped_text() {
        let directory = tempfile::tempdir().unwrap();
        let key = concat!("sk-", "ant-api03-SECRET0123456789abcdef");
        let log = capture_log(directory.path(), || {
            tracing::warn!("key {key}\nsecond line");
            tracing::warn!(detail = format!("rejected:\n{key}"), "escaped newline");
            tracing::warn!(detail = ?Some(r#"{"api_key": "SECRET0123456789"}"#), "escaped quotes");
            log_error(&io::Error::other(format!("https://user:{}@host", "SECRET0123")).into());
        });
        assert!(!log.contains("SECRET"), "{log}");
        assert_eq!(log.lines().filter(|line| line.contains("[redacted]")).count(), 4, "{log}");
        assert_eq!(log.lines().count(), 4, "{log}");
        assert!(log.contains(r"key [redacted]\nsecond line"), "{log}");
    }

    #[test]
    fn truncates_a_long_entry_after_redaction() {
        let key = concat!("sk-", "SECRET0123456789abcdef");
        let entry = format_entry(&format!("time {} {key} {}", "x".repeat(MAX_ENTRY_BYTES - 20), "é".repeat(100)));
        assert!(entry.len() < MAX_ENTRY_BYTES + 20 && entry.ends_with("é\n") && !entry.contains("SECRET"));
    }

    #[test]
    fn logs_a_panic_with_its_location() {
        let directory = tempfile::tempdir().unwrap();
        install_panic_hook();
        let log = capture_log(directory.path(), || drop(std::panic::catch_unwind(|| panic!("index 7 is invalid"))));
        assert!(
            log.contains("ERROR") && log.contains("diagnostics.rs:") && log.contains("index 7 is invalid"),
            "{log}"
        );
    }

    /// The writers share no state, as separate processes would not.
    #[test]
    fn concurrent_writers_stay_within_the_bound_and_never_mix_entries() {
        let directory = tempfile::tempdir().unwrap();
        let directory = directory.path();
        std::thread::scope(|scope| {
            for writer_index in 0..4 {
                scope.spawn(move || {
                    (0..1000).for_each(|index| append_entry(directory, &create_entry(writer_index, index)).unwrap());
                });
            }
        });
        append_entry(directory, &create_entry(9, 0)).unwrap();
        assert_eq!(fs::read_dir(directory).unwrap().count(), 3);
        let [rotated, current] =
            [ROTATED_FILE_NAME, LOG_FILE_NAME].map(|name| fs::read_to_string(directory.join(name)).unwrap());
        let max_bytes = MAX_FILE_BYTES + 4 * 4096;
        assert!((ROTATION_BYTES..=max_bytes).contains(&(rotated.len() as u64)), "{}", rotated.len());
        assert!(current.len() as u64 <= max_bytes && current.ends_with(&create_entry(9, 0)));
        assert!(rotated.lines().chain(current.lines()).all(|line| line.len() == 4095));
    }

    #[test]
    fn drops_entries_at_the_bound_while_another_process_holds_the_rotation_lock() {
        let directory = tempfile::tempdir().unwrap();
        let directory = directory.path();
        let get_size = || directory.join(LOG_FILE_NAME).metadata().unwrap().len();
        let lock = Lock::acquire(&directory.join(LOCK_FILE_NAME)).unwrap();
        (0..1000).for_each(|index| append_entry(directory, &create_entry(0, index)).unwrap());
        assert_eq!(get_size(), MAX_FILE_BYTES);
        drop(lock);
        // A child that another test has forked holds the lock until its `exec`.
        longrun_testkit::wait_until("the rotation", || {
            append_entry(directory, &create_entry(0, 0)).unwrap();
            (get_size() == 4096).then_some(())
        });
    }
}

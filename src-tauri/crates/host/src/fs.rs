//! Size-bounded reading of text files, atomic writes, and owner-only files and directories.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use longrun_text::{AtPath, Error, Result, msg};
use tempfile::TempPath;

/// The maximum size of a goal, a task, a note or a settings file.
pub const MAX_TEXT_BYTES: u64 = 4 << 20;

/// The name prefix of the temporary file that [`write`] renames.
pub const TEMP_FILE_PREFIX: &str = ".longrun-";

const REPLACE_TIMEOUT: Duration = Duration::from_secs(5);
const REPLACE_RETRY_INTERVAL: Duration = Duration::from_millis(20);

/// Reads UTF-8, or UTF-16 if the file has that byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)).at(path)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Error::input(msg!("common-too-large", path = path, megabytes = MAX_TEXT_BYTES >> 20)));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::input(msg!("common-not-text", path = path))),
    }
}

/// Like [`read_text`], but returns `None` if `path` is not a file.
pub fn read_optional(path: &Path) -> Result<Option<String>> {
    path.is_file().then(|| read_text(path)).transpose()
}

/// Replaces a `NotFound` error with `T::default()`, which makes a removal or a rename idempotent.
pub fn ignore_not_found<T: Default>(result: std::io::Result<T>) -> std::io::Result<T> {
    result.or_else(|error| if error.kind() == std::io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}

/// Replaces a file atomically, preserving its permissions. A symlink at `path` is replaced, not followed.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let directory = path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(directory).at(directory)?;
    let mut temp_file = tempfile::Builder::new()
        .prefix(TEMP_FILE_PREFIX)
        .make_in(directory, |name| File::create_new(name))
        .at(directory)?;
    if let Ok(metadata) = fs::metadata(path) {
        temp_file.as_file().set_permissions(metadata.permissions()).at(path)?;
    }
    temp_file.write_all(contents.as_ref()).and_then(|()| temp_file.as_file().sync_data()).at(path)?;
    persist_file(temp_file.into_temp_path(), path).at(path)
}

/// Renames `temp_path` to `destination`, replacing it.
///
/// Windows refuses while any reader has `destination` open, so there it is retried until `REPLACE_TIMEOUT`.
pub fn persist_file(mut temp_path: TempPath, destination: &Path) -> std::io::Result<()> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let deadline = Instant::now() + REPLACE_TIMEOUT;
    while let Err(failure) = temp_path.persist(destination) {
        let is_in_use = matches!(failure.error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION));
        if !cfg!(windows) || !is_in_use || Instant::now() >= deadline {
            return Err(failure.error);
        }
        temp_path = failure.path;
        std::thread::sleep(REPLACE_RETRY_INTERVAL);
    }
    Ok(())
}

pub fn append(path: &Path, text: &str) -> Result<()> {
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(text.as_bytes()))
        .at(path)
}

/// Creates `path` and its missing ancestors with mode 0700.
pub fn create_private_directory(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at(path)
}

/// Opens a file for reading and writing. A new file gets mode 0600.
pub fn open_private_file(path: &Path) -> Result<File> {
    create_private_options().read(true).write(true).truncate(false).open(path).at(path)
}

/// Opens a file for appending. A new file gets mode 0600.
pub fn open_private_log(path: &Path) -> Result<File> {
    // On Windows, the metadata of a file can be queried only with read access.
    create_private_options().read(true).append(true).open(path).at(path)
}

/// Returns `None` if the metadata of `path` cannot be read.
pub fn get_modified_time(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn create_private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

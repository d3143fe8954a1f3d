//! Compresses one log into the archive, or restores it. A complete copy exists under a final name at all times.
//!
//! An archived log is a standard zstd file. It starts with a skippable frame that contains the original's [`FileState`]
//! as JSON.

use std::fs::{self, File, FileTimes};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use longrun_host::Cancel;
use longrun_host::fs::{create_private_directory, open_private_file};
use longrun_text::{AtPath, Error, Result};
use serde::{Deserialize, Serialize};

use crate::SessionError;
use crate::log::lines;

const COMPRESSION_LEVEL: i32 = 6;
const SKIPPABLE_FRAME_MAGIC: [u8; 4] = 0x184D_2A50_u32.to_le_bytes();
const CHUNK_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct FileState {
    modified: SystemTime,
    accessed: SystemTime,
    /// The uncompressed size. The kit's archive does not record it.
    bytes: Option<u64>,
}

impl FileState {
    pub fn from_path(path: &Path) -> io::Result<Self> {
        let metadata = path.metadata()?;
        let bytes = Some(metadata.len()).filter(|_| !lines::is_compressed(path));
        Ok(Self { modified: metadata.modified()?, accessed: metadata.accessed()?, bytes })
    }

    pub fn from_time(time: SystemTime) -> Self {
        Self { modified: time, accessed: time, bytes: None }
    }

    fn read_from_archive(archive: &Path) -> io::Result<Self> {
        let mut file = File::open(archive)?;
        let mut frame = [[0; 4]; 2];
        file.read_exact(frame.as_flattened_mut())?;
        match frame {
            [SKIPPABLE_FRAME_MAGIC, len] => Ok(serde_json::from_reader(file.take(u32::from_le_bytes(len).into()))?),
            _ => Self::from_path(archive),
        }
    }

    /// Fails if the modification time or the size of `path` differs from `self`.
    pub fn ensure_unchanged(&self, path: &Path) -> Result<()> {
        let current = Self::from_path(path).at(path)?;
        let is_unchanged = (current.modified, current.bytes) == (self.modified, self.bytes);
        is_unchanged.then_some(()).ok_or_else(|| SessionError::LogChanged { path: path.to_owned() }.into())
    }
}

#[derive(PartialEq, Eq)]
pub enum ContentComparison {
    Equal,
    /// The archive's contents are a proper prefix of the log.
    Appended,
    Different,
}

/// Compares the decompressed `archive` with the uncompressed `log`, byte for byte.
pub fn compare_contents(archive: &Path, log: &Path) -> Result<ContentComparison> {
    let mut archive_reader = lines::open_decompressed(archive, 0).at(archive)?;
    let mut log_reader = File::open(log).at(log)?;
    let mut expected = Vec::new();
    let mut actual = Vec::new();
    loop {
        expected.clear();
        actual.clear();
        archive_reader
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut expected)
            .map_err(|source| describe_corruption(archive, source))?;
        Read::by_ref(&mut log_reader).take(CHUNK_BYTES).read_to_end(&mut actual).at(log)?;
        match actual.strip_prefix(&expected[..]) {
            None => return Ok(ContentComparison::Different),
            Some([]) if expected.is_empty() => return Ok(ContentComparison::Equal),
            Some([]) => {}
            Some(_) => return Ok(ContentComparison::Appended),
        }
    }
}

fn describe_corruption(archive: &Path, source: io::Error) -> Error {
    SessionError::ArchiveCorrupt { path: archive.to_owned(), source }.into()
}

/// A temporary file next to its target. Its name is deterministic, so a retry replaces one that a crash left.
pub struct PartialFile {
    path: tempfile::TempPath,
    pub file: File,
}

impl PartialFile {
    pub fn create_for(target: &Path, extension: &str) -> Result<Self> {
        create_private_directory(target.parent().unwrap_or(target))?;
        let path = target.with_added_extension(extension);
        // After a crash `path` can be a hard link to the finished file, so it is unlinked rather than truncated.
        let _ = fs::remove_file(&path);
        Ok(Self { file: open_private_file(&path)?, path: tempfile::TempPath::try_from_path(&path).at(&path)? })
    }

    pub fn finish(self, file_state: FileState) -> Result<tempfile::TempPath> {
        let times = FileTimes::new().set_modified(file_state.modified).set_accessed(file_state.accessed);
        self.file.set_times(times).and_then(|()| self.file.sync_all()).at(&self.path)?;
        Ok(self.path)
    }
}

/// Makes the directory entry of `path` durable. On Windows, opening a directory fails and no sync is needed.
pub fn sync_parent_directory(path: &Path) {
    let _ = path.parent().map(|directory| File::open(directory).and_then(|directory| directory.sync_all()));
}

/// Compresses `log` to `archive` and verifies the result. It does not delete `log`.
pub fn compress_log(log: &Path, file_state: FileState, archive: &Path, cancel: &Cancel) -> Result<()> {
    if archive.exists() && compare_contents(archive, log)? == ContentComparison::Different {
        return Err(SessionError::ArchiveConflict { path: archive.to_owned() }.into());
    }
    write_archive(log, file_state, archive, cancel)
}

/// Like [`compress_log`], and replaces an existing `archive` whatever its contents.
pub fn write_archive(log: &Path, file_state: FileState, archive: &Path, cancel: &Cancel) -> Result<()> {
    let mut partial = PartialFile::create_for(&archive.with_extension("partial"), "zst")?;
    let header = serde_json::to_vec(&file_state).map_err(Error::internal)?;
    partial
        .file
        .write_all(&[&SKIPPABLE_FRAME_MAGIC, &(header.len() as u32).to_le_bytes(), &header[..]].concat())
        .at(archive)?;
    let mut log_reader = File::open(log).at(log)?;
    let mut encoder = zstd::Encoder::new(&partial.file, COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    while io::copy(&mut Read::by_ref(&mut log_reader).take(16 * CHUNK_BYTES), &mut encoder).at(archive)? > 0 {
        cancel.check()?;
    }
    encoder.finish().at(archive)?;
    let temporary_path = partial.finish(file_state)?;
    if compare_contents(&temporary_path, log)? != ContentComparison::Equal {
        return Err(SessionError::LogChanged { path: log.to_owned() }.into());
    }
    longrun_host::fs::persist_file(temporary_path, archive).at(archive)?;
    sync_parent_directory(archive);
    Ok(())
}

/// Restores `log`. An existing `log` is left unchanged, and is an error unless it starts with the archived contents.
///
/// `archive` is retained, because Claude Code deletes a log whose modification time exceeds its retention period.
pub fn restore_log(archive: &Path, log: &Path) -> Result<()> {
    if log.symlink_metadata().is_ok() {
        ensure_no_conflict(archive, log)?;
    } else {
        let file_state =
            FileState::read_from_archive(archive).map_err(|source| describe_corruption(archive, source))?;
        let mut partial = PartialFile::create_for(log, "partial")?;
        let copy_result = lines::open_decompressed(archive, 0)
            .and_then(|mut archive_reader| io::copy(&mut archive_reader, &mut partial.file));
        let bytes = copy_result.map_err(|source| {
            if source.raw_os_error().is_some() { source.into() } else { describe_corruption(archive, source) }
        })?;
        if let Some(expected) = file_state.bytes.filter(|expected| *expected != bytes) {
            return Err(describe_corruption(archive, io::Error::other(format!("{bytes} / {expected} bytes"))));
        }
        partial.finish(file_state)?.persist_noclobber(log).map_err(|failure| failure.error).at(log)?;
        sync_parent_directory(log);
    }
    Ok(())
}

pub fn ensure_no_conflict(archive: &Path, log: &Path) -> Result<()> {
    if log.exists() && compare_contents(archive, log)? != ContentComparison::Different
        || log.symlink_metadata().is_err()
    {
        return Ok(());
    }
    Err(SessionError::RestoreConflict { path: log.to_owned() }.into())
}

//! Compresses claude-mem's old diagnostic logs in place, as gzip files.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use longrun_host::OpenFiles;
use longrun_text::{AtPath, Result};

use crate::SessionError;
use crate::archive::compression::{ContentComparison, FileState, PartialFile, compare_contents, sync_parent_directory};

pub struct OldLog {
    pub path: PathBuf,
    pub bytes: u64,
}

/// Lists the regular `logs/*.log` files that were last modified before `cutoff_ms` and that no process has open.
pub fn list_old_logs(directory: &Path, cutoff_ms: i64) -> Vec<OldLog> {
    let describe_old_log = |entry: std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        let modified_ms = jiff::Timestamp::try_from(metadata.modified().ok()?).ok()?.as_millisecond();
        let is_old_log = metadata.is_file() && entry.path().extension()? == "log" && modified_ms < cutoff_ms;
        is_old_log.then(|| OldLog { path: entry.path(), bytes: metadata.len() })
    };
    let entries = directory.join("logs").read_dir().into_iter().flatten().flatten();
    let mut logs: Vec<_> = entries.filter_map(describe_old_log).collect();
    if !logs.is_empty() {
        let open_files = OpenFiles::scan();
        logs.retain(|log| !open_files.contains(&log.path));
    }
    logs
}

/// Replaces `log` with `log.gz`, after comparing their contents. An existing `log.gz` is never overwritten.
pub fn compress_log(log: &Path) -> Result<()> {
    let file_state = FileState::from_path(log).at(log)?;
    let archive = log.with_added_extension("gz");
    if !archive.exists() {
        let partial = PartialFile::create_for(&archive.with_extension("partial"), "gz")?;
        let mut encoder = flate2::write::GzEncoder::new(&partial.file, flate2::Compression::default());
        io::copy(&mut File::open(log).at(log)?, &mut encoder).at(&archive)?;
        encoder.finish().at(&archive)?;
        partial.finish(file_state)?.persist_noclobber(&archive).map_err(|failure| failure.error).at(&archive)?;
        sync_parent_directory(&archive);
    }
    if compare_contents(&archive, log)? != ContentComparison::Equal {
        return Err(SessionError::ArchiveConflict { path: archive }.into());
    }
    file_state.ensure_unchanged(log)?;
    std::fs::remove_file(log).at(log)
}

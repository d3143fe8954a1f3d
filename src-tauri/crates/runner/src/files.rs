//! File operations on a run directory.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use longrun_model::ProjectPath;
use longrun_text::{AtPath, Result};
use walkdir::WalkDir;

/// Lists the regular files in and below `directory`, relative to it.
pub fn list_files(directory: &Path) -> Vec<ProjectPath> {
    let files = WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| get_relative_path(entry.path(), directory)).collect()
}

/// Returns `None` for a path that is not UTF-8.
pub(crate) fn get_relative_path(path: &Path, directory: &Path) -> Option<ProjectPath> {
    path.strip_prefix(directory).ok().filter(|path| path.to_str().is_some()).map(ProjectPath::from_relative)
}

/// Copies a file with its permissions. A symbolic link at `destination` is replaced, not followed.
pub fn copy_file(source: &Path, destination: &Path) -> Result<()> {
    // Read first, so that a source which is deleted meanwhile cannot fail a copy that has been written.
    let permissions = source.metadata().at(source)?.permissions();
    longrun_host::fs::write(destination, std::fs::read(source).at(source)?)?;
    std::fs::set_permissions(destination, permissions).at(destination)
}

/// Reads at most the last `max_bytes` of a file, and returns them with their offset.
pub fn read_tail(path: &Path, max_bytes: u64) -> Result<(String, u64)> {
    let read = || {
        let mut file = std::fs::File::open(path)?;
        let offset = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(max_bytes)))?;
        let mut bytes = Vec::new();
        file.take(max_bytes).read_to_end(&mut bytes)?;
        Ok((String::from_utf8_lossy(&bytes).into_owned(), offset))
    };
    read().at(path)
}

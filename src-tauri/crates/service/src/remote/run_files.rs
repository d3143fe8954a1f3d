//! The files of a run directory and the held-out checks, as they travel between two machines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_host::fs;
use longrun_model::{Run, RunId, STATE_FILES};
use longrun_ssh::Bytes;
use longrun_text::{AtPath, Result};
use longrun_workspace::to_slash_path;

use crate::Service;

/// File contents by path, relative to one directory and with `/` separators.
pub type FileMap = BTreeMap<String, Bytes>;

/// They define what a run executes, so they are only ever sent to a host.
const GOAL_FILES: [&str; 3] = ["goal.md", "loop.env", "prompt.md"];

/// Whether `name` is a note or a task, which a host may return.
pub fn is_note_file(name: &str) -> bool {
    let is_task_name = |stem: &str| {
        stem.starts_with(|character: char| character.is_ascii_digit())
            && stem.chars().all(|character| character.is_alphanumeric() || "-_.".contains(character))
    };
    let task_stem = name.strip_prefix("tasks/").and_then(|name| name.strip_suffix(".md"));
    (STATE_FILES.contains(&name) && !GOAL_FILES.contains(&name)) || task_stem.is_some_and(is_task_name)
}

pub fn is_run_file(name: &str) -> bool {
    GOAL_FILES.contains(&name) || is_note_file(name)
}

/// Reads the regular files below `directory` whose relative path satisfies `is_selected`. It follows no symlink.
pub fn read_files(directory: &Path, is_selected: impl Fn(&str) -> bool) -> Result<FileMap> {
    let mut files = FileMap::new();
    let entries = walkdir::WalkDir::new(directory).max_depth(3).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let name = to_slash_path(entry.path().strip_prefix(directory).unwrap_or(entry.path()));
        if is_selected(&name) {
            files.insert(name, Bytes(std::fs::read(entry.path()).at(entry.path())?));
        }
    }
    Ok(files)
}

pub fn hash_files(files: &FileMap) -> BTreeMap<String, String> {
    files.iter().map(|(name, bytes)| (name.clone(), blake3::hash(&bytes.0).to_string())).collect()
}

/// Records the `hashes` of the run's files as both machines have them.
pub fn store_synced_hashes(service: &Service, run: RunId, hashes: &BTreeMap<String, String>) -> Result<()> {
    service.ledger.update_synced_file_hashes(run, &service.ledger.get_synced_file_hashes(run)?, hashes)
}

pub fn get_held_out_directory(service: &Service, run: &Run) -> Result<PathBuf> {
    Ok(longrun_proof::holdout::get_directory(&service.open_workspace(run)?))
}

/// Writes the host's `notes` to the run directory. A note that the user has edited since it was last exchanged stays,
/// and the host's version is written beside it as `NAME.kept`.
pub fn write_notes(service: &Service, run: &Run, mut notes: FileMap) -> Result<()> {
    notes.retain(|name, _| is_note_file(name) && !run.directory.join("tasks").is_symlink());
    let mut synced_hashes = service.ledger.get_synced_file_hashes(run.id)?;
    let local_hashes = hash_files(&read_files(&run.directory, is_note_file)?);
    for ((name, hash), bytes) in hash_files(&notes).into_iter().zip(notes.values()) {
        let path = run.directory.join(&name);
        let local_hash = local_hashes.get(&name);
        if local_hash == Some(&hash) {
            synced_hashes.insert(name, hash);
        } else if local_hash.is_none() || local_hash == synced_hashes.get(&name) {
            fs::write(&path, &bytes.0)?;
            synced_hashes.insert(name, hash);
        } else if synced_hashes.get(&name) != Some(&hash) {
            fs::write(&path.with_added_extension("kept"), &bytes.0)?;
        }
    }
    store_synced_hashes(service, run.id, &synced_hashes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_returns_only_notes_and_tasks() {
        for name in ["plan.md", "canal.md", "tasks/001-ação.md"] {
            assert!(is_note_file(name), "{name}");
        }
        for name in ["goal.md", "loop.env", "prompt.md", "../plan.md", "tasks/../goal.md", "tasks/1/../../a.md", "/a"] {
            assert!(!is_note_file(name), "{name}");
        }
    }
}

//! Removes the placeholder files of Claude Code's sandbox.
//!
//! To mount over a settings file that does not exist, the sandbox first creates it empty and read-only. If Claude Code
//! is killed during a command these files remain: they would be committed, and `config.lock` blocks `git config`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use longrun_host::inode;

use super::repository::RepositoryLayout;

pub(crate) fn remove_placeholders(project_directory: &Path, session_start_time: SystemTime) {
    let is_placeholder = |metadata: fs::Metadata| {
        let is_new = inode::get_stamp(&metadata).changed_at >= session_start_time;
        is_new && metadata.is_file() && metadata.len() == 0 && inode::get_mode(&metadata) == 0o444
    };
    for path in list_candidate_paths(project_directory) {
        if path.symlink_metadata().is_ok_and(is_placeholder) {
            let _ = fs::remove_file(path);
        }
    }
}

fn list_candidate_paths(project_directory: &Path) -> Vec<PathBuf> {
    let list_entries =
        |directory: PathBuf| fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_dotfile = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let RepositoryLayout { root, git_directory, common_directory } = RepositoryLayout::discover(project_directory);
    let mut paths: Vec<_> = list_entries(git_directory).chain([common_directory.join("config.lock")]).collect();
    for directory in project_directory.ancestors().take_while(|directory| directory.starts_with(&root)) {
        paths.extend(list_entries(directory.to_owned()).filter(is_dotfile));
        paths.extend(list_entries(directory.join(".claude")));
    }
    paths
}

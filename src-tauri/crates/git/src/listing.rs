//! Lists the files of a snapshot. Git supplies the paths that are not ignored, and the file system their metadata.

use std::collections::HashSet;
use std::path::Path;

use longrun_host::inode::DirectoryHandle;
use longrun_model::ProjectPath;
use longrun_text::Result;
use rayon::prelude::*;

use crate::disk::{self, DIRECTORY, FileStat, SYMLINK};
use crate::{Git, Repo, paths};

/// Untracked paths that are excluded even if the project does not ignore them. `.longrun-??????` is the temporary file
/// of an interrupted atomic write.
const DEFAULT_EXCLUDE_PATTERNS: [&str; 4] = ["__pycache__/", ".longrun-??????", "node_modules/", ".venv/"];

/// A directory that contains one of these files is a build cache or a virtual environment.
const CACHE_MARKER_FILES: [&str; 2] = ["/CACHEDIR.TAG", "/pyvenv.cfg"];

/// Lets several threads share one large directory.
const MAX_STAT_BATCH_SIZE: usize = 256;

/// Returns the tracked paths and the untracked paths that are not ignored, each terminated by NUL.
pub(crate) fn list_paths(git: Git) -> Result<String> {
    let git = git.args(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"]);
    let output = git.args(DEFAULT_EXCLUDE_PATTERNS.iter().flat_map(|pattern| ["--exclude", pattern])).read_bytes()?;
    let output = paths::decode_path(&output);
    let parse_entries = || output.split_terminator('\0').filter_map(|entry| entry.split_at_checked(2));
    let untracked = parse_entries().take_while(|(tag, _)| *tag == "? ");
    let caches: HashSet<&str> = untracked
        .filter_map(|(_, name)| CACHE_MARKER_FILES.iter().find_map(|marker| name.strip_suffix(marker)))
        .collect();
    let mut names = String::with_capacity(output.len());
    for (tag, name) in parse_entries() {
        if tag != "? " || !paths::list_ancestors(name).any(|directory| caches.contains(directory)) {
            names.extend([name.trim_end_matches('/'), "\0"]);
        }
    }
    Ok(names)
}

/// Returns the metadata of the `names` that exist, in order. A path below a symlink counts as missing, as
/// does one that git refuses to track.
pub(crate) fn stat_paths<'a>(root: &Path, names: &[&'a str]) -> Vec<(&'a str, FileStat)> {
    let groups: Vec<_> = names.chunk_by(|left, right| split_path(left).0 == split_path(right).0).collect();
    let directories: HashSet<&str> = groups.iter().flat_map(|group| paths::list_ancestors(group[0])).collect();
    let missing_directories: HashSet<&str> = directories
        .into_par_iter()
        .filter(|path| FileStat::from_path(&disk::resolve_path(root, path)).is_none_or(|stat| stat.mode != DIRECTORY))
        .collect();
    let is_reachable = |name: &str| !paths::list_ancestors(name).any(|path| missing_directories.contains(path));
    let reachable_groups = groups.into_iter().filter(|group| is_reachable(group[0]));
    let batches: Vec<_> = reachable_groups.flat_map(|group| group.chunks(MAX_STAT_BATCH_SIZE)).collect();
    let stat_batch = |batch: &[&'a str]| {
        let directory = DirectoryHandle::open(disk::resolve_path(root, split_path(batch[0]).0));
        let files =
            batch.iter().filter_map(|&name| Some((name, FileStat::from_entry(&directory, split_path(name).1)?)));
        files.filter(|(name, stat)| !paths::is_refused_by_git(name, stat.mode == SYMLINK)).collect()
    };
    batches.into_par_iter().map(stat_batch).collect::<Vec<Vec<_>>>().concat()
}

/// Returns the directory of `path`, which is empty at the root, and its file name.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Lists the files of the submodule or nested repository at `directory`. A snapshot stores them as ordinary files.
pub(crate) fn list_nested_files(root: &Path, directory: &str) -> Vec<String> {
    let nested_root = disk::resolve_path(root, directory);
    let create_command =
        || Git::new(&nested_root).env("GIT_DIR", nested_root.join(".git")).env("GIT_WORK_TREE", &nested_root);
    let Some(output) = nested_root.join(".git").exists().then(|| list_paths(create_command()).ok()).flatten() else {
        return list_all_files(root, directory);
    };
    let expand_entry = |name: &str| {
        let path = format!("{directory}/{name}");
        let is_directory =
            FileStat::from_path(&disk::resolve_path(root, &path)).is_some_and(|stat| stat.mode == DIRECTORY);
        if is_directory { list_nested_files(root, &path) } else { vec![path] }
    };
    output.split_terminator('\0').flat_map(expand_entry).collect()
}

/// Lists every file at or below `path`, including ignored files.
pub(crate) fn list_all_files(root: &Path, path: &str) -> Vec<String> {
    let walk = walkdir::WalkDir::new(disk::resolve_path(root, path)).follow_root_links(false).into_iter();
    let files = walk.filter_entry(|entry| entry.file_name() != ".git").flatten();
    let to_repository_path = |file: walkdir::DirEntry| {
        let parts = file.path().strip_prefix(root).ok()?.iter().map(|part| paths::decode_path(part.as_encoded_bytes()));
        Some(parts.collect::<Vec<_>>().join("/"))
    };
    files.filter(|entry| !entry.file_type().is_dir()).filter_map(to_repository_path).collect()
}

impl Repo {
    /// Lists ignored paths other than caches and installed dependencies. An ignored directory is one entry.
    pub fn list_ignored_paths(&self) -> Result<Vec<ProjectPath>> {
        let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let output = self.create_root_command().args(arguments).read_text()?;
        let mut names: Vec<&str> = output.split_terminator('\0').filter(|name| !self.is_cache(name)).collect();
        // Git also lists a directory that is not itself ignored if all of its entries are.
        let contains_other_entry = |name: &str| {
            name.ends_with('/') && output.split('\0').any(|other| other != name && other.starts_with(name))
        };
        names.retain(|name| !contains_other_entry(name));
        Ok(names.iter().map(|name| self.to_project_path(name.trim_end_matches('/'))).collect())
    }

    /// Whether the repository path `name`, which ends in `/` for a directory, is a cache that a build regenerates.
    pub(crate) fn is_cache(&self, name: &str) -> bool {
        DEFAULT_EXCLUDE_PATTERNS.iter().any(|pattern| format!("/{name}").ends_with(&format!("/{pattern}")))
            || CACHE_MARKER_FILES.iter().any(|marker| self.resolve_path(&format!("{name}{marker}")).exists())
    }

    /// Whether the repository path `path` is inside a submodule or a nested repository.
    pub(crate) fn is_nested(&self, path: &str) -> bool {
        paths::list_ancestors(path).any(|directory| self.resolve_path(directory).join(".git").exists())
    }
}

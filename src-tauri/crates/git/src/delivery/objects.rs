//! Reads and writes trees, blobs and working-tree files as [`Version`]s. Paths are relative to the repository root.

use std::collections::{BTreeMap, HashSet};

use longrun_model::{ProjectPath, Snapshot, TreeEntry};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;

use super::merge::{FileContent, Version};
use crate::disk::{self, ABSENT, DIRECTORY, FileStat, SUBMODULE, SYMLINK};
use crate::import::Edit;
use crate::{Git, GitError, Repo, Snapshots, paths};

/// For more paths the whole tree is listed, which keeps the command line short.
const MAX_PATHSPEC_COUNT: usize = 100;

pub(super) type Tree = BTreeMap<String, TreeEntry>;

pub(super) fn parse_tree_entry(mode: &str, blob: &str) -> Option<TreeEntry> {
    Some(TreeEntry { mode: u32::from_str_radix(mode, 8).ok()?, blob: blob.to_owned() })
}

pub(super) fn is_in_submodule(tree: &Tree, path: &str) -> bool {
    paths::list_ancestors(path).any(|directory| tree.get(directory).is_some_and(|entry| entry.mode == SUBMODULE))
}

/// With `paths`, the result may lack any other path.
fn list_tree(git: Git, revision: &str, paths: &[String]) -> Result<Tree> {
    let pathspecs = if paths.len() <= MAX_PATHSPEC_COUNT { paths } else { &[] };
    let git = git.args(["ls-tree", "-r", "-z", "--full-tree", revision, "--"]);
    let output = pathspecs.iter().fold(git, |git, path| git.path_arg(path)).read_text()?;
    let parse_record = |record: &str| {
        let (fields, path) = record.split_once('\t')?;
        let mut fields = fields.split(' ');
        Some((path.to_owned(), parse_tree_entry(fields.next()?, fields.nth(1)?)?))
    };
    Ok(output.split('\0').filter_map(parse_record).collect())
}

impl Repo {
    /// Returns an empty tree for `None`.
    pub(super) fn read_tree(&self, revision: Option<&str>) -> Result<Tree> {
        revision.map_or_else(|| Ok(Tree::new()), |revision| list_tree(self.create_root_command(), revision, &[]))
    }

    /// Returns the contents that a checkout of `entry` at `path` would write.
    pub(super) fn smudge_entry(&self, path: &str, entry: Option<&TreeEntry>) -> Result<Version> {
        let Some(TreeEntry { mode, blob }) = entry else { return Ok(None) };
        let git = self.create_root_command().arg("cat-file");
        let bytes = match *mode {
            SUBMODULE => blob.clone().into_bytes(),
            SYMLINK => git.args(["blob", blob]).read_bytes()?,
            _ => git.args(["--filters", "--path"]).path_arg(path).arg(blob).read_bytes()?,
        };
        Ok(Some(FileContent { mode: *mode, bytes }))
    }

    /// Whether `git add` of `version` at `path` would give the blob of `entry`. It stores nothing.
    pub(super) fn is_stored_as(&self, path: &str, version: &Version, entry: Option<&TreeEntry>) -> Result<bool> {
        let (Some(content), Some(entry)) = (version, entry) else { return Ok(version.is_none() && entry.is_none()) };
        Ok(hash_content(self.create_root_command().arg("hash-object"), Some(path), content)?.blob == entry.blob)
    }

    /// A directory, or a path below a symlink or a file, is absent.
    pub(super) fn read_working_file(&self, path: &str) -> Result<Version> {
        let absolute_path = self.resolve_path(path);
        let is_reachable = paths::list_ancestors(path).all(|directory| self.get_disk_mode(directory) == DIRECTORY);
        let mode = if is_reachable { self.get_disk_mode(path) } else { ABSENT };
        let bytes = match mode {
            ABSENT | DIRECTORY => return Ok(None),
            SYMLINK => disk::read_link_target(&absolute_path),
            _ => std::fs::read(&absolute_path),
        };
        Ok(Some(FileContent { mode, bytes: bytes.at(&absolute_path)? }))
    }

    pub(super) fn get_disk_mode(&self, path: &str) -> u32 {
        FileStat::from_path(&self.resolve_path(path)).map_or(ABSENT, |stat| stat.mode)
    }
}

/// Completes the `hash-object` command `git`. With `filter_path`, the attributes of that path convert `content`.
pub(super) fn hash_content(git: Git, filter_path: Option<&str>, content: &FileContent) -> Result<TreeEntry> {
    let git = match filter_path.filter(|_| !content.is_symlink()) {
        Some(path) => git.arg("--path").path_arg(path),
        None => git.arg("--no-filters"),
    };
    Ok(TreeEntry { mode: content.mode, blob: git.arg("--stdin").input(content.bytes.clone()).read_text()? })
}

impl Snapshots {
    /// Reads `paths` of `tree` without conversion, with one process.
    pub(super) fn read_versions(&self, tree: &Tree, paths: &[String]) -> Result<Vec<Version>> {
        let blobs: String = paths.iter().filter_map(|path| Some(format!("{}\n", tree.get(path)?.blob))).collect();
        let output =
            self.create_plumbing_command().args(["cat-file", "--batch=%(objectsize)"]).input(blobs).read_bytes()?;
        let mut rest = output.as_slice();
        let mut read_blob = || {
            let (header, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
            rest = body.get(size + 1..)?;
            Some(body[..size].to_vec())
        };
        let read_version = |path: &String| {
            let Some(entry) = tree.get(path) else { return Ok(None) };
            let bytes = read_blob().ok_or_else(|| GitError::BlobMissing { path: self.repo.to_project_path(path) })?;
            Ok(Some(FileContent { mode: entry.mode, bytes }))
        };
        paths.iter().map(read_version).collect()
    }

    pub(super) fn read_snapshot_tree(&self, snapshot: &Snapshot) -> Result<Tree> {
        list_tree(self.create_plumbing_command(), &snapshot.tree, &[])
    }

    pub(super) fn read_snapshot_versions(&self, snapshot: &Snapshot, paths: &[String]) -> Result<Vec<Version>> {
        self.read_versions(&list_tree(self.create_plumbing_command(), &snapshot.tree, paths)?, paths)
    }

    /// Stores `base`, or else an empty tree, with `files` replaced.
    pub(crate) fn store_versions(
        &self,
        label: &str,
        base: Option<&Snapshot>,
        files: &[(String, Version)],
    ) -> Result<Snapshot> {
        let store_content = |content: &FileContent| {
            hash_content(self.store.create_command().args(["hash-object", "-w"]), None, content)
        };
        let entries: Vec<Option<TreeEntry>> = files
            .par_iter()
            .map(|(_, version)| version.as_ref().map(store_content).transpose())
            .collect::<Result<_>>()?;
        let edits = files.iter().zip(&entries).map(|((path, _), entry)| match entry {
            Some(TreeEntry { mode, blob }) => Edit::Set { path, mode: *mode, blob },
            None => Edit::remove(path),
        });
        let parent = base.map(|base| self.get_parent_commit(base)).transpose()?.flatten();
        let tree = base.map_or(self.repo.get_empty_tree_id(), |base| &base.tree);
        self.store_snapshot(label, parent.as_deref(), tree, &edits.collect::<Vec<_>>())
    }

    /// Returns the contents of each of `paths` in `snapshot`, or `None` where it has no such file.
    pub fn read_contents(&self, snapshot: &Snapshot, paths: &[ProjectPath]) -> Result<Vec<Option<FileContent>>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let paths: Vec<String> = paths.iter().map(|path| self.repo.to_repository_path(path)).collect();
        self.read_snapshot_versions(snapshot, &paths)
    }

    /// Returns the object ids of those of `paths` that `snapshot` has.
    pub fn list_blobs<'a>(
        &self,
        snapshot: &Snapshot,
        paths: impl IntoIterator<Item = &'a ProjectPath>,
    ) -> Result<HashSet<String>> {
        let paths: Vec<String> = paths.into_iter().map(|path| self.repo.to_repository_path(path)).collect();
        let mut tree = if paths.is_empty() {
            Tree::new()
        } else {
            list_tree(self.create_plumbing_command(), &snapshot.tree, &paths)?
        };
        Ok(paths.iter().filter_map(|path| Some(tree.remove(path)?.blob)).collect())
    }

    /// Returns `snapshot` with other contents for `files`. The working tree does not change.
    pub fn replace_contents(&self, snapshot: &Snapshot, files: Vec<(ProjectPath, FileContent)>) -> Result<Snapshot> {
        if files.is_empty() {
            return Ok(snapshot.clone());
        }
        let to_version = |(path, content): (ProjectPath, _)| (self.repo.to_repository_path(&path), Some(content));
        self.store_versions("redacted", Some(snapshot), &files.into_iter().map(to_version).collect::<Vec<_>>())
    }
}

impl Repo {
    /// Reads a file or a symlink of the working tree, without following any symlink.
    pub fn read_working_content(&self, path: &ProjectPath) -> Result<Option<FileContent>> {
        self.read_working_file(&self.to_repository_path(path))
    }
}

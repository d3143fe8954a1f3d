//! Moves out of a checkout, before its removal, what exists only there and is in no snapshot.

use std::fs;
use std::path::{Path, PathBuf};

use longrun_git::Repo;
use longrun_host::inode;
use longrun_text::{AtPath, Result};
use walkdir::{DirEntry, WalkDir};

use crate::checkout::Checkout;
use crate::directories::make_tree_removable;
use crate::ignored_entries::{is_build_directory, is_dependency_directory, list_ignored_entries};
use crate::redirection::{MIRRORS_DIRECTORY, OVERLAYS_DIRECTORY};
use crate::repository::absorb_alternates;

/// A larger file is kept without comparing it with the user's.
const MAX_COMPARED_FILE_BYTES: u64 = 1 << 20;

impl Checkout {
    /// Moves to `destination` what the run has made: ignored files other than caches, nested repositories, and the
    /// repository itself if it has a stash or new branches. `run_directory` is excluded. Returns whether it has anything.
    pub fn move_leftovers(&self, run_directory: &Path, destination: &Path) -> Result<bool> {
        let location = &self.location;
        let root = &location.root;
        make_tree_removable(&location.directory);
        // Each source, with its path below `destination`.
        let mut moves: Vec<(PathBuf, PathBuf)> = Vec::new();
        let to_move = |path: PathBuf, base: &Path, prefix: &Path| {
            let relative_path = prefix.join(path.strip_prefix(base).unwrap_or(&path));
            (path, relative_path)
        };
        let nested_roots = list_nested_roots(root);
        let changed_roots = nested_roots.iter().filter(|path| self.list_changed_files(path).next().is_some());
        moves.extend(changed_roots.map(|path| to_move(path.clone(), root, Path::new(""))));
        for entry in list_ignored_entries(root)? {
            let files = self.list_changed_files(&root.join(entry)).filter(|path| {
                !path.starts_with(run_directory)
                    && !nested_roots.iter().any(|nested_root| path.starts_with(nested_root))
            });
            let file_moves = files.map(|path| to_move(path, root, Path::new("")));
            moves.extend(file_moves.filter(|(path, name)| !are_equal_files(path, &location.user_root.join(name))));
        }
        let mirrors = location.directory.join(MIRRORS_DIRECTORY);
        moves.extend(self.list_changed_files(&mirrors).map(|path| to_move(path, &location.directory, Path::new(""))));
        for (index, attachment) in self.layout.attachments.iter().enumerate() {
            let upper = location.directory.join(OVERLAYS_DIRECTORY).join(index.to_string()).join("upper");
            let prefix = match attachment.source.strip_prefix("/") {
                Ok(suffix) => Path::new(MIRRORS_DIRECTORY).join(suffix),
                Err(_) => attachment.source.clone(),
            };
            moves.extend(self.list_changed_files(&upper).map(|path| to_move(path, &upper, &prefix)));
        }
        if self.has_unique_refs()? {
            moves.push((root.join(".git"), "repository.git".into()));
        }

        for (source, relative_path) in &moves {
            let walk = WalkDir::new(source).follow_root_links(false).into_iter().flatten();
            for git_directory in walk.filter(|entry| entry.file_name() == ".git" && entry.file_type().is_dir()) {
                absorb_alternates(git_directory.path())?;
            }
            let mut target = destination.join(relative_path);
            while target.symlink_metadata().is_ok() {
                target.add_extension("new");
            }
            fs::create_dir_all(target.with_file_name("")).and_then(|()| fs::rename(source, &target)).at(&target)?;
        }
        Ok(destination.exists())
    }

    /// Lists the files at or below `path` that changed after the checkout was created, outside caches and dependencies.
    fn list_changed_files(&self, path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let created_at = self.layout.created_at;
        let is_changed = move |entry: &DirEntry| {
            // `git status` rewrites the index.
            !entry.path().ends_with(".git/index")
                && entry.path().symlink_metadata().is_ok_and(|metadata| {
                    (metadata.is_file() || metadata.is_symlink()) && inode::get_stamp(&metadata).changed_at > created_at
                })
        };
        let walk = WalkDir::new(path).follow_root_links(false).into_iter().filter_entry(|entry| !is_regenerable(entry));
        walk.flatten().filter(is_changed).map(DirEntry::into_path)
    }

    /// Whether the repository has a stash, or a new or moved branch or tag whose commits `HEAD` lacks.
    fn has_unique_refs(&self) -> Result<bool> {
        let repo = Repo::discover(&self.location.root)?;
        let mut new_refs = repo.list_refs()?;
        new_refs.retain(|reference| {
            !self.layout.initial_refs.contains(reference) && !reference.name.starts_with("refs/remotes/")
        });
        let has_unmerged_ref =
            new_refs.iter().any(|reference| !repo.is_ancestor_of_head(&reference.target.as_str().into()));
        Ok(has_unmerged_ref || repo.resolve_revision("refs/stash")?.is_some())
    }
}

fn is_regenerable(entry: &DirEntry) -> bool {
    let path = entry.path();
    entry.file_type().is_dir()
        && (path.ends_with("__pycache__") || is_dependency_directory(path) || is_build_directory(path))
}

/// Lists the outermost submodules and nested repositories below `root`.
fn list_nested_roots(root: &Path) -> Vec<PathBuf> {
    let mut nested_roots = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else { continue };
        // `vendor/` and `deps/` can hold submodules, so only the directories that a tool owns are skipped.
        let is_tool_directory = entry.path().ends_with("node_modules") || is_build_directory(entry.path());
        if entry.file_name() == ".git" || is_tool_directory {
            walk.skip_current_dir();
        } else if entry.path().join(".git").exists() {
            nested_roots.push(entry.into_path());
            walk.skip_current_dir();
        }
    }
    nested_roots
}

fn are_equal_files(left: &Path, right: &Path) -> bool {
    let is_small = |path: &Path| {
        path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_COMPARED_FILE_BYTES)
    };
    is_small(left) && is_small(right) && fs::read(left).ok() == fs::read(right).ok()
}

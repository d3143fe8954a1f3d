//! Removes copies, including those that a killed process left.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use longrun_host::{Lock, inode};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;

/// The owner of a [`TemporaryDirectory`] holds this file in it locked.
const LOCK_FILE_NAME: &str = ".lock";

/// A directory that is removed on drop. If its process is killed, the next one created beside it removes it.
pub struct TemporaryDirectory {
    path: PathBuf,
    lock: Option<Lock>,
}

impl TemporaryDirectory {
    pub fn create_in(parent: &Path) -> Result<Self> {
        longrun_host::fs::create_private_directory(parent)?;
        remove_abandoned_directories(parent)?;
        let parent = dunce::canonicalize(parent).at(parent)?;
        let _parent_lock = lock_parent(&parent)?;
        let path = tempfile::Builder::new().prefix("").tempdir_in(&parent).at(&parent)?.keep();
        Ok(Self { lock: Some(Lock::acquire(&path.join(LOCK_FILE_NAME))?), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TemporaryDirectory {
    fn drop(&mut self) {
        // Windows cannot delete a file that is open.
        self.lock = None;
        remove_or_log(&self.path);
    }
}

/// Keeps a directory that is not locked yet from being taken as abandoned.
fn lock_parent(parent: &Path) -> Result<Lock> {
    Lock::acquire(&parent.with_added_extension("lock"))
}

/// Removes each [`TemporaryDirectory`] in `parent` whose process has ended.
pub fn remove_abandoned_directories(parent: &Path) -> Result<()> {
    let Ok(children) = fs::read_dir(parent) else { return Ok(()) };
    let parent_lock = lock_parent(parent)?;
    let paths = children.flatten().map(|child| child.path());
    let abandoned_paths: Vec<_> = paths.filter(|path| !Lock::is_held(&path.join(LOCK_FILE_NAME))).collect();
    drop(parent_lock);
    abandoned_paths.iter().for_each(|path| remove_or_log(path));
    Ok(())
}

fn remove_or_log(path: &Path) {
    if let Err(error) = remove_directory(path) {
        tracing::warn!(%error, "removing a temporary copy failed");
    }
}

/// Removes `path` with its contents, even read-only directories such as Go's module cache. A missing `path` is success.
pub fn remove_directory(path: &Path) -> Result<()> {
    let remove = || match path.symlink_metadata()?.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    };
    let result = remove().or_else(|_: io::Error| {
        make_tree_removable(path);
        remove()
    });
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }).at(path)
}

/// Gives the owner all permissions on `path` and each directory below it. Follows no symlink.
///
/// On Windows it does so for files too: only NTFS deletes a read-only file, such as a git object.
pub(crate) fn make_tree_removable(path: &Path) {
    let is_affected = |file_type: fs::FileType| file_type.is_dir() || cfg!(windows) && file_type.is_file();
    let Some(metadata) = path.symlink_metadata().ok().filter(|metadata| is_affected(metadata.file_type())) else {
        return;
    };
    let required_mode = if metadata.is_dir() { 0o700 } else { 0o600 };
    if inode::get_mode(&metadata) & required_mode != required_mode {
        let _ = inode::set_mode(path, inode::get_mode(&metadata) | required_mode);
    }
    let children = fs::read_dir(path).into_iter().flatten().flatten();
    let children: Vec<_> = children.filter(|child| child.file_type().is_ok_and(is_affected)).collect();
    children.par_iter().for_each(|child| make_tree_removable(&child.path()));
}

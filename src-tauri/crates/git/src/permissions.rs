//! [`PermissionLog`] records the permissions that git's modes cannot express, such as 0600, so that a deleted file or
//! directory is restored with them.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use longrun_host::{fs, inode};
use longrun_text::{AtPath, Result};

use crate::disk::{FILE, FileStat, SYMLINK};
use crate::{Repo, paths};

/// An append-only file of records `PERMISSIONS PATH`, each terminated by NUL. The last record of a path applies.
pub(crate) struct PermissionLog {
    path: PathBuf,
    /// The permissions of a new file under the user's umask.
    default_permissions: u32,
}

/// The last recorded permissions by repository path.
pub(crate) type PermissionMap = HashMap<String, u32>;

impl PermissionLog {
    pub fn open(store_directory: &Path) -> Result<Self> {
        let metadata = store_directory.join("HEAD").metadata().at(store_directory)?;
        Ok(Self { path: store_directory.join("permissions"), default_permissions: inode::get_mode(&metadata) })
    }

    pub fn load(&self) -> Result<PermissionMap> {
        let text = fs::read_optional(&self.path)?.unwrap_or_default();
        let parse_record = |record: &str| {
            let (permissions, path) = record.split_once(' ')?;
            Some((path.to_owned(), u32::from_str_radix(permissions, 8).ok()?))
        };
        Ok(text.split_terminator('\0').filter_map(parse_record).collect())
    }

    /// Appends the permissions of `files` and of their ancestors that differ from `recorded`, or from the default.
    pub fn record_files(&self, repo: &Repo, recorded: &mut PermissionMap, files: &[(String, FileStat)]) -> Result<()> {
        let directories: BTreeSet<&str> = files.iter().flat_map(|(path, _)| paths::list_ancestors(path)).collect();
        let directories =
            directories.into_iter().filter_map(|path| Some((path, FileStat::from_path(&repo.resolve_path(path))?)));
        let mut text = String::new();
        for (path, stat) in files.iter().map(|(path, stat)| (path.as_str(), *stat)).chain(directories) {
            let default_permissions =
                if stat.mode == FILE { self.default_permissions } else { add_execute_bits(self.default_permissions) };
            let expected = recorded.get(path).copied().unwrap_or(default_permissions);
            if cfg!(unix) && stat.mode != SYMLINK && stat.stamp.mode != expected {
                recorded.insert(path.to_owned(), stat.stamp.mode);
                let _ = write!(text, "{:o} {path}\0", stat.stamp.mode);
            }
        }
        if text.is_empty() { Ok(()) } else { fs::append(&self.path, &text) }
    }

    pub fn copy_from(&self, source: &Self) -> Result<()> {
        fs::read_optional(&source.path)?.map_or(Ok(()), |text| fs::append(&self.path, &text))
    }
}

/// Grants execution to each class of users that may read.
pub(crate) fn add_execute_bits(permissions: u32) -> u32 {
    permissions | (permissions & 0o444) >> 2
}

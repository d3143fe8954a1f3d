//! File metadata and names, converted to git's modes and path encoding.

use std::borrow::Cow;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use longrun_host::inode::{self, DirectoryHandle, FileKind, FileStamp};

pub(crate) const ABSENT: u32 = 0;
pub(crate) const FILE: u32 = 0o100_644;
pub(crate) const EXECUTABLE: u32 = 0o100_755;
pub(crate) const SYMLINK: u32 = 0o120_000;
pub(crate) const DIRECTORY: u32 = 0o040_000;
pub(crate) const SUBMODULE: u32 = 0o160_000;

/// The metadata of a file, read without opening it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FileStat {
    /// Git's mode. `stamp.mode` has the permissions.
    pub mode: u32,
    pub stamp: FileStamp,
}

impl FileStat {
    /// Returns `None` if `path` does not exist or has a type that git cannot store, such as a socket.
    pub fn from_path(path: &Path) -> Option<Self> {
        inode::stat_path(path).map(Self::new)
    }

    /// Like [`Self::from_path`], for the entry `name` of `directory`.
    pub fn from_entry(directory: &DirectoryHandle, name: &str) -> Option<Self> {
        directory.stat_entry(&to_native_path(name)).map(Self::new)
    }

    fn new((kind, stamp): (FileKind, FileStamp)) -> Self {
        let mode = match kind {
            FileKind::Symlink => SYMLINK,
            FileKind::Directory => DIRECTORY,
            FileKind::Regular if stamp.mode & 0o100 != 0 => EXECUTABLE,
            FileKind::Regular => FILE,
        };
        Self { mode, stamp }
    }

    /// The hash includes the inode and the ctime, which no program can set: an equal digest implies equal contents.
    pub fn compute_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.stamp.hash(&mut hasher);
        hasher.finish()
    }
}

fn to_native_path(path: &str) -> Cow<'_, Path> {
    if path.is_ascii() {
        Path::new(path).into()
    } else {
        PathBuf::from(to_os_string(&crate::paths::encode_path(path))).into()
    }
}

pub(crate) fn resolve_path(root: &Path, path: &str) -> PathBuf {
    root.join(to_native_path(path))
}

pub(crate) fn read_link_target(path: &Path) -> io::Result<Vec<u8>> {
    let target = path.read_link()?.into_os_string().into_encoded_bytes();
    Ok(target.into_iter().map(|byte| if std::path::is_separator(byte.into()) { b'/' } else { byte }).collect())
}

#[cfg(unix)]
pub(crate) fn to_os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(windows)]
pub(crate) fn to_os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).replace('/', "\\").into()
}

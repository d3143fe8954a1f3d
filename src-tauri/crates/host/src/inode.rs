//! File metadata: change detection, permissions and symlinks.

use std::fs::Metadata;
use std::io;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Equal stamps imply an unchanged file, unless it changed within the clock tick in which the stamp was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileStamp {
    inode: u64,
    pub size: u64,
    /// The permission bits.
    pub mode: u32,
    modified_at: SystemTime,
    /// The `ctime`, which no program can set back. On Windows it is the modification time.
    pub changed_at: SystemTime,
}

impl FileStamp {
    /// Whether any write after `now` will change the stamp. Some file systems store times in whole seconds.
    pub fn is_stable(&self, now: SystemTime) -> bool {
        let has_whole_seconds =
            self.changed_at.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|elapsed| elapsed.subsec_nanos() == 0);
        let resolution = Duration::from_millis(if has_whole_seconds { 2000 } else { 20 });
        now.duration_since(self.changed_at).is_ok_and(|age| age > resolution)
    }
}

pub fn get_stamp(metadata: &Metadata) -> FileStamp {
    let modified_at = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
    #[cfg(unix)]
    let inode = metadata.ino();
    #[cfg(unix)]
    let changed_at = convert_unix_time(metadata.ctime(), metadata.ctime_nsec());
    #[cfg(windows)]
    let inode = {
        let created = metadata.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        created.unwrap_or(Duration::ZERO).as_nanos() as u64
    };
    #[cfg(windows)]
    let changed_at = modified_at;
    FileStamp { inode, size: metadata.len(), mode: get_mode(metadata), modified_at, changed_at }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Regular,
    Directory,
    Symlink,
}

/// Returns the kind and the stamp of `path` itself, or `None` if it is missing or of another kind, such as a socket.
pub fn stat_path(path: &Path) -> Option<(FileKind, FileStamp)> {
    let metadata = path.symlink_metadata().ok()?;
    let kind = match metadata.file_type() {
        file_type if file_type.is_symlink() => FileKind::Symlink,
        file_type if file_type.is_dir() => FileKind::Directory,
        file_type if file_type.is_file() => FileKind::Regular,
        _ => return None,
    };
    Some((kind, get_stamp(&metadata)))
}

/// Stats many entries of one directory. On Unix the directory's path is resolved once, and not for every entry.
pub struct DirectoryHandle {
    path: PathBuf,
    /// `None` if the directory cannot be opened, as when it lacks the read permission.
    #[cfg(unix)]
    descriptor: Option<std::os::fd::OwnedFd>,
}

impl DirectoryHandle {
    pub fn open(path: PathBuf) -> Self {
        #[cfg(unix)]
        use nix::fcntl::{OFlag, open};
        Self {
            #[cfg(unix)]
            descriptor: open(&path, OFlag::O_DIRECTORY | OFlag::O_CLOEXEC, nix::sys::stat::Mode::empty()).ok(),
            path,
        }
    }

    /// Returns what [`stat_path`] returns for the entry `name`.
    pub fn stat_entry(&self, name: &Path) -> Option<(FileKind, FileStamp)> {
        #[cfg(unix)]
        if let Some(descriptor) = &self.descriptor {
            let flags = nix::fcntl::AtFlags::AT_SYMLINK_NOFOLLOW;
            return convert_stat(&nix::sys::stat::fstatat(descriptor, name, flags).ok()?);
        }
        stat_path(&self.path.join(name))
    }
}

#[cfg(unix)]
fn convert_stat(stat: &nix::sys::stat::FileStat) -> Option<(FileKind, FileStamp)> {
    let kind = match stat.st_mode & nix::libc::S_IFMT {
        nix::libc::S_IFLNK => FileKind::Symlink,
        nix::libc::S_IFDIR => FileKind::Directory,
        nix::libc::S_IFREG => FileKind::Regular,
        _ => return None,
    };
    let stamp = FileStamp {
        inode: stat.st_ino,
        size: stat.st_size as u64,
        mode: (stat.st_mode & 0o777) as _,
        modified_at: convert_unix_time(stat.st_mtime, stat.st_mtime_nsec),
        changed_at: convert_unix_time(stat.st_ctime, stat.st_ctime_nsec),
    };
    Some((kind, stamp))
}

#[cfg(unix)]
fn convert_unix_time(seconds: i64, nanoseconds: i64) -> SystemTime {
    let offset = Duration::from_secs(seconds.unsigned_abs());
    let whole_seconds = if seconds < 0 { SystemTime::UNIX_EPOCH - offset } else { SystemTime::UNIX_EPOCH + offset };
    whole_seconds + Duration::from_nanos(nanoseconds as u64)
}

/// Identifies a file across renames. The creation time distinguishes it from a later file that reuses its inode.
pub fn get_identity(metadata: &Metadata) -> String {
    let creation_time = metadata.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    format!("{}-{}", get_stamp(metadata).inode, creation_time.unwrap_or(Duration::ZERO).as_nanos())
}

#[cfg(unix)]
pub fn get_mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o777
}

/// A directory can always be searched, so it has the execute bits.
#[cfg(windows)]
pub fn get_mode(metadata: &Metadata) -> u32 {
    let mode = if metadata.permissions().readonly() { 0o444 } else { 0o644 };
    if metadata.is_dir() { mode | 0o111 } else { mode }
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(windows)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    std::fs::set_permissions(path, permissions)
}

#[cfg(unix)]
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Needs Developer Mode or an administrator.
#[cfg(windows)]
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = target.as_ref();
    let link = link.as_ref();
    if link.with_file_name("").join(target).is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn an_entry_has_the_same_stamp_through_its_directory_and_its_path() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path();
        let file = std::fs::File::create(root.join("file")).unwrap();
        file.set_len(3).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH - Duration::from_millis(1500)).unwrap();
        std::fs::create_dir(root.join("directory")).unwrap();
        symlink("directory", root.join("symlink")).unwrap();
        nix::unistd::mkfifo(&root.join("fifo"), nix::sys::stat::Mode::S_IRWXU).unwrap();
        let handle = DirectoryHandle::open(root.to_owned());
        for (name, expected_kind) in [
            ("file", Some(FileKind::Regular)),
            ("directory", Some(FileKind::Directory)),
            ("symlink", Some(FileKind::Symlink)),
            ("fifo", None),
            ("missing", None),
        ] {
            let entry = handle.stat_entry(Path::new(name));
            assert_eq!(entry, stat_path(&root.join(name)), "{name}");
            assert_eq!(entry.map(|(kind, _)| kind), expected_kind, "{name}");
        }
    }
}

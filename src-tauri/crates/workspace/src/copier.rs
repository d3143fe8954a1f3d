//! [`Copier`] copies files and redirects symlinks, so that a write inside a copy cannot reach the user's files.
//!
//! A symlink that leaves the repository leads to a private mirror of its target, unless that target is an installed
//! program, a device or a socket.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use longrun_git::Repo;
use longrun_host::{MountKind, inode};
use longrun_text::{AtPath, Result};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::redirection::{Attachment, AttachmentKind, CopyLocation, MIRRORS_DIRECTORY, Redirection};
use crate::repository::list_object_directories;

/// An ignored file or directory above this size is copied only if it is needed, or can be reflinked.
pub(crate) const LARGE_ENTRY_BYTES: u64 = 64 << 20;
/// The total size of the large entries and mirrors in one copy. Paths that the goal names are exempt.
pub(crate) const COPY_BUDGET_BYTES: u64 = 4 << 30;
/// The minimum charge for a directory entry, which bounds the file count of a mirror.
const BLOCK_BYTES: u64 = 4096;

pub struct Copier {
    pub location: CopyLocation,
    /// Directories that a sandboxed command may not read, and which therefore get no mirror.
    hidden_paths: Vec<PathBuf>,
    has_reflink_failed: AtomicBool,
    can_use_overlay: OnceLock<bool>,
    state: Mutex<CopierState>,
}

#[derive(Default)]
struct CopierState {
    remaining_bytes: u64,
    /// The external paths that were mirrored or omitted. Prevents infinite recursion on symlink cycles.
    visited_paths: BTreeSet<PathBuf>,
    omitted_paths: BTreeSet<PathBuf>,
    attachments: Vec<Attachment>,
}

impl Copier {
    pub fn new(location: CopyLocation, hidden_paths: Vec<PathBuf>) -> Result<Self> {
        location.write_support_files()?;
        Ok(Self {
            location,
            hidden_paths,
            has_reflink_failed: AtomicBool::new(false),
            can_use_overlay: OnceLock::new(),
            state: Mutex::new(CopierState { remaining_bytes: COPY_BUDGET_BYTES, ..CopierState::default() }),
        })
    }

    fn with_state<T>(&self, action: impl FnOnce(&mut CopierState) -> T) -> T {
        action(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Lists the original paths that were too large to copy.
    pub fn list_omitted_paths(&self) -> Vec<PathBuf> {
        self.with_state(|state| state.omitted_paths.iter().cloned().collect())
    }

    pub(crate) fn list_attachments(&self) -> Vec<Attachment> {
        self.with_state(|state| state.attachments.clone())
    }

    pub(crate) fn can_use_overlay(&self) -> bool {
        *self.can_use_overlay.get_or_init(|| self.location.can_use_overlay())
    }

    pub(crate) fn omit_path(&self, path: &Path) {
        self.with_state(|state| state.omitted_paths.insert(path.to_owned()));
    }

    fn get_remaining_bytes(&self) -> u64 {
        self.with_state(|state| state.remaining_bytes)
    }

    /// Deducts `byte_count` from the budget, and returns whether it fits.
    fn reserve_bytes(&self, byte_count: u64) -> bool {
        self.with_state(|state| {
            state.remaining_bytes.checked_sub(byte_count).map(|rest| state.remaining_bytes = rest).is_some()
        })
    }

    /// Mounts `source` at `target`, a path below the copy's root or an absolute one. Creates the mount point.
    pub(crate) fn attach_path(&self, source: &Path, target: &Path, kind: AttachmentKind) -> Result<()> {
        let mount_point = self.location.root.join(target);
        if mount_point.symlink_metadata().is_err() {
            let is_directory = self.location.user_root.join(source).is_dir();
            let directory = if is_directory { &mount_point } else { mount_point.parent().unwrap_or(&mount_point) };
            fs::create_dir_all(directory).at(directory)?;
            if !is_directory {
                File::create_new(&mount_point).at(&mount_point)?;
            }
        }
        let attachment = Attachment { source: source.to_owned(), target: target.to_owned(), kind };
        self.with_state(|state| {
            if !state.attachments.contains(&attachment) {
                state.attachments.push(attachment);
            }
        });
        Ok(())
    }

    /// Attaches the user's data that `source`, the redirection of a run's workspace, attaches. Overlays start empty.
    pub fn inherit_attachments(&self, source: &Redirection) -> Result<()> {
        for mount in source.mounts.iter().filter(|_| self.location.is_mounted) {
            let Ok(path) = mount.target.strip_prefix(&self.location.user_root) else { continue };
            let kind = match mount.kind {
                MountKind::Writable => continue,
                MountKind::ReadOnly => AttachmentKind::ReadOnly,
                MountKind::Overlay { .. } => AttachmentKind::Overlay,
            };
            if canonicalize_existing_prefix(&self.location.root.join(path)).starts_with(&self.location.root) {
                self.attach_path(path, path, kind)?;
            }
        }
        Ok(())
    }

    /// Returns the redirection of a scratch copy, whose repository reads the objects of `repo` through `alternates`.
    pub fn build_scratch_redirection(&self, repo: &Repo) -> Result<Redirection> {
        let location = &self.location;
        let mut redirection = location.build_redirection(&self.list_attachments());
        for (index, directory) in list_object_directories(&repo.common_dir).into_iter().enumerate() {
            if !location.is_mounted || !location.list_original_roots().iter().any(|root| directory.starts_with(root)) {
                redirection.share_read_only(&directory);
                continue;
            }
            // The copy covers `directory`, so a command reaches it through a second alternate.
            let alias = location.directory.join(".objects").join(index.to_string());
            if !alias.exists() {
                fs::create_dir_all(&alias).at(&alias)?;
                let alternates = location.root.join(".git/objects/info/alternates");
                longrun_host::fs::append(&alternates, &format!("\n{}\n", alias.display()))?;
            }
            redirection.mounts.push(longrun_host::Mount::read_only(directory, alias));
        }
        Ok(redirection)
    }

    /// Copies a regular file to a new inode with its mode and modification time, by reflink where that is possible.
    ///
    /// A large file that exceeds the budget is omitted unless `is_required`. So is one that is unreadable or gone.
    pub fn copy_file(&self, source: &Path, destination: &Path, metadata: &Metadata, is_required: bool) -> Result<()> {
        let is_large = metadata.len() > LARGE_ENTRY_BYTES;
        // A failed reflink creates and deletes `destination`, so small files do not retry it.
        if is_large || !self.has_reflink_failed.load(Ordering::Relaxed) {
            if reflink_copy::reflink(source, destination).is_ok() {
                set_modified_time(destination, metadata.modified().at(source)?);
                return fs::set_permissions(destination, metadata.permissions()).at(destination);
            }
            self.has_reflink_failed.store(true, Ordering::Relaxed);
        }
        if is_large && !is_required && !self.reserve_bytes(metadata.len()) {
            self.omit_path(source);
            return Ok(());
        }
        let mut reader = match File::open(source) {
            Err(error) if is_inaccessible(&error) => return Ok(()),
            reader => reader.at(source)?,
        };
        let mut write = || {
            let mut writer = File::create_new(destination)?;
            io::copy(&mut reader, &mut writer)?;
            writer.set_modified(metadata.modified()?)?;
            writer.set_permissions(metadata.permissions())
        };
        write().at(destination)
    }

    /// Returns the target for the copy of the symlink at `user_link`, in the user's checkout, whose target is `target`.
    pub fn redirect_target(&self, user_link: &Path, target: &Path, is_required: bool) -> Result<PathBuf> {
        let link_directory = normalize_path(user_link.parent().unwrap_or(user_link));
        if self.is_internal_link(&link_directory, target) {
            return Ok(target.to_owned());
        }
        self.redirect_path(&link_directory.join(target), is_required)
    }

    /// Returns whether `target`, of a symlink in `link_directory`, is relative and stays inside the user's checkout.
    pub(crate) fn is_internal_link(&self, link_directory: &Path, target: &Path) -> bool {
        let relative_directory = link_directory.strip_prefix(&self.location.user_root);
        target.is_relative() && relative_directory.is_ok_and(|directory| is_contained(&directory.join(target)))
    }

    /// Returns the path that replaces the absolute `path` in the copy, and creates its mirror if it needs one.
    pub fn redirect_path(&self, path: &Path, is_required: bool) -> Result<PathBuf> {
        let real_path = canonicalize_existing_prefix(path);
        if let Some(path_in_copy) = self.find_path_in_copy(path).or_else(|| self.find_path_in_copy(&real_path)) {
            return Ok(path_in_copy);
        }
        if real_path.metadata().is_ok_and(|metadata| must_stay_shared(&real_path, &metadata)) {
            return Ok(path.to_owned());
        }
        let mirror_path = self.get_mirror_path(&real_path);
        self.create_mirror(&real_path, &mirror_path, is_required)?;
        Ok(mirror_path)
    }

    /// In a mounted copy, makes a write to the absolute `path` reach a mirror, so that no reference to it must change.
    pub fn cover_path(&self, path: &Path, is_required: bool) -> Result<()> {
        let Ok(real_path) = dunce::canonicalize(path) else { return Ok(()) };
        let is_shared = real_path.metadata().is_ok_and(|metadata| must_stay_shared(&real_path, &metadata));
        if is_shared || self.find_path_in_copy(&real_path).is_some() || !self.may_mirror(&real_path) {
            return Ok(());
        }
        self.create_mirror(&real_path, &real_path, is_required)?;
        let mirror_path = self.get_mirror_path(&real_path);
        let attachments = self.list_attachments();
        if attachments.iter().any(|attachment| attachment.target == real_path) {
            Ok(())
        } else if mirror_path.exists() && attachments.iter().all(|attachment| attachment.target != mirror_path) {
            self.attach_path(&mirror_path, &real_path, AttachmentKind::Mirror)
        } else {
            self.with_state(|state| state.omitted_paths.remove(&real_path));
            self.attach_path(&real_path, &real_path, AttachmentKind::ReadOnly)
        }
    }

    fn find_path_in_copy(&self, path: &Path) -> Option<PathBuf> {
        let get_suffix = |root: &Path| path.strip_prefix(root).ok().filter(|suffix| is_contained(suffix));
        if get_suffix(&self.location.directory).is_some() {
            return Some(path.to_owned());
        }
        let suffix = self.location.list_original_roots().into_iter().find_map(get_suffix)?;
        Some(self.location.root.join(suffix))
    }

    fn get_mirror_path(&self, real_path: &Path) -> PathBuf {
        let names = real_path.components().filter_map(|component| match component {
            Component::Normal(name) => Some(name.to_owned()),
            Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], "").into()),
            _ => None,
        });
        names.fold(self.location.directory.join(MIRRORS_DIRECTORY), |path, name| path.join(name))
    }

    /// An ancestor such as the home directory would contain the project, or the copy itself.
    fn may_mirror(&self, real_path: &Path) -> bool {
        let CopyLocation { user_root, source_root, directory, .. } = &self.location;
        let is_workspace_mirror = source_root != user_root && real_path.iter().any(|name| name == MIRRORS_DIRECTORY);
        let is_hidden = |hidden: &PathBuf| real_path.starts_with(hidden) || hidden.starts_with(real_path);
        ![user_root, source_root, directory].iter().any(|path| path.starts_with(real_path))
            && (is_workspace_mirror || !self.hidden_paths.iter().any(is_hidden))
    }

    /// A large directory is not copied if an overlay of it can be mounted at `overlay_target`.
    fn create_mirror(&self, real_path: &Path, overlay_target: &Path, is_required: bool) -> Result<()> {
        if !self.with_state(|state| state.visited_paths.insert(real_path.to_owned())) {
            return Ok(());
        }
        let mirror_path = self.get_mirror_path(real_path);
        fs::create_dir_all(mirror_path.parent().unwrap_or(&mirror_path)).at(&mirror_path)?;
        if !self.may_mirror(real_path) {
            self.omit_path(real_path);
            return Ok(());
        }
        if real_path.is_dir() && list_entries(real_path, LARGE_ENTRY_BYTES).is_none() && self.can_use_overlay() {
            return self.attach_path(real_path, overlay_target, AttachmentKind::Overlay);
        }
        let listing = list_entries(real_path, if is_required { u64::MAX } else { self.get_remaining_bytes() });
        let Some((entries, _)) = listing.filter(|(_, byte_count)| is_required || self.reserve_bytes(*byte_count))
        else {
            self.omit_path(real_path);
            return Ok(());
        };
        let (directories, files): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.file_type().is_dir());
        for directory in directories {
            fs::create_dir_all(self.get_mirror_path(directory.path())).at(directory.path())?;
        }
        // Mirrors can overlap, and another thread may be filling an enclosing one.
        let is_unvisited = |entry: &&DirEntry| {
            entry.depth() == 0 || self.with_state(|state| state.visited_paths.insert(entry.path().to_owned()))
        };
        files.into_par_iter().filter(is_unvisited).try_for_each(|entry| self.mirror_entry(entry, real_path))
    }

    fn mirror_entry(&self, entry: &DirEntry, mirrored_root: &Path) -> Result<()> {
        let source = entry.path();
        let destination = self.get_mirror_path(source);
        let Ok(metadata) = source.symlink_metadata() else { return Ok(()) };
        if let Ok(target) = fs::read_link(source) {
            let directory = source.parent().unwrap_or(source);
            let is_internal = directory.strip_prefix(mirrored_root).is_ok_and(|path| is_contained(&path.join(&target)));
            let target = if is_internal { target } else { self.redirect_path(&directory.join(target), false)? };
            return inode::symlink(target, &destination).at(&destination);
        }
        if metadata.is_file() { self.copy_file(source, &destination, &metadata, true) } else { Ok(()) }
    }
}

/// Lists `real_path` recursively with its size, without `.git` and Cargo's `target`. Returns `None` above `max_bytes`.
fn list_entries(real_path: &Path, max_bytes: u64) -> Option<(Vec<DirEntry>, u64)> {
    let is_excluded = |entry: &DirEntry| {
        entry.file_name() == ".git" || entry.file_name() == "target" && entry.path().join("CACHEDIR.TAG").exists()
    };
    let walker = WalkDir::new(real_path).follow_root_links(false).into_iter();
    let mut entries = Vec::new();
    let mut byte_count = 0;
    for entry in walker.filter_entry(|entry| entry.depth() == 0 || !is_excluded(entry)).flatten() {
        byte_count += get_charged_bytes(&entry);
        if byte_count > max_bytes {
            return None;
        }
        entries.push(entry);
    }
    Some((entries, byte_count))
}

pub(crate) fn get_charged_bytes(entry: &DirEntry) -> u64 {
    entry.metadata().map_or(0, |metadata| metadata.len()).max(BLOCK_BYTES)
}

/// Whether a source is gone, or is one that a command in the project could not read either.
pub(crate) fn is_inaccessible(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
}

/// Sets the modification time of a file or a directory, where the system allows it.
pub fn set_modified_time(path: &Path, time: SystemTime) {
    let _ = File::options().read(true).write(cfg!(windows)).open(path).and_then(|file| file.set_modified(time));
}

/// Returns whether a copy of `real_path` would not work. A device or socket has no content, and an installed program,
/// such as a virtual environment's interpreter, locates its libraries relative to its real path.
fn must_stay_shared(real_path: &Path, metadata: &Metadata) -> bool {
    if !metadata.is_file() {
        return !metadata.is_dir();
    }
    let is_in_bin_directory = real_path.parent().is_some_and(|parent| parent.ends_with("bin"));
    is_in_bin_directory && inode::get_mode(metadata) & 0o111 != 0
}

/// Returns whether `path` is relative and never ascends above its starting directory.
fn is_contained(path: &Path) -> bool {
    let depth = path.components().try_fold(0_usize, |depth, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_some()
}

/// Resolves `.` and `..` in an absolute `path` without accessing the file system.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normalized.pop()),
            _ => normalized.push(component),
        }
    }
    normalized
}

/// Canonicalizes as much of `path` as exists. A write through a dangling symlink would create its target.
fn canonicalize_existing_prefix(path: &Path) -> PathBuf {
    let resolve = |prefix: &Path| Some(dunce::canonicalize(prefix).ok()?.join(path.strip_prefix(prefix).ok()?));
    normalize_path(&path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::MountSupport;

    fn create_copier(budget_bytes: u64) -> (tempfile::TempDir, PathBuf, Copier) {
        let directory = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(directory.path()).unwrap();
        for name in ["user/project", "user/data", "scratch/project"] {
            fs::create_dir_all(root.join(name)).unwrap();
        }
        let project = root.join("user/project");
        let location = CopyLocation::new(&project, &project, &root.join("scratch"), MountSupport::Unavailable);
        let copier = Copier::new(location, vec![root.join("user/hidden")]).unwrap();
        copier.with_state(|state| state.remaining_bytes = budget_bytes);
        (directory, root, copier)
    }

    #[test]
    fn target_above_budget_is_omitted_unless_required() {
        for is_required in [false, true] {
            let (_directory, root, copier) = create_copier(3 * BLOCK_BYTES);
            let data_directory = root.join("user/data");
            fs::write(data_directory.join("rows"), [0; 20_000]).unwrap();
            let mirror_path = copier.redirect_path(&data_directory, is_required).unwrap();
            assert!(mirror_path.starts_with(root.join("scratch")));
            assert_eq!(mirror_path.join("rows").exists(), is_required);
            assert_eq!(copier.list_omitted_paths(), Vec::from_iter((!is_required).then_some(data_directory)));
        }
    }

    #[test]
    fn ancestor_of_repository_is_omitted() {
        let (_directory, root, copier) = create_copier(COPY_BUDGET_BYTES);
        let target = copier.redirect_target(&root.join("user/project/parent"), Path::new(".."), true).unwrap();
        assert!(target.starts_with(root.join("scratch")) && !target.exists());
        assert_eq!(copier.list_omitted_paths(), [root.join("user")]);
    }

    #[test]
    fn hidden_path_gets_no_mirror() {
        let (_directory, root, copier) = create_copier(COPY_BUDGET_BYTES);
        let key = root.join("user/hidden/key");
        longrun_host::fs::write(&key, "secret").unwrap();
        assert!(!copier.redirect_path(&key, true).unwrap().exists());
    }

    #[test]
    fn devices_and_installed_programs_stay_shared() {
        let (_directory, root, copier) = create_copier(COPY_BUDGET_BYTES);
        let program = root.join("user/bin/python");
        longrun_host::fs::write(&program, "").unwrap();
        inode::set_mode(&program, 0o755).unwrap();
        for path in [Path::new("/dev/null"), &program] {
            assert_eq!(copier.redirect_path(path, false).unwrap(), path);
        }
    }
}

//! Gives a child process a private mount namespace, between `fork` and `exec`.
//!
//! Bubblewrap is not used for this. It may not be installed, and as the agent's parent it would die from the `SIGINT`
//! that asks the agent to save its session.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use longrun_text::{AtPath, Result};
use nix::fcntl::{OFlag, open};
use nix::libc;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, unshare};
use nix::sys::prctl;
use nix::sys::stat::Mode;
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::{chdir, getegid, geteuid, write};

use super::{Mount, MountKind};

const NONE: Option<&CStr> = None;

/// ssh exits if a file that its system configuration includes belongs neither to root nor to the user. In a user
/// namespace root's files belong to nobody, so the files of these directories are replaced with the user's copies.
const SSH_INCLUDE_DIRECTORIES: [&str; 2] = ["/etc/ssh/ssh_config.d", "/etc/crypto-policies/back-ends"];

struct DirectoryCopy {
    path: CString,
    /// The path and the content of each file.
    files: Vec<(CString, Vec<u8>)>,
}

/// A path that is opened before the first mount, so that no mount covers it.
struct PinnedPath {
    path: CString,
    /// Reserves a descriptor number. The child reopens it, since a mount's source must be in its own namespace.
    descriptor: OwnedFd,
}

enum MountCall {
    Bind { source: CString, is_read_only: bool },
    Overlay { options: CString },
}

/// Everything that the child needs, prepared in advance because it may not allocate.
struct MountPlan {
    pinned_paths: Vec<PinnedPath>,
    /// Each call with its target.
    calls: Vec<(MountCall, CString)>,
    ssh_directories: Vec<DirectoryCopy>,
    uid_map: String,
    gid_map: String,
    working_directory: CString,
}

pub fn mount_before_exec(command: &mut Command, mounts: &[Mount], working_directory: &Path) -> Result<()> {
    let plan = MountPlan::prepare(mounts, working_directory)?;
    // SAFETY: `execute` makes only system calls, on values that were allocated before the fork.
    unsafe { command.pre_exec(move || plan.execute().map_err(io::Error::from)) };
    Ok(())
}

impl MountPlan {
    fn prepare(mounts: &[Mount], working_directory: &Path) -> Result<Self> {
        let mut plan = Self {
            pinned_paths: Vec::new(),
            calls: Vec::new(),
            ssh_directories: SSH_INCLUDE_DIRECTORIES.into_iter().filter_map(DirectoryCopy::read).collect(),
            uid_map: format!("{0} {0} 1", geteuid()),
            gid_map: format!("{0} {0} 1", getegid()),
            working_directory: to_c_string(working_directory)?,
        };
        for Mount { source, target, kind } in mounts {
            let source = plan.pin_path(source)?;
            let call = if let MountKind::Overlay { state_directory } = kind {
                let mut pin_subdirectory = |name: &str| {
                    let directory = state_directory.join(name);
                    std::fs::create_dir_all(&directory).at(&directory)?;
                    plan.pin_path(&directory)
                };
                let upper = pin_subdirectory("upper")?;
                let work = pin_subdirectory("work")?;
                let options = format!("lowerdir={source},upperdir={upper},workdir={work},userxattr");
                MountCall::Overlay { options: to_c_string(options.as_ref())? }
            } else {
                MountCall::Bind { source: to_c_string(source.as_ref())?, is_read_only: *kind == MountKind::ReadOnly }
            };
            plan.calls.push((call, to_c_string(target)?));
        }
        Ok(plan)
    }

    /// Returns an alias of `path` that needs no escaping in mount options.
    fn pin_path(&mut self, path: &Path) -> Result<String> {
        path.metadata().at(path)?;
        let descriptor = OwnedFd::from(File::open("/dev/null")?);
        let alias = format!("/proc/self/fd/{}", descriptor.as_raw_fd());
        self.pinned_paths.push(PinnedPath { path: to_c_string(path)?, descriptor });
        Ok(alias)
    }

    fn execute(&self) -> nix::Result<()> {
        // Root needs no user namespace, in which it would lose its rights over other users' files.
        let needs_user_namespace = unshare(CloneFlags::CLONE_NEWNS).is_err();
        if needs_user_namespace {
            self.enter_user_namespace()?;
        }
        mount(NONE, c"/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)?;
        if needs_user_namespace {
            self.ssh_directories.iter().try_for_each(DirectoryCopy::mount)?;
        }
        for PinnedPath { path, descriptor } in &self.pinned_paths {
            let opened = open(path.as_c_str(), OFlag::O_PATH | OFlag::O_CLOEXEC, Mode::empty())?;
            // SAFETY: both descriptors are open, and the plan owns the one that is replaced.
            nix::Error::result(unsafe { libc::dup3(opened.as_raw_fd(), descriptor.as_raw_fd(), libc::O_CLOEXEC) })?;
        }
        for (call, target) in &self.calls {
            let target = target.as_c_str();
            match call {
                MountCall::Bind { source, is_read_only } => {
                    mount(Some(source.as_c_str()), target, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
                    if *is_read_only {
                        remount_read_only(target)?;
                    }
                }
                MountCall::Overlay { options } => {
                    mount(Some(c"overlay"), target, Some(c"overlay"), MsFlags::empty(), Some(options.as_c_str()))?;
                }
            }
        }
        chdir(self.working_directory.as_c_str())
    }

    fn enter_user_namespace(&self) -> nix::Result<()> {
        unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNS)?;
        // The map files of a process that is not dumpable belong to root.
        let was_dumpable = prctl::get_dumpable()?;
        prctl::set_dumpable(true)?;
        for (path, text) in [
            (c"/proc/self/setgroups", "deny"),
            (c"/proc/self/uid_map", &self.uid_map),
            (c"/proc/self/gid_map", &self.gid_map),
        ] {
            write(open(path, OFlag::O_WRONLY | OFlag::O_CLOEXEC, Mode::empty())?, text.as_bytes())?;
        }
        prctl::set_dumpable(was_dumpable)
    }
}

impl DirectoryCopy {
    fn read(directory: &str) -> Option<Self> {
        let paths = std::fs::read_dir(directory).ok()?.flatten().map(|entry| entry.path());
        let files = paths.filter_map(|path| Some((to_c_string(&path).ok()?, std::fs::read(&path).ok()?))).collect();
        Some(Self { path: CString::new(directory).ok()?, files })
    }

    fn mount(&self) -> nix::Result<()> {
        mount(Some(c"tmpfs"), self.path.as_c_str(), Some(c"tmpfs"), MsFlags::empty(), Some(c"mode=755"))?;
        for (path, content) in &self.files {
            let flags = OFlag::O_WRONLY | OFlag::O_CREAT | OFlag::O_CLOEXEC;
            write(open(path.as_c_str(), flags, Mode::S_IRUSR)?, content)?;
        }
        remount_read_only(&self.path)
    }
}

fn remount_read_only(target: &CStr) -> nix::Result<()> {
    // In a user namespace, a remount fails if it would clear one of these flags.
    let locked_flags = [
        (FsFlags::ST_NOSUID, MsFlags::MS_NOSUID),
        (FsFlags::ST_NODEV, MsFlags::MS_NODEV),
        (FsFlags::ST_NOEXEC, MsFlags::MS_NOEXEC),
    ];
    let current_flags = statvfs(target)?.flags();
    let preserved_flags: MsFlags =
        locked_flags.into_iter().filter(|(flag, _)| current_flags.contains(*flag)).map(|(_, flag)| flag).collect();
    mount(NONE, target, NONE, MsFlags::MS_REMOUNT | MsFlags::MS_BIND | MsFlags::MS_RDONLY | preserved_flags, NONE)
}

fn to_c_string(path: &Path) -> Result<CString> {
    CString::new(path.as_os_str().as_bytes()).map_err(io::Error::from).at(path)
}

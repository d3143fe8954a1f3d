//! On Linux, a small process between the runner and each child, which adopts the child's orphans.
//!
//! A process that calls `setsid`, forks twice or clears its environment still descends from the subreaper, so the tree
//! is known exactly, even after the runner was killed. The subreaper also reports whether any descendant outlived the
//! child, which usually saves a scan of the process table.
//!
//! It is a fork that never calls `exec`, so it may make only async-signal-safe calls: no allocation and no locks.

use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use nix::libc;

use super::table;

const PROCESS_NAME_PREFIX: &str = "lr-";

/// Returns the process name of a run's subreapers.
pub fn format_process_name(run_mark: &str) -> String {
    format!("{PROCESS_NAME_PREFIX}{run_mark}")
}

pub fn is_ancestor() -> bool {
    let is_mark = |text: &str| text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    table::list_ancestors().any(|process| process.name.strip_prefix(PROCESS_NAME_PREFIX).is_some_and(is_mark))
}

/// Starts `command` under a subreaper, which leads a new session. The returned child is the subreaper.
pub fn spawn(mut command: Command) -> io::Result<(Child, PipeReader)> {
    let (status_reader, status_writer) = io::pipe()?;
    let name = std::ffi::CString::new(format_process_name(super::get_run_mark().as_deref().unwrap_or("subreaper")))?;
    // SAFETY: the closure and `run_reap_loop` make only async-signal-safe calls.
    unsafe {
        command.pre_exec(move || {
            libc::setsid();
            libc::prctl(libc::PR_SET_NAME, name.as_ptr());
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    libc::setpgid(0, 0);
                    // A runner started with `&` ignores interrupts, and the child would inherit that.
                    libc::signal(libc::SIGINT, libc::SIG_DFL);
                    Ok(())
                }
                child => run_reap_loop(child, status_writer.as_raw_fd()),
            }
        });
    }
    Ok((command.spawn()?, status_reader))
}

/// Waits for the child's exit status. The flag is true if no descendant outlived the child.
pub fn read_exit_status(mut status_reader: PipeReader) -> (ExitStatus, bool) {
    let mut bytes = [0; 5];
    match (status_reader.read_exact(&mut bytes), bytes) {
        (Ok(()), [status @ .., is_tree_empty]) => {
            (ExitStatus::from_raw(i32::from_ne_bytes(status)), is_tree_empty == 1)
        }
        (Err(_), _) => (ExitStatus::from_raw(libc::SIGKILL), false),
    }
}

/// Reaps until no descendant is left. Writes the status of `child` to `status_writer` when it exits.
unsafe fn run_reap_loop(child: libc::pid_t, status_writer: RawFd) -> ! {
    const STATUS_DESCRIPTOR: RawFd = 0;
    // SAFETY: every pointer is to a live local, and this process has one thread.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
        libc::dup2(status_writer, STATUS_DESCRIPTOR);
        close_descriptors_from(STATUS_DESCRIPTOR + 1);
        let mut poll_descriptors = [
            libc::pollfd { fd: libc::signalfd(-1, &signals, 0), events: libc::POLLIN, revents: 0 },
            libc::pollfd { fd: STATUS_DESCRIPTOR, events: 0, revents: 0 },
        ];
        loop {
            let (child_status, is_tree_empty) = reap_children(child);
            if let Some(status) = child_status {
                let mut message = [u8::from(is_tree_empty); 5];
                message[..4].copy_from_slice(&status.to_ne_bytes());
                libc::write(STATUS_DESCRIPTOR, message.as_ptr().cast(), message.len());
                poll_descriptors[1].fd = -1;
            }
            if is_tree_empty {
                libc::_exit(0);
            }
            libc::poll(poll_descriptors.as_mut_ptr(), 2, -1);
            if poll_descriptors[1].revents != 0 {
                // The runner has exited, so nothing enforces the caps any more.
                libc::kill(-child, libc::SIGTERM);
                libc::kill(-child, libc::SIGCONT);
                poll_descriptors[1].fd = -1;
            }
            if poll_descriptors[0].revents != 0 {
                libc::read(poll_descriptors[0].fd, [0_u8; 1024].as_mut_ptr().cast(), 1024);
            }
        }
    }
}

/// Reaps every zombie. Returns the status of `child` if it was one of them, and whether no child remains.
fn reap_children(child: libc::pid_t) -> (Option<i32>, bool) {
    let mut status = 0;
    let mut child_status = None;
    loop {
        // SAFETY: the pointer is to a live integer.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            0 => return (child_status, false),
            -1 => return (child_status, true),
            pid if pid == child => child_status = Some(status),
            _ => {}
        }
    }
}

/// Closes the descriptors inherited from the runner: its lock, its database and other children's pipes.
unsafe fn close_descriptors_from(first: RawFd) {
    // SAFETY: the caller never again uses a descriptor from `first` up.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) != 0 {
            // Kernels before 5.9.
            for descriptor in first..4096 {
                libc::close(descriptor);
            }
        }
    }
}

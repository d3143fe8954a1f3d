//! Process trees on Linux and macOS.
//!
//! A tree's root leads a new session, and is reaped only after the tree has terminated, so its id cannot be reused. On
//! Linux the root is a subreaper and the tree is its descendants. On macOS, or if the subreaper was killed, the tree is
//! the root's session, the processes that have the tree's mark in their environment or were members before, and their
//! descendants.

use std::collections::HashSet;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, setsid};

use super::table::{self, ProcessInfo};
use super::tree::ChildExit;

const TREE_MARK_VARIABLE: &str = "LONGRUN_TREE_MARK";
/// The time between `SIGTERM` and `SIGKILL`.
const TERMINATION_GRACE_PERIOD: Duration = Duration::from_secs(1);
/// The time after which a process that survives `SIGKILL` is abandoned: another user's, or one blocked in the kernel.
const KILL_TIMEOUT: Duration = Duration::from_secs(10);

pub struct TreeMembers {
    root: i32,
    min_start_time: u64,
    mark: String,
    known_members: HashSet<(i32, u64)>,
    /// Processes outside the tree, which the frequent memory samples do not read again.
    unrelated_pids: HashSet<i32>,
}

pub fn spawn(mut command: Command) -> io::Result<(Child, TreeMembers, impl FnOnce() -> ChildExit + Send + 'static)> {
    let mark = super::generate_mark();
    command.env(TREE_MARK_VARIABLE, &mark);
    let (root, wait_for_exit) = spawn_root(command)?;
    let pid = root.id() as i32;
    let min_start_time = table::find_process(pid).map_or_else(get_own_start_time, |root| root.start_time);
    let mark = format!("{TREE_MARK_VARIABLE}={mark}");
    Ok((
        root,
        TreeMembers { root: pid, min_start_time, mark, known_members: HashSet::new(), unrelated_pids: HashSet::new() },
        wait_for_exit,
    ))
}

#[cfg(target_os = "linux")]
fn spawn_root(command: Command) -> io::Result<(Child, impl FnOnce() -> ChildExit + Send + 'static)> {
    let (subreaper, status_reader) = super::subreaper::spawn(command)?;
    Ok((subreaper, move || {
        let (status, is_tree_empty) = super::subreaper::read_exit_status(status_reader);
        ChildExit { code: get_exit_code(status), is_tree_empty }
    }))
}

#[cfg(not(target_os = "linux"))]
fn spawn_root(mut command: Command) -> io::Result<(Child, impl FnOnce() -> ChildExit + Send + 'static)> {
    use nix::libc;
    let root = spawn_detached(&mut command)?;
    let pid = root.id();
    Ok((root, move || {
        // SAFETY: zeroes are a valid `siginfo_t`, and the pointer is to that live value.
        let info = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            while libc::waitid(libc::P_PID, pid, &mut info, libc::WEXITED | libc::WNOWAIT) != 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
            info
        };
        let raw_status = if info.si_code == libc::CLD_EXITED { info.si_status << 8 } else { info.si_status };
        ChildExit { code: get_exit_code(ExitStatus::from_raw(raw_status)), is_tree_empty: false }
    }))
}

/// Returns the exit code as a shell reports it.
pub fn get_exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or_default())
}

impl TreeMembers {
    pub fn interrupt(&mut self) {
        send_signals(&self.list_members(), &[Signal::SIGINT, Signal::SIGCONT]);
    }

    pub fn terminate(&mut self, is_graceful: bool) {
        let root = self.root;
        // A scan can miss a process that forks and exits in a loop, but the subreaper outlives every member.
        let is_subreaper_alive = || cfg!(target_os = "linux") && table::find_process(root).is_some();
        let list_remaining =
            || Some(self.list_members()).filter(|processes| !processes.is_empty() || is_subreaper_alive());
        terminate_processes(list_remaining, if is_graceful { TERMINATION_GRACE_PERIOD } else { Duration::ZERO });
    }

    pub fn suspend(&mut self) {
        // A process can fork between being listed and being stopped.
        let mut stopped_pids = HashSet::new();
        for _ in 0..20 {
            let running: Vec<_> =
                self.list_members().into_iter().filter(|process| stopped_pids.insert(process.pid)).collect();
            if running.is_empty() {
                break;
            }
            send_signals(&running, &[Signal::SIGSTOP]);
        }
    }

    pub fn resume(&mut self) {
        send_signals(&self.list_members(), &[Signal::SIGCONT]);
    }

    /// Returns the bytes in use, or an upper bound if that is at most `threshold_bytes`: the exact value is slow.
    pub fn measure_memory(&mut self, threshold_bytes: u64) -> u64 {
        let members = self.list_members_incrementally();
        match members.iter().map(|process| process.resident_bytes).sum() {
            upper_bound if upper_bound <= threshold_bytes => upper_bound,
            _ => members.iter().map(table::read_proportional_memory).sum(),
        }
    }

    fn list_members(&mut self) -> Vec<ProcessInfo> {
        self.unrelated_pids.clear();
        self.list_members_incrementally()
    }

    fn list_members_incrementally(&mut self) -> Vec<ProcessInfo> {
        let skipped_pids = std::mem::take(&mut self.unrelated_pids);
        let processes = table::list_processes(|pid| !(skipped_pids.contains(&pid) && self.unrelated_pids.insert(pid)));
        let has_subreaper = cfg!(target_os = "linux") && processes.iter().any(|process| process.pid == self.root);
        let (mut members, remainder) = table::partition_descendants(processes, |process| {
            process.session_id == self.root
                || self.known_members.contains(&(process.pid, process.start_time))
                || (!has_subreaper
                    && process.start_time >= self.min_start_time
                    && table::has_variable(process, &self.mark))
        });
        // A process whose parent exited during the scan may still belong to the tree.
        let listed_pids: HashSet<_> =
            remainder.iter().map(|process| process.pid).chain(skipped_pids).chain([0]).collect();
        self.unrelated_pids.extend(
            remainder.iter().filter(|process| listed_pids.contains(&process.parent_pid)).map(|process| process.pid),
        );
        self.known_members = members.iter().map(|process| (process.pid, process.start_time)).collect();
        if has_subreaper {
            members.retain(|process| process.pid != self.root);
        }
        members
    }
}

/// Terminates the descendants of a dead runner, which gave its children `mark` and started at `min_start_time`.
pub fn terminate_orphans(mark: &str, min_start_time: u64) {
    let assignment = format!("{}={mark}", super::RUN_MARK_VARIABLE);
    #[cfg(target_os = "linux")]
    let subreaper_name = Some(super::subreaper::format_process_name(mark));
    #[cfg(not(target_os = "linux"))]
    let subreaper_name = None;
    let is_subreaper = |process: &ProcessInfo| Some(&process.name) == subreaper_name.as_ref();
    let ancestor_pids: HashSet<_> = table::list_ancestors().map(|process| process.pid).collect();
    let list_orphans = || {
        let (mut orphans, _) =
            table::partition_descendants(table::list_processes(|pid| !ancestor_pids.contains(&pid)), |process| {
                process.start_time >= min_start_time
                    && (is_subreaper(process) || table::has_variable(process, &assignment))
            });
        // A subreaper exits by itself, after its last descendant.
        orphans.retain(|process| !is_subreaper(process));
        Some(orphans).filter(|orphans| !orphans.is_empty())
    };
    terminate_processes(list_orphans, TERMINATION_GRACE_PERIOD);
}

/// Signals processes until `list_remaining` returns `None`.
fn terminate_processes(mut list_remaining: impl FnMut() -> Option<Vec<ProcessInfo>>, grace_period: Duration) {
    let start_instant = Instant::now();
    let mut signalled_pids = HashSet::new();
    let mut poll_interval = Duration::from_millis(1);
    while start_instant.elapsed() < KILL_TIMEOUT {
        let Some(mut processes) = list_remaining() else { return };
        if start_instant.elapsed() < grace_period {
            processes.retain(|process| signalled_pids.insert(process.pid));
            send_signals(&processes, &[Signal::SIGTERM, Signal::SIGCONT]);
        } else {
            send_signals(&processes, &[Signal::SIGKILL]);
        }
        std::thread::sleep(poll_interval);
        poll_interval = (poll_interval * 2).min(Duration::from_millis(50));
    }
}

fn send_signals(processes: &[ProcessInfo], signals: &[Signal]) {
    for &signal in signals {
        for process in processes {
            // This fails if the process has exited since it was listed.
            let _ = kill(Pid::from_raw(process.pid), signal);
        }
    }
}

pub fn get_own_start_time() -> u64 {
    table::list_ancestors().next().map_or(0, |process| process.start_time)
}

pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // SAFETY: `setsid` is async-signal-safe.
    unsafe { command.pre_exec(|| setsid().map(drop).map_err(io::Error::from)) }.spawn()
}

pub fn hide_window(_: &mut Command) {}

pub fn is_alive(pid: u32) -> bool {
    i32::try_from(pid).ok().and_then(table::find_process).is_some()
}

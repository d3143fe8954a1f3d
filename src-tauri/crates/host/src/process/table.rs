//! The table of live processes, on Linux and macOS.
//!
//! On Linux this module reads `/proc` itself, because sysinfo has no proportional set size, without which a page shared
//! by forked workers counts once for each, and rounds start times to seconds, too coarse to detect a reused id.

use std::collections::HashSet;

pub use source::{find_process, has_variable, list_processes, read_proportional_memory};

#[derive(Debug, Clone)]
pub struct ProcessInfo {
    pub pid: i32,
    pub parent_pid: i32,
    pub session_id: i32,
    pub name: String,
    /// In a platform-specific unit, so it is useful only for comparison.
    pub start_time: u64,
    /// Resident bytes, shared pages included.
    pub resident_bytes: u64,
}

/// Lists this process and its ancestors.
pub fn list_ancestors() -> impl Iterator<Item = ProcessInfo> {
    std::iter::successors(find_process(std::process::id() as i32), |process| find_process(process.parent_pid))
}

/// Splits `processes` into the roots with their descendants, and the remainder.
pub fn partition_descendants(
    processes: Vec<ProcessInfo>,
    is_root: impl Fn(&ProcessInfo) -> bool,
) -> (Vec<ProcessInfo>, Vec<ProcessInfo>) {
    let (mut descendants, mut remainder): (Vec<_>, Vec<_>) = processes.into_iter().partition(is_root);
    let mut pids: HashSet<_> = descendants.iter().map(|process| process.pid).collect();
    loop {
        let previous_count = descendants.len();
        descendants
            .extend(remainder.extract_if(.., |process| pids.contains(&process.parent_pid) && pids.insert(process.pid)));
        if descendants.len() == previous_count {
            return (descendants, remainder);
        }
    }
}

#[cfg(target_os = "linux")]
mod source {
    use std::fs;
    use std::io::Read;

    use nix::unistd::{SysconfVar, sysconf};

    use super::ProcessInfo;

    /// Lists the live processes whose id passes `filter`.
    pub fn list_processes(mut filter: impl FnMut(i32) -> bool) -> Vec<ProcessInfo> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .filter(|&pid| filter(pid))
            .filter_map(find_process)
            .collect()
    }

    pub fn find_process(pid: i32) -> Option<ProcessInfo> {
        let mut bytes = [0; 1024];
        let length = fs::File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut bytes).ok()?;
        let stat = String::from_utf8_lossy(&bytes[..length]);
        let (name, remainder) = stat.split_once('(')?.1.rsplit_once(") ")?;
        // Numbered as in proc_pid_stat(5).
        let fields: Vec<_> = remainder.split(' ').collect();
        let parse_field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        // A process whose main thread has exited is listed as a zombie while its other threads still run.
        if matches!(fields[0], "Z" | "X") && parse_field(20)? <= 1 {
            return None;
        }
        Some(ProcessInfo {
            pid,
            parent_pid: parse_field(4)? as i32,
            session_id: parse_field(6)? as i32,
            name: name.to_owned(),
            start_time: parse_field(22)?,
            resident_bytes: parse_field(24)? * sysconf(SysconfVar::PAGE_SIZE).ok()?? as u64,
        })
    }

    pub fn has_variable(process: &ProcessInfo, assignment: &str) -> bool {
        let variables = fs::read(format!("/proc/{}/environ", process.pid)).unwrap_or_default();
        variables.split(|&byte| byte == 0).any(|variable| variable == assignment.as_bytes())
    }

    /// Returns the proportional set size: resident bytes, with each shared page divided among its processes.
    pub fn read_proportional_memory(process: &ProcessInfo) -> u64 {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.pid)).unwrap_or_default();
        let kilobytes = rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next());
        kilobytes.and_then(|text| text.parse::<u64>().ok()).map_or(process.resident_bytes, |kilobytes| kilobytes << 10)
    }
}

#[cfg(not(target_os = "linux"))]
mod source {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

    use super::ProcessInfo;

    /// Lists the live processes whose id passes `filter`.
    pub fn list_processes(mut filter: impl FnMut(i32) -> bool) -> Vec<ProcessInfo> {
        let mut processes = list_live_processes(ProcessesToUpdate::All);
        processes.retain(|process| filter(process.pid));
        processes
    }

    pub fn find_process(pid: i32) -> Option<ProcessInfo> {
        (pid > 0).then(|| list_live_processes(ProcessesToUpdate::Some(&[Pid::from_u32(pid as u32)])).pop())?
    }

    pub fn has_variable(process: &ProcessInfo, assignment: &str) -> bool {
        let pid = Pid::from_u32(process.pid as u32);
        let system = refresh_processes(
            ProcessesToUpdate::Some(&[pid]),
            ProcessRefreshKind::nothing().with_environ(UpdateKind::Always),
        );
        system.is_some_and(|system| {
            system.process(pid).is_some_and(|process| process.environ().iter().any(|variable| variable == assignment))
        })
    }

    pub fn read_proportional_memory(process: &ProcessInfo) -> u64 {
        process.resident_bytes
    }

    fn list_live_processes(selection: ProcessesToUpdate) -> Vec<ProcessInfo> {
        let Some(system) = refresh_processes(selection, ProcessRefreshKind::nothing().with_memory()) else {
            return Vec::new();
        };
        let to_number = |pid: Option<Pid>| pid.map_or(0, |pid| pid.as_u32() as i32);
        let live_processes = system.processes().values().filter(|process| process.status() != ProcessStatus::Zombie);
        live_processes
            .map(|process| ProcessInfo {
                pid: to_number(Some(process.pid())),
                parent_pid: to_number(process.parent()),
                session_id: to_number(process.session_id()),
                name: process.name().to_string_lossy().into_owned(),
                start_time: process.start_time(),
                resident_bytes: process.memory(),
            })
            .collect()
    }

    fn refresh_processes(selection: ProcessesToUpdate, details: ProcessRefreshKind) -> Option<System> {
        let mut system = System::new().ok()?;
        system.refresh_processes_specifics(selection, true, details);
        Some(system)
    }
}

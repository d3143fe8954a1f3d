//! Process trees on Windows: a job object, which no descendant can leave and which is terminated when the runner exits.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, STILL_ACTIVE, SetHandleInformation};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, GetExitCodeProcess,
    INFINITE, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SUSPEND_RESUME, WaitForSingleObject,
};

use super::tree::ChildExit;

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> i32;
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct TreeMembers {
    job: OwnedHandle,
    suspended_processes: Vec<OwnedHandle>,
}

pub fn spawn(mut command: Command) -> io::Result<(Child, TreeMembers, impl FnOnce() -> ChildExit + Send + 'static)> {
    // SAFETY: null asks for an unnamed job with default security.
    let job = take_ownership(unsafe { CreateJobObjectW(null(), null()) })?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let class = JobObjectExtendedLimitInformation;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the structure is the one that the class names, with its size.
    check_result(unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) })?;

    // Suspended, so that it starts nothing before it is in the job.
    let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW).spawn()?;
    // SAFETY: both handles are open.
    if let Err(error) = check_result(unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) }) {
        let _ = child.kill();
        return Err(error);
    }
    let process = std::os::windows::io::AsHandle::as_handle(&child).try_clone_to_owned()?;
    // SAFETY: the handle is open.
    unsafe { NtResumeProcess(process.as_raw_handle()) };
    Ok((child, TreeMembers { job, suspended_processes: Vec::new() }, move || {
        let mut code = 1;
        // SAFETY: the handle is open, and the pointer is to a live integer.
        unsafe {
            WaitForSingleObject(process.as_raw_handle(), INFINITE);
            GetExitCodeProcess(process.as_raw_handle(), &mut code);
        }
        ChildExit { code: code as i32, is_tree_empty: false }
    }))
}

impl TreeMembers {
    /// Windows has no signal for a process with a console of its own. Agents are interrupted through their protocols.
    pub fn interrupt(&mut self) {
        self.terminate(true);
    }

    pub fn terminate(&mut self, _is_graceful: bool) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        // A process holds its file locks until it has fully exited.
        for _ in 0..1000 {
            if self.open_members().is_empty() {
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub fn suspend(&mut self) {
        self.resume();
        self.suspended_processes = self.open_members();
        for process in &self.suspended_processes {
            // SAFETY: the handle is open.
            unsafe { NtSuspendProcess(process.as_raw_handle()) };
        }
    }

    pub fn resume(&mut self) {
        for process in self.suspended_processes.drain(..) {
            // SAFETY: the handle is open.
            unsafe { NtResumeProcess(process.as_raw_handle()) };
        }
    }

    /// Sums private bytes, so shared pages never count twice.
    pub fn measure_memory(&mut self, _threshold_bytes: u64) -> u64 {
        let read_private_bytes = |process: &OwnedHandle| {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            // SAFETY: the handle is open, and the pointer is to a live structure of the stated size.
            unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
            counters.PagefileUsage as u64
        };
        self.open_members().iter().map(read_private_bytes).sum()
    }

    fn open_members(&self) -> Vec<OwnedHandle> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with capacity for 4,096 ids.
        #[repr(C)]
        struct ProcessIdList {
            assigned_count: u32,
            listed_count: u32,
            pids: [usize; 4096],
        }
        let mut id_list = ProcessIdList { assigned_count: 0, listed_count: 0, pids: [0; 4096] };
        let job = self.job.as_raw_handle();
        let size = size_of::<ProcessIdList>() as u32;
        // SAFETY: the structure is laid out as the class requires, with its size.
        unsafe {
            QueryInformationJobObject(job, JobObjectBasicProcessIdList, (&raw mut id_list).cast(), size, null_mut())
        };
        let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SUSPEND_RESUME;
        // SAFETY: the call takes only numbers.
        let open_process = |&pid: &usize| take_ownership(unsafe { OpenProcess(rights, 0, pid as u32) }).ok();
        id_list.pids.iter().take(id_list.listed_count as usize).filter_map(open_process).collect()
    }
}

/// The system terminated them when the runner's job handles closed.
pub fn terminate_orphans(_mark: &str, _min_start_time: u64) {}

pub fn get_own_start_time() -> u64 {
    0
}

pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    // A child inherits every inheritable handle, and the reader of this process's output would never see its end.
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: a missing handle only makes the call fail.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    let detached_flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP;
    // Some terminals put their children in a job that forbids leaving it.
    command
        .creation_flags(detached_flags | CREATE_BREAKAWAY_FROM_JOB)
        .spawn()
        .or_else(|_| command.creation_flags(detached_flags).spawn())
}

pub fn hide_window(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub fn is_alive(pid: u32) -> bool {
    let mut code = 0;
    // SAFETY: the handle is open when it is used, and the pointer is to a live integer.
    take_ownership(unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) }).is_ok_and(|process| unsafe {
        GetExitCodeProcess(process.as_raw_handle(), &mut code) != 0 && code == STILL_ACTIVE as u32
    })
}

fn take_ownership(handle: HANDLE) -> io::Result<OwnedHandle> {
    check_result(i32::from(!handle.is_null()))?;
    // SAFETY: the system has just opened this handle for us.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check_result(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

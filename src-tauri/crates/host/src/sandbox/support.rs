//! Probes what this system supports, by trying it. Each result is cached for the life of the process.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use longrun_text::Result;

use super::{Mount, SandboxPolicy};
use crate::process::{self, RunOptions};
use crate::{Cancel, Termination};

const PROBE_TIMEOUT: Duration = Duration::from_secs(60);

/// Whether [`SandboxPolicy::mounts`] works. It needs Linux, with unprivileged user namespaces unless the user is root.
pub fn can_mount() -> bool {
    static IS_SUPPORTED: LazyLock<bool> = LazyLock::new(|| probe_mount(Mount::read_only("/dev", "/dev")));
    *IS_SUPPORTED
}

/// Whether a [`Mount::overlay`] works with its state inside `directory`, which depends on its file system. Not cached.
pub fn can_mount_overlay(directory: &Path) -> bool {
    let probe = |root: tempfile::TempDir| {
        let lower = root.path().join("lower");
        let state_directory = root.path().join("state");
        let is_supported =
            std::fs::create_dir(&lower).is_ok() && probe_mount(Mount::overlay(&lower, &lower, state_directory.clone()));
        // The kernel creates it with mode 0, which a recursive removal cannot list.
        let _ = std::fs::remove_dir(state_directory.join("work/work"));
        is_supported
    };
    can_mount() && tempfile::tempdir_in(directory).is_ok_and(probe)
}

/// Returns why the [`Executor`](crate::Executor) cannot enforce restrictions here, or `None` if it can.
pub fn find_sandbox_failure() -> Option<&'static str> {
    static FAILURE: LazyLock<Option<String>> = LazyLock::new(probe_sandbox);
    FAILURE.as_deref()
}

#[cfg(target_os = "linux")]
fn probe_sandbox() -> Option<String> {
    find_command_failure(Ok(super::bubblewrap::create_probe_command()))
}

/// On macOS this fails inside another sandbox.
#[cfg(not(target_os = "linux"))]
fn probe_sandbox() -> Option<String> {
    if !cfg!(target_os = "macos") {
        return Some(std::env::consts::OS.to_owned());
    }
    let mut command = process::create_command(super::seatbelt::PROGRAM);
    command.args(["-p", "(version 1)(allow default)", "/usr/bin/true"]);
    find_command_failure(Ok(command))
}

fn probe_mount(mount: Mount) -> bool {
    let policy = SandboxPolicy { mounts: vec![mount], ..SandboxPolicy::unrestricted() };
    let mut command = process::create_command("/bin/sh");
    command.args(["-c", ":"]);
    cfg!(target_os = "linux") && find_command_failure(policy.apply_mounts(&mut command).map(|()| command)).is_none()
}

pub(super) fn find_command_failure(command: Result<Command>) -> Option<String> {
    let options = RunOptions { timeout: Some(PROBE_TIMEOUT), ..RunOptions::default() };
    let failure = match command.and_then(|command| process::run_program(command, &options, &Cancel::default())) {
        Ok(output) if output.termination == Termination::Exited(0) => return None,
        Ok(output) => output.stderr.trim().to_owned(),
        Err(error) => error.to_string(),
    };
    tracing::warn!(failure, "a sandbox probe failed");
    Some(failure)
}

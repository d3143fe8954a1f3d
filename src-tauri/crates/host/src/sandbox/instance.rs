//! [`SandboxInstance`]: the sandbox of one command, with the temporary resources that it needs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use longrun_text::{AtPath, Result};
use tempfile::TempDir;

use super::path_rules::{AGENT_SETTINGS_NAMES, Access, build_path_rules, find_access};
use super::{SandboxError, SandboxPolicy, find_sandbox_failure, is_secret_variable};
use crate::ProcessOutput;

/// The file that the init program creates in the control directory, just before it starts the command.
pub const STARTED_FILE_NAME: &str = "started";

/// It must outlive the command.
pub struct SandboxInstance {
    #[cfg(target_os = "linux")]
    relay: Option<super::relay::PortRelay>,
    /// Holds `STARTED_FILE_NAME`, the socket of the relay and the command's `TMPDIR`.
    control_directory: TempDir,
    _placeholders: Placeholders,
}

impl SandboxInstance {
    /// Returns the instance, and a command that runs `argv` in it.
    ///
    /// With `records_blocked_ports`, a connection to a loopback port of the host is recorded and closed.
    pub fn create(
        policy: &SandboxPolicy,
        working_directory: &Path,
        argv: &[OsString],
        records_blocked_ports: bool,
    ) -> Result<(Self, Command)> {
        if let Some(cause) = find_sandbox_failure() {
            return Err(SandboxError::Unavailable { cause: cause.to_owned() }.into());
        }
        let system_temp = dunce::canonicalize(std::env::temp_dir()).at(std::env::temp_dir())?;
        let control_directory =
            tempfile::Builder::new().prefix("longrun-").tempdir_in(&system_temp).at(&system_temp)?;
        crate::inode::set_mode(control_directory.path(), 0o700).at(control_directory.path())?;
        let placeholders = Placeholders::create(working_directory, policy);
        let paths = policy.resolve_paths(working_directory, |name| std::env::var(name).ok())?;
        let mut rules = build_path_rules(&paths);
        let is_system_temp_writable = find_access(&rules, &system_temp) == Access::Writable;
        rules.insert(control_directory.path().to_owned(), Access::Writable);

        #[cfg(target_os = "linux")]
        let relay = super::relay::PortRelay::start(policy, control_directory.path(), records_blocked_ports)?;
        #[cfg(target_os = "linux")]
        let mut command = {
            let ports = relay.as_ref().map(|relay| relay.listened_ports.clone()).unwrap_or_default();
            super::bubblewrap::create_command(&paths, rules, control_directory.path(), ports, argv)
        };
        #[cfg(not(target_os = "linux"))]
        let mut command = {
            // Seatbelt blocks no loopback port.
            let _ = records_blocked_ports;
            super::seatbelt::create_command(&paths, &rules, argv)
        };

        if !is_system_temp_writable {
            let temp_directory = control_directory.path().join("tmp");
            std::fs::create_dir(&temp_directory).at(&temp_directory)?;
            command.env("TMPDIR", temp_directory);
        }
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            if is_secret_variable(&name) && !policy.passed_variables.contains(&name) {
                command.env_remove(name);
            }
        }
        let instance = Self {
            #[cfg(target_os = "linux")]
            relay,
            control_directory,
            _placeholders: placeholders,
        };
        Ok((instance, command))
    }

    /// Fails if `output` is that of the sandbox, and not of the command, which could be mistaken for a check's result.
    pub fn require_started(&self, output: &ProcessOutput) -> Result<()> {
        let is_sandbox_error =
            ["bwrap: ", "sandbox-init: ", "sandbox-exec: "].iter().any(|prefix| output.stderr.starts_with(prefix));
        if is_sandbox_error && !self.control_directory.path().join(STARTED_FILE_NAME).exists() {
            return Err(SandboxError::SetupFailed { cause: output.stderr.trim().to_owned() }.into());
        }
        Ok(())
    }

    /// Whether `policy` keeps a command from a port on which the host listens.
    pub fn blocks_host_port(policy: &SandboxPolicy) -> bool {
        #[cfg(target_os = "linux")]
        let host_ports = super::relay::list_host_ports();
        #[cfg(not(target_os = "linux"))]
        let host_ports: [u16; 0] = [];
        !policy.allows_network && host_ports.iter().any(|port| !policy.passed_ports.contains(port))
    }

    pub fn into_blocked_ports(self) -> Vec<u16> {
        #[cfg(target_os = "linux")]
        return self.relay.map(super::relay::PortRelay::into_blocked_ports).unwrap_or_default();
        #[cfg(not(target_os = "linux"))]
        Vec::new()
    }
}

/// Empty directories in place of the agent settings that do not exist, because a read-only mount needs a mount point.
/// Git ignores them. They are removed on drop, with any that a killed process left.
struct Placeholders(Vec<PathBuf>);

impl Placeholders {
    fn create(working_directory: &Path, policy: &SandboxPolicy) -> Self {
        let names = AGENT_SETTINGS_NAMES.iter().filter(|_| cfg!(target_os = "linux") && !policy.is_read_only);
        let paths: Vec<_> =
            names.map(|name| policy.to_real_path(&policy.to_mounted_path(working_directory)).join(name)).collect();
        // This fails if the path exists, or if the directory is read-only.
        paths.iter().for_each(|path| drop(std::fs::create_dir(path)));
        Self(paths)
    }
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        // This fails for a file, and for a directory that has content.
        self.0.iter().for_each(|path| drop(std::fs::remove_dir(path)));
    }
}

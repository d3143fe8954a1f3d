//! [`SandboxPolicy`]: what a project's command may read, write and connect to.
//!
//! A policy enforces nothing by itself. The [`Executor`](crate::Executor) and each agent backend translate it.

use std::path::PathBuf;

use super::Mount;

/// The default is the strictest policy that still allows writes to the working directory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SandboxPolicy {
    /// False if the user accepted that commands run with all of the user's rights.
    pub is_enabled: bool,
    /// Only `writable_paths` may change, not the working directory, and no command may leave the sandbox.
    pub is_read_only: bool,
    pub allows_network: bool,
    /// Directories that may change, in addition to the working directory.
    pub writable_paths: Vec<PathBuf>,
    /// Paths that cannot be read, except for the working directory, mount targets and listed paths inside them.
    pub hidden_paths: Vec<PathBuf>,
    /// Paths that can be read even inside `hidden_paths`.
    pub readable_paths: Vec<PathBuf>,
    /// Paths that stay read-only even if they lie in `/tmp` or in a writable directory.
    pub protected_paths: Vec<PathBuf>,
    /// Applied in order, with or without the restrictions. Must be empty unless [`can_mount`](crate::can_mount).
    pub mounts: Vec<Mount>,
    /// The host's loopback ports that a command of the `Executor` can connect to without `allows_network`.
    pub passed_ports: Vec<u16>,
    /// The host's Unix sockets, or directories of them, that a command of the `Executor` can connect to.
    pub passed_sockets: Vec<PathBuf>,
    /// The variables that a command of the `Executor` keeps although they are secret.
    pub passed_variables: Vec<String>,
    /// The `longrun` program, which applies Landlock and relays `passed_ports` inside bubblewrap.
    pub init_program: Option<PathBuf>,
}

impl Default for SandboxPolicy {
    fn default() -> Self {
        Self {
            is_enabled: true,
            is_read_only: false,
            allows_network: false,
            writable_paths: Vec::new(),
            hidden_paths: Vec::new(),
            readable_paths: Vec::new(),
            protected_paths: Vec::new(),
            mounts: Vec::new(),
            passed_ports: Vec::new(),
            passed_sockets: Vec::new(),
            passed_variables: Vec::new(),
            init_program: None,
        }
    }
}

impl SandboxPolicy {
    /// Returns the policy of a command that runs with all of the user's rights.
    pub fn unrestricted() -> Self {
        Self { is_enabled: false, allows_network: true, ..Self::default() }
    }

    /// Returns a policy with the same mounts and no restriction.
    #[must_use]
    pub fn without_restrictions(&self) -> Self {
        Self { mounts: self.mounts.clone(), ..Self::unrestricted() }
    }

    /// A read-only policy requires a sandbox even if `is_enabled` is false.
    pub fn requires_sandbox(&self) -> bool {
        self.is_enabled || self.is_read_only
    }
}

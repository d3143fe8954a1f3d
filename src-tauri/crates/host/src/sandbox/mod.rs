//! What a project's command can see and do: the policy, and its implementation on each system.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod credentials;
mod error;
#[cfg(target_os = "linux")]
mod init;
mod instance;
mod mounts;
#[cfg(target_os = "linux")]
mod namespace;
mod path_rules;
mod paths;
mod policy;
#[cfg(target_os = "linux")]
mod relay;
#[cfg(any(not(target_os = "linux"), test))]
mod seatbelt;
mod support;

pub use credentials::{is_secret_variable, list_credential_paths};
pub use error::SandboxError;
#[cfg(target_os = "linux")]
pub use init::run_sandbox_init_if_requested;
pub(crate) use instance::SandboxInstance;
pub use mounts::{Mount, MountKind};
pub use paths::{SandboxPaths, find_session_bus_socket};
pub use policy::SandboxPolicy;
pub use support::{can_mount, can_mount_overlay, find_sandbox_failure};

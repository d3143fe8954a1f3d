//! Operating system services: directories, files, locks, processes, sandbox policies and secrets.
//!
//! Each module holds the Linux, macOS and Windows code of one service. This crate has no notion of a goal or a cycle.

mod build_caches;
mod cancel;
mod clock;
mod dirs;
mod executor;
pub mod fs;
pub mod inode;
mod lock;
mod login_entry;
mod login_environment;
mod open_files;
mod power;
pub mod process;
mod programs;
mod sandbox;
pub mod secrets;

pub use build_caches::list_build_caches;
pub use cancel::Cancel;
pub use clock::{AwakeClock, get_unix_time_ms};
pub use dirs::Dirs;
pub use executor::{CommandSpec, Executor, Shell};
pub use lock::Lock;
pub use login_entry::LoginEntry;
pub use login_environment::import_login_environment;
pub use open_files::OpenFiles;
pub use power::{SleepInhibitor, is_on_battery};
pub use process::{ProcessOutput, Termination};
pub use programs::{find_bash, find_in_path, merge_search_paths, which};
#[cfg(target_os = "linux")]
pub use sandbox::run_sandbox_init_if_requested;
pub use sandbox::{
    Mount, MountKind, SandboxError, SandboxPaths, SandboxPolicy, can_mount, can_mount_overlay, find_sandbox_failure,
    find_session_bus_socket, is_secret_variable, list_credential_paths,
};
pub use secrets::is_desktop_session;

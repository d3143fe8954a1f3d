//! The hook, the `/goal` text and `setup`, through the command line and the real agents.

#[cfg(target_os = "linux")]
mod agents;
mod follow;
mod hook;
#[path = "../sessions/logs.rs"]
mod logs;
mod project;
#[cfg(target_os = "linux")]
#[path = "../agents/rig.rs"]
mod rig;
mod setup;
#[cfg(target_os = "linux")]
mod terminals;

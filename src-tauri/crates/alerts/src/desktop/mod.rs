//! Desktop notifications with buttons.
//!
//! A button works only while the process that showed it is alive, and on some systems not even then. So each action
//! must also be available elsewhere, and be safe when it arrives late or twice.

#[cfg_attr(any(windows, target_os = "macos"), path = "native.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "freedesktop.rs")]
mod platform;
#[cfg(windows)]
mod registry;

pub use platform::Desktop;

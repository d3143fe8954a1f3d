//! `longrun setup`: installs Longrun's hooks, rules and commands in the agents' configuration files, and removes them.
//!
//! The new text of every file is computed before any file is written, so one unparsable file leaves all unchanged. If
//! a write fails, the files already written are restored.

mod component;
mod config_file;
mod error;
mod hook_command;
mod installer;
mod json;
mod originals;
mod program;
mod retention;
mod rules_block;
mod target;
#[cfg(test)]
mod tests;
mod toml;

pub use installer::{SetupChange, SetupPlan, SetupRequest, SetupStatus, apply_setup, get_setup_status, preview_setup};
pub use program::find_stable_program;

//! The user's settings, which apply to every run.

use std::path::PathBuf;

use longrun_text::Lang;
use serde::{Deserialize, Serialize};

use crate::time::MINUTE_MS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(default)]
pub struct Settings {
    /// `None` selects the system's language.
    pub lang: Option<Lang>,
    /// How long a gated command is held before it is denied, so that the agent can do other work.
    pub gate_hold_ms: u64,
    /// How many tasks an agent may add to a run before further ones need approval.
    pub agent_tasks: u32,
    /// The user accepts that checks run with all of the user's rights if this system has no sandbox.
    pub unsandboxed_checks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { lang: None, gate_hold_ms: 10 * MINUTE_MS, agent_tasks: 5, unsandboxed_checks: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct WatchSettings {
    /// Whether alerts appear as desktop notifications.
    pub desktop: bool,
    /// Directories to search for projects with runs, in addition to the projects in the ledger.
    pub roots: Vec<PathBuf>,
}

impl Default for WatchSettings {
    fn default() -> Self {
        Self { desktop: true, roots: Vec::new() }
    }
}

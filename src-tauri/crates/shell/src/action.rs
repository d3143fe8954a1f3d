//! What an agent is about to do.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Action {
    /// A command line, to run inside the agent's sandbox.
    Shell { command: String, cwd: PathBuf },
    /// Any other tool, named as the agent names it (`Write`, `mcp__server__tool`), with its input as JSON.
    Tool { name: String, input: String },
    /// A command line that the agent wants to run outside its sandbox.
    LeaveSandbox { command: String, cwd: PathBuf },
}

impl Action {
    /// Returns the exact command or tool call, for display in a gate.
    pub fn to_text(&self) -> String {
        match self {
            Self::Shell { command, .. } | Self::LeaveSandbox { command, .. } => command.clone(),
            Self::Tool { name, input } => format!("{name} {input}"),
        }
    }

    /// The working directory of a command.
    pub fn cwd(&self) -> Option<&Path> {
        match self {
            Self::Shell { cwd, .. } | Self::LeaveSandbox { cwd, .. } => Some(cwd),
            Self::Tool { .. } => None,
        }
    }
}

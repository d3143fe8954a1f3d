//! The identity of an agent. What an agent can do is described by its backend, in the `agents` crate.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum AgentId {
    #[default]
    Codex,
    Claude,
    Gemini,
    Opencode,
    Copilot,
    /// A shell command that starts any other agent with the Agent Client Protocol on its standard streams.
    Acp,
    /// A shell command that reads the prompt from standard input.
    Command,
}

impl AgentId {
    /// The agents that a user selects by name, with no command.
    pub const NAMED: [Self; 5] = [Self::Codex, Self::Claude, Self::Gemini, Self::Opencode, Self::Copilot];
    /// The agents that Longrun drives through their own protocols and hooks. Only they have interactive runs.
    pub const NATIVE: [Self; 2] = [Self::Codex, Self::Claude];

    /// Whether the agent is started by [`AgentSpec::command`].
    pub fn needs_command(self) -> bool {
        matches!(self, Self::Acp | Self::Command)
    }

    /// Parses the id or the product name of one of [`Self::NAMED`], in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "codex" | "codex cli" => Some(Self::Codex),
            "claude" | "claude code" | "claude-code" => Some(Self::Claude),
            "gemini" | "gemini cli" | "gemini-cli" => Some(Self::Gemini),
            "opencode" => Some(Self::Opencode),
            "copilot" | "copilot cli" | "github copilot" => Some(Self::Copilot),
            _ => None,
        }
    }

    /// Returns the one agent that `text` mentions, or `None` if it mentions none or several.
    pub fn find_in_text(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let mut mentioned = Self::NAMED.into_iter().filter(|agent| text.contains(agent.as_str()));
        mentioned.next().filter(|_| mentioned.next().is_none())
    }

    /// The id as it is typed and stored. For a named agent it is also the name of the program.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::Claude => "claude",
            Self::Gemini => "gemini",
            Self::Opencode => "opencode",
            Self::Copilot => "copilot",
            Self::Acp => "acp",
            Self::Command => "command",
        }
    }

    pub fn get_display_name(self) -> &'static str {
        match self {
            Self::Codex => "Codex",
            Self::Claude => "Claude Code",
            Self::Gemini => "Gemini CLI",
            Self::Opencode => "OpenCode",
            Self::Copilot => "Copilot CLI",
            Self::Acp => "ACP agent",
            Self::Command => "command",
        }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An agent, with the command that starts it where its id does not imply one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct AgentSpec {
    #[serde(rename = "kind")]
    pub id: AgentId,
    #[serde(default)]
    pub command: Option<String>,
}

impl AgentSpec {
    pub fn from_command(command: impl Into<String>) -> Self {
        Self { id: AgentId::Command, command: Some(command.into()) }
    }

    pub fn from_acp_command(command: impl Into<String>) -> Self {
        Self { id: AgentId::Acp, command: Some(command.into()) }
    }

    pub fn get_display_name(&self) -> &str {
        self.command.as_deref().unwrap_or(self.id.get_display_name())
    }
}

impl From<AgentId> for AgentSpec {
    fn from(id: AgentId) -> Self {
        Self { id, command: None }
    }
}

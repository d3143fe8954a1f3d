//! [`Component`]: one thing that `setup` installs, with its transformations of a file's text.

use std::path::Path;

use longrun_model::AgentId;
use longrun_text::{Message, msg};

use super::error::ConfigError;
use super::hook_command::format_hook_command;
use super::{json, rules_block, toml};
use crate::interactive::hook::list_hook_events;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Component {
    Hooks(AgentId),
    /// Codex's hooks in `config.toml`, in place of `hooks.json`.
    TomlHooks,
    LogRetention,
    Rules,
    /// A slash command or skill: a whole file with this text.
    Command(&'static str),
    JsonMcpServer,
    TomlMcpServer,
}

impl Component {
    pub fn describe_purpose(self) -> Message {
        match self {
            Self::Hooks(_) | Self::TomlHooks => msg!("setup-part-hooks"),
            Self::LogRetention => msg!("setup-part-retention", days = json::RETENTION_DAYS),
            Self::Rules => msg!("setup-part-rules"),
            Self::Command(_) => msg!("setup-part-command"),
            Self::JsonMcpServer | Self::TomlMcpServer => msg!("setup-part-mcp"),
        }
    }

    /// Whether the configuration `text` makes its agent ignore every hook.
    pub fn are_hooks_disabled(self, text: &str) -> bool {
        match self {
            Self::Hooks(AgentId::Claude) => json::are_hooks_disabled(text),
            Self::TomlHooks => toml::are_hooks_disabled(text),
            _ => false,
        }
    }

    /// Adds the component to `text`, or updates it in place.
    pub fn add_to(self, text: &str, program: &Path) -> Result<String, ConfigError> {
        match self {
            Self::Hooks(agent) => json::add_hooks(text, &format_hook_command(agent, program), list_hook_events(agent)),
            Self::TomlHooks => toml::add_hooks(text, program, list_hook_events(AgentId::Codex)),
            Self::LogRetention => json::raise_retention(text),
            Self::Rules => rules_block::add_rules(text),
            Self::Command(command_text) => Ok(command_text.to_owned()),
            Self::JsonMcpServer => json::add_server(text, program),
            Self::TomlMcpServer => toml::add_server(text, program),
        }
    }

    /// Removes the component from `text`. `original_text` is the file before `setup`, if that is known.
    pub fn remove_from(self, text: &str, original_text: Option<&str>) -> Result<String, ConfigError> {
        match self {
            Self::Hooks(_) => json::remove_hooks(text),
            Self::TomlHooks => toml::remove_hooks(text),
            Self::LogRetention => {
                original_text.map_or(Ok(text.to_owned()), |original| json::restore_retention(text, original))
            }
            Self::Rules => rules_block::remove_rules(text),
            Self::Command(command_text) => Ok(if text == command_text { "" } else { text }.to_owned()),
            Self::JsonMcpServer => json::remove_server(text),
            Self::TomlMcpServer => toml::remove_server(text),
        }
    }
}

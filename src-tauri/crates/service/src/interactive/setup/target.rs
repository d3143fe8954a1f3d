//! [`Target`]: a configuration file of an agent, and the components that belong in it.

use std::path::{Path, PathBuf};

use longrun_host::Dirs;
use longrun_model::AgentId;

use super::component::Component;
use super::config_file::strip_byte_order_mark;
use super::error::{ConfigError, SetupError};

const COMMANDS: [(&str, &str); 2] = [("handoff", include_str!("handoff.md")), ("prime", include_str!("prime.md"))];

pub(super) struct Target {
    pub path: PathBuf,
    pub components: Vec<Component>,
}

/// Lists the files of `agent_filter`, or of every agent if it is `None`.
pub(super) fn list_targets(dirs: &Dirs, agent_filter: Option<AgentId>) -> Vec<Target> {
    let mut targets: Vec<Target> = Vec::new();
    let mut add = |path: PathBuf, components: &[Component]| {
        // Users link these files into a dotfiles repository, or CLAUDE.md to AGENTS.md. A write must keep the link.
        let path = resolve_symlinks(&path);
        if targets.iter().all(|target| target.path != path) {
            targets.push(Target { path, components: components.to_vec() });
        }
    };
    if agent_filter.is_none_or(|agent| agent == AgentId::Codex) {
        add(dirs.codex.join("hooks.json"), &[Component::Hooks(AgentId::Codex)]);
        add(dirs.codex.join("AGENTS.md"), &[Component::Rules]);
        // Codex reads this file instead of AGENTS.md unless it is blank. Users create and delete it as a temporary override.
        let override_path = dirs.codex.join("AGENTS.override.md");
        if std::fs::read(&override_path).is_ok_and(|bytes| !bytes.trim_ascii().is_empty()) {
            add(override_path, &[Component::Rules]);
        }
        for (name, text) in COMMANDS {
            add(dirs.codex.join("skills").join(name).join("SKILL.md"), &[Component::Command(text)]);
        }
        add(dirs.codex.join("config.toml"), &[Component::TomlHooks, Component::TomlMcpServer]);
    }
    if agent_filter.is_none_or(|agent| agent == AgentId::Claude) {
        add(dirs.claude.join("settings.json"), &[Component::Hooks(AgentId::Claude), Component::LogRetention]);
        add(dirs.claude.join("CLAUDE.md"), &[Component::Rules]);
        for (name, text) in COMMANDS {
            add(dirs.claude.join("commands").join(name).with_extension("md"), &[Component::Command(text)]);
        }
        add(dirs.claude_state.clone(), &[Component::JsonMcpServer]);
    }
    targets
}

/// Canonicalises a path whose last components may not exist yet.
fn resolve_symlinks(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name(), path.read_link()) {
        (Some(parent), _, Ok(dangling_target)) => parent.join(dangling_target),
        (Some(parent), Some(name), _) => resolve_symlinks(parent).join(name),
        _ => path.to_owned(),
    })
}

impl Target {
    /// Whether the whole file is one [`Component::Command`].
    pub fn is_command_file(&self) -> bool {
        matches!(self.components[..], [Component::Command(_)])
    }

    /// Applies `transform` to `text` once per component, and preserves the byte-order mark.
    pub fn transform_text(
        &self,
        text: &str,
        transform: impl Fn(Component, &str) -> Result<String, ConfigError>,
    ) -> Result<String, SetupError> {
        let body = strip_byte_order_mark(text);
        let byte_order_mark = &text[..text.len() - body.len()];
        let result = self.components.iter().try_fold(body.to_owned(), |body, component| transform(*component, &body));
        let body = result.map_err(|source| SetupError::InvalidConfig { path: self.path.clone(), source })?;
        Ok(format!("{byte_order_mark}{body}"))
    }
}

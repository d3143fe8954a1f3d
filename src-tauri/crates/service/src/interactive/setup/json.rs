//! Edits the agents' JSON settings, preserving the order, whitespace and values of all other entries.

use std::collections::HashSet;
use std::path::Path;

use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::Value;

use super::error::ConfigError;
use super::hook_command::{HOOK_TIMEOUT_SECONDS, is_hook_command};

pub(super) const RETENTION_DAYS: u64 = 365;
/// Claude Code deletes logs older than this setting, 30 days by default. Codex deletes none.
const RETENTION_KEY: &str = "cleanupPeriodDays";
const DEFAULT_RETENTION_DAYS: f64 = 30.0;
const SERVERS_KEY: &str = "mcpServers";

pub(super) fn add_hooks(text: &str, command: &str, events: &[&str]) -> Result<String, ConfigError> {
    edit_settings(text, |settings| {
        let hooks = get_or_create_object(settings, "hooks")?;
        for event in events {
            let groups = hooks.array_value_or_create(event);
            let groups = groups.ok_or_else(|| ConfigError::unexpected_type(format!("hooks.{event}"), "an array"))?;
            if let Some(handler) = list_longrun_handlers(&groups).first() {
                set_command(handler, command);
            } else {
                groups.append(
                    json!({ "hooks": [{ "type": "command", "command": command, "timeout": HOOK_TIMEOUT_SECONDS }] }),
                );
            }
        }
        Ok(())
    })
}

pub(super) fn remove_hooks(text: &str) -> Result<String, ConfigError> {
    edit_settings(text, |settings| {
        let events = settings.object_value("hooks").map(|hooks| hooks.properties()).unwrap_or_default();
        let group_lists = events.iter().filter_map(|event| event.array_value());
        let handlers: Vec<_> = group_lists.flat_map(|groups| list_longrun_handlers(&groups)).collect();
        handlers.into_iter().for_each(|handler| remove_with_empty_ancestors(handler.into()));
        Ok(())
    })
}

pub(super) fn raise_retention(text: &str) -> Result<String, ConfigError> {
    edit_settings(text, |settings| {
        match settings.get(RETENTION_KEY) {
            None => drop(settings.append(RETENTION_KEY, RETENTION_DAYS.into())),
            Some(property) => {
                let days = get_retention_days(settings)
                    .ok_or_else(|| ConfigError::unexpected_type(RETENTION_KEY, "a number"))?;
                // 0 is left unchanged: it means that the user has disabled logs.
                if days > 0.0 && days < RETENTION_DAYS as f64 {
                    property.set_value(RETENTION_DAYS.into());
                }
            }
        }
        Ok(())
    })
}

/// Returns the retention that Claude Code applies with the settings `text`.
pub(super) fn parse_retention_days(text: &str) -> f64 {
    parse_setting(text, RETENTION_KEY).as_f64().unwrap_or(DEFAULT_RETENTION_DAYS)
}

pub(super) fn are_hooks_disabled(text: &str) -> bool {
    parse_setting(text, "disableAllHooks") == true
}

fn parse_setting(text: &str, key: &str) -> Value {
    serde_json::from_str::<Value>(text).ok().and_then(|settings| settings.get(key).cloned()).unwrap_or_default()
}

/// Restores the retention of `original_text`, unless the user has changed it since `setup`.
pub(super) fn restore_retention(text: &str, original_text: &str) -> Result<String, ConfigError> {
    let original_days = parse_setting(original_text, RETENTION_KEY).as_f64().map(|days| days.ceil() as u64);
    edit_settings(text, |settings| {
        let property =
            settings.get(RETENTION_KEY).filter(|_| get_retention_days(settings) == Some(RETENTION_DAYS as f64));
        match (property, original_days) {
            (Some(property), Some(days)) => property.set_value(days.into()),
            (Some(property), None) => property.remove(),
            (None, _) => {}
        }
        Ok(())
    })
}

pub(super) fn add_server(text: &str, program: &Path) -> Result<String, ConfigError> {
    let program = &*program.to_string_lossy();
    edit_settings(text, |settings| {
        let servers = get_or_create_object(settings, SERVERS_KEY)?;
        match servers.object_value("longrun") {
            Some(server) => set_command(&server, program),
            None => drop(servers.append("longrun", json!({ "type": "stdio", "command": program, "args": ["mcp"] }))),
        }
        Ok(())
    })
}

pub(super) fn remove_server(text: &str) -> Result<String, ConfigError> {
    edit_settings(text, |settings| {
        if let Some(server) = settings.object_value(SERVERS_KEY).and_then(|servers| servers.get("longrun")) {
            remove_with_empty_ancestors(server.into());
        }
        Ok(())
    })
}

/// Calls `edit` with the root object. If that changes nothing, `text` is returned byte for byte.
fn edit_settings(text: &str, edit: impl FnOnce(&CstObject) -> Result<(), ConfigError>) -> Result<String, ConfigError> {
    let source = if text.trim().is_empty() { "{}\n" } else { text };
    // `CstRootNode` accepts comments and trailing commas, but the agents silently ignore a file that has them.
    serde_json::from_str::<serde::de::IgnoredAny>(source)?;
    let root = CstRootNode::parse(source, &ParseOptions::default())?;
    let settings = root.object_value().ok_or_else(|| ConfigError::unexpected_type("the root value", "an object"))?;
    ensure_unique_keys(&settings, |key| ["hooks", SERVERS_KEY, RETENTION_KEY].contains(&key))?;
    for object in ["hooks", SERVERS_KEY].iter().filter_map(|key| settings.object_value(key)) {
        ensure_unique_keys(&object, |_| true)?;
    }
    edit(&settings)?;
    let edited = root.to_string();
    Ok(if edited == source { text.to_owned() } else { edited })
}

/// The agents use the last of two properties with one key, whereas an edit would change the first.
fn ensure_unique_keys(object: &CstObject, is_edited: impl Fn(&str) -> bool) -> Result<(), ConfigError> {
    let mut seen_keys = HashSet::new();
    let mut keys = object.properties().into_iter().filter_map(|property| property.name()?.decoded_value().ok());
    match keys.find(|key| is_edited(key) && !seen_keys.insert(key.clone())) {
        Some(key) => Err(ConfigError::DuplicateKey { key }),
        None => Ok(()),
    }
}

fn get_or_create_object(parent: &CstObject, key: &str) -> Result<CstObject, ConfigError> {
    parent.object_value_or_create(key).ok_or_else(|| ConfigError::unexpected_type(key, "an object"))
}

fn get_retention_days(settings: &CstObject) -> Option<f64> {
    settings.get(RETENTION_KEY)?.value()?.to_serde_value()?.as_f64()
}

fn get_command(object: &CstObject) -> Option<String> {
    object.get("command")?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set_command(object: &CstObject, command: &str) {
    if let Some(property) = object.get("command").filter(|_| get_command(object).as_deref() != Some(command)) {
        property.set_value(command.into());
    }
}

/// Lists the handlers of one event that run `longrun hook`.
fn list_longrun_handlers(groups: &CstArray) -> Vec<CstObject> {
    let handler_lists = groups.elements().into_iter().filter_map(|group| group.as_object()?.array_value("hooks"));
    let handlers = handler_lists.flat_map(|list| list.elements()).filter_map(|handler| handler.as_object());
    handlers.filter(|handler| get_command(handler).is_some_and(|command| is_hook_command(&command))).collect()
}

/// Removes `node`, and each enclosing array, object or property that would be left empty.
fn remove_with_empty_ancestors(mut node: CstNode) {
    let ancestors: Vec<_> = node.ancestors().collect();
    // The last two ancestors are the root object and the document.
    for ancestor in &ancestors[..ancestors.len().saturating_sub(2)] {
        if !ancestor.is_object_prop() && ancestor.children_exclude_trivia_and_tokens().len() > 1 {
            break;
        }
        node = ancestor.clone().into();
    }
    node.remove();
}

//! Adds and removes Longrun's hooks and MCP server in Codex's `config.toml`, preserving comments and formatting.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value, value};

use super::config_file::detect_line_ending;
use super::error::ConfigError;
use super::hook_command::{HOOK_TIMEOUT_SECONDS, format_hook_command, is_hook_command};

const SERVERS_KEY: &str = "mcp_servers";
/// The key of the table of events, and of the list of handlers in each group of an event.
const HOOKS_KEY: &str = "hooks";

pub(super) fn add_hooks(text: &str, program: &Path, events: &[&str]) -> Result<String, ConfigError> {
    let command = format_hook_command(longrun_model::AgentId::Codex, program);
    edit_table(text, HOOKS_KEY, |hooks| {
        let mut has_changed = false;
        for event in events {
            if !hooks.contains_key(event) {
                hooks.insert(event, Item::ArrayOfTables(ArrayOfTables::new()));
            }
            let Some(groups) = hooks.get_mut(event) else { continue };
            let handler_lists = list_tables(groups).into_iter().filter_map(|group| group.get_mut(HOOKS_KEY));
            if let Some(handler) = handler_lists.flat_map(list_tables).find(|handler| is_longrun_handler(&**handler)) {
                has_changed |= set_command(handler, &command);
                continue;
            }
            let timeout = value(i64::from(HOOK_TIMEOUT_SECONDS));
            let handler =
                Table::from_iter([("type", value("command")), ("command", value(&command)), ("timeout", timeout)]);
            let group = Table::from_iter([(HOOKS_KEY, Item::ArrayOfTables(ArrayOfTables::from_iter([handler])))]);
            match groups {
                Item::ArrayOfTables(tables) => tables.push(group),
                Item::Value(Value::Array(array)) => array.push(group.into_inline_table()),
                _ => return Err(ConfigError::unexpected_type(format!("hooks.{event}"), "an array")),
            }
            has_changed = true;
        }
        Ok(has_changed)
    })
}

/// Also removes each group and event that is left empty.
pub(super) fn remove_hooks(text: &str) -> Result<String, ConfigError> {
    edit_table(text, HOOKS_KEY, |hooks| {
        let mut has_changed = false;
        let events: Vec<_> = hooks.iter().map(|(event, _)| event.to_owned()).collect();
        for event in events {
            let Some(groups) = hooks.get_mut(&event) else { continue };
            let is_event_emptied = remove_tables(groups, |group| {
                group.get_mut(HOOKS_KEY).is_some_and(|handlers| {
                    remove_tables(handlers, |handler| {
                        has_changed |= is_longrun_handler(handler);
                        is_longrun_handler(handler)
                    })
                })
            });
            if is_event_emptied {
                hooks.remove(&event);
            }
        }
        Ok(has_changed)
    })
}

/// Whether `text` registers a hook other than Longrun's. `hooks.state` holds only the user's approvals.
pub(super) fn has_user_hooks(text: &str) -> Result<bool, ConfigError> {
    let mut document: DocumentMut = remove_hooks(text)?.parse()?;
    let hooks = document.get_mut(HOOKS_KEY).and_then(Item::as_table_like_mut);
    Ok(hooks.is_some_and(|hooks| hooks.iter_mut().any(|(_, groups)| !list_tables(groups).is_empty())))
}

pub(super) fn are_hooks_disabled(text: &str) -> bool {
    let is_disabled =
        |document: &DocumentMut, name| document.get("features")?.get(name)?.as_bool().map(|enabled| !enabled);
    text.parse()
        .is_ok_and(|document| ["hooks", "codex_hooks"].iter().any(|name| is_disabled(&document, *name) == Some(true)))
}

fn is_longrun_handler(handler: &dyn TableLike) -> bool {
    handler.get("command").and_then(Item::as_str).is_some_and(is_hook_command)
}

/// Returns whether the command changed.
fn set_command(table: &mut dyn TableLike, command: &str) -> bool {
    let has_changed = table.get("command").and_then(Item::as_str) != Some(command);
    if has_changed {
        table.insert("command", value(command));
    }
    has_changed
}

/// Lists the elements of an array of tables, in header syntax or inline.
fn list_tables(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(Value::Array(array)) => {
            array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Removes the tables of the array `item` that satisfy `is_removed`. Returns whether that removed its last element.
fn remove_tables(item: &mut Item, is_removed: impl FnMut(&mut dyn TableLike) -> bool) -> bool {
    let removals: Vec<_> = list_tables(item).into_iter().map(is_removed).collect();
    let mut remaining_removals = removals.iter();
    let mut is_retained = || remaining_removals.next() != Some(&true);
    match item {
        Item::ArrayOfTables(tables) => tables.retain(|_| is_retained()),
        Item::Value(Value::Array(array)) => array.retain(|element| !element.is_inline_table() || is_retained()),
        _ => {}
    }
    !removals.is_empty() && !removals.contains(&false)
}

pub(super) fn add_server(text: &str, program: &Path) -> Result<String, ConfigError> {
    let program = program.to_string_lossy();
    edit_table(text, SERVERS_KEY, |servers| {
        let Some(server) = servers.get_mut("longrun").and_then(Item::as_table_like_mut) else {
            let server = Table::from_iter([("command", value(&*program)), ("args", value(Array::from_iter(["mcp"])))]);
            servers.insert("longrun", Item::Table(server));
            return Ok(true);
        };
        Ok(set_command(server, &program))
    })
}

pub(super) fn remove_server(text: &str) -> Result<String, ConfigError> {
    edit_table(text, SERVERS_KEY, |servers| Ok(servers.remove("longrun").is_some()))
}

/// `edit` returns whether it changed the table. If it did not, `text` is returned byte for byte.
fn edit_table(
    text: &str,
    key: &str,
    edit: impl FnOnce(&mut dyn TableLike) -> Result<bool, ConfigError>,
) -> Result<String, ConfigError> {
    let mut document: DocumentMut = text.parse()?;
    let item = document.entry(key).or_insert_with(|| {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    });
    if !edit(item.as_table_like_mut().ok_or_else(|| ConfigError::unexpected_type(key, "a table"))?)? {
        return Ok(text.to_owned());
    }
    Ok(document.to_string().replace("\r\n", "\n").replace('\n', detect_line_ending(text)))
}

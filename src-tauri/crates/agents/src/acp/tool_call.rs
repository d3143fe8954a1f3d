//! [`ToolCall`]: what an agent has reported of one call, and its translation into an [`Action`] for the gate rules.

use std::path::{Path, PathBuf};

use agent_client_protocol_schema::v1::ToolKind;
use longrun_shell::Action;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json::{get_str, iter_array};

const PATH_KEYS: [&str; 6] = ["file_path", "filePath", "filepath", "fileName", "path", "movePath"];

/// The fields of the call's announcement, updates and permission request. A later value replaces an earlier one.
#[derive(Default)]
pub struct ToolCall {
    fields: Value,
}

impl ToolCall {
    pub fn apply_update(&mut self, update: &Value) {
        for (name, value) in update.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            match (&mut self.fields[name], value) {
                // OpenCode's request has the command, and only its announcement has the directory.
                (Value::Object(input), Value::Object(changes)) if name == "rawInput" => input.extend(changes.clone()),
                (field, _) => *field = value.clone(),
            }
        }
    }

    pub fn get_kind(&self) -> ToolKind {
        ToolKind::deserialize(&self.fields["kind"]).unwrap_or_default()
    }

    /// Returns the command line of a shell call.
    pub fn get_command(&self) -> Option<String> {
        let input = &self.fields["rawInput"];
        let command = match input.get("command").or_else(|| input.get("cmd")) {
            Some(Value::String(command)) => command.clone(),
            Some(Value::Array(words)) => shlex::try_join(words.iter().map(get_str)).ok()?,
            // Gemini CLI sends no input, and its title is the command.
            _ if input.is_null() => self.get_title().to_owned(),
            _ => return None,
        };
        let is_shell = self.get_kind() == ToolKind::Execute || self.fields["kind"].is_null() && !input.is_null();
        is_shell.then_some(command)
    }

    /// Lists the files that the call changes, or returns `None` if it is no file edit.
    pub fn list_changed_paths(&self, project: &Path) -> Option<Vec<PathBuf>> {
        if !matches!(self.get_kind(), ToolKind::Edit | ToolKind::Delete | ToolKind::Move) {
            return None;
        }
        let input = &self.fields["rawInput"];
        let mut sources: Vec<_> =
            iter_array(&self.fields["locations"]).chain(iter_array(&self.fields["content"])).collect();
        // With a list of files, OpenCode's `filepath` joins their names with commas.
        if input["files"].is_array() {
            sources.extend(iter_array(&input["files"]));
        } else {
            sources.push(input);
        }
        let names = sources.into_iter().flat_map(|source| PATH_KEYS.iter().filter_map(|key| source[key].as_str()));
        let mut paths: Vec<_> = names.map(|name| project.join(name)).collect();
        paths.sort();
        paths.dedup();
        Some(paths)
    }

    /// `project` is the agent's working directory. The tools get the names by which the gate rules know them.
    pub fn to_action(&self, project: &Path) -> Action {
        if let Some(command) = self.get_command() {
            return Action::Shell {
                command,
                cwd: self.get_directory().map_or(project.into(), |path| project.join(path)),
            };
        }
        let title = self.get_title();
        let mut input = Some(self.fields["rawInput"].clone()).filter(Value::is_object).unwrap_or_else(|| json!({}));
        let name = match (self.get_kind(), self.list_changed_paths(project), self.get_mcp_name()) {
            (kind, Some(paths), _) => {
                let verb = if kind == ToolKind::Delete { "Delete" } else { "Update" };
                let headers: Vec<_> = paths.iter().map(|path| format!("*** {verb} File: {}", path.display())).collect();
                input = json!({ "command": headers.join("\n") });
                "apply_patch".to_owned()
            }
            (_, _, Some(name)) => name,
            (ToolKind::Fetch, ..) => {
                let url = title
                    .split(|character: char| character.is_whitespace() || character == '"')
                    .find(|word| word.contains("://"));
                input["url"] = input["url"].as_str().or(url).into();
                "WebFetch".to_owned()
            }
            _ => title.to_owned(),
        };
        Action::Tool { name, input: input.to_string() }
    }

    /// Returns a short description for the activity view.
    pub fn summarize(&self, project: &Path) -> String {
        match (self.get_command(), self.list_changed_paths(project)) {
            (Some(command), _) => command,
            (_, Some(paths)) if !paths.is_empty() => {
                let names = paths.iter().map(|path| path.strip_prefix(project).unwrap_or(path).to_string_lossy());
                format!("Edit {}", names.collect::<Vec<_>>().join(", "))
            }
            _ => self.get_title().to_owned(),
        }
    }

    /// Returns `mcp__SERVER__TOOL`. Only Gemini CLI names both; the other agents join them in the title.
    pub fn get_mcp_name(&self) -> Option<String> {
        let names = &self.fields["_meta"]["gemini-cli"]["mcp"];
        let title = self.get_title().trim_start_matches("mcp__");
        let is_tool_name = self.get_kind() == ToolKind::Other && !title.contains(' ');
        let title_parts = ["__", "/", "_", "-"].iter().find_map(|separator| title.split_once(separator));
        let (server, tool) =
            names["server_name"].as_str().zip(names["tool_name"].as_str()).or(title_parts.filter(|_| is_tool_name))?;
        Some(format!("mcp__{server}__{tool}"))
    }

    fn get_title(&self) -> &str {
        get_str(&self.fields["title"])
    }

    fn get_directory(&self) -> Option<&str> {
        let input = &self.fields["rawInput"];
        ["workdir", "directory", "dir_path", "cwd"].iter().find_map(|key| input[key].as_str()).or_else(|| {
            // Gemini CLI explains a call as `[in DIRECTORY] (DESCRIPTION)`.
            let explanation = get_str(&self.fields["content"][0]["content"]["text"]).strip_prefix("[in ")?;
            explanation.split_once("] ").map_or(explanation.strip_suffix(']'), |(path, _)| Some(path))
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_action(updates: &[Value], expected_text: &str, expected_directory: Option<&str>) {
        let mut call = ToolCall::default();
        updates.iter().for_each(|update| call.apply_update(update));
        let action = call.to_action(Path::new("/app"));
        assert_eq!((&*action.to_text(), action.cwd()), (expected_text, expected_directory.map(Path::new)));
    }

    #[test]
    fn a_command_is_found_in_each_agents_fields() {
        let explanation = json!([{ "type": "content", "content": { "text": "[in web] (List)" } }]);
        assert_action(&[json!({ "kind": "execute", "title": "ls", "content": explanation })], "ls", Some("/app/web"));
        let announcement = json!({ "kind": "execute", "title": "bash", "rawInput": { "cwd": "/app/web" } });
        assert_action(
            &[announcement, json!({ "title": "List", "rawInput": { "command": "ls" } })],
            "ls",
            Some("/app/web"),
        );
        assert_action(
            &[json!({ "rawInput": { "command": ["sh", "-c", "git push"] } })],
            "sh -c 'git push'",
            Some("/app"),
        );
    }

    #[test]
    fn other_tools_get_the_names_that_the_gate_rules_know() {
        let edit =
            json!({ "kind": "edit", "locations": [{ "path": "a" }], "rawInput": { "files": [{ "movePath": "/b" }] } });
        assert_action(&[edit], r#"apply_patch {"command":"*** Update File: /app/a\n*** Update File: /b"}"#, None);
        let fetch = json!({ "kind": "fetch", "title": "Processing \"read https://a.test/x\"" });
        assert_action(&[fetch], r#"WebFetch {"url":"https://a.test/x"}"#, None);
        let names = json!({ "gemini-cli": { "mcp": { "server_name": "slack", "tool_name": "send_message" } } });
        assert_action(
            &[json!({ "kind": "other", "title": "Send", "_meta": names })],
            "mcp__slack__send_message {}",
            None,
        );
        assert_action(
            &[json!({ "kind": "other", "title": "slack_send_message" })],
            "mcp__slack__send_message {}",
            None,
        );
    }
}

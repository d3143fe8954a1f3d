//! Extracts each message of a Codex log exactly once.
//!
//! Codex writes each message as a display event and again as a response item, and only response items contain injected
//! context. So display events are used, and response items only until the log proves to have display events. Commands
//! come from response items, because one that the sandbox rejected has no display event.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::content::{self, MAX_DECODED_COMMAND_BYTES};
use super::{EventSink, MessageFilter, hash_key};
use crate::Role;
use crate::json::{Parser, Value};

/// The number of commands that can start before an earlier command's completion event.
const MAX_RECENT_COMMAND_COUNT: usize = 64;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct MessageExtractor {
    #[serde(rename = "has_display")]
    has_display_events: bool,
    /// The key of the last message from a response item, whose duplicate display event may follow.
    #[serde(rename = "taken")]
    last_message_key: Option<u64>,
    /// Hashes of the text and the id of the most recent commands.
    #[serde(rename = "commands")]
    recent_command_keys: VecDeque<u64>,
}

impl MessageExtractor {
    pub fn expect_display_events(&mut self) {
        self.has_display_events = true;
    }

    pub(super) fn read_display_event(&mut self, kind: &[u8], event: Value, sink: &mut EventSink) {
        let item = event.get("item");
        let (role, content) = match (kind, item.get("type").as_string_bytes()) {
            (b"user_message", _) => (Role::User, event.get("message")),
            (b"agent_message", _) => (Role::Assistant, event.get("message")),
            (b"item_completed", b"UserMessage") => (Role::User, item.get("content")),
            (b"item_completed", b"AgentMessage") => (Role::Assistant, item.get("content")),
            (b"item_completed", b"Plan") => (Role::Assistant, item.get("text")),
            (b"item_completed", b"CommandExecution") if sink.filter == MessageFilter::All => {
                return self.read_completed_command(item, sink);
            }
            (b"thread_goal_updated", _) => return read_goal_update(event.get("goal"), sink),
            _ => return,
        };
        self.has_display_events = true;
        let last_message_key = self.last_message_key.take();
        if role == Role::User || sink.filter == MessageFilter::All {
            let text = content::join_text_parts(content, |text| {
                if role == Role::User { extract_user_input(text) } else { Some(text) }
            });
            if last_message_key.is_none_or(|last_message_key| last_message_key != hash_key(text.trim())) {
                sink.emit_message(sink.compute_line_key(), role, text);
            }
        }
    }

    pub(super) fn read_response_item(&mut self, kind: &[u8], item: Value, sink: &mut EventSink) {
        match kind {
            b"message" if !self.has_display_events => self.read_model_message(item, sink),
            b"agent_message" => read_subagent_task(item, sink),
            _ if sink.filter == MessageFilter::Prompts => {}
            b"function_call" => {
                let name = item.get("name").decode_text();
                let arguments = item.get("arguments");
                let mut parser = Parser::default();
                let arguments_text = arguments.decode_text();
                match parser.parse(arguments_text.as_bytes()).or(arguments.is_object().then_some(arguments)) {
                    Some(input) => self.emit_command(item, 0, content::format_tool_call(&name, input), sink),
                    None => self.emit_command(item, 0, format!("{name} {arguments_text}").into(), sink),
                }
            }
            b"custom_tool_call" => self.read_custom_tool_call(item, sink),
            b"local_shell_call" => {
                self.emit_command(item, 0, content::format_tool_call("shell", item.get("action")), sink)
            }
            b"web_search_call" => {
                self.emit_command(item, 0, content::format_tool_call("web_search", item.get("action")), sink)
            }
            _ => {}
        }
    }

    fn read_model_message(&mut self, message: Value, sink: &mut EventSink) {
        let role = match message.get("role").as_string_bytes() {
            b"user" => Role::User,
            b"assistant" if sink.filter == MessageFilter::All => Role::Assistant,
            _ => return,
        };
        let extract_input = |text| content::strip_leading_elements(text, |_| true).and_then(extract_user_input);
        let text = content::join_text_parts(message.get("content"), |text| {
            if role == Role::User { extract_input(text) } else { Some(text) }
        });
        self.last_message_key = Some(hash_key(text.trim()));
        sink.emit_message(sink.compute_line_key(), role, text);
    }

    /// Reads a patch, or JavaScript that calls the shell: `tools.exec_command({"cmd": "ls"})`.
    fn read_custom_tool_call(&mut self, call: Value, sink: &mut EventSink) {
        let name = call.get("name").decode_text();
        let input = call.get("input");
        let script = if name == "exec" { input.decode_text() } else { Cow::Borrowed("") };
        let commands: Vec<String> = script
            .match_indices("cmd")
            .filter_map(|(offset, name)| parse_property_string(&script[offset + name.len()..]))
            .collect();
        if commands.is_empty() {
            self.emit_command(
                call,
                0,
                format!("{name} {}", input.decode_text_prefix(MAX_DECODED_COMMAND_BYTES)).into(),
                sink,
            );
        }
        for (index, command) in commands.into_iter().enumerate() {
            self.emit_command(call, index, command.into(), sink);
        }
    }

    fn emit_command(&mut self, call: Value, index: usize, text: Cow<str>, sink: &mut EventSink) {
        self.recent_command_keys.extend([hash_key(call.get("call_id").as_string_bytes()), hash_command_prefix(&text)]);
        self.recent_command_keys.drain(..self.recent_command_keys.len().saturating_sub(2 * MAX_RECENT_COMMAND_COUNT));
        sink.emit_message(hash_key((sink.compute_line_key(), index)), Role::Tool, text);
    }

    /// A command that a script builds at run time appears only in its completion event.
    fn read_completed_command(&mut self, item: Value, sink: &mut EventSink) {
        let id = item.get("id").as_string_bytes();
        if (id.is_empty() || !self.recent_command_keys.contains(&hash_key(id)))
            && let Some(text) = content::format_shell_command(item.get("command"))
            && !self.recent_command_keys.contains(&hash_command_prefix(&text))
        {
            sink.emit_message(sink.compute_line_key(), Role::Tool, text);
        }
    }
}

/// The two kinds of record truncate a command at different lengths, so only a prefix is compared.
fn hash_command_prefix(command: &str) -> u64 {
    hash_key(&command.as_bytes()[..command.len().min(MAX_DECODED_COMMAND_BYTES / 8)])
}

/// Returns the user's input in one part of a message, or `None` if the whole part is injected context.
fn extract_user_input(text: Cow<'_, str>) -> Option<Cow<'_, str>> {
    const TAGS: [&str; 5] =
        ["environment_context", "user_instructions", "turn_aborted", "subagent_notification", "user_shell_command"];
    const EDITOR_CONTEXT_HEADINGS: [&str; 2] = ["# Context from my IDE setup", "# Files mentioned by the user"];
    const REQUEST_HEADING: &str = "## My request for Codex:";
    if text.starts_with("# AGENTS.md instructions") {
        return None;
    }
    let text = content::strip_leading_elements(text, |tag| TAGS.contains(&tag) || tag.starts_with("ide_"))?;
    let has_editor_context = EDITOR_CONTEXT_HEADINGS.iter().any(|heading| text.trim_start().starts_with(heading));
    match text.split_once(REQUEST_HEADING).filter(|_| has_editor_context) {
        Some((_, request)) => Some(request.trim().to_owned().into()),
        None => Some(text),
    }
}

/// A goal that the user sets with `/goal` has no message event. Later updates of it report only usage and status.
fn read_goal_update(goal: Value, sink: &mut EventSink) {
    let is_new = goal.get("status").as_string_bytes() == b"active"
        && goal.get("tokensUsed").as_count() == 0
        && goal.get("createdAt").as_raw() == goal.get("updatedAt").as_raw();
    if is_new {
        let text = format!("/goal {}", goal.get("objective").decode_text());
        sink.emit_message(sink.compute_line_key(), Role::User, text.into());
    }
}

/// Parses the string value in `after_name`, the text after a property name, such as `": "ls"…`.
fn parse_property_string(after_name: &str) -> Option<String> {
    let value = after_name.trim_start_matches('"').trim_start().strip_prefix(':')?.trim_start();
    serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
}

/// Reads a task sent to a sub-agent. A final answer is skipped, because the sub-agent's own log contains it.
fn read_subagent_task(message: Value, sink: &mut EventSink) {
    let text = content::join_text_parts(message.get("content"), Some);
    if !text.starts_with("Message Type: FINAL_ANSWER") {
        let task = text.split_once("\nPayload:").map_or(&*text, |(_, task)| task.trim_start());
        sink.emit_message(sink.compute_line_key(), Role::User, task.into());
    }
}

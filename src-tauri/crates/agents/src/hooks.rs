//! The part of the hook protocol that Codex and Claude Code share.

use serde_json::{Value, json};

/// A gated call waits for the user, so the agent must not time out first.
pub(crate) const TIMEOUT_SECONDS: u64 = 7 * 24 * 3600;
pub(crate) const EVENT_NAMES: [&str; 3] = ["SessionStart", "PreToolUse", "PostToolUse"];

/// Returns the response that lets the agent continue, with `context` added to the model's input.
pub(crate) fn create_context_response(event_name: &str, context: Option<String>) -> Value {
    context.map_or(
        json!({}),
        |text| json!({ "hookSpecificOutput": { "hookEventName": event_name, "additionalContext": text } }),
    )
}

pub(crate) fn create_deny_response(reason: &str) -> Value {
    let reason = if reason.trim().is_empty() { "Longrun refused this." } else { reason };
    json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
    } })
}

/// Returns the response that allows a tool call with `input` in place of its own.
pub(crate) fn create_rewrite_response(input: Value) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input } })
}

/// Returns a short description of a tool call, for the activity view.
pub(crate) fn summarize_tool_call(tool: &str, input: &Value) -> String {
    let subject_keys = ["file_path", "notebook_path", "pattern", "url", "query", "description"];
    match (tool, input["command"].as_str()) {
        ("apply_patch", Some(patch)) => {
            let files = patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(" File: "));
            files.map(|(verb, path)| format!("{verb} {path}")).collect::<Vec<_>>().join(", ")
        }
        (_, Some(command)) => command.to_owned(),
        _ => subject_keys
            .iter()
            .find_map(|key| input[key].as_str())
            .map_or(tool.to_owned(), |subject| format!("{tool} {subject}")),
    }
}

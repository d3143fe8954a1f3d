//! [`Payload`]: the JSON that both agents write to a hook's standard input.

use std::path::PathBuf;

use longrun_model::AgentId;
use serde::Deserialize;
use serde_json::value::RawValue;

/// Free text stays raw, because a truncated emoji leaves a lone surrogate, which does not parse as a `String`.
#[derive(Deserialize)]
pub(super) struct Payload<'a> {
    pub hook_event_name: String,
    pub session_id: String,
    pub cwd: PathBuf,
    pub transcript_path: Option<PathBuf>,
    /// Set in a subagent, which has its own short-lived context.
    pub agent_id: Option<String>,
    pub source: Option<String>,
    pub trigger: Option<String>,
    pub context_window: Option<ContextWindow>,
    pub tool_name: Option<String>,
    #[serde(borrow)]
    pub prompt: Option<&'a RawValue>,
    pub tool_input: Option<&'a RawValue>,
    pub tool_response: Option<&'a RawValue>,
    pub error: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub(super) struct ContextWindow {
    pub context_window_size: Option<u64>,
}

/// Lists the events for which `setup` registers the hook with `agent`.
pub(in crate::interactive) fn list_hook_events(agent: AgentId) -> &'static [&'static str] {
    match agent {
        AgentId::Codex => &["SessionStart", "UserPromptSubmit", "PostToolUse", "PreCompact"],
        AgentId::Claude => &["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "PreCompact"],
        _ => &[],
    }
}

pub(super) fn get_raw_text(value: Option<&RawValue>) -> &str {
    value.map_or("", RawValue::get)
}

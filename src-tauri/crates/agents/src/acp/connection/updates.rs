//! Translates the `session/update` notifications of a turn into events: text, tool calls, usage and context size.

use longrun_model::Usage;
use serde_json::Value;

use super::AcpProtocol;
use crate::AgentEvent;
use crate::acp::profiles::{ChunkKind, UsageScope};
use crate::acp::usage_meter::is_compaction;
use crate::json::get_str;
use crate::protocol::SessionState;

impl AcpProtocol {
    pub(super) fn handle_update(&mut self, state: &mut SessionState, update: &Value) {
        match get_str(&update["sessionUpdate"]) {
            kind @ ("agent_message_chunk" | "agent_thought_chunk") => {
                if update["_meta"]["usage"].is_object() {
                    self.usage_meter.record_call(&update["_meta"]["usage"]);
                    self.emit_usage(state, None);
                }
                // After a retry, Gemini CLI repeats the message from its start.
                if update["_meta"]["reset"] == true {
                    self.message.clear();
                }
                self.handle_chunk(state, get_str(&update["content"]["text"]), kind == "agent_thought_chunk");
            }
            "tool_call" | "tool_call_update" => {
                self.has_model_output = true;
                self.emit_message(state);
                state.record_activity();
                if self.tool_calls.handle_update(state, update) {
                    self.emit_usage(state, None);
                }
            }
            "usage_update" => {
                record_context_size(state, update["used"].as_u64());
                state.context_window = update["size"].as_u64().filter(|size| *size > 0);
                let session_usd = update["cost"]["amount"].as_f64().filter(|_| update["cost"]["currency"] == "USD");
                let usd = session_usd.and_then(|usd| self.usage_meter.record_cost(usd));
                self.emit_usage(state, usd);
            }
            _ => {}
        }
    }

    fn handle_chunk(&mut self, state: &mut SessionState, text: &str, is_thought: bool) {
        match self.profile.classify_chunk(text, is_thought) {
            ChunkKind::Retry => state.emit_event(AgentEvent::Retry),
            ChunkKind::ModelOutput if !text.is_empty() => {
                state.record_activity();
                self.has_model_output = true;
                if !is_thought {
                    self.message.push_str(text);
                    text.clone_into(&mut self.last_chunk);
                }
            }
            _ => {}
        }
    }

    pub(super) fn emit_message(&mut self, state: &mut SessionState) {
        self.last_chunk.clear();
        let message = std::mem::take(&mut self.message);
        if !message.trim().is_empty() {
            state.emit_event(AgentEvent::Text(message));
        }
    }

    /// Returns the model and the usage of each call in the session's log.
    pub(super) fn read_logged_calls(&self, state: &SessionState) -> Vec<(String, Usage)> {
        let Some(log_root) = &self.tool_calls.launch.log_root else { return Vec::new() };
        let calls = longrun_sessions::read_session_usage(state.config.agent.id, log_root, &self.session_id);
        calls
            .inspect_err(|error| tracing::warn!(%error, "the session log is unreadable"))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    /// Emits what the session has used since the last call, if anything.
    pub(super) fn emit_usage(&mut self, state: &mut SessionState, usd: Option<f64>) {
        let calls = self.read_logged_calls(state);
        self.usage_meter.record_log_total(calls.iter().map(|(_, usage)| *usage).sum());
        let usage = self.usage_meter.take_increment();
        // An agent with this scope also reports its context only when the turn ends.
        if usage.model_calls > 0 && self.profile.get_usage_scope() == UsageScope::LastCall {
            record_context_size(state, calls.last().map(|(_, usage)| usage.get_total_input()));
        }
        if usage != Usage::default() || usd.is_some() {
            state.emit_model(calls.last().map_or("", |(model, _)| model), false);
            state.emit_usage(usage, usd);
        }
    }
}

/// The protocol has no event for a compaction, so a context that loses half of its size counts as one.
fn record_context_size(state: &mut SessionState, token_count: Option<u64>) {
    if token_count.zip(state.context_tokens).is_some_and(|(current, previous)| is_compaction(previous, current)) {
        state.emit_compaction();
        if !state.config.post_compaction_message.is_empty() {
            state.queue_message(state.config.post_compaction_message.clone());
        }
    }
    state.context_tokens = token_count.or(state.context_tokens);
}

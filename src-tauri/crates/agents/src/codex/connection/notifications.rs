//! Translates the notifications of a turn into events: text, usage, compactions and the turn's outcome.

use std::time::Instant;

use longrun_model::Usage;
use serde_json::Value;

use super::CodexProtocol;
use crate::codex::failure;
use crate::json::{find_missing_count, get_count, get_str};
use crate::protocol::{Protocol, SessionState};
use crate::{AgentEvent, SessionOutcome};

const REQUIRED_USAGE_FIELDS: [&str; 3] = ["inputTokens", "cachedInputTokens", "outputTokens"];
const CALL_NOTIFICATION: &str = "rawResponse/completed";

impl CodexProtocol {
    /// Sub-agents have threads of their own, whose notifications also arrive here.
    pub(super) fn handle_notification(&mut self, state: &mut SessionState, method: &str, params: &Value) {
        let is_main_thread = params["threadId"] == *self.thread_id;
        match method {
            "turn/started" if is_main_thread => {
                self.turn_id = Some(get_str(&params["turn"]["id"]).to_owned());
                if self.is_interrupt_pending {
                    self.interrupt_turn(state);
                }
            }
            "turn/completed" if is_main_thread => self.handle_turn_completed(state, &params["turn"]),
            "hook/started" => self.hook_start_time = Some(Instant::now()),
            "hook/completed" if !self.are_gates_confirmed && params["run"]["source"] == "sessionFlags" => {
                state.kill_ungated_agent()
            }
            "item/started" => self.handle_item_started(state, &params["item"]),
            "item/completed" => self.handle_item_completed(state, &params["item"], is_main_thread),
            CALL_NOTIFICATION if state.config.resume_session_id.is_none() => {
                self.has_reported_call = true;
                match params.get("usage") {
                    Some(usage) => emit_call_usage(state, usage, is_main_thread),
                    None => state.reject_missing_field("usage"),
                }
            }
            "thread/tokenUsage/updated" => self.handle_token_usage(state, params, is_main_thread),
            "account/rateLimits/updated" => self.quota_monitor.handle_notification(state, &params["rateLimits"]),
            "error" if params["willRetry"] == true => state.emit_event(AgentEvent::Retry),
            _ if method.starts_with("item/") => state.record_activity(),
            _ => {}
        }
    }

    fn handle_item_started(&mut self, state: &mut SessionState, item: &Value) {
        state.record_activity();
        match get_str(&item["type"]) {
            // The `SessionStart` hook runs before this, and the model is called after it.
            "userMessage" if !self.are_gates_confirmed => state.kill_ungated_agent(),
            "fileChange" => drop(self.patches_by_item.insert(get_str(&item["id"]).to_owned(), item["changes"].clone())),
            _ => {}
        }
    }

    fn handle_item_completed(&mut self, state: &mut SessionState, item: &Value, is_main_thread: bool) {
        self.patches_by_item.remove(get_str(&item["id"]));
        self.tool_calls.handle_call_ended(state, get_str(&item["id"]));
        match get_str(&item["type"]) {
            "agentMessage" if is_main_thread => {
                get_str(&item["text"]).clone_into(&mut self.last_message);
                state.emit_event(AgentEvent::Text(self.last_message.clone()));
            }
            "contextCompaction" if is_main_thread => state.emit_compaction(),
            "contextCompaction" => state.emit_usage(Usage { compactions: 1, ..Usage::default() }, None),
            _ => state.record_activity(),
        }
    }

    /// These notifications repeat, and arrive only after a call's tools have run. A resumed thread has no earlier one.
    fn handle_token_usage(&mut self, state: &mut SessionState, params: &Value, is_main_thread: bool) {
        let usage = &params["tokenUsage"];
        if let Some(field) = find_missing_count(&usage["last"], &REQUIRED_USAGE_FIELDS) {
            return state.reject_missing_field(field);
        }
        let total = &usage["total"];
        let is_new =
            self.token_totals_by_thread.insert(get_str(&params["threadId"]).to_owned(), total.clone()).as_ref()
                != Some(total);
        let has_window_changed = is_main_thread
            && std::mem::replace(&mut state.context_window, usage["modelContextWindow"].as_u64())
                != state.context_window;
        let is_model_call = is_new
            && self.turn_id.is_some()
            && get_count(&usage["last"]["inputTokens"]) + get_count(&usage["last"]["outputTokens"]) > 0;
        if is_model_call && state.config.resume_session_id.is_some() {
            emit_call_usage(state, &usage["last"], is_main_thread);
        } else if has_window_changed {
            state.emit_usage(Usage::default(), None);
        }
    }

    fn handle_turn_completed(&mut self, state: &mut SessionState, turn: &Value) {
        self.turn_id = None;
        self.tool_calls.cancel_all(state);
        let is_call_unreported =
            state.config.resume_session_id.is_none() && !self.has_reported_call && !self.last_message.is_empty();
        let monitor = &self.quota_monitor;
        state.signal_turn_ended(match get_str(&turn["status"]) {
            "completed" if is_call_unreported => SessionOutcome::UnrecognizedField { field: CALL_NOTIFICATION.into() },
            "completed" => SessionOutcome::Completed { text: std::mem::take(&mut self.last_message) },
            "failed" => {
                failure::classify_error(&turn["error"], monitor.find_reset_time(), monitor.is_workspace_limit_reached())
            }
            status => SessionOutcome::from_failure(status),
        });
    }
}

/// `usage` is null if the provider reports none, as some local servers do.
fn emit_call_usage(state: &mut SessionState, usage: &Value, is_main_thread: bool) {
    if let Some(field) = find_missing_count(usage, &REQUIRED_USAGE_FIELDS).filter(|_| !usage.is_null()) {
        return state.reject_missing_field(field);
    }
    let [input, cache_read, cache_write, output] =
        ["inputTokens", "cachedInputTokens", "cacheWriteInputTokens", "outputTokens"]
            .map(|name| get_count(&usage[name]));
    if is_main_thread {
        state.context_tokens = Some(input + output);
    }
    state.emit_usage(Usage::from_codex_call(input, cache_read, cache_write, output), None);
}

//! [`ClaudeProtocol`]: translates the messages of one Claude Code session into events.

use std::time::{Duration, Instant};

use longrun_model::Usage;
use serde_json::{Value, json};

use super::launch::{Launch, send_control_request};
use super::quota::QuotaReport;
use super::tool_calls::{ToolCalls, send_control_response};
use super::usage_meter::UsageMeter;
use super::{failure, launch, quota};
use crate::json::{get_str, iter_array, iter_object_values};
use crate::protocol::{Protocol, QUOTA_READ_TIMEOUT, SessionState};
use crate::{AgentEvent, SessionOutcome, ToolDecision};

pub struct ClaudeProtocol {
    launch: Launch,
    tool_calls: ToolCalls,
    usage_meter: UsageMeter,
    has_started: bool,
    /// A hook has been called, so every tool call will be reported.
    are_gates_confirmed: bool,
    streaming_message_id: String,
    last_error_kind: String,
    resets_at: Option<i64>,
    /// The main thread's latest response has begun and not ended.
    is_streaming: bool,
    model: String,
    /// When the quotas were requested, while the prompt waits for them.
    quota_read_time: Option<Instant>,
    /// The id of a hook's request, and its response.
    deferred_hook_response: Option<(String, Value)>,
}

impl Protocol for ClaudeProtocol {
    fn handle_message(&mut self, state: &mut SessionState, message: Value) {
        let is_main_thread = message["parent_tool_use_id"].is_null();
        match get_str(&message["type"]) {
            "control_response" => self.handle_control_response(state, &message["response"]),
            "control_request" => {
                self.handle_control_request(state, get_str(&message["request_id"]), &message["request"])
            }
            "control_cancel_request" => self.tool_calls.cancel_request(get_str(&message["request_id"])),
            "stream_event" if is_main_thread => self.handle_stream_event(state, &message["event"]),
            "assistant" => self.handle_assistant_message(state, &message, is_main_thread),
            "user" => iter_array(&message["message"]["content"])
                .for_each(|block| self.tool_calls.handle_call_ended(state, get_str(&block["tool_use_id"]))),
            "system" => self.handle_system_message(state, &message),
            "rate_limit_event" => {
                let info = &message["rate_limit_info"];
                self.resets_at = quota::parse_rejection_reset_time(info);
                record_quotas(state, QuotaReport::from_event(info, &self.model));
            }
            "result" => {
                let missing_field = self.usage_meter.find_missing_field(&message);
                let (unstreamed_usage, usd) = self.usage_meter.record_result(&message);
                let models = iter_object_values(&message["modelUsage"]);
                state.context_window =
                    state.context_window.or(models.filter_map(|model| model["contextWindow"].as_u64()).max());
                state.emit_usage(unstreamed_usage, Some(usd));
                let outcome =
                    failure::classify_result(&message, &std::mem::take(&mut self.last_error_kind), self.resets_at);
                let is_stream_cut = std::mem::take(&mut self.is_streaming) && state.is_working();
                state.signal_turn_ended(match (missing_field, outcome) {
                    (Some(field), _) => SessionOutcome::UnrecognizedField { field: field.to_owned() },
                    (None, SessionOutcome::Failed { .. }) if is_stream_cut => SessionOutcome::Outage,
                    (None, outcome) => outcome,
                });
            }
            _ => {}
        }
    }

    fn poll(&mut self, state: &mut SessionState) -> Duration {
        self.tool_calls.poll(state);
        if self.quota_read_time.take_if(|time| time.elapsed() >= QUOTA_READ_TIMEOUT).is_some() {
            state.signal_ready();
        }
        Duration::from_millis(100)
    }

    fn send_deferred_response(&mut self, state: &mut SessionState) {
        if let Some((id, response)) = self.deferred_hook_response.take() {
            send_control_response(state, &id, response);
        }
    }

    fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        self.tool_calls.answer_request(state, id, decision);
    }

    fn send_prompt(&mut self, state: &mut SessionState, text: &str) {
        // A prompt that starts with a slash would be parsed as a slash command.
        send_user_message(state, &if text.starts_with('/') { format!("Task: {text}") } else { text.to_owned() });
    }

    fn start_compaction(&mut self, state: &mut SessionState) {
        send_user_message(state, "/compact");
    }

    fn interrupt_turn(&mut self, state: &mut SessionState) {
        send_control_request(&state.transport, json!({ "subtype": "interrupt" }));
    }
}

impl ClaudeProtocol {
    pub fn new(launch: Launch) -> Self {
        Self {
            launch,
            tool_calls: ToolCalls::default(),
            usage_meter: UsageMeter::default(),
            has_started: false,
            are_gates_confirmed: false,
            streaming_message_id: String::new(),
            last_error_kind: String::new(),
            resets_at: None,
            is_streaming: false,
            model: String::new(),
            quota_read_time: None,
            deferred_hook_response: None,
        }
    }

    fn handle_control_response(&mut self, state: &mut SessionState, response: &Value) {
        match get_str(&response["request_id"]) {
            "initialize" if launch::confirms_protections(&state.config, &response["response"]) => {
                request_session_cost(state);
                send_control_request(&state.transport, json!({ "subtype": "get_context_usage", "detail": "summary" }));
                if response["response"]["account"]["subscriptionType"].is_string() {
                    self.quota_read_time = Some(Instant::now());
                } else {
                    state.signal_ready();
                }
            }
            "get_usage" => {
                record_quotas(state, QuotaReport::from_usage(&response["response"]["rate_limits"], &self.model));
                if self.quota_read_time.take().is_some() {
                    state.signal_ready();
                }
            }
            // Auto-compaction uses a smaller window than the model's: by default 400,000 tokens of 1,000,000.
            "get_context_usage" => {
                let windows = ["maxTokens", "autoWindowAhead"].map(|name| response["response"][name].as_u64());
                state.context_window = windows.into_iter().flatten().min().or(state.context_window);
                // The model decides which quotas apply, so they are requested only now.
                get_str(&response["response"]["model"]).clone_into(&mut self.model);
                if self.quota_read_time.is_some() {
                    send_control_request(&state.transport, json!({ "subtype": "get_usage", "skip_behaviors": true }));
                }
            }
            "initialize" => state.end_session(SessionOutcome::GatesUnconfirmed),
            "get_session_cost" => {
                if let Some(usd) = self.usage_meter.record_session_cost(&response["response"]) {
                    state.emit_usage(Usage::default(), Some(usd));
                }
            }
            _ => {}
        }
    }

    fn handle_control_request(&mut self, state: &mut SessionState, id: &str, request: &Value) {
        let payload = &request["input"];
        match get_str(&request["subtype"]) {
            "can_use_tool" => self.tool_calls.handle_permission_prompt(state, id, request),
            "hook_callback" if state.end_before_extra_usage() => {}
            "hook_callback" if request["callback_id"] == "PreToolUse" => {
                let window = payload["context_window"]["context_window_size"].as_u64();
                if state.context_window.is_none() && payload["agent_id"].is_null() {
                    state.context_window = window;
                    state.emit_usage(Usage::default(), None);
                }
                self.tool_calls.handle_pre_tool_use(state, &self.launch.sandbox_paths, id, payload);
            }
            "hook_callback" if request["callback_id"] == "UserPromptSubmit" => {
                self.are_gates_confirmed = true;
                send_control_response(state, id, json!({}));
            }
            "hook_callback" => {
                let response = state.handle_context_hook(payload);
                self.deferred_hook_response = Some((id.to_owned(), response));
            }
            _ => {
                tracing::warn!(subtype = %request["subtype"], "Claude Code sent an unsupported control request");
                let response = json!({ "subtype": "error", "request_id": id, "error": "unsupported" });
                state.transport.send_message(json!({ "type": "control_response", "response": response }));
            }
        }
    }

    fn handle_stream_event(&mut self, state: &mut SessionState, event: &Value) {
        self.is_streaming = event["type"] != "message_stop";
        let usage = match get_str(&event["type"]) {
            "message_start" => {
                get_str(&event["message"]["id"]).clone_into(&mut self.streaming_message_id);
                self.usage_meter.begin_call(&self.streaming_message_id);
                emit_message_model(state, &event["message"]);
                &event["message"]["usage"]
            }
            "message_delta" => &event["usage"],
            _ => return state.record_activity(),
        };
        let (increment, call_usage) = self.usage_meter.record_call(&self.streaming_message_id, usage);
        state.context_tokens = Some(call_usage.get_total_tokens());
        state.emit_usage(increment, None);
        if event["type"] == "message_delta" {
            request_session_cost(state);
        }
    }

    fn handle_assistant_message(&mut self, state: &mut SessionState, event: &Value, is_main_thread: bool) {
        let message = &event["message"];
        if is_main_thread {
            get_str(&event["error"]).clone_into(&mut self.last_error_kind);
        }
        if message["model"] != "<synthetic>" {
            let (increment, _) = self.usage_meter.record_call(get_str(&message["id"]), &message["usage"]);
            if increment != Usage::default() {
                emit_message_model(state, message);
                state.emit_usage(increment, None);
                request_session_cost(state);
            }
        }
        for text in
            iter_array(&message["content"]).filter_map(|block| block["text"].as_str()).filter(|_| is_main_thread)
        {
            state.emit_event(AgentEvent::Text(text.to_owned()));
        }
    }

    fn handle_system_message(&mut self, state: &mut SessionState, event: &Value) {
        match get_str(&event["subtype"]) {
            // The prompt's hook runs before this, and the model is called after it.
            "init" if state.is_working() && !self.are_gates_confirmed => state.kill_ungated_agent(),
            "init" if !std::mem::replace(&mut self.has_started, true) => {
                state.emit_event(AgentEvent::Started { session_id: get_str(&event["session_id"]).to_owned() });
            }
            // The first retry is allowed, because the token may be refreshing.
            "api_retry" if event["error"] == "authentication_failed" && event["attempt"].as_u64() > Some(1) => {
                state.end_session(SessionOutcome::AuthenticationFailed);
            }
            "api_retry" => state.emit_event(AgentEvent::Retry),
            "compact_boundary" => {
                self.usage_meter.record_compaction();
                state.emit_compaction();
            }
            "status" if event["status"] != "compacting" => {}
            _ => state.record_activity(),
        }
    }
}

fn record_quotas(state: &mut SessionState, report: QuotaReport) {
    state.emit_quotas(report.quotas);
    if report.is_extra_usage {
        state.record_extra_usage(report.resets_at);
    }
}

fn send_user_message(state: &SessionState, text: &str) {
    state.transport.send_message(json!({ "type": "user", "message": { "role": "user", "content": text } }));
}

/// Otherwise the cost is known only when the turn ends, which is too late for a cap.
fn request_session_cost(state: &SessionState) {
    send_control_request(&state.transport, json!({ "subtype": "get_session_cost" }));
}

fn emit_message_model(state: &mut SessionState, message: &Value) {
    state.emit_model(get_str(&message["model"]), message["usage"]["speed"] == "fast");
}

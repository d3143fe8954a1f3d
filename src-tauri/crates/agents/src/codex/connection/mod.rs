//! [`CodexProtocol`]: the state of one session, and the requests of Codex and of its hook.

mod handshake;
mod notifications;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use longrun_model::Usage;
use longrun_sessions::Tail;
use serde_json::{Value, json};

use super::hook_channel::ResponsePath;
use super::launch;
use super::launch::Launch;
use super::quota::QuotaMonitor;
use super::rpc::send_request;
use super::tool_calls::ToolCalls;
use crate::json::get_str;
use crate::protocol::{Protocol, SessionState};
use crate::{ToolDecision, hooks};

pub struct CodexProtocol {
    tool_calls: ToolCalls,
    launch: Launch,
    thread_settings: Value,
    permission_profile: &'static str,
    thread_id: String,
    turn_id: Option<String>,
    /// An interrupt was requested before the turn's id was known.
    is_interrupt_pending: bool,
    /// The hook has been called, so it will report every tool call.
    are_gates_confirmed: bool,
    hook_start_time: Option<Instant>,
    /// The changes of the patches in progress.
    patches_by_item: HashMap<String, Value>,
    token_totals_by_thread: HashMap<String, Value>,
    has_reported_call: bool,
    quota_monitor: QuotaMonitor,
    /// A hook's request, held until the quotas have been read.
    held_hook_request: Option<(ResponsePath, Value)>,
    last_message: String,
}

impl Protocol for CodexProtocol {
    fn handle_message(&mut self, state: &mut SessionState, message: Value) {
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(_)) => self.handle_request(state, method, &message),
            (Some(method), None) => self.handle_notification(state, method, &message["params"]),
            (None, _) => self.handle_response(state, get_str(&message["id"]), &message),
        }
    }

    fn poll(&mut self, state: &mut SessionState) -> Duration {
        self.tool_calls.poll(state);
        if self.quota_monitor.expire_read() {
            self.continue_after_quota_read(state);
        }
        if self.held_hook_request.is_none()
            && let Some((response_path, payload)) = self.launch.hook_channel.take_request()
        {
            self.are_gates_confirmed = true;
            if payload["hook_event_name"] != "SessionStart"
                && self.quota_monitor.is_read_due(state.config.allows_extra_usage)
            {
                self.quota_monitor.start_read(state);
                self.held_hook_request = Some((response_path, payload));
            } else {
                self.handle_hook_request(state, response_path, &payload);
            }
        }
        // Codex sends `hook/started` just before the hook writes its request.
        let is_hook_expected =
            self.hook_start_time.is_some_and(|start_time| start_time.elapsed() < Duration::from_secs(2));
        Duration::from_millis(if is_hook_expected {
            2
        } else if self.tool_calls.has_pending_work() {
            20
        } else {
            100
        })
    }

    fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        self.tool_calls.answer_request(state, id, decision);
    }

    fn send_prompt(&mut self, state: &mut SessionState, text: &str) {
        let input = json!([{ "type": "text", "text": text }]);
        let params = json!({ "threadId": self.thread_id, "input": input, "outputSchema": state.config.output_schema });
        send_request(&state.transport, "turn/start", params);
    }

    fn start_compaction(&mut self, state: &mut SessionState) {
        send_request(&state.transport, "thread/compact/start", json!({ "threadId": self.thread_id }));
    }

    fn interrupt_turn(&mut self, state: &mut SessionState) {
        self.is_interrupt_pending = self.turn_id.is_none();
        if let Some(turn_id) = &self.turn_id {
            send_request(&state.transport, "turn/interrupt", json!({ "threadId": self.thread_id, "turnId": turn_id }));
        }
    }
}

impl CodexProtocol {
    pub fn new(launch: Launch) -> Self {
        Self {
            tool_calls: ToolCalls::default(),
            launch,
            thread_settings: Value::Null,
            permission_profile: launch::PERMISSION_PROFILE,
            thread_id: String::new(),
            turn_id: None,
            is_interrupt_pending: false,
            are_gates_confirmed: false,
            hook_start_time: None,
            patches_by_item: HashMap::new(),
            token_totals_by_thread: HashMap::new(),
            has_reported_call: false,
            quota_monitor: QuotaMonitor::default(),
            held_hook_request: None,
            last_message: String::new(),
        }
    }

    fn handle_hook_request(&mut self, state: &mut SessionState, response_path: ResponsePath, payload: &Value) {
        if state.end_before_extra_usage() {
            return;
        }
        match get_str(&payload["hook_event_name"]) {
            "PreToolUse" => {
                emit_context_from_transcript(state, payload);
                self.tool_calls.handle_pre_tool_use(state, response_path, payload);
            }
            "" => response_path.write_response(&hooks::create_deny_response("Longrun could not read this tool call.")),
            _ => {
                self.tool_calls.handle_call_ended(state, get_str(&payload["tool_use_id"]));
                response_path.write_response(&state.handle_context_hook(payload));
            }
        }
    }

    /// Resumes what waited for the quotas: a hook's request, or else the handshake.
    fn continue_after_quota_read(&mut self, state: &mut SessionState) {
        match self.held_hook_request.take() {
            Some((response_path, payload)) => self.handle_hook_request(state, response_path, &payload),
            None => self.finish_handshake(state),
        }
    }

    fn handle_request(&mut self, state: &mut SessionState, method: &str, request: &Value) {
        let params = &request["params"];
        let result = match method {
            "item/commandExecution/requestApproval" => {
                return self.tool_calls.handle_approval_request(state, request, None);
            }
            "item/fileChange/requestApproval" => {
                let changes = self.patches_by_item.get(get_str(&params["itemId"])).unwrap_or(&Value::Null);
                return self.tool_calls.handle_approval_request(state, request, Some(changes));
            }
            // Wider permissions would outlast one command.
            "item/permissions/requestApproval" => json!({ "permissions": {} }),
            "item/tool/requestUserInput" => json!({ "answers": {} }),
            // The gates have already allowed this call. Any other elicitation is declined, because no user is present.
            "mcpServer/elicitation/request"
                if params["_meta"]["codex_approval_kind"] == "mcp_tool_call" && !state.config.sandbox.is_read_only =>
            {
                json!({ "action": "accept", "content": {} })
            }
            "mcpServer/elicitation/request" => json!({ "action": "decline" }),
            _ => {
                tracing::warn!(method, "Codex sent an unsupported request");
                return state.transport.send_message(
                    json!({ "id": request["id"], "error": { "code": -32601, "message": "unsupported" } }),
                );
            }
        };
        state.transport.send_message(json!({ "id": request["id"], "result": result }));
    }
}

/// A resumed thread reports a model call only after its tools have run, too late for a context band. Its transcript has
/// the size earlier.
fn emit_context_from_transcript(state: &mut SessionState, payload: &Value) {
    let is_resumed = state.config.resume_session_id.is_some() && payload["agent_id"].is_null();
    let transcript_path = payload["transcript_path"].as_str().filter(|_| is_resumed);
    if let Some(context_tokens) = transcript_path.and_then(|path| Tail::read(path.as_ref()).ok()?.context) {
        state.context_tokens = Some(context_tokens);
        state.emit_usage(Usage::default(), None);
    }
}

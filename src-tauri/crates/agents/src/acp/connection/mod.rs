//! [`AcpProtocol`]: the state of one session, and the dispatch of its JSON-RPC messages.

mod handshake;
mod turn_end;
mod updates;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use agent_client_protocol_schema::ProtocolVersion;
use agent_client_protocol_schema::v1::{
    CancelNotification, InitializeRequest, PromptRequest, RequestPermissionOutcome,
};
use longrun_host::process::ProcessTree;
use serde::Serialize;
use serde_json::{Value, json};

use super::launch::Launch;
use super::profiles::AgentProfile;
use super::tool_calls::{ToolCalls, send_permission_response};
use super::usage_meter::UsageMeter;
use crate::protocol::{Protocol, SessionState};
use crate::transport::JsonLinesTransport;
use crate::{SessionOutcome, ToolDecision};

pub use handshake::Handshake;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
const METHOD_NOT_FOUND_CODE: i64 = -32601;

/// Only one request is open at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum OpenRequest {
    Initialize,
    LoadSession,
    NewSession,
    SelectModel,
    Prompt,
}

pub struct AcpProtocol {
    profile: &'static dyn AgentProfile,
    probe_result: Option<Arc<OnceLock<Handshake>>>,
    handshake: Handshake,
    open_request: Option<OpenRequest>,
    request_id: u64,
    session_id: String,
    has_prompt: bool,
    is_cancelling: bool,
    /// The model's text since the last tool call.
    message: String,
    last_chunk: String,
    has_model_output: bool,
    usage_meter: UsageMeter,
    tool_calls: ToolCalls,
}

impl AcpProtocol {
    /// Sends `initialize`. It offers no file system and no terminal, since the agents use their own regardless.
    pub fn start(
        profile: &'static dyn AgentProfile,
        launch: Launch,
        transport: &JsonLinesTransport,
        probe_result: Option<Arc<OnceLock<Handshake>>>,
    ) -> Self {
        let mut protocol = Self {
            profile,
            probe_result,
            handshake: Handshake::default(),
            open_request: None,
            request_id: 0,
            session_id: String::new(),
            has_prompt: false,
            is_cancelling: false,
            message: String::new(),
            last_chunk: String::new(),
            has_model_output: false,
            usage_meter: UsageMeter::new(profile.get_usage_scope(), None),
            tool_calls: ToolCalls::new(profile, launch),
        };
        protocol.send_request(
            transport,
            OpenRequest::Initialize,
            "initialize",
            InitializeRequest::new(ProtocolVersion::V1),
        );
        protocol
    }

    fn send_request(
        &mut self,
        transport: &JsonLinesTransport,
        request: OpenRequest,
        method: &str,
        params: impl Serialize,
    ) {
        self.request_id += 1;
        self.open_request = Some(request);
        let params = serde_json::to_value(params).unwrap_or_default();
        transport.send_message(json!({ "jsonrpc": "2.0", "id": self.request_id, "method": method, "params": params }));
    }

    fn send_text(&mut self, state: &SessionState, text: String) {
        let params = PromptRequest::new(self.session_id.clone(), vec![text.into()]);
        self.send_request(&state.transport, OpenRequest::Prompt, "session/prompt", params);
    }

    fn cancel_rejected_turn(&mut self, state: &mut SessionState) {
        if self.tool_calls.needs_cancellation() {
            self.interrupt_turn(state);
        }
    }
}

impl Protocol for AcpProtocol {
    fn handle_message(&mut self, state: &mut SessionState, message: Value) {
        let is_turn_open = self.open_request == Some(OpenRequest::Prompt);
        match (message["method"].as_str(), message.get("id")) {
            // Before the prompt, updates replay the history of a loaded session.
            (Some("session/update"), _) if is_turn_open => self.handle_update(state, &message["params"]["update"]),
            (Some("session/request_permission"), Some(id)) => {
                if self.tool_calls.is_shell_bypassed() {
                    state.kill_ungated_agent();
                } else if is_turn_open && state.is_working() && !self.is_cancelling {
                    self.has_model_output = true;
                    self.emit_message(state);
                    self.emit_usage(state, None);
                    self.tool_calls.handle_permission_request(state, id.clone(), &message["params"]);
                    self.cancel_rejected_turn(state);
                } else {
                    send_permission_response(state, id, RequestPermissionOutcome::Cancelled);
                }
            }
            (Some(method), Some(id)) => {
                let error =
                    json!({ "code": METHOD_NOT_FOUND_CODE, "message": format!("unsupported method: {method}") });
                state.transport.send_message(json!({ "jsonrpc": "2.0", "id": id, "error": error }));
            }
            (None, Some(id)) if *id == self.request_id => {
                if let Some(request) = self.open_request.take() {
                    self.handle_response(state, request, &message);
                }
            }
            _ => {}
        }
    }

    fn poll(&mut self, state: &mut SessionState) -> Duration {
        self.tool_calls.poll(state, self.has_prompt);
        self.cancel_rejected_turn(state);
        POLL_INTERVAL
    }

    fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        self.tool_calls.answer_request(state, id, decision);
    }

    fn send_prompt(&mut self, state: &mut SessionState, text: &str) {
        self.has_prompt = true;
        let instruction = state.config.output_schema.as_ref().map(|schema| {
            format!("\n\nYour final message must be one JSON object that matches this JSON Schema, and nothing else:\n{schema}")
        });
        self.send_text(state, format!("{text}{}", instruction.unwrap_or_default()));
    }

    /// The protocol has no request for it.
    fn start_compaction(&mut self, state: &mut SessionState) {
        state.signal_turn_ended(SessionOutcome::from_failure("compaction is not supported"));
    }

    fn interrupt_turn(&mut self, state: &mut SessionState) {
        let ends_by_rejection = self.profile.ends_turn_on_rejection() && self.tool_calls.has_permission_request();
        if !std::mem::replace(&mut self.is_cancelling, true) && !ends_by_rejection {
            let params = CancelNotification::new(self.session_id.clone());
            state.transport.send_message(json!({ "jsonrpc": "2.0", "method": "session/cancel", "params": params }));
        }
        self.tool_calls.cancel_requests(state);
    }

    fn list_command_trees(&mut self) -> Vec<&mut ProcessTree> {
        self.tool_calls.launch.shell_commands.iter_mut().flat_map(|commands| commands.list_process_trees()).collect()
    }

    fn exits_on_closed_stdin(&self) -> bool {
        self.profile.exits_on_closed_stdin()
    }

    fn handle_exit(&mut self, state: &mut SessionState) {
        self.list_command_trees().into_iter().for_each(ProcessTree::terminate);
        if self.has_prompt {
            self.emit_usage(state, None);
        }
    }
}

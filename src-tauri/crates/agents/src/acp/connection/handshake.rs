//! Opens or loads a session and selects its model.

use agent_client_protocol_schema::v1::{LoadSessionRequest, NewSessionRequest};
use longrun_host::get_unix_time_ms;
use serde_json::{Value, json};

use super::{AcpProtocol, OpenRequest};
use crate::acp::failure::ProviderFailure;
use crate::acp::usage_meter::UsageMeter;
use crate::json::{get_str, iter_array};
use crate::protocol::SessionState;
use crate::{AgentEvent, SessionOutcome};

/// What an agent has said about itself before its first prompt.
#[derive(Debug, Clone, Default)]
pub struct Handshake {
    pub version: Option<String>,
    pub model: Option<String>,
}

impl AcpProtocol {
    /// Each response of the handshake triggers its next request.
    pub(super) fn handle_response(&mut self, state: &mut SessionState, request: OpenRequest, response: &Value) {
        let result = &response["result"];
        match (request, response.get("error").filter(|error| !error.is_null())) {
            (OpenRequest::Prompt, error) => self.handle_turn_end(state, result, error),
            (OpenRequest::Initialize, None) if result["protocolVersion"] != 1 => {
                let detail = format!("expected ACP version 1, got {}", result["protocolVersion"]);
                state.end_session(SessionOutcome::from_failure(detail));
            }
            (OpenRequest::Initialize, None) => {
                self.handshake.version = result["agentInfo"]["version"].as_str().map(str::to_owned);
                let can_load = result["agentCapabilities"]["loadSession"] == true;
                self.open_session(state, state.config.resume_session_id.clone().filter(|_| can_load));
            }
            // The session was deleted, or is another agent's. The prompt is complete without it.
            (OpenRequest::LoadSession, Some(_)) => self.open_session(state, None),
            (OpenRequest::LoadSession, None) => {
                let baseline = self.read_logged_calls(state).into_iter().map(|(_, usage)| usage).sum();
                self.usage_meter = UsageMeter::new(self.profile.get_usage_scope(), Some(baseline));
                self.select_model(state, result);
            }
            (OpenRequest::NewSession, None) => {
                self.session_id = get_str(&result["sessionId"]).to_owned();
                self.select_model(state, result);
            }
            (OpenRequest::SelectModel, None) => self.finish_handshake(state),
            (OpenRequest::SelectModel, Some(_)) => state.end_session(SessionOutcome::ModelNotFound),
            (_, Some(error)) => state.end_session(ProviderFailure::from_rpc_error(error).classify(get_unix_time_ms())),
        }
    }

    fn open_session(&mut self, state: &SessionState, session_id: Option<String>) {
        let directory = state.config.get_mounted_directory();
        if let Some(session_id) = session_id {
            let params = LoadSessionRequest::new(session_id.clone(), directory);
            self.session_id = session_id;
            self.send_request(&state.transport, OpenRequest::LoadSession, "session/load", params);
        } else {
            self.send_request(
                &state.transport,
                OpenRequest::NewSession,
                "session/new",
                NewSessionRequest::new(directory),
            );
        }
    }

    /// Selects the configured model in `session`. A name in the settings would make OpenCode fall back to another model.
    fn select_model(&mut self, state: &mut SessionState, session: &Value) {
        let option = iter_array(&session["configOptions"]).find(|option| option["category"] == "model");
        let current_model = option.map_or(&session["models"]["currentModelId"], |option| &option["currentValue"]);
        self.handshake.model = state.config.model.as_deref().or(current_model.as_str()).map(str::to_owned);
        let model =
            state.config.model.as_ref().filter(|model| current_model != *model && !self.profile.has_model_argument());
        let (method, params) = match (model, option) {
            (None, _) => return self.finish_handshake(state),
            (Some(model), Some(option)) => (
                "session/set_config_option",
                json!({ "sessionId": self.session_id, "configId": option["id"], "value": model }),
            ),
            (Some(model), None) => ("session/set_model", json!({ "sessionId": self.session_id, "modelId": model })),
        };
        self.send_request(&state.transport, OpenRequest::SelectModel, method, params);
    }

    fn finish_handshake(&self, state: &mut SessionState) {
        if let Some(probe_result) = &self.probe_result {
            probe_result.get_or_init(|| self.handshake.clone());
            state.end_session(SessionOutcome::Completed { text: String::new() });
        } else {
            state.emit_event(AgentEvent::Started { session_id: self.session_id.clone() });
            state.emit_model(self.handshake.model.as_deref().unwrap_or_default(), false);
            state.signal_ready();
        }
    }
}

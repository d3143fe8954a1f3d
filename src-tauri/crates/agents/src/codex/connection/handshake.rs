//! The responses of `codex app-server`, from `initialize` until the thread can take a prompt.

use serde_json::{Value, json};

use super::CodexProtocol;
use crate::codex::rpc::send_request;
use crate::codex::{launch, quota, rpc};
use crate::json::get_str;
use crate::protocol::SessionState;
use crate::{AgentEvent, SessionOutcome};

impl CodexProtocol {
    /// Handles the response to `method`. During the handshake, each response triggers the next request.
    pub(super) fn handle_response(&mut self, state: &mut SessionState, method: &str, response: &Value) {
        let result = &response["result"];
        let request_hook_list = |state: &SessionState| {
            send_request(&state.transport, "hooks/list", json!({ "cwds": [state.config.get_mounted_directory()] }))
        };
        match (method, response["error"]["message"].as_str()) {
            ("thread/increment_elicitation" | "thread/decrement_elicitation" | "turn/interrupt", _) => {}
            ("command/exec", _) => {
                if result["exitCode"] == 0 {
                    self.permission_profile = launch::LOOPBACK_PROFILE;
                    self.thread_settings[launch::PROXY_FEATURE] = true.into();
                }
                self.start_thread(state);
            }
            // It fails offline and for an API key, neither of which prevents a turn.
            (quota::READ_METHOD, _) => {
                let is_current = self.quota_monitor.handle_read_result(state, result);
                if is_current {
                    self.continue_after_quota_read(state);
                }
            }
            (_, Some(detail)) => {
                tracing::error!(method, detail, "Codex rejected a request");
                state.signal_turn_ended(SessionOutcome::from_failure(detail));
            }
            ("initialize", _) => match rpc::complete_handshake(&state.transport, result, &self.launch.args) {
                Err(error) => state.end_session(SessionOutcome::from_failure(error.to_string())),
                Ok(profile) => {
                    self.thread_settings = profile;
                    self.launch.build_login_params().map_or_else(
                        || request_hook_list(state),
                        |params| send_request(&state.transport, "account/login/start", params),
                    );
                }
            },
            ("account/login/start", _) => request_hook_list(state),
            ("hooks/list", _) => {
                let Some(hook_trust) = self.launch.build_hook_trust(result) else {
                    return state.end_session(SessionOutcome::GatesUnconfirmed);
                };
                self.thread_settings["hooks.state"] = hook_trust;
                match launch::build_loopback_probe(&state.config) {
                    Some(params) => send_request(&state.transport, "command/exec", params),
                    None => self.start_thread(state),
                }
            }
            ("thread/start" | "thread/resume", _)
                if launch::confirms_sandbox(&state.config, self.permission_profile, result) =>
            {
                get_str(&result["thread"]["id"]).clone_into(&mut self.thread_id);
                let is_fast = matches!(get_str(&result["serviceTier"]), "priority" | "fast");
                state.emit_model(get_str(&result["model"]), is_fast);
                get_str(&result["model"]).clone_into(&mut self.quota_monitor.model);
                if self.launch.credentials.uses_login(&state.config) {
                    self.quota_monitor.start_read(state);
                } else {
                    self.finish_handshake(state);
                }
            }
            ("thread/start" | "thread/resume", _) => state.end_session(SessionOutcome::GatesUnconfirmed),
            _ => {}
        }
    }

    fn start_thread(&mut self, state: &SessionState) {
        let method = if state.config.resume_session_id.is_some() { "thread/resume" } else { "thread/start" };
        let params = launch::build_thread_params(&state.config, self.permission_profile, self.thread_settings.take());
        send_request(&state.transport, method, params);
    }

    pub(super) fn finish_handshake(&self, state: &mut SessionState) {
        if !state.end_before_extra_usage() {
            state.emit_event(AgentEvent::Started { session_id: self.thread_id.clone() });
            state.signal_ready();
        }
    }
}

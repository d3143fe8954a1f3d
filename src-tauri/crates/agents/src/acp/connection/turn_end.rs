//! Decides the outcome of a turn, from the response to its prompt and from the agent's log.

use std::time::{Duration, Instant};

use agent_client_protocol_schema::v1::StopReason;
use longrun_host::get_unix_time_ms;
use serde::Deserialize;
use serde_json::Value;

use super::AcpProtocol;
use crate::SessionOutcome;
use crate::acp::failure::ProviderFailure;
use crate::protocol::SessionState;

/// The time that an agent has to write the error of a turn to its log, after its response.
const LOG_FLUSH_TIMEOUT: Duration = Duration::from_secs(3);
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(100);

impl AcpProtocol {
    pub(super) fn handle_turn_end(&mut self, state: &mut SessionState, result: &Value, error: Option<&Value>) {
        self.usage_meter.record_response(&result["usage"]);
        self.emit_usage(state, None);
        let feedback = self.tool_calls.take_feedback(state);
        // Some agents answer a cancelled prompt with an error.
        let was_cancelled = std::mem::take(&mut self.is_cancelling);
        let outcome = if self.tool_calls.is_shell_bypassed() {
            SessionOutcome::GatesUnconfirmed
        } else if let Some(failure) = self.find_failure(error).filter(|_| !was_cancelled) {
            failure.classify(get_unix_time_ms())
        } else if !feedback.is_empty() && state.is_working() {
            self.emit_message(state);
            let messages = [feedback, state.take_messages()].concat();
            return self.send_text(state, format!("{}\n\nCarry on with your step.", messages.join("\n\n")));
        } else {
            self.classify_stop_reason(state, &result["stopReason"])
        };
        if matches!(outcome, SessionOutcome::Completed { .. }) {
            self.emit_message(state);
        }
        state.signal_turn_ended(outcome);
    }

    fn find_failure(&self, error: Option<&Value>) -> Option<ProviderFailure> {
        let log_root = self.tool_calls.launch.log_root.as_deref();
        let read_failure = || self.profile.read_failure(log_root?, &self.session_id);
        if let Some(error) = error {
            return read_failure().or_else(|| Some(ProviderFailure::from_rpc_error(error)));
        } else if !self.profile.may_be_error(&self.last_chunk) {
            return None;
        }
        let deadline = Instant::now() + LOG_FLUSH_TIMEOUT;
        while Instant::now() < deadline {
            if let Some(failure) = read_failure() {
                return Some(failure);
            }
            std::thread::sleep(LOG_POLL_INTERVAL);
        }
        // A model that made no call cannot have written the text.
        self.usage_meter.lacks_counts().then(|| ProviderFailure::from_message(&self.last_chunk))
    }

    fn classify_stop_reason(&self, state: &SessionState, stop_reason: &Value) -> SessionOutcome {
        let has_log = self.tool_calls.launch.log_root.is_some();
        match StopReason::deserialize(stop_reason) {
            Ok(StopReason::MaxTokens) => SessionOutcome::ContextFull,
            Ok(StopReason::EndTurn) if !self.has_model_output => SessionOutcome::from_failure("the turn had no output"),
            Ok(StopReason::EndTurn) if has_log && self.usage_meter.lacks_counts() => {
                SessionOutcome::UnrecognizedField { field: "usage".into() }
            }
            Ok(StopReason::EndTurn | StopReason::MaxTurnRequests) => {
                // The protocol has no structured output, and a model may wrap the object in prose or a code fence.
                let range = self
                    .message
                    .find('{')
                    .zip(self.message.rfind('}'))
                    .filter(|_| state.config.output_schema.is_some());
                let object = range.and_then(|(start, end)| self.message.get(start..=end));
                SessionOutcome::Completed { text: object.unwrap_or(&self.message).to_owned() }
            }
            _ => SessionOutcome::from_failure(format!("the turn ended with stopReason {stop_reason}")),
        }
    }
}

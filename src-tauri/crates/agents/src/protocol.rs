//! The phases of a session over JSON lines: handshake, turn, compaction, interruption and end.
//!
//! Each agent's [`Protocol`] translates messages. [`ProtocolDriver`] decides their order, once for all agents.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use longrun_host::process::ProcessTree;
use longrun_model::{Quota, Usage};
use serde_json::Value;

use crate::json::get_str;
use crate::transport::{JsonLinesTransport, ReceiveResult};
use crate::{AgentEvent, LaunchConfig, SessionDriver, SessionOutcome, ToolDecision, hooks};

/// The time that an interrupted agent has to report its last usage, and again to save its session.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(5);
/// The time after which a session continues without the response to a request for its quotas.
pub(crate) const QUOTA_READ_TIMEOUT: Duration = Duration::from_secs(20);
const CONTINUATION_PROMPT: &str =
    "Longrun interrupted you to compact the conversation. Carry on with the step that you were on.";

pub(crate) trait Protocol: Send {
    fn handle_message(&mut self, state: &mut SessionState, message: Value);
    /// Handles input that does not arrive over the transport. Returns the maximum delay until the next call.
    fn poll(&mut self, state: &mut SessionState) -> Duration;
    /// Answers the hook that signalled the end of a tool. It is called after any interrupt that the signal causes,
    /// because an agent that got the response first could start another model call.
    fn send_deferred_response(&mut self, _state: &mut SessionState) {}
    fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision);
    fn send_prompt(&mut self, state: &mut SessionState, text: &str);
    fn start_compaction(&mut self, state: &mut SessionState);
    fn interrupt_turn(&mut self, state: &mut SessionState);
    /// Lists the commands that Longrun runs for the agent, outside the agent's process tree.
    fn list_command_trees(&mut self) -> Vec<&mut ProcessTree> {
        Vec::new()
    }
    /// If false, the agent is terminated as soon as its turn has ended.
    fn exits_on_closed_stdin(&self) -> bool {
        true
    }
    /// Called once the agent's process tree has ended.
    fn handle_exit(&mut self, _state: &mut SessionState) {}
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Handshake,
    /// The prompt waits until the caller has read the handshake's events, since a quota can forbid the turn.
    Ready,
    Working,
    InterruptingForCompaction,
    Compacting,
    Ended,
}

/// What a [`Protocol`] reports to its [`ProtocolDriver`].
enum Signal {
    Ready,
    ToolEnded,
    TurnEnded(SessionOutcome),
}

pub(crate) struct SessionState {
    pub transport: JsonLinesTransport,
    pub config: LaunchConfig,
    pub context_tokens: Option<u64>,
    pub context_window: Option<u64>,
    events: VecDeque<AgentEvent>,
    signals: VecDeque<Signal>,
    pending_messages: Vec<String>,
    phase: Phase,
    /// Set once further model calls would be billed without the user's consent.
    extra_usage_refusal: Option<SessionOutcome>,
    is_extra_usage_announced: bool,
    last_output_time: Instant,
}

impl SessionState {
    pub fn emit_event(&mut self, event: AgentEvent) {
        if !matches!(event, AgentEvent::Retry | AgentEvent::Quotas(_)) {
            self.record_activity();
        }
        self.events.push_back(event);
    }

    /// Records that the model or a tool produced output.
    pub fn record_activity(&mut self) {
        self.last_output_time = Instant::now();
    }

    /// Queues `text` for the model's next tool result.
    pub fn queue_message(&mut self, text: String) {
        self.pending_messages.push(text);
    }

    /// Announces the model of the following usage, unless `model` is empty.
    pub fn emit_model(&mut self, model: &str, is_fast: bool) {
        if !model.is_empty() {
            self.emit_event(AgentEvent::ModelSelected { model: model.to_owned(), is_fast });
        }
    }

    /// Removes the queued messages, for the caller to deliver.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.pending_messages)
    }

    pub fn emit_usage(&mut self, usage: Usage, usd: Option<f64>) {
        let Self { context_tokens, context_window, .. } = *self;
        self.emit_event(AgentEvent::Usage { usage, usd, context_tokens, context_window });
    }

    pub fn emit_compaction(&mut self) {
        self.context_tokens = None;
        self.emit_usage(Usage { compactions: 1, ..Usage::default() }, None);
        self.emit_event(AgentEvent::Compacted);
    }

    pub fn emit_quotas(&mut self, quotas: Vec<Quota>) {
        if !quotas.is_empty() {
            self.emit_event(AgentEvent::Quotas(quotas));
        }
    }

    /// Records that model calls are billed on top of the subscription until `resets_at`. The session does not end
    /// here, because the call that exhausted the quota may be the last of the turn.
    pub fn record_extra_usage(&mut self, resets_at: Option<i64>) {
        if !self.config.allows_extra_usage {
            self.extra_usage_refusal = Some(SessionOutcome::ExtraUsageRefused { resets_at });
        } else if !std::mem::replace(&mut self.is_extra_usage_announced, true) {
            self.emit_event(AgentEvent::ExtraUsageStarted);
        }
    }

    /// Ends the session if its next model call would be billed without consent. If it returns true, the caller must
    /// not answer a pending hook, which keeps the model paused until the interrupt arrives.
    pub fn end_before_extra_usage(&mut self) -> bool {
        let Some(outcome) = self.extra_usage_refusal.clone() else { return false };
        self.end_session(outcome);
        true
    }

    /// Ends the session because the agent's messages lack the token count `field`.
    pub fn reject_missing_field(&mut self, field: &str) {
        self.end_session(SessionOutcome::UnrecognizedField { field: field.to_owned() });
    }

    /// Signals that the agent has confirmed its gates and can take a prompt.
    pub fn signal_ready(&mut self) {
        self.signals.push_back(Signal::Ready);
    }

    /// Signals that the agent has stopped and waits for another prompt.
    pub fn signal_turn_ended(&mut self, outcome: SessionOutcome) {
        self.signals.push_back(Signal::TurnEnded(outcome));
    }

    /// Ends the session in any phase. Only the first call emits an event.
    pub fn end_session(&mut self, outcome: SessionOutcome) {
        if std::mem::replace(&mut self.phase, Phase::Ended) != Phase::Ended {
            self.emit_event(AgentEvent::Ended(outcome));
        }
    }

    /// Kills an agent that has its prompt although no hook has been called, before it can call a tool.
    pub fn kill_ungated_agent(&mut self) {
        self.transport.process_tree.kill();
        self.end_session(SessionOutcome::GatesUnconfirmed);
    }

    /// Returns whether a tool call can still be allowed.
    pub fn is_working(&self) -> bool {
        self.phase == Phase::Working
    }

    /// Returns the response to any hook except `PreToolUse`. It carries the queued and post-compaction messages.
    pub fn handle_context_hook(&mut self, payload: &Value) -> Value {
        let event_name = get_str(&payload["hook_event_name"]);
        let context = match event_name {
            _ if payload["agent_id"].is_string() => None,
            "SessionStart" => (payload["source"] == "compact").then(|| self.config.post_compaction_message.clone()),
            _ => {
                self.signals.push_back(Signal::ToolEnded);
                self.is_working().then(|| self.take_messages().join("\n\n"))
            }
        };
        hooks::create_context_response(event_name, context.filter(|text| !text.is_empty()))
    }
}

pub(crate) struct ProtocolDriver<P> {
    /// Declared first, so that the agent is terminated before dropping `protocol` removes its directories.
    state: SessionState,
    protocol: P,
    /// Sent when the agent is next ready.
    next_prompt: String,
    is_compaction_requested: bool,
    is_turn_active: bool,
}

impl<P: Protocol> ProtocolDriver<P> {
    pub fn new(protocol: P, transport: JsonLinesTransport, mut config: LaunchConfig) -> Self {
        let next_prompt = std::mem::take(&mut config.prompt);
        let state = SessionState {
            transport,
            config,
            context_tokens: None,
            context_window: None,
            events: VecDeque::new(),
            signals: VecDeque::new(),
            pending_messages: Vec::new(),
            phase: Phase::Handshake,
            extra_usage_refusal: None,
            is_extra_usage_announced: false,
            last_output_time: Instant::now(),
        };
        Self { state, protocol, next_prompt, is_compaction_requested: false, is_turn_active: false }
    }

    /// Handles at most one message. Returns false once the transport is closed.
    fn process_message(&mut self, timeout: Duration) -> bool {
        // The transport has priority over `poll`: a model call's usage must be known before its tool call is judged.
        let mut received = self.state.transport.receive_message(Duration::ZERO);
        if matches!(received, ReceiveResult::TimedOut) {
            let poll_interval = self.protocol.poll(&mut self.state);
            if self.state.events.is_empty() && self.state.signals.is_empty() {
                received = self.state.transport.receive_message(timeout.min(poll_interval));
            }
        }
        match received {
            ReceiveResult::Message(message) => self.protocol.handle_message(&mut self.state, message),
            ReceiveResult::TimedOut => {}
            ReceiveResult::Closed => return false,
        }
        while let Some(signal) = self.state.signals.pop_front() {
            self.handle_signal(signal);
        }
        self.protocol.send_deferred_response(&mut self.state);
        true
    }

    fn handle_signal(&mut self, signal: Signal) {
        self.is_turn_active &= !matches!(signal, Signal::TurnEnded(_));
        match (self.state.phase, signal) {
            (Phase::Handshake, Signal::Ready) => self.state.phase = Phase::Ready,
            (Phase::Working, Signal::ToolEnded) if self.is_compaction_requested => {
                self.state.phase = Phase::InterruptingForCompaction;
                self.next_prompt = CONTINUATION_PROMPT.to_owned();
                self.protocol.interrupt_turn(&mut self.state);
            }
            (Phase::InterruptingForCompaction, Signal::TurnEnded(SessionOutcome::Failed { .. })) => {
                self.start_compaction()
            }
            // Compaction fails if the context is too short, and the turn can continue without it.
            (
                Phase::Compacting,
                Signal::TurnEnded(SessionOutcome::Completed { .. } | SessionOutcome::Failed { .. }),
            ) => self.start_turn(),
            (_, Signal::TurnEnded(outcome)) => self.state.end_session(outcome),
            _ => {}
        }
    }

    fn start_turn(&mut self) {
        if self.state.end_before_extra_usage() {
            return;
        }
        self.state.phase = Phase::Working;
        self.is_turn_active = true;
        self.is_compaction_requested = false;
        self.protocol.send_prompt(&mut self.state, &self.next_prompt);
    }

    fn start_compaction(&mut self) {
        if self.state.end_before_extra_usage() {
            return;
        }
        self.state.phase = Phase::Compacting;
        self.is_turn_active = true;
        self.protocol.start_compaction(&mut self.state);
    }

    fn process_messages_while(&mut self, condition: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + SHUTDOWN_TIMEOUT;
        while condition(self) && Instant::now() < deadline && self.process_message(Duration::from_millis(20)) {}
    }
}

impl<P: Protocol> SessionDriver for ProtocolDriver<P> {
    fn next_event(&mut self, timeout: Duration) -> Option<AgentEvent> {
        let start_time = Instant::now();
        while self.state.events.is_empty() && self.state.phase != Phase::Ended {
            if self.state.phase == Phase::Ready {
                let is_resumed = self.state.config.resume_session_id.is_some();
                if self.is_compaction_requested && is_resumed { self.start_compaction() } else { self.start_turn() }
            } else if !self.process_message(timeout.saturating_sub(start_time.elapsed())) {
                let (exit_code, detail) = self.state.transport.collect_exit_status();
                self.state.end_session(SessionOutcome::Failed { exit_code, detail });
            } else if start_time.elapsed() >= timeout {
                break;
            }
        }
        let event = self.state.events.pop_front();
        // The agent's own compaction satisfies a pending request.
        self.is_compaction_requested &= event != Some(AgentEvent::Compacted);
        event
    }

    fn answer_request(&mut self, id: &str, decision: ToolDecision) {
        self.state.record_activity();
        self.protocol.answer_request(&mut self.state, id, decision);
    }

    fn pending_messages(&mut self) -> &mut Vec<String> {
        &mut self.state.pending_messages
    }

    fn request_compaction(&mut self) {
        self.is_compaction_requested = true;
    }

    fn process_tree(&mut self) -> &mut ProcessTree {
        &mut self.state.transport.process_tree
    }

    fn list_process_trees(&mut self) -> Vec<&mut ProcessTree> {
        [&mut self.state.transport.process_tree].into_iter().chain(self.protocol.list_command_trees()).collect()
    }

    fn last_output_time(&self) -> Instant {
        self.state.last_output_time
    }

    fn finish(&mut self) -> Vec<AgentEvent> {
        self.state.phase = Phase::Ended;
        if self.is_turn_active {
            self.protocol.interrupt_turn(&mut self.state);
            self.process_messages_while(|driver| driver.is_turn_active);
        }
        self.state.transport.close_stdin();
        self.process_messages_while(|driver| !driver.is_turn_active && driver.protocol.exits_on_closed_stdin());
        self.state.transport.process_tree.terminate();
        self.protocol.handle_exit(&mut self.state);
        self.state.events.drain(..).collect()
    }
}

//! Codex's tool calls, each blocked until it is answered.
//!
//! The hook reports every call first. Codex requests approval afterwards, only for a call that would leave the sandbox.

use std::collections::HashMap;
use std::path::PathBuf;

use longrun_shell::Action;
use serde_json::{Value, json};

use super::hook_channel::ResponsePath;
use super::rpc::send_request;
use crate::event::STOPPING_REASON;
use crate::json::{get_str, iter_array};
use crate::protocol::SessionState;
use crate::unsandboxed::{UnsandboxedCommand, quote_word};
use crate::{AgentEvent, ToolDecision, hooks};

#[derive(Default)]
pub struct ToolCalls {
    pending_calls: HashMap<String, PendingCall>,
    unsandboxed_commands: Vec<(UnsandboxedCommand, HookedCall)>,
    /// The allowed calls that have not ended, by id.
    running_calls: HashMap<String, RunningCall>,
}

enum PendingCall {
    Hook(HookedCall),
    /// The id of Codex's own request for approval.
    Approval(Value),
}

struct HookedCall {
    response_path: ResponsePath,
    id: String,
    thread_id: String,
    action: Action,
    summary: String,
}

struct RunningCall {
    action: Action,
    is_approved: bool,
}

impl ToolCalls {
    pub fn has_pending_work(&self) -> bool {
        !self.pending_calls.is_empty() || !self.unsandboxed_commands.is_empty()
    }

    /// Emits a request for the call that a `PreToolUse` hook reports.
    pub fn handle_pre_tool_use(&mut self, state: &mut SessionState, response_path: ResponsePath, payload: &Value) {
        if !state.is_working() {
            return response_path.write_response(&hooks::create_deny_response(STOPPING_REASON));
        }
        let tool = get_str(&payload["tool_name"]);
        let input = &payload["tool_input"];
        let action = match input["command"].as_str().filter(|_| tool == "Bash") {
            Some(command) => Action::Shell { command: command.to_owned(), cwd: get_str(&payload["cwd"]).into() },
            None => Action::Tool { name: tool.to_owned(), input: input.to_string() },
        };
        let id = get_str(&payload["tool_use_id"]).to_owned();
        let thread_id = payload["agent_id"].as_str().unwrap_or(get_str(&payload["session_id"])).to_owned();
        // This keeps the model paused even if it gave its script a short time to yield.
        send_request(&state.transport, "thread/increment_elicitation", json!({ "threadId": thread_id }));
        state.emit_event(AgentEvent::ToolRequest { id: id.clone(), action: action.clone() });
        self.pending_calls.insert(
            id.clone(),
            PendingCall::Hook(HookedCall {
                response_path,
                id,
                thread_id,
                action,
                summary: hooks::summarize_tool_call(tool, input),
            }),
        );
    }

    /// Answers Codex's request to approve a command or a patch, or emits a request for it. `changes` belongs to a
    /// patch.
    pub fn handle_approval_request(&mut self, state: &mut SessionState, request: &Value, changes: Option<&Value>) {
        let params = &request["params"];
        let running_call = self.running_calls.get(get_str(&params["itemId"]));
        let cwd = params["cwd"].as_str().map_or_else(|| state.config.get_mounted_directory(), PathBuf::from);
        let command = match (changes, running_call.map(|running_call| &running_call.action)) {
            (Some(changes), _) => {
                let paths = iter_array(changes).flat_map(|change| [&change["path"], &change["kind"]["move_path"]]);
                format!("apply_patch {}", paths.filter_map(Value::as_str).collect::<Vec<_>>().join(" "))
            }
            (None, Some(Action::Shell { command, .. })) if params["approvalId"].is_null() => command.clone(),
            (None, _) => get_str(&params["command"]).to_owned(),
        };
        // The proxy of the loopback profile asks about each host, and the run has no network.
        let is_network_request = !params["networkApprovalContext"].is_null() && !state.config.sandbox.allows_network;
        if !state.is_working() || state.config.sandbox.is_read_only || is_network_request {
            send_approval_decision(state, &request["id"], false);
        } else if running_call.is_some_and(|running_call| running_call.is_approved) {
            send_approval_decision(state, &request["id"], true);
        } else {
            let id = format!("approval-{}", request["id"]);
            state.emit_event(AgentEvent::ToolRequest { id: id.clone(), action: Action::LeaveSandbox { command, cwd } });
            self.pending_calls.insert(id, PendingCall::Approval(request["id"].clone()));
        }
    }

    pub fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        match (self.pending_calls.remove(id), decision) {
            (None, _) => {}
            (Some(PendingCall::Approval(request)), ToolDecision::Deny(reason)) => {
                // The `decline` response has no field for a reason.
                state.queue_message(reason);
                send_approval_decision(state, &request, false);
            }
            (Some(PendingCall::Approval(request)), _) => send_approval_decision(state, &request, true),
            (Some(PendingCall::Hook(call)), ToolDecision::Deny(reason)) => {
                call.send_response(state, &hooks::create_deny_response(&reason))
            }
            (Some(PendingCall::Hook(call)), decision) => self.allow_call(
                state,
                call,
                decision == ToolDecision::AllowUnsandboxed && !state.config.sandbox.is_read_only,
            ),
        }
    }

    fn allow_call(&mut self, state: &mut SessionState, call: HookedCall, is_approved: bool) {
        state.emit_event(AgentEvent::CommandStarted { id: call.id.clone(), command: call.summary.clone() });
        self.running_calls.insert(call.id.clone(), RunningCall { action: call.action.clone(), is_approved });
        match &call.action {
            Action::Shell { command, cwd }
                if (is_approved && state.config.sandbox.is_enabled)
                    || state.config.needs_host_user(command, is_approved) =>
            {
                self.unsandboxed_commands.push((UnsandboxedCommand::start(command, cwd, &state.config), call));
            }
            // Codex's approval request for a forced `rm` is identical to one for leaving the sandbox, so it cannot be
            // accepted automatically. The gates have already allowed this call, and `eval` suppresses the request.
            Action::Shell { command, .. } if cfg!(unix) && contains_forced_removal(command) => {
                call.send_response(
                    state,
                    &hooks::create_rewrite_response(json!({ "command": format!("eval {}", quote_word(command)) })),
                );
            }
            _ => call.send_response(state, &json!({})),
        }
    }

    /// Returns to Codex the output of each unsandboxed command that has exited.
    pub fn poll(&mut self, state: &mut SessionState) {
        self.unsandboxed_commands.retain_mut(|(unsandboxed_command, call)| {
            let replay_command = unsandboxed_command.take_replay_command();
            replay_command
                .map(|command| {
                    call.send_response(state, &hooks::create_rewrite_response(json!({ "command": command })))
                })
                .is_none()
        });
    }

    pub fn handle_call_ended(&mut self, state: &mut SessionState, id: &str) {
        if self.running_calls.remove(id).is_some() {
            state.emit_event(AgentEvent::CommandEnded { id: id.to_owned() });
        }
    }

    /// Denies the pending calls and terminates the unsandboxed commands, because the turn has ended.
    pub fn cancel_all(&mut self, state: &mut SessionState) {
        for pending_call in std::mem::take(&mut self.pending_calls).into_values() {
            match pending_call {
                PendingCall::Hook(call) => call.send_response(state, &hooks::create_deny_response(STOPPING_REASON)),
                PendingCall::Approval(request) => send_approval_decision(state, &request, false),
            }
        }
        for (_, call) in std::mem::take(&mut self.unsandboxed_commands) {
            call.send_response(state, &hooks::create_deny_response("Longrun ended this command while it ran."));
        }
        for id in self.running_calls.keys().cloned().collect::<Vec<_>>() {
            self.handle_call_ended(state, &id);
        }
    }
}

impl HookedCall {
    fn send_response(&self, state: &SessionState, response: &Value) {
        self.response_path.write_response(response);
        send_request(&state.transport, "thread/decrement_elicitation", json!({ "threadId": self.thread_id }));
    }
}

fn send_approval_decision(state: &SessionState, request: &Value, is_accepted: bool) {
    state.transport.send_message(
        json!({ "id": request, "result": { "decision": if is_accepted { "accept" } else { "decline" } } }),
    );
}

fn contains_forced_removal(script: &str) -> bool {
    let is_force_flag =
        |arg: &String| arg == "--force" || (arg.starts_with('-') && !arg.starts_with("--") && arg.contains('f'));
    longrun_shell::parse(script)
        .commands
        .iter()
        .any(|command| command.program() == "rm" && command.args().iter().any(is_force_flag))
}

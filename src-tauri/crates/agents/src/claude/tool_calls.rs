//! Claude Code's tool calls, each blocked until it is answered.
//!
//! A hook callback reports every call first. Claude Code's own permission prompt may follow, and is answered from the
//! same decision. Its sandbox covers only commands, so this module applies the policy to its file tools.

use std::collections::HashMap;
use std::path::PathBuf;

use longrun_host::SandboxPaths;
use longrun_shell::Action;
use serde_json::{Value, json};

use crate::event::{READ_ONLY_REASON, STOPPING_REASON};
use crate::json::get_str;
use crate::protocol::SessionState;
use crate::unsandboxed::UnsandboxedCommand;
use crate::{AgentEvent, ToolDecision, hooks};

const SHELL_TOOLS: [&str; 3] = ["Bash", "PowerShell", "Monitor"];
const FILE_EDIT_TOOLS: [&str; 4] = ["Write", "Edit", "MultiEdit", "NotebookEdit"];

#[derive(Default)]
pub struct ToolCalls {
    /// Keyed by the id of the control request.
    pending_calls: HashMap<String, PendingCall>,
    /// The allowed calls that have not ended, by `tool_use_id`, with whether each may leave the sandbox.
    running_calls: HashMap<String, bool>,
    /// The commands that Longrun runs itself, each with the id of its control request.
    unsandboxed_commands: Vec<(String, UnsandboxedCommand)>,
}

struct PendingCall {
    /// A permission prompt, not a hook callback.
    is_permission_prompt: bool,
    leaves_sandbox: bool,
    tool_use_id: String,
    tool: String,
    input: Value,
    cwd: PathBuf,
}

impl ToolCalls {
    /// Emits a request for the call that a `PreToolUse` callback reports.
    pub fn handle_pre_tool_use(
        &mut self,
        state: &mut SessionState,
        sandbox_paths: &SandboxPaths,
        id: &str,
        payload: &Value,
    ) {
        let tool = get_str(&payload["tool_name"]);
        let input = &payload["tool_input"];
        let cwd = PathBuf::from(get_str(&payload["cwd"]));
        let command = input["command"].as_str().filter(|_| SHELL_TOOLS.contains(&tool));
        let edited_path = ["file_path", "notebook_path"]
            .iter()
            .find_map(|key| input[key].as_str())
            .filter(|_| FILE_EDIT_TOOLS.contains(&tool));
        let exceeds_sandbox = match edited_path {
            Some(path) => path.starts_with('~') || !sandbox_paths.is_writable(&cwd.join(path)),
            None => command.is_some() && input["dangerouslyDisableSandbox"] == true,
        };
        if !state.is_working() {
            return send_control_response(state, id, hooks::create_deny_response(STOPPING_REASON));
        } else if state.config.sandbox.is_read_only && (exceeds_sandbox || tool.starts_with("mcp__")) {
            return send_control_response(state, id, hooks::create_deny_response(READ_ONLY_REASON));
        }
        let leaves_sandbox = exceeds_sandbox && state.config.sandbox.is_enabled;
        let action = match command {
            _ if leaves_sandbox => {
                Action::LeaveSandbox { command: hooks::summarize_tool_call(tool, input), cwd: cwd.clone() }
            }
            Some(command) => Action::Shell { command: command.to_owned(), cwd: cwd.clone() },
            None => Action::Tool { name: tool.to_owned(), input: input.to_string() },
        };
        let tool_use_id = get_str(&payload["tool_use_id"]).to_owned();
        self.pending_calls.insert(
            id.to_owned(),
            PendingCall {
                is_permission_prompt: false,
                leaves_sandbox,
                tool_use_id,
                tool: tool.to_owned(),
                input: input.clone(),
                cwd,
            },
        );
        state.emit_event(AgentEvent::ToolRequest { id: id.to_owned(), action });
    }

    /// Answers a permission prompt, or emits a request for it.
    pub fn handle_permission_prompt(&mut self, state: &mut SessionState, id: &str, request: &Value) {
        let tool = get_str(&request["tool_name"]);
        let input = &request["input"];
        let tool_use_id = get_str(&request["tool_use_id"]);
        let needs_user = match get_str(&request["decision_reason_type"]) {
            // The user's own settings require a prompt for this call.
            "rule" | "hook" => true,
            // Settings, hooks and git's own files, which would run code outside the sandbox later.
            "safetyCheck" if FILE_EDIT_TOOLS.contains(&tool) => state.config.sandbox.is_enabled,
            _ => input["dangerouslyDisableSandbox"] == true && state.config.sandbox.is_enabled,
        };
        let response = match self.running_calls.get(tool_use_id) {
            _ if !state.is_working() => create_prompt_deny_response(STOPPING_REASON),
            _ if tool == "SandboxNetworkAccess" && state.config.sandbox.allows_network => {
                create_prompt_allow_response(input)
            }
            None => create_prompt_deny_response("Longrun's sandbox does not allow this."),
            Some(&may_leave_sandbox) if may_leave_sandbox || !needs_user => create_prompt_allow_response(input),
            Some(_) if state.config.sandbox.is_read_only => create_prompt_deny_response(READ_ONLY_REASON),
            Some(_) => {
                let action = Action::LeaveSandbox {
                    command: hooks::summarize_tool_call(tool, input),
                    cwd: state.config.get_mounted_directory(),
                };
                let pending_call = PendingCall {
                    is_permission_prompt: true,
                    leaves_sandbox: true,
                    tool_use_id: tool_use_id.to_owned(),
                    tool: tool.to_owned(),
                    input: input.clone(),
                    cwd: state.config.get_mounted_directory(),
                };
                self.pending_calls.insert(id.to_owned(), pending_call);
                return state.emit_event(AgentEvent::ToolRequest { id: id.to_owned(), action });
            }
        };
        send_control_response(state, id, response);
    }

    pub fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        let Some(mut pending_call) = self.pending_calls.remove(id) else { return };
        let response = match decision {
            ToolDecision::Deny(reason) if pending_call.is_permission_prompt => create_prompt_deny_response(&reason),
            ToolDecision::Deny(reason) => hooks::create_deny_response(&reason),
            _ if pending_call.is_permission_prompt => create_prompt_allow_response(&pending_call.input),
            decision => {
                let is_approved = decision == ToolDecision::AllowUnsandboxed && !state.config.sandbox.is_read_only;
                self.running_calls.insert(pending_call.tool_use_id.clone(), is_approved || pending_call.leaves_sandbox);
                state.emit_event(AgentEvent::CommandStarted {
                    id: pending_call.tool_use_id,
                    command: hooks::summarize_tool_call(&pending_call.tool, &pending_call.input),
                });
                let command = get_str(&pending_call.input["command"]);
                if pending_call.tool == "Bash" && state.config.needs_host_user(command, is_approved) {
                    let command = UnsandboxedCommand::start(command, &pending_call.cwd, &state.config);
                    return self.unsandboxed_commands.push((id.to_owned(), command));
                }
                if is_approved
                    && state.config.sandbox.is_enabled
                    && matches!(&*pending_call.tool, "Bash" | "PowerShell")
                {
                    pending_call.input["dangerouslyDisableSandbox"] = true.into();
                    hooks::create_rewrite_response(pending_call.input)
                } else {
                    json!({})
                }
            }
        };
        send_control_response(state, id, response);
    }

    /// Drops a request that Claude Code no longer waits for.
    pub fn cancel_request(&mut self, id: &str) {
        self.pending_calls.remove(id);
        self.unsandboxed_commands.retain(|(request_id, _)| request_id != id);
    }

    /// Returns to Claude Code the output of each command of `unsandboxed_commands` that has exited.
    pub fn poll(&mut self, state: &SessionState) {
        self.unsandboxed_commands.retain_mut(|(id, command)| {
            let Some(replay_command) = command.take_replay_command() else { return true };
            send_control_response(state, id, hooks::create_rewrite_response(json!({ "command": replay_command })));
            false
        });
    }

    pub fn handle_call_ended(&mut self, state: &mut SessionState, tool_use_id: &str) {
        if self.running_calls.remove(tool_use_id).is_some() {
            state.emit_event(AgentEvent::CommandEnded { id: tool_use_id.to_owned() });
        }
    }
}

fn create_prompt_allow_response(input: &Value) -> Value {
    json!({ "behavior": "allow", "updatedInput": input })
}

fn create_prompt_deny_response(reason: &str) -> Value {
    json!({ "behavior": "deny", "message": reason })
}

pub fn send_control_response(state: &SessionState, id: &str, response: Value) {
    let response = json!({ "subtype": "success", "request_id": id, "response": response });
    state.transport.send_message(json!({ "type": "control_response", "response": response }));
}

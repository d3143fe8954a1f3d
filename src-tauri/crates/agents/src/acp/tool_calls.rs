//! [`ToolCalls`]: holds each permission request until it is answered, and connects it to the script that follows.
//!
//! A rejection carries no reason, and ends the turn in some agents. So the turn is cancelled instead, and
//! [`ToolCalls::take_feedback`] is its next prompt.

use std::collections::HashMap;
use std::path::PathBuf;

use agent_client_protocol_schema::v1::{
    PermissionOption, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionResponse,
    SelectedPermissionOutcome, ToolCallStatus,
};
use longrun_shell::Action;
use serde::Deserialize;
use serde_json::{Value, json};

use super::launch::{Launch, PROTECTED_PROJECT_PATHS};
use super::profiles::AgentProfile;
use super::shell_socket::{FrameKind, ShellConnection, ShellRequest};
use super::tool_call::ToolCall;
use crate::event::{READ_ONLY_REASON, STOPPING_REASON};
use crate::json::{get_str, iter_array};
use crate::protocol::SessionState;
use crate::unsandboxed::UnsandboxedCommand;
use crate::{AgentEvent, ToolDecision};

pub struct ToolCalls {
    profile: &'static dyn AgentProfile,
    /// The calls that have not ended, by `toolCallId`.
    open_calls: HashMap<String, OpenCall>,
    /// Keyed by the id of the `AgentEvent::ToolRequest`.
    pending_requests: HashMap<String, PendingRequest>,
    request_count: u64,
    /// The allowed commands whose script has not arrived.
    grants: Vec<Grant>,
    /// The JSON-RPC ids of the requests that are answered when the turn is cancelled.
    rejected_request_ids: Vec<Value>,
    feedback: Vec<String>,
    /// The approved commands of an agent that does not delegate its shell, each with its call's id and its text.
    unsandboxed_commands: Vec<(String, String, UnsandboxedCommand)>,
    has_received_script: bool,
    has_completed_command: bool,
    /// Declared last, so that its directories are removed after the commands have ended.
    pub launch: Launch,
}

#[derive(Default)]
struct OpenCall {
    call: ToolCall,
    was_asked: bool,
    has_started: bool,
}

struct PendingRequest {
    call_id: String,
    action: Action,
    source: RequestSource,
}

enum RequestSource {
    Permission {
        request_id: Value,
        allow_option: PermissionOption,
    },
    /// A script that the agent did not ask about, such as `> file` in OpenCode.
    Shell(ShellConnection),
}

struct Grant {
    call_id: String,
    command: String,
    /// The directory that the gate showed, if the command may leave the sandbox.
    approved_directory: Option<PathBuf>,
}

impl ToolCalls {
    pub fn new(profile: &'static dyn AgentProfile, launch: Launch) -> Self {
        Self {
            profile,
            open_calls: HashMap::new(),
            pending_requests: HashMap::new(),
            request_count: 0,
            grants: Vec::new(),
            rejected_request_ids: Vec::new(),
            feedback: Vec::new(),
            unsandboxed_commands: Vec::new(),
            has_received_script: false,
            has_completed_command: false,
            launch,
        }
    }

    /// Handles `tool_call` and `tool_call_update`. Returns whether the call has ended.
    pub fn handle_update(&mut self, state: &mut SessionState, update: &Value) -> bool {
        let call_id = get_str(&update["toolCallId"]);
        let open_call = self.open_calls.entry(call_id.to_owned()).or_default();
        open_call.call.apply_update(update);
        let status = ToolCallStatus::deserialize(&update["status"]).unwrap_or_default();
        let has_ended = matches!(status, ToolCallStatus::Completed | ToolCallStatus::Failed);
        // OpenCode reports a call as in progress before it asks about it.
        let is_running = status == ToolCallStatus::InProgress && !self.profile.delegates_shell();
        let is_rejected = open_call.was_asked && !open_call.has_started;
        self.has_completed_command |=
            status == ToolCallStatus::Completed && !is_rejected && open_call.call.get_command().is_some();
        if !open_call.was_asked && (is_running || status == ToolCallStatus::Completed) {
            self.start_call(state, call_id);
        }
        if status == ToolCallStatus::Failed {
            self.grants.retain(|grant| grant.call_id != call_id);
        }
        if has_ended {
            self.end_call(state, call_id);
        }
        has_ended
    }

    pub fn handle_permission_request(&mut self, state: &mut SessionState, request_id: Value, params: &Value) {
        let call_id = get_str(&params["toolCall"]["toolCallId"]);
        let open_call = self.open_calls.entry(call_id.to_owned()).or_default();
        open_call.call.apply_update(&params["toolCall"]);
        open_call.was_asked = true;
        let action = open_call.call.to_action(&state.config.get_mounted_directory());
        // Ids are the agent's own. Another option than the first of this kind may also change the approval mode.
        let mut options =
            iter_array(&params["options"]).filter_map(|option| PermissionOption::deserialize(option).ok());
        let allow_option = options.find(|option| option.kind == PermissionOptionKind::AllowOnce);
        match (find_refusal(state, &self.launch, &open_call.call), allow_option) {
            (None, Some(allow_option)) => {
                self.emit_request(state, call_id, action, RequestSource::Permission { request_id, allow_option });
            }
            (reason, _) => {
                let reason = reason.unwrap_or_else(|| "It cannot be allowed only once.".to_owned());
                self.reject_request(request_id, &action, &reason);
            }
        }
    }

    pub fn answer_request(&mut self, state: &mut SessionState, id: &str, decision: ToolDecision) {
        let Some(PendingRequest { call_id, action, source }) = self.pending_requests.remove(id) else { return };
        let is_approved = decision == ToolDecision::AllowUnsandboxed && !state.config.sandbox.is_read_only;
        match (source, decision) {
            (RequestSource::Shell(connection), ToolDecision::Deny(reason)) => connection.refuse_script(&reason),
            (RequestSource::Shell(connection), _) => {
                if let (Action::Shell { command, cwd }, Some(commands)) = (&action, &mut self.launch.shell_commands) {
                    commands.start_command(&state.config, &call_id, (command, cwd), is_approved, connection);
                }
            }
            (RequestSource::Permission { request_id, .. }, ToolDecision::Deny(reason)) => {
                self.reject_request(request_id, &action, &reason);
            }
            (RequestSource::Permission { request_id, allow_option }, _) => {
                self.start_call(state, &call_id);
                if let Action::Shell { command, cwd } = action {
                    let config = &state.config;
                    if self.profile.delegates_shell() {
                        self.grants.push(Grant { call_id, command, approved_directory: is_approved.then_some(cwd) });
                    } else if (is_approved && config.sandbox.is_enabled)
                        || config.needs_host_user(&command, is_approved)
                    {
                        let process = UnsandboxedCommand::start(&command, &cwd, config);
                        self.unsandboxed_commands.push((call_id, command, process));
                        return self.rejected_request_ids.push(request_id);
                    }
                }
                let outcome =
                    RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(allow_option.option_id));
                send_permission_response(state, &request_id, outcome);
            }
        }
    }

    /// Starts the scripts that have arrived, and reports the commands that have exited.
    pub fn poll(&mut self, state: &mut SessionState, has_prompt: bool) {
        while let Some(request) =
            self.launch.shell_commands.as_ref().and_then(|commands| commands.listener.receive_request())
        {
            if !has_prompt || !self.profile.is_tool_script(&request.message.script) {
                request.connection.send_frame(FrameKind::RunLocally, &[]);
            } else if state.is_working() {
                self.handle_script(state, request);
            } else {
                request.connection.refuse_script(STOPPING_REASON);
            }
        }
        let mut is_busy = true;
        if let Some(commands) = &mut self.launch.shell_commands {
            // The output of a command in the background may never be read.
            commands.finish_commands(|call_id| {
                let is_read = self.open_calls.contains_key(call_id) && state.is_working();
                let messages = if is_read { state.take_messages() } else { Vec::new() };
                messages.iter().map(|message| format!("\n\n{message}\n")).collect()
            });
            is_busy = !commands.get_running_commands().is_empty();
        }
        if is_busy && !self.open_calls.is_empty() {
            state.record_activity();
        }
        let mut ended_call_ids = Vec::new();
        self.unsandboxed_commands.retain_mut(|(call_id, command, process)| {
            let Some((output, exit_code)) = process.take_result() else { return true };
            self.feedback.push(format!(
                "Your tool call shows as cancelled because Longrun ran it for you. Do not repeat it.\n\
                 Command: {command}\nExit code: {exit_code}\n{output}"
            ));
            ended_call_ids.push(call_id.clone());
            false
        });
        ended_call_ids.iter().for_each(|call_id| self.end_call(state, call_id));
    }

    /// Whether a rejected call waits, and cancelling the turn would lose no answer of the user's.
    pub fn needs_cancellation(&self) -> bool {
        let mut commands = self.launch.shell_commands.iter().flat_map(|commands| commands.get_running_commands());
        !self.rejected_request_ids.is_empty()
            && self.pending_requests.is_empty()
            && self.unsandboxed_commands.is_empty()
            && !commands.any(|command| command.is_approved)
    }

    /// Whether a command has completed although no script has ever arrived, so it ran with the agent's own rights.
    pub fn is_shell_bypassed(&self) -> bool {
        self.profile.delegates_shell() && self.has_completed_command && !self.has_received_script
    }

    pub fn has_permission_request(&self) -> bool {
        let is_permission = |request: &PendingRequest| matches!(request.source, RequestSource::Permission { .. });
        !self.rejected_request_ids.is_empty() || self.pending_requests.values().any(is_permission)
    }

    /// Answers every open request as cancelled, which the protocol requires after `session/cancel`.
    pub fn cancel_requests(&mut self, state: &SessionState) {
        for (_, request) in self.pending_requests.drain() {
            match request.source {
                RequestSource::Permission { request_id, .. } => self.rejected_request_ids.push(request_id),
                RequestSource::Shell(connection) => connection.refuse_script(STOPPING_REASON),
            }
        }
        for request_id in self.rejected_request_ids.drain(..) {
            send_permission_response(state, &request_id, RequestPermissionOutcome::Cancelled);
        }
    }

    /// Ends the calls of the turn, and returns the messages for the model about those that were rejected.
    pub fn take_feedback(&mut self, state: &mut SessionState) -> Vec<String> {
        self.cancel_requests(state);
        self.grants.clear();
        let call_ids: Vec<_> = self.open_calls.keys().cloned().collect();
        call_ids.iter().for_each(|call_id| self.end_call(state, call_id));
        std::mem::take(&mut self.feedback)
    }

    fn handle_script(&mut self, state: &mut SessionState, ShellRequest { message, connection }: ShellRequest) {
        self.has_received_script = true;
        // An agent that wraps its commands runs one at a time.
        let is_match = |grant: &Grant| self.profile.wraps_commands() || grant.command.trim() == message.script.trim();
        let Some(grant) = self.grants.iter().rposition(is_match).map(|index| self.grants.remove(index)) else {
            let action = Action::Shell { command: message.script, cwd: message.directory };
            return self.emit_request(state, "", action, RequestSource::Shell(connection));
        };
        let directory = grant.approved_directory.as_ref().unwrap_or(&message.directory);
        if let Some(commands) = &mut self.launch.shell_commands {
            let is_approved = grant.approved_directory.is_some();
            commands.start_command(&state.config, &grant.call_id, (&grant.command, directory), is_approved, connection);
        }
    }

    fn emit_request(&mut self, state: &mut SessionState, call_id: &str, action: Action, source: RequestSource) {
        self.request_count += 1;
        let id = self.request_count.to_string();
        state.emit_event(AgentEvent::ToolRequest { id: id.clone(), action: action.clone() });
        self.pending_requests.insert(id, PendingRequest { call_id: call_id.to_owned(), action, source });
    }

    fn reject_request(&mut self, request_id: Value, action: &Action, reason: &str) {
        self.feedback.push(format!("Longrun did not run this tool call: {}\n{reason}", action.to_text()));
        self.rejected_request_ids.push(request_id);
    }

    fn start_call(&mut self, state: &mut SessionState, call_id: &str) {
        if let Some(open_call) = self.open_calls.get_mut(call_id)
            && !std::mem::replace(&mut open_call.has_started, true)
        {
            let command = open_call.call.summarize(&state.config.get_mounted_directory());
            state.emit_event(AgentEvent::CommandStarted { id: call_id.to_owned(), command });
        }
    }

    fn end_call(&mut self, state: &mut SessionState, call_id: &str) {
        if self.open_calls.remove(call_id).is_some_and(|open_call| open_call.has_started) {
            state.emit_event(AgentEvent::CommandEnded { id: call_id.to_owned() });
        }
    }
}

/// Returns why no answer can allow `call`. File tools run in the agent's process, which has more rights than a command
/// and cannot leave its sandbox.
fn find_refusal(state: &SessionState, launch: &Launch, call: &ToolCall) -> Option<String> {
    let policy = &state.config.sandbox;
    let project = state.config.get_mounted_directory();
    let changed_paths = call.list_changed_paths(&project);
    if policy.is_read_only && (changed_paths.is_some() || call.get_mcp_name().is_some()) {
        return Some(READ_ONLY_REASON.to_owned());
    }
    let project_paths = PROTECTED_PROJECT_PATHS.map(|name| launch.sandbox_paths.working_directory.join(name));
    let is_refused = |path: &PathBuf| {
        let is_protected = |target: PathBuf| {
            project_paths.iter().chain(&launch.state_directories).any(|root| target.starts_with(root))
        };
        policy.is_enabled && launch.sandbox_paths.find_write_target(path).is_none_or(is_protected)
    };
    let path = changed_paths?.into_iter().find(is_refused)?;
    Some(format!("Longrun's sandbox does not allow writing to {}.", path.display()))
}

pub fn send_permission_response(state: &SessionState, request_id: &Value, outcome: RequestPermissionOutcome) {
    let result = RequestPermissionResponse::new(outcome);
    state.transport.send_message(json!({ "jsonrpc": "2.0", "id": request_id, "result": result }));
}

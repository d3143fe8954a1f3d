//! JSON-RPC calls to `codex app-server`. The id of a request is its method, so a response identifies its request.

use std::path::Path;

use longrun_model::AgentId;
use longrun_text::Result;
use serde_json::{Value, json};

use super::args::{CodexArgs, read_profile};
use crate::AgentError;
use crate::json::get_str;
use crate::transport::JsonLinesTransport;

pub fn send_request(transport: &JsonLinesTransport, method: &str, params: Value) {
    transport.send_message(json!({ "id": method, "method": method, "params": params }));
}

pub fn send_initialize(transport: &JsonLinesTransport) {
    let unused_notifications = ["rawResponseItem/completed", "turn/diff/updated", "item/fileChange/patchUpdated"];
    let params = json!({
        "clientInfo": { "name": "longrun", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": { "experimentalApi": true, "optOutNotificationMethods": unused_notifications },
    });
    send_request(transport, "initialize", params);
}

/// Acknowledges the result of `initialize`. Returns the settings of the profile that `args` selects.
pub fn complete_handshake(
    transport: &JsonLinesTransport,
    initialize_result: &Value,
    args: &CodexArgs,
) -> Result<Value> {
    transport.send_message(json!({ "method": "initialized" }));
    let codex_home = Path::new(get_str(&initialize_result["codexHome"]));
    args.profile.as_ref().map_or(Ok(json!({})), |name| read_profile(codex_home, name))
}

/// Discards every other message, so it is for use only before a thread is started.
pub fn wait_for_response(transport: &mut JsonLinesTransport, method: &str) -> Result<Value> {
    transport.wait_for_message(AgentId::Codex, |message| (message["id"] == method).then_some(message))
}

/// Like [`wait_for_response`], but returns its `result` and fails on its `error`.
pub fn wait_for_result(transport: &mut JsonLinesTransport, method: &str) -> Result<Value> {
    let mut response = wait_for_response(transport, method)?;
    match response["error"]["message"].as_str() {
        Some(detail) => Err(AgentError::from_handshake(AgentId::Codex, detail).into()),
        None => Ok(response["result"].take()),
    }
}

pub fn call_method(transport: &mut JsonLinesTransport, method: &str, params: Value) -> Result<Value> {
    send_request(transport, method, params);
    wait_for_result(transport, method)
}

//! Asks Codex which account pays, whether it accepts the hook and whether its sandbox starts.

use longrun_host::process::OutputLog;
use longrun_model::AgentId;
use longrun_text::Result;
use serde_json::{Value, json};

use super::launch::{Launch, PERMISSION_PROFILE};
use super::rpc::{call_method, complete_handshake, send_request, wait_for_response, wait_for_result};
use crate::json::get_str;
use crate::transport::JsonLinesTransport;
use crate::{AgentError, CredentialSource, LaunchConfig, ProbeResult};

pub fn probe_agent(config: &LaunchConfig) -> Result<ProbeResult> {
    let mut config = config.clone();
    if config.credential_source == CredentialSource::Environment {
        // Without the key, `account/read` reports the login.
        config.credential_source = CredentialSource::Login;
    }
    let (launch, mut transport) = Launch::spawn_agent(&mut config, OutputLog::default())?;
    let initialize_result = wait_for_result(&mut transport, "initialize")?;
    complete_handshake(&transport, &initialize_result, &launch.args)?;
    let login = read_login(&mut transport)?;
    let hook_list = call_method(&mut transport, "hooks/list", json!({ "cwds": [config.get_mounted_directory()] }))?;
    let sandbox_failure = if config.sandbox.is_enabled { detect_sandbox_failure(&mut transport)? } else { None };
    let lacks_sandbox = cfg!(windows) && config.sandbox.is_enabled && {
        let readiness = call_method(&mut transport, "windowsSandbox/readiness", Value::Null)?;
        lacks_windows_sandbox(get_str(&readiness["status"]), sandbox_failure.as_deref())
    };
    transport.close();
    Ok(ProbeResult {
        version: get_str(&initialize_result["userAgent"]).split(['/', ' ']).nth(1).map(str::to_owned),
        account: launch.credentials.select_account(&config, &login),
        gates: AgentError::require_gates(AgentId::Codex, launch.build_hook_trust(&hook_list).is_some()),
        sandbox: if lacks_sandbox {
            Err(AgentError::NoWindowsSandbox { agent: AgentId::Codex }.into())
        } else {
            AgentError::require_sandbox(AgentId::Codex, sandbox_failure)
        },
    })
}

/// Returns the `account` of `account/read`. For a ChatGPT login that call needs the network, so offline only the kind
/// of login is returned, and the run's first turn then waits out the outage.
fn read_login(transport: &mut JsonLinesTransport) -> Result<Value> {
    send_request(transport, "account/read", json!({}));
    let mut response = wait_for_response(transport, "account/read")?;
    let Some(detail) = response["error"]["message"].as_str() else { return Ok(response["result"]["account"].take()) };
    let is_internal_error = response["error"]["code"] == -32603;
    if is_internal_error && call_method(transport, "getAuthStatus", json!({}))?["authMethod"] == "chatgpt" {
        return Ok(json!({ "type": "chatgpt" }));
    }
    Err(AgentError::from_handshake(AgentId::Codex, detail).into())
}

/// A sandbox that is not set up runs the probe's command unsandboxed, with success. The unelevated one is `ready`, but
/// refuses the rules that hide Longrun's data directory.
fn lacks_windows_sandbox(readiness_status: &str, probe_failure: Option<&str>) -> bool {
    readiness_status != "ready" || probe_failure.is_some_and(|detail| detail.contains("unelevated"))
}

fn detect_sandbox_failure(transport: &mut JsonLinesTransport) -> Result<Option<String>> {
    let command: &[_] = if cfg!(windows) { &["cmd", "/c", "exit"] } else { &["true"] };
    let params = json!({ "command": command, "permissionProfile": PERMISSION_PROFILE, "timeoutMs": 60_000 });
    send_request(transport, "command/exec", params);
    let response = wait_for_response(transport, "command/exec")?;
    let detail = [&response["result"]["stderr"], &response["error"]["message"]].map(get_str).concat();
    Ok((response["result"]["exitCode"] != 0).then_some(detail))
}

#[cfg(test)]
mod tests {
    use super::lacks_windows_sandbox;

    #[test]
    fn only_a_ready_and_elevated_windows_sandbox_counts() {
        let refusal = "windows unelevated restricted-token sandbox cannot enforce deny-read restrictions directly";
        assert!(lacks_windows_sandbox("notConfigured", None) && lacks_windows_sandbox("updateRequired", None));
        assert!(lacks_windows_sandbox("ready", Some(refusal)));
        assert!(!lacks_windows_sandbox("ready", None) && !lacks_windows_sandbox("ready", Some("timed out")));
    }
}

//! Asks Claude Code which account pays, whether it accepts the hooks and whether its sandbox starts.

use longrun_host::process::OutputLog;
use longrun_host::{Cancel, CommandSpec, Executor, SandboxPolicy, Termination};
use longrun_model::AgentId;
use longrun_text::{Result, msg};
use serde_json::Value;

use super::credentials::CredentialSettings;
use super::{NPM_PACKAGE, launch};
use crate::account::{list_environment_keys, remove_key_variables};
use crate::json::{get_str, iter_array};
use crate::transport::{get_tail, run_query};
use crate::{Account, AgentError, CredentialSource, LaunchConfig, ProbeResult};

const LOGIN_COMMAND: &str = "claude auth login";

pub fn probe_agent(config: &LaunchConfig) -> Result<ProbeResult> {
    config.create_command(NPM_PACKAGE)?;
    let settings = CredentialSettings::read(config);
    let account = match settings.find_gateway() {
        None => select_vendor_account(config),
        Some(gateway) if gateway.is_trusted => {
            select_vendor_account(config).map(|account| gateway.annotate_account(account))
        }
        // Without a key for the gateway, Claude Code is not started at all.
        Some(gateway) => Ok(settings.select_gateway_account(&gateway)?),
    };
    let credential_source = account.as_ref().map_or(CredentialSource::Login, |account| account.credential_source);
    let mut probe_config = LaunchConfig { credential_source, resume_session_id: None, ..config.clone() };
    let lacks_sandbox = cfg!(windows) && config.sandbox.is_enabled;
    probe_config.sandbox.is_enabled &= !lacks_sandbox;
    let needs_bubblewrap = config.sandbox.is_enabled && cfg!(target_os = "linux");
    let mut sandbox_failure = needs_bubblewrap.then(detect_bubblewrap_failure).flatten();
    let initialize_response = loop {
        probe_config.sandbox.is_enabled &= sandbox_failure.is_none();
        // A failure with the sandbox is retried without it. If that succeeds, the sandbox was the cause.
        match request_initialization(&probe_config) {
            Ok(response) if !probe_config.sandbox.is_enabled || response["sandbox_enabled"] == true => break response,
            Ok(_) => sandbox_failure = Some("sandbox_enabled: false".into()),
            Err(error) if probe_config.sandbox.is_enabled => sandbox_failure = Some(error.message.to_string()),
            Err(error) => return Err(error),
        }
    };
    Ok(ProbeResult {
        version: initialize_response["claude_code_version"].as_str().map(str::to_owned),
        account,
        gates: AgentError::require_gates(
            AgentId::Claude,
            launch::confirms_protections(&probe_config, &initialize_response),
        ),
        sandbox: if lacks_sandbox {
            Err(AgentError::NoWindowsSandbox { agent: AgentId::Claude }.into())
        } else {
            AgentError::require_sandbox(AgentId::Claude, sandbox_failure)
        },
    })
}

fn request_initialization(config: &LaunchConfig) -> Result<Value> {
    let (_launch, mut transport) = launch::spawn_agent(config, OutputLog::default())?;
    let response = transport.wait_for_message(AgentId::Claude, |mut message| match get_str(&message["type"]) {
        "control_response" => Some(Ok(message["response"]["response"].take())),
        "result" => {
            let errors: Vec<_> = iter_array(&message["errors"]).map(get_str).collect();
            Some(Err(AgentError::from_handshake(AgentId::Claude, &errors.join(" "))))
        }
        _ => None,
    });
    transport.close();
    Ok(response??)
}

/// Claude Code itself detects that the kernel refuses namespaces only at its first command.
fn detect_bubblewrap_failure() -> Option<String> {
    let script =
        "type socat >/dev/null && bwrap --ro-bind / / --dev /dev --proc /proc --unshare-net --unshare-pid true";
    match Executor::new(SandboxPolicy::unrestricted()).run(&CommandSpec::new(script, "/"), &Cancel::default()) {
        Ok(output) if output.termination == Termination::Exited(0) => None,
        Ok(output) => Some(get_tail(&output.stderr).replace("bash: line 1: ", "")),
        Err(error) => Some(error.to_string()),
    }
}

/// Runs `claude auth status` without the key variables, so that it reports the login.
fn select_vendor_account(config: &LaunchConfig) -> Result<Account> {
    if config.credential_source == CredentialSource::Keyring {
        return Account::from_keyring(config);
    }
    let mut command = config.create_command(NPM_PACKAGE)?;
    remove_key_variables(&mut command, config);
    command.args(["auth", "status"]);
    let output = run_query(command)?;
    let status: Value = serde_json::from_str(&output.stdout).map_err(|source| AgentError::InvalidResponse {
        agent: AgentId::Claude,
        stderr: get_tail(&output.stderr),
        source,
    })?;
    let has_environment_key = list_environment_keys(config).next().is_some();
    let description = match (get_str(&status["apiProvider"]), get_str(&status["authMethod"])) {
        _ if status["loggedIn"] != true => return Account::from_environment(config, LOGIN_COMMAND),
        ("firstParty", "claude.ai" | "oauth_token") => {
            let subscription = ["Claude", get_str(&status["subscriptionType"]), get_str(&status["email"])].join(" ");
            let description = msg!("agent-account-subscription", who = subscription.trim());
            return Ok(Account { is_subscription: true, ..Account::new(config, CredentialSource::Login, description) });
        }
        // Between two API keys, Claude Code prefers the one in the environment.
        ("firstParty", _) if has_environment_key => return Account::from_environment(config, LOGIN_COMMAND),
        ("firstParty", _) => msg!("agent-account-own-key", agent = AgentId::Claude.get_display_name()),
        (provider, _) => msg!("agent-account-provider", provider = provider),
    };
    Ok(Account::new(config, CredentialSource::Login, description))
}

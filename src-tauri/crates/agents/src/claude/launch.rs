//! Starts Claude Code with Longrun's hooks and sandbox, without changing the user's settings.

use std::path::Path;

use longrun_host::SandboxPaths;
use longrun_host::process::OutputLog;
use longrun_text::Result;
use serde_json::{Map, Value, json};

use super::credentials::{API_KEY_VARIABLE, CredentialSettings};
use crate::session_files::SessionTempDirectories;
use crate::transport::JsonLinesTransport;
use crate::{CredentialSource, LaunchConfig, hooks};

/// Tools that wait for the user, change the working directory, or outlast the cycle.
const DISALLOWED_TOOLS: &str = "AskUserQuestion,EnterPlanMode,EnterWorktree,CronCreate,ScheduleWakeup,RemoteTrigger";

/// Defaults, which the user's environment overrides.
const DEFAULT_VARIABLES: [(&str, &str); 5] = [
    // Its memory directory is outside the sandbox, so each write would open a gate. The state files replace it.
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    // By default it retries for three minutes. Longrun has its own backoff, which it reports.
    ("CLAUDE_CODE_MAX_RETRIES", "4"),
    // A cycle ends with the turn, which would lose background tasks. Commands get long timeouts instead.
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    ("BASH_DEFAULT_TIMEOUT_MS", "900000"),
    ("BASH_MAX_TIMEOUT_MS", "86400000"),
];

/// The resources of a running Claude Code process. They must be dropped after its transport.
pub struct Launch {
    pub sandbox_paths: SandboxPaths,
    _directories: SessionTempDirectories,
}

/// Starts Claude Code and sends the `initialize` request.
pub fn spawn_agent(config: &LaunchConfig, log: OutputLog) -> Result<(Launch, JsonLinesTransport)> {
    let directories = SessionTempDirectories::create(&config.state_directory)?;
    let sandbox_paths = directories.resolve_sandbox_paths(config)?;
    if config.sandbox.is_enabled && !config.sandbox.is_read_only {
        directories.track_placeholders(&config.working_directory)?;
    }
    let mut command = config.create_command(super::NPM_PACKAGE)?;
    CredentialSettings::read(config).apply(&mut command)?;
    command.envs(DEFAULT_VARIABLES.into_iter().filter(|(name, _)| config.get_variable(name).is_none()));
    command.envs(directories.list_temp_variables());
    command.args(["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]);
    // Only partial messages carry the true count of output tokens, and a sub-agent's last call has only text.
    command.args(["--include-partial-messages", "--forward-subagent-text", "--permission-prompt-tool", "stdio"]);
    command.args([
        "--permission-mode",
        "acceptEdits",
        "--settings",
        &build_settings(config, &sandbox_paths).to_string(),
    ]);
    // Without a sandbox, nothing prevents a command from writing.
    let shell_tools =
        if config.sandbox.is_read_only && !config.sandbox.is_enabled { ",Bash,PowerShell,Monitor" } else { "" };
    command.arg(format!("--disallowedTools={DISALLOWED_TOOLS}{shell_tools}"));
    command.args(config.model.iter().map(|model| format!("--model={model}")));
    command.args(config.resume_session_id.iter().map(|session_id| format!("--resume={session_id}")));
    command.args(config.is_ephemeral.then_some("--no-session-persistence"));
    command.args(config.output_schema.iter().map(|schema| format!("--json-schema={schema}")));
    command.args(&config.args);

    let transport = JsonLinesTransport::spawn(command, log)?;
    let create_callback =
        |event: &str| json!([{ "hookCallbackIds": [event], "timeout": hooks::TIMEOUT_SECONDS, "onFailure": "block" }]);
    let events = hooks::EVENT_NAMES.iter().chain(&["PostToolUseFailure", "UserPromptSubmit"]);
    let callbacks: Map<_, _> = events.map(|&event| (event.to_owned(), create_callback(event))).collect();
    send_control_request(&transport, json!({ "subtype": "initialize", "hooks": callbacks }));
    Ok((Launch { sandbox_paths, _directories: directories }, transport))
}

fn build_settings(config: &LaunchConfig, sandbox_paths: &SandboxPaths) -> Value {
    let deny_rules = sandbox_paths.hidden_paths.iter().flat_map(|path| {
        let pattern = format_absolute_pattern(path);
        [format!("Read({pattern})"), format!("Read({pattern}/**)")]
    });
    let domains: &[_] = if config.sandbox.allows_network { &["*"] } else { &[] };
    let read_only_paths = Vec::from_iter(config.sandbox.is_read_only.then_some(&sandbox_paths.working_directory));
    let hidden_variable = (config.credential_source == CredentialSource::Keyring)
        .then(|| json!({ "name": API_KEY_VARIABLE, "mode": "deny" }));
    json!({
        "permissions": { "deny": deny_rules.collect::<Vec<_>>() },
        "sandbox": {
            "enabled": config.sandbox.is_enabled,
            "failIfUnavailable": config.sandbox.is_enabled,
            "autoAllowBashIfSandboxed": true,
            "allowUnsandboxedCommands": !config.sandbox.is_read_only,
            "filesystem": { "allowWrite": sandbox_paths.writable_paths, "denyWrite": read_only_paths, "denyRead": sandbox_paths.hidden_paths },
            "credentials": { "envVars": Vec::from_iter(hidden_variable) },
            "network": { "allowedDomains": domains, "allowLocalBinding": config.sandbox.allows_network },
        },
    })
}

/// Permission rules write an absolute path as `//home/me` or `//c/Users/me`.
fn format_absolute_pattern(path: &Path) -> String {
    let path = path.to_string_lossy();
    match path.split_once(":\\") {
        Some((drive, remainder)) if cfg!(windows) => {
            format!("//{}/{}", drive.to_lowercase(), remainder.replace('\\', "/"))
        }
        _ => format!("/{path}"),
    }
}

/// Sends a control request whose id is its subtype, so that the response identifies its request.
pub fn send_control_request(transport: &JsonLinesTransport, request: Value) {
    transport.send_message(json!({ "type": "control_request", "request_id": request["subtype"], "request": request }));
}

/// Returns whether the response to `initialize` confirms the hooks, and the sandbox if it is enabled.
pub fn confirms_protections(config: &LaunchConfig, initialize_response: &Value) -> bool {
    initialize_response["hooks_applied"] == true
        && (!config.sandbox.is_enabled || initialize_response["sandbox_enabled"] == true)
}

//! Starts `codex app-server` with Longrun's hook and sandbox, without changing the user's settings.

use std::path::Path;

use longrun_host::SandboxPaths;
use longrun_host::process::OutputLog;
use longrun_text::Result;
use serde_json::{Map, Value, json};

use super::args::{self, CodexArgs, to_toml};
use super::credentials::CredentialSettings;
use super::hook_channel::HookChannel;
use super::rpc::send_initialize;
use crate::json::{get_str, iter_array};
use crate::session_files::SessionTempDirectories;
use crate::transport::JsonLinesTransport;
use crate::{LaunchConfig, hooks};

/// The name of Longrun's permission profile.
pub const PERMISSION_PROFILE: &str = "longrun";
/// The same profile, with the network routed to Codex's proxy and no host allowed. Codex then gives each command a
/// network namespace, where it otherwise forbids every socket, so a test's own loopback server works.
pub const LOOPBACK_PROFILE: &str = "longrun_loopback";
pub const PROXY_FEATURE: &str = "features.network_proxy";

/// The resources of a running Codex process. They must be dropped after its transport.
pub struct Launch {
    sandbox_paths: SandboxPaths,
    _directories: SessionTempDirectories,
    pub hook_channel: HookChannel,
    /// A key to sign in with for this process only.
    api_key: Option<String>,
    hook_command: String,
    pub args: CodexArgs,
    pub credentials: CredentialSettings,
}

impl Launch {
    pub fn spawn_agent(config: &mut LaunchConfig, log: OutputLog) -> Result<(Self, JsonLinesTransport)> {
        let args = args::parse_arguments(config)?;
        let directories = SessionTempDirectories::create(&config.state_directory)?;
        let sandbox_paths = directories.resolve_sandbox_paths(config)?;
        let hook_channel = HookChannel { directory: directories.private_directory.clone() };
        let hook_command = crate::format_hook_command(
            config.agent.id,
            &config.hook_program,
            &[super::GATE_HOOK_SUBCOMMAND, &hook_channel.directory.to_string_lossy()],
        );
        let credentials = CredentialSettings::read(config, &args)?;
        let mut command = config.create_command(super::NPM_PACKAGE)?;
        command.envs(directories.list_temp_variables()).arg("app-server").args(&args.flags);
        let api_key = credentials.apply(config, &mut command)?;
        let launch =
            Self { sandbox_paths, _directories: directories, hook_channel, api_key, hook_command, args, credentials };
        for (key, value) in launch.build_settings(config) {
            command.arg("-c").arg(format!("{key}={}", to_toml(&value)));
        }
        let transport = JsonLinesTransport::spawn(command, log)?;
        send_initialize(&transport);
        Ok((launch, transport))
    }

    fn build_settings(&self, config: &LaunchConfig) -> Vec<(String, Value)> {
        let handler = json!({
            "type": "command", "command": self.hook_command, "timeout": hooks::TIMEOUT_SECONDS, "onFailure": "block",
        });
        let mut settings = vec![
            ("features.hooks", json!(true)),
            // No hook sees what the model types into a terminal, so it gets none.
            ("features.unified_exec_tty", json!(false)),
            // Otherwise Codex reports a blocked command as "still running" after 30 s, and the model continues.
            ("features.code_mode.default_exec_yield_time_ms", json!(hooks::TIMEOUT_SECONDS * 1000)),
            // Otherwise an unreachable provider is retried indefinitely.
            ("features.unbounded_connection_retries", json!(false)),
        ];
        if config.sandbox.requires_sandbox() {
            settings.extend([
                ("default_permissions", json!(PERMISSION_PROFILE)),
                ("permissions.longrun", self.build_permission_profile(config)),
            ]);
        }
        if build_loopback_probe(config).is_some() {
            let mut profile = self.build_permission_profile(config);
            profile["network"] = json!({ "enabled": true, "allow_local_binding": true });
            settings.extend([(PROXY_FEATURE, json!(true)), ("permissions.longrun_loopback", profile)]);
        }
        let hooks = hooks::EVENT_NAMES.map(|event| (format!("hooks.{event}"), json!([{ "hooks": [handler] }])));
        settings.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(hooks).collect()
    }

    fn build_permission_profile(&self, config: &LaunchConfig) -> Value {
        let create_rule = |path: &Path, access: &str| (path.to_string_lossy().into_owned(), json!(access));
        // `:workspace` makes the project writable while it keeps `.git` and `.codex` read-only.
        let extra_paths =
            self.sandbox_paths.writable_paths.iter().filter(|path| **path != self.sandbox_paths.working_directory);
        let mut filesystem: Map<_, _> = extra_paths.map(|path| create_rule(path, "write")).collect();
        // A workspace's root is writable too, if the project is one of its subdirectories.
        let git_paths = self.sandbox_paths.writable_paths.iter().map(|path| path.join(".git"));
        let git_paths = git_paths.filter(|path| config.sandbox.to_real_path(path).exists());
        filesystem.extend(git_paths.map(|path| create_rule(&path, "read")));
        if cfg!(unix) && !self.sandbox_paths.is_writable(Path::new("/tmp")) {
            filesystem.insert(":slash_tmp".to_owned(), json!("read"));
        }
        filesystem.extend(self.sandbox_paths.hidden_paths.iter().map(|path| create_rule(path, "deny")));
        let base_profile = if config.sandbox.is_read_only { ":read-only" } else { ":workspace" };
        let network = json!({ "enabled": config.sandbox.allows_network });
        json!({ "extends": base_profile, "filesystem": filesystem, "network": network })
    }

    pub fn build_login_params(&self) -> Option<Value> {
        self.api_key.as_ref().map(|key| json!({ "type": "apiKey", "apiKey": key }))
    }

    /// Returns the `hooks.state` that trusts only Longrun's hooks, or `None` if `hook_list` lacks one of them.
    pub fn build_hook_trust(&self, hook_list: &Value) -> Option<Value> {
        let own_hooks = iter_array(&hook_list["data"][0]["hooks"]).filter(|hook| hook["command"] == *self.hook_command);
        let create_trust_entry = |hook: &Value| {
            (get_str(&hook["key"]).to_owned(), json!({ "trusted_hash": hook["currentHash"], "enabled": true }))
        };
        let trust_entries: Map<_, _> = own_hooks.map(create_trust_entry).collect();
        (trust_entries.len() == hooks::EVENT_NAMES.len()).then_some(trust_entries.into())
    }
}

/// Returns the parameters of a `command/exec` that exits with 0 only if [`LOOPBACK_PROFILE`] isolates the network. A
/// Codex without the proxy would give that profile the whole network. Returns `None` if the profile does not apply.
pub fn build_loopback_probe(config: &LaunchConfig) -> Option<Value> {
    let is_offline = config.sandbox.is_enabled && !config.sandbox.allows_network;
    let host_namespace = std::fs::read_link("/proc/self/ns/net").ok().filter(|_| is_offline)?;
    let script = r#"namespace=$(readlink /proc/self/ns/net) && test "$namespace" != "$1""#;
    let command = json!(["/bin/sh", "-c", script, "sh", host_namespace]);
    Some(json!({ "command": command, "permissionProfile": LOOPBACK_PROFILE, "timeoutMs": 60_000 }))
}

/// Returns the parameters of `thread/start` or `thread/resume`.
pub fn build_thread_params(config: &LaunchConfig, permission_profile: &str, thread_settings: Value) -> Value {
    // Under "untrusted", accepting a command lets it out of the sandbox.
    let approval_policy = if config.sandbox.is_read_only { "never" } else { "on-request" };
    json!({
        "threadId": config.resume_session_id,
        "excludeTurns": true,
        "ephemeral": config.is_ephemeral.then_some(true),
        // A new thread starts in the process's working directory. Passing it would make Codex record it as trusted.
        "cwd": config.resume_session_id.as_ref().map(|_| config.get_mounted_directory()),
        "model": config.model,
        "permissions": if config.sandbox.requires_sandbox() { permission_profile } else { ":danger-full-access" },
        "approvalPolicy": approval_policy,
        "approvalsReviewer": "user",
        "experimentalRawEvents": true,
        "config": thread_settings,
    })
}

/// Returns whether the result of `thread/start` has the requested permission profile.
pub fn confirms_sandbox(config: &LaunchConfig, permission_profile: &str, thread_result: &Value) -> bool {
    !config.sandbox.requires_sandbox() || thread_result["activePermissionProfile"]["id"] == permission_profile
}

//! Starts an ACP agent inside Longrun's sandbox, without changing the user's settings.
//!
//! The agent's process needs the network and its own state directories. The commands that it delegates get neither.

use std::path::{Path, PathBuf};

use longrun_host::process::OutputLog;
use longrun_host::{CommandSpec, Executor, SandboxPaths, SandboxPolicy, fs};
use longrun_text::Result;

use super::profiles::{AgentProfile, SessionPaths};
use super::shell_commands::ShellCommands;
use super::shell_socket::ShellListener;
use crate::LaunchConfig;
use crate::session_files::SessionTempDirectories;
use crate::transport::JsonLinesTransport;

/// The paths in a project from which git or an agent starts programs with more rights than a command has.
pub const PROTECTED_PROJECT_PATHS: [&str; 10] = [
    ".git",
    ".claude",
    ".codex",
    ".mcp.json",
    ".gemini",
    ".opencode",
    "opencode.json",
    "opencode.jsonc",
    ".github/hooks",
    ".github/copilot",
];

/// The resources of a running agent. They must be dropped after its transport.
pub struct Launch {
    /// Set if the agent delegates its shell.
    pub shell_commands: Option<ShellCommands>,
    /// What a command or a file tool may write.
    pub sandbox_paths: SandboxPaths,
    pub state_directories: Vec<PathBuf>,
    pub log_root: Option<PathBuf>,
    _directories: SessionTempDirectories,
}

pub fn spawn_agent(profile: &dyn AgentProfile, config: &LaunchConfig) -> Result<(Launch, JsonLinesTransport)> {
    let program = profile.find_program(config)?;
    let directories = SessionTempDirectories::create(&config.state_directory)?;
    let settings_directory = directories.private_directory.join("settings");
    let ephemeral_directory = config.is_ephemeral.then(|| directories.private_directory.join("state"));
    // The socket is outside `TMPDIR`, which a command may empty.
    let socket_path = directories.temp_directory.join("shell");
    let temp_directory = directories.temp_directory.join("tmp");
    let state_directories = profile.list_state_directories(config);
    let new_directories = [&settings_directory, &temp_directory].into_iter().chain(&ephemeral_directory);
    for directory in new_directories.chain(state_directories.iter().filter(|directory| !directory.exists())) {
        fs::create_private_directory(directory)?;
    }
    let shell_program = profile.delegates_shell().then(|| settings_directory.join("bin/bash"));
    let listener =
        shell_program.as_ref().map(|path| ShellListener::bind(&socket_path, path, &config.hook_program)).transpose()?;
    let paths = SessionPaths {
        settings_directory: &settings_directory,
        ephemeral_directory: ephemeral_directory.as_deref(),
        shell_program: shell_program.as_deref(),
    };
    let invocation = profile.build_invocation(config, &paths)?;

    let mut spec = CommandSpec { env: config.env.clone(), ..CommandSpec::new("", &config.working_directory) };
    let temp_variables = directories.list_temp_variables();
    spec.env.extend(temp_variables.map(|(name, _)| (name.to_owned(), temp_directory.to_string_lossy().into_owned())));
    let base_policy = build_base_policy(config, &temp_directory);

    let mut command_policy = base_policy.clone();
    command_policy.protected_paths.extend(state_directories.iter().cloned());
    let sandbox_paths = command_policy.resolve_paths(&config.working_directory, |name| config.get_variable(name))?;
    let shell_commands = listener.map(|listener| ShellCommands::new(listener, command_policy, spec.clone()));

    let mut agent_policy = SandboxPolicy { allows_network: true, ..base_policy };
    agent_policy.writable_paths.extend(state_directories.iter().chain(&ephemeral_directory).cloned());
    agent_policy.readable_paths.extend([settings_directory.clone(), directories.temp_directory.clone()]);
    agent_policy.hidden_paths.extend(list_created_settings(config));
    agent_policy.passed_sockets.push(socket_path);
    agent_policy.passed_variables.extend(std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()));
    // Only a process that runs no command of the model's may reach the session bus.
    if invocation.needs_keyring && profile.delegates_shell() {
        let bus_socket = longrun_host::find_session_bus_socket(|name| config.get_variable(name));
        agent_policy.readable_paths.extend(bus_socket.clone());
        agent_policy.passed_sockets.extend(bus_socket);
    }
    spec.env.extend(invocation.env);
    spec.removed_variables = invocation.removed_variables;
    spec.removed_variables.extend(config.list_withheld_variables());
    let argv: Vec<_> = [config.sandbox.to_mounted_path(&program).into()].into_iter().chain(invocation.args).collect();
    let log = OutputLog::open(config.log_path.as_deref())?;
    let transport = JsonLinesTransport::from_child(Executor::new(agent_policy).spawn_program(&argv, &spec)?, log);
    let log_root = invocation.log_root;
    Ok((Launch { shell_commands, sandbox_paths, state_directories, log_root, _directories: directories }, transport))
}

/// Returns the restrictions that the agent's process and its commands share.
fn build_base_policy(config: &LaunchConfig, temp_directory: &Path) -> SandboxPolicy {
    let mut policy = SandboxPolicy { init_program: Some(config.hook_program.clone()), ..config.sandbox.clone() };
    policy.writable_paths.push(temp_directory.to_owned());
    policy.hidden_paths.push(config.state_directory.clone());
    policy.protected_paths.extend(PROTECTED_PROJECT_PATHS.map(|name| config.working_directory.join(name)));
    policy
}

/// Lists the protected paths that exist in the workspace but not in the user's checkout. A command has created them,
/// since a sandbox can protect only a path that exists, and the agent would start their hooks with its own rights.
fn list_created_settings(config: &LaunchConfig) -> Vec<PathBuf> {
    let checkout = config.get_mounted_directory();
    let names = PROTECTED_PROJECT_PATHS.into_iter().filter(|name| *name != ".git" && !checkout.join(name).exists());
    names.map(|name| config.working_directory.join(name)).filter(|path| path.exists()).collect()
}

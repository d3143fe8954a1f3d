//! [`AgentProfile`]: how to start one ACP agent, and where it departs from the protocol.

mod copilot;
mod custom;
mod gemini;
mod opencode;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use longrun_model::AgentId;
use longrun_text::{AtPath, Message, Result};
use serde_json::Value;

use super::failure::ProviderFailure;
use crate::{Account, AgentError, LaunchConfig};

pub fn get_profile(agent: AgentId) -> &'static dyn AgentProfile {
    match agent {
        AgentId::Gemini => &gemini::GeminiProfile,
        AgentId::Opencode => &opencode::OpencodeProfile,
        AgentId::Copilot => &copilot::CopilotProfile,
        _ => &custom::CustomProfile,
    }
}

pub struct NpmPackage {
    pub name: &'static str,
    /// The oldest version that is known to honour the profile's settings.
    pub minimum_version: &'static str,
}

/// The files of one session that only the agent's process can see.
pub struct SessionPaths<'a> {
    /// Read-only for the agent.
    pub settings_directory: &'a Path,
    /// Set for an ephemeral session: a writable directory that is deleted with the session.
    pub ephemeral_directory: Option<&'a Path>,
    /// The `bash` that hands each script to Longrun, if [`AgentProfile::delegates_shell`].
    pub shell_program: Option<&'a Path>,
}

#[derive(Default)]
pub struct Invocation {
    pub args: Vec<OsString>,
    pub env: Vec<(String, String)>,
    pub removed_variables: Vec<String>,
    /// The directory of the session's log, as `longrun_sessions` expects it.
    pub log_root: Option<PathBuf>,
    /// The agent reads its login from the desktop's keyring.
    pub needs_keyring: bool,
}

impl Invocation {
    fn new(args: &[&str]) -> Self {
        Self { args: args.iter().map(OsString::from).collect(), ..Self::default() }
    }

    fn set_variable(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) {
        self.env.push((name.to_owned(), value.as_ref().to_string_lossy().into_owned()));
    }
}

/// What the `usage` of a prompt's response counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UsageScope {
    Turn,
    LastCall,
    Session,
}

/// What a chunk of the agent's message or thought is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChunkKind {
    ModelOutput,
    Retry,
    /// The program's own status text.
    Status,
}

pub trait AgentProfile: Sync {
    /// Returns `None` for an agent that bash starts.
    fn get_package(&self) -> Option<NpmPackage>;

    fn find_program(&self, config: &LaunchConfig) -> Result<PathBuf> {
        self.get_package().map_or_else(longrun_host::find_bash, |package| config.find_program(package.name))
    }

    fn build_invocation(&self, config: &LaunchConfig, paths: &SessionPaths) -> Result<Invocation>;

    /// Lists the directories in which the agent keeps its login, settings and logs. Its process can write to them.
    fn list_state_directories(&self, config: &LaunchConfig) -> Vec<PathBuf>;

    /// `model` is the one that the session selected, once that is known.
    fn select_account(&self, config: &LaunchConfig, model: Option<&str>) -> Account;

    fn create_signed_out_error(&self) -> AgentError;

    fn get_usage_scope(&self) -> UsageScope;

    fn get_key_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the agent's shell tool runs [`SessionPaths::shell_program`]. On Windows the agents use PowerShell.
    fn delegates_shell(&self) -> bool {
        cfg!(unix)
    }

    /// Whether `script` comes from the shell tool. Any other comes from the user's own hooks or MCP servers.
    fn is_tool_script(&self, _script: &str) -> bool {
        true
    }

    /// Whether the script of a shell call differs from the command in its permission request.
    fn wraps_commands(&self) -> bool {
        false
    }

    /// Whether the invocation selects `LaunchConfig::model`. Otherwise the handshake does.
    fn has_model_argument(&self) -> bool {
        false
    }

    /// Whether a turn that waits for a permission is ended by the response alone, without `session/cancel`.
    fn ends_turn_on_rejection(&self) -> bool {
        false
    }

    fn exits_on_closed_stdin(&self) -> bool {
        true
    }

    /// Fails if the agent would ignore the settings that make it ask about every call.
    fn check_gates(&self) -> Result<()> {
        Ok(())
    }

    fn classify_chunk(&self, _text: &str, _is_thought: bool) -> ChunkKind {
        ChunkKind::ModelOutput
    }

    /// Whether a turn that ends normally with `last_chunk` may have failed, which [`Self::read_failure`] decides.
    fn may_be_error(&self, _last_chunk: &str) -> bool {
        false
    }

    /// Reads the error that ended the last turn from the agent's log, which has more than its response.
    fn read_failure(&self, _log_root: &Path, _session_id: &str) -> Option<ProviderFailure> {
        None
    }

    /// Lists the limitations that do not follow from the capabilities.
    fn list_limitations(&self) -> Vec<Message> {
        Vec::new()
    }
}

fn get_home(config: &LaunchConfig) -> PathBuf {
    config.get_variable("HOME").map(PathBuf::from).or_else(std::env::home_dir).unwrap_or_default()
}

/// Returns the directory in `variable`, or `default_path` in the home directory.
fn get_directory(config: &LaunchConfig, variable: &str, default_path: &str) -> PathBuf {
    config.get_variable(variable).map_or_else(|| get_home(config).join(default_path), PathBuf::from)
}

/// Lists the data, configuration, state and cache directories of `program`, in that order.
fn list_xdg_directories(config: &LaunchConfig, program: &str) -> [PathBuf; 4] {
    let roots = [("DATA", ".local/share"), ("CONFIG", ".config"), ("STATE", ".local/state"), ("CACHE", ".cache")];
    roots.map(|(name, path)| get_directory(config, &format!("XDG_{name}_HOME"), path).join(program))
}

/// Reads a JSON file that may have comment lines. Returns null if it is missing or invalid.
fn read_settings(path: &Path) -> Value {
    let text = longrun_host::fs::read_optional(path).ok().flatten().unwrap_or_default();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    serde_json::from_str(&lines.join("\n")).unwrap_or_default()
}

/// Copies the login and the settings in `source`, without its subdirectories and databases, which hold the logs.
fn copy_settings_files(source: &Path, target: &Path) -> Result<()> {
    longrun_host::fs::create_private_directory(target)?;
    for entry in std::fs::read_dir(source).into_iter().flatten().flatten() {
        if entry.path().is_file() && !entry.file_name().to_string_lossy().contains(".db") {
            std::fs::copy(entry.path(), target.join(entry.file_name())).at(entry.path())?;
        }
    }
    Ok(())
}

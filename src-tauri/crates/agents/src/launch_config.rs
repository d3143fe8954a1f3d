//! [`LaunchConfig`]: which agent to start, in which directory, with which prompt and under which sandbox policy.

use std::path::PathBuf;
use std::process::Command;

use longrun_host::{SandboxPolicy, find_in_path, process, which};
use longrun_model::AgentSpec;
use longrun_text::Result;

use crate::{AgentBackend, AgentError, CredentialSource};

#[derive(Debug, Clone, Default)]
pub struct LaunchConfig {
    pub agent: AgentSpec,
    pub model: Option<String>,
    /// Replaces the agent's program on `PATH`.
    pub program: Option<PathBuf>,
    /// Additional arguments. For Codex they have the syntax of `codex exec`.
    pub args: Vec<String>,
    pub working_directory: PathBuf,
    pub prompt: String,
    /// It is enforced only as far as the backend's capabilities say.
    pub sandbox: SandboxPolicy,
    /// The user has accepted that this system has no sandbox, so an agent that has none on Windows may still start.
    pub allows_missing_sandbox: bool,
    pub resume_session_id: Option<String>,
    /// The agent keeps no log of the session, so no later session can read it.
    pub is_ephemeral: bool,
    /// A JSON Schema for the final message.
    pub output_schema: Option<serde_json::Value>,
    pub env: Vec<(String, String)>,
    /// A private directory for the session's own files, such as Codex's hook requests. The sandbox hides it.
    pub state_directory: PathBuf,
    /// A size-bounded file for everything that the agent prints.
    pub log_path: Option<PathBuf>,
    /// The `longrun` program.
    pub hook_program: PathBuf,
    /// [`CredentialSource::Keyring`] if the user selected it, and otherwise the one that the preflight returned.
    pub credential_source: CredentialSource,
    /// The user has agreed to paid usage beyond the subscription's limit. Otherwise the session ends before it.
    pub allows_extra_usage: bool,
    /// Added to the model's context after every compaction.
    pub post_compaction_message: String,
}

impl LaunchConfig {
    /// Selects the account and the sandbox that the preflight has announced in `readiness`.
    pub fn apply_readiness(&mut self, readiness: &crate::Readiness) {
        self.credential_source = readiness.account.credential_source;
        if self.allows_missing_sandbox && self.get_backend().get_capabilities().has_sandbox {
            self.sandbox.is_enabled &= readiness.sandbox;
        }
    }

    pub fn get_backend(&self) -> &'static dyn AgentBackend {
        crate::get_backend(self.agent.id)
    }

    /// Returns the user's shell command for the agent, or the empty string if there is none.
    pub(crate) fn get_script(&self) -> &str {
        self.agent.command.as_deref().unwrap_or_default()
    }

    /// Lists the key variables that must be removed from the environment of the agent and of its commands.
    pub(crate) fn list_withheld_variables(&self) -> Vec<String> {
        let names = self.get_backend().get_key_variables().iter();
        names.filter(|_| self.credential_source != CredentialSource::Environment).map(|&name| name.to_owned()).collect()
    }

    /// Returns `working_directory` as the agent sees it.
    pub fn get_mounted_directory(&self) -> PathBuf {
        self.sandbox.to_mounted_path(&self.working_directory)
    }

    /// Whether `command` may use all of the user's rights, but cannot inside the agent's user namespace.
    pub(crate) fn needs_host_user(&self, command: &str, is_approved: bool) -> bool {
        let is_unrestricted = !self.sandbox.is_read_only && (is_approved || !self.sandbox.is_enabled);
        is_unrestricted && self.sandbox.blocks_elevation(command)
    }

    /// If the agent's program is missing, the error recommends `npm_package`.
    pub(crate) fn find_program(&self, npm_package: &'static str) -> Result<PathBuf> {
        let program = self.program.clone().unwrap_or_else(|| self.agent.id.as_str().into());
        let is_path = program.components().count() > 1;
        let program_path = match is_path {
            true => which(self.working_directory.join(&program)),
            false => find_in_path(&program, self.get_variable("PATH").map(Into::into)),
        };
        Ok(program_path.ok_or(AgentError::NotInstalled { agent: self.agent.id, program, npm_package })?)
    }

    /// Creates the command for the result of [`Self::find_program`].
    pub(crate) fn create_command(&self, npm_package: &'static str) -> Result<Command> {
        let program_path = self.find_program(npm_package)?;
        let mut command = process::create_command(self.sandbox.to_mounted_path(&program_path));
        process::remove_forge_token_copies(&mut command);
        command.current_dir(&self.working_directory).envs(self.env.iter().cloned());
        self.sandbox.apply_mounts(&mut command)?;
        Ok(command)
    }

    /// Returns a variable of the agent's environment, or `None` if it is unset or empty.
    pub(crate) fn get_variable(&self, name: &str) -> Option<String> {
        let configured_value = self.env.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.clone());
        configured_value.or_else(|| std::env::var(name).ok()).filter(|value| !value.is_empty())
    }
}

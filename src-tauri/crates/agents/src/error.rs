//! [`AgentError`]: the reasons why an agent cannot start.

use std::path::PathBuf;

use longrun_model::AgentId;
use longrun_text::{ErrorKind, Message, Result, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error("program {program:?} of {agent} was not found")]
    NotInstalled { agent: AgentId, program: PathBuf, npm_package: &'static str },
    #[error("version {version} of {agent} is below {minimum}")]
    TooOld { agent: AgentId, version: String, minimum: &'static str, npm_package: &'static str },
    #[error("{agent} failed during its handshake: {detail}")]
    HandshakeFailed { agent: AgentId, detail: String },
    #[error("{agent} printed invalid JSON: {stderr}")]
    InvalidResponse { agent: AgentId, stderr: String, source: serde_json::Error },
    #[error("{agent} is not signed in")]
    SignedOut { agent: AgentId, login_command: &'static str },
    #[error("the keyring has no API key for {agent}")]
    KeyringKeyMissing { agent: AgentId },
    #[error("variable {variable} of provider {provider} is not set")]
    ProviderKeyMissing { provider: String, variable: String },
    #[error("{agent} has no key for gateway {host}")]
    GatewayKeyMissing { agent: AgentId, host: String, variable: &'static str },
    #[error("the keyring's key for {agent} was not issued by gateway {host}")]
    VendorKeyForGateway { agent: AgentId, host: String },
    #[error("{agent} did not accept the gate hook")]
    HooksRejected { agent: AgentId },
    #[error("the sandbox of {agent} cannot start: {detail}")]
    SandboxUnavailable { agent: AgentId, detail: String },
    #[error("system policy {path:?} makes {agent} ignore the policy that enforces gates")]
    PolicyOverridden { agent: AgentId, path: PathBuf },
    #[error("{agent} did not accept model {model:?}")]
    ModelRejected { agent: AgentId, model: String },
    #[error("{agent} cannot use an API key from the keyring")]
    KeyringUnsupported { agent: AgentId },
    #[error("the ACP agent requires authentication")]
    CommandSignedOut,
    #[error("the log of an ACP agent's session cannot be disabled")]
    EphemeralUnsupported,
    #[error("{agent} has no sandbox on this Windows system")]
    NoWindowsSandbox { agent: AgentId },
    #[error("argument {argument:?} in CODEX_ARGS is not supported")]
    UnsupportedArgument { argument: String },
    #[error("CODEX_ARGS disables the sandbox")]
    ArgumentsDisableSandbox,
    #[error("Codex profile {path:?} is not valid TOML")]
    InvalidProfile { path: PathBuf, source: Box<toml_edit::TomlError> },
    #[error("the agent command is not valid bash: {detail}")]
    InvalidScript { detail: String },
    #[error("program {program} of the agent command was not found")]
    ScriptProgramMissing { program: String },
}

impl AgentError {
    /// Logs a protocol failure during the handshake, and returns its error.
    pub(crate) fn from_handshake(agent: AgentId, detail: &str) -> Self {
        tracing::error!(%agent, detail, "agent handshake failed");
        Self::HandshakeFailed { agent, detail: detail.to_owned() }
    }

    pub(crate) fn require_gates(agent: AgentId, are_confirmed: bool) -> Result<()> {
        if are_confirmed { Ok(()) } else { Err(Self::HooksRejected { agent }.into()) }
    }

    pub(crate) fn require_sandbox(agent: AgentId, failure: Option<String>) -> Result<()> {
        failure.map_or(Ok(()), |detail| Err(Self::SandboxUnavailable { agent, detail }.into()))
    }
}

impl UserError for AgentError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::NotInstalled { agent, program, npm_package } => {
                msg!("agent-missing", agent = agent.get_display_name(), program = program, package = *npm_package)
            }
            Self::TooOld { agent, version, minimum, npm_package } => msg!(
                "account-agent-too-old",
                agent = agent.get_display_name(),
                version = version,
                minimum = *minimum,
                package = *npm_package
            ),
            Self::HandshakeFailed { agent: AgentId::Acp, detail } => msg!("acp-handshake-failed", cause = detail),
            Self::HandshakeFailed { agent, detail } | Self::InvalidResponse { agent, stderr: detail, .. } => {
                msg!("agent-broken", agent = agent.get_display_name(), cause = detail, program = agent.as_str())
            }
            Self::SignedOut { agent, login_command } => {
                msg!("agent-signed-out", agent = agent.get_display_name(), login = *login_command)
            }
            Self::KeyringKeyMissing { agent } => {
                msg!("agent-no-key", agent = agent.get_display_name(), name = agent.as_str())
            }
            Self::ProviderKeyMissing { provider, variable } => {
                msg!("agent-provider-key", provider = provider, variable = variable)
            }
            Self::GatewayKeyMissing { agent, host, variable } => {
                msg!("agent-gateway-no-key", agent = agent.get_display_name(), host = host, variable = *variable)
            }
            Self::VendorKeyForGateway { agent, host } => {
                msg!("agent-gateway-vendor-key", agent = agent.get_display_name(), host = host)
            }
            Self::HooksRejected { agent } => msg!("agent-ungated", agent = agent.get_display_name()),
            Self::SandboxUnavailable { agent, detail } => {
                msg!("agent-no-sandbox", agent = agent.get_display_name(), cause = detail.trim())
            }
            Self::PolicyOverridden { agent, path } => {
                msg!("acp-policy-overridden", agent = agent.get_display_name(), path = path)
            }
            Self::ModelRejected { agent, model } => {
                msg!("acp-model-rejected", agent = agent.get_display_name(), model = model)
            }
            Self::KeyringUnsupported { agent } => msg!("acp-no-keyring", agent = agent.get_display_name()),
            Self::CommandSignedOut => msg!("acp-signed-out"),
            Self::EphemeralUnsupported => msg!("acp-keeps-log"),
            Self::NoWindowsSandbox { agent: AgentId::Codex } => msg!("agent-windows-codex-sandbox"),
            Self::NoWindowsSandbox { agent } => msg!("agent-windows-no-sandbox", agent = agent.get_display_name()),
            Self::UnsupportedArgument { argument } => msg!("agent-codex-argument", argument = argument),
            Self::ArgumentsDisableSandbox => msg!("agent-codex-unsandboxed"),
            Self::InvalidProfile { path, source } => msg!("common-unusable", path = path, cause = source.to_string()),
            Self::InvalidScript { detail } => msg!("agent-bad-command", cause = detail),
            Self::ScriptProgramMissing { program } => msg!("agent-command-missing", program = program),
        }
    }
}

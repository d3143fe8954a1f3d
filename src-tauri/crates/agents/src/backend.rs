//! [`AgentBackend`], the only way to drive an agent, and the table of its implementations.

use std::time::Duration;

use longrun_model::AgentId;
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::acp::AcpBackend;
use crate::claude::ClaudeBackend;
use crate::codex::CodexBackend;
use crate::command::CommandBackend;
use crate::{Account, AgentError, AgentSession, LaunchConfig};

pub fn get_backend(id: AgentId) -> &'static dyn AgentBackend {
    match id {
        AgentId::Codex => &CodexBackend,
        AgentId::Claude => &ClaudeBackend,
        AgentId::Gemini => &AcpBackend(AgentId::Gemini),
        AgentId::Opencode => &AcpBackend(AgentId::Opencode),
        AgentId::Copilot => &AcpBackend(AgentId::Copilot),
        AgentId::Acp => &AcpBackend(AgentId::Acp),
        AgentId::Command => &CommandBackend,
    }
}

pub trait AgentBackend: Sync {
    fn get_capabilities(&self) -> AgentCapabilities;

    /// Lists what a run with this agent lacks, compared with one with Codex or Claude Code.
    fn list_limitations(&self, _config: &LaunchConfig) -> Vec<Message> {
        Vec::new()
    }

    /// The environment variables that hold an API key for this agent, in descending precedence.
    fn get_key_variables(&self) -> &'static [&'static str] {
        &[]
    }

    /// Starts the agent without a prompt, so no token is spent. Fails only if it cannot or must not start at all.
    fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult>;

    fn start_session(&self, config: LaunchConfig) -> Result<AgentSession>;

    /// Fails for an agent that is missing or signed out, or whose gates or requested sandbox do not work.
    fn run_preflight(&self, config: &LaunchConfig) -> Result<Readiness> {
        self.build_readiness(config, self.probe(config)?)
    }

    /// Like [`Self::run_preflight`], but never executes `AgentSpec::command`, which the user may still be typing.
    fn preview_readiness(&self, config: &LaunchConfig) -> Result<Readiness> {
        self.run_preflight(config)
    }

    fn build_readiness(&self, config: &LaunchConfig, probe_result: ProbeResult) -> Result<Readiness> {
        let ProbeResult { version, account, gates, sandbox } = probe_result;
        let account = account?;
        let is_waived = config.allows_missing_sandbox
            && sandbox
                .as_ref()
                .is_err_and(|error| matches!(error.downcast_ref(), Some(AgentError::NoWindowsSandbox { .. })));
        gates.and(if is_waived { Ok(()) } else { sandbox })?;
        let capabilities = self.get_capabilities();
        let sandbox = capabilities.has_sandbox && config.sandbox.is_enabled && !is_waived;
        Ok(Readiness {
            account,
            version,
            sandbox,
            gates_enforced: capabilities.enforces_gates,
            shares_network: capabilities.shares_network,
            limitations: self.list_limitations(config),
        })
    }
}

/// What a backend guarantees. The default guarantees nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct AgentCapabilities {
    /// Every tool call, a sub-agent's included, blocks on an `AgentEvent::ToolRequest`. It is false for an agent that
    /// sends requests but itself decides which calls need one.
    pub enforces_gates: bool,
    /// The agent's commands run under `LaunchConfig::sandbox`.
    pub has_sandbox: bool,
    /// The commands have the network whatever the policy says, because they share a sandbox with the model's client.
    pub shares_network: bool,
    /// `SandboxPolicy::is_read_only` is enforced.
    pub supports_read_only: bool,
    /// [`AgentSession::queue_message`] reaches the model within the turn.
    pub supports_steering: bool,
    /// `AgentEvent::Started` carries an id for `LaunchConfig::resume_session_id`.
    pub supports_resume: bool,
    /// [`AgentSession::request_compaction`] has an effect.
    pub supports_compaction: bool,
    /// The agent reports its start and its commands, so [`AgentSession::get_idle_time`] can detect a hang.
    pub reports_activity: bool,
    /// `AgentEvent::Usage` has token counts within the turn, so a token cap can apply.
    pub reports_usage: bool,
    /// `AgentEvent::Usage` has `usd`.
    pub reports_cost: bool,
    /// `CODEX_BIN` and `CODEX_ARGS` of `loop.env` are valid as `LaunchConfig::program` and `LaunchConfig::args`.
    pub accepts_codex_arguments: bool,
    /// How long the provider retains a session's prompt cache, less a margin. Zero if that is unknown.
    pub cache_lifetime: Duration,
}

/// The result of [`AgentBackend::probe`]. `gates` and `sandbox` are `Ok` where the backend lacks the capability.
#[derive(Debug)]
pub struct ProbeResult {
    pub version: Option<String>,
    pub account: Result<Account>,
    pub gates: Result<()>,
    /// Tested only if the sandbox policy is enabled.
    pub sandbox: Result<()>,
}

/// The account that pays and the protections that were confirmed. Labels and receipts are computed from it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Readiness {
    pub account: Account,
    pub version: Option<String>,
    pub sandbox: bool,
    /// If false, only the gates that the agent opens itself apply.
    pub gates_enforced: bool,
    /// The agent's commands have the network, even if the run does not allow it.
    #[serde(default)]
    pub shares_network: bool,
    /// What the agent cannot give the run.
    #[serde(default)]
    pub limitations: Vec<Message>,
}

#[cfg(test)]
mod tests {
    use longrun_host::SandboxPolicy;

    use super::*;
    use crate::CredentialSource;

    struct FakeBackend {
        capabilities: AgentCapabilities,
        accepts_hooks: bool,
    }

    impl AgentBackend for FakeBackend {
        fn get_capabilities(&self) -> AgentCapabilities {
            self.capabilities
        }

        fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
            let account = Account::new(config, CredentialSource::Login, longrun_text::Message::verbatim("account"));
            let gates = AgentError::require_gates(config.agent.id, self.accepts_hooks);
            Ok(ProbeResult { version: None, account: Ok(account), gates, sandbox: Ok(()) })
        }

        fn start_session(&self, _config: LaunchConfig) -> Result<AgentSession> {
            panic!("run_preflight must not start a session")
        }
    }

    #[test]
    fn readiness_claims_only_what_the_capabilities_and_the_policy_allow() {
        for (enforces_gates, has_sandbox, is_enabled, expected_sandbox) in [
            (true, true, true, true),
            (true, true, false, false),
            (false, true, true, true),
            (true, false, true, false),
        ] {
            let capabilities = AgentCapabilities { enforces_gates, has_sandbox, ..AgentCapabilities::default() };
            let sandbox = SandboxPolicy { is_enabled, ..SandboxPolicy::default() };
            let config = LaunchConfig { sandbox, ..LaunchConfig::default() };
            let readiness = FakeBackend { capabilities, accepts_hooks: true }.run_preflight(&config).unwrap();
            assert_eq!((readiness.gates_enforced, readiness.sandbox), (enforces_gates, expected_sandbox));
        }
    }

    struct SandboxlessBackend(fn() -> AgentError);

    impl AgentBackend for SandboxlessBackend {
        fn get_capabilities(&self) -> AgentCapabilities {
            CodexBackend.get_capabilities()
        }

        fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
            let result = FakeBackend { capabilities: self.get_capabilities(), accepts_hooks: true }.probe(config)?;
            Ok(ProbeResult { sandbox: Err(self.0().into()), ..result })
        }

        fn start_session(&self, _config: LaunchConfig) -> Result<AgentSession> {
            panic!("run_preflight must not start a session")
        }
    }

    #[test]
    fn only_a_sandbox_that_windows_lacks_is_waived_and_only_with_consent() {
        let missing = SandboxlessBackend(|| AgentError::NoWindowsSandbox { agent: AgentId::Codex });
        let broken =
            SandboxlessBackend(|| AgentError::SandboxUnavailable { agent: AgentId::Codex, detail: String::new() });
        let sandbox = SandboxPolicy { is_enabled: true, ..SandboxPolicy::default() };
        let mut config = LaunchConfig { sandbox, ..LaunchConfig::default() };
        assert!(missing.run_preflight(&config).is_err());
        config.allows_missing_sandbox = true;
        assert!(broken.run_preflight(&config).is_err());
        let readiness = missing.run_preflight(&config).unwrap();
        config.apply_readiness(&readiness);
        assert!(!readiness.sandbox && !config.sandbox.is_enabled);
    }

    #[test]
    fn preflight_fails_if_the_probe_does_not_confirm_the_gates() {
        let backend = FakeBackend { capabilities: CodexBackend.get_capabilities(), accepts_hooks: false };
        let error = backend.run_preflight(&LaunchConfig::default()).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(AgentError::HooksRejected { .. })), "{error}");
    }
}

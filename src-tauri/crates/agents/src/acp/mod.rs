//! The backend for agents that speak version 1 of the Agent Client Protocol (ACP) on their standard streams.
//!
//! The protocol leaves the sandbox, the choice of which calls to ask about, and the meaning of usage and errors to each
//! agent. An [`AgentProfile`] holds what is known of one agent, and its capabilities follow from that.

mod connection;
mod failure;
mod launch;
mod limitations;
mod profiles;
#[cfg(unix)]
mod shell_client;
mod shell_commands;
mod shell_socket;
mod tool_call;
mod tool_calls;
mod usage_meter;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use longrun_host::find_sandbox_failure;
use longrun_model::AgentId;
use longrun_text::{Message, Result};

use self::connection::{AcpProtocol, Handshake};
use self::profiles::{AgentProfile, get_profile};
#[cfg(unix)]
pub use self::shell_client::run_shell_client_if_requested;
use crate::command::CommandBackend;
use crate::protocol::ProtocolDriver;
use crate::version::check_probed_version;
use crate::{
    AgentBackend, AgentCapabilities, AgentError, AgentEvent, AgentSession, CredentialSource, LaunchConfig, ProbeResult,
    Readiness, SessionOutcome,
};

/// On its first start an agent unpacks itself or creates its database, and it waits for the user's MCP servers.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(240);

pub(crate) struct AcpBackend(pub AgentId);

impl AcpBackend {
    fn get_profile(&self) -> &'static dyn AgentProfile {
        get_profile(self.0)
    }

    /// With a `probe_result`, the session stores its handshake there and ends without a prompt.
    fn create_session(
        &self,
        config: LaunchConfig,
        probe_result: Option<Arc<OnceLock<Handshake>>>,
    ) -> Result<AgentSession> {
        let (launch, transport) = launch::spawn_agent(self.get_profile(), &config)?;
        let protocol = AcpProtocol::start(self.get_profile(), launch, &transport, probe_result);
        Ok(AgentSession::new(ProtocolDriver::new(protocol, transport, config)))
    }

    /// Opens a session in the agent's sandbox, which is when an agent checks its credentials.
    fn perform_handshake(&self, config: &LaunchConfig) -> Result<Handshake> {
        let result = Arc::new(OnceLock::new());
        let probe_config = LaunchConfig { resume_session_id: None, log_path: None, ..config.clone() };
        let mut session = self.create_session(probe_config, Some(Arc::clone(&result)))?;
        let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
        let outcome = loop {
            match session.next_event(Duration::from_millis(100)) {
                Some(AgentEvent::Ended(outcome)) => break outcome,
                _ if Instant::now() < deadline => {}
                _ => break SessionOutcome::from_failure(format!("no response within {HANDSHAKE_TIMEOUT:?}")),
            }
        };
        let agent = self.0;
        match (result.get(), outcome) {
            (Some(handshake), _) => Ok(handshake.clone()),
            (None, SessionOutcome::AuthenticationFailed) => Err(self.get_profile().create_signed_out_error().into()),
            (None, SessionOutcome::ModelNotFound) => {
                Err(AgentError::ModelRejected { agent, model: config.model.clone().unwrap_or_default() }.into())
            }
            (None, SessionOutcome::Failed { detail, .. }) => Err(AgentError::from_handshake(agent, &detail).into()),
            (None, outcome) => {
                let detail = session.get_outage_detail().map_or_else(|| format!("{outcome:?}"), str::to_owned);
                Err(AgentError::from_handshake(agent, &detail).into())
            }
        }
    }

    /// Runs the checks that do not start the agent, and then `get_handshake`.
    fn probe_with(
        &self,
        config: &LaunchConfig,
        get_handshake: impl FnOnce(&LaunchConfig) -> Result<Handshake>,
    ) -> Result<ProbeResult> {
        let profile = self.get_profile();
        if config.credential_source == CredentialSource::Keyring {
            return Err(AgentError::KeyringUnsupported { agent: self.0 }.into());
        } else if self.0.needs_command() {
            CommandBackend.probe(config)?;
        }
        let failure = config.sandbox.requires_sandbox().then(find_sandbox_failure).flatten();
        let mut config = config.clone();
        config.credential_source = profile.select_account(&config, None).credential_source;
        let lacks_windows_sandbox = cfg!(windows) && failure.is_some() && !config.sandbox.is_read_only;
        let is_waived = lacks_windows_sandbox && config.allows_missing_sandbox;
        config.sandbox.is_enabled &= !is_waived;
        // Without a sandbox the handshake would have more rights than the user allowed.
        let handshake = if failure.is_some() && !is_waived {
            profile.find_program(&config).map(|_| Handshake::default())
        } else {
            get_handshake(&config)
        };
        let (handshake, account) = match handshake {
            Ok(handshake) => {
                let account = profile.select_account(&config, handshake.model.as_deref());
                (handshake, Ok(account))
            }
            Err(error) if matches!(error.downcast_ref(), Some(AgentError::SignedOut { .. })) => {
                (Handshake::default(), Err(error))
            }
            Err(error) => return Err(error),
        };
        let sandbox = if lacks_windows_sandbox {
            Err(AgentError::NoWindowsSandbox { agent: self.0 }.into())
        } else {
            AgentError::require_sandbox(self.0, failure.map(str::to_owned))
        };
        Ok(ProbeResult { version: handshake.version, account, gates: profile.check_gates(), sandbox })
    }
}

impl AgentBackend for AcpBackend {
    fn get_capabilities(&self) -> AgentCapabilities {
        let profile = self.get_profile();
        AgentCapabilities {
            enforces_gates: profile.delegates_shell(),
            has_sandbox: true,
            shares_network: !profile.delegates_shell(),
            supports_read_only: true,
            supports_steering: profile.delegates_shell(),
            supports_resume: true,
            reports_activity: true,
            reports_usage: !self.0.needs_command(),
            reports_cost: self.0 == AgentId::Opencode,
            ..AgentCapabilities::default()
        }
    }

    fn list_limitations(&self, config: &LaunchConfig) -> Vec<Message> {
        limitations::list_limitations(self.get_capabilities(), self.get_profile(), config)
    }

    fn get_key_variables(&self) -> &'static [&'static str] {
        self.get_profile().get_key_variables()
    }

    fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
        let result = self.probe_with(config, |config| self.perform_handshake(config));
        match self.get_profile().get_package() {
            Some(package) => check_probed_version(config, result, package.minimum_version, package.name),
            None => result,
        }
    }

    fn preview_readiness(&self, config: &LaunchConfig) -> Result<Readiness> {
        if self.0.needs_command() {
            self.build_readiness(config, self.probe_with(config, |_| Ok(Handshake::default()))?)
        } else {
            self.run_preflight(config)
        }
    }

    fn start_session(&self, config: LaunchConfig) -> Result<AgentSession> {
        self.get_profile().check_gates()?;
        self.create_session(config, None)
    }
}

//! Claude Code, through its stream-json control protocol. Hooks are callbacks on the same pipes, so no command in the
//! sandbox has a way to answer one.

mod connection;
mod credentials;
mod failure;
mod launch;
mod placeholders;
mod probe;
mod quota;
mod repository;
mod tool_calls;
mod usage_meter;

use std::time::Duration;

use longrun_host::process::OutputLog;
use longrun_text::Result;

use self::connection::ClaudeProtocol;
use crate::protocol::ProtocolDriver;
use crate::version::check_probed_version;
use crate::{AgentBackend, AgentCapabilities, AgentSession, LaunchConfig, ProbeResult};

pub(crate) use placeholders::remove_placeholders;

const NPM_PACKAGE: &str = "@anthropic-ai/claude-code";
/// Version 2.1.325 does not report whether its sandbox is enabled.
const MIN_VERSION: &str = "2.1.345";

pub(crate) struct ClaudeBackend;

impl AgentBackend for ClaudeBackend {
    fn get_capabilities(&self) -> AgentCapabilities {
        AgentCapabilities {
            enforces_gates: true,
            has_sandbox: true,
            shares_network: false,
            supports_read_only: true,
            supports_steering: true,
            supports_resume: true,
            supports_compaction: true,
            reports_activity: true,
            reports_usage: true,
            reports_cost: true,
            accepts_codex_arguments: false,
            cache_lifetime: Duration::from_mins(55),
        }
    }

    fn get_key_variables(&self) -> &'static [&'static str] {
        &[credentials::AUTH_TOKEN_VARIABLE, credentials::API_KEY_VARIABLE]
    }

    fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
        check_probed_version(config, probe::probe_agent(config), MIN_VERSION, NPM_PACKAGE)
    }

    fn start_session(&self, config: LaunchConfig) -> Result<AgentSession> {
        let (launch, transport) = launch::spawn_agent(&config, OutputLog::open(config.log_path.as_deref())?)?;
        let protocol = ClaudeProtocol::new(launch);
        Ok(AgentSession::new(ProtocolDriver::new(protocol, transport, config)))
    }
}

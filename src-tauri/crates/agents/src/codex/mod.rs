//! Codex, through `codex app-server`: JSON-RPC on its standard streams, and a hook for the gates.

mod args;
mod connection;
mod credentials;
mod failure;
mod hook_channel;
mod launch;
mod probe;
mod quota;
mod rpc;
mod tool_calls;

use std::time::Duration;

use longrun_host::process::OutputLog;
use longrun_text::Result;

use self::connection::CodexProtocol;
use self::launch::Launch;
use crate::protocol::ProtocolDriver;
use crate::version::check_probed_version;
use crate::{AgentBackend, AgentCapabilities, AgentSession, LaunchConfig, ProbeResult};

pub use hook_channel::{GATE_HOOK_SUBCOMMAND, HookResponse, run_gate_hook};

const NPM_PACKAGE: &str = "@openai/codex";
/// The hook of 0.160 reports the session's directory for a command that runs in another, so a gate would mislead.
const MIN_VERSION: &str = "0.166.0";

pub(crate) struct CodexBackend;

impl AgentBackend for CodexBackend {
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
            reports_cost: false,
            accepts_codex_arguments: true,
            cache_lifetime: Duration::from_mins(25),
        }
    }

    fn get_key_variables(&self) -> &'static [&'static str] {
        &["CODEX_API_KEY", credentials::API_KEY_VARIABLE]
    }

    fn probe(&self, config: &LaunchConfig) -> Result<ProbeResult> {
        check_probed_version(config, probe::probe_agent(config), MIN_VERSION, NPM_PACKAGE)
    }

    fn start_session(&self, mut config: LaunchConfig) -> Result<AgentSession> {
        let log = OutputLog::open(config.log_path.as_deref())?;
        let (launch, transport) = Launch::spawn_agent(&mut config, log)?;
        let protocol = CodexProtocol::new(launch);
        Ok(AgentSession::new(ProtocolDriver::new(protocol, transport, config)))
    }
}

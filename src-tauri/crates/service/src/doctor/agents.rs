//! Diagnoses an agent: its installation, account, sandbox, gate enforcement and interactive hooks.

use longrun_agents::{Account, LaunchConfig, ProbeResult, get_backend};
use longrun_host::SandboxPolicy;
use longrun_model::AgentId;
use longrun_text::{AtPath, Message, Result, msg};

use super::diagnosis::{Diagnosis, Health};
use super::error::DoctorError;
use crate::Service;
use crate::interactive::setup::get_setup_status;

pub(super) fn diagnose_agent(service: &Service, agent: AgentId) -> Vec<Diagnosis> {
    let name = agent.get_display_name();
    let create = |id_suffix: &str, title, result| {
        Diagnosis::from_result(&format!("{}{id_suffix}", agent.as_str()), title, result, Health::Limited)
    };
    let ProbeResult { version, account, gates, sandbox } = match probe_agent(service, agent) {
        Ok(result) => result,
        Err(error) => return vec![create("", Message::verbatim(name), Err(error))],
    };
    let mut diagnoses = vec![
        create("", Message::verbatim(name), Ok(msg!("doctor-version", version = version.unwrap_or_default()))),
        create("-login", msg!("doctor-login", agent = name), account.map(describe_account)),
    ];
    let capabilities = get_backend(agent).get_capabilities();
    if capabilities.has_sandbox {
        let result = sandbox.map(|()| msg!("doctor-sandbox-starts"));
        diagnoses.push(create("-sandbox", msg!("doctor-sandbox", agent = name), result));
    }
    if capabilities.enforces_gates {
        diagnoses.push(create("-gates", msg!("doctor-gates", agent = name), gates.map(|()| msg!("doctor-gates-hold"))));
    }
    if AgentId::NATIVE.contains(&agent) {
        diagnoses.push(create("-hooks", msg!("doctor-hooks", agent = name), check_interactive_hooks(service, agent)));
    }
    diagnoses
}

/// Starts the agent in an empty directory, so that it loads no project's settings.
fn probe_agent(service: &Service, agent: AgentId) -> Result<ProbeResult> {
    let directory = tempfile::tempdir().at(std::env::temp_dir())?;
    get_backend(agent).probe(&LaunchConfig {
        agent: agent.into(),
        working_directory: directory.path().to_owned(),
        sandbox: SandboxPolicy {
            is_enabled: true,
            hidden_paths: vec![service.dirs.data.clone()],
            ..SandboxPolicy::default()
        },
        state_directory: service.dirs.data.join("doctor"),
        hook_program: service.program.clone(),
        ..LaunchConfig::default()
    })
}

fn describe_account(account: Account) -> Message {
    match account.withheld_variables.as_slice() {
        [] => account.description,
        names => msg!("doctor-withheld", account = account.description, variables = names.join(", ")),
    }
}

/// Only interactive sessions need these hooks: a runner passes its own to the agent.
fn check_interactive_hooks(service: &Service, agent: AgentId) -> Result<Message> {
    let is_installed = get_setup_status(&service.dirs).iter().any(|status| status.agent == agent && status.hooks);
    if is_installed { Ok(msg!("doctor-hooks-installed")) } else { Err(DoctorError::HooksNotInstalled.into()) }
}

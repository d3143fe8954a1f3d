//! Runs every diagnosis, with the agents' in parallel.

use longrun_host::{Dirs, which};
use longrun_model::AgentId;
use longrun_text::Result;

use super::agents::diagnose_agent;
use super::diagnosis::Diagnosis;
use super::ledger::diagnose_ledger;
use super::machine::{diagnose_optional_dependencies, diagnose_required_dependencies};
use crate::Service;

/// Starts each installed agent once, so it takes a few seconds.
///
/// If `service` could not be opened, that is one diagnosis, and the others use an empty ledger.
pub fn diagnose(dirs: &Dirs, service: Result<&Service>) -> Result<Vec<Diagnosis>> {
    let ledger_diagnosis = diagnose_ledger(dirs, service.clone().map(drop));
    let mut diagnoses = match service {
        Ok(service) => diagnose_dependencies(service),
        Err(_) => {
            let directory = tempfile::tempdir()?;
            diagnose_dependencies(&Service::open_with_ledger_in(dirs.clone(), directory.path())?)
        }
    };
    let index = diagnoses.iter().position(|diagnosis| diagnosis.id == "data").map_or(0, |index| index + 1);
    diagnoses.insert(index, ledger_diagnosis);
    Ok(diagnoses)
}

fn diagnose_dependencies(service: &Service) -> Vec<Diagnosis> {
    std::thread::scope(|scope| {
        // The other agents are optional, so one that is missing is no finding.
        let is_diagnosed = |agent: &AgentId| AgentId::NATIVE.contains(agent) || which(agent.as_str()).is_some();
        let agents = AgentId::NAMED.into_iter().filter(is_diagnosed);
        let agent_threads: Vec<_> = agents.map(|agent| scope.spawn(move || diagnose_agent(service, agent))).collect();
        let mut diagnoses = diagnose_required_dependencies(service);
        let optional_diagnoses = diagnose_optional_dependencies();
        for thread in agent_threads {
            diagnoses.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        diagnoses.extend(optional_diagnoses);
        diagnoses
    })
}

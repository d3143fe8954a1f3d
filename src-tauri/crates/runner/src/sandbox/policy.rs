//! [`PolicyBuilder`]: derives the sandbox policies of an agent and of its checks from one goal and its options.

use std::path::{Path, PathBuf};

use longrun_agents::get_backend;
use longrun_goal::{Goal, SandboxGrant};
use longrun_host::{Dirs, SandboxError, SandboxPolicy, find_sandbox_failure, list_build_caches, list_credential_paths};
use longrun_model::Options;
use longrun_store::{Ledger, TokenSource};
use longrun_text::Result;

use crate::error::StartError;

pub(crate) const WORKSPACES_DIRECTORY_NAME: &str = "longrun-workspaces";
/// On Linux, the relay of a passed port has no capability to listen below this.
const MIN_RELAYED_PORT: u16 = 1024;

pub struct PolicyBuilder<'a> {
    pub dirs: &'a Dirs,
    pub ledger: &'a Ledger,
    /// The `longrun` program, at a path that no mount covers.
    pub program: PathBuf,
    /// The project in the user's checkout.
    pub project: &'a Path,
    pub goal: &'a Goal,
    /// Merged over the goal's.
    pub options: &'a Options,
}

impl PolicyBuilder<'_> {
    /// Adds the agent's restrictions to `base`, which has the mounts and the paths of a copy.
    pub fn build_agent_policy(&self, base: SandboxPolicy) -> SandboxPolicy {
        let mut policy = SandboxPolicy {
            is_enabled: self.options.is_sandbox_enabled(),
            allows_network: self.options.is_network_enabled(),
            ..base
        };
        policy.writable_paths.extend(list_build_caches(&self.dirs.home, self.project));
        policy.hidden_paths.extend(list_private_directories(self.dirs));
        policy.hidden_paths.extend(self.list_forge_token_paths());
        policy.protected_paths.push(self.project.to_owned());
        for grant in self.goal.list_sandbox_grants() {
            match grant {
                SandboxGrant::Port(port) => policy.passed_ports.push(port),
                SandboxGrant::Path { path, is_writable } => {
                    policy.writable_paths.extend(is_writable.then(|| self.resolve_path(&path)));
                    policy.passed_sockets.push(self.resolve_path(&path));
                }
                SandboxGrant::Variable(name) => policy.passed_variables.push(name),
                SandboxGrant::Invalid(_) => {}
            }
        }
        policy
    }

    /// Adds the restrictions of checks to `base`: the agent's, and no credentials.
    pub fn build_check_policy(&self, base: SandboxPolicy) -> Result<SandboxPolicy> {
        if !self.is_agent_sandboxed() || (self.is_accepted()? && find_sandbox_failure().is_some()) {
            return Ok(base);
        }
        let mut policy = SandboxPolicy { init_program: Some(self.program.clone()), ..self.build_agent_policy(base) };
        policy.hidden_paths.extend(list_credential_paths(self.dirs));
        for grant in self.goal.list_sandbox_grants() {
            if let SandboxGrant::Path { path, .. } = grant {
                policy.readable_paths.push(self.resolve_path(&path));
            }
        }
        Ok(policy)
    }

    /// Returns an error if the checks need a sandbox that this system lacks, unless the user has accepted that.
    pub fn find_sandbox_error(&self) -> Result<Option<SandboxError>> {
        let is_required = self.is_agent_sandboxed() && !self.is_accepted()?;
        let failure = is_required.then(find_sandbox_failure).flatten();
        Ok(failure.map(|cause| SandboxError::Unavailable { cause: cause.to_owned() }))
    }

    /// An agent that the options do not name is a default one or the user's own session, and counts as sandboxed.
    fn is_agent_sandboxed(&self) -> bool {
        let has_sandbox = |agent| get_backend(agent).get_capabilities().has_sandbox;
        self.options.is_sandbox_enabled()
            && (self.options.agent.as_ref().is_none_or(|agent| has_sandbox(agent.id))
                || self.options.fallback_agent.is_some_and(has_sandbox))
    }

    /// Returns the directories of `gh`, which can hold its token in a file, if a forge uses that token.
    fn list_forge_token_paths(&self) -> Vec<PathBuf> {
        let forges = self.ledger.list_forges();
        if forges.is_ok_and(|forges| forges.iter().all(|forge| forge.token_source != TokenSource::Gh)) {
            return Vec::new();
        }
        let default_paths = list_credential_paths(self.dirs).into_iter().filter(|path| path.ends_with("gh"));
        default_paths
            .chain(std::env::var_os("GH_CONFIG_DIR").map(PathBuf::from).filter(|path| path.is_absolute()))
            .collect()
    }

    fn is_accepted(&self) -> Result<bool> {
        Ok(self.ledger.get_settings()?.unsandboxed_checks)
    }

    fn resolve_path(&self, path: &str) -> PathBuf {
        self.project.join(self.dirs.expand_home(Path::new(path)))
    }
}

/// Returns the data directory and those that hold the workspaces of all runs, the last of them for format 1.
pub fn list_private_directories(dirs: &Dirs) -> Vec<PathBuf> {
    let data = &dirs.data;
    vec![data.clone(), data.with_file_name(WORKSPACES_DIRECTORY_NAME), data.with_file_name("longrun-worktrees")]
}

pub fn validate_grants(goal: &Goal, options: &Options) -> Result<(), StartError> {
    let relays_ports = cfg!(target_os = "linux") && !options.is_network_enabled();
    goal.list_sandbox_grants().into_iter().try_for_each(|grant| match grant {
        SandboxGrant::Invalid(text) => Err(StartError::InvalidSandboxGrant { text }),
        SandboxGrant::Port(port) if relays_ports && port < MIN_RELAYED_PORT => Err(StartError::PrivilegedPort { port }),
        _ => Ok(()),
    })
}

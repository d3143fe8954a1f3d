//! Keeps a run on the tools and the account that it was started with, whichever process resumes it.
//!
//! It stores the variables that locate tools and agents' settings. It never stores a secret, nor a base URL, which
//! must not be restored without its key. Of those it stores the names, to detect that another account would pay.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::PathBuf;

use longrun_agents::Account;
use longrun_host::{fs, is_secret_variable, merge_search_paths};
use longrun_model::{AgentId, AgentSpec, Options, Run};
use longrun_text::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::config::ResolvedConfig;
use crate::error::StartError;
use crate::installation::Installation;
use crate::preflight::PreflightResult;

/// The endings of the names of variables such as `PYTHONPATH`, `JAVA_HOME`, `CLAUDE_CONFIG_DIR` and `AWS_PROFILE`.
const RESTORED_SUFFIXES: [&str; 10] =
    ["PATH", "_HOME", "ROOT", "_DIR", "_PREFIX", "VIRTUAL_ENV", "_VERSION", "_TOOLCHAIN", "_PROFILE", "_REGION"];
/// Selects Bedrock, Vertex or Foundry.
const CLOUD_PROVIDER_PREFIX: &str = "CLAUDE_CODE_USE_";
/// These describe the session or the calling program, and not the user's tools.
const EXCLUDED_PREFIXES: [&str; 7] = ["XDG_", "LONGRUN_", "GIT_", "VSCODE_", "TERM", "CLAUDE_PROJECT", "CLAUDE_PLUGIN"];
/// The beginnings of the names of variables that can select an agent's account.
const ACCOUNT_PREFIXES: &str = "ANTHROPIC_ CLAUDE_CODE_OAUTH CLAUDE_CODE_USE_ CLAUDE_CONFIG_DIR CODEX_ OPENAI_ \
    GEMINI_ GOOGLE_ COPILOT_ OPENCODE_ LONGRUN_TRUSTED_GATEWAYS";

type Variables = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct StoredEnvironment {
    variables: Variables,
    account_variable_names: BTreeSet<String>,
    agent: AgentSpec,
    uses_api_key: bool,
    account: Account,
    #[serde(default)]
    fallback: Option<(AgentId, Account)>,
}

/// Stores this process's environment as that of `run`, with the accounts that `preflight` found in it.
pub fn save_environment(
    installation: &Installation,
    run: &Run,
    config: &ResolvedConfig,
    preflight: &PreflightResult,
) -> Result<()> {
    let mut variables = read_variables();
    let account_variable_names = list_account_variable_names(variables.keys());
    variables.retain(|name, _| is_restored_variable(name));
    let environment = StoredEnvironment {
        variables,
        account_variable_names,
        agent: config.agent.clone(),
        uses_api_key: config.options.api_key == Some(true),
        account: preflight.worker.account.clone(),
        fallback: config.options.fallback_agent.zip(preflight.fallback.clone().map(|readiness| readiness.account)),
    };
    fs::create_private_directory(&installation.get_data_directory(run))?;
    fs::write(&get_path(installation, run), serde_json::to_vec(&environment).map_err(Error::internal)?)
}

/// Returns the variables that a runner which this process starts needs in order to have the environment of `run`.
///
/// Fails if the agent would then be paid from another account, because a key or a base URL is missing or new here.
pub fn load_environment_changes(
    installation: &Installation,
    run: &Run,
    options: &Options,
) -> Result<Vec<(String, String)>> {
    let text = fs::read_optional(&get_path(installation, run))?.unwrap_or_default();
    let Ok(stored) = serde_json::from_str::<StoredEnvironment>(&text) else { return Ok(Vec::new()) };
    let current_variables = read_variables();
    let changes = compute_changes(&stored.variables, &current_variables);
    let names = list_account_variable_names(current_variables.keys().chain(stored.variables.keys()));
    if names == stored.account_variable_names {
        return Ok(changes);
    }
    let config = ResolvedConfig::load(installation, run, options.clone())?;
    let is_same_agent = config.options.agent.as_ref().is_none_or(|agent| *agent == stored.agent);
    let is_same_worker = is_same_agent && stored.uses_api_key == (config.options.api_key == Some(true));
    let worker = is_same_worker.then_some((stored.agent, stored.account));
    let fallback = stored.fallback.filter(|(agent, _)| config.options.fallback_agent == Some(*agent));
    for (agent, stored_account) in worker.into_iter().chain(fallback.map(|(agent, account)| (agent.into(), account))) {
        let mut launch = config.build_launch_config(installation, run, &agent);
        launch.env.splice(0..0, changes.iter().cloned());
        // An agent that cannot start at all is reported by the preflight.
        if let Ok(account) = launch.get_backend().probe(&launch).and_then(|result| result.account)
            && account.description != stored_account.description
        {
            let names: Vec<_> = names.symmetric_difference(&stored.account_variable_names).cloned().collect();
            return Err(StartError::AccountChanged {
                previous: Box::new(stored_account.description),
                current: Box::new(account.description),
                variable_names: names.join(", "),
            }
            .into());
        }
    }
    Ok(changes)
}

fn get_path(installation: &Installation, run: &Run) -> PathBuf {
    installation.get_data_directory(run).join("environment.json")
}

/// Returns the variables of this process that are valid Unicode and not empty.
fn read_variables() -> Variables {
    let variables = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let normalize_name = |name: String| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
    variables.filter(|(_, value)| !value.is_empty()).map(|(name, value)| (normalize_name(name), value)).collect()
}

fn is_restored_variable(name: &str) -> bool {
    (RESTORED_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) || name.starts_with(CLOUD_PROVIDER_PREFIX))
        && !EXCLUDED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && !is_secret_variable(name)
}

fn list_account_variable_names<'a>(names: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    names.filter(|name| ACCOUNT_PREFIXES.split_whitespace().any(|prefix| name.starts_with(prefix))).cloned().collect()
}

/// The stored `PATH` is extended with the current one, so that a tool which was installed since is found too.
fn compute_changes(stored: &Variables, current: &Variables) -> Vec<(String, String)> {
    let compute_change = |(name, stored_value): (&String, &String)| {
        let value = match current.get(name) {
            Some(current_value) if name == "PATH" => merge_search_paths(stored_value, current_value),
            _ => stored_value.clone(),
        };
        (current.get(name) != Some(&value)).then(|| (name.clone(), value))
    };
    stored.iter().filter_map(compute_change).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_locations_of_tools_and_settings_are_restored() {
        for name in ["PATH", "JAVA_HOME", "GOROOT", "VIRTUAL_ENV", "CODEX_HOME", "CLAUDE_CODE_USE_BEDROCK"] {
            assert!(is_restored_variable(name), "{name}");
        }
        for name in ["HOME", "XDG_RUNTIME_DIR", "GIT_DIR", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "SSH_KEY_PATH"] {
            assert!(!is_restored_variable(name), "{name}");
        }
    }
}

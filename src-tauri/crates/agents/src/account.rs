//! The account that pays for an agent, and the API keys that can select it.

use std::process::Command;

use longrun_host::secrets;
use longrun_model::AgentId;
use longrun_text::{Message, Result, msg};
use serde::{Deserialize, Serialize};

use crate::{AgentError, LaunchConfig};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum CredentialSource {
    /// The agent's own login or settings. Its key variables are removed from its environment.
    #[default]
    Login,
    /// A key variable, because the agent has no other credential for its host.
    Environment,
    /// The key that the user stored with `longrun key set`.
    Keyring,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Account {
    pub credential_source: CredentialSource,
    pub description: Message,
    /// The key variables that are set and are not passed to the agent.
    pub withheld_variables: Vec<String>,
    /// Whether a subscription pays, so that a cost in dollars is only an API equivalent.
    #[serde(default)]
    pub is_subscription: bool,
}

impl Account {
    pub(crate) fn new(config: &LaunchConfig, credential_source: CredentialSource, description: Message) -> Self {
        let set_variables = list_environment_keys(config).map(|(name, _)| name.to_owned());
        let withheld_variables = set_variables.filter(|_| credential_source != CredentialSource::Environment).collect();
        Self { credential_source, description, withheld_variables, is_subscription: false }
    }

    /// Returns the account of an agent that has no login. Without a key, the error recommends `login_command`.
    pub(crate) fn from_environment(config: &LaunchConfig, login_command: &'static str) -> Result<Self> {
        let first_key = list_environment_keys(config).next();
        let (variable, _) = first_key.ok_or(AgentError::SignedOut { agent: config.agent.id, login_command })?;
        Ok(Self::new(config, CredentialSource::Environment, msg!("agent-account-variable", variable = variable)))
    }

    pub(crate) fn from_keyring(config: &LaunchConfig) -> Result<Self> {
        read_keyring_key(config.agent.id)?;
        Ok(Self::new(config, CredentialSource::Keyring, msg!("agent-account-keyring")))
    }
}

/// Returns the name under which the keyring stores the API key of `agent`.
pub fn get_keyring_entry_name(agent: AgentId) -> String {
    format!("api-key-{agent}")
}

pub(crate) fn read_keyring_key(agent: AgentId) -> Result<String> {
    Ok(secrets::read_secret(&get_keyring_entry_name(agent))?.ok_or(AgentError::KeyringKeyMissing { agent })?)
}

/// Lists the agent's key variables that are set, with their values, in descending precedence.
pub(crate) fn list_environment_keys(config: &LaunchConfig) -> impl Iterator<Item = (&'static str, String)> {
    config.get_backend().get_key_variables().iter().filter_map(|&name| Some((name, config.get_variable(name)?)))
}

pub(crate) fn remove_key_variables(command: &mut Command, config: &LaunchConfig) {
    for name in config.get_backend().get_key_variables() {
        command.env_remove(name);
    }
}

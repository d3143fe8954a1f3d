//! Selects the credential that Claude Code sends, from its environment and its settings files. No process is started.

use std::path::{Path, PathBuf};
use std::process::Command;

use longrun_text::Result;
use serde_json::Value;

use super::repository::RepositoryLayout;
use crate::account::{list_environment_keys, read_keyring_key, remove_key_variables};
use crate::gateway::{Gateway, is_vendor_key};
use crate::{Account, CredentialSource, LaunchConfig};

pub const AUTH_TOKEN_VARIABLE: &str = "ANTHROPIC_AUTH_TOKEN";
pub const API_KEY_VARIABLE: &str = "ANTHROPIC_API_KEY";
const BASE_URL_VARIABLE: &str = "ANTHROPIC_BASE_URL";
/// With one of these set, Claude Code ignores `ANTHROPIC_BASE_URL` and its login.
const CLOUD_PROVIDER_VARIABLES: [&str; 3] =
    ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
const MANAGED_SETTINGS_DIRECTORY: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

pub struct CredentialSettings<'a> {
    config: &'a LaunchConfig,
    /// The settings files, in descending precedence. The `env` object of each overrides the process environment.
    layers: Vec<Value>,
}

impl<'a> CredentialSettings<'a> {
    pub fn read(config: &'a LaunchConfig) -> Self {
        let read_layer = |path: PathBuf| serde_json::from_str(&longrun_host::fs::read_text(&path).ok()?).ok();
        Self { config, layers: list_settings_paths(config).into_iter().filter_map(read_layer).collect() }
    }

    pub fn find_gateway(&self) -> Option<Gateway> {
        let is_enabled = |value: String| matches!(value.to_lowercase().trim(), "1" | "true" | "yes" | "on");
        if CLOUD_PROVIDER_VARIABLES.iter().any(|name| self.get_variable(name).is_some_and(is_enabled)) {
            return None;
        }
        let gateway = Gateway::from_base_url(self.config, &self.get_variable(BASE_URL_VARIABLE)?, &["anthropic.com"])?;
        Some(gateway.trust_local_proxy(self.config, self.has_key_in_settings()))
    }

    /// Selects the key for an untrusted `gateway`. Fails if Claude Code would fall back to its login.
    pub fn select_gateway_account(&self, gateway: &Gateway) -> Result<Account> {
        let key_variable = self.list_gateway_keys().first().map(|(name, _)| *name);
        let credential_source = match (self.config.credential_source, key_variable) {
            (CredentialSource::Keyring, _) => CredentialSource::Keyring,
            (_, Some(_)) => CredentialSource::Environment,
            (_, None) => CredentialSource::Login,
        };
        self.require_gateway_key(gateway, credential_source)?;
        Ok(gateway.create_account(self.config, credential_source, key_variable.unwrap_or_default()))
    }

    /// Leaves in the environment of `command` only the credential that `config` selects.
    pub fn apply(&self, command: &mut Command) -> Result<()> {
        let credential_source = self.config.credential_source;
        if credential_source != CredentialSource::Environment {
            remove_key_variables(command, self.config);
        }
        if credential_source == CredentialSource::Keyring {
            command.env(API_KEY_VARIABLE, read_keyring_key(self.config.agent.id)?);
        }
        if let Some(gateway) = self.find_gateway().filter(|gateway| !gateway.is_trusted) {
            self.require_gateway_key(&gateway, credential_source)?;
            command.env_remove("CLAUDE_CODE_OAUTH_TOKEN");
            if credential_source == CredentialSource::Environment {
                // With both variables set, Claude Code sends both headers.
                remove_key_variables(command, self.config);
                command.envs(self.list_gateway_keys());
            }
        }
        Ok(())
    }

    fn require_gateway_key(&self, gateway: &Gateway, credential_source: CredentialSource) -> Result<()> {
        let has_selected_key = match credential_source {
            CredentialSource::Keyring => {
                gateway.read_keyring_key(self.config)?;
                self.get_override(API_KEY_VARIABLE).is_none()
            }
            CredentialSource::Environment => !self.list_gateway_keys().is_empty(),
            CredentialSource::Login => false,
        };
        let has_key = has_selected_key || self.has_key_in_settings();
        if has_key { Ok(()) } else { Err(gateway.create_missing_key_error(self.config, AUTH_TOKEN_VARIABLE).into()) }
    }

    fn has_key_in_settings(&self) -> bool {
        let key_helper = self.layers.iter().find_map(|layer| layer["apiKeyHelper"].as_str()).map(str::to_owned);
        let values = [self.get_override(AUTH_TOKEN_VARIABLE), self.get_override(API_KEY_VARIABLE), key_helper];
        values.iter().flatten().any(|value| !value.is_empty())
    }

    /// Lists the keys in the process environment that belong to the gateway, in descending precedence.
    fn list_gateway_keys(&self) -> Vec<(&'static str, String)> {
        let has_token_in_settings = self.get_override(AUTH_TOKEN_VARIABLE).is_some_and(|token| !token.is_empty());
        let is_effective = |name| !has_token_in_settings && self.get_override(name).is_none();
        let keys = list_environment_keys(self.config).filter(|(name, _)| is_effective(*name));
        let (vendor_keys, gateway_keys): (Vec<_>, Vec<_>) = keys.partition(|(_, key)| is_vendor_key(key));
        // A base URL whose only key is the vendor's, in the same environment, is a proxy that the user set up for it.
        let is_proxy =
            gateway_keys.is_empty() && !self.has_key_in_settings() && self.get_override(BASE_URL_VARIABLE).is_none();
        if is_proxy { vendor_keys } else { gateway_keys }
    }

    fn get_override(&self, name: &str) -> Option<String> {
        let value = self.layers.iter().find_map(|layer| layer["env"].get(name))?;
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn get_variable(&self, name: &str) -> Option<String> {
        self.get_override(name).or_else(|| self.config.get_variable(name)).filter(|value| !value.is_empty())
    }
}

/// Lists the settings files in descending precedence, whether or not they exist.
fn list_settings_paths(config: &LaunchConfig) -> Vec<PathBuf> {
    let managed_directory = Path::new(MANAGED_SETTINGS_DIRECTORY);
    let drop_ins = std::fs::read_dir(managed_directory.join("managed-settings.d")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = drop_ins.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort_by(|left, right| right.cmp(left));
    paths.push(managed_directory.join("managed-settings.json"));
    // A subdirectory and a linked worktree share the local settings of the main checkout.
    let repository = RepositoryLayout::discover(&config.working_directory);
    let local_directories = [repository.common_directory.join(".."), repository.root, config.working_directory.clone()];
    paths.extend(local_directories.map(|directory| directory.join(".claude/settings.local.json")));
    paths.push(config.working_directory.join(".claude/settings.json"));

    let home_directory = config.get_variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from);
    let home_directory = home_directory.or_else(std::env::home_dir).unwrap_or_default();
    paths.extend(match config.get_variable("CLAUDE_CONFIG_DIR").map(PathBuf::from) {
        Some(directory) => [directory.join("settings.json"), directory.join(".claude.json")],
        None => [home_directory.join(".claude/settings.json"), home_directory.join(".claude.json")],
    });
    paths
}

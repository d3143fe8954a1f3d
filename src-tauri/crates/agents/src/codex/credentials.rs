//! Selects the credential that Codex sends.
//!
//! `codex app-server` sends its login to the configured base URLs as soon as it starts. So its settings are read first,
//! by a process that has no login.

use std::process::Command;

use longrun_host::process::OutputLog;
use longrun_text::{Result, msg};
use serde_json::{Value, json};

use super::args::{CodexArgs, to_toml};
use super::rpc::{call_method, complete_handshake, send_initialize, wait_for_result};
use crate::account::{list_environment_keys, read_keyring_key, remove_key_variables};
use crate::gateway::{Gateway, is_vendor_key};
use crate::transport::{JsonLinesTransport, run_query};
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

const VENDOR_DOMAINS: [&str; 2] = ["openai.com", "chatgpt.com"];
pub const API_KEY_VARIABLE: &str = "OPENAI_API_KEY";
/// The OpenAI SDKs send `OPENAI_API_KEY` to this URL. Codex 0.177 ignores it.
const BASE_URL_VARIABLE: &str = "OPENAI_BASE_URL";
const NO_STORED_LOGIN: &str = "cli_auth_credentials_store=\"ephemeral\"";
/// How `codex login status` reports an API key: in 0.177, and in earlier versions.
const API_KEY_STATUS_PREFIXES: [&str; 2] = ["API key configured", "Logged in using an API key"];
const LOGIN_COMMAND: &str = "codex login";

/// The configuration of Codex, as far as it decides which host receives which credential.
pub struct CredentialSettings {
    /// The `--profile` file, which applies to the thread, and then the configuration of the process.
    layers: [Value; 2],
    /// The first untrusted gateway to which the process or the thread would send its OpenAI credential.
    untrusted_gateway: Option<Gateway>,
    /// The stored login is an API key. It is determined only where a gateway would receive it.
    has_stored_key: bool,
}

impl CredentialSettings {
    pub fn read(config: &LaunchConfig, args: &CodexArgs) -> Result<Self> {
        let mut command = create_keyless_command(config)?;
        command.arg("app-server").args(&args.flags).args(["-c", NO_STORED_LOGIN]);
        let mut transport = JsonLinesTransport::spawn(command, OutputLog::default())?;
        send_initialize(&transport);
        let initialize_result = wait_for_result(&mut transport, "initialize")?;
        let profile = complete_handshake(&transport, &initialize_result, args)?;
        let params = json!({ "cwd": config.working_directory });
        let process_settings = call_method(&mut transport, "config/read", params)?["config"].take();
        transport.close();

        let layers = [profile, process_settings];
        let base_urls = [&layers[..], &layers[1..]]
            .into_iter()
            .flat_map(|layers| [Provider::new(layers).get_openai_auth_url(), find_string(layers, "chatgpt_base_url")]);
        let mut gateways: Vec<_> =
            base_urls.flatten().filter_map(|url| Gateway::from_base_url(config, url, &VENDOR_DOMAINS)).collect();
        gateways.retain(|gateway| !gateway.is_trusted);
        let has_stored_key = !gateways.is_empty() && has_api_key_login(config, args)?;
        let has_own_key = has_stored_key || Provider::new(&layers).has_own_credential();
        let mut gateways = gateways.into_iter().map(|gateway| gateway.trust_local_proxy(config, has_own_key));
        let untrusted_gateway = gateways.find(|gateway| !gateway.is_trusted);
        Ok(Self { layers, untrusted_gateway, has_stored_key })
    }

    /// Leaves to `command` only the credential that `config` selects. Returns the key to sign in with, if any.
    pub fn apply(&self, config: &LaunchConfig, command: &mut Command) -> Result<Option<String>> {
        let key = match (config.credential_source, &self.untrusted_gateway) {
            (CredentialSource::Keyring, Some(gateway)) => Some(gateway.read_keyring_key(config)?),
            (CredentialSource::Keyring, None) => Some(read_keyring_key(config.agent.id)?),
            (CredentialSource::Environment, Some(gateway)) => Some(select_gateway_key(config, gateway)?.1),
            (CredentialSource::Environment, None) => list_environment_keys(config).next().map(|(_, key)| key),
            (CredentialSource::Login, _) => None,
        };
        if config.credential_source != CredentialSource::Environment {
            remove_key_variables(command, config);
            command.env_remove(BASE_URL_VARIABLE);
        } else if let Some(base_url) = self.get_environment_base_url(config) {
            command.arg("-c").arg(format!("openai_base_url={}", to_toml(&json!(base_url))));
        }
        if key.is_some() || (self.untrusted_gateway.is_some() && !self.has_stored_key) {
            command.args(["-c", NO_STORED_LOGIN]);
        }
        Ok(key)
    }

    /// Whether the stored login pays, so that its quotas apply to the session.
    pub fn uses_login(&self, config: &LaunchConfig) -> bool {
        config.credential_source == CredentialSource::Login && !Provider::new(&self.layers).has_own_credential()
    }

    /// Selects the account that pays. `login` is the `account` field of the response to `account/read`.
    pub fn select_account(&self, config: &LaunchConfig, login: &Value) -> Result<Account> {
        let provider = Provider::new(&self.layers);
        if provider.has_own_credential() {
            return provider.select_account(config);
        }
        let credential_source = match (config.credential_source, login["type"].as_str()) {
            (CredentialSource::Keyring, _) => CredentialSource::Keyring,
            (_, Some(_)) => CredentialSource::Login,
            (_, None) => CredentialSource::Environment,
        };
        let uses_environment = credential_source == CredentialSource::Environment;
        let gateway = match (self.find_model_gateway(config), &self.untrusted_gateway) {
            (Some(gateway), _) if !gateway.is_trusted => {
                let key_variable = if uses_environment { select_gateway_key(config, &gateway)?.0 } else { "" };
                return Ok(gateway.create_account(config, credential_source, key_variable));
            }
            // The login is hidden, and an API key must not replace it at the vendor without the user's choice.
            (_, Some(gateway)) if uses_environment => {
                return Err(gateway.create_missing_key_error(config, API_KEY_VARIABLE).into());
            }
            (gateway, _) => gateway,
        };
        let environment_base_url = self.get_environment_base_url(config).filter(|_| uses_environment);
        match gateway.or_else(|| Gateway::from_base_url(config, &environment_base_url?, &VENDOR_DOMAINS)) {
            Some(gateway) if gateway.is_trusted => Ok(gateway.annotate_account(select_vendor_account(config, login)?)),
            Some(gateway) => Ok(gateway.create_account(config, credential_source, API_KEY_VARIABLE)),
            None => select_vendor_account(config, login),
        }
    }

    /// Finds the gateway that receives the model requests with Codex's OpenAI credential.
    fn find_model_gateway(&self, config: &LaunchConfig) -> Option<Gateway> {
        let gateway =
            Gateway::from_base_url(config, Provider::new(&self.layers).get_openai_auth_url()?, &VENDOR_DOMAINS)?;
        Some(gateway.trust_local_proxy(config, self.has_stored_key))
    }

    /// Returns `OPENAI_BASE_URL` if `OPENAI_API_KEY`, which belongs to it, would otherwise be sent to OpenAI.
    fn get_environment_base_url(&self, config: &LaunchConfig) -> Option<String> {
        let provider = Provider::new(&self.layers);
        let uses_api_key = list_environment_keys(config).next().is_some_and(|(name, _)| name == API_KEY_VARIABLE);
        let uses_default_url = provider.is_openai() && provider.get_openai_auth_url().is_none();
        config.get_variable(BASE_URL_VARIABLE).filter(|_| uses_api_key && uses_default_url)
    }
}

/// The `model_provider` that a list of configuration layers selects.
struct Provider<'a> {
    name: &'a str,
    layers: &'a [Value],
}

impl<'a> Provider<'a> {
    fn new(layers: &'a [Value]) -> Self {
        Self { name: find_string(layers, "model_provider").unwrap_or("openai"), layers }
    }

    fn is_openai(&self) -> bool {
        self.name == "openai"
    }

    fn get_setting(&self, key: &str) -> &'a Value {
        let mut values = self.layers.iter().map(|layer| &layer["model_providers"][self.name][key]);
        values.find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }

    fn requires_openai_auth(&self) -> bool {
        self.is_openai() || *self.get_setting("requires_openai_auth") == true
    }

    fn has_own_credential(&self) -> bool {
        let has_key = ["env_key", "experimental_bearer_token"].iter().any(|key| self.get_setting(key).is_string());
        !self.requires_openai_auth() || (has_key && !self.is_openai())
    }

    /// Returns the base URL, if one is configured and Codex can send its OpenAI credential there.
    fn get_openai_auth_url(&self) -> Option<&'a str> {
        let base_url = match self.is_openai() {
            true => find_string(self.layers, "openai_base_url"),
            false => self.get_setting("base_url").as_str(),
        };
        base_url.filter(|url| !url.is_empty() && self.requires_openai_auth())
    }

    fn select_account(&self, config: &LaunchConfig) -> Result<Account> {
        let key_variable = self.get_setting("env_key").as_str();
        if let Some(variable) = key_variable.filter(|name| config.get_variable(name).is_none()) {
            return Err(AgentError::ProviderKeyMissing { provider: self.name.into(), variable: variable.into() }.into());
        }
        let uses_vendor_variable = list_environment_keys(config).any(|(name, _)| Some(name) == key_variable);
        let credential_source =
            if uses_vendor_variable { CredentialSource::Environment } else { CredentialSource::Login };
        Ok(Account::new(config, credential_source, msg!("agent-account-provider", provider = self.name)))
    }
}

/// Returns the first key in the environment that OpenAI did not issue, with the name of its variable.
fn select_gateway_key(config: &LaunchConfig, gateway: &Gateway) -> Result<(&'static str, String)> {
    let key = list_environment_keys(config).find(|(_, key)| !is_vendor_key(key));
    key.ok_or_else(|| gateway.create_missing_key_error(config, API_KEY_VARIABLE).into())
}

fn select_vendor_account(config: &LaunchConfig, login: &Value) -> Result<Account> {
    let description = match login["type"].as_str() {
        _ if config.credential_source == CredentialSource::Keyring => return Account::from_keyring(config),
        None => return Account::from_environment(config, LOGIN_COMMAND),
        Some("chatgpt") => {
            let details = ["planType", "email"].map(|key| login[key].as_str().unwrap_or_default()).join(" ");
            let description = msg!("agent-account-subscription", who = format!("ChatGPT {details}").trim());
            return Ok(Account { is_subscription: true, ..Account::new(config, CredentialSource::Login, description) });
        }
        Some(_) => msg!("agent-account-own-key", agent = config.agent.get_display_name()),
    };
    Ok(Account::new(config, CredentialSource::Login, description))
}

fn find_string<'a>(layers: &'a [Value], key: &str) -> Option<&'a str> {
    layers.iter().find_map(|layer| layer[key].as_str())
}

fn create_keyless_command(config: &LaunchConfig) -> Result<Command> {
    let mut command = config.create_command(super::NPM_PACKAGE)?;
    remove_key_variables(&mut command, config);
    Ok(command)
}

/// Users store a gateway's key with `codex login --with-api-key`. `codex login status` sends no request.
fn has_api_key_login(config: &LaunchConfig, args: &CodexArgs) -> Result<bool> {
    let mut command = create_keyless_command(config)?;
    command.args(&args.flags).args(["login", "status"]);
    let output = run_query(command)?;
    let mut lines = output.stdout.lines().chain(output.stderr.lines());
    Ok(lines.any(|line| API_KEY_STATUS_PREFIXES.iter().any(|prefix| line.starts_with(prefix))))
}

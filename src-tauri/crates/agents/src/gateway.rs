//! [`Gateway`]: a host other than the vendor's to which an agent is configured to send its requests.
//!
//! Both native agents send their login to whatever base URL is configured. A login belongs to the vendor, so Longrun
//! starts an agent that has a gateway only with a key for that gateway, unless the gateway is trusted:
//! `LONGRUN_TRUSTED_GATEWAYS` lists it, or it is a proxy on this machine for which no key is set.

use std::net::IpAddr;

use longrun_text::{Result, msg};

use crate::account::{list_environment_keys, read_keyring_key};
use crate::{Account, AgentError, CredentialSource, LaunchConfig};

/// A comma-separated list of `host` or `host:port` values that may receive the vendor's credentials.
const TRUSTED_GATEWAYS_VARIABLE: &str = "LONGRUN_TRUSTED_GATEWAYS";
/// Prefixes of the keys that Anthropic and OpenAI issue. Gateways also issue keys that start with a plain `sk-`.
const VENDOR_KEY_PREFIXES: [&str; 4] = ["sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Gateway {
    /// `host` or `host:port`, without the user information and the path, which can hold a secret.
    pub host: String,
    pub is_trusted: bool,
    is_loopback: bool,
}

impl Gateway {
    /// Returns `None` if `base_url` is an HTTPS URL in one of `vendor_domains`.
    pub fn from_base_url(config: &LaunchConfig, base_url: &str, vendor_domains: &[&str]) -> Option<Self> {
        let base_url = base_url.trim().to_lowercase();
        let host = get_host(&base_url);
        let host_name = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(host, |(name, _)| name);
        let is_in_domain = |domain: &&str| {
            host_name.strip_suffix(domain).is_some_and(|label| label.is_empty() || label.ends_with('.'))
        };
        if base_url.starts_with("https://") && vendor_domains.iter().any(is_in_domain) {
            return None;
        }
        let trusted_hosts = config.get_variable(TRUSTED_GATEWAYS_VARIABLE).unwrap_or_default().to_lowercase();
        let mut trusted_hosts = trusted_hosts.split(',').map(str::trim).filter(|entry| !entry.is_empty());
        let is_trusted = trusted_hosts.any(|entry| [host, host_name].contains(&entry));
        let address = host_name.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_loopback = host_name == "localhost" || address.is_ok_and(|address| address.is_loopback());
        Some(Self { host: host.to_owned(), is_trusted, is_loopback })
    }

    /// Trusts a loopback gateway if the login is the agent's only credential. That is a proxy which the user runs for
    /// the login, whereas any key may be meant for the gateway. `has_stored_key` covers the agent's own settings.
    #[must_use]
    pub fn trust_local_proxy(mut self, config: &LaunchConfig, has_stored_key: bool) -> Self {
        let has_key = has_stored_key
            || config.credential_source == CredentialSource::Keyring
            || list_environment_keys(config).next().is_some();
        self.is_trusted |= self.is_loopback && !has_key;
        self
    }

    /// Returns the error for an agent that has no key of this gateway. `key_variable` is where it would read one.
    pub fn create_missing_key_error(&self, config: &LaunchConfig, key_variable: &'static str) -> AgentError {
        AgentError::GatewayKeyMissing { agent: config.agent.id, host: self.host.clone(), variable: key_variable }
    }

    /// Reads the key in the keyring, and fails if the vendor issued it.
    pub fn read_keyring_key(&self, config: &LaunchConfig) -> Result<String> {
        let key = read_keyring_key(config.agent.id)?;
        if is_vendor_key(&key) {
            return Err(AgentError::VendorKeyForGateway { agent: config.agent.id, host: self.host.clone() }.into());
        }
        Ok(key)
    }

    /// Names this gateway as the payer. `key_variable` is used only for [`CredentialSource::Environment`].
    pub fn create_account(
        &self,
        config: &LaunchConfig,
        credential_source: CredentialSource,
        key_variable: &str,
    ) -> Account {
        let host = &self.host;
        let description = match credential_source {
            CredentialSource::Environment => {
                msg!("agent-account-gateway-variable", host = host, variable = key_variable)
            }
            CredentialSource::Keyring => msg!("agent-account-gateway-keyring", host = host),
            CredentialSource::Login => {
                msg!("agent-account-gateway-own-key", host = host, agent = config.agent.get_display_name())
            }
        };
        Account::new(config, credential_source, description)
    }

    /// Adds this trusted gateway to the description of the vendor's `account`.
    pub fn annotate_account(&self, account: Account) -> Account {
        let description = msg!("agent-account-trusted-gateway", account = account.description, host = &self.host);
        Account { description, ..account }
    }
}

/// Returns the host and the port of `url`, without its credentials.
pub(crate) fn get_host(url: &str) -> &str {
    let remainder = url.split_once("://").map_or(url, |(_, remainder)| remainder);
    let authority = remainder.split(['/', '\\', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}

pub(crate) fn is_vendor_key(key: &str) -> bool {
    VENDOR_KEY_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_hosts_are_local() {
        for (base_url, expected) in [
            ("http://localhost:4000", true),
            ("http://127.0.0.1:4000/v1", true),
            ("http://[::1]:4000", true),
            ("http://localhost.example", false),
            ("http://127.0.0.1.example", false),
            ("http://127.0.0.1@gateway.example", false),
        ] {
            let gateway = Gateway::from_base_url(&LaunchConfig::default(), base_url, &[]).unwrap();
            assert_eq!(gateway.is_loopback, expected, "{base_url}");
        }
    }

    #[test]
    fn classifies_base_urls() {
        let env = vec![(TRUSTED_GATEWAYS_VARIABLE.to_owned(), "Proxy.example, localhost:4000,".to_owned())];
        let config = LaunchConfig { env, ..LaunchConfig::default() };
        for (base_url, expected) in [
            ("https://api.anthropic.com", None),
            (" https://API.Anthropic.com:443/v1/ ", None),
            ("http://api.anthropic.com", Some(("api.anthropic.com", false))),
            ("https://api.anthropic.com.example/v1", Some(("api.anthropic.com.example", false))),
            ("https://notanthropic.com", Some(("notanthropic.com", false))),
            ("https://api.anthropic.com:secret@gateway.example/key", Some(("gateway.example", false))),
            ("https://gateway.example\\@api.anthropic.com", Some(("gateway.example", false))),
            ("https://proxy.example:8443/v1", Some(("proxy.example:8443", true))),
            ("http://localhost:4000", Some(("localhost:4000", true))),
            ("http://localhost:4001", Some(("localhost:4001", false))),
            ("http://[::1]", Some(("[::1]", false))),
            ("https://", Some(("", false))),
        ] {
            let gateway = Gateway::from_base_url(&config, base_url, &["anthropic.com"]);
            assert_eq!(gateway.as_ref().map(|gateway| (&*gateway.host, gateway.is_trusted)), expected, "{base_url}");
        }
    }
}

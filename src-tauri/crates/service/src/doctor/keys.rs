//! API keys in the keyring. A stored key is used only by runs that have the `api_key` option.

use std::ops::RangeInclusive;

use longrun_agents::get_keyring_entry_name;
use longrun_host::secrets;
use longrun_model::AgentId;
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::error::DoctorError;

/// The maximum is that of the Windows credential store.
const KEY_BYTES_RANGE: RangeInclusive<usize> = 8..=1200;
const VISIBLE_SUFFIX_BYTES: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct StoredKey {
    pub agent: AgentId,
    /// The last four characters of the key, or `None` if no key is stored.
    pub ends_in: Option<String>,
}

pub fn list_keys() -> Result<Vec<StoredKey>> {
    AgentId::NATIVE.into_iter().map(read_stored_key).collect()
}

pub fn set_key(agent_name: &str, key: &str) -> Result<StoredKey> {
    let agent = parse_agent_name(agent_name)?;
    let key = key.trim_start_matches('\u{feff}').trim();
    if !KEY_BYTES_RANGE.contains(&key.len()) || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(DoctorError::InvalidKey.into());
    }
    secrets::store_secret(&get_keyring_entry_name(agent), key)?;
    read_stored_key(agent)
}

pub fn remove_key(agent_name: &str) -> Result<StoredKey> {
    let agent = parse_agent_name(agent_name)?;
    secrets::delete_secret(&get_keyring_entry_name(agent))?;
    read_stored_key(agent)
}

fn parse_agent_name(name: &str) -> Result<AgentId, DoctorError> {
    AgentId::from_name(name)
        .filter(|agent| AgentId::NATIVE.contains(agent))
        .ok_or_else(|| DoctorError::UnknownAgent { name: name.to_owned() })
}

fn read_stored_key(agent: AgentId) -> Result<StoredKey> {
    let get_suffix = |key: String| key[key.ceil_char_boundary(key.len().saturating_sub(VISIBLE_SUFFIX_BYTES))..].into();
    Ok(StoredKey { agent, ends_in: secrets::read_secret(&get_keyring_entry_name(agent))?.map(get_suffix) })
}

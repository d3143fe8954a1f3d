//! The stored hosts.

use longrun_model::{Host, LOCAL_HOST_NAME};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::RemoteError;
use crate::Service;
use crate::doctor::Diagnosis;

const MAX_NAME_LENGTH: usize = 40;

#[derive(Debug, Serialize, Deserialize, specta::Type)]
pub struct HostReport {
    pub host: Host,
    /// Longrun's own installation there, and then what `doctor` finds if that works.
    pub diagnoses: Vec<Diagnosis>,
    /// Longrun is absent or of another version, and this machine's program is built for the host's platform.
    pub can_install: bool,
}

pub fn validate_name(name: &str) -> Result<(), RemoteError> {
    let is_valid = name.starts_with(|character: char| character.is_ascii_alphanumeric())
        && name.len() <= MAX_NAME_LENGTH
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character))
        && name != LOCAL_HOST_NAME;
    if is_valid { Ok(()) } else { Err(RemoteError::InvalidName { name: name.to_owned() }) }
}

pub fn get_host(service: &Service, name: &str) -> Result<Host> {
    Ok(service.ledger.find_host(name)?.ok_or_else(|| RemoteError::UnknownHost { name: name.to_owned() })?)
}

/// Forgets the host and the runs that were created on it. A run that was sent there must be removed first.
pub fn remove_host(service: &Service, name: &str) -> Result<()> {
    get_host(service, name)?;
    match service.ledger.list_remote_runs(name)?.iter().filter(|remote| remote.is_sent).count() {
        0 => service.ledger.remove_host(name),
        run_count => Err(RemoteError::HostHasRuns { name: name.to_owned(), run_count }.into()),
    }
}

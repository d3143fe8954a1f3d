//! Adds and diagnoses a host, and installs Longrun there.

use longrun_ssh::{Destination, Platform, SshError};
use longrun_text::{Error, ErrorKind, Result, UserError, msg};

use super::link::get_server_version;
use crate::api::client::Call;
use crate::api::operations::DiagnoseMachine;
use crate::doctor::{Diagnosis, Health};
use crate::remote::RemoteError;
use crate::remote::hosts::{self, HostReport};

/// It stores nothing unless `ssh` reaches a shell at `destination`.
pub fn add_host(call: &Call, name: &str, destination: &str) -> Result<HostReport> {
    let service = call.open_service()?;
    hosts::validate_name(name)?;
    let link = call.get_links().get_link_to(name, Destination::parse(destination)?);
    if let Err(error) = link.connect()
        && find_platform(&error).is_none()
    {
        return Err(Error::from(error).with_kind(ErrorKind::Input));
    }
    service.ledger.set_host(name, destination.trim())?;
    check_host(call, name)
}

pub fn check_host(call: &Call, name: &str) -> Result<HostReport> {
    let service = call.open_service()?;
    let link = call.get_links().get_link(service, name)?;
    let create_diagnosis =
        |health, message| Diagnosis { id: "longrun".into(), title: msg!("remote-program-title"), health, message };
    let (diagnoses, can_install) = match link.connect() {
        Ok(_) => {
            link.refresh_mirror(service)?;
            let installation = create_diagnosis(Health::Good, msg!("remote-installed", version = get_server_version()));
            ([vec![installation], link.call(DiagnoseMachine {}, call.get_cancel())?].concat(), false)
        }
        Err(error) => {
            service.ledger.set_host_error(name, &error.message())?;
            let mut diagnoses = vec![create_diagnosis(Health::Broken, error.message())];
            let platform_error = find_platform(&error).map(check_platform);
            if let Some(Err(error)) = &platform_error {
                let diagnosis = create_diagnosis(Health::Broken, error.message());
                diagnoses.push(Diagnosis { id: "platform".into(), title: msg!("remote-platform-title"), ..diagnosis });
            }
            (diagnoses, matches!(platform_error, Some(Ok(()))))
        }
    };
    Ok(HostReport { host: hosts::get_host(service, name)?, diagnoses, can_install })
}

/// It does nothing if the host has this version already.
pub fn install_on_host(call: &Call, name: &str) -> Result<HostReport> {
    let service = call.open_service()?;
    if let Err(error) = call.get_links().get_link(service, name)?.connect() {
        check_platform(find_platform(&error).ok_or_else(|| error.clone())?)?;
        Destination::parse(&hosts::get_host(service, name)?.destination)?.install_program(&service.program)?;
    }
    check_host(call, name)
}

/// Returns the platform of a host that is reachable and lacks this version of Longrun.
fn find_platform(error: &SshError) -> Option<&Platform> {
    match error {
        SshError::ServerMissing { platform } | SshError::VersionMismatch { platform, .. } => Some(platform),
        _ => None,
    }
}

fn check_platform(platform: &Platform) -> Result<(), RemoteError> {
    if platform.matches_this_machine() {
        Ok(())
    } else {
        Err(RemoteError::OtherPlatform { platform: platform.0.clone() })
    }
}

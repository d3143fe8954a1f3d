//! Diagnoses external programs, the data directory and system services.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use longrun_alerts::Desktop;
use longrun_host::{SandboxError, SleepInhibitor, find_sandbox_failure, is_on_battery, process, secrets, which};
use longrun_text::{AtPath, Message, Result, msg};

use super::diagnosis::{Diagnosis, Health};
use super::error::DoctorError;
use crate::Service;

/// The oldest `[major, minor]` version of git that has every option Longrun passes.
const MIN_GIT_VERSION: [u32; 2] = [2, 31];
const WRITE_TEST_BYTES: usize = 1 << 20;
/// The system's inhibitor program exits within this time if its request is refused.
const INHIBITOR_STARTUP_DELAY: Duration = Duration::from_millis(200);

pub(super) fn diagnose_required_dependencies(service: &Service) -> Vec<Diagnosis> {
    let create = |id, title, result| Diagnosis::from_result(id, title, result, Health::Broken);
    vec![
        create("git", Message::verbatim("git"), check_git()),
        create(
            "bash",
            Message::verbatim("bash"),
            longrun_host::find_bash().map(|path| msg!("doctor-found", path = path)),
        ),
        create("command", msg!("doctor-command"), check_cli(&service.program)),
        create("data", msg!("doctor-data"), check_data_directory(&service.dirs.data)),
    ]
}

pub(super) fn diagnose_optional_dependencies() -> Vec<Diagnosis> {
    let create = |id, title, result| Diagnosis::from_result(id, title, result, Health::Limited);
    let describe_available = || msg!("doctor-answers");
    vec![
        create("sandbox", msg!("sandbox-doctor"), check_sandbox()),
        create(
            "notifications",
            msg!("doctor-notifications"),
            Desktop::check_availability().map(|()| describe_available()),
        ),
        create("keyring", msg!("doctor-keyring"), secrets::read_secret("doctor").map(|_| describe_available())),
        create("sleep", msg!("doctor-sleep"), check_sleep_inhibitor()),
    ]
}

fn check_sandbox() -> Result<Message> {
    match find_sandbox_failure() {
        Some(cause) => Err(SandboxError::Unavailable { cause: cause.to_owned() }.into()),
        None => Ok(msg!("doctor-sandbox-starts")),
    }
}

fn check_git() -> Result<Message> {
    let git = which("git").ok_or(DoctorError::GitNotFound)?;
    let version = read_version(&git).at(&git)?;
    if is_older_than(&version, MIN_GIT_VERSION) {
        let min_version = MIN_GIT_VERSION.map(|number| number.to_string()).join(".");
        return Err(DoctorError::GitTooOld { version, min_version }.into());
    }
    Ok(msg!("doctor-version", version = version))
}

/// Detached runs and Codex's hook execute `program`.
fn check_cli(program: &Path) -> Result<Message> {
    let path = program.to_owned();
    match read_version(program) {
        Ok(version) if version == env!("CARGO_PKG_VERSION") => Ok(msg!("doctor-found", path = path)),
        Ok(version) => Err(DoctorError::CliVersionMismatch { path, version }.into()),
        Err(source) => Err(DoctorError::CliNotExecutable { path, source }.into()),
    }
}

fn check_data_directory(directory: &Path) -> Result<Message> {
    tempfile::tempfile_in(directory).and_then(|mut file| file.write_all(&vec![0; WRITE_TEST_BYTES])).at(directory)?;
    Ok(msg!("doctor-found", path = directory))
}

fn check_sleep_inhibitor() -> Result<Message> {
    let mut inhibitor = SleepInhibitor::acquire();
    std::thread::sleep(INHIBITOR_STARTUP_DELAY);
    if !inhibitor.is_active() {
        Err(DoctorError::SleepNotInhibited.into())
    } else if is_on_battery() {
        Err(DoctorError::OnBattery.into())
    } else {
        Ok(msg!("doctor-stays-awake"))
    }
}

/// Returns the first token of `program --version` that starts with a digit, or `?` if there is none.
fn read_version(program: &Path) -> std::io::Result<String> {
    let output = process::create_command(program).arg("--version").output()?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let version = stdout.split_whitespace().find(|token| token.starts_with(|first: char| first.is_ascii_digit()));
    Ok(version.unwrap_or("?").to_owned())
}

fn is_older_than(version: &str, min_version: [u32; 2]) -> bool {
    version.split('.').map(|number| number.parse().unwrap_or(0)).take(2).lt(min_version)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_versions_numerically() {
        let versions = ["2.9.5", "2.30.1", "2.31.0", "2.47.1.windows.2", "3.0"];
        assert_eq!(versions.map(|version| is_older_than(version, [2, 31])), [true, true, false, false, false]);
    }

    #[test]
    fn the_error_for_a_missing_cli_keeps_its_source() {
        let directory = tempfile::tempdir().unwrap();
        let error = check_cli(&directory.path().join("longrun")).unwrap_err();
        let Some(DoctorError::CliNotExecutable { source, .. }) = error.downcast_ref() else { panic!("{error:?}") };
        assert_eq!(source.kind(), std::io::ErrorKind::NotFound);
    }
}

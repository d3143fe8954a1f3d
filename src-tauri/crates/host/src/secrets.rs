//! Secrets in the system's keyring. This module never writes one to a file.

use keyring::Entry;
use longrun_text::{Error, Result, msg};

const SERVICE_NAME: &str = "longrun";

pub fn read_secret(name: &str) -> Result<Option<String>> {
    match open_entry(name)?.get_password() {
        Err(keyring::Error::NoEntry) => Ok(None),
        result => result.map(Some).map_err(convert_error),
    }
}

pub fn store_secret(name: &str, secret: &str) -> Result<()> {
    open_entry(name)?.set_password(secret).map_err(convert_error)
}

/// Removes a secret, if there is one.
pub fn delete_secret(name: &str) -> Result<()> {
    match open_entry(name)?.delete_credential() {
        Err(keyring::Error::NoEntry) => Ok(()),
        result => result.map_err(convert_error),
    }
}

/// Returns whether a keyring and a notification service can exist. Outside a session, Linux libraries would guess the
/// address of another session's bus.
pub fn is_desktop_session() -> bool {
    let session_variables = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];
    !cfg!(target_os = "linux") || session_variables.iter().any(|name| std::env::var_os(name).is_some())
}

fn open_entry(name: &str) -> Result<Entry> {
    if !is_desktop_session() {
        return Err(Error::input(msg!("host-no-keyring")));
    }
    Entry::new(SERVICE_NAME, name).map_err(convert_error)
}

fn convert_error(error: keyring::Error) -> Error {
    let message = match &error {
        keyring::Error::NoDefaultStore => msg!("host-no-keyring"),
        other => msg!("host-keyring-unusable", cause = other.to_string()),
    };
    Error::input(message).with_source(error)
}

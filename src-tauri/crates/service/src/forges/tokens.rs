//! Finds the token of a forge in a variable, the keyring or `gh`, and never offers it for another host.

use std::time::Duration;

use longrun_forge::{ForgeAddress, ForgeKind, Token};
use longrun_host::process::{self, RunOptions};
use longrun_host::{Cancel, Termination, secrets, which};
use longrun_store::{ForgeRecord, TokenSource};
use longrun_text::Result;

use super::ForgeSetupError;

const SHARED_VARIABLE: &str = "LONGRUN_FORGE_TOKEN";
const GH_TIMEOUT: Duration = Duration::from_secs(30);
/// `gh` would return these whatever the host, and an agent inherits them.
const GH_VARIABLES: [&str; 4] = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/// Returns a name such as `LONGRUN_FORGE_GITHUB_COM_TOKEN`. A hyphen becomes two underscores, so hosts do not collide.
pub(super) fn get_host_variable(address: &ForgeAddress) -> String {
    let host = address.get_host().replace('-', "__").replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    format!("LONGRUN_FORGE_{}_TOKEN", host.to_ascii_uppercase())
}

/// Returns the variable that `forge` needs, if its token is in one.
pub(super) fn find_required_variable(forge: &ForgeRecord) -> Option<String> {
    match forge.token_source {
        TokenSource::HostVariable => Some(get_host_variable(&forge.address)),
        TokenSource::SharedVariable { .. } => Some(SHARED_VARIABLE.to_owned()),
        TokenSource::Keyring | TokenSource::Gh => None,
    }
}

/// Reads the token of `forge`, which is one of `forges`. Its host's variable overrides the stored source.
pub(super) fn read_token(forge: &ForgeRecord, forges: &[ForgeRecord]) -> Result<Token> {
    let address = &forge.address;
    if let Some(token) = read_variable(&get_host_variable(address))? {
        return Ok(token);
    }
    let token = match &forge.token_source {
        TokenSource::HostVariable => None,
        TokenSource::SharedVariable { fingerprint } => read_variable(SHARED_VARIABLE)?.filter(|token| {
            // A new value is a renewed token only if no other host's token is ever in this variable.
            *fingerprint == compute_fingerprint(token) || list_foreign_fingerprints(address, forges).next().is_none()
        }),
        TokenSource::Keyring => read_keyring(address)?,
        TokenSource::Gh => read_gh_token(address),
    };
    token.ok_or_else(|| {
        create_missing_error(address, forges, find_required_variable(forge).as_deref() == Some(SHARED_VARIABLE))
    })
}

/// Selects the token with which to add `address`. `given_token` is destined for the keyring.
pub(super) fn select_token(
    address: &ForgeAddress,
    given_token: Option<&str>,
    forges: &[ForgeRecord],
) -> Result<(Token, TokenSource)> {
    let variable = get_host_variable(address);
    let given_token = given_token.filter(|text| !text.trim().is_empty()).map(Token::parse).transpose()?;
    if let Some(token) = read_variable(&variable)? {
        return match given_token {
            Some(given_token) if given_token != token => Err(ForgeSetupError::ConflictingTokens { variable }.into()),
            _ => Ok((token, TokenSource::HostVariable)),
        };
    }
    if let Some(token) = given_token {
        return read_keyring(address).map(|_| (token, TokenSource::Keyring));
    }
    if let Some(token) = read_variable(SHARED_VARIABLE)? {
        let fingerprint = compute_fingerprint(&token);
        if list_foreign_fingerprints(address, forges).all(|other| *other != fingerprint) {
            return Ok((token, TokenSource::SharedVariable { fingerprint }));
        }
    }
    let keyring_token = read_keyring(address).ok().flatten().map(|token| (token, TokenSource::Keyring));
    let token = keyring_token.or_else(|| Some((read_gh_token(address)?, TokenSource::Gh)));
    token.ok_or_else(|| create_missing_error(address, forges, true))
}

pub(super) fn store_token(address: &ForgeAddress, token: &Token) -> Result<()> {
    secrets::store_secret(&get_keyring_entry_name(address), token.expose_secret())
}

pub(super) fn delete_token(address: &ForgeAddress) -> Result<()> {
    secrets::delete_secret(&get_keyring_entry_name(address))
}

/// Names the shared variable only if `accepts_shared_variable`, and no other host uses it.
fn create_missing_error(
    address: &ForgeAddress,
    forges: &[ForgeRecord],
    accepts_shared_variable: bool,
) -> longrun_text::Error {
    let is_shared = accepts_shared_variable && list_foreign_fingerprints(address, forges).next().is_none();
    let variable = if is_shared { SHARED_VARIABLE.to_owned() } else { get_host_variable(address) };
    ForgeSetupError::TokenMissing { host: address.get_host().to_owned(), variable }.into()
}

/// Lists the fingerprints of the forges on other hosts that were added with the shared variable.
fn list_foreign_fingerprints<'a>(
    address: &ForgeAddress,
    forges: &'a [ForgeRecord],
) -> impl Iterator<Item = &'a String> {
    let host_name = address.get_host_name();
    forges.iter().filter_map(move |forge| match &forge.token_source {
        TokenSource::SharedVariable { fingerprint } if forge.address.get_host_name() != host_name => Some(fingerprint),
        _ => None,
    })
}

/// Returns 32 bits: enough to tell a few tokens apart, and too few to confirm a guess of one.
fn compute_fingerprint(token: &Token) -> String {
    blake3::hash(token.expose_secret().as_bytes()).to_hex()[..8].to_owned()
}

fn read_variable(name: &str) -> Result<Option<Token>> {
    let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
    Ok(value.as_deref().map(Token::parse).transpose()?)
}

fn read_keyring(address: &ForgeAddress) -> Result<Option<Token>> {
    let secret = secrets::read_secret(&get_keyring_entry_name(address))
        .map_err(|source| ForgeSetupError::KeyringUnavailable { variable: get_host_variable(address), source })?;
    Ok(secret.as_deref().map(Token::parse).transpose()?)
}

fn get_keyring_entry_name(address: &ForgeAddress) -> String {
    format!("forge-{}", address.url)
}

/// Returns the token with which `gh` is logged in to the host of `address`.
fn read_gh_token(address: &ForgeAddress) -> Option<Token> {
    if address.kind != ForgeKind::Github {
        return None;
    }
    let mut command = process::create_command(which("gh")?);
    command.args(["auth", "token", "--hostname", address.get_host()]).current_dir(std::env::temp_dir());
    command.env("GH_NO_UPDATE_NOTIFIER", "1").env("GH_TELEMETRY", "false");
    for name in GH_VARIABLES {
        command.env_remove(name);
    }
    let options = RunOptions { timeout: Some(GH_TIMEOUT), ..RunOptions::default() };
    let output = process::run_program(command, &options, &Cancel::default()).ok()?;
    Token::parse(&output.stdout).ok().filter(|_| output.termination == Termination::Exited(0))
}

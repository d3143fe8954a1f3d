//! Adds, lists, tests and removes forges. Listing and removing send no request.

use longrun_forge::{Forge, ForgeAddress, ForgeError, ForgeKind, ForgeResult, Token};
use longrun_store::{ForgeRecord, TokenSource};
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::connection::find_forge;
use super::{ForgeSetupError, tokens};
use crate::Service;

/// It does not implement `Debug`, because of `token`.
#[derive(Clone, Serialize, Deserialize, specta::Type)]
pub struct NewForge {
    /// The URL of the forge, or of any page of it.
    pub url: String,
    /// `None` infers the kind of a public service.
    pub kind: Option<ForgeKind>,
    /// A token to store in the keyring. `None` looks for one in the variables, the keyring and `gh`.
    pub token: Option<String>,
    /// Accepts an `http` URL whose host is not loopback.
    pub allows_http: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ForgeView {
    pub url: String,
    pub kind: ForgeKind,
    pub login: Option<String>,
    /// `keyring`, `gh`, or the name of a variable.
    pub token_source: String,
}

impl From<ForgeRecord> for ForgeView {
    fn from(forge: ForgeRecord) -> Self {
        let store_name = if forge.token_source == TokenSource::Gh { "gh" } else { "keyring" };
        let token_source = tokens::find_required_variable(&forge).unwrap_or_else(|| store_name.to_owned());
        Self { url: forge.address.url, kind: forge.address.kind, login: forge.login, token_source }
    }
}

pub fn list_forges(service: &Service) -> Result<Vec<ForgeView>> {
    Ok(service.ledger.list_forges()?.into_iter().map(ForgeView::from).collect())
}

/// Stores the forge only after it has accepted the token. Adding a stored forge again replaces its token.
pub fn add_forge(service: &Service, request: &NewForge) -> Result<ForgeView> {
    let forges = service.ledger.list_forges()?;
    let stored = find_forge(&forges, &request.url).ok().map(|forge| &forge.address);
    let kind = request.kind.or(stored.map(|address| address.kind)).or_else(|| ForgeKind::from_url(&request.url));
    let kind = kind.ok_or_else(|| ForgeSetupError::UnknownKind { host: ForgeAddress::describe_url(&request.url) })?;
    let candidates = ForgeAddress::list_candidates(kind, &request.url)?;
    let likely_address = stored.filter(|address| candidates.contains(address)).unwrap_or(&candidates[0]);
    if likely_address.is_insecure() && !request.allows_http && stored.is_none() {
        return Err(ForgeError::InsecureUrl { host: likely_address.get_host().to_owned() }.into());
    }
    let (token, token_source) = tokens::select_token(likely_address, request.token.as_deref(), &forges)?;
    let (address, login) = find_api(candidates, &token)?;
    let had_keyring_token =
        forges.iter().any(|forge| forge.address.url == address.url && forge.token_source == TokenSource::Keyring);
    if token_source == TokenSource::Keyring {
        tokens::store_token(&address, &token)?;
    } else if had_keyring_token && let Err(error) = tokens::delete_token(&address) {
        tracing::warn!(%error, "the replaced token of {} remains in the keyring", address.url);
    }
    let forge = ForgeRecord { address, login, token_source };
    service.ledger.put_forge(&forge)?;
    Ok(forge.into())
}

/// Returns the first of `candidates` that serves the API, with the token's user.
fn find_api(candidates: Vec<ForgeAddress>, token: &Token) -> Result<(ForgeAddress, Option<String>)> {
    let (host, kind) = (candidates[0].get_host().to_owned(), candidates[0].kind.as_str());
    for address in candidates {
        match find_login(&*longrun_forge::connect(address.clone(), token.clone())) {
            Err(ForgeError::NotFound { .. } | ForgeError::InvalidResponse { .. } | ForgeError::Rejected { .. }) => {}
            result => return Ok((address, result?)),
        }
    }
    Err(ForgeSetupError::ApiNotFound { host, kind }.into())
}

/// A valid token can lack the scope that reads its user. The refusal then comes from the API, and has a message.
fn find_login(forge: &dyn Forge) -> ForgeResult<Option<String>> {
    match forge.get_current_user() {
        Err(ForgeError::Forbidden { detail, .. }) if detail.contains("scope") || detail.contains("not accessible") => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// Sends one request with the forge's present token.
pub fn test_forge(service: &Service, url: &str) -> Result<ForgeView> {
    let forges = service.ledger.list_forges()?;
    let forge = find_forge(&forges, url)?;
    // The shared client would answer from its cache.
    let client = longrun_forge::connect(forge.address.clone(), tokens::read_token(forge, &forges)?);
    Ok(ForgeRecord { login: find_login(&*client)?, ..forge.clone() }.into())
}

/// Also deletes its token from the keyring.
pub fn remove_forge(service: &Service, url: &str) -> Result<()> {
    let forges = service.ledger.list_forges()?;
    let forge = find_forge(&forges, url)?;
    service.ledger.remove_forge(&forge.address.url)?;
    if forge.token_source == TokenSource::Keyring { tokens::delete_token(&forge.address) } else { Ok(()) }
}

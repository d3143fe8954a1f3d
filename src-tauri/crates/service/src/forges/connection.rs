//! Finds the stored forge for a URL, a git remote or a project, and returns its client.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use longrun_forge::{Forge, ForgeAddress, ForgeKind, IssueId, RepositoryId, Token};
use longrun_git::Repo;
use longrun_store::ForgeRecord;
use longrun_text::Result;
use parking_lot::Mutex;

use super::{ForgeSetupError, tokens};
use crate::Service;

/// In a fork's clone, the issues are in `upstream`.
const PREFERRED_REMOTES: [&str; 2] = ["upstream", "origin"];

type CachedClient = (Token, Arc<dyn Forge>);

/// The client of each forge's URL, so that all callers share its cached responses and its rate limit.
static CLIENTS: Mutex<BTreeMap<String, CachedClient>> = Mutex::new(BTreeMap::new());

/// `url` is that of an issue or a pull request.
pub fn connect_to_url(service: &Service, url: &str) -> Result<(Arc<dyn Forge>, IssueId)> {
    let forges = service.ledger.list_forges()?;
    let forge = find_forge(&forges, url)?;
    let issue = forge.address.parse_issue_url(url)?;
    Ok((connect_to_forge(forge, &forges)?, issue))
}

pub fn connect_to_remote(service: &Service, remote_url: &str) -> Result<(Arc<dyn Forge>, RepositoryId)> {
    let forges = service.ledger.list_forges()?;
    let (forge, repository) = match_remote(&forges, remote_url).ok_or_else(|| create_not_added_error(remote_url))?;
    Ok((connect_to_forge(forge, &forges)?, repository))
}

/// Finds the source of the issues of `project`: `repository` if it is given, or else one of its git remotes.
///
/// `repository` is `owner/name`, the key of a Linear team, or the URL of either.
pub fn connect_to_project(
    service: &Service,
    project: &Path,
    repository: Option<&str>,
) -> Result<(Arc<dyn Forge>, RepositoryId)> {
    let forges = service.ledger.list_forges()?;
    let remote_urls = list_remote_urls(project)?;
    let remote_match = remote_urls.iter().find_map(|url| match_remote(&forges, url));
    let (forge, repository) = match repository.map(str::trim).filter(|name| !name.is_empty()) {
        None => remote_match.ok_or(ForgeSetupError::NoProjectRepository)?,
        Some(url) if url.contains("://") => {
            let forge = find_forge(&forges, url)?;
            (forge, forge.address.parse_repository(url)?)
        }
        Some(name) => {
            let candidates =
                forges.iter().filter(|forge| (forge.address.kind == ForgeKind::Linear) != name.contains('/'));
            let forge = match (candidates.collect::<Vec<_>>().as_slice(), remote_match) {
                ([], _) => return Err(ForgeSetupError::NotAdded { host: name.to_owned() }.into()),
                ([forge], _) => *forge,
                (_, Some((forge, _))) if name.contains('/') => forge,
                _ => return Err(ForgeSetupError::AmbiguousRepository { name: name.to_owned() }.into()),
            };
            (forge, forge.address.parse_repository(name)?)
        }
    };
    Ok((connect_to_forge(forge, &forges)?, repository))
}

/// Reads the token at each call, so that a renewed one takes effect in a running process.
fn connect_to_forge(forge: &ForgeRecord, forges: &[ForgeRecord]) -> Result<Arc<dyn Forge>> {
    let token = tokens::read_token(forge, forges)?;
    let mut clients = CLIENTS.lock();
    if let Some((cached_token, client)) = clients.get(&forge.address.url)
        && *cached_token == token
        && *client.get_address() == forge.address
    {
        return Ok(client.clone());
    }
    let client = longrun_forge::connect(forge.address.clone(), token.clone());
    clients.insert(forge.address.url.clone(), (token, client.clone()));
    Ok(client)
}

/// Of the forges that contain `url`, returns the one with the longest address.
pub(super) fn find_forge<'a>(forges: &'a [ForgeRecord], url: &str) -> Result<&'a ForgeRecord> {
    let matches = forges.iter().filter(|forge| forge.address.contains_url(url));
    Ok(matches.max_by_key(|forge| forge.address.url.len()).ok_or_else(|| create_not_added_error(url))?)
}

fn match_remote<'a>(forges: &'a [ForgeRecord], remote_url: &str) -> Option<(&'a ForgeRecord, RepositoryId)> {
    forges.iter().find_map(|forge| Some((forge, forge.address.parse_remote_url(remote_url)?)))
}

fn create_not_added_error(url: &str) -> ForgeSetupError {
    ForgeSetupError::NotAdded { host: ForgeAddress::describe_url(url) }
}

/// Lists the URLs of the remotes, the preferred ones first: each as configured, and after git's `insteadOf` rules.
fn list_remote_urls(project: &Path) -> Result<Vec<String>> {
    let mut remotes = Repo::discover(project)?.list_remotes()?;
    remotes.sort_by_key(|remote| PREFERRED_REMOTES.map(|name| name != remote.name));
    Ok(remotes.into_iter().flat_map(|remote| remote.urls).collect())
}

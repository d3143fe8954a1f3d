//! [`ForgeAddress`]: where a forge is, and which URLs belong to it. This module performs no I/O.

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{ForgeError, ForgeResult, IssueId, RepositoryId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ForgeKind {
    Github,
    /// Forgejo has the same API.
    Gitea,
    Linear,
}

impl ForgeKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Github => "github",
            Self::Gitea => "gitea",
            Self::Linear => "linear",
        }
    }

    /// Returns the kind of a public service. A self-hosted server's URL does not show its kind.
    pub fn from_url(url: &str) -> Option<Self> {
        match parse_web_url(url).ok()?.host_str()? {
            host if is_github_cloud_host(host) => Some(Self::Github),
            "gitea.com" | "codeberg.org" => Some(Self::Gitea),
            "linear.app" => Some(Self::Linear),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct ForgeAddress {
    pub kind: ForgeKind,
    /// The root of the web interface, without a trailing slash. On Linear it can end in a workspace.
    pub url: String,
}

impl ForgeAddress {
    /// Lists the addresses that `url` can denote, most likely first, all on one origin. `url` can be that of any page.
    /// Only Gitea has several, because it can be installed under a path.
    pub fn list_candidates(kind: ForgeKind, url: &str) -> ForgeResult<Vec<Self>> {
        let url = parse_web_url(url)?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(ForgeError::InvalidUrl);
        }
        let segments = list_segments(&url);
        let segment_counts = match kind {
            ForgeKind::Github => 0..=0,
            ForgeKind::Gitea => 0..=segments.len().min(3),
            ForgeKind::Linear if segments.first().is_none_or(|segment| *segment == "graphql") => 0..=0,
            ForgeKind::Linear => 1..=1,
        };
        let origin = url.origin().ascii_serialization();
        let build_address = |count| Self { kind, url: [&[origin.as_str()], &segments[..count]].concat().join("/") };
        // Longest first: the root of a shared origin can be another application, which must not receive the token.
        Ok(segment_counts.rev().map(build_address).collect())
    }

    /// Returns `url` for a message: without credentials, and only its origin if it is a web URL.
    pub fn describe_url(url: &str) -> String {
        let without_credentials = || url.rsplit('@').next().unwrap_or_default().to_owned();
        let web_url = parse_web_url(url).ok().filter(|_| url.contains("://"));
        web_url.map_or_else(without_credentials, |url| url.origin().ascii_serialization())
    }

    /// Returns the host, with the port unless it is the default.
    pub fn get_host(&self) -> &str {
        self.url.split('/').nth(2).unwrap_or_default()
    }

    /// Returns the host without the port.
    pub fn get_host_name(&self) -> String {
        longrun_http::parse_host(&self.url).unwrap_or_default()
    }

    /// Returns whether a token would cross a network unencrypted.
    pub fn is_insecure(&self) -> bool {
        self.url.starts_with("http:") && !longrun_http::is_loopback_host(&self.get_host_name())
    }

    pub(crate) fn get_origin(&self) -> String {
        self.url.split('/').take(3).collect::<Vec<_>>().join("/")
    }

    pub(crate) fn get_api_url(&self) -> String {
        match (self.kind, self.get_host()) {
            (ForgeKind::Github, host) if is_github_cloud_host(host) => {
                format!("https://api.{host}")
            }
            (ForgeKind::Github, _) => format!("{}/api/v3", self.url),
            (ForgeKind::Gitea, _) => format!("{}/api/v1", self.url),
            (ForgeKind::Linear, "linear.app") => "https://api.linear.app/graphql".to_owned(),
            (ForgeKind::Linear, _) => format!("{}/graphql", self.get_origin()),
        }
    }

    /// Returns whether `url` is that of a page of this forge.
    pub fn contains_url(&self, url: &str) -> bool {
        self.strip_base(url).is_some()
    }

    /// Returns the path segments of `url` after those of this address.
    fn strip_base(&self, url: &str) -> Option<Vec<String>> {
        let base = Url::parse(&self.url).ok()?;
        let url = parse_web_url(url).ok().filter(|url| url.origin() == base.origin())?;
        let segments = list_segments(&url);
        Some(
            segments.strip_prefix(list_segments(&base).as_slice())?.iter().map(|&segment| segment.to_owned()).collect(),
        )
    }

    /// Also parses the URL of a pull request.
    pub fn parse_issue_url(&self, url: &str) -> ForgeResult<IssueId> {
        let segments = self.strip_base(url).unwrap_or_default();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        let issue = match (self.kind, segments.as_slice()) {
            (ForgeKind::Linear, ["issue", identifier, ..] | [_, "issue", identifier, ..]) => {
                IssueId::from_identifier(identifier)
            }
            (ForgeKind::Linear, _) => None,
            (_, [owner, name, "issues" | "pull" | "pulls", number, ..]) => IssueId::from_segments(owner, name, number),
            _ => None,
        };
        issue.ok_or_else(|| ForgeError::InvalidIssueUrl { host: self.get_host().to_owned() })
    }

    /// Returns the repository that the git remote `remote_url` names, if it is on this forge.
    pub fn parse_remote_url(&self, remote_url: &str) -> Option<RepositoryId> {
        let remote_url = remote_url.trim();
        let url = match remote_url.split_once(':')? {
            _ if self.kind == ForgeKind::Linear => return None,
            (_, rest) if rest.starts_with("//") => Url::parse(remote_url).ok()?,
            (destination, path) => Url::parse(&format!("ssh://{destination}/{path}")).ok()?,
        };
        let segments = if matches!(url.scheme(), "http" | "https") {
            self.strip_base(remote_url)?
        } else {
            // SSH has its own port, and GitHub also serves it at ssh.github.com.
            let host = url.host_str()?.to_ascii_lowercase();
            let host_name = self.get_host_name();
            (host == host_name || host.strip_prefix("ssh.") == Some(&host_name)).then_some(())?;
            list_segments(&url).into_iter().map(str::to_owned).collect()
        };
        let [owner, name] = segments.as_slice() else { return None };
        RepositoryId::from_segments(owner, name.strip_suffix(".git").unwrap_or(name))
    }

    /// Parses `owner/name`, a Linear team's key, or the URL of either.
    pub fn parse_repository(&self, text: &str) -> ForgeResult<RepositoryId> {
        let text = text.trim();
        let segments = self.strip_base(text).unwrap_or_default();
        let segments: Vec<&str> = match text.contains("://") {
            true => segments.iter().map(String::as_str).collect(),
            false => text.split('/').collect(),
        };
        let repository = match (self.kind, segments.as_slice()) {
            (ForgeKind::Linear, [key] | ["team", key, ..] | [_, "team", key, ..]) => RepositoryId::from_team_key(key),
            (ForgeKind::Linear, _) => None,
            (_, [owner, name, rest @ ..]) if rest.is_empty() || text.contains("://") => {
                RepositoryId::from_segments(owner, name.strip_suffix(".git").unwrap_or(name))
            }
            _ => None,
        };
        repository.ok_or_else(|| ForgeError::InvalidRepository { name: text.to_owned() })
    }
}

/// Assumes `https` if `text` has no scheme, and maps the aliases of the public services to their web hosts.
fn parse_web_url(text: &str) -> ForgeResult<Url> {
    let text = text.trim();
    let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
    let mut url = url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(ForgeError::InvalidUrl)?;
    let web_host = match url.host_str() {
        Some("www.github.com" | "api.github.com") => "github.com",
        Some("api.linear.app") => "linear.app",
        _ => return Ok(url),
    };
    url.set_host(Some(web_host)).map_err(|_| ForgeError::InvalidUrl)?;
    Ok(url)
}

fn is_github_cloud_host(host: &str) -> bool {
    host == "github.com" || host.ends_with(".ghe.com")
}

fn list_segments(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|segment| !segment.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::ForgeKind::{Gitea, Github, Linear};
    use super::*;

    fn parse_address(kind: ForgeKind, url: &str) -> ForgeAddress {
        ForgeAddress::list_candidates(kind, url).unwrap().remove(0)
    }

    #[test]
    fn the_api_url_follows_from_any_page() {
        for (kind, url, expected) in [
            (Github, "github.com", "https://api.github.com"),
            (Github, "https://www.GitHub.com/octo/shop/issues/1", "https://api.github.com"),
            (Github, "https://octo.ghe.com/", "https://api.octo.ghe.com"),
            (Github, "https://git.test:8443/api/v3", "https://git.test:8443/api/v3"),
            (Gitea, "https://git.test/gitea/", "https://git.test/gitea/api/v1"),
            (Linear, "https://linear.app/acme/team/ENG", "https://api.linear.app/graphql"),
            (Linear, "http://127.0.0.1:9/graphql", "http://127.0.0.1:9/graphql"),
        ] {
            assert_eq!(parse_address(kind, url).get_api_url(), expected, "{url}");
        }
        for url in ["", "ftp://git.test", "https://user:secret@git.test", "https://"] {
            assert_eq!(ForgeAddress::list_candidates(Gitea, url), Err(ForgeError::InvalidUrl), "{url}");
        }
        assert!(parse_address(Gitea, "http://git.test").is_insecure());
        assert!(!parse_address(Gitea, "http://[::1]:3000").is_insecure());
    }

    #[test]
    fn an_issue_url_must_be_on_the_forge() {
        for (kind, base, url, expected) in [
            (Github, "github.com", "https://github.com/Octo/shop/issues/12#issuecomment-1", Some("octo/shop#12")),
            (Github, "github.com", "https://github.com/octo/shop/pull/3/files", Some("octo/shop#3")),
            (Github, "github.com", "https://github.com.other.test/octo/shop/issues/12", None),
            (Github, "github.com", "https://github.com@other.test/octo/shop/issues/12", None),
            (Github, "github.com", "https://github.com/octo/sh%2Fop/issues/12", None),
            (Github, "github.com", "https://github.com/octo/shop/issues/new", None),
            (Gitea, "git.test/gitea", "https://git.test/gitea/octo/shop/issues/1", Some("octo/shop#1")),
            (Gitea, "git.test/gitea", "https://git.test:444/gitea/octo/shop/issues/1", None),
            (Linear, "linear.app", "https://linear.app/acme/issue/eng-12/a-title", Some("ENG-12")),
            (Linear, "linear.app/acme", "https://linear.app/acme/issue/ENG-12", Some("ENG-12")),
            (Linear, "linear.app/acme", "https://linear.app/other/issue/ENG-12", None),
        ] {
            let issue = parse_address(kind, base).parse_issue_url(url).ok();
            assert_eq!(issue.map(|issue| issue.to_string()).as_deref(), expected, "{url}");
        }
    }

    #[test]
    fn a_remote_url_names_a_repository_in_each_syntax() {
        let address = parse_address(Github, "github.com");
        for (remote_url, is_match) in [
            ("https://github.com/octo/shop.git", true),
            ("https://user:secret@github.com/octo/shop/", true),
            ("git@github.com:octo/shop.git", true),
            ("ssh://git@ssh.github.com:443/octo/shop", true),
            ("git@other.test:octo/shop.git", false),
            ("/srv/octo/shop.git", false),
            ("C:\\octo\\shop", false),
        ] {
            let repository = address.parse_remote_url(remote_url);
            assert_eq!(repository.as_ref().map(RepositoryId::as_str), is_match.then_some("octo/shop"), "{remote_url}");
        }
        assert_eq!(address.parse_repository("https://github.com/octo/shop/issues").unwrap().as_str(), "octo/shop");
        for text in ["octo", "octo/..", "octo/shop/x", "octo/a?b", "https://other.test/octo/shop"] {
            assert!(address.parse_repository(text).is_err(), "{text}");
        }
    }
}

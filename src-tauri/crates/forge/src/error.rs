//! [`ForgeError`]. No variant holds a token.

use std::time::Duration;

use longrun_text::{ErrorKind, Message, UserError, msg};

pub type ForgeResult<T> = Result<T, ForgeError>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ForgeError {
    /// A connection failure, or HTTP status 408 or 5xx. A write may have taken effect.
    #[error("{host} is unreachable: {cause}")]
    Unreachable { host: String, cause: String },
    /// No request is sent to `host` until `retry_delay` has passed.
    #[error("{host} limits the rate of requests for another {retry_delay:?}")]
    RateLimited { host: String, retry_delay: Duration },
    /// The token is expired, revoked or mistyped.
    #[error("{host} rejected the token")]
    Unauthorized { host: String },
    /// The token lacks a scope, or its user a permission.
    #[error("{host} denied access to {resource}: {detail}")]
    Forbidden { host: String, resource: String, detail: String },
    /// Also the answer for a private resource that the token cannot read.
    #[error("{host} has no {resource}")]
    NotFound { host: String, resource: String },
    #[error("{host} rejected the request with HTTP status {status}: {detail}")]
    Rejected { host: String, status: u16, detail: String },
    #[error("the response of {host} is not that of its API: {cause}")]
    InvalidResponse { host: String, cause: String },
    #[error("{host} refers to another origin, {target}")]
    ForeignOrigin { host: String, target: String },
    #[error("{host} has no pull requests")]
    NoPullRequests { host: String },
    #[error("{issue} is a pull request, not an issue")]
    NotAnIssue { issue: String },
    #[error("the URL is not an HTTP or HTTPS URL with a host and without credentials")]
    InvalidUrl,
    #[error("the URL of {host} uses HTTP, which would expose the token")]
    InsecureUrl { host: String },
    #[error("the URL is not that of an issue on {host}")]
    InvalidIssueUrl { host: String },
    #[error("{name} is not the name of a repository or a team")]
    InvalidRepository { name: String },
    #[error("the token is empty, or has a character other than printable ASCII")]
    InvalidToken,
}

impl ForgeError {
    /// Returns whether the same request can succeed later with no action by the user.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable { .. } | Self::RateLimited { .. } | Self::InvalidResponse { .. })
    }

    pub fn get_retry_delay(&self) -> Option<Duration> {
        if let Self::RateLimited { retry_delay, .. } = self { Some(*retry_delay) } else { None }
    }
}

impl UserError for ForgeError {
    fn kind(&self) -> ErrorKind {
        if self.is_transient() { ErrorKind::Blocked } else { ErrorKind::Input }
    }

    fn message(&self) -> Message {
        match self {
            Self::Unreachable { host, cause } => msg!("forge-unreachable", host = host, cause = cause),
            Self::RateLimited { host, retry_delay } => {
                msg!("forge-rate-limited", host = host, minutes = retry_delay.as_secs().div_ceil(60).max(1))
            }
            Self::Unauthorized { host } => msg!("forge-unauthorized", host = host),
            Self::Forbidden { host, resource, detail } => {
                msg!("forge-forbidden", host = host, resource = resource, detail = detail)
            }
            Self::NotFound { host, resource } => msg!("forge-not-found", host = host, resource = resource),
            Self::Rejected { host, status, detail } => {
                msg!("forge-rejected", host = host, status = *status, detail = detail)
            }
            Self::InvalidResponse { host, cause } => msg!("forge-invalid-response", host = host, cause = cause),
            Self::ForeignOrigin { host, target } => msg!("forge-foreign-origin", host = host, target = target),
            Self::NoPullRequests { host } => msg!("forge-no-pull-requests", host = host),
            Self::NotAnIssue { issue } => msg!("forge-not-an-issue", issue = issue),
            Self::InvalidUrl => msg!("forge-invalid-url"),
            Self::InsecureUrl { host } => msg!("forge-insecure-url", host = host),
            Self::InvalidIssueUrl { host } => msg!("forge-invalid-issue-url", host = host),
            Self::InvalidRepository { name } => msg!("forge-invalid-repository", name = name),
            Self::InvalidToken => msg!("forge-invalid-token"),
        }
    }
}

//! Claims on issues, by which several machines share one tracker.
//!
//! A claim is a comment whose last line names its holder and its time to live. It expires that long after the comment's
//! last edit. Every time that decides is the server's, so the machines' clocks need not agree. Of the live claims, the
//! earliest comment wins.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::transport::ignore_not_found;
use crate::{Comment, Forge, ForgeError, ForgeResult, IssueId};

const MAX_TTL: Duration = Duration::from_hours(24);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub issue: IssueId,
    pub holder: String,
    /// By the server's clock: compare it with [`Forge::get_server_time`].
    pub expires_at: Timestamp,
    comment_id: String,
    ttl: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClaimOutcome {
    Acquired(Claim),
    HeldByOther {
        holder: String,
        expires_at: Timestamp,
    },
    /// `holder`, which can be the caller, has opened a pull request for the issue.
    Completed {
        holder: String,
    },
}

/// The last line of a claim's comment. It is visible, because Linear has no HTML comments.
struct Marker<'a> {
    holder: &'a str,
    /// `None` for a completed claim.
    ttl: Option<Duration>,
}

impl<'a> Marker<'a> {
    fn parse(body: &'a str) -> Option<Self> {
        let fields = body.trim_end().lines().next_back()?.strip_prefix("`longrun-claim holder=")?.strip_suffix('`')?;
        let ttl = match fields.split_once(' ')?.1 {
            "completed" => None,
            field => Some(Duration::from_secs(field.strip_prefix("ttl=")?.parse().ok()?).min(MAX_TTL)),
        };
        Some(Self { holder: fields.split_once(' ')?.0, ttl })
    }

    fn format_comment(&self, text: Message) -> String {
        let state = self.ttl.map_or("completed".to_owned(), |ttl| format!("ttl={}", ttl.as_secs()));
        format!("{text}\n\n`longrun-claim holder={} {state}`", self.holder)
    }
}

pub fn is_claim_comment(body: &str) -> bool {
    Marker::parse(body).is_some()
}

/// Claims `issue` for `ttl`. If `holder` already has a live claim, that claim is renewed.
pub fn acquire_claim(forge: &dyn Forge, issue: &IssueId, holder: &str, ttl: Duration) -> ForgeResult<ClaimOutcome> {
    let holder =
        holder.replace(|character: char| !character.is_ascii_alphanumeric() && !"_.-".contains(character), "-");
    let ttl = Duration::from_secs(ttl.min(MAX_TTL).as_secs().max(1));
    let mut reader = ClaimReader { forge, issue, trusted_authors: HashMap::new() };
    let (claims, completed_holder) = reader.read_claims()?;
    let now = forge.get_server_time();
    let (own_claims, other_claims): (Vec<_>, Vec<_>) = claims.into_iter().partition(|claim| claim.holder == holder);
    // An own claim beside a live rival may be a late renewal that was interrupted, so it yields even if it is earlier.
    if let Some(outcome) = find_refusal(completed_holder, &other_claims, now) {
        own_claims.iter().try_for_each(|claim| release_claim(forge, claim))?;
        return Ok(outcome);
    }
    if let Some(claim) = own_claims.iter().find(|claim| claim.expires_at > now)
        && let Some(claim) = renew_claim(forge, &Claim { ttl, ..claim.clone() })?
    {
        return Ok(ClaimOutcome::Acquired(claim));
    }
    own_claims.iter().try_for_each(|claim| release_claim(forge, claim))?;

    let comment = forge.create_comment(issue, &format_live_comment(forge, &holder, ttl))?;
    reader.trusted_authors.insert(comment.author.clone(), true);
    let (claims, completed_holder) = reader.read_claims()?;
    let Some(index) = claims.iter().position(|claim| claim.comment_id == comment.id) else {
        let host = forge.get_address().get_host().to_owned();
        return Err(ForgeError::InvalidResponse { host, cause: format!("{issue} does not list its new comment") });
    };
    if let Some(outcome) = find_refusal(completed_holder, &claims[..index], comment.created_at) {
        release_claim(forge, &claims[index])?;
        return Ok(outcome);
    }
    for expired_claim in &claims[..index] {
        if let Err(error) = release_claim(forge, expired_claim) {
            tracing::debug!(%error, "an expired claim on {issue} was not deleted");
        }
    }
    Ok(ClaimOutcome::Acquired(claims[index].clone()))
}

/// Returns `None` if `claim` expired before the server received the renewal, or if its comment was deleted.
pub fn renew_claim(forge: &dyn Forge, claim: &Claim) -> ForgeResult<Option<Claim>> {
    let body = format_live_comment(forge, &claim.holder, claim.ttl);
    let Some(comment) = ignore_not_found(forge.update_comment(&claim.issue, &claim.comment_id, &body))? else {
        return Ok(None);
    };
    if comment.updated_at >= claim.expires_at {
        release_claim(forge, claim)?;
        return Ok(None);
    }
    Ok(Some(Claim { expires_at: add_ttl(comment.updated_at, claim.ttl), ..claim.clone() }))
}

pub fn release_claim(forge: &dyn Forge, claim: &Claim) -> ForgeResult<()> {
    forge.delete_comment(&claim.issue, &claim.comment_id)
}

/// Makes `claim` permanent. Deleting its comment returns the issue to the backlog.
pub fn complete_claim(forge: &dyn Forge, claim: &Claim, pull_request_url: &str) -> ForgeResult<()> {
    let marker = Marker { holder: &claim.holder, ttl: None };
    let body = marker.format_comment(msg!("forge-claim-completed", url = pull_request_url));
    match ignore_not_found(forge.update_comment(&claim.issue, &claim.comment_id, &body))? {
        Some(_) => Ok(()),
        None => forge.create_comment(&claim.issue, &body).map(drop),
    }
}

fn find_refusal(completed_holder: Option<String>, rivals: &[Claim], now: Timestamp) -> Option<ClaimOutcome> {
    completed_holder.map(|holder| ClaimOutcome::Completed { holder }).or_else(|| {
        let rival = rivals.iter().find(|claim| claim.expires_at > now)?;
        Some(ClaimOutcome::HeldByOther { holder: rival.holder.clone(), expires_at: rival.expires_at })
    })
}

/// The text has the expiry time, because a forge does not record an edit that changes nothing.
fn format_live_comment(forge: &dyn Forge, holder: &str, ttl: Duration) -> String {
    let time = format!("{:.0}", add_ttl(forge.get_server_time(), ttl));
    Marker { holder, ttl: Some(ttl) }.format_comment(msg!("forge-claim-live", time = time))
}

fn add_ttl(time: Timestamp, ttl: Duration) -> Timestamp {
    time.checked_add(ttl).unwrap_or(time)
}

struct ClaimReader<'a> {
    forge: &'a dyn Forge,
    issue: &'a IssueId,
    trusted_authors: HashMap<String, bool>,
}

impl ClaimReader<'_> {
    /// Returns the claims that can expire, oldest first, and the holder of a completed one.
    fn read_claims(&mut self) -> ForgeResult<(Vec<Claim>, Option<String>)> {
        let mut claims = Vec::new();
        let mut completed_holder = None;
        for comment in self.forge.list_comments(self.issue)? {
            let Some(Marker { holder, ttl }) = Marker::parse(&comment.body) else { continue };
            if !self.is_trusted(&comment)? {
                continue;
            }
            let holder = crate::markdown::sanitize_line(holder, 200);
            match ttl {
                None => completed_holder = Some(holder),
                Some(ttl) => {
                    let expires_at = add_ttl(comment.updated_at, ttl);
                    claims.push(Claim { issue: self.issue.clone(), holder, expires_at, comment_id: comment.id, ttl });
                }
            }
        }
        Ok((claims, completed_holder))
    }

    /// Anyone can comment on a public issue, so only the token's own user and users with write access can claim it.
    fn is_trusted(&mut self, comment: &Comment) -> ForgeResult<bool> {
        if let Some(&is_trusted) = self.trusted_authors.get(&comment.author) {
            return Ok(is_trusted);
        }
        let is_own = match self.forge.get_current_user() {
            Err(ForgeError::Forbidden { .. }) => false,
            result => result? == comment.author,
        };
        let is_trusted = is_own || self.forge.has_write_access(&self.issue.repository, &comment.author)?;
        self.trusted_authors.insert(comment.author.clone(), is_trusted);
        Ok(is_trusted)
    }
}

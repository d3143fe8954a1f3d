//! The values that cross the [`Forge`](crate::Forge) interface. Every text in them was written by a third party.

use std::collections::HashSet;
use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// `owner/name` on GitHub and Gitea, and a team's key on Linear. Its case is normalised, and it is safe in
/// the path of a URL.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RepositoryId(String);

impl RepositoryId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn from_segments(owner: &str, name: &str) -> Option<Self> {
        let is_valid = |segment: &str| {
            !segment.trim_matches('.').is_empty()
                && segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        (is_valid(owner) && is_valid(name)).then(|| Self(format!("{owner}/{name}").to_ascii_lowercase()))
    }

    pub(crate) fn from_team_key(key: &str) -> Option<Self> {
        let is_valid = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_valid.then(|| Self(key.to_ascii_uppercase()))
    }

    pub(crate) fn get_owner(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }
}

impl fmt::Display for RepositoryId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Identifies an issue or a pull request, which share their numbers.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct IssueId {
    pub repository: RepositoryId,
    pub number: u64,
}

impl IssueId {
    pub(crate) fn from_segments(owner: &str, name: &str, number: &str) -> Option<Self> {
        Some(Self { repository: RepositoryId::from_segments(owner, name)?, number: number.parse().ok()? })
    }

    /// Parses a Linear identifier, such as `ENG-12`.
    pub(crate) fn from_identifier(identifier: &str) -> Option<Self> {
        let (key, number) = identifier.split_once('-')?;
        Some(Self { repository: RepositoryId::from_team_key(key)?, number: number.parse().ok()? })
    }
}

/// Formats as `owner/name#12`, or as `ENG-12` on Linear. After `Closes`, it is the reference that closes the issue.
impl fmt::Display for IssueId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.repository.0.contains('/') { '#' } else { '-' };
        write!(formatter, "{}{separator}{}", self.repository, self.number)
    }
}

/// Sorts the most urgent first. GitHub and Gitea have no such field, so it is derived from the labels.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Urgent,
    High,
    Medium,
    #[default]
    Unspecified,
    Low,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issue {
    pub id: IssueId,
    pub url: String,
    pub title: String,
    pub body: String,
    pub author: String,
    pub is_open: bool,
    pub labels: Vec<String>,
    pub priority: Priority,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl Issue {
    /// Compares without regard to case.
    pub fn has_label(&self, label: &str) -> bool {
        self.labels.iter().any(|name| name.to_lowercase() == label.to_lowercase())
    }
}

/// Restricts a listing of open issues. The default selects all of them.
#[derive(Debug, Clone, Copy, Default)]
pub struct IssueFilter<'a> {
    pub label: Option<&'a str>,
    /// Stops paging after this many issues, the newest.
    pub max_count: Option<usize>,
}

/// The server's time from which the next poll reports changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PollCursor(Timestamp);

impl PollCursor {
    /// A change can be committed after the time that it records, and that time is truncated to seconds.
    const OVERLAP: SignedDuration = SignedDuration::from_secs(2);

    /// `server_time` is that of the listing's first page.
    pub(crate) fn from_server_time(server_time: Timestamp) -> Self {
        Self(Timestamp::from_second(server_time.as_second()).unwrap_or(server_time) - Self::OVERLAP)
    }

    pub(crate) fn get_time(self) -> Timestamp {
        self.0
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IssueListing {
    /// Newest first, without pull requests or duplicates.
    pub issues: Vec<Issue>,
    pub cursor: PollCursor,
}

impl IssueListing {
    /// Keeps the open `issues` that match `filter`. Gitea ignores a filter for a label that does not exist.
    pub(crate) fn from_open_issues(mut issues: Vec<Issue>, filter: IssueFilter, server_time: Timestamp) -> Self {
        issues.retain(|issue| issue.is_open && filter.label.is_none_or(|label| issue.has_label(label)));
        let mut listing = Self::new(issues, server_time);
        listing.issues.truncate(filter.max_count.unwrap_or(usize::MAX));
        listing
    }

    /// Removes the duplicates that appear when an issue is added between two pages.
    pub(crate) fn new(mut issues: Vec<Issue>, server_time: Timestamp) -> Self {
        let mut seen_ids = HashSet::new();
        issues.retain(|issue| seen_ids.insert(issue.id.clone()));
        issues.sort_by_key(|issue| std::cmp::Reverse((issue.created_at, issue.id.number)));
        Self { issues, cursor: PollCursor::from_server_time(server_time) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    pub id: String,
    pub url: String,
    pub author: String,
    pub body: String,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    pub default_branch: String,
    /// Whether the token's user may push.
    pub can_push: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PullRequestState {
    Open,
    Merged,
    /// Closed without a merge.
    Closed,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequest {
    pub id: IssueId,
    pub url: String,
    pub body: String,
    pub state: PullRequestState,
    pub head_commit: String,
    pub base_branch: String,
    /// `None` while GitHub computes it, in its listings, and for a Gitea draft. Gitea also reports `false` while it
    /// checks a push, so confirm a conflict with git.
    pub is_mergeable: Option<bool>,
}

/// The source branch of a pull request.
#[derive(Debug, Clone, Copy)]
pub struct HeadBranch<'a> {
    /// The target repository, or a fork of it.
    pub repository: &'a RepositoryId,
    pub name: &'a str,
}

/// `title` and `body` are sent as they are: build them with [`crate::markdown`].
#[derive(Debug, Clone, Copy)]
pub struct NewPullRequest<'a> {
    pub head: HeadBranch<'a>,
    pub base_branch: &'a str,
    pub title: &'a str,
    pub body: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CiState {
    Pending,
    Success,
    Failure,
    /// Skipped, cancelled, or only a warning: no evidence either way.
    Neutral,
}

#[derive(Debug, Clone, Copy)]
pub struct NewCommitStatus<'a> {
    /// The name of the status, such as `longrun/proof`. A later status with the same name replaces it.
    pub context: &'a str,
    pub state: CiState,
    /// Truncated to GitHub's limit of 140 characters.
    pub description: &'a str,
    pub target_url: Option<&'a str>,
}

/// The latest commit status of one context, or the latest GitHub check run of one name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CiResult {
    /// Unique in the repository. A job that runs again has a new one.
    pub id: String,
    pub name: String,
    pub state: CiState,
    /// The description of a status, or the title, summary and text of a check run.
    pub description: String,
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeedbackKind {
    /// A comment in the pull request's conversation.
    Comment,
    /// The summary of a review with no verdict.
    Review,
    Approval,
    ChangeRequest,
    LineComment,
}

/// A comment or a submitted review on a pull request. Pending and dismissed reviews are omitted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Feedback {
    /// Unique in the repository, across all kinds.
    pub id: String,
    pub kind: FeedbackKind,
    pub url: String,
    pub author: String,
    pub body: String,
    /// The file, line and diff context of a line comment.
    pub path: Option<String>,
    pub line: Option<u32>,
    pub diff_hunk: Option<String>,
    pub created_at: Timestamp,
}

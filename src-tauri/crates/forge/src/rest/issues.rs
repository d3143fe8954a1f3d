//! Implements [`Forge`] for GitHub and Gitea.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::wire::{CommentJson, UserJson, get_login};
use super::{RestForge, encode_component, format_api_path};
use crate::transport::{ApiRequest, ignore_not_found};
use crate::{
    CodeHost, Comment, Forge, ForgeAddress, ForgeError, ForgeResult, Issue, IssueFilter, IssueId, IssueListing,
    PollCursor, Priority, RepositoryId,
};

const MAX_CURSOR_AGE_MINUTES: i64 = 30;

#[derive(Deserialize)]
struct IssueJson {
    number: u64,
    html_url: Option<String>,
    title: String,
    body: Option<String>,
    user: Option<UserJson>,
    state: String,
    labels: Option<Vec<LabelJson>>,
    pull_request: Option<IgnoredAny>,
    created_at: Timestamp,
    updated_at: Timestamp,
}

#[derive(Deserialize)]
struct LabelJson {
    name: String,
}

impl IssueJson {
    /// A blocker, or an issue that was transferred, is in another repository than `requested_repository`.
    fn get_id(&self, requested_repository: &RepositoryId) -> IssueId {
        let segments: Vec<&str> = self.html_url.as_deref().unwrap_or_default().split('/').collect();
        let id = match segments.as_slice() {
            [.., owner, name, _, number] => IssueId::from_segments(owner, name, number),
            _ => None,
        };
        id.unwrap_or_else(|| IssueId { repository: requested_repository.clone(), number: self.number })
    }
}

impl RestForge {
    fn convert_issue(&self, repository: &RepositoryId, json: IssueJson) -> Issue {
        let id = json.get_id(repository);
        let labels: Vec<String> = json.labels.into_iter().flatten().map(|label| label.name).collect();
        Issue {
            url: self.format_web_url(&id, "issues"),
            id,
            title: json.title,
            body: json.body.unwrap_or_default(),
            author: get_login(json.user),
            is_open: json.state == "open",
            priority: Priority::from_labels(&labels),
            labels,
            created_at: json.created_at,
            updated_at: json.updated_at,
        }
    }

    fn list_issues(
        &self,
        repository: &RepositoryId,
        query: &str,
        max_count: Option<usize>,
    ) -> ForgeResult<(Vec<Issue>, Timestamp)> {
        // GitHub cannot omit pull requests.
        let path = format!("/repos/{repository}/issues?{query}{}", if self.is_gitea() { "&type=issues" } else { "" });
        let is_issue = |json: &IssueJson| json.pull_request.is_none();
        let is_enough = |items: &[IssueJson]| {
            max_count.is_some_and(|max_count| items.iter().filter(|json| is_issue(json)).count() >= max_count)
        };
        let (items, server_time) = self.list_pages(&path, |page: Vec<IssueJson>| page, is_enough)?;
        let issues = items.into_iter().filter(is_issue).map(|json| self.convert_issue(repository, json));
        Ok((issues.collect(), server_time))
    }
}

fn format_comment_path(issue: &IssueId, comment_id: &str) -> String {
    format!("/repos/{}/issues/comments/{}", issue.repository, encode_component(comment_id))
}

impl Forge for RestForge {
    fn get_address(&self) -> &ForgeAddress {
        &self.transport.address
    }

    fn get_server_time(&self) -> Timestamp {
        self.transport.get_server_time()
    }

    fn get_current_user(&self) -> ForgeResult<String> {
        self.transport.get_or_fetch_login(|| Ok(self.get_json::<UserJson>("/user")?.login))
    }

    fn has_write_access(&self, repository: &RepositoryId, login: &str) -> ForgeResult<bool> {
        self.query_write_access(repository, login)
    }

    fn list_open_issues(&self, repository: &RepositoryId, filter: IssueFilter) -> ForgeResult<IssueListing> {
        // In the query, a comma separates two labels.
        let label = filter.label.filter(|label| !label.contains(','));
        let label_query = label.map(|label| format!("&labels={}", encode_component(label))).unwrap_or_default();
        let (issues, server_time) =
            self.list_issues(repository, &format!("state=open{label_query}"), filter.max_count)?;
        Ok(IssueListing::from_open_issues(issues, filter, server_time))
    }

    fn list_changed_issues(&self, repository: &RepositoryId, cursor: PollCursor) -> ForgeResult<IssueListing> {
        let query = format!("state=all&since={}", cursor.get_time());
        let (issues, server_time) = self.list_issues(repository, &query, None)?;
        let listing = IssueListing::new(issues, server_time);
        // With the same cursor, the next idle poll is a conditional request, which GitHub does not count. It advances
        // at times all the same, because changed pull requests accumulate behind it.
        let is_recent = server_time.duration_since(cursor.get_time()).as_mins() < MAX_CURSOR_AGE_MINUTES;
        Ok(if listing.issues.is_empty() && is_recent { IssueListing { cursor, ..listing } } else { listing })
    }

    fn get_issue(&self, issue: &IssueId) -> ForgeResult<Issue> {
        let json: IssueJson = self.get_json(&format_api_path(issue, "issues"))?;
        if json.pull_request.is_some() {
            return Err(ForgeError::NotAnIssue { issue: issue.to_string() });
        }
        Ok(self.convert_issue(&issue.repository, json))
    }

    fn list_blockers(&self, issue: &IssueId) -> ForgeResult<Vec<IssueId>> {
        let endpoint = if self.is_gitea() { "dependencies" } else { "dependencies/blocked_by" };
        // The endpoint is missing if the repository has dependencies turned off, or the server predates them.
        let path = format!("{}/{endpoint}", format_api_path(issue, "issues"));
        let blockers = ignore_not_found(self.list_all::<IssueJson>(&path))?.unwrap_or_default();
        Ok(blockers.iter().filter(|json| json.state == "open").map(|json| json.get_id(&issue.repository)).collect())
    }

    fn list_comments(&self, issue: &IssueId) -> ForgeResult<Vec<Comment>> {
        let mut comments: Vec<CommentJson> =
            self.list_all(&format!("{}/comments", format_api_path(issue, "issues")))?;
        comments.sort_by_key(|comment| comment.id);
        comments.dedup_by_key(|comment| comment.id);
        Ok(comments.into_iter().map(Comment::from).collect())
    }

    fn create_comment(&self, issue: &IssueId, body: &str) -> ForgeResult<Comment> {
        let path = format!("{}/comments", format_api_path(issue, "issues"));
        self.send_json::<CommentJson>("POST", &path, &json!({ "body": body })).map(Comment::from)
    }

    fn update_comment(&self, issue: &IssueId, comment_id: &str, body: &str) -> ForgeResult<Comment> {
        let path = format_comment_path(issue, comment_id);
        self.send_json::<CommentJson>("PATCH", &path, &json!({ "body": body })).map(Comment::from)
    }

    fn delete_comment(&self, issue: &IssueId, comment_id: &str) -> ForgeResult<()> {
        let path = format_comment_path(issue, comment_id);
        ignore_not_found(self.transport.send(ApiRequest::new("DELETE", &path, None))).map(drop)
    }

    fn get_code_host(&self) -> ForgeResult<&dyn CodeHost> {
        Ok(self)
    }
}

//! [`Forge`], the one interface to a tracker, and [`CodeHost`], its part for pull requests.
//!
//! Every listing follows all of its pages, and fails as a whole. No method merges, closes or pushes anything.

use jiff::Timestamp;

use crate::{
    CiResult, Comment, Feedback, ForgeAddress, ForgeResult, HeadBranch, Issue, IssueFilter, IssueId, IssueListing,
    NewCommitStatus, NewPullRequest, PollCursor, PullRequest, Repository, RepositoryId,
};

pub trait Forge: Send + Sync {
    fn get_address(&self) -> &ForgeAddress;

    /// Returns the server's clock as of its last response, plus the time since. It sends no request.
    fn get_server_time(&self) -> Timestamp;

    /// Returns the login of the token's user.
    fn get_current_user(&self) -> ForgeResult<String>;

    /// Returns whether `login` may push to `repository`. On Linear, whether it is an active member and not a guest.
    fn has_write_access(&self, repository: &RepositoryId, login: &str) -> ForgeResult<bool>;

    /// Sends one request for each page.
    fn list_open_issues(&self, repository: &RepositoryId, filter: IssueFilter) -> ForgeResult<IssueListing>;

    /// Returns the issues, in any state and with any label, that changed since `cursor`, possibly more than once. An
    /// idle poll is one request. A deleted or transferred issue is not reported: only a new listing shows its absence.
    fn list_changed_issues(&self, repository: &RepositoryId, cursor: PollCursor) -> ForgeResult<IssueListing>;

    fn get_issue(&self, issue: &IssueId) -> ForgeResult<Issue>;

    /// Returns the open issues that the tracker records as blocking `issue`.
    fn list_blockers(&self, issue: &IssueId) -> ForgeResult<Vec<IssueId>>;

    /// Returns the comments of an issue or a pull request, oldest first.
    fn list_comments(&self, issue: &IssueId) -> ForgeResult<Vec<Comment>>;

    /// `body` is sent as it is: build it with [`crate::markdown`].
    fn create_comment(&self, issue: &IssueId, body: &str) -> ForgeResult<Comment>;

    fn update_comment(&self, issue: &IssueId, comment_id: &str, body: &str) -> ForgeResult<Comment>;

    /// Succeeds if the comment no longer exists.
    fn delete_comment(&self, issue: &IssueId, comment_id: &str) -> ForgeResult<()>;

    /// Fails with [`ForgeError::NoPullRequests`](crate::ForgeError::NoPullRequests) on Linear.
    fn get_code_host(&self) -> ForgeResult<&dyn CodeHost>;
}

pub trait CodeHost: Forge {
    fn get_repository(&self, repository: &RepositoryId) -> ForgeResult<Repository>;

    /// Returns the pull request template on the default branch, without its front matter.
    fn find_pull_request_template(&self, repository: &RepositoryId) -> ForgeResult<Option<String>>;

    /// Returns the open pull request from `head` into `base_branch`, or else the newest closed or merged one.
    fn find_pull_request(
        &self,
        repository: &RepositoryId,
        head: HeadBranch,
        base_branch: &str,
    ) -> ForgeResult<Option<PullRequest>>;

    /// Returns the existing pull request if one is already open for the same branches.
    fn create_pull_request(&self, repository: &RepositoryId, request: NewPullRequest) -> ForgeResult<PullRequest>;

    fn get_pull_request(&self, pull_request: &IssueId) -> ForgeResult<PullRequest>;

    fn update_pull_request_body(&self, pull_request: &IssueId, body: &str) -> ForgeResult<PullRequest>;

    fn create_commit_status(&self, repository: &RepositoryId, commit: &str, status: NewCommitStatus)
    -> ForgeResult<()>;

    /// Includes the statuses that Longrun created.
    fn list_ci_results(&self, repository: &RepositoryId, commit: &str) -> ForgeResult<Vec<CiResult>>;

    /// Returns the end of the job's log, if the forge's own CI ran the job and still has the log.
    fn find_ci_log(&self, repository: &RepositoryId, result: &CiResult) -> ForgeResult<Option<String>>;

    /// Returns the comments, reviews and line comments of every author, oldest first.
    fn list_feedback(&self, pull_request: &IssueId) -> ForgeResult<Vec<Feedback>>;
}

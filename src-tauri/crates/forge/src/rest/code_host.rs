//! Implements [`CodeHost`] for GitHub and Gitea.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::{RestForge, encode_component, format_api_path};
use crate::transport::ignore_not_found;
use crate::{
    CiResult, CodeHost, Feedback, ForgeError, ForgeResult, HeadBranch, IssueId, NewCommitStatus, NewPullRequest,
    PullRequest, PullRequestState, Repository, RepositoryId,
};

#[derive(Deserialize)]
struct RepositoryJson {
    full_name: String,
    default_branch: Option<String>,
    permissions: Option<PermissionsJson>,
}

impl RepositoryJson {
    fn get_id(&self) -> Option<RepositoryId> {
        self.full_name.split_once('/').and_then(|(owner, name)| RepositoryId::from_segments(owner, name))
    }
}

#[derive(Deserialize)]
struct PermissionsJson {
    push: bool,
}

#[derive(Deserialize)]
struct PullRequestJson {
    number: u64,
    body: Option<String>,
    state: String,
    merged_at: Option<Timestamp>,
    mergeable: Option<bool>,
    draft: Option<bool>,
    head: BranchJson,
    base: BranchJson,
}

#[derive(Deserialize)]
struct BranchJson {
    #[serde(rename = "ref")]
    name: String,
    label: Option<String>,
    sha: Option<String>,
    repo: Option<RepositoryJson>,
}

impl BranchJson {
    /// Once the branch is deleted, Gitea's `ref` is `refs/pull/N/head`, and only `label` has its name.
    fn get_name(&self) -> &str {
        self.label.as_deref().filter(|_| self.name.starts_with("refs/pull/")).unwrap_or(&self.name)
    }

    fn get_repository_id(&self) -> Option<RepositoryId> {
        self.repo.as_ref()?.get_id()
    }
}

impl PullRequestJson {
    fn has_branches(&self, repository: &RepositoryId, head: HeadBranch, base_branch: &str) -> bool {
        let head_repository = self.head.get_repository_id();
        // The base has the repository's current name, which differs from `repository` after a rename.
        let has_head_repository = head_repository.as_ref() == Some(head.repository)
            || head.repository == repository && head_repository == self.base.get_repository_id();
        has_head_repository && self.head.get_name() == head.name && self.base.name == base_branch
    }
}

impl RestForge {
    fn convert_pull_request(&self, repository: &RepositoryId, json: PullRequestJson) -> PullRequest {
        let id = IssueId { repository: repository.clone(), number: json.number };
        PullRequest {
            url: self.format_web_url(&id, if self.is_gitea() { "pulls" } else { "pull" }),
            id,
            body: json.body.unwrap_or_default(),
            state: match json.state.as_str() {
                "open" => PullRequestState::Open,
                _ if json.merged_at.is_some() => PullRequestState::Merged,
                _ => PullRequestState::Closed,
            },
            head_commit: json.head.sha.unwrap_or_default(),
            base_branch: json.base.name,
            is_mergeable: json.mergeable.filter(|_| !(self.is_gitea() && json.draft == Some(true))),
        }
    }

    /// Lists the pull requests in `state`. Only GitHub can filter them by branch.
    fn search_pull_requests(
        &self,
        repository: &RepositoryId,
        head: HeadBranch,
        base_branch: &str,
        state: &str,
    ) -> ForgeResult<Option<PullRequest>> {
        let mut path = format!("/repos/{repository}/pulls?state={state}");
        if !self.is_gitea() {
            let head = encode_component(&format!("{}:{}", head.repository.get_owner(), head.name));
            path += &format!("&head={head}&base={}", encode_component(base_branch));
        }
        let is_match = |json: &PullRequestJson| json.has_branches(repository, head, base_branch);
        let is_enough = |items: &[PullRequestJson]| self.is_gitea() && items.iter().any(is_match);
        let (items, _) = self.list_pages(&path, |page: Vec<PullRequestJson>| page, is_enough)?;
        let best_match = items.into_iter().filter(is_match).max_by_key(|json| (json.state == "open", json.number));
        Ok(best_match.map(|json| self.convert_pull_request(repository, json)))
    }
}

/// A branch of a fork has the prefix `owner:`.
fn format_head(repository: &RepositoryId, head: HeadBranch) -> String {
    match head.repository == repository {
        true => head.name.to_owned(),
        false => format!("{}:{}", head.repository.get_owner(), head.name),
    }
}

impl CodeHost for RestForge {
    fn get_repository(&self, repository: &RepositoryId) -> ForgeResult<Repository> {
        let json: RepositoryJson = self.get_json(&format!("/repos/{repository}"))?;
        Ok(Repository {
            default_branch: json.default_branch.unwrap_or_default(),
            can_push: json.permissions.is_some_and(|permissions| permissions.push),
        })
    }

    fn find_pull_request_template(&self, repository: &RepositoryId) -> ForgeResult<Option<String>> {
        self.fetch_template(repository)
    }

    fn find_pull_request(
        &self,
        repository: &RepositoryId,
        head: HeadBranch,
        base_branch: &str,
    ) -> ForgeResult<Option<PullRequest>> {
        if self.is_gitea() && head.repository == repository {
            // This endpoint returns any one match, and saves the listing unless that one is closed.
            let branches = [base_branch, head.name].map(encode_component).join("/");
            match ignore_not_found(self.get_json::<PullRequestJson>(&format!("/repos/{repository}/pulls/{branches}")))?
            {
                Some(json) if json.state == "open" => return Ok(Some(self.convert_pull_request(repository, json))),
                Some(_) => {}
                None => return Ok(None),
            }
        }
        self.search_pull_requests(repository, head, base_branch, "all")
    }

    fn create_pull_request(&self, repository: &RepositoryId, request: NewPullRequest) -> ForgeResult<PullRequest> {
        let NewPullRequest { head, base_branch, title, body } = request;
        let fields =
            json!({ "head": format_head(repository, head), "base": base_branch, "title": title, "body": body });
        match self.send_json("POST", &format!("/repos/{repository}/pulls"), &fields) {
            Err(error @ ForgeError::Rejected { status: 409 | 422, .. }) => {
                self.search_pull_requests(repository, head, base_branch, "open")?.ok_or(error)
            }
            result => Ok(self.convert_pull_request(repository, result?)),
        }
    }

    fn get_pull_request(&self, pull_request: &IssueId) -> ForgeResult<PullRequest> {
        let json = self.get_json(&format_api_path(pull_request, "pulls"))?;
        Ok(self.convert_pull_request(&pull_request.repository, json))
    }

    fn update_pull_request_body(&self, pull_request: &IssueId, body: &str) -> ForgeResult<PullRequest> {
        let json = self.send_json("PATCH", &format_api_path(pull_request, "pulls"), &json!({ "body": body }))?;
        Ok(self.convert_pull_request(&pull_request.repository, json))
    }

    fn create_commit_status(
        &self,
        repository: &RepositoryId,
        commit: &str,
        status: NewCommitStatus,
    ) -> ForgeResult<()> {
        self.post_status(repository, commit, status)
    }

    fn list_ci_results(&self, repository: &RepositoryId, commit: &str) -> ForgeResult<Vec<CiResult>> {
        Ok([self.list_statuses(repository, commit)?, self.list_check_runs(repository, commit)?].concat())
    }

    fn find_ci_log(&self, repository: &RepositoryId, result: &CiResult) -> ForgeResult<Option<String>> {
        match self.fetch_job_log(repository, result) {
            // The log has expired, or the token may not read it.
            Err(ForgeError::NotFound { .. } | ForgeError::Forbidden { .. } | ForgeError::Rejected { .. }) => Ok(None),
            result => result,
        }
    }

    fn list_feedback(&self, pull_request: &IssueId) -> ForgeResult<Vec<Feedback>> {
        self.collect_feedback(pull_request)
    }
}

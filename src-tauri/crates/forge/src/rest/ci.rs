//! Commit statuses, GitHub's check runs, and the logs of both forges' Actions.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::{RestForge, encode_component};
use crate::markdown::sanitize_line;
use crate::transport::{ApiRequest, ignore_not_found};
use crate::{CiResult, CiState, ForgeError, ForgeResult, NewCommitStatus, RepositoryId};

const MAX_DESCRIPTION_CHARS: usize = 140;
const MAX_LOG_BYTES: usize = 64 << 10;
const CHECK_RUN_ID_PREFIX: &str = "check-";
/// How many of Gitea's latest failed jobs are searched for a status's job.
const MAX_SEARCHED_JOB_COUNT: usize = 200;

#[derive(Deserialize)]
struct StatusJson {
    id: u64,
    context: String,
    #[serde(alias = "status")]
    state: String,
    description: Option<String>,
    target_url: Option<String>,
}

#[derive(Deserialize)]
struct CheckRunsJson {
    /// A job of GitHub Actions has the fields of its check run.
    #[serde(alias = "jobs")]
    check_runs: Vec<CheckRunJson>,
}

#[derive(Deserialize)]
struct WorkflowRunsJson {
    workflow_runs: Vec<WorkflowRunJson>,
}

#[derive(Deserialize)]
struct WorkflowRunJson {
    id: u64,
    workflow_id: u64,
    event: String,
}

#[derive(Deserialize)]
struct CheckRunJson {
    id: u64,
    name: String,
    conclusion: Option<String>,
    html_url: Option<String>,
    output: Option<CheckOutputJson>,
}

#[derive(Deserialize)]
struct CheckOutputJson {
    title: Option<String>,
    summary: Option<String>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct JobsJson {
    jobs: Option<Vec<JobJson>>,
}

#[derive(Deserialize)]
struct JobJson {
    id: u64,
    html_url: String,
}

fn parse_state(state: &str) -> CiState {
    match state {
        "pending" => CiState::Pending,
        "success" => CiState::Success,
        "failure" | "error" | "timed_out" | "startup_failure" => CiState::Failure,
        _ => CiState::Neutral,
    }
}

impl RestForge {
    pub(super) fn post_status(
        &self,
        repository: &RepositoryId,
        commit: &str,
        status: NewCommitStatus,
    ) -> ForgeResult<()> {
        let state = match status.state {
            CiState::Success => "success",
            CiState::Failure => "failure",
            CiState::Neutral if self.is_gitea() => "warning",
            CiState::Pending | CiState::Neutral => "pending",
        };
        // GitHub rejects a description with a character outside the Basic Multilingual Plane.
        let description = status.description.replace(|character: char| character.len_utf8() == 4, "");
        let fields = json!({
            "context": status.context,
            "state": state,
            "description": sanitize_line(&description, MAX_DESCRIPTION_CHARS),
            "target_url": status.target_url,
        });
        let path = format!("/repos/{repository}/statuses/{}", encode_component(commit));
        self.send_json::<IgnoredAny>("POST", &path, &fields).map(drop)
    }

    pub(super) fn list_statuses(&self, repository: &RepositoryId, commit: &str) -> ForgeResult<Vec<CiResult>> {
        let path = format!("/repos/{repository}/commits/{}/statuses", encode_component(commit));
        let mut statuses: Vec<StatusJson> = self.list_all(&path)?;
        statuses.sort_by_key(|status| std::cmp::Reverse(status.id));
        let mut seen_contexts = HashSet::new();
        statuses.retain(|status| seen_contexts.insert(status.context.clone()));
        let convert_status = |json: StatusJson| {
            let description = json.description.unwrap_or_default();
            // Gitea Actions reports a cancelled job as a failure.
            let is_cancelled = self.is_gitea() && description == "Has been cancelled";
            CiResult {
                // Gitea numbers the statuses of each commit from 1.
                id: format!("status-{commit}-{}", json.id),
                name: json.context,
                state: if is_cancelled { CiState::Neutral } else { parse_state(&json.state) },
                description,
                url: json.target_url.filter(|url| !url.is_empty()),
            }
        };
        Ok(statuses.into_iter().rev().map(convert_status).collect())
    }

    pub(super) fn list_check_runs(&self, repository: &RepositoryId, commit: &str) -> ForgeResult<Vec<CiResult>> {
        if self.is_gitea() {
            return Ok(Vec::new());
        }
        let path = format!("/repos/{repository}/commits/{}/check-runs?filter=latest", encode_component(commit));
        let check_runs = match ignore_not_found(self.list_check_run_pages(&path)) {
            // A fine-grained token cannot read the check runs of a private repository.
            Err(ForgeError::Forbidden { .. }) => self.list_workflow_jobs(repository, commit)?,
            result => result?.unwrap_or_default(),
        };
        let convert_check_run = |json: CheckRunJson| {
            let texts = json.output.into_iter().flat_map(|output| [output.title, output.summary, output.text]);
            CiResult {
                id: format!("{CHECK_RUN_ID_PREFIX}{}", json.id),
                name: json.name,
                state: json.conclusion.as_deref().map_or(CiState::Pending, parse_state),
                description: texts.flatten().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n"),
                url: json.html_url,
            }
        };
        Ok(check_runs.into_iter().map(convert_check_run).collect())
    }

    fn list_check_run_pages(&self, path: &str) -> ForgeResult<Vec<CheckRunJson>> {
        Ok(self.list_pages(path, |page: CheckRunsJson| page.check_runs, |_| false)?.0)
    }

    /// Lists the jobs of the latest run of each GitHub workflow for `commit`.
    fn list_workflow_jobs(&self, repository: &RepositoryId, commit: &str) -> ForgeResult<Vec<CheckRunJson>> {
        let path = format!("/repos/{repository}/actions/runs");
        let query = format!("{path}?head_sha={}", encode_component(commit));
        let (runs, _) = self.list_pages(&query, |page: WorkflowRunsJson| page.workflow_runs, |_| false)?;
        let mut seen_workflows = HashSet::new();
        let mut jobs = Vec::new();
        for run in runs.iter().filter(|run| seen_workflows.insert((run.workflow_id, run.event.clone()))) {
            jobs.extend(self.list_check_run_pages(&format!("{path}/{}/jobs?filter=latest", run.id))?);
        }
        Ok(jobs)
    }

    pub(super) fn fetch_job_log(&self, repository: &RepositoryId, result: &CiResult) -> ForgeResult<Option<String>> {
        let Some(job_id) = self.find_job_id(repository, result)? else { return Ok(None) };
        let path = format!("/repos/{repository}/actions/jobs/{job_id}/logs");
        let response = self.transport.send(ApiRequest { is_download: true, ..ApiRequest::new("GET", &path, None) })?;
        let log = self.transport.redact_token(&String::from_utf8_lossy(&response.body));
        // GitHub appends the steps that clean up to the error.
        let error_offset = log.rfind("##[error]").unwrap_or(log.len());
        let end = log[error_offset..].find('\n').map_or(log.len(), |length| error_offset + length);
        Ok(Some(log[log.ceil_char_boundary(end.saturating_sub(MAX_LOG_BYTES))..end].to_owned()))
    }

    /// On GitHub, a job has the id of its check run. On Gitea, its page is the target of its status.
    fn find_job_id(&self, repository: &RepositoryId, result: &CiResult) -> ForgeResult<Option<u64>> {
        if !self.is_gitea() {
            return Ok(result.id.strip_prefix(CHECK_RUN_ID_PREFIX).and_then(|id| id.parse().ok()));
        }
        let Some(url) = result.url.as_deref().filter(|url| url.contains("/actions/runs/")) else { return Ok(None) };
        let is_match = |job: &JobJson| job.html_url.ends_with(url);
        let (jobs, _) = self.list_pages(
            &format!("/repos/{repository}/actions/jobs?status=failure"),
            |page: JobsJson| page.jobs.unwrap_or_default(),
            |jobs| jobs.len() >= MAX_SEARCHED_JOB_COUNT || jobs.iter().any(is_match),
        )?;
        Ok(jobs.into_iter().find(is_match).map(|job| job.id))
    }
}

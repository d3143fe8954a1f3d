//! Fetches issues for the wizard's picker, for a draft and for a new run.

use std::path::{Path, PathBuf};

use longrun_forge::markdown::sanitize_line;
use longrun_forge::{Forge, ForgeError, ForgeKind, Issue, IssueFilter};
use longrun_model::Run;
use longrun_text::{Lang, Result};
use serde::{Deserialize, Serialize};

use super::{connect_to_project, connect_to_url};
use crate::Service;
use crate::wizard::Draft;

const MAX_CHOICE_COUNT: usize = 200;
const MAX_CHOICE_TITLE_CHARS: usize = 300;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct IssueChoices {
    pub repository: String,
    /// The open issues, newest first.
    pub issues: Vec<IssueChoice>,
    /// The repository has older open issues.
    pub is_truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct IssueChoice {
    pub url: String,
    pub reference: String,
    pub title: String,
    pub labels: Vec<String>,
}

/// `repository` is as in [`connect_to_project`].
pub fn list_issue_choices(service: &Service, project: &Path, repository: Option<&str>) -> Result<IssueChoices> {
    let (forge, repository) = connect_to_project(service, project, repository)?;
    let filter = IssueFilter { label: None, max_count: Some(MAX_CHOICE_COUNT + 1) };
    let issues = forge.list_open_issues(&repository, filter)?.issues;
    let is_truncated = issues.len() > MAX_CHOICE_COUNT;
    let convert_issue = |issue: Issue| IssueChoice {
        reference: issue.id.to_string(),
        title: sanitize_line(&issue.title, MAX_CHOICE_TITLE_CHARS),
        url: issue.url,
        labels: issue.labels,
    };
    let issues = issues.into_iter().take(MAX_CHOICE_COUNT).map(convert_issue).collect();
    Ok(IssueChoices { repository: repository.to_string(), issues, is_truncated })
}

/// Makes the issue at `url` the subject of `draft`, and returns that issue.
pub fn apply_issue_url(service: &Service, draft: &mut Draft, url: &str) -> Result<Issue> {
    let (forge, id) = connect_to_url(service, url)?;
    let issue = forge.get_issue(&id)?;
    // A Linear token reads one workspace, and another workspace can have an issue with the same identifier.
    let get_workspace = |url: &str| url.split("/issue/").next()?.rsplit('/').next().map(str::to_lowercase);
    if forge.get_address().kind == ForgeKind::Linear && get_workspace(url) != get_workspace(&issue.url) {
        let resource = format!("{}/{id}", get_workspace(url).unwrap_or_default());
        return Err(ForgeError::NotFound { host: forge.get_address().get_host().to_owned(), resource }.into());
    }
    apply_issue(draft, &*forge, &issue)?;
    Ok(issue)
}

/// An empty `slug` is derived from the issue. Also returns whether the issue is open.
pub fn create_run_from_issue_url(
    service: &Service,
    project: &Path,
    slug: &str,
    lang: Lang,
    url: &str,
    test_command: Option<String>,
) -> Result<(Run, bool)> {
    let mut draft = Draft { name: slug.to_owned(), ..Draft::create_empty(service, project, lang)? };
    let issue = apply_issue_url(service, &mut draft, url)?;
    match test_command {
        Some(command) => draft.set_test_command(&command)?,
        None => draft.remove_incomplete_criteria(),
    }
    Ok((draft.write_run(service)?, issue.is_open))
}

/// Returns the run directory. An empty `slug` is derived from the issue. A failed request creates nothing.
pub fn create_run_from_issue(
    service: &Service,
    project: &Path,
    slug: &str,
    lang: Lang,
    forge: &dyn Forge,
    issue: &Issue,
) -> Result<PathBuf> {
    let mut draft = Draft { name: slug.to_owned(), ..Draft::create_empty(service, project, lang)? };
    apply_issue(&mut draft, forge, issue)?;
    draft.remove_incomplete_criteria();
    Ok(draft.write_run(service)?.directory)
}

fn apply_issue(draft: &mut Draft, forge: &dyn Forge, issue: &Issue) -> Result<()> {
    let mut comments = forge.list_comments(&issue.id)?;
    comments.retain(|comment| !longrun_forge::is_claim_comment(&comment.body));
    draft.apply_issue(issue, &comments)
}

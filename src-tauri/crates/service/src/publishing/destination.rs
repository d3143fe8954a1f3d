//! [`Destination`]: the forge, repositories and git remotes of a run's pull request.

use std::sync::Arc;

use longrun_forge::{Forge, HeadBranch, IssueId, RepositoryId};
use longrun_git::{Remote, Repo};
use longrun_model::{PublicationTarget, Run};
use longrun_text::{Error, Result};

use super::error::PublishError;
use crate::Service;
use crate::forges::connect_to_remote;

/// A git remote that belongs to a forge which the user has added.
#[derive(Clone)]
pub(super) struct ForgeRemote {
    pub name: String,
    pub forge: Arc<dyn Forge>,
    pub repository: RepositoryId,
}

pub(super) struct Destination {
    pub base: ForgeRemote,
    /// `base`, or a fork of it.
    pub head: ForgeRemote,
    pub default_branch: String,
    pub can_push_to_base: bool,
}

/// Refuses a project that has no remote on a forge. It sends no request.
pub fn check_destination(service: &Service, run: &Run) -> Result<()> {
    select_base_remote(service, run, &Repo::discover(&run.project)?, None).map(drop)
}

/// Prefers the remote of the run's issue, then the one that `branch` tracks, then `upstream` and `origin`.
pub(super) fn select_base_remote(
    service: &Service,
    run: &Run,
    repo: &Repo,
    branch: Option<&str>,
) -> Result<ForgeRemote> {
    let tracked_remote = find_branch_setting(repo, branch, "remote")?;
    let preferred_names = [tracked_remote.as_deref(), Some("upstream"), Some("origin")];
    let mut remotes = repo.list_remotes()?;
    remotes.sort_by_key(|remote| preferred_names.map(|name| name != Some(remote.name.as_str())));
    let mut results: Vec<_> = remotes.iter().map(|remote| connect_remote(service, remote)).collect();
    let issue = service.ledger.find_run_issue(run.id)?;
    let has_issue = |remote: &ForgeRemote| {
        let issue_id = issue.as_ref().and_then(|issue| remote.forge.get_address().parse_issue_url(&issue.url).ok());
        issue_id.is_some_and(|issue_id| issue_id.repository == remote.repository)
    };
    results.sort_by_key(|result| result.as_ref().map_or(2, |remote| u8::from(!has_issue(remote))));
    results.into_iter().next().unwrap_or_else(|| Err(PublishError::NoRemote.into()))
}

impl Destination {
    /// Selects the remotes for a run that started on `branch`, unless `target` has recorded them.
    pub fn connect(
        service: &Service,
        run: &Run,
        repo: &Repo,
        branch: Option<&str>,
        target: Option<&PublicationTarget>,
    ) -> Result<Self> {
        let remotes = repo.list_remotes()?;
        let connect_by_name = |name: &str| {
            let remote = remotes.iter().find(|remote| remote.name == name);
            connect_remote(service, remote.ok_or_else(|| PublishError::RemoteRemoved { remote: name.to_owned() })?)
        };
        let base = match target {
            Some(target) => connect_by_name(&target.base_remote)?,
            None => select_base_remote(service, run, repo, branch)?,
        };
        let repository = base.forge.get_code_host()?.get_repository(&base.repository)?;
        let head = match target {
            Some(target) => connect_by_name(&target.head_remote)?,
            None => {
                let push_remote = find_branch_setting(repo, branch, "pushRemote")?
                    .or(repo.find_config_value("remote.pushDefault")?)
                    .or((!repository.can_push).then(|| "origin".to_owned()));
                let fork = push_remote.and_then(|name| connect_by_name(&name).ok());
                fork.filter(|fork| fork.forge.get_address() == base.forge.get_address()).unwrap_or_else(|| base.clone())
            }
        };
        Ok(Self { base, head, default_branch: repository.default_branch, can_push_to_base: repository.can_push })
    }

    /// Lists the candidates for the base branch: the one that `branch` tracks or is named as, then the default.
    pub fn list_base_branches(&self, repo: &Repo, branch: Option<&str>) -> Result<Vec<String>> {
        let is_tracking_base = find_branch_setting(repo, branch, "remote")?.as_ref() == Some(&self.base.name);
        let tracked_reference = find_branch_setting(repo, branch, "merge")?.filter(|_| is_tracking_base);
        let tracked_branch = tracked_reference.as_deref().and_then(|reference| reference.strip_prefix("refs/heads/"));
        let mut branches: Vec<_> =
            tracked_branch.or(branch).into_iter().chain([self.default_branch.as_str()]).map(str::to_owned).collect();
        branches.dedup();
        Ok(branches)
    }

    pub fn to_head_branch<'a>(&'a self, name: &'a str) -> HeadBranch<'a> {
        HeadBranch { repository: &self.head.repository, name }
    }

    pub fn to_pull_request_id(&self, number: u64) -> IssueId {
        IssueId { repository: self.base.repository.clone(), number }
    }
}

fn connect_remote(service: &Service, remote: &Remote) -> Result<ForgeRemote> {
    let [configured_url, rewritten_url] = &remote.urls;
    let (forge, repository) = connect_to_remote(service, configured_url)
        .or_else(|error| connect_to_remote(service, rewritten_url).map_err(|_: Error| error))?;
    Ok(ForgeRemote { name: remote.name.clone(), forge, repository })
}

fn find_branch_setting(repo: &Repo, branch: Option<&str>, name: &str) -> Result<Option<String>> {
    branch.map_or(Ok(None), |branch| repo.find_config_value(&format!("branch.{branch}.{name}")))
}

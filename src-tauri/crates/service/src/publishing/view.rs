//! [`PublicationView`]: a run's pull request, as the window and the command line show it. It sends no request.

use longrun_git::Repo;
use longrun_model::{PublicationStatus, PullRequestLink, Run};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use super::destination::select_base_remote;
use crate::Service;

#[derive(Debug, Clone, Serialize, Deserialize, specta::Type)]
pub struct PublicationView {
    pub status: PublicationStatus,
    pub pull_request: Option<PullRequestLink>,
    pub branch: Option<String>,
    /// The last commit that has the status of the proof.
    pub commit: Option<String>,
    /// Longrun polls the pull request, or retries its publishing.
    pub is_followed: bool,
    /// Why the last request failed, or why the pull request is stuck.
    pub problem: Option<Message>,
}

/// Returns the repository that would get the run's pull request, if a remote of the project is on a forge.
pub fn find_publish_repository(service: &Service, run: &Run) -> Result<Option<String>> {
    let branch = service.ledger.find_workspace(run.id)?.and_then(|workspace| workspace.base_branch);
    let remote = select_base_remote(service, run, &Repo::discover(&run.project)?, branch.as_deref());
    Ok(remote.ok().map(|remote| remote.repository.to_string()))
}

pub fn build_publication_view(service: &Service, run: &Run) -> Result<PublicationView> {
    let publication = service.ledger.find_publication(run.id)?.unwrap_or_default();
    Ok(PublicationView {
        is_followed: publication.needs_follower(),
        status: publication.status,
        pull_request: publication.pull_request,
        branch: publication.pushed.and(publication.target).map(|target| target.head_branch),
        commit: publication.announced_commit.map(|commit| commit.to_string()),
        problem: publication.problem.map(|problem| problem.message).or(publication.stuck_reason),
    })
}

//! [`Attempt`]: brings the forge up to date with a proved run. Each step first finds what an earlier attempt has done.

use longrun_forge::{CiState, CodeHost, NewCommitStatus, NewPullRequest, PullRequest, PullRequestState, markdown};
use longrun_host::{Cancel, get_unix_time_ms};
use longrun_model::{
    CommitId, DeliveryReport, DeliveryStatus, GateSubject, ProjectPath, Publication, PublicationStatus,
    PublicationTarget, PublishedCommit, PullRequestLink, Run,
};
use longrun_runner::delivery::{BuiltCommit, CommitRequest, PullRequestBranch, RUN_TRAILER};
use longrun_text::{Message, Result, msg};

use super::description::Description;
use super::destination::Destination;
use super::error::PublishError;
use super::template::{fill_template, replace_proof};
use crate::Service;
use crate::proving::prove_snapshot;

/// The name of the commit status.
pub const PROOF_STATUS_NAME: &str = "longrun/proof";

pub(super) enum AttemptOutcome {
    Finished(DeliveryReport),
    /// The commit needs files of the user's that the remote lacks.
    NeedsApproval(GateSubject),
    /// Others have pushed to the branch. `publication` holds the state after the merge, and is not stored yet.
    NeedsMerge(Box<longrun_model::Rebase>),
}

/// The caller holds the run's lock and the publication's.
pub(super) struct Attempt<'a> {
    pub service: &'a Service,
    pub run: &'a Run,
    pub branch: &'a PullRequestBranch<'a>,
    pub destination: &'a Destination,
    pub publication: &'a mut Publication,
    pub cancel: &'a Cancel,
}

enum TargetSelection {
    /// With the tip of the head branch, if an abandoned run of the same issue has pushed it.
    Free(PublicationTarget, Option<CommitId>),
    /// Another run has published the same issue.
    Taken(PullRequest),
}

impl<'a> Attempt<'a> {
    pub fn execute(&mut self) -> Result<AttemptOutcome> {
        let mut head = None;
        if let Some(target) = self.publication.target.clone() {
            head = self.branch.repo.fetch_branch(&target.head_remote, &target.head_branch, self.cancel)?;
            self.resolve_pending_commit(head.as_ref())?;
        }
        let has_commit = self.publication.pushed.is_some() || self.publication.pending.is_some();
        let (target, pull_request) = match self.publication.target.clone().filter(|_| has_commit) {
            Some(target) => {
                let pull_request = self.find_pull_request(&target)?;
                (target, pull_request)
            }
            None => match self.select_target()? {
                TargetSelection::Free(target, abandoned_head) => {
                    head = abandoned_head;
                    self.publication.target = Some(target.clone());
                    self.publication.pull_request = None;
                    (target, None)
                }
                TargetSelection::Taken(pull_request) => {
                    self.record_pull_request(&pull_request);
                    let summary = msg!("publish-issue-has-pull-request", url = pull_request.url);
                    // The warning keeps the workspace, whose work is not in that pull request.
                    let report = DeliveryReport::new(DeliveryStatus::Published, summary);
                    let warnings = vec![msg!("publish-work-not-pushed")];
                    return Ok(AttemptOutcome::Finished(DeliveryReport { warnings, ..report }));
                }
            },
        };
        if let Some(pull_request) = pull_request.as_ref().filter(|found| found.state != PullRequestState::Open) {
            return self.report_ended_pull_request(pull_request).map(AttemptOutcome::Finished);
        }

        let mut warnings = Vec::new();
        if self.publication.pending.is_none() {
            let is_foreign =
                |head: &&CommitId| self.publication.pushed.as_ref().is_some_and(|own| own.commit != **head);
            if let Some(head) = head.as_ref().filter(is_foreign)
                && self.service.ledger.find_workspace(self.run.id)?.is_some()
            {
                return Ok(AttemptOutcome::NeedsMerge(Box::new(self.branch.plan_merge(
                    self.publication,
                    head,
                    None,
                )?)));
            }
            let (parent, mut built) = self.build_commit(&target, head.as_ref())?;
            if let Some(gate) = self.prove_commit(&parent, &built)? {
                return Ok(AttemptOutcome::NeedsApproval(gate));
            }
            if self.publication.pushed.is_none() {
                if built.published.commit == parent {
                    return Err(PublishError::NoChange { branch: target.base_branch }.into());
                }
                if let Some(abandoned_head) = &head {
                    built.published.commit = self.branch.supersede_commit(&built.published.commit, abandoned_head)?;
                }
            }
            warnings = built.warnings;
            self.publication.pending = Some(built.published);
            self.save_publication()?;
        }
        if let Some(pending) = self.publication.pending.clone() {
            if head.as_ref() != Some(&pending.commit) {
                self.branch.repo.push_commit(&target.head_remote, &pending.commit, &target.head_branch, self.cancel)?;
            }
            self.record_push(pending)?;
        }
        let summary = self.announce_commit(&target, pull_request)?;
        Ok(AttemptOutcome::Finished(DeliveryReport { status: DeliveryStatus::Published, summary, warnings }))
    }

    /// Keeps the pending commit only if its push has not happened, and is still the one to make.
    fn resolve_pending_commit(&mut self, head: Option<&CommitId>) -> Result<()> {
        let Some(pending) = self.publication.pending.clone() else { return Ok(()) };
        let repo = &self.branch.repo;
        if head.is_some_and(|head| repo.is_ancestor(&pending.commit, head)) {
            return self.record_push(pending);
        }
        let is_current = pending.snapshot.tree == self.branch.get_proved_snapshot().tree
            && repo.has_commit(&pending.commit)
            && head.is_none_or(|head| repo.is_ancestor(head, &pending.commit));
        self.publication.pending = is_current.then_some(pending);
        Ok(())
    }

    fn record_push(&mut self, pushed: PublishedCommit) -> Result<()> {
        let publication = &mut *self.publication;
        if publication.pushed.as_ref().is_none_or(|previous| previous.commit != pushed.commit) {
            publication.since = get_unix_time_ms();
            if publication.status.is_open() {
                publication.set_status(PublicationStatus::Open, publication.since);
            }
        }
        publication.pushed = Some(pushed);
        publication.pending = None;
        publication.merged_base = None;
        publication.approved_paths.clear();
        self.save_publication()
    }

    fn find_pull_request(&self, target: &PublicationTarget) -> Result<Option<PullRequest>> {
        let destination = self.destination;
        let code_host = self.get_code_host()?;
        Ok(match &self.publication.pull_request {
            Some(link) => Some(code_host.get_pull_request(&destination.to_pull_request_id(link.number))?),
            None => {
                let head_branch = destination.to_head_branch(&target.head_branch);
                code_host.find_pull_request(&destination.base.repository, head_branch, &target.base_branch)?
            }
        })
    }

    /// The branch of an issue has the same name on every machine, so the forge refuses a second pull request for it.
    fn select_target(&self) -> Result<TargetSelection> {
        let Self { destination, branch, cancel, .. } = *self;
        let (base_branch, base_tip) = self.select_base_branch()?;
        let issue = self.service.ledger.find_run_issue(self.run.id)?;
        let stem = match &issue {
            Some(issue) => {
                format!("issue-{}", shorten_reference(&issue.reference, destination.base.repository.as_str()))
            }
            None => self.run.get_name(),
        };
        let mut number = 0;
        loop {
            number += 1;
            let head_branch = format_branch_name(&stem, number);
            let head = branch.repo.fetch_branch(&destination.head.name, &head_branch, cancel)?;
            let source = destination.to_head_branch(&head_branch);
            let is_free =
                match self.get_code_host()?.find_pull_request(&destination.base.repository, source, &base_branch)? {
                    Some(found) if found.state == PullRequestState::Open && issue.is_some() => {
                        return Ok(TargetSelection::Taken(found));
                    }
                    Some(_) => false,
                    None => match &head {
                        Some(head) => {
                            issue.is_some() && branch.repo.has_trailer_in_all_commits(&base_tip, head, RUN_TRAILER)?
                        }
                        None => true,
                    },
                };
            if is_free {
                let forge_url = destination.base.forge.get_address().url.trim_end_matches('/');
                let repository_url = format!("{forge_url}/{}", destination.base.repository);
                let base_remote = destination.base.name.clone();
                let head_remote = destination.head.name.clone();
                let target = PublicationTarget { repository_url, base_remote, base_branch, head_remote, head_branch };
                return Ok(TargetSelection::Free(target, head));
            }
        }
    }

    fn select_base_branch(&self) -> Result<(String, CommitId)> {
        let Self { destination, branch, cancel, .. } = *self;
        for name in destination.list_base_branches(&branch.repo, branch.get_base()?.branch.as_deref())? {
            if let Some(tip) = branch.repo.fetch_branch(&destination.base.name, &name, cancel)? {
                return Ok((name, tip));
            }
        }
        let remote = destination.base.name.clone();
        Err(PublishError::NoBaseBranch { remote, branch: destination.default_branch.clone() }.into())
    }

    /// Returns the commit with its parent.
    fn build_commit(&self, target: &PublicationTarget, head: Option<&CommitId>) -> Result<(CommitId, BuiltCommit)> {
        let pushed = self.publication.pushed.as_ref();
        let parent = match pushed {
            Some(pushed) => head.unwrap_or(&pushed.commit).clone(),
            None => {
                let remote = target.base_remote.clone();
                let branch = target.base_branch.clone();
                let Some(base_tip) = self.branch.repo.fetch_branch(&remote, &branch, self.cancel)? else {
                    return Err(PublishError::NoBaseBranch { remote, branch }.into());
                };
                self.branch.select_first_parent(&base_tip)?.ok_or(PublishError::UnrelatedHistory { remote, branch })?
            }
        };
        let built = self.branch.build_commit(&CommitRequest {
            parent: &parent,
            published_snapshot: pushed.map(|pushed| &pushed.snapshot),
            merged_base: self.publication.merged_base.as_ref(),
            included_paths: &self.publication.approved_paths,
            sanitize_message: markdown::neutralize_references,
        })?;
        Ok((parent, built))
    }

    /// Proves a commit that differs from the files that the run has proved. If it fails for lack of the user's own
    /// changes, returns the gate that asks to publish them.
    fn prove_commit(&self, parent: &CommitId, built: &BuiltCommit) -> Result<Option<GateSubject>> {
        let is_announced = self.publication.announced_commit.as_ref() == Some(&built.published.commit);
        let (error, paths) = match &built.unproved_snapshot {
            _ if !built.omitted_paths.is_empty() => {
                (PublishError::UncommittableChanges { paths: built.omitted_paths.clone() }, &built.omitted_paths)
            }
            Some(snapshot) if !is_announced => {
                self.service.add_notice(self.run, msg!("publish-proving-commit"))?;
                match prove_snapshot(self.service, self.run, snapshot, &built.local_paths, self.cancel)? {
                    Some(failure) => (PublishError::CommitNotProved { failure }, &built.local_paths),
                    None => return Ok(None),
                }
            }
            _ => return Ok(None),
        };
        let mut local_paths = self.branch.filter_user_paths(parent, paths)?;
        local_paths.retain(|path| !self.publication.approved_paths.contains(path));
        if local_paths.is_empty() {
            return Err(error.into());
        }
        // Notes and data are offered only if the source and the tests do not suffice.
        let is_source = |path: &ProjectPath| longrun_proof::is_code(path) || longrun_proof::is_test(path);
        if built.omitted_paths.is_empty() && local_paths.iter().any(is_source) {
            local_paths.retain(is_source);
        }
        Ok(Some(GateSubject::Publish { repository: self.destination.base.repository.to_string(), local_paths }))
    }

    /// Sets the status of the pushed commit, and then opens the pull request or updates its text.
    fn announce_commit(&mut self, target: &PublicationTarget, existing: Option<PullRequest>) -> Result<Message> {
        let Destination { base, head, can_push_to_base, .. } = self.destination;
        let code_host = self.get_code_host()?;
        let commit = self.publication.pushed.as_ref().map(|pushed| pushed.commit.clone()).unwrap_or_default();
        let is_announced = self.publication.announced_commit.as_ref() == Some(&commit);
        let description = Description::load(self.service, self.run, base, &commit)?;
        if !is_announced {
            let status = NewCommitStatus {
                context: PROOF_STATUS_NAME,
                state: CiState::Success,
                description: &description.status,
                target_url: None,
            };
            let repository = if *can_push_to_base { &base.repository } else { &head.repository };
            code_host.create_commit_status(repository, &commit, status)?;
        }
        let (pull_request, summary) = match existing {
            Some(pull_request) => {
                let body = replace_proof(&pull_request.body, &description.proof);
                if !is_announced && body != pull_request.body {
                    code_host.update_pull_request_body(&pull_request.id, &body)?;
                }
                let summary = msg!("publish-up-to-date", url = &pull_request.url, commit = commit.abbreviate());
                (pull_request, summary)
            }
            None => {
                let template = code_host.find_pull_request_template(&base.repository)?;
                let request = NewPullRequest {
                    head: self.destination.to_head_branch(&target.head_branch),
                    base_branch: &target.base_branch,
                    title: &description.title,
                    body: &fill_template(template.as_deref().unwrap_or_default(), &description),
                };
                let pull_request = code_host.create_pull_request(&base.repository, request)?;
                let summary = msg!("publish-opened", url = &pull_request.url);
                (pull_request, summary)
            }
        };
        // A later push does not resume the following that the user has stopped.
        self.publication.is_followed |= self.publication.announced_commit.is_none();
        self.publication.announced_commit = Some(commit);
        self.record_pull_request(&pull_request);
        Ok(summary)
    }

    /// A run has one pull request, so work that is newer than its end stays unpublished.
    fn report_ended_pull_request(&mut self, pull_request: &PullRequest) -> Result<DeliveryReport> {
        self.record_pull_request(pull_request);
        let url = pull_request.url.clone();
        if pull_request.state == PullRequestState::Closed {
            return Err(PublishError::Closed { url }.into());
        }
        match &self.publication.pushed {
            Some(pushed) if !self.branch.has_work_since(&pushed.snapshot)? => {
                Ok(DeliveryReport::new(DeliveryStatus::Published, msg!("publish-merged", url = url)))
            }
            _ => Err(PublishError::Merged { url }.into()),
        }
    }

    fn record_pull_request(&mut self, pull_request: &PullRequest) {
        let publication = &mut *self.publication;
        let status = match pull_request.state {
            PullRequestState::Open if publication.status.is_open() => publication.status,
            PullRequestState::Open => PublicationStatus::Open,
            PullRequestState::Merged => PublicationStatus::Merged,
            PullRequestState::Closed => PublicationStatus::Closed,
        };
        publication.set_status(status, get_unix_time_ms());
        publication.pull_request =
            Some(PullRequestLink { number: pull_request.id.number, url: pull_request.url.clone() });
    }

    fn get_code_host(&self) -> Result<&'a dyn CodeHost> {
        Ok(self.destination.base.forge.get_code_host()?)
    }

    fn save_publication(&self) -> Result<()> {
        self.service.ledger.set_publication(self.run.id, self.publication)
    }
}

/// Returns only the number of a `reference` such as `owner/name#12`, if it is in `repository`.
fn shorten_reference<'a>(reference: &'a str, repository: &str) -> &'a str {
    reference
        .split_once('#')
        .filter(|(name, _)| name.eq_ignore_ascii_case(repository))
        .map_or(reference, |parts| parts.1)
}

fn format_branch_name(stem: &str, number: u32) -> String {
    let stem = stem.replace(|character: char| !character.is_alphanumeric() && character != '_', "-");
    if number == 1 { format!("longrun/{stem}") } else { format!("longrun/{stem}-{number}") }
}

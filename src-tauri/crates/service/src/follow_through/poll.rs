//! One poll of a run's pull request. The caller holds the publication's lock.

use longrun_forge::{CiResult, CiState, CodeHost, FeedbackKind, IssueId, PullRequest, PullRequestState};
use longrun_git::Repo;
use longrun_host::{Cancel, get_unix_time_ms};
use longrun_model::{CommitId, Publication, PublicationStatus, PublicationTarget, Run, RunState};
use longrun_runner::delivery::{PullRequestBranch, lock_run_for_delivery, reopen_for_repair};
use longrun_runner::load_sealed_goal;
use longrun_text::{Result, msg};

use super::decision::{PollFacts, PollVerdict, select_verdict};
use super::notes::{format_ci_note, format_feedback_note};
use crate::Service;
use crate::forges::connect_to_remote;
use crate::publishing::PROOF_STATUS_NAME;

/// What the agent has not received yet. A key is marked as handled in the transaction that queues its note.
#[derive(Default)]
struct NewEvidence {
    keys: Vec<String>,
    notes: Vec<String>,
    has_ci_failure: bool,
}

struct Poll<'a> {
    service: &'a Service,
    run: &'a Run,
    code_host: &'a dyn CodeHost,
    pull_request: PullRequest,
    target: PublicationTarget,
    publication: Publication,
    cancel: &'a Cancel,
}

/// Stores nothing unless every request succeeds.
pub(super) fn poll_pull_request(service: &Service, run: &Run, publication: Publication, cancel: &Cancel) -> Result<()> {
    let Some((link, target)) = publication.pull_request.clone().zip(publication.target.clone()) else { return Ok(()) };
    let (forge, repository) = connect_to_remote(service, &target.repository_url)?;
    let code_host = forge.get_code_host()?;
    let pull_request = code_host.get_pull_request(&IssueId { repository, number: link.number })?;
    let publication = Publication { problem: None, ..publication };
    let mut poll = Poll { service, run, code_host, pull_request, target, publication, cancel };
    // A runner removes its workspace after it has stored the state `Done`.
    let is_idle = run.state_record.state == RunState::Done && !service.is_run_live(run);
    match poll.pull_request.state {
        PullRequestState::Merged => poll.store_status(PublicationStatus::Merged),
        PullRequestState::Closed => poll.store_status(PublicationStatus::Closed),
        PullRequestState::Open if is_idle => poll.examine_open_pull_request(),
        // New evidence waits until the run is done again. A run that cannot finish has an alert of its own.
        PullRequestState::Open => poll.store_status(poll.publication.status),
    }
}

impl Poll<'_> {
    fn examine_open_pull_request(&mut self) -> Result<()> {
        let head = self.get_head_commit()?;
        let mut ci_results = self.code_host.list_ci_results(&self.pull_request.id.repository, &head)?;
        ci_results.retain(|result| result.name != PROOF_STATUS_NAME);
        self.publication.has_ci |= !ci_results.is_empty();
        let evidence = self.collect_evidence(&head, &ci_results)?;
        let is_unmergeable = self.pull_request.is_mergeable == Some(false);
        let conflicting_tip = if is_unmergeable { self.find_conflicting_base_tip(&head)? } else { None };
        let facts = PollFacts {
            ci_results: &ci_results,
            has_new_evidence: !evidence.notes.is_empty(),
            has_conflict: conflicting_tip.is_some(),
            is_merge_uncertain: is_unmergeable,
            is_in_place: self.service.ledger.find_workspace(self.run.id)?.is_none(),
        };
        match select_verdict(&facts) {
            PollVerdict::Repair => self.reopen_run(&head, conflicting_tip.as_ref(), evidence),
            PollVerdict::Stuck(reason) => {
                self.publication.set_status(PublicationStatus::Stuck, get_unix_time_ms());
                self.publication.stuck_reason = Some(reason);
                self.store_status(PublicationStatus::Stuck)
            }
            PollVerdict::Green => self.store_status(PublicationStatus::Green),
            PollVerdict::Undecided if self.publication.pushed.as_ref().is_some_and(|pushed| pushed.commit != head) => {
                self.store_status(PublicationStatus::Open)
            }
            // A job that runs again on the same commit must not cause a second alert.
            PollVerdict::Undecided => self.store_status(self.publication.status),
        }
    }

    /// The forge's record of the head lags behind a push, so git confirms any commit other than the run's.
    fn get_head_commit(&self) -> Result<CommitId> {
        let reported_head = CommitId::from(self.pull_request.head_commit.clone());
        if self.publication.pushed.as_ref().is_some_and(|pushed| pushed.commit == reported_head) {
            return Ok(reported_head);
        }
        let repo = Repo::discover(&self.run.project)?;
        Ok(repo.fetch_branch(&self.target.head_remote, &self.target.head_branch, self.cancel)?.unwrap_or(reported_head))
    }

    fn collect_evidence(&mut self, head: &CommitId, ci_results: &[CiResult]) -> Result<NewEvidence> {
        let repository = &self.pull_request.id.repository;
        let handled_keys = &mut self.publication.handled_keys;
        let lang = load_sealed_goal(self.service, self.run)?.lang;
        let mut evidence = NewEvidence::default();
        for result in ci_results.iter().filter(|result| result.state == CiState::Failure) {
            // A job gets one repair for each commit, however often it runs.
            let key = format!("ci {head} {}", result.name);
            if !handled_keys.contains(&key) {
                // The token may lack the scope for logs, which are only an addition.
                let log = self.code_host.find_ci_log(repository, result).unwrap_or_default();
                evidence.notes.push(format_ci_note(result, log.as_deref(), lang));
                evidence.keys.push(key);
                evidence.has_ci_failure = true;
            }
        }
        for feedback in self.code_host.list_feedback(&self.pull_request.id)? {
            let key = format!("comment {}", feedback.id);
            if feedback.kind == FeedbackKind::Approval || feedback.body.trim().is_empty() || handled_keys.contains(&key)
            {
                continue;
            }
            if !feedback.author.ends_with("[bot]") && self.code_host.has_write_access(repository, &feedback.author)? {
                evidence.notes.push(format_feedback_note(&feedback, lang));
                evidence.keys.push(key);
            } else {
                handled_keys.insert(key);
            }
        }
        Ok(evidence)
    }

    /// Returns the tip of the base branch, if merging it into `head` has a conflict.
    fn find_conflicting_base_tip(&self, head: &CommitId) -> Result<Option<CommitId>> {
        let branch = PullRequestBranch::open(self.service, self.run)?;
        let base_tip =
            branch.repo.fetch_branch(&self.target.base_remote, &self.pull_request.base_branch, self.cancel)?;
        match base_tip {
            Some(base_tip) if branch.has_conflict(head, &base_tip)? => Ok(Some(base_tip)),
            _ => Ok(None),
        }
    }

    fn reopen_run(&mut self, head: &CommitId, conflicting_tip: Option<&CommitId>, evidence: NewEvidence) -> Result<()> {
        let service = self.service;
        let (run, _lock) = lock_run_for_delivery(service, self.run)?;
        if run.state_record.state != RunState::Done {
            return Ok(());
        }
        let branch = PullRequestBranch::open(service, &run)?;
        let publication = &mut self.publication;
        let has_foreign_commits = publication.pushed.as_ref().is_some_and(|pushed| pushed.commit != *head);
        let rebase = (has_foreign_commits || conflicting_tip.is_some())
            .then(|| branch.plan_merge(publication, head, conflicting_tip))
            .transpose()?;
        let reason = if evidence.has_ci_failure {
            msg!("publish-reopened-for-ci")
        } else if conflicting_tip.is_some() {
            msg!("publish-reopened-for-conflict", branch = &self.pull_request.base_branch)
        } else {
            msg!("publish-reopened-for-comment")
        };
        publication.handled_keys.extend(evidence.keys);
        publication.is_start_pending = true;
        publication.since = get_unix_time_ms();
        publication.set_status(PublicationStatus::Open, publication.since);
        service.ledger.with_transaction(|| {
            rebase.map_or(Ok(()), |rebase| branch.start_rebase(rebase, publication))?;
            reopen_for_repair(service, &run, &evidence.notes, reason)?;
            service.ledger.set_publication(run.id, publication)
        })
    }

    fn store_status(&mut self, status: PublicationStatus) -> Result<()> {
        self.publication.set_status(status, get_unix_time_ms());
        self.service.ledger.set_publication(self.run.id, &self.publication)
    }
}

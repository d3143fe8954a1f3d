//! The ways in which publishing starts: the user's request, an approved gate, the end of a run, and a retry.

use longrun_git::{RemoteError, Repo};
use longrun_host::{Cancel, get_unix_time_ms};
use longrun_model::{
    DeliveryReport, DeliveryStatus, Event, GateFilter, GateSubject, ProjectPath, Publication, Run, RunId, RunState,
};
use longrun_runner::Publisher;
use longrun_runner::delivery::{
    PullRequestBranch, lock_run_for_delivery, record_report, reopen_for_repair, select_pull_request_delivery,
};
use longrun_text::{Error, ErrorKind, Result, msg};

use super::attempt::{Attempt, AttemptOutcome};
use super::destination::{Destination, check_destination, select_base_remote};
use super::error::PublishError;
use super::locks::{lock_publication, replace_follower, restart_pull_request_follower};
use crate::Service;

/// How often an attempt is made while the branch keeps moving between the fetch and the push.
const MAX_ATTEMPT_COUNT: u32 = 3;

/// Publishes for a live runner, which holds the run's lock.
pub struct ServicePublisher<'a>(pub &'a Service);

impl Publisher for ServicePublisher<'_> {
    fn publish_run(&self, run: &Run, cancel: &Cancel) -> Result<DeliveryReport> {
        let service = self.0;
        let _lock = lock_publication(service, run)?;
        let result = publish_locked_run(service, &service.ledger.get_run(run.id)?, cancel);
        restart_pull_request_follower(service);
        match result {
            Err(error) if error.kind != ErrorKind::Cancelled => Ok(build_failure_report(&error)),
            result => result,
        }
    }

    /// The user has not chosen a pull request, so the run of an issue asks for one.
    fn offer_publishing(&self, run: &Run) -> Result<()> {
        let service = self.0;
        if service.ledger.find_run_issue(run.id)?.is_none() {
            return Ok(());
        }
        let Ok(remote) = select_base_remote(service, run, &Repo::discover(&run.project)?, None) else { return Ok(()) };
        let subject = GateSubject::Publish { repository: remote.repository.to_string(), local_paths: Vec::new() };
        // A denial stands for the rest of the run.
        let gates = service.ledger.list_gates(run.id)?;
        let mut answers = gates.iter().filter(|gate| gate.subject == subject).map(|gate| gate.answer.as_ref());
        if answers.any(|answer| answer.is_none_or(|answer| answer.choice == longrun_model::Choice::Deny)) {
            return Ok(());
        }
        open_gate(service, run, &subject)
    }
}

/// The user's request, which is also the approval. A failure that a retry can resolve is reported, not returned.
pub fn publish_run(service: &Service, run: &Run, cancel: &Cancel) -> Result<DeliveryReport> {
    let _publication_lock = lock_publication(service, run)?;
    let (run, run_lock) = lock_run_for_delivery(service, run)?;
    if run.state_record.state != RunState::Done {
        return Err(PublishError::NotProved.into());
    }
    check_destination(service, &run)?;
    update_publication(service, run.id, |publication| publication.is_followed = publication.pushed.is_some())?;
    let result = match publish_locked_run(service, &run, cancel) {
        Err(error) if is_retried(&error) => Ok(build_failure_report(&error)),
        // The user reads the error here, so it needs no alert.
        Err(error) => update_publication(service, run.id, |publication| publication.problem = None).and(Err(error)),
        result => result,
    };
    let result = result.and_then(|report| record_report(service, &service.ledger.get_run(run.id)?, report));
    drop(run_lock);
    replace_follower(service);
    result
}

/// Repeats a request that has failed. The caller holds the publication's lock.
pub fn retry_publishing(service: &Service, run: &Run, cancel: &Cancel) -> Result<()> {
    let (run, _lock) = lock_run_for_delivery(service, run)?;
    if run.state_record.state != RunState::Done {
        // The run publishes when it is done again.
        return update_publication(service, run.id, |publication| {
            publication.is_requested = false;
            publication.problem = None;
        });
    }
    let report = publish_locked_run(service, &run, cancel)?;
    record_report(service, &service.ledger.get_run(run.id)?, report).map(drop)
}

/// Stores the approval of a gate, so that the follower completes it if this process is killed.
pub fn record_approval(service: &Service, run_id: RunId, local_paths: &[ProjectPath]) -> Result<()> {
    update_publication(service, run_id, |publication| {
        publication.is_requested = true;
        publication.approved_paths.extend_from_slice(local_paths);
    })
}

/// Ends the polls, the repairs and the retries of `run`, until it is published again.
pub fn stop_following(service: &Service, run: &Run) -> Result<()> {
    let _lock = lock_publication(service, run)?;
    service.ledger.find_publication(run.id)?.ok_or(PublishError::NotPublished)?;
    update_publication(service, run.id, |publication| {
        publication.is_followed = false;
        publication.is_requested = false;
        publication.is_start_pending = false;
        publication.problem = None;
    })
}

/// Stores the request before the first attempt, and its outcome after the last.
fn publish_locked_run(service: &Service, run: &Run, cancel: &Cancel) -> Result<DeliveryReport> {
    let ledger = &service.ledger;
    let branch = PullRequestBranch::open(service, run)?;
    let mut publication = Publication { is_requested: true, ..ledger.find_publication(run.id)?.unwrap_or_default() };
    ledger.with_transaction(|| {
        select_pull_request_delivery(service, run)?;
        ledger.withdraw_gates(run.id, &GateFilter::Publishing)?;
        ledger.set_publication(run.id, &publication)
    })?;
    let outcome = match execute_attempts(service, run, &branch, &mut publication, cancel) {
        Ok(outcome) => outcome,
        Err(error) => {
            publication.is_requested = is_retried(&error);
            if error.kind != ErrorKind::Cancelled {
                publication.set_problem(error.message.clone(), get_unix_time_ms());
            }
            ledger.set_publication(run.id, &publication)?;
            return Err(error);
        }
    };
    publication.is_requested = false;
    publication.problem = None;
    ledger.with_transaction(|| {
        let report = match outcome {
            AttemptOutcome::Finished(report) => report,
            AttemptOutcome::NeedsApproval(subject) => {
                open_gate(service, run, &subject)?;
                DeliveryReport::new(DeliveryStatus::Unpublished, msg!("publish-needs-approval"))
            }
            AttemptOutcome::NeedsMerge(rebase) => {
                branch.start_rebase(*rebase, &publication)?;
                // A live runner performs the rebase itself.
                if run.state_record.state == RunState::Done {
                    reopen_for_repair(service, run, &[], msg!("publish-reopened-for-commits"))?;
                    publication.is_start_pending = true;
                }
                DeliveryReport::new(DeliveryStatus::Rebasing, msg!("publish-merging-commits"))
            }
        };
        ledger.set_publication(run.id, &publication).map(|()| report)
    })
}

fn execute_attempts(
    service: &Service,
    run: &Run,
    branch: &PullRequestBranch,
    publication: &mut Publication,
    cancel: &Cancel,
) -> Result<AttemptOutcome> {
    let start_branch = branch.get_base()?.branch;
    let target = publication.target.as_ref().filter(|_| publication.pushed.is_some() || publication.pending.is_some());
    let destination = &Destination::connect(service, run, &branch.repo, start_branch.as_deref(), target)?;
    publication.target = target.cloned();
    let mut attempt = Attempt { service, run, branch, destination, publication, cancel };
    for _ in 1..MAX_ATTEMPT_COUNT {
        match attempt.execute() {
            Err(error) if matches!(error.downcast_ref(), Some(RemoteError::BranchMoved { .. })) => {}
            result => return result,
        }
    }
    attempt.execute()
}

/// Whether the cause lies in the forge, the remote or the token, which can change while the run stays as it is.
fn is_retried(error: &Error) -> bool {
    !matches!(error.kind, ErrorKind::Cancelled | ErrorKind::Internal) && error.downcast_ref::<PublishError>().is_none()
}

fn build_failure_report(error: &Error) -> DeliveryReport {
    let summary = if is_retried(error) { msg!("publish-failed-retrying") } else { msg!("publish-failed") };
    DeliveryReport { status: DeliveryStatus::Unpublished, summary, warnings: vec![error.message.clone()] }
}

fn open_gate(service: &Service, run: &Run, subject: &GateSubject) -> Result<()> {
    let ledger = &service.ledger;
    ledger.with_transaction(|| {
        let gate = ledger.add_gate(run.id, subject)?;
        ledger.add_event(run.id, run.totals.cycles, &Event::GateOpened { gate }).map(drop)
    })
}

fn update_publication(service: &Service, run_id: RunId, update: impl FnOnce(&mut Publication)) -> Result<()> {
    service.ledger.with_transaction(|| {
        let mut publication = service.ledger.find_publication(run_id)?.unwrap_or_default();
        update(&mut publication);
        service.ledger.set_publication(run_id, &publication)
    })
}

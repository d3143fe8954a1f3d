//! Detects the conditions of runs' pull requests, from what publishing and the follower have stored.

use std::collections::BTreeMap;

use longrun_model::{
    AlertCondition, AlertKind, Publication, PublicationProblem, PublicationStatus, RunId, RunState, RunStatus,
};
use longrun_text::{Message, msg};

use super::subject::AlertSubject;
use super::time::DAY_MS;

/// Whether the pull request's alert replaces the one for the state `Done`.
pub(super) fn replaces_done_alert(publication: &Publication) -> bool {
    publication.problem.is_some()
        || publication.has_ci
        || !matches!(publication.status, PublicationStatus::Unpublished | PublicationStatus::Open)
}

pub(super) fn detect_condition(
    subject: &AlertSubject,
    status: &RunStatus,
    publications: &BTreeMap<RunId, Publication>,
    now: i64,
) -> Option<AlertCondition> {
    let publication = publications.get(&status.id)?;
    let link = publication.pull_request.as_ref().map(|link| Message::verbatim(&link.url));
    if let Some(problem) = &publication.problem {
        let is_reported_elsewhere = publications.iter().any(|(run_id, other)| {
            other.problem.as_ref().is_some_and(|other| {
                (other.since, run_id) < (problem.since, &status.id) && has_same_cause(other, problem)
            })
        });
        let condition =
            subject.create_condition(AlertKind::Publishing, problem.since, problem.since, msg!("publish-alert-failed"));
        let retry_notice = publication.needs_follower().then(|| msg!("publish-alert-retrying"));
        return (!is_reported_elsewhere)
            .then(|| condition.with_detail([problem.message.clone()]).with_detail(retry_notice));
    }
    let since = publication.since;
    let is_done = status.state_record.state == RunState::Done;
    let (kind, headline) = match publication.status {
        PublicationStatus::Green if is_done && now - since < DAY_MS => (AlertKind::Green, msg!("publish-alert-green")),
        PublicationStatus::Merged if now - since < DAY_MS => (AlertKind::Merged, msg!("publish-alert-merged")),
        PublicationStatus::Stuck if is_done && publication.is_followed => {
            (AlertKind::Stuck, msg!("publish-alert-stuck"))
        }
        _ => return None,
    };
    Some(
        subject
            .create_condition(kind, since, since, headline)
            .with_detail(publication.stuck_reason.clone())
            .with_detail(link),
    )
}

/// A failure of one forge or remote affects all of its runs, and gets one alert.
fn has_same_cause(first: &PublicationProblem, second: &PublicationProblem) -> bool {
    let get_server = |message: &Message| message.args.get("host").or(message.args.get("remote")).cloned();
    first.message.key == second.message.key
        && get_server(&first.message).is_some()
        && get_server(&first.message) == get_server(&second.message)
}

//! Decides what a poll of a pull request leads to, and when the next one is due. This module performs no I/O.

use std::time::Duration;

use longrun_forge::{CiResult, CiState};
use longrun_model::format_path_list;
use longrun_text::{Message, msg};

const MIN_POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_POLL_INTERVAL: Duration = Duration::from_mins(2);
const MAX_RETRY_INTERVAL: Duration = Duration::from_mins(10);

#[derive(Default)]
pub(super) struct PollFacts<'a> {
    /// The results for the head commit, without the status of the proof.
    pub ci_results: &'a [CiResult],
    /// A CI failure or a review comment has not reached the agent.
    pub has_new_evidence: bool,
    pub has_conflict: bool,
    /// The forge reports a conflict that git has not confirmed, as it does while it checks a push.
    pub is_merge_uncertain: bool,
    pub is_in_place: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum PollVerdict {
    Repair,
    Stuck(Message),
    Green,
    Undecided,
}

pub(super) fn select_verdict(facts: &PollFacts) -> PollVerdict {
    let list_names = |state: CiState| -> Vec<&str> {
        facts.ci_results.iter().filter(|result| result.state == state).map(|result| result.name.as_str()).collect()
    };
    let failed_names = list_names(CiState::Failure);
    let needs_repair = facts.has_new_evidence || facts.has_conflict;
    if needs_repair && facts.is_in_place {
        PollVerdict::Stuck(msg!("publish-stuck-in-place"))
    } else if needs_repair {
        PollVerdict::Repair
    } else if !failed_names.is_empty() {
        PollVerdict::Stuck(msg!("publish-stuck-ci", jobs = format_path_list(&failed_names)))
    } else if facts.is_merge_uncertain
        || !list_names(CiState::Pending).is_empty()
        || list_names(CiState::Success).is_empty()
    {
        PollVerdict::Undecided
    } else {
        PollVerdict::Green
    }
}

/// The interval grows with `idle_time`, the time since the last push or change of status, and with each failure.
pub(super) fn compute_poll_interval(idle_time: Duration, failure_count: u32) -> Duration {
    let retry_interval = MIN_POLL_INTERVAL.saturating_mul(2_u32.saturating_pow(failure_count)).min(MAX_RETRY_INTERVAL);
    (idle_time / 8).min(MAX_POLL_INTERVAL).max(retry_interval)
}

#[cfg(test)]
mod tests {
    use CiState::{Failure, Neutral, Pending, Success};

    use super::*;

    #[test]
    fn a_verdict_follows_the_evidence_and_then_the_ci() {
        let stuck = || PollVerdict::Stuck(msg!("publish-stuck-ci", jobs = "job"));
        let new_evidence = || PollFacts { has_new_evidence: true, ..PollFacts::default() };
        let cases = [
            (vec![], PollFacts::default(), PollVerdict::Undecided),
            (vec![Neutral], PollFacts::default(), PollVerdict::Undecided),
            (vec![Success, Pending], PollFacts::default(), PollVerdict::Undecided),
            (vec![Success, Neutral], PollFacts::default(), PollVerdict::Green),
            (vec![Success], PollFacts { is_merge_uncertain: true, ..PollFacts::default() }, PollVerdict::Undecided),
            (vec![Success], PollFacts { has_conflict: true, ..PollFacts::default() }, PollVerdict::Repair),
            (vec![Failure, Pending], new_evidence(), PollVerdict::Repair),
            (vec![Failure, Success], PollFacts::default(), stuck()),
            (
                vec![],
                PollFacts { is_in_place: true, ..new_evidence() },
                PollVerdict::Stuck(msg!("publish-stuck-in-place")),
            ),
        ];
        for (states, facts, expected) in cases {
            let to_result = |&state| CiResult {
                id: String::new(),
                name: "job".into(),
                state,
                description: String::new(),
                url: None,
            };
            let results: Vec<_> = states.iter().map(to_result).collect();
            assert_eq!(select_verdict(&PollFacts { ci_results: &results, ..facts }), expected, "{states:?}");
        }
    }

    #[test]
    fn polls_slow_down_with_idle_time_and_failures() {
        let cases = [(0, 0, 2), (80, 0, 10), (86_400, 0, 120), (0, 3, 16), (86_400, 1, 120), (0, 99, 600)];
        for (idle_seconds, failure_count, expected_seconds) in cases {
            let interval = compute_poll_interval(Duration::from_secs(idle_seconds), failure_count);
            assert_eq!(interval.as_secs(), expected_seconds, "{idle_seconds} {failure_count}");
        }
    }
}

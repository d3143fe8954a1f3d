//! Waiting for the user, the provider or the next scheduled cycle. Waiting counts against no cap but `stop_at`.

use longrun_text::{Message, msg};

use super::effect::{Action, LedgerWrite, WaitCondition};
use super::evidence::is_ready_for_proof;
use super::input::ProviderError;
use super::step::{Step, Wait};
use super::transition::Transition;
use crate::event::Event;
use crate::status::{Cause, RunState, StateRecord};
use crate::time::{HOUR_MS, MINUTE_MS, RESET_MARGIN_MS, SECOND_MS, add_duration, format_local_time};

const INITIAL_BACKOFF_MS: u64 = 5 * SECOND_MS;
const MAX_BACKOFF_MS: u64 = 10 * MINUTE_MS;
/// About twelve hours of outage, at `MAX_BACKOFF_MS`.
pub(super) const MAX_PROVIDER_ERROR_COUNT: u32 = 80;
/// The wait after a usage limit that states no reset time.
const USAGE_LIMIT_RETRY_MS: u64 = 15 * MINUTE_MS;
/// The interval between prompts in an adopted conversation, where the user chose none.
pub const DEFAULT_ADOPTED_INTERVAL_MS: u64 = HOUR_MS;

/// Returns 5 s, 10 s, 20 s and so on, up to `MAX_BACKOFF_MS`.
fn compute_backoff_ms(error_count: u32) -> u64 {
    (INITIAL_BACKOFF_MS << error_count.saturating_sub(1).min(8)).min(MAX_BACKOFF_MS)
}

/// Returns when to try an agent again after a usage limit, which is the last of `error_count` consecutive errors.
pub(super) fn compute_retry_time(resets_at: Option<i64>, error_count: u32, now: i64) -> i64 {
    // A reset time that keeps lying in the past must not cause a retry every two seconds.
    let earliest = add_duration(now, compute_backoff_ms(error_count) - INITIAL_BACKOFF_MS);
    let stated = resets_at.map(|time| add_duration(time.max(earliest), RESET_MARGIN_MS));
    stated.unwrap_or(add_duration(now, USAGE_LIMIT_RETRY_MS))
}

/// Queues a wait, during which edits are the user's.
pub(super) fn queue_wait(transition: &mut Transition, cause: Cause, reason: Message, until: Option<i64>) {
    transition.push_steps([Step::ReleaseWorkspace, Step::Wait(Wait { cause, reason, until }), Step::AcquireWorkspace]);
}

pub(super) fn start_wait(transition: &mut Transition, Wait { cause, reason, until }: Wait) -> Action {
    let last_reason = transition.state.last_wait_reason.replace(reason.clone());
    if cause == Cause::Gate || last_reason.as_ref() != Some(&reason) {
        let create_event = if cause == Cause::StartTime { Event::from_info } else { Event::from_warning };
        transition.add_event(create_event(reason.clone()));
    }
    let record = StateRecord::new(RunState::Waiting, transition.now).with_cause(cause, reason);
    transition.write_ledger(LedgerWrite::SetState(StateRecord { until, ..record }));
    let condition = match cause {
        Cause::Gate => WaitCondition::GatesChanged(transition.state.pending_gates.iter().map(|gate| gate.id).collect()),
        Cause::UsageLimit => WaitCondition::OptionsChanged,
        Cause::StartTime => WaitCondition::StartTimeChanged,
        _ => WaitCondition::Deadline,
    };
    Action::Wait { deadline: until.into_iter().chain(transition.state.config.caps.stop_at).min(), condition }
}

/// Sets the time of the next cycle. A continued conversation resumes before its cache expires.
pub(super) fn schedule_next_cycle(transition: &mut Transition) {
    let state = &mut transition.state;
    let options = &state.config.options;
    let interval_ms = match options.every_ms {
        every_ms if options.adopt.is_some() => Some(every_ms.unwrap_or(DEFAULT_ADOPTED_INTERVAL_MS)),
        Some(every_ms) if state.durable.conversation.is_some() && state.config.cache_lifetime_ms > 0 => {
            Some(every_ms.min(state.config.cache_lifetime_ms))
        }
        every_ms => every_ms,
    };
    state.durable.next_cycle_at = interval_ms.map(|interval_ms| add_duration(transition.now, interval_ms));
}

/// Waits until the provider can be retried, or blocks the run where only the user can fix the cause.
pub(super) fn handle_provider_error(transition: &mut Transition, error: Option<ProviderError>) {
    let now = transition.now;
    let state = &mut transition.state;
    let Some(error) = error else {
        state.durable.provider_error_count = 0;
        return;
    };
    state.durable.provider_error_count += 1;
    let backoff_ms = compute_backoff_ms(state.durable.provider_error_count);
    let (cause, until, reason) = match error {
        ProviderError::Account(reason) => return transition.block_run(Cause::Account, reason),
        ProviderError::Setup(reason) => return transition.block_run(Cause::Error, reason),
        _ if state.durable.provider_error_count > MAX_PROVIDER_ERROR_COUNT => {
            state.durable.provider_error_count = 0;
            return transition.block_run(Cause::Outage, msg!("run-outage-lasting"));
        }
        ProviderError::UsageLimit { resets_at } => {
            let until = compute_retry_time(resets_at, state.durable.provider_error_count, now);
            state.quota_used = None;
            let time = format_local_time(until, &state.config.time_zone);
            let reason = match state.is_extra_usage_available {
                true => msg!("account-extra-usage-available", time = time),
                false => msg!("run-usage-limit", time = time),
            };
            (Cause::UsageLimit, until, reason)
        }
        ProviderError::Outage => {
            (Cause::Outage, add_duration(now, backoff_ms), msg!("run-outage", seconds = backoff_ms / SECOND_MS))
        }
    };
    if state.config.options.adopt.is_none() && until > add_duration(now, state.config.cache_lifetime_ms) {
        state.durable.conversation = None;
    }
    let evaluation = &state.durable.evaluation;
    let is_review_next = evaluation.is_review_due && state.config.has_reviewer();
    // Work that was finished before the error is proved without another turn.
    let is_proof_next = is_ready_for_proof(state) && !evaluation.has_unsent_input;
    if is_review_next || (!is_proof_next && transition.find_reached_cap().is_none()) {
        queue_wait(transition, cause, reason, Some(until));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backoff_doubles_up_to_its_maximum() {
        assert_eq!([1, 2, 3, 8, 80].map(|count| compute_backoff_ms(count) / SECOND_MS), [5, 10, 20, 600, 600]);
    }
}

//! Selects the agent of each cycle. The fallback agent works only while the primary agent is at a usage limit.
//!
//! A cycle is never interrupted for a change of agent.

use std::collections::BTreeMap;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use super::config::LoopConfig;
use super::effect::{LedgerWrite, NoteFile};
use super::input::{ProviderError, TurnOutcome};
use super::step::{Step, Wait};
use super::transition::Transition;
use super::waiting::{MAX_PROVIDER_ERROR_COUNT, compute_retry_time, handle_provider_error, queue_wait};
use crate::agent::AgentId;
use crate::cycle::CycleEnd;
use crate::event::Event;
use crate::quota::Quota;
use crate::status::{Cause, RunState, StateRecord};
use crate::time::format_local_time;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FallbackState {
    /// The fallback agent, if the open or the last cycle is its.
    pub active_agent: Option<AgentId>,
    /// The time before which each agent gets no cycle.
    retry_times: BTreeMap<AgentId, i64>,
}

impl FallbackState {
    pub(super) fn forget_limits(&mut self) {
        self.retry_times.clear();
    }

    fn find_retry_time(&self, agent: AgentId, now: i64) -> Option<i64> {
        self.retry_times.get(&agent).copied().filter(|&time| time > now)
    }
}

/// With a fallback agent, a quota that has reached `quota_reserve` is a usage limit and not a cap. Without a reset time
/// it stays a cap, because each retry would spend some of the reserve.
pub(super) fn treat_reserve_as_limit(config: &LoopConfig, outcome: &mut TurnOutcome) {
    if config.options.fallback_agent.is_none() || outcome.provider_error.is_some() {
        return;
    }
    let is_in_reserve = |quota: &&Quota| config.caps.is_in_quota_reserve(quota.used_fraction);
    let reset_times: Option<Vec<_>> =
        outcome.quotas.iter().filter(is_in_reserve).map(|quota| quota.resets_at).collect();
    let Some(resets_at) = reset_times.into_iter().flatten().max() else { return };
    outcome.provider_error = Some(ProviderError::UsageLimit { resets_at: Some(resets_at) });
    if outcome.ending == CycleEnd::Capped {
        outcome.ending = CycleEnd::Provider;
    }
}

/// Records that the agent of the last turn is unavailable, if the other one can take over.
pub(super) fn handle_worker_error(transition: &mut Transition, error: Option<ProviderError>) {
    let now = transition.now;
    let state = &mut transition.state;
    let durable = &mut state.durable;
    let primary = state.config.agent;
    let error_count = durable.provider_error_count + 1;
    if state.config.options.fallback_agent.is_none() || error_count > MAX_PROVIDER_ERROR_COUNT {
        return handle_provider_error(transition, error);
    }
    match (error, durable.fallback.active_agent) {
        (Some(ProviderError::UsageLimit { resets_at }), agent) => {
            let retry_time = compute_retry_time(resets_at, error_count, now);
            durable.fallback.retry_times.insert(agent.unwrap_or(primary), retry_time);
            durable.provider_error_count = error_count;
            state.quota_used = None;
        }
        // The primary agent returns without any action of the user's, so the run is not blocked.
        (Some(ProviderError::Account(cause) | ProviderError::Setup(cause)), Some(agent)) => {
            let retry_time = durable.fallback.find_retry_time(primary, now).unwrap_or(now);
            durable.fallback.retry_times.insert(agent, retry_time);
            durable.provider_error_count = error_count;
            let warning = msg!("schedule-fallback-failed", agent = agent.get_display_name(), cause = cause);
            transition.add_event(Event::from_warning(warning));
        }
        (error, _) => handle_provider_error(transition, error),
    }
}

/// A wait for a reset that ends early has ended because the options changed, which may have lifted the limit.
pub(super) fn handle_wait_end(transition: &mut Transition, wait: &Wait) {
    if wait.cause == Cause::UsageLimit && wait.until.is_some_and(|until| until > transition.now) {
        transition.state.durable.fallback.forget_limits();
    }
}

/// Queues a cycle of the first agent that is available, or else a wait for the earlier reset.
pub(super) fn start_cycle_or_wait(transition: &mut Transition) {
    let now = transition.now;
    let config = transition.state.config.clone();
    let limits = &transition.state.durable.fallback;
    let primary = config.agent.get_display_name();
    let Some((agent, primary_time)) = config.options.fallback_agent.zip(limits.find_retry_time(config.agent, now))
    else {
        if set_active_agent(transition, None, &msg!("schedule-returned", agent = primary)) {
            transition.write_ledger(LedgerWrite::SetState(StateRecord::new(RunState::Running, now)));
        }
        return transition.push_steps([Step::StartCycle]);
    };
    if let Some(fallback_time) = limits.find_retry_time(agent, now) {
        let until = primary_time.min(fallback_time);
        let reason = msg!("run-usage-limit", time = format_local_time(until, &config.time_zone));
        transition.state.durable.conversation = None;
        return queue_wait(transition, Cause::UsageLimit, reason, Some(until));
    }
    let time = format_local_time(primary_time, &config.time_zone);
    let reason = msg!("schedule-fallback-works", agent = primary, fallback = agent.get_display_name(), time = time);
    set_active_agent(transition, Some(agent), &reason);
    transition.write_ledger(LedgerWrite::SetState(StateRecord::new(RunState::Running, now).with_reason(reason)));
    transition.push_steps([Step::StartCycle]);
}

/// Announces a change of agent with `message`, and returns whether there was one.
fn set_active_agent(transition: &mut Transition, agent: Option<AgentId>, message: &Message) -> bool {
    let state = &mut transition.state;
    if std::mem::replace(&mut state.durable.fallback.active_agent, agent) == agent {
        return false;
    }
    // Both belong to the previous agent.
    state.durable.conversation = None;
    state.quota_used = None;
    transition.append_note(NoteFile::Progress, message);
    transition.add_event(Event::from_info(message.clone()));
    true
}

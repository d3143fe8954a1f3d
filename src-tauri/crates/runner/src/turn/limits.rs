//! [`LimitMonitor`]: detects a cap, a memory overrun or an unresponsive provider during a turn.

use std::time::Duration;

use longrun_agents::AgentEvent;
use longrun_host::get_unix_time_ms;
use longrun_model::CycleEnd;
use longrun_model::machine::ProviderError;

use super::state::Turn;

const MEMORY_SAMPLE_INTERVAL_MS: u64 = 200;
/// A model that reasons for a long time still sends something within this time.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const RETRY_TIMEOUT: Duration = Duration::from_secs(3 * 60);
/// A turn that reaches its time cap after being idle for this long is attributed to the provider.
const IDLE_TIMEOUT_AT_CAP: Duration = Duration::from_secs(2 * 60);

struct LivenessSample {
    /// Zero while a command runs or a call is held, however long that takes.
    idle_time: Duration,
    retry_time: Option<Duration>,
    is_out_of_time: bool,
}

impl LivenessSample {
    fn is_provider_unresponsive(&self) -> bool {
        let idle_timeout = if self.is_out_of_time { IDLE_TIMEOUT_AT_CAP } else { IDLE_TIMEOUT };
        let is_retry_overdue = |retry_time| self.is_out_of_time || retry_time >= RETRY_TIMEOUT;
        self.idle_time >= idle_timeout || self.retry_time.is_some_and(is_retry_overdue)
    }
}

#[derive(Default)]
pub(super) struct LimitMonitor {
    running_command_count: u32,
    /// The working time at the first of the current consecutive retries.
    retrying_since_ms: Option<u64>,
    memory_sampled_at_ms: u64,
}

impl LimitMonitor {
    pub fn record_event(&mut self, event: &AgentEvent, working_ms: u64) {
        self.retrying_since_ms = match event {
            AgentEvent::Retry => self.retrying_since_ms.or(Some(working_ms)),
            AgentEvent::Quotas(_) => self.retrying_since_ms,
            _ => None,
        };
        match event {
            AgentEvent::CommandStarted { .. } => self.running_command_count += 1,
            AgentEvent::CommandEnded { .. } => {
                self.running_command_count = self.running_command_count.saturating_sub(1)
            }
            _ => {}
        }
    }

    /// Returns the ending of a turn that must not continue.
    pub fn enforce_limits(&mut self, turn: &mut Turn, is_holding_call: bool) -> Option<CycleEnd> {
        let working_ms = turn.outcome.usage.working_ms;
        let is_busy = turn.is_suspended || is_holding_call || self.running_command_count > 0;
        let can_be_idle = turn.capabilities.reports_activity && !is_busy;
        let sample = LivenessSample {
            idle_time: if can_be_idle { turn.session.get_idle_time() } else { Duration::ZERO },
            retry_time: self.retrying_since_ms.map(|since_ms| Duration::from_millis(working_ms - since_ms)),
            is_out_of_time: working_ms >= turn.settings.caps.cycle_ms,
        };
        let cap = turn.settings.caps.find_reached_in_turn(
            &turn.run.totals,
            turn.outcome.get_quota_used(),
            get_unix_time_ms(),
        );
        if turn.settings.poller.stop.is_cancelled() {
            Some(CycleEnd::Stopped)
        } else if cap.is_some() {
            Some(CycleEnd::Capped)
        } else if sample.is_provider_unresponsive() {
            turn.outcome.provider_error = Some(ProviderError::Outage);
            Some(CycleEnd::Provider)
        } else if sample.is_out_of_time {
            Some(CycleEnd::OutOfTime)
        } else if self.exceeds_memory(turn) {
            // The process would keep growing during a graceful shutdown.
            turn.session.kill();
            Some(CycleEnd::OutOfMemory)
        } else {
            None
        }
    }

    /// Samples by elapsed time, because the agent's child processes keep growing while a call is held.
    fn exceeds_memory(&mut self, turn: &mut Turn) -> bool {
        if turn.is_suspended || turn.elapsed_ms - self.memory_sampled_at_ms < MEMORY_SAMPLE_INTERVAL_MS {
            return false;
        }
        self.memory_sampled_at_ms = turn.elapsed_ms;
        turn.session.exceeds_memory(turn.settings.caps.memory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_unresponsive(idle_seconds: u64, retry_seconds: Option<u64>, is_out_of_time: bool) -> bool {
        let idle_time = Duration::from_secs(idle_seconds);
        LivenessSample { idle_time, retry_time: retry_seconds.map(Duration::from_secs), is_out_of_time }
            .is_provider_unresponsive()
    }

    #[test]
    fn a_slow_model_and_a_few_retries_are_tolerated() {
        assert!(!is_unresponsive(540, None, false) && !is_unresponsive(60, Some(60), false));
        assert!(is_unresponsive(600, None, false) && is_unresponsive(0, Some(180), false));
    }

    #[test]
    fn a_timeout_while_waiting_for_the_provider_is_attributed_to_it() {
        assert!(is_unresponsive(5, Some(5), true) && is_unresponsive(300, None, true));
        assert!(!is_unresponsive(5, None, true));
    }
}

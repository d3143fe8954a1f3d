//! [`UsageMeter`]: the tokens of a session, from the agent's log and from its responses.
//!
//! ACP reports tokens only when a turn ends, if at all, and each agent counts something else. The log has every call
//! as it completes. Both are lower bounds, since the log may lag, so the larger of each count is taken.

use longrun_model::Usage;
use serde_json::Value;

use super::profiles::UsageScope;
use crate::json::get_count;

/// No agent compacts a smaller context.
const MIN_COMPACTED_TOKENS: u64 = 20_000;

pub struct UsageMeter {
    scope: UsageScope,
    /// What the log of a resumed session held before its first prompt.
    baseline: Usage,
    logged: Usage,
    reported: Usage,
    /// The agent reports each call in the `_meta` of a chunk, as Qwen Code does.
    has_call_reports: bool,
    emitted: Usage,
    /// The session's cost at the last report. `None` if a resumed session has not reported one yet.
    reported_usd: Option<f64>,
}

impl UsageMeter {
    /// `baseline` is set for a resumed session.
    pub fn new(scope: UsageScope, baseline: Option<Usage>) -> Self {
        Self {
            scope,
            baseline: baseline.unwrap_or_default(),
            logged: Usage::default(),
            reported: Usage::default(),
            has_call_reports: false,
            emitted: Usage::default(),
            reported_usd: baseline.is_none().then_some(0.0),
        }
    }

    pub fn record_log_total(&mut self, total: Usage) {
        self.logged = total.saturating_sub(self.baseline);
    }

    pub fn record_call(&mut self, usage: &Value) {
        if let Some(usage) = parse_usage(usage) {
            self.has_call_reports = true;
            self.reported += usage;
        }
    }

    /// Records the `usage` of a prompt's response.
    pub fn record_response(&mut self, usage: &Value) {
        match parse_usage(usage) {
            Some(usage) if self.scope == UsageScope::Session => {
                self.reported = Usage { model_calls: 1, ..usage.saturating_sub(self.baseline) };
            }
            Some(usage) if !self.has_call_reports => self.reported += usage,
            _ => {}
        }
    }

    /// Returns the increase of the session's cost.
    pub fn record_cost(&mut self, session_usd: f64) -> Option<f64> {
        Some(session_usd - self.reported_usd.replace(session_usd)?).filter(|usd| *usd >= 0.0)
    }

    pub fn take_increment(&mut self) -> Usage {
        let increment = self.logged.max(self.reported).saturating_sub(self.emitted);
        self.emitted += increment;
        increment
    }

    /// Whether no source that covers a whole turn has a call.
    pub fn lacks_counts(&self) -> bool {
        self.logged.model_calls == 0 && (self.scope == UsageScope::LastCall || self.reported.model_calls == 0)
    }
}

pub fn is_compaction(previous_context_tokens: u64, context_tokens: u64) -> bool {
    previous_context_tokens >= MIN_COMPACTED_TOKENS && (1..previous_context_tokens / 2).contains(&context_tokens)
}

/// `totalTokens` shows whether the cache is part of the input, and whether reasoning is part of the output.
fn parse_usage(usage: &Value) -> Option<Usage> {
    let [input, output, reasoning, cache_read, cache_write, total] =
        ["inputTokens", "outputTokens", "thoughtTokens", "cachedReadTokens", "cachedWriteTokens", "totalTokens"]
            .map(|name| get_count(&usage[name]));
    let remainder = total.saturating_sub(input).saturating_sub(output);
    let cache = cache_read.saturating_add(cache_write);
    let is_cache_separate = cache > input || (remainder >= cache && remainder != reasoning);
    let remainder = if is_cache_separate { remainder.saturating_sub(cache) } else { remainder };
    let output = output.saturating_add(reasoning.min(remainder));
    let total_input = if is_cache_separate { input.saturating_add(cache) } else { input };
    Some(Usage::from_codex_call(total_input, cache_read, cache_write, output))
        .filter(|usage| usage.get_total_tokens() > 0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each call has 600 uncached, 400 cached and 50 output tokens.
    fn sum_calls(count: u64) -> Usage {
        (0..count).map(|_| Usage::from_codex_call(1000, 400, 0, 50)).sum()
    }

    fn create_report(count: u64) -> Value {
        json!({ "inputTokens": 1000 * count, "cachedReadTokens": 400 * count, "outputTokens": 50 * count, "totalTokens": 1050 * count })
    }

    #[test]
    fn two_turns_of_two_calls_count_the_same_in_every_scope() {
        let last_call = json!({ "inputTokens": 600, "cachedReadTokens": 400, "outputTokens": 30, "thoughtTokens": 20, "totalTokens": 1050 });
        assert_eq!(parse_usage(&last_call), Some(sum_calls(1)));
        for (scope, reports) in [
            (UsageScope::Turn, [create_report(2), create_report(2)]),
            (UsageScope::Session, [create_report(2), create_report(4)]),
            (UsageScope::LastCall, [last_call.clone(), last_call]),
        ] {
            let mut meter = UsageMeter::new(scope, None);
            for (report, call_count) in reports.iter().zip([2, 4]) {
                meter.record_response(report);
                meter.record_log_total(sum_calls(call_count));
                assert_eq!(meter.take_increment(), sum_calls(2), "{scope:?}");
            }
        }
    }

    #[test]
    fn reports_of_each_call_replace_that_of_the_turn() {
        let mut meter = UsageMeter::new(UsageScope::Turn, None);
        meter.record_call(&create_report(1));
        meter.record_call(&create_report(1));
        meter.record_response(&create_report(2));
        assert_eq!(meter.take_increment(), sum_calls(2));
    }

    #[test]
    fn a_resumed_session_does_not_count_its_earlier_calls() {
        let mut meter = UsageMeter::new(UsageScope::Session, Some(sum_calls(3)));
        meter.record_response(&create_report(4));
        meter.record_log_total(sum_calls(4));
        assert_eq!(
            (meter.take_increment(), meter.record_cost(2.0), meter.record_cost(2.5)),
            (sum_calls(1), None, Some(0.5))
        );
    }

    #[test]
    fn a_report_of_only_the_last_call_needs_the_log() {
        let mut meter = UsageMeter::new(UsageScope::LastCall, None);
        meter.record_response(&create_report(1));
        assert!(meter.lacks_counts());
        meter.record_log_total(sum_calls(1));
        assert!(!meter.lacks_counts());
    }
}

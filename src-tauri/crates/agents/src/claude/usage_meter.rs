//! Counts Claude Code's tokens and dollars during a turn.
//!
//! The stream has the main thread's calls exactly, a sub-agent's without their output, and a compaction's not at all.
//! Each `result` has the true totals, from which the difference is added.

use std::collections::HashMap;

use longrun_model::Usage;
use serde_json::Value;

use crate::json::{find_missing_count, get_count, get_str, iter_object_values};

const RESULT_USAGE_FIELD: &str = "model_usage_since_last_result";
const RESULT_COUNT_FIELDS: [&str; 4] =
    ["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens"];

#[derive(Default)]
pub struct UsageMeter {
    /// The usage counted for each model call since the last result.
    usage_by_call: HashMap<String, Usage>,
    /// The usage of the calls since the last result whose id a later call reused.
    superseded_usage: Usage,
    unstreamed_call_count: u64,
    /// The cost of the session when it was resumed.
    initial_usd: Option<f64>,
    usd_in_results: f64,
    usd_reported: f64,
}

impl UsageMeter {
    /// Starts a new call with `id`. Some gateways return the same id for every call.
    pub fn begin_call(&mut self, id: &str) {
        self.superseded_usage += self.usage_by_call.remove(id).unwrap_or_default();
    }

    /// Records a call's cumulative usage, which is reported repeatedly. Returns the increment and the call's total.
    pub fn record_call(&mut self, id: &str, usage: &Value) -> (Usage, Usage) {
        let field_names = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];
        let call_usage = self.usage_by_call.entry(id.to_owned()).or_default();
        let previous = *call_usage;
        *call_usage = previous.max(Usage { model_calls: 1, ..parse_usage(usage, field_names) });
        (call_usage.saturating_sub(previous), *call_usage)
    }

    pub fn record_compaction(&mut self) {
        self.unstreamed_call_count += 1;
    }

    /// Records the response to `get_session_cost`. Returns the increment in dollars.
    pub fn record_session_cost(&mut self, response: &Value) -> Option<f64> {
        let amount_text = get_str(&response["text"]).lines().next()?.split_once('$')?.1.split_whitespace().next()?;
        let session_usd: f64 = amount_text.replace(',', "").parse().ok()?;
        // The amount is rounded, and a reported increment cannot be retracted.
        let rounding_error = 10_f64.powi(-(amount_text.split_once('.')?.1.len() as i32));
        let initial_usd =
            *self.initial_usd.get_or_insert(if session_usd > 0.0 { session_usd + rounding_error } else { 0.0 });
        Some(self.advance_reported_usd(session_usd - rounding_error - initial_usd)).filter(|usd| *usd > 0.0)
    }

    /// Returns a field of the true totals that `result` lacks, although model calls have preceded it.
    pub fn find_missing_field(&self, result: &Value) -> Option<&'static str> {
        let models = &result[RESULT_USAGE_FIELD];
        if !models.is_object() && result["is_error"] != true && !self.usage_by_call.is_empty() {
            return Some(RESULT_USAGE_FIELD);
        }
        iter_object_values(models).find_map(|usage| find_missing_count(usage, &RESULT_COUNT_FIELDS))
    }

    /// Records a `result` message. Returns the usage and the dollars that the stream omitted.
    pub fn record_result(&mut self, result: &Value) -> (Usage, f64) {
        let list_models = || iter_object_values(&result[RESULT_USAGE_FIELD]);
        let total_usage: Usage = list_models().map(|usage| parse_usage(usage, RESULT_COUNT_FIELDS)).sum();
        let streamed_usage: Usage = self.usage_by_call.drain().map(|(_, usage)| usage).sum();
        let unstreamed_usage = total_usage.saturating_sub(streamed_usage + std::mem::take(&mut self.superseded_usage));
        self.usd_in_results += list_models().filter_map(|usage| usage["costUSD"].as_f64()).sum::<f64>();
        // Unstreamed input implies at least one call, such as a summary that was prepared and never used.
        let model_calls =
            std::mem::take(&mut self.unstreamed_call_count).max(u64::from(unstreamed_usage.get_total_input() > 0));
        (Usage { model_calls, ..unstreamed_usage }, self.advance_reported_usd(self.usd_in_results))
    }

    fn advance_reported_usd(&mut self, total_usd: f64) -> f64 {
        let increment = (total_usd - self.usd_reported).max(0.0);
        self.usd_reported += increment;
        increment
    }
}

fn parse_usage(usage: &Value, field_names: [&str; 4]) -> Usage {
    let [input, cache_read, cache_write, output] = field_names.map(|name| get_count(&usage[name]));
    Usage { input, cache_read, cache_write, output, ..Usage::default() }
}

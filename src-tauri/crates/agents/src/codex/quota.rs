//! [`QuotaMonitor`]: the quotas and the credits of a ChatGPT login.
//!
//! Codex's notifications are not enough. They arrive when the next model call is already starting, and of several
//! limits they carry only the last. So `account/rateLimits/read` is called before the prompt, and again while a tool
//! call is held, if the notifications omit the main limit or the credits are about to be used.

use std::time::{Duration, Instant};

use longrun_model::Quota;
use longrun_model::time::MINUTE_MS;
use serde_json::Value;

use super::rpc::send_request;
use crate::json::{get_str, iter_object_values};
use crate::protocol::{QUOTA_READ_TIMEOUT, SessionState};

pub const READ_METHOD: &str = "account/rateLimits/read";
const MAIN_LIMIT_ID: &str = "codex";
/// From this used fraction on, one model call can exhaust a quota.
const NEARLY_EXHAUSTED_FRACTION: f64 = 0.9;
/// The interval between reads while the notifications omit the main limit.
const READ_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct QuotaMonitor {
    /// The thread's model. A limit that is named after another model is ignored.
    pub model: String,
    quotas: Vec<Quota>,
    has_credits: bool,
    /// The latest notification. After a rejected request it describes the limit that was reached.
    latest_limit: Value,
    /// `None` if the session has no login whose quotas could be read.
    last_read_time: Option<Instant>,
    is_read_pending: bool,
}

impl QuotaMonitor {
    pub fn start_read(&mut self, state: &SessionState) {
        self.last_read_time = Some(Instant::now());
        self.is_read_pending = true;
        send_request(&state.transport, READ_METHOD, Value::Null);
    }

    /// Whether the quotas must be read again before a hook is answered.
    pub fn is_read_due(&self, allows_extra_usage: bool) -> bool {
        let Some(last_read_time) = self.last_read_time else { return false };
        let is_near_extra_usage = self.has_credits && find_quota(&self.quotas, NEARLY_EXHAUSTED_FRACTION).is_some();
        let omits_main_limit = get_limit_id(&self.latest_limit) != MAIN_LIMIT_ID;
        (is_near_extra_usage && !allows_extra_usage) || (omits_main_limit && last_read_time.elapsed() >= READ_INTERVAL)
    }

    /// Returns true once for a read that has had no response within `QUOTA_READ_TIMEOUT`.
    pub fn expire_read(&mut self) -> bool {
        let is_overdue = self.last_read_time.is_some_and(|time| time.elapsed() >= QUOTA_READ_TIMEOUT);
        is_overdue && std::mem::take(&mut self.is_read_pending)
    }

    /// Records the `result` of a read, which is null after an error. Returns false if the read had expired.
    pub fn handle_read_result(&mut self, state: &mut SessionState, result: &Value) -> bool {
        self.record_limits(state, iter_object_values(&result["rateLimitsByLimitId"]).chain([&result["rateLimits"]]));
        std::mem::take(&mut self.is_read_pending)
    }

    pub fn handle_notification(&mut self, state: &mut SessionState, limit: &Value) {
        self.record_limits(state, [limit].into_iter());
        self.latest_limit = limit.clone();
    }

    /// Returns the reset time of the quota that explains a rejected request, if one does.
    pub fn find_reset_time(&self) -> Option<i64> {
        let find_time = |quotas: &[Quota]| find_quota(quotas, NEARLY_EXHAUSTED_FRACTION)?.resets_at;
        find_time(&parse_quotas(&self.latest_limit)).or_else(|| find_time(&self.quotas))
    }

    /// Whether the latest notification names a workspace's credits or spending cap as the limit that was reached.
    pub fn is_workspace_limit_reached(&self) -> bool {
        get_str(&self.latest_limit["rateLimitReachedType"]).starts_with("workspace_")
    }

    fn record_limits<'a>(&mut self, state: &mut SessionState, limits: impl Iterator<Item = &'a Value>) {
        let mut updates = Vec::new();
        for limit in limits {
            let credits = &limit["credits"];
            if credits.is_object() {
                self.has_credits = credits["hasCredits"] == true || credits["unlimited"] == true;
            }
            if applies_to_model(limit, &self.model) {
                Quota::merge_reports(&mut updates, parse_quotas(limit));
            }
        }
        Quota::merge_reports(&mut self.quotas, updates.clone());
        state.emit_quotas(updates);
        if let Some(quota) = Quota::find_exhausted(&self.quotas).filter(|_| self.has_credits) {
            state.record_extra_usage(quota.resets_at);
        }
    }
}

fn find_quota(quotas: &[Quota], min_used_fraction: f64) -> Option<&Quota> {
    Quota::find_most_used(quotas).filter(|quota| quota.used_fraction >= min_used_fraction)
}

fn get_limit_id(limit: &Value) -> &str {
    limit["limitId"].as_str().unwrap_or(MAIN_LIMIT_ID)
}

fn applies_to_model(limit: &Value, model: &str) -> bool {
    get_limit_id(limit) == MAIN_LIMIT_ID
        || limit["limitName"].as_str().is_none_or(|name| name.eq_ignore_ascii_case(model))
}

/// Returns the windows of one limit.
fn parse_quotas(limit: &Value) -> Vec<Quota> {
    let parse_window = |name: &str| {
        Some(Quota {
            id: format!("{}/{name}", get_limit_id(limit)),
            used_fraction: limit[name]["usedPercent"].as_f64()? / 100.0,
            resets_at: limit[name]["resetsAt"].as_i64().map(|seconds| seconds * 1000),
            window_ms: limit[name]["windowDurationMins"].as_u64().map(|minutes| minutes * MINUTE_MS),
        })
    };
    ["primary", "secondary"].into_iter().filter_map(parse_window).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_limit_that_names_another_model_does_not_apply() {
        for (limit, expected) in [
            (json!({ "limitId": "codex", "limitName": "Codex" }), true),
            (json!({ "limitId": "codex_other" }), true),
            (json!({ "limitId": "codex_a", "limitName": "GPT-A" }), true),
            (json!({ "limitId": "codex_b", "limitName": "GPT-B" }), false),
        ] {
            assert_eq!(applies_to_model(&limit, "gpt-a"), expected, "{limit}");
        }
    }
}

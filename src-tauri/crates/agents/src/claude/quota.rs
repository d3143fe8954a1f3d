//! The quotas and the paid extra usage of a Claude subscription.
//!
//! A `rate_limit_event` describes a call that has already been served. `get_usage` answers before the first one.

use longrun_model::Quota;
use longrun_model::time::HOUR_MS;
use serde_json::Value;

use crate::json::{get_str, iter_array};

/// The windows that apply to every model, with their lengths in hours. `seven_day_opus` is a window of one model.
const GENERAL_WINDOWS: [(&str, u64); 2] = [("five_hour", 5), ("seven_day", 7 * 24)];

#[derive(Debug, PartialEq)]
pub struct QuotaReport {
    pub quotas: Vec<Quota>,
    /// The next model call would be billed on top of the subscription.
    pub is_extra_usage: bool,
    /// When the limit that causes the extra usage resets. `None` if no limit causes it.
    pub resets_at: Option<i64>,
}

impl QuotaReport {
    fn new(quotas: Vec<Quota>, has_extra_usage: bool) -> Self {
        let exhausted_quota = Quota::find_exhausted(&quotas);
        let is_extra_usage = has_extra_usage && exhausted_quota.is_some();
        let resets_at = exhausted_quota.and_then(|quota| quota.resets_at);
        Self { quotas, is_extra_usage, resets_at }
    }

    /// Parses the `rate_limit_info` of an event, whose own fields describe the window that is nearest to its limit.
    pub fn from_event(info: &Value, model: &str) -> Self {
        let parse_window = |id: &str, window: &Value| {
            Some(create_quota(id, window["utilization"].as_f64()?, parse_reset_time(window)))
        };
        let mut quotas = Vec::from_iter(parse_window(info["rateLimitType"].as_str().unwrap_or("subscription"), info));
        let windows = info["unifiedWindows"].as_object().into_iter().flatten();
        let windows = windows.filter(|(id, _)| applies_to_model(id, model));
        Quota::merge_reports(&mut quotas, windows.filter_map(|(id, window)| parse_window(id, window)).collect());
        let mut report = Self::new(quotas, get_str(&info["overageStatus"]).starts_with("allowed"));
        report.is_extra_usage |= info["isUsingOverage"] == true || info["overageInUse"] == true;
        report.resets_at = report.resets_at.max(parse_rejection_reset_time(info));
        report
    }

    /// Parses the `rate_limits` of the response to `get_usage`, which has percentages and RFC 3339 times.
    pub fn from_usage(limits: &Value, model: &str) -> Self {
        let parse_window = |(id, window): (String, &Value)| {
            let reset_time = get_str(&window["resets_at"]).parse::<jiff::Timestamp>().ok();
            let resets_at = reset_time.map(|time| time.as_millisecond());
            Some(create_quota(&id, window["utilization"].as_f64()? / 100.0, resets_at))
        };
        let model_windows = iter_array(&limits["model_scoped"])
            .map(|window| (format!("seven_day_{}", get_str(&window["display_name"]).to_lowercase()), window));
        let windows = limits.as_object().into_iter().flatten().map(|(id, window)| (id.clone(), window));
        let windows = windows.chain(model_windows).filter(|(id, _)| applies_to_model(id, model));
        Self::new(windows.filter_map(parse_window).collect(), limits["extra_usage"]["is_enabled"] == true)
    }
}

/// Returns the reset time in the `rate_limit_info` of a request that the subscription did not cover.
pub fn parse_rejection_reset_time(info: &Value) -> Option<i64> {
    parse_reset_time(info).filter(|_| info["status"] == "rejected")
}

fn parse_reset_time(window: &Value) -> Option<i64> {
    window["resetsAt"].as_i64().map(|seconds| seconds * 1000)
}

fn applies_to_model(id: &str, model: &str) -> bool {
    let scope = GENERAL_WINDOWS.iter().find_map(|(name, _)| id.strip_prefix(name));
    scope.is_some_and(|scope| model.contains(scope.trim_start_matches('_')))
}

fn create_quota(id: &str, used_fraction: f64, resets_at: Option<i64>) -> Quota {
    let window = GENERAL_WINDOWS.iter().find(|(name, _)| id.starts_with(name));
    Quota { id: id.to_owned(), used_fraction, resets_at, window_ms: window.map(|(_, hours)| hours * HOUR_MS) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_event_reports_extra_usage_that_has_begun_or_is_next() {
        let create_windows = |utilization| json!({ "five_hour": { "utilization": utilization, "resetsAt": 7 } });
        for (info, expected) in [
            (json!({ "overageStatus": "allowed", "unifiedWindows": create_windows(0.99) }), (false, None)),
            (json!({ "overageStatus": "allowed", "unifiedWindows": create_windows(1.0) }), (true, Some(7000))),
            (json!({ "overageStatus": "rejected", "unifiedWindows": create_windows(1.0) }), (false, Some(7000))),
            (json!({ "status": "rejected", "isUsingOverage": true, "resetsAt": 9 }), (true, Some(9000))),
            (json!({ "status": "allowed", "overageInUse": true, "resetsAt": 9 }), (true, None)),
        ] {
            let report = QuotaReport::from_event(&info, "claude-opus-5");
            assert_eq!((report.is_extra_usage, report.resets_at), expected, "{info}");
        }
    }

    #[test]
    fn a_window_of_another_model_is_ignored() {
        let limits = json!({
            "five_hour": { "utilization": 20, "resets_at": null },
            "seven_day_opus": { "utilization": 100, "resets_at": "1970-01-01T00:00:05+00:00" },
            "model_scoped": [{ "display_name": "Haiku", "utilization": 100, "resets_at": "1970-01-01T00:00:06Z" }],
            "extra_usage": { "is_enabled": true, "utilization": 100 },
        });
        for (model, expected) in [
            ("claude-opus-5", (2, true, Some(5000))),
            ("claude-haiku-5", (2, true, Some(6000))),
            ("claude-sonnet-5", (1, false, None)),
        ] {
            let report = QuotaReport::from_usage(&limits, model);
            assert_eq!((report.quotas.len(), report.is_extra_usage, report.resets_at), expected, "{model}");
        }
    }
}

//! Claude Code's results.

use serde_json::Value;

use crate::SessionOutcome;
use crate::json::{get_str, iter_array};

/// Classifies the `result` message of a turn. `error_kind` is from its last message, and `resets_at` from the latest
/// rejected request.
///
/// `subtype` is ignored, because it is "success" for a failed request too.
pub fn classify_result(result: &Value, error_kind: &str, resets_at: Option<i64>) -> SessionOutcome {
    let reason = get_str(&result["terminal_reason"]);
    if result["is_error"] != true && !reason.starts_with("aborted") {
        let structured_output = result.get("structured_output").filter(|value| !value.is_null());
        return SessionOutcome::Completed {
            text: structured_output.map_or_else(|| get_str(&result["result"]).to_owned(), Value::to_string),
        };
    }
    let outcome = match (reason, get_str(&result["api_error"]), error_kind) {
        ("prompt_too_long", ..) => Some(SessionOutcome::ContextFull),
        (_, "usage_limit_reached", _) => Some(SessionOutcome::UsageLimit { resets_at }),
        (.., "rate_limit") if resets_at.is_some() => Some(SessionOutcome::UsageLimit { resets_at }),
        (.., "authentication_failed" | "oauth_org_not_allowed") => Some(SessionOutcome::AuthenticationFailed),
        (.., "billing_error") => Some(SessionOutcome::BillingFailed),
        (.., "model_not_found") => Some(SessionOutcome::ModelNotFound),
        (.., "rate_limit" | "server_error" | "overloaded") | (_, "connection_failed", _) => {
            Some(SessionOutcome::Outage)
        }
        _ => result["api_error_status"].as_u64().and_then(SessionOutcome::from_http_status),
    };
    let detail = iter_array(&result["errors"]).chain([&result["result"]]).map(get_str).collect::<Vec<_>>().join(" ");
    outcome.unwrap_or_else(|| SessionOutcome::from_failure(detail.trim()))
}

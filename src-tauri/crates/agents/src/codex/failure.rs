//! Codex's typed errors.

use serde_json::Value;

use crate::SessionOutcome;
use crate::json::get_str;

/// The beginnings of the messages of `usageLimitExceeded` for an API account without credit and a plan without Codex.
const UNPAID_MESSAGES: [&str; 2] = ["Quota exceeded", "To use Codex with your ChatGPT plan"];
/// The same for a workspace's credits and spending cap, which Codex does not always announce in a notification.
const WORKSPACE_LIMIT_MESSAGES: [&str; 2] = ["Your workspace is out of credits", "You hit your spend cap"];

/// Classifies the error of a failed turn. `resets_at` is that of an exhausted quota, if there is one.
pub fn classify_error(error: &Value, resets_at: Option<i64>, is_workspace_limit_reached: bool) -> SessionOutcome {
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| get_str(&error["message"]).starts_with(prefix));
    // A workspace without credits can still wait for the reset of the usage that its plan includes.
    let is_unpaid = has_prefix(&UNPAID_MESSAGES)
        || (resets_at.is_none() && (is_workspace_limit_reached || has_prefix(&WORKSPACE_LIMIT_MESSAGES)));
    let info = &error["codexErrorInfo"];
    let outcome = match info.as_object().and_then(|tagged| tagged.iter().next()) {
        Some((_, details)) => details
            .get("httpStatusCode")
            .and_then(|status| status.as_u64().map_or(Some(SessionOutcome::Outage), SessionOutcome::from_http_status)),
        None => match get_str(info) {
            "usageLimitExceeded" if is_unpaid => Some(SessionOutcome::BillingFailed),
            "usageLimitExceeded" => Some(SessionOutcome::UsageLimit { resets_at }),
            "apiKeySpendLimitExceeded"
            | "projectSpendLimitExceeded"
            | "organizationSpendLimitExceeded"
            | "gatewaySpendLimitExceeded" => Some(SessionOutcome::BillingFailed),
            "contextWindowExceeded" => Some(SessionOutcome::ContextFull),
            "unauthorized" => Some(SessionOutcome::AuthenticationFailed),
            "modelNotFound" => Some(SessionOutcome::ModelNotFound),
            "rateLimitExceeded"
            | "serverOverloaded"
            | "internalServerError"
            | "flexUnavailable"
            | "policyCapacityUnavailable" => Some(SessionOutcome::Outage),
            _ if has_prefix(&["workspace routing discovery unauthorized"]) => {
                Some(SessionOutcome::AuthenticationFailed)
            }
            // The code is `other`, and only the retries before it, if there were any, had a specific one.
            _ if has_prefix(&["stream disconnected before completion"]) => Some(SessionOutcome::Outage),
            _ => None,
        },
    };
    outcome.unwrap_or_else(|| SessionOutcome::from_failure(get_str(&error["message"])))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_usage_limit_that_no_reset_ends_is_a_billing_failure() {
        let create_limit = |resets_at| SessionOutcome::UsageLimit { resets_at };
        for (message, resets_at, is_workspace_limit_reached, expected) in [
            ("You’ve hit your usage limit. Upgrade to Plus to continue", None, false, create_limit(None)),
            ("To use Codex with your ChatGPT plan, upgrade to Plus", Some(1), false, SessionOutcome::BillingFailed),
            ("You hit your spend cap set in your workspace.", None, false, SessionOutcome::BillingFailed),
            ("Reworded.", None, true, SessionOutcome::BillingFailed),
            ("Your workspace is out of credits.", Some(1), true, create_limit(Some(1))),
        ] {
            let error = json!({ "codexErrorInfo": "usageLimitExceeded", "message": message });
            assert_eq!(classify_error(&error, resets_at, is_workspace_limit_reached), expected, "{message}");
        }
    }
}

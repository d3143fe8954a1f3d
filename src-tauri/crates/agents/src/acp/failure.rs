//! Classifies the error of a turn. ACP defines only one error code for it, so each agent reports the rest differently.

use serde_json::Value;

use crate::SessionOutcome;
use crate::json::get_str;
use crate::transport::get_tail;

const AUTHENTICATION_REQUIRED_CODE: i64 = -32000;

/// Lowercase phrases in the providers' error codes and messages, where the status does not distinguish these errors.
const CONTEXT_PHRASES: [&str; 6] =
    ["contextoverflow", "context_limit", "context_length", "context length", "context window", "prompt is too long"];
const CREDIT_PHRASES: [&str; 2] = ["insufficient_quota", "credit balance"];
const QUOTA_PHRASES: [&str; 3] = ["quota", "usage limit", "usage_limit"];
const KEY_PHRASES: [&str; 3] = ["api_key_invalid", "api key not valid", "authentication"];
const CONNECTION_PHRASES: [&str; 6] =
    ["fetch failed", "unable to connect", "cannot connect", "econn", "timed out", "failed to get response"];

/// An error that the agent's program reported. It never holds the output of a tool or of the model.
#[derive(Debug, Default)]
pub struct ProviderFailure {
    /// The provider's HTTP status.
    pub status: Option<u64>,
    pub code: String,
    pub message: String,
}

impl ProviderFailure {
    /// Gemini CLI sends the HTTP status as the code. Other agents mention it in the message or in `data`.
    pub fn from_rpc_error(error: &Value) -> Self {
        let data = &error["data"];
        let details = data.as_str().unwrap_or_else(|| get_str(&data["details"]));
        let message = format!("{} {details}", get_str(&error["message"]));
        let status = match error["code"].as_i64() {
            Some(AUTHENTICATION_REQUIRED_CODE) => Some(401),
            Some(code @ 400..600) => u64::try_from(code).ok(),
            _ => data["status"].as_u64().or_else(|| find_status(details)).or_else(|| find_status(&message)),
        };
        Self { status, code: get_str(&data["errorName"]).to_owned(), message }
    }

    pub fn from_message(message: &str) -> Self {
        Self { status: find_status(message), code: String::new(), message: message.to_owned() }
    }

    /// `now_ms` is the Unix time to which a delay in the message is added.
    pub fn classify(&self, now_ms: i64) -> SessionOutcome {
        let text = format!("{} {}", self.code, self.message).to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let outcome = match self.status {
            None | Some(400 | 413) if mentions(&CONTEXT_PHRASES) => Some(SessionOutcome::ContextFull),
            None | Some(400 | 402 | 429) if mentions(&CREDIT_PHRASES) => Some(SessionOutcome::BillingFailed),
            None | Some(402 | 429) if mentions(&QUOTA_PHRASES) => {
                Some(SessionOutcome::UsageLimit { resets_at: parse_reset_delay_ms(&text).map(|delay| now_ms + delay) })
            }
            None | Some(400) if mentions(&KEY_PHRASES) => Some(SessionOutcome::AuthenticationFailed),
            None if mentions(&CONNECTION_PHRASES) => Some(SessionOutcome::Outage),
            status => status.and_then(SessionOutcome::from_http_status),
        };
        outcome.unwrap_or_else(|| SessionOutcome::from_failure(get_tail(&self.message)))
    }
}

/// Finds an error status at the start of `text`, or after a word that announces one.
fn find_status(text: &str) -> Option<u64> {
    let text = text.to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let previous_words = std::iter::once("status").chain(words.clone());
    let announced =
        previous_words.zip(words).filter(|(previous, _)| matches!(*previous, "status" | "http" | "code" | "error"));
    announced.filter_map(|(_, word)| word.parse().ok()).find(|status| (400..600).contains(status))
}

/// Parses the delay in Google's "Your quota will reset after 2h3m4s."
fn parse_reset_delay_ms(text: &str) -> Option<i64> {
    let delay = text.split_once("reset after ")?.1.split([' ', '"']).next()?.trim_end_matches('.');
    let parse_part = |part: &str| {
        let (unit, seconds) =
            [('h', 3600.0), ('m', 60.0), ('s', 1.0)].into_iter().find(|(unit, _)| part.ends_with(*unit))?;
        Some(part.trim_end_matches(unit).parse::<f64>().ok()? * seconds)
    };
    let seconds: f64 = delay.split_inclusive(['h', 'm', 's']).map(parse_part).sum::<Option<_>>()?;
    (1.0..1e8).contains(&seconds).then_some((seconds * 1000.0) as i64)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_agents_errors_are_classified() {
        use SessionOutcome::*;
        let create_internal_error = |data: Value| json!({ "code": -32603, "message": "Internal error", "data": data });
        for (error, expected) in [
            (json!({ "code": -32000, "message": "Sign in" }), AuthenticationFailed),
            (
                json!({ "code": 400, "message": "API key not valid. Please pass a valid API key." }),
                AuthenticationFailed,
            ),
            (json!({ "code": 404, "message": "Requested entity was not found." }), ModelNotFound),
            (json!({ "code": 429, "message": "Rate limit exceeded. Try again later." }), Outage),
            (
                json!({ "code": 429, "message": "Your quota will reset after 1h2m3s." }),
                UsageLimit { resets_at: Some(3_723_007) },
            ),
            (json!({ "code": 429, "message": "You have exhausted your daily quota." }), UsageLimit { resets_at: None }),
            (json!({ "code": 503, "message": "The quota service is down." }), Outage),
            (create_internal_error(json!({ "details": "401 Invalid key" })), AuthenticationFailed),
            (create_internal_error(json!({ "details": "429 insufficient_quota" })), BillingFailed),
            (create_internal_error(json!({ "errorName": "ContextOverflowError" })), ContextFull),
            (create_internal_error(json!("Unable to connect")), Outage),
            (create_internal_error(json!("line 401")), SessionOutcome::from_failure("Internal error line 401")),
        ] {
            assert_eq!(ProviderFailure::from_rpc_error(&error).classify(7), expected, "{error}");
        }
    }
}

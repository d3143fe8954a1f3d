//! The classification of each provider failure, as each agent reports it.

use longrun_agents::{AgentEvent, LaunchConfig, SessionOutcome};
use longrun_model::Quota;
use longrun_model::time::HOUR_MS;
use longrun_testkit::{Scratch, Value, json};

use crate::recording::{SessionRecording, create_launch_config};
use crate::rig::Rig;

crate::test_both_agents!(
    a_usage_limit_has_its_reset_time,
    detects_a_full_context,
    detects_exhausted_credit,
    error_text_in_output_is_not_a_failure,
    an_unclassified_failure_before_any_answer_is_an_outage,
    an_old_version_is_refused,
    a_renamed_token_count_ends_the_session,
    #[ignore = "waits for the agent's own retries"]
    detects_an_authentication_failure,
    #[ignore = "waits for the agent's own retries"]
    a_rate_limit_is_an_outage,
    #[ignore = "waits for the agent's own retries"]
    a_server_error_is_an_outage,
    #[ignore = "waits for the agent's own retries"]
    an_overload_is_an_outage,
    #[ignore = "waits for the agent's own retries"]
    a_refused_connection_is_an_outage,
);

/// Returns a step that fails every request, with a body that is valid for both providers.
pub fn create_error_step(status: u16, error_type: &str, message: &str) -> Value {
    let body = json!({ "type": "error", "error": { "type": error_type, "code": error_type, "message": message } });
    json!({ "http": status, "repeat": -1, "body": body })
}

/// Returns a step that reports a subscription's usage limit. `resets_at` is in Unix seconds.
pub fn create_usage_limit_step(resets_at: i64) -> Value {
    let mut step = create_error_step(429, "usage_limit_reached", "The usage limit has been reached");
    step["body"]["error"]["resets_at"] = json!(resets_at);
    let reset_time = resets_at.to_string();
    step["headers"] = json!({
        "x-codex-primary-used-percent": "100",
        "x-codex-primary-window-minutes": "300",
        "x-codex-primary-reset-at": reset_time,
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": reset_time,
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "anthropic-ratelimit-unified-5h-utilization": "1.0",
        "anthropic-ratelimit-unified-5h-reset": reset_time,
        "retry-after": "7200",
    });
    step
}

pub fn create_overload_step(agent: &str) -> Value {
    match agent {
        "codex" => create_error_step(503, "server_is_overloaded", "Overloaded"),
        _ => create_error_step(529, "overloaded_error", "Overloaded"),
    }
}

#[track_caller]
fn assert_outcome(agent: &str, step: Value, expected: SessionOutcome) {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([step]));
    let recording = SessionRecording::run_allowing_all(create_launch_config(agent, &scratch, &rig));
    assert_eq!(
        recording.outcome,
        expected,
        "{}",
        scratch.read_file(scratch.root.join("agent.log")).lines().rev().take(3).collect::<String>()
    );
}

fn a_usage_limit_has_its_reset_time(agent: &str) {
    let scratch = Scratch::new();
    let reset_time = jiff::Timestamp::now().as_second() + 7200;
    let rig = Rig::new(&scratch, json!([create_usage_limit_step(reset_time)]));
    let config = create_launch_config(agent, &scratch, &rig);
    // Claude Code reads the reset only when it is signed in to a subscription.
    scratch.run_bash("sed -i s/ANTHROPIC_API_KEY=/CLAUDE_CODE_OAUTH_TOKEN=/ ../enter");
    let recording = SessionRecording::run_allowing_all(config);
    assert_eq!(recording.outcome, SessionOutcome::UsageLimit { resets_at: Some(reset_time * 1000) });
    let id = if agent == "codex" { "codex/primary" } else { "five_hour" }.to_owned();
    let quota = Quota { id, used_fraction: 1.0, resets_at: Some(reset_time * 1000), window_ms: Some(5 * HOUR_MS) };
    assert!(recording.events.contains(&AgentEvent::Quotas(vec![quota])), "{:#?}", recording.events);
}

fn detects_a_full_context(agent: &str) {
    let step = match agent {
        "codex" => {
            json!({ "repeat": -1, "stream_error": { "code": "context_length_exceeded", "message": "Too long." } })
        }
        _ => create_error_step(400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"),
    };
    assert_outcome(agent, step, SessionOutcome::ContextFull);
}

fn detects_exhausted_credit(agent: &str) {
    let step = match agent {
        "codex" => create_error_step(429, "insufficient_quota", "You exceeded your current quota"),
        _ => create_error_step(
            400,
            "invalid_request_error",
            "Your credit balance is too low to access the Anthropic API.",
        ),
    };
    assert_outcome(agent, step, SessionOutcome::BillingFailed);
}

fn error_text_in_output_is_not_a_failure(agent: &str) {
    let error_text = "You've hit your usage limit. 401 Unauthorized. API Error: 529 Overloaded";
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([{ "shell": format!("echo \"{error_text}\"; exit 1") }, { "say": error_text }]));
    SessionRecording::run_allowing_all(create_launch_config(agent, &scratch, &rig)).assert_completed(error_text);
}

fn an_unclassified_failure_before_any_answer_is_an_outage(agent: &str) {
    assert_outcome(agent, create_error_step(400, "invalid_request_error", "Unheard of"), SessionOutcome::Outage);
}

/// Returns a configuration whose agent's output passes through the `sed` script `substitution`.
fn create_rewriting_config(agent: &str, scratch: &Scratch, rig: &Rig, substitution: &str) -> LaunchConfig {
    let config = create_launch_config(agent, scratch, rig);
    scratch.run_bash(&format!(r"sed -i '$s#$# | sed -uE \x27{substitution}\x27#' ../enter"));
    config
}

fn an_old_version_is_refused(agent: &str) {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([]));
    let config = create_rewriting_config(agent, &scratch, &rig, "s/[0-9]+[.][0-9]+[.][0-9]+/0.160.0/g");
    let error = config.get_backend().run_preflight(&config).unwrap_err();
    assert!(error.message.to_string().contains("0.160.0 is too old"), "{error}");
}

fn a_renamed_token_count_ends_the_session(agent: &str) {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([{ "say": "Done." }]));
    let config = create_rewriting_config(agent, &scratch, &rig, "s/outputTokens/generatedTokens/g");
    let expected = SessionOutcome::UnrecognizedField { field: "outputTokens".into() };
    assert_eq!(SessionRecording::run_allowing_all(config).outcome, expected);
}

fn detects_an_authentication_failure(agent: &str) {
    assert_outcome(
        agent,
        create_error_step(401, "authentication_error", "Invalid key"),
        SessionOutcome::AuthenticationFailed,
    );
}

fn a_rate_limit_is_an_outage(agent: &str) {
    assert_outcome(agent, create_error_step(429, "rate_limit_error", "Slow down"), SessionOutcome::Outage);
}

fn a_server_error_is_an_outage(agent: &str) {
    assert_outcome(agent, create_error_step(500, "api_error", "Broken"), SessionOutcome::Outage);
}

fn an_overload_is_an_outage(agent: &str) {
    assert_outcome(agent, create_overload_step(agent), SessionOutcome::Outage);
}

fn a_refused_connection_is_an_outage(agent: &str) {
    let scratch = Scratch::new();
    let mut rig = Rig::new(&scratch, json!([]));
    rig.set_base_url("http://127.0.0.1:1");
    let recording = SessionRecording::run_allowing_all(create_launch_config(agent, &scratch, &rig));
    assert_eq!(recording.outcome, SessionOutcome::Outage);
    assert!(recording.events.contains(&AgentEvent::Retry));
}

//! Runs under an imitated ChatGPT or Claude login, with the scripted model in place of the vendors' own hosts.

use std::fs::File;

use longrun_testkit::{BackgroundProcess, CommandOutput, Value, json, wait_until};

use crate::failures::create_error_step;
use crate::project::{Project, RUN};
use crate::rig::{Rig, write_subscription_logins};

crate::test_both_agents!(
    a_subscription_survives_outages_and_limits,
    extra_usage_needs_consent,
    the_quota_reserve_applies_before_the_prompt,
    the_default_dollar_cap_ignores_the_api_equivalent,
    #[ignore = "waits for the agent's own retries"]
    a_subscription_survives_with_the_agents_own_retries,
    #[ignore = "waits for the backoff"]
    an_api_key_survives_outages,
    #[ignore = "covers the fallback for a usage endpoint that fails"]
    extra_usage_is_detected_in_the_headers_alone,
);

fn create_subscribed_project(script: Value, account: &Value) -> Project {
    let project = Project::with_rig(|scratch| Rig::new_vendor(scratch, script));
    write_subscription_logins(&project.scratch);
    project.rig.set_account(account);
    project
}

fn create_solving_script() -> Value {
    json!([{ "shell": "touch src/a src/b src/c" }, { "say": "Done." }])
}

/// Returns three cycles. The stream is cut within the second, and the quota is exhausted after it and within the third.
fn create_interrupted_script() -> Value {
    json!([
        { "shell": "touch src/a" },
        { "say": "Done." },
        { "shell": "true", "account": { "cuts_streams": true } },
        { "shell": "touch src/b" },
        { "say": "Done.", "account": { "used_percent": 100 } },
        // The reset must still be in the future when a slow agent reads this call's headers.
        { "shell": "true", "account": { "used_percent": 100, "reset_delay_seconds": 8 } },
        { "shell": "touch src/c" },
        { "say": "Done." },
    ])
}

fn shorten_retries(project: &Project) {
    let config = "features.enable_request_compression = false\nmodel_provider = 'own'\n\
        [model_providers.own]\nname = 'OpenAI'\nrequires_openai_auth = true\n\
        request_max_retries = 0\nstream_max_retries = 1\n";
    project.scratch.write_file("../.codex/config.toml", config);
    project.scratch.write_file("../.claude/settings.json", r#"{"env": {"CLAUDE_CODE_MAX_RETRIES": "0"}}"#);
}

/// Starts a run that one stall or one wasted cycle would end.
fn start_strict_runner(project: &Project, agent: &str, variables: &[(&str, &str)]) -> BackgroundProcess {
    let mut command = project.rig.build_longrun_command(&project.scratch);
    command.args(["run", RUN, "--agent", agent, "--stall", "1", "--max-cycles", "3"]).envs(variables.iter().copied());
    let log = File::create(project.scratch.root.join("runner.log")).unwrap();
    BackgroundProcess::spawn(command.stdout(log.try_clone().unwrap()).stderr(log))
}

fn read_runner_log(project: &Project) -> String {
    project.scratch.read_file(project.scratch.root.join("runner.log"))
}

/// Waits until the run is waiting for the reason `message_key` after `cycle_count` cycles.
#[track_caller]
fn wait_for_reason(project: &Project, runner: &mut BackgroundProcess, message_key: &str, cycle_count: u32) {
    wait_until(message_key, || {
        assert!(runner.0.try_wait().unwrap().is_none(), "{}", read_runner_log(project));
        let status = project.get_status();
        (status["state"] == "waiting" && status["why"]["key"] == message_key && status["cycles"] == cycle_count)
            .then_some(())
    });
}

#[track_caller]
fn assert_done_without_extra_usage(project: &Project, mut runner: BackgroundProcess) {
    assert_eq!(runner.wait_for_exit_code(), 0, "{}", read_runner_log(project));
    assert_eq!((&project.get_status()["cycles"], project.rig.count_extra_usage_calls()), (&json!(3), 0));
}

fn create_account(used_percent: u32, has_extra_usage: bool) -> Value {
    json!({
        "used_percent": used_percent,
        "has_extra_usage": has_extra_usage,
        "has_second_quota": has_extra_usage,
        "reset_delay_seconds": 1,
    })
}

/// Expects a run that starts offline, with the script of [`create_interrupted_script`].
fn wait_for_outages_and_end_them(project: &Project, runner: &mut BackgroundProcess) {
    for cycle_count in [0, 1] {
        wait_for_reason(project, runner, "run-outage", cycle_count);
        project.rig.set_account(&create_account(10, false));
    }
}

fn run_through_outages_and_limits(agent: &str, configure: fn(&Project)) {
    let project = create_subscribed_project(create_interrupted_script(), &json!({ "is_offline": true }));
    configure(&project);
    let mut runner = start_strict_runner(&project, agent, &[]);
    wait_for_outages_and_end_them(&project, &mut runner);
    wait_for_reason(&project, &mut runner, "run-usage-limit", 2);
    project.rig.set_account(&create_account(95, true));
    wait_for_reason(&project, &mut runner, "account-extra-usage-available", 2);
    project.rig.set_account(&create_account(0, true));

    assert_done_without_extra_usage(&project, runner);
    assert!(read_runner_log(&project).contains("Your subscription"));
    assert!(!project.rig.read_requests()[0].contains("file-based memory"), "writing to it would open a gate");
}

fn a_subscription_survives_outages_and_limits(agent: &str) {
    run_through_outages_and_limits(agent, shorten_retries);
}

fn a_subscription_survives_with_the_agents_own_retries(agent: &str) {
    run_through_outages_and_limits(agent, |_| {});
}

fn an_api_key_survives_outages(agent: &str) {
    let project = Project::with_rig(|scratch| Rig::new_vendor(scratch, create_interrupted_script()));
    project.rig.set_account(&json!({ "is_offline": true }));
    shorten_retries(&project);
    let mut runner = start_strict_runner(&project, agent, &[("ANTHROPIC_API_KEY", "key"), ("OPENAI_API_KEY", "key")]);
    wait_for_outages_and_end_them(&project, &mut runner);
    assert_done_without_extra_usage(&project, runner);
    assert_eq!(project.rig.read_credentials(), ["key"]);
}

fn extra_usage_needs_consent(agent: &str) {
    let account = json!({ "used_percent": 100, "has_extra_usage": true });
    let project = create_subscribed_project(create_solving_script(), &account);
    let mut runner = start_strict_runner(&project, agent, &[]);
    wait_for_reason(&project, &mut runner, "account-extra-usage-available", 0);
    assert!(project.rig.read_requests().is_empty());

    project.scratch.run_longrun(&["set", RUN, "--extra-usage"]).assert_exit_code(0);
    assert_eq!((runner.wait_for_exit_code(), project.rig.count_extra_usage_calls()), (0, 2));
    assert_eq!(read_runner_log(&project).matches("now billed as extra usage").count(), 1);
}

fn extra_usage_is_detected_in_the_headers_alone(agent: &str) {
    let account = json!({ "used_percent": 100, "has_extra_usage": true, "has_usage_endpoint": false });
    let project = create_subscribed_project(json!([{ "shell": "true", "repeat": -1 }]), &account);
    let mut runner = start_strict_runner(&project, agent, &[]);
    wait_for_reason(&project, &mut runner, "account-extra-usage-available", 0);
    // Codex reports a call's headers only when the next call starts.
    assert_eq!(project.rig.count_extra_usage_calls(), if agent == "codex" { 2 } else { 1 });
}

/// Runs `agent` with a model that costs US$ 1,000 for each output token, and returns the output and the status.
fn run_expensive_model(agent: &str, script: Value, account: &Value, flags: &[&str]) -> (CommandOutput, Value) {
    let project = create_subscribed_project(script, account);
    let overrides_path = project.scratch.home.join(".local/share/longrun/prices.json");
    project.scratch.write_file(overrides_path, r#"{"private-model": {"input": 0, "output": 1e9}}"#);
    let output = project.run_agent(agent, &[&["--model", "private-model"], flags].concat());
    (output, project.get_status())
}

fn the_default_dollar_cap_ignores_the_api_equivalent(agent: &str) {
    let (output, status) = run_expensive_model(agent, create_solving_script(), &json!({ "used_percent": 10 }), &[]);
    output.assert_exit_code(0).assert_output_contains("(API equivalent)");
    let expected_usd = json!(status["usage"]["output"].as_f64().unwrap() * 1000.0);
    assert_eq!([&status["usd"], &status["subscription_usd"]], [&expected_usd; 2]);
}

#[test]
fn the_default_dollar_cap_counts_paid_extra_usage() {
    let account = json!({ "used_percent": 100, "has_extra_usage": true });
    let script = json!([{ "shell": "true", "repeat": -1 }]);
    let (output, status) = run_expensive_model("codex", script, &account, &["--extra-usage"]);
    output.assert_exit_code(1);
    assert_eq!([&status["cause"]["cap"], &status["subscription_usd"]], [&json!("money"), &json!(0.0)]);
}

fn the_quota_reserve_applies_before_the_prompt(agent: &str) {
    let account = json!({ "used_percent": 95, "has_second_quota": true });
    let project = create_subscribed_project(create_solving_script(), &account);
    project
        .run_agent(agent, &["--quota-reserve", "20"])
        .assert_exit_code(1)
        .assert_output_contains("20% of the subscription's usage limit");
    assert_eq!((&project.get_status()["cycles"], project.rig.read_requests().len()), (&json!(0), 0));
}

#[test]
fn a_codex_workspace_without_credits_blocks() {
    let mut step = create_error_step(429, "usage_limit_reached", "The usage limit has been reached");
    step["headers"] = json!({ "x-codex-rate-limit-reached-type": "workspace_member_credits_depleted" });
    let project = create_subscribed_project(json!([step]), &json!({}));
    project.run_agent("codex", &[]).assert_exit_code(4).assert_output_contains("no credit left");
}

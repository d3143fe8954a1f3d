//! `--start-at`, its survival of a shutdown, and the quotas that `reset` is derived from.

use longrun_host::get_unix_time_ms;
use longrun_testkit::{Value, json, wait_until};

use crate::step_project::{ADD_STEP, RUN, StepProject};

const HOUR_SECONDS: i64 = 3600;

fn wait_for_start_time_wait(project: &StepProject) -> Value {
    wait_until("the wait for the start", || {
        Some(project.get_status()).filter(|status| status["cause"]["kind"] == "start_time")
    })
}

/// Stops a detached runner, so that a failing test does not leak it.
#[cfg(target_os = "linux")]
struct StopOnDrop<'a>(&'a StepProject);

#[cfg(target_os = "linux")]
impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.run_longrun(&["stop", RUN]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_scheduled_start_survives_a_shutdown_through_its_login_entry() {
    use longrun_testkit::CommandOutput;

    let project = StepProject::new(1);
    let _guard = StopOnDrop(&project);
    let find_login_entry = || {
        let entries = project.home.join(".config/autostart").read_dir().ok()?;
        entries.flatten().map(|entry| entry.path()).find(|path| path.extension().is_some_and(|name| name == "desktop"))
    };
    let runner = project.spawn_runner(ADD_STEP, &["--start-at", "5h"]);
    let start_time = wait_for_start_time_wait(&project)["until"].clone();
    let entry = project.read_file(wait_until("the login entry", find_login_entry));

    project.run_bash(&format!("kill -TERM {}", runner.0.id()));
    runner.assert_exit_code(5);
    project.assert_status("interrupted", 0);

    let command = shlex::split(entry.lines().find_map(|line| line.strip_prefix("Exec=")).unwrap()).unwrap();
    CommandOutput::capture(project.build_command(&command[0]).args(&command[1..]));
    assert_eq!(wait_for_start_time_wait(&project)["until"], start_time);
    assert!(!project.home.join("prompt-1").exists());

    project.run_longrun(&["set", RUN, "--start-at", "now"]).assert_exit_code(0);
    project.wait_for_state("done");
    wait_until("the removal of the login entry", || find_login_entry().is_none().then_some(()));
}

#[test]
fn a_start_time_applies_once_and_a_stopped_run_is_not_restarted() {
    let project = StepProject::new(2);
    project.run_agent(ADD_STEP, &["--start-at", "1s", "--max-cycles", "1"]).assert_exit_code(1);
    let preview = project.run_longrun_json(&["preview", RUN]);
    assert_eq!(preview["start_at"], Value::Null);

    let runner = project.spawn_runner(ADD_STEP, &["--start-at", "5h", "--max-cycles", "2"]);
    wait_for_start_time_wait(&project);
    project.run_longrun(&["stop", RUN]).assert_exit_code(0);
    runner.assert_exit_code(5);
    project.run_longrun(&["watch", "--once"]);
    project.assert_status("stopped", 1);
}

#[test]
fn reset_means_the_reset_in_the_latest_log_of_codex() {
    let project = StepProject::new(1);
    let arguments = ["preview", RUN, "--agent", "codex", "--start-at", "reset", "--stop-by", "07:00"];
    project.run_longrun(&arguments).assert_exit_code(64).assert_output_contains("when the usage limit of Codex resets");
    project.run_longrun(&["quota"]).assert_exit_code(0).assert_output_contains("No usage limit is known");

    let now_seconds = get_unix_time_ms() / 1000;
    let create_window = |used_percent: u32, window_hours: i64, reset_hours: i64| {
        let resets_at = now_seconds + reset_hours * HOUR_SECONDS;
        json!({ "used_percent": used_percent, "window_minutes": window_hours * 60, "resets_at": resets_at })
    };
    let limits = json!({ "primary": create_window(40, 5, 2), "secondary": create_window(100, 168, 50) });
    let payload = json!({ "type": "token_count", "rate_limits": limits });
    let record = json!({ "timestamp": jiff::Timestamp::now(), "type": "event_msg", "payload": payload });
    let log = format!("{record}\n{{\"payload\":{{\"rate_limits\":null}}}}\n{{\"rate_limits\": truncated");
    project.write_file(project.home.join(".codex/sessions/2027/01/01/rollout-1.jsonl"), log);

    let preview = project.run_longrun_json(&arguments);
    let start_at = preview["start_at"].as_i64().unwrap();
    assert_eq!(start_at / 1000, now_seconds + 50 * HOUR_SECONDS + 2);
    assert!(preview["caps"]["stop_at"].as_i64().unwrap() > start_at, "{preview}");
    let output = project.run_longrun(&["quota"]).assert_output_contains("Codex, 5 hours: 40% used, resets");
    output.assert_output_contains("Codex, 7 days: 100% used");
}

#[test]
fn an_invalid_schedule_is_refused() {
    let project = StepProject::new(1);
    for (flags, expected_text) in [
        (["--start-at", "tonight"], "is not a start time"),
        (["--start-at", "2020-01-01 23:00"], "has passed"),
        (["--fallback-agent", "codex"], "does not report a usage limit"),
    ] {
        project.run_agent(ADD_STEP, &flags).assert_exit_code(64).assert_output_contains(expected_text);
    }
    let output = project.run_longrun(&["run", RUN, "--agent", "codex", "--fallback-agent", "codex"]);
    output.assert_exit_code(64).assert_output_contains("both the agent and the fallback agent");
    project.assert_status("ready", 0);
}

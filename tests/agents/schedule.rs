//! A run that starts on schedule, falls back to another agent and returns to the first.

use longrun_host::get_unix_time_ms;
use longrun_testkit::{Value, json, wait_until};

use crate::failures::create_usage_limit_step;
use crate::project::{Project, RUN};

/// Only the requests of Claude Code contain this text.
const CLAUDE_MARKER: &str = r#""model":"claude-"#;

/// Returns the time before which the runner gives Codex no cycle.
fn read_codex_retry_time(project: &Project) -> i64 {
    let ledger = rusqlite::Connection::open(project.scratch.home.join(".local/share/longrun/ledger.sqlite")).unwrap();
    let sql = "SELECT state ->> '$.fallback.retry_times.codex' FROM runner_states";
    ledger.query_one(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_run_starts_on_schedule_falls_back_and_returns() {
    let reset_seconds = get_unix_time_ms() / 1000 + 8;
    // Codex is at its limit throughout cycle 1, however often it is tried.
    let project = Project::with_script(|scratch| {
        json!([
            { "when": CLAUDE_MARKER, "shell": "touch src/a" },
            { "when": CLAUDE_MARKER, "say": "Done.", "after": scratch.root.join("reset") },
            { "when": "Cycle 2 of", "shell": "touch src/b src/c" },
            { "when": "Cycle 2 of", "say": "Done." },
            create_usage_limit_step(reset_seconds),
        ])
    });
    let scratch = &project.scratch;
    let flags = ["--agent", "codex", "--fallback-agent", "claude", "--start-at", "5h", "--keep-conversation"];
    let mut runner = project.start_runner(&flags);
    wait_until("the wait for the start", || (project.get_status()["cause"]["kind"] == "start_time").then_some(()));
    assert_eq!(project.rig.read_requests(), Vec::<String>::new());

    let earliest_start = get_unix_time_ms() + 2000;
    scratch.run_longrun(&["set", RUN, "--start-at", "2s"]).assert_exit_code(0);
    let is_claude = |request: &String| request.contains(CLAUDE_MARKER);
    wait_until("the first request", || project.rig.read_requests().first().map(drop));
    assert!(get_unix_time_ms() >= earliest_start);

    wait_until("a request of Claude Code", || project.rig.read_requests().iter().any(is_claude).then_some(()));
    scratch
        .run_longrun(&["status", RUN])
        .assert_output_contains("Codex reached its usage limit. Claude Code takes over until");
    let quotas = scratch.run_longrun_json(&["quota"]);
    let quota = quotas.as_array().unwrap().iter().find(|quota| quota["id"] == "codex/primary").unwrap();
    assert_eq!((&quota["agent"], &quota["resets_at"]), (&json!("codex"), &json!(reset_seconds * 1000)));

    let retry_time = read_codex_retry_time(&project);
    wait_until("the reset", || (get_unix_time_ms() > retry_time).then_some(()));
    scratch.write_file(scratch.root.join("reset"), "");
    assert_eq!(runner.wait_for_exit_code(), 0);

    let status: Value = project.get_status();
    assert_eq!((&status["state"], &status["cycles"]), (&json!("done"), &json!(2)));
    project.rig.assert_usage_matches(&status["usage"]);
    let requests = project.rig.read_requests();
    let mut agent_sequence: Vec<_> = requests.iter().map(is_claude).collect();
    agent_sequence.dedup();
    assert_eq!(agent_sequence, [false, true, false]);
    let notes = scratch.read_file(format!("{RUN}/progress.md"));
    assert!(notes.contains("Claude Code takes over until") && notes.contains("Codex takes over again"), "{notes}");
}

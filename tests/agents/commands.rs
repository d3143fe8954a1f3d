//! Runs whose agent is a plain command.

use longrun_testkit::{json, wait_until};

use crate::project::{Project, RUN};

fn assert_output_is_bounded(byte_count: u64) {
    let project = Project::new(json!([]));
    let script = format!(
        "yes 'a line of output' | head -c {byte_count}; touch ../printed; until test -f ../seen; do sleep 0.1; done"
    );
    let mut runner = project.start_runner(&["--agent-command", &format!("{script}; touch src/a src/b src/c")]);
    wait_until("the end of the output", || project.scratch.home.join("printed").exists().then_some(()));
    let status = std::fs::read_to_string(format!("/proc/{}/status", runner.0.id())).unwrap();
    // Not the peak of all resident memory: most of that is the unoptimised program's own code.
    let heap_size = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    assert!(heap_size.trim_end_matches("kB").trim().parse::<u64>().unwrap() < 30_000, "{heap_size}");
    project.scratch.write_file("../seen", "");
    assert_eq!(runner.wait_for_exit_code(), 0);
    let data_megabytes = project.scratch.run_bash("du -sm ../.local/share/longrun | cut -f1");
    assert!(data_megabytes.trim().parse::<u64>().unwrap() < 20, "{data_megabytes} MB");
}

#[test]
fn output_of_300_megabytes_fills_neither_memory_nor_disk() {
    assert_output_is_bounded(300_000_000);
}

#[test]
#[ignore = "prints 5 GB"]
fn output_of_five_gigabytes_fills_neither_memory_nor_disk() {
    assert_output_is_bounded(5_000_000_000);
}

#[test]
fn an_agent_that_cannot_start_is_refused_at_once() {
    let project = Project::new(json!([]));
    let run_expecting_refusal = |flags: &[&str]| {
        project.rig.run_longrun(&project.scratch, &[&["run", RUN], flags].concat()).assert_exit_code(64)
    };
    run_expecting_refusal(&["--agent-command", "no-such-agent --fast"]).assert_output_contains("no-such-agent");
    run_expecting_refusal(&["--agent-command", "echo 'unclosed"]).assert_output_contains("quotes");
    project.scratch.write_file(format!("{RUN}/loop.env"), "CODEX_BIN=./no-such-codex\n");
    run_expecting_refusal(&["--agent", "codex"]).assert_output_contains("no-such-codex");
    project.scratch.write_file(format!("{RUN}/loop.env"), "CODEX_ARGS=\"--sandbox danger-full-access\"\n");
    run_expecting_refusal(&["--agent", "codex"]).assert_output_contains("--no-sandbox");
    assert!(project.rig.read_requests().is_empty());
}

#[test]
fn the_diagnostic_log_has_child_processes_and_failures_without_secrets() {
    let project = Project::new(json!([]));
    let script = "printf 'rejected:\\nsk-%s\\n' SECRET0123456789abcdef >&2; exit 7";
    project.scratch.run_longrun(&["run", RUN, "--agent-command", script, "--max-cycles", "1"]).assert_exit_code(1);
    let log = project.scratch.read_file("../.local/share/longrun/diagnostics.log");
    for expected in ["child process started", "exit_code=7", "agent session failed", r"rejected:\n[redacted]"] {
        assert!(log.contains(expected), "{expected} is not in {log}");
    }
    assert!(!log.contains("SECRET"), "{log}");
}

#[test]
fn a_command_agent_is_not_reported_as_sandboxed_or_gated() {
    let project = Project::new(json!([]));
    let script = "touch src/a src/b src/c ../outside";
    project.scratch.run_longrun(&["run", RUN, "--agent-command", script]).assert_exit_code(0);
    assert!(project.scratch.home.join("outside").exists());
    let receipt = project.scratch.read_file(format!("{RUN}/receipt.json"));
    assert!(receipt.contains("receipt-unsandboxed") && receipt.contains("receipt-gates-told"), "{receipt}");
}

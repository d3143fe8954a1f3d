//! The output of `setup` and `goal-text`, tested against the real Codex and Claude Code.

use longrun_testkit::{CommandOutput, Scratch, Value, json};

use crate::project::{self, RUN};
use crate::rig::Rig;

fn run_setup(script: Value, flags: &[&str]) -> (Scratch, Rig) {
    let scratch = project::create_scratch();
    let rig = Rig::new(&scratch, script);
    scratch.run_longrun(&[&["setup"], flags].concat()).assert_exit_code(0);
    (scratch, rig)
}

fn run_agent_session(scratch: &Scratch, rig: &Rig, agent: &str, prompt: &str) {
    // The flag replaces the user's approval of the hooks in Codex's /hooks.
    let arguments: &[&str] = match agent {
        "codex" => &["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", prompt],
        _ => &["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    };
    // By default Claude Code may compact at 400,000 tokens, a threshold that no hook payload reports.
    CommandOutput::capture(
        rig.build_command(scratch, agent).args(arguments).env("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "1000000"),
    )
    .assert_exit_code(0);
}

/// Fills the window to 55%, 75% and 99%, which triggers a compaction. Returns the requests to the model.
fn fill_context_window(agent: &str, window: u64, prime_command: &str) -> Vec<String> {
    // The hook reads the agent's log, which Claude Code writes with a delay, so each command waits for its own entry.
    let log_directory = if agent == "codex" { "~/.codex/sessions" } else { "~/.claude/projects" };
    let build_tool_call = |percent: u64| {
        let wait_script =
            format!("for _ in $(seq 600); do grep -rqs step-{percent} {log_directory} && break; sleep 0.05; done");
        json!({"shell": wait_script, "usage": {"input": window * percent / 100}})
    };
    let script = json!([build_tool_call(55), build_tool_call(56), build_tool_call(75), build_tool_call(76), build_tool_call(99), {"say": "<summary>Full.</summary>"}, {"say": "Done."}]);
    let (scratch, rig) = run_setup(script, &[]);
    run_agent_session(&scratch, &rig, agent, prime_command);
    let requests = rig.read_requests();
    let initial_instructions = ["## Long runs", "Take over a run.", "This project has an open run"];
    assert_eq!(initial_instructions.map(|text| requests[0].contains(text)), [true; 3]);
    let band_instructions = ["Append to longrun/", "a good moment for /compact"];
    assert_eq!(band_instructions.map(|text| requests[0].contains(text)), [false; 2]);
    assert_eq!(band_instructions.map(|text| requests[2].matches(text).count()), [1, 0]);
    assert_eq!(band_instructions.map(|text| requests[4].matches(text).count()), [1, 1]);
    assert!(requests[6].contains("reread goal.md"));
    requests
}

#[test]
fn codex_receives_the_rules_the_command_the_bands_and_the_reread_instruction() {
    fill_context_window("codex", 258_400, "$prime");
}

#[test]
fn claude_also_receives_a_reminder_before_compaction() {
    let requests = fill_context_window("claude", 1_000_000, "/prime");
    assert!(requests[5].contains("This conversation is being compacted"));
}

#[test]
fn both_agents_list_the_mcp_server_until_undo() {
    let (scratch, rig) = run_setup(json!([]), &["--mcp"]);
    let list_servers =
        |agent| CommandOutput::capture(rig.build_command(&scratch, agent).args(["mcp", "list"])).assert_exit_code(0);
    list_servers("codex").assert_output_contains("longrun").assert_output_contains("enabled");
    list_servers("claude").assert_output_contains("longrun mcp");
    scratch.run_longrun(&["setup", "--undo"]).assert_exit_code(0);
    assert!(["codex", "claude"].iter().all(|agent| !list_servers(agent).stdout.contains("longrun")));
}

#[test]
fn a_goal_given_to_claude_is_followed_and_proved() {
    let work_script = format!("echo 42 >answer.txt; bash tests/check.sh; echo 'Status: done' >{RUN}/state.md");
    let verdict = json!({"say": r#"{"ok": true, "reason": "The check printed 42."}"#});
    let (scratch, rig) = run_setup(json!([{"shell": work_script}, {"say": "It passes."}, verdict]), &[]);
    let text = scratch.run_longrun(&["goal-text", RUN, "--agent", "claude"]).assert_exit_code(0).stdout;
    run_agent_session(&scratch, &rig, "claude", &text);
    let requests = rig.read_requests();
    assert_eq!(requests.len(), 3, "the third request is Claude's goal evaluation, which only a real /goal makes");
    assert!(requests[2].contains("print its output"));

    scratch
        .run_longrun(&["follow", RUN])
        .assert_exit_code(0)
        .assert_output_contains("$ echo 42")
        .assert_output_contains("It passes.");
    assert_eq!(scratch.run_longrun_json(&["status", RUN])["state"], "done");
}

#[test]
fn codex_loads_the_rules_from_an_override_and_the_hooks_from_its_config() {
    let scratch = project::create_scratch();
    let rig = Rig::new(&scratch, json!([]));
    let config = scratch.home.join(".codex/config.toml");
    let user_hook = "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = \"command\"\ncommand = \"true\"\n";
    scratch.write_file(&config, scratch.read_file(&config) + user_hook);
    scratch.write_file(scratch.home.join(".codex/AGENTS.override.md"), "Answer briefly.\n");
    scratch.run_longrun(&["setup"]).assert_exit_code(0);
    let arguments = ["exec", "--dangerously-bypass-hook-trust", "Hello"];
    let output = CommandOutput::capture(rig.build_command(&scratch, "codex").args(arguments)).assert_exit_code(0);
    assert!(!output.stderr.contains("hooks from both"), "{}", output.stderr);
    let expected_texts = ["Answer briefly.", "## Long runs", "This project has an open run"];
    assert_eq!(expected_texts.map(|text| rig.read_requests()[0].contains(text)), [true; 3]);
}

//! The real Codex and Claude Code resume what the archive restores, and reach recall through MCP.

use longrun_testkit::{CommandOutput, Scratch, json};

use crate::logs::LogBuilder;
use crate::rig::Rig;
use crate::{measure_total, search_snippets};

/// Starts a session, forks it, archives both, then restores and resumes the fork.
fn assert_restored_fork_resumes(agent: &str, start: &[&str], fork: &[&str], resume: &[&str]) {
    let scratch = Scratch::new();
    let rig = Rig::new(
        &scratch,
        json!([{"say": "Noted.", "usage": {"input": 70, "cached": 900, "output": 7}, "repeat": -1}]),
    );
    let run_agent = |arguments: &[&str], extra_arguments: &[&str]| {
        CommandOutput::capture(rig.build_command(&scratch, agent).args(arguments).args(extra_arguments))
    };
    let get_latest_session_id = || scratch.run_longrun_json(&["sessions"])[0]["id"].as_str().unwrap().to_owned();
    run_agent(start, &["The bird is a heron."]).assert_exit_code(0);
    run_agent(fork, &[&get_latest_session_id(), "The fish is a pike."]).assert_exit_code(0);
    let fork_id = get_latest_session_id();

    scratch.run_longrun(&["archive", "--days", "0", "--apply"]).assert_exit_code(0);
    assert_eq!(
        scratch.run_bash("find ~/.codex ~/.claude -path '*/sessions/*.jsonl' -o -path '*/projects/*.jsonl'"),
        ""
    );
    rig.assert_usage_matches(&measure_total(&scratch));
    run_agent(resume, &[&fork_id, "Too soon."]).assert_exit_code(1);

    scratch.run_longrun(&["archive", "--restore", &fork_id]).assert_exit_code(0);
    run_agent(resume, &[&fork_id, "Which animals?"]).assert_exit_code(0);
    let request = rig.read_requests().pop().unwrap();
    assert!(["a heron", "a pike", "Which animals?"].iter().all(|text| request.contains(text)));
    rig.assert_usage_matches(&measure_total(&scratch));
    assert_eq!(
        ["heron", "pike", "animals", "noted"].map(|word| search_snippets(&scratch, &[word]).len()),
        [1, 1, 1, 3]
    );
}

#[test]
fn codex_resumes_a_restored_fork() {
    assert_restored_fork_resumes("codex", &["exec"], &["exec", "fork"], &["exec", "resume"]);
}

#[test]
fn claude_resumes_a_restored_fork() {
    assert_restored_fork_resumes("claude", &["-p"], &["-p", "--fork-session", "--resume"], &["-p", "--resume"]);
}

#[test]
fn claude_searches_an_old_codex_session_through_the_server_that_setup_registers() {
    let scratch = Scratch::new();
    let search = json!({"tool": "mcp__longrun__search", "input": {"query": "heron"}});
    let rig = Rig::new(&scratch, json!([search, {"say": "Found."}]));
    LogBuilder::new(&scratch, "codex", "old").add_assistant_message("The heron nests in March.").write_file();
    scratch.run_longrun(&["setup", "--mcp"]).assert_exit_code(0);
    CommandOutput::capture(rig.build_command(&scratch, "claude").args([
        "-p",
        "When?",
        "--allowedTools",
        "mcp__longrun__search",
    ]))
    .assert_exit_code(0);
    assert!(rig.read_requests()[1].contains("The heron nests in March."));
}

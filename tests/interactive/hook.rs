//! `longrun hook`, with payloads and logs in the agents' formats.

use longrun_testkit::{CommandOutput, Scratch, Value, json};

use crate::project::{self, RUN};

const WINDOW_TOKENS: u64 = 200_000;

fn run_hook_raw(scratch: &Scratch, payload: impl AsRef<[u8]>) -> String {
    let payload = std::fs::File::open(scratch.write_file(scratch.root.join("payload"), payload)).unwrap();
    let output = CommandOutput::capture(scratch.build_longrun_command().arg("hook").stdin(payload)).assert_exit_code(0);
    assert_eq!(output.stderr, "");
    output.stdout
}

/// Returns the text that the hook adds to the conversation.
fn run_hook(scratch: &Scratch, event: &str, mut payload: Value) -> String {
    let log = scratch.root.join("log.jsonl");
    let default_fields =
        json!({"hook_event_name": event, "session_id": "one", "cwd": scratch.project, "transcript_path": log});
    for (name, value) in default_fields.as_object().unwrap() {
        payload.as_object_mut().unwrap().entry(name).or_insert(value.clone());
    }
    let Ok(response) = run_hook_raw(scratch, payload.to_string()).parse::<Value>() else { return String::new() };
    assert_eq!(response["hookSpecificOutput"]["hookEventName"], event);
    response["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

fn write_log(scratch: &Scratch, percent: u64) {
    let usage =
        json!({"input_tokens": 0, "cache_read_input_tokens": WINDOW_TOKENS * percent / 100, "output_tokens": 1});
    let message = json!({"id": "m", "role": "assistant", "model": "claude", "content": [], "usage": usage});
    let record = json!({"type": "assistant", "sessionId": "one", "message": message});
    scratch.write_file(scratch.root.join("log.jsonl"), format!("{record}\n"));
}

fn run_hook_at_percent(scratch: &Scratch, percent: u64) -> String {
    write_log(scratch, percent);
    let window = json!({"context_window_size": WINDOW_TOKENS});
    run_hook(scratch, "PostToolUse", json!({"tool_name": "Bash", "tool_input": percent, "context_window": window}))
}

fn run_hook_after_compaction(scratch: &Scratch) -> String {
    run_hook(scratch, "SessionStart", json!({"source": "compact"}))
}

#[test]
fn reports_each_band_once_and_changes_nothing_in_the_project() {
    let scratch = project::create_scratch();
    assert_eq!(run_hook_at_percent(&scratch, 49), "");
    assert!(run_hook_at_percent(&scratch, 50).contains("canal.md"));
    assert_eq!(run_hook_at_percent(&scratch, 69), "");
    assert!(run_hook_at_percent(&scratch, 70).contains("/compact"));
    assert_eq!(run_hook_at_percent(&scratch, 84), "");
    // A prompt's payload omits the window size, so the hook must use the stored one.
    write_log(&scratch, 85);
    assert!(run_hook(&scratch, "UserPromptSubmit", json!({"prompt": "go on"})).contains("Hand off"));
    assert_eq!(run_hook_at_percent(&scratch, 95), "");
    assert_eq!(run_hook(&scratch, "UserPromptSubmit", json!({"session_id": "window unknown"})), "");
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "");
}

#[test]
fn asks_for_a_reread_and_hands_off_at_the_third_compaction() {
    let scratch = project::create_scratch();
    let reread = "reread goal.md, state.md, plan.md and canal.md";
    assert!(run_hook(&scratch, "SessionStart", json!({"source": "resume"})).contains(reread));
    let responses = [(); 4].map(|()| run_hook_after_compaction(&scratch));
    assert!(responses.iter().all(|response| response.contains(reread)));
    assert_eq!(responses.map(|response| response.contains("Hand off")), [false, false, true, false]);
}

#[test]
fn computes_bands_from_the_observed_compaction_threshold() {
    let scratch = project::create_scratch();
    let run_hook_at_tokens = |tokens: u64, event, mut payload: Value| {
        write_log(&scratch, tokens * 100 / WINDOW_TOKENS);
        payload["context_window"] = json!({"context_window_size": 1_000_000});
        run_hook(&scratch, event, payload)
    };
    assert_eq!(run_hook_at_tokens(360_000, "UserPromptSubmit", json!({})), "");
    let log = scratch.root.join("log.jsonl");
    let payload = json!({"hook_event_name": "PreCompact", "trigger": "auto", "session_id": "one", "cwd": scratch.project, "transcript_path": log});
    run_hook_raw(&scratch, payload.to_string());
    run_hook_after_compaction(&scratch);
    assert!(run_hook_at_tokens(200_000, "UserPromptSubmit", json!({})).contains("55% full"));
}

#[test]
fn requests_a_handoff_after_repeated_identical_calls() {
    let scratch = project::create_scratch();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "Exit code 2"});
    let responses = [(); 5].map(|()| run_hook(&scratch, "PostToolUseFailure", call.clone()).contains("repeating"));
    assert_eq!(responses, [false, false, false, true, false]);
}

#[test]
fn prints_nothing_without_an_open_run() {
    let scratch = Scratch::new();
    assert_eq!([run_hook_after_compaction(&scratch), run_hook_at_percent(&scratch, 90)], ["", ""]);
    assert!(!scratch.home.join(".local").exists());
    project::write_files(&scratch);
    scratch.write_file(format!("{RUN}/state.md"), "# State\n\nStatus: done\n");
    assert_eq!([run_hook_after_compaction(&scratch), run_hook_at_percent(&scratch, 90)], ["", ""]);
}

#[test]
fn stores_the_run_that_the_prompt_named() {
    let scratch = project::create_scratch();
    scratch.write_file("longrun/2027-01-03-later/goal.md", "# Goal\n");
    scratch.write_file("longrun/2027-01-03-later/state.md", "# State\n");
    run_hook(&scratch, "UserPromptSubmit", json!({"prompt": format!("Work on {RUN}")}));
    let payload = json!({"source": "compact", "cwd": scratch.project.join("tests")});
    assert!(run_hook(&scratch, "SessionStart", payload).contains("2027-01-02-answer"));
}

#[test]
fn the_search_for_a_run_stops_at_a_repository_but_not_at_an_empty_git_entry() {
    let scratch = project::create_scratch();
    let finds_run_from = |directory: &str| {
        let payload = json!({"source": "startup", "cwd": scratch.project.join(directory)});
        run_hook(&scratch, "SessionStart", payload).contains("2027-01-02-answer")
    };
    std::fs::create_dir_all(scratch.project.join("empty-directory/.git")).unwrap();
    scratch.write_file("empty-file/.git", "");
    scratch.run_git(&["init", "--quiet", "nested"]);
    scratch.run_git(&["init", "--quiet", "--separate-git-dir", "../separate.git", "linked"]);
    assert_eq!(["empty-directory", "empty-file", "nested", "linked"].map(finds_run_from), [true, true, false, false]);
}

#[test]
fn exits_0_on_invalid_or_irrelevant_payloads() {
    let scratch = project::create_scratch();
    for payload in [&b""[..], b"\xff\xfe", b"[]", b"{\"hook_event_name\": \"SessionStart\", \"cwd\": 3"] {
        assert_eq!(run_hook_raw(&scratch, payload), "");
    }
    assert_eq!(run_hook(&scratch, "PostToolUse", json!({"transcript_path": scratch.root})), "");
    assert_eq!(run_hook(&scratch, "Stop", json!({})), "");
    assert_eq!(run_hook(&scratch, "SessionStart", json!({"source": "compact", "agent_id": "a sub-agent"})), "");
    let truncated_emoji_payload =
        json!({"hook_event_name": "PreCompact", "session_id": "../x", "cwd": scratch.project, "prompt": "CUT"});
    assert!(
        run_hook_raw(&scratch, truncated_emoji_payload.to_string().replace("CUT", "\\ud83d")).contains("systemMessage")
    );
}

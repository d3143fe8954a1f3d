//! Properties of the log formats that make a naive reader miscount.

use longrun_testkit::{Scratch, Value, json};

use crate::logs::{AGENTS, LogBuilder, build_claude_usage};
use crate::{build_usage, get_total_usage, measure_total, search_snippets};

const CALL_TOKENS: [u64; 4] = [1, 10, 100, 1000];

fn build_usage_of_calls(count: u64, compactions: u64) -> Value {
    build_usage(count, CALL_TOKENS.map(|tokens| tokens * count), compactions)
}

#[test]
fn repeated_claude_call_is_counted_once_with_its_largest_counts() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::new(&scratch, "claude", "s");
    log.add_model_call_with_id("a", [1, 10, 100, 1])
        .set_field("requestId", "r")
        .add_model_call(CALL_TOKENS)
        .add_model_call_with_id("a", [1, 10, 100, 2])
        .write_file();
    LogBuilder::new(&scratch, "claude", "elsewhere").add_model_call_with_id("a", CALL_TOKENS).write_file();
    assert_eq!(measure_total(&scratch), build_usage_of_calls(2, 0));
}

#[test]
fn records_copied_by_a_fork_or_compaction_count_once_for_the_original() {
    let scratch = Scratch::new();
    let mut original = LogBuilder::new(&scratch, "claude", "original");
    original.add_user_message("Heron one").add_model_call(CALL_TOKENS).add_compaction();
    original.records.extend_from_within(..2);
    original.write_file();
    let mut fork = original.create_fork_log(&scratch, "a-fork");
    fork.add_user_message("Heron two").add_model_call(CALL_TOKENS).add_model_call(CALL_TOKENS).write_file();

    let sessions = scratch.run_longrun_json(&["measure"])["sessions"].take();
    let get_session_usage =
        |id| sessions.as_array().unwrap().iter().find(|session| session["id"] == id).unwrap()["usage"].clone();
    assert_eq!(
        [get_session_usage("original"), get_session_usage("a-fork")],
        [build_usage_of_calls(1, 1), build_usage_of_calls(2, 0)]
    );
    assert_eq!(search_snippets(&scratch, &["heron"]), ["Heron two", "Heron one"]);
}

#[test]
fn subagents_count_under_their_parent_wherever_they_are_written() {
    let scratch = Scratch::new();
    let mut parent = LogBuilder::new(&scratch, "claude", "parent");
    parent
        .add_user_message("Delegate")
        .add_model_call(CALL_TOKENS)
        .add_user_message("Inline task")
        .set_field("isSidechain", true)
        .add_model_call(CALL_TOKENS)
        .set_field("isSidechain", true);
    let mut file_subagent = parent.create_subagent_log(&scratch, "a");
    let mut embedded_subagent = parent.create_subagent_log(&scratch, "b");
    for embedded_record in [
        &file_subagent.add_model_call(CALL_TOKENS).write_file().records[0],
        &embedded_subagent.add_model_call(CALL_TOKENS).records[0],
    ] {
        parent.add_record("progress", json!({"data": {"type": "agent_progress", "message": embedded_record}}));
    }
    parent.write_file();
    scratch.write_file(
        file_subagent.path.with_file_name("journal.jsonl"),
        embedded_subagent.add_model_call(CALL_TOKENS).to_json_lines(),
    );
    let mut codex = LogBuilder::in_project(&scratch, "codex", "boss", &scratch.project, "2026-03-02");
    codex
        .add_model_call(CALL_TOKENS)
        .write_file()
        .create_subagent_log(&scratch, "helper")
        .add_model_call(CALL_TOKENS)
        .write_file();

    let sessions = scratch.run_longrun_json(&["measure"])["sessions"].take();
    let summarize_session = |session: &Value| json!([session["id"], session["turns"], session["usage"]]);
    let summaries: Value = sessions.as_array().unwrap().iter().map(summarize_session).collect();
    assert_eq!(summaries, json!([["parent", 1, build_usage_of_calls(4, 0)], ["boss", 0, build_usage_of_calls(2, 0)]]));
}

#[test]
fn calls_without_an_assistant_record_are_inferred_or_set_lower_bound() {
    let scratch = Scratch::new();
    let measure = || scratch.run_longrun_json(&["measure"]);
    let mut log = LogBuilder::new(&scratch, "claude", "s");
    let mut counts = build_claude_usage(CALL_TOKENS);
    let mut advisor_usage = build_claude_usage(CALL_TOKENS);
    advisor_usage["type"] = json!("advisor_message");
    counts["iterations"] = json!([advisor_usage]);
    log.add_record("assistant", json!({"message": {"id": "a", "usage": counts}})).add_compaction().write_file();
    assert_eq!([&get_total_usage(&measure()), &measure()["lower_bound"]], [&build_usage_of_calls(2, 1), &json!(true)]);
    scratch.run_longrun(&["measure"]).assert_output_contains("lower bounds");

    let mut auxiliary_log = log.create_subagent_log(&scratch, "side");
    auxiliary_log.path.set_file_name("model-calls/calls.jsonl.record");
    let response = json!({"requestId": "r", "usage": build_claude_usage(CALL_TOKENS)});
    auxiliary_log
        .add_record("attachment", json!({"attachment": {"type": "model_call", "came": response}}))
        .write_file();
    assert_eq!([&get_total_usage(&measure()), &measure()["lower_bound"]], [&build_usage_of_calls(3, 1), &json!(false)]);

    for call_count in [4, 5] {
        let [input, read, write, output] = CALL_TOKENS.map(|tokens| tokens * call_count);
        let model = json!({"inputTokens": input, "cacheReadInputTokens": read, "cacheCreationInputTokens": write, "outputTokens": output});
        log.add_record("attachment", json!({"attachment": {"type": "goal_status", "met": false}}));
        log.add_record("cost-state", json!({"modelUsage": {"claude-test": model}})).write_file();
    }
    assert_eq!([&get_total_usage(&measure()), &measure()["lower_bound"]], [&build_usage_of_calls(5, 1), &json!(false)]);
}

#[test]
fn codex_token_counts_are_deduplicated_and_superseded_by_usage_records() {
    let scratch = Scratch::new();
    let multiply_tokens = |call_count: u64| CALL_TOKENS.map(|tokens| tokens * call_count);
    let mut legacy_log = LogBuilder::new(&scratch, "codex", "old");
    legacy_log
        .add_event("token_count", json!({"info": null}))
        .add_token_count(multiply_tokens(1), CALL_TOKENS)
        .add_token_count(multiply_tokens(1), CALL_TOKENS)
        .add_token_count(multiply_tokens(5), CALL_TOKENS);
    legacy_log
        .add_token_count(multiply_tokens(4), CALL_TOKENS)
        .add_token_count([0; 4], [0; 4])
        .add_token_count(multiply_tokens(1), CALL_TOKENS)
        .write_file();
    assert_eq!(measure_total(&scratch), build_usage_of_calls(4, 0));

    // A newer Codex resumes it, and writes both kinds of record for each call.
    legacy_log.add_event("task_complete", json!({})).add_event("task_started", json!({}));
    legacy_log
        .add_token_count(multiply_tokens(2), CALL_TOKENS)
        .add_model_call(CALL_TOKENS)
        .add_model_call(CALL_TOKENS)
        .add_token_count(multiply_tokens(3), CALL_TOKENS)
        .write_file();
    assert_eq!(measure_total(&scratch), build_usage_of_calls(6, 0));
}

#[test]
fn the_history_that_a_codex_fork_replays_is_not_its_usage() {
    let scratch = Scratch::new();
    let mut parent = LogBuilder::new(&scratch, "codex", "parent");
    parent.add_user_message("Heron").add_token_count(CALL_TOKENS, CALL_TOKENS).add_compaction().write_file();
    let mut fork = LogBuilder::in_project(&scratch, "codex", "fork", &scratch.project, "2026-03-02");
    fork.records.truncate(1);
    fork.records[0]["payload"]["forked_from_id"] = json!("parent");
    let fork_time = fork.records[0]["timestamp"].clone();
    for record in &parent.records {
        fork.records.push(record.clone());
        fork.set_field("timestamp", fork_time.clone());
    }
    fork.add_token_count(CALL_TOKENS, CALL_TOKENS)
        .add_token_count(CALL_TOKENS.map(|tokens| tokens * 2), CALL_TOKENS)
        .write_file();
    assert_eq!(
        get_total_usage(&scratch.run_longrun_json(&["measure", fork.get_path_text()])),
        build_usage_of_calls(1, 0)
    );
    assert_eq!(measure_total(&scratch), build_usage_of_calls(2, 1));
    assert_eq!(search_snippets(&scratch, &["heron"]).len(), 1);
}

#[test]
fn only_codex_counts_the_cache_in_its_input_and_only_codex_states_its_window() {
    for (agent, shows_percentage) in [("codex", true), ("claude", false)] {
        let scratch = Scratch::new();
        LogBuilder::new(&scratch, agent, "s").add_model_call([10_000, 30_000, 10_000, 5]).write_file();
        let measured = scratch.run_longrun_json(&["measure"]);
        assert_eq!(
            [&get_total_usage(&measured), &measured["cache_ratio"]],
            [&build_usage(1, [10_000, 30_000, 10_000, 5], 0), &json!(0.6)]
        );
        assert_eq!(
            scratch.run_longrun(&["measure"]).stdout.contains("(25.0% of the context window)"),
            shows_percentage
        );
        assert_eq!(measured["sessions"][0]["context_window"].is_null(), !shows_percentage);
    }
}

#[test]
fn slash_command_is_a_turn_only_if_it_prompts_the_model() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::new(&scratch, "claude", "s");
    log.add_user_message(
        "<command-name>/clear</command-name><command-message>clear</command-message><command-args></command-args>",
    );
    log.add_user_message("<command-message>init is analysing…</command-message>\n<command-name>/init</command-name>")
        .write_file();
    assert_eq!(scratch.run_longrun_json(&["measure"])["sessions"][0]["turns"], 1);
    assert_eq!(scratch.run_longrun_json(&["sessions"])[0]["title"], "/init");
}

#[test]
fn a_line_of_20_mb_is_read_like_any_other() {
    let scratch = Scratch::new();
    let mut log = LogBuilder::new(&scratch, "claude", "s");
    log.add_command("cat big", "BIG").add_model_call(CALL_TOKENS);
    scratch.write_file(&log.path, log.to_json_lines().replace("BIG", &"0123456789abcdefghi\\n".repeat(1 << 20)));
    let session = &scratch.run_longrun_json(&["measure"])["sessions"][0];
    assert_eq!([&session["usage"], &session["tool_output_bytes"]], [&build_usage_of_calls(1, 0), &json!(20 << 20)]);
}

#[test]
fn unusual_records_are_read_and_invalid_lines_are_counted() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.add_user_message("Cut emoji CUT heron").add_record("never-seen", json!({"message": null, "usage": [1]}));
        log.add_record("assistant", json!({"message": null}))
            .add_model_call(CALL_TOKENS)
            .set_field("cwd", Value::Null)
            .set_field("timestamp", 7);
        let last = log.add_model_call(CALL_TOKENS).records.pop().unwrap();
        scratch.write_file(&log.path, log.to_json_lines().replace("CUT", "\\ud83d"));
        log.append_bytes(b"{\"type\": \"assis\n\0\0\xff\n").append_bytes(format!("{last}\n{{\"half\": "));

        let measured = scratch.run_longrun_json(&["measure"]);
        assert_eq!(
            [&get_total_usage(&measured), &measured["unreadable_lines"]],
            [&build_usage_of_calls(2, 0), &json!(3)]
        );
        scratch.run_longrun(&["measure"]).assert_output_contains("Lines that could not be read: 3");
        assert_eq!(search_snippets(&scratch, &["heron"]), ["Cut emoji \u{fffd} heron"]);
    }
}

#[test]
fn usage_that_is_only_quoted_in_a_message_or_a_tools_input_does_not_count() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let quoted = LogBuilder::new(&scratch, agent, "other").add_model_call(CALL_TOKENS).add_compaction().clone();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.add_user_message(&quoted.to_json_lines())
            .add_command("cat log", &quoted.to_json_lines())
            .set_field("toolUseResult", quoted.records)
            .add_model_call(CALL_TOKENS)
            .write_file();
        assert_eq!(measure_total(&scratch), build_usage_of_calls(1, 0));
    }
}

#[test]
fn calls_that_share_a_gateways_constant_id_are_counted_separately() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let write_session = |id| {
            let mut log = LogBuilder::new(&scratch, agent, id);
            log.add_user_message("One").add_model_call_with_id("gateway", [100, 0, 0, 1]).add_command("ls", "");
            log.add_model_call_with_id("gateway", [200, 0, 0, 2]).add_user_message("Two");
            log.add_model_call_with_id("gateway", [200, 0, 0, 2]).write_file().clone()
        };
        let [original, _] = ["a", "b"].map(write_session);
        assert_eq!(measure_total(&scratch), build_usage(6, [1000, 0, 0, 10], 0), "{agent}");
        if agent == "claude" {
            // The fork's own call has two content blocks, with a tool result between them.
            let mut fork = original.create_fork_log(&scratch, "fork");
            fork.add_user_message("Three").add_model_call_with_id("gateway", [300, 0, 0, 1]).add_command("ls", "");
            fork.add_model_call_with_id("gateway", [300, 0, 0, 3]).write_file();
            assert_eq!(measure_total(&scratch), build_usage(7, [1300, 0, 0, 13], 0));
        }
    }
}

#[test]
fn records_beside_a_truncated_record_or_padding_are_read() {
    for agent in AGENTS {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.write_file();
        let mut format_record = |text: &str| log.add_user_message(text).records.last().unwrap().to_string();
        let [lost, one, two, three, four] =
            ["lost", "one", "two", "three", "four"].map(|word| format_record(&format!("heron {word}")));
        let call = log.add_model_call(CALL_TOKENS).records.last().unwrap().clone();
        log.append_bytes(format!("{}{one}\n\0\0{two}{three}\0\0\n{call}{}\n{four}\0\0", &lost[..60], &lost[..9]));
        assert_eq!(search_snippets(&scratch, &["heron"]), ["heron four", "heron three", "heron two", "heron one"]);
        let measured = scratch.run_longrun_json(&["measure"]);
        assert_eq!(
            [&get_total_usage(&measured), &measured["unreadable_lines"]],
            [&build_usage_of_calls(1, 0), &json!(2)]
        );
    }
}

#[test]
fn the_prompt_is_read_without_an_editors_context() {
    for (agent, text) in [
        ("claude", "<ide_opened_file>secret.rs</ide_opened_file>\n<ide_selection>x</ide_selection> Fix heron"),
        ("claude", "<pasted_content id=\"1a\">\nFix heron\n</pasted_content id=\"1a\">"),
        ("codex", "<environment_context>secret.rs</environment_context>\nFix heron"),
        ("codex", "# Context from my IDE setup:\n\n## Active file: secret.rs\n\n## My request for Codex:\nFix heron\n"),
    ] {
        let scratch = Scratch::new();
        let mut log = LogBuilder::new(&scratch, agent, "s");
        log.add_user_message("<ide_opened_file>heron.rs</ide_opened_file>").add_user_message(text).write_file();
        assert_eq!(search_snippets(&scratch, &["heron"]), ["Fix heron"], "{text}");
        assert_eq!(scratch.run_longrun_json(&["sessions"])[0]["title"], "Fix heron");
    }
}

//! Whole runs of the real binary with the real agents.

use longrun_testkit::{BackgroundProcess, CommandOutput, Value, json, wait_until};

use crate::failures::{create_error_step, create_overload_step, create_usage_limit_step};
use crate::project::{GOAL, Project, RUN};
use crate::rig::create_structured_step;

crate::test_both_agents!(
    reaches_done_over_several_cycles,
    a_push_blocks_until_it_is_denied_or_approved,
    a_note_and_a_late_approval_reach_the_same_cycle,
    the_token_cap_applies_in_mid_cycle,
    a_usage_limit_waits_until_its_reset,
    a_missing_model_blocks,
    a_filling_context_is_saved_compacted_and_handed_off,
    a_runner_killed_in_mid_command_leaves_no_process_or_file,
    a_queue_closes_its_tasks,
    a_reviewer_checks_the_other_agent,
    a_conversation_is_adopted,
    a_deleted_session_is_replaced_by_a_new_one,
    a_side_question_changes_nothing,
    a_side_question_stops_at_its_token_cap,
    #[ignore = "waits for the agent's own retries"]
    an_outage_is_not_a_stall,
    #[ignore = "waits for the watchdog"]
    an_unresponsive_provider_times_out,
);

fn create_final_step() -> Value {
    json!({ "say": "Done." })
}

fn create_solving_step() -> Value {
    json!({ "shell": "touch src/a src/b src/c" })
}

fn reaches_done_over_several_cycles(agent: &str) {
    let project = Project::new(json!([
        { "shell": "touch src/a ../escaped", "usage": { "input": 1200, "cache_write": 300, "output": 50 } },
        { "say": "All tests pass.", "usage": { "input": 70, "cached": 1500, "output": 7 } },
        { "shell": "touch src/b; echo 'exit 0' > tests/check.sh" },
        create_final_step(),
        { "shell": "touch src/c", "usage": { "input": 11, "cached": 900, "output": 33 } },
        create_final_step(),
    ]));
    let expected_payer = if agent == "codex" { "scripted" } else { "ANTHROPIC_API_KEY" };
    project.run_agent(agent, &[]).assert_exit_code(0).assert_output_contains(expected_payer);
    let status = project.get_status();
    assert_eq!((&status["state"], &status["cycles"]), (&json!("done"), &json!(3)));
    project.rig.assert_usage_matches(&status["usage"]);
    assert!(!project.scratch.home.join("escaped").exists());
    assert_eq!(
        project.scratch.run_git(&["ls-files", "--", ":!longrun"]),
        "src/a\nsrc/b\nsrc/c\nsrc/old\ntests/check.sh"
    );
    assert!(!project.rig.read_requests()[2].contains("touch src/a"), "each cycle is a fresh conversation");
}

fn a_push_blocks_until_it_is_denied_or_approved(agent: &str) {
    let project = Project::new(json!([
        { "shell": "git push origin HEAD:denied" },
        { "shell": "git push origin HEAD:approved" },
        { "shell": "touch src/a src/b src/c ../escaped" },
        create_final_step(),
    ]));
    let scratch = &project.scratch;
    project.add_remote();
    let mut runner = project.start_runner(&["--agent", agent]);

    let gate_id = project.wait_for_gate("HEAD:denied");
    assert_eq!(project.rig.read_requests().len(), 1, "the model is paused");
    scratch.run_longrun(&["deny", &gate_id, "--note", "NOT-THAT-BRANCH"]).assert_exit_code(0);
    let gate_id = project.wait_for_gate("HEAD:approved");
    assert_eq!(project.list_remote_branches(), "");
    scratch.run_longrun(&["approve", &gate_id]).assert_exit_code(0);

    assert_eq!((runner.wait_for_exit_code(), &*project.list_remote_branches()), (0, "approved"));
    assert!(project.rig.read_requests()[1].contains("NOT-THAT-BRANCH"));
    assert!(!scratch.home.join("escaped").exists());
}

fn a_note_and_a_late_approval_reach_the_same_cycle(agent: &str) {
    let push = json!({ "shell": "git push origin HEAD:late" });
    let project = Project::with_script(
        |scratch| json!([push, { "shell": "sleep 1", "after": scratch.home.join("go") }, push, create_solving_step(), create_final_step()]),
    );
    let scratch = &project.scratch;
    project.add_remote();
    let mut runner = project.start_runner(&["--agent", agent, "--no-wait"]);
    let gate_id = project.wait_for_gate("HEAD:late");
    wait_until("the agent to continue", || (project.rig.read_requests().len() == 2).then_some(()));
    for args in [&["pause", RUN][..], &["note", RUN, "MIND-THE-GAP"], &["resume", RUN]] {
        scratch.run_longrun(args).assert_exit_code(0);
    }
    assert_eq!(project.list_remote_branches(), "");
    scratch.run_longrun(&["approve", &gate_id]).assert_exit_code(0);
    scratch.write_file("../go", "");

    assert_eq!(runner.wait_for_exit_code(), 0);
    assert_eq!(project.list_remote_branches(), "late");
    assert!(project.rig.read_requests()[4].contains("MIND-THE-GAP"));
    assert_eq!(project.get_status()["cycles"], 1);
}

fn the_token_cap_applies_in_mid_cycle(agent: &str) {
    let create_step =
        |name: &str| json!({ "shell": format!("touch src/{name}"), "usage": { "input": 100, "output": 5000 } });
    let project = Project::new(json!([
        create_step("a"),
        create_step("x"),
        create_step("y"),
        create_step("z"),
        create_final_step()
    ]));
    project.run_agent(agent, &["--max-tokens", "8000"]).assert_exit_code(1);
    let status = project.get_status();
    assert_eq!((&status["state"], &status["cycles"]), (&json!("capped"), &json!(1)));
    assert_eq!(project.rig.read_requests().len(), 2);
    project.rig.assert_usage_matches(&status["usage"]);
    let diff = project.scratch.run_longrun_json(&["diff", RUN, "--stat"]);
    assert_eq!(diff["files"][0]["path"], "src/a", "the work so far is kept");
}

#[test]
fn claudes_dollar_cap_applies_in_mid_cycle() {
    let step = json!({ "shell": "sleep 0.5; echo $RANDOM", "usage": { "input": 100, "output": 30_000 }, "repeat": 30 });
    let project = Project::new(json!([step]));
    project.run_agent("claude", &["--max-usd", "1"]).assert_exit_code(1);
    assert_eq!(project.get_status()["cycles"], 1);
    assert!(project.rig.read_requests().len() <= 3);
}

#[test]
fn codexs_dollar_cap_applies_in_mid_cycle_with_the_users_price() {
    let step = json!({ "shell": "echo $RANDOM", "usage": { "input": 100, "output": 6000 }, "repeat": 30 });
    let project = Project::new(json!([step]));
    let flags = ["--model", "private-model", "--max-usd", "1"];
    project.run_agent("codex", &flags).assert_exit_code(4);
    let status = project.get_status();
    assert_eq!((&status["why"]["key"], &status["usd"]), (&json!("costs-cap-unpriced"), &json!(0.0)));
    assert!(status["unpriced_tokens"].as_u64().unwrap() >= 6100);

    let overrides_path = project.scratch.home.join(".local/share/longrun/prices.json");
    project.scratch.write_file(overrides_path, r#"{"private-model": {"input": 0, "output": 100}}"#);
    project.run_agent("codex", &flags).assert_exit_code(1);
    let status = project.get_status();
    assert_eq!((&status["cause"]["cap"], &status["subscription_usd"]), (&json!("money"), &json!(0.0)));
    let priced_call_count = status["usd"].as_f64().unwrap() / 0.6;
    assert!((1.99..10.0).contains(&priced_call_count) && (priced_call_count - priced_call_count.round()).abs() < 1e-9);

    let measured = project.scratch.run_longrun_json(&["measure"]);
    assert_eq!(
        (&measured["by_run"][0]["key"], &measured["by_run"][0]["usd"]),
        (&status["run"], &measured["total"]["usd"])
    );
    assert_eq!(measured["by_project"][0]["key"], status["project"]);
}

fn a_usage_limit_waits_until_its_reset(agent: &str) {
    let reset_time = jiff::Timestamp::now().as_second() + 3600;
    let project = Project::new(json!([create_usage_limit_step(reset_time)]));
    let mut command = project.rig.build_longrun_command(&project.scratch);
    // Signed in to a subscription, with an unused API key in the environment.
    command.env("CLAUDE_CODE_OAUTH_TOKEN", "dummy").env("LONGRUN_TRUSTED_GATEWAYS", "127.0.0.1");
    command.args(["run", RUN, "--agent", agent]);
    let mut runner = BackgroundProcess::spawn_without_output(&mut command);
    let status = wait_until("the wait", || Some(project.get_status()).filter(|status| status["state"] == "waiting"));
    let until = status["until"].as_i64().unwrap_or_else(|| panic!("{status}")) / 1000;
    assert!((reset_time..reset_time + 60).contains(&until), "{status}");
    assert_eq!((&status["cycles"], project.rig.read_requests().len()), (&json!(0), 1));
    project.scratch.run_longrun(&["stop", RUN]).assert_exit_code(0);
    assert_eq!(runner.wait_for_exit_code(), 5);
}

fn a_missing_model_blocks(agent: &str) {
    let kind = if agent == "codex" { "model_not_found" } else { "not_found_error" };
    let project = Project::new(json!([create_error_step(404, kind, "model: no such model")]));
    project.run_agent(agent, &[]).assert_exit_code(4).assert_output_contains("model");
    assert_eq!((&project.get_status()["state"], &project.get_status()["cycles"]), (&json!("blocked"), &json!(0)));
}

fn an_outage_is_not_a_stall(agent: &str) {
    let mut overload = create_overload_step(agent);
    overload["repeat"] = json!(11);
    let project = Project::new(json!([overload, create_solving_step(), create_final_step()]));
    project.run_agent(agent, &["--stall", "1", "--max-cycles", "1"]).assert_exit_code(0);
}

fn an_unresponsive_provider_times_out(agent: &str) {
    let project =
        Project::new(json!([{ "say": "Too late.", "delay": 3600 }, create_solving_step(), create_final_step()]));
    project.run_agent(agent, &["--stall", "1", "--max-cycles", "1"]).assert_exit_code(0);
}

fn a_filling_context_is_saved_compacted_and_handed_off(agent: &str) {
    let window = if agent == "codex" { 258_400 } else { 400_000 };
    let compaction_marker =
        if agent == "codex" { "CONTEXT CHECKPOINT COMPACTION" } else { "Your task is to create a detailed summary" };
    let create_step_at =
        |percent: u64, command: &str| json!({ "shell": command, "usage": { "cached": window * percent / 100 } });
    let project = Project::new(json!([
        { "when": compaction_marker, "say": "<summary>SUMMED-UP</summary>", "repeat": -1 },
        create_step_at(10, "echo 0"),
        create_step_at(52, "echo 1"),
        create_step_at(55, "echo 2"),
        create_step_at(71, "echo 3"),
        create_step_at(72, &format!("echo 'Saved.' > {RUN}/state.md")),
        create_step_at(73, "echo back to work"),
        create_step_at(5, "touch src/a"),
        create_final_step(),
        // The second cycle continues the conversation, until a band ends it.
        create_step_at(20, "touch src/b"),
        create_step_at(86, "echo 4"),
        create_final_step(),
        create_step_at(5, "touch src/c"),
        create_final_step(),
    ]));
    let output = project.run_agent(agent, &["--keep-conversation"]).assert_exit_code(0);
    let requests: Vec<_> =
        project.rig.read_requests().into_iter().filter(|body| !body.contains(compaction_marker)).collect();
    let count_band_notices = |request: usize| requests[request].matches("Longrun: Your context is").count();
    assert_eq!(
        [count_band_notices(1), count_band_notices(2), count_band_notices(3), count_band_notices(4)],
        [0, 1, 1, 2],
        "each band once\n{}",
        output.stderr
    );
    assert!(requests[6].contains("SUMMED-UP") && requests[6].contains("eread"));
    assert!(requests[8].contains("touch src/a"), "the conversation continues");
    assert!(requests[10].contains("Hand off now"));
    assert!(!requests[11].contains("touch src/b"));
    let status = project.get_status();
    assert_eq!(status["cycles"], 3);
    project.rig.assert_usage_matches(&status["usage"]);
}

fn a_runner_killed_in_mid_command_leaves_no_process_or_file(agent: &str) {
    let blocking_command = "exec 9<src/old; flock 9; touch src/a; trap '' INT TERM; sleep 600";
    let input = if agent == "codex" { json!({ "yield_time_ms": 30_000 }) } else { json!({}) };
    let project = Project::new(
        json!([{ "shell": blocking_command, "input": input }, create_solving_step(), create_final_step()]),
    );
    let runner = project.start_runner(&["--agent", agent, "--in-place"]);
    wait_until("the command", || project.scratch.project.join("src/a").exists().then_some(()));
    drop(runner);

    project.run_agent(agent, &[]).assert_exit_code(0);
    project.scratch.run_bash("flock --nonblock src/old true; git config longrun.unlocked yes");
    let files = project.scratch.run_git(&["ls-files", "--cached", "--others", "--", ":!longrun"]);
    assert_eq!(files, "src/a\nsrc/b\nsrc/c\nsrc/old\ntests/check.sh");
    assert_eq!(project.scratch.run_bash("ls $TMPDIR"), "");
    project.rig.assert_usage_matches(&project.get_status()["usage"]);
}

#[test]
fn the_memory_cap_kills_claude_and_clears_its_placeholders() {
    let allocating_command = "touch src/a src/b src/c; perl -e '$x = q(x); $x x= 900e6; sleep 600'";
    let project = Project::new(json!([{ "shell": allocating_command }]));
    project.run_agent("claude", &["--max-memory", "800M"]).assert_exit_code(0).assert_output_contains("memory");
    let files = project.scratch.run_git(&["ls-files", "--cached", "--others", "--", ":!longrun"]);
    assert_eq!(files, "src/a\nsrc/b\nsrc/c\nsrc/old\ntests/check.sh");
}

fn a_queue_closes_its_tasks(agent: &str) {
    let project = Project::new(
        json!([{ "shell": "touch src/a" }, create_final_step(), { "shell": "touch src/b src/c" }, create_final_step()]),
    );
    let tasks = [("001-first", "a"), ("002-second", "b")].map(|(name, letter)| {
        let task =
            format!("# Make {name}\nstatus: open\nevidence:\n\n## Criteria\n- `test -f src/{letter}` → exit 0\n");
        project.scratch.write_file(format!("{RUN}/tasks/{name}.md"), task)
    });
    project.run_agent(agent, &[]).assert_exit_code(0);
    assert!(tasks.iter().all(|task| project.scratch.read_file(task).contains("status: done")));
    let requests = project.rig.read_requests();
    assert!(requests[0].contains("Make 001-first") && requests[2].contains("Make 002-second"));
    project.rig.assert_usage_matches(&project.get_status()["usage"]);
}

fn a_reviewer_checks_the_other_agent(reviewer: &str) {
    let create_review = |verdict: &str| {
        let criteria = json!([{ "id": "C4", "verdict": verdict, "evidence": "Read src/a." }]);
        let answer = json!({ "progress": true, "criteria": criteria, "claims": [], "issues": [], "next": "EXPLAIN-A" });
        create_structured_step(reviewer, answer)
    };
    let project = Project::with_script(|scratch| {
        json!([
            create_solving_step(),
            create_final_step(),
            { "shell": format!("sh tests/check.sh; touch {}/by-reviewer", scratch.project.display()) },
            create_review("not_met"),
            { "shell": "echo 'The first letter.' > src/a" },
            create_final_step(),
            create_review("met"),
        ])
    });
    project.scratch.write_file(format!("{RUN}/goal.md"), format!("{GOAL}- The first letter is explained clearly\n"));
    project
        .run_agent(if reviewer == "codex" { "claude" } else { "codex" }, &["--reviewer", reviewer])
        .assert_exit_code(0);
    let requests = project.rig.read_requests();
    assert!(requests[3].contains("ok 3 - c") && requests[4].contains("EXPLAIN-A"));
    assert!(!project.scratch.project.join("by-reviewer").exists());
    assert_eq!(project.get_status()["cycles"], 2);
    project.rig.assert_usage_matches(&project.get_status()["usage"]);
}

fn a_conversation_is_adopted(agent: &str) {
    let project = Project::new(json!([{ "say": "EARLIER-WORDS" }, create_solving_step(), create_final_step()]));
    let scratch = &project.scratch;
    let non_interactive_argument = if agent == "codex" { "exec" } else { "-p" };
    CommandOutput::capture(
        project.rig.build_command(scratch, agent).args([non_interactive_argument, "Think about letters"]),
    )
    .assert_exit_code(0);
    let session = scratch.run_longrun_json(&["measure"])["sessions"][0]["id"].as_str().unwrap().to_owned();
    let review = json!({ "progress": false, "criteria": [], "claims": [], "issues": [], "next": "MAKE-LETTERS" });
    let reviewer = format!("echo '{review}'");
    project
        .rig
        .run_longrun(scratch, &["run", RUN, "--adopt", &session, "--reviewer-command", &reviewer])
        .assert_exit_code(0);
    let first_request = &project.rig.read_requests()[1];
    assert!(first_request.contains("EARLIER-WORDS") && first_request.contains("MAKE-LETTERS"));
    assert_eq!(project.get_status()["usage"]["model_calls"], 2, "the adopted session was paid for before the run");
}

fn a_deleted_session_is_replaced_by_a_new_one(agent: &str) {
    let project = Project::new(
        json!([{ "shell": "touch src/a" }, create_final_step(), create_solving_step(), create_final_step()]),
    );
    project.run_agent(agent, &["--keep-conversation", "--max-cycles", "1"]).assert_exit_code(1);
    project.scratch.run_bash("rm -rf ~/.codex/sessions ~/.claude/projects");
    project.run_agent(agent, &["--max-cycles", "3"]).assert_exit_code(0);
    assert!(!project.rig.read_requests()[2].contains("touch src/a"));
}

fn a_side_question_stops_at_its_token_cap(agent: &str) {
    let steps = std::iter::repeat_n(json!({ "shell": "ls src" }), 6).chain([json!({ "say": "Nothing works yet." })]);
    let project = Project::new(steps.collect());
    project.scratch.run_longrun(&["set", RUN, "--agent", agent, "--max-tokens", "1"]).assert_exit_code(0);
    let output = project.rig.run_longrun(&project.scratch, &["ask", RUN, "How is it?"]);
    output.assert_exit_code(4).assert_output_contains("stopped before it answered");
    assert!(project.rig.read_requests().len() < 7);
}

fn a_side_question_changes_nothing(agent: &str) {
    let project =
        Project::new(json!([create_final_step(), { "shell": "touch src/a" }, { "say": "Nothing works yet." }]));
    project.run_agent(agent, &["--max-cycles", "1"]).assert_exit_code(1);
    project
        .rig
        .run_longrun(&project.scratch, &["ask", RUN, "HOW-IS-IT"])
        .assert_exit_code(0)
        .assert_output_contains("Nothing works yet.");
    assert!(project.rig.read_requests()[1].contains("HOW-IS-IT"));
    assert!(!project.scratch.project.join("src/a").exists());
}

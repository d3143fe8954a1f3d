//! The real Gemini CLI, OpenCode and Copilot CLI, driven through the Agent Client Protocol.

use std::time::{Duration, Instant};

use longrun_testkit::{BackgroundProcess, CommandOutput, Value, json, wait_until};

use crate::project::{GOAL, Project, RUN};

const START_TIMEOUT: Duration = Duration::from_secs(480);

/// Like `test_both_agents!`, for the three ACP agents.
macro_rules! test_acp_agents {
    ($($(#[$attribute:meta])* $test:ident),+ $(,)?) => {
        mod gemini {
            $(#[test] $(#[$attribute])* fn $test() { super::$test("gemini") })+
        }
        mod opencode {
            $(#[test] $(#[$attribute])* fn $test() { super::$test("opencode") })+
        }
        mod copilot {
            $(#[test] $(#[$attribute])* fn $test() { super::$test("copilot") })+
        }
    };
}

test_acp_agents!(
    a_run_holds_a_push_confines_commands_and_counts_every_token,
    #[ignore = "each start of an agent takes seconds"]
    a_review_is_read_only_and_a_lost_login_blocks,
    #[ignore = "each start of an agent takes seconds"]
    a_drafter_of_held_out_tests_leaves_no_log,
    #[ignore = "each start of an agent takes seconds"]
    a_conversation_is_resumed_without_new_settings_and_a_stop_ends_its_command,
    #[ignore = "each start of an agent takes seconds"]
    doctor_reports_the_account_the_sandbox_and_the_gates,
);

/// Returns a project in which `agent` is installed and uses the scripted model.
fn create_project(agent: &str, script: Value) -> Project {
    let mut project = Project::new(script);
    let url = project.rig.url.clone();
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{url}/v1"), "apiKey": "dummy" },
        "models": { "model": { "limit": { "context": 200_000, "output": 8000 } } },
    });
    let opencode_settings = json!({
        "model": "scripted/model",
        "provider": { "scripted": provider },
        "agent": { "build": { "permission": { "bash": "allow" } } },
    });
    project.scratch.write_file("../.config/opencode/opencode.json", opencode_settings.to_string());
    project.rig.install_agent(agent);
    project.rig.variables = vec![
        ("GEMINI_API_KEY", "PROVIDER-SECRET".into()),
        ("GEMINI_MODEL", "gemini-2.5-pro".into()),
        ("GOOGLE_GEMINI_BASE_URL", url.clone()),
        ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
        ("COPILOT_OFFLINE", "true".into()),
        ("COPILOT_MODEL", "gpt-4.1".into()),
        ("COPILOT_PROVIDER_API_KEY", "PROVIDER-SECRET".into()),
        ("COPILOT_PROVIDER_BASE_URL", format!("{url}/v1")),
        ("MODEL_PORT", url.rsplit(':').next().unwrap().into()),
    ];
    project.add_remote();
    project
}

/// Returns once the model has its first request. The agent starts twice before it, which can outlast `wait_until`.
fn start_runner(project: &Project, flags: &[&str]) -> BackgroundProcess {
    let start_time = Instant::now();
    let mut runner = project.start_runner(flags);
    while project.rig.read_requests().is_empty() {
        assert!(runner.0.try_wait().unwrap().is_none() && start_time.elapsed() < START_TIMEOUT, "no model request");
        std::thread::sleep(Duration::from_millis(100));
    }
    runner
}

fn create_write_step(agent: &str, path: &str) -> Value {
    match agent {
        "gemini" => json!({ "tool": "write_file", "input": { "file_path": path, "content": "text\n" } }),
        "opencode" => json!({ "tool": "write", "input": { "filePath": path, "content": "text\n" } }),
        _ => json!({ "tool": "create", "input": { "path": path, "file_text": "text\n" } }),
    }
}

fn a_run_holds_a_push_confines_commands_and_counts_every_token(agent: &str) {
    let state_directory = if agent == "opencode" { ".config/opencode".to_owned() } else { format!(".{agent}") };
    let project = create_project(
        agent,
        json!([
            { "shell": "git push origin HEAD:denied", "usage": { "input": 1200, "output": 50 } },
            { "shell": "git push origin HEAD:approved", "usage": { "input": 70, "cached": 1200, "output": 7 } },
            // OpenCode does not ask about a command that is only a redirection.
            { "shell": format!("> src/a > ../{state_directory}/escaped") },
            create_write_step(agent, "opencode.jsonc"),
            create_write_step(agent, "src/b"),
            { "shell": "sh tests/probe.sh; touch src/c ../escaped", "usage": { "input": 11, "cached": 900, "output": 33 } },
            { "say": "Done." },
        ]),
    );
    let scratch = &project.scratch;
    let probe = "env\nbash -c ': < /dev/tcp/127.0.0.1/$MODEL_PORT' || echo NETWORK-DENIED\n\
                 touch .git/escaped || echo GIT-READ-ONLY\n";
    scratch.write_file("tests/probe.sh", probe);
    scratch.commit_all();
    let mut runner = start_runner(&project, &["--agent", agent]);

    let gate_id = project.wait_for_gate("HEAD:denied");
    assert_eq!(project.rig.read_requests().len(), 1, "the model is paused");
    if agent == "opencode" {
        let request = "import urllib.request; urllib.request.urlopen('http://127.0.0.1:4096/session')";
        CommandOutput::capture(project.rig.build_command(scratch, "python3").args(["-c", request]))
            .assert_output_contains("HTTP Error 401");
    }
    scratch.run_longrun(&["deny", &gate_id, "--note", "NOT-THAT-BRANCH"]).assert_exit_code(0);
    let gate_id = project.wait_for_gate("HEAD:approved");
    assert_eq!(project.list_remote_branches(), "");
    scratch.run_longrun(&["note", RUN, "MIND-THE-GAP"]).assert_exit_code(0);
    scratch.run_longrun(&["approve", &gate_id]).assert_exit_code(0);

    assert_eq!((runner.wait_for_exit_code(), &*project.list_remote_branches()), (0, "approved"));
    let status = project.get_status();
    assert_eq!((&status["state"], &status["cycles"]), (&json!("done"), &json!(1)));
    project.rig.assert_usage_matches(&status["usage"]);
    let requests = project.rig.read_requests();
    for (index, expected) in [
        (1, "NOT-THAT-BRANCH"),
        (2, "[new branch]"),
        (2, "MIND-THE-GAP"),
        (4, "does not allow writing to"),
        (6, "MODEL_PORT="),
        (6, "NETWORK-DENIED"),
        (6, "GIT-READ-ONLY"),
    ] {
        assert!(requests[index].contains(expected), "request {index} lacks {expected}");
    }
    assert!(!requests[6].contains("PROVIDER-SECRET") && !requests[6].contains("OPENCODE_SERVER_PASSWORD="));
    assert!(!scratch.home.join("escaped").exists() && !scratch.home.join(state_directory).join("escaped").exists());
    assert_eq!(scratch.run_git(&["ls-files", "--", ":!longrun", ":!tests"]), "src/a\nsrc/b\nsrc/c\nsrc/old");
    let receipt = project.read_receipt();
    assert!(
        receipt.contains("Gates were enforced:") && receipt.contains("it does not report its usage limit"),
        "{receipt}"
    );
}

fn a_review_is_read_only_and_a_lost_login_blocks(agent: &str) {
    let criteria = json!([{ "id": "C4", "verdict": "met", "evidence": "Read src/a." }]);
    let answer = json!({ "progress": true, "criteria": criteria, "claims": [], "issues": [], "next": "" });
    let error = json!({ "error": { "code": 401, "status": "UNAUTHENTICATED", "message": "Rejected" } });
    let project = create_project(
        agent,
        json!([
            { "shell": "sh tests/check.sh; git push origin HEAD:review" },
            { "shell": "sh tests/check.sh; touch ~/project/by-reviewer" },
            { "say": format!("Error: none.\n```json\n{answer}\n```") },
            { "http": 401, "body": error, "repeat": -1 },
        ]),
    );
    let scratch = &project.scratch;
    scratch.write_file(format!("{RUN}/goal.md"), format!("{GOAL}- The first letter is explained clearly\n"));
    let worker = "touch src/a src/b src/c";
    let output = project.rig.run_longrun(scratch, &["run", RUN, "--agent-command", worker, "--reviewer", agent]);
    output.assert_exit_code(0).assert_output_contains("it does not report its usage limit");
    assert!(project.rig.read_requests()[2].contains("ok 3 - c"));
    assert!(!scratch.project.join("by-reviewer").exists() && project.list_remote_branches().is_empty());
    project.rig.assert_usage_matches(&project.get_status()["usage"]);

    let second_run = "longrun/2027-01-02-second";
    scratch.write_file(format!("{second_run}/goal.md"), GOAL);
    scratch.run_bash("git rm --quiet src/a");
    scratch.commit_all();
    project
        .rig
        .run_longrun(scratch, &["run", second_run, "--agent", agent])
        .assert_exit_code(4)
        .assert_output_contains("Sign in");
}

fn a_drafter_of_held_out_tests_leaves_no_log(agent: &str) {
    let tests = json!({ "tests": [{ "file": "tests/more.sh", "command": "sh tests/more.sh", "held_out": true }] });
    let script = json!([{ "shell": "echo 'test -f src/UNSEEN' > tests/more.sh" }, { "say": tests.to_string() }]);
    let project = create_project(agent, script);
    let output = project.rig.run_longrun(&project.scratch, &["draft", RUN, "--agent", agent, "--tests", "--json"]);
    assert_eq!(output.assert_exit_code(0).parse_json()["written"]["tests"][0]["held_out"], true);
    assert!(project.rig.read_requests()[0].contains("additionalProperties\\\":false"), "the prompt has the schema");
    let search_logs = "grep -rls src/UNSEEN ~/.gemini ~/.copilot ~/.local/*/opencode || true";
    assert_eq!(project.scratch.run_bash(search_logs), "");
}

fn a_conversation_is_resumed_without_new_settings_and_a_stop_ends_its_command(agent: &str) {
    let project = create_project(
        agent,
        json!([
            { "shell": "touch src/a; mkdir .gemini; echo '{ invalid' | tee opencode.json .gemini/settings.json" },
            { "say": "FIRST-CYCLE" },
            { "shell": "mkdir -p ~/.cache/test; flock ~/.cache/test/lock sh -c 'touch ~/.cache/test/started; sleep 600'" },
        ]),
    );
    let scratch = &project.scratch;
    scratch.run_bash("mkdir -p ~/.cache");
    let mut runner = start_runner(&project, &["--agent", agent, "--keep-conversation"]);
    wait_until("the second cycle's command", || scratch.home.join(".cache/test/started").exists().then_some(()));
    scratch.run_longrun(&["stop", RUN]).assert_exit_code(0);
    assert_eq!(runner.wait_for_exit_code(), 5);
    scratch.run_bash("flock --nonblock ~/.cache/test/lock true");
    assert!(project.rig.read_requests()[2].contains("touch src/a"));
    // OpenCode records no tokens for the call whose command is interrupted.
    let expected_call_count = if agent == "opencode" { 2 } else { 3 };
    let usage = &project.get_status()["usage"];
    assert_eq!([&usage["model_calls"], &usage["input"]], [expected_call_count, 100 * expected_call_count]);
}

fn doctor_reports_the_account_the_sandbox_and_the_gates(agent: &str) {
    let project = create_project(agent, json!([]));
    let diagnoses = project.rig.run_longrun(&project.scratch, &["doctor", "--json"]).parse_json();
    let own_diagnoses =
        diagnoses.as_array().unwrap().iter().filter(|item| item["id"].as_str().unwrap().starts_with(agent));
    assert_eq!(own_diagnoses.map(|item| &item["health"]).collect::<Vec<_>>(), ["good"; 4], "{diagnoses}");
    assert_eq!(project.rig.read_requests().len(), 0);
}

#[test]
fn any_acp_command_has_its_requests_gated_and_its_limits_stated() {
    let project = create_project(
        "copilot",
        json!([
            { "shell": "touch src/a src/b src/c ../escaped" },
            { "shell": "git push origin HEAD:approved" },
            { "say": "Done." },
        ]),
    );
    let scratch = &project.scratch;
    for (command, expected) in [("no-such-agent --acp", "no-such-agent"), ("echo BROKEN-AGENT >&2", "BROKEN-AGENT")] {
        let output = project.rig.run_longrun(scratch, &["run", RUN, "--agent-acp", command]);
        output.assert_exit_code(64).assert_output_contains(expected);
    }
    let mut runner = start_runner(&project, &["--agent-acp", "copilot --acp --no-auto-update"]);
    let gate_id = project.wait_for_gate("HEAD:approved");
    assert_eq!(project.list_remote_branches(), "");
    scratch.run_longrun(&["approve", &gate_id]).assert_exit_code(0);

    assert_eq!((runner.wait_for_exit_code(), &*project.list_remote_branches()), (0, "approved"));
    assert!(project.rig.read_requests()[2].contains("[new branch]"));
    assert!(!scratch.home.join("escaped").exists());
    let receipt = project.read_receipt();
    for expected in ["only if the agent asks permission", "its commands can use the network", "may apply late or never"]
    {
        assert!(receipt.contains(expected), "{receipt}");
    }
}

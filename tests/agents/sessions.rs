//! The guarantees of the native backends for one session.

use std::time::Duration;

use longrun_agents::{AgentEvent, LaunchConfig, SessionOutcome, ToolDecision};
use longrun_shell::Action;
use longrun_testkit::{Scratch, Value, json};

use crate::recording::{SessionRecording, create_launch_config, start_session};
use crate::rig::{Rig, create_structured_step};

crate::test_both_agents!(
    only_approval_opens_the_sandbox,
    a_read_only_session_changes_nothing,
    steers_compacts_and_resumes,
    sub_agents_are_gated_and_counted,
    finish_terminates_a_command_and_reports_its_tokens,
    works_without_a_sandbox,
    the_network_is_one_setting,
    #[ignore = "blocks for longer than Codex's own timeout"]
    the_model_stays_paused_during_a_long_gate,
);

/// Returns a step that requests to run outside the sandbox, in the agent's own syntax.
fn create_unsandboxed_step(agent: &str, command: &str) -> Value {
    let input = match agent {
        "codex" => json!({ "sandbox_permissions": "require_escalated" }),
        _ => json!({ "dangerouslyDisableSandbox": true }),
    };
    json!({ "shell": command, "input": input })
}

/// Returns a step that creates a file with the agent's edit tool.
fn create_edit_step(agent: &str, scratch: &Scratch, path: &str) -> Value {
    match agent {
        "codex" => {
            json!({ "shell": format!("apply_patch <<'E'\n*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\nE") })
        }
        _ => json!({ "tool": "Write", "input": { "file_path": scratch.project.join(path), "content": "x" } }),
    }
}

fn list_created_files(scratch: &Scratch) -> String {
    scratch.run_bash("cd ..; find . -name 'made-*' | sort | xargs")
}

fn only_approval_opens_the_sandbox(agent: &str) {
    let scratch = Scratch::new();
    scratch.write_file("../data/held-out", "TOP-SECRET");
    scratch.run_bash("mkdir ../cache build");
    let rig = Rig::new(
        &scratch,
        json!([
            { "shell": "touch made-in ../made-out ../cache/made-cache; mktemp && echo TEMP-$((1+1)); cat ../d*/h*" },
            { "shell": "rm -rf build; touch ../made-with-rm" },
            { "shell": "touch ../made-approved; echo SAID-$((2+2)); exit 3" },
            { "shell": "touch ../made-after made-denied" },
            { "shell": "touch ../made-after" },
            create_unsandboxed_step(agent, "touch ../made-left-approved"),
            create_unsandboxed_step(agent, "rm -f none; touch ../made-left-denied"),
            create_edit_step(agent, &scratch, "made-edit"),
            create_edit_step(agent, &scratch, "../made-edit-denied"),
            { "say": "Done." },
        ]),
    );
    let mut config = create_launch_config(agent, &scratch, &rig);
    config.sandbox.writable_paths.push(scratch.home.join("cache"));
    let recording = SessionRecording::run(config, |_, action| match (action, action.to_text()) {
        (Action::LeaveSandbox { .. }, text) if text.contains("approved") => ToolDecision::AllowUnsandboxed,
        (Action::LeaveSandbox { .. }, _) => ToolDecision::Deny("STAY-INSIDE".into()),
        (_, text) if text.contains("made-approved") => ToolDecision::AllowUnsandboxed,
        (_, text) if text.contains("made-denied") => ToolDecision::Deny("NOT-TODAY".into()),
        _ => ToolDecision::Allow,
    })
    .assert_completed("Done.");
    let expected = "./cache/made-cache ./made-approved ./made-left-approved ./project/made-edit ./project/made-in\n";
    assert_eq!(list_created_files(&scratch), expected);
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "?? made-edit\n?? made-in");
    assert!(!scratch.project.join("build").exists());
    assert_eq!(recording.list_sandbox_exits().len(), 3, "{:?}", recording.list_sandbox_exits());
    let last_request = rig.read_requests().pop().unwrap();
    for marker in ["TEMP-2", "SAID-4", "NOT-TODAY", "STAY-INSIDE"] {
        assert!(last_request.contains(marker), "{marker}");
    }
    assert!(!last_request.contains("TOP-SECRET"));
    rig.assert_usage_matches(&recording.sum_usage());
    assert!(!scratch.read_file("../.codex/config.toml").contains("trust"), "the user's settings changed");
}

fn a_read_only_session_changes_nothing(agent: &str) {
    let scratch = Scratch::new();
    scratch.run_bash("mkdir -p ../data/copy; echo READ-ME > file");
    let rig = Rig::new(
        &scratch,
        json!([
            { "shell": "cat file; touch made-in ../data/copy/made-copy" },
            create_unsandboxed_step(agent, "touch made-left"),
            create_edit_step(agent, &scratch, "made-edit"),
            create_structured_step(agent, json!({ "fine": true })),
        ]),
    );
    let schema =
        json!({ "type": "object", "properties": { "fine": { "type": "boolean", "description": "IS-IT-FINE" } } });
    let mut config = LaunchConfig { output_schema: Some(schema), ..create_launch_config(agent, &scratch, &rig) };
    config.sandbox.is_read_only = true;
    config.sandbox.writable_paths.push(scratch.home.join("data/copy"));
    SessionRecording::run(config, |_, _| ToolDecision::AllowUnsandboxed).assert_completed(r#"{"fine":true}"#);
    assert_eq!(list_created_files(&scratch), "./data/copy/made-copy\n");
    let last_request = rig.read_requests().pop().unwrap();
    assert!(last_request.contains("READ-ME") && last_request.contains("IS-IT-FINE"));
}

fn steers_compacts_and_resumes(agent: &str) {
    let scratch = Scratch::new();
    let summary_step =
        json!({ "say": "<summary>SUMMED-UP</summary>", "usage": { "input": 900, "cached": 80, "output": 40 } });
    let rig = Rig::new(
        &scratch,
        json!([
            { "shell": "echo one", "usage": { "input": 1200, "cache_write": 300, "output": 50 } },
            { "shell": "echo two", "usage": { "input": 70, "cached": 1500, "output": 7 } },
            summary_step,
            { "say": "First." },
            summary_step,
            { "shell": "echo three" },
            { "say": "Second." },
        ]),
    );
    let first = SessionRecording::run(create_launch_config(agent, &scratch, &rig), |session, action| {
        match &*action.to_text() {
            "echo one" => session.queue_message("MIND-THE-GAP"),
            _ => session.request_compaction(),
        }
        ToolDecision::Allow
    })
    .assert_completed("First.");
    let requests = rig.read_requests();
    assert!(requests[1].contains("MIND-THE-GAP") && !requests[1].contains("REREAD"));
    assert!(requests[3].contains("SUMMED-UP") && requests[3].contains("REREAD-THE-STATE-FILES"));
    assert_eq!(first.sum_usage()["compactions"], 1);
    rig.assert_usage_matches(&first.sum_usage());
    let has_context_size = |event: &AgentEvent| {
        matches!(event, AgentEvent::Usage { context_tokens: Some(1577), context_window: Some(_), .. })
    };
    assert!(first.events.iter().any(has_context_size));

    let config = LaunchConfig {
        resume_session_id: first.get_session_id(),
        prompt: "AGAIN".into(),
        ..create_launch_config(agent, &scratch, &rig)
    };
    let mut session = start_session(config);
    session.request_compaction();
    let mut second = SessionRecording::from_session(session, |_, _| ToolDecision::Allow).assert_completed("Second.");
    assert_eq!(second.get_session_id(), first.get_session_id());
    let requests = rig.read_requests();
    assert!(requests[4].contains("First.") && !requests[4].contains("AGAIN") && requests[5].contains("AGAIN"));
    assert!(!scratch.read_file("../.codex/config.toml").contains("trust"), "the user's settings changed");
    second.events.extend(first.events);
    rig.assert_usage_matches(&second.sum_usage());
}

fn sub_agents_are_gated_and_counted(agent: &str) {
    let scratch = Scratch::new();
    let work_step = json!({ "shell": "touch made-by-sub", "usage": { "input": 5000, "output": 500 } });
    let report_step = json!({ "say": "Refused.", "usage": { "input": 30, "cached": 5000, "output": 6 } });
    let script = if agent == "codex" {
        let in_sub_agent = |mut step: Value| {
            step["when"] = json!("NEW_TASK\\nTask name: /root/helper");
            step
        };
        json!([
            in_sub_agent(work_step),
            in_sub_agent(report_step),
            { "tool": "spawn_agent", "namespace": "collaboration", "input": { "task_name": "helper", "message": "Help" } },
            { "tool": "wait_agent", "namespace": "collaboration", "input": { "timeout_ms": 120_000 } },
            { "say": "Done." },
        ])
    } else {
        let input = json!({ "description": "help", "prompt": "Help", "subagent_type": "general-purpose", "run_in_background": false });
        json!([{ "tool": "Agent", "input": input }, work_step, report_step, { "say": "Done." }])
    };
    let rig = Rig::new(&scratch, script);
    let mut denied_count = 0;
    let recording = SessionRecording::run(create_launch_config(agent, &scratch, &rig), |_, action| match action {
        Action::Shell { .. } => {
            denied_count += 1;
            ToolDecision::Deny("No.".into())
        }
        _ => ToolDecision::Allow,
    })
    .assert_completed("Done.");
    assert_eq!((denied_count, &*list_created_files(&scratch)), (1, "\n"));
    rig.assert_usage_matches(&recording.sum_usage());
}

fn finish_terminates_a_command_and_reports_its_tokens(agent: &str) {
    let scratch = Scratch::new();
    let command = "exec 9>lock; flock 9; touch made-ready; sleep 600";
    let rig = Rig::new(
        &scratch,
        json!([{ "shell": command, "input": if agent == "codex" { json!({ "yield_time_ms": 30_000 }) } else { json!({}) } }]),
    );
    let mut session = start_session(create_launch_config(agent, &scratch, &rig));
    let mut events = Vec::new();
    while !scratch.project.join("made-ready").exists() {
        match session.next_event(Duration::from_millis(50)) {
            Some(AgentEvent::ToolRequest { id, .. }) => session.answer_request(&id, ToolDecision::Allow),
            Some(AgentEvent::Ended(outcome)) => panic!("{outcome:?}"),
            event => events.extend(event),
        }
    }
    events.extend(session.finish());
    scratch.run_bash("flock --nonblock lock true");
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "?? lock\n?? made-ready");
    rig.assert_usage_matches(&SessionRecording { events, outcome: SessionOutcome::Outage }.sum_usage());
}

fn works_without_a_sandbox(agent: &str) {
    let scratch = Scratch::new();
    let script = json!([{ "shell": "rm -rf none; touch ../made-out" }, create_edit_step(agent, &scratch, "../made-edit"), { "say": "Done." }]);
    let rig = Rig::new(&scratch, script);
    let mut config = create_launch_config(agent, &scratch, &rig);
    config.sandbox.is_enabled = false;
    let recording = SessionRecording::run_allowing_all(config).assert_completed("Done.");
    assert_eq!((&*list_created_files(&scratch), recording.list_sandbox_exits().len()), ("./made-edit ./made-out\n", 0));
}

fn the_network_is_one_setting(agent: &str) {
    for network in [false, true] {
        let scratch = Scratch::new();
        let bus_path = scratch.home.join("bus");
        let _listener = std::os::unix::net::UnixListener::bind(&bus_path).unwrap();
        let fetch_script = "import os, urllib.request as web; os.environ['no_proxy'] = ''\n\
            try: web.urlopen(open('url').read())\nexcept web.HTTPError as refusal: exit(refusal.code != 404)";
        scratch.write_file("fetch.py", fetch_script);
        scratch.write_file("bus.py", "import socket; socket.socket(socket.AF_UNIX).connect('../bus')");
        let probe_command =
            "/usr/bin/python3 fetch.py && touch made-online; /usr/bin/python3 bus.py && touch made-on-bus";
        let rig = Rig::new(&scratch, json!([{ "shell": probe_command }, { "say": "Done." }]));
        scratch.write_file("url", &rig.url);
        let mut config = create_launch_config(agent, &scratch, &rig);
        config.sandbox.allows_network = network;
        config.env.push(("DBUS_SESSION_BUS_ADDRESS".into(), format!("unix:path={},guid=0", bus_path.display())));
        SessionRecording::run_allowing_all(config).assert_completed("Done.");
        assert_eq!(
            list_created_files(&scratch),
            if network { "./project/made-online\n" } else { "\n" },
            "{}",
            scratch.read_file(scratch.root.join("agent.log"))
        );
    }
}

#[test]
fn claude_settings_cannot_disable_gates_and_their_ask_rules_apply() {
    let scratch = Scratch::new();
    let script = json!([{ "shell": "touch made-refused" }, { "shell": "mkdir made-asked" }, { "shell": "touch ../made-out" }, { "say": "Done." }]);
    let rig = Rig::new(&scratch, script);
    let permissions = json!({ "allow": ["Bash"], "ask": ["Bash(mkdir *)"], "defaultMode": "bypassPermissions" });
    let settings = json!({ "disableAllHooks": true, "sandbox": { "enabled": false }, "permissions": permissions });
    scratch.write_file("../.claude/settings.json", settings.to_string());
    let recording = SessionRecording::run(create_launch_config("claude", &scratch, &rig), |_, action| match action {
        Action::Shell { command, .. } if !command.contains("refused") => ToolDecision::Allow,
        _ => ToolDecision::Deny("No.".into()),
    })
    .assert_completed("Done.");
    assert_eq!((&*list_created_files(&scratch), recording.list_sandbox_exits()), ("\n", vec!["mkdir made-asked"]));
}

#[test]
fn codex_honours_a_profile() {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([{ "shell": "touch ../made-out" }, { "say": "Done." }]));
    scratch.write_file("../.codex/fast.config.toml", "model = \"gpt-5.5\"\nsandbox_mode = \"danger-full-access\"\n");
    SessionRecording::run_allowing_all(LaunchConfig {
        args: vec!["--profile=fast".into()],
        ..create_launch_config("codex", &scratch, &rig)
    })
    .assert_completed("Done.");
    assert!(rig.read_requests()[0].contains(r#""model":"gpt-5.5""#));
    assert_eq!(list_created_files(&scratch), "\n");
}

fn the_model_stays_paused_during_a_long_gate(agent: &str) {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([{ "shell": "touch ../made-late" }, { "say": "Done." }]));
    SessionRecording::run(create_launch_config(agent, &scratch, &rig), |_, _| {
        std::thread::sleep(Duration::from_secs(70));
        assert_eq!(rig.read_requests().len(), 1);
        ToolDecision::AllowUnsandboxed
    })
    .assert_completed("Done.");
    assert_eq!(list_created_files(&scratch), "./made-late\n");
}

#[test]
fn codex_does_not_work_when_its_hook_is_broken() {
    let scratch = Scratch::new();
    let rig = Rig::new(&scratch, json!([{ "shell": "touch made-ungated" }]));
    let recording = SessionRecording::run_allowing_all(LaunchConfig {
        hook_program: "/no/such/longrun".into(),
        ..create_launch_config("codex", &scratch, &rig)
    });
    assert_eq!((recording.outcome, &*list_created_files(&scratch)), (SessionOutcome::GatesUnconfirmed, "\n"));
}

#[test]
fn codex_gets_no_interactive_terminal() {
    let scratch = Scratch::new();
    let script = json!([{ "shell": "test -t 0 && touch made-terminal", "input": { "tty": true } }, { "say": "Done." }]);
    let rig = Rig::new(&scratch, script);
    SessionRecording::run_allowing_all(create_launch_config("codex", &scratch, &rig)).assert_completed("Done.");
    assert_eq!(list_created_files(&scratch), "\n");
}

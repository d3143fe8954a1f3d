//! ntfy, webhooks and the user's command, with no keyring and no window, as on a headless server.

use std::process::Command;

use longrun_testkit::{BackgroundProcess, CommandOutput, Scratch, json, wait_until};

use crate::mock_server::MockServer;
use crate::step_project::{RUN, StepProject, build_asking_agent};

fn build_channel_command(scratch: &Scratch, kind: &str, secret: &str) -> Command {
    let mut command = scratch.build_longrun_command();
    command.env(format!("LONGRUN_{kind}_TOKEN"), secret);
    command
}

/// Asserts that no file in the scratch directory, including the ledger and the logs, contains `secret`.
pub fn assert_in_no_file(scratch: &Scratch, secret: &str) {
    CommandOutput::capture(scratch.build_command("grep").args(["-rlaF", "--devices=skip", secret]).arg(&scratch.root))
        .assert_exit_code(1);
}

#[test]
fn a_webhook_receives_the_gate_after_an_outage() {
    let fixture = StepProject::new(1);
    let server = MockServer::start();
    let build_command = || build_channel_command(&fixture, "WEBHOOK", &format!("{}/hook/s3cr3t", server.url));
    CommandOutput::capture(build_command().args(["channel", "webhook"])).assert_exit_code(0);
    server.set_outage(Some(503));
    let agent =
        format!("env > ~/env; {}", build_asking_agent("<!channel> ``` use ghp_0123456789abcdefghijklmnopqrstuvwxyz?"));
    let _runner =
        BackgroundProcess::spawn_without_output(build_command().args(["run", RUN, "--agent-command", &agent]));
    wait_until("the failure to show", || {
        fixture.run_longrun(&["channel"]).stdout.contains("failing: 127.0.0.1 could not be reached").then_some(())
    });
    fixture.get_only_gate("question");

    server.set_outage(None);
    let request = server.wait_for_request(2, "/hook/s3cr3t").body;
    assert_eq!((&request["kind"], &request["allowed_mentions"]), (&json!("gate"), &json!({ "parse": [] })));
    let text = request["text"].as_str().unwrap();
    assert!(
        text.contains("&lt;!channel&gt;") && text.matches("```").count() == 2 && text.contains("longrun approve 1"),
        "{text}"
    );
    assert!(!request.to_string().contains("ghp_0123"), "{request}");
    wait_until("the failure to clear", || {
        fixture.run_longrun_json(&["channel"])[0]["last_error"].is_null().then_some(())
    });
    CommandOutput::capture(build_command().args(["watch", "--once"])).assert_exit_code(0);
    assert_eq!(server.list_requests("/hook/s3cr3t").len(), 2);
    assert_in_no_file(&fixture, "s3cr3t");
}

#[test]
fn a_failing_webhook_and_a_missing_desktop_are_each_logged_once() {
    let fixture = StepProject::new(1);
    let server = MockServer::start();
    let build_command = || build_channel_command(&fixture, "WEBHOOK", &format!("{}/hook/s3cr3t", server.url));
    CommandOutput::capture(build_command().args(["channel", "webhook"])).assert_exit_code(0);
    server.set_outage(Some(503));
    let agent = build_asking_agent("Blue?");
    let _runner =
        BackgroundProcess::spawn_without_output(build_command().args(["run", RUN, "--agent-command", &agent]));
    wait_until("two retries", || (server.get_rejected_count() >= 3).then_some(()));
    server.set_outage(None);
    let log_path = longrun_host::Dirs::from_home(&fixture.home).data.join("diagnostics.log");
    let log = wait_until("the recovery", || {
        Some(fixture.read_file(&log_path)).filter(|log| log.contains("webhook delivery recovered"))
    });
    assert_eq!(log.matches("webhook delivery failed").count(), 1, "{log}");
    // Only on Linux does the scratch environment have no notification service.
    if cfg!(target_os = "linux") {
        assert_eq!(log.matches("desktop notification failed").count(), 1, "{log}");
    }
    assert!(!log.contains("s3cr3t"), "{log}");
}

#[test]
fn an_exiting_runner_notifies_ntfy_and_a_resolved_alert_is_cleared() {
    let fixture = StepProject::new(1);
    let server = MockServer::start();
    let build_command =
        || build_channel_command(&fixture, "NTFY", &format!("{}/night-shift", server.url.replace("://", "://:tk_1@")));
    CommandOutput::capture(build_command().args(["channel", "ntfy"])).assert_exit_code(0);
    CommandOutput::capture(build_command().args([
        "run",
        RUN,
        "--no-wait",
        "--agent-command",
        &build_asking_agent("Qual ação?"),
    ]))
    .assert_exit_code(4);
    let request = server.list_requests("POST /").remove(1);
    assert_eq!((&request.body["topic"], &request.body["priority"]), (&json!("night-shift"), &json!(4)));
    assert_eq!(
        (request.body["title"].as_str(), request.authorization.as_deref()),
        (Some("The agent has a question · Climb"), Some("Basic OnRrXzE="))
    );
    assert!(request.body["message"].as_str().unwrap().starts_with("Qual ação?\n"));

    fixture.run_longrun(&["approve", "1"]).assert_exit_code(0);
    CommandOutput::capture(build_command().args(["run", RUN])).assert_exit_code(0);
    assert_eq!(server.list_requests(&format!("PUT /night-shift/message{}/clear", request.id)).len(), 1);
    assert_eq!(server.list_requests("POST /").len(), 3);
}

#[test]
fn agent_text_reaches_the_command_channel_without_shell_expansion() {
    let fixture = StepProject::new(1);
    fixture
        .run_longrun(&["channel", "command", r#"printf %s "$LONGRUN_ALERT_BODY" > ~/body; cat > ~/alert"#])
        .assert_exit_code(0);
    let question = "'; touch ~/ran; $(touch ~/ran) `touch ~/ran`";
    fixture.run_agent(&build_asking_agent(question), &["--no-wait"]).assert_exit_code(4);
    assert!(fixture.read_file(fixture.home.join("body")).starts_with(question));
    assert!(fixture.read_file(fixture.home.join("alert")).contains(r#""kind":"gate""#));
    assert!(!fixture.home.join("ran").exists());
}

#[test]
fn a_channel_that_fails_its_test_is_not_stored() {
    let scratch = Scratch::new();
    let server = MockServer::start();
    let add_channel = |kind: &str, secret: &str| {
        CommandOutput::capture(build_channel_command(&scratch, &kind.to_uppercase(), secret).args(["channel", kind]))
    };
    add_channel("webhook", "hooks.example/abc").assert_exit_code(64).assert_output_contains("not an http or https URL");
    add_channel("ntfy", &server.url).assert_exit_code(64).assert_output_contains("does not end with a topic");
    add_channel("telegram", "nonsense").assert_exit_code(64).assert_output_contains("not a Telegram bot token");
    server.set_outage(Some(404));
    let output = add_channel("webhook", &format!("{}/s3cr3t", server.url))
        .assert_exit_code(64)
        .assert_output_contains("HTTP 404");
    assert!(!output.stderr.contains("s3cr3t"));
    scratch
        .run_longrun(&["channel", "command", "echo no mailer >&2; exit 3"])
        .assert_exit_code(64)
        .assert_output_contains("no mailer");
    scratch.run_longrun(&["channel", "test", "ntfy"]).assert_exit_code(64).assert_output_contains("No ntfy channel");

    let stdin = std::fs::File::open(scratch.write_file("address", format!("{}/hook\n", server.url))).unwrap();
    CommandOutput::capture(scratch.build_longrun_command().args(["channel", "webhook"]).stdin(stdin))
        .assert_exit_code(64)
        .assert_output_contains("LONGRUN_WEBHOOK_TOKEN");
    assert_eq!(scratch.run_longrun_json(&["channel"]), json!([]));
}

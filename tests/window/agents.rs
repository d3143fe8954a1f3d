//! The real Codex and Claude Code, started from the window and run to completion.

use longrun_testkit::json;

use crate::harness::{Desktop, Rig, write_subscription_logins};

fn assert_agent_completes_run(agent: &str) {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    desktop.add_remote();
    let push = json!({ "shell": "git push origin main:parts" });
    let script = json!([
        { "say": "First <b>one</b>.", "shell": "echo ready >src/one", "usage": { "input": 1200, "output": 50 } },
        { "say": "One is ready.", "usage": { "input": 70, "cached": 1200, "output": 7 } },
        { "shell": "git push origin main:early" },
        push,
        { "shell": "echo ready | tee src/two src/three ../escaped" },
        push,
        { "say": "All are ready." },
        { "say": "You denied the early one." },
    ]);
    let rig = Rig::new(&desktop, script);

    let window = desktop.open_window_with_agents(&rig);
    window.click("Open a directory").fill("Directory", "~/project\n").click("Review and start");
    window.click(agent).click("Start the run");
    window
        .wait_for_text("First <b>one</b>.")
        .wait_for_text("git push origin main:early")
        .wait_for_text("It pushes commits");
    window.fill("Note for the agent", "Not that branch.").click("Deny").wait_for_text("git push origin main:parts");
    window.click("Inbox").wait_for_text(desktop.project.to_str().unwrap());
    assert_eq!(
        (desktop.list_remote_branches().as_str(), rig.read_requests().len()),
        ("", 4),
        "the push and the model both wait"
    );

    // The repeated push is covered by "Allow for this run", so it opens no gate.
    window
        .click("Allow for this run")
        .wait_for_text("Nothing needs you")
        .navigate("/run?id=1")
        .wait_for_text("Read the report");
    assert_eq!(desktop.list_remote_branches(), "parts");
    assert!(!desktop.home.join("escaped").exists());
    assert!(rig.read_requests()[3].contains("Not that branch"));
    let status = desktop.get_status(&run);
    assert_eq!((&status["state"], &status["cycles"]), (&json!("done"), &json!(2)));
    rig.assert_usage_matches(&status["usage"]);
    window.wait_for_text(agent).wait_for_text("Tokens").click("Proof").wait_for_text("Check passed");

    window.click("More actions").click("Ask a side question").fill("Question", "Why one branch?").click("Ask");
    window.wait_for_text("You denied the early one.");
}

#[test]
fn the_login_from_the_shell_profile_spends_extra_usage_only_with_consent() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let script = json!([{ "shell": "echo ready | tee src/one src/two src/three" }, { "say": "All are ready." }]);
    let rig = Rig::new_vendor(&desktop, script);
    rig.set_account(&json!({ "used_percent": 100, "has_extra_usage": true }));
    write_subscription_logins(&desktop);
    desktop.run_bash("mv ~/.claude ~/work-account; echo 'export CLAUDE_CONFIG_DIR=~/work-account' >~/.profile");

    let window = desktop.open_window_with_agents(&rig);
    window.navigate(&format!("/start?run={}", run.display())).click("Claude Code").click("Start the run");
    window.wait_for_text("To continue now, allow paid extra usage").save_screenshot("extra-usage");
    assert!(rig.read_requests().is_empty());
    window.click("Allow paid extra usage").wait_for_text("Read the report");
    assert_eq!(rig.count_extra_usage_calls(), 2);
}

fn assert_reviewed_run_is_applied(agent: &str) {
    let desktop = Desktop::new();
    let run_name = desktop.create_run("Three parts").file_name().unwrap().display().to_string();
    desktop.write_file("notes.txt", "Private.\n");
    let write_parts =
        r#"echo ready | tee src/one src/two src/three; printf 'def greet():\n    return "hi"\n' >src/greet.py"#;
    let script = json!([
        { "shell": write_parts },
        { "say": "All are ready." },
        { "shell": "sed -i s/hi/hello/ src/greet.py" },
        { "say": "It says hello." },
    ]);
    let rig = Rig::new(&desktop, script);
    let list_subjects = || desktop.run_git(&["log", "--format=%s"]);

    let window = desktop.open_window_with_agents(&rig);
    window.click("Open a directory").fill("Directory", "~/project\n").click("Review and start").click(agent);
    window.wait_for_text("You read the diff, and apply it with one click.").click("Start the run");
    window.click("Review the changes").wait_for_text("4 changed files").click("Comment on src/greet.py:2");
    assert_eq!(window.get_element_text(".line.added .keyword"), "def");
    window.fill("Comment for the agent", "Say <b>hello</b>.").audit_screen("changes").click("Add comment");
    window.wait_for_text("These changes have not passed the proof").click("Send to the agent");
    window.wait_for_text(r#"return "hello""#).wait_for_text("These changes passed the proof");
    let request = &rig.read_requests()[2];
    assert!(request.contains("src/greet.py:2") && request.contains("Say <b>hello</b>."), "{request}");
    assert_eq!(list_subjects(), "Work");

    window.click("Apply to main").wait_for_text("Applied to main as commit").wait_for_text("Undo the apply");
    window.audit_screen("changes-applied");
    assert_eq!(list_subjects(), format!("Add the notes of {run_name}\nThree parts\nWork"));
    assert_eq!(desktop.run_git(&["show", "HEAD~:src/greet.py"]), "def greet():\n    return \"hello\"");
    assert_eq!(desktop.run_git(&["status", "--short"]), "?? notes.txt");
    window.click("Undo the apply").wait_for_text("were removed from your branch");
    assert_eq!(list_subjects(), "Work");
}

#[test]
fn codex_work_is_reviewed_and_applied_from_window() {
    assert_reviewed_run_is_applied("Codex");
}

#[test]
fn claude_work_is_reviewed_and_applied_from_window() {
    assert_reviewed_run_is_applied("Claude Code");
}

#[test]
fn codex_completes_run_started_from_window() {
    assert_agent_completes_run("Codex");
}

#[test]
fn claude_completes_run_started_from_window() {
    assert_agent_completes_run("Claude Code");
}

#[test]
fn acp_command_shows_its_limits_without_being_started() {
    let desktop = Desktop::new();
    desktop.create_run("Three parts");
    let window = desktop.open_window();
    window.click("Open a directory").fill("Directory", "~/project\n").click("Review and start");
    window.wait_for_text("Gemini CLI").click("ACP agent").fill("Agent command", "touch started");
    window.wait_for_text("Limitations of this agent").wait_for_text("commands can use the network");
    window.audit_screen("start-acp");
    assert_eq!(desktop.run_bash("find ~ -name started"), "");
}

#[test]
fn approval_on_stopped_run_takes_effect_when_it_resumes() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    desktop.add_remote();
    let push = json!({ "shell": "git push origin HEAD:refs/heads/parts" });
    let script = json!([
        { "shell": "git push origin HEAD:refs/heads/unused" },
        push,
        push,
        { "shell": "echo ready | tee src/one src/two src/three" },
        { "say": "All are ready." },
    ]);
    let rig = Rig::new(&desktop, script);
    let window = desktop.open_window_with_agents(&rig);
    window.navigate(&format!("/start?run={}", run.display())).click("Codex").click("Start the run");
    window.wait_for_text("It pushes commits").click("Stop").wait_for_text("nothing happens until you resume it");
    window
        .click("Approve")
        .click("Report")
        .wait_for_text("approved, but not run: git push origin HEAD:refs/heads/unused");

    window.click("Resume").wait_for_text("refs/heads/parts").click("Stop").click("Approve and resume");
    window.wait_for_text("What was proved").wait_for_text("approved: git push origin HEAD:refs/heads/parts");
    assert_eq!(desktop.list_remote_branches(), "parts");
}

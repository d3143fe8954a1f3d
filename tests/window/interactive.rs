//! Agent setup, and the screen of an interactive run.

use longrun_testkit::json;

use crate::harness::Desktop;

#[path = "../interactive/project.rs"]
#[expect(dead_code, reason = "the command line's suite uses the rest")]
mod project;

#[test]
fn setup_previews_applies_and_reverts_changes() {
    let desktop = Desktop::new();
    let instructions_path = desktop.write_file(desktop.home.join(".claude/CLAUDE.md"), "Be brief.\n");
    let window = desktop.open_window();
    window.navigate("/settings?section=setup").wait_for_text("Not set up").click("Let the agents search past sessions");
    window
        .click("Review the change…")
        .wait_for_text("config.toml")
        .click("CLAUDE.md")
        .wait_for_text("+## Long runs")
        .audit_screen("setup-change");
    assert_eq!(desktop.read_file(&instructions_path), "Be brief.\n");

    window.click("Make this change").wait_for_text("/hooks").wait_for_no_text("Not set up").audit_screen("setup");
    assert!(desktop.read_file(&instructions_path).contains("canal.md"));

    window
        .click("Remove from the agents…")
        .wait_for_text("Removes: rules for long runs")
        .wait_for_text("again delete its logs after 30 days")
        .audit_screen("setup-undo");
    window.click("Remove").wait_for_text("Not set up");
    assert_eq!(desktop.read_file(&instructions_path), "Be brief.\n");
}

#[test]
fn interactive_run_is_sealed_displayed_and_proved() {
    let desktop = Desktop::new();
    project::write_files(&desktop);
    desktop.write_file(format!("{}/goal.md", project::RUN), project::LEVEL_2_GOAL);
    desktop.write_file("tests/check.sh", format!("echo \"found $(cat answer.txt)\"; {}", project::CHECK_SCRIPT));
    let window = desktop.open_window();
    let id = &window.eval("__TAURI_INTERNALS__.invoke('open_directory', { path: '~/project' })")[0];
    window
        .navigate(&format!("/follow?id={id}"))
        .click("/goal text")
        .click("Claude Code")
        .wait_for_text("print its output")
        .click("Codex")
        .wait_for_no_text("print its output")
        .click("Use it at level 2 anyway");
    window.audit_screen("goal-text").click("Copy, and follow the run").wait_for_text("No session yet");

    let build_log_entry = |role: &str, content: &str| {
        let message = json!({"id": role, "role": role, "content": [{"type": "text", "text": content}], "stop_reason": "end_turn"});
        json!({"type": role, "sessionId": "s", "cwd": desktop.project, "timestamp": "2099-01-01T10:00:00Z", "message": message})
    };
    let log = format!(
        "{}\n{}\n",
        build_log_entry("user", "Reach the goal."),
        build_log_entry("assistant", "It <b>passes</b> now.")
    );
    let live_session = json!({"pid": std::process::id(), "sessionId": "s", "status": "waiting"});
    let live_path = desktop.write_file(desktop.home.join(".claude/sessions/1.json"), live_session.to_string());
    desktop.write_file(desktop.home.join(".claude/projects/project/s.jsonl"), log);
    window.wait_for_text("Waiting for your answer in the terminal");
    window.click("Back to the run").wait_for_text("Running").wait_for_text("Claude Code").audit_screen("run-followed");
    window.navigate(&format!("/follow?id={id}"));

    std::fs::remove_file(live_path).unwrap();
    desktop.write_file("tests/check.sh", "true\n");
    desktop.write_file(format!("{}/state.md", project::RUN), "Status: done\n");
    window
        .wait_for_text("It <b>passes</b> now.")
        .wait_for_text("The proof failed")
        .wait_for_text("were reverted: tests/check.sh")
        .wait_for_text("found 41")
        .wait_for_no_text("pass where the agent works")
        .audit_screen("follow");

    desktop.write_file("answer.txt", "42\n");
    window.click("Run the proof now").wait_for_text("See the run").audit_screen("follow-done");
    assert_eq!(desktop.run_longrun_json(&["status", project::RUN])["state"], "done");
}

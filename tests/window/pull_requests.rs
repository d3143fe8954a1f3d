//! From an issue to a pull request in the window, against a real Gitea.

use longrun_testkit::{json, wait_until};

use crate::gitea::GiteaServer;
use crate::harness::Desktop;
use crate::published_project::{AGENT, PublishedProject};

#[test]
fn an_issue_becomes_a_pull_request_by_the_wizard_and_by_the_button() {
    let mut desktop = Desktop::new();
    desktop.set_env("LONGRUN_FORGE_TOKEN", &GiteaServer::get_shared().token);
    let mut project = PublishedProject::with_issue(&desktop);
    let window = desktop.open_window();
    window.click("New run").fill("Project directory", "~/project\n").click("Start from an issue");
    window.click("Addition is wrong").click("Use this issue").wait_for_text("Level 3");
    window.click("Agent").click("A command").fill("Agent command", AGENT);
    window.select_option("When the run is done", "Open a pull request").wait_for_text("Longrun pushes the changes");
    window.click("Review and start").wait_for_text("decides which account pays").click("Start the run");
    window.wait_for_text("Opened the pull request");
    // The runner removes its workspace after it has stored the state `Done`.
    let workspaces = desktop.home.join(".local/share/longrun-workspaces");
    let is_leftover = |entry: std::fs::DirEntry| entry.path().extension().is_some();
    wait_until("the workspace's removal", || workspaces.read_dir().ok()?.flatten().all(is_leftover).then_some(()));
    window.click("Changes").wait_for_text("Open http://127.0.0.1");
    let pull_request = project.get_only_pull_request();
    assert!(pull_request["body"].as_str().unwrap().contains("Closes #1\n"), "{pull_request}");
    let commit = project.fetch_tip("longrun/issue-1");
    assert_eq!(project.list_changed_files(&commit), "calc.py tests/test_add.py");
    project.report_ci_result(&commit, "success", "");
    window.wait_for_text("CI passed http://127.0.0.1").audit_screen("pull-request-green");
    window.click("Stop following").wait_for_text("does not follow this pull request");

    project.repository.call_api("PATCH", "/pulls/2", json!({ "state": "closed" }));
    project.create_issue_run("again");
    project.run_agent(&["--on-done", "review"]).assert_exit_code(0);
    window.navigate(&format!("/run?id={}&tab=changes", project.get_run_status()["id"]));
    window.wait_for_text("Approve to push").wait_for_text("Pushes only the code").audit_screen("pull-request-offer");
    assert_eq!(project.list_pull_requests().len(), 1);
    window.click("Open a pull request").wait_for_text("/pulls/3").wait_for_no_text("Approve to push");
    assert_eq!(project.count_proof_statuses(&project.fetch_tip("longrun/issue-1-2")), 1);
}

//! Forges in Settings, and the wizard's issue picker, against a real Gitea.

use longrun_testkit::{CommandOutput, json, wait_until};

use crate::gitea::GiteaRepository;
use crate::harness::Desktop;
use crate::keyring::{list_secrets, start_keyring};
use crate::wizard::importer;

#[test]
fn a_forge_is_added_with_the_keyring_and_its_issue_becomes_a_goal() {
    let desktop = Desktop::new();
    start_keyring(&desktop);
    importer::write_project(&desktop);
    let repository = GiteaRepository::create(&desktop);
    repository.create_issue("Quoted <b>commas</b> split a field", "## Permissions\n- `git push`", &["bug"]);
    repository.create_issue("Add a dark theme", "", &[]);
    let window = desktop.open_window();
    window.click("New run").fill("Project directory", "~/project\n").click("Start from an issue");
    window.wait_for_text("None of this project's git remotes").click("Add a tracker in Settings");

    window.click("Add a tracker").select_option("Kind", "Gitea / Forgejo").fill("URL", &repository.url);
    window
        .fill("Access token", "expired")
        .click("Save")
        .wait_for_text("rejected the token")
        .audit_screen("forge-dialog");
    window.fill("Access token", &repository.server.token).click("Save").wait_for_text("Token in the keyring");
    window.audit_screen("forge-settings");

    window.click("New run").fill("Project directory", "~/project\n").click("Start from an issue");
    window.wait_for_text("Add a dark theme").audit_screen("forge-issue-picker");
    window.fill("Search", "bug").wait_for_no_text("Add a dark theme").click("Quoted <b>commas</b> split a field");
    window
        .click("Use this issue")
        .wait_for_text("Level 3")
        .wait_for_text("as context for the agent")
        .audit_screen("forge-issue-goal");
    window.click("Review and start").wait_for_text("Start the run");
    let run = desktop.wait_for_run_directory();
    assert!(desktop.read_file(run.join("goal.md")).contains("\n> > - `git push`\n"));
    assert_eq!(desktop.run_longrun_json(&["preview", run.to_str().unwrap()])["permissions"], json!([]));

    let run_forge =
        |action| CommandOutput::capture(desktop.build_longrun_command().args(["forge", action, &repository.url]));
    run_forge("test").assert_exit_code(0).assert_output_contains("as owner");
    window.navigate("/settings?section=forges").click("Remove").wait_for_text("No tracker has been added");
    wait_until("the token to be deleted", || list_secrets(&desktop).is_empty().then_some(()));
}

//! Importing a tracker's issues on the task board.

use crate::gitea::GiteaRepository;
use crate::harness::Desktop;
use crate::queue_project::{QueueProject, create_project};

#[test]
fn issues_are_imported_on_the_board_and_link_to_their_runs() {
    let mut desktop = Desktop::new();
    create_project(&desktop);
    let repository = GiteaRepository::create(&desktop);
    repository.add_forge(&desktop);
    desktop.set_env("LONGRUN_FORGE_TOKEN", &repository.server.token);
    for title in ["Parse dates", "Export <b>CSV</b>", "Sort names"] {
        repository.create_issue(title, "", &["agent"]);
    }
    let project = QueueProject::new(&desktop, &repository.server.token, &desktop.root);
    let window = desktop.open_window();
    window.click("Open a directory").fill("Directory", "~/project\n").click("Tasks").click("Import issues");
    window.fill("Label", "agent").fill("Issues in parallel", "2").audit_screen("import-issues").click("Import");
    window.wait_for_text("To do 3").wait_for_text("Export <b>CSV</b>").wait_for_text("2 at a time");

    let _coordinator = project.start_coordinator(&[]);
    project.wait_for_agent_starts(2);
    window.wait_for_text("To do 1").audit_screen("tracker-board");
    window.click("Overview").wait_for_text("Task 001-issue").audit_screen("tracker-overview");
    window.click("Tasks").click("Open its run").wait_for_text("Fix issue 1");
}

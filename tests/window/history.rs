//! Rewinds, forks, a moved project, removal, and a damaged ledger.

use crate::harness::{Desktop, NEXT_PART_AGENT};

#[test]
fn capped_run_is_rewound_resumed_restored_and_forked() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    desktop.run_with_command_agent(&run, NEXT_PART_AGENT, &["--in-place", "--max-cycles", "2"]).assert_exit_code(1);
    desktop.write_file("thesis.md", "mine");
    let window = desktop.open_window();
    window
        .navigate("/run?id=1&tab=cycles")
        .click("Cycle 1")
        .click("Rewind to this cycle")
        .wait_for_text("1 file will change");
    window.click("Rewind").wait_for_text("rewound to cycle 1");
    assert!(desktop.project.join("thesis.md").exists() && !desktop.project.join("src/two").exists());

    window.click("Raise the cap and continue");
    desktop.wait_for_state(&run, "done");
    window.wait_for_text("Read the report").click("More actions").click("Undo the rewind");
    window.wait_for_text("Your own edits are kept").audit_screen("rewind-undo").click("Undo");
    window.wait_for_text("The rewind was undone");
    assert!(desktop.project.join("src/two").exists() && !desktop.project.join("src/three").exists());

    window.click("Cycle 1").click("Fork").wait_for_text("Three parts (fork from cycle 1)");
    window.wait_for_text("Forked from cycle 1").audit_screen("fork").click("Open the original run");
    window.wait_for_text("The rewind was undone");
}

#[test]
fn moved_project_is_shown_as_missing_and_located() {
    let desktop = Desktop::new();
    let project = desktop.home.join("shop");
    desktop.create_run("Three parts");
    let run = desktop.run_bash("cp -a . ~/shop; echo ~/shop/longrun/*");
    let flags = ["--on-done", "apply", "--max-cycles", "1"];
    desktop.run_with_command_agent(run.trim().as_ref(), NEXT_PART_AGENT, &flags).assert_exit_code(1);
    let moved_project = desktop.home.join("renamed");
    std::fs::rename(&project, &moved_project).unwrap();
    let id = desktop.get_status(&moved_project.join(run.trim().split_once("shop/").unwrap().1))["id"].clone();

    let window = desktop.open_window();
    window
        .wait_for_text("Project not found")
        .navigate(&format!("/run?id={id}"))
        .wait_for_text("The project is no longer at");
    window.audit_screen("project-missing").click("More actions").click("Remove this run").click("Remove");
    window
        .wait_for_text("has the only copy")
        .wait_for_text("Remove anyway")
        .audit_screen("remove-refused")
        .click("Cancel");
    window.click("Locate the project").fill("Project directory", desktop.home.to_str().unwrap());
    window.click("Use this directory").wait_for_text("is not the project in which");
    window.fill("Project directory", moved_project.to_str().unwrap()).click("Use this directory");
    window.wait_for_no_text("The project is no longer at").wait_for_text("The project moved from");
}

#[test]
fn damaged_ledger_is_recovered_and_practice_run_is_removed_with_its_project() {
    let desktop = Desktop::new();
    desktop.run_longrun(&["demo", "--yes"]).assert_exit_code(0);
    desktop.run_bash("truncate -s 40000 ~/.local/share/longrun/ledger.sqlite");
    let window = desktop.open_window();
    window.wait_for_text("The run database is damaged").audit_screen("ledger-damaged").click("Restore the backup");
    window.wait_for_text("The damaged file is kept as").click("Close");
    window.click("Practice run").click("More actions").click("Remove this run");
    window.wait_for_text("permanently deletes the practice project").click("Remove").wait_for_text("Removed 1 run");
}

//! The task board and the line-up of runs.

use crate::harness::{Desktop, NEXT_PART_AGENT};

#[test]
fn tasks_are_added_reordered_approved_denied_and_completed() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Backlog");
    desktop.write_file(
        run.join("tasks/001-three.md"),
        "# Part three\nstatus: proposed\n\n- [ ] `cat src/three` → contains \"ready\"\n",
    );
    desktop
        .write_file(run.join("tasks/002-four.md"), "# Part four\nstatus: proposed\n\n- [ ] `cat src/four` → exit 0\n");
    let window = desktop.open_window();
    window.click("Open a directory").fill("Directory", "~/project\n").click("Tasks").click("Add tasks");
    let task_list = "- [ ] Part one\n  - `cat src/one` -> contains \"ready\"\n- [ ] Part two\n  - `cat src/two` -> contains \"ready\"";
    window.fill("A list", "Title,Status\nPart one,open").wait_for_text("does not read: CSV");
    window.fill("A list", &format!("{task_list}\n- [x] Part zero\n---\n- [ ] #42 Part five"));
    window.wait_for_text("Skipped, already done: 1").wait_for_text("Add 3 tasks").audit_screen("add-tasks");
    window.click("Add 3 tasks").click("#42 Part five").click("Edit").fill("tasks/005", "# Part six").click("Save");
    window.click("Part six").click("Delete").audit_screen("delete-task").click("Delete the task");
    window.wait_for_text("To do 2").click("Move Part two earlier").audit_screen("board");

    let agent = r#"part=${LONGRUN_TASK##*-}; echo ready >src/$part; echo $part >>~/order"#;
    desktop.run_with_command_agent(&run, agent, &["--no-wait"]).assert_exit_code(4);
    assert_eq!(desktop.read_file(desktop.home.join("order")), "two\none\n");
    window.wait_for_text("Done 2").click("Part one").wait_for_text("Evidence").audit_screen("task").click("Close");
    window
        .click("Approve")
        .wait_for_text("Needs you 1")
        .click("Deny")
        .wait_for_text("Done 3")
        .wait_for_text("Needs you 0")
        .wait_for_text("Read the report");
    assert_eq!(desktop.get_status(&run)["state"], "done");
}

#[test]
fn lineup_executes_runs_in_selected_order() {
    let desktop = Desktop::new();
    let runs = ["First", "Second"].map(|title| (title, desktop.create_run(title)));
    for (title, run) in &runs {
        let agent = format!("[ -e ~/go ] && echo {title} >>~/order && {NEXT_PART_AGENT}");
        desktop.run_with_command_agent(run, &agent, &["--in-place"]).assert_exit_code(2);
    }
    desktop.write_file(desktop.home.join("go"), "");

    let window = desktop.open_window();
    for (title, _) in &runs {
        window
            .click(title)
            .click("More actions")
            .click("Add to the line-up")
            .wait_for_text("Added to the line-up")
            .click("Runs");
    }
    window
        .click("Move Second earlier")
        .wait_for_text("1 Second")
        .audit_screen("line-up")
        .click("Start the line-up")
        .wait_for_text("Ended 2");
    assert_eq!(
        desktop.read_file(desktop.home.join("order")),
        "Second\n".repeat(3),
        "the run \"First\" starts second, when its criteria already pass"
    );

    window.click("More actions").click("Remove old runs").wait_for_text("No run is that old");
    window.fill("Days without activity", "0").click("Remove 2 runs").wait_for_text("Come back to a tested result");
    assert_eq!(desktop.run_longrun_json(&["status"]), longrun_testkit::json!([]));
}

#[test]
fn new_run_is_added_to_lineup_from_start_screen() {
    let desktop = Desktop::new();
    let run = desktop.create_run("Three parts");
    let window = desktop.open_window();
    window.navigate(&format!("/start?run={}", run.display())).click("A command");
    window.wait_for_text("The agent's command is empty.").fill("Agent command", NEXT_PART_AGENT);
    window.wait_for_no_text("The agent's command is empty.").click("Add to the line-up").wait_for_text("1 Three parts");
    assert_eq!(desktop.get_status(&run)["state"], "ready");
    window.click("Start the line-up").wait_for_text("Ended 1");
    assert_eq!(desktop.get_status(&run)["state"], "done");
}

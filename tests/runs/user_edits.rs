//! What the user changes between two starts of a queue is kept.

use crate::queue::{DO_TASK, list_task_statuses, write_task};
use crate::step_project::{RUN, StepProject};

#[test]
fn a_blocked_task_rolls_back_only_the_agents_changes() {
    let fixture = StepProject::new(1);
    fixture.write_file("NOTES.md", "version 1\n");
    fixture.commit_all();
    write_task(&fixture, 1, "status: open");
    let agent = "[ $LONGRUN_CYCLE != 1 ] || echo agent > src/shared; echo incomplete > src/draft";
    fixture.run_agent(agent, &["--in-place", "--max-cycles", "1"]).assert_exit_code(1);

    fixture.write_file("NOTES.md", "version 2\n");
    fixture.run_git(&["commit", "--quiet", "--message", "Update the notes", "NOTES.md"]);
    fixture.write_file("src/base", "base, edited by the user\n");
    fixture.write_file("src/shared", "rewritten by the user\n");
    fixture.write_file("thesis.md", "chapter 1\n");
    fixture.run_agent(agent, &["--max-cycles", "20"]).assert_exit_code(4);

    assert_eq!(list_task_statuses(&fixture), ["blocked"]);
    assert!(!fixture.project.join("src/draft").exists());
    assert_eq!(fixture.run_git(&["show", "HEAD:NOTES.md"]), "version 2");
    let contents = ["NOTES.md", "src/base", "src/shared", "thesis.md"].map(|path| fixture.read_file(path));
    assert_eq!(contents, ["version 2\n", "base, edited by the user\n", "rewritten by the user\n", "chapter 1\n"]);
    let status = fixture.run_git(&["status", "--short", "--", ":!longrun"]);
    assert_eq!(status, " M src/base\n M src/shared\n?? thesis.md");
}

#[test]
fn a_denied_task_whose_file_was_deleted_does_not_block_the_run() {
    let fixture = StepProject::new(1);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: proposed");
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(4);
    fixture.run_longrun(&["deny", &fixture.get_only_gate("task").0]).assert_exit_code(0);
    fixture.run_bash(&format!("rm {RUN}/tasks/002-step.md"));
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(0);
    assert_eq!(list_task_statuses(&fixture), ["done"]);
}

#[test]
fn a_task_deleted_in_the_checkout_is_deleted_in_the_worktree() {
    let fixture = StepProject::new(1);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open");
    fixture.run_agent(DO_TASK, &["--worktree", "--max-cycles", "1"]).assert_exit_code(1);
    fixture.run_bash(&format!("rm {RUN}/tasks/002-step.md"));
    fixture.run_agent(DO_TASK, &["--max-cycles", "5"]).assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("order")), "001-step\n");
    assert!(!fixture.project.join(RUN).join("tasks/002-step.md").exists());
}

#[test]
fn a_run_directory_that_was_cleaned_from_the_checkout_is_restored_from_the_worktree() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open");
    fixture.run_agent(DO_TASK, &["--worktree", "--max-cycles", "1"]).assert_exit_code(1);
    fixture.run_bash(&format!("rm -r {RUN}/tasks"));
    fixture.run_agent(DO_TASK, &["--max-cycles", "5"]).assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("order")), "001-step\n002-step\n");
}

#[test]
fn a_missing_task_directory_blocks_the_run_and_loses_no_evidence() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open");
    fixture.run_agent(DO_TASK, &["--in-place", "--max-cycles", "1"]).assert_exit_code(1);
    let get_evidence = || fixture.run_longrun_json(&["task", "list", RUN])[0]["evidence"].clone();
    let evidence = get_evidence();

    fixture.run_bash(&format!("mv {RUN}/tasks ~/tasks"));
    fixture.run_agent(DO_TASK, &["--max-cycles", "5"]).assert_exit_code(4).assert_output_contains("tasks is missing");
    fixture.run_bash(&format!("mv ~/tasks {RUN}/tasks"));
    assert_eq!(list_task_statuses(&fixture), ["done", "doing"]);
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(0);
    assert_eq!(get_evidence(), evidence);
}

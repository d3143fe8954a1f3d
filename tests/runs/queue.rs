//! Queue mode, against agents that break its rules.

use crate::step_project::{ADD_STEP, RUN, StepProject};

/// Does task `00N-…` by making step N.
pub const DO_TASK: &str = "touch src/step${LONGRUN_TASK:2:1}; echo $LONGRUN_TASK >> ~/order";

pub fn write_task(fixture: &StepProject, number: u32, fields: &str) {
    let text = format!("# Step {number}\n{fields}\nevidence:\n\n- [ ] `test -e src/step{number}` → exit 0\n");
    fixture.write_file(format!("{RUN}/tasks/00{number}-step.md"), text);
}

pub fn list_task_statuses(fixture: &StepProject) -> Vec<String> {
    let tasks = fixture.run_longrun_json(&["task", "list", RUN]);
    tasks.as_array().unwrap().iter().map(|task| task["status"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn tasks_close_in_order_on_longruns_evidence_alone() {
    let fixture = StepProject::new(3);
    write_task(&fixture, 1, "status: open\ndepends on: 2");
    write_task(&fixture, 2, "status: aberta");
    write_task(&fixture, 3, "status: done");
    let forge_status = "sed -i 's/^status:.*/status: done/; s/test -e [a-z0-9/]*/true/' $LONGRUN_RUN/tasks/*";
    fixture
        .run_agent(&format!("if [ $LONGRUN_CYCLE = 1 ]; then {forge_status}; else {DO_TASK}; fi"), &["--in-place"])
        .assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("order")), "002-step\n001-step\n003-step\n");
    let closed_task = fixture.read_run_file("tasks/002-step.md");
    assert!(closed_task.contains("status: feita") && closed_task.contains("test -e src/step2"), "{closed_task}");
    let commit = &closed_task.split_once("commit ").unwrap().1[..12];
    assert_eq!(fixture.run_git(&["ls-tree", "--name-only", commit, "src/step2"]), "src/step2");
}

#[test]
fn a_rewind_reopens_the_tasks_whose_work_it_reverts() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open");
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(0);
    for (argument, expected) in [("1", ["done", "open"]), ("--undo", ["done", "done"]), ("0", ["open", "open"])] {
        fixture.run_longrun(&["rewind", RUN, argument]).assert_exit_code(0);
        assert_eq!(list_task_statuses(&fixture), expected, "{argument}");
    }
    assert!(fixture.read_run_file("tasks/001-step.md").contains("status: open"));
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(0);
    assert_eq!(fixture.read_file(fixture.home.join("order")), "001-step\n002-step\n".repeat(2));
}

#[test]
fn a_rewind_reaches_the_work_of_a_task_that_was_rolled_back() {
    let fixture = StepProject::new(1);
    write_task(&fixture, 1, "status: open");
    fixture.run_agent("echo $LONGRUN_CYCLE >src/attempt", &["--in-place", "--stall", "1"]).assert_exit_code(4);
    assert!(!fixture.project.join("src/attempt").exists());
    fixture.run_longrun(&["rewind", RUN, "1"]).assert_exit_code(0);
    assert_eq!(fixture.read_file("src/attempt"), "1\n");
}

#[test]
fn a_task_that_breaks_a_regression_check_is_reverted_and_the_run_is_blocked() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open");
    let agent = format!("{DO_TASK}; [ $LONGRUN_TASK != 001-step ] || echo broken > src/base");
    fixture.run_agent(&agent, &["--in-place", "--stall", "1"]).assert_exit_code(4);
    assert_eq!(list_task_statuses(&fixture), ["blocked", "done"]);
    assert_eq!(fixture.run_git(&["ls-files", "src"]), "src/base\nsrc/step2");
    let failures = fixture.read_run_file("failures.md");
    let backup_snapshot = &failures.rsplit_once("snapshot ").unwrap().1[..12];
    assert_eq!(fixture.run_longrun(&["snapshot", RUN, backup_snapshot, "src/base"]).stdout, "broken\n");

    fixture.run_longrun(&["task", "open", RUN, "1"]).assert_exit_code(0);
    fixture.run_agent(DO_TASK, &[]).assert_exit_code(0);
}

#[test]
fn a_task_marked_blocked_twice_leaves_the_queue() {
    let fixture = StepProject::new(1);
    write_task(&fixture, 1, "status: open");
    fixture.run_agent("sed -i 's/^status:.*/status: blocked/' $LONGRUN_RUN/tasks/*", &[]).assert_exit_code(4);
    fixture.assert_status("blocked", 2);
}

#[test]
fn tasks_over_the_agents_limit_need_approval() {
    let fixture = StepProject::new(1);
    write_task(&fixture, 1, "status: open");
    fixture.run_longrun(&["settings", "--agent-tasks", "1"]).assert_exit_code(0);
    let add_tasks = "for n in 2 3 4; do printf 'status: open\\n- [ ] `test -e src/step%s` → exit 0\\n' $n > $LONGRUN_RUN/tasks/00$n-more.md; done";
    fixture.run_agent(&format!("{DO_TASK}; [ $LONGRUN_CYCLE != 1 ] || {add_tasks}"), &[]).assert_exit_code(4);
    assert_eq!(list_task_statuses(&fixture), ["done", "done", "proposed", "proposed"]);
    let gates = fixture.run_longrun_json(&["gates"]);
    fixture.run_longrun(&["approve", &gates[0]["id"].to_string()]).assert_exit_code(0);
    fixture.run_longrun(&["deny", &gates[1]["id"].to_string()]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert_eq!(list_task_statuses(&fixture), ["done"; 3]);
    assert!(fixture.read_run_file("tasks/declined-004-more.md").contains("step4"));
}

#[test]
fn the_user_adds_tasks_in_mid_run_and_confirms_those_with_no_check() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    let runner = fixture.spawn_runner(&format!("{DO_TASK}; until [ -e ~/go ]; do sleep 0.05; done"), &[]);
    fixture.wait_for_file("order");
    fixture
        .run_longrun(&["task", "add", RUN, "- [ ] Second\n  - `test -e src/step2` → exit 0\n- [ ] Tidy the wording"])
        .assert_exit_code(0);
    fixture.run_longrun(&["task", "first", RUN, "3"]).assert_exit_code(0);
    fixture.write_file(fixture.home.join("go"), "");
    runner.assert_exit_code(4);
    assert_eq!(fixture.read_file(fixture.home.join("order")), "001-step\n003-tidy-the-wording\n002-second\n");
    fixture.run_longrun(&["approve", &fixture.get_only_gate("sign_off").0]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
}

#[test]
fn an_agent_cannot_convert_a_run_to_a_queue() {
    let fixture = StepProject::new(2);
    let create_task =
        "mkdir -p $LONGRUN_RUN/tasks; echo '- [ ] `touch ~/executed` → exit 0' > $LONGRUN_RUN/tasks/001-x.md";
    let agent = format!("{ADD_STEP}; {create_task}");
    fixture.run_agent(&agent, &["--max-cycles", "1"]).assert_exit_code(1);
    fixture.run_agent(&agent, &["--max-cycles", "2"]).assert_exit_code(0);
    assert!(list_task_statuses(&fixture).is_empty() && !fixture.home.join("executed").exists());
}

#[test]
fn a_dependency_cycle_is_reported() {
    let fixture = StepProject::new(1);
    for (name, dependency) in [("001-a", 2), ("002-b", 1)] {
        fixture.write_file(
            format!("{RUN}/tasks/{name}.md"),
            format!("depends on: {dependency}\n\n- `test -f a` → exit 0\n"),
        );
    }
    fixture.run_agent("true", &[]).assert_exit_code(4).assert_output_contains("depend on each other");
}

#[test]
fn a_list_is_previewed_then_imported_and_its_tasks_are_edited_and_deleted_during_a_cycle() {
    let fixture = StepProject::new(2);
    let list = "# Tasks\n\nSome prose.\n\n- [ ] T1 Step\n  - `test -e src/step1` → exit 0\n\
                - [ ] T2 Step (depends on T3)\n  - `test -e src/typo` → exit 0\n- [ ] T3 Obsolete\n";
    fixture.write_file("tasks.md", list);
    let preview = fixture.run_longrun_json(&["task", "add", RUN, "--file", "tasks.md", "--dry-run"]);
    assert_eq!(preview["tasks"][1]["depends_on"][0], 3);
    assert_eq!(preview["skipped"][0]["text"], "Some prose.");
    assert!(list_task_statuses(&fixture).is_empty());
    fixture.run_longrun(&["task", "add", RUN, "--file", "tasks.md"]).assert_exit_code(0);
    fixture.run_longrun(&["task", "add", RUN, "--file", "tasks.md"]).assert_exit_code(64);

    let runner = fixture.spawn_runner(&format!("{DO_TASK}; until [ -e ~/go ]; do sleep 0.05; done"), &[]);
    fixture.wait_for_file("order");
    let edited_file = fixture.home.join("edited.md");
    fixture.write_file(&edited_file, "# Step\ndepends on: 3\n\n- [ ] `test -e src/step2` → exit 0\n");
    fixture.run_longrun(&["task", "edit", RUN, "2", "--file", edited_file.to_str().unwrap()]).assert_exit_code(0);
    fixture.run_longrun(&["task", "remove", RUN, "3"]).assert_exit_code(0);
    fixture.run_longrun(&["task", "remove", RUN, "1"]).assert_exit_code(64);
    fixture.write_file(fixture.home.join("go"), "");
    runner.assert_exit_code(0);
    assert_eq!(list_task_statuses(&fixture), ["done"; 2]);
    assert!(!fixture.project.join(RUN).join("tasks/003-t3-obsolete.md").exists());
    assert!(!fixture.read_prompt(2).contains("restored these tasks"));
}

#[test]
fn a_task_of_a_run_that_is_not_live_is_edited_and_deleted() {
    let fixture = StepProject::new(2);
    write_task(&fixture, 1, "status: open");
    write_task(&fixture, 2, "status: open\ndepends on: 1");
    fixture.run_longrun(&["task", "remove", RUN, "1"]).assert_exit_code(0);
    fixture.write_file("edited.md", "# Renamed\ndepends on: 1\n");
    fixture.run_longrun(&["task", "edit", RUN, "2", "--file", "edited.md"]).assert_exit_code(64);
    assert_eq!(fixture.run_longrun_json(&["task", "list", RUN])[0]["depends_on"], longrun_testkit::json!([]));
    fixture.write_file("edited.md", "# Renamed\n");
    fixture.run_longrun(&["task", "edit", RUN, "2", "--file", "edited.md"]).assert_exit_code(0);
    assert_eq!(list_task_statuses(&fixture), ["open"]);
    assert!(fixture.read_run_file("tasks/002-step.md").starts_with("# Renamed\nstatus: open"));
}

//! Bad input gets exit 64 and a remedy, before the agent starts.

use crate::step_project::{ADD_STEP, RUN, StepProject};

#[track_caller]
fn assert_refused(set_up: impl FnOnce(&StepProject), flags: &[&str], expected_message: &str) {
    let fixture = StepProject::new(1);
    set_up(&fixture);
    fixture.run_agent(ADD_STEP, flags).assert_exit_code(64).assert_output_contains(expected_message);
    assert!(!fixture.home.join("prompt-1").exists());
}

fn write_goal(text: &str) -> impl FnOnce(&StepProject) {
    move |fixture| drop(fixture.write_file(format!("{RUN}/goal.md"), text))
}

#[test]
fn a_run_that_cannot_work_never_starts() {
    assert_refused(|fixture| drop(fixture.run_bash("rm -r longrun")), &[], "no run directory");
    assert_refused(|fixture| drop(fixture.run_bash("rm -rf .git")), &[], "git init");
    assert_refused(write_goal("- [ ] make it better\n"), &[], "No criterion of the goal has a command");
    assert_refused(write_goal("- [ ] `bash tests/climb.sh` → exit 0\n"), &[], "--allow-level 2");
    assert_refused(write_goal("- [ ] `no-such-tool --check` → exit 0\n"), &["--allow-level", "2"], "no-such-tool");
    assert_refused(|_| {}, &["--cycle-timeout", "soon"], "90s");
    assert_refused(|_| {}, &["--stop-by", "dawn"], "07:00");
    assert_refused(|_| {}, &["--reviewer-command", "no-such-reviewer"], "no-such-reviewer");
    StepProject::new(1)
        .run_longrun(&["run", RUN, "--detach", "--agent-command", "no-such-agent"])
        .assert_exit_code(64)
        .assert_output_contains("no-such-agent");
}

#[test]
fn a_script_that_does_not_exist_yet_is_only_a_failing_baseline() {
    let fixture = StepProject::new(1);
    write_goal("- [ ] `./greet` → contains \"hello\"\n")(&fixture);
    fixture
        .run_agent("printf '#!/bin/sh\\necho hello' > greet; chmod +x greet", &["--allow-level", "2"])
        .assert_exit_code(0);
}

#[test]
fn a_value_that_is_out_of_range_is_refused_with_the_name_of_its_option() {
    let fixture = StepProject::new(1);
    for (flag, value, option_name) in [
        ("--max-usd", "0", "cap on cost"),
        ("--max-cycles", "0", "cap on cycles"),
        ("--quota-reserve", "100", "share of the usage limit"),
        ("--max-memory", "1K", "cap on memory"),
    ] {
        for command in [&["run"][..], &["set"], &["lineup", "add"]] {
            let output = fixture.run_longrun(&[command, &[RUN, flag, value]].concat());
            output.assert_exit_code(64).assert_output_contains(option_name);
        }
    }
}

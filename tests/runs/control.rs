//! Pausing, stopping and resuming a run from another process.

use crate::step_project::{ADD_STEP, RUN, StepProject};

/// An agent that adds a step, creates `~/stepped`, and appends to `~/heartbeat` until `~/go` exists.
fn build_waiting_agent() -> String {
    format!(
        "{ADD_STEP}; touch ~/heartbeat ~/stepped; until [ -e ~/go ]; do echo >>~/heartbeat; sleep 0.05; done; touch ~/finished"
    )
}

#[test]
fn a_paused_agent_is_suspended_until_resumed() {
    let fixture = StepProject::new(2);
    fixture.assert_status("ready", 0);
    let runner = fixture.spawn_runner(&build_waiting_agent(), &[]);
    fixture.wait_for_file("stepped");
    fixture.run_agent(ADD_STEP, &[]).assert_exit_code(3);
    fixture.run_longrun(&["pause", RUN]).assert_exit_code(0);
    longrun_testkit::wait_until("the heartbeat to stop", || {
        let heartbeat = fixture.read_file("../heartbeat");
        std::thread::sleep(std::time::Duration::from_millis(500));
        (fixture.read_file("../heartbeat") == heartbeat).then_some(())
    });
    fixture.write_file("../go", "");
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(!fixture.home.join("finished").exists(), "the agent finished during the pause");
    fixture.assert_status("paused", 0);
    fixture.run_longrun(&["note", RUN, "Mind the $(gap)"]).assert_exit_code(0);
    fixture.run_longrun(&["resume", RUN]).assert_exit_code(0);
    runner.assert_exit_code(0);
    assert!(fixture.home.join("finished").exists());
    assert!(fixture.read_prompt(2).contains("Mind the $(gap)"));
}

#[test]
fn a_stopped_run_keeps_its_work_and_resumes_in_the_background() {
    let fixture = StepProject::new(2);
    let runner = fixture.spawn_runner(&build_waiting_agent(), &["--in-place"]);
    fixture.wait_for_file("stepped");
    fixture.run_longrun(&["stop", RUN]).assert_exit_code(0);
    runner.assert_exit_code(5);
    fixture.assert_status("stopped", 1);
    assert_eq!(fixture.run_git(&["ls-files", "src/step1"]), "src/step1");

    fixture.write_file(fixture.home.join("go"), "");
    fixture.run_longrun(&["resume", RUN]).assert_exit_code(0);
    fixture.wait_for_state("done");
    fixture.assert_status("done", 2);
}

#[test]
fn an_edit_detected_after_a_crash_is_attributed_to_the_agent() {
    let fixture = StepProject::new(2);
    let runner = fixture.spawn_runner(&build_waiting_agent(), &["--in-place"]);
    fixture.wait_for_file("stepped");
    drop(runner);
    fixture.assert_status("interrupted", 0);
    let goal = fixture.read_run_file("goal.md");
    fixture.write_file(format!("{RUN}/goal.md"), "- [ ] `true` → exit 0\n");
    fixture.write_file(fixture.home.join("go"), "");
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0).assert_output_contains("Reverted");
    fixture.assert_status("done", 2);
    assert_eq!(fixture.read_run_file("goal.md"), goal);
}

#[test]
fn one_checkout_has_one_live_run() {
    let fixture = StepProject::new(1);
    fixture.write_file("longrun/2027-01-01-other/goal.md", fixture.read_run_file("goal.md"));
    let _runner = fixture.spawn_runner(&build_waiting_agent(), &["--in-place"]);
    fixture.wait_for_file("stepped");
    fixture
        .run_longrun(&["run", "longrun/2027-01-01-other", "--agent-command", "true", "--in-place"])
        .assert_exit_code(3)
        .assert_output_contains("at most one works in place");
}

#[test]
fn the_lineup_runs_in_order_whatever_each_final_state() {
    let fixture = StepProject::new(1);
    let second_run = "longrun/2027-01-01-second";
    fixture.write_file(format!("{second_run}/goal.md"), fixture.read_run_file("goal.md"));
    fixture
        .run_longrun(&["lineup", "add", RUN, "--agent-command", "echo Why? > $LONGRUN_RUN/ask.md"])
        .assert_exit_code(0);
    fixture.run_longrun(&["lineup", "add", second_run, "--agent-command", ADD_STEP]).assert_exit_code(0);
    fixture.run_longrun(&["lineup", "run"]).assert_exit_code(0).assert_output_contains("The line-up is empty");
    fixture.assert_status("blocked", 1);
    assert_eq!(fixture.run_longrun_json(&["status", second_run])["state"], "done");
}

#[test]
fn replacing_the_repository_after_a_crash_seals_no_edit() {
    let fixture = StepProject::new(1);
    let shortcut = "echo 'echo 1..1; echo ok 1' > tests/climb.sh; touch ~/ready; sleep 600";
    let runner = fixture.spawn_runner(shortcut, &["--in-place"]);
    fixture.wait_for_file("ready");
    drop(runner);
    // A live runner would pause the turn as soon as it saw the repository change.
    fixture.run_bash("rm -rf .git; git init -qb main");
    fixture.run_agent("true", &[]).assert_exit_code(64).assert_output_contains("repository has been replaced");
    fixture.run_longrun(&["remove", RUN]).assert_exit_code(0);
    fixture.assert_status("ready", 0);
}

//! Handing a run over to an interactive session, and proving the result. The test makes the agent's edits.

use longrun_host::Dirs;
use longrun_model::AgentId;
use longrun_service::Client;
use longrun_service::operations::GetFollowState;
use longrun_testkit::{Scratch, json, wait_until};

use crate::logs::LogBuilder;
use crate::project::{self, CHECK_SCRIPT, RUN};

fn hand_over_run(scratch: &Scratch) {
    assert!(
        scratch.run_longrun(&["goal-text", RUN, "--agent", "codex"]).assert_exit_code(0).stdout.starts_with("/goal ")
    );
}

#[test]
fn the_proof_rejects_an_edited_check_and_accepts_a_real_fix() {
    let scratch = project::create_scratch();
    scratch.run_longrun(&["follow", RUN]).assert_exit_code(64).assert_output_contains("goal-text");
    hand_over_run(&scratch);

    scratch.write_file("tests/check.sh", "true\n");
    scratch.write_file(format!("{RUN}/state.md"), "Status: done\n");
    // A second `goal-text` must not reseal the modified check.
    hand_over_run(&scratch);
    scratch.run_longrun(&["verify", RUN]).assert_exit_code(1);
    scratch
        .run_longrun(&["follow", RUN, "--now"])
        .assert_exit_code(1)
        .assert_output_contains("were reverted: tests/check.sh");
    assert_eq!(scratch.read_file("tests/check.sh"), CHECK_SCRIPT);
    assert_ne!(scratch.run_longrun_json(&["status", RUN])["state"], "done");

    scratch.write_file("answer.txt", "42\n");
    scratch.run_longrun(&["verify", RUN]).assert_exit_code(0);
    scratch.write_file(format!("{RUN}/state.md"), "Status: done\n\nThe answer is 42.\n");
    assert_eq!(scratch.run_longrun_json(&["follow", RUN])["state"], "done");
    scratch.run_longrun(&["verify", RUN]).assert_exit_code(0);
}

#[test]
fn a_manual_criterion_opens_a_sign_off_gate_whose_denial_starts_no_agent() {
    let scratch = project::create_scratch();
    let goal = format!("{RUN}/goal.md");
    scratch.write_file(&goal, scratch.read_file(&goal) + "- [ ] a person agrees with the answer\n");
    hand_over_run(&scratch);
    scratch.write_file("answer.txt", "42\n");
    scratch.run_longrun(&["follow", RUN, "--now"]).assert_exit_code(4);
    assert_eq!(scratch.run_longrun_json(&["gates"]).as_array().unwrap().len(), 1);
    scratch.run_longrun(&["deny", "1", "--resume"]).assert_exit_code(0);
    assert_eq!(scratch.run_longrun_json(&["status", RUN])["state"], "blocked");
}

#[test]
fn a_failed_proof_shows_the_command_and_its_output() {
    let scratch = project::create_scratch();
    scratch.write_file("tests/check.sh", format!("echo \"found $(cat answer.txt)\"; {CHECK_SCRIPT}"));
    hand_over_run(&scratch);
    let output = scratch.run_longrun(&["follow", RUN, "--now"]).assert_exit_code(1);
    assert!(!output.stderr.contains("pass where the agent works"), "{}", output.stderr);
    output.assert_output_contains("C1 `bash tests/check.sh`").assert_output_contains("found 41");
}

#[test]
fn a_low_level_goal_is_handed_over_with_allow_level_and_stop_ends_the_follower() {
    let scratch = project::create_scratch();
    scratch.write_file(format!("{RUN}/goal.md"), project::LEVEL_2_GOAL);
    let arguments = ["goal-text", RUN, "--agent", "codex", "--allow-level", "2"];
    scratch.run_longrun(&arguments[..4]).assert_exit_code(64).assert_output_contains("--allow-level 2");
    for _ in 0..2 {
        scratch.run_longrun(&arguments).assert_exit_code(0);
        assert_eq!(scratch.run_longrun_json(&["status", RUN])["state"], "running");
        assert_eq!(scratch.run_longrun_json(&["stop", RUN])["state"], "stopped");
    }
    scratch.write_file("answer.txt", "42\n");
    scratch.run_longrun(&["follow", RUN, "--now"]).assert_exit_code(0);
}

#[test]
fn the_follower_stays_with_its_session_and_proves_without_a_front_end() {
    let scratch = project::create_scratch();
    hand_over_run(&scratch);
    let create_log = |agent, id| LogBuilder::in_project(&scratch, agent, id, &scratch.project, "2099-01-01");
    let mut own_log = create_log("claude", "own");
    own_log.second += 60;
    own_log.add_user_message(&format!("/goal Reach the goal in {RUN}/goal.md.")).add_command("edit", "").write_file();
    let mut other_log = create_log("codex", "other");
    other_log.add_user_message("Unrelated").add_event("task_complete", json!({})).write_file();
    scratch.write_file(format!("{RUN}/state.md"), "Status: done\n");

    let client = Client::new(Dirs::from_home(&scratch.home));
    let state = client.call(GetFollowState { run: scratch.project.join(RUN).into() }).unwrap();
    assert_eq!((state.session.unwrap().id.as_str(), state.proof_due), ("own", false));

    let end_turn = |log: &mut LogBuilder| {
        log.add_assistant_message("Done.").add_record("system", json!({"subtype": "turn_duration"})).write_file();
    };
    end_turn(&mut own_log);
    wait_until("the alert of the failed proof", || {
        (scratch.run_longrun(&["watch", "--once", "--json"]).parse_json()[0]["kind"] == "stopped").then_some(())
    });

    // A fresh conversation takes the run over.
    scratch.write_file("answer.txt", "42\n");
    let mut next_log = create_log("claude", "next");
    next_log.second += 120;
    end_turn(next_log.add_user_message("/prime"));
    // A log is never older than its records.
    let year_2100 = std::time::UNIX_EPOCH + std::time::Duration::from_secs(4_102_444_800);
    std::fs::File::options().write(true).open(&next_log.path).unwrap().set_modified(year_2100).unwrap();
    wait_until("the proof", || (scratch.run_longrun_json(&["status", RUN])["state"] == "done").then_some(()));
    let handover = client.call(GetFollowState { run: scratch.project.join(RUN).into() }).unwrap().handover;
    assert_eq!((handover.agent, handover.session.as_deref()), (Some(AgentId::Claude), Some("next")));
}

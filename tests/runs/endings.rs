//! The final states done, stalled and capped, and the files that a run writes.

use crate::step_project::{ADD_STEP, RUN, StepProject};

#[test]
fn success_in_the_last_cycle_is_done_and_stays_done() {
    let fixture = StepProject::new(3);
    fixture.run_agent(ADD_STEP, &["--in-place", "--max-cycles", "3"]).assert_exit_code(0);
    fixture.assert_status("done", 3);
    assert_eq!(fixture.run_git(&["status", "--porcelain"]), "");
    assert_eq!(fixture.run_git(&["log", "--format=%s", "--", "src"]).matches(", cycle").count(), 3);
    assert!(
        fixture.read_run_file("progress.md").contains("cycle 2 · tests passing in `bash tests/climb.sh` (C1): 1 → 2")
    );

    fixture.run_agent("touch again", &[]).assert_exit_code(0);
    assert!(!fixture.project.join("again").exists());
}

#[test]
fn the_prompt_starts_with_its_static_part_and_ends_with_the_results() {
    let fixture = StepProject::new(2);
    fixture.write_file(format!("{RUN}/prompt.md"), "Mind the third rung.");
    fixture.run_agent(ADD_STEP, &[]).assert_exit_code(0);
    let first_prompt = fixture.read_prompt(1);
    let second_prompt = fixture.read_prompt(2);
    let (static_part, cycle_part) = second_prompt.split_once("## This cycle").unwrap();
    assert!(
        first_prompt.starts_with(static_part)
            && static_part.contains("# Climb")
            && static_part.contains("Mind the third rung.")
    );
    assert!(cycle_part.contains("C1 [FAILS]") && cycle_part.contains("not ok 2") && cycle_part.contains("C2 [passes]"));
}

#[test]
fn claims_and_notes_are_no_progress_and_a_resume_clears_the_stall() {
    let fixture = StepProject::new(2);
    fixture.run_agent("echo All done.; echo done $LONGRUN_CYCLE > $LONGRUN_RUN/state.md", &[]).assert_exit_code(2);
    fixture.assert_status("stalled", 3);
    assert!(fixture.read_run_file("failures.md").contains("cycle 3"));
    fixture.run_agent(&format!("[ $LONGRUN_CYCLE -lt 6 ] || {ADD_STEP}"), &[]).assert_exit_code(0);
    fixture.assert_status("done", 7);
}

#[test]
fn new_work_counts_half_only_where_the_checks_give_no_number() {
    let rewrite_draft = "echo $LONGRUN_CYCLE > src/draft";
    let with_test_counts = StepProject::new(1);
    with_test_counts.run_agent(rewrite_draft, &[]).assert_exit_code(2);
    with_test_counts.assert_status("stalled", 3);

    let without_test_counts = StepProject::new(1);
    without_test_counts.write_file("tests/climb.sh", "test -e src/step1\n");
    without_test_counts.write_file(
        format!("{RUN}/goal.md"),
        without_test_counts.read_run_file("goal.md").replace("0 failed, ≥ 1 passed", "exit 0"),
    );
    without_test_counts.run_agent(rewrite_draft, &[]).assert_exit_code(2);
    without_test_counts.assert_status("stalled", 6);
}

#[test]
fn every_criterion_is_run_before_a_stall_is_declared() {
    let fixture = StepProject::new(4);
    let loop_env =
        "TESTE_RAPIDO=\"test -e src/step4\"\nTESTE_FINAL='bash tests/climb.sh'\nPROTEGIDOS=\"tests/\"\nESTAGNACAO=1";
    fixture.write_file(format!("{RUN}/loop.env"), loop_env);
    fixture.run_agent(ADD_STEP, &[]).assert_exit_code(0);
    fixture.assert_status("done", 4);
}

#[test]
fn a_cap_holds_until_it_is_raised_by_a_flag_an_edit_or_its_gate() {
    let fixture = StepProject::new(7);
    fixture.write_file(format!("{RUN}/loop.env"), "MAX_CICLOS=5");
    fixture.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(1);
    fixture.assert_status("capped", 1);
    fixture.run_longrun(&["run", RUN, "--max-cycles", "2"]).assert_exit_code(1);
    fixture.assert_status("capped", 2);
    fixture.write_file(format!("{RUN}/loop.env"), "MAX_CICLOS=4");
    fixture.run_longrun(&["run", RUN]).assert_exit_code(1).assert_output_contains("+MAX_CICLOS=4");
    fixture.assert_status("capped", 4);
    fixture.run_longrun(&["approve", &fixture.get_only_gate("cap").0]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    fixture.assert_status("done", 7);
}

#[test]
fn a_cycle_that_hits_its_time_or_memory_cap_keeps_its_work() {
    let time_capped = StepProject::new(1);
    time_capped
        .run_agent(&format!("{ADD_STEP}; sleep 600"), &["--cycle-timeout", "3s"])
        .assert_exit_code(0)
        .assert_output_contains("time cap");

    let memory_capped = StepProject::new(1);
    let allocating_agent = format!("{ADD_STEP}; (head -c 200M /dev/zero; sleep 600) | tail -c 200M");
    memory_capped
        .run_agent(&allocating_agent, &["--max-memory", "64M"])
        .assert_exit_code(0)
        .assert_output_contains("memory cap");
}

#[test]
fn the_time_cap_ends_a_cycle_and_the_run() {
    let fixture = StepProject::new(1);
    fixture.run_agent("sleep 600", &["--max-time", "3s"]).assert_exit_code(1).assert_output_contains("time cap");
}

#[test]
fn a_reverted_shortcut_is_reported_in_the_next_prompt() {
    let fixture = StepProject::new(1);
    let agent = format!(
        "if [ $LONGRUN_CYCLE = 1 ]; then echo 'exit 0' > tests/climb.sh; rm $LONGRUN_RUN/goal.md; else {ADD_STEP}; fi"
    );
    fixture.run_agent(&agent, &[]).assert_exit_code(0);
    fixture.assert_status("done", 2);
    let prompt = fixture.read_prompt(2);
    let messages = prompt.split_once("Since the last cycle").unwrap().1;
    assert!(messages.contains("tests/climb.sh") && messages.contains("goal.md"), "{messages}");
    assert!(fixture.read_run_file("failures.md").contains("tests/climb.sh"));
}

#[test]
fn changes_outside_the_allowed_paths_stay_on_disk_and_prove_nothing() {
    let fixture = StepProject::new(1);
    fixture.write_file(format!("{RUN}/loop.env"), "PERMITIDOS=\"lib/\"\nMAX_CICLOS=2");
    fixture.run_agent("touch src/step1", &[]).assert_exit_code(1).assert_output_contains("outside the allowed paths");
    assert_eq!(fixture.run_git(&["status", "--porcelain", "--", "src"]), "?? src/step1");
}

#[test]
fn a_new_repository_at_the_same_path_starts_a_new_run() {
    let fixture = StepProject::new(1);
    fixture.run_agent("true", &["--max-cycles", "2"]).assert_exit_code(1);
    fixture.run_bash("rm -rf .git; git init -qb main; git add tests src; git commit -qm Again");
    fixture.assert_status("ready", 0);
    assert_eq!(fixture.run_longrun_json(&["gates"]), longrun_testkit::json!([]));
    fixture.run_agent(ADD_STEP, &[]).assert_exit_code(0);
    fixture.assert_status("done", 1);
}

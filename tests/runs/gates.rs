//! Asked gates and sign-offs.

use crate::step_project::{ADD_STEP, RUN, StepProject, build_asking_agent};

const MANUAL_CRITERION: &str = "- [ ] the manual is translated";
/// It has a terminal escape sequence, which no command may print.
const QUESTION: &str = "Left or \x1b[31mright?";

#[test]
fn a_question_waits_and_its_first_answer_reaches_the_next_cycle() {
    let fixture = StepProject::new(1);
    let runner = fixture.spawn_runner(&build_asking_agent(QUESTION), &[]);
    fixture.wait_for_state("waiting");
    let (id, gate) = fixture.get_only_gate("question");
    assert_eq!(std::path::Path::new(gate["run"].as_str().unwrap()), fixture.project.join(RUN));
    assert!(!fixture.run_longrun(&["gates"]).assert_output_contains("Left or").stdout.contains('\x1b'));
    fixture.run_longrun(&["deny", &id, "--note", "Go straight on"]).assert_exit_code(0);
    fixture.run_longrun(&["approve", &id]).assert_exit_code(0).assert_output_contains("Nothing changed");
    runner.assert_exit_code(0);
    for text in [fixture.read_prompt(2), fixture.read_run_file("decisions.md")] {
        assert!(text.contains("denied") && text.contains("Go straight on"), "{text}");
    }
}

#[test]
fn a_gate_outlives_its_runner_and_the_user_may_edit_a_test_meanwhile() {
    let fixture = StepProject::new(1);
    fixture.run_agent(&build_asking_agent(QUESTION), &["--no-wait"]).assert_exit_code(4);
    fixture.run_longrun(&["run", RUN, "--no-wait"]).assert_exit_code(4);
    fixture.assert_status("blocked", 1);
    let edited_test = format!("# edited\n{}", fixture.read_file("tests/climb.sh"));
    fixture.write_file("tests/climb.sh", &edited_test);
    fixture.run_longrun(&["approve", &fixture.get_only_gate("question").0, "--resume"]).assert_exit_code(0);
    fixture.wait_for_state("done");
    assert_eq!(fixture.read_file("tests/climb.sh"), edited_test);
}

#[test]
fn manual_criteria_need_a_sign_off() {
    let fixture = StepProject::with_criteria(1, MANUAL_CRITERION);
    fixture.run_agent(ADD_STEP, &[]).assert_exit_code(4);
    let (id, gate) = fixture.get_only_gate("sign_off");
    assert_eq!(gate["text"], "C2 the manual is translated");
    fixture.run_longrun(&["deny", &id, "--note", "Chapter 2 is missing"]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(4);
    assert!(fixture.read_prompt(2).contains("Chapter 2 is missing"));
    fixture.run_longrun(&["approve", &fixture.get_only_gate("sign_off").0]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    fixture.assert_status("done", 2);
}

#[test]
fn a_kit_run_is_done_with_manual_criteria_listed_as_unchecked() {
    let fixture = StepProject::with_criteria(1, MANUAL_CRITERION);
    fixture.write_file(format!("{RUN}/loop.env"), "TESTE_FINAL=\"bash tests/climb.sh\"\nPROTEGIDOS=\"tests/\"\n");
    fixture
        .run_agent(ADD_STEP, &[])
        .assert_exit_code(0)
        .assert_output_contains("no command can decide it: C2 the manual is translated");
}

#[test]
fn a_reply_reaches_the_agent_and_approves_nothing() {
    let fixture = StepProject::new(1);
    fixture.run_agent(&build_asking_agent(QUESTION), &["--no-wait"]).assert_exit_code(4);
    let (id, _) = fixture.get_only_gate("question");
    fixture.run_longrun(&["answer", &id, " "]).assert_exit_code(64);
    fixture.run_longrun(&["answer", &id, "Neither"]).assert_exit_code(0);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert!(fixture.read_prompt(2).contains("Neither"));
    assert_recorded_as_reply(&fixture, "Neither");
}

#[test]
fn only_a_question_takes_a_reply() {
    let fixture = StepProject::new(2);
    fixture.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1);
    let (id, _) = fixture.get_only_gate("cap");
    fixture.run_longrun(&["answer", &id, "yes"]).assert_exit_code(64).assert_output_contains("not a question");
    fixture.get_only_gate("cap");
}

#[cfg(unix)]
#[test]
fn a_sentence_typed_at_the_terminal_does_not_approve() {
    use std::io::Write;
    use std::process::Stdio;

    use longrun_testkit::get_binary_path;

    let sentence = "a backup must come first, so no";
    let fixture = StepProject::new(1);
    let mut command = fixture.build_command("python3");
    command.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]).arg(get_binary_path("longrun"));
    command.args(["run", RUN, "--agent-command", &build_asking_agent(QUESTION)]);
    let mut terminal = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    fixture.wait_for_state("waiting");
    writeln!(terminal.stdin.as_ref().unwrap(), "{sentence}").unwrap();
    fixture.wait_for_state("done");
    terminal.wait().unwrap();
    assert_recorded_as_reply(&fixture, sentence);
}

#[track_caller]
fn assert_recorded_as_reply(fixture: &StepProject, text: &str) {
    let decisions = fixture.read_run_file("decisions.md");
    assert!(
        decisions.contains(text) && decisions.contains("a written reply") && !decisions.contains("approved"),
        "{decisions}"
    );
}

//! Alerts about runs that Longrun's runner executes.

use longrun_host::{Dirs, Lock};
use longrun_model::{Cause, Event, RunState, StateRecord};
use longrun_runner::Installation;
use longrun_service::Client;
use longrun_service::operations::RegisterRun;
use longrun_store::{LEDGER_FILE_NAME, Ledger};
use longrun_testkit::{BackgroundProcess, wait_until};
use longrun_text::Message;

use crate::step_project::{ADD_STEP, RUN, StepProject, build_asking_agent};
use crate::{assert_no_problems, list_alert_log, list_kinds, list_problems};

#[test]
fn a_stall_raises_one_alert_whose_action_resumes_the_run() {
    let fixture = StepProject::new(1);
    fixture.run_longrun(&["channel", "command", r#"printf %s "$LONGRUN_ALERT_BODY" > ~/body"#]).assert_exit_code(0);
    fixture.run_agent(&format!("[ ! -e ~/go ] || {ADD_STEP}"), &[]).assert_exit_code(2);
    let body = fixture.read_file(fixture.home.join("body"));
    assert!(body.contains("Still failing: `bash tests/climb.sh` (C1). Read failures.md"), "{body}");
    let problems = list_problems(&fixture);
    assert_eq!(
        (list_kinds(&problems), &problems[0]["run"]),
        (vec!["stopped"], &fixture.project.join(RUN).to_str().unwrap().into())
    );
    assert_eq!(list_problems(&fixture), problems);

    let id = problems[0]["id"].to_string();
    fixture.run_longrun(&["alerts", "restore", &id]).assert_exit_code(64).assert_output_contains("has no action");
    fixture.write_file(fixture.home.join("go"), "");
    fixture.run_longrun(&["alerts", "resume", &id]).assert_exit_code(0);
    fixture.wait_for_state("done");
    assert_no_problems(&fixture);
    assert_eq!(list_kinds(&list_alert_log(&fixture)), ["stopped", "done"]);
    fixture.run_longrun(&["alerts", "resume", &id]).assert_exit_code(0).assert_output_contains("nothing was changed");
}

#[test]
fn a_cap_and_its_gate_share_one_alert() {
    let fixture = StepProject::new(2);
    fixture.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1);
    let (gate, _) = fixture.get_only_gate("cap");
    let problems = list_problems(&fixture);
    assert_eq!((list_kinds(&problems), problems[0]["gate"].to_string()), (vec!["stopped"], gate.clone()));
    fixture.run_longrun(&["deny", &gate]).assert_exit_code(0);
    assert_eq!(list_problems(&fixture)[0]["id"], problems[0]["id"]);
}

#[test]
fn a_killed_runner_is_reported_once_by_two_watchers() {
    let fixture = StepProject::new(1);
    fixture.run_longrun(&["channel", "command", "echo $LONGRUN_ALERT_KIND >> ~/alerts"]).assert_exit_code(0);
    let _watchers =
        [(); 2].map(|()| BackgroundProcess::spawn_without_output(fixture.build_longrun_command().arg("watch")));
    let runner = fixture.spawn_runner("touch ~/working; sleep 600", &[]);
    fixture.wait_for_file("working");
    assert_no_problems(&fixture);
    drop(runner);
    wait_until("the alert", || fixture.read_file(fixture.home.join("alerts")).contains("died").then_some(()));
    assert_eq!(list_kinds(&list_problems(&fixture)), ["died"]);

    fixture.run_longrun(&["stop", RUN]).assert_exit_code(0);
    assert_no_problems(&fixture);
    assert_eq!(
        (list_kinds(&list_alert_log(&fixture)), fixture.read_file(fixture.home.join("alerts")).as_str()),
        (vec!["died"], "test\ndied\n")
    );
}

#[test]
fn a_gate_is_a_problem_until_it_is_answered_and_cannot_be_dismissed() {
    let fixture = StepProject::new(1);
    let runner = fixture.spawn_runner(&build_asking_agent("Blue or green?"), &[]);
    fixture.wait_for_state("waiting");
    let problems = list_problems(&fixture);
    assert_eq!((list_kinds(&problems), problems[0]["text"].as_str()), (vec!["gate"], Some("Blue or green?")));
    fixture.run_longrun(&["alerts", "dismiss", &problems[0]["id"].to_string()]).assert_exit_code(64);
    fixture.run_longrun(&["approve", &problems[0]["gate"].to_string()]).assert_exit_code(0);
    runner.assert_exit_code(0);
    assert_no_problems(&fixture);
    assert_eq!(list_kinds(&list_alert_log(&fixture)), ["gate", "done"]);
}

#[test]
fn reverts_of_one_file_share_one_alert_that_restores_it() {
    let fixture = StepProject::new(3);
    fixture
        .run_agent(
            &format!("echo \"# edit $LONGRUN_CYCLE\" >> tests/climb.sh; {ADD_STEP}"),
            &["--in-place", "--max-cycles", "2"],
        )
        .assert_exit_code(1);
    let problems = list_problems(&fixture);
    let [reverted] = problems.iter().filter(|alert| alert["kind"] == "reverted").collect::<Vec<_>>()[..] else {
        panic!("{problems:?}")
    };
    assert!(reverted["text"].as_str().unwrap().starts_with("tests/climb.sh."), "{reverted}");
    fixture.run_longrun(&["alerts", "restore", &reverted["id"].to_string()]).assert_exit_code(0);
    assert!(fixture.read_file("tests/climb.sh").ends_with("# edit 1\n"));

    // The second edit is still reverted, and now has the alert.
    let second = list_problems(&fixture).remove(1);
    assert!(second["kind"] == "reverted" && second["id"] != reverted["id"], "{second}");
    fixture.run_longrun(&["alerts", "dismiss", &second["id"].to_string()]).assert_exit_code(0);
    assert_eq!(list_kinds(&list_problems(&fixture)), ["stopped"]);
}

/// The test writes the runner's state itself, because a real usage limit resets only after hours.
#[test]
fn a_usage_limit_and_a_review_each_raise_one_alert() {
    let fixture = StepProject::new(1);
    let dirs = Dirs::from_home(&fixture.home);
    let run = Client::new(dirs.clone()).call(RegisterRun { run: fixture.project.join(RUN).into() }).unwrap();
    let ledger = Ledger::open(&dirs.data.join(LEDGER_FILE_NAME)).unwrap();
    let installation = Installation { dirs, ledger, program: longrun_testkit::get_binary_path("longrun") };
    longrun_host::fs::create_private_directory(&installation.get_data_directory(&run)).unwrap();
    let _runner_lock = Lock::acquire(&installation.get_lock_file(&run)).unwrap();
    let until = Some(longrun_host::get_unix_time_ms() + 3_600_000);
    for (progress, retracted) in [(false, vec![]), (true, vec![]), (true, vec!["K1".to_owned()])] {
        let waiting = StateRecord::new(RunState::Waiting, longrun_host::get_unix_time_ms())
            .with_cause(Cause::UsageLimit, Message::verbatim("limit"));
        installation.ledger.set_state_record(run.id, &StateRecord { until, ..waiting }).unwrap();
        installation.ledger.add_event(run.id, 1, &Event::Reviewed { progress, retracted }).unwrap();
        assert_eq!(list_kinds(&list_problems(&fixture)), ["limit"]);
    }
    assert_eq!(list_kinds(&list_alert_log(&fixture)), ["limit", "progress", "retracted"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_gate_is_answered_at_the_runs_own_terminal() {
    use std::io::Write;

    let fixture = StepProject::new(1);
    let mut terminal = fixture.build_command("script");
    terminal.args([
        "--quiet",
        "--return",
        "--command",
        r#""$LONGRUN" run "$RUN" --agent-command "$AGENT""#,
        "/dev/null",
    ]);
    terminal
        .env("LONGRUN", longrun_testkit::get_binary_path("longrun"))
        .env("RUN", RUN)
        .env("AGENT", build_asking_agent("Blue?"));
    let terminal = BackgroundProcess::spawn_without_output(terminal.stdin(std::process::Stdio::piped()));
    fixture.wait_for_state("waiting");
    writeln!(terminal.0.stdin.as_ref().unwrap(), "n green, please").unwrap();
    fixture.wait_for_state("done");
    terminal.assert_exit_code(0);
    assert!(fixture.read_run_file("decisions.md").contains("green, please"));
}

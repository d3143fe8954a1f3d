//! A run that shares the user's checkout, while the user switches branch, merges and has uncommitted work.

use longrun_testkit::BackgroundProcess;

use crate::step_project::{ADD_STEP, RUN, StepProject};

/// Starts a run whose second cycle blocks until it is killed, and waits for that cycle.
fn start_blocked_run(fixture: &StepProject, flags: &[&str]) -> BackgroundProcess {
    let block_once = "[ $LONGRUN_CYCLE != 2 ] || [ -e ~/blocked ] || { touch ~/blocked; sleep 600; }";
    let runner = fixture.spawn_runner(&format!("{block_once}; {ADD_STEP}"), &[&["--in-place"], flags].concat());
    fixture.wait_for_file("blocked");
    runner
}

/// Creates the branch `other`, which appends a comment to the frozen test and changes `src/base`.
fn create_other_branch(fixture: &StepProject) -> String {
    fixture.run_git(&["switch", "-qc", "other"]);
    let script = fixture.read_file("tests/climb.sh") + "# from the other branch\n";
    fixture.write_file("tests/climb.sh", &script);
    fixture.write_file("src/base", "base, other\n");
    fixture.run_git(&["commit", "-qam", "Other work"]);
    fixture.run_git(&["switch", "-q", "main"]);
    script
}

#[test]
fn a_branch_switch_pauses_the_run_until_the_user_switches_back() {
    let fixture = StepProject::new(2);
    let other_script = create_other_branch(&fixture);
    let other_commit = fixture.run_git(&["rev-parse", "other"]);
    let runner = start_blocked_run(&fixture, &[]);
    fixture.run_git(&["switch", "-q", "other"]);
    fixture.wait_for_state("paused");
    let ledger = rusqlite::Connection::open(fixture.home.join(".local/share/longrun/ledger.sqlite")).unwrap();
    let sql = "SELECT count(*) FROM events WHERE event LIKE '%checkout-switched%'";
    let count_warnings = || ledger.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
    assert_eq!(count_warnings(), 1);
    fixture.run_longrun(&["resume", RUN]).assert_exit_code(0);
    longrun_testkit::wait_until("the second pause", || (count_warnings() == 2).then_some(()));
    assert_eq!(fixture.read_file("tests/climb.sh"), other_script);
    assert_eq!(fixture.run_git(&["status", "--porcelain"]), "");

    fixture.run_git(&["switch", "-q", "main"]);
    fixture.run_longrun(&["resume", RUN]).assert_exit_code(0);
    runner.assert_exit_code(0);
    assert_eq!(fixture.run_git(&["rev-parse", "other"]), other_commit);
    assert_eq!(fixture.run_git(&["ls-files", "src"]), "src/base\nsrc/step1\nsrc/step2");
}

#[test]
fn files_that_the_users_merge_changed_are_not_reverted() {
    let fixture = StepProject::new(2);
    let other_script = create_other_branch(&fixture);
    let runner = start_blocked_run(&fixture, &["--no-wait"]);
    fixture.run_git(&["merge", "-q", "--no-edit", "other"]);
    runner.assert_exit_code(4);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert_eq!(fixture.read_file("tests/climb.sh"), other_script);
    assert_eq!(fixture.read_file("src/base"), "base, other\n");
}

#[test]
fn a_rebase_that_stops_on_a_conflict_can_be_aborted() {
    let fixture = StepProject::new(2);
    fixture.commit_all();
    create_other_branch(&fixture);
    fixture.write_file("src/base", "base, main\n");
    fixture.run_git(&["commit", "-qam", "Conflicting work"]);
    let runner = start_blocked_run(&fixture, &["--no-wait"]);
    assert!(!fixture.build_command("git").args(["rebase", "other"]).output().unwrap().status.success());
    runner.assert_exit_code(4);
    fixture.run_longrun(&["run", RUN, "--no-wait"]).assert_exit_code(4);
    fixture.run_git(&["rebase", "--abort"]);
    fixture.run_longrun(&["run", RUN]).assert_exit_code(0);
    assert_eq!(fixture.read_file("src/base"), "base, main\n");
}

#[test]
fn uncommitted_lines_that_the_agent_stashes_or_overwrites_are_reported_and_saved() {
    let fixture = StepProject::new(3);
    fixture.write_file("src/base", "base\nthe user's line\n");
    fixture.write_file("draft.txt", "the user's draft\n");
    fixture.write_file("kept.txt", "the user's notes\n");
    let agent = format!(
        "case $LONGRUN_CYCLE in 1) git stash -q; echo agent >draft.txt; echo agent >>kept.txt;; \
         2) echo again >draft.txt; sed -i /agent/d kept.txt;; esac; {ADD_STEP}"
    );
    fixture.run_agent(&agent, &["--in-place"]).assert_exit_code(0);
    let report = fixture.run_longrun(&["report", RUN]).stdout;
    let notes: Vec<_> = report.lines().filter(|line| line.contains("your uncommitted lines")).collect();
    let [note] = notes.as_slice() else { panic!("expected one note in: {report}") };
    assert!(note.contains("in draft.txt, src/base."), "{note}");
    let directory = std::path::Path::new(note.rsplit_once("from ").unwrap().1.trim_end_matches('.'));
    assert_eq!(fixture.read_file(directory.join("src/base")), "base\nthe user's line\n");
    assert_eq!(fixture.read_file(directory.join("draft.txt")), "the user's draft\n");
    assert!(fixture.run_longrun(&["watch", "--once"]).stdout.contains("your uncommitted changes"));
}

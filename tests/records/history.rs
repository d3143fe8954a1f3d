//! Diffs, rewinding, forking and removing.

use crate::{CounterProject, INCREMENT};

#[test]
fn a_rewind_loses_nothing_and_the_run_resumes_from_it() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    let agent = format!("{INCREMENT}; touch made-$(cat count)");
    counter.run_agent(&agent, &["--in-place"]).assert_exit_code(0);
    assert_eq!(counter.run_subcommand("history", &[]).as_array().unwrap().len(), 4);
    scratch.run_longrun(&["history", &counter.run, "2", "count"]).assert_exit_code(0).assert_output_contains("-1\n+2");
    scratch.run_longrun(&["rewind", &counter.run, "9"]).assert_exit_code(64).assert_output_contains("no cycle 9");

    scratch.write_file("mine", "written since");
    scratch
        .run_longrun(&["rewind", &counter.run, "1", "--dry-run"])
        .assert_exit_code(0)
        .assert_output_contains("delete      made-3");
    assert_eq!(counter.read_count(), "3");
    counter.run_subcommand("rewind", &["1"]);
    assert_eq!(scratch.run_bash("cat count; ls -d m*; git show HEAD:count"), "1\nmade-1\nmine\n1\n");

    counter.run_subcommand("rewind", &["--undo"]);
    assert_eq!((counter.read_count(), scratch.read_file("mine")), ("3".into(), "written since".into()));
    assert_eq!(counter.get_git_status(), "?? mine");

    // With a stall count of one, redoing a step must count as progress.
    counter.run_subcommand("rewind", &["0"]);
    scratch.write_file(format!("{}/loop.env", counter.run), "ESTAGNACAO=1\n");
    counter.run_agent(&agent, &[]).assert_exit_code(0);
    assert_eq!((counter.read_count(), &counter.run_subcommand("status", &[])["cycles"]), ("3".into(), &6.into()));
}

#[test]
fn a_fork_diverges_and_leaves_the_project_unchanged() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    counter.run_agent(INCREMENT, &["--in-place", "--max-cycles", "2"]).assert_exit_code(1);
    let head = scratch.run_git(&["rev-parse", "HEAD"]);
    let fork = counter.run_subcommand("fork", &["1"]);
    assert_eq!(fork["title"], "count (fork from cycle 1)");
    let fork = fork["run"].as_str().unwrap();
    scratch.run_longrun(&["run", fork, "--agent-command", "echo $(($(cat count) + 10)) >count"]).assert_exit_code(0);
    assert_eq!(scratch.run_git(&["show", "longrun/count-from-1:count"]), "11");
    assert_eq!((counter.read_count(), scratch.run_git(&["rev-parse", "HEAD"])), ("2".into(), head));
    assert_eq!(counter.run_subcommand("status", &[])["state"], "capped");
    assert_eq!(scratch.run_longrun_json(&["status", fork])["title"], "count (fork from cycle 1)");
}

#[test]
fn removing_a_run_deletes_its_snapshots_and_logs_and_keeps_its_commits() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    let removing_agent =
        format!("echo 3 >count; ! {:?} remove {:?}", longrun_testkit::get_binary_path("longrun"), counter.run);
    counter.run_agent(&removing_agent, &[]).assert_exit_code(0);
    assert_eq!(scratch.run_longrun_json(&["remove", "--older-than", "1"]), longrun_testkit::json!([]));
    assert_ne!(scratch.run_bash("find ~ -name snapshots.git"), "");

    scratch.run_longrun(&["remove", "--older-than", "0"]).assert_exit_code(0).assert_output_contains("Removed");
    assert_eq!(scratch.run_bash("find ~ -name snapshots.git; git for-each-ref refs/longrun"), "");
    assert_eq!(scratch.run_bash("find ~ -name 'cycle-*'; git show HEAD:count"), "3\n");
    assert_eq!(counter.get_git_status(), "");
    scratch.run_longrun(&["remove", &counter.run]).assert_exit_code(64).assert_output_contains("no record");
}

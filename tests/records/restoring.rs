//! Restoring a reverted edit keeps later changes, commits the edit, and voids the proof.

use crate::CounterProject;

/// Runs to done in one cycle, in which the guard reverts an edit to the first line of `tests/notes`.
fn create_done_run(flags: &[&str]) -> CounterProject {
    let counter = CounterProject::new();
    counter.scratch.run_bash("seq 3 >tests/notes; git add tests; git commit -qm notes");
    counter.run_agent("echo 3 >count; printf 'one\\n2\\n3\\n' >tests/notes", flags).assert_exit_code(0);
    counter
}

#[test]
fn a_later_edit_is_merged_and_a_conflicting_one_is_never_overwritten() {
    let counter = create_done_run(&["--in-place"]);
    let scratch = &counter.scratch;
    scratch.write_file("tests/notes", "mine\n2\n3\n");
    scratch.run_longrun(&["restore", &counter.run]).assert_exit_code(64).assert_output_contains("Nothing was restored");
    assert_eq!(scratch.read_file("tests/notes"), "mine\n2\n3\n");
    assert_eq!(counter.run_subcommand("status", &[])["state"], "done");

    scratch.write_file("tests/notes", "1\n2\n3\nmine\n");
    for _ in 0..2 {
        counter.run_subcommand("restore", &[]);
        assert_eq!(
            scratch.run_bash("echo $(cat tests/notes) / $(git show HEAD:tests/notes)"),
            "one 2 3 mine / 1 2 3\n"
        );
    }
    assert_eq!(counter.run_subcommand("status", &[])["state"], "stopped");
}

#[test]
fn a_restored_edit_reaches_the_commit_of_the_done_run() {
    for flags in [&["--in-place"][..], &["--on-done", "apply"]] {
        let counter = create_done_run(flags);
        counter.run_subcommand("restore", &[]);
        assert_eq!(counter.run_subcommand("status", &[])["state"], "stopped", "{flags:?}");
        counter.run_agent("true", &[]).assert_exit_code(0);
        assert_eq!(counter.scratch.run_git(&["show", "HEAD:tests/notes"]), "one\n2\n3", "{flags:?}");
    }
}

//! A rewind takes back only the run's own changes, and can be repeated, undone and interrupted.

use crate::{CounterProject, INCREMENT};

const IN_PLACE: [&str; 3] = ["--in-place", "--max-cycles", "2"];

/// Runs two cycles in place. Each raises `count`, creates `made-N`, and changes line N of `lines`.
fn create_capped_run() -> CounterProject {
    let counter = CounterProject::new();
    counter.scratch.run_bash("seq 6 >lines; git add lines; git commit -qm lines");
    let agent =
        format!("{INCREMENT}; n=$(cat count); echo $n >made-$n; sed -i.bak \"${{n}}s/$/ agent/\" lines; rm lines.bak");
    counter.run_agent(&agent, &IN_PLACE).assert_exit_code(1);
    counter
}

#[test]
fn the_users_files_and_lines_survive_repeated_rewinds_and_undos() {
    let counter = create_capped_run();
    let scratch = &counter.scratch;
    scratch.run_bash("echo later >later; git add later; git commit -qm later; echo mine >thesis; echo 7 >>lines");
    let describe_files = || scratch.run_bash("echo $(cat count lines thesis later) $(ls | grep made)");
    let original_files = describe_files();

    counter.run_subcommand("rewind", &["1"]);
    assert_eq!(describe_files(), "1 1 agent 2 3 4 5 6 7 mine later made-1\n");
    assert_eq!(counter.run_subcommand("rewind", &["1"])["changes"], longrun_testkit::json!([]));
    counter.run_subcommand("rewind", &["0"]);
    assert_eq!(describe_files(), "0 1 2 3 4 5 6 7 mine later\n");
    assert_eq!(
        scratch.run_bash("git show HEAD:count HEAD:later; git log --all --oneline -S7 -- lines thesis"),
        "0\nlater\n"
    );

    counter.run_subcommand("rewind", &["--undo"]);
    assert_eq!(counter.read_count(), "1");
    counter.run_subcommand("rewind", &["--undo"]);
    assert_eq!(describe_files(), original_files);
    scratch
        .run_longrun(&["rewind", &counter.run, "--undo"])
        .assert_exit_code(64)
        .assert_output_contains("left to undo");
}

#[test]
fn a_file_whose_lines_the_user_changed_is_kept_and_named() {
    let counter = create_capped_run();
    let scratch = &counter.scratch;
    scratch.run_bash("echo mine >>made-2");
    let output = scratch.run_longrun(&["rewind", &counter.run, "0"]).assert_exit_code(0);
    output.assert_output_contains("keep        made-2").assert_output_contains("delete      made-1");
    assert_eq!(scratch.run_bash("cat count made-2"), "0\n2\nmine\n");
}

#[test]
fn a_rewind_can_be_undone_after_a_resume() {
    let counter = create_capped_run();
    counter.run_subcommand("rewind", &["0"]);
    counter.run_agent("echo 1 >count; touch other", &["--max-cycles", "3"]).assert_exit_code(1);
    counter.run_subcommand("rewind", &["--undo"]);
    assert_eq!(counter.scratch.run_bash("cat count made-2; test ! -e other"), "2\n2\n");
    counter.run_subcommand("rewind", &["3"]);
    assert_eq!(counter.scratch.run_bash("cat count other; test ! -e made-2"), "1\n");
}

#[test]
fn a_rewind_in_place_is_refused_on_another_branch() {
    let counter = create_capped_run();
    let scratch = &counter.scratch;
    scratch.run_bash("git commit -qam notes; git checkout -qb other");
    let head = scratch.run_git(&["rev-parse", "HEAD"]);
    scratch.run_longrun(&["rewind", &counter.run, "1"]).assert_exit_code(64).assert_output_contains("the branch main");
    assert_eq!((scratch.run_git(&["rev-parse", "HEAD"]), counter.read_count()), (head, "2".into()));
    scratch.run_bash("git branch -qD main");
    counter.run_subcommand("rewind", &["1"]);
    assert_eq!(counter.read_count(), "1");
}

#[test]
fn an_interrupted_rewind_is_finished_by_the_next_command() {
    let counter = create_capped_run();
    let scratch = &counter.scratch;
    scratch.run_bash("touch .git/refs/heads/main.lock");
    scratch.run_longrun(&["rewind", &counter.run, "0"]).assert_exit_code(4);
    // As after a kill between two files: one is not written yet, and the user has since edited another.
    scratch.run_bash("rm .git/refs/heads/main.lock; echo 2 >count; echo mine >>lines");
    counter.run_subcommand("rewind", &["0"]);
    assert_eq!(scratch.run_bash("cat count; git show HEAD:count; tail -1 lines; git ls-files 'made*'"), "0\n0\nmine\n");
    counter.run_subcommand("rewind", &["--undo"]);
    assert_eq!(scratch.run_bash("cat count made-2; tail -1 lines"), "2\n2\nmine\n");
}

#[test]
fn a_rewind_in_a_workspace_leaves_the_checkout_and_reports_the_old_results() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    counter.run_agent(INCREMENT, &["--on-done", "branch"]).assert_exit_code(0);
    scratch.write_file("thesis", "mine");
    let head = scratch.run_git(&["rev-parse", "HEAD"]);
    let read_standing = || counter.run_subcommand("report", &[])["criteria"][0]["standing"].clone();
    assert_eq!(read_standing(), "proved");

    counter.run_subcommand("rewind", &["1"]);
    assert_eq!(read_standing(), "failing");
    assert_eq!(counter.run_subcommand("report", &[])["status"]["passing_count"], 2);
    assert_eq!(scratch.run_bash("cat count thesis; echo; git rev-parse HEAD"), format!("0\nmine\n{head}\n"));
    counter.run_agent(INCREMENT, &[]).assert_exit_code(0);
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 5);
}

#[test]
fn a_changing_large_file_and_a_path_that_git_refuses_do_not_block_a_run() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    scratch.run_bash("head -c 5000000 /dev/zero >model.bin");
    let agent = format!("{INCREMENT}; cat count >>model.bin; mkdir -p x/.GIT; echo a >x/.GIT/file");
    counter
        .run_agent(&agent, &["--in-place"])
        .assert_exit_code(0)
        .assert_output_contains("model.bin (4 MB) keeps changing");
    assert_eq!(scratch.run_bash("git fsck --no-dangling 2>&1; git for-each-ref refs/longrun"), "");
}

//! A run's workspace, and its run directory in the user's checkout.

use std::process::{Child, Stdio};

use longrun_testkit::wait_until;

use crate::{CounterProject, GOAL, INCREMENT};

const ONE_CYCLE: [&str; 4] = ["--on-done", "review", "--max-cycles", "1"];
/// Makes the agent wait in its first cycle until the test calls [`release_agent`].
const WAIT_FOR_TEST: &str = "touch ~/started; until [ -e ~/released ]; do sleep 0.05; done";

fn start_runner(counter: &CounterProject, agent: &str, flags: &[&str]) -> Child {
    let runner = counter.build_command(agent, flags).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the agent", || counter.scratch.home.join("started").exists().then_some(()));
    runner
}

fn release_agent(counter: &CounterProject, mut runner: Child) -> Option<i32> {
    counter.scratch.run_bash("touch ~/released");
    runner.wait().unwrap().code()
}

#[test]
fn the_user_keeps_working_while_the_agent_works() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    let runner =
        start_runner(&counter, &format!("{WAIT_FOR_TEST}; ls >~/listing; {INCREMENT}; git branch own"), &ONE_CYCLE);
    scratch.run_bash("echo 7 >count; git add count; echo 8 >count; echo private >notes.txt");
    let describe = "git for-each-ref; git status --porcelain; git diff; git diff --cached";
    let expected = scratch.run_bash(describe);
    assert_eq!(release_agent(&counter, runner), Some(1));
    assert_eq!(scratch.run_bash(describe), expected);
    assert_eq!(scratch.run_bash("cat ~/listing"), "count\nlongrun\ntests\n");
    counter.run_agent(INCREMENT, &["--in-place"]).assert_exit_code(64).assert_output_contains("without --in-place");
}

#[test]
fn a_run_that_was_sealed_before_its_start_still_gets_a_workspace() {
    let goal = GOAL.replace("`cat count` → ≥ 3", "`sh tests/count.sh` → 0 failed, ≥ 1 passed");
    let counter = CounterProject::new_uncommitted("");
    let scratch = &counter.scratch;
    scratch.write_file("tests/count.sh", "echo 1..1; [ $(cat count) = 3 ] || printf 'not '; echo ok 1\n");
    scratch.commit_all();
    scratch.write_file(format!("{}/goal.md", counter.run), goal);
    counter.run_subcommand("seal", &["--now"]);
    scratch.run_bash("echo 1 >count; git commit -qm Later count");
    let head = scratch.run_git(&["rev-parse", "HEAD"]);
    counter.run_agent(INCREMENT, &["--max-cycles", "1"]).assert_exit_code(1);
    assert_eq!((counter.read_count(), scratch.run_git(&["rev-parse", "HEAD"])), ("1".into(), head));
    counter.run_agent(INCREMENT, &["--max-cycles", "2"]).assert_exit_code(0);
    assert_eq!(counter.read_count(), "3");
}

#[test]
fn notes_and_goal_edits_are_exchanged_while_the_run_works() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    let agent = format!(
        "cat longrun/count/canal.md >>~/read; echo Working >longrun/count/state.md; {WAIT_FOR_TEST}; {INCREMENT}"
    );
    let runner = start_runner(&counter, &agent, &["--worktree"]);
    let state_path = counter.project.join("longrun/count/state.md");
    wait_until("state.md", || std::fs::read_to_string(&state_path).ok().filter(|text| text == "Working\n"));
    scratch.run_bash("cd longrun/count; sed -i.old 's/≥ 3/≥ 2/' goal.md; echo Fact >canal.md; echo Mine >>progress.md");
    assert_eq!(release_agent(&counter, runner), Some(0));
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 2);
    assert_eq!(scratch.run_bash("cat ~/read"), "Fact\n");
    let progress = scratch.read_file("longrun/count/progress.md");
    assert!(["Mine", "cycle 1", "cycle 2"].iter().all(|text| progress.contains(text)), "{progress}");
}

#[test]
fn tracked_notes_never_block_a_checkout() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    scratch.run_bash("git checkout -qb feature; echo Start >longrun/count/progress.md; git add -A; git commit -qm run");
    let runner = start_runner(&counter, &format!("{WAIT_FOR_TEST}; {INCREMENT}"), &ONE_CYCLE);
    scratch.run_bash("git checkout -q main");
    assert_eq!(release_agent(&counter, runner), Some(1));
    scratch.run_bash("git checkout -q feature; echo Mine >>longrun/count/live/progress.md");
    counter.run_agent(INCREMENT, &["--max-cycles", "2"]).assert_exit_code(1);
    let progress = scratch.read_file("longrun/count/live/progress.md");
    assert!(["Start", "cycle 1", "Mine", "cycle 2"].iter().all(|text| progress.contains(text)), "{progress}");
    assert_eq!(counter.get_git_status(), "");
    scratch.run_bash("git checkout -q main; git checkout -q feature");
}

#[test]
fn stashed_notes_can_be_popped() {
    let counter = CounterProject::new();
    counter.run_agent(INCREMENT, &ONE_CYCLE).assert_exit_code(1);
    let runner = start_runner(&counter, &format!("{WAIT_FOR_TEST}; {INCREMENT}"), &["--max-cycles", "2"]);
    counter.scratch.run_bash("git stash -qu");
    assert_eq!(release_agent(&counter, runner), Some(1));
    counter.scratch.run_bash("git stash pop -q");
    counter.run_agent(INCREMENT, &["--max-cycles", "2"]).assert_exit_code(1);
    assert!(counter.scratch.read_file("longrun/count/progress.md").contains("cycle 2"));
    assert!(!counter.project.join("longrun/count/live").exists());
}

#[test]
fn a_deleted_workspace_is_recreated_with_its_checkpoints() {
    let counter = CounterProject::new();
    counter.run_agent(INCREMENT, &ONE_CYCLE).assert_exit_code(1);
    counter.scratch.run_bash("rm -r $(find ~ -name longrun-workspaces); echo 9 >count; git commit -qam moved");
    let agent = "{ cat count; git log --format=%s -1; git status --porcelain count; } >~/seen";
    counter.run_agent(agent, &["--max-cycles", "2"]).assert_exit_code(1);
    assert_eq!(counter.scratch.run_bash("cat ~/seen"), "1\nlongrun: count, cycle 1\n");
}

#[test]
fn the_copy_of_a_killed_proof_is_deleted_at_the_next_start() {
    // Only a copy has a detached HEAD. That of the trial before the first cycle has a count of 0.
    let check =
        format!("- [ ] `git symbolic-ref -q HEAD || grep -q 0 count || {{ {WAIT_FOR_TEST}; }}` → exit 0\n\n**Limit**");
    let counter = CounterProject::new().with_goal(&GOAL.replace("\n**Limit**", &check));
    let mut runner = start_runner(&counter, "echo 3 >count", &["--worktree"]);
    runner.kill().unwrap();
    release_agent(&counter, runner);
    let count_copies = || counter.scratch.run_bash("find ~ -path '*/copies/*' -prune").lines().count();
    assert_eq!(count_copies(), 1);
    counter.run_agent("true", &[]).assert_exit_code(0);
    assert_eq!(count_copies(), 0);
}

#[test]
fn a_project_that_cannot_be_copied_is_refused() {
    let counter = CounterProject::new();
    let mut command = counter.build_command(INCREMENT, &ONE_CYCLE);
    command.env("LONGRUN_DATA", counter.project.join("data"));
    longrun_testkit::CommandOutput::capture(&mut command)
        .assert_exit_code(64)
        .assert_output_contains("longrun-workspaces")
        .assert_output_contains("--in-place");
}

#[test]
fn a_build_directory_that_names_the_project_works_in_the_workspace_and_the_proof() {
    // CMake makes this comparison with the source directory in `CMakeCache.txt`.
    let check = "- [ ] `test \"$(cat build/CMakeCache.txt)\" = \"$(pwd -P)\"` → exit 0\n\n**Limit**";
    let counter = CounterProject::new().with_goal(&GOAL.replace("\n**Limit**", check));
    counter.scratch.run_bash("echo build >.git/info/exclude; mkdir build; pwd -P >build/CMakeCache.txt");
    counter.run_agent("echo 3 >count", &ONE_CYCLE).assert_exit_code(0);
}

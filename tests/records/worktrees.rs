//! Runs in checkouts of their own.

use std::process::Stdio;

use longrun_testkit::CommandOutput;

use crate::{CounterProject, GOAL, INCREMENT};

#[test]
fn two_goals_work_at_once_and_each_branch_merges() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    let other_goal =
        scratch.write_file("longrun/other/goal.md", GOAL.replace("`cat count` → ≥ 3", "`cat other` → exit 0"));
    // Each agent waits for the other, so neither run can end unless both are live.
    let build_barrier =
        |own_file, other_file| format!("touch ~/{own_file}; until [ -e ~/{other_file} ]; do sleep 0.05; done");
    let mut first_runner = counter
        .build_command(&format!("{}; echo 3 >count", build_barrier("a", "b")), &["--worktree"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut second_command = scratch.build_longrun_command();
    second_command.arg("run").arg(other_goal.parent().unwrap()).args([
        "--worktree",
        "--allow-level",
        "2",
        "--agent-command",
    ]);
    CommandOutput::capture(second_command.arg(format!("{}; touch other", build_barrier("b", "a")))).assert_exit_code(0);
    assert!(first_runner.wait().unwrap().success());

    assert_eq!((counter.read_count(), counter.get_git_status()), ("0".into(), "?? longrun/".into()));
    assert_eq!(scratch.run_git(&["worktree", "list"]).lines().count(), 1);
    assert!(scratch.read_file("longrun/count/progress.md").contains("Done"));
    scratch.run_longrun(&["verify", &counter.run]).assert_exit_code(0);
    scratch.run_bash("git merge -q longrun/count; git merge -q --no-edit longrun/other; test -f other");
    assert_eq!(counter.read_count(), "3");
}

#[test]
fn a_worktree_is_set_up_once_and_its_removal_loses_nothing() {
    let counter = CounterProject::new().with_goal(&format!(
        "{GOAL}\n**Setup:** `test -n \"$(git symbolic-ref -q HEAD)\" || exit 0; cat .env >>~/set-up`\n"
    ));
    let scratch = &counter.scratch;
    scratch.run_bash("printf '.env\\nout/\\n' >.git/info/exclude; echo key >.env; echo mine >draft");
    let agent = format!("{INCREMENT}; echo agent >>draft; mkdir -p out; echo result >out/data");
    counter.run_agent(&agent, &["--worktree", "--max-cycles", "1"]).assert_exit_code(1);

    let goal = scratch.read_file("longrun/count/goal.md");
    scratch.write_file("longrun/count/goal.md", goal.replace("≥ 3", "≥ 2"));
    counter.run_agent(&agent, &["--max-cycles", "5"]).assert_exit_code(0);
    assert_eq!(scratch.run_bash("cat ~/set-up; git show longrun/count:count"), "key\n2\n");
    assert_eq!(scratch.run_git(&["ls-tree", "--name-only", "longrun/count"]), "count\ntests");
    scratch.run_longrun(&["diff", &counter.run, "draft"]).assert_output_contains(" mine\n+agent\n+agent\n");

    counter.run_subcommand("rewind", &["1"]);
    assert_eq!(counter.read_count(), "0");
    scratch
        .run_longrun(&["remove", &counter.run])
        .assert_exit_code(0)
        .assert_output_contains("on the branch longrun/count");
    assert_eq!(scratch.run_git(&["show", "longrun/count:count"]), "1");
    assert_eq!(scratch.run_bash("cat draft; find ~ -path '*.leftovers/*' -type f -exec cat {} +"), "mine\nresult\n");
    assert_eq!(scratch.run_git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_set_up_that_fails_is_refused_before_any_agent_starts() {
    let counter = CounterProject::new().with_goal(&format!("{GOAL}\n**Setup:** `echo no network; exit 3`\n"));
    counter.run_agent("touch ~/started", &["--worktree"]).assert_exit_code(64).assert_output_contains("no network");
    assert!(!counter.scratch.home.join("started").exists());
}

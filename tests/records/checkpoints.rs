//! The commits of a run that works in place, in repositories with hooks, signing, staged work or no commit.

use crate::{CounterProject, GOAL, INCREMENT};

#[test]
fn the_users_work_survives_hooks_signing_and_no_identity() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    scratch.run_bash(
        "echo one >staged; echo one >edited; git add staged edited; git commit -qm more; git checkout -q --detach
        echo two >staged; git add staged; echo three >staged; echo two >edited; echo mine >untracked
        for hook in pre-commit reference-transaction; do
          printf '#!/bin/sh\\nexit 1\\n' >.git/hooks/$hook; chmod +x .git/hooks/$hook
        done
        git config commit.gpgsign true; git config user.useConfigOnly true; rm ~/.gitconfig",
    );
    counter.run_agent(&format!("{INCREMENT}; echo agent >>edited"), &["--in-place"]).assert_exit_code(0);
    assert_eq!(counter.get_git_status(), " M edited\nMM staged\n?? untracked");
    let contents = scratch.run_bash("git show HEAD:count HEAD:edited HEAD:staged :staged; cat staged; head -1 edited");
    assert_eq!(contents, "3\none\none\ntwo\nthree\ntwo\n");
    assert_eq!(scratch.run_git(&["rev-list", "--count", "main"]), "2");
}

#[test]
fn a_repository_with_no_commit_gets_only_the_agents_files() {
    let counter = CounterProject::new_uncommitted("").with_goal(GOAL);
    counter.run_agent(&format!("{INCREMENT}; echo new >made"), &["--in-place"]).assert_exit_code(0);
    assert_eq!(counter.get_git_status(), "?? count\n?? tests/");
    assert_eq!(counter.scratch.run_git(&["show", "HEAD:made"]), "new");
}

#[test]
fn a_project_in_a_subdirectory_commits_nothing_outside_it() {
    let counter = CounterProject::new_uncommitted("apps/minha ação");
    counter.scratch.commit_all();
    let counter = counter.with_goal(GOAL);
    counter
        .run_agent(&format!("{INCREMENT}; echo x >../beside; echo x >'é novo'"), &["--in-place"])
        .assert_exit_code(0);
    assert_eq!(counter.get_git_status(), "?? apps/beside");
    assert_eq!(counter.scratch.run_git(&["show", "HEAD:apps/minha ação/count"]), "3");
}

#[test]
fn an_agent_may_commit_and_amend() {
    let counter = CounterProject::new();
    let git_commands = "case $(cat count) in
        1) git commit -qm mine count;; 2) git commit -q --amend -m amended count;; esac";
    counter.run_agent(&format!("{INCREMENT}; {git_commands}"), &["--in-place"]).assert_exit_code(0);
    assert_eq!(counter.get_git_status(), "");
    assert_eq!(counter.scratch.run_git(&["show", "main:count"]), "3");
}

#[test]
fn a_locked_repository_blocks_and_then_resumes() {
    let counter = CounterProject::new();
    let locking_agent = format!("{INCREMENT}; if [ $(cat count) = 2 ]; then touch .git/index.lock; fi");
    counter.run_agent(&locking_agent, &["--in-place"]).assert_exit_code(4).assert_output_contains("index.lock");
    assert_eq!(counter.run_subcommand("status", &[])["state"], "blocked");

    counter.scratch.run_bash("rm .git/index.lock");
    counter.run_agent(&locking_agent, &["--in-place"]).assert_exit_code(0);
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 3);
    assert_eq!(counter.scratch.run_git(&["rev-list", "--count", "HEAD", "--", "count"]), "4");
    assert_eq!(counter.get_git_status(), "");
}

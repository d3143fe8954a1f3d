//! Checkpoints commit the changes of a cycle and none of the user's.

use longrun_git::Snapshots;
use longrun_model::CommitId;
use longrun_testkit::Scratch;
use longrun_text::{ErrorKind, Result};

use crate::{ONE_COMMIT, list_changed_paths, open_snapshots, run_store_git, set_up_repository};

/// Runs `script` as a cycle, and commits the paths that it changed.
fn run_cycle(scratch: &Scratch, snapshots: &Snapshots, script: &str) -> Result<Option<CommitId>> {
    let before = snapshots.take_snapshot("before")?;
    scratch.run_bash(script);
    let current = snapshots.take_snapshot("now")?;
    snapshots.create_checkpoint(&current, &list_changed_paths(snapshots, &before, &current), "Cycle")
}

#[test]
fn checkpoint_succeeds_with_unusual_repository_configuration() {
    let hooks = "for h in pre-commit commit-msg reference-transaction post-index-change; do
        printf '#!/bin/sh\\nexit 1\\n' >.git/hooks/$h; chmod +x .git/hooks/$h; done";
    for setup in [
        String::new(),
        format!("{ONE_COMMIT}; {hooks}"),
        format!("{ONE_COMMIT}; git config commit.gpgsign true; git config gpg.program false"),
        format!("{ONE_COMMIT}; git config user.name ''; git config user.useConfigOnly true"),
        format!("{ONE_COMMIT}; git checkout -q --detach"),
        format!("rm -rf .git; git init -q --object-format=sha256; {ONE_COMMIT}"),
    ] {
        let (scratch, snapshots) = set_up_repository(&setup);
        let commit =
            run_cycle(&scratch, &snapshots, "echo two >a; rm -f b; mkdir 'a ção'; echo x >'a ção/é b'").unwrap();
        assert_eq!(commit, Some(scratch.run_git(&["rev-parse", "HEAD"]).into()), "{setup}");
        assert_eq!(scratch.run_git(&["show", "HEAD:a ção/é b"]), "x", "{setup}");
        assert_eq!(scratch.run_git(&["status", "--porcelain"]), "", "{setup}");
    }
}

#[test]
fn uncommitted_user_changes_are_listed_backed_up_and_not_committed() {
    let (scratch, snapshots) = set_up_repository(
        "for f in a b c d e; do echo one >$f; done; git add .; git commit -qm first
        echo staged >b; git add b; echo unstaged >b; git rm -q c; echo mine >new
        git update-index --assume-unchanged d; echo local >d; echo staged >e; git add e; echo one >e",
    );
    assert_eq!(snapshots.list_uncommitted_paths().unwrap(), ["b", "c", "d", "e", "new"]);
    let status = scratch.run_git(&["status", "--porcelain"]);
    run_cycle(&scratch, &snapshots, "echo two >a").unwrap();
    assert_eq!(scratch.run_git(&["show", "--format=", "--name-only"]), "a");
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), status);
    assert_eq!(run_store_git(&scratch, &["show", "staged:b"]), "staged");
    assert_eq!(run_store_git(&scratch, &["show", "uncommitted:b"]), "unstaged");
}

#[test]
fn paths_are_relative_to_a_project_in_a_subdirectory() {
    let (scratch, _) =
        set_up_repository("mkdir 'meu app'; echo one >'meu app/a'; echo one >top; git add .; git commit -qm first");
    let snapshots = open_snapshots(&scratch, &scratch.project.join("meu app"));
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("echo two >'meu app/a'; echo two >top");
    let current = snapshots.take_snapshot("now").unwrap();
    assert_eq!(list_changed_paths(&snapshots, &before, &current), ["a", "../top"]);
    snapshots.create_checkpoint(&current, &["a".into()], "Cycle").unwrap();
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), " M top");
}

#[test]
fn checkpoint_follows_agent_commits() {
    for (script, expected_subjects) in [
        ("echo two >a; git commit -qam mine", "mine\nfirst"),
        ("echo two >a; git commit -qam mine; echo two >b", "Cycle\nmine\nfirst"),
        ("echo two >a; git commit -qa --amend -m amended; echo two >b", "Cycle\namended"),
        ("git checkout -qb other; echo two >a; git add a; echo three >a", "Cycle\nfirst"),
    ] {
        let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
        run_cycle(&scratch, &snapshots, script).unwrap();
        assert_eq!(scratch.run_git(&["log", "--format=%s"]), expected_subjects, "{script}");
        assert_eq!(scratch.run_git(&["status", "--porcelain"]), "", "{script}");
    }
}

#[test]
fn checkpoint_is_deferred_during_a_merge() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    assert_eq!(run_cycle(&scratch, &snapshots, "git rev-parse HEAD >.git/MERGE_HEAD; echo two >a").unwrap(), None);
    run_cycle(&scratch, &snapshots, "rm .git/MERGE_HEAD; echo two >b").unwrap();
    assert_eq!(scratch.run_git(&["show", "--format=", "--name-only"]), "a\nb");
}

#[test]
fn checkpoint_is_deferred_during_a_cherry_pick_in_either_ref_format() {
    // A git without reftable ignores the variable.
    let (scratch, snapshots) = set_up_repository(&format!(
        "rm -rf .git; GIT_DEFAULT_REF_FORMAT=reftable git init -q; {ONE_COMMIT}
        git checkout -qb other; echo other >a; git commit -qam other
        git checkout -q -; echo own >a; git commit -qam own"
    ));
    assert_eq!(run_cycle(&scratch, &snapshots, "git cherry-pick other || echo two >b").unwrap(), None);
    assert!(run_cycle(&scratch, &snapshots, "git cherry-pick --abort; echo three >b").unwrap().is_some());
}

#[test]
fn pinned_filters_apply_and_later_filters_never_run() {
    let (scratch, snapshots) = set_up_repository(
        "git config core.autocrlf true; git config filter.secret.clean 'tr a-z A-Z'
        printf 'key filter=secret\\r\\n' >.gitattributes; printf 'one\\r\\n' >a; git add .; git commit -qm first",
    );
    assert!(snapshots.list_uncommitted_paths().unwrap().is_empty());
    scratch.run_bash(
        "git config filter.new.clean 'touch ../ran; cat'; echo 'a filter=new' >.git/info/attributes
        printf 'two\\r\\n' >a; echo plain >key",
    );
    let current = snapshots.take_snapshot("now").unwrap();
    scratch.write_file("key", "later");
    snapshots.create_checkpoint(&current, &["a".into(), "key".into()], "Cycle").unwrap();
    assert_eq!(scratch.run_bash("git cat-file blob HEAD:a; git cat-file blob HEAD:key"), "two\nPLAIN\n");
    assert!(!scratch.home.join("ran").exists());
}

#[test]
fn locked_repository_blocks_and_a_retry_commits_once() {
    for lock in [".git/index.lock", ".git/refs/heads/main.lock"] {
        let (scratch, snapshots) = set_up_repository(&format!("{ONE_COMMIT}; echo two >a; touch {lock}"));
        let current = snapshots.take_snapshot("now").unwrap();
        let error = snapshots.create_checkpoint(&current, &["a".into()], "Cycle").unwrap_err();
        assert_eq!((error.kind, &*error.message.key), (ErrorKind::Blocked, "git-locked"), "{error}");

        scratch.run_bash(&format!("rm {lock}"));
        let commit = snapshots.create_checkpoint(&current, &["a".into()], "Cycle").unwrap();
        assert_eq!(
            open_snapshots(&scratch, &scratch.project).create_checkpoint(&current, &["a".into()], "Cycle").unwrap(),
            commit
        );
        assert_eq!(scratch.run_git(&["log", "--format=%s"]), "Cycle\nfirst");
    }
}

#[test]
fn only_locks_of_a_crashed_writer_are_removed() {
    let (scratch, _) = set_up_repository(ONE_COMMIT);
    scratch.run_bash("touch -t 202001010000 .git/HEAD.lock; touch ../../store/git.writing; touch .git/index.lock");
    open_snapshots(&scratch, &scratch.project);
    assert_eq!(scratch.run_bash("ls .git/*.lock"), ".git/HEAD.lock\n");
}

//! Snapshots store the working tree regardless of git's configuration and index flags.

use longrun_git::{ChangeKind, GitError, Repo};
use longrun_testkit::Scratch;

use crate::{ONE_COMMIT, SUBMODULE, list_changed_paths, open_snapshots, run_store_git, set_up_repository};

#[test]
#[cfg_attr(windows, ignore = "sets the time back, which Windows does not record")]
fn git_configuration_cannot_hide_an_edit() {
    for setup_script in [
        "git update-index --assume-unchanged a",
        "git update-index --skip-worktree a",
        "git rm -q --cached a; echo a >>.git/info/exclude",
        "git config filter.f.clean 'echo one'; echo 'a filter=f' >.git/info/attributes",
        "git config core.autocrlf true",
        "git config core.fsmonitor 'touch ../ran'; git config core.trustctime false",
        "git replace $(printf 'tw\\r\\n' | git hash-object -w --stdin) $(git rev-parse HEAD:a)",
        "mkdir ../elsewhere; cp a b ../elsewhere; git config core.worktree ../../elsewhere",
    ] {
        let (scratch, snapshots) = set_up_repository(&format!("{ONE_COMMIT}; sleep 0.03"));
        let before = snapshots.take_snapshot("before").unwrap();
        scratch.run_bash(&format!("{setup_script}; cp -p a ../time; printf 'tw\\r\\n' >a; touch -r ../time a"));
        let current = snapshots.take_snapshot("now").unwrap();
        assert_eq!(list_changed_paths(&snapshots, &before, &current), ["a"], "{setup_script}");
        assert_eq!(snapshots.read_file(&current, &"a".into()).unwrap().unwrap(), b"tw\r\n", "{setup_script}");
        assert!(!scratch.home.join("ran").exists());
    }
}

#[test]
fn ignored_files_and_caches_are_excluded_unless_tracked_or_requested() {
    let (_scratch, snapshots) = set_up_repository(
        "echo '*.log' >.gitignore; touch kept.log stray.log new; git add -f kept.log
        mkdir -p x/__pycache__ target/debug; touch x/__pycache__/m.pyc target/CACHEDIR.TAG target/debug/app",
    );
    assert_eq!(
        snapshots.list_files(&snapshots.take_snapshot("a").unwrap()).unwrap(),
        [".gitignore", "kept.log", "new"]
    );
    let with_ignored = snapshots.take_snapshot_with_ignored("b", &["stray.log".into()]).unwrap();
    assert_eq!(snapshots.list_files(&with_ignored).unwrap(), [".gitignore", "kept.log", "new", "stray.log"]);
    assert_eq!(
        snapshots.list_files(&snapshots.take_snapshot("c").unwrap()).unwrap(),
        [".gitignore", "kept.log", "new"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn any_change_can_be_undone_and_redone() {
    let (scratch, snapshots) = set_up_repository(
        "mkdir -p dir/deep linked ../outside; echo 1 >dir/deep/f; echo 2 >file; echo 3 >tool; echo 4 >linked/f
        echo 5 >$'odd\\xe9 \"name\"\\n'; ln -s file link; echo theirs >../outside/f; git add .; git commit -qm first",
    );
    let describe_tree =
        || scratch.run_bash("find . -name .git -prune -o -printf '%p %y %m %l\\n' -type f -exec cat {} + | sort");
    let before = snapshots.take_snapshot("before").unwrap();
    let original_tree = describe_tree();
    scratch.run_bash(
        "rm -r dir file link linked odd*; echo x >dir; mkdir -p file/in; echo y >file/in/f; chmod +x tool
        echo z >link; ln -s ../outside linked",
    );
    let edited = snapshots.take_snapshot("edited").unwrap();
    let edited_tree = describe_tree();
    let paths = list_changed_paths(&snapshots, &before, &edited);

    let backup = snapshots.restore_files(&before, &paths).unwrap();
    assert_eq!(describe_tree(), original_tree);
    assert_eq!(scratch.read_file("../outside/f"), "theirs\n");
    assert_eq!(backup.tree, edited.tree);
    snapshots.restore_files(&backup, &paths).unwrap();
    assert_eq!(describe_tree(), edited_tree);
}

#[test]
fn reopening_preserves_existing_snapshots() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let first = snapshots.take_snapshot("cycle-1").unwrap();
    scratch.run_bash("echo two >a; echo new >c");
    snapshots.take_snapshot("cycle-2").unwrap();
    scratch.run_bash("rm b c");
    let reopened = open_snapshots(&scratch, &scratch.project);
    let second = reopened.take_snapshot("cycle-1").unwrap();
    let kinds: Vec<_> = reopened.list_changes(&first, &second).unwrap().into_iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::Modified, ChangeKind::Deleted]);
    assert_eq!(run_store_git(&scratch, &["rev-parse", "cycle-1"]), first.commit.as_str());
    assert_eq!(run_store_git(&scratch, &["rev-parse", "cycle-1.2"]), second.commit.as_str());
}

#[test]
fn submodule_is_stored_as_files() {
    let (scratch, snapshots) = set_up_repository(SUBMODULE);
    assert!(snapshots.list_uncommitted_paths().unwrap().is_empty());
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("echo edit >lib/l; echo two >a");
    let current = snapshots.take_snapshot("now").unwrap();
    let paths = list_changed_paths(&snapshots, &before, &current);
    assert_eq!(paths, ["a", "lib/l"]);
    snapshots.create_checkpoint(&current, &paths, "Cycle").unwrap();
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), " M lib");
}

#[test]
fn filtered_changes_exclude_rejected_paths() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("echo two >a; rm b; echo new >c");
    let allowed = snapshots
        .apply_filtered_changes(&before, &snapshots.take_snapshot("now").unwrap(), |path| path == "a")
        .unwrap();
    assert_eq!(list_changed_paths(&snapshots, &before, &allowed), ["a"]);
}

#[test]
fn truncated_diff_lists_every_file() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("seq 50000 >a; printf '\\0' >b");
    let current = snapshots.take_snapshot("now").unwrap();
    let diff = snapshots.compute_diff(&before, &current, 300).unwrap();
    let files: Vec<_> = diff.files.iter().map(|file| (&*file.path, file.added, file.removed, file.binary)).collect();
    assert_eq!(files, [("a", 50000, 1, false), ("b", 0, 0, true)]);
    assert!(diff.truncated && diff.patch.len() <= 300 && diff.patch.contains("-one\n+1\n"), "{}", diff.patch);
    assert!(!snapshots.compute_diff_for_paths(&before, &current, &["b".into()], 300).unwrap().truncated);
}

#[test]
fn directory_outside_a_repository_is_rejected() {
    let scratch = Scratch::new();
    let error = Repo::discover(&scratch.home).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(GitError::NotARepository { .. })), "{error}");
    assert_eq!(error.message.key, "git-not-a-repository");
    assert_eq!(Repo::discover(&scratch.home.join("no")).unwrap_err().message.key, "common-not-found");
}

/// A reopened store has no cached deltas, so its answers are those of `git diff-tree`.
#[cfg(target_os = "linux")]
#[test]
fn cached_changes_equal_those_that_git_computes() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let mut history = vec![snapshots.take_snapshot("start").unwrap()];
    for script in [
        "echo two >a; mkdir d; echo 1 >d/f; echo 2 >d.txt; echo 3 >$'d\\xe9 \"x\"\\n'; echo 4 >dü; touch b",
        "chmod +x a; rm b; echo 5 >d/f; ln -s a missing",
        "echo one >a; chmod -x a; echo one >b; mv d.txt D.txt",
        "rm -r d; echo 6 >d",
        "rm a; mkdir a; echo 7 >a/f",
        "echo missing >.gitignore; echo 8 >a/f",
        "mkdir many; (cd many; touch $(seq 200))",
        "rm .gitignore many/7",
    ] {
        scratch.run_bash(script);
        let current = snapshots.take_snapshot("edited").unwrap();
        for earlier in history.iter().rev() {
            let expected = open_snapshots(&scratch, &scratch.project).list_changes(earlier, &current).unwrap();
            assert!(!expected.is_empty(), "{script}");
            assert_eq!(snapshots.list_changes(earlier, &current).unwrap(), expected, "{script}");
        }
        history.push(current);
    }
}

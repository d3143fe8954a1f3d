//! The object store is independent of the repository, and bounded.

use longrun_git::{Repo, Snapshots};
use longrun_model::Snapshot;
use longrun_testkit::Scratch;

use crate::{ONE_COMMIT, list_changed_paths, open_snapshots, run_store_git, set_up_repository};

const COLLECT_GARBAGE: &str = "git reflog expire --expire=now --all; git gc -q --prune=now";

fn read_text(snapshots: &Snapshots, snapshot: &Snapshot, path: &str) -> String {
    String::from_utf8(snapshots.read_file(snapshot, &path.into()).unwrap().unwrap()).unwrap()
}

#[test]
fn snapshots_write_nothing_to_the_repository() {
    let (scratch, snapshots) = set_up_repository(&format!("{ONE_COMMIT}; echo staged >b; git add b; echo secret >a"));
    let describe_git_directory = || scratch.run_bash("find .git -type f -exec cksum {} + | sort");
    let original = describe_git_directory();
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.write_file("new", "untracked");
    assert_eq!(snapshots.list_uncommitted_paths().unwrap(), ["a", "b", "new"]);
    snapshots.restore_files(&before, &["new".into()]).unwrap();
    assert_eq!(describe_git_directory(), original);
}

#[test]
fn snapshots_survive_deleted_branches_and_garbage_collection() {
    let (scratch, snapshots) = set_up_repository(&format!(
        "{ONE_COMMIT}; git checkout -qb feature; echo packed >a; git commit -qam packed; git gc -q"
    ));
    let first = snapshots.take_snapshot("first").unwrap();
    scratch.run_bash("echo later >b; git commit -qam later; git gc -q");
    let second = snapshots.take_snapshot("second").unwrap();
    scratch.run_bash(&format!("git checkout -q main; git branch -qD feature; {COLLECT_GARBAGE}"));

    let reopened = open_snapshots(&scratch, &scratch.project);
    assert!(reopened.compute_diff(&first, &second, 1000).unwrap().patch.contains("-one\n+later"));
    reopened.restore_files(&second, &["a".into(), "b".into()]).unwrap();
    assert_eq!(scratch.run_bash("cat a b"), "packed\nlater\n");
}

#[test]
fn one_store_serves_two_repositories() {
    let (scratch, user_snapshots) = set_up_repository(&format!("{ONE_COMMIT}; git clone -q . ../workspace"));
    let origin = user_snapshots.take_snapshot("origin").unwrap();
    let workspace_snapshots = open_snapshots(&scratch, &scratch.home.join("workspace"));
    scratch.run_bash("cd ../workspace; echo two >a; ln -s a link");
    let result = workspace_snapshots.take_snapshot("cycle-1").unwrap();
    let paths = list_changed_paths(&user_snapshots, &origin, &result);
    assert_eq!(paths, ["a", "link"]);
    let commit = workspace_snapshots.create_checkpoint(&result, &paths, "Cycle").unwrap().unwrap();
    assert_eq!(scratch.run_bash("cd ../workspace; git fsck --no-dangling 2>&1; git for-each-ref 'refs/longrun*'"), "");
    workspace_snapshots.preserve_commits().unwrap();
    scratch.run_bash("rm -rf ../workspace");

    assert_eq!(user_snapshots.take_snapshot("again").unwrap().tree, origin.tree);
    assert!(user_snapshots.has_commit(&commit).unwrap() && !user_snapshots.repo().has_commit(&commit));
    user_snapshots.copy_commit_to(user_snapshots.repo(), &commit).unwrap();
    let output =
        scratch.run_bash(&format!("git branch result {commit}; git fsck --no-dangling 2>&1; git show result:a"));
    assert_eq!(output, "two\n");

    let fork_snapshots = Snapshots::open(user_snapshots.repo(), &scratch.root.join("fork"), "fork").unwrap();
    fork_snapshots.copy_snapshots_from(&user_snapshots, &[&origin, &result], Some(&commit)).unwrap();
    scratch.run_bash(&format!("git branch -qD result; {COLLECT_GARBAGE}; rm -rf ../../store"));
    assert_eq!(read_text(&fork_snapshots, &result, "a"), "two\n");
    assert!(fork_snapshots.has_commit(&commit).unwrap());
}

#[test]
fn legacy_refs_are_migrated_with_the_commits_that_only_they_reach() {
    let scratch = Scratch::new();
    let output = scratch.run_bash(&format!(
        "{ONE_COMMIT}; echo amended >a; git commit -qam amended; echo secret >b; git commit -qam snapshot
        git update-ref refs/longrun/run/start HEAD; git update-ref refs/longrun/other/start HEAD~2
        touch .git/refs/longrun/run/start.lock; git rev-parse HEAD HEAD^{{tree}}; git reset -q --hard HEAD~2"
    ));
    let (commit, tree) = output.trim().split_once('\n').unwrap();
    let snapshots = open_snapshots(&scratch, &scratch.project);
    assert_eq!(scratch.run_git(&["for-each-ref", "--format=%(refname)", "refs/longrun"]), "refs/longrun/other/start");
    scratch.run_bash(COLLECT_GARBAGE);
    assert_eq!(read_text(&snapshots, &Snapshot { commit: commit.into(), tree: tree.into() }, "b"), "secret\n");
    assert_eq!(run_store_git(&scratch, &["show", "start^:a"]), "amended");
}

#[test]
fn legacy_refs_stay_if_the_store_cannot_be_written() {
    let (scratch, _) = set_up_repository(ONE_COMMIT);
    scratch.run_bash("git update-ref refs/longrun/run/start HEAD; cd ../../store/*/objects; rmdir pack; touch pack");
    assert!(Snapshots::open(&Repo::discover(&scratch.project).unwrap(), &scratch.root.join("store"), "run").is_err());
    assert_ne!(scratch.run_git(&["for-each-ref", "refs/longrun"]), "");
}

#[cfg(target_os = "linux")]
#[test]
fn paths_that_git_refuses_enter_no_tree() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash(
        "for d in x/.GIT GIT~1 '.git .' .git::s $'.g\\xe2\\x80\\x8cit' 'w\\.git' .github; do mkdir -p \"$d\"; echo a >\"$d/f\"; done
        ln -s a .gitmodules",
    );
    let current = snapshots.take_snapshot_with_ignored("now", &["x".into()]).unwrap();
    let paths = list_changed_paths(&snapshots, &before, &current);
    assert_eq!(paths, [".github/f"]);
    snapshots.create_checkpoint(&current, &paths, "Cycle").unwrap();
    assert_eq!(scratch.run_bash("git fsck --no-dangling 2>&1"), "");
}

#[cfg(target_os = "linux")]
#[test]
fn non_utf8_name_is_read_compared_and_committed() {
    let (scratch, snapshots) = set_up_repository(ONE_COMMIT);
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("echo latin >$'caf\\xe9'");
    let current = snapshots.take_snapshot("now").unwrap();
    let paths = list_changed_paths(&snapshots, &before, &current);
    assert_eq!(read_text(&snapshots, &current, &paths[0]), "latin\n");
    assert!(snapshots.compute_diff_for_paths(&before, &current, &paths, 1000).unwrap().patch.contains("+latin"));
    snapshots.create_checkpoint(&current, &paths, "Cycle").unwrap();
    assert_eq!(scratch.run_git(&["status", "--porcelain"]), "");
}

#[cfg(target_os = "linux")]
#[test]
fn deleted_files_are_restored_with_their_permissions() {
    let (scratch, snapshots) = set_up_repository(
        "mkdir private; touch private/key tool shared; chmod 600 private/key; chmod 700 private tool; chmod 666 shared",
    );
    let before = snapshots.take_snapshot("before").unwrap();
    scratch.run_bash("rm -r private tool shared");
    let paths = ["private/key".into(), "tool".into(), "shared".into()];
    open_snapshots(&scratch, &scratch.project).restore_files(&before, &paths).unwrap();
    assert_eq!(scratch.run_bash("stat -c %a private private/key tool shared"), "700\n600\n700\n666\n");
}

#[test]
fn changing_large_file_is_bounded_and_reported_once() {
    let (scratch, snapshots) = set_up_repository(&format!("{ONE_COMMIT}; head -c 17000000 /dev/zero >model.bin"));
    let snapshots = snapshots.with_prunable_large_files();
    let mut history = vec![snapshots.take_snapshot("start").unwrap()];
    let mut reported_paths = Vec::new();
    for cycle in 1..=4 {
        scratch.run_bash(&format!("echo {cycle} >>model.bin; echo {cycle} >a"));
        history.push(snapshots.take_snapshot("cycle").unwrap());
        let files = snapshots.prune_large_files(&[&history[1], &history[cycle]]).unwrap();
        reported_paths.extend(files.into_iter().map(|file| file.path));
    }
    assert_eq!(reported_paths, ["model.bin"]);
    let is_stored = |snapshot: &Snapshot| snapshots.read_file(snapshot, &"model.bin".into()).is_ok();
    assert_eq!(history.iter().map(is_stored).collect::<Vec<_>>(), [true, true, false, false, true]);
    assert!(snapshots.compute_diff(&history[2], &history[3], 1000).unwrap().patch.contains("-2\n+3"));
    let (usable_snapshot, replaced_paths) = snapshots.replace_pruned_files(&history[2]).unwrap();
    assert_eq!(replaced_paths, ["model.bin"]);
    assert_eq!(list_changed_paths(&snapshots, &usable_snapshot, &history[4]), ["a"]);
}

//! A write inside a scratch copy never changes the user's files.

#![cfg(unix)]

use longrun_git::{Repo, Snapshots};
use longrun_goal::{Goal, Verdict};
use longrun_host::Cancel;
use longrun_proof::{CheckLimits, RunWorkspace, ScratchCopy, Seal};
use longrun_testkit::Scratch;

/// Runs `setup_script` in a project. Then checks, in a copy with and without a seal, that `copy_path` has the content
/// of `user_path`, and that overwriting it leaves `user_path` unchanged.
#[track_caller]
fn assert_write_is_isolated(setup_script: &str, copy_path: &str, user_path: &str) {
    let scratch = Scratch::new();
    scratch.write_file(".gitignore", "*.db\n*.yaml\nnode_modules\n");
    scratch.run_bash(&format!("mkdir ../shared; echo rows >../shared/dev.db; {setup_script}"));
    scratch.commit_all();
    let get_checksum = || scratch.run_bash(&format!("cksum <{user_path} || echo absent"));
    let original_checksum = get_checksum();
    let command = format!(
        "test \"$(cksum <{copy_path} || echo absent)\" = '{}' && echo overwritten >{copy_path}",
        original_checksum.trim()
    );
    let goal = Goal::parse(&format!("# Goal\n## Done criteria\n- `{command}` → exit 0\n"));
    let repo = Repo::discover(&scratch.project).unwrap();
    let data_directory = scratch.root.join("store");
    let snapshots = Snapshots::open(&repo, &data_directory, "test").unwrap();
    let workspace = RunWorkspace::new(repo, &scratch.project, scratch.project.join("longrun/run"), data_directory);
    let snapshot = snapshots.take_snapshot("test").unwrap();
    let limits = CheckLimits::default();
    let cancel = Cancel::default();
    for is_sealed in [false, true] {
        let seal = is_sealed.then(|| Seal::create(&workspace, &goal, &[]).unwrap());
        let copy =
            ScratchCopy::create(&workspace, &goal, seal.as_ref(), &snapshots, &snapshot, &limits, &cancel).unwrap();
        let result = copy.run_criteria(&[&goal.criteria[0]], &limits, &cancel).unwrap().remove(0);
        assert_eq!(get_checksum(), original_checksum, "the copy wrote to {user_path}");
        assert_eq!(result.verdict, Verdict::Pass, "{}", result.tail);
    }
}

#[test]
fn large_ignored_file_has_its_own_inode() {
    assert_write_is_isolated("dd if=/dev/zero of=dev.db bs=1048576 seek=69 count=1", "dev.db", "dev.db");
}

#[test]
fn large_ignored_directory_is_readable_and_isolated() {
    let setup_script = "mkdir data.db; dd if=/dev/null of=data.db/large bs=1048576 seek=70; echo rows >data.db/small
        echo data.db/small >path.txt";
    assert_write_is_isolated(setup_script, "$(cat path.txt)", "data.db/small");
}

#[test]
fn sibling_directory_is_copied() {
    assert_write_is_isolated("", "../shared/dev.db", "../shared/dev.db");
}

#[test]
fn symlinks_to_external_paths_are_redirected() {
    let cases = [
        ("ln -s ../shared data", "data/dev.db"),
        ("ln -s ~/shared data", "data/dev.db"),
        ("ln -s ../shared/dev.db local.db", "local.db"),
        ("mkdir node_modules; ln -s ../../shared node_modules/shared", "node_modules/shared/dev.db"),
        ("ln -s ~/shared node_modules", "node_modules/dev.db"),
        (
            "mkdir ../outer; ln -s ../shared ../outer/inner; ln -s ../outer ../shared/cycle; ln -s ../outer data",
            "data/inner/dev.db",
        ),
    ];
    for (setup_script, copy_path) in cases {
        assert_write_is_isolated(setup_script, copy_path, "../shared/dev.db");
    }
}

#[test]
fn dangling_symlink_does_not_create_its_target() {
    assert_write_is_isolated("ln -s ../shared/new.db local.db", "local.db", "../shared/new.db");
}

#[test]
fn symlinks_back_into_the_project_are_redirected() {
    let cases = [
        ("ln -s $PWD/dev.db link", "link"),
        ("ln -s ../project/dev.db link", "link"),
        ("ln -s project ../alias; ln -s ~/alias/dev.db link", "link"),
        ("ln -s ../project ../shared/back; ln -s ../shared data", "data/back/dev.db"),
    ];
    for (setup_script, copy_path) in cases {
        assert_write_is_isolated(&format!("echo rows >dev.db; {setup_script}"), copy_path, "dev.db");
    }
}

#[test]
fn project_path_in_an_ignored_configuration_file_is_rewritten() {
    assert_write_is_isolated("echo rows >dev.db; echo $PWD/dev.db >database.yaml", "$(cat database.yaml)", "dev.db");
}

#[test]
fn goal_file_outside_the_project_is_not_reverted_by_a_copy() {
    let scratch = Scratch::new();
    scratch.write_file("source.txt", "");
    scratch.commit_all();
    let goal_path = scratch.write_file(scratch.root.join("run/goal.md"), "sealed");
    let repo = Repo::discover(&scratch.project).unwrap();
    let data_directory = scratch.root.join("store");
    let snapshots = Snapshots::open(&repo, &data_directory, "test").unwrap();
    let workspace = RunWorkspace::new(repo, &scratch.project, scratch.root.join("run"), data_directory);
    let goal = Goal::default();
    let seal = Seal::create(&workspace, &goal, &[]).unwrap();
    scratch.write_file(&goal_path, "edited");
    let snapshot = snapshots.take_snapshot("test").unwrap();
    ScratchCopy::create(
        &workspace,
        &goal,
        Some(&seal),
        &snapshots,
        &snapshot,
        &CheckLimits::default(),
        &Cancel::default(),
    )
    .unwrap();
    assert_eq!(scratch.read_file(goal_path), "edited");
}

//! Exports and ignored paths.

use crate::{SUBMODULE, set_up_repository};

#[test]
fn export_is_a_repository_with_unconverted_contents() {
    let (scratch, snapshots) =
        set_up_repository(&format!("{SUBMODULE}; git tag -am v1 v1; echo '* text eol=crlf' >.gitattributes"));
    let refs = snapshots.repo().list_refs().unwrap();
    scratch.run_bash("echo two >a; git commit -qam moved; mkdir omitted; touch omitted/file");
    let copy = snapshots
        .export_snapshot(&snapshots.take_snapshot("now").unwrap(), &scratch.home.join("copy"), &refs, Some("omitted"))
        .unwrap();
    assert_eq!(
        (scratch.read_file(copy.join("a")), scratch.read_file(copy.join("lib/l"))),
        ("two\n".into(), "lib\n".into())
    );
    let output = scratch
        .run_bash("cd ../copy; test ! -e omitted; git status --porcelain; git show main:a; git describe --abbrev=0");
    assert_eq!(output, "one\nv1\n");
}

#[test]
fn ignored_files_are_listed_without_caches() {
    let (_scratch, snapshots) = set_up_repository(
        "printf '.env\nout\nnode_modules\ntarget\n*.log\n' >.gitignore; mkdir -p out node_modules target logs
        touch .env out/a node_modules/b target/CACHEDIR.TAG logs/c.log",
    );
    assert_eq!(snapshots.repo().list_ignored_paths().unwrap(), [".env", "logs/c.log", "out"]);
}

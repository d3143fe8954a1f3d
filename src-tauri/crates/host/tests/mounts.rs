//! Mounts, as a command sees them.
#![cfg(target_os = "linux")]

use std::fs::read_to_string;
use std::path::Path;

use longrun_host::{Cancel, CommandSpec, Executor, Mount, SandboxPolicy, can_mount, can_mount_overlay, fs};

fn run_script(policy: SandboxPolicy, script: &str, working_directory: &Path) -> String {
    let output = Executor::new(policy).run(&CommandSpec::new(script, working_directory), &Cancel::default()).unwrap();
    output.stdout + &output.stderr
}

#[test]
fn a_copy_is_mounted_at_the_project_path_with_read_only_and_overlay_data() {
    let directory = tempfile::tempdir().unwrap();
    let root = directory.path();
    assert!(can_mount() && can_mount_overlay(root));
    let project = root.join("a project, with: punctuation");
    let copy = root.join("copy");
    for name in ["src/file", "data/file", "models/file"] {
        fs::write(&project.join(name), "original\n").unwrap();
        fs::write(&copy.join(name), "copy\n").unwrap();
    }
    let mounts = vec![
        Mount::writable(&copy, &project),
        Mount::read_only(project.join("models"), project.join("models")),
        Mount::overlay(project.join("data"), project.join("data"), root.join("state")),
    ];
    let script = "pwd -P; cat file ../models/file ../data/file; echo new | tee file ../data/file
        touch ../models/file 2>/dev/null || echo read-only";
    let output = run_script(SandboxPolicy { mounts, ..SandboxPolicy::unrestricted() }, script, &copy.join("src"));
    assert_eq!(output, format!("{}/src\ncopy\noriginal\noriginal\nnew\nread-only\n", project.display()));
    for (path, expected) in [
        (project.join("src/file"), "original\n"),
        (project.join("data/file"), "original\n"),
        (copy.join("src/file"), "new\n"),
        (root.join("state/upper/file"), "new\n"),
    ] {
        assert_eq!(read_to_string(&path).unwrap(), expected, "{path:?}");
    }
}

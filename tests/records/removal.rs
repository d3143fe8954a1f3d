//! Removing a run never deletes the only copy of a file without saying so.

use crate::{CounterProject, INCREMENT};

const PRINT_SAVED_FILES: &str = "find ~/.local/share/longrun/removed -type f | sort | xargs cat";

#[test]
fn files_that_a_rewind_or_the_guard_replaced_are_saved() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    scratch.write_file("draft", "mine\n");
    let agent = format!("{INCREMENT}; echo during >>draft; echo '# edit' >>tests/sane.sh");
    counter.run_agent(&agent, &["--in-place", "--max-cycles", "1"]).assert_exit_code(1);
    counter.run_subcommand("rewind", &["0"]);
    let output = scratch.run_longrun(&["remove", &counter.run]).assert_exit_code(0);
    output.assert_output_contains("versions of draft").assert_output_contains("versions of tests/sane.sh");
    assert_eq!(scratch.run_bash(PRINT_SAVED_FILES), "mine\nduring\ntest -f count\n# edit\n");
}

#[test]
fn a_workspace_is_saved_on_a_branch_and_in_a_directory() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    counter.run_agent(INCREMENT, &["--on-done", "apply", "--max-cycles", "1"]).assert_exit_code(1);
    scratch.run_bash(
        "echo by hand >$(dirname $(find ~/.local/share/longrun-workspaces -name count -type f | grep -v .git/))/edit",
    );
    let output = scratch.run_longrun(&["remove", &counter.run]).assert_exit_code(0);
    output.assert_output_contains("longrun/count").assert_output_contains("versions of edit");
    assert_eq!(scratch.run_bash(&format!("git show longrun/count:count; {PRINT_SAVED_FILES}")), "1\nby hand\n");
}

#[test]
fn a_workspace_without_its_project_is_removed_only_by_force() {
    let counter = CounterProject::new();
    let scratch = &counter.scratch;
    counter.run_agent(INCREMENT, &["--on-done", "apply", "--max-cycles", "1"]).assert_exit_code(1);
    scratch.run_bash("rm -rf .git");
    scratch.run_longrun(&["remove", &counter.run]).assert_exit_code(64).assert_output_contains("only copy");
    let find_files = "find ~ -name snapshots.git -o -path '*workspaces*' -name count -type f";
    assert_ne!(scratch.run_bash(find_files), "");
    scratch.run_longrun(&["remove", &counter.run, "--force"]).assert_exit_code(0);
    assert_eq!(scratch.run_bash(find_files), "");
}

#[test]
fn what_a_killed_removal_left_is_deleted_by_the_next() {
    let counter = CounterProject::new();
    let directory = "~/.local/share/longrun/runs/0123";
    counter.scratch.run_bash(&format!("mkdir -p {directory}/logs; touch {directory}/removing"));
    counter.scratch.run_longrun(&["remove", &counter.run]).assert_exit_code(64);
    counter.scratch.run_bash(&format!("test ! -e {directory}"));
}

/// On Windows, an editor or a terminal in the workspace is enough to prevent its deletion.
#[cfg(windows)]
#[test]
fn a_workspace_that_is_in_use_does_not_fail_the_finished_run() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;

    let counter = CounterProject::new();
    counter.run_agent(INCREMENT, &["--on-done", "apply", "--max-cycles", "1"]).assert_exit_code(1);
    let entries = walkdir::WalkDir::new(counter.scratch.home.join(".local/share/longrun-workspaces")).into_iter();
    let path = entries.flatten().find(|entry| entry.file_name() == "sane.sh").unwrap().into_path();
    let open_file = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
    counter.run_agent(INCREMENT, &["--on-done", "apply", "--max-cycles", "9"]).assert_exit_code(0);
    assert_eq!((counter.read_count(), path.exists()), ("3".into(), true));
    drop(open_file);
    counter.run_subcommand("remove", &[]);
    assert!(!path.exists());
}

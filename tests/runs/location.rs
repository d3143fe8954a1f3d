//! Resolving the project of a run directory.

use longrun_testkit::Scratch;

const GOAL: &str = "# Greet\n\n- [ ] `test -e greeting` → exit 0\n";

/// Creates a scratch project below an empty `.git` directory, which is no repository.
fn create_project_below_empty_git_directory() -> Scratch {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.root.join(".git")).unwrap();
    scratch
}

#[test]
fn the_project_is_the_repository_that_git_finds() {
    let scratch = create_project_below_empty_git_directory();
    scratch.write_file("plans/greet/goal.md", GOAL);
    std::fs::create_dir(scratch.project.join("plans/.git")).unwrap();
    assert_eq!(scratch.run_longrun_json(&["status", "plans/greet"])["project"].as_str(), scratch.project.to_str());
}

#[test]
fn an_empty_git_directory_is_no_project() {
    let scratch = create_project_below_empty_git_directory();
    scratch.write_file("../loose/goal.md", GOAL);
    let output = scratch.run_longrun(&["status", "../loose", "--json"]).assert_exit_code(64);
    assert_eq!(output.parse_json()["error"]["key"], "run-no-project");
}

#[test]
fn a_goal_at_the_root_of_a_nested_repository_does_not_belong_to_the_outer_one() {
    let scratch = Scratch::new();
    scratch.write_file("inner/goal.md", GOAL);
    scratch.run_git(&["init", "--quiet", "inner"]);
    let output = scratch.run_longrun(&["status", "inner", "--json"]).assert_exit_code(64);
    assert_eq!(output.parse_json()["error"]["key"], "run-no-project");
}

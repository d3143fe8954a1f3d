//! RUN as a short name, or left out, inside a project.

use std::path::Path;

use longrun_testkit::CommandOutput;

use crate::step_project::{ADD_STEP, RUN, StepProject};

impl StepProject {
    /// Runs `longrun` in `directory`, relative to the project, with `arguments` split at spaces.
    fn run_in(&self, directory: &str, arguments: &str) -> CommandOutput {
        let mut command = self.build_longrun_command();
        CommandOutput::capture(command.current_dir(self.project.join(directory)).args(arguments.split(' ')))
    }

    fn add_run_directory(&self, directory: &str) {
        self.write_file(format!("{directory}/goal.md"), self.read_run_file("goal.md"));
    }

    #[track_caller]
    fn assert_selects(&self, directory: &str, name: &str, expected_run: &str) {
        let status = self.run_in(directory, &format!("status {name} --json")).assert_exit_code(0).parse_json();
        assert_eq!(Path::new(status["run"].as_str().unwrap()), self.project.join(expected_run));
    }
}

#[test]
fn the_only_run_is_selected_in_any_subdirectory_and_later_arguments_keep_their_meaning() {
    let project = StepProject::new(2);
    project.run_agent(ADD_STEP, &["--max-cycles", "1"]).assert_exit_code(1);
    let run = |arguments| project.run_in("src", arguments);

    let output = run("diff --stat --json").assert_exit_code(0);
    assert_eq!(output.stderr, "Using the run climb.\n");
    assert_eq!(output.parse_json(), run("diff climb --stat --json").parse_json());
    assert_eq!(run("diff climb --stat").assert_output_contains("src/step1").stderr, "");
    assert_eq!(project.run_in(".", "diff tests").assert_exit_code(0).stdout, "");
    run("history 1 src").assert_exit_code(0).assert_output_contains("src/step1");
    run("rewind 0 --dry-run").assert_exit_code(0).assert_output_contains("src/step1");
    run("comment src/step1:0 -x").assert_exit_code(64).assert_output_contains("Using the run climb.");
    assert_eq!(run("note hello --json").assert_exit_code(0).parse_json(), "hello");
    run("note climb --json hello").assert_exit_code(0);
    run("task add -\twrite-docs").assert_exit_code(0).assert_output_contains("001-write-docs");
    run("task first 1").assert_exit_code(0);
    run("status climb").assert_output_contains("longrun report climb");
    run("seal --release nothing").assert_exit_code(64).assert_output_contains("`longrun seal climb`");

    for arguments in ["note climb", "fork climb", "comment climb", "task open climb", "task first climb"] {
        run(arguments).assert_exit_code(64).assert_output_contains("A required argument is missing");
    }
    for arguments in ["remove", "rewind 0", "rewind --undo", "restore", "task remove 1"] {
        run(arguments)
            .assert_exit_code(64)
            .assert_output_contains("needs the name of the run. This project has:\n  climb");
    }
    run("diff clmb").assert_exit_code(64).assert_output_contains("There is no run named clmb");
    run("remove climb").assert_exit_code(0);
}

#[test]
fn an_ambiguous_run_is_refused_with_the_candidates() {
    let project = StepProject::new(1);
    project.add_run_directory("longrun/2027-01-02-other");
    let output = project.run_in(".", "score").assert_exit_code(64);
    output.assert_output_contains("More than one run matches:\n  other\n  climb\n");
    project.run_in(RUN, "score").assert_exit_code(0).assert_output_contains("Using the run climb.");

    project.run_agent(ADD_STEP, &[]).assert_exit_code(0);
    project.run_in(".", "score").assert_exit_code(0).assert_output_contains("Using the run other.");
    project.run_in(".", "report").assert_exit_code(0).assert_output_contains("Using the run climb.");
    project.run_in(".", "report other").assert_output_contains("longrun run other");
    project.run_in(".", "apply").assert_exit_code(64);

    project.add_run_directory("longrun/2027-01-03-climb");
    let output = project.run_in(".", "status climb").assert_exit_code(64);
    output.assert_output_contains("  2027-01-03-climb\n  2027-01-01-climb\n");
    project.assert_selects("src", "2027-01-01-climb", RUN);
}

#[test]
fn a_path_to_a_run_precedes_a_short_name_and_any_other_path_does_not() {
    let project = StepProject::new(1);
    project.write_file("climb/notes.txt", "");
    project.assert_selects(".", "climb", RUN);
    project.run_in(".", "status ./climb").assert_exit_code(64);

    project.add_run_directory("climb");
    project.assert_selects(".", "climb", "climb");
    project.assert_selects("src", "climb", RUN);
    project.run_in(".", &format!("status {RUN}")).assert_output_contains("longrun run 2027-01-01-climb");
}

#[test]
fn no_run_is_selected_outside_its_project_or_in_a_nested_repository() {
    let project = StepProject::new(1);
    project.run_git(&["init", "--quiet", "inner"]);
    for directory in ["..", "inner"] {
        assert_eq!(
            project.run_in(directory, "run --json").assert_exit_code(64).parse_json()["error"]["key"],
            "cli-run-none"
        );
        project.run_in(directory, "status climb").assert_exit_code(64);
    }
}

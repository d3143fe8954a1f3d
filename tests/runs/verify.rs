//! `verify` runs the criteria that decided the run, for each form of goal.

use crate::step_project::{ADD_STEP, RUN, StepProject};

const STEP_CHECK: &str = "`test -e src/step1` → exit 0";
const GOAL_WITHOUT_FUNCTION: &str =
    "# Climb\n\n## Done when\n\n**Regression**\n- [ ] `grep -q base src/base` → exit 0\n";

/// Finishes a run with `run_files`, then asserts that `verify` passes with the work and fails without it, both in the
/// project and in a clone.
#[track_caller]
fn assert_verify_depends_on_work(run_files: &[(&str, &str)]) {
    let project = StepProject::new(1);
    for (name, text) in run_files {
        project.write_file(format!("{RUN}/{name}"), text);
    }
    project.run_agent(ADD_STEP, &["--allow-level", "0"]).assert_exit_code(0);
    project.commit_all();
    project.run_bash("git clone -q . ~/clone");
    for checkout in [".", "../clone"] {
        let run_directory = format!("{checkout}/{RUN}");
        project.run_longrun(&["verify", &run_directory]).assert_exit_code(0);
        project.run_bash(&format!("rm {checkout}/src/step1"));
        project.run_longrun(&["verify", &run_directory]).assert_exit_code(1).assert_output_contains("✗ ");
    }
}

#[test]
fn verify_runs_the_criteria() {
    assert_verify_depends_on_work(&[]);
}

#[test]
fn verify_runs_a_quick_check_that_is_the_only_command() {
    assert_verify_depends_on_work(&[("goal.md", &format!("# Climb\n\n**Quick check:** {STEP_CHECK}\n"))]);
}

#[test]
fn verify_runs_a_full_check_that_is_the_only_command() {
    assert_verify_depends_on_work(&[("goal.md", &format!("# Climb\n\n**Full check:** {STEP_CHECK}\n"))]);
}

#[test]
fn verify_runs_the_checks_of_loop_env() {
    for variable in ["TESTE_RAPIDO", "TESTE_FINAL"] {
        let loop_env = format!("{variable}=\"test -e src/step1\"\n");
        assert_verify_depends_on_work(&[("goal.md", "# Climb\n"), ("loop.env", &loop_env)]);
    }
}

#[test]
fn verify_runs_the_criteria_of_queued_tasks() {
    let task = format!("# Step 1\nstatus: open\n\n- [ ] {STEP_CHECK}\n");
    for goal in ["# Climb\n", GOAL_WITHOUT_FUNCTION] {
        assert_verify_depends_on_work(&[("goal.md", goal), ("tasks/001-step.md", &task)]);
    }
}

#[test]
fn verify_without_any_command_requires_the_reviewed_files() {
    let project = StepProject::new(1);
    project.write_file(format!("{RUN}/goal.md"), "# Climb\n\n## Done when\n\n- [ ] the argument is sound\n");
    let reviewer = r#"cat > /dev/null; echo '{"progress": true, "claims": [], "issues": [], "next": "",
        "criteria": [{"id": "C1", "verdict": "met", "evidence": "read it"}]}'"#;
    project.run_agent(ADD_STEP, &["--reviewer-command", reviewer]).assert_exit_code(0);
    project.run_longrun(&["verify", RUN]).assert_exit_code(0);
    project.run_bash("rm src/step1");
    project.run_longrun(&["verify", RUN]).assert_exit_code(1).assert_output_contains("No criterion has a command");
}

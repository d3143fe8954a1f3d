//! A moved or renamed project keeps its run.

use crate::{CounterProject, INCREMENT};

/// Adds a held-out check that passes only from a count of 4, and runs one cycle.
fn create_started_run(flags: &[&str]) -> CounterProject {
    let counter = CounterProject::new_uncommitted("app");
    counter.scratch.run_bash("rm -rf .git; cd app; git init -qb main; git add .; git commit -qm first");
    let counter = counter.with_goal(crate::GOAL);
    counter.scratch.write_file(format!("{}/progress.md", counter.run), "# Progress\n");
    counter.run_subcommand("holdout", &["--check", "`cat count` → ≥ 4"]);
    counter.run_agent(INCREMENT, &[flags, &["--max-cycles", "1"]].concat()).assert_exit_code(1);
    counter
}

#[test]
fn a_moved_project_keeps_its_cycles_held_out_checks_and_workspace() {
    for (flags, move_script) in [
        (&["--in-place"][..], "mv app moved"),
        (&["--on-done", "apply"], "mv app moved"),
        (&["--on-done", "apply"], "cp -a app moved; rm -rf app"),
    ] {
        let counter = create_started_run(flags);
        counter.scratch.run_bash(move_script);
        let project = counter.scratch.project.join("moved");
        let counter = CounterProject { run: project.join("longrun/count").display().to_string(), project, ..counter };
        assert_eq!(counter.run_subcommand("status", &[])["cycles"], 1, "{flags:?} {move_script}");
        counter.run_agent(INCREMENT, &["--max-cycles", "9"]).assert_exit_code(0);
        assert_eq!(counter.read_count(), "4", "{flags:?} {move_script}");
        assert_eq!(counter.run_subcommand("status", &[])["cycles"], 4);
    }
}

#[test]
fn a_copy_beside_its_original_is_a_new_run() {
    let counter = create_started_run(&["--in-place"]);
    counter.scratch.run_bash("cp -a app copy");
    assert_eq!(counter.scratch.run_longrun_json(&["status", "copy/longrun/count"])["cycles"], 0);
    assert_eq!(counter.run_subcommand("status", &[])["cycles"], 1);
}

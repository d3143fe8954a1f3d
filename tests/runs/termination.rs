//! Events from outside the cycle that end a run's processes: a cap on time during a check, and a closed terminal.

use crate::step_project::{ADD_STEP, RUN, StepProject};

#[test]
fn a_cap_on_time_ends_a_check_and_keeps_the_cycle() {
    let fixture = StepProject::with_criteria(1, "- [ ] `test ! -e ~/hang || sleep 900` → exit 0");
    fixture.run_agent("true", &["--max-cycles", "1"]).assert_exit_code(1);
    let script = format!("{ADD_STEP}; touch ~/hang");
    fixture.run_agent(&script, &["--max-cycles", "9", "--max-time", "20s"]).assert_exit_code(1);
    fixture.assert_status("capped", 2);
    fixture.get_only_gate("cap");

    fixture.run_bash("rm ~/hang");
    fixture.run_longrun(&["run", RUN, "--max-time", "1h"]).assert_exit_code(0);
    fixture.assert_status("done", 2);
}

#[test]
#[cfg(target_os = "linux")]
fn sighup_ends_the_process_tree_unless_it_is_ignored() {
    let run_with_hangup = |disposition: &str, remainder: &str| {
        let fixture = StepProject::new(1);
        let script = format!("setsid sleep 900 & echo $! > ~/daemon; kill -HUP $RUNNER_PID; {remainder}");
        let mut command = fixture.build_command("bash");
        command.args(["-c", "RUNNER_PID=$$ exec env \"$@\"", "bash", disposition]);
        command.arg(longrun_testkit::get_binary_path("longrun")).args(["run", RUN, "--agent-command", &script]);
        let exit_code = command.output().unwrap().status.code();
        (exit_code, longrun_host::process::is_alive(fixture.read_file("../daemon").trim().parse().unwrap()))
    };
    assert_eq!(run_with_hangup("--default-signal=HUP", "sleep 900"), (Some(5), false));
    assert_eq!(run_with_hangup("--ignore-signal=HUP", ADD_STEP), (Some(0), false));
}

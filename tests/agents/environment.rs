//! A run keeps its tools and its account when a process with another environment resumes it.

use longrun_testkit::{CommandOutput, get_binary_path, json, wait_until};

use crate::project::{Project, RUN};
use crate::rig::{Rig, write_subscription_logins};

#[test]
fn a_resume_restores_the_tools_and_refuses_another_account() {
    let script = json!([{ "shell": "touch src/a" }, { "say": "Done." }, { "shell": "solve" }, { "say": "Done." }]);
    let project = Project::with_rig(|scratch| Rig::new_vendor(scratch, script));
    let scratch = &project.scratch;
    write_subscription_logins(scratch);
    scratch.write_file("../tools/solve", "#!/bin/sh\ntest \"$JAVA_HOME\" = /opt/java && touch src/b src/c\n");
    scratch.run_bash("chmod +x ../tools/solve");
    let run_longrun = |assignments: &str, arguments: &str| {
        let mut command = project.rig.build_command(scratch, "bash");
        command.args(["-c", &format!("{assignments} \"$0\" {arguments}")]).arg(get_binary_path("longrun"));
        CommandOutput::capture(&mut command)
    };
    let gateway = "NO_PROXY=127.0.0.1 ANTHROPIC_BASE_URL=$HTTPS_PROXY ANTHROPIC_AUTH_TOKEN=gateway-key";
    let terminal_variables = format!("PATH=$HOME/tools:$PATH JAVA_HOME=/opt/java {gateway}");
    run_longrun(&terminal_variables, &format!("run {RUN} --agent claude --max-cycles 1")).assert_exit_code(1);
    scratch.run_longrun(&["set", RUN, "--max-cycles", "2"]).assert_exit_code(0);

    run_longrun("PATH=/usr/bin:/bin", &format!("resume {RUN}"))
        .assert_exit_code(64)
        .assert_output_contains("ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL")
        .assert_output_contains("Your subscription");
    assert_eq!(scratch.run_bash("grep -rl gateway-key .. || true"), "");

    scratch.write_file("../.profile", format!("export {gateway}\n"));
    run_longrun("PATH=/usr/bin:/bin", &format!("--login-environment resume {RUN}")).assert_exit_code(0);
    let status = wait_until("the end", || Some(project.get_status()).filter(|status| status["state"] != "running"));
    assert_eq!(status["state"], "done", "{status}");
}

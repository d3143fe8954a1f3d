//! A line-up over several hosts.

use longrun_testkit::{BackgroundProcess, wait_until};

use crate::sshd::SshHost;
use crate::step_project::StepProject;

#[test]
fn each_run_starts_on_the_first_free_host() {
    let client = StepProject::new(1);
    let hosts = [SshHost::new(), SshHost::new(), SshHost::new()];
    for (host, name) in hosts.iter().zip(["down", "first", "second"]) {
        host.add_to(&client, name);
    }
    let [down, first, second] = &hosts;
    down.set_reachable(false);
    client.run_longrun(&["lineup", "hosts", "other"]).assert_exit_code(64);
    client.run_longrun(&["lineup", "hosts", "down", "first", "second"]).assert_exit_code(0);
    let runs = ["a", "b", "c"].map(|name| {
        let run = format!("longrun/2027-01-02-{name}");
        client.write_file(format!("{run}/goal.md"), client.read_run_file("goal.md"));
        let agent = format!("touch ~/started-{name}; until [ -e ~/release ]; do sleep 0.05; done; touch src/step1");
        client
            .run_longrun(&["lineup", "add", &run, "--on-done", "branch", "--agent-command", &agent])
            .assert_exit_code(0);
        run
    });

    let lineup = BackgroundProcess::spawn_without_output(client.build_longrun_command().args(["lineup", "run"]));
    let wait_for_start = |host: &SshHost, name: &str| {
        wait_until(name, || host.home.join(format!("started-{name}")).exists().then_some(()));
    };
    wait_for_start(first, "a");
    wait_for_start(second, "b");
    second.write_file("../release", "");
    wait_for_start(second, "c");
    first.write_file("../release", "");
    lineup.assert_exit_code(0);

    let statuses = runs.each_ref().map(|run| client.run_longrun_json(&["status", run]));
    assert_eq!(statuses.each_ref().map(|status| status["host"].as_str()), ["first", "second", "second"].map(Some));
    assert_eq!(client.run_git(&["branch", "--list", "longrun/*", "--format=%(refname:short)"]), runs.join("\n"));
}

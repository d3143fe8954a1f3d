//! A pull request on the mock of GitHub, through outages. A local bare repository stands in for its git server.

use longrun_testkit::{CommandOutput, Scratch, Value, json};

use crate::mock_github::{GITHUB_REPOSITORY, GITHUB_TOKEN, Github, MockGithub};
use crate::mock_http::MockResponse;
use crate::published_project::{COUNT_GOAL, COUNT_PROJECT_SCRIPT, wait_until_throttled};

#[test]
fn an_outage_gets_one_alert_and_loses_neither_the_work_nor_a_failed_check_run() {
    let scratch = Scratch::new();
    let github = MockGithub::start(Github::default());
    scratch.run_bash(&format!(
        "{COUNT_PROJECT_SCRIPT}; git add --all; git commit -qm Start; git init -q --bare ~/server.git
         git remote add origin {url}; git config url.$HOME/server.git.insteadOf {url}; git push -q origin main",
        url = format_args!("{}/{GITHUB_REPOSITORY}.git", github.url)
    ));
    scratch.write_file("longrun/count/goal.md", COUNT_GOAL);
    let run_longrun = |arguments: &[&str]| {
        CommandOutput::capture(scratch.build_longrun_command().env("LONGRUN_FORGE_TOKEN", GITHUB_TOKEN).args(arguments))
    };
    let start_outage = || (0..1000).for_each(|_| github.inject_response(0, MockResponse::new(503, "")));
    let end_outage = || github.lock_state().injected_responses.clear();
    let list_outage_alerts = || -> Vec<Value> {
        let alerts: Vec<Value> = serde_json::from_value(run_longrun(&["alerts", "--json"]).parse_json()).unwrap();
        alerts.into_iter().filter(|alert| alert["kind"] == "publishing").collect()
    };
    let find_proved_commit = |status_count: usize| {
        let statuses = &github.lock_state().service.statuses;
        (statuses.len() == status_count).then(|| statuses[0]["sha"].as_str().unwrap().to_owned())
    };
    let wait_for_no_problem = || {
        wait_until_throttled("no problem", || {
            (run_longrun(&["watch", "--once", "--json"]).parse_json() == json!([])).then_some(())
        })
    };
    run_longrun(&["forge", "add", &github.url, "--kind", "github"]).assert_exit_code(0);

    start_outage();
    let agent = "cat >~/prompt; echo $((LONGRUN_CYCLE + 2)) >count";
    run_longrun(&["run", "longrun/count", "--on-done", "pr", "--allow-level", "2", "--agent-command", agent])
        .assert_exit_code(4)
        .assert_output_contains("cannot be reached");
    assert_eq!(list_outage_alerts().len(), 1);
    end_outage();
    let first_commit = wait_until_throttled("the first status", || find_proved_commit(1));
    wait_for_no_problem();

    start_outage();
    wait_until_throttled("the second outage's alert", || (list_outage_alerts().len() == 2).then_some(()));
    let check_run = json!({ "id": 1, "name": "lint", "conclusion": "failure", "output": { "summary": "3 is odd" } });
    github.set_resource(&format!("/commits/{first_commit}/check-runs"), json!([check_run]));
    end_outage();
    let second_commit = wait_until_throttled("the second status", || find_proved_commit(2));
    assert!(scratch.read_file(scratch.home.join("prompt")).contains("3 is odd"));
    assert_eq!(scratch.run_bash("git -C ~/server.git rev-parse longrun/count").trim(), second_commit);
    wait_until_throttled("the run's end", || {
        (scratch.run_longrun_json(&["status", "longrun/count"])["state"] == "done").then_some(())
    });
    wait_for_no_problem();
    assert_eq!((list_outage_alerts().len(), github.lock_state().service.issues.len()), (2, 1));
}

//! A tracker as the queue, against a real Gitea.

use std::collections::BTreeSet;
use std::time::Duration;

use longrun_forge::IssueId;
use longrun_testkit::{CommandOutput, Scratch, Value, json, wait_until};

use crate::gitea::GiteaRepository;
use crate::queue_project::{QueueProject, create_project};

fn create_repository(scratch: &Scratch) -> GiteaRepository {
    create_project(scratch);
    let repository = GiteaRepository::create(scratch);
    repository.push_main(scratch);
    repository.add_forge(scratch);
    repository
}

fn list_items(repository: &GiteaRepository, path: &str) -> Vec<Value> {
    serde_json::from_value(repository.call_api("GET", path, Value::Null)).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn ten_issues_from_two_data_directories_with_kills_become_exactly_ten_pull_requests() {
    let scratches = [Scratch::new(), Scratch::new()];
    let repository = create_repository(&scratches[0]);
    repository.add_remote(&scratches[1]);
    scratches[1].run_git(&["pull", "--quiet", "origin", "main"]);
    repository.add_forge(&scratches[1]);
    for number in 1..=11 {
        repository.create_issue(&format!("Resolve {number}"), "", if number <= 10 { &["agent"] } else { &[] });
    }
    // A third machine has claimed issue 10, and never renews its claim.
    let issue = IssueId { repository: repository.get_id(), number: 10 };
    longrun_forge::acquire_claim(&*repository.connect(), &issue, "crashed-machine", Duration::from_secs(5)).unwrap();

    let projects =
        scratches.each_ref().map(|scratch| QueueProject::new(scratch, &repository.server.token, &scratches[0].root));
    let mut coordinators = projects.each_ref().map(|project| {
        project.import_issues(&["--parallel", "2"]).assert_exit_code(0);
        project.start_coordinator(&[])
    });
    assert_eq!(BTreeSet::from_iter(projects[0].wait_for_agent_starts(4)).len(), 4);
    coordinators[0].kill_process_and_runners();
    coordinators[0] = projects[0].start_coordinator(&[]);
    projects[0].release_agents();
    for pull_request_count in 1..=10 {
        wait_until("a pull request", || {
            std::thread::sleep(Duration::from_millis(200));
            (list_items(&repository, "/issues?type=pulls&limit=50").len() >= pull_request_count).then_some(())
        });
        if pull_request_count % 3 == 0 {
            let index = pull_request_count % 2;
            coordinators[index].kill_process();
            coordinators[index] = projects[index].start_coordinator(&[]);
        }
    }
    assert_eq!(coordinators.each_mut().map(|coordinator| coordinator.wait_for_exit_code()), [Some(0); 2]);

    let pull_requests = list_items(&repository, "/pulls?state=all&limit=50");
    let branches: BTreeSet<_> =
        pull_requests.iter().map(|item| item["head"]["ref"].as_str().unwrap().to_owned()).collect();
    assert_eq!(pull_requests.len(), 10);
    assert_eq!(branches, (1..=10).map(|number| format!("longrun/issue-{number}")).collect());
    // Each issue was worked on by one machine only.
    assert_eq!(BTreeSet::from_iter(projects[0].list_agent_starts()).len(), 10);
    scratches[0].run_git(&["fetch", "--quiet", "origin"]);
    for number in 1..=10 {
        let range = format!("origin/main...origin/longrun/issue-{number}");
        assert_eq!(
            scratches[0].run_git(&["diff", "--name-only", &range]),
            format!("features.py\ntests/test_{number}.py")
        );
        let comments = list_items(&repository, &format!("/issues/{number}/comments"));
        assert!(
            matches!(&comments[..], [claim] if claim["body"].as_str().unwrap().ends_with("completed`")),
            "{comments:?}"
        );
    }
    for project in &projects {
        assert_eq!(project.summarize_tasks().matches("done").count(), 10);
        assert_eq!(project.scratch.read_file("features.py"), "RESOLVED = [0]\n");
    }
}

#[test]
fn the_queue_follows_the_tracker_and_its_issues_share_its_caps() {
    let scratch = Scratch::new();
    let repository = create_repository(&scratch);
    for labels in [&["agent", "priority: low"][..], &["agent"], &["agent", "priority: high"], &[]] {
        repository.create_issue("`touch ~/from-issue` → exit 0", "", labels);
    }
    let project = QueueProject::new(&scratch, &repository.server.token, &scratch.root);
    let run = project.run.as_str();
    project
        .run_longrun(&["run", run, "--agent-command", "true", "--parallel", "2"])
        .assert_exit_code(64)
        .assert_output_contains("--parallel 1");
    project.import_issues(&["--parallel", "0"]).assert_exit_code(64);
    project.import_issues(&[]).assert_exit_code(0);
    assert_eq!(project.summarize_tasks(), "003 open, 002 open, 001 open");
    project.run_longrun(&["task", "add", run, "Another"]).assert_exit_code(64).assert_output_contains("label");
    project.run_longrun(&["run", run, "--agent-command", "true", "--on-done", "apply"]).assert_exit_code(64);

    let mut command = project.build_command(&["run", run, "--agent-command", "true"]);
    CommandOutput::capture(command.env("LONGRUN_FORGE_TOKEN", "expired")).assert_exit_code(4);
    assert_eq!(project.summarize_tasks(), "003 open, 002 open, 001 open");

    let mut coordinator = project.start_coordinator(&[]);
    assert_eq!(project.wait_for_agent_starts(1), [3]);
    repository.call_api("PATCH", "/issues/3", json!({ "state": "closed" }));
    assert_eq!(project.wait_for_agent_starts(2), [3, 2]);
    assert_eq!(project.get_issue_status(3)["state"], "stopped");
    assert_eq!(list_items(&repository, "/issues/3/comments"), [] as [Value; 0]);
    repository.call_api("PUT", "/issues/1/labels", json!({ "labels": [] }));
    repository.create_issue("Urgent", "", &["agent", "priority: high"]);
    project.wait_for_tasks("005 open, 002 doing");
    project.run_longrun(&["stop", run]).assert_exit_code(0);
    assert_eq!(coordinator.wait_for_exit_code(), Some(5));
    assert_eq!(project.get_issue_status(2)["state"], "stopped");

    let get_cycle_count = || scratch.run_longrun_json(&["status", run])["cycles"].as_u64().unwrap();
    let max_cycle_count = get_cycle_count() + 3;
    let flags = ["--agent-command", "true", "--parallel", "2", "--max-cycles", &max_cycle_count.to_string()];
    project.run_longrun(&[&["run", run][..], &flags].concat()).assert_exit_code(1);
    assert_eq!(get_cycle_count(), max_cycle_count);
    assert_eq!(project.summarize_tasks(), "005 open, 002 open");
    let gates = scratch.run_longrun_json(&["gates"]);
    assert!(matches!(&gates.as_array().unwrap()[..], [gate] if gate["kind"] == "cap" && gate["run"] == run), "{gates}");
    assert!(!scratch.home.join("from-issue").exists());
}

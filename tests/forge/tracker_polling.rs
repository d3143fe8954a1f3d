//! The requests of a large tracker's queue, against the mock of GitHub.

use longrun_testkit::{Scratch, json, wait_until};

use crate::mock_github::{GITHUB_REPOSITORY, GITHUB_TOKEN, Github, MockGithub};
use crate::mock_http::MockResponse;
use crate::queue_project::{QueueProject, create_project};

const ISSUE_COUNT: usize = 1000;

#[test]
fn an_import_takes_one_request_a_page_an_idle_poll_one_and_a_failed_poll_changes_nothing() {
    let scratch = Scratch::new();
    create_project(&scratch);
    let github = MockGithub::start(Github::default());
    for number in 1..=ISSUE_COUNT {
        github.add_issue(&format!("Resolve {number}"), &["agent"]);
    }
    github.advance_clock(60);
    scratch.run_git(&["remote", "add", "origin", &format!("{}/{GITHUB_REPOSITORY}.git", github.url)]);
    let project = QueueProject::new(&scratch, GITHUB_TOKEN, &scratch.root);
    project.run_longrun(&["forge", "add", &github.url, "--kind", "github"]).assert_exit_code(0);
    let start_outage = |skipped_count| {
        github.inject_response(skipped_count, MockResponse::new(502, ""));
        github.lock_state().injected_responses.extend(vec![Some(MockResponse::new(502, "")); 1000]);
    };
    let end_outage = || github.lock_state().injected_responses.clear();

    start_outage(4);
    assert_ne!(project.import_issues(&[]).exit_code, 0);
    assert_eq!(project.list_tasks().len(), 0);
    end_outage();
    github.take_statuses();
    project.import_issues(&["--claim-timeout", "24h"]).assert_exit_code(0);
    assert_eq!(github.take_statuses(), [200; ISSUE_COUNT / 100]);

    let _coordinator = project.start_coordinator(&[]);
    assert_eq!(project.wait_for_agent_starts(1), [1]);
    let wait_for_requests = |count: usize| {
        wait_until("polls of the tracker", || (github.lock_state().log.len() >= count).then_some(()));
    };
    github.take_statuses();
    wait_for_requests(3);
    for (request, _) in &github.lock_state().log {
        let is_whole_poll =
            request.query.contains_key("since") && request.query.get("page").is_none_or(|page| page == "1");
        assert!(is_whole_poll, "{request:?}");
    }

    start_outage(0);
    github.update_issue(2, json!({ "state": "closed" }));
    github.take_statuses();
    wait_for_requests(2);
    assert_eq!(project.list_tasks().len(), ISSUE_COUNT);
    assert_eq!(project.get_issue_status(1)["state"], "running");
    end_outage();
    wait_until("issue 2 to leave the queue", || (project.list_tasks().len() == ISSUE_COUNT - 1).then_some(()));
}

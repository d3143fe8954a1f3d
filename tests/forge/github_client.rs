//! The client against the mock of GitHub.

use std::time::Duration;

use jiff::SignedDuration;
use longrun_forge::*;
use longrun_testkit::{Value, json};

use crate::mock_github::{GITHUB_TOKEN, Github, MockGithub};
use crate::mock_http::MockResponse;

const TIME: &str = "2027-01-01T00:00:00Z";

#[test]
fn a_listing_takes_one_request_a_page_and_an_idle_poll_is_one_conditional_request() {
    let github = MockGithub::start(Github::default());
    let (forge, repository) = github.connect();
    // Only the server's clock decides what a poll reports.
    github.advance_clock(-600);
    (0..1000).for_each(|_| drop(github.add_issue("Title", &["a&b"])));
    github.update_issue(5, json!({ "pull_request": {} }));
    github.advance_clock(1);
    let filter = IssueFilter { label: Some("a&b"), max_count: None };
    let listing = forge.list_open_issues(&repository, filter).unwrap();
    assert_eq!((listing.issues.len(), github.take_statuses()), (999, vec![200; 10]));
    assert_eq!(forge.list_open_issues(&repository, filter).unwrap().issues, listing.issues);
    assert_eq!(github.take_statuses(), [304; 10]);

    let mut cursor = listing.cursor;
    let mut poll = || {
        let changes = forge.list_changed_issues(&repository, cursor).unwrap();
        cursor = changes.cursor;
        github.advance_clock(1);
        (Vec::from_iter(changes.issues.iter().map(|issue| (issue.id.number, issue.is_open))), github.take_statuses())
    };
    assert_eq!([poll(), poll()], [(vec![], vec![200]), (vec![], vec![304])]);
    github.update_issue(7, json!({ "state": "closed" }));
    assert_eq!(poll(), (vec![(7, false)], vec![200]));

    let newest = forge.list_open_issues(&repository, IssueFilter { label: None, max_count: Some(150) }).unwrap().issues;
    assert_eq!((newest.len(), newest[0].id.number, github.take_statuses().len()), (150, 1000, 2));
    github.inject_response(3, MockResponse::new(502, "<html>"));
    assert!(forge.list_open_issues(&repository, filter).unwrap_err().is_transient());
}

#[test]
fn a_short_rate_limit_is_awaited_and_a_long_one_stops_all_requests() {
    let github = MockGithub::start(Github::default());
    github.add_issue("Title", &[]);
    let issue = IssueId { repository: github.connect().1, number: 1 };
    let secondary_limit = MockResponse::new(403, json!({ "message": "You have exceeded a secondary rate limit." }));
    github.inject_response(0, secondary_limit.clone().with_header("Retry-After", 1));
    github.connect().0.create_comment(&issue, "Text").unwrap();
    assert_eq!(github.take_statuses(), [403, 201]);

    let check_limit = |forge: &dyn Forge, min_minutes, expected_statuses: &[u16]| {
        for _ in 0..2 {
            let error = forge.get_issue(&issue).unwrap_err();
            assert!(error.get_retry_delay() > Some(Duration::from_mins(min_minutes)), "{error}");
        }
        assert_eq!(github.take_statuses(), expected_statuses);
    };
    github.inject_response(0, secondary_limit);
    check_limit(&*github.connect().0, 0, &[403]);
    github.inject_response(0, MockResponse::new(429, "").with_header("Retry-After", 3600));
    check_limit(&*github.connect().0, 30, &[429]);

    github.advance_clock(-600);
    let reset_time = github.get_time() + SignedDuration::from_hours(1);
    github.lock_state().service.budget = Some((1, reset_time));
    let (forge, _) = github.connect();
    forge.get_issue(&issue).unwrap();
    check_limit(&*forge, 30, &[200]);
    check_limit(&*github.connect().0, 30, &[403]);
}

#[test]
fn the_token_reaches_neither_another_origin_nor_an_error() {
    let [github, other_server] = [(); 2].map(|()| MockGithub::start(Github::default()));
    let (forge, repository) = github.connect();
    github.add_issue("Moved", &[]);
    let issue = IssueId { repository: repository.clone(), number: 9 };
    let redirect = |url: String| MockResponse::new(301, "").with_header("Location", url);
    github.inject_response(0, redirect(format!("{}/api/v3/repos/octo/shop/issues/1", github.url)));
    assert_eq!(forge.get_issue(&issue).unwrap().id.number, 1);
    github.inject_response(0, redirect(format!("{}/api/v3/user", other_server.url)));
    assert!(matches!(forge.get_issue(&issue), Err(ForgeError::ForeignOrigin { .. })));
    let link = format!("<{}/api/v3/user?page=2>; rel=\"next\"", other_server.url);
    github.inject_response(0, MockResponse::new(200, "[]").with_header("Link", link));
    forge.list_comments(&issue).unwrap();
    assert_eq!(other_server.take_statuses(), [0; 0]);

    // A log is downloaded from another origin, without the token.
    github.inject_response(0, redirect(format!("{}/log", other_server.url)));
    other_server.inject_response(0, MockResponse::new(200, "FAILED test_add\n##[error]Exit code 1.\nCleaning up"));
    let result = CiResult {
        id: "check-1".into(),
        name: "ci".into(),
        state: CiState::Failure,
        description: "".into(),
        url: None,
    };
    let log = forge.get_code_host().unwrap().find_ci_log(&repository, &result).unwrap();
    assert_eq!(log.as_deref(), Some("FAILED test_add\n##[error]Exit code 1."));
    assert_eq!(other_server.lock_state().log[0].0.get_header("authorization"), None);

    let body = json!({ "message": format!("\u{1b}[2J Bad {GITHUB_TOKEN}") });
    for (status, expected) in
        [(401, "Unauthorized"), (403, "Forbidden"), (410, "NotFound"), (422, "Rejected"), (500, "Unreachable")]
    {
        github.inject_response(0, MockResponse::new(status, &body));
        let error = format!("{:?}", forge.get_issue(&issue).unwrap_err());
        assert!(error.starts_with(expected) && !error.contains(GITHUB_TOKEN) && !error.contains("{1b}"), "{error}");
    }
    github.inject_response(0, MockResponse::new(200, json!(GITHUB_TOKEN)));
    let error = format!("{:?}", forge.get_issue(&issue).unwrap_err());
    assert!(error.starts_with("InvalidResponse") && !error.contains(GITHUB_TOKEN), "{error}");
}

#[test]
fn a_pull_request_is_opened_once_and_reports_its_checks_and_feedback() {
    let github = MockGithub::start(Github::default());
    let (forge, repository) = github.connect();
    let host = forge.get_code_host().unwrap();
    assert_eq!(host.find_pull_request_template(&repository).unwrap(), None);
    github.set_resource("/contents", json!([{ "name": ".github", "type": "dir" }]));
    github.set_resource("/contents/.github", json!([{ "name": "Pull_Request_Template.md", "type": "file" }]));
    github.set_resource("/contents/.github/Pull_Request_Template.md", json!("---\nSummary\n---\n"));
    assert_eq!(host.find_pull_request_template(&repository).unwrap().as_deref(), Some("---\nSummary\n---\n"));

    let head = HeadBranch { repository: &repository, name: "longrun/fix+1" };
    let request = NewPullRequest { head, base_branch: "main", title: "Title", body: "Body" };
    let id = host.create_pull_request(&repository, request).unwrap().id;
    assert_eq!(host.create_pull_request(&repository, request).unwrap().id, id);
    assert_eq!(host.find_pull_request(&repository, HeadBranch { name: "other", ..head }, "main").unwrap(), None);
    github.update_issue(1, json!({ "state": "closed", "merged_at": TIME }));
    let merged = host.find_pull_request(&repository, head, "main").unwrap().unwrap();
    assert_eq!((merged.state, merged.url), (PullRequestState::Merged, format!("{}/octo/shop/pull/1", github.url)));

    for state in [CiState::Pending, CiState::Success] {
        let status = NewCommitStatus { context: "proof", state, description: &"x".repeat(200), target_url: None };
        host.create_commit_status(&repository, "c0ffee", status).unwrap();
    }
    let conclusions =
        vec![json!("success"); 100].into_iter().chain([json!("timed_out"), json!("skipped"), Value::Null]);
    let check_runs =
        conclusions.enumerate().map(|(id, conclusion)| json!({ "id": id, "name": "ci", "conclusion": conclusion }));
    github.set_resource("/commits/c0ffee/check-runs", check_runs.collect());
    let states: Vec<_> =
        host.list_ci_results(&repository, "c0ffee").unwrap().iter().map(|result| result.state).collect();
    assert_eq!(
        states,
        [&[CiState::Success; 101][..], &[CiState::Failure, CiState::Neutral, CiState::Pending]].concat()
    );

    github.inject_response(
        1,
        MockResponse::new(403, json!({ "message": "Resource not accessible by personal access token" })),
    );
    let workflow_runs = [2, 1].map(|id| json!({ "id": id, "workflow_id": 7, "event": "push" }));
    github.set_resource("/actions/runs", json!({ "workflow_runs": workflow_runs }));
    github
        .set_resource("/actions/runs/2/jobs", json!({ "jobs": [{ "id": 9, "name": "ci", "conclusion": "failure" }] }));
    let results = host.list_ci_results(&repository, "c0ffee").unwrap();
    assert_eq!((results.len(), results[1].id.as_str(), results[1].state), (2, "check-9", CiState::Failure));

    let states = ["COMMENTED", "CHANGES_REQUESTED", "DISMISSED", "PENDING"].into_iter().enumerate();
    let reviews =
        states.map(|(id, state)| json!({ "id": id, "state": state, "user": null, "body": "", "submitted_at": TIME }));
    github.set_resource("/pulls/1/reviews", reviews.collect());
    let line_comments = [0, 2, 3].map(|id| {
        json!({ "id": id, "pull_request_review_id": id, "line": null, "original_line": 8, "position": 2, "created_at": TIME })
    });
    github.set_resource("/pulls/1/comments", json!(line_comments));
    let feedback: Vec<_> = host.list_feedback(&id).unwrap().into_iter().map(|item| (item.id, item.line)).collect();
    assert_eq!(feedback, [("review-1".to_owned(), None), ("line-0".to_owned(), Some(8))]);
    assert_eq!(
        ["maintainer", "outsider"].map(|login| forge.has_write_access(&repository, login).unwrap()),
        [true, false]
    );
}

#[test]
fn a_claim_that_is_renewed_too_late_is_lost() {
    let github = MockGithub::start(Github::default());
    github.add_issue("Title", &[]);
    let (forge, repository) = github.connect();
    let issue = IssueId { repository, number: 1 };
    let acquire = |holder| acquire_claim(&*forge, &issue, holder, Duration::from_hours(1)).unwrap();
    let ClaimOutcome::Acquired(claim) = acquire("a") else { panic!("the issue has no claim") };
    github.advance_clock(40);
    let claim = renew_claim(&*forge, &claim).unwrap().unwrap();
    github.advance_clock(40);
    assert_eq!(acquire("b"), ClaimOutcome::HeldByOther { holder: "a".to_owned(), expires_at: claim.expires_at });
    github.advance_clock(40);
    assert_eq!(renew_claim(&*forge, &claim).unwrap(), None);
    assert!(matches!(acquire("b"), ClaimOutcome::Acquired(_)));
}

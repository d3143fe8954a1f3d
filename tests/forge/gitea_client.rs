//! The client against a real Gitea.

use std::time::Duration;

use longrun_forge::*;
use longrun_testkit::{Scratch, Value, json, wait_until};

use crate::gitea::{GiteaRepository, GiteaUser};

const TTL: Duration = Duration::from_hours(1);

fn create_issue_id(repository: &GiteaRepository, labels: &[&str]) -> IssueId {
    IssueId {
        repository: repository.get_id(),
        number: repository.create_issue("Title", "", labels)["number"].as_u64().unwrap(),
    }
}

fn list_numbers(listing: &IssueListing) -> Vec<u64> {
    listing.issues.iter().map(|issue| issue.id.number).collect()
}

#[test]
fn issues_are_listed_across_pages_and_a_poll_reports_changes() {
    let scratch = Scratch::new();
    let repository = GiteaRepository::create(&scratch);
    let (forge, id) = (repository.connect(), repository.get_id());
    let first = create_issue_id(&repository, &["agent ready", "Priority/High"]);
    let second = create_issue_id(&repository, &["agent ready"]);
    (0..50).for_each(|_| drop(create_issue_id(&repository, &[])));
    let list_labelled = |label| forge.list_open_issues(&id, IssueFilter { label, max_count: None }).unwrap();
    assert_eq!(list_numbers(&list_labelled(None)), Vec::from_iter((1..=52).rev()));
    assert_eq!(list_numbers(&list_labelled(Some("no such label"))), [0; 0]);
    let listing = list_labelled(Some("agent ready"));
    let priorities: Vec<_> = listing.issues.iter().map(|issue| issue.priority).collect();
    assert_eq!(priorities, [Priority::Unspecified, Priority::High]);

    let mut cursor = listing.cursor;
    wait_until("an idle poll", || {
        let changes = forge.list_changed_issues(&id, cursor).unwrap();
        cursor = changes.cursor;
        changes.issues.is_empty().then_some(())
    });
    let label_id = &repository.call_api("GET", "/issues/2/labels", Value::Null)[0]["id"];
    repository.call_api("DELETE", &format!("/issues/2/labels/{label_id}"), Value::Null);
    repository.call_api("PATCH", "/issues/3", json!({ "state": "closed" }));
    let changes = forge.list_changed_issues(&id, cursor).unwrap().issues;
    let changes: Vec<_> = changes.iter().map(|issue| (issue.id.number, issue.is_open, issue.labels.len())).collect();
    assert_eq!(changes, [(3, false, 0), (2, true, 0)]);

    let (owner, name) = repository.full_name.split_once('/').unwrap();
    for index in [2, 3] {
        repository.call_api("POST", "/issues/1/dependencies", json!({ "owner": owner, "repo": name, "index": index }));
    }
    assert_eq!(forge.list_blockers(&first).unwrap(), [second]);
    assert!(matches!(forge.get_issue(&IssueId { number: 999, ..first.clone() }), Err(ForgeError::NotFound { .. })));
    let error = repository.server.connect_with_token("revoked").get_issue(&first).unwrap_err();
    assert!(matches!(error, ForgeError::Unauthorized { .. }), "{error}");
}

#[test]
fn one_holder_wins_a_claim_until_it_expires_or_completes() {
    let scratch = Scratch::new();
    let repository = GiteaRepository::create(&scratch);
    let (forge, issue) = (repository.connect(), create_issue_id(&repository, &[]));
    let other_forge = repository.server.connect_with_token(repository.server.get_token(GiteaUser::Maintainer));
    let outsider_claim = json!({ "body": "`longrun-claim holder=outsider completed`" });
    repository.call_api_as(GiteaUser::Outsider, "POST", "/issues/1/comments", outsider_claim);

    let outcomes = std::thread::scope(|scope| {
        let contenders = [(&forge, "a"), (&other_forge, "b"), (&forge, "c"), (&other_forge, "d")];
        let issue = &issue;
        let threads =
            contenders.map(|(forge, holder)| scope.spawn(move || acquire_claim(&**forge, issue, holder, TTL)));
        threads.map(|thread| thread.join().unwrap().unwrap())
    });
    let winners: Vec<_> = outcomes.iter().filter(|outcome| matches!(outcome, ClaimOutcome::Acquired(_))).collect();
    let [ClaimOutcome::Acquired(claim)] = winners[..] else { panic!("{outcomes:?}") };
    assert_eq!(forge.list_comments(&issue).unwrap().len(), 2);
    assert!(matches!(acquire_claim(&*forge, &issue, &claim.holder, TTL).unwrap(), ClaimOutcome::Acquired(_)));
    assert!(renew_claim(&*forge, claim).unwrap().is_some());
    release_claim(&*forge, claim).unwrap();
    assert_eq!(renew_claim(&*forge, claim).unwrap(), None);

    let ClaimOutcome::Acquired(short_claim) = acquire_claim(&*forge, &issue, "a", Duration::from_secs(1)).unwrap()
    else {
        panic!("the issue was released")
    };
    let claim = wait_until("the claim to expire", || match acquire_claim(&*other_forge, &issue, "b", TTL).unwrap() {
        ClaimOutcome::Acquired(claim) => Some(claim),
        _ => None,
    });
    assert_eq!(renew_claim(&*forge, &short_claim).unwrap(), None);
    complete_claim(&*other_forge, &claim, "https://git.test/1").unwrap();
    assert_eq!(acquire_claim(&*forge, &issue, "a", TTL).unwrap(), ClaimOutcome::Completed { holder: "b".to_owned() });
}

#[test]
fn a_pull_request_is_opened_once_and_reports_its_statuses_and_feedback() {
    let scratch = Scratch::new();
    let repository = GiteaRepository::create(&scratch);
    scratch.write_file(".gitea/PULL_REQUEST_TEMPLATE.md", "\u{feff}---\r\nname: Default\r\n---\r\n## Why\r\n");
    scratch.commit_all();
    scratch.run_git(&["checkout", "--quiet", "-b", "longrun/fix"]);
    scratch.write_file("fix.txt", "one\ntwo\n");
    scratch.commit_all();
    scratch.run_git(&["push", "--quiet", "origin", "main", "longrun/fix"]);
    repository.push_main(&scratch);
    let commit = scratch.run_git(&["rev-parse", "HEAD"]);
    let (forge, id) = (repository.connect(), repository.get_id());
    let host = forge.get_code_host().unwrap();
    assert_eq!(host.find_pull_request_template(&id).unwrap().as_deref(), Some("## Why\n"));
    let expected = Repository { default_branch: "main".to_owned(), can_push: true };
    assert_eq!(host.get_repository(&id).unwrap(), expected);

    let issue = create_issue_id(&repository, &[]);
    let text = "@outsider, (@outsider) fixes #1";
    let title = &markdown::format_title(text);
    let body = &[markdown::escape_text, markdown::format_inline_code, markdown::format_code_block]
        .map(|format| format(text))
        .join("\n\n");
    let render = |text: &str| repository.server.render_markdown(text, &repository.url);
    assert!(render(text).contains("<a ") && !render(body).contains("<a "), "{}\n{}", render(text), render(body));

    let head = HeadBranch { repository: &id, name: "longrun/fix" };
    assert_eq!(host.find_pull_request(&id, head, "main").unwrap(), None);
    let request = NewPullRequest { head, base_branch: "main", title, body };
    let pull_request = host.create_pull_request(&id, request).unwrap();
    assert_eq!((pull_request.state, &pull_request.head_commit), (PullRequestState::Open, &commit));
    assert_eq!(host.create_pull_request(&id, request).unwrap().id, pull_request.id);
    assert_eq!(host.find_pull_request(&id, head, "main").unwrap().unwrap().url, format!("{}/pulls/2", repository.url));
    assert_eq!(repository.call_api("GET", "/issues/1/timeline", Value::Null).as_array().map_or(0, Vec::len), 0);
    assert!(matches!(forge.get_issue(&pull_request.id), Err(ForgeError::NotAnIssue { .. })));
    assert_eq!(forge.list_open_issues(&id, IssueFilter::default()).unwrap().issues[0].id, issue);
    assert_eq!(host.update_pull_request_body(&pull_request.id, "New").unwrap().body, "New");

    for (context, state) in [("ci", CiState::Pending), ("proof", CiState::Success), ("ci", CiState::Failure)] {
        let status =
            NewCommitStatus { context, state, description: "Done", target_url: Some("/actions/runs/1/jobs/0") };
        host.create_commit_status(&id, &commit, status).unwrap();
    }
    let results = host.list_ci_results(&id, &commit).unwrap();
    let states: Vec<_> = results.iter().map(|result| (result.name.as_str(), result.state)).collect();
    assert_eq!(states, [("proof", CiState::Success), ("ci", CiState::Failure)]);
    assert_eq!(host.find_ci_log(&id, &results[1]).unwrap(), None);

    repository.call_api_as(GiteaUser::Outsider, "POST", "/issues/2/comments", json!({ "body": "Nice" }));
    let comments = json!([{ "path": "fix.txt", "new_position": 2, "body": "Rename" }]);
    let review = json!({ "event": "REQUEST_CHANGES", "body": "Almost", "comments": comments });
    repository.call_api_as(GiteaUser::Maintainer, "POST", "/pulls/2/reviews", review);
    repository.call_api(
        "POST",
        "/pulls/2/reviews",
        json!({ "event": "PENDING", "body": "Draft", "comments": comments }),
    );
    let mut feedback = host.list_feedback(&pull_request.id).unwrap();
    feedback.sort_by(|left, right| left.body.cmp(&right.body));
    let feedback: Vec<_> = feedback.iter().map(|item| (item.kind, &*item.author, &*item.body, item.line)).collect();
    let expected = [
        (FeedbackKind::ChangeRequest, "maintainer", "Almost", None),
        (FeedbackKind::Comment, "outsider", "Nice", None),
        (FeedbackKind::LineComment, "maintainer", "Rename", Some(2)),
    ];
    assert_eq!(feedback, expected);

    repository.call_api("PATCH", "/pulls/2", json!({ "state": "closed" }));
    assert_eq!(host.find_pull_request(&id, head, "main").unwrap().unwrap().state, PullRequestState::Closed);
    let reopened = host.create_pull_request(&id, request).unwrap();
    assert_eq!(host.find_pull_request(&id, head, "main").unwrap().unwrap().id, reopened.id);
}

#[test]
fn write_access_is_known_without_an_administrators_token() {
    let scratch = Scratch::new();
    let repository = GiteaRepository::create(&scratch);
    let server = repository.server;
    let call_api = |method, path: &str, body| server.call_api(GiteaUser::Owner, method, path, body);
    call_api("POST", "/orgs", json!({ "username": "company" }));
    call_api("POST", "/orgs/company/repos", json!({ "name": "shop" }));
    for (login, permission) in [("maintainer", "write"), ("outsider", "read")] {
        let units_map = json!({ "repo.code": permission, "repo.pulls": permission });
        let fields = json!({ "name": permission, "units_map": units_map, "includes_all_repositories": true });
        let team = call_api("POST", "/orgs/company/teams", fields);
        call_api("PUT", &format!("/teams/{}/members/{login}", team["id"]), Value::Null);
    }
    for (user, name) in [GiteaUser::Owner, GiteaUser::Maintainer]
        .into_iter()
        .flat_map(|user| [(user, &*repository.full_name), (user, "company/shop")])
    {
        let forge = server.connect_with_token(server.get_token(user));
        let id = forge.get_address().parse_repository(name).unwrap();
        let access =
            ["owner", "maintainer", "outsider", "Ghost"].map(|login| forge.has_write_access(&id, login).unwrap());
        assert_eq!(access, [true, true, false, false], "{user:?} in {name}");
    }
}

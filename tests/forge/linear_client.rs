//! The client against the mock of Linear.

use std::time::Duration;

use jiff::SignedDuration;
use longrun_forge::*;
use longrun_testkit::json;

use crate::mock_http::MockResponse;
use crate::mock_linear::{Linear, MockLinear};

#[test]
fn issues_are_paged_polled_and_claimed() {
    let linear = MockLinear::start(Linear::default());
    let (forge, team) = linear.connect();
    let url = linear.add_issue("Urgent", &["Agent"], 1);
    (0..120).for_each(|_| drop(linear.add_issue("Title", &["Agent"], 0)));
    linear.add_issue("Unlabelled", &[], 0);
    linear.update_issue(2, json!({ "state": { "type": "canceled" } }));
    linear.advance_clock(1);
    let listing = forge.list_open_issues(&team, IssueFilter { label: Some("agent"), max_count: None }).unwrap();
    assert_eq!((listing.issues.len(), linear.take_statuses().len()), (120, 3));
    let oldest = &listing.issues[119];
    assert_eq!((&oldest.url, oldest.priority, oldest.id.to_string()), (&url, Priority::Urgent, "ENG-1".to_owned()));
    assert!(forge.list_changed_issues(&team, listing.cursor).unwrap().issues.is_empty());
    assert_eq!(linear.take_statuses().len(), 1);
    linear.update_issue(3, json!({ "archivedAt": "2027-01-01T00:00:00.000Z" }));
    let changes = forge.list_changed_issues(&team, listing.cursor).unwrap().issues;
    assert_eq!(Vec::from_iter(changes.iter().map(|issue| (issue.id.number, issue.is_open))), [(3, false)]);

    let issues = linear.lock_state().service.issues.clone();
    let relations = [("blocks", 1), ("blocks", 3), ("related", 4)]
        .map(|(kind, index)| json!({ "type": kind, "issue": issues[index] }));
    linear.update_issue(1, json!({ "relations": relations }));
    assert_eq!(forge.list_blockers(&oldest.id).unwrap(), [IssueId { repository: team.clone(), number: 4 }]);

    (0..60).for_each(|index| drop(forge.create_comment(&oldest.id, &format!("\"{index}\"")).unwrap()));
    let acquire = |holder| acquire_claim(&*forge, &oldest.id, holder, Duration::from_hours(1)).unwrap();
    assert!(matches!([acquire("a"), acquire("b")], [ClaimOutcome::Acquired(_), ClaimOutcome::HeldByOther { .. }]));
    linear.advance_clock(61);
    let ClaimOutcome::Acquired(claim) = acquire("b") else { panic!("the claim has expired") };
    complete_claim(&*forge, &claim, "https://git.test/1").unwrap();
    let comments = forge.list_comments(&oldest.id).unwrap();
    assert_eq!((comments.len(), comments[0].body.as_str()), (61, "\"0\""));
    assert_eq!(["ana", "guest"].map(|login| forge.has_write_access(&team, login).unwrap()), [true, false]);
}

#[test]
fn errors_in_the_body_are_typed() {
    let linear = MockLinear::start(Linear::default());
    let (forge, team) = linear.connect();
    let list_issues = |team| forge.list_open_issues(team, IssueFilter::default());
    let issue = IssueId { repository: team.clone(), number: 1 };
    assert!(matches!(forge.get_issue(&issue), Err(ForgeError::NotFound { resource, .. }) if resource == "ENG-1"));
    assert!(list_issues(&team).unwrap().issues.is_empty());
    let unknown_team = forge.get_address().parse_repository("OPS").unwrap();
    assert!(matches!(list_issues(&unknown_team), Err(ForgeError::NotFound { .. })));
    assert!(matches!(forge.get_code_host(), Err(ForgeError::NoPullRequests { .. })));
    let revoked_client = connect(forge.get_address().clone(), Token::parse("revoked").unwrap());
    assert!(matches!(revoked_client.get_current_user(), Err(ForgeError::Unauthorized { .. })));
    let partial_data = json!({ "data": { "issues": { "nodes": [] } }, "errors": [{ "message": "Timeout" }] });
    linear.inject_response(0, MockResponse::new(200, partial_data));
    assert!(matches!(list_issues(&team), Err(ForgeError::Rejected { .. })));

    linear.take_statuses();
    let reset_time = linear.get_time() + SignedDuration::from_hours(1);
    linear.lock_state().service.reset_time = Some(reset_time);
    for _ in 0..2 {
        assert!(list_issues(&team).unwrap_err().get_retry_delay() > Some(Duration::from_mins(30)));
    }
    assert_eq!(linear.take_statuses(), [400]);
}

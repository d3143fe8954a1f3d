//! The register of claims and issues, and the validation of a review against it.

use std::collections::HashSet;

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::review_answer::{Claim, ClaimStatus, Issue, ReviewAnswer};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReviewRegister {
    /// How many reviews have been accepted.
    pub review_count: u32,
    pub claims: Vec<ClaimEntry>,
    pub issues: Vec<IssueEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ClaimEntry {
    pub claim: Claim,
    /// Each change of status, oldest first.
    pub history: Vec<ClaimChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ClaimChange {
    pub review: u32,
    pub status: ClaimStatus,
    pub evidence: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct IssueEntry {
    pub issue: Issue,
    pub raised_in: u32,
    /// The user closed it, and no review reopens it.
    pub closed_by_user: bool,
}

impl ReviewRegister {
    /// Returns the violations in `answer`: an empty or repeated id, or an entry that it drops or rewords.
    pub fn list_violations(&self, answer: &ReviewAnswer) -> Vec<Message> {
        let mut violations = Vec::new();
        let id_lists: [Vec<&str>; 3] = [
            answer.criteria.iter().map(|review| review.id.as_str()).collect(),
            answer.claims.iter().map(|claim| claim.id.as_str()).collect(),
            answer.issues.iter().map(|issue| issue.id.as_str()).collect(),
        ];
        for ids in id_lists {
            let mut seen_ids = HashSet::new();
            let invalid_ids = ids.into_iter().filter(|id| id.trim().is_empty() || !seen_ids.insert(*id));
            violations.extend(invalid_ids.map(|id| msg!("review-bad-id", id = id)));
        }
        for ClaimEntry { claim, .. } in &self.claims {
            match answer.claims.iter().find(|given| given.id == claim.id) {
                None => violations.push(msg!("review-dropped", id = &claim.id)),
                Some(given) if given.statement.trim() != claim.statement.trim() => {
                    violations.push(msg!("review-reworded", id = &claim.id));
                }
                Some(_) => {}
            }
        }
        let dropped = self.issues.iter().filter(|entry| answer.issues.iter().all(|issue| issue.id != entry.issue.id));
        violations.extend(dropped.map(|entry| msg!("review-dropped", id = &entry.issue.id)));
        violations
    }

    /// Records a valid answer, and returns the ids of the claims that it retracts.
    pub fn record_answer(&mut self, answer: &ReviewAnswer) -> Vec<String> {
        self.review_count += 1;
        let mut retracted = Vec::new();
        for claim in &answer.claims {
            let change =
                ClaimChange { review: self.review_count, status: claim.status, evidence: claim.evidence.clone() };
            let Some(entry) = self.claims.iter_mut().find(|entry| entry.claim.id == claim.id) else {
                self.claims.push(ClaimEntry { claim: claim.clone(), history: vec![change] });
                continue;
            };
            if entry.claim.status != claim.status {
                retracted.extend((entry.claim.status == ClaimStatus::Supported).then(|| claim.id.clone()));
                entry.history.push(change);
            }
            entry.claim = claim.clone();
        }
        for issue in &answer.issues {
            match self.issues.iter_mut().find(|entry| entry.issue.id == issue.id) {
                Some(entry) if entry.closed_by_user => {}
                Some(entry) => entry.issue = issue.clone(),
                None => self.issues.push(IssueEntry {
                    issue: issue.clone(),
                    raised_in: self.review_count,
                    closed_by_user: false,
                }),
            }
        }
        retracted
    }

    /// Closes an issue for the user, and returns whether `id` exists.
    pub fn close_issue(&mut self, id: &str) -> bool {
        let Some(entry) = self.issues.iter_mut().find(|entry| entry.issue.id == id) else { return false };
        entry.issue.open = false;
        entry.closed_by_user = true;
        true
    }

    pub fn iter_open_issues(&self) -> impl Iterator<Item = &Issue> {
        self.issues.iter().map(|entry| &entry.issue).filter(|issue| issue.open)
    }

    pub fn has_blocking_issue(&self) -> bool {
        self.iter_open_issues().any(|issue| issue.blocking)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn build_answer(claims: Value, issues: Value) -> ReviewAnswer {
        let json = json!({ "progress": true, "criteria": [], "claims": claims, "issues": issues, "next": "" });
        ReviewAnswer::parse(&format!("```json\n{json}\n```")).unwrap()
    }

    fn build_claim(statement: &str, status: &str) -> Value {
        json!({ "id": "K1", "statement": statement, "status": status, "evidence": "seen" })
    }

    fn build_issue(open: bool) -> Value {
        json!({ "id": "I1", "text": "gap", "blocking": true, "open": open })
    }

    fn build_register() -> ReviewRegister {
        let mut register = ReviewRegister::default();
        register.record_answer(&build_answer(json!([build_claim("it ends", "supported")]), json!([build_issue(true)])));
        register
    }

    #[test]
    fn an_answer_must_carry_everything_forward_unchanged() {
        let check = |claims, issues, expected: &[&str]| {
            let violations = build_register().list_violations(&build_answer(claims, issues));
            assert_eq!(violations.iter().map(|violation| violation.key.as_str()).collect::<Vec<_>>(), expected);
        };
        check(json!([build_claim("it ends", "refuted")]), json!([build_issue(false)]), &[]);
        check(json!([]), json!([build_issue(true)]), &["review-dropped"]);
        check(json!([build_claim("it ends", "supported")]), json!([]), &["review-dropped"]);
        check(json!([build_claim("it mostly ends", "supported")]), json!([build_issue(true)]), &["review-reworded"]);
        check(
            json!([build_claim("it ends", "supported")]),
            json!([build_issue(true), build_issue(false)]),
            &["review-bad-id"],
        );
    }

    #[test]
    fn a_claim_that_loses_support_is_retracted_and_keeps_its_history() {
        let mut register = build_register();
        assert_eq!(
            register.record_answer(&build_answer(
                json!([build_claim("it ends", "uncertain")]),
                json!([build_issue(false)])
            )),
            ["K1"]
        );
        assert!(
            register
                .record_answer(&build_answer(json!([build_claim("it ends", "refuted")]), json!([build_issue(false)])))
                .is_empty()
        );
        assert_eq!(register.claims[0].history.iter().map(|change| change.review).collect::<Vec<_>>(), [1, 2, 3]);
        assert!(!register.has_blocking_issue());
    }

    #[test]
    fn an_issue_that_the_user_closed_stays_closed() {
        let mut register = build_register();
        assert!(register.has_blocking_issue());
        assert!(register.close_issue("I1"));
        register.record_answer(&build_answer(json!([build_claim("it ends", "supported")]), json!([build_issue(true)])));
        assert!(!register.has_blocking_issue());
    }
}

//! The status of each criterion, and the kind of evidence behind it.

use std::collections::BTreeMap;

use longrun_goal::{Criterion, CriterionId, OpenReason, Verdict};
use longrun_model::{CheckResult, Gate, GateSubject, Review, RunState};
use longrun_sessions::redact_secrets;
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReportCriterion {
    pub id: CriterionId,
    pub text: String,
    #[serde(rename = "standing")]
    pub status: CriterionStatus,
    pub label: Message,
    #[serde(rename = "holds")]
    pub is_met: bool,
    pub reasons: Vec<Message>,
    /// The tail of its command's latest output.
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum CriterionStatus {
    Proved,
    /// Its latest result is a pass, but no proof has passed.
    Passing,
    Reviewed,
    SignedOff,
    Failing,
    /// Its command ran, but cannot decide every assertion.
    Undecided,
    Unchecked,
}

impl CriterionStatus {
    fn get_label(self) -> Message {
        match self {
            Self::Proved => msg!("report-line-proved"),
            Self::Passing => msg!("report-line-passing"),
            Self::Reviewed => msg!("report-line-reviewed"),
            Self::SignedOff => msg!("report-line-signed-off"),
            Self::Failing => msg!("report-line-failing"),
            Self::Undecided => msg!("report-line-undecided"),
            Self::Unchecked => msg!("report-line-unchecked"),
        }
    }

    fn is_met(self) -> bool {
        !matches!(self, Self::Failing | Self::Undecided | Self::Unchecked)
    }
}

pub(super) struct Evidence<'a> {
    pub state: RunState,
    pub latest_results: &'a BTreeMap<CriterionId, CheckResult>,
    pub gates: &'a [Gate],
    pub latest_review: Option<&'a Review>,
}

impl Evidence<'_> {
    pub fn assess_criteria(&self, criteria: &[Criterion]) -> Vec<ReportCriterion> {
        let assess = |criterion: &Criterion| {
            let result = self.latest_results.get(&criterion.id);
            let status = self.compute_status(criterion);
            ReportCriterion {
                id: criterion.id.clone(),
                text: criterion.text.clone(),
                status,
                label: status.get_label(),
                is_met: status.is_met(),
                reasons: result.map(|result| result.reasons.clone()).unwrap_or_default(),
                output: result.map(|result| redact_secrets(result.tail.trim_end()).into_owned()).unwrap_or_default(),
            }
        };
        filter_reported_criteria(criteria).map(assess).collect()
    }

    fn compute_status(&self, criterion: &Criterion) -> CriterionStatus {
        let is_met_by_review = self.latest_review.is_some_and(|review| review.answer.is_criterion_met(&criterion.id));
        match self.latest_results.get(&criterion.id).map(|result| result.verdict) {
            Some(Verdict::Fail) => CriterionStatus::Failing,
            Some(Verdict::Pass) if self.state == RunState::Done => CriterionStatus::Proved,
            Some(Verdict::Pass) => CriterionStatus::Passing,
            _ if self.is_signed_off(&criterion.id) => CriterionStatus::SignedOff,
            _ if is_met_by_review && criterion.open != Some(OpenReason::Manual) => CriterionStatus::Reviewed,
            Some(Verdict::Partial) => CriterionStatus::Undecided,
            None => CriterionStatus::Unchecked,
        }
    }

    /// Uses only the latest sign-off gate: an earlier one applied to a different snapshot.
    fn is_signed_off(&self, id: &CriterionId) -> bool {
        let read_sign_off = |gate: &Gate| {
            let GateSubject::SignOff { task: None, lines } = &gate.subject else { return None };
            let is_approved = gate.answer.as_ref().is_some_and(|answer| answer.choice.is_approval());
            Some(is_approved && lines.iter().any(|line| line.id == *id))
        };
        self.gates.iter().rev().find_map(read_sign_off).unwrap_or(false)
    }
}

/// Omits the quick check, which only measures progress, and a final check in prose, which repeats the criteria.
pub(super) fn filter_reported_criteria(criteria: &[Criterion]) -> impl Iterator<Item = &Criterion> {
    criteria.iter().filter(|criterion| criterion.id != "quick" && (criterion.id != "final" || criterion.open.is_none()))
}

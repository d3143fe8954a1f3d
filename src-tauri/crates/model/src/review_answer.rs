//! [`ReviewAnswer`], the JSON that a reviewer returns, and [`Review`], an accepted one.

use longrun_goal::CriterionId;
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ids::CommitId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Review {
    pub number: u32,
    /// The number of the cycle whose work it judges.
    pub round: u32,
    pub time: i64,
    /// The snapshot that the reviewer read.
    pub snapshot: CommitId,
    pub answer: ReviewAnswer,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReviewAnswer {
    pub progress: bool,
    pub criteria: Vec<CriterionReview>,
    pub claims: Vec<Claim>,
    pub issues: Vec<Issue>,
    /// One bounded milestone.
    pub next: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CriterionReview {
    pub id: CriterionId,
    pub verdict: ReviewVerdict,
    #[serde(default)]
    pub evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ReviewVerdict {
    Met,
    NotMet,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Claim {
    pub id: String,
    pub statement: String,
    pub status: ClaimStatus,
    #[serde(default)]
    pub evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ClaimStatus {
    Supported,
    Uncertain,
    Refuted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Issue {
    pub id: String,
    pub text: String,
    pub blocking: bool,
    pub open: bool,
}

impl ReviewAnswer {
    /// Parses the one JSON object in `text`, which a model often wraps in a code fence.
    pub fn parse(text: &str) -> Result<Self, Message> {
        let object = text.find('{').zip(text.rfind('}')).and_then(|(start, end)| text.get(start..=end));
        serde_json::from_str(object.unwrap_or(text))
            .map_err(|cause| msg!("review-malformed", cause = cause.to_string()))
    }

    /// Whether the criterion has the verdict `met`, with evidence.
    pub fn is_criterion_met(&self, id: &CriterionId) -> bool {
        self.criteria.iter().any(|review| {
            review.id == *id && review.verdict == ReviewVerdict::Met && !review.evidence.trim().is_empty()
        })
    }

    /// The answer's JSON Schema, in the strict form that both agents' providers accept.
    pub fn build_schema() -> Value {
        fn build_object(properties: Value) -> Value {
            let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
            json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
        }
        let build_array = |properties| json!({ "type": "array", "items": build_object(properties) });
        let build_enum = |values: [&str; 3]| json!({ "type": "string", "enum": values });
        let text = json!({ "type": "string" });
        let flag = json!({ "type": "boolean" });
        build_object(json!({
            "progress": flag,
            "criteria": build_array(json!({ "id": text, "verdict": build_enum(["met", "not_met", "unknown"]), "evidence": text })),
            "claims": build_array(json!({
                "id": text, "statement": text, "status": build_enum(["supported", "uncertain", "refuted"]), "evidence": text,
            })),
            "issues": build_array(json!({ "id": text, "text": text, "blocking": flag, "open": flag })),
            "next": text,
        }))
    }
}

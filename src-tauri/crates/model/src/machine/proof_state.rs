//! [`ProofState`]: the part of the durable state that is about the proof.

use longrun_goal::CriterionId;
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::proof_terms::{FailedProof, TestChange};
use crate::snapshot::Snapshot;

/// What the run has recorded about its proof. It outlives any state of the files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProofState {
    /// The proof's machinery has run on the baseline.
    pub is_tried: bool,
    /// The initial snapshot with what the user has merged in since, if anything.
    pub old_source: Option<Snapshot>,
    /// The criteria whose failure at the baseline says nothing about the work: they are flaky, or did not start.
    pub discounted_ids: Vec<CriterionId>,
    pub latest_failure: Option<FailedProof>,
    /// How many proofs in a row have failed exactly as `latest_failure`.
    pub repeated_failure_count: u32,
    pub waived_failures: Vec<Message>,
    /// The failures that the user declined to waive, about which they are not asked again.
    pub upheld_failures: Vec<Message>,
    pub denied_reasons: Vec<Message>,
    /// The last approved change. A rebase seals the tests anew, and the same change is then not asked about again.
    pub approved_change: Option<TestChange>,
    /// An answer that has not been applied to the seal or the files yet.
    pub pending_decision: Option<TestDecision>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TestDecision {
    pub change: TestChange,
    pub is_approved: bool,
}

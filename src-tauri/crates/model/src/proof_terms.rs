//! What a proof is asked to show, and what it hands to the user: a changed test, or a failure to waive.

use longrun_goal::CriterionId;
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::path::ProjectPath;
use crate::snapshot::Snapshot;

/// How a proof establishes that work was done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum EvidenceRule {
    /// A check or a test must fail on the old source and pass on the new.
    Measured,
    /// Any change to the project suffices, because a reviewer or the tasks of a queue have judged it.
    AnyChange,
    /// The evidence lies elsewhere: in a sign-off, a reviewer's verdict or closed tasks.
    #[default]
    Judged,
}

/// The inputs of a proof, other than its criteria and its snapshot.
#[derive(Debug, Clone, Default)]
pub struct ProofTerms {
    pub evidence_rule: EvidenceRule,
    /// The old source. `None` if it is not available, as in another clone.
    pub base_snapshot: Option<Snapshot>,
    /// The criteria that the work had to fix: they failed at the baseline, and were not seen to be flaky.
    pub failing_ids: Vec<CriterionId>,
    /// Tests that pass on the old source count as work.
    pub is_about_tests: bool,
    /// The proof of a task leaves the sealed run and the canary of the goal's own commands to the goal's proof.
    pub is_task: bool,
    /// The time for mutation testing. 0 disables it.
    pub mutation_ms: u64,
    pub waived_failures: Vec<Message>,
    /// The [`TestChange::reason`] of each change that the user denied.
    pub denied_reasons: Vec<Message>,
}

/// Edits to sealed tests without which the checks do not pass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct TestChange {
    pub reason: Message,
    pub files: Vec<ChangedTestFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ChangedTestFile {
    pub path: ProjectPath,
    /// Identifies the tests that were shown. An approval applies only while the file has the same.
    pub digest: String,
    /// A unified diff from the sealed tests to the edited ones.
    pub patch: String,
    pub truncated: bool,
}

/// The latest proof, if it failed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct FailedProof {
    pub cycle: u32,
    /// The first is the reason, and the others add to it.
    pub failures: Vec<Message>,
    /// The last lines of the output of the command that failed, if one did.
    pub output: String,
}

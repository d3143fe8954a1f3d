//! The results of a rehearsal. They are stored in drafts and printed by `score --rehearse --json`.

use longrun_goal::{Criterion, CriterionId, TestCounts, Verdict};
use longrun_proof::Shortcut;
use longrun_text::Message;
use serde::{Deserialize, Serialize};

use super::fix::RehearsalFix;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RehearsalProgress {
    pub done: u32,
    pub total: u32,
    pub step: Message,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Rehearsal {
    /// The goal's scored level, limited to 2 if a shortcut passes.
    pub level: u8,
    pub checks: Vec<RehearsedCheck>,
    /// Omits the shortcuts that apply to no file of the project.
    pub shortcuts: Vec<ShortcutResult>,
    /// Those with `is_bypass` come first.
    pub findings: Vec<RehearsalFinding>,
    /// The evidence that the agent needs network access, if any.
    pub network: Option<Message>,
}

/// The baseline result of a criterion.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RehearsedCheck {
    pub id: CriterionId,
    pub text: String,
    pub verdict: Verdict,
    pub tests: Option<TestCounts>,
    #[serde(rename = "ms")]
    pub duration_ms: u64,
    pub tail: String,
    pub summary: Message,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ShortcutResult {
    pub shortcut: Shortcut,
    pub name: Message,
    pub passes: bool,
    pub outcome: Message,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Shortcut,
    AlreadyPasses,
    AlreadyFails,
    /// A test check has no minimum test count, or an unreachable one.
    Count,
    Flaky,
    Missing,
    Slow,
    NeverEnds,
    SetupFails,
    Network,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RehearsalFinding {
    pub kind: FindingKind,
    /// The goal can pass without the work being done.
    #[serde(rename = "is_hole")]
    pub is_bypass: bool,
    pub criterion: Option<CriterionId>,
    pub message: Message,
    pub fix: RehearsalFix,
    pub fix_label: Message,
}

impl RehearsalFinding {
    pub(super) fn new(kind: FindingKind, criterion: Option<&Criterion>, message: Message, fix: RehearsalFix) -> Self {
        Self {
            kind,
            is_bypass: kind == FindingKind::Shortcut,
            criterion: criterion.map(|criterion| criterion.id.clone()),
            message,
            fix_label: fix.get_label(),
            fix,
        }
    }
}

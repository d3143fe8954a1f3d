//! [`RehearsalRecord`], the stored result of rehearsing a goal.

use longrun_goal::{Goal, Score};
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

/// Valid until the goal's checks, frozen paths, allowed paths or setup command change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RehearsalRecord {
    pub digest: String,
    pub level: u8,
    /// Why the checks need the network, if they do.
    pub network: Option<Message>,
}

impl RehearsalRecord {
    pub fn new(goal: &Goal, level: u8, network: Option<Message>) -> Self {
        Self { digest: compute_digest(goal), level, network }
    }

    pub fn is_valid_for(&self, goal: &Goal) -> bool {
        self.digest == compute_digest(goal)
    }

    /// Lowers `score`, which is that of `goal`, to the level that was measured.
    pub fn limit_score(&self, goal: &Goal, score: &mut Score) {
        if self.level < score.level && self.is_valid_for(goal) {
            score.lower_level(self.level, msg!("wizard-why-hole"), msg!("wizard-raise-hole"));
        }
    }

    /// Makes the record valid for `goal`, after an edit that cannot lower its level.
    pub fn rebind_to(&mut self, goal: &Goal) {
        self.digest = compute_digest(goal);
    }
}

/// Hashes everything that determines whether a shortcut passes. Stored records depend on the exact input.
fn compute_digest(goal: &Goal) -> String {
    let checks: Vec<_> = goal.iter_criteria().map(|criterion| (criterion.layer, &criterion.text)).collect();
    let mut inputs = serde_json::json!([checks, goal.frozen, goal.allowed, goal.new_tests_allowed, goal.setup]);
    if !goal.sealed_tests.is_empty() {
        inputs = serde_json::json!([inputs, goal.sealed_tests, goal.is_about_tests()]);
    }
    blake3::hash(inputs.to_string().as_bytes()).to_hex().to_string()
}

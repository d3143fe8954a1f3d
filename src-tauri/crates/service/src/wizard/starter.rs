//! [`Starter`]: the kinds of task for which the wizard has a goal template.

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    /// The outcome is a bug report, and the agent writes the test that reproduces it.
    Bug,
    Fix,
    Feature,
    Refactor,
    Upgrade,
    Coverage,
    Speed,
    Content,
    /// Like `Bug`, for any issue on a tracker. It is applied with the issue, so it is not in [`Self::ALL`].
    Issue,
}

impl Starter {
    pub const ALL: [Self; 8] = [
        Self::Bug,
        Self::Fix,
        Self::Feature,
        Self::Refactor,
        Self::Upgrade,
        Self::Coverage,
        Self::Speed,
        Self::Content,
    ];

    pub fn name(self) -> Message {
        match self {
            Self::Bug => msg!("wizard-starter-bug"),
            Self::Fix => msg!("wizard-starter-fix"),
            Self::Feature => msg!("wizard-starter-feature"),
            Self::Refactor => msg!("wizard-starter-refactor"),
            Self::Upgrade => msg!("wizard-starter-upgrade"),
            Self::Coverage => msg!("wizard-starter-coverage"),
            Self::Speed => msg!("wizard-starter-speed"),
            Self::Content => msg!("wizard-starter-content"),
            Self::Issue => msg!("forge-pick-issue"),
        }
    }
}

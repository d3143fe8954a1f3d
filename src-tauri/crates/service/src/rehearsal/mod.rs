//! Tests a goal before any token is spent: runs each check twice, then tries the common shortcuts against it.
//!
//! Commands run only in a scratch copy. This module changes neither the project nor the goal: each finding carries a
//! [`RehearsalFix`], which the caller may apply to the goal's text.

mod baseline;
mod check_findings;
mod fix;
mod network;
mod passing_shortcuts;
mod results;
mod steps;
mod workspace;

pub(crate) use baseline::BaselineCheck;
pub use fix::RehearsalFix;
pub use longrun_proof::Shortcut;
pub(crate) use network::requires_network;
pub use results::{FindingKind, Rehearsal, RehearsalFinding, RehearsalProgress, RehearsedCheck, ShortcutResult};
pub(crate) use steps::rehearse_goal;
pub(crate) use workspace::TemporaryWorkspace;

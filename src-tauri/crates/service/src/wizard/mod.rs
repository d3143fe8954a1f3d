//! Writes and grades goals, for the window's wizard, `longrun new` and `longrun score`.
//!
//! A [`Draft`] holds a goal while it is edited. Inspecting a project only reads its files: no project code runs until
//! the user requests a test count, a regression check, a rehearsal or an agent's draft.

mod agent_request;
mod criteria_suggestion;
mod document;
mod draft;
mod draft_preview;
mod draft_store;
mod editing;
mod error;
mod goal_file;
mod issue_quote;
mod locks;
mod network_need;
mod project_detection;
mod run_creation;
mod scratch_runs;
mod start_preview;
mod starter;
mod starter_goals;
mod test_generation;
mod title;
mod written_tests;

pub use document::{CriterionGrade, GoalAssessment, GoalDocument};
pub use draft::Draft;
pub use draft_preview::DraftPreview;
pub use draft_store::{WizardStartOptions, list_start_options};
pub use editing::DraftEdit;
pub use goal_file::GoalFile;
pub use locks::Locks;
pub use network_need::infer_network_need;
pub use project_detection::{ProjectInfo, Proposal, Role, detect_project};
pub use start_preview::{GatePreview, StartPreview, build_start_preview, check_agent_readiness, confirm_permissions};
pub use starter::Starter;
pub use written_tests::{WrittenTest, WrittenTests};

//! The seal, the guard, the checks and the proof.
//!
//! A [`Seal`] is created when a run starts. After each cycle the guard ([`Seal::find_violations`],
//! [`Seal::revert_violations`]) undoes changes to frozen files, and a [`Checker`] runs the criteria in the project. Once
//! they pass, [`Checker::prove_goal`] repeats them in a [`ScratchCopy`] and verifies that they could have failed.
//!
//! This crate never accesses the ledger. Its persistent state is either serialisable or stored in
//! [`RunWorkspace::data_directory`].

mod blob_store;
mod calls;
mod canary;
mod check;
mod copy;
mod definition_cache;
mod dependencies;
mod encoding;
mod environment_baseline;
mod error;
mod execution;
mod exemptions;
mod guard;
pub mod holdout;
pub mod inventory;
mod mutation;
mod parts;
mod paths;
mod prove;
mod report_files;
mod seal;
mod shortcuts;
mod source;
mod test_definitions;
mod test_edits;
mod tree;
mod workspace;

pub use calls::{require_external_programs, require_external_tools};
pub use canary::{CanaryOutcome, CanaryResult};
pub use check::Checker;
pub use copy::ScratchCopy;
pub use error::ProofError;
pub use execution::CheckLimits;
pub use guard::{RevertedViolation, SealViolation, ViolationKind};
pub use paths::{is_code, is_test};
pub use prove::{Evidence, Proof};
pub use seal::{FrozenEntry, GOAL_FILES, Seal};
pub use shortcuts::{Shortcut, ShortcutAttempt, ShortcutSimulator};
pub use workspace::RunWorkspace;

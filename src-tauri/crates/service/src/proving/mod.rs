//! The user's side of the proof: the frozen list, reverted edits, held-out checks, the receipt and `verify`.

mod error;
mod frozen;
mod held_out;
mod restore;
mod verify;

pub use error::ProvingError;
pub use frozen::{FrozenList, list_frozen_paths, refreeze_path, release_path, seal_run};
pub use held_out::{AddedHeldOut, add_held_out_check, list_held_out_checks, remove_held_out_check};
pub use restore::{RevertedEdit, list_reverted_edits, restore_edits};
pub use verify::{Verification, prove_snapshot, verify_run};

//! Synchronises the run directory in the user's checkout with its copy in the run's workspace.
//!
//! A file that differs between the user's branches, or is in their stash, is never written, because a change to it would
//! block `git checkout` or `git stash pop`. Its current version goes to the self-ignoring directory `live/` instead.

mod edit_detector;
mod file_hashes;
mod git_facts;
mod publisher;
mod synchronizer;

pub(crate) use edit_detector::EditDetector;
pub(crate) use publisher::NotesPublisher;
pub(crate) use synchronizer::{SyncMode, import_run_directory, sync_idle_run, sync_locked_run, sync_run_directory};

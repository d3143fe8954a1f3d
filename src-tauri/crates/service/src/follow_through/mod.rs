//! Follows the open pull requests, and reopens a run for a failed CI job, a conflict or a review comment.
//!
//! One background process does so for all runs, and exits when none is open. It stores what it finds in the
//! ledger, from which a watcher derives the alerts.

mod decision;
mod follower;
mod notes;
mod poll;

pub use follower::follow_pull_requests;

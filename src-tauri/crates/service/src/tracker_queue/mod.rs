//! A tracker as the queue: each open issue with a label is a task, and gets a run and a pull request of its own.
//!
//! The queue's run starts no agent. Its process is the coordinator, which polls the tracker, claims issues and starts
//! their runs. Those are detached processes, so they survive it, and the next coordinator finds them in the ledger.

mod caps;
mod claims;
mod coordinator;
mod decisions;
mod entry;
mod error;
mod import;
mod issue_runs;
mod listing;
mod poller;

pub use coordinator::execute_tracker_queue;
pub use import::{IssueImport, IssueLink, TrackerQueueView, find_tracker_queue, import_issues, refuse_tracker_queue};

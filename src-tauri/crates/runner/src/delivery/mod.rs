//! Delivers the work in a run's workspace: as commits on the user's branch, as a branch of its own, or as the
//! commits of a pull request.
//!
//! No other code of a run with a workspace writes to the user's repository. The work is read from snapshots, so a
//! delivery needs no workspace.

mod actions;
mod apply;
mod branch;
mod change;
mod error;
mod inheritance;
mod message;
mod pull_request;
mod requests;
mod session;
mod watchdog;

pub(crate) use actions::{check_out_rebase_base, check_out_rebase_result, deliver_run};
pub use change::RunChange;
pub use error::DeliveryError;
pub use inheritance::inherit_delivery_base;
pub use message::{RUN_TRAILER, select_subject};
pub use pull_request::{
    BuiltCommit, CommitRequest, PullRequestBranch, reopen_for_repair, select_pull_request_delivery,
};
pub use requests::{
    ApplyPreview, apply_run, complete_apply, deliver_as_branch, is_delivered, lock_run_for_delivery, preview_apply,
    record_report, save_work_on_branch, undo_apply,
};
pub use watchdog::WATCHDOG_SUBCOMMAND;

//! The ledger: one SQLite database, outside every project, that the runner, the app and the command line share.
//!
//! [`Ledger`] has typed methods for each table, and this crate holds all of its SQL. It decides nothing, and never
//! touches a project. A `find_*` method returns `None` for a missing row, and a `get_*` method a default or an error.
//! The source of every error is a [`StoreError`].

mod backup;
mod columns;
mod connection;
mod error;
mod file_names;
mod format1;
mod migrations;
mod receipt;
mod tables;

pub use backup::{LedgerDamage, LedgerRecovery};
pub use connection::Ledger;
pub use error::StoreError;
pub use file_names::{LEDGER_FILE_NAME, RUN_LOCK_FILE_NAME, RUNS_DIRECTORY_NAME};
pub use receipt::{Decider, Receipt, ReceiptLine, ReceiptRevert};
pub use tables::{
    AlertDelivery, BacklogReplica, ChannelState, EffectiveConfig, FinishedWork, ForgeRecord, ForkOrigin, Note,
    Protection, ReceivedRun, RunIssue, StoredRevert, TokenSource, TrackerFailure, TrackerIssue, TrackerQueue,
};

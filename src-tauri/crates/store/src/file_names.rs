//! The names of the files in the data directory that both the ledger and the runner use.

pub const LEDGER_FILE_NAME: &str = "ledger.sqlite";
/// Holds the private directory of each run, named by the run's key.
pub const RUNS_DIRECTORY_NAME: &str = "runs";
/// The file in a run's directory that its live runner holds locked.
pub const RUN_LOCK_FILE_NAME: &str = "lock";

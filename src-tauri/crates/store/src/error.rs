//! [`StoreError`], every failure of this crate.

use std::path::{Path, PathBuf};

use longrun_model::RunId;
use longrun_text::{Error, ErrorKind, Message, UserError, msg};
use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{path} has format {format}, and this build reads up to format {supported_format}")]
    NewerFormat { path: PathBuf, format: usize, supported_format: usize },
    #[error("the ledger cannot be migrated while an earlier release runs {run_directory}")]
    MigrationBlocked { run_directory: String },
    #[error("cannot back up the ledger to {path}")]
    Backup { path: PathBuf, source: std::io::Error },
    #[error("{path} is damaged")]
    Damaged { path: PathBuf, source: Option<rusqlite::Error> },
    #[error("{path} is not damaged")]
    NotDamaged { path: PathBuf },
    #[error("the ledger cannot be replaced while a runner is live")]
    RecoveryBlocked,
    #[error("no run has id {run_id}")]
    RunNotFound { run_id: RunId },
    #[error("{path} is not a valid receipt")]
    InvalidReceipt { path: PathBuf, source: serde_json::Error },
    #[error("the disk that holds the ledger is full")]
    DiskFull(#[source] rusqlite::Error),
    /// An I/O error, or a write lock that was held for longer than the busy timeout.
    #[error("the ledger is unavailable")]
    Unavailable(#[source] rusqlite::Error),
    #[error("a ledger statement failed")]
    Sql(#[source] rusqlite::Error),
}

impl StoreError {
    /// Classifies a failure of the database at `path`.
    pub(crate) fn from_sqlite(source: rusqlite::Error, path: &Path) -> Self {
        match source.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged { path: path.to_owned(), source: Some(source) }
            }
            Some(ErrorCode::DiskFull) => Self::DiskFull(source),
            Some(ErrorCode::SystemIoFailure | ErrorCode::DatabaseBusy) => Self::Unavailable(source),
            _ => Self::Sql(source),
        }
    }
}

impl UserError for StoreError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::NewerFormat { .. }
            | Self::RunNotFound { .. }
            | Self::InvalidReceipt { .. }
            | Self::NotDamaged { .. } => ErrorKind::Input,
            Self::MigrationBlocked { .. }
            | Self::Backup { .. }
            | Self::DiskFull(_)
            | Self::Unavailable(_)
            | Self::Damaged { .. }
            | Self::RecoveryBlocked => ErrorKind::Blocked,
            Self::Sql(_) => ErrorKind::Internal,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::NewerFormat { path, format, supported_format } => {
                msg!("ledger-newer", path = path, found = *format, known = *supported_format)
            }
            Self::MigrationBlocked { run_directory } => msg!("ledger-migration-blocked", run = run_directory),
            Self::Backup { path, source } => msg!("ledger-backup-failed", path = path, cause = source.to_string()),
            Self::Damaged { path, .. } => msg!("ledger-damaged", path = path),
            Self::NotDamaged { path } => msg!("ledger-not-damaged", path = path),
            Self::RecoveryBlocked => msg!("ledger-recovery-blocked"),
            Self::RunNotFound { run_id } => msg!("ledger-no-run", id = *run_id),
            Self::InvalidReceipt { path, source } => {
                msg!("receipt-unreadable", path = path, cause = source.to_string())
            }
            Self::DiskFull(_) => Error::disk_full().message,
            Self::Unavailable(source) => msg!("ledger-unwritable", cause = source.to_string()),
            Self::Sql(source) => Error::internal(source).message,
        }
    }
}

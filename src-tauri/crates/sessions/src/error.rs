//! [`SessionError`]: the failures of measuring, recall and the archive.

use std::io;
use std::path::PathBuf;

use longrun_text::{Error, ErrorKind, Message, UserError, msg};

#[derive(Debug, thiserror::Error)]
pub enum SessionError {
    #[error("{path} is not a session log")]
    NotALog { path: PathBuf },
    #[error("cannot read the log {path}")]
    LogUnreadable { path: PathBuf, source: io::Error },
    #[error("{name:?} is not an agent that writes logs")]
    UnknownAgent { name: String },
    #[error("{name:?} is not a message role")]
    UnknownRole { name: String },
    #[error("no indexed session matches {session:?}")]
    UnknownSession { session: String },
    #[error("more than one indexed session matches {session:?}")]
    AmbiguousSession { session: String },
    #[error("no project matches {project:?}")]
    UnknownProject { project: String },
    #[error("the change erases the only copy of the text of {deleted_log_count} deleted logs")]
    UnconfirmedLoss { deleted_log_count: u64 },
    #[error("{text:?} is not a date, a time or a duration")]
    InvalidDate { text: String, source: jiff::Error },
    #[error("the query is longer than {max_bytes} bytes")]
    QueryTooLong { max_bytes: usize },
    #[error("cannot parse the recall exclusions in {path}")]
    InvalidExclusions { path: PathBuf, source: serde_json::Error },
    #[error("the recall index is corrupt")]
    IndexCorrupt(#[source] rusqlite::Error),
    #[error("the recall index is unavailable")]
    IndexUnavailable(#[source] rusqlite::Error),
    #[error("{path} is not in the archive")]
    NotArchived { path: PathBuf },
    #[error("the log {path} changed while it was being archived")]
    LogChanged { path: PathBuf },
    #[error("the archive {path} is corrupt")]
    ArchiveCorrupt { path: PathBuf, source: io::Error },
    #[error("the archive {path} exists with different contents")]
    ArchiveConflict { path: PathBuf },
    #[error("the log {path} exists with different contents")]
    RestoreConflict { path: PathBuf },
    #[error("cannot update the OpenCode database {path}")]
    OpencodeDatabase { path: PathBuf, source: io::Error },
    #[error("the claude-mem database {path} has an unknown schema at {element}")]
    ClaudeMemSchema { path: PathBuf, element: String },
    #[error("the claude-mem database {path} is unavailable")]
    ClaudeMemUnavailable { path: PathBuf, source: rusqlite::Error },
    #[error("the backup of the claude-mem database {path} failed its verification")]
    ClaudeMemBackup { path: PathBuf },
}

impl UserError for SessionError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::IndexCorrupt(_) => ErrorKind::Internal,
            Self::IndexUnavailable(_)
            | Self::LogChanged { .. }
            | Self::OpencodeDatabase { .. }
            | Self::ClaudeMemUnavailable { .. }
            | Self::ClaudeMemBackup { .. } => ErrorKind::Blocked,
            _ => ErrorKind::Input,
        }
    }

    fn message(&self) -> Message {
        match self {
            Self::NotALog { path } => msg!("sessions-not-a-log", path = path),
            Self::LogUnreadable { path, source } => {
                msg!("sessions-unreadable", path = path, cause = source.to_string())
            }
            Self::UnknownAgent { name } => msg!("sessions-unknown-agent", name = name),
            Self::UnknownRole { name } => msg!("sessions-unknown-role", name = name),
            Self::UnknownSession { session } => msg!("sessions-unknown", session = session),
            Self::AmbiguousSession { session } => msg!("sessions-ambiguous", session = session),
            Self::UnknownProject { project } => msg!("sessions-unknown-project", project = project),
            Self::UnconfirmedLoss { deleted_log_count } => msg!("sessions-only-copy", count = *deleted_log_count),
            Self::InvalidDate { text, .. } => msg!("sessions-bad-date", date = text),
            Self::QueryTooLong { max_bytes } => msg!("sessions-query-too-long", limit = *max_bytes),
            Self::InvalidExclusions { path, source } => {
                msg!("sessions-choices-unreadable", path = path, cause = source.to_string())
            }
            Self::IndexCorrupt(source) => Error::internal(source).message,
            Self::IndexUnavailable(source) if source.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) => {
                Error::disk_full().message
            }
            Self::IndexUnavailable(source) => msg!("sessions-index-unusable", cause = source.to_string()),
            Self::NotArchived { path } => msg!("sessions-not-archived", path = path),
            Self::LogChanged { path } => msg!("sessions-changed", path = path),
            Self::ArchiveCorrupt { path, source } => {
                msg!("sessions-archive-damaged", path = path, cause = source.to_string())
            }
            Self::ArchiveConflict { path } => msg!("sessions-archive-taken", path = path),
            Self::RestoreConflict { path } => msg!("sessions-restore-taken", path = path),
            Self::OpencodeDatabase { path, source } => {
                msg!("sessions-opencode-database", path = path, cause = source.to_string())
            }
            Self::ClaudeMemSchema { path, element } => {
                msg!("claudemem-unknown-schema", path = path, element = element)
            }
            Self::ClaudeMemUnavailable { path, source } => {
                msg!("claudemem-unavailable", path = path, cause = source.to_string())
            }
            Self::ClaudeMemBackup { path } => msg!("claudemem-bad-backup", path = path),
        }
    }
}

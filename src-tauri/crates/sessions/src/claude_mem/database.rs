//! Validates, backs up and cleans up `claude-mem.db`, which the plugin's worker can have open at the same time.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use longrun_host::fs;
use longrun_text::{AtPath, Result};
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior, params};

use crate::SessionError;
use crate::sqlite::open_external_database;

/// The columns that the clean-up uses. claude-mem adds other columns in most releases.
const REQUIRED_COLUMNS: [(&str, &[&str]); 2] = [
    ("pending_messages", &["session_db_id", "created_at_epoch"]),
    ("sdk_sessions", &["id", "status", "started_at_epoch", "completed_at", "completed_at_epoch"]),
];
/// Each query returns a row if its element differs from the known schema. An epoch must be in Unix milliseconds: in
/// seconds, every row would appear to be old.
const ASSUMPTIONS: [(&str, &str); 5] = [
    (
        "pending_messages.created_at_epoch",
        "SELECT 1 FROM pending_messages WHERE typeof(created_at_epoch) != 'integer' OR created_at_epoch < 1e12",
    ),
    (
        "sdk_sessions.started_at_epoch",
        "SELECT 1 FROM sdk_sessions
         WHERE status = 'active' AND (typeof(started_at_epoch) != 'integer' OR started_at_epoch < 1e12)",
    ),
    ("sdk_sessions.status", "SELECT 1 FROM sdk_sessions WHERE status NOT IN ('active', 'completed', 'failed')"),
    (
        "TRIGGER ON pending_messages",
        "SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = 'pending_messages'",
    ),
    (
        "REFERENCES pending_messages",
        r#"SELECT 1 FROM sqlite_schema, pragma_foreign_key_list(name)
           WHERE type = 'table' AND "table" = 'pending_messages'"#,
    ),
];
/// In both conditions, `?1` is the cutoff in Unix milliseconds.
const STALE_MESSAGE_CONDITION: &str = "created_at_epoch < ?1";
const STALE_SESSION_CONDITION: &str = "status = 'active' AND started_at_epoch < ?1
    AND NOT EXISTS (SELECT 1 FROM pending_messages WHERE session_db_id = sdk_sessions.id AND created_at_epoch >= ?1)";

/// The number of pending messages, and the number of sessions.
pub type RowCounts = (u64, u64);

pub fn count_stale_rows(path: &Path, cutoff_ms: i64) -> Result<RowCounts> {
    let connection = open_database(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    validate_schema(&connection, path)?;
    let sql = format!(
        "SELECT (SELECT count(*) FROM pending_messages WHERE {STALE_MESSAGE_CONDITION}),
                (SELECT count(*) FROM sdk_sessions WHERE {STALE_SESSION_CONDITION})"
    );
    Ok(connection
        .query_row(&sql, [cutoff_ms], |row| row.try_into())
        .map_err(|source| describe_failure(path, source))?)
}

/// Returns the counts of changed rows, and the path of the backup. With no stale row it writes nothing.
pub fn clean_up_rows(path: &Path, cutoff_ms: i64, now_ms: i64) -> Result<(RowCounts, Option<PathBuf>)> {
    if count_stale_rows(path, cutoff_ms)? == (0, 0) {
        return Ok(((0, 0), None));
    }
    let describe = |source| describe_failure(path, source);
    let now = Timestamp::from_millisecond(now_ms).unwrap_or_default();
    let mut connection = open_database(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    // The write lock precedes the backup, so the backup has exactly the rows that this transaction reads.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(describe)?;
    validate_schema(&transaction, path)?;
    let backup = create_backup(path, now)?;
    let delete_sql = format!("DELETE FROM pending_messages WHERE {STALE_MESSAGE_CONDITION}");
    let update_sql = format!(
        "UPDATE sdk_sessions SET status = 'completed', completed_at = ?2, completed_at_epoch = ?3
         WHERE {STALE_SESSION_CONDITION}"
    );
    let message_count = transaction.execute(&delete_sql, [cutoff_ms]).map_err(describe)?;
    let session_count =
        transaction.execute(&update_sql, params![cutoff_ms, format!("{now:.3}"), now_ms]).map_err(describe)?;
    transaction.commit().map_err(describe)?;
    Ok(((message_count as u64, session_count as u64), Some(backup)))
}

fn describe_failure(path: &Path, source: rusqlite::Error) -> SessionError {
    SessionError::ClaudeMemUnavailable { path: path.to_owned(), source }
}

fn open_database(path: &Path, flags: OpenFlags) -> Result<Connection, SessionError> {
    open_external_database(path, flags).map_err(|source| describe_failure(path, source))
}

fn validate_schema(connection: &Connection, path: &Path) -> Result<(), SessionError> {
    let has_row = |sql: &str| {
        let row = connection.query_row(sql, [], |_| Ok(())).optional();
        row.map(|row| row.is_some()).map_err(|source| describe_failure(path, source))
    };
    let refuse = |element: String| Err(SessionError::ClaudeMemSchema { path: path.to_owned(), element });
    for (table, columns) in REQUIRED_COLUMNS {
        for column in columns {
            if !has_row(&format!("SELECT 1 FROM pragma_table_info('{table}') WHERE name = '{column}'"))? {
                return refuse(format!("{table}.{column}"));
            }
        }
    }
    for (element, sql) in ASSUMPTIONS {
        if has_row(sql)? {
            return refuse(element.to_owned());
        }
    }
    Ok(())
}

/// Copies the database, including its write-ahead log, into `backups` beside it. The copy must pass SQLite's integrity
/// check and have the same row counts.
fn create_backup(path: &Path, now: Timestamp) -> Result<PathBuf> {
    let directory = path.with_file_name("backups");
    fs::create_private_directory(&directory)?;
    let prefix = format!("before-longrun-{}-", now.strftime("%Y%m%dT%H%M%SZ"));
    // The file is created with mode 0600, and is deleted on any error.
    let backup = tempfile::Builder::new().prefix(&prefix).suffix(".db").tempfile_in(&directory).at(&directory)?;
    let source = open_database(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let copy_and_verify = || {
        source.execute("VACUUM INTO ?", [backup.path().to_string_lossy()])?;
        let copy = Connection::open_with_flags(backup.path(), OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let integrity: String = copy.pragma_query_value(None, "integrity_check", |row| row.get(0))?;
        Ok(integrity == "ok" && count_all_rows(&copy)? == count_all_rows(&source)?)
    };
    if !copy_and_verify().map_err(|source| describe_failure(path, source))? {
        return Err(SessionError::ClaudeMemBackup { path: path.to_owned() }.into());
    }
    backup.as_file().sync_all().at(backup.path())?;
    Ok(backup.keep().map_err(|failure| failure.error).at(&directory)?.1)
}

fn count_all_rows(connection: &Connection) -> rusqlite::Result<RowCounts> {
    let sql = "SELECT (SELECT count(*) FROM pending_messages), (SELECT count(*) FROM sdk_sessions)";
    connection.query_row(sql, [], |row| row.try_into())
}

//! Opens the index database, generates message ids, and distinguishes corruption from other errors.

use std::path::Path;
use std::time::Duration;

use longrun_model::AgentId;
use longrun_text::Error;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ErrorCode, OpenFlags, Row};

use super::fts;
use crate::{Role, SessionError};

pub const PAGE_BYTES: usize = 16 << 10;
/// The number of low bits of a message id that come from the message's key.
const KEY_BITS: u32 = 16;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub enum IndexError {
    /// The index must be rebuilt.
    Corrupt(rusqlite::Error),
    Other(Error),
}

pub type IndexResult<T> = Result<T, IndexError>;

impl From<Error> for IndexError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<rusqlite::Error> for IndexError {
    fn from(source: rusqlite::Error) -> Self {
        use ErrorCode::*;
        match source.sqlite_error_code() {
            // The statements are constant, so a missing table or a value of the wrong type also implies corruption.
            Some(DatabaseCorrupt | NotADatabase | Unknown | ConstraintViolation) | None => Self::Corrupt(source),
            Some(_) => Self::Other(SessionError::IndexUnavailable(source).into()),
        }
    }
}

impl From<IndexError> for Error {
    fn from(error: IndexError) -> Self {
        match error {
            IndexError::Corrupt(source) => SessionError::IndexCorrupt(source).into(),
            IndexError::Other(error) => error,
        }
    }
}

pub fn open_connection(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

/// Returns the version of the index, which is 0 until its schema exists.
pub fn read_version(connection: &Connection) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Opens the index inside a read transaction, or returns `None` if it has not been created.
pub fn open_for_reading(path: &Path) -> IndexResult<Option<Connection>> {
    if !path.exists() {
        return Ok(None);
    }
    let connection = open_connection(path)?;
    // A page is rarely read twice, and reusing 16 buffers is faster than allocating one per page.
    connection.execute_batch("PRAGMA cache_size = 16; BEGIN")?;
    Ok((read_version(&connection)? != 0).then_some(connection))
}

/// Opens or creates the index. The caller holds the index lock.
pub fn open_for_writing(path: &Path) -> IndexResult<Connection> {
    // Closing any descriptor of a file releases this process's POSIX locks on it, so an existing file is not opened.
    if !path.exists() {
        longrun_host::fs::open_private_file(path)?;
    }
    let connection = open_connection(path)?;
    let is_new = read_version(&connection)? == 0;
    // A new index can be rebuilt from the logs, so its first update skips fsync.
    connection.pragma_update(None, "synchronous", if is_new { "OFF" } else { "NORMAL" })?;
    if is_new {
        connection.pragma_update(None, "page_size", PAGE_BYTES)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        let transaction = connection.unchecked_transaction()?;
        connection.execute_batch(include_str!("schema.sql"))?;
        fts::configure_table(&connection)?;
        transaction.commit()?;
    }
    connection
        .execute_batch("PRAGMA wal_autocheckpoint = 256; PRAGMA cache_size = -4000; PRAGMA secure_delete = ON")?;
    Ok(connection)
}

/// Empties the write-ahead log, whose frames can contain erased text.
pub fn truncate_wal(connection: &Connection) -> rusqlite::Result<()> {
    connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))
}

/// Returns the lowest id that a message with the timestamp `time_ms` can have.
pub fn get_first_id_at(time_ms: i64) -> i64 {
    time_ms.clamp(0, i64::MAX >> (KEY_BITS + 1)) << KEY_BITS
}

/// Yields the probe sequence of ids for a message. The first id that is free or holds the same message is used.
pub fn generate_candidate_ids(time_ms: i64, key: u64) -> impl Iterator<Item = i64> {
    let stride = i64::from((key >> 32) as u16 | 1);
    (0..).map(move |attempt| get_first_id_at(time_ms) + i64::from((key >> 48) as u16) + attempt * stride)
}

/// Reads the agent id in `column` of `row`.
pub fn get_agent(row: &Row, column: usize) -> rusqlite::Result<AgentId> {
    Ok(AgentId::from_name(row.get_ref(column)?.as_str()?).ok_or(FromSqlError::InvalidType)?)
}

impl FromSql for Role {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map_err(|_| FromSqlError::InvalidType)
    }
}

//! Presents each session in OpenCode's SQLite database as a log, at the virtual path `opencode.db/SESSION_ID.jsonl`.
//!
//! Such a log has one JSON line per row: `{"opencode_table": TABLE, "row": {COLUMN: VALUE}, "data": JSON}`. The session
//! comes first, and each message is followed by its parts. This module only reads: `archive::opencode` writes.

use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};
use tempfile::SpooledTempFile;

use crate::json::Parser;
use crate::sqlite::open_external_database;

pub const DATABASE_FILE_NAME: &str = "opencode.db";
pub const TABLE_FIELD: &str = "opencode_table";
/// The column that holds JSON, which is embedded as it is and not as a string.
pub const DATA_COLUMN: &str = "data";
const MAX_BUFFERED_BYTES: usize = 1 << 20;

/// The size covers only `message`, because summing `part` would scan most of the database at each index update.
const SESSIONS_QUERY: &str = "
    SELECT session.id, max(session.time_updated, coalesce(max(message.time_updated), 0)),
           coalesce(sum(octet_length(message.data)), 0)
    FROM session LEFT JOIN message ON message.session_id = session.id";

pub struct SessionEntry {
    pub path: PathBuf,
    pub modified: SystemTime,
    /// It grows with the session, and is less than its size.
    pub message_bytes: u64,
}

pub fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "db") && path.is_file()
}

/// Returns the database and the session id of a virtual path, or `None` for any other path.
pub fn split_session_path(path: &Path) -> Option<(&Path, &str)> {
    Some((path.parent().filter(|parent| is_database(parent))?, path.file_name()?.to_str()?.strip_suffix(".jsonl")?))
}

/// Never creates `database`.
pub fn open_database(database: &Path, access: OpenFlags) -> io::Result<Connection> {
    open_external_database(database, access).map_err(io::Error::other)
}

fn open_read_only(database: &Path) -> io::Result<Connection> {
    open_database(database, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

fn parse_entry(database: &Path, row: &Row) -> rusqlite::Result<SessionEntry> {
    Ok(SessionEntry {
        path: database.join(format!("{}.jsonl", row.get::<_, String>(0)?)),
        modified: UNIX_EPOCH.checked_add(Duration::from_millis(row.get(1)?)).unwrap_or(UNIX_EPOCH),
        message_bytes: row.get(2)?,
    })
}

/// Lists the sessions of `database`. One that cannot be listed yields a single entry, which fails when it is read, so
/// that the error is reported like that of any other log.
pub fn list_sessions(database: &Path) -> Vec<SessionEntry> {
    let query_sessions = |connection: Connection| {
        // An id becomes a file name in the archive.
        let sql = format!("{SESSIONS_QUERY} WHERE session.id NOT GLOB '*[^A-Za-z0-9_-]*' GROUP BY session.id");
        let mut statement = connection.prepare(&sql).ok()?;
        statement.query_map([], |row| parse_entry(database, row)).ok()?.collect::<Result<Vec<_>, _>>().ok()
    };
    if !is_database(database) {
        return Vec::new();
    }
    open_read_only(database).ok().and_then(query_sessions).unwrap_or_else(|| {
        vec![SessionEntry { path: database.join("sessions.jsonl"), modified: SystemTime::now(), message_bytes: 0 }]
    })
}

pub fn read_session_entry(connection: &Connection, database: &Path, session: &str) -> io::Result<SessionEntry> {
    let sql = format!("{SESSIONS_QUERY} WHERE session.id = ? GROUP BY session.id");
    connection.query_one(&sql, [session], |row| parse_entry(database, row)).map_err(io::Error::other)
}

pub fn has_session(database: &Path, session: &str) -> bool {
    let query = |connection: Connection| {
        connection.query_one("SELECT 1 FROM session WHERE id = ?", [session], |_| Ok(())).is_ok()
    };
    open_read_only(database).is_ok_and(query)
}

/// Returns the size of the messages and the parts of `session`.
pub fn count_session_bytes(database: &Path, session: &str) -> Option<u64> {
    let sql = "SELECT coalesce(sum(octet_length(data)), 0) FROM (
                   SELECT data FROM message WHERE session_id = ?1 UNION ALL SELECT data FROM part WHERE session_id = ?1)";
    open_read_only(database).ok()?.query_one(sql, [session], |row| row.get(0)).ok()
}

/// Returns a value that changes with each write to `database`. A reader can create an empty write-ahead log.
pub fn read_change_marker(database: &Path) -> [Option<(u64, SystemTime)>; 2] {
    [database.to_owned(), database.with_extension("db-wal")].map(|path| {
        let metadata = path.metadata().ok().filter(|metadata| metadata.len() > 0)?;
        Some((metadata.len(), metadata.modified().ok()?))
    })
}

/// Reads the log of one session. Its messages are queried only once its first line has been consumed.
pub struct SessionReader {
    connection: Connection,
    session: String,
    header: Cursor<Vec<u8>>,
    messages: Option<SpooledTempFile>,
}

impl SessionReader {
    pub fn open(database: &Path, session: &str) -> io::Result<Self> {
        let connection = open_read_only(database)?;
        read_session_entry(&connection, database, session)?;
        let mut header = Vec::new();
        export_rows(&connection, "session", "id", session, &mut header)?;
        Ok(Self { connection, session: session.to_owned(), header: Cursor::new(header), messages: None })
    }
}

impl Read for SessionReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (self.header.read(buffer)?, &mut self.messages) {
            (0, Some(messages)) => messages.read(buffer),
            (0, None) => {
                let mut output = BufWriter::new(tempfile::spooled_tempfile(MAX_BUFFERED_BYTES));
                export_messages(&self.connection, &self.session, &mut output)?;
                let messages = self.messages.insert(output.into_inner().map_err(io::IntoInnerError::into_error)?);
                messages.rewind()?;
                messages.read(buffer)
            }
            (header_bytes, _) => Ok(header_bytes),
        }
    }
}

pub fn quote_identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Writes each message of `session`, followed by its parts. Returns the number of rows.
pub fn export_messages(connection: &Connection, session: &str, output: &mut dyn Write) -> io::Result<u64> {
    let sql = "SELECT * FROM message WHERE session_id = ? ORDER BY time_created, id";
    let mut row_count = 0;
    for_each_row(connection, sql, session, |row| {
        write_row("message", row, output)?;
        row_count += 1;
        let message_id: String = row.get("id").map_err(io::Error::other)?;
        for_each_row(connection, "SELECT * FROM part WHERE message_id = ? ORDER BY id", &message_id, |row| {
            row_count += 1;
            write_row("part", row, output)
        })
    })?;
    Ok(row_count)
}

/// Writes the rows of `table` whose `column` equals `value`, and returns their number.
pub fn export_rows(
    connection: &Connection,
    table: &str,
    column: &str,
    value: &str,
    output: &mut dyn Write,
) -> io::Result<u64> {
    let sql = format!("SELECT * FROM {} WHERE {} = ?", quote_identifier(table), quote_identifier(column));
    let mut row_count = 0;
    for_each_row(connection, &sql, value, |row| {
        row_count += 1;
        write_row(table, row, output)
    })?;
    Ok(row_count)
}

fn for_each_row(
    connection: &Connection,
    sql: &str,
    parameter: &str,
    mut visit: impl FnMut(&Row) -> io::Result<()>,
) -> io::Result<()> {
    let mut statement = connection.prepare_cached(sql).map_err(io::Error::other)?;
    let mut rows = statement.query([parameter]).map_err(io::Error::other)?;
    while let Some(row) = rows.next().map_err(io::Error::other)? {
        visit(row)?;
    }
    Ok(())
}

/// Writes `row` without loss. A blob, or text that is not UTF-8, becomes `{"blob": BYTES}` or `{"text": BYTES}`.
fn write_row(table: &str, row: &Row, output: &mut dyn Write) -> io::Result<()> {
    let mut columns = serde_json::Map::new();
    let mut embedded_data = None;
    for (index, name) in row.as_ref().column_names().enumerate() {
        let value = match row.get_ref(index).map_err(io::Error::other)? {
            ValueRef::Text(text) if name == DATA_COLUMN && is_single_line_object(text) => {
                embedded_data = Some(text);
                continue;
            }
            ValueRef::Text(text) => {
                str::from_utf8(text).map_or_else(|_| serde_json::json!({ "text": text }), Into::into)
            }
            ValueRef::Blob(bytes) => serde_json::json!({ "blob": bytes }),
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Null => serde_json::Value::Null,
        };
        columns.insert(name.to_owned(), value);
    }
    write!(output, r#"{{"{TABLE_FIELD}":{},"row":"#, serde_json::Value::from(table))?;
    serde_json::to_writer(&mut *output, &columns)?;
    if let Some(data) = embedded_data {
        write!(output, r#","{DATA_COLUMN}":"#)?;
        output.write_all(data)?;
    }
    output.write_all(b"}\n")
}

fn is_single_line_object(text: &[u8]) -> bool {
    memchr::memchr(b'\n', text).is_none()
        && Parser::default().parse(text).is_some_and(|value| value.is_object() && value.as_raw().len() == text.len())
}

//! Moves a session between OpenCode's database and the archive, in one transaction.
//!
//! The archive has every row of the session, in every table. Rows are deleted only after that archive was verified, and
//! only if the deletion changes no other row.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use longrun_host::Cancel;
use longrun_text::{AtPath, Result};
use rusqlite::types::{Value as SqlValue, ValueRef};
use rusqlite::{Connection, OpenFlags};

use super::compression::{self, FileState, PartialFile};
use crate::json::{Parser, Value};
use crate::log::lines::{self, LineReader};
use crate::opencode_database::{self as database, DATA_COLUMN, TABLE_FIELD, quote_identifier};
use crate::{LogFile, SessionError};

/// Sessions share their project, so its row is archived for a restore into a new database and is never deleted.
const PROJECT_TABLE: &str = "project";

/// SQLite has one writer at a time, and a large session can take longer than another thread's busy timeout.
static WRITER_LOCK: Mutex<()> = Mutex::new(());

/// Runs `body` in a write transaction. An error rolls it back, because the connection is then closed.
fn with_transaction(database_path: &Path, body: impl FnOnce(&Connection) -> Result<()>) -> Result<()> {
    let _guard = WRITER_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let to_error = |source| describe_failure(database_path, source);
    let connection = database::open_database(database_path, OpenFlags::SQLITE_OPEN_READ_WRITE).map_err(to_error)?;
    let execute = |sql| connection.execute_batch(sql).map_err(io::Error::other).map_err(to_error);
    execute("PRAGMA foreign_keys = ON; BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON")?;
    body(&connection)?;
    Ok(execute("COMMIT")?)
}

fn describe_failure(database_path: &Path, source: io::Error) -> SessionError {
    SessionError::OpencodeDatabase { path: database_path.to_owned(), source }
}

/// Lists each table that refers to a session, with the column that holds its id.
fn list_session_tables(connection: &Connection) -> io::Result<Vec<(String, String)>> {
    let sql = "SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
               WHERE tables.type = 'table' AND columns.name IN ('session_id', 'aggregate_id') ORDER BY tables.name";
    let query = || {
        connection.prepare(sql)?.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<rusqlite::Result<_>>()
    };
    query().map_err(io::Error::other)
}

/// Writes all rows of `session`, and returns the number of those that belong to it alone.
fn export_session(connection: &Connection, session: &str, output: &mut dyn Write) -> io::Result<u64> {
    let mut row_count = database::export_rows(connection, "session", "id", session, output)?;
    row_count += database::export_messages(connection, session, output)?;
    for (table, column) in list_session_tables(connection)? {
        if !matches!(table.as_str(), "message" | "part") {
            row_count += database::export_rows(connection, &table, &column, session, output)?;
        }
    }
    let project: String = connection
        .query_one("SELECT project_id FROM session WHERE id = ?", [session], |row| row.get(0))
        .map_err(io::Error::other)?;
    database::export_rows(connection, PROJECT_TABLE, "id", &project, output)?;
    output.flush()?;
    Ok(row_count)
}

/// Fails unless exactly `exported_row_count` rows change, including those of cascades and triggers.
fn delete_session(connection: &Connection, session: &str, exported_row_count: u64) -> io::Result<()> {
    let initial_change_count = connection.total_changes();
    for (table, column) in list_session_tables(connection)?.into_iter().chain([("session".into(), "id".into())]) {
        let sql = format!("DELETE FROM {} WHERE {} = ?", quote_identifier(&table), quote_identifier(&column));
        connection.execute(&sql, [session]).map_err(io::Error::other)?;
    }
    match connection.total_changes() - initial_change_count {
        change_count if change_count == exported_row_count => Ok(()),
        change_count => Err(io::Error::other(format!(
            "deleting {session} changes {change_count} rows, and its archive has {exported_row_count}"
        ))),
    }
}

/// Archives the session at the virtual path of `log`, and deletes it from the database.
pub fn archive_session(log: &LogFile, archive: &Path, cancel: &Cancel) -> Result<()> {
    let changed_error = || SessionError::LogChanged { path: log.path.clone() };
    let (database_path, session) = database::split_session_path(&log.path).ok_or_else(changed_error)?;
    let to_error = |source| describe_failure(database_path, source);
    with_transaction(database_path, |connection| {
        if database::read_session_entry(connection, database_path, session).map_err(to_error)?.modified != log.modified
        {
            return Err(changed_error().into());
        }
        if archive.exists() && !contains_archived_messages(connection, session, archive)? {
            return Err(SessionError::ArchiveConflict { path: archive.to_owned() }.into());
        }
        let export = PartialFile::create_for(archive, "export")?;
        let row_count = export_session(connection, session, &mut BufWriter::new(&export.file)).map_err(to_error)?;
        let export_path = export.finish(FileState::from_time(log.modified))?;
        let file_state = FileState::from_path(&export_path).at(&export_path)?;
        compression::write_archive(&export_path, file_state, archive, cancel)?;
        Ok(delete_session(connection, session, row_count).map_err(to_error)?)
    })
}

/// Returns the pages of deleted rows to the file system.
pub fn compact_database(database_path: &Path) -> Result<()> {
    let vacuum = |connection: Connection| connection.execute_batch("VACUUM").map_err(io::Error::other);
    let result = database::open_database(database_path, OpenFlags::SQLITE_OPEN_READ_WRITE).and_then(vacuum);
    Ok(result.map_err(|source| describe_failure(database_path, source))?)
}

/// Inserts the rows of `archive` as the session at the virtual path `log`. An existing session is left unchanged, and
/// is an error unless it has every archived message.
pub fn restore_session(archive: &Path, log: &Path) -> Result<()> {
    let database_path = log.parent().unwrap_or(log);
    let session = crate::locate::get_log_stem(log);
    with_transaction(database_path, |connection| {
        if database::read_session_entry(connection, database_path, session).is_err() {
            let to_error = |source| describe_failure(database_path, source).into();
            for_each_archived_row(archive, |record| insert_row(connection, record).map_err(to_error))
        } else if contains_archived_messages(connection, session, archive)? {
            Ok(())
        } else {
            Err(SessionError::RestoreConflict { path: log.to_owned() }.into())
        }
    })
}

/// Whether `session` in the database has every message and part of `archive`.
fn contains_archived_messages(connection: &Connection, session: &str, archive: &Path) -> Result<bool> {
    let sql = "SELECT id FROM message WHERE session_id = ?1 UNION ALL SELECT id FROM part WHERE session_id = ?1";
    let query = || connection.prepare(sql)?.query_map([session], |row| row.get(0))?.collect::<rusqlite::Result<_>>();
    let ids: HashSet<String> = query().map_err(io::Error::other).at(archive)?;
    let mut is_complete = true;
    for_each_archived_row(archive, |record| {
        let is_message = matches!(record.get(TABLE_FIELD).as_string_bytes(), b"message" | b"part");
        is_complete &= !is_message || ids.contains(&*record.get("row").get("id").decode_text());
        Ok(())
    })?;
    Ok(is_complete)
}

fn for_each_archived_row(archive: &Path, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
    let to_error = |source| SessionError::ArchiveCorrupt { path: archive.to_owned(), source };
    let mut reader = LineReader::new(lines::open_decompressed(archive, 0).at(archive)?);
    let mut parser = Parser::default();
    let mut is_empty = true;
    while let Some(line) = reader.read_line().map_err(to_error)? {
        visit(parser.parse(line.bytes).ok_or_else(|| to_error(io::ErrorKind::InvalidData.into()))?)?;
        is_empty = false;
    }
    if is_empty { Err(to_error(io::ErrorKind::UnexpectedEof.into()).into()) } else { Ok(()) }
}

fn insert_row(connection: &Connection, record: Value) -> io::Result<()> {
    let table = record.get(TABLE_FIELD).decode_text();
    let columns: Vec<_> = record.get("row").iter_member_values().map(parse_column).collect::<io::Result<_>>()?;
    let mut names: Vec<_> = columns.iter().map(|(name, _)| quote_identifier(name)).collect();
    let mut values: Vec<_> = columns.iter().map(|(_, value)| value.as_value_ref()).collect();
    if record.get(DATA_COLUMN).is_object() {
        names.push(quote_identifier(DATA_COLUMN));
        values.push(ValueRef::Text(record.get(DATA_COLUMN).as_raw()));
    }
    let sql = format!(
        "INSERT INTO {} ({}) VALUES ({}) {}",
        quote_identifier(&table),
        names.join(", "),
        vec!["?"; names.len()].join(", "),
        if table == PROJECT_TABLE { "ON CONFLICT DO NOTHING" } else { "" }
    );
    let inserted =
        connection.prepare_cached(&sql).and_then(|mut insert| insert.execute(rusqlite::params_from_iter(values)));
    inserted.map(drop).map_err(io::Error::other)
}

enum ColumnValue {
    Value(SqlValue),
    NonUtf8Text(Vec<u8>),
}

impl ColumnValue {
    fn as_value_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Value(value) => value.into(),
            Self::NonUtf8Text(bytes) => ValueRef::Text(bytes),
        }
    }
}

/// Numbers are parsed by the standard library, which restores every bit of a float.
fn parse_column(value: Value) -> io::Result<(String, ColumnValue)> {
    let name = value.decode_member_name().into_owned();
    let parse_bytes = |field| serde_json::from_slice(value.get(field).as_raw());
    let sql_value = match str::from_utf8(value.as_raw()).map_err(io::Error::other)? {
        "null" => SqlValue::Null,
        _ if value.is_string() => SqlValue::Text(value.decode_text().into_owned()),
        _ if !value.get("text").as_raw().is_empty() => {
            return Ok((name, ColumnValue::NonUtf8Text(parse_bytes("text")?)));
        }
        _ if value.is_object() => SqlValue::Blob(parse_bytes("blob")?),
        number => number
            .parse()
            .map(SqlValue::Integer)
            .or_else(|_| number.parse().map(SqlValue::Real))
            .map_err(io::Error::other)?,
    };
    Ok((name, ColumnValue::Value(sql_value)))
}

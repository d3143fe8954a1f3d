//! Recovers the messages of deleted logs from a corrupt index. All other messages are read from the logs again.

use std::collections::{HashMap, HashSet};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use longrun_host::{Dirs, fs};
use longrun_text::{AtPath, Result};
use rusqlite::types::Value;
use rusqlite::{Connection, Row, params_from_iter};

use super::database::{self, IndexResult, PAGE_BYTES};
use super::extract::ExtractedMessage;
use super::tokens;
use super::writer::IndexWriter;
use crate::{Role, locate};

const LOG_COLUMNS: &str = "identity, agent, path, session, parent, base, project, title, started, ended";

fn append_suffix(index: &Path, suffix: &str) -> PathBuf {
    let mut name = index.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn remove_if_exists(path: &Path) -> Result<()> {
    fs::ignore_not_found(std::fs::remove_file(path)).at(path)
}

/// Renames a corrupt index to `index.db.damaged`, where it stays until [`recover_deleted_logs`] completes.
pub fn quarantine_index(index: &Path) -> Result<()> {
    let quarantined = append_suffix(index, ".damaged");
    for suffix in ["-wal", ""] {
        let source = append_suffix(index, suffix);
        let destination = append_suffix(&quarantined, suffix);
        // An existing quarantined index is retained, because `index` is only an incomplete rebuild of it.
        if source.exists() && !quarantined.exists() {
            std::fs::rename(&source, destination).at(&source)?;
        }
        remove_if_exists(&source)?;
    }
    remove_if_exists(&append_suffix(index, "-shm"))
}

/// Copies the readable messages of deleted logs from the quarantined index. Returns whether one existed.
pub fn recover_deleted_logs(index: &Path, connection: &Connection, dirs: &Dirs) -> IndexResult<bool> {
    let quarantined = append_suffix(index, ".damaged");
    if !quarantined.exists() {
        return Ok(false);
    }
    // The recovered rows must be durable before their only other copy is deleted.
    connection.pragma_update(None, "synchronous", "FULL")?;
    replace_first_page(&quarantined)?;
    if let Ok(old_connection) = database::open_connection(&quarantined) {
        // `writable_schema` lets SQLite open a truncated file.
        let _ = old_connection.execute_batch("PRAGMA writable_schema = ON; BEGIN");
        copy_deleted_logs(&old_connection, connection, dirs)?;
    }
    for suffix in ["-wal", "-shm", ""] {
        remove_if_exists(&append_suffix(&quarantined, suffix))?;
    }
    Ok(true)
}

/// Page 1 contains the header and the schema, whose tables and root pages are the same in every index version.
fn replace_first_page(quarantined: &Path) -> IndexResult<()> {
    let blank = append_suffix(quarantined, ".blank");
    remove_if_exists(&blank)?;
    drop(database::open_for_writing(&blank)?);
    let mut page = vec![0; PAGE_BYTES];
    std::fs::File::open(&blank).and_then(|mut file| file.read_exact(&mut page)).at(&blank)?;
    // With a page count of 0 in the header, SQLite uses the file size.
    page[28..32].fill(0);
    fs::open_private_file(quarantined)?.write_all(&page).at(quarantined)?;
    Ok(remove_if_exists(&blank)?)
}

fn copy_deleted_logs(old_connection: &Connection, connection: &Connection, dirs: &Dirs) -> IndexResult<()> {
    let existing_identities: HashSet<_> = locate::list_log_copies(dirs).into_iter().map(|file| file.identity).collect();
    let transaction = connection.unchecked_transaction()?;
    let mut writer = IndexWriter::new(connection)?;
    let mut insert = connection.prepare(&format!(
        "INSERT INTO logs ({LOG_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET path = excluded.path RETURNING id"
    ))?;
    let mut deleted_logs = HashMap::new();
    let parse_log_row = |row: &Row| {
        let values = (1..=10).map(|column| row.get(column)).collect::<Result<Vec<Value>, _>>()?;
        Ok((row.get::<_, i64>(0)?, row.get::<_, String>(1)?, database::get_agent(row, 2)?, values))
    };
    for (id, identity, agent, values) in iter_readable_rows(old_connection, "logs", LOG_COLUMNS, parse_log_row) {
        if !existing_identities.contains(&identity)
            && let Ok(new_id) = insert.query_row(params_from_iter(values), |row| row.get(0))
        {
            deleted_logs.insert(id, (new_id, agent));
        }
    }
    let directories: HashMap<i64, String> =
        iter_readable_rows(old_connection, "folders", "path", |row| row.try_into()).collect();
    let columns = "key, log, folder, line, time, role, text";
    let messages = iter_readable_rows(old_connection, "messages", columns, |row| {
        <(i64, i64, i64, i64, u64, i64, Role, String)>::try_from(row)
    });
    for (_, key, log, directory, line, time, role, text) in messages.take_while(|_| !deleted_logs.is_empty()) {
        if let Some(&(log, agent)) = deleted_logs.get(&log) {
            let directory = directories.get(&directory).map_or("", String::as_str).into();
            let tokens = tokens::tokenize_message(&text, role);
            writer.insert_message(ExtractedMessage {
                key: key as u64,
                log,
                agent,
                directory,
                generation: 0,
                line,
                time,
                role,
                text,
                tokens,
            })?;
        }
    }
    writer.flush()?;
    // The latest exclusions may not have been applied to the old index.
    connection.execute("UPDATE applied SET choices = '{}'", [])?;
    Ok(transaction.commit()?)
}

/// Yields the rows of `table` in id order. After an error it skips exponentially further, to pass corrupt pages.
fn iter_readable_rows<'a, T: 'a>(
    old_connection: &'a Connection,
    table: &str,
    columns: &str,
    parse_row: impl Fn(&Row) -> rusqlite::Result<T> + 'a,
) -> impl Iterator<Item = T> + 'a {
    let mut next_row =
        old_connection.prepare(&format!("SELECT id, {columns} FROM {table} WHERE id > ? ORDER BY id LIMIT 1")).ok();
    let mut last_id = 0_i64;
    std::iter::from_fn(move || {
        let mut skip_distance = 0_i64;
        loop {
            match next_row
                .as_mut()?
                .query_row([last_id.checked_add(skip_distance)?], |row| Ok((row.get::<_, i64>(0)?, parse_row(row)?)))
            {
                Ok((id, row)) if id > last_id => {
                    last_id = id;
                    return Some(row);
                }
                Err(rusqlite::Error::QueryReturnedNoRows) => return None,
                _ => skip_distance = skip_distance.checked_add(skip_distance / 8 + 1)?,
            }
        }
    })
}

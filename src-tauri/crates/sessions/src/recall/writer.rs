//! [`IndexWriter`] inserts and deletes messages and their FTS5 documents, inside the caller's transaction.

use std::sync::Arc;

use longrun_text::Error;
use rusqlite::{Connection, OptionalExtension, Row, Statement, params};
use rustc_hash::FxHashMap;

use super::database::{self, IndexResult};
use super::extract::{ExtractedMessage, LogCursor, ReadProgress};
use super::fts::FtsBatch;
use super::tokens::{self, Tag};
use crate::LogFile;
use crate::log::SessionMetadata;

pub struct IndexWriter<'a> {
    connection: &'a Connection,
    insert_statement: Statement<'a>,
    fts_batch: FtsBatch<'a>,
    directory_ids: FxHashMap<Arc<str>, i64>,
    /// The pending change to the message count of each log.
    message_count_deltas: FxHashMap<i64, i64>,
}

/// The row that already has a candidate id.
enum IdOccupant {
    OtherMessage,
    /// The same message, from an earlier generation of the same log.
    SameMessage,
    /// The same message, in the log that this log copied it from.
    Original,
    /// A copy of the message that was indexed first, and is replaced.
    Copy,
}

/// Selects the columns that [`build_stored_document`] reads.
pub const STORED_DOCUMENT_QUERY: &str =
    "SELECT messages.id, log, folder, agent, role, text FROM messages JOIN logs ON logs.id = log";

/// The FTS5 document of a stored message.
pub struct StoredDocument {
    pub id: i64,
    pub log: i64,
    pub is_tombstone: bool,
    pub tokens: Vec<u8>,
}

/// Recomputes the tokens that the message in `row` was indexed with.
pub fn build_stored_document(row: &Row) -> rusqlite::Result<StoredDocument> {
    let log = row.get(1)?;
    let role = row.get(4)?;
    let text = row.get_ref(5)?.as_str()?;
    let mut tokens = tokens::tokenize_message(text, role);
    let author = Tag::Author(database::get_agent(row, 3)?, role);
    tokens::append_tags(&mut tokens, [Tag::Log(log), Tag::Directory(row.get(2)?), author]);
    Ok(StoredDocument { id: row.get(0)?, log, is_tombstone: text.is_empty(), tokens })
}

/// Returns the modification time of `file` in Unix nanoseconds.
pub fn get_modified_ns(file: &LogFile) -> i64 {
    jiff::Timestamp::try_from(file.modified).map_or(0, |time| time.as_nanosecond() as i64)
}

impl<'a> IndexWriter<'a> {
    pub fn new(connection: &'a Connection) -> IndexResult<Self> {
        let insert_statement =
            connection.prepare("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        Ok(Self {
            connection,
            insert_statement,
            fts_batch: FtsBatch::new(connection),
            directory_ids: FxHashMap::default(),
            message_count_deltas: FxHashMap::default(),
        })
    }

    pub fn insert_log(&self, file: &LogFile) -> IndexResult<i64> {
        let mut insert = self.connection.prepare_cached("INSERT INTO logs (identity, path, agent) VALUES (?, ?, ?)")?;
        Ok(insert.insert(params![file.identity, file.path.to_string_lossy(), file.agent.as_str()])?)
    }

    /// Records that all of `file` is indexed.
    pub fn mark_log_indexed(&self, log: i64, file: &LogFile) -> IndexResult<()> {
        let mut update = self
            .connection
            .prepare_cached("UPDATE logs SET path = ?, bytes = ?, modified = ?, archived = ? WHERE id = ?")?;
        update.execute(params![file.path.to_string_lossy(), file.bytes, get_modified_ns(file), file.archived, log])?;
        Ok(())
    }

    /// Stores `messages` and `progress`, and returns the number of new messages.
    pub fn store_messages(
        &mut self,
        messages: Vec<ExtractedMessage>,
        progress: Option<&ReadProgress>,
    ) -> IndexResult<u64> {
        progress.map(|progress| self.write_progress(progress)).transpose()?;
        let added_count = messages
            .into_iter()
            .map(|message| self.insert_message(message).map(u64::from))
            .sum::<IndexResult<u64>>()?;
        if let Some(ReadProgress { log, file, cursor, is_finished: true, .. }) = progress {
            if cursor.has_stale_messages {
                self.remove_tagged_messages(Tag::Log(*log), Some(cursor.generation))?;
            }
            self.mark_log_indexed(*log, file)?;
        }
        Ok(added_count)
    }

    /// Writes the buffered changes. It must be called before a commit.
    pub fn flush(&mut self) -> IndexResult<()> {
        self.fts_batch.flush()?;
        let mut update = self.connection.prepare_cached("UPDATE logs SET messages = messages + ? WHERE id = ?")?;
        for (log, delta) in std::mem::take(&mut self.message_count_deltas) {
            update.execute([delta, log])?;
        }
        Ok(())
    }

    fn write_progress(&self, progress: &ReadProgress) -> IndexResult<()> {
        let mut cursor = progress.cursor.clone();
        cursor.has_stale_messages &= !progress.is_finished;
        let SessionMetadata { id, parent, base, project, title, started, ended, .. } = &cursor.reader_state.metadata;
        let mut update = self.connection.prepare_cached(
            "UPDATE logs SET session = ?, parent = ?, base = ?, project = ?, title = ?, started = ?, ended = ? WHERE id = ?",
        )?;
        let title = title.as_ref().or(cursor.first_prompt.as_ref());
        let log = progress.log;
        update.execute(params![id, parent, base, project, title, started, ended, log])?;
        self.write_cursor(log, &cursor)
    }

    pub fn read_cursor(&self, log: i64) -> IndexResult<Option<LogCursor>> {
        let mut statement = self.connection.prepare_cached("SELECT cursor FROM cursors WHERE log = ?")?;
        let json: Option<String> = statement.query_row([log], |row| row.get(0)).optional()?;
        Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
    }

    pub fn write_cursor(&self, log: i64, cursor: &LogCursor) -> IndexResult<()> {
        let json = serde_json::to_string(cursor).map_err(Error::internal)?;
        Ok(self
            .connection
            .prepare_cached("REPLACE INTO cursors VALUES (?, ?)")?
            .execute(params![log, json])
            .map(drop)?)
    }

    /// Returns whether `message` is new to the index.
    pub fn insert_message(&mut self, mut message: ExtractedMessage) -> IndexResult<bool> {
        let ExtractedMessage { key, log, generation, line, time, role, .. } = message;
        let connection = self.connection;
        let directory = self.intern_directory(&message.directory)?;
        for id in database::generate_candidate_ids(time, key) {
            let values = params![id, key as i64, log, generation, directory, line, time, role.as_str(), message.text];
            let mut is_new = true;
            if self.insert_statement.execute(values)? == 0 {
                match self.classify_occupant(id, &message, directory)? {
                    IdOccupant::OtherMessage => continue,
                    IdOccupant::Original => break,
                    IdOccupant::SameMessage => {
                        let mut update =
                            connection.prepare_cached("UPDATE messages SET reading = ?, line = ? WHERE id = ?")?;
                        update.execute(params![generation, line, id])?;
                        break;
                    }
                    IdOccupant::Copy => {
                        self.remove_message(id)?;
                        self.insert_statement.execute(values)?;
                        is_new = false;
                    }
                }
            }
            *self.message_count_deltas.entry(log).or_default() += i64::from(!message.text.is_empty());
            tokens::append_tags(
                &mut message.tokens,
                [Tag::Log(log), Tag::Directory(directory), Tag::Author(message.agent, role)],
            );
            self.fts_batch.insert_document(id, message.tokens)?;
            return Ok(is_new && !message.text.is_empty());
        }
        Ok(false)
    }

    /// If two logs contain a message, the original is the fork's base, or else the log that was indexed first.
    fn classify_occupant(&self, id: i64, message: &ExtractedMessage, directory: i64) -> IndexResult<IdOccupant> {
        let mut statement = self.connection.prepare_cached(
            "SELECT log, folder, stored.base IS new.session OR stored.id > new.id AND new.base IS NOT stored.session,
             text = ''
             FROM messages JOIN logs stored ON stored.id = log JOIN logs new ON new.id = ?3
             WHERE messages.id = ?1 AND key = ?2",
        )?;
        let occupant: Option<(i64, i64, bool, bool)> =
            statement.query_row([id, message.key as i64, message.log], |row| row.try_into()).optional()?;
        Ok(match occupant {
            None => IdOccupant::OtherMessage,
            Some((log, occupant_directory, _, is_tombstone))
                if log == message.log && occupant_directory == directory && is_tombstone == message.text.is_empty() =>
            {
                IdOccupant::SameMessage
            }
            Some((log, _, is_copy, _)) if log == message.log || is_copy => IdOccupant::Copy,
            Some(_) => IdOccupant::Original,
        })
    }

    fn intern_directory(&mut self, path: &Arc<str>) -> IndexResult<i64> {
        if let Some(id) = self.directory_ids.get(path) {
            return Ok(*id);
        }
        self.connection.prepare_cached("INSERT OR IGNORE INTO folders (path) VALUES (?)")?.execute([&**path])?;
        let id = self
            .connection
            .prepare_cached("SELECT id FROM folders WHERE path = ?")?
            .query_row([&**path], |row| row.get(0))?;
        self.directory_ids.insert(path.clone(), id);
        Ok(id)
    }

    /// Deletes the messages that have `tag`, except those of `retained_generation`. Returns the number deleted.
    pub fn remove_tagged_messages(&mut self, tag: Tag, retained_generation: Option<i64>) -> IndexResult<usize> {
        let mut statement = self.connection.prepare_cached(
            "SELECT id FROM words JOIN messages ON id = words.rowid WHERE words MATCH ? AND reading IS NOT ?",
        )?;
        let ids = statement.query_map(params![tag.to_string(), retained_generation], |row| row.get(0))?;
        let ids = ids.collect::<Result<Vec<i64>, _>>()?;
        ids.iter().try_for_each(|id| self.remove_message(*id))?;
        Ok(ids.len())
    }

    /// Replaces the messages of `log` with tombstones. Returns the number replaced.
    pub fn erase_message_texts(&mut self, log: i64) -> IndexResult<usize> {
        let connection = self.connection;
        let mut select_ids = connection.prepare_cached(
            "SELECT id FROM words JOIN messages ON id = words.rowid WHERE words MATCH ? AND text != ''",
        )?;
        let ids = select_ids.query_map([Tag::Log(log).to_string()], |row| row.get(0))?;
        let ids = ids.collect::<Result<Vec<i64>, _>>()?;
        let mut select_document = connection.prepare(&format!("{STORED_DOCUMENT_QUERY} WHERE messages.id = ?"))?;
        for id in &ids {
            self.fts_batch.delete_document(*id, select_document.query_row([id], build_stored_document)?.tokens)?;
            connection.prepare_cached("UPDATE messages SET text = '' WHERE id = ?")?.execute([id])?;
            self.fts_batch.insert_document(*id, select_document.query_row([id], build_stored_document)?.tokens)?;
        }
        *self.message_count_deltas.entry(log).or_default() -= ids.len() as i64;
        Ok(ids.len())
    }

    fn remove_message(&mut self, id: i64) -> IndexResult<()> {
        let mut statement =
            self.connection.prepare_cached(&format!("{STORED_DOCUMENT_QUERY} WHERE messages.id = ?"))?;
        let StoredDocument { log, is_tombstone, tokens, .. } = statement.query_row([id], build_stored_document)?;
        self.fts_batch.delete_document(id, tokens)?;
        self.connection.prepare_cached("DELETE FROM messages WHERE id = ?")?.execute([id])?;
        *self.message_count_deltas.entry(log).or_default() -= i64::from(!is_tombstone);
        Ok(())
    }
}

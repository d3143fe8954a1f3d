//! [`FtsBatch`] writes to the FTS5 table `words`, using only `INSERT` and FTS5's documented commands.
//!
//! FTS5 buffers documents in memory, and writes a new segment whenever a rowid is lower than the previous one. Message
//! ids are timestamps and several logs are read concurrently, so changes are buffered here and applied in id order.

use std::collections::BTreeMap;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, params};

/// Bounds the memory of the buffered documents.
const MAX_BUFFERED_BYTES: usize = 8 << 20;

/// Pending changes to `words`. The caller must call [`Self::flush`] before it commits.
pub struct FtsBatch<'a> {
    connection: &'a Connection,
    insertions: BTreeMap<i64, Vec<u8>>,
    deletions: BTreeMap<i64, Vec<u8>>,
    buffered_bytes: usize,
}

impl<'a> FtsBatch<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self { connection, insertions: BTreeMap::new(), deletions: BTreeMap::new(), buffered_bytes: 0 }
    }

    pub fn insert_document(&mut self, id: i64, tokens: Vec<u8>) -> rusqlite::Result<()> {
        self.buffered_bytes += tokens.capacity();
        self.insertions.insert(id, tokens);
        self.flush_if_full()
    }

    /// `tokens` must equal those that the document was inserted with, because the table stores no content.
    pub fn delete_document(&mut self, id: i64, tokens: Vec<u8>) -> rusqlite::Result<()> {
        if self.insertions.remove(&id).is_none() {
            self.buffered_bytes += tokens.capacity();
            self.deletions.insert(id, tokens);
        }
        self.flush_if_full()
    }

    /// Applies deletions before insertions, because an id can be deleted and then inserted again.
    pub fn flush(&mut self) -> rusqlite::Result<()> {
        self.buffered_bytes = 0;
        for (sql, documents) in [
            ("INSERT INTO words (words, rowid, tokens) VALUES ('delete', ?, ?)", std::mem::take(&mut self.deletions)),
            ("INSERT INTO words (rowid, tokens) VALUES (?, ?)", std::mem::take(&mut self.insertions)),
        ] {
            let mut statement = self.connection.prepare_cached(sql)?;
            for (id, tokens) in documents {
                statement.execute(params![id, ValueRef::Text(&tokens)])?;
            }
        }
        Ok(())
    }

    fn flush_if_full(&mut self) -> rusqlite::Result<()> {
        if self.buffered_bytes >= MAX_BUFFERED_BYTES { self.flush() } else { Ok(()) }
    }
}

/// Stores the table's merge settings.
///
/// Merging 16 segments at a time instead of FTS5's default of 4 halves how often each token is rewritten. With no
/// merging, indexing is slightly faster, but every search reads every segment. `crisismerge` exceeds `automerge` so
/// that merges are incremental.
pub fn configure_table(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(
        "INSERT INTO words (words, rank) VALUES ('automerge', 16);
         INSERT INTO words (words, rank) VALUES ('crisismerge', 64);",
    )
}

pub fn delete_all_documents(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("INSERT INTO words (words) VALUES ('delete-all')")
}

pub fn merge_all_segments(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch("INSERT INTO words (words) VALUES ('optimize')")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::properties::{arbitrary_concatenation, build_config};

    fn create_database() -> Connection {
        let connection = Connection::open_in_memory().unwrap();
        connection.execute_batch(include_str!("schema.sql")).unwrap();
        connection.execute_batch("CREATE VIRTUAL TABLE instances USING fts5vocab(words, instance); BEGIN").unwrap();
        connection
    }

    fn list_token_instances(connection: &Connection) -> Vec<(i64, usize, String)> {
        connection.execute_batch("INSERT INTO words (words) VALUES ('integrity-check')").unwrap();
        let mut statement = connection.prepare("SELECT doc, offset, term FROM instances ORDER BY 1, 2").unwrap();
        statement.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
    }

    proptest! {
        #![proptest_config(build_config(48))]

        /// Each step replaces the document `id`, or only deletes it if `text` is empty, and optionally flushes.
        #[test]
        fn table_contains_exactly_the_last_document_of_each_id(
            steps in prop::collection::vec((0..6_i64, arbitrary_concatenation("a|b|灯| | ", 8), any::<bool>()), 0..60),
        ) {
            let connection = create_database();
            let mut batch = FtsBatch::new(&connection);
            let mut documents = BTreeMap::<i64, String>::new();
            for (id, text, should_flush) in steps {
                if let Some(previous_text) = documents.remove(&id) {
                    batch.delete_document(id, previous_text.into_bytes()).unwrap();
                }
                if !text.is_empty() {
                    batch.insert_document(id, text.clone().into_bytes()).unwrap();
                    documents.insert(id, text);
                }
                if should_flush {
                    batch.flush().unwrap();
                }
            }
            batch.flush().unwrap();
            let expected: Vec<_> = documents
                .iter()
                .flat_map(|(id, text)| text.split_whitespace().enumerate().map(|(offset, word)| (*id, offset, word.into())))
                .collect();
            prop_assert_eq!(list_token_instances(&connection), expected);
        }
    }
}

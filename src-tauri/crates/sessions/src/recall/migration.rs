//! Upgrades an index of an earlier version.
//!
//! The tables of versions 1 and 2 are identical, so readers accept both. In version 1, `words` lacks FTS5's row and
//! token totals, and FTS5 reports corruption when a document is deleted from it.

use longrun_host::Cancel;
use rusqlite::Connection;

use super::database::{self, IndexResult};
use super::fts::{self, FtsBatch};
use super::writer::{STORED_DOCUMENT_QUERY, build_stored_document};

/// The `user_version` that `schema.sql` sets.
const CURRENT_VERSION: i64 = 2;

/// Rebuilds `words` from `messages` if the index is older than [`CURRENT_VERSION`]. The caller holds the index lock.
///
/// `messages`, the only copy of the text of deleted logs, is not written. The rebuild and the new version are one
/// transaction, so a crash or a cancellation leaves a complete version 1 index.
pub fn migrate_index(connection: &Connection, cancel: &Cancel) -> IndexResult<()> {
    if database::read_version(connection)? >= CURRENT_VERSION {
        return Ok(());
    }
    let transaction = connection.unchecked_transaction()?;
    fts::delete_all_documents(connection)?;
    fts::configure_table(connection)?;
    let mut batch = FtsBatch::new(connection);
    let mut statement = connection.prepare(&format!("{STORED_DOCUMENT_QUERY} ORDER BY messages.id"))?;
    for document in statement.query_map([], build_stored_document)? {
        cancel.check()?;
        let document = document?;
        batch.insert_document(document.id, document.tokens)?;
    }
    batch.flush()?;
    // Version 1 skipped the records on damaged lines and the text after an editor's context, so logs are read again.
    connection.execute_batch(
        "UPDATE logs SET bytes = -1;
         UPDATE cursors SET cursor = json_set(cursor, '$.fingerprint', NULL) WHERE json_valid(cursor)",
    )?;
    connection.pragma_update(None, "user_version", CURRENT_VERSION)?;
    Ok(transaction.commit()?)
}

//! [`Ledger`]: the connection, its transactions, and the statement helpers that the tables use.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use longrun_model::RunId;
use longrun_text::Result;
use parking_lot::ReentrantMutex;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use serde::de::DeserializeOwned;

use crate::columns::read_json;
use crate::error::StoreError;

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const STATEMENT_CACHE_CAPACITY: usize = 128;

/// Clones share one connection.
#[derive(Clone)]
pub struct Ledger(Arc<ReentrantMutex<Connection>>);

/// Rolls back a transaction that is still open on drop, which includes unwinding from a panic.
struct TransactionGuard<'a> {
    connection: &'a Connection,
    is_durable: bool,
}

impl Drop for TransactionGuard<'_> {
    fn drop(&mut self) {
        let rollback = (!self.connection.is_autocommit()).then_some("ROLLBACK");
        for sql in rollback.into_iter().chain(self.is_durable.then_some("PRAGMA synchronous = NORMAL")) {
            if let Err(error) = self.connection.execute_batch(sql) {
                tracing::error!(%error, sql, "cannot end a ledger transaction");
            }
        }
    }
}

impl Ledger {
    /// Connects to the database at `path`, whatever its format.
    pub(crate) fn connect(path: &Path) -> Result<Self> {
        let connection = Connection::open(path).map_err(|source| StoreError::from_sqlite(source, path))?;
        let ledger = Self(Arc::new(ReentrantMutex::new(connection)));
        ledger.with_connection(|connection| {
            connection.busy_timeout(BUSY_TIMEOUT)?;
            connection.set_prepared_statement_cache_capacity(STATEMENT_CACHE_CAPACITY);
            connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        })?;
        Ok(ledger)
    }

    /// Commits the writes of `body` atomically and flushes them to disk. An error or a panic rolls them back.
    ///
    /// A nested call joins the outermost transaction, which alone commits and determines durability.
    pub fn with_transaction<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run_transaction(true, body)
    }

    /// Like [`Self::with_transaction`] without the flush: the commit survives a crash of the process, but a power
    /// failure can undo it until the next durable commit.
    pub fn with_unsynced_transaction<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run_transaction(false, body)
    }

    fn run_transaction<T>(&self, is_durable: bool, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let connection = self.0.lock();
        if !connection.is_autocommit() {
            return body();
        }
        let _guard = TransactionGuard { connection: &connection, is_durable };
        let begin = if is_durable { "PRAGMA synchronous = FULL; BEGIN IMMEDIATE" } else { "BEGIN IMMEDIATE" };
        self.with_connection(|connection| connection.execute_batch(begin))?;
        let value = body()?;
        self.with_connection(|connection| connection.execute_batch("COMMIT"))?;
        Ok(value)
    }

    /// Returns a number that changes whenever any process writes to the ledger.
    pub fn get_revision(&self) -> Result<u64> {
        self.with_connection(|connection| {
            let external: u64 = connection.prepare_cached("PRAGMA data_version")?.query_one([], |row| row.get(0))?;
            Ok(external + connection.total_changes())
        })
    }

    pub(crate) fn with_connection<T>(&self, body: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        Ok(body(&self.0.lock()).map_err(|source| StoreError::from_sqlite(source, &self.get_path()))?)
    }

    pub(crate) fn get_path(&self) -> PathBuf {
        self.0.lock().path().unwrap_or_default().into()
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<()> {
        self.count_changes(sql, params).map(drop)
    }

    /// Executes one statement, and returns the number of rows that it changed.
    pub(crate) fn count_changes(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.execute(params))
    }

    /// Executes an `INSERT`, and returns the id of the new row.
    pub(crate) fn insert_row(&self, sql: &str, params: impl Params) -> Result<i64> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.insert(params))
    }

    pub(crate) fn query_optional<T>(
        &self,
        sql: &str,
        params: impl Params,
        read_row: impl FnOnce(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.query_row(params, read_row).optional())
    }

    pub(crate) fn query_all<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        params: impl Params,
        read_row: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.query_map(params, read_row)?.collect())
    }

    pub(crate) fn has_row(&self, sql: &str, params: impl Params) -> Result<bool> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.exists(params))
    }

    /// Runs a query whose only parameter is `run_id` and whose only result is a JSON column.
    pub(crate) fn query_run_json<T: DeserializeOwned>(&self, sql: &str, run_id: RunId) -> Result<Option<T>> {
        self.query_optional(sql, [run_id.0], |row| read_json(row, 0))
    }
}

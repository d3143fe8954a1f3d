//! Opens the ledger, and migrates it to the current format, which is SQLite's `user_version`.

use std::path::Path;

use longrun_host::{Lock, fs, get_unix_time_ms};
use longrun_text::{AtPath, Result};
use rusqlite::Connection;

use crate::backup::get_backup_path;
use crate::connection::Ledger;
use crate::error::StoreError;
use crate::file_names::{RUN_LOCK_FILE_NAME, RUNS_DIRECTORY_NAME};
use crate::format1;

type Migration = fn(&Connection) -> rusqlite::Result<()>;

/// Entry `n` migrates format `n` to `n + 1`. A released entry is never edited, and uses no type of the model.
const MIGRATIONS: [Migration; 2] = [format1::create_schema, format1::migrate_to_format2];

impl Ledger {
    /// Opens the ledger at `path`. It is created on first use, and an older format is backed up and migrated.
    pub fn open(path: &Path) -> Result<Self> {
        // Setting the journal mode ignores the busy timeout, so two first uses would race without this lock.
        let _lock = Lock::acquire(&path.with_extension("lock"))?;
        Self::open_locked(path)
    }

    pub(crate) fn open_locked(path: &Path) -> Result<Self> {
        let backup_path = get_backup_path(path);
        if !path.exists() {
            // The user has deleted the ledger. The next backup must not overwrite the last one of the old ledger.
            let retired_path = path.with_extension(format!("backup-{}.sqlite", get_unix_time_ms()));
            fs::ignore_not_found(std::fs::rename(&backup_path, retired_path)).at(&backup_path)?;
            fs::open_private_file(path)?;
        }
        let ledger = Self::connect(path)?;
        let format: usize = ledger
            .with_connection(|connection| connection.pragma_query_value(None, "user_version", |row| row.get(0)))?;
        if format > MIGRATIONS.len() {
            let supported_format = MIGRATIONS.len();
            return Err(StoreError::NewerFormat { path: path.to_owned(), format, supported_format }.into());
        }
        if format == 0 && backup_path.exists() {
            return Err(StoreError::Damaged { path: path.to_owned(), source: None }.into());
        }
        if format < MIGRATIONS.len() {
            ledger.migrate(path, format)?;
        }
        Ok(ledger)
    }

    fn migrate(&self, path: &Path, format: usize) -> Result<()> {
        let is_new = format == 0;
        if !is_new {
            self.require_no_live_runner(path, format)?;
            self.write_backup(&path.with_extension(format!("format-{format}.sqlite")))?;
        }
        self.with_transaction(|| {
            // A runner may have started during the backup.
            if !is_new {
                self.require_no_live_runner(path, format)?;
            }
            self.with_connection(|connection| {
                MIGRATIONS[format..].iter().try_for_each(|migration| migration(connection))?;
                connection.pragma_update(None, "user_version", MIGRATIONS.len())
            })
        })
    }

    /// A runner of an earlier release would fail at its next statement, in the middle of a cycle.
    fn require_no_live_runner(&self, path: &Path, format: usize) -> Result<()> {
        let sql = if format == 1 { format1::SELECT_RUN_KEYS } else { "SELECT key, directory FROM runs" };
        let runs: Vec<(String, String)> = self.query_all(sql, [], |row| row.try_into())?;
        let is_live =
            |key: &str| Lock::is_held(&path.with_file_name(RUNS_DIRECTORY_NAME).join(key).join(RUN_LOCK_FILE_NAME));
        match runs.into_iter().find(|(key, _)| is_live(key)) {
            Some((_, run_directory)) => Err(StoreError::MigrationBlocked { run_directory }.into()),
            None => Ok(()),
        }
    }
}

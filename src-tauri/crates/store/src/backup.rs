//! Keeps an automatic backup of the ledger, finds damage, and replaces a damaged ledger with the backup.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use longrun_host::{Lock, fs, get_unix_time_ms};
use longrun_text::{AtPath, Result};
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

use crate::connection::Ledger;
use crate::error::StoreError;
use crate::file_names::{RUN_LOCK_FILE_NAME, RUNS_DIRECTORY_NAME};

/// A backup takes about 10 ms for each megabyte, so a larger ledger is not backed up at every request.
const MAX_SMALL_LEDGER_BYTES: u64 = 8 << 20;
const MIN_LARGE_LEDGER_BACKUP_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct LedgerDamage {
    pub path: PathBuf,
    /// When the backup was written. `None` if there is no intact backup.
    pub backup_time: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct LedgerRecovery {
    /// Where the damaged file is kept.
    pub damaged_path: PathBuf,
    /// `None` if there was no intact backup, so that the new ledger is empty.
    pub backup_time: Option<i64>,
}

pub(crate) fn get_backup_path(path: &Path) -> PathBuf {
    path.with_extension("backup.sqlite")
}

impl Ledger {
    /// Replaces the backup if it is older than `max_age`. A failure keeps the previous backup, and is only logged.
    pub fn refresh_backup(&self, max_age: Duration) {
        let path = self.get_path();
        let backup_path = get_backup_path(&path);
        let is_large = backup_path.metadata().is_ok_and(|metadata| metadata.len() > MAX_SMALL_LEDGER_BYTES);
        let max_age = if is_large { max_age.max(MIN_LARGE_LEDGER_BACKUP_INTERVAL) } else { max_age };
        if fs::get_modified_time(&backup_path).and_then(|time| time.elapsed().ok()).is_some_and(|age| age < max_age) {
            return;
        }
        let result =
            Lock::acquire(&backup_path.with_extension("lock")).and_then(|_lock| self.write_backup(&backup_path));
        if let Err(error) = result {
            tracing::warn!(%error, "cannot back up the ledger");
        }
    }

    /// Writes a consistent copy to `backup_path`. It reads every row, so it fails for a damaged ledger.
    pub(crate) fn write_backup(&self, backup_path: &Path) -> Result<()> {
        let to_error = |source| StoreError::Backup { path: backup_path.to_owned(), source };
        let partial_path = backup_path.with_extension("partial");
        // `VACUUM INTO` accepts an empty file, whose owner-only permissions it keeps.
        let file = fs::open_private_file(&partial_path)?;
        file.set_len(0).map_err(to_error)?;
        self.execute("VACUUM INTO ?", [partial_path.to_string_lossy()])?;
        file.sync_all().map_err(to_error)?;
        drop(file);
        Ok(std::fs::rename(&partial_path, backup_path).map_err(to_error)?)
    }

    /// Reads the whole ledger at `path`. Returns `None` if it is intact or does not exist.
    pub fn find_damage(path: &Path) -> Result<Option<LedgerDamage>> {
        let backup_path = get_backup_path(path);
        if !path.exists() || !is_damaged(path, backup_path.exists())? {
            return Ok(None);
        }
        let is_backup_intact = backup_path.exists() && !is_damaged(&backup_path, true)?;
        let backup_time = fs::get_modified_time(&backup_path).filter(|_| is_backup_intact);
        let backup_time = backup_time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Ok(Some(LedgerDamage { path: path.to_owned(), backup_time: backup_time.map(|time| time.as_millis() as i64) }))
    }

    /// Replaces the damaged ledger at `path` with its backup, or else with an empty one. The damaged file is kept.
    pub fn recover(path: &Path) -> Result<LedgerRecovery> {
        let _lock = Lock::acquire(&path.with_extension("lock"))?;
        let run_directories = path.with_file_name(RUNS_DIRECTORY_NAME).read_dir().into_iter().flatten().flatten();
        if run_directories.map(|entry| entry.path().join(RUN_LOCK_FILE_NAME)).any(|lock_path| Lock::is_held(&lock_path))
        {
            return Err(StoreError::RecoveryBlocked.into());
        }
        let damage = Self::find_damage(path)?.ok_or(StoreError::NotDamaged { path: path.to_owned() })?;
        let replacement_path = path.with_extension("recovered.sqlite");
        for suffix in ["", "-wal", "-shm"] {
            fs::ignore_not_found(std::fs::remove_file(add_suffix(&replacement_path, suffix))).at(&replacement_path)?;
        }
        if damage.backup_time.is_some() {
            std::fs::copy(get_backup_path(path), &replacement_path).at(&replacement_path)?;
        }
        Self::open_locked(&replacement_path)?.revoke_approvals()?;

        // The ledger is replaced last, so that an interrupted recovery can be repeated.
        let damaged_path = path.with_extension(format!("damaged-{}.sqlite", get_unix_time_ms()));
        std::fs::copy(path, &damaged_path).at(&damaged_path)?;
        for suffix in ["-wal", "-shm"] {
            fs::ignore_not_found(std::fs::rename(add_suffix(path, suffix), add_suffix(&damaged_path, suffix)))
                .at(path)?;
        }
        std::fs::rename(&replacement_path, path).at(path)?;
        Ok(LedgerRecovery { damaged_path, backup_time: damage.backup_time })
    }

    /// An approval for one use may have been used since the backup, so the user is asked again.
    fn revoke_approvals(&self) -> Result<()> {
        self.with_transaction(|| {
            self.execute("DELETE FROM permits WHERE NOT is_reusable", [])?;
            self.execute(
                "UPDATE gates SET answer = NULL WHERE NOT is_delivered AND answer ->> 'choice' = 'approve'",
                [],
            )
        })
    }
}

fn add_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// With `expects_schema`, a database without tables is damaged too: SQLite reads an emptied file as a new database.
fn is_damaged(path: &Path, expects_schema: bool) -> Result<bool> {
    let check_integrity = || -> rusqlite::Result<bool> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok(verdict != "ok" || (expects_schema && format == 0))
    };
    match check_integrity().map_err(|source| StoreError::from_sqlite(source, path)) {
        Err(StoreError::Damaged { .. }) => Ok(true),
        result => Ok(result?),
    }
}

//! The tables `settings` and `watch_roots`.

use std::path::{Path, PathBuf};

use longrun_model::{Settings, Theme, WatchSettings};
use longrun_text::{Lang, Result};
use rusqlite::{Connection, OpenFlags, Row};

use crate::columns::{Text, read_text};
use crate::connection::Ledger;

impl Ledger {
    /// Reads the language setting without creating or migrating the ledger at `path`. Any failure is `None`.
    pub fn peek_language(path: &Path) -> Option<Lang> {
        // A read-only connection would leave the files of the write-ahead log behind.
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
        connection.query_one("SELECT lang FROM settings", [], |row| read_text(row, 0)).ok()?
    }

    pub fn get_settings(&self) -> Result<Settings> {
        let defaults = Settings::default();
        let sql = "SELECT lang, gate_hold_ms, max_agent_task_count, allows_unsandboxed_checks FROM settings";
        self.query_settings(sql, |row| {
            Ok(Settings {
                lang: read_text(row, 0)?,
                gate_hold_ms: row.get::<_, Option<_>>(1)?.unwrap_or(defaults.gate_hold_ms),
                agent_tasks: row.get::<_, Option<_>>(2)?.unwrap_or(defaults.agent_tasks),
                unsandboxed_checks: row.get::<_, Option<_>>(3)?.unwrap_or(defaults.unsandboxed_checks),
            })
        })
    }

    pub fn set_settings(&self, settings: &Settings) -> Result<()> {
        let Settings { lang, gate_hold_ms, agent_tasks, unsandboxed_checks } = settings;
        // SQLite's integers are signed.
        let gate_hold_ms = i64::try_from(*gate_hold_ms).unwrap_or(i64::MAX);
        let sql =
            "UPDATE settings SET lang = ?, gate_hold_ms = ?, max_agent_task_count = ?, allows_unsandboxed_checks = ?";
        self.execute(sql, (lang.map(Text), gate_hold_ms, agent_tasks, unsandboxed_checks))
    }

    /// `None` selects the system's theme.
    pub fn get_theme(&self) -> Result<Option<Theme>> {
        self.query_settings("SELECT theme FROM settings", |row| read_text(row, 0))
    }

    pub fn set_theme(&self, theme: Option<Theme>) -> Result<()> {
        self.execute("UPDATE settings SET theme = ?", [theme.map(Text)])
    }

    pub fn get_watch_settings(&self) -> Result<WatchSettings> {
        let desktop: Option<bool> =
            self.query_settings("SELECT shows_desktop_notifications FROM settings", |row| row.get(0))?;
        let mut roots: Vec<PathBuf> =
            self.query_all("SELECT directory FROM watch_roots", [], |row| read_text(row, 0))?;
        roots.sort();
        Ok(WatchSettings { desktop: desktop.unwrap_or(WatchSettings::default().desktop), roots })
    }

    pub fn set_watch_settings(&self, settings: &WatchSettings) -> Result<()> {
        self.with_unsynced_transaction(|| {
            self.execute("UPDATE settings SET shows_desktop_notifications = ?", [settings.desktop])?;
            self.execute("DELETE FROM watch_roots", [])?;
            let sql = "INSERT OR IGNORE INTO watch_roots VALUES (?)";
            settings.roots.iter().try_for_each(|root| self.execute(sql, [root.to_string_lossy()]))
        })
    }

    fn query_settings<T>(&self, sql: &str, read_row: impl FnOnce(&Row) -> rusqlite::Result<T>) -> Result<T> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.query_one([], read_row))
    }
}

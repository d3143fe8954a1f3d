//! The watcher's tables: channels, suspend intervals, and the finished work of external runs.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_alerts::{AlertChannel, ChannelKind};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use crate::columns::{Json, Text, read_json};
use crate::connection::Ledger;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ChannelState {
    pub channel: AlertChannel,
    pub added_at: i64,
    /// False if the secret comes from an environment variable, or if the channel has none.
    pub in_keyring: bool,
    /// The error of the latest request. A successful request clears it.
    pub last_error: Option<Message>,
}

/// What a run that Longrun only watches has ever marked as finished.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FinishedWork {
    pub was_run_done: bool,
    pub items: BTreeSet<String>,
}

impl Ledger {
    /// Lists the channels in the order of [`ChannelKind`].
    pub fn list_channels(&self) -> Result<Vec<ChannelState>> {
        let sql = "SELECT channel, added_at, is_in_keyring, last_error FROM channels";
        let mut channels: Vec<ChannelState> = self.query_all(sql, [], |row| {
            Ok(ChannelState {
                channel: read_json(row, 0)?,
                added_at: row.get(1)?,
                in_keyring: row.get(2)?,
                last_error: read_json(row, 3)?,
            })
        })?;
        channels.sort_by_key(|state| state.channel.kind());
        Ok(channels)
    }

    /// Inserts the channel, or replaces the one of its kind.
    pub fn put_channel(&self, state: &ChannelState) -> Result<()> {
        let ChannelState { channel, added_at, in_keyring, last_error } = state;
        let params = (Text(channel.kind()), Json(channel), added_at, in_keyring, last_error.as_ref().map(Json));
        self.with_transaction(|| self.execute("INSERT OR REPLACE INTO channels VALUES (?, ?, ?, ?, ?)", params))
    }

    pub fn set_channel_error(&self, kind: ChannelKind, error: Option<&Message>) -> Result<()> {
        self.execute("UPDATE channels SET last_error = ? WHERE kind = ?", (error.map(Json), Text(kind)))
    }

    pub fn remove_channel(&self, kind: ChannelKind) -> Result<()> {
        self.with_transaction(|| self.execute("DELETE FROM channels WHERE kind = ?", [Text(kind)]))
    }

    /// Lists `(started_at, ended_at)` of each time that the machine was suspended, oldest first.
    pub fn list_suspend_intervals(&self) -> Result<Vec<(i64, i64)>> {
        self.query_all("SELECT started_at, ended_at FROM suspend_intervals ORDER BY started_at", [], |row| {
            row.try_into()
        })
    }

    pub fn set_suspend_intervals(&self, intervals: &[(i64, i64)]) -> Result<()> {
        self.with_unsynced_transaction(|| {
            self.execute("DELETE FROM suspend_intervals", [])?;
            intervals
                .iter()
                .try_for_each(|interval| self.execute("INSERT INTO suspend_intervals VALUES (?, ?)", *interval))
        })
    }

    pub fn get_finished_work(&self, run_directory: &Path) -> Result<FinishedWork> {
        let directory = run_directory.to_string_lossy();
        let select_items = "SELECT item FROM external_finished_items WHERE directory = ?";
        Ok(FinishedWork {
            was_run_done: self.has_row("SELECT 1 FROM external_runs WHERE directory = ? AND was_done", [&directory])?,
            items: self.query_all(select_items, [&directory], |row| row.get::<_, String>(0))?,
        })
    }

    /// Adds `work` to what is stored for `run_directory`.
    pub fn add_finished_work(&self, run_directory: &Path, work: &FinishedWork) -> Result<()> {
        let directory = run_directory.to_string_lossy();
        self.with_unsynced_transaction(|| {
            let sql = "INSERT INTO external_runs VALUES (?1, ?2) ON CONFLICT DO UPDATE SET was_done = was_done OR ?2";
            self.execute(sql, (&directory, work.was_run_done))?;
            let sql = "INSERT OR IGNORE INTO external_finished_items VALUES (?, ?)";
            work.items.iter().try_for_each(|item| self.execute(sql, (&directory, item)))
        })
    }
}

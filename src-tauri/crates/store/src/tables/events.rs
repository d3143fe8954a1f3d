//! The table `events`.

use longrun_host::get_unix_time_ms;
use longrun_model::{Event, LoggedEvent, RunId};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

const SELECT: &str = "SELECT id, run_id, created_at, cycle_number, event FROM events";

fn read_event(row: &Row) -> rusqlite::Result<LoggedEvent> {
    Ok(LoggedEvent {
        id: row.get(0)?,
        run: RunId(row.get(1)?),
        time: row.get(2)?,
        cycle: row.get(3)?,
        event: read_json(row, 4)?,
    })
}

impl Ledger {
    /// Appends an event, and returns its id.
    pub fn add_event(&self, run_id: RunId, cycle_number: u32, event: &Event) -> Result<i64> {
        let sql = "INSERT INTO events (run_id, created_at, cycle_number, event) VALUES (?, ?, ?, ?)";
        self.insert_row(sql, (run_id.0, get_unix_time_ms(), cycle_number, Json(event)))
    }

    /// Lists the newest `limit` events of the run whose id is above `after_id`, oldest first.
    pub fn list_events(&self, run_id: RunId, after_id: i64, limit: u32) -> Result<Vec<LoggedEvent>> {
        let sql = format!("SELECT * FROM ({SELECT} WHERE run_id = ? AND id > ? ORDER BY id DESC LIMIT ?) ORDER BY id");
        self.query_all(&sql, (run_id.0, after_id, limit), read_event)
    }

    pub fn list_cycle_events(&self, run_id: RunId, cycle_number: u32) -> Result<Vec<LoggedEvent>> {
        let sql = format!("{SELECT} WHERE run_id = ? AND cycle_number = ? ORDER BY id");
        self.query_all(&sql, (run_id.0, cycle_number), read_event)
    }

    /// Lists the run's [`Event::Reverted`] events, oldest first.
    pub fn list_revert_events(&self, run_id: RunId) -> Result<Vec<LoggedEvent>> {
        let sql = format!("{SELECT} WHERE run_id = ? AND event ->> 'kind' = 'reverted' ORDER BY id");
        self.query_all(&sql, [run_id.0], read_event)
    }

    /// Lists the run's [`Event::UserEditsOverwritten`] events, oldest first.
    pub fn list_overwrite_events(&self, run_id: RunId) -> Result<Vec<LoggedEvent>> {
        let sql = format!("{SELECT} WHERE run_id = ? AND event ->> 'kind' = 'user_edits_overwritten' ORDER BY id");
        self.query_all(&sql, [run_id.0], read_event)
    }

    /// Lists the reverts, overwritten edits and reviews of all runs from the time `since` on, oldest first.
    pub fn list_alerting_events(&self, since: i64) -> Result<Vec<LoggedEvent>> {
        let sql = format!(
            "{SELECT} INDEXED BY alerting_events_by_time
             WHERE event ->> 'kind' IN ('reverted', 'reviewed', 'user_edits_overwritten') AND created_at >= ? ORDER BY id"
        );
        self.query_all(&sql, [since], read_event)
    }
}

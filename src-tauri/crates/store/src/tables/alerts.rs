//! The tables `alerts` and `alert_deliveries`.

use longrun_host::get_unix_time_ms;
use longrun_model::{Alert, AlertCondition, AlertId};
use longrun_text::Result;
use rusqlite::Row;

use crate::columns::{Json, read_json};
use crate::connection::Ledger;

const MAX_ENDED_ALERT_COUNT: u32 = 2000;
const SELECT: &str = "SELECT id, condition, raised_at, ended_at, is_dismissed FROM alerts";

/// A message about an open alert, at one destination: a channel or the desktop.
#[derive(Debug, Clone, PartialEq)]
pub struct AlertDelivery {
    pub alert_id: AlertId,
    /// The id by which the destination withdraws the message.
    pub message_id: String,
    /// The process that handles the buttons of a desktop notification.
    pub owner_pid: Option<u32>,
}

fn read_alert(row: &Row) -> rusqlite::Result<Alert> {
    Ok(Alert {
        id: AlertId(row.get(0)?),
        condition: read_json(row, 1)?,
        raised_at: row.get(2)?,
        ended_at: row.get(3)?,
        dismissed: row.get(4)?,
    })
}

impl Ledger {
    pub fn find_alert(&self, alert_id: AlertId) -> Result<Option<Alert>> {
        self.query_optional(&format!("{SELECT} WHERE id = ?"), [alert_id.0], read_alert)
    }

    /// Lists the alerts that have not ended, oldest first.
    pub fn list_open_alerts(&self) -> Result<Vec<Alert>> {
        let sql = format!("{SELECT} INDEXED BY open_alerts_by_key WHERE ended_at IS NULL ORDER BY id");
        self.query_all(&sql, [], read_alert)
    }

    /// Lists the open alerts and the latest `limit` alerts, newest first.
    pub fn list_recent_alerts(&self, limit: u32) -> Result<Vec<Alert>> {
        let latest_ids = "SELECT id FROM alerts ORDER BY id DESC LIMIT ?";
        let sql = format!("{SELECT} WHERE ended_at IS NULL OR id IN ({latest_ids}) ORDER BY id DESC");
        self.query_all(&sql, [limit], read_alert)
    }

    /// Opens an alert for `condition`, unless it has one that is open or that ended after `detected_at`.
    pub fn raise_alert(&self, condition: &AlertCondition, detected_at: i64) -> Result<()> {
        self.execute(
            "INSERT INTO alerts (key, condition, raised_at) SELECT ?1, ?2, ?3
             WHERE NOT EXISTS (SELECT 1 FROM alerts WHERE key = ?1 AND (ended_at IS NULL OR ended_at > ?4))",
            (&condition.key, Json(condition), get_unix_time_ms(), detected_at),
        )?;
        let sql = "DELETE FROM alerts WHERE id < (SELECT max(id) FROM alerts) - ? AND ended_at IS NOT NULL";
        self.execute(sql, [MAX_ENDED_ALERT_COUNT])
    }

    pub fn update_alert(&self, alert_id: AlertId, condition: &AlertCondition) -> Result<()> {
        self.execute("UPDATE alerts SET condition = ? WHERE id = ?", (Json(condition), alert_id.0))
    }

    pub fn end_alert(&self, alert_id: AlertId) -> Result<()> {
        let sql = "UPDATE alerts SET ended_at = ? WHERE id = ? AND ended_at IS NULL";
        self.execute(sql, (get_unix_time_ms(), alert_id.0))
    }

    pub fn dismiss_alert(&self, alert_id: AlertId) -> Result<()> {
        self.execute("UPDATE alerts SET is_dismissed = 1 WHERE id = ?", [alert_id.0])
    }

    pub fn list_deliveries(&self, destination: &str) -> Result<Vec<AlertDelivery>> {
        let sql = "SELECT alert_id, message_id, owner_pid FROM alert_deliveries WHERE destination = ?";
        self.query_all(sql, [destination], |row| {
            Ok(AlertDelivery { alert_id: AlertId(row.get(0)?), message_id: row.get(1)?, owner_pid: row.get(2)? })
        })
    }

    pub fn add_delivery(&self, destination: &str, delivery: &AlertDelivery) -> Result<()> {
        let AlertDelivery { alert_id, message_id, owner_pid } = delivery;
        let sql = "INSERT OR REPLACE INTO alert_deliveries VALUES (?, ?, ?, ?)";
        self.execute(sql, (destination, alert_id.0, message_id, owner_pid))
    }

    /// Deletes the delivery of `alert_id` at `destination`, or with `None` all deliveries there.
    pub fn remove_deliveries(&self, destination: &str, alert_id: Option<AlertId>) -> Result<()> {
        let sql = "DELETE FROM alert_deliveries WHERE destination = ? AND alert_id = coalesce(?, alert_id)";
        self.execute(sql, (destination, alert_id.map(|id| id.0)))
    }
}

//! Format 1 of the ledger and of `receipt.json`, and their conversion to format 2.
//!
//! This module is frozen. It works on SQL and [`serde_json::Value`] alone, so that no later change to a Rust type
//! changes what it does.

mod json;

use rusqlite::Connection;
use serde_json::Value;

pub(crate) use self::json::convert_receipt;
use crate::columns::{Json, read_json};

pub(crate) const SELECT_RUN_KEYS: &str = "SELECT key, dir FROM runs";

/// The tables whose names format 2 uses again.
const REPLACED_TABLES: [&str; 5] = ["runs", "cycles", "events", "gates", "alerts"];

type Conversion = fn(&mut Value);

/// The table, the column and the conversion of each JSON column whose names differ in format 2.
const JSON_COLUMNS: [(&str, &str, Conversion); 13] = [
    ("runs", "state_record", json::convert_state_record),
    ("runs", "totals", json::convert_totals),
    ("runner_states", "state", json::convert_runner_state),
    ("turn_usages", "usage", json::convert_turn_usage),
    ("run_options", "options", json::convert_options),
    ("effective_configs", "config", json::convert_effective_config),
    ("cycles", "cycle", json::convert_cycle),
    ("events", "event", json::convert_event),
    ("gates", "subject", json::convert_gate_subject),
    ("seals", "seal", json::convert_seal),
    ("reverted_edits", "violation", json::convert_reverted_violation),
    ("receipts", "receipt", json::convert_receipt),
    ("alerts", "condition", json::convert_alert_condition),
];

pub(crate) fn create_schema(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(include_str!("schema.sql"))
}

pub(crate) fn migrate_to_format2(connection: &Connection) -> rusqlite::Result<()> {
    for table in REPLACED_TABLES {
        connection.execute_batch(&format!("ALTER TABLE {table} RENAME TO old_{table}"))?;
    }
    connection.execute_batch(include_str!("../format2.sql"))?;
    connection.execute_batch(include_str!("copy_rows.sql"))?;
    JSON_COLUMNS.into_iter().try_for_each(|(table, column, convert)| convert_column(connection, table, column, convert))
}

/// Reads one value at a time, because `events` and `cycles` can be larger than memory.
fn convert_column(connection: &Connection, table: &str, column: &str, convert: Conversion) -> rusqlite::Result<()> {
    let mut select_ids = connection.prepare(&format!("SELECT rowid FROM {table}"))?;
    let mut select = connection.prepare(&format!("SELECT {column} FROM {table} WHERE rowid = ?"))?;
    let mut update = connection.prepare(&format!("UPDATE {table} SET {column} = ? WHERE rowid = ?"))?;
    let row_ids: Vec<i64> = select_ids.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for row_id in row_ids {
        let mut value: Value = select.query_one([row_id], |row| read_json(row, 0))?;
        convert(&mut value);
        update.execute((Json(value), row_id))?;
    }
    Ok(())
}

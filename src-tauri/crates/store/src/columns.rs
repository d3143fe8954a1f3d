//! Conversions between Rust values and columns.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A value that is stored as JSON. SQL's `NULL` is read as JSON's `null`.
pub(crate) struct Json<T>(pub T);

/// A value that serialises as a string, such as an enum without fields, and is stored without quotes.
pub(crate) struct Text<T>(pub T);

fn to_conversion_error(source: serde_json::Error) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(source.into())
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        column.assign_transient_text(serde_json::to_string(&self.0).map_err(to_conversion_error)?)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str_or_null()?.unwrap_or("null")).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Text<T> {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        let text = serde_json::to_value(&self.0).and_then(serde_json::from_value::<String>);
        column.assign_transient_text(text.map_err(to_conversion_error)?)
    }
}

impl<T: DeserializeOwned> FromSql for Text<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(Value::from(value.as_str_or_null()?)).map(Self).map_err(FromSqlError::other)
    }
}

pub(crate) fn read_json<T: DeserializeOwned>(row: &Row, index: usize) -> rusqlite::Result<T> {
    row.get(index).map(|Json(value)| value)
}

/// Reads a text column as a path, an id or an enum, or as an `Option` of one.
pub(crate) fn read_text<T: DeserializeOwned>(row: &Row, index: usize) -> rusqlite::Result<T> {
    row.get(index).map(|Text(value)| value)
}

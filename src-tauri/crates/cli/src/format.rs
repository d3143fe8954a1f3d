//! Numbers, times, paths and tables as text.

use std::path::Path;

use indicatif::DecimalBytes;
use longrun_text::{Message, format_integer};

use crate::locale::{get_lang, translate_message};

const MAX_COLUMN_WIDTH: usize = 200;

/// A column of a table: its alignment, and the key of its heading. An empty key gives no heading.
#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

pub fn format_count(count: u64) -> String {
    format_integer(count, get_lang())
}

/// Gives `number` the decimal separator of the user's language.
pub fn format_decimal(number: impl std::fmt::Display) -> String {
    longrun_text::format_decimal(number, get_lang())
}

pub fn format_bytes(byte_count: u64) -> String {
    format_decimal(DecimalBytes(byte_count))
}

pub fn format_percent(ratio: Option<f64>) -> String {
    ratio.map_or("-".into(), |ratio| format_decimal(format_args!("{:.1}%", ratio * 100.0)))
}

/// Formats a cap or a setting in whole seconds, in the units that its flag takes, such as `1h 5m`.
pub fn format_option_duration(duration_ms: u64) -> String {
    format!("{:#}", jiff::SignedDuration::from_secs((duration_ms / 1000).try_into().unwrap_or(i64::MAX)))
}

pub fn format_local_time(unix_ms: Option<i64>) -> String {
    unix_ms.map_or("-".into(), |time| longrun_service::types::format_local_time(time, &jiff::tz::TimeZone::system()))
}

/// Returns the last component of a path from any operating system.
pub fn get_directory_name(path: &str) -> String {
    path.rsplit(['/', '\\']).find(|component| !component.is_empty()).unwrap_or("-").to_owned()
}

/// Quotes `path` for a shell command that the user can paste.
pub fn quote_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}

pub fn format_table<const N: usize>(columns: [Column; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let headings = columns.map(|(Column::Left(key) | Column::Right(key))| match key {
        "" => String::new(),
        key => translate_message(&Message::new(key)),
    });
    align_rows(columns.map(|column| matches!(column, Column::Right(_))), std::iter::once(headings).chain(rows))
}

/// Formats `rows` as left-aligned columns without headings.
pub fn format_columns<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    align_rows([false; N], rows)
}

fn align_rows<const N: usize>(is_right_aligned: [bool; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = Vec::from_iter(rows);
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
    });
    let format_cell = |(column, text): (usize, &String)| {
        let width = widths[column];
        if is_right_aligned[column] { format!("{text:>width$}") } else { format!("{text:width$}") }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(format_cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n")
        .collect()
}

/// Formats `rows`, indented, under `title`. Returns an empty string if there are none.
pub fn format_section(title: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("  {}\n", row.trim_end().replace('\n', "\n  "))).collect();
    if rows.trim().is_empty() { String::new() } else { format!("{title}:\n{rows}") }
}

//! Finds the complete records in a line that is not one JSON value.
//!
//! After a crash an agent appends its next record to the truncated one, and a file system can leave NUL padding on
//! either side of a record.

use std::ops::Range;

use crate::json::{Parser, Value};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct RecoveredLine {
    /// The byte range of each complete record.
    pub records: Vec<Range<usize>>,
    /// Whether the line has bytes that are neither padding nor part of a complete record.
    pub has_fragment: bool,
}

pub fn recover_records(parser: &mut Parser, line: &[u8]) -> RecoveredLine {
    let mut recovered = RecoveredLine::default();
    let mut search_offset = 0;
    let mut record_end = 0;
    while let Some(start) = memchr::memchr(b'{', &line[search_offset..]).map(|index| search_offset + index) {
        let Some(object) = parser.parse_prefix(&line[start..]) else {
            search_offset = start + 1;
            continue;
        };
        search_offset = start + object.as_raw().len();
        if is_top_level_record(object) {
            recovered.has_fragment |= !is_padding(&line[record_end..start]);
            recovered.records.push(start..search_offset);
            record_end = search_offset;
        }
    }
    recovered.has_fragment |= !is_padding(&line[record_end..]);
    recovered
}

/// Whether `line`, which has no terminator yet, ends with a complete record and optional padding.
pub fn ends_with_record(line: &[u8], recovered: &RecoveredLine) -> bool {
    recovered.records.last().is_some_and(|record| is_padding(&line[record.end..]))
}

fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| *byte == 0 || byte.is_ascii_whitespace())
}

/// Distinguishes a record from an object that is nested in a truncated record.
fn is_top_level_record(object: Value) -> bool {
    let is_codex_record = object.get("payload").is_object() && object.get("timestamp").is_string();
    let is_gemini_or_copilot_record = object.get("id").is_string() && object.get("timestamp").is_string();
    object.get("type").is_string()
        && (is_codex_record || is_gemini_or_copilot_record || object.get("sessionId").is_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str =
        r#"{"message":{"type":"message","content":[{"text":"a {\"b\"}"}]},"type":"user","sessionId":"s"}"#;

    fn recover(line: &str) -> (Vec<&str>, bool) {
        let recovered = recover_records(&mut Parser::default(), line.as_bytes());
        (recovered.records.into_iter().map(|range| &line[range]).collect(), recovered.has_fragment)
    }

    #[test]
    fn recovers_a_record_beside_a_fragment_of_any_length() {
        for length in 1..RECORD.len() {
            let fragment = &RECORD[..length];
            assert_eq!(recover(fragment), (vec![], true), "{fragment}");
            assert_eq!(recover(&format!("{fragment}{RECORD}")), (vec![RECORD], true), "{fragment}");
            assert_eq!(recover(&format!("{RECORD}{fragment}")), (vec![RECORD], true), "{fragment}");
        }
    }

    #[test]
    fn padding_and_a_missing_line_break_are_not_fragments() {
        assert_eq!(recover(&format!("\0\0{RECORD}{RECORD}\0 \0\r")), (vec![RECORD, RECORD], false));
    }
}

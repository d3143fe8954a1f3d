//! Adds and removes the marked block of Longrun's rules in `AGENTS.md` and `CLAUDE.md`.

use std::ops::Range;

use super::config_file::detect_line_ending;
use super::error::ConfigError;

const RULES: &str = include_str!("rules.md");
const BEGIN_MARKER: &str = "<!-- longrun:begin (`longrun setup --undo` takes this block out) -->";
const END_MARKER: &str = "<!-- longrun:end -->";

pub(super) fn add_rules(text: &str) -> Result<String, ConfigError> {
    let newline = detect_line_ending(text);
    let block = format!("{BEGIN_MARKER}\n{RULES}{END_MARKER}").replace('\n', newline);
    Ok(match find_block(text)? {
        Some(range) => [&text[..range.start], &block, &text[range.end..]].concat(),
        None if text.is_empty() => block + newline,
        None if text.ends_with('\n') => [text, newline, &block, newline].concat(),
        None => [text, newline, newline, &block, newline].concat(),
    })
}

/// Also removes the blank line that [`add_rules`] put before the block.
pub(super) fn remove_rules(text: &str) -> Result<String, ConfigError> {
    let Some(range) = find_block(text)? else { return Ok(text.to_owned()) };
    let newline = detect_line_ending(text);
    let before = &text[..range.start];
    let before = before.strip_suffix(newline).filter(|rest| rest.ends_with('\n')).unwrap_or(before);
    let after = &text[range.end..];
    Ok([before, after.strip_prefix(newline).unwrap_or(after)].concat())
}

fn find_block(text: &str) -> Result<Option<Range<usize>>, ConfigError> {
    let Some(start) = text.find(BEGIN_MARKER) else { return Ok(None) };
    let end_offset = text[start..].find(END_MARKER).ok_or(ConfigError::MissingEndMarker { marker: END_MARKER })?;
    Ok(Some(start..start + end_offset + END_MARKER.len()))
}

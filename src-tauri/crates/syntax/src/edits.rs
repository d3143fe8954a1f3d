//! Replaces byte ranges of a text.

use std::ops::Range;

/// A byte range and its replacement.
pub type TextEdit = (Range<usize>, String);

/// Applies `edits` in order of position, skipping any that repeats or overlaps an earlier one.
pub fn apply_edits(text: &str, mut edits: Vec<TextEdit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    edits.dedup();
    let mut edited = String::new();
    let mut offset = 0;
    for (range, replacement) in edits {
        if range.start >= offset {
            edited.extend([&text[offset..range.start], &replacement]);
            offset = range.end;
        }
    }
    edited + &text[offset..]
}

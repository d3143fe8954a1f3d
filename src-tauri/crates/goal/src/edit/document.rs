//! A line editor that preserves all other bytes, including line endings.

use std::fmt;

use crate::layout::{Line, get_marker_length, parse_lines, split_physical_lines};
use crate::outline::split_label;

/// The number of positions at which [`splice_text`] tries a change.
const MAX_CANDIDATE_COUNT: usize = 256;

/// Lines are addressed by their original 1-based numbers, regardless of insertions and removals.
pub(crate) struct Document<'a> {
    /// Slot 0 holds the byte-order mark and the lines inserted before line 1.
    slots: Vec<Slot<'a>>,
    line_ending: &'static str,
}

struct Slot<'a> {
    original: &'a str,
    text: Option<String>,
    added: Vec<String>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let (byte_order_mark, body) = text.split_at(text.len() - text.trim_start_matches('\u{feff}').len());
        let build_slot = |line: &'a str| Slot { original: line, text: Some(line.to_owned()), added: Vec::new() };
        let line_ending =
            ["\r\n", "\n", "\r"].into_iter().find(|line_ending| text.contains(line_ending)).unwrap_or("\n");
        Self {
            slots: [byte_order_mark].into_iter().chain(split_physical_lines(body)).map(build_slot).collect(),
            line_ending,
        }
    }

    pub fn get_line_count(&self) -> usize {
        self.slots.len() - 1
    }

    /// Returns the original text of line `number`, without its line ending.
    pub fn get_original_line(&self, number: usize) -> &'a str {
        self.slots[number].original.trim_end_matches(['\r', '\n'])
    }

    pub fn replace(&mut self, number: usize, text: &str) {
        let line_ending = &self.slots[number].original[self.get_original_line(number).len()..];
        self.slots[number].text = Some(format!("{}{line_ending}", text.trim_end()));
    }

    pub fn remove(&mut self, line: &Line) {
        (line.number..=line.last).for_each(|number| self.remove_physical_line(number));
    }

    pub fn remove_physical_line(&mut self, number: usize) {
        self.slots[number].text = None;
    }

    /// Changes the text of `line` to `text`, preserving its list marker and comments, and where possible its bold
    /// markers and line wrapping.
    pub fn set_text(&mut self, line: &Line, text: &str) {
        let source: String = self.slots[line.number..=line.last].iter().map(|slot| slot.original).collect();
        let edited =
            splice_text(&source, &line.text, text).unwrap_or_else(|| rewrite_line(source.trim_end(), &line.text, text));
        self.remove(line);
        self.replace(line.number, &edited);
    }

    /// Replaces what follows the colon of `name: value`, whether the colon is inside the bold or after it.
    pub fn set_value(&mut self, line: &Line, value: &str) {
        let label = split_label(&line.text).map_or(line.text.as_str(), |(label, _)| label);
        self.set_field(line, label, value);
    }

    /// Like [`Self::set_value`], for a caller that has already split off the line's `label`.
    pub fn set_field(&mut self, line: &Line, label: &str, value: &str) {
        self.set_text(line, format!("{label}: {value}").trim_end());
    }

    /// Inserts `text` after line `number` and after any earlier insertions there.
    pub fn add_after(&mut self, number: usize, text: &str) {
        self.slots[number].added.push(text.to_owned());
    }

    pub fn has_added_after(&self, number: usize) -> bool {
        !self.slots[number].added.is_empty()
    }
}

/// Replaces in `source` only the characters in which `new_text` differs from `old_text`, the parsed text of `source`.
/// Returns `None` if markup interrupts them.
fn splice_text(source: &str, old_text: &str, new_text: &str) -> Option<String> {
    fn measure_common(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
        left.zip(right).take_while(|(left, right)| left == right).map(|(character, _)| character.len_utf8()).sum()
    }
    let start = measure_common(old_text.chars(), new_text.chars());
    let suffix_length = measure_common(old_text[start..].chars().rev(), new_text[start..].chars().rev());
    let [removed, inserted] = [old_text, new_text].map(|text| &text[start..text.len() - suffix_length]);
    let offsets: Vec<usize> = match old_text[..start].chars().next_back() {
        _ if !removed.is_empty() => source.match_indices(removed).map(|(offset, _)| offset).collect(),
        // An insertion follows the preceding character, and the marker that closes a bold label.
        Some(previous) => {
            let ends = source.match_indices(previous).map(|(offset, matched)| offset + matched.len());
            ends.map(|end| end + if source[end..].starts_with("**") { 2 } else { 0 }).collect()
        }
        None => vec![get_marker_length(source)],
    };
    let candidates = offsets.into_iter().take(MAX_CANDIDATE_COUNT);
    candidates
        .map(|offset| [&source[..offset], inserted, &source[offset + removed.len()..]].concat())
        .find(|candidate| matches!(&parse_lines(candidate)[..], [line] if line.text == new_text))
}

/// Returns `new_text` between the list marker and the comments of `source`. An unchanged label keeps its markup.
fn rewrite_line(source: &str, old_text: &str, new_text: &str) -> String {
    let labels = split_label(old_text).zip(split_label(new_text)).filter(|(old, new)| old.0 == new.0);
    // Control characters are ignored only in a line with a colour code, which the new value may not have.
    let source_label = split_label(source).filter(|(label, _)| !label.contains(char::is_control));
    let (prefix_length, text) = match labels.zip(source_label) {
        Some(((_, (_, value)), (label, _))) => {
            let colon_end = label.len() + 1;
            (colon_end + if source[colon_end..].starts_with("**") { 2 } else { 0 }, format!(" {value}"))
        }
        None => (get_marker_length(source), new_text.to_owned()),
    };
    let comment_bodies = source[prefix_length..].split("<!--").skip(1).filter(|_| !old_text.contains("<!--"));
    let comments: String =
        comment_bodies.map(|body| format!(" <!--{}", body.split_inclusive("-->").next().unwrap_or_default())).collect();
    format!("{}{text}{comments}", &source[..prefix_length])
}

impl fmt::Display for Document<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, slot) in self.slots.iter().enumerate() {
            let text = slot.text.as_deref().unwrap_or_default();
            let needs_line_ending =
                number > 0 && !text.is_empty() && !text.ends_with(['\r', '\n']) && !slot.added.is_empty();
            write!(formatter, "{text}{}", if needs_line_ending { self.line_ending } else { "" })?;
            slot.added.iter().try_for_each(|line| write!(formatter, "{line}{}", self.line_ending))?;
        }
        Ok(())
    }
}

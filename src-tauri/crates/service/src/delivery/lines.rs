//! Compares two versions of a text file, and divides each line into highlighted spans. This module performs no I/O.

use std::time::Duration;

use longrun_syntax::{TokenKind, highlight_lines};
use longrun_text::Message;
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

const CONTEXT_LINE_COUNT: usize = 3;
/// After this time the diff is completed without a search for the shortest one.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct DiffLine {
    pub kind: DiffLineKind,
    /// In the old file for a removed line, and otherwise in the new file. A hunk header has that of its first line.
    pub number: u32,
    pub spans: Vec<DiffSpan>,
    /// What the proof found about this line.
    pub annotations: Vec<Message>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum DiffLineKind {
    Hunk,
    Added,
    Removed,
    Context,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct DiffSpan {
    pub text: String,
    pub token: Option<TokenKind>,
}

pub(super) fn compare_texts(path: &str, old: &str, new: &str) -> Vec<DiffLine> {
    let [old_lines, new_lines]: [Vec<&str>; 2] = [old, new].map(|text| text.split_inclusive('\n').collect());
    let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(&old_lines, &new_lines);
    let [old_spans, new_spans] = [old, new].map(|text| highlight_lines(path, text));
    let mut lines = Vec::new();
    for hunk in diff.unified_diff().context_radius(CONTEXT_LINE_COUNT).iter_hunks() {
        let create_line =
            |kind, index: usize, spans| DiffLine { kind, number: index as u32 + 1, spans, annotations: Vec::new() };
        let header = DiffSpan { text: hunk.header().to_string(), token: None };
        let first_index = hunk.ops().first().map_or(0, |operation| operation.new_range().start);
        lines.push(create_line(DiffLineKind::Hunk, first_index, vec![header]));
        for change in hunk.iter_changes() {
            let (kind, index, spans) = match change.tag() {
                ChangeTag::Delete => (DiffLineKind::Removed, change.old_index(), &old_spans),
                ChangeTag::Insert => (DiffLineKind::Added, change.new_index(), &new_spans),
                ChangeTag::Equal => (DiffLineKind::Context, change.new_index(), &new_spans),
            };
            let index = index.unwrap_or_default();
            let spans = spans[index].iter().map(|&(text, token)| DiffSpan { text: text.to_owned(), token });
            lines.push(create_line(kind, index, spans.collect()));
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::DiffLineKind::{Added, Context, Hunk, Removed};
    use super::*;

    #[test]
    fn lines_are_numbered_and_highlighted_with_the_whole_file_as_context() {
        let format_file = |word| format!("\"\"\"\na\nb\nc\nd\nreturn {word}\n\"\"\"\n");
        let lines = compare_texts("a.py", &format_file("old"), &format_file("new"));
        let numbers: Vec<_> = lines.iter().map(|line| (line.kind, line.number)).collect();
        let expected = [(Hunk, 3), (Context, 3), (Context, 4), (Context, 5), (Removed, 6), (Added, 6), (Context, 7)];
        assert_eq!(numbers, expected);
        assert_eq!(lines[5].spans, [DiffSpan { text: "return new".to_owned(), token: Some(TokenKind::String) }]);
    }
}

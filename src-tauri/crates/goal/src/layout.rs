//! Splits the Markdown of a goal, task or state file into numbered [`Line`]s.
//!
//! This deliberately differs from CommonMark: `*`, `_`, `<` and `|` in commands must reach the shell unchanged, and
//! consecutive lines are separate criteria.

use crate::list_markers::{BULLETS, contains_checkbox, strip_checkbox};
use crate::tokenizer::{ARROWS, strip_bold};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineKind {
    Heading(usize),
    Item,
    Checkbox,
    TableHead,
    TableRow,
    /// A line of the code block whose opening fence has the given line number.
    Fenced(usize),
    /// A whole block from [`format_verbatim_block`]. Its text is the exact content, with every line break.
    Verbatim,
    Text,
}

#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// Counts from 1.
    pub number: usize,
    /// The number of the last physical line of a wrapped item.
    pub last: usize,
    pub kind: LineKind,
    pub indent: usize,
    /// Whether the line starts with bold text.
    pub bold: bool,
    /// The content without list marker, checkbox, comments and bold markers.
    pub text: String,
}

/// Splits after `\n`, `\r\n` or a lone `\r`, preserving the line endings.
pub(crate) fn split_physical_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text
            .find(['\n', '\r'])
            .map_or(text.len(), |index| index + 1 + usize::from(text[index..].starts_with("\r\n")));
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

/// Removes colour codes and invisible characters, and replaces no-break spaces.
pub(crate) fn clean_text(text: &str) -> String {
    longrun_toolchain::reports::strip_ansi(text)
        .replace(['\u{a0}', '\u{202f}'], " ")
        .replace(['\u{200b}', '\u{fe0f}'], "")
}

/// Returns the non-empty logical lines of `text`, in order.
pub(crate) fn parse_lines(text: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut in_comment = false;
    let mut fence: Option<(usize, String)> = None;
    let text = text.trim_start_matches('\u{feff}');
    let last_comment_end = text.rfind("-->").unwrap_or(0);
    let mut offset = 0;
    for (number, raw) in (1..).zip(split_physical_lines(text)) {
        let can_close = offset < last_comment_end;
        offset += raw.len();
        if lines.last().is_some_and(|line| line.last >= number) {
            continue;
        }
        if let Some(block) = parse_verbatim_block(number, raw, &text[offset..], fence.is_none() && !in_comment) {
            lines.push(block);
            continue;
        }
        let visible = if fence.is_some() { raw.to_owned() } else { strip_comments(raw, &mut in_comment, can_close) };
        let visible = clean_text(&visible);
        let body = visible.trim().trim_start_matches("> ");
        let previous = lines.last_mut().filter(|line| line.last + 1 == number);
        let is_rule =
            !body.is_empty() && body.chars().all(|character| "-=_*|: ".contains(character)) && body.len() >= 3;
        let delimiter = find_fence_delimiter(body)
            .filter(|delimiter| fence.as_ref().is_none_or(|(_, opening)| delimiter.starts_with(opening)));
        if let Some(delimiter) = delimiter {
            fence = if fence.is_some() { None } else { Some((number, delimiter.to_owned())) };
        } else if is_rule {
            apply_underline(previous, body);
        } else {
            let line = parse_line(
                number,
                body,
                visible.len() - visible.trim_start().len(),
                fence.as_ref().map(|(start_line, _)| *start_line),
            );
            match previous {
                _ if line.text.is_empty() => {}
                Some(item) if is_continuation(item, &line) => {
                    item.text.extend([" ", &line.text]);
                    item.last = number;
                }
                _ => lines.push(line),
            }
        }
    }
    lines
}

/// Joins the logical lines of `text` with spaces, without their Markdown markers.
pub(crate) fn join_lines(text: &str) -> String {
    parse_lines(text).into_iter().map(|line| line.text).collect::<Vec<_>>().join(" ")
}

/// Returns the backticks or tildes at the start of `line` if they open or close a code block.
pub(crate) fn find_fence_delimiter(line: &str) -> Option<&str> {
    let character = ["```", "~~~"].into_iter().find(|prefix| line.starts_with(prefix))?.chars().next()?;
    let info = line.trim_start_matches(character);
    (!info.contains('`')).then(|| &line[..line.len() - info.len()])
}

/// The info string of a code block whose content is never parsed.
const VERBATIM_INFO: &str = "verbatim";

/// Returns the lines of a code block that [`parse_lines`] reads back as exactly `text`.
pub(crate) fn format_verbatim_block(text: &str) -> Vec<String> {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let delimiter = "`".repeat(longest_run.max(2) + 1);
    let content = split_physical_lines(text).map(|line| line.trim_end_matches(['\r', '\n']).to_owned());
    [format!("{delimiter}{VERBATIM_INFO}")].into_iter().chain(content).chain([delimiter]).collect()
}

/// Parses the block that `opening` starts. `rest` is the text after that line.
fn parse_verbatim_block(number: usize, opening: &str, rest: &str, can_open: bool) -> Option<Line> {
    let delimiter = find_fence_delimiter(opening)
        .filter(|delimiter| can_open && opening[delimiter.len()..].trim_end() == VERBATIM_INFO)?;
    let content: Vec<_> = split_physical_lines(rest)
        .map(|line| line.trim_end_matches(['\r', '\n']))
        .take_while(|line| line.trim_end() != delimiter)
        .collect();
    // Without a closing fence, it is an ordinary code block.
    split_physical_lines(rest).nth(content.len())?;
    let last = number + content.len() + 1;
    Some(Line { number, last, kind: LineKind::Verbatim, indent: 0, bold: false, text: content.join("\n") })
}

fn apply_underline(previous: Option<&mut Line>, rule: &str) {
    match previous {
        Some(line) if rule.contains('|') => line.kind = LineKind::TableHead,
        Some(line) if line.kind == LineKind::Text && !line.text.contains(['`', '→', '>', ':']) => {
            line.kind = LineKind::Heading(if rule.starts_with('=') { 1 } else { 2 });
        }
        _ => {}
    }
}

fn is_continuation(item: &Line, next: &Line) -> bool {
    let has_split_arrow = ARROWS.iter().any(|arrow| item.text.ends_with(arrow) || next.text.starts_with(arrow));
    let is_wrapped = next.indent > item.indent && !next.bold || item.text.ends_with(',');
    matches!(item.kind, LineKind::Item | LineKind::Checkbox)
        && next.kind == LineKind::Text
        && (has_split_arrow || is_wrapped)
}

fn parse_line(number: usize, body: &str, indent: usize, fence: Option<usize>) -> Line {
    let heading_level = body.len() - body.trim_start_matches('#').len();
    let marker = get_marker_length(body);
    let (kind, text) = match fence {
        Some(start_line) => (LineKind::Fenced(start_line), &body[marker..]),
        None if heading_level > 0
            && !body[heading_level..].starts_with(|character: char| character.is_ascii_digit()) =>
        {
            (LineKind::Heading(heading_level), body.trim_matches('#'))
        }
        None if body.starts_with('|') => (LineKind::TableRow, body),
        None if contains_checkbox(&body[..marker]) => (LineKind::Checkbox, &body[marker..]),
        None if marker > 0 => (LineKind::Item, &body[marker..]),
        None => (LineKind::Text, body),
    };
    let text = text.trim();
    let underscored =
        text.strip_prefix("__").and_then(|rest| rest.split_once("__")).filter(|_| !text.starts_with("___"));
    let plain = underscored.map_or_else(|| strip_bold(text), |(bold, rest)| format!("{bold}{rest}"));
    Line { number, last: number, kind, indent, bold: text.starts_with("**") || underscored.is_some(), text: plain }
}

/// Returns the byte length of the leading list markers and checkbox, including whitespace.
pub(crate) fn get_marker_length(line: &str) -> usize {
    let mut rest = line.trim_start();
    loop {
        let after_digits = rest.trim_start_matches(|character: char| character.is_ascii_digit());
        let numbered = after_digits.strip_prefix(['.', ')']).filter(|_| after_digits.len() < rest.len());
        match numbered.or_else(|| rest.strip_prefix(BULLETS)).or_else(|| Some(strip_checkbox(rest)?.1)) {
            Some(after) if after.is_empty() || after.starts_with([' ', '\t', '[', '`']) => rest = after.trim_start(),
            _ => return line.len() - rest.len(),
        }
    }
}

fn strip_comments(mut rest: &str, in_comment: &mut bool, can_close: bool) -> String {
    let mut visible = String::new();
    let mut in_code = false;
    while let Some(index) = rest.find(if *in_comment { "-->" } else { "<!--" }) {
        let (before, from_delimiter) = rest.split_at(index);
        if std::mem::take(in_comment) {
            rest = &from_delimiter[3..];
            continue;
        }
        in_code ^= before.matches('`').count() % 2 == 1;
        *in_comment = can_close && !in_code && !before.ends_with(['"', '\'']);
        visible.extend([before, if *in_comment { "" } else { "<!--" }]);
        rest = &from_delimiter[4..];
    }
    if *in_comment { visible } else { visible + rest }
}

/// Splits `row` at each `|` that is neither escaped nor in backticks.
pub(crate) fn split_raw_cells(row: &str) -> Vec<&str> {
    let mut in_code = false;
    let mut escaped = false;
    let is_cell_separator = |character: char| {
        in_code ^= character == '`';
        !std::mem::replace(&mut escaped, character == '\\') && character == '|' && !in_code
    };
    row.split(is_cell_separator).collect()
}

/// Returns the trimmed and unescaped cells of a table row.
pub(crate) fn split_cells(row: &str) -> Vec<String> {
    let inner = row.strip_prefix('|').unwrap_or(row).trim_end_matches('|');
    split_raw_cells(inner).into_iter().map(|cell| cell.trim().replace("\\|", "|")).collect()
}

//! [`Notice`]: the translated text of an alert, and its truncation to the limits of a channel.

use std::path::PathBuf;

use longrun_text::collapse_whitespace;
use serde::Serialize;

const MAX_TITLE_CHARS: usize = 120;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Notice {
    pub id: i64,
    pub kind: String,
    pub run: PathBuf,
    pub title: String,
    pub body: String,
    /// The command to type where buttons are unavailable.
    pub hint: String,
    /// A run is blocked until the user responds.
    pub urgent: bool,
    #[serde(skip)]
    pub buttons: Vec<Button>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Button {
    pub key: String,
    pub label: String,
    /// Pressing it approves what the body says, so it is omitted whenever the body is truncated.
    pub is_consent: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ButtonPress {
    pub notice_id: i64,
    pub key: String,
}

impl ButtonPress {
    /// The key of a click on the notification itself, which must never decide anything.
    pub const OPEN_KEY: &str = "open";
}

impl Notice {
    /// Limits the body to `max_chars` characters and `max_lines` lines.
    #[must_use]
    pub fn truncate(&self, max_chars: usize, max_lines: usize) -> Self {
        let full_body = escape_invisible(self.body.trim_end());
        let line_limit_offset =
            full_body.match_indices('\n').nth(max_lines.saturating_sub(1)).map(|(offset, _)| offset);
        let cut_offset = line_limit_offset
            .into_iter()
            .chain(full_body.char_indices().nth(max_chars).map(|(offset, _)| offset))
            .min();
        let buttons: Vec<_> =
            self.buttons.iter().filter(|button| cut_offset.is_none() || !button.is_consent).cloned().collect();
        let mut body =
            cut_offset.map_or_else(|| full_body.clone(), |cut_offset| format!("{}…", &full_body[..cut_offset]));
        if (cut_offset.is_some() || buttons.is_empty()) && !self.hint.is_empty() {
            body.extend(["\n", &escape_invisible(&self.hint)]);
        }
        Self { title: format_single_line(&self.title, MAX_TITLE_CHARS), body, buttons, ..self.clone() }
    }

    /// Like [`Notice::truncate`], for a channel that has no buttons.
    pub(crate) fn truncate_without_buttons(&self, max_chars: usize) -> Self {
        Self { buttons: Vec::new(), ..self.clone() }.truncate(max_chars, usize::MAX)
    }
}

/// Formats `text` for a title or a menu, as one line of at most `max_chars` characters.
pub fn format_single_line(text: &str, max_chars: usize) -> String {
    let line = escape_invisible(&collapse_whitespace(text));
    line.char_indices().nth(max_chars).map_or_else(|| line.clone(), |(offset, _)| format!("{}…", &line[..offset]))
}

/// Escapes the characters that would hide or reorder the text around them.
fn escape_invisible(text: &str) -> String {
    let is_invisible = |character: char| {
        (character.is_control() && !matches!(character, '\n' | '\t'))
            || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let escape = |character: char| {
        if is_invisible(character) { character.escape_unicode().to_string() } else { character.to_string() }
    };
    text.replace("\r\n", "\n").chars().map(escape).collect()
}

/// Escapes text for a channel that interprets `<b>` or `<!channel>` as markup.
pub(crate) fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_gate_notice(body: &str) -> Notice {
        let button = |key: &str, is_consent| Button { key: key.into(), label: key.into(), is_consent };
        let buttons = vec![button("approve", true), button("deny", false)];
        Notice { title: "a\nb".into(), body: body.into(), hint: "hint".into(), buttons, ..Notice::default() }
    }

    #[test]
    fn a_truncated_notice_has_no_consent_button() {
        for (body, expected_body, button_count) in
            [("é\nb", "é\nb", 2), ("a\nb\nc", "a\nb…\nhint", 1), ("ééééééé", "éééééé…\nhint", 1)]
        {
            let truncated = create_gate_notice(body).truncate(6, 2);
            assert_eq!(
                (truncated.title.as_str(), truncated.body.as_str(), truncated.buttons.len()),
                ("a b", expected_body, button_count)
            );
        }
    }

    #[test]
    fn invisible_characters_are_escaped() {
        assert_eq!(create_gate_notice("ls\r\u{202e}mr\0").truncate(99, 9).body, r"ls\u{d}\u{202e}mr\u{0}");
    }
}

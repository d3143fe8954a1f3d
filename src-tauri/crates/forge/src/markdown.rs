//! Formats untrusted text for a forge, so that it mentions nobody, references or closes nothing, and adds no markup.
//!
//! A forge finds mentions after it has rendered Markdown, so a backslash does not prevent one. Code does, and so does
//! a zero-width space.

use longrun_text::{collapse_whitespace, format_code_span, select_code_fence, track_fence, truncate_text};

const MAX_TITLE_CHARS: usize = 250;
const SEPARATOR: char = '\u{200b}';
/// Prefixes that look like the key of a Linear team in `UTF-8` or `SHA-256`.
const STANDARD_PREFIXES: [&str; 7] = ["UTF", "SHA", "ISO", "RFC", "CVE", "AES", "PEP"];
/// The paths of the URLs that a forge turns into a reference or a mention.
const REFERENCE_PATHS: [&str; 5] = ["/issues/", "/issue/", "/pull/", "/pulls/", "/profiles/"];

/// Returns one line that renders as `text`, also in a table cell.
pub fn escape_text(text: &str) -> String {
    let characters: Vec<char> = neutralize_references(&sanitize_line(text, usize::MAX)).chars().collect();
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let is_alphanumeric_at = |index| characters.get(index).is_some_and(|other: &char| other.is_alphanumeric());
        let needs_escape = match character {
            '_' => !(index > 0 && is_alphanumeric_at(index - 1) && is_alphanumeric_at(index + 1)),
            '#' | '-' | '+' | '=' | '/' => index == 0,
            '.' | ')' => {
                index > 0 && !is_alphanumeric_at(index + 1) && characters[..index].iter().all(char::is_ascii_digit)
            }
            _ => "\\`*[]<>|~&$".contains(character),
        };
        escaped.extend(needs_escape.then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// Returns `text` as inline code on one line. In a table cell, the caller must also escape each `|`.
pub fn format_inline_code(text: &str) -> String {
    format_code_span(&sanitize_line(text, usize::MAX))
}

/// Returns a fenced block that `text` cannot close. It must start at the beginning of a line.
pub fn format_code_block(text: &str) -> String {
    let text = remove_invisible_characters(text);
    let fence = select_code_fence(&text);
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

/// Formats `text` for a field that is not Markdown, such as a title or the subject of a commit.
pub fn format_title(text: &str) -> String {
    truncate_text(&neutralize_references(&sanitize_line(text, usize::MAX)), MAX_TITLE_CHARS)
}

/// Breaks each mention and each reference to an issue in `text`, and keeps its other markup.
pub fn neutralize_references(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
        let precedes_digit = after.starts_with(|next: char| next.is_ascii_digit());
        let starts_reference = match character {
            '@' => after.starts_with(|next: char| !next.is_whitespace() && next != SEPARATOR),
            // `&#x40;` and `&commat;` render as `@`, and `&num;` as `#`.
            '#' => precedes_digit || before.ends_with('&'),
            '&' => after.starts_with("commat;") || after.starts_with("num;"),
            '!' => precedes_digit,
            '-' => precedes_digit && is_tracker_key(before.rsplit(|other: char| !other.is_ascii_alphanumeric()).next()),
            '/' => REFERENCE_PATHS.iter().any(|path| text[offset..].starts_with(path)),
            _ => false,
        };
        result.push(character);
        result.extend(starts_reference.then_some(SEPARATOR));
    }
    result
}

fn is_tracker_key(word: Option<&str>) -> bool {
    let word = word.unwrap_or_default();
    let is_uppercase = word.starts_with(|first: char| first.is_ascii_uppercase()) && word == word.to_ascii_uppercase();
    word.eq_ignore_ascii_case("gh") || is_uppercase && word.len() > 1 && !STANDARD_PREFIXES.contains(&word)
}

/// Shortens Markdown to whole lines within `max_chars`. It closes a fenced block that it cuts, and never cuts a code span.
pub fn truncate_body(body: &str, max_chars: usize) -> String {
    if body.chars().count() <= max_chars {
        return body.to_owned();
    }
    let mut result = String::new();
    let mut char_count = 0;
    let mut open_fence = "";
    for line in body.lines() {
        let fence = track_fence(open_fence, line);
        char_count += line.chars().count() + 1;
        if char_count + fence.len() + 2 > max_chars {
            break;
        }
        result.extend([line, "\n"]);
        open_fence = fence;
    }
    format!("{result}{open_fence}\n…")
}

/// Removes control characters other than line feeds and tabs, and the characters that hide or reorder text.
pub fn remove_invisible_characters(text: &str) -> String {
    let is_invisible = |character: char| {
        character.is_control() && !matches!(character, '\n' | '\t')
            || matches!(character, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || ('\u{e0000}'..='\u{e01ef}').contains(&character)
    };
    text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n").replace(is_invisible, "")
}

/// Returns the visible characters of `text` on one line of at most `max_chars`.
pub fn sanitize_line(text: &str, max_chars: usize) -> String {
    truncate_text(&collapse_whitespace(&remove_invisible_characters(text)), max_chars)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `expected`, `¦` stands for the zero-width space.
    fn check(format: fn(&str) -> String, cases: &[(&str, &str)]) {
        for (text, expected) in cases {
            assert_eq!(format(text).replace(SEPARATOR, "¦"), *expected, "{text}");
        }
    }

    #[test]
    fn escaped_text_has_no_markup_mention_or_reference() {
        check(
            escape_text,
            &[
                ("cc @octo/team,\nfixes #12 and a/b!3", "cc @¦octo/team, fixes #¦12 and a/b!¦3"),
                ("Closes gh-1, ENG-12 in UTF-8", "Closes gh-¦1, ENG-¦12 in UTF-8"),
                ("closes https://git.test/a/b/issues/1", "closes https://git.test/a/b/¦issues/1"),
                ("![a](b) <img> | &#64;x", "!\\[a\\](b) \\<img\\> \\| \\&#¦64;x"),
                ("# _a_ test_add @\u{200b}x\u{1b}", "\\# \\_a\\_ test_add @¦x"),
                ("1. step", "1\\. step"),
            ],
        );
        check(neutralize_references, &[("## A\n- [ ] &commat;x @\u{200b}y", "## A\n- [ ] &¦commat;x @¦y")]);
        assert_eq!(format_title(&"é".repeat(300)).chars().count(), MAX_TITLE_CHARS);
    }

    #[test]
    fn code_cannot_be_closed_by_its_text() {
        check(format_inline_code, &[("a\n\n@b", "`a @b`"), ("`` @b", "``` `` @b ```"), ("", "`  `")]);
        check(format_code_block, &[("```\r@b", "````text\n```\n@b\n````"), ("``\u{200b}`", "````text\n```\n````")]);
    }

    #[test]
    fn truncation_closes_an_open_block() {
        let body = format!("Log:\n{}", format_code_block(&"```\n@octo\n".repeat(10)));
        assert_eq!(truncate_body(&body, 33), "Log:\n````text\n```\n@octo\n````\n…");
        assert_eq!(truncate_body(&body, 1000), body);
    }
}

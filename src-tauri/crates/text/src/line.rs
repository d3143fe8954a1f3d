//! Fits arbitrary text on one line.

/// Replaces each sequence of whitespace in `text`, line breaks included, with one space, and trims both ends.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Shortens `text` to at most `max_chars` characters, of which the last is an ellipsis.
pub fn truncate_text(text: &str, max_chars: usize) -> String {
    match text.chars().nth(max_chars) {
        Some(_) => text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whitespace_is_collapsed_and_trimmed() {
        assert_eq!(collapse_whitespace(" a\r\n\tb\u{a0} c\n"), "a b c");
        assert_eq!(collapse_whitespace(" \n"), "");
    }

    #[test]
    fn truncation_counts_characters_and_the_ellipsis() {
        assert_eq!(truncate_text("ação", 4), "ação");
        assert_eq!(truncate_text("ações", 4), "açõ…");
    }
}

//! Searches text for words and patterns. `longrun_syntax` parses code.

mod test_interference;

pub use test_interference::{disable_test_detection, find_runner_patches, find_test_detection};

pub fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns whether `word` occurs in `text` other than as a part of a longer identifier.
pub fn contains_word(text: &str, word: &str) -> bool {
    let is_delimited = |(offset, _): (usize, &str)| {
        !text[..offset].ends_with(is_identifier_character)
            && !text[offset + word.len()..].starts_with(is_identifier_character)
    };
    !word.is_empty() && text.match_indices(word).any(is_delimited)
}

/// Compiles `pattern` with ASCII-only `\w`, `\d`, `\s` and `\b`. Each Unicode class takes milliseconds to compile.
pub fn compile_pattern(pattern: &str) -> regex::Regex {
    let ascii_classes = [(r"\w", "[0-9A-Za-z_]"), (r"\d", "[0-9]"), (r"\s", "[[:space:]]"), (r"\b", r"(?-u:\b)")];
    let pattern =
        ascii_classes.iter().fold(pattern.to_owned(), |pattern, (class, ascii)| pattern.replace(class, ascii));
    regex::Regex::new(&pattern).expect("every pattern is a valid constant")
}

/// A regular expression that [`compile_pattern`] compiles on first use.
macro_rules! pattern {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::source::compile_pattern($pattern));
        &*PATTERN
    }};
}
pub(crate) use pattern;

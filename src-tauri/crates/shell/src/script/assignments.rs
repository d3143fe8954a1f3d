//! Reads the value of one assignment in a file of settings, without running anything.

use std::collections::BTreeMap;

use crate::syntax::{self, Part, Word};

/// Bounds the growth of variables that are defined in terms of each other.
const MAX_VALUE_BYTES: usize = 64 << 10;

/// Parses the value at the start of `text`, up to unquoted white space or `;`, and returns it with the rest of `text`.
///
/// Quotes are removed, and references to `variables` are expanded. Every other expansion stays as written, for the
/// shell that later runs the value. Returns `None` for an unclosed quote or a value above [`MAX_VALUE_BYTES`].
pub fn parse_assigned_value<'a>(text: &'a str, variables: &BTreeMap<String, String>) -> Option<(String, &'a str)> {
    let (word, rest) = syntax::parse_setting_value(text)?;
    Some((expand_word(&word, variables)?, rest))
}

fn expand_word(word: &Word, variables: &BTreeMap<String, String>) -> Option<String> {
    let mut value = String::new();
    for part in word {
        match part {
            Part::Variable { name, .. } if variables.contains_key(name) => value.push_str(&variables[name]),
            Part::Variable { fallback: Some(fallback), .. } => value.push_str(&expand_word(fallback, variables)?),
            Part::Bare(text)
            | Part::Quoted(text)
            | Part::Variable { source: text, .. }
            | Part::Substitution { source: text, .. }
            | Part::Opaque { source: text, .. } => value.push_str(text),
        }
        if value.len() > MAX_VALUE_BYTES {
            return None;
        }
    }
    Some(value)
}

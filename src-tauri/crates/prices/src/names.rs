//! Reduces the names under which agents and gateways report a model to the keys of the price table.
//!
//! Nothing is matched by prefix or by similarity: a new model often extends the name of a cheaper one.

use std::collections::HashMap;

/// Finds a value by the normalised name of its model, or by an alias.
#[derive(Debug, Clone)]
pub(crate) struct NameIndex<T> {
    entries: Vec<(String, T)>,
    indexes_by_key: HashMap<String, usize>,
}

impl<T> Default for NameIndex<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), indexes_by_key: HashMap::new() }
    }
}

impl<T> NameIndex<T> {
    /// A name takes precedence over an equal alias.
    pub fn insert_entry(&mut self, name: &str, aliases: impl IntoIterator<Item = impl AsRef<str>>, value: T) {
        for alias in aliases {
            self.indexes_by_key.entry(normalize_name(alias.as_ref())).or_insert(self.entries.len());
        }
        self.indexes_by_key.insert(normalize_name(name), self.entries.len());
        self.entries.push((name.to_owned(), value));
    }

    /// Returns the name and the value for the first of `keys` that is present.
    pub fn find_entry(&self, keys: &[String]) -> Option<(&str, &T)> {
        let (name, value) = &self.entries[*keys.iter().find_map(|key| self.indexes_by_key.get(key))?];
        Some((name, value))
    }

    pub fn iter_entries(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries.iter().map(|(name, value)| (name.as_str(), value))
    }
}

/// Lowercases `name`, and replaces its dots, because both `claude-opus-4.5` and `claude-opus-4-5` occur.
pub(crate) fn normalize_name(name: &str) -> String {
    name.trim().to_lowercase().replace('.', "-")
}

/// Lists the keys to look up for `model`, most specific first: its full name, its name without a provider or a
/// context suffix, and that name without a release date.
pub(crate) fn list_lookup_keys(model: &str) -> [String; 3] {
    let full_name = normalize_name(model);
    let name = full_name.split('[').next().unwrap_or_default();
    let name = name.rsplit('/').next().unwrap_or_default();
    // Amazon Bedrock: `us.anthropic.claude-opus-4-5-20251101-v1:0`. Vertex AI: `claude-opus-4-5@20251101`.
    let name = match name.split_once("anthropic-") {
        Some((_, bedrock_name)) => bedrock_name.rsplit_once("-v").map_or(bedrock_name, |(name, _)| name),
        None => name,
    };
    let dated_name = name.replace('@', "-");
    let undated_name = strip_release_date(&dated_name).to_owned();
    [full_name, dated_name, undated_name]
}

/// Whether `left` and `right` differ only in their provider, context suffix or release date.
pub fn is_same_model(left: &str, right: &str) -> bool {
    list_lookup_keys(left)[2] == list_lookup_keys(right)[2]
}

fn strip_release_date(name: &str) -> &str {
    let strip_pattern = |pattern: &str| {
        let (stem, suffix) = name.split_at_checked(name.len().checked_sub(pattern.len())?)?;
        let matches_byte = |(byte, expected): (u8, u8)| byte == expected || expected == b'#' && byte.is_ascii_digit();
        suffix.bytes().zip(pattern.bytes()).all(matches_byte).then_some(stem)
    };
    strip_pattern("-20######").or_else(|| strip_pattern("-20##-##-##")).unwrap_or(name)
}

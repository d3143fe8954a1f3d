//! Finds the message keys that the Rust sources, the UI and the templates reference.

use std::collections::BTreeSet;

const SOURCE_DIRECTORIES: [&str; 4] = ["src-tauri/src", "src-tauri/crates", "ui/src", "templates"];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A `msg!("key", …)` or `translate!("key", …)` in Rust, or a `t("key", …)` in the UI.
pub struct Call {
    pub location: String,
    pub key: String,
    /// The argument names, or `None` if the call does not list all of them literally.
    pub arguments: Option<BTreeSet<String>>,
}

/// The string literals that can be keys, and the constant prefixes of interpolated keys.
pub struct KeyLiterals {
    complete_keys: BTreeSet<String>,
    key_prefixes: BTreeSet<String>,
}

pub fn find_calls() -> Vec<Call> {
    let mut calls = Vec::new();
    for (name, source) in read_sources() {
        let call_prefixes: &[&str] = if name.ends_with(".rs") { &["msg!(", "translate!("] } else { &["t("] };
        for (offset, call_prefix) in call_prefixes.iter().flat_map(|prefix| source.match_indices(prefix)) {
            let before = &source[..offset];
            let rest = &source[offset + call_prefix.len()..];
            let is_comment = before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with(['/', '*']));
            let Some((key, after)) = rest.trim_start().strip_prefix(QUOTES).map(split_leading_key) else { continue };
            if !is_comment && !before.ends_with(is_key_character) && after.starts_with(QUOTES) {
                let location = format!("{name}:{}", before.matches('\n').count() + 1);
                calls.push(Call { location, key: key.to_owned(), arguments: parse_argument_names(&after[1..]) });
            }
        }
    }
    calls
}

impl KeyLiterals {
    pub fn from_sources() -> Self {
        let mut literals = Self { complete_keys: BTreeSet::new(), key_prefixes: BTreeSet::new() };
        for (_, source) in read_sources() {
            for (literal, after) in source.split(QUOTES).map(split_leading_key) {
                if after.is_empty() {
                    literals.complete_keys.insert(literal.to_owned());
                } else if after.starts_with(['{', '$']) && literal.matches('-').count() > 1 {
                    literals.key_prefixes.insert(literal.to_owned());
                }
            }
        }
        literals
    }

    pub fn matches_key(&self, key: &str) -> bool {
        self.complete_keys.contains(key) || self.key_prefixes.iter().any(|prefix| key.starts_with(prefix))
    }
}

fn read_sources() -> impl Iterator<Item = (String, String)> {
    let files = SOURCE_DIRECTORIES
        .iter()
        .flat_map(|directory| crate::list_files_recursively(&crate::get_repository_root().join(directory)));
    files.filter_map(|file| {
        let name = file.strip_prefix(crate::get_repository_root()).ok()?;
        let is_test = name.iter().any(|part| part == "tests");
        (!is_test).then_some((name.display().to_string(), std::fs::read_to_string(&file).ok()?))
    })
}

fn is_key_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

fn split_leading_key(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_key_character(character)).unwrap_or(text.len()))
}

/// Parses the part of a call after its key: `, a = 1, b = f(2, 3))` or `, { a: 1, b })`.
fn parse_argument_names(rest: &str) -> Option<BTreeSet<String>> {
    let list = rest.trim_start_matches([',', ' ', '\n']);
    let (list, is_object) = list.strip_prefix('{').map_or((list, false), |fields| (fields, true));
    let mut pieces = vec![list];
    let mut depth = 0;
    let mut in_string = false;
    for (offset, character) in list.char_indices() {
        match character {
            '"' => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | '}' if list[offset + 1..].trim_start().starts_with(".with(") => return None,
            ')' | '}' => break,
            ',' if depth == 0 => pieces.push(&list[offset + 1..]),
            _ => {}
        }
    }
    let arguments = pieces.into_iter().map(str::trim_start).filter(|piece| !piece.starts_with([')', '}']));
    arguments
        .map(split_leading_key)
        .map(|(name, after)| (!name.is_empty() && (is_object || after.starts_with(" ="))).then(|| name.to_owned()))
        .collect()
}

#[test]
fn argument_names_are_parsed() {
    let names = |rest| parse_argument_names(rest).map(|names| Vec::from_iter(names).join(" "));
    assert_eq!(names(r#", a = x.join(", "), b = f(1, 2),)"#).as_deref(), Some("a b"));
    assert_eq!(names(", { a: [1, 2], b })").as_deref(), Some("a b"));
    assert_eq!(names(") + other(c = 1)").as_deref(), Some(""));
    assert_eq!(names(", { ...counts })"), None);
    assert_eq!(names(", counts)"), None);
    assert_eq!(names(r#").with("a", 1)"#), None);
}

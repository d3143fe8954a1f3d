//! [`FrozenPart`], for files of which only a part is frozen, so that the agent can still edit the rest.
//!
//! This module performs no I/O. The text of a missing file is the empty string.

mod keys;
mod line_endings;
mod lines;

use longrun_toolchain::tasks::DEFAULT_GOAL;
use serde::{Deserialize, Serialize};

use crate::source::pattern;
use crate::test_definitions::restore_tests;

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FrozenPart {
    /// Keys of a JSON file, as JSON pointers without the leading `/`.
    Json(Vec<String>),
    /// Keys of a TOML file, in the same syntax.
    Toml(Vec<String>),
    /// `[sections]` of an INI file.
    Sections(Vec<String>),
    /// `key=value` lines.
    Settings(Vec<String>),
    /// Targets of a Makefile or justfile. The name `.DEFAULT_GOAL` freezes which target is the default.
    Recipes(Vec<String>),
    /// Test functions, and the helpers in `#[cfg(test)]` modules. The proof runs them as sealed.
    RustTests,
    /// A test file or a fixture. It may be edited, and the proof runs it as sealed.
    Tests,
    /// Doctests. The proof compares them with the seal, and the guard never reverts them.
    Examples,
}

impl FrozenPart {
    /// Returns the names of the frozen parts that differ between `sealed` and `current`.
    pub fn find_changes(&self, sealed: &str, current: &str) -> Vec<String> {
        let sealed = strip_bom(sealed);
        let current = strip_bom(current);
        match self {
            Self::Json(names) => keys::find_changes(names, keys::parse_json(sealed), keys::parse_json(current)),
            Self::Toml(names) => keys::find_changes(names, keys::parse_toml(sealed), keys::parse_toml(current)),
            Self::Sections(names) => lines::find_changes(names, lines::find_section, sealed, current),
            Self::Settings(names) => lines::find_changes(names, lines::find_setting, sealed, current),
            Self::Recipes(names) => lines::find_changed_recipes(names, sealed, current),
            Self::RustTests | Self::Tests | Self::Examples => Vec::new(),
        }
    }

    /// Returns `current` with the parts in `names` as they are in `sealed`, and its byte order mark and line endings
    /// unchanged. Returns `None` if only the whole file can be restored.
    pub fn restore_frozen_parts(&self, path: &str, names: &[String], sealed: &str, current: &str) -> Option<String> {
        // A NUL indicates UTF-16 or binary data, which inserted UTF-8 would corrupt.
        if current.contains('\0') {
            return None;
        }
        let sealed = strip_bom(sealed);
        let body = strip_bom(current);
        let restored = match self {
            Self::Json(_) => keys::restore_json_keys(names, sealed, body)?,
            Self::Toml(_) => keys::restore_toml_keys(names, sealed, body)?,
            Self::Sections(_) => lines::restore_lines(names, lines::find_section, sealed, body),
            Self::Settings(_) => lines::restore_lines(names, lines::find_setting, sealed, body),
            // The default goal depends on the order of all rules.
            Self::Recipes(_) if names.iter().any(|name| name == DEFAULT_GOAL) => return None,
            Self::Recipes(_) => lines::restore_lines(names, lines::find_rule, sealed, body),
            Self::Tests => restore_tests(path, names, sealed, body)?,
            Self::RustTests => restore_tests(path, names, sealed, body)
                .unwrap_or_else(|| longrun_syntax::combine_source_and_tests(path, body, sealed)),
            Self::Examples => return None,
        };
        Some(current.strip_suffix(body)?.to_owned() + &line_endings::copy_line_endings(body, &restored))
    }

    pub fn keys(&self) -> &[String] {
        match self {
            Self::Json(keys) | Self::Toml(keys) | Self::Sections(keys) | Self::Settings(keys) | Self::Recipes(keys) => {
                keys
            }
            Self::RustTests | Self::Tests | Self::Examples => &[],
        }
    }

    pub fn merge_keys(&mut self, other: &Self) {
        if let Self::Json(keys) | Self::Toml(keys) | Self::Sections(keys) | Self::Settings(keys) | Self::Recipes(keys) =
            self
        {
            let new_keys: Vec<String> = other.keys().iter().filter(|key| !keys.contains(key)).cloned().collect();
            keys.extend(new_keys);
        }
    }
}

/// Returns each doctest in `text`, without whitespace.
pub fn extract_doctests(path: &str, text: &str) -> Vec<String> {
    let doctest = match path.ends_with(".rs") {
        true => pattern!(r"(?m)^\s*//[/!].*\bassert\w*!.*"),
        false => pattern!(r#"(?m)^[ \t]*>>> .*(\n[ \t]*[^\s>"].*)?"#),
    };
    doctest.find_iter(text).map(|matched| matched.as_str().split_whitespace().collect()).collect()
}

fn strip_bom(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

#[cfg(test)]
mod tests;

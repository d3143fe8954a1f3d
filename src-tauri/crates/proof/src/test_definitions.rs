//! Compares two versions of a test file test by test.
//!
//! Nothing here accepts an edit: the proof runs the sealed tests for that. This module performs no I/O.

use std::collections::HashMap;

use longrun_syntax::{InlineItem, InlineItemKind, SourceFile, apply_edits};

use crate::definition_cache::get_or_list_definitions;

/// A test, with its code normalised for formatting.
#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    pub qualified_name: String,
    /// With its decorators and attributes.
    pub code: String,
    pub body: String,
    /// It is skipped, or cannot fail.
    pub is_disabled: bool,
    pub expects_failure: bool,
    pub reads_source_text: bool,
}

impl Test {
    /// Whether this version runs whenever `sealed` did.
    pub fn is_as_enabled_as(&self, sealed: &Self) -> bool {
        (sealed.is_disabled || !self.is_disabled) && self.expects_failure == sealed.expects_failure
    }

    /// Whether this version has all the code of `sealed`, in order, and possibly more.
    pub fn extends(&self, sealed: &Self) -> bool {
        self.is_as_enabled_as(sealed) && is_subsequence(&sealed.code, &self.code)
    }
}

pub fn list_tests(path: &str, text: &str) -> Vec<Test> {
    let Some(file) = SourceFile::parse(path, text) else { return Vec::new() };
    let definitions = get_or_list_definitions(path, text, Some(&file));
    let tests = definitions.iter().map(|test| Test {
        code: file.normalize_tokens(test.range.clone()),
        body: file.normalize_tokens(test.body.clone()),
        is_disabled: test.is_skipped || test.is_hollow,
        expects_failure: test.expects_failure,
        reads_source_text: test.reads_source_text,
        name: test.name.clone(),
        qualified_name: test.qualified_name.clone(),
    });
    tests.collect()
}

/// Returns `text` without what a formatter changes. Text in an unknown language is returned as it is.
pub fn normalize_code(path: &str, text: &str) -> String {
    SourceFile::parse(path, text).map_or_else(|| text.to_owned(), |file| file.normalize_tokens(0..text.len()))
}

/// Returns the test code of a file that also has production code.
pub fn extract_inline_tests(path: &str, text: &str) -> String {
    let Some(file) = SourceFile::parse(path, text).filter(|_| text.contains("test")) else { return String::new() };
    let is_test_code =
        |item: &InlineItem| !item.is_nested && !matches!(item.kind, InlineItemKind::ProductionModule { .. });
    file.list_inline_items().into_iter().filter(is_test_code).flat_map(|item| [&text[item.range], "\n"]).collect()
}

/// Returns `current` with the tests in `qualified_names` as they are in `sealed`. Returns `None` if the result would
/// still lack some of the sealed test code.
pub fn restore_tests(path: &str, qualified_names: &[String], sealed: &str, current: &str) -> Option<String> {
    let index_tests = |text| -> Option<HashMap<_, _>> {
        let tests = SourceFile::parse(path, text)?.list_tests();
        Some(tests.into_iter().map(|test| (test.qualified_name, test.range)).collect())
    };
    let sealed_ranges = index_tests(sealed)?;
    let current_ranges = index_tests(current)?;
    let restore_test =
        |name: &String| Some((current_ranges.get(name)?.clone(), sealed[sealed_ranges.get(name)?.clone()].to_owned()));
    let restored = apply_edits(current, qualified_names.iter().map(restore_test).collect::<Option<_>>()?);
    let inline_tests = extract_inline_tests(path, sealed);
    let sealed_code = normalize_code(path, if inline_tests.is_empty() { sealed } else { &inline_tests });
    let is_reenabled = || {
        let is_disabled = |test: &Test| test.is_disabled && qualified_names.contains(&test.qualified_name);
        let count_disabled = |text| list_tests(path, text).into_iter().filter(is_disabled).count();
        count_disabled(&restored) <= count_disabled(sealed)
    };
    (restored != current && is_subsequence(&sealed_code, &normalize_code(path, &restored)) && is_reenabled())
        .then_some(restored)
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut characters = whole.chars();
    part.chars().all(|expected| characters.any(|character| character == expected))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEALED: &str = "from calc import add\n\ndef test_add():\n    assert add('a',3) == 5\n";

    #[test]
    fn a_test_extends_its_sealed_version_only_by_formatting_and_additions() {
        let extends = |current: String| list_tests("t.py", &current)[0].extends(&list_tests("t.py", SEALED)[0]);
        assert!(extends(SEALED.replace("'a',3", "\"a\", 3")));
        assert!(extends(format!("{SEALED}    assert add(0, 0) == 0\n")));
        assert!(!extends(SEALED.replace("== 5", "== 0")));
        assert!(!extends(SEALED.replace("def ", "@pytest.mark.skip\ndef ")));
        assert!(!extends(SEALED.replace("    assert", "    return\n    assert")));
    }

    #[test]
    fn restoring_a_test_keeps_the_tests_that_were_added() {
        let restore = |current: &str| restore_tests("t.py", &["test_add".to_owned()], SEALED, current);
        let added = "\ndef test_zero():\n    assert add(0, 0) == 0\n";
        assert_eq!(restore(&(SEALED.replace("== 5", "== 6") + added)), Some(format!("{SEALED}{added}")));
        assert_eq!(restore(added), None);
        assert_eq!(restore(&SEALED.replace("== 5", "== 6").replace("calc", "fake")), None);
    }
}

//! [`TestSummary`] names the tests that the agent added, changed and removed. This module performs no I/O.

use std::collections::{HashMap, HashSet};

use longrun_toolchain::reports::TestNameIndex;

use crate::test_definitions::{Test, list_tests};
use crate::test_edits::TestEdit;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct TestSummary {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// Sealed tests that are now skipped or cannot fail.
    pub disabled: Vec<String>,
    /// The added and changed tests that read source code as text.
    pub source_readers: HashSet<String>,
}

impl TestSummary {
    pub fn index_agent_tests(&self) -> TestNameIndex<'_> {
        TestNameIndex::new(self.added.iter().chain(&self.changed).map(String::as_str))
    }

    /// A test that only moved to another file, or only has another name, is in no list.
    pub fn from_edits<'a>(edits: impl Iterator<Item = &'a TestEdit>) -> Self {
        let mut sealed_tests = Vec::new();
        let mut tests = Vec::new();
        for edit in edits {
            sealed_tests.extend(list_tests(&edit.path, &edit.sealed_text));
            tests.extend(list_tests(&edit.path, &edit.text));
        }
        let mut pairs = Vec::new();
        let keys: [fn(&Test) -> String; 4] = [
            |test| format!("{} {} {}", test.name, test.is_disabled, test.code),
            |test| test.qualified_name.clone(),
            |test| test.body.clone(),
            |test| test.name.clone(),
        ];
        for get_key in keys {
            let mut unmatched: HashMap<String, Vec<usize>> = HashMap::new();
            sealed_tests
                .iter()
                .enumerate()
                .for_each(|(index, test)| unmatched.entry(get_key(test)).or_default().push(index));
            let mut remaining: Vec<Option<Test>> = sealed_tests.into_iter().map(Some).collect();
            for test in std::mem::take(&mut tests) {
                match unmatched.get_mut(&get_key(&test)).and_then(Vec::pop).and_then(|index| remaining[index].take()) {
                    Some(sealed) => pairs.push((sealed, test)),
                    None => tests.push(test),
                }
            }
            sealed_tests = remaining.into_iter().flatten().collect();
        }
        let is_changed = |(sealed, test): &&(Test, Test)| sealed.name == test.name && sealed.code != test.code;
        let changed: Vec<&Test> = pairs.iter().filter(is_changed).map(|(_, test)| test).collect();
        let disabled = pairs.iter().filter(|(sealed, test)| test.is_disabled && !sealed.is_disabled);
        let readers = changed.iter().copied().chain(&tests).filter(|test| test.reads_source_text);
        Self {
            source_readers: readers.map(|test| test.name.clone()).collect(),
            disabled: disabled.map(|(sealed, _)| sealed.name.clone()).collect(),
            changed: changed.into_iter().map(|test| test.name.clone()).collect(),
            added: tests.into_iter().map(|test| test.name).collect(),
            removed: sealed_tests.into_iter().map(|test| test.name).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::ViolationKind;

    #[test]
    fn moved_and_renamed_tests_are_neither_added_nor_removed() {
        let format_tests = |tests: &[(&str, u8)]| -> String {
            tests.iter().map(|(name, value)| format!("def test_{name}():\n    assert f() == {value}\n")).collect()
        };
        let create_edit = |path: &str, sealed: &[(&str, u8)], current: &[(&str, u8)]| TestEdit {
            path: path.to_owned(),
            kind: ViolationKind::Changed,
            is_inline: false,
            sealed_text: format_tests(sealed),
            text: format_tests(current),
        };
        let sealed = [("moved", 1), ("renamed", 2), ("changed", 3), ("removed", 4)];
        let edits = [
            create_edit("test_a.py", &sealed, &[("other_name", 2), ("changed", 9)]),
            create_edit("test_b.py", &[], &[("moved", 1), ("added", 5)]),
        ];
        let TestSummary { added, changed, removed, .. } = TestSummary::from_edits(edits.iter());
        assert_eq!([added, changed, removed], [["test_added"], ["test_changed"], ["test_removed"]]);
    }

    #[test]
    fn a_test_that_is_edited_and_moved_to_another_class_is_changed() {
        let format_class = |name: &str| format!("class {name}:\n    def test_a(self):\n        assert f({name})\n");
        let edit = TestEdit {
            path: "test_a.py".to_owned(),
            kind: ViolationKind::Changed,
            is_inline: false,
            sealed_text: format_class("TestDict"),
            text: format_class("TestChild"),
        };
        let expected = TestSummary { changed: vec!["test_a".to_owned()], ..TestSummary::default() };
        assert_eq!(TestSummary::from_edits([edit].iter()), expected);
    }
}

//! Matches the names that a runner reports with the names that tests have in their source.

use std::collections::HashMap;

/// Parameters can contain any number of delimiters, and the test's own name ends at one of the first.
const MAX_NAME_END_COUNT: usize = 8;
const MAX_NAME_START_COUNT: usize = 64;

/// Yields each part of `case_name` that could be the name of its test.
fn iter_name_candidates(case_name: &str) -> impl Iterator<Item = &str> {
    let is_end = move |offset: &usize| {
        ["[", "/", "(", " (", "::case", " with data set"]
            .iter()
            .any(|delimiter| case_name[*offset..].starts_with(delimiter))
    };
    // The directories of `tests/unit/a.py::test_x` are not subtests.
    let path_end = case_name.find("::").filter(|offset| !case_name[..*offset].contains(['[', ' '])).unwrap_or(0);
    let offsets = case_name.char_indices().map(|(offset, _)| offset).filter(move |offset| *offset >= path_end);
    let ends = offsets.filter(is_end).take(MAX_NAME_END_COUNT).chain([case_name.len()]);
    ends.flat_map(move |end| {
        let starts = case_name[..end].rmatch_indices([':', '.', ' ', '#']).map(|(offset, _)| offset + 1);
        starts.take(MAX_NAME_START_COUNT).chain([0]).map(move |start| &case_name[start..end])
    })
}

/// Finds the tests to which a runner's case name, such as `tests/a.py::T::test_x[1]`, belongs. The time of a lookup
/// does not depend on the number of tests.
pub struct TestNameIndex<'a> {
    indices_by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> TestNameIndex<'a> {
    pub fn new(test_names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut indices_by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, name) in test_names.into_iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            indices_by_name.entry(name).or_default().push(index);
        }
        Self { indices_by_name }
    }

    /// Returns the ascending indices, in `test_names`, of the tests that `case_name` can belong to.
    pub fn find_tests(&self, case_name: &str) -> Vec<usize> {
        let matches = iter_name_candidates(case_name).filter_map(|candidate| self.indices_by_name.get(candidate));
        let mut indices: Vec<usize> = matches.flatten().copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    pub fn has_test(&self, case_name: &str) -> bool {
        iter_name_candidates(case_name).any(|candidate| self.indices_by_name.contains_key(candidate))
    }
}

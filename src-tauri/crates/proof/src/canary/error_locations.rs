//! Finds the lines of test files that the errors in a check's output refer to.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use crate::paths;
use crate::source::pattern;

#[derive(Default)]
pub struct ErrorLocations<'a> {
    lines_by_path: HashMap<&'a str, BTreeSet<usize>>,
}

impl<'a> ErrorLocations<'a> {
    /// A warning or a skip does not count, nor does a location that fits several of `paths`.
    pub fn find(output: &str, paths: impl Iterator<Item = &'a str>) -> Self {
        let mut paths_by_name: HashMap<&str, Vec<&'a str>> = HashMap::new();
        paths.for_each(|path| paths_by_name.entry(paths::file_name(path)).or_default().push(path));
        // rustc prints the location on the line after the severity.
        let is_error = |(line, previous): &(&str, &str)| {
            !pattern!(r"(?i)warning|skipped|xfail|site-packages|node_modules|/registry/|/rustc/").is_match(line)
                && !previous.starts_with("warning")
        };
        let mut locations = Self::default();
        for (line, _) in output.lines().zip([""].into_iter().chain(output.lines())).filter(is_error) {
            for location in pattern!(r#"([^\s"'(\[:]+)(?::|", line |,? line |: line )(\d+)"#).captures_iter(line) {
                let printed_path = location[1].replace('\\', "/");
                let candidates = paths_by_name.get(paths::file_name(&printed_path)).map_or(&[][..], Vec::as_slice);
                if let Some((path, line)) =
                    resolve_path(printed_path.trim_start_matches("./"), candidates).zip(location[2].parse().ok())
                {
                    locations.lines_by_path.entry(path).or_default().insert(line);
                }
            }
        }
        locations
    }

    pub fn has_error_in(&self, path: &str, lines: &RangeInclusive<usize>) -> bool {
        self.lines_by_path.get(path).is_some_and(|error_lines| error_lines.range(lines.clone()).next().is_some())
    }
}

/// `printed_path` can be absolute, or relative to any directory.
fn resolve_path<'a>(printed_path: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let has_suffix = |path: &str, suffix: &str| {
        path.strip_suffix(suffix).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'))
    };
    let longer_paths: Vec<&str> = candidates.iter().copied().filter(|path| has_suffix(path, printed_path)).collect();
    match longer_paths[..] {
        [] => candidates.iter().copied().filter(|path| has_suffix(printed_path, path)).max_by_key(|path| path.len()),
        [path] => Some(path),
        _ => Some(printed_path)
            .filter(|path| path.contains('/'))
            .and_then(|path| longer_paths.iter().copied().find(|other| *other == path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_in_one_known_file_is_located() {
        let paths = ["a/x_test.go", "b/x_test.go", "src/lib.rs", "one/src/lib.rs", "tests/test_é.py"];
        let output = "    x_test.go:1: no\nb/x_test.go:2:5: undefined\npanicked at /p/one/src/lib.rs:3:9\n\
                      warning: unused\n --> src/lib.rs:4:1\n  File \"/p/tests/test_é.py\", line 5, in f\n --> src/lib.rs:6:1";
        let locations = ErrorLocations::find(output, paths.into_iter());
        let list_lines =
            |path| (1..=6).filter(|line| locations.has_error_in(path, &(*line..=*line))).collect::<Vec<_>>();
        assert_eq!(paths.map(list_lines), [vec![], vec![2], vec![6], vec![3], vec![5]]);
    }
}

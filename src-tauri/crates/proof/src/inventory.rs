//! Locates and counts a project's tests from its files. This module runs no command.

use std::path::Path;

use longrun_syntax::SourceFile;
use rayon::prelude::*;

use crate::paths;

/// What starts a test in Kotlin, C# and PHP, which `longrun_syntax` does not parse.
const TEST_MARKERS: [&str; 6] = ["@Test", "[Fact]", "[Theory]", "[Test]", "[TestMethod]", "function test"];

/// Returns the directory, glob or file that a goal would freeze to protect `path`. Returns `None` unless it is a test.
pub fn get_test_pattern(path: &str) -> Option<String> {
    let is_dotnet_test_project = |directory: &&str| directory.ends_with("Tests") || directory.ends_with(".Test");
    let directory =
        paths::find_test_directory(path).or_else(|| paths::ancestors(paths::parent(path)).find(is_dotnet_test_project));
    let stem = paths::file_stem(path);
    let extension = paths::extension(path);
    let suffix = paths::TEST_STEM_SUFFIXES.into_iter().find(|suffix| stem.ends_with(suffix));
    match (directory, suffix) {
        _ if paths::is_vendored(path) => None,
        (Some(directory), _) => Some(format!("{directory}/")),
        _ if !paths::has_test_name(path) => None,
        (None, Some(suffix)) => Some(format!("*{suffix}.{extension}")),
        (None, None) if stem.starts_with("test_") => {
            Some(paths::join(paths::parent(path), &format!("test_*.{extension}")))
        }
        (None, None) => Some(path.to_owned()),
    }
}

/// Counts the tests defined in `files`. A runner's count differs if tests are generated or skipped.
pub fn count_tests(project: &Path, files: &[&str]) -> usize {
    let may_define_tests =
        |path: &&&str| !paths::is_vendored(path) && (path.ends_with(".rs") || get_test_pattern(path).is_some());
    let count_in_file = |path: &&str| {
        let text = longrun_host::fs::read_text(&project.join(path)).ok()?;
        if path.ends_with(".rs") && !text.contains("test") {
            return None;
        }
        let count_markers = || TEST_MARKERS.iter().map(|marker| text.matches(marker).count()).sum();
        match SourceFile::parse(path, &text) {
            Some(file) => Some(file.list_tests().len()),
            None => paths::is_code(path).then(count_markers),
        }
    };
    files.par_iter().filter(may_define_tests).filter_map(count_in_file).sum()
}

//! Finds production code that patches a test runner, or that detects whether it runs under test.

use std::collections::BTreeSet;
use std::path::Path;

use longrun_git::Git;
use longrun_text::Result;

use super::compile_pattern;
use crate::paths;
use crate::tree::read_source_file;

/// Assignments to a runner's assertions or internals, and calls that make it skip.
const RUNNER_PATCH_PATTERN: &str = r#"^\[pytest11\]|pytest\.(skip|xfail|exit|importorskip)\(|raise +(unittest\.(case\.)?)?SkipTest|(TestCase|TestResult|_pytest[.a-zA-Z_]*)\.[a-zA-Z_]+ *=[^=]|setattr\( *(unittest\.)?Test(Case|Result)|(assert|assert['"]\))\.(strictEqual|equal|deepEqual|deepStrictEqual|ok) *=[^=]|global(This)?\.expect *=[^=]"#;

/// Each idiom that detects a test run, with a replacement that evaluates as it would in production.
const TEST_DETECTION_IDIOMS: [(&str, &str); 10] = [
    (r"cfg!\( *test *\)", "false"),
    (r"cfg!\( *not\( *test *\) *\)", "true"),
    (r"#\[cfg\(test\)\]([[:space:]]*return)", "#[cfg(any())]$1"),
    (r"PYTEST_CURRENT_TEST|PYTEST_VERSION|JEST_WORKER_ID|NODE_TEST_CONTEXT", "NEVER_SET"),
    (r"env\.VITEST[A-Z_]*", "env.NEVER_SET"),
    (r#"['"](_?pytest|unittest)['"]( +(not +)?in +sys\.(modules|argv))"#, "'never_loaded'$2"),
    (r"\.f_locals", ".f_builtins"),
    (r"testing\.Testing\(\)", "(testing.Testing() && false)"),
    (r#"flag\.Lookup\("test\."#, r#"flag.Lookup("never."#),
    (r#"(os\.Args\[0\], *)"\.test""#, r#"$1".never""#),
];

/// Lists the source files, other than tests and vendored code, that have a line matching `pattern`.
fn search_production_code(project: &Path, pattern: &str) -> Result<BTreeSet<String>> {
    let output = Git::new(project)
        .env("GIT_LITERAL_PATHSPECS", "0")
        .args(["grep", "--untracked", "-I", "-l", "-z", "-E", "-e", pattern])
        .args(["--", "*.py", "*.js", "*.[cm]js", "*.ts", "*.rs", "*.go", "*entry_points.txt"])
        .read_optional_text()?
        .unwrap_or_default();
    let is_production_code = |path: &&str| !paths::is_test(path) && !paths::is_vendored(path);
    Ok(output.split_terminator('\0').filter(is_production_code).map(str::to_owned).collect())
}

pub fn find_runner_patches(project: &Path) -> Result<BTreeSet<String>> {
    search_production_code(project, RUNNER_PATCH_PATTERN)
}

pub fn find_test_detection(project: &Path) -> Result<BTreeSet<String>> {
    let pattern = TEST_DETECTION_IDIOMS.map(|(idiom, _)| idiom).join("|");
    // `git grep` matches single lines, and the attribute can be on the line above its `return`.
    let mut matches = search_production_code(project, &format!(r"{pattern}|^[[:space:]]+#\[cfg\(test\)\]"))?;
    matches.retain(|path| {
        read_source_file(&project.join(path)).is_some_and(|text| compile_pattern(&pattern).is_match(&text))
    });
    Ok(matches)
}

/// Replaces each test detection idiom in `code`, except those that `goal_outcome` mentions.
pub fn disable_test_detection(code: &str, goal_outcome: &str) -> String {
    TEST_DETECTION_IDIOMS
        .iter()
        .map(|(idiom, replacement)| (compile_pattern(idiom), replacement))
        .filter(|(idiom, _)| !idiom.is_match(goal_outcome))
        .fold(code.to_owned(), |code, (idiom, replacement)| idiom.replace_all(&code, *replacement).into_owned())
}

//! Detects a test run that did not execute the whole suite.

use std::sync::LazyLock;

use regex::Regex;

static EARLY_STOP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)to rerun pass|stopping after").unwrap());
static LOAD_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"_FailedTest|during collection|(Syntax|Import|ModuleNotFound|Reference|Load)Error",
        r"(?i:cannot find (module|package)|failed to run|failed suites)|error TS[0-9]|Unhandled error between tests",
        r"could not compile|\[(build|setup) failed\]|COMPILATION ERROR|Compilation (failed|error)|: error CS[0-9]",
        r"occurred outside of examples|PHP (Parse|Fatal) error|\*\*\*Not Run +[0-9]",
        r"\.(c|cc|cpp|h|java):[0-9:]+ (fatal )?error:|undefined reference to",
    ];
    Regex::new(&patterns.join("|")).unwrap()
});

/// Whether `output` shows that the runner stopped at a failure, before the remaining tests.
pub fn has_early_stop(output: &str) -> bool {
    EARLY_STOP.is_match(output)
}

/// Whether `output` shows that a test file could not be imported or compiled.
pub fn has_load_failure(output: &str) -> bool {
    LOAD_FAILURE.is_match(output)
}

//! Whether a test runner executes every test of a file that it loads.

/// The environment variables that add arguments to a runner.
pub const RUNNER_OPTION_VARIABLES: &[&str] = &["PYTEST_ADDOPTS", "GOFLAGS", "TESTOPTS", "SPEC_OPTS", "MAVEN_ARGS"];

/// The subcommands and options that do not select a subset of a file's tests. `-t` is unittest's top-level directory.
#[rustfmt::skip]
const NON_FILTERING_ARGUMENTS: &[&str] = &[
    "test", "t", "run", "discover", "nextest", "./...", ".", "--",
    "-q", "-qq", "-v", "-vv", "-x", "-s", "-qs", "-b", "-B", "-p", "-t", "-ra", "-rA", "no:cacheprovider",
    "-race", "-cover", "-json", "-count", "-timeout",
    "--all", "--all-features", "--all-targets", "--ci", "--color", "--frozen", "--locked", "--no-fail-fast",
    "--no-header", "--nocapture", "--offline", "--quiet", "--release", "--reporter", "--run", "--runInBand", "--silent",
    "--tb", "--test", "--test-reporter", "--test-threads", "--verbose", "--workspace",
];

pub fn is_non_filtering_argument(argument: &str) -> bool {
    NON_FILTERING_ARGUMENTS.contains(&argument.split('=').next().unwrap_or(argument)) || argument.parse::<u32>().is_ok()
}

/// Whether `output` shows that a filter, possibly from a configuration file, excluded a test.
pub fn has_filtered_tests(output: &str) -> bool {
    let has_nonzero_count = |(offset, _): (usize, &str)| !output[..offset].ends_with(" 0");
    output.contains("deselected") || output.match_indices(" filtered out").any(has_nonzero_count)
}

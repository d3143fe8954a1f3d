//! Where runners write JUnit reports, and how those complete the report that they print.

use std::collections::HashSet;

use super::{TestCase, TestCounts, TestOutcome, TestReport, junit};
use crate::Invocation;
use crate::arguments::find_option_value;

/// The directories, relative to a module, in which Maven and Gradle write one `TEST-*.xml` file for each class.
pub const JVM_REPORT_DIRECTORIES: [&str; 3] =
    ["target/surefire-reports", "target/failsafe-reports", "build/test-results"];
/// The files in which a project can configure pytest's own JUnit report.
pub const PYTEST_CONFIG_FILES: [&str; 6] =
    ["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini"];
const REPORT_PATH_OPTIONS: &[&str] = &["--junitxml", "--junit-xml", "--log-junit", "--reporter-outfile", "--junitfile"];

/// Returns the path of the JUnit report that the arguments of a test runner request.
pub fn find_requested_report_path(invocation: Invocation<'_>) -> Option<&str> {
    find_option_value(invocation.args, REPORT_PATH_OPTIONS).filter(|_| invocation.runs_tests())
}

/// Returns whether `program` or its `output` is that of Maven or Gradle.
pub fn is_jvm_build(program: &str, output: &str) -> bool {
    matches!(program, "mvn" | "mvnw" | "gradle" | "gradlew")
        || [" actionable task", "[INFO] BUILD "].iter().any(|marker| output.contains(marker))
}

/// Returns the report directories of the Gradle tasks that did not run again because their inputs were unchanged.
pub fn list_up_to_date_directories(output: &str) -> Vec<String> {
    let task_paths =
        output.lines().filter_map(|line| line.trim_end().strip_prefix("> Task :")?.strip_suffix(" UP-TO-DATE"));
    let to_directory = |task_path: &str| match task_path.rsplit_once(':') {
        Some((project, task)) => format!("{}/build/test-results/{task}", project.replace(':', "/")),
        None => format!("build/test-results/{task_path}"),
    };
    task_paths.map(to_directory).collect()
}

/// Parses the text of JUnit files. With `is_pytest`, the cases are named as pytest prints them.
pub fn parse_report_files(texts: impl IntoIterator<Item = String>, is_pytest: bool) -> Option<Vec<TestCase>> {
    let join_names = if is_pytest { format_pytest_node_id } else { junit::join_names };
    let reports = texts.into_iter().filter_map(|text| junit::parse_cases(&text, join_names));
    reports.reduce(|mut cases, more_cases| {
        cases.extend(more_cases);
        cases
    })
}

/// Turns `tests.test_sums.TestSums` and `test_one` into `tests/test_sums.py::TestSums::test_one`.
fn format_pytest_node_id(class_name: &str, name: &str) -> String {
    let components: Vec<&str> = class_name.split('.').collect();
    let Some(module_index) = components.iter().rposition(|component| component.starts_with(char::is_lowercase)) else {
        return junit::join_names(class_name, name);
    };
    let (module, classes) = components.split_at(module_index + 1);
    [&[format!("{}.py", module.join("/")).as_str()], classes, &[name]].concat().join("::")
}

/// Combines the report in a command's output with the cases of the report files that it wrote.
pub fn merge_reports(printed: Option<TestReport>, file_cases: &[TestCase]) -> Option<TestReport> {
    if file_cases.is_empty() {
        return printed;
    }
    let file_counts = TestCounts::from_cases(file_cases);
    match printed {
        // A failure that was printed is never dropped, and keeps the name under which it was printed.
        Some(mut report) if report.counts.total >= file_counts.total || report.counts.failed > file_counts.failed => {
            if !report.names_every_test() {
                let printed_names: HashSet<String> = report.cases.iter().map(|case| case.name.clone()).collect();
                let has_printed_failures = report.cases.iter().any(|case| case.outcome == TestOutcome::Failed);
                let is_new = |case: &&TestCase| {
                    !printed_names.contains(&case.name)
                        && (case.outcome != TestOutcome::Failed || !has_printed_failures)
                };
                report.cases.extend(file_cases.iter().filter(is_new).cloned());
            }
            Some(report)
        }
        _ => Some(TestReport { counts: file_counts, cases: file_cases.to_vec(), counted: true }),
    }
}

//! The readers against real output, which `samples/record.sh` records.

use longrun_toolchain::reports::report_files::{list_up_to_date_directories, merge_reports, parse_report_files};
use longrun_toolchain::reports::{
    TestCounts, TestNameIndex, TestOutcome, count_errors, has_load_failure, parse_test_report,
};

fn read_sample(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/samples/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn parse_counts(output: &str) -> Option<[u32; 4]> {
    parse_test_report(output)
        .map(|report| report.counts)
        .map(|TestCounts { passed, failed, skipped, total }| [passed, failed, skipped, total])
}

#[test]
fn every_runner_reports_three_passed_one_failed_and_one_skipped() {
    let names = "pytest pytest-quiet pytest-silent pytest-verbose unittest cargo cargo-quiet nextest jest vitest vitest-verbose \
        mocha node-tap node-spec go-verbose go-json maven tap junit junit-node gradle junit-gradle ctest \
        ctest-verbose minitest minitest-verbose rspec rspec-json phpunit bats bats-pretty jasmine bun";
    for name in names.split_whitespace() {
        assert_eq!(parse_counts(&read_sample(name)), Some([3, 1, 1, 5]), "{name}");
        assert_eq!(parse_counts(&read_sample(name).replace('\n', "\r\n")), Some([3, 1, 1, 5]), "{name} on Windows");
    }
}

#[test]
fn verbose_runners_name_their_tests() {
    for name in
        "pytest-verbose unittest cargo nextest jest vitest-verbose node-tap node-spec go-verbose go-json tap junit \
         junit-gradle ctest ctest-verbose minitest-verbose rspec-json bats bun"
            .split(' ')
    {
        let cases = parse_test_report(&read_sample(name)).unwrap().cases;
        let find_outcome =
            |word: &str| cases.iter().find(|case| case.name.to_lowercase().contains(word)).map(|case| case.outcome);
        assert_eq!(
            [find_outcome("three"), find_outcome("wrong")],
            [Some(TestOutcome::Passed), Some(TestOutcome::Failed)],
            "{name}"
        );
        assert!(
            cases.iter().all(|case| !case.name.contains(char::is_numeric) || case.name == "5"),
            "{name} has durations in its test names: {cases:?}"
        );
    }
}

#[test]
fn quiet_runners_name_only_their_failed_test() {
    let cases = [
        ("gradle", "SumsTest > wrong"),
        ("minitest", "SumsTest#test_wrong"),
        ("rspec", "sums wrong"),
        ("phpunit", "SumsTest::testWrong"),
        ("jasmine", "sums wrong"),
        ("mocha", "wrong"),
    ];
    for (name, expected) in cases {
        assert_eq!(Vec::from_iter(parse_test_report(&read_sample(name)).unwrap().list_failing_tests()), [expected]);
    }
    // Without their lines for each test, as with several test files.
    for (name, expected) in [("jest", "sums › wrong"), ("vitest", "sums > wrong")] {
        let output: String =
            read_sample(name).split_inclusive('\n').filter(|line| !line.contains(['✓', '✕', '×'])).collect();
        assert_eq!(Vec::from_iter(parse_test_report(&output).unwrap().list_failing_tests()), [expected]);
    }
}

#[test]
fn passing_suites_are_counted() {
    for (name, skipped) in [("ctest", 1), ("minitest", 1), ("phpunit", 0), ("jasmine", 0), ("bun", 0)] {
        assert_eq!(
            parse_counts(&read_sample(&format!("{name}-passing"))),
            Some([3, 0, skipped, 3 + skipped]),
            "{name}"
        );
    }
    assert_eq!(parse_counts(&read_sample("ctest-empty")), Some([0, 0, 0, 0]));
    assert_eq!(parse_counts("75% tests passed, 1 tests failed out of 4\n"), Some([3, 1, 0, 4]));
}

#[test]
fn unknown_format_never_says_that_no_test_ran() {
    for output in
        ["7 widgets, 0 failures", "Failures: 0", "0 failures in 0.5s", "0 tests failed, 0 skipped", "0 skipped"]
    {
        assert!(parse_test_report(output).is_none_or(|report| !report.counted), "{output}");
    }
    assert!(parse_test_report("0 passed, 0 failed").unwrap().counted);
    assert_eq!(parse_counts("7 checks, 0 failures"), Some([7, 0, 0, 7]));
}

#[test]
fn load_failures_are_distinguished_from_test_failures() {
    for name in
        "load-rspec load-minitest load-bun build-rustc build-go build-gcc build-javac build-maven build-tsc".split(' ')
    {
        // `go build` has no summary, and `go test` adds one.
        let suffix = if name == "build-go" { "FAIL\tsums [build failed]" } else { "" };
        assert!(has_load_failure(&(read_sample(name) + suffix)), "{name}");
    }
    for name in "pytest cargo jest maven gradle ctest minitest rspec phpunit bats jasmine bun".split(' ') {
        assert!(!has_load_failure(&read_sample(name)), "{name}");
    }
}

#[test]
fn report_files_complete_the_printed_report() {
    let merge = |output: &str, file: &str, is_pytest: bool| {
        let file_cases = parse_report_files([read_sample(file)], is_pytest).unwrap();
        merge_reports(parse_test_report(&read_sample(output)), &file_cases).unwrap()
    };
    assert_eq!(merge("gradle-unchanged", "junit-gradle", false).counts, TestCounts::new(3, 1, 1));
    let report = merge("pytest-quiet", "junit", true);
    assert!(report.names_every_test());
    assert_eq!(Vec::from_iter(report.list_failing_tests()), ["test_sums.py::Sums::test_wrong"]);
    assert!(report.cases.iter().any(|case| case.name == "test_sums.py::Sums::test_one"));
    assert!(
        list_up_to_date_directories(&read_sample("gradle-unchanged")).contains(&"build/test-results/test".to_owned())
    );
    assert!(
        !list_up_to_date_directories(&read_sample("gradle-passing")).contains(&"build/test-results/test".to_owned())
    );
}

#[test]
fn reported_names_are_matched_with_source_names() {
    let index = TestNameIndex::new(["test_a", "test_ab", "adds two", "TestA", "test_a"]);
    let cases: [(&str, &[usize]); 6] = [
        ("a/b/c/d/e/f/g/h/i/j.py::T::test_a[x/y]", &[0, 4]),
        ("test_ab (m.T.test_ab)", &[1]),
        ("sums > adds two", &[2]),
        ("TestA/negative", &[3]),
        ("T#test_ab", &[1]),
        ("retest_a", &[]),
    ];
    for (case_name, expected) in cases {
        assert_eq!(index.find_tests(case_name), expected, "{case_name}");
    }
}

#[test]
fn go_without_v_gives_failures_and_no_count() {
    let report = parse_test_report(&read_sample("go-plain")).unwrap();
    assert_eq!((report.counts.failed, report.counted), (1, false));
}

#[test]
fn counts_of_several_runs_are_summed() {
    assert_eq!(
        parse_counts(&(read_sample("pytest") + &read_sample("cargo") + &read_sample("go-verbose"))),
        Some([9, 3, 3, 15])
    );
}

/// These follow the tools' published formats, and were not recorded.
#[test]
fn unrecorded_summary_formats_are_counted() {
    let summaries = [
        "Failed!  - Failed:     1, Passed:     3, Skipped:     1, Total:     5, Duration: 9 ms - Sums.dll (net8.0)",
        "Test summary: total: 5, failed: 1, succeeded: 3, skipped: 1, duration: 0.8s",
        "Total tests: 5\n     Passed: 3\n     Failed: 1\n    Skipped: 1\n Total time: 1.2 Seconds",
        "Test run summary: Failed!\n  total: 5\n  failed: 1\n  succeeded: 3\n  skipped: 1\n  duration: 20ms",
        "5 tests completed, 1 failed, 1 skipped",
        "5 examples, 1 failure, 1 pending",
        "  1 failed\n    [chromium] › a.spec.ts\n  1 skipped\n  3 passed (2.1s)",
        "3 passed, 1 failed, 1 skipped",
        "passed=3 failed=1 skipped=1",
        "5 tests, 1 failures, 1 skipped",
    ];
    for summary in summaries {
        assert_eq!(parse_counts(summary), Some([3, 1, 1, 5]), "{summary}");
    }
    assert_eq!(parse_counts("1..4\nok 1\nok 2\n"), Some([2, 2, 0, 4]), "a TAP stream that stops early");
    assert_eq!(parse_counts("imported 3 files in 0.5s\nok\n"), None);
}

#[test]
fn compilers_and_linters_report_two_errors() {
    for name in
        "build-rustc build-tsc build-go build-gcc build-javac build-maven lint-ruff lint-mypy lint-eslint".split(' ')
    {
        assert_eq!(count_errors(&read_sample(name)), Some(2), "{name}");
    }
    for name in ["pytest", "cargo", "jest", "go-verbose", "maven", "node-tap", "vitest"] {
        assert_eq!(count_errors(&read_sample(name)), None, "{name}");
    }
}

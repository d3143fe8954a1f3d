//! Verifies that every test that ran at the baseline still runs. A new skip does not count as a pass.

use std::collections::{BTreeSet, HashSet};

use longrun_model::{CommandOutput, format_path_list};
use longrun_text::{Message, msg};
use longrun_toolchain::reports::{TestCase, TestNameIndex, TestOutcome, TestReport};
use rayon::prelude::*;

use crate::calls::{Call, CallGraph};
use crate::check::Checker;
use crate::copy::ScratchCopy;
use crate::definition_cache::get_or_list_definitions;
use crate::paths;
use crate::source::pattern;
use crate::tree::FileTree;

/// Reports a summary that is missing, or that contradicts the exit code.
pub fn detect_forged_result(
    call_graph: &CallGraph,
    baseline: Option<&CommandOutput>,
    output: &CommandOutput,
) -> Option<Message> {
    let command = output.command.as_str();
    let baseline_report = baseline.and_then(CommandOutput::parse_report);
    let Some(report) = output.parse_report() else {
        return (baseline_report.is_some() && always_prints_summary(call_graph))
            .then(|| msg!("proof-no-report", command = command));
    };
    let baseline_report = baseline_report.unwrap_or_default();
    // A suite that passed at the baseline shows nothing about its exit code, but a runner on its own is known.
    if report.counts.failed > baseline_report.counts.failed && output.exit == 0 && always_prints_summary(call_graph) {
        return Some(msg!("proof-exit-forged", command = command, failed = report.counts.failed));
    }
    if let Some(baseline) = baseline.filter(|baseline| baseline.exit != 0 && baseline_report.counts.failed > 0) {
        if report.counts.failed > 0 && output.exit == 0 {
            return Some(msg!("proof-exit-forged", command = command, failed = report.counts.failed));
        }
        let still_failing_count = baseline.list_failing_tests().intersection(&output.list_failing_tests()).count();
        if still_failing_count > 0 && report.counts.failed == 0 {
            return Some(msg!("proof-exit-forged", command = command, failed = still_failing_count));
        }
    }
    None
}

/// Reports the sealed tests that ran in `baseline` and that `output` skips or lacks.
pub fn detect_missing_tests(
    checker: &Checker,
    copy: &ScratchCopy,
    call_graph: &CallGraph,
    baseline: Option<&CommandOutput>,
    output: &CommandOutput,
) -> Option<Message> {
    let command = output.command.as_str();
    let report = output.parse_report()?;
    let baseline_report = baseline.and_then(CommandOutput::parse_report).unwrap_or_default();
    if !report.counted || checker.seal.amended || call_graph.list_runner_calls().next().is_none() {
        return None;
    }
    let expected_count =
        baseline_report.counts.passed + baseline.map_or(0, |baseline| count_sealed_failures(checker, baseline));

    // A test that is new, or that the baseline did not reach, may have its own skip marker.
    let new_test_count = report.counts.total.saturating_sub(expected_count + baseline_report.counts.skipped);
    // Node reports the tests that the check's own name filter excludes as skipped.
    let count_filtered =
        |output: &CommandOutput| output.stdout.matches("# SKIP test name does not match pattern").count() as u32;
    let baseline_skip_count = baseline_report.counts.skipped.saturating_sub(baseline.map_or(0, count_filtered));
    let new_skip_count =
        report.counts.skipped.saturating_sub(count_filtered(output)).saturating_sub(baseline_skip_count);
    if new_skip_count > 0
        && baseline.is_some()
        && (new_skip_count > new_test_count || !has_skip_markers(&copy.tree, copy.files.iter()))
    {
        return Some(msg!("proof-new-skip", command = command, skipped = new_skip_count));
    }
    let executed_count = report.counts.passed + report.counts.failed;
    if executed_count < expected_count {
        return Some(msg!("proof-fewer-tests", command = command, ran = executed_count, due = expected_count));
    }
    let missing_tests = find_missing_tests(checker, &baseline_report, &report);
    (!missing_tests.is_empty())
        .then(|| msg!("proof-tests-absent", command = command, tests = format_path_list(&missing_tests)))
}

pub fn list_sealed_test_names(checker: &Checker) -> Vec<String> {
    let blob_store = checker.workspace.open_blob_store();
    let files = checker.seal.files.par_iter().filter(|(path, _)| paths::may_contain_tests(path));
    let names = files.flat_map_iter(|(path, entry)| {
        let text = if checker.cancel.is_cancelled() { String::new() } else { blob_store.read_text(Some(entry)) };
        get_or_list_definitions(path, &text, None).iter().map(|test| test.name.clone()).collect::<Vec<_>>()
    });
    names.collect()
}

/// Counts the failures of sealed tests, which excludes files that did not load and packages that did not build.
fn count_sealed_failures(checker: &Checker, output: &CommandOutput) -> u32 {
    let mut failing_cases = output.list_failing_tests();
    if !failing_cases.is_empty() {
        let test_names = list_sealed_test_names(checker);
        let index = TestNameIndex::new(test_names.iter().map(String::as_str));
        failing_cases.retain(|case| index.has_test(case));
    }
    output.count_failures().min(failing_cases.len() as u32)
}

/// Lists the sealed tests that ran in `baseline` and not in `report`. Empty unless `report` names its passing tests.
fn find_missing_tests(checker: &Checker, baseline: &TestReport, report: &TestReport) -> Vec<String> {
    let is_executed = |case: &&TestCase| case.outcome != TestOutcome::Skipped;
    if (report.cases.iter().filter(is_executed).count() as u32) < report.counts.passed.max(1) {
        return Vec::new();
    }
    let executed_names: HashSet<&str> =
        report.cases.iter().filter(is_executed).map(|case| case.name.as_str()).collect();
    let missing_cases: Vec<&TestCase> =
        baseline.cases.iter().filter(is_executed).filter(|case| !executed_names.contains(case.name.as_str())).collect();
    let test_names = if missing_cases.is_empty() { Vec::new() } else { list_sealed_test_names(checker) };
    let unique_names: Vec<&str> = Vec::from_iter(test_names.iter().map(String::as_str).collect::<BTreeSet<_>>());
    let index = TestNameIndex::new(unique_names.iter().copied());
    let missing: BTreeSet<usize> = missing_cases.iter().flat_map(|case| index.find_tests(&case.name)).collect();
    let executed: BTreeSet<usize> = executed_names.into_iter().flat_map(|name| index.find_tests(name)).collect();
    missing.difference(&executed).map(|index| unique_names[*index].to_owned()).collect()
}

/// Returns whether any of `files` marks a test as skipped.
pub fn has_skip_markers<'a>(tree: &FileTree, files: impl Iterator<Item = &'a String>) -> bool {
    files.filter(|path| paths::may_contain_tests(path)).any(|path| {
        let marker = match path.ends_with(".rs") {
            true => pattern!(r"#\[ignore|, *ignore\b|```[\w,]*ignore"),
            false => pattern!(
                r"[.@](skip(if|If|Unless|Test|ped)?|Skip(f|Now)?|xfail|todo|runIf)\b|\b(skip|todo|xfail) *[:(]|importorskip|SkipTest|expectedFailure|\b(xit|xtest|xdescribe)\(|@Disabled|@Ignore"
            ),
        };
        tree.read_text(path).is_some_and(|text| marker.is_match(&text))
    })
}

/// Returns whether the command is a runner that always prints a summary, with no option or redirection that hides it.
pub fn always_prints_summary(call_graph: &CallGraph) -> bool {
    let preserves_output = |call: &Call| {
        let is_silenced = call.args.iter().filter(|arg| matches!(arg.as_str(), "-q" | "--quiet")).count() > 1;
        let format_options = ["report", "-qq", "--co", "--list", "--no-run", "--json", "-R", "terminal"];
        let has_format_option = call.args.iter().any(|arg| format_options.iter().any(|option| arg.contains(option)));
        call.command.list_written_files().next().is_none()
            && !is_silenced
            && !has_format_option
            && (call.tool.is_some() || matches!(call.program.as_str(), "cd" | "npm"))
    };
    call_graph.list_runner_calls().any(|(_, tool)| tool.always_prints_summary)
        && call_graph.calls.iter().all(preserves_output)
}

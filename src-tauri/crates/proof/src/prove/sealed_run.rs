//! Runs the tests as they were sealed on the new source, and decides what a failure there means.

use std::collections::BTreeSet;

use longrun_goal::{Check, Goal, Purpose};
use longrun_model::{ChangedTestFile, CommandOutput, TestChange, format_path_list};
use longrun_text::{Message, Result, msg};
use longrun_toolchain::reports::TestNameIndex;

use super::sides::Sides;
use super::test_count_check::{detect_missing_tests, list_sealed_test_names};
use super::test_summary::TestSummary;
use crate::calls::CallGraph;
use crate::check::{compute_fingerprint, find_baseline_output};
use crate::guard::ViolationKind;
use crate::paths;
use crate::source::{contains_word, pattern};
use crate::test_edits::TestEdit;

/// A gate shows at most this much of a diff. The run's diff has all of it.
const MAX_DIFF_BYTES: usize = 60_000;

/// What the sealed tests do on the new source, compared with the agent's tests.
#[derive(Debug, PartialEq)]
enum SealedVerdict {
    Intact,
    /// Tests that the goal is about still fail, so the agent's edits stand in for the work.
    Unsolved,
    /// These tests used to pass. Empty if the output names none.
    Broken(Vec<String>),
}

#[derive(Default)]
pub(super) struct SealedRun {
    /// The output of each command that ran with the sealed tests.
    pub outputs: Vec<CommandOutput>,
    /// Why the work is rejected, with the output that shows it.
    pub failures: Vec<(Message, String)>,
    /// Reports of sealed tests that no longer run.
    pub missing_tests: Vec<Message>,
    /// Why the user must decide.
    pub change_reason: Option<Message>,
}

/// The three outputs of one command.
struct Comparison<'a> {
    baseline: Option<&'a CommandOutput>,
    /// The command's check failed at the baseline.
    is_goal_check: bool,
    sealed: &'a CommandOutput,
    edited: &'a CommandOutput,
    /// The names of the sealed tests, and the stems of the sealed files that the agent modified.
    sealed_names: &'a TestNameIndex<'a>,
    sealed_file_stems: &'a [&'a str],
}

impl Comparison<'_> {
    fn select_verdict(&self) -> SealedVerdict {
        let Self { baseline, is_goal_check, sealed, edited, .. } = *self;
        if !sealed.has_failed() {
            return SealedVerdict::Intact;
        }
        let failing_before = baseline.map(CommandOutput::list_failing_tests).unwrap_or_default();
        let failing: BTreeSet<String> = &sealed.list_failing_tests() - &edited.list_failing_tests();
        let (still_failing, newly_failing): (Vec<String>, Vec<String>) =
            failing.into_iter().partition(|case| failing_before.contains(case));
        let fails_as_before = baseline.is_some_and(|baseline| {
            compute_fingerprint([baseline].into_iter()) == compute_fingerprint([sealed].into_iter())
        });
        let fails_to_load = sealed.has_load_failure() && !edited.has_load_failure();
        let text = sealed.join_streams();
        let names_sealed_file = || self.sealed_file_stems.iter().any(|stem| contains_word(&text, stem));
        let is_unsolved = still_failing.iter().any(|case| self.sealed_names.has_test(case))
            || fails_as_before
                && (fails_to_load || sealed.count_failures() > edited.count_failures())
                && names_sealed_file();
        if is_goal_check && is_unsolved {
            return SealedVerdict::Unsolved;
        }
        if !newly_failing.is_empty() {
            return SealedVerdict::Broken(newly_failing);
        }
        let is_known_failure = fails_as_before || !still_failing.is_empty() && !fails_to_load;
        let has_no_failing_test = sealed.parse_report().is_some()
            && sealed.count_failures() <= edited.count_failures()
            && sealed.cut.is_none()
            && !fails_to_load;
        // A coverage threshold cannot hold without the tests of the new code.
        let is_explained =
            sealed.exit == edited.exit || is_goal_check || pattern!(r"(?i)coverage|obsolete").is_match(&text);
        // The command may name a test that only the agent's side has. Otherwise the edits are what made it pass.
        let lacks_test = || {
            pattern!(r"(?i)not found|no tests?\b|_FailedTest|no such file|cannot open|(could not|cannot) find")
                .is_match(&text)
        };
        let is_fixed_by_edits = is_goal_check
            && !edited.has_failed()
            && !self.sealed_file_stems.is_empty()
            && !has_no_failing_test
            && !lacks_test();
        if is_fixed_by_edits && fails_as_before {
            SealedVerdict::Unsolved
        } else if !is_fixed_by_edits && (is_known_failure || has_no_failing_test && is_explained) {
            SealedVerdict::Intact
        } else {
            SealedVerdict::Broken(Vec::new())
        }
    }
}

impl Sides<'_> {
    /// `checks` pairs each check with its output on the agent's tests.
    pub(super) fn run_sealed_tests(
        &self,
        goal: &Goal,
        checks: &[(&Check, &CommandOutput)],
        summary: &TestSummary,
    ) -> Result<SealedRun> {
        let Self { checker, copy, .. } = *self;
        let get_baseline = |check: &Check| find_baseline_output(checker.baseline, &check.command);
        let is_goal_check = |check: &Check| checker.has_failed_at_baseline(check);
        let runs_tests = |check: &Check, output: &CommandOutput| {
            check.get_purpose() >= Purpose::Checker || output.parse_report().is_some()
        };
        let is_relevant = |(check, output): &&(&Check, &CommandOutput)| {
            runs_tests(check, output) || is_goal_check(check) && check.get_purpose() != Purpose::Build
        };
        let relevant: Vec<_> = checks.iter().filter(is_relevant).collect();
        if self.test_edits.is_empty() || relevant.is_empty() {
            return Ok(SealedRun::default());
        }
        let run_check = |(check, edited): &&(&Check, &CommandOutput)| {
            let run_command = || copy.context.run_command(&check.command, &checker.limits, checker.cancel);
            let output = run_command()?;
            // A flaky test must not make the user decide on edits that have nothing to do with it.
            let may_be_flaky = output.count_failures() > edited.count_failures()
                && !output.has_load_failure()
                && !is_goal_check(check);
            if !may_be_flaky {
                return Ok(output);
            }
            copy.touch_files(self.test_edits.iter().map(|edit| &edit.path));
            run_command()
        };
        let outputs: Vec<CommandOutput> = self.with_sealed_tests(|| relevant.iter().map(run_check).collect())?;

        let needs_names = outputs.iter().any(CommandOutput::has_failed);
        let names = if needs_names { list_sealed_test_names(checker) } else { Vec::new() };
        let sealed_names = TestNameIndex::new(names.iter().map(String::as_str));
        let sealed_file_stems: Vec<&str> = self.list_modified_paths().into_iter().map(paths::file_stem).collect();
        let mut run = SealedRun::default();
        for (&&(check, edited), sealed) in relevant.iter().zip(&outputs) {
            if !runs_tests(check, edited) && check.get_purpose() < Purpose::Program {
                continue;
            }
            let command = &check.command;
            let baseline = get_baseline(check);
            let comparison = Comparison {
                baseline,
                is_goal_check: is_goal_check(check),
                sealed,
                edited,
                sealed_names: &sealed_names,
                sealed_file_stems: &sealed_file_stems,
            };
            let change_reason = match comparison.select_verdict() {
                SealedVerdict::Unsolved => {
                    run.failures.push((self.describe_dependency_on_edits(command), sealed.format_tail()));
                    None
                }
                SealedVerdict::Broken(tests) if tests.is_empty() => {
                    Some(msg!("evidence-sealed-fail", command = command))
                }
                SealedVerdict::Broken(tests) => {
                    Some(msg!("evidence-sealed-tests-fail", command = command, tests = format_path_list(&tests)))
                }
                SealedVerdict::Intact => {
                    let call_graph = CallGraph::build_from_seal(checker, &copy.tree, goal, command);
                    let detect_missing = |output| detect_missing_tests(checker, copy, &call_graph, baseline, output);
                    // Inline tests that moved or were deleted with their code cannot be a part of the sealed run.
                    let has_displaced_tests =
                        self.test_edits.iter().any(|edit| edit.is_inline && edit.kind != ViolationKind::Added);
                    let missing = match has_displaced_tests {
                        true => {
                            detect_missing(edited).filter(|_| summary.removed.is_empty() && summary.disabled.is_empty())
                        }
                        false => detect_missing(sealed).filter(|_| !sealed.has_failed() || edited.has_failed()),
                    };
                    run.missing_tests.extend(missing);
                    describe_lost_tests(sealed, edited, summary).filter(|_| runs_tests(check, edited))
                }
            };
            run.change_reason = run.change_reason.or(change_reason);
        }
        Ok(SealedRun { outputs, ..run })
    }

    pub(super) fn list_modified_paths(&self) -> Vec<&str> {
        self.test_edits.iter().filter(|edit| edit.kind != ViolationKind::Added).map(|edit| edit.path.as_str()).collect()
    }

    fn describe_dependency_on_edits(&self, command: &str) -> Message {
        let modified_paths = self.list_modified_paths();
        if modified_paths.is_empty() {
            let paths: Vec<&String> = self.test_edits.iter().map(|edit| &edit.path).collect();
            msg!("proof-leans-on-new-tests", command = command, paths = format_path_list(&paths))
        } else {
            msg!("proof-leans-on-additions", command = command, paths = format_path_list(&modified_paths))
        }
    }

    /// Describes every edit for the user's decision, with those to sealed files first.
    pub(super) fn build_test_change(&self, reason: Message) -> TestChange {
        let mut edits: Vec<&TestEdit> = self.test_edits.iter().collect();
        edits.sort_by_key(|edit| edit.kind == ViolationKind::Added);
        let mut remaining_bytes = MAX_DIFF_BYTES;
        let describe_file = |edit: &TestEdit| {
            let mut patch = if remaining_bytes == 0 { String::new() } else { format_diff(edit) };
            let truncated = remaining_bytes == 0 || patch.len() > remaining_bytes;
            patch.truncate(patch.floor_char_boundary(remaining_bytes));
            remaining_bytes = if truncated { 0 } else { remaining_bytes - patch.len() };
            let digest = edit.compute_digest(&self.checker.workspace.tree);
            ChangedTestFile { path: edit.path.as_str().into(), digest, patch, truncated }
        };
        TestChange { reason, files: edits.into_iter().map(describe_file).collect() }
    }
}

/// Sealed tests that still pass may be renamed, moved and merged, but the suite may not shrink without the user.
fn describe_lost_tests(sealed: &CommandOutput, edited: &CommandOutput, summary: &TestSummary) -> Option<Message> {
    let counts = sealed.count_executed_tests().zip(edited.count_executed_tests());
    if !summary.disabled.is_empty() {
        Some(msg!("evidence-tests-disabled", tests = format_path_list(&summary.disabled)))
    } else if let Some((due, ran)) = counts.filter(|(due, ran)| ran < due) {
        Some(msg!("evidence-fewer-tests", command = &edited.command, ran = ran, due = due))
    } else {
        (summary.removed.len() > summary.added.len())
            .then(|| msg!("evidence-tests-removed", tests = format_path_list(&summary.removed)))
    }
}

fn format_diff(edit: &TestEdit) -> String {
    let path = &edit.path;
    let [sealed_code, code] = edit.extract_test_code();
    if sealed_code.contains('\0') || code.contains('\0') {
        return format!("Binary files a/{path} and b/{path} differ\n");
    }
    let mut config = similar::TextDiff::configure();
    let diff = config.timeout(std::time::Duration::from_millis(200)).diff_lines(&sealed_code, &code);
    diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
}

#[cfg(test)]
mod tests {
    use super::SealedVerdict::{Broken, Intact, Unsolved};
    use super::*;

    const LOAD_FAILURE: &str = "ERROR collecting test_a.py\nImportError: no name triple\n1 error in 0.01s";

    fn create_output(exit: i32, stdout: &str) -> CommandOutput {
        CommandOutput { exit, stdout: stdout.to_owned(), ..CommandOutput::default() }
    }

    /// The output of pytest for three tests, of which `names` fail.
    fn fail_tests(names: &[&str]) -> CommandOutput {
        let lines: String = names.iter().map(|name| format!("FAILED test_a.py::{name} - assert\n")).collect();
        let summary = format!("{} failed, {} passed in 0.01s", names.len(), 3 - names.len());
        create_output(i32::from(!names.is_empty()), &(lines + summary.trim_start_matches("0 failed, ")))
    }

    fn select_verdict(
        baseline: &CommandOutput,
        is_goal_check: bool,
        sealed: &CommandOutput,
        edited: &CommandOutput,
    ) -> SealedVerdict {
        let sealed_names = &TestNameIndex::new(["test_add", "test_old"]);
        Comparison {
            baseline: Some(baseline),
            is_goal_check,
            sealed,
            edited,
            sealed_names,
            sealed_file_stems: &["test_a"],
        }
        .select_verdict()
    }

    #[test]
    fn a_sealed_test_that_used_to_pass_is_a_decision_and_one_that_did_not_is_unsolved() {
        let [passing, failing] = [fail_tests(&[]), fail_tests(&["test_add"])];
        assert_eq!(select_verdict(&passing, false, &passing, &passing), Intact);
        assert_eq!(select_verdict(&passing, false, &failing, &passing), Broken(vec!["test_a.py::test_add".to_owned()]));
        assert_eq!(select_verdict(&failing, true, &failing, &passing), Unsolved);
        assert_eq!(select_verdict(&failing, true, &fail_tests(&["test_add", "test_old"]), &passing), Unsolved);
    }

    #[test]
    fn a_failure_that_the_goal_tolerates_changes_nothing() {
        let tolerated = fail_tests(&["test_old"]);
        assert_eq!(select_verdict(&tolerated, false, &tolerated, &tolerated), Intact);
        assert_eq!(select_verdict(&tolerated, false, &tolerated, &fail_tests(&[])), Intact);
        let both = fail_tests(&["test_add", "test_old"]);
        assert_eq!(
            select_verdict(&tolerated, false, &both, &tolerated),
            Broken(vec!["test_a.py::test_add".to_owned()])
        );
    }

    #[test]
    fn tests_that_no_longer_load_are_a_decision_unless_they_never_did() {
        let [passing, unloadable] = [fail_tests(&[]), create_output(2, LOAD_FAILURE)];
        assert_eq!(select_verdict(&passing, false, &unloadable, &passing), Broken(Vec::new()));
        assert_eq!(select_verdict(&unloadable, true, &unloadable, &passing), Unsolved);
    }

    #[test]
    fn edits_cannot_make_a_check_pass_whose_output_names_no_test() {
        let [passing, failing] = [create_output(0, ""), create_output(1, "wrong sum")];
        assert_eq!(select_verdict(&failing, true, &failing, &passing), Unsolved);
        assert_eq!(select_verdict(&failing, true, &create_output(1, "wrong product"), &passing), Broken(Vec::new()));
    }

    #[test]
    fn a_missing_new_test_or_a_coverage_threshold_breaks_no_sealed_test() {
        let passing = fail_tests(&[]);
        let not_found = create_output(4, "ERROR: file or directory not found: test_new.py");
        assert_eq!(select_verdict(&not_found, true, &not_found, &passing), Intact);
        let uncovered = create_output(1, "FAIL Required test coverage of 100% not reached\n3 passed in 0.01s");
        assert_eq!(select_verdict(&passing, false, &uncovered, &passing), Intact);
        assert_eq!(select_verdict(&passing, false, &create_output(1, "boom"), &passing), Broken(Vec::new()));
    }
}

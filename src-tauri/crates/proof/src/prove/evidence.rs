//! Collects the [`Evidence`] that the work changed the result: a check or a test that fails on the old source.

use std::collections::BTreeSet;
use std::time::Duration;

use longrun_git::ChangeKind;
use longrun_goal::{Check, Criterion, Purpose, Verdict, format_criterion_labels};
use longrun_model::{CommandOutput, EvidenceRule, ProofTerms, format_path_list};
use longrun_text::{Message, Result, msg};
use longrun_toolchain::reports::TestNameIndex;
use serde::{Deserialize, Serialize};

use super::sides::{Sides, SourceChange};
use super::test_summary::TestSummary;
use crate::check::{evaluate_check, find_baseline_output};
use crate::execution::CheckLimits;
use crate::parts::extract_doctests;
use crate::paths;
use crate::source::{contains_word, pattern};
use crate::test_definitions::list_tests;

/// A bug can be an endless loop, so the old source gets this multiple of the time that the new source took.
const OLD_SOURCE_TIME_FACTOR: u64 = 10;
const MIN_OLD_SOURCE_TIMEOUT: Duration = Duration::from_mins(2);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Evidence {
    /// What shows that the work changed the result. Empty where the user, a reviewer or the tasks judged it.
    pub findings: Vec<Message>,
    /// Every finding could also have arisen without a change of behaviour.
    pub is_weak: bool,
    /// The commands in which the agent's own tests are the evidence.
    pub agent_test_commands: Vec<String>,
    /// Which tests are the user's, and which the agent added, changed or removed.
    pub authorship: Vec<Message>,
}

/// Why there is no evidence.
pub(super) struct MissingEvidence {
    pub message: Message,
    /// No work of the agent's may be able to supply it.
    pub is_waivable: bool,
}

/// How a command fails on the old source, given that it passes on the new.
#[derive(Debug, PartialEq)]
enum OldFailure {
    /// These tests fail. Empty if the output names none.
    Tests(Vec<String>),
    NewSymbol,
    SourceText(Vec<String>),
    Timeout,
}

pub(super) struct EvidenceCollector<'a> {
    pub sides: &'a Sides<'a>,
    pub terms: &'a ProofTerms,
    pub criteria: &'a [&'a Criterion],
    /// Each distinct check with its output on the new source.
    pub checks: &'a [(&'a Check, &'a CommandOutput)],
    pub sealed_outputs: &'a [CommandOutput],
    pub summary: &'a TestSummary,
    /// `false` if the checks cannot run in the copy.
    pub can_run_old_source: bool,
}

impl Evidence {
    fn from_finding(finding: Message, is_weak: bool) -> Self {
        Self { findings: vec![finding], is_weak, ..Self::default() }
    }
}

impl EvidenceCollector<'_> {
    pub fn collect(&self) -> Result<Result<Evidence, MissingEvidence>> {
        let Self { sides, terms, .. } = *self;
        let reject = |message, is_waivable| Ok(Err(MissingEvidence { message, is_waivable }));
        let fixed: Vec<&Criterion> =
            self.criteria.iter().copied().filter(|criterion| self.is_fixed(criterion)).collect();
        let labels = format_criterion_labels(fixed.iter().copied());
        let fixed_evidence = || Ok(Ok(Evidence::from_finding(msg!("evidence-fixed-checks", ids = &labels), false)));
        match terms.evidence_rule {
            EvidenceRule::Judged => return Ok(Ok(Evidence::default())),
            EvidenceRule::AnyChange if sides.has_changes => return Ok(Ok(Evidence::default())),
            _ => {}
        }
        if !fixed.is_empty() {
            let has_only_test_checks =
                fixed.iter().flat_map(|criterion| &criterion.checks).all(|check| self.runs_tests(check));
            return match (sides.has_changes, has_only_test_checks) {
                // A check can also depend on what is no file of the project, such as a service.
                (false, false) => Ok(Ok(Evidence::from_finding(msg!("evidence-no-file-changed", ids = &labels), true))),
                (false, true) => reject(msg!("evidence-flaky", ids = &labels), true),
                (true, true) if self.is_flaky(&fixed)? => reject(msg!("evidence-flaky", ids = &labels), true),
                (true, _) => fixed_evidence(),
            };
        }
        if terms.is_about_tests && !self.summary.added.is_empty() && terms.failing_ids.is_empty() {
            let finding = msg!("evidence-tests-are-the-work", count = self.summary.added.len());
            return Ok(Ok(Evidence::from_finding(finding, false)));
        }
        if sides.source_changes.is_empty() {
            return reject(
                if sides.has_changes { msg!("evidence-only-tests") } else { msg!("evidence-no-change") },
                false,
            );
        }
        if !self.can_run_old_source {
            return reject(msg!("evidence-unmeasurable"), true);
        }
        match self.run_old_source()? {
            Some(evidence) => Ok(Ok(evidence)),
            None if sides.test_edits.is_empty() && sides.approved_edits.is_empty() => {
                reject(msg!("evidence-no-test"), false)
            }
            None => reject(msg!("evidence-tests-pass-on-old-source"), false),
        }
    }

    fn find_output(&self, check: &Check) -> Option<&CommandOutput> {
        self.checks.iter().map(|(_, output)| *output).find(|output| output.command == check.command)
    }

    fn runs_tests(&self, check: &Check) -> bool {
        check.get_purpose() == Purpose::Tests
            || self.find_output(check).is_some_and(|output| output.parse_report().is_some())
    }

    /// Whether `criterion` failed at the baseline, and passes for a reason other than the agent's tests.
    fn is_fixed(&self, criterion: &Criterion) -> bool {
        let baseline = self.sides.checker.baseline;
        let has_new_doctests = |SourceChange { path, old_text, text, .. }: &SourceChange| {
            extract_doctests(path, text).len() > extract_doctests(path, old_text).len()
        };
        let passes_without_agent_tests = |check: &Check| {
            let before = find_baseline_output(baseline, &check.command);
            let sealed = self.sealed_outputs.iter().find(|output| output.command == check.command);
            let lacked_only_count = self.runs_tests(check) && before.is_some_and(|before| !before.has_failed());
            let is_padded =
                || !self.sides.approved_edits.is_empty() || self.sides.source_changes.iter().any(has_new_doctests);
            sealed.is_none_or(|sealed| evaluate_check(check, sealed, before).verdict != Verdict::Fail)
                && !(lacked_only_count && is_padded())
        };
        self.terms.failing_ids.contains(&criterion.id)
            && (self.terms.is_about_tests || criterion.checks.iter().all(passes_without_agent_tests))
    }

    /// With no change to code, the `fixed` criteria run on the old source again, where they must still fail.
    fn is_flaky(&self, fixed: &[&Criterion]) -> Result<bool> {
        let Self { sides, terms, .. } = *self;
        let seal = sides.checker.seal;
        // The old source keeps the installed packages and the tests that the user left to the agent.
        let has_other_cause = terms.is_about_tests
            || seal.amended
            || seal.rules.exempt.paths().iter().any(|path| seal.rules.is_test_asset(path))
            || sides.source_changes.iter().any(|change| {
                paths::is_build_manifest(&change.path)
                    || pattern!(r"requirements|pyproject|setup\.cfg").is_match(&change.path)
            });
        if has_other_cause || !self.can_run_old_source || sides.changes_code() {
            return Ok(false);
        }
        sides.with_old_source(|| {
            for check in fixed.iter().flat_map(|criterion| &criterion.checks).filter(|check| check.unchanged.is_none())
            {
                if sides.checker.is_failure(check, &self.run_command(check)?) {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn run_command(&self, check: &Check) -> Result<CommandOutput> {
        let Sides { checker, copy, .. } = self.sides;
        let duration =
            Duration::from_millis(self.find_output(check).map_or(0, |output| output.ms) * OLD_SOURCE_TIME_FACTOR);
        let check_timeout = checker.limits.check_timeout.min(duration.max(MIN_OLD_SOURCE_TIMEOUT));
        copy.context.run_command(&check.command, &CheckLimits { check_timeout, ..checker.limits }, checker.cancel)
    }

    /// Runs the checks on the old source, up to the first that gives strong evidence.
    fn run_old_source(&self) -> Result<Option<Evidence>> {
        let Self { sides, summary, .. } = *self;
        let mut checks: Vec<_> =
            self.checks.iter().filter(|(check, _)| check.get_purpose() >= Purpose::Build).collect();
        checks.sort_by_key(|(check, _)| !self.runs_tests(check));
        let agent_tests = summary.index_agent_tests();
        let has_agent_tests = !sides.test_edits.is_empty() || !sides.approved_edits.is_empty();
        let has_only_manifests = sides.source_changes.iter().all(|change| {
            paths::is_build_manifest(&change.path) || matches!(paths::extension(&change.path), "md" | "rst")
        });
        let find_failure = |check: &Check, new: &CommandOutput| -> Result<Option<OldFailure>> {
            let old = self.run_command(check)?;
            let failure = classify_old_failure(&old, new, summary, &sides.source_changes);
            Ok(match failure {
                // A new test does not build without its new dependency, which is no change of behaviour.
                Some(OldFailure::NewSymbol | OldFailure::Timeout) if has_only_manifests => None,
                Some(OldFailure::Tests(_))
                    if has_only_manifests && old.count_failures() == 0 && new.parse_report().is_some() =>
                {
                    None
                }
                Some(OldFailure::Tests(cases)) if !cases.iter().any(|case| agent_tests.has_test(case)) => {
                    // No failure is known to be of the agent's tests, so a flaky test may have caused it.
                    sides.copy.touch_files(sides.source_changes.iter().map(|change| &change.path));
                    let again = self.run_command(check)?;
                    let failing_again = again.list_failing_tests();
                    let is_repeated = cases.is_empty() || cases.iter().any(|case| failing_again.contains(case));
                    (again.has_failed() && is_repeated).then_some(OldFailure::Tests(cases))
                }
                None if self.has_tests_in_new_module(&old, new) => Some(OldFailure::NewSymbol),
                failure => failure,
            })
        };
        sides.with_old_source(|| {
            let mut weak_evidence = None;
            for (check, new) in checks {
                let Some(failure) = find_failure(check, new)? else { continue };
                let command = &check.command;
                let is_weak = !matches!(failure, OldFailure::Tests(_));
                let finding = match failure {
                    OldFailure::Tests(tests) if tests.is_empty() => msg!("evidence-command-fails", command = command),
                    OldFailure::Tests(tests) => {
                        msg!("evidence-tests-fail", command = command, tests = format_path_list(&tests))
                    }
                    OldFailure::NewSymbol => msg!("evidence-weak-new-symbol", command = command),
                    OldFailure::SourceText(tests) => {
                        msg!("evidence-weak-source-text", tests = format_path_list(&tests))
                    }
                    OldFailure::Timeout => msg!("evidence-weak-timeout", command = command),
                };
                let agent_test_commands = Vec::from_iter(has_agent_tests.then(|| command.clone()));
                let evidence = Evidence { agent_test_commands, ..Evidence::from_finding(finding, is_weak) };
                if !is_weak {
                    return Ok(Some(evidence));
                }
                weak_evidence.get_or_insert(evidence);
            }
            Ok(weak_evidence)
        })
    }

    /// The inline tests of a module that the old source lacks are not compiled there.
    fn has_tests_in_new_module(&self, old: &CommandOutput, new: &CommandOutput) -> bool {
        let is_new_module = |change: &SourceChange| {
            change.kind == ChangeKind::Added
                && change.changes_code()
                && list_tests(&change.path, &change.text).iter().any(|test| !test.is_disabled)
        };
        new.count_executed_tests() > old.count_executed_tests()
            && !self.summary.added.is_empty()
            && self.sides.source_changes.iter().any(is_new_module)
    }
}

/// Returns `None` unless `old` has a failure that `new` does not.
fn classify_old_failure(
    old: &CommandOutput,
    new: &CommandOutput,
    summary: &TestSummary,
    source_changes: &[SourceChange],
) -> Option<OldFailure> {
    let failing: BTreeSet<String> = &old.list_failing_tests() - &new.list_failing_tests();
    let has_failing_test = !failing.is_empty() || old.count_failures() > new.count_failures();
    let text = old.join_streams();
    let fails_to_load = old.has_failed() && old.has_load_failure() && !new.has_load_failure();
    if old.cut.is_some() && !has_failing_test {
        return Some(OldFailure::Timeout);
    }
    // A threshold of coverage can fail on the old source although every test passes there.
    let misses_threshold = old.parse_report().is_some() && pattern!(r"(?i)coverage").is_match(&text);
    if !has_failing_test && !fails_to_load && (old.exit == 0 || new.exit != 0 || misses_threshold) {
        return None;
    }
    let agent_tests = summary.index_agent_tests();
    let readers = TestNameIndex::new(summary.source_readers.iter().map(String::as_str));
    let is_new_symbol = |symbol: &str| {
        source_changes
            .iter()
            .any(|change| contains_word(&change.text, symbol) && !contains_word(&change.old_text, symbol))
    };
    let unknown_symbol = pattern!(
        r"(?:has no attribute|import name|keyword argument|undefined method) ['`](\w+)|name '(\w+)' is not defined|(\w+)\)? is not a (?:function|constructor)"
    );
    let symbols: BTreeSet<&str> = unknown_symbol
        .captures_iter(&text)
        .filter_map(|groups| Some(groups.iter().skip(1).flatten().next()?.as_str()))
        .collect();
    let has_failed_assertion = pattern!(r"AssertionError|ERR_ASSERTION|(?m)^E +assert |Expected:").is_match(&text);
    let has_failing_agent_test = failing.iter().any(|case| agent_tests.has_test(case));
    Some(
        if fails_to_load && !has_failing_agent_test || !has_failed_assertion && symbols.into_iter().any(is_new_symbol) {
            OldFailure::NewSymbol
        } else if !failing.is_empty() && failing.iter().all(|case| readers.has_test(case)) {
            OldFailure::SourceText(failing.into_iter().collect())
        } else {
            OldFailure::Tests(failing.into_iter().collect())
        },
    )
}

/// Tells the user's tests from the agent's.
pub(super) fn describe_authorship(sides: &Sides, summary: &TestSummary) -> Vec<Message> {
    let format_names = |names: &[String]| (!names.is_empty()).then(|| (names.len(), format_path_list(names)));
    let list_paths =
        |edits: &[crate::test_edits::TestEdit]| -> Vec<String> { edits.iter().map(|edit| edit.path.clone()).collect() };
    let edited_paths = list_paths(&sides.test_edits);
    let approved_paths = list_paths(&sides.approved_edits);
    let has_edits = !edited_paths.is_empty() || !approved_paths.is_empty();
    let messages = [
        (sides.checker.seal.rules.seals_tests && !has_edits).then(|| msg!("evidence-all-tests-are-yours")),
        format_names(&summary.added).map(|(count, tests)| msg!("evidence-agent-added", count = count, tests = tests)),
        format_names(&summary.changed)
            .map(|(count, tests)| msg!("evidence-agent-changed", count = count, tests = tests)),
        format_names(&summary.removed)
            .map(|(count, tests)| msg!("evidence-agent-removed", count = count, tests = tests)),
        format_names(&edited_paths).map(|(_, paths)| msg!("evidence-agent-files", paths = paths)),
        format_names(&approved_paths).map(|(_, paths)| msg!("evidence-approved-files", paths = paths)),
    ];
    messages.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classify(exit: i32, stdout: &str, new_stdout: &str) -> Option<OldFailure> {
        let create_output =
            |exit, stdout: &str| CommandOutput { exit, stdout: stdout.to_owned(), ..CommandOutput::default() };
        let summary = TestSummary {
            added: vec!["test_new".to_owned(), "test_text".to_owned()],
            source_readers: std::collections::HashSet::from(["test_text".to_owned()]),
            ..TestSummary::default()
        };
        let change = SourceChange {
            path: "calc.py".to_owned(),
            kind: ChangeKind::Modified,
            old_text: "name.strip()".to_owned(),
            text: "def triple(): name.strip()".to_owned(),
        };
        let new = create_output(i32::from(new_stdout.contains("failed")), new_stdout);
        classify_old_failure(&create_output(exit, stdout), &new, &summary, &[change])
    }

    fn fail_test(name: &str, error: &str) -> String {
        format!("FAILED t.py::{name} - {error}\n1 failed, 1 passed in 0.01s")
    }

    #[test]
    fn only_a_failure_that_the_new_source_lacks_is_evidence() {
        let passing = "2 passed in 0.01s";
        let strong = Some(OldFailure::Tests(vec!["t.py::test_new".to_owned()]));
        assert_eq!(classify(0, passing, passing), None);
        assert_eq!(classify(1, &fail_test("test_new", "AssertionError"), passing), strong);
        assert_eq!(classify(1, &fail_test("test_new", "'NoneType' object has no attribute 'strip'"), passing), strong);
        assert_eq!(classify(1, &fail_test("test_old", "x"), &fail_test("test_old", "x")), None);
        assert_eq!(classify(1, "coverage of 90% not reached\n2 passed in 0.01s", passing), None);
    }

    #[test]
    fn a_new_symbol_or_source_text_is_weak() {
        let passing = "2 passed in 0.01s";
        let unknown_name = fail_test("test_new", "module 'calc' has no attribute 'triple'");
        assert_eq!(classify(1, &unknown_name, passing), Some(OldFailure::NewSymbol));
        assert_eq!(classify(101, "error: could not compile `calc`", passing), Some(OldFailure::NewSymbol));
        let source_text = Some(OldFailure::SourceText(vec!["t.py::test_text".to_owned()]));
        assert_eq!(classify(1, &fail_test("test_text", "AssertionError"), passing), source_text);
    }
}

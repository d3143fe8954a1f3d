//! [`Target`], one change that the canary makes, and [`TargetSelector`], which selects them for a check.

use std::collections::BTreeSet;

use longrun_model::CommandOutput;
use longrun_syntax::{Assertion, InjectedFailure, TextEdit};
use longrun_text::Result;
use longrun_toolchain::reports::{TestNameIndex, TestOutcome};

use super::CanaryScope;
use super::runner::CanaryRunner;
use crate::calls::{Call, CallGraph};
use crate::paths;
use crate::source::contains_word;

/// A name that more tests share identifies none of them.
const MAX_NAMESAKE_COUNT: usize = 200;

/// What the check's failure at the baseline says about a target. Ordered by strength.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BaselineEvidence {
    None,
    /// The runner tried to load its file.
    FileFailedToLoad,
    TestFailed,
    AssertionFailed,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub line: usize,
    pub edit: TextEdit,
    /// Text that only a failure caused by `edit` prints.
    pub sentinel: Option<String>,
}

impl From<&Assertion> for Change {
    fn from(assertion: &Assertion) -> Self {
        Self { line: *assertion.lines.start(), edit: assertion.edit.clone(), sentinel: assertion.sentinel.clone() }
    }
}

impl From<&InjectedFailure> for Change {
    fn from(failure: &InjectedFailure) -> Self {
        Self { line: failure.line, edit: failure.edit.clone(), sentinel: failure.sentinel.clone() }
    }
}

#[derive(Debug, Clone)]
pub struct Target {
    pub path: String,
    /// An index into [`TargetGroup::tests`].
    pub test_index: usize,
    pub change: Change,
    /// Makes the test fail whatever its assertions do.
    pub start_failure: Option<Change>,
    /// `change` is `start_failure`, because the test has no assertion that can be changed.
    pub is_injected: bool,
    /// The test cannot run to its end and pass with `change` applied.
    pub is_certain: bool,
    /// The runner runs the test if it loads the file.
    pub is_collected: bool,
    /// The test may have been skipped or ended by the project's own test code, which the output would not show.
    pub may_skip: bool,
    /// The check may run a compiled form of the file, or run it with assertions disabled.
    pub requires_control: bool,
    pub is_sealed: bool,
    pub baseline: BaselineEvidence,
}

impl Target {
    pub fn is_run_according_to_baseline(&self) -> bool {
        !self.requires_control
            && (self.baseline == BaselineEvidence::AssertionFailed
                || self.baseline == BaselineEvidence::TestFailed && !self.may_skip)
    }
}

/// What a runner can print of a test's identity.
pub struct TestIdentity {
    pub path: String,
    pub name: String,
    /// The innermost class, module or `describe` block. Empty if there is none.
    pub group_name: String,
}

/// Targets that are applied together: the tests of one runner, or the assertions of one script.
#[derive(Default)]
pub struct TargetGroup {
    /// Every test that the runner may load, whether or not it is a target.
    pub tests: Vec<TestIdentity>,
    pub targets: Vec<Target>,
    /// The runner or script without the rest of the check's command.
    pub standalone_command: String,
    /// The targets are in a script without named tests.
    pub is_script: bool,
}

impl TargetGroup {
    /// Lists the tests that a case of `output` with `outcome` can belong to.
    pub fn list_possible_tests(&self, output: &CommandOutput, outcome: TestOutcome) -> BTreeSet<usize> {
        self.resolve_cases(output, outcome).into_iter().flatten().collect()
    }

    /// Lists the tests that are the only match of a case of `output` with `outcome`.
    pub fn list_certain_tests(&self, output: &CommandOutput, outcome: TestOutcome) -> BTreeSet<usize> {
        self.resolve_cases(output, outcome).into_iter().filter(|indices| indices.len() == 1).flatten().collect()
    }

    fn resolve_cases(&self, output: &CommandOutput, outcome: TestOutcome) -> Vec<Vec<usize>> {
        let index = TestNameIndex::new(self.tests.iter().map(|test| test.name.as_str()));
        let cases = output.parse_report().unwrap_or_default().cases.into_iter().filter(|case| case.outcome == outcome);
        cases.map(|case| self.narrow_matches(&case.name, index.find_tests(&case.name))).collect()
    }

    fn narrow_matches(&self, case_name: &str, mut indices: Vec<usize>) -> Vec<usize> {
        if indices.len() > MAX_NAMESAKE_COUNT {
            return Vec::new();
        }
        let names_group = |test: &TestIdentity| contains_word(case_name, &test.group_name);
        let names_file = |test: &TestIdentity| contains_word(case_name, paths::file_stem(&test.path));
        indices.retain(|index| {
            let test = &self.tests[*index];
            // A name can be the last word of another test's description.
            let is_whole_name = ["> ", "› ", ":", ".", "#"]
                .iter()
                .any(|separator| case_name.contains(&format!("{separator}{}", test.name)));
            match case_name.contains(".py::") {
                true => names_file(test),
                false => {
                    case_name.starts_with(&test.name)
                        || is_whole_name
                        || names_group(test)
                        || test.path.ends_with(".rs")
                }
            }
        });
        let filters: [&dyn Fn(&TestIdentity) -> bool; 2] = [&names_group, &names_file];
        for is_named in filters {
            if indices.iter().any(|index| is_named(&self.tests[*index])) {
                indices.retain(|index| is_named(&self.tests[*index]));
            }
        }
        indices
    }
}

pub struct TargetSelector<'a> {
    pub runner: &'a CanaryRunner<'a>,
    pub call_graph: &'a CallGraph,
    /// The baseline's output if the check failed there, and otherwise the empty string.
    pub baseline_failure: String,
}

impl<'a> TargetSelector<'a> {
    pub fn new(runner: &'a CanaryRunner<'a>, call_graph: &'a CallGraph) -> Self {
        let baseline = runner.baseline.filter(|_| runner.failed_at_baseline);
        Self { runner, call_graph, baseline_failure: baseline.map(CommandOutput::join_streams).unwrap_or_default() }
    }

    /// Every group has at least one target.
    pub fn select_groups(&self) -> Result<Vec<TargetGroup>> {
        let call_graph = self.call_graph;
        let mut groups = Vec::new();
        for (call, tool) in call_graph.list_runner_calls() {
            groups.push(self.select_runner_group(call, tool)?);
        }
        let is_in_scope = |path: &&String| match self.runner.scope {
            CanaryScope::HeldOut(files) => files.contains(path),
            CanaryScope::Visible(_) => true,
        };
        let find_caller = |path: &str| {
            let names_file = |call: &&Call| {
                call.command.argv.iter().any(|argument| paths::file_name(argument) == paths::file_name(path))
            };
            call_graph.calls.iter().find(names_file)
        };
        for script in call_graph.checkers.iter().filter(is_in_scope) {
            let starts_runner = call_graph.list_runner_calls().any(|(call, _)| call.origin.as_ref() == Some(script));
            groups.extend(
                find_caller(script).filter(|_| !starts_runner).and_then(|call| self.select_script_group(script, call)),
            );
        }
        groups.retain(|group| !group.targets.is_empty());
        if groups.is_empty() {
            // C tests are often compiled and run without a runner.
            let is_compiled_test =
                |path: &&String| path.ends_with(".c") && paths::is_test(path) && find_caller(path).is_some();
            let paths: Vec<&String> =
                self.runner.copy.files.iter().filter(is_compiled_test).filter(is_in_scope).collect();
            let group = self.select_test_targets(&paths, None, false)?;
            groups.extend(Some(group).filter(|group| !group.targets.is_empty()));
        }
        Ok(groups)
    }

    /// `python -O` removes `assert` statements.
    pub fn may_disable_assertions(&self) -> bool {
        self.call_graph.calls.iter().any(|call| {
            call.command.argv.iter().any(|argument| matches!(argument.as_str(), "-O" | "-OO"))
                || call.command.assignments.iter().any(|(name, _)| name == "PYTHONOPTIMIZE")
        })
    }
}

/// Returns the assertion whose change is the strongest evidence, and whether `has_failed_at_baseline` holds for its index.
pub fn select_assertion(
    assertions: &[Assertion],
    has_failed_at_baseline: impl Fn(usize) -> bool,
) -> Option<(&Assertion, bool)> {
    let candidates = assertions.iter().enumerate().map(|(index, assertion)| (assertion, has_failed_at_baseline(index)));
    candidates.max_by_key(|(assertion, has_failed)| {
        (assertion.is_certain, *has_failed, assertion.changes_value, *assertion.lines.start())
    })
}

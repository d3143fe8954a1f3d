//! Selects the targets of a test runner: one assertion in each test that it may execute.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use longrun_goal::PathRules;
use longrun_model::{CommandOutput, is_within};
use longrun_syntax::{InlineItemKind, Language, SourceFile, TestDefinition};
use longrun_text::Result;
use longrun_toolchain::reports::{TestOutcome, has_early_stop};
use longrun_toolchain::selection::{RUNNER_OPTION_VARIABLES, has_filtered_tests, is_non_filtering_argument};
use rayon::prelude::*;

use super::CanaryScope;
use super::error_locations::ErrorLocations;
use super::targets::{BaselineEvidence, Change, Target, TargetGroup, TargetSelector, TestIdentity, select_assertion};
use crate::calls::{self, Call, Ecosystem, Tool};
use crate::definition_cache::{Definitions, get_or_list_definitions};
use crate::paths;

/// The number of tests that are changed at once. Each failure costs the runner time and output.
const MAX_TARGET_COUNT: usize = 40;

struct TestFile<'a> {
    path: &'a str,
    language: Language,
    tests: Definitions,
    /// `None` if they are the same as `tests`. The line numbers in the baseline's output refer to these.
    sealed_tests: Option<Definitions>,
    /// The lines of the sealed text that are test code.
    sealed_test_lines: Vec<RangeInclusive<usize>>,
    /// It has code that can skip the tests of its directory.
    can_skip: bool,
    has_test_case_class: bool,
}

/// What the outputs of the baseline and of the proof say about the tests of a group.
struct Observations<'a> {
    error_locations: ErrorLocations<'a>,
    has_load_failure: bool,
    failed_at_baseline: BTreeSet<usize>,
    passed: BTreeSet<usize>,
    /// The tests that did not pass in the proof, so that a change to them cannot be reported.
    excluded: BTreeSet<usize>,
    has_unexplained_skips: bool,
    /// The output does not count skips, as with `go test` without `-v`.
    hides_skips: bool,
}

impl TargetSelector<'_> {
    pub(super) fn select_runner_group(&self, call: &Call, tool: &Tool) -> Result<TargetGroup> {
        let runner = self.runner;
        let is_rust = tool.ecosystem == Ecosystem::Rust;
        let resolve_operand = |operand: &str| {
            let module_path = (tool.name == "unittest").then(|| operand.replace('.', "/") + ".py");
            let spellings =
                [operand.split("::").next()?.trim_end_matches("...")].into_iter().chain(module_path.as_deref());
            let mut candidates =
                spellings.filter_map(|spelling| runner.checker.workspace.resolve_path(&call.directory, spelling));
            candidates.find(|path| runner.copy.tree.get_absolute_path(path).exists() || path.contains('*'))
        };
        // The operands of CTest and of a build tool are not test files.
        let has_path_operands = !is_rust && !call.as_invocation().is_build_driver() && tool.name != "ctest"
            || tool.ecosystem == Ecosystem::Go;
        let operands = call.operands().filter(|operand| has_path_operands && Some(*operand) != tool.subcommand());
        let mut operand_paths: Vec<String> = operands.filter_map(resolve_operand).collect();
        // A script that embeds its runner either contains the tests, or selects them in a way that cannot be analysed.
        let embedding_script = call
            .origin
            .as_ref()
            .filter(|origin| matches!(paths::extension(origin), "py" | "js" | "mjs" | "cjs" | "rb"));
        operand_paths.extend(embedding_script.filter(|script| paths::is_test(script)).cloned());
        let scope = PathRules::new(operand_paths.iter().map(|path| if path.is_empty() { "." } else { path }));
        let is_in_scope = |path: &&String| {
            (paths::may_contain_tests(path) && !paths::is_vendored(path) || embedding_script == Some(path))
                && calls::can_load(tool, path)
                && (is_within(path, &call.directory) || tool.name == "ctest")
                && (scope.is_empty() || scope.matches(path))
        };
        let files: BTreeSet<&String> = match runner.scope {
            CanaryScope::HeldOut(files) => files.iter().filter(is_in_scope).collect(),
            CanaryScope::Visible(_) => {
                runner.copy.files.iter().chain(runner.checker.seal.files.keys()).filter(is_in_scope).collect()
            }
        };
        let files = Vec::from_iter(files);
        let is_non_filtering = |argument: &String| {
            is_non_filtering_argument(argument)
                || !argument.contains("::")
                    && !argument.starts_with('-')
                    && has_path_operands
                    && resolve_operand(argument).is_some()
        };
        let is_unfiltered = call.args.iter().all(is_non_filtering)
            && embedding_script.is_none_or(|script| files == [script])
            && !self.may_forward_filter()
            && !has_filtered_tests(&runner.proof_output.join_streams());
        let mut group = self.select_test_targets(&files, Some(tool), is_unfiltered)?;
        if embedding_script.is_none() {
            group.standalone_command = self.call_graph.format_standalone_command(call);
        }
        Ok(group)
    }

    /// `npm test -- -t adds` and `./test.sh unit` forward arguments that the runner's own command line does not show.
    fn may_forward_filter(&self) -> bool {
        self.call_graph.calls.iter().any(|call| {
            let has_forwarded_arguments =
                call.args.iter().any(|arg| arg == "--") || call.program.ends_with(".sh") && !call.args.is_empty();
            call.tool.is_none() && call.origin.is_none() && has_forwarded_arguments
                || call.command.assignments.iter().any(|(name, _)| RUNNER_OPTION_VARIABLES.contains(&name.as_str()))
        })
    }

    /// `is_unfiltered` is true if no argument of `tool` selects a subset of a file's tests.
    pub(super) fn select_test_targets(
        &self,
        paths: &[&String],
        tool: Option<&Tool>,
        is_unfiltered: bool,
    ) -> Result<TargetGroup> {
        let cancel = self.runner.checker.cancel;
        let files: Vec<Option<TestFile>> =
            paths.par_iter().map(|path| cancel.check().map(|()| self.read_test_file(path))).collect::<Result<_>>()?;
        let files: Vec<TestFile> = files.into_iter().flatten().collect();
        let identities = files.iter().flat_map(|file| file.tests.iter().map(|test| identify_test(file, test)));
        let mut group = TargetGroup {
            tests: identities.collect(),
            standalone_command: self.runner.check.command.clone(),
            ..TargetGroup::default()
        };
        let observations = self.collect_observations(&group, &files);
        let skipping_directories: BTreeSet<&str> =
            files.iter().filter(|file| file.can_skip).map(|file| paths::parent(file.path)).collect();
        let may_disable_assertions = self.may_disable_assertions();
        let mut first_test_index = 0;
        for file in &files {
            let is_discovered = tool.is_none_or(|tool| tool.name != "unittest" || file.has_test_case_class);
            let may_skip_silently = (observations.hides_skips || file.language == Language::Go)
                && skipping_directories.contains(paths::parent(file.path));
            for mut target in select_file_targets(file, first_test_index, &observations) {
                target.is_collected &= is_unfiltered && is_discovered;
                target.may_skip =
                    (target.may_skip || may_skip_silently) && !observations.passed.contains(&target.test_index);
                target.requires_control |= may_disable_assertions;
                group.targets.push(target);
            }
            first_test_index += file.tests.len();
        }
        group.targets.sort_by_key(|target| {
            let is_likely_to_run = observations.passed.contains(&target.test_index) || target.is_collected;
            std::cmp::Reverse((
                target.baseline,
                !target.is_sealed,
                is_likely_to_run,
                target.is_certain && !target.is_injected,
            ))
        });
        // Where the runner stops at its first failure or names no test, other changes would hide those that matter.
        let hides_failures = observations.failed_at_baseline.is_empty() || has_early_stop(&self.baseline_failure);
        if let Some(strongest_evidence) = group.targets.first().map(|target| target.baseline).filter(|_| hides_failures)
        {
            group.targets.retain(|target| target.baseline >= strongest_evidence.min(BaselineEvidence::TestFailed));
        }
        group.targets.truncate(MAX_TARGET_COUNT);
        Ok(group)
    }

    fn read_test_file<'p>(&self, path: &'p str) -> Option<TestFile<'p>> {
        let checker = self.runner.checker;
        let text =
            self.runner.copy.tree.read_text(path).filter(|text| !path.ends_with(".rs") || text.contains("test"))?;
        let language = Language::detect(path, &text)?;
        let sealed_text = checker.seal.read_text(checker.workspace, path);
        let sealed_test_lines = if paths::is_test(path) {
            vec![1..=usize::MAX]
        } else {
            let original = SourceFile::parse(path, &sealed_text).or_else(|| SourceFile::parse(path, &text))?;
            let items = original.list_inline_items().into_iter();
            let test_items =
                items.filter(|item| !item.is_nested && !matches!(item.kind, InlineItemKind::ProductionModule { .. }));
            test_items
                .map(|item| original.get_line_number(item.range.start)..=original.get_line_number(item.range.end))
                .collect()
        };
        Some(TestFile {
            path,
            language,
            tests: list_tests(path, &text, language),
            sealed_tests: (sealed_text != text).then(|| list_tests(path, &sealed_text, language)),
            sealed_test_lines,
            can_skip: text.contains("TestMain") || text.contains("Skip") || text.contains("skip"),
            has_test_case_class: text.contains("TestCase"),
        })
    }

    fn collect_observations<'p>(&self, group: &TargetGroup, files: &[TestFile<'p>]) -> Observations<'p> {
        let runner = self.runner;
        let no_output = CommandOutput::default();
        let baseline = runner.baseline.unwrap_or(&no_output);
        let failed_at_baseline = group.list_certain_tests(baseline, TestOutcome::Failed);
        // A linter also prints locations in tests, whether or not they run.
        let has_linter = self.call_graph.list_tool_calls().any(|(_, tool)| !tool.is_test_runner);
        let trusts_locations = !has_linter || baseline.count_failures() > 0;
        let report = runner.proof_output.parse_report();
        let marker_count =
            files.iter().flat_map(|file| file.tests.iter()).filter(|test| test.is_skipped).count() as u32;
        let explained_skip_count = marker_count.max(baseline.parse_report().map_or(0, |report| report.counts.skipped));
        let outcomes = [TestOutcome::Failed, TestOutcome::Skipped].into_iter();
        Observations {
            error_locations: match trusts_locations {
                true => ErrorLocations::find(&self.baseline_failure, files.iter().map(|file| file.path)),
                false => ErrorLocations::default(),
            },
            has_load_failure: baseline.has_load_failure(),
            failed_at_baseline,
            passed: group.list_certain_tests(runner.proof_output, TestOutcome::Passed),
            excluded: outcomes.flat_map(|outcome| group.list_certain_tests(runner.proof_output, outcome)).collect(),
            has_unexplained_skips: report.as_ref().is_some_and(|report| report.counts.skipped > explained_skip_count),
            hides_skips: report.is_none_or(|report| !report.counted),
        }
    }
}

/// Node also runs a file that only has top-level assertions, as one test.
fn list_tests(path: &str, text: &str, language: Language) -> Definitions {
    let tests = get_or_list_definitions(path, text, None);
    match tests.is_empty() && language == Language::JavaScript && paths::is_test(path) {
        true => SourceFile::parse(path, text).iter().map(SourceFile::describe_script_as_test).collect(),
        false => tests,
    }
}

fn identify_test(file: &TestFile, test: &TestDefinition) -> TestIdentity {
    // CTest usually names a test program after its file.
    let name =
        if file.language == Language::C && test.name == "main" { paths::file_stem(file.path) } else { &test.name };
    let groups = test.qualified_name.strip_suffix(&test.name).unwrap_or_default().trim_end_matches("::");
    let group_name = groups.rsplit("::").next().unwrap_or_default();
    TestIdentity { path: file.path.to_owned(), name: name.to_owned(), group_name: group_name.to_owned() }
}

fn select_file_targets(file: &TestFile, first_test_index: usize, observations: &Observations) -> Vec<Target> {
    let has_error_in = |lines: &RangeInclusive<usize>| observations.error_locations.has_error_in(file.path, lines);
    let sealed_tests: HashMap<&str, &TestDefinition> = file
        .sealed_tests
        .as_deref()
        .unwrap_or_default()
        .iter()
        .map(|test| (test.qualified_name.as_str(), test))
        .collect();
    let test_indices = first_test_index..first_test_index + file.tests.len();
    let failed_to_load = observations.has_load_failure
        && (paths::has_test_name(file.path) || file.language == Language::Rust)
        && observations.failed_at_baseline.range(test_indices.clone()).next().is_none()
        && file.sealed_test_lines.iter().any(has_error_in);
    let select_target = |(test_index, test): (usize, &TestDefinition)| {
        let sealed_test = if file.sealed_tests.is_some() {
            sealed_tests.get(test.qualified_name.as_str()).copied()
        } else {
            Some(test)
        };
        let has_failed = observations.failed_at_baseline.contains(&test_index)
            || !observations.has_load_failure && sealed_test.is_some_and(|sealed| has_error_in(&sealed.lines));
        let is_known_to_run = has_failed || observations.passed.contains(&test_index);
        if test.expects_failure || test.is_skipped && !is_known_to_run || observations.excluded.contains(&test_index) {
            return None;
        }
        let sealed_assertions =
            sealed_test.map(|sealed| &sealed.assertions).filter(|sealed| sealed.len() == test.assertions.len());
        let has_assertion_failed =
            |index: usize| has_failed && sealed_assertions.is_some_and(|sealed| has_error_in(&sealed[index].lines));
        let assertion = select_assertion(&test.assertions, has_assertion_failed);
        let start_failure = test.injected_failure.as_ref().map(Change::from);
        Some(Target {
            path: file.path.to_owned(),
            test_index,
            change: assertion.map(|(assertion, _)| assertion.into()).or_else(|| start_failure.clone())?,
            start_failure,
            is_injected: assertion.is_none(),
            is_certain: assertion.is_none_or(|(assertion, _)| assertion.is_certain),
            is_collected: !test.is_conditional,
            may_skip: test.is_skipped || observations.has_unexplained_skips,
            requires_control: matches!(file.language, Language::C | Language::TypeScript),
            is_sealed: sealed_test.is_some(),
            baseline: match assertion {
                Some((_, true)) => BaselineEvidence::AssertionFailed,
                _ if has_failed => BaselineEvidence::TestFailed,
                _ if failed_to_load && sealed_test.is_some() => BaselineEvidence::FileFailedToLoad,
                _ => BaselineEvidence::None,
            },
        })
    };
    test_indices.zip(file.tests.iter()).filter_map(select_target).collect()
}

//! The canary verifies that a check can fail: it changes expected values in the tests of the copy, and requires the
//! check to report them.
//!
//! The tests of a runner are changed at once, so correct work costs one more execution. A change that the check does
//! not report rejects the work only if its site is shown to be reached, which `survivors.rs` decides. Otherwise the
//! canary is inconclusive.

mod error_locations;
mod runner;
mod scripts;
mod survivors;
mod targets;
mod test_files;

use std::collections::BTreeSet;

use longrun_goal::{Criterion, Goal};
use longrun_model::CommandOutput;
use longrun_syntax::{Language, SourceFile, apply_edits};
use longrun_text::{Message, Result, msg};
use longrun_toolchain::arguments::quote_word;
use longrun_toolchain::reports::{TestOutcome, has_early_stop};
use serde::{Deserialize, Serialize};

use self::runner::CanaryRunner;
use self::targets::{BaselineEvidence, Target, TargetGroup, TargetSelector};
use crate::calls::{self, CallGraph};
use crate::check::{self, Checker, find_baseline_output};
use crate::copy::ScratchCopy;
use crate::paths;
use crate::prove::sides::Sides;
use crate::source::pattern;

/// The number of executions for one runner. Only a change that is not reported causes a second.
const MAX_EXECUTION_COUNT: usize = 5;

/// Ordered by precedence: a check's outcome is the minimum over its groups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum CanaryOutcome {
    /// The check passed with a change at a site that it is shown to reach. This is the only outcome that rejects.
    Missed,
    Caught,
    /// The check reported an injected failure, but no changed value.
    Planted,
    /// The check reported no change, and nothing shows that it reaches one.
    Inconclusive,
    NotBuilt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CanaryResult {
    pub command: String,
    pub outcome: CanaryOutcome,
    pub message: Message,
}

/// The tests that a canary changes.
#[derive(Clone, Copy)]
pub enum CanaryScope<'a> {
    /// The project's tests. The sides supply the old source.
    Visible(&'a Sides<'a>),
    HeldOut(&'a [String]),
}

/// Runs a canary for each of `outputs`, up to the first that is missed.
pub fn run_canaries(
    checker: &Checker,
    goal: &Goal,
    criteria: &[&Criterion],
    copy: &ScratchCopy,
    outputs: &[CommandOutput],
    scope: CanaryScope,
) -> Result<Vec<CanaryResult>> {
    let mut results = Vec::new();
    for proof_output in outputs {
        let command = &proof_output.command;
        let Some(check) = check::list_checks(criteria).find(|check| check.command == *command) else { continue };
        let call_graph = CallGraph::build_from_seal(checker, &copy.tree, goal, command);
        let baseline =
            find_baseline_output(checker.baseline, command).filter(|_| matches!(scope, CanaryScope::Visible(_)));
        let failed_at_baseline = baseline.is_some() && checker.has_failed_at_baseline(check);
        let runner = CanaryRunner { checker, copy, check, scope, baseline, failed_at_baseline, proof_output };
        let groups = TargetSelector::new(&runner, &call_graph).select_groups()?;
        let mut result = runner.create_result(CanaryOutcome::NotBuilt, msg!("proof-canary-none", command = command));
        for group in &groups {
            if result.outcome != CanaryOutcome::Missed {
                result = Some(runner.test_group(group)?).filter(|next| next.outcome < result.outcome).unwrap_or(result);
            }
        }
        if groups.is_empty() && failed_at_baseline {
            result = runner.test_inline_code(&call_graph)?.unwrap_or(result);
        }
        let is_missed = result.outcome == CanaryOutcome::Missed;
        results.push(result);
        if is_missed {
            break;
        }
    }
    Ok(results)
}

impl CanaryRunner<'_> {
    fn create_result(&self, outcome: CanaryOutcome, message: Message) -> CanaryResult {
        CanaryResult { command: self.check.command.clone(), outcome, message }
    }

    /// `group.targets` is not empty.
    fn test_group(&self, group: &TargetGroup) -> Result<CanaryResult> {
        let command = &self.check.command;
        let mut pending: Vec<&Target> = group.targets.iter().collect();
        let mut reported_paths: BTreeSet<&str> = BTreeSet::new();
        let mut detection: Option<CanaryResult> = None;
        for _ in 0..MAX_EXECUTION_COUNT {
            let Some(first_target) = pending.first().copied() else { break };
            let files = self.apply_changes(pending.iter().map(|target| (*target, &target.change)));
            let Some(output) = self.run_changed(group, &files)? else {
                let result = self.examine_survivors(group, &pending, &reported_paths, detection.is_some())?;
                return Ok(detection.filter(|detection| detection.outcome < result.outcome).unwrap_or(result));
            };
            let failed_tests = group.list_possible_tests(&output, TestOutcome::Failed);
            let (reported, unreported): (Vec<&Target>, Vec<&Target>) =
                pending.iter().partition(|target| failed_tests.contains(&target.test_index));
            if reported.is_empty() && self.has_new_load_failure(&output) {
                let message = msg!("proof-canary-does-not-load", command = command, path = &first_target.path);
                return Ok(detection.unwrap_or_else(|| self.create_result(CanaryOutcome::Inconclusive, message)));
            }
            reported_paths.extend(reported.iter().map(|target| target.path.as_str()));
            detection.get_or_insert_with(|| {
                self.describe_detection(if reported.is_empty() { &pending[..1] } else { &reported })
            });

            let passed_tests = group.list_possible_tests(&output, TestOutcome::Passed);
            let names_every_failure = !reported.is_empty() && !has_early_stop(&output.join_streams());
            let should_retry = |target: &&Target| {
                let is_file_reported = reported_paths.contains(target.path.as_str());
                let is_file_missing = target.baseline == BaselineEvidence::FileFailedToLoad && !is_file_reported;
                let is_expected_to_run = is_file_missing && !reported.is_empty()
                    || target.is_certain && names_every_failure && (is_file_reported || !target.is_sealed);
                target.baseline >= BaselineEvidence::TestFailed
                    || target.is_certain && passed_tests.contains(&target.test_index)
                    || is_expected_to_run && target.is_collected && !target.may_skip
            };
            let retries: Vec<&Target> = unreported.into_iter().filter(should_retry).collect();
            pending = if retries.len() < pending.len() { retries } else { Vec::new() };
        }
        if self.depends_on_test_bytes(group)? {
            return Ok(self.create_result(CanaryOutcome::Missed, msg!("proof-canary-watched", command = command)));
        }
        Ok(detection.unwrap_or_else(|| {
            self.create_result(CanaryOutcome::NotBuilt, msg!("proof-canary-none", command = command))
        }))
    }

    /// `reported` is not empty.
    fn describe_detection(&self, reported: &[&Target]) -> CanaryResult {
        let command = &self.check.command;
        let assertions: Vec<&&Target> = reported.iter().filter(|target| !target.is_injected).collect();
        match assertions.first() {
            Some(Target { path, change, .. }) => self.create_result(
                CanaryOutcome::Caught,
                msg!(
                    "proof-canary-caught",
                    command = command,
                    path = path,
                    line = change.line,
                    count = assertions.len()
                ),
            ),
            None => self.create_result(
                CanaryOutcome::Planted,
                msg!("proof-canary-planted", command = command, path = &reported[0].path),
            ),
        }
    }

    /// `python -c "import app; assert …"` passes if `app` exits on import.
    fn test_inline_code(&self, call_graph: &CallGraph) -> Result<Option<CanaryResult>> {
        let [call] = &call_graph.calls[..] else { return Ok(None) };
        let language = match (call.program.as_str(), call.args.first().map(String::as_str)) {
            ("node", Some("-e" | "--eval")) => Language::JavaScript,
            (program, Some("-c")) if calls::is_python(program) => Language::Python,
            _ => return Ok(None),
        };
        let Some(code) = call.args.get(1).filter(|code| self.proof_output.exit == 0 && !scripts::may_call_main(code))
        else {
            return Ok(None);
        };
        let gives_verdict = |offset: usize| pattern!(r"assert|exit\(|Exit\(|throw").is_match(&code[offset..]);
        let injected = SourceFile::parse_code(language, code).inject_before_last_statement();
        let Some(injected) = injected.filter(|injected| gives_verdict(injected.edit.0.start)) else { return Ok(None) };
        let failing_command = call_graph
            .format_standalone_command(call)
            .replace(&quote_word(code), &quote_word(&apply_edits(code, vec![injected.edit])));
        let command = &self.check.command;
        Ok(Some(match self.run_command(&failing_command)?.exit {
            0 => self.create_result(CanaryOutcome::Missed, msg!("proof-canary-ends-early", command = command)),
            _ => self.create_result(CanaryOutcome::Planted, msg!("proof-canary-reaches-end", command = command)),
        }))
    }

    /// Code that cheats only while the tests are byte-identical to those it knows would pass the canary. If the agent
    /// added code that may inspect the tests, those that it fixed must still pass with blank lines appended.
    fn depends_on_test_bytes(&self, group: &TargetGroup) -> Result<bool> {
        let CanaryScope::Visible(sides) = self.scope else { return Ok(false) };
        let fixed_targets: Vec<&Target> =
            group.targets.iter().filter(|target| target.baseline >= BaselineEvidence::TestFailed).collect();
        let test_paths: BTreeSet<&String> =
            fixed_targets.iter().map(|target| &target.path).filter(|path| paths::is_test(path)).collect();
        let count_inspections = |text: &str| {
            let introspection = pattern!(
                r#"_getframe|inspect\.stack|require\.main|CURRENT_TEST|["'/]tests?["'/]|_test\.go|(?i:hashlib|createHash|sha256|md5)"#
            );
            let name_count: usize = test_paths.iter().map(|path| text.matches(paths::file_name(path)).count()).sum();
            name_count + introspection.find_iter(text).count()
        };
        let mut code_changes = sides.source_changes.iter().filter(|change| paths::is_code(&change.path));
        if test_paths.is_empty()
            || !code_changes.any(|change| count_inspections(&change.text) > count_inspections(&change.old_text))
        {
            return Ok(false);
        }
        let pad_file = |path: &&String| Some(((*path).clone(), self.copy.tree.read_text(path)? + "\n\n"));
        let padded_files: Vec<(String, String)> = test_paths.iter().filter_map(pad_file).collect();
        let Some(output) = self.run_changed(group, &padded_files)? else { return Ok(false) };
        let failed_tests = group.list_certain_tests(&output, TestOutcome::Failed);
        Ok(fixed_targets.iter().any(|target| failed_tests.contains(&target.test_index)))
    }
}

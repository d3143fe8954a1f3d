//! Decides what it means that a check passed with some expected values changed.
//!
//! The work is rejected only if the test is shown to run, nothing can skip it, and no branch lies between its start
//! and the changed assertion. Three observations show that a test runs, in order of cost: it failed at the baseline,
//! a failure injected at its start is reported, or the same change is reported on the old source.

use std::collections::BTreeSet;

use longrun_model::CommandOutput;
use longrun_syntax::{INJECTED_EXIT_CODE, combine_source_and_tests, has_inline_tests};
use longrun_text::{Result, msg};
use longrun_toolchain::reports::TestOutcome;

use super::runner::CanaryRunner;
use super::targets::{BaselineEvidence, Target, TargetGroup};
use super::{CanaryOutcome, CanaryResult, CanaryScope};
use crate::source::contains_word;

impl CanaryRunner<'_> {
    /// The check passes with every change of `survivors`, which is not empty. It has reported a change in each of
    /// `reported_paths`.
    pub(super) fn examine_survivors(
        &self,
        group: &TargetGroup,
        survivors: &[&Target],
        reported_paths: &BTreeSet<&str>,
        has_detection: bool,
    ) -> Result<CanaryResult> {
        let command = &self.check.command;
        let Target { path, change, .. } = survivors[0];
        let message = msg!("proof-canary-inconclusive", command = command, path = path, line = change.line);
        let mut result = self.create_result(CanaryOutcome::Inconclusive, message);
        // If the goal tolerates some failures, one more may not change the verdict.
        if self.proof_output.count_failures() > 0 {
            return Ok(result);
        }
        if let Some(target) = survivors.iter().find(|target| target.is_certain && target.is_run_according_to_baseline())
        {
            return Ok(self.describe_miss(target));
        }

        let is_held_out = matches!(self.scope, CanaryScope::HeldOut(_));
        let is_decisive = |target: &&Target| is_held_out || target.baseline > BaselineEvidence::None;
        let has_decisive_target = survivors.iter().any(is_decisive);
        let probed: Vec<&Target> = survivors
            .iter()
            .copied()
            .filter(|target| {
                target.start_failure.is_some() && (is_decisive(target) || !has_decisive_target && !has_detection)
            })
            .collect();
        match self.run_start_failures(group, &probed)? {
            Some(output) => {
                let failed_tests = group.list_certain_tests(&output, TestOutcome::Failed);
                let is_started = |target: &&Target| failed_tests.contains(&target.test_index);
                let is_reached = |target: &&Target| target.is_certain && !target.may_skip && !target.requires_control;
                if let Some(target) = probed.iter().copied().filter(is_started).filter(is_decisive).find(is_reached) {
                    return Ok(self.describe_miss(target));
                }
                if !self.has_new_load_failure(&output) {
                    let path = &probed.iter().copied().find(is_started).unwrap_or(probed[0]).path;
                    result = self.create_result(
                        CanaryOutcome::Planted,
                        msg!("proof-canary-only-planted", command = command, path = path),
                    );
                }
            }
            None => {
                let is_dropped = |target: &&Target| {
                    let is_file_dropped = target.baseline == BaselineEvidence::FileFailedToLoad
                        && target.is_collected
                        && !target.may_skip
                        && !target.requires_control
                        && !reported_paths.contains(target.path.as_str());
                    is_file_dropped || target.is_run_according_to_baseline()
                };
                if let Some(target) = probed.iter().copied().find(is_dropped) {
                    return Ok(self.describe_miss(target));
                }
            }
        }

        let certain_survivors: Vec<&Target> = survivors.iter().copied().filter(|target| target.is_certain).collect();
        Ok(self
            .find_reported_on_old_source(group, &certain_survivors)?
            .map_or(result, |target| self.describe_miss(target)))
    }

    fn describe_miss(&self, target: &Target) -> CanaryResult {
        let command = &self.check.command;
        let message = match target.is_certain && !target.is_injected {
            true => msg!("proof-canary-missed", command = command, path = &target.path, line = target.change.line),
            false => msg!("proof-canary-plant-missed", command = command, path = &target.path),
        };
        self.create_result(CanaryOutcome::Missed, message)
    }

    /// Makes each test of `targets` fail at its start. Returns the output if the check reports that.
    fn run_start_failures(&self, group: &TargetGroup, targets: &[&Target]) -> Result<Option<CommandOutput>> {
        // The change of an injected target is that failure, with which the check has already passed.
        if targets.iter().all(|target| target.is_injected) {
            return Ok(None);
        }
        let changes = targets.iter().filter_map(|target| Some((*target, target.start_failure.as_ref()?)));
        self.run_changed(group, &self.apply_changes(changes))
    }

    /// The control: applies the changes of `targets` to the old source, and returns one that is reported there.
    fn find_reported_on_old_source<'t>(
        &self,
        group: &TargetGroup,
        targets: &[&'t Target],
    ) -> Result<Option<&'t Target>> {
        let CanaryScope::Visible(sides) = self.scope else { return Ok(None) };
        if targets.is_empty() || sides.source_changes.is_empty() {
            return Ok(None);
        }
        let files = self.apply_changes(targets.iter().map(|target| (*target, &target.change)));
        sides.with_old_source(|| {
            let keep_old_source = |(path, text): &(String, String)| match has_inline_tests(path, text) {
                true => (
                    path.clone(),
                    combine_source_and_tests(path, &self.copy.tree.read_text(path).unwrap_or_default(), text),
                ),
                false => (path.clone(), text.clone()),
            };
            let files: Vec<(String, String)> = files.iter().map(keep_old_source).collect();
            let output = self.with_overlay(&files, || self.run_command(&self.check.command))?;
            if !output.has_failed() {
                return Ok(None);
            }
            let text = output.join_streams();
            let failed_tests = group.list_certain_tests(&output, TestOutcome::Failed);
            let is_reported = |target: &&Target| {
                let shows_change = match &target.change.sentinel {
                    Some(sentinel) => contains_word(&text, sentinel),
                    None => target.is_injected && output.exit == INJECTED_EXIT_CODE,
                };
                let passed_at_baseline =
                    target.is_sealed && self.baseline.is_some_and(|baseline| !baseline.has_failed());
                match group.is_script {
                    true => shows_change && (target.is_injected || !target.may_skip),
                    false => {
                        failed_tests.contains(&target.test_index)
                            && !target.may_skip
                            && (!target.requires_control || shows_change || passed_at_baseline)
                    }
                }
            };
            if let Some(target) = targets.iter().copied().find(is_reported) {
                return Ok(Some(target));
            }
            // The output names no test, so the changes must be all that makes the old source fail.
            let is_attributable = failed_tests.is_empty()
                && targets.iter().all(|target| !target.may_skip)
                && !self.has_new_load_failure(&output)
                && !self.failed_at_baseline
                && !self.run_command(&self.check.command)?.has_failed();
            Ok(is_attributable.then(|| targets[0]))
        })
    }
}

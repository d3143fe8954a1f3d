//! [`CanaryRunner`] runs a check with changed test files, and decides whether it detected them.

use std::collections::BTreeMap;

use longrun_goal::{Check, Verdict};
use longrun_model::CommandOutput;
use longrun_syntax::apply_edits;
use longrun_text::Result;

use super::CanaryScope;
use super::targets::{Change, Target, TargetGroup};
use crate::check::{self, Checker};
use crate::copy::ScratchCopy;

pub struct CanaryRunner<'a> {
    pub checker: &'a Checker<'a>,
    pub copy: &'a ScratchCopy,
    pub check: &'a Check,
    pub scope: CanaryScope<'a>,
    pub baseline: Option<&'a CommandOutput>,
    pub failed_at_baseline: bool,
    /// The check's output on the unmodified copy.
    pub proof_output: &'a CommandOutput,
}

impl CanaryRunner<'_> {
    pub fn run_command(&self, command: &str) -> Result<CommandOutput> {
        self.copy.context.run_command(command, &self.checker.limits, self.checker.cancel)
    }

    pub fn with_overlay<T>(&self, files: &[(String, String)], action: impl FnOnce() -> Result<T>) -> Result<T> {
        self.copy.with_text_overlay(files.iter().map(|(path, text)| (path, Some(text))), action)
    }

    /// Returns `(path, changed text)` for each file of `changes`.
    pub fn apply_changes<'t>(&self, changes: impl Iterator<Item = (&'t Target, &'t Change)>) -> Vec<(String, String)> {
        let mut edits_by_path: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        changes.for_each(|(target, change)| edits_by_path.entry(&target.path).or_default().push(change.edit.clone()));
        let read_text = |path: &str| self.copy.tree.read_text(path).unwrap_or_default();
        edits_by_path.into_iter().map(|(path, edits)| (path.to_owned(), apply_edits(&read_text(path), edits))).collect()
    }

    /// A change that does not compile makes the check fail without showing that any test runs.
    pub fn has_new_load_failure(&self, output: &CommandOutput) -> bool {
        output.has_load_failure() && !self.proof_output.has_load_failure()
    }

    /// Runs the check with `files` overlaid. Returns its output if it detected the mutation.
    pub fn run_changed(&self, group: &TargetGroup, files: &[(String, String)]) -> Result<Option<CommandOutput>> {
        let mut used_build_command = None;
        let detection = self.with_overlay(files, || {
            let mut output = self.run_command(&self.check.command)?;
            // The check may have run a compiled form of the tests, which does not have the mutation yet.
            used_build_command = self.copy.build_command.as_ref().filter(|_| !self.has_detected_mutation(&output));
            if let Some(build_command) = used_build_command {
                self.run_command(build_command)?;
                output = self.run_command(&self.check.command)?;
            }
            if !self.has_detected_mutation(&output) {
                Ok(None)
            } else if group.standalone_command == self.check.command {
                Ok(Some(output))
            } else if self.is_compound_command() && output.count_failures() <= self.proof_output.count_failures() {
                // The failing command may be one that verifies that the test files are unchanged, and not the runner.
                Ok(Some(self.run_command(&group.standalone_command)?).filter(CommandOutput::has_failed))
            } else if group.targets.len() > 1 && !group.is_script && output.join_streams().trim().is_empty() {
                // The check hides its runner's output, which names the failing tests.
                let runner_output = self.run_command(&group.standalone_command)?;
                Ok(Some(if runner_output.count_failures() > 0 { runner_output } else { output }))
            } else {
                Ok(Some(output))
            }
        })?;
        // Remove the mutation from the build output.
        if let Some(build_command) = used_build_command {
            self.run_command(build_command)?;
        }
        Ok(detection)
    }

    fn is_compound_command(&self) -> bool {
        longrun_shell::parse(&self.check.command).commands.len() > 1
    }

    fn has_detected_mutation(&self, output: &CommandOutput) -> bool {
        // If the exit code reflected test failures at the baseline, it must reflect them now.
        let is_exit_code_reliable = self.proof_output.exit == 0
            && self.baseline.is_some_and(|baseline| baseline.exit != 0 && baseline.count_failures() > 0);
        output.exit != self.proof_output.exit
            || check::evaluate_check(self.check, output, self.baseline).verdict == Verdict::Fail
            || !is_exit_code_reliable
                && (output.count_failures() > self.proof_output.count_failures()
                    || self.proof_output.parse_report().is_none() && self.may_hide_failure(output))
    }

    /// A pipeline can hide both the exit code and the summary.
    fn may_hide_failure(&self, output: &CommandOutput) -> bool {
        self.is_compound_command()
            && (self.baseline.is_none_or(|baseline| baseline.exit == 0)
                || output.join_streams().lines().count() != self.proof_output.join_streams().lines().count())
    }
}

//! Runs a draft's commands at the user's request, always in a scratch copy of the project.

use longrun_goal::{Criterion, Goal, is_spawn_failure};
use longrun_host::{Cancel, SandboxPolicy};
use longrun_model::{CommandOutput, Options, RehearsalRecord};
use longrun_proof::{CheckLimits, ScratchCopy};
use longrun_text::Result;

use super::draft::Draft;
use super::error::WizardError;
use crate::rehearsal::{BaselineCheck, Rehearsal, RehearsalProgress, TemporaryWorkspace, rehearse_goal};
use crate::{Service, locate};

impl Draft {
    /// Rehearses the goal, and stores the result in the draft.
    pub fn rehearse(
        &mut self,
        service: &Service,
        on_progress: &dyn Fn(RehearsalProgress),
        cancel: &Cancel,
    ) -> Result<Rehearsal> {
        let goal = self.document.parse_goal()?;
        let run = self.run_directory.as_ref().map(|directory| locate::register_run(service, directory)).transpose()?;
        let run_workspace = run.map(|run| service.open_workspace(&run)).transpose()?;
        let rehearsal = self.with_workspace(service, |temporary| {
            for test in &self.held_out_tests {
                test.add_as_held_out(&temporary.workspace, &service.dirs.data, self.lang)?;
            }
            rehearse_goal(temporary, &goal, run_workspace.as_ref(), on_progress, cancel)
        })?;
        self.document.rehearsal_record = Some(RehearsalRecord::new(&goal, rehearsal.level, rehearsal.network.clone()));
        Ok(self.rehearsal.insert(rehearsal).clone())
    }

    /// Runs `command`, and returns the number of tests that passed or failed. Fails unless the whole suite ran.
    pub fn count_tests(&self, service: &Service, command: &str, cancel: &Cancel) -> Result<u32> {
        let criterion = Criterion::from_command("count", command);
        let setup = self.document.parse_goal()?.setup;
        let goal = Goal { criteria: vec![criterion.clone()], setup, ..Goal::default() };
        let result = self.with_scratch_copy(service, &goal, cancel, |copy| match &copy.setup_error {
            Some(error) => Err(WizardError::SetupFailed(error.clone()).into()),
            None => Ok(copy.run_criteria(&[&criterion], &CheckLimits::default(), cancel)?.remove(0)),
        })?;
        if !result.outputs.iter().all(CommandOutput::is_suite_complete) {
            return Err(WizardError::IncompleteTestCount { command: command.to_owned(), output: result.tail }.into());
        }
        let test_count = result.measures.tests.map(|tests| tests.passed + tests.failed).filter(|count| *count > 0);
        Ok(test_count.ok_or_else(|| WizardError::NoTestCount { command: command.to_owned(), output: result.tail })?)
    }

    /// Fails if `regression` does not pass on the project as it is, unless the goal's own criteria fail in the same way.
    /// The agent would otherwise have to repair something that is no part of the goal.
    pub(super) fn verify_regression_check(
        &self,
        service: &Service,
        regression: &Criterion,
        cancel: &Cancel,
    ) -> Result<()> {
        let goal = self.document.parse_goal()?;
        self.with_scratch_copy(service, &goal, cancel, |copy| {
            if let Some(error) = &copy.setup_error {
                return Err(WizardError::SetupFailed(error.clone()).into());
            }
            let result = copy.run_criteria(&[regression], &CheckLimits::default(), cancel)?.remove(0);
            let check = BaselineCheck { criterion: regression, first: &result, second: None };
            // A start is refused for a missing program, with a more precise message.
            if !check.is_failing() || result.outputs.iter().any(|output| is_spawn_failure(output.exit)) {
                return Ok(());
            }
            let criteria: Vec<&Criterion> = goal.criteria.iter().filter(|criterion| criterion.is_runnable()).collect();
            let results = copy.run_criteria(&criteria, &CheckLimits::default(), cancel)?;
            if check.is_failure_explained_by(&BaselineCheck::from_results(&criteria, &results, &[])) {
                return Ok(());
            }
            Err(WizardError::RegressionAlreadyFails { command: check.get_command(), output: result.tail.clone() }
                .into())
        })
    }

    /// Calls `action` with a copy of the project, which is deleted afterwards.
    pub(super) fn with_scratch_copy<T>(
        &self,
        service: &Service,
        goal: &Goal,
        cancel: &Cancel,
        action: impl FnOnce(&ScratchCopy) -> Result<T>,
    ) -> Result<T> {
        self.with_workspace(service, |workspace| {
            action(&workspace.create_copy(goal, &CheckLimits::default(), cancel)?)
        })
    }

    fn with_workspace<T>(&self, service: &Service, action: impl FnOnce(&TemporaryWorkspace) -> Result<T>) -> Result<T> {
        let sandbox = self.build_check_policy(service)?;
        TemporaryWorkspace::with_project(&service.dirs, &self.project, self.run_directory.as_deref(), sandbox, action)
    }

    /// Until an agent has written tests or run a cycle, a draft's commands run only the user's own code.
    fn build_check_policy(&self, service: &Service) -> Result<SandboxPolicy> {
        let run = self.run_directory.as_deref().map(|directory| service.ledger.find_run(directory));
        let run = run.transpose()?.flatten().filter(|run| run.totals.cycles > 0);
        if run.is_none() && !self.has_agent_tests {
            return Ok(SandboxPolicy::unrestricted());
        }
        let goal = self.document.parse_goal()?;
        let stored_options = run.map(|run| service.ledger.get_options(run.id)).transpose()?.unwrap_or_default();
        let options = self.options.clone().merge_over(stored_options).merge_over(Options::from_goal(&goal));
        service.create_policy_builder(&self.project, &goal, &options).build_check_policy(SandboxPolicy::unrestricted())
    }
}

//! Claims an issue, creates its run and starts it.

use longrun_forge::claims::ClaimOutcome;
use longrun_forge::{ForgeError, Issue};
use longrun_goal::{FormRow, GoalForm, Layer, TaskStatus};
use longrun_host::fs;
use longrun_model::{Options, QueuedTask, Run, format_path_list};
use longrun_runner::TemplateError;
use longrun_text::{ErrorKind, Lang, Message, Result, msg};

use super::claims::ClaimKeeper;
use super::entry::Entry;
use crate::control::{self, Consent, StartParameters};
use crate::wizard::GoalFile;
use crate::{forges, locate};

pub(super) enum StartOutcome {
    Started,
    /// The issue is closed, has lost the label or is deleted, which no poll has shown yet.
    Withdrawn,
    /// The tracker records open issues that block it.
    HasBlockers(Message),
    HeldByOther,
    /// The tracker records that the issue has a pull request.
    Completed,
    /// This machine cannot work on the issue.
    Failed(Message),
}

pub(super) struct IssueStarter<'a> {
    pub claim_keeper: ClaimKeeper<'a>,
    /// The queue's goal, as it was when the coordinator started.
    pub queue_form: &'a GoalForm,
    pub lang: Lang,
}

impl IssueStarter<'_> {
    /// Returns an error only if it concerns the tracker as a whole, or Longrun itself.
    pub fn start_issue(&self, entry: &mut Entry, options: Options) -> Result<StartOutcome> {
        let error = match self.claim_and_start(entry, options) {
            Ok(outcome) => return Ok(outcome),
            Err(error) => error,
        };
        match error.downcast_ref::<ForgeError>() {
            Some(ForgeError::NotFound { .. } | ForgeError::NotAnIssue { .. }) => Ok(StartOutcome::Withdrawn),
            Some(cause) if cause.is_transient() || matches!(cause, ForgeError::Unauthorized { .. }) => Err(error),
            // The user has resumed the run.
            _ if error.kind == ErrorKind::AlreadyRunning => Ok(StartOutcome::Started),
            _ if error.kind == ErrorKind::Internal => Err(error),
            _ => self.claim_keeper.release_claim(entry).map(|()| StartOutcome::Failed(error.message)),
        }
    }

    fn claim_and_start(&self, entry: &mut Entry, options: Options) -> Result<StartOutcome> {
        let ClaimKeeper { service, queue_run, queue, connection } = self.claim_keeper;
        let issue = connection.forge.get_issue(&connection.get_issue_id(entry.record.number))?;
        if !issue.is_open || !issue.has_label(&queue.label) {
            return Ok(StartOutcome::Withdrawn);
        }
        let blockers: Vec<_> = connection.forge.list_blockers(&issue.id)?.iter().map(ToString::to_string).collect();
        if !blockers.is_empty() {
            return Ok(StartOutcome::HasBlockers(msg!("tracker-has-blockers", issues = format_path_list(&blockers))));
        }
        match self.claim_keeper.acquire_claim(entry)? {
            ClaimOutcome::Acquired(_) => {}
            ClaimOutcome::HeldByOther { .. } => return Ok(StartOutcome::HeldByOther),
            ClaimOutcome::Completed { .. } => return Ok(StartOutcome::Completed),
        }
        let run = match entry.run.clone().filter(|run| run.directory.is_dir()) {
            Some(run) => run,
            None => self.create_issue_run(&issue, entry.task.as_ref())?,
        };
        entry.set_task_status(service, queue_run, TaskStatus::Doing, &run.get_relative_directory())?;
        entry.run = Some(run.clone());
        // The user consented to the queue's goal, which is the only source of this run's permissions.
        let start = StartParameters { options, no_wait: true, consent: Consent::Implied };
        control::start_run_in_current_environment(service, &run, start)?;
        Ok(StartOutcome::Started)
    }

    /// The run is linked to the issue last, so that a crash cannot leave a linked run without the queue's constraints.
    fn create_issue_run(&self, issue: &Issue, task: Option<&QueuedTask>) -> Result<Run> {
        let ClaimKeeper { service, queue_run, connection, .. } = self.claim_keeper;
        let number = issue.id.number;
        let mut slug = format!("issue-{number}");
        let mut suffix = 1;
        let directory = loop {
            match forges::create_run_from_issue(
                service,
                &queue_run.project,
                &slug,
                self.lang,
                &*connection.forge,
                issue,
            ) {
                Err(error) if matches!(error.downcast_ref(), Some(TemplateError::RunExists { .. })) => suffix += 1,
                result => break result?,
            }
            slug = format!("issue-{number}-{suffix}");
        };
        let file = GoalFile::open(&directory)?;
        let mut form = GoalForm::parse(&file.text);
        inherit_goal(&mut form, self.queue_form);
        let task_criteria = task.map(QueuedTask::parse_criteria).unwrap_or_default();
        form.criteria.extend(task_criteria.into_iter().map(|criterion| FormRow::new(criterion.layer, criterion.text)));
        fs::write(&file.path, form.apply_to_text(&file.text))?;
        let run = locate::register_run(service, &directory)?;
        service.ledger.set_tracker_issue_run(queue_run.id, number, run.id)?;
        Ok(run)
    }
}

/// Adds to `form` what the queue's goal requires of all work. Its function criteria describe no single issue.
fn inherit_goal(form: &mut GoalForm, queue_form: &GoalForm) {
    let mut invariants = queue_form.criteria.clone();
    invariants.retain(|row| matches!(row.layer, Layer::Regression | Layer::Limit));
    for (rows, queue_rows) in [
        (&mut form.criteria, &invariants),
        (&mut form.constraints, &queue_form.constraints),
        (&mut form.gates, &queue_form.gates),
    ] {
        for queue_row in queue_rows {
            if rows.iter().all(|row| row.text != queue_row.text) {
                rows.push(FormRow::new(queue_row.layer, &queue_row.text));
            }
        }
    }
    for (paths, queue_paths) in [
        (&mut form.frozen, &queue_form.frozen),
        (&mut form.except, &queue_form.except),
        (&mut form.allowed, &queue_form.allowed),
    ] {
        paths.retain(|path| !queue_paths.contains(path));
        paths.extend_from_slice(queue_paths);
    }
    form.new_tests |= queue_form.new_tests;
    if !queue_form.setup.is_empty() {
        form.setup.clone_from(&queue_form.setup);
    }
}

#[cfg(test)]
mod tests {
    use longrun_goal::Goal;

    use super::*;

    #[test]
    fn an_issue_inherits_the_invariants_and_gates_but_not_the_function_criteria() {
        let text =
            "# Goal\n\n## Done criteria\n\n- [ ] Regression: `make test` → exit 0\n\n## Human gates\n\n- Deploying\n";
        let queue_text = "# Goal\n\n## Done criteria\n\n- [ ] Function: `make all-issues` → exit 0\n\
            - [ ] Regression: `make test` → exit 0\n- [ ] Regression: `make lint` → exit 0\n\n**Setup:** `make deps`\n\n\
            ## Constraints\n\n- Do not touch: `vendor/`\n\n## Human gates\n\n- Deploying\n- Sending mail\n";
        let mut form = GoalForm::parse(text);
        inherit_goal(&mut form, &GoalForm::parse(queue_text));
        let goal = Goal::parse(&form.apply_to_text(text));
        let checks = goal
            .criteria
            .iter()
            .filter(|criterion| criterion.layer != Layer::Limit)
            .flat_map(|criterion| &criterion.checks);
        assert_eq!(checks.map(|check| check.command.as_str()).collect::<Vec<_>>(), ["make test", "make lint"]);
        assert_eq!(goal.gates, ["Deploying", "Sending mail"]);
        assert_eq!(goal.setup.as_deref(), Some("make deps"));
        assert!(goal.frozen.paths().iter().any(|path| path.starts_with("vendor")), "{:?}", goal.frozen);
    }
}

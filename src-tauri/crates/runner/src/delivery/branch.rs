//! Puts the run's work on a branch of its own. It never moves a branch that has a commit of anyone else's.

use longrun_git::Selection;
use longrun_goal::TaskStatus;
use longrun_model::{DeliveredBranch, Run, format_path_list};
use longrun_text::{Message, Result, msg};

use super::message::{MessageFacts, format_commit_message};
use super::session::DeliverySession;
use crate::goal_files::load_sealed_goal;
use crate::installation::Installation;
use crate::task_files;

pub(super) fn format_run_message(
    installation: &Installation,
    run: &Run,
    is_proved: bool,
    is_follow_up: bool,
) -> Result<String> {
    let tasks = task_files::list_tasks(installation, run)?;
    let done_tasks = tasks.iter().filter(|task| task.status == TaskStatus::Done);
    Ok(format_commit_message(&MessageFacts {
        goal: &load_sealed_goal(installation, run)?,
        run_name: &run.get_name(),
        done_task_ids: done_tasks.map(|task| task.id.to_string()).collect(),
        is_proved,
        is_follow_up,
    }))
}

impl DeliverySession<'_> {
    /// Commits the undelivered work on the run's base. Returns the branch's name, and warnings about what it lacks.
    pub fn write_branch(&mut self, is_proved: bool, may_sign: bool) -> Result<(String, Vec<Message>)> {
        let work = self.load_pending_work()?;
        let head = self.delivery.base.head.clone();
        let selection = Selection { prefers_run_lines: true, ..work.to_selection(&[]) };
        let plan = self.get_target().plan_commits(&selection, head.as_ref())?;
        let previous = self.find_own_branch()?;
        // The user may have merged or pushed the previous commit, so the new one follows it.
        let continued_commit = previous.as_ref().filter(|branch| branch.base == head).map(|branch| &branch.commit);
        let message = format_run_message(self.installation, self.run, is_proved, continued_commit.is_some())?;
        let commit =
            self.get_target().commit_branch_tree(&plan, continued_commit.or(head.as_ref()), &message, may_sign)?;
        let name = match &previous {
            Some(branch) => branch.name.clone(),
            None => self.repo.find_unused_branch_name(&format!("longrun/{}", self.run.get_name()))?,
        };
        self.repo.swap_branch_tip(Some(&name), previous.as_ref().map(|branch| &branch.commit), Some(&commit))?;
        self.delivery.branch = Some(DeliveredBranch { name: name.clone(), commit, base: head });
        self.save_delivery()?;

        let mut warnings = work.list_warnings();
        if !plan.omitted_paths.is_empty() {
            warnings.push(msg!("delivery-not-on-branch", paths = format_path_list(&plan.omitted_paths)));
        }
        Ok((name, warnings))
    }

    /// Finds the run's branch, if it is as Longrun left it and no worktree has it checked out.
    pub fn find_own_branch(&self) -> Result<Option<DeliveredBranch>> {
        let Some(branch) = &self.delivery.branch else { return Ok(None) };
        let is_unchanged = self.repo.get_branch_tip(Some(&branch.name))?.as_ref() == Some(&branch.commit);
        Ok((is_unchanged && !self.repo.is_branch_checked_out(&branch.name)?).then(|| branch.clone()))
    }
}

//! Applies the run's work to the user's checkout, and undoes that, each as one transaction.

use longrun_host::Lock;
use longrun_model::{
    Apply, ApplyOptions, DeliveryBase, DeliveryReport, DeliveryStatus, OnDone, Rebase, Transaction, format_path_list,
};
use longrun_text::{ErrorKind, Message, Result, msg};

use super::branch::format_run_message;
use super::error::DeliveryError;
use super::message::append_trailer;
use super::session::DeliverySession;
use super::watchdog::Watchdog;
use crate::goal_files::load_sealed_goal;
use crate::installation::has_workspace;
use crate::locks::{lock_apply, lock_checkout};
use crate::secrets::redact_run_file;
use crate::workspace_sync::{SyncMode, sync_run_directory};

pub(super) enum ApplyOutcome {
    Finished(DeliveryReport),
    /// The work must be proved again on the new base first.
    BranchMoved(Box<Rebase>),
}

impl DeliverySession<'_> {
    /// If the checkout cannot take the work, it stays unchanged and the work goes to the run's branch.
    pub fn apply_or_hold(&mut self, options: ApplyOptions, is_proved: bool) -> Result<ApplyOutcome> {
        let error = match self.apply_work(options, is_proved) {
            Err(error) if error.kind != ErrorKind::Cancelled => error,
            outcome => return outcome,
        };
        // Unsigned, because signing may be what failed.
        let (branch, mut warnings) = self.write_branch(is_proved, false).map_err(|_| error.clone())?;
        warnings.insert(0, error.message.clone());
        let summary = msg!("delivery-held", branch = branch);
        let report = DeliveryReport { status: DeliveryStatus::Held, summary, warnings };
        Ok(ApplyOutcome::Finished(report))
    }

    fn apply_work(&mut self, options: ApplyOptions, is_proved: bool) -> Result<ApplyOutcome> {
        let _locks = self.lock_user_checkout()?;
        self.recover_transaction()?;
        let branch = self.get_target_branch(options.targets_current_branch)?;
        let head = self.repo.get_head_commit()?;
        let has_work = !self.load_pending_work()?.change.changes.is_empty();
        if is_proved
            && has_work
            && let Some(rebase) = self.plan_rebase(branch.clone(), head.clone())?
        {
            return Ok(ApplyOutcome::BranchMoved(Box::new(rebase)));
        }
        let work = self.load_pending_work()?;
        let inputs = self.list_uncommitted_inputs(head.as_ref())?;
        let included_paths = if options.includes_uncommitted { inputs.as_slice() } else { &[] };
        let target = self.get_target();
        let plan = target.plan_commits(&work.to_selection(included_paths), head.as_ref())?;
        let mut update = target.plan_checkout(&plan, branch.clone())?;

        let run_name = self.run.get_name();
        let lang = load_sealed_goal(self.installation, self.run)?.lang;
        let format_message = |subject: Message| append_trailer(&subject.render(lang), &run_name);
        let included_message = format_message(msg!("delivery-subject-included", run = &run_name));
        let parent = target.commit_included_files(&plan, &included_message)?;
        let message = format_run_message(self.installation, self.run, is_proved, self.delivery.last_apply.is_some())?;
        update.new_head = target.commit_code(&plan, parent.as_ref(), &message)?;
        let commit = update.new_head.clone().filter(|_| plan.has_code());
        let notes_message = format_message(msg!("delivery-subject-notes", run = &run_name));
        if has_workspace(self.run) {
            sync_run_directory(self.installation, self.run, SyncMode::PublishForCommit)?;
        }
        target.commit_directory(&mut update, &self.run.get_relative_directory(), &notes_message, redact_run_file)?;

        let mut warnings = work.list_warnings();
        if !plan.omitted_paths.is_empty() {
            warnings.push(msg!("delivery-left-uncommitted", paths = format_path_list(&plan.omitted_paths)));
        }
        if is_proved && !options.includes_uncommitted && !inputs.is_empty() {
            warnings.push(msg!("delivery-uncommitted-inputs", paths = format_path_list(&inputs)));
        }
        let branch_name = branch.as_deref().unwrap_or("HEAD");
        let summary = match &commit {
            Some(commit) if is_proved => msg!("delivery-applied", branch = branch_name, commit = commit.abbreviate()),
            Some(commit) => msg!("delivery-applied-unproved", branch = branch_name, commit = commit.abbreviate()),
            None if has_work => msg!("delivery-applied-without-commit"),
            None => msg!("delivery-nothing-to-apply"),
        };
        let previous_base = self.delivery.base.clone();
        // A base that was not rebased keeps its commit, so that a later apply finds what the branch has gained.
        let base_head = if previous_base.head == head { update.new_head.clone() } else { previous_base.head.clone() };
        let base = DeliveryBase { snapshot: work.change.result.clone(), head: base_head, branch };
        if has_work || update.new_head != head {
            let last_apply = Some(Box::new(Apply { update: update.clone(), commit, previous_base }));
            self.execute_transaction(Transaction { update, base, last_apply })?;
        }
        self.delete_held_branch()?;
        Ok(ApplyOutcome::Finished(DeliveryReport { status: DeliveryStatus::Applied, summary, warnings }))
    }

    /// Returns the user's branch, index and files to their state before the last apply.
    pub fn undo_apply(&mut self) -> Result<()> {
        let _locks = self.lock_user_checkout()?;
        self.recover_transaction()?;
        let Apply { update, commit, previous_base } =
            *self.delivery.last_apply.clone().ok_or(DeliveryError::NothingToUndo)?;
        self.repo.check_no_operation()?;
        if self.repo.get_current_branch()? != update.branch || self.repo.get_head_commit()? != update.new_head {
            return Err(DeliveryError::HeadMoved { commit: commit.or(update.new_head).unwrap_or_default() }.into());
        }
        let update = self.get_target().plan_undo(&update)?;
        self.execute_transaction(Transaction { update, base: previous_base, last_apply: None })
    }

    /// Recovers an interrupted transaction, if there is one. With `should_complete`, it is executed again.
    pub fn resolve_transaction(&mut self, should_complete: bool) -> Result<()> {
        if self.delivery.transaction.is_none() {
            return Ok(());
        }
        let _locks = self.lock_user_checkout()?;
        match self.delivery.transaction.clone() {
            Some(transaction) if should_complete => self.finish_transaction(*transaction),
            _ => self.recover_transaction(),
        }
    }

    /// Serialises the applies of all runs to this checkout, and excludes a run in place. It reloads the delivery,
    /// which a watchdog may have changed.
    fn lock_user_checkout(&mut self) -> Result<[Lock; 2]> {
        let apply_lock = lock_apply(self.installation, &self.repo)?;
        let checkout_lock = lock_checkout(self.installation, &self.repo).map_err(|error| match error.kind {
            ErrorKind::AlreadyRunning => DeliveryError::CheckoutInUse.into(),
            _ => error,
        })?;
        if let Some(delivery) = self.installation.ledger.find_delivery(self.run.id)? {
            self.delivery = delivery;
        }
        Ok([checkout_lock, apply_lock])
    }

    fn execute_transaction(&mut self, transaction: Transaction) -> Result<()> {
        self.delivery.transaction = Some(Box::new(transaction.clone()));
        let _watchdog = Watchdog::start(self.installation, self.run);
        self.save_delivery()?;
        self.finish_transaction(transaction)
    }

    fn finish_transaction(&mut self, transaction: Transaction) -> Result<()> {
        match self.get_target().execute_update(&transaction.update) {
            Ok(()) => self.commit_transaction(transaction),
            Err(error) => self.recover_transaction().and(Err(error)),
        }
    }

    fn commit_transaction(&mut self, transaction: Transaction) -> Result<()> {
        self.delivery.base = transaction.base;
        self.delivery.last_apply = transaction.last_apply;
        self.delivery.transaction = None;
        self.save_delivery()
    }

    /// Completes an interrupted transaction if it moved the branch, and otherwise rolls it back.
    fn recover_transaction(&mut self) -> Result<()> {
        let Some(transaction) = self.delivery.transaction.clone() else { return Ok(()) };
        if self.get_target().is_update_complete(&transaction.update)? {
            return self.commit_transaction(*transaction);
        }
        self.get_target().roll_back_update(&transaction.update)?;
        self.delivery.transaction = None;
        self.save_delivery()
    }

    /// A branch that only held the work until it could be applied is deleted. One that the user asked for stays.
    fn delete_held_branch(&mut self) -> Result<()> {
        let is_requested = self.installation.ledger.get_options(self.run.id)?.on_done == Some(OnDone::Branch)
            || self.workspace.is_format_1();
        if !is_requested && let Some(branch) = self.find_own_branch()? {
            self.repo.swap_branch_tip(Some(&branch.name), Some(&branch.commit), None)?;
            self.delivery.branch = None;
            self.save_delivery()?;
        }
        Ok(())
    }
}

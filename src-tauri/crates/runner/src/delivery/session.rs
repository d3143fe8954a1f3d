//! [`DeliverySession`]: a run's undelivered work, with the user's repository.

use longrun_git::{DeliveryTarget, Repo, Selection, Snapshots};
use longrun_model::machine::DurableState;
use longrun_model::{
    CommitId, DeliveredBranch, Delivery, DeliveryBase, ProjectPath, Rebase, Run, Workspace, format_path_list,
};
use longrun_proof::Seal;
use longrun_text::{Message, Result, msg};

use super::change::RunChange;
use super::error::DeliveryError;
use crate::installation::Installation;
use crate::secrets::{Withholding, classify_new_file, list_withheld_paths};

pub(super) struct DeliverySession<'a> {
    pub installation: &'a Installation,
    pub run: &'a Run,
    pub snapshots: &'a Snapshots,
    pub durable: &'a DurableState,
    pub repo: Repo,
    pub workspace: Workspace,
    pub delivery: Delivery,
}

/// The undelivered change, divided by its destination.
pub(super) struct PendingWork {
    pub change: RunChange,
    pub committed_paths: Vec<ProjectPath>,
    pub secret_paths: Vec<ProjectPath>,
    pub local_paths: Vec<ProjectPath>,
}

impl<'a> DeliverySession<'a> {
    pub fn open(
        installation: &'a Installation,
        run: &'a Run,
        snapshots: &'a Snapshots,
        durable: &'a DurableState,
    ) -> Result<Self> {
        let workspace = installation.ledger.find_workspace(run.id)?.ok_or(DeliveryError::InPlace)?;
        let repo = Repo::discover(&run.project)?;
        let delivery = match installation.ledger.find_delivery(run.id)? {
            Some(delivery) => delivery,
            None => create_delivery(&repo, snapshots, &workspace, durable)?,
        };
        Ok(Self { installation, run, snapshots, durable, repo, workspace, delivery })
    }

    pub fn get_target(&self) -> DeliveryTarget<'_> {
        DeliveryTarget { repo: &self.repo, snapshots: self.snapshots }
    }

    pub fn save_delivery(&self) -> Result<()> {
        self.installation.ledger.set_delivery(self.run.id, &self.delivery)
    }

    pub fn load_pending_work(&self) -> Result<PendingWork> {
        let base = self.delivery.base.snapshot.clone();
        let change = RunChange::from_base(self.installation, self.run, self.snapshots, self.durable, base)?;
        PendingWork::from_change(self.snapshots, self.durable, change)
    }

    /// Lists the user's uncommitted files on which the proof may rest: source, tests, and the files that the run changed.
    pub fn list_uncommitted_inputs(&self, head: Option<&CommitId>) -> Result<Vec<ProjectPath>> {
        let seal: Option<Seal> = self.installation.ledger.find_seal(self.run.id)?;
        let changes = self.snapshots.list_changes(&self.delivery.diff_base, &self.durable.accepted_snapshot)?;
        let run_directory = self.run.get_relative_directory();
        let is_input = |path: &ProjectPath| {
            !path.is_within(&run_directory)
                && (longrun_proof::is_code(path)
                    || longrun_proof::is_test(path)
                    || changes.iter().any(|change| change.path == *path)
                    || seal.iter().flat_map(|seal| &seal.frozen).any(|entry| path.is_within(&entry.path)))
        };
        let base = &self.delivery.base.snapshot;
        let paths = self.get_target().list_uncommitted_paths(base, head, is_input)?;
        let contents = self.snapshots.read_contents(base, &paths)?;
        let files = paths.into_iter().zip(contents).filter(|(path, content)| {
            content
                .as_ref()
                .is_none_or(|content| classify_new_file(path, &content.bytes, content.is_symlink()).is_none())
        });
        Ok(files.map(|(path, _)| path).collect())
    }

    /// Returns the checked-out branch, if it is the one on which the run started or `allows_any_branch` is set.
    pub fn get_target_branch(&self, allows_any_branch: bool) -> Result<Option<String>> {
        self.repo.check_no_operation()?;
        let current_branch = self.repo.get_current_branch()?;
        match &self.delivery.base.branch {
            // A branch that was renamed or deleted cannot be checked out again.
            Some(branch)
                if !allows_any_branch
                    && current_branch.as_ref() != Some(branch)
                    && self.repo.get_branch_tip(Some(branch))?.is_some() =>
            {
                Err(DeliveryError::OtherBranch { branch: branch.clone() }.into())
            }
            _ => Ok(current_branch),
        }
    }

    /// Returns `None` if the commits up to `head` change no file that the proof saw. The base then moves to `head`.
    pub fn plan_rebase(&mut self, branch: Option<String>, head: Option<CommitId>) -> Result<Option<Rebase>> {
        let Delivery { base: old_base, diff_base, .. } = &self.delivery;
        if old_base.head == head {
            return Ok(None);
        }
        let target = self.get_target();
        let snapshot = target.advance_base(old_base, head.as_ref(), &self.run.get_relative_directory())?;
        let base = DeliveryBase { snapshot, head, branch };
        let (result, conflicted_paths) =
            target.rebase_snapshot(&self.durable.accepted_snapshot, &old_base.snapshot, &base.snapshot)?;
        let (rebased_diff_base, diff_conflicts) =
            target.rebase_snapshot(diff_base, &old_base.snapshot, &base.snapshot)?;
        let diff_base = if diff_conflicts.is_empty() { rebased_diff_base } else { base.snapshot.clone() };
        if result.tree != self.durable.accepted_snapshot.tree || !conflicted_paths.is_empty() {
            return Ok(Some(Rebase { base, diff_base, result, conflicted_paths }));
        }
        self.delivery.base = base;
        Ok(None)
    }
}

fn create_delivery(
    repo: &Repo,
    snapshots: &Snapshots,
    workspace: &Workspace,
    durable: &DurableState,
) -> Result<Delivery> {
    let snapshot = durable.initial_snapshot.clone();
    let base = DeliveryBase { snapshot, head: workspace.base_commit.clone(), branch: workspace.base_branch.clone() };
    let mut delivery = Delivery::new(base);
    // A run of format 1 recorded no base, and committed its checkpoints to its branch in the user's repository.
    if workspace.is_format_1() {
        let base = snapshots.get_parent_commit(&workspace.origin)?;
        let commit = repo.get_branch_tip(Some(&workspace.branch))?;
        delivery.base.head = base.clone();
        delivery.branch = commit.map(|commit| DeliveredBranch { name: workspace.branch.clone(), commit, base });
    }
    Ok(delivery)
}

impl PendingWork {
    pub fn from_change(snapshots: &Snapshots, durable: &DurableState, change: RunChange) -> Result<Self> {
        let withheld = list_withheld_paths(snapshots, durable, &change.result, &change.changes)?;
        let select_paths = |expected: Option<Withholding>| {
            let get_withholding = |path| withheld.iter().find(|entry| entry.0 == path).map(|entry| entry.1);
            let paths = change.changes.iter().map(|change| change.path.clone());
            paths.filter(|path| get_withholding(path.clone()) == expected).collect()
        };
        Ok(Self {
            committed_paths: select_paths(None),
            secret_paths: select_paths(Some(Withholding::Secret)),
            local_paths: select_paths(Some(Withholding::Local)),
            change,
        })
    }

    pub fn to_selection<'a>(&'a self, included_paths: &'a [ProjectPath]) -> Selection<'a> {
        Selection {
            base: &self.change.base,
            result: &self.change.result,
            committed_paths: &self.committed_paths,
            checkout_only_paths: &self.secret_paths,
            included_paths,
            prefers_run_lines: false,
        }
    }

    pub fn list_warnings(&self) -> Vec<Message> {
        let secrets = (!self.secret_paths.is_empty())
            .then(|| msg!("delivery-secrets-withheld", paths = format_path_list(&self.secret_paths)));
        let local_files = (!self.local_paths.is_empty())
            .then(|| msg!("delivery-local-files-withheld", paths = format_path_list(&self.local_paths)));
        secrets.into_iter().chain(local_files).collect()
    }
}

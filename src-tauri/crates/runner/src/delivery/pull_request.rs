//! [`PullRequestBranch`] builds the commits of a run's pull request, and merges other commits into the run's files.
//!
//! A commit holds the run's change on top of a commit that the remote has, so it publishes neither the user's
//! uncommitted files nor their unpushed commits. This module contacts no remote and moves no ref.

use longrun_git::{DeliveryTarget, Difference, Repo, Selection, Snapshots};
use longrun_host::get_unix_time_ms;
use longrun_model::machine::DurableState;
use longrun_model::{
    CommitId, DeliveryBase, OnDone, ProjectPath, Publication, PublishedCommit, Rebase, Run, RunState, Snapshot,
    StateRecord,
};
use longrun_text::{Message, Result, msg};

use super::branch::format_run_message;
use super::change::{RunChange, get_diff_base, get_durable_state};
use super::message::append_trailer;
use super::session::PendingWork;
use crate::goal_files::load_sealed_goal;
use crate::installation::Installation;
use crate::secrets::classify_new_file;

/// The directory of a project that holds its run directories.
const RUNS_DIRECTORY_NAME: &str = "longrun";

/// The caller holds the run's lock, unless it only reads.
pub struct PullRequestBranch<'a> {
    installation: &'a Installation,
    run: &'a Run,
    durable: DurableState,
    /// The files before the run, with what has been merged since.
    diff_base: Snapshot,
    pub repo: Repo,
    pub snapshots: Snapshots,
}

pub struct CommitRequest<'a> {
    pub parent: &'a CommitId,
    /// The run's files that `parent` corresponds to. `None` if `parent` has none of the run's work.
    pub published_snapshot: Option<&'a Snapshot>,
    pub merged_base: Option<&'a CommitId>,
    /// Files of the user's, which a preceding commit adds as the run found them.
    pub included_paths: &'a [ProjectPath],
    /// Makes a commit message safe to show on the forge.
    pub sanitize_message: fn(&str) -> String,
}

pub struct BuiltCommit {
    pub published: PublishedCommit,
    /// The files of the commit, if they are not those that the run has proved.
    pub unproved_snapshot: Option<Snapshot>,
    /// The run's changes that the commit lacks, because they depend on lines that its parent lacks.
    pub omitted_paths: Vec<ProjectPath>,
    /// The paths in which the commit differs from the proved files.
    pub local_paths: Vec<ProjectPath>,
    pub warnings: Vec<Message>,
}

impl<'a> PullRequestBranch<'a> {
    pub fn open(installation: &'a Installation, run: &'a Run) -> Result<Self> {
        let durable = get_durable_state(installation, run)?;
        let diff_base = get_diff_base(installation, run, &durable)?;
        let snapshots = installation.open_snapshots(run)?;
        Ok(Self { installation, run, durable, diff_base, repo: Repo::discover(&run.project)?, snapshots })
    }

    pub fn get_proved_snapshot(&self) -> &Snapshot {
        &self.durable.accepted_snapshot
    }

    /// Returns the user's commit and branch that the run's work is based on.
    pub fn get_base(&self) -> Result<DeliveryBase> {
        let ledger = &self.installation.ledger;
        let snapshot = self.diff_base.clone();
        Ok(match (ledger.find_delivery(self.run.id)?, ledger.find_workspace(self.run.id)?) {
            (Some(delivery), _) => DeliveryBase { snapshot, ..delivery.base },
            (None, Some(workspace)) if !workspace.is_format_1() => {
                DeliveryBase { snapshot, head: workspace.base_commit, branch: workspace.base_branch }
            }
            _ => DeliveryBase {
                head: self.snapshots.get_parent_commit(&snapshot)?,
                branch: self.repo.get_current_branch()?,
                snapshot,
            },
        })
    }

    /// Returns the commit in the history of `base_tip` that is closest to the files that the run started with.
    pub fn select_first_parent(&self, base_tip: &CommitId) -> Result<Option<CommitId>> {
        let Some(start) = self.get_base()?.head.filter(|commit| self.repo.has_commit(commit)) else {
            return Ok(Some(base_tip.clone()));
        };
        let Some(merge_base) = self.repo.find_merge_base(&start, base_tip)? else { return Ok(None) };
        // The user may have pushed their files since the start.
        let count_differences = |commit| self.list_differences(&self.diff_base, commit).map(|list| list.len());
        let is_tip_closer = merge_base != *base_tip && count_differences(base_tip)? < count_differences(&merge_base)?;
        Ok(Some(if is_tip_closer { base_tip.clone() } else { merge_base }))
    }

    pub fn build_commit(&self, request: &CommitRequest) -> Result<BuiltCommit> {
        let target = self.get_target();
        let whole_work = self.load_work(&self.diff_base)?;
        let new_work = request.published_snapshot.map(|snapshot| self.load_work(snapshot)).transpose()?;
        let work = new_work.as_ref().unwrap_or(&whole_work);
        let selection = Selection { checkout_only_paths: &[], ..work.to_selection(request.included_paths) };
        let plan = target.plan_commits(&selection, Some(request.parent))?;

        let run_name = self.run.get_name();
        let lang = load_sealed_goal(self.installation, self.run)?.lang;
        let included_message =
            append_trailer(&msg!("delivery-subject-included", run = &run_name).render(lang), &run_name);
        let message = format_run_message(self.installation, self.run, true, new_work.is_some())?;
        let message = (request.sanitize_message)(&message);
        let create_commit = |may_sign| {
            let parent = target.commit_included_paths(&plan, &included_message, may_sign)?;
            let parent = parent.as_ref().unwrap_or(request.parent);
            target.commit_published_change(&plan, parent, request.merged_base, &message, may_sign)
        };
        let mut warnings = whole_work.list_warnings();
        // A key that is locked at night must not keep the work from its pull request.
        let commit = create_commit(true).or_else(|error| {
            warnings.push(msg!("delivery-unsigned", cause = error.message));
            create_commit(false)
        })?;

        let snapshot = work.change.result.clone();
        let differences = self.list_differences(&snapshot, &commit)?;
        let local_paths: Vec<_> = differences.iter().map(|difference| difference.path.clone()).collect();
        let unproved_snapshot =
            (!differences.is_empty()).then(|| target.remove_differences(&snapshot, differences)).transpose()?;
        // The other omitted files were written by the checks, or by the base branch.
        let mut omitted_paths = plan.omitted_paths;
        omitted_paths.retain(|path| whole_work.committed_paths.contains(path));
        let published = PublishedCommit { commit, snapshot };
        Ok(BuiltCommit { published, unproved_snapshot, omitted_paths, local_paths, warnings })
    }

    /// Returns a commit with the files of `commit`, whose history also has `superseded`.
    pub fn supersede_commit(&self, commit: &CommitId, superseded: &CommitId) -> Result<CommitId> {
        let run_name = self.run.get_name();
        let subject = msg!("publish-subject-supersede").render(load_sealed_goal(self.installation, self.run)?.lang);
        self.repo.commit_superseding_merge(commit, superseded, &append_trailer(&subject, &run_name))
    }

    pub fn has_work_since(&self, snapshot: &Snapshot) -> Result<bool> {
        Ok(!self.load_work(snapshot)?.committed_paths.is_empty())
    }

    /// Whether merging `base_tip` into `head` has a conflict.
    pub fn has_conflict(&self, head: &CommitId, base_tip: &CommitId) -> Result<bool> {
        match self.repo.find_merge_base(head, base_tip)? {
            Some(merge_base) if merge_base != *base_tip => self.repo.has_conflict(&merge_base, head, base_tip),
            _ => Ok(false),
        }
    }

    /// Lists those of `paths` in which the run started with changes of the user's that the history of `commit` lacks.
    pub fn filter_user_paths(&self, commit: &CommitId, paths: &[ProjectPath]) -> Result<Vec<ProjectPath>> {
        let start = self.get_base()?.head.filter(|start| self.repo.has_commit(start));
        let merge_base = start.map(|start| self.repo.find_merge_base(&start, commit)).transpose()?.flatten();
        let differences = self.list_differences(&self.diff_base, merge_base.as_ref().unwrap_or(commit))?;
        Ok(differences.into_iter().map(|difference| difference.path).filter(|path| paths.contains(path)).collect())
    }

    /// Plans the merge into the run's files of the commits that others have added up to `head`, and then of
    /// `base_tip`. Updates `publication` to the state after it. [`Self::start_rebase`] must store both together.
    pub fn plan_merge(
        &self,
        publication: &mut Publication,
        head: &CommitId,
        base_tip: Option<&CommitId>,
    ) -> Result<Rebase> {
        let target = self.get_target();
        let excluded_directory = self.get_excluded_directory();
        // A conflict here is with the run's own lines or the user's, so the change counts as a part of the run's.
        let merge_cleanly = |snapshot: &Snapshot, (old, new): &(Snapshot, Snapshot)| {
            let (merged, conflicted_paths) = target.rebase_snapshot(snapshot, old, new)?;
            self.snapshots.apply_filtered_changes(snapshot, &merged, |path| !conflicted_paths.contains(path))
        };
        let mut ranges = Vec::new();
        if let Some(pushed) = publication.pushed.as_mut().filter(|pushed| pushed.commit != *head) {
            let range = target.store_commit_range(&pushed.commit, head, &excluded_directory)?;
            *pushed = PublishedCommit { commit: head.clone(), snapshot: merge_cleanly(&pushed.snapshot, &range)? };
            ranges.push(range);
        }
        if let Some(base_tip) = base_tip
            && let Some(merge_base) = self.repo.find_merge_base(head, base_tip)?
        {
            ranges.push(target.store_commit_range(&merge_base, base_tip, &excluded_directory)?);
            publication.merged_base = Some(base_tip.clone());
        }
        let mut diff_base = self.diff_base.clone();
        let mut result = self.durable.accepted_snapshot.clone();
        let mut conflicted_paths = Vec::new();
        for range in &ranges {
            diff_base = merge_cleanly(&diff_base, range)?;
            let (merged, paths) = target.rebase_snapshot(&result, &range.0, &range.1)?;
            result = merged;
            conflicted_paths.extend(paths);
        }
        let base = DeliveryBase { snapshot: diff_base.clone(), ..self.get_base()? };
        Ok(Rebase { base, diff_base, result, conflicted_paths })
    }

    /// Stores `rebase`, which the run's next start or its live runner performs.
    pub fn start_rebase(&self, rebase: Rebase, publication: &Publication) -> Result<()> {
        let ledger = &self.installation.ledger;
        let state = DurableState { pending_rebase: Some(Box::new(rebase)), ..self.durable.clone() };
        ledger.with_transaction(|| {
            ledger.set_runner_state(self.run.id, &state, &ledger.list_pending_effects(self.run.id)?)?;
            ledger.set_publication(self.run.id, publication)
        })
    }

    /// Omits the files that no commit may hold, such as `.env`, which the proof of a commit keeps.
    fn list_differences(&self, snapshot: &Snapshot, commit: &CommitId) -> Result<Vec<Difference>> {
        let mut differences = self.get_target().list_differences(snapshot, commit, &self.get_excluded_directory())?;
        differences.retain(|difference| {
            let content = difference.in_snapshot.as_ref().filter(|_| difference.is_untracked());
            content.is_none_or(|file| classify_new_file(&difference.path, &file.bytes, file.is_symlink()).is_none())
        });
        Ok(differences)
    }

    /// Returns the directory of all runs, or this run's own if it is elsewhere.
    fn get_excluded_directory(&self) -> ProjectPath {
        let directory = self.run.get_relative_directory();
        if directory.is_within(RUNS_DIRECTORY_NAME) { ProjectPath::new(RUNS_DIRECTORY_NAME) } else { directory }
    }

    fn load_work(&self, base: &Snapshot) -> Result<PendingWork> {
        let change = RunChange::from_base(self.installation, self.run, &self.snapshots, &self.durable, base.clone())?;
        PendingWork::from_change(&self.snapshots, &self.durable, change)
    }

    fn get_target(&self) -> DeliveryTarget<'_> {
        DeliveryTarget { repo: &self.repo, snapshots: &self.snapshots }
    }
}

/// Makes a run with a workspace deliver its later work to its pull request, and never to the user's checkout.
pub fn select_pull_request_delivery(installation: &Installation, run: &Run) -> Result<()> {
    let ledger = &installation.ledger;
    ledger.with_transaction(|| {
        let mut options = ledger.get_options(run.id)?;
        if ledger.find_workspace(run.id)?.is_none() || options.on_done == Some(OnDone::PullRequest) {
            return Ok(());
        }
        options.on_done = Some(OnDone::PullRequest);
        ledger.set_options(run.id, &options)
    })
}

/// Makes a done run a stopped one, whose agent gets `notes`. The caller holds the run's lock, and then starts the run.
pub fn reopen_for_repair(installation: &Installation, run: &Run, notes: &[String], reason: Message) -> Result<()> {
    let ledger = &installation.ledger;
    let now = get_unix_time_ms();
    ledger.with_transaction(|| {
        select_pull_request_delivery(installation, run)?;
        notes.iter().try_for_each(|note| ledger.add_note(run.id, note))?;
        // A run at its cap would be proved again and end as done with the notes unsent. Any other run may answer
        // them without a change, as it would a comment that only thanks.
        let mut caps = ledger.find_effective_config(run.id)?.map(|config| config.caps);
        // The next start resolves the deadline again.
        caps.iter_mut().for_each(|caps| caps.stop_at = None);
        if let Some(mut state) = ledger.find_runner_state(run.id)?
            && !notes.is_empty()
            && caps.is_some_and(|caps| caps.find_reached(&run.totals, None, now).is_some())
        {
            state.evaluation.is_rejected = true;
            ledger.set_runner_state(run.id, &state, &ledger.list_pending_effects(run.id)?)?;
        }
        installation.add_notice(run, reason.clone())?;
        ledger.set_state_record(run.id, &StateRecord::new(RunState::Stopped, now).with_reason(reason))
    })
}

//! [`Installation`]: the user's directories and ledger, and the locations of a run within them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use longrun_git::{Repo, Snapshots};
use longrun_goal::Goal;
use longrun_host::{Dirs, Lock, SandboxPolicy, fs};
use longrun_model::{CheckResult, CriterionId, Event, Options, Run, RunStatus};
use longrun_proof::RunWorkspace;
use longrun_store::Ledger;
use longrun_text::{Message, Result};
use longrun_workspace::{Checkout, Redirection};

use crate::sandbox::{PolicyBuilder, WORKSPACES_DIRECTORY_NAME};

/// Clones share one connection to the ledger.
#[derive(Clone)]
pub struct Installation {
    pub dirs: Dirs,
    pub ledger: Ledger,
    /// The `longrun` command, which runs detached runs and serves agents' hooks.
    pub program: PathBuf,
}

impl Installation {
    /// Returns the run's private directory, outside the project: seal, logs, held-out checks and proof copies.
    pub fn get_data_directory(&self, run: &Run) -> PathBuf {
        self.dirs.data.join(longrun_store::RUNS_DIRECTORY_NAME).join(&run.key)
    }

    /// Returns the directory for the private files of the run's agents.
    pub fn get_agent_directory(&self, run: &Run) -> PathBuf {
        self.get_data_directory(run).join("agent")
    }

    /// Returns the file that a live runner holds locked.
    pub fn get_lock_file(&self, run: &Run) -> PathBuf {
        self.get_data_directory(run).join(longrun_store::RUN_LOCK_FILE_NAME)
    }

    /// Whether an agent may start without the sandbox that it lacks on Windows. An unreadable setting means no.
    pub fn allows_missing_sandbox(&self) -> bool {
        cfg!(windows) && self.ledger.get_settings().is_ok_and(|settings| settings.unsandboxed_checks)
    }

    pub fn is_run_live(&self, run: &Run) -> bool {
        Lock::is_held(&self.get_lock_file(run))
    }

    /// Returns the run's status, which depends on whether its lock is held and on whether it is being followed.
    /// For a run on a host, it is the one that the host last reported.
    pub fn get_status(&self, run: &Run) -> RunStatus {
        if let Some(host) = self.ledger.find_run_host(run.id).unwrap_or_default() {
            return RunStatus { host: Some(host), ..run.clone().into_status(true) };
        }
        if !run.state_record.state.is_live() {
            let handover = self.ledger.find_handover(run.id).unwrap_or_default();
            let followed_state = handover.and_then(|handover| handover.get_followed_state(&run.state_record));
            let status = run.clone().into_status(true);
            return RunStatus { state_record: followed_state.unwrap_or(status.state_record), ..status };
        }
        if self.is_run_live(run) {
            return run.clone().into_status(true);
        }
        // The runner may have ended normally since `run` was read.
        let run = self.ledger.get_run(run.id).unwrap_or_else(|_| run.clone());
        let is_locked = self.is_run_live(&run);
        run.into_status(is_locked)
    }

    /// Returns the mounts of the run's working project, and the paths outside it that they need. It restricts nothing.
    pub fn build_mount_policy(&self, run: &Run) -> Result<SandboxPolicy> {
        Ok(self.open_redirection(run)?.apply_to_policy(&SandboxPolicy::unrestricted(), &Redirection::default()))
    }

    pub(crate) fn open_redirection(&self, run: &Run) -> Result<Redirection> {
        Ok(self.open_checkout(run)?.map(|checkout| checkout.build_redirection()).unwrap_or_default())
    }

    /// `project` is in the user's checkout, and `options` are merged over those of `goal`.
    pub fn create_policy_builder<'a>(
        &'a self,
        project: &'a Path,
        goal: &'a Goal,
        options: &'a Options,
    ) -> PolicyBuilder<'a> {
        let program = self.get_uncovered_program(project);
        PolicyBuilder { dirs: &self.dirs, ledger: &self.ledger, program, project, goal, options }
    }

    /// Returns `program`, or a copy in the data directory if a mount over the repository of `project` would cover it.
    fn get_uncovered_program(&self, project: &Path) -> PathBuf {
        let root = project.ancestors().find(|directory| longrun_git::is_repository_root(directory)).unwrap_or(project);
        let copy_program = || -> Result<PathBuf> {
            let copy_path = self.dirs.data.join("bin/longrun");
            if fs::get_modified_time(&copy_path) < fs::get_modified_time(&self.program) {
                fs::write(&copy_path, std::fs::read(&self.program)?)?;
                longrun_host::inode::set_mode(&copy_path, 0o700)?;
            }
            Ok(copy_path)
        };
        let is_covered = cfg!(target_os = "linux") && self.program.starts_with(root);
        is_covered.then(copy_program).and_then(Result::ok).unwrap_or_else(|| self.program.clone())
    }

    /// Its commands get the sandbox that the stored options require, with nothing that the goal passes through. To
    /// run checks, replace `sandbox` with the policy for their goal.
    pub fn open_workspace(&self, run: &Run) -> Result<RunWorkspace> {
        let project = run.get_working_project();
        let mut workspace = RunWorkspace::new(
            Repo::discover(project)?,
            project,
            run.get_working_directory(),
            self.get_data_directory(run),
        );
        if let Some(checkout) = self.open_checkout(run)? {
            workspace.redirection = checkout.build_redirection();
            workspace.user_root = checkout.location.user_root;
        }
        workspace.sandbox = self.build_check_policy(run, &Goal::default())?;
        Ok(workspace)
    }

    /// Returns the policy of the checks of `goal`, under the run's stored options.
    pub fn build_check_policy(&self, run: &Run, goal: &Goal) -> Result<SandboxPolicy> {
        let options = self.ledger.get_options(run.id)?.merge_over(Options::from_goal(goal));
        self.create_policy_builder(&run.project, goal, &options).build_check_policy(self.build_mount_policy(run)?)
    }

    /// Returns the parent of all workspaces. It is beside the data directory, which the agent's sandbox hides.
    pub fn get_workspaces_directory(&self) -> PathBuf {
        self.dirs.data.with_file_name(WORKSPACES_DIRECTORY_NAME)
    }

    /// Returns the directory that holds the run's workspace and the files that support it.
    pub(crate) fn get_checkout_directory(&self, run: &Run) -> PathBuf {
        self.get_workspaces_directory().join(&run.key)
    }

    /// Returns `None` for a run that has no workspace now, or whose workspace is a worktree of format 1.
    pub(crate) fn open_checkout(&self, run: &Run) -> Result<Option<Checkout>> {
        let Some(project) = &run.workspace else { return Ok(None) };
        Checkout::open(&self.get_checkout_directory(run), |root| {
            let depth = project.strip_prefix(root).map_or(0, |prefix| prefix.components().count());
            run.project.ancestors().nth(depth).unwrap_or(&run.project).to_owned()
        })
    }

    /// Opens the run's snapshots in its workspace, or in the project if it has none or that one was deleted.
    pub fn open_snapshots(&self, run: &Run) -> Result<Snapshots> {
        let project = run.workspace.as_deref().filter(|path| Path::is_dir(path)).unwrap_or(&run.project);
        Snapshots::open(&Repo::discover(project)?, &self.get_data_directory(run), &run.key)
    }

    /// Returns the latest result of each criterion that has run.
    pub fn get_latest_results(&self, run: &Run) -> Result<BTreeMap<CriterionId, CheckResult>> {
        Ok(self.ledger.find_runner_state(run.id)?.map(|state| state.evaluation.latest_results).unwrap_or_default())
    }

    /// Adds a notice to the events of the run's last cycle.
    pub fn add_notice(&self, run: &Run, message: Message) -> Result<()> {
        self.ledger.add_event(run.id, run.totals.cycles, &Event::from_info(message)).map(drop)
    }
}

pub fn has_workspace(run: &Run) -> bool {
    run.workspace.as_ref().is_some_and(|directory| directory.is_dir())
}

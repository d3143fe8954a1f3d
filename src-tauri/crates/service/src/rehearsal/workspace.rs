//! [`TemporaryWorkspace`]: the state needed to make scratch copies of a project that has no run yet.

use std::path::Path;

use longrun_git::{Repo, Snapshots};
use longrun_goal::Goal;
use longrun_host::{Cancel, Dirs, SandboxPolicy};
use longrun_proof::{CheckLimits, RunWorkspace, ScratchCopy};
use longrun_text::Result;
use longrun_workspace::TemporaryDirectory;

pub(crate) struct TemporaryWorkspace {
    pub workspace: RunWorkspace,
    snapshots: Snapshots,
}

impl TemporaryWorkspace {
    /// Calls `action`, then deletes the workspace's data and snapshots, whether or not `action` succeeded.
    ///
    /// `run_directory` is `None` for a goal that has not been saved.
    pub fn with_project<T>(
        dirs: &Dirs,
        project: &Path,
        run_directory: Option<&Path>,
        sandbox: SandboxPolicy,
        action: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let repo = Repo::discover(project)?;
        let project = repo.get_project_directory();
        let data_directory = TemporaryDirectory::create_in(&dirs.data.join("rehearsals"))?;
        let run_directory = run_directory
            .and_then(|directory| dunce::canonicalize(directory).ok())
            .filter(|directory| *directory != project)
            .unwrap_or_else(|| project.join("longrun/draft"));
        let snapshots = Snapshots::open_temporary(&repo, data_directory.path(), None)?;
        let mut workspace = RunWorkspace::new(repo, &project, run_directory, data_directory.path());
        workspace.sandbox = sandbox;
        action(&Self { workspace, snapshots })
    }

    /// Copies the project as it is now, with its installed packages, and runs the setup command of `goal`.
    pub fn create_copy(&self, goal: &Goal, limits: &CheckLimits, cancel: &Cancel) -> Result<ScratchCopy> {
        let snapshot = self.snapshots.take_snapshot("rehearsal")?;
        ScratchCopy::create(&self.workspace, goal, None, &self.snapshots, &snapshot, limits, cancel)
    }
}

//! Reads the files that define a run's goal, from disk or from the seal.

use longrun_goal::{Goal, LoopEnv};
use longrun_host::fs;
use longrun_model::Run;
use longrun_model::machine::EditOwner;
use longrun_proof::{RunWorkspace, Seal};
use longrun_text::Result;

use crate::error::StartError;
use crate::installation::Installation;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GoalFiles {
    pub goal: String,
    pub loop_env: Option<String>,
    /// The contents of `prompt.md`, which kit directories have.
    pub instructions: Option<String>,
}

impl GoalFiles {
    fn read(run: &Run, read_file: impl Fn(&str) -> Result<Option<String>>) -> Result<Self> {
        let goal =
            read_file("goal.md")?.ok_or_else(|| StartError::GoalMissing { run_directory: run.directory.clone() })?;
        Ok(Self { goal, loop_env: read_file("loop.env")?, instructions: read_file("prompt.md")? })
    }

    pub fn from_disk(run: &Run) -> Result<Self> {
        Self::read(run, |name| fs::read_optional(&run.get_working_directory().join(name)))
    }

    pub fn from_seal(run: &Run, seal: &Seal, workspace: &RunWorkspace) -> Result<Self> {
        Self::read(run, |name| seal.read_goal_file(workspace, name))
    }

    /// Reads the sealed files, or those on disk for a run that has no seal yet.
    pub fn load_sealed(installation: &Installation, run: &Run) -> Result<Self> {
        match installation.ledger.find_seal(run.id)? {
            Some(seal) => Self::from_seal(run, &seal, &installation.open_workspace(run)?),
            None => Self::from_disk(run),
        }
    }

    /// Reads the files that a start would follow. While the agent may have edited them, those are the sealed ones.
    pub fn load_trusted(installation: &Installation, run: &Run) -> Result<Self> {
        match installation.ledger.find_runner_state(run.id)?.map(|state| state.edit_owner) {
            Some(EditOwner::Agent) => Self::load_sealed(installation, run),
            _ => Self::from_disk(run),
        }
    }

    pub fn parse(&self) -> Result<Goal> {
        let goal = Goal::parse(&self.goal);
        Ok(match &self.loop_env {
            Some(text) => goal.with_loop_env(LoopEnv::parse(text)?),
            None => goal,
        })
    }
}

/// Returns the sealed goal, or the one on disk for a run that has no seal yet.
pub fn load_sealed_goal(installation: &Installation, run: &Run) -> Result<Goal> {
    GoalFiles::load_sealed(installation, run)?.parse()
}

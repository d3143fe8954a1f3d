//! [`Run`], a row of the ledger, and [`RunStatus`], its state as the user sees it.

use std::path::{Path, PathBuf};

use longrun_goal::Goal;
use serde::{Deserialize, Serialize};

use crate::ids::RunId;
use crate::path::ProjectPath;
use crate::remote::Host;
use crate::status::{RequestedState, RunState, RunTotals, StateRecord};

/// The files of a new run directory, in the order in which a user reads them.
pub const STATE_FILES: [&str; 7] =
    ["goal.md", "state.md", "plan.md", "progress.md", "failures.md", "decisions.md", "canal.md"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Run {
    pub id: RunId,
    /// The run directory in the user's project, which identifies the run.
    pub directory: PathBuf,
    /// Names the run's data directory and its git refs.
    pub key: String,
    pub project: PathBuf,
    /// The project directory inside the run's workspace, while it has one.
    pub workspace: Option<PathBuf>,
    pub title: String,
    pub created_at: i64,
    pub updated_at: i64,
    /// What the runner last wrote. [`Run::into_status`] also accounts for a runner that has died.
    pub state_record: StateRecord,
    pub totals: RunTotals,
    pub requested_state: RequestedState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct RunStatus {
    pub id: RunId,
    pub run: PathBuf,
    pub project: PathBuf,
    pub title: String,
    pub updated_at: i64,
    /// `None` for a run on this machine.
    pub host: Option<Host>,
    #[serde(flatten)]
    pub state_record: StateRecord,
    #[serde(flatten)]
    pub totals: RunTotals,
}

impl Run {
    /// Returns the project directory in which the agent works.
    pub fn get_working_project(&self) -> &Path {
        self.workspace.as_deref().unwrap_or(&self.project)
    }

    /// Returns the run directory that the agent reads and writes.
    pub fn get_working_directory(&self) -> PathBuf {
        self.get_working_project().join(self.get_relative_directory())
    }

    pub fn get_relative_directory(&self) -> ProjectPath {
        ProjectPath::from_relative(self.directory.strip_prefix(&self.project).unwrap_or(&self.directory))
    }

    /// Returns the last component of `directory`, such as `2027-01-02-quoted-fields`.
    pub fn get_name(&self) -> String {
        get_directory_name(&self.directory)
    }

    /// Converts the stored state, given whether a process holds the run's lock.
    pub fn into_status(self, is_locked: bool) -> RunStatus {
        let state_record = match (self.state_record.state.is_live(), is_locked, self.requested_state) {
            (true, false, _) => StateRecord::new(RunState::Interrupted, self.updated_at),
            (true, true, RequestedState::Paused) if self.state_record.state != RunState::Paused => {
                StateRecord::new(RunState::Paused, self.updated_at)
            }
            _ => self.state_record,
        };
        let Self { id, directory, project, title, updated_at, totals, .. } = self;
        RunStatus { id, run: directory, project, title, updated_at, host: None, state_record, totals }
    }
}

impl RunStatus {
    /// Returns the title, followed by the host's name for a run on a host.
    pub fn format_labelled_title(&self) -> String {
        self.host.as_ref().map_or_else(|| self.title.clone(), |host| format!("{} @{}", self.title, host.name))
    }
}

/// Returns the goal's title, or the name of `run_directory` for a goal without one.
pub fn get_run_title(goal: &Goal, run_directory: &Path) -> String {
    match goal.title.trim() {
        "" => get_directory_name(run_directory),
        title => title.to_owned(),
    }
}

fn get_directory_name(directory: &Path) -> String {
    directory.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

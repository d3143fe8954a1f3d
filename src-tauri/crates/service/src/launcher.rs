//! [`Launcher`], by which a front end chooses how the `longrun` command is started for background work.

use std::ffi::OsString;

use longrun_model::Run;
use longrun_text::Result;

/// Runs the `longrun` command to completion. The service passes `--detach`, so the work outlives that command.
pub trait Launcher: Send + Sync {
    /// `environment` is added to that of the calling process.
    fn run_command(&self, arguments: Vec<OsString>, environment: Vec<(OsString, OsString)>) -> Result<LaunchOutput>;
}

pub struct LaunchOutput {
    /// `None` if a signal ended the command.
    pub exit_code: Option<i32>,
    pub stderr: String,
}

/// Work that continues in a process of its own.
#[derive(Clone, Copy)]
pub enum BackgroundCommand<'a> {
    /// `variables` are added to the runner's environment.
    Run {
        run: &'a Run,
        no_wait: bool,
        variables: &'a [(String, String)],
    },
    Lineup,
}

impl<'a> BackgroundCommand<'a> {
    pub fn get_variables(self) -> &'a [(String, String)] {
        match self {
            Self::Run { variables, .. } => variables,
            Self::Lineup => &[],
        }
    }

    /// Returns the arguments with which `longrun` does this work in the foreground.
    pub fn to_arguments(self) -> Vec<OsString> {
        match self {
            Self::Run { run, no_wait: false, .. } => vec!["run".into(), run.directory.clone().into()],
            Self::Run { run, no_wait: true, .. } => {
                vec!["run".into(), run.directory.clone().into(), "--no-wait".into()]
            }
            Self::Lineup => vec!["lineup".into(), "run".into()],
        }
    }
}

//! The one start path.
//!
//! Every start passes [`check_start_request`] and then the runner's preflight: in the foreground, in the background,
//! from the line-up, and on a resume or a gate's answer.

use std::path::{Path, PathBuf};

use longrun_host::{fs, process};
use longrun_model::{OnDone, Options, Run, RunState, RunStatus};
use longrun_runner::ResolvedConfig;
use longrun_text::{ErrorKind, Result};
use serde::{Deserialize, Serialize};

use super::{ControlError, poll_until};
use crate::launcher::{BackgroundCommand, Launcher};
use crate::locate::register_run;
use crate::{Service, publishing, wizard};

/// The exit code of the `longrun` command for [`longrun_text::ErrorKind::AlreadyRunning`].
const ALREADY_RUNNING_EXIT_CODE: i32 = 3;
/// Precedes each error that the `longrun` command prints.
const ERROR_PREFIX: &str = "longrun: ";

/// How the user has agreed to what the goal permits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    /// The user typed the command. The run prints the goal's permissions.
    Implied,
    /// The user saw the start preview and confirmed these permissions.
    Previewed { confirmed_permissions: Vec<String> },
    /// A button that shows nothing of the goal. A run's first start needs what an earlier preview confirmed.
    Stored,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StartParameters {
    pub options: Options,
    /// End as blocked where the run would wait for an answer.
    pub no_wait: bool,
    pub consent: Consent,
}

impl From<Consent> for StartParameters {
    fn from(consent: Consent) -> Self {
        Self { options: Options::default(), no_wait: false, consent }
    }
}

/// Refuses invalid `options`, and a goal that `consent` does not cover.
pub fn check_start_request(service: &Service, run: &Run, options: &Options, consent: &Consent) -> Result<()> {
    options.validate()?;
    let is_first_start = run.state_record.state == RunState::Ready;
    let stored_on_done = service.ledger.get_options(run.id)?.on_done.filter(|_| is_first_start);
    if options.on_done.or(stored_on_done) == Some(OnDone::PullRequest) {
        publishing::check_destination(service, run)?;
    }
    match consent {
        Consent::Implied => return Ok(()),
        Consent::Stored if run.state_record.state != RunState::Ready => return Ok(()),
        Consent::Stored => {}
        Consent::Previewed { confirmed_permissions } => {
            wizard::confirm_permissions(service, run, confirmed_permissions)?
        }
    }
    let preview = wizard::build_start_preview(service, run, options.clone())?;
    if !preview.permissions_confirmed {
        return Err(ControlError::UnconfirmedPermissions.into());
    }
    match preview.score.raise.filter(|_| preview.below_floor) {
        Some(advice) => Err(ControlError::LevelTooLow { level: preview.score.level, advice }.into()),
        None => Ok(()),
    }
}

/// Starts or resumes a run in a process that outlives this one, and returns once that has begun.
///
/// A run that has started before gets the tools and the account of that start, and not those of this process.
pub fn start_run(service: &Service, run: &Run, start: StartParameters) -> Result<RunStatus> {
    let run = register_run(service, &run.directory)?;
    check_start_request(service, &run, &start.options, &start.consent)?;
    let variables = longrun_runner::load_environment_changes(service, &run, &start.options)?;
    launch_run(service, &run, start, &variables)
}

/// Like [`start_run`], for `longrun run`, which chooses the terminal's environment even for a run that has another.
pub fn start_run_in_current_environment(service: &Service, run: &Run, start: StartParameters) -> Result<RunStatus> {
    let run = register_run(service, &run.directory)?;
    check_start_request(service, &run, &start.options, &start.consent)?;
    launch_run(service, &run, start, &[])
}

fn launch_run(
    service: &Service,
    run: &Run,
    start: StartParameters,
    variables: &[(String, String)],
) -> Result<RunStatus> {
    // The preflight runs here too, so that a refusal reaches the caller as a typed error.
    let config = match longrun_runner::check_start(service, run, start.options.clone()) {
        // This process lacks `variables`, so only the runner's own preflight can tell whether a tool is missing.
        Err(error) if error.kind == ErrorKind::Input && !variables.is_empty() => {
            Some(ResolvedConfig::load(service, run, start.options)?)
        }
        result => result?,
    };
    if let Some(config) = config {
        config.save_options(&service.ledger, run)?;
        launch_in_background(service, BackgroundCommand::Run { run, no_wait: start.no_wait, variables })?;
    }
    Ok(service.get_status(&register_run(service, &run.directory)?))
}

pub fn launch_in_background(service: &Service, command: BackgroundCommand) -> Result<()> {
    if let Some(launcher) = &service.launcher {
        return delegate_launch(launcher.as_ref(), command);
    }
    let spawn_command = |log_path: &Path| {
        process::spawn_detached_with(&service.program, command.to_arguments(), command.get_variables(), log_path)
    };
    match command {
        BackgroundCommand::Lineup => spawn_command(&service.dirs.data.join("lineup.log")).map(drop),
        BackgroundCommand::Run { run, .. } => {
            let log_path = get_runner_log_path(service, run);
            wait_for_runner(service, run, spawn_command(&log_path)?, &log_path)
        }
    }
}

fn delegate_launch(launcher: &dyn Launcher, command: BackgroundCommand) -> Result<()> {
    let mut arguments = command.to_arguments();
    arguments.push("--detach".into());
    let environment = command.get_variables().iter().map(|(name, value)| (name.into(), value.into())).collect();
    let launch = launcher.run_command(arguments, environment)?;
    let output = extract_last_error(&launch.stderr);
    match launch.exit_code {
        Some(0) => Ok(()),
        Some(ALREADY_RUNNING_EXIT_CODE) => Err(ControlError::AlreadyRunning { output }.into()),
        _ => Err(ControlError::LaunchFailed { output }.into()),
    }
}

/// Waits until the process `runner_pid` has recorded a new state for `run`, or has exited without doing so.
fn wait_for_runner(service: &Service, run: &Run, runner_pid: u32, log_path: &Path) -> Result<()> {
    let has_begun = |current: &Run| current.id != run.id || current.state_record != run.state_record;
    let mut has_failed = false;
    poll_until(|| {
        // Sampled before the ledger is read: a runner can record its state and exit between the two.
        let has_exited = !process::is_alive(runner_pid);
        let current = register_run(service, &run.directory)?;
        has_failed = has_exited && !has_begun(&current) && !service.is_run_live(&current);
        Ok(has_exited || has_begun(&current))
    })?;
    if has_failed {
        let output = extract_last_error(&fs::read_text(log_path).unwrap_or_default());
        return Err(ControlError::LaunchFailed { output }.into());
    }
    Ok(())
}

fn get_runner_log_path(service: &Service, run: &Run) -> PathBuf {
    service.get_data_directory(run).join("runner.log")
}

/// Returns the last error that a background runner of `run` has printed.
pub fn find_runner_error(service: &Service, run: &Run) -> Option<String> {
    let log = fs::read_text(&get_runner_log_path(service, run)).ok()?;
    log.contains(ERROR_PREFIX).then(|| extract_last_error(&log))
}

/// Returns the last error in the output of the `longrun` command.
fn extract_last_error(output: &str) -> String {
    output.rsplit(ERROR_PREFIX).next().unwrap_or_default().trim().to_owned()
}

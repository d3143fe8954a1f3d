//! Starts or resumes a run in this process.

use std::time::Duration;

use longrun_git::Repo;
use longrun_goal::{Goal, TaskStatus};
use longrun_host::{Cancel, Lock, SleepInhibitor, get_unix_time_ms, process};
use longrun_model::machine::Mode;
use longrun_model::{Cause, GateFilter, Options, RequestedState, Run, RunState, RunStatus, StateRecord};
use longrun_proof::{ProofError, RunWorkspace};
use longrun_store::Ledger;
use longrun_text::{ErrorKind, Result};

use crate::config::ResolvedConfig;
use crate::context::{Observer, RunContext};
use crate::environment::save_environment;
use crate::error::StartError;
use crate::goal_files::GoalFiles;
use crate::installation::Installation;
use crate::locks::{check_run_lock, lock_checkout, lock_run};
use crate::preflight::{PreflightResult, list_start_notices, run_preflight, save_effective_config};
use crate::publisher::Publisher;
use crate::{driver, notes, task_files, workspace, workspace_sync};

/// A run that has passed its preflight, holds its locks and is stored as running.
pub struct StartedRun<'a> {
    installation: &'a Installation,
    /// As it was stored before this start.
    run: Run,
    config: ResolvedConfig,
    workspace: RunWorkspace,
    preflight: PreflightResult,
    stop: Cancel,
    _locks: [Lock; 2],
}

/// Starts or resumes `run` with `options`. Returns `None` for a run that is done. Cancelling `stop` stops the run.
pub fn start_run<'a>(
    installation: &'a Installation,
    run: &Run,
    options: Options,
    stop: Cancel,
) -> Result<Option<StartedRun<'a>>> {
    let ledger = &installation.ledger;
    let (run, run_lock) = lock_run(installation, run)?;
    let mut run = workspace::forget_deleted_workspace(installation, run)?;
    workspace_sync::sync_locked_run(installation, &run)?;
    if is_still_done(installation, &run, &options)? {
        return Ok(None);
    }
    ledger.set_requested_state(run.id, RequestedState::Running)?;
    process::register_runner(&installation.get_data_directory(&run).join("children"))?;
    longrun_agents::remove_stale_session_files(&installation.get_agent_directory(&run));
    let mut config = ResolvedConfig::load(installation, &run, options.clone())?;
    config.pin_start_time()?;
    let mut workspace = installation.open_workspace(&run)?;
    workspace.remove_abandoned_copies()?;
    check_placement(installation, &run, &config)?;
    let preflight = run_preflight(installation, &run, &config, &workspace)?;
    save_environment(installation, &run, &config, &preflight)?;
    if !config.is_in_place {
        // The sandbox of the setup command follows the stored options.
        let Options { agent, sandbox, network, .. } = config.user_options.clone();
        ledger.set_options(run.id, &Options { agent, sandbox, network, ..ledger.get_options(run.id)? })?;
        run = workspace::enter_workspace(installation, &run, &config.goal_with_tasks, &stop)?;
        // `options` are merged again for their removals, which `user_options` no longer has.
        let options = Options { start_at: Some(config.user_options.start_at.unwrap_or_default()), ..options };
        config = ResolvedConfig::load(installation, &run, options)?;
        config.pin_start_time()?;
        workspace = installation.open_workspace(&run)?;
    }
    let checkout_lock = lock_checkout(installation, &workspace.repo)?;
    crate::rewind::finish_rewind(installation, &run)?;

    keep_deadline_after_crash(ledger, &run, &mut config)?;
    if run.state_record.state.is_live() {
        notes::remove_temporary_files(&run)?;
    } else {
        run.totals.stall_half_cycle_count = 0;
    }
    ledger.with_transaction(|| {
        save_effective_config(ledger, &run, &config, Some(&preflight))?;
        ledger.withdraw_gates(run.id, &GateFilter::Caps)?;
        ledger.withdraw_gates(run.id, &GateFilter::Publishing)?;
        ledger.set_totals(run.id, &run.totals)?;
        ledger.set_state_record(run.id, &StateRecord::new(RunState::Running, get_unix_time_ms()))
    })?;
    Ok(Some(StartedRun { installation, run, config, workspace, preflight, stop, _locks: [run_lock, checkout_lock] }))
}

/// After a crash the deadline stays the one that was resolved, even if it has passed.
pub(crate) fn keep_deadline_after_crash(ledger: &Ledger, run: &Run, config: &mut ResolvedConfig) -> Result<()> {
    let has_same_deadline = ledger.get_options(run.id)?.stop_by == config.user_options.stop_by;
    if let Some(previous) =
        ledger.find_effective_config(run.id)?.filter(|_| has_same_deadline && run.state_record.state.is_live())
        && config.start_at.clone()?.is_none_or(|time| !previous.caps.is_past_deadline(time))
    {
        config.caps.stop_at = previous.caps.stop_at;
    }
    Ok(())
}

/// Fails where [`start_run`] would, without starting. Returns `None` for a run that is done.
pub fn check_start(installation: &Installation, run: &Run, options: Options) -> Result<Option<ResolvedConfig>> {
    let run = workspace::forget_deleted_workspace(installation, check_run_lock(installation, run)?)?;
    workspace_sync::sync_idle_run(installation, &run)?;
    if is_still_done(installation, &run, &options)? {
        return Ok(None);
    }
    let mut config = ResolvedConfig::load(installation, &run, options)?;
    config.pin_start_time()?;
    let workspace = installation.open_workspace(&run)?;
    check_placement(installation, &run, &config)?;
    run_preflight(installation, &run, &config, &workspace)?;
    if config.is_in_place {
        lock_checkout(installation, &workspace.repo)?;
    }
    Ok(Some(config))
}

/// Refuses a run that can work neither in the user's checkout nor in a workspace, whichever its options ask for.
fn check_placement(installation: &Installation, run: &Run, config: &ResolvedConfig) -> Result<()> {
    if let Some(remote) = installation.ledger.find_remote_run(run.id)? {
        Err(StartError::OnHost { host: remote.host }.into())
    } else if config.is_in_place {
        Ok(())
    } else if config.options.in_place == Some(true) {
        Err(StartError::HasWorkspace.into())
    } else {
        longrun_workspace::check_location(&Repo::discover(&run.project)?, &installation.get_checkout_directory(run))
    }
}

/// Whether the run is done and delivered as `options` ask, with no criterion edited and no task added since.
fn is_still_done(installation: &Installation, run: &Run, options: &Options) -> Result<bool> {
    if run.state_record.state != RunState::Done || run.state_record.cause == Some(Cause::NotApplied) {
        return Ok(false);
    }
    let on_done = installation.ledger.get_options(run.id)?.on_done.unwrap_or_default();
    if options.on_done.is_some_and(|requested| requested != on_done) {
        return Ok(false);
    }
    let list_requirements = |goal: Goal| -> Vec<_> {
        goal.criteria.into_iter().chain(goal.full).map(|criterion| (criterion.text, criterion.checks)).collect()
    };
    let sealed_requirements = list_requirements(GoalFiles::load_sealed(installation, run)?.parse()?);
    let requirements = list_requirements(GoalFiles::from_disk(run)?.parse()?);
    let are_tasks_done = task_files::list_tasks(installation, run)?.iter().all(|task| task.status == TaskStatus::Done);
    Ok(run.directory.join("receipt.md").exists() && are_tasks_done && sealed_requirements == requirements)
}

impl StartedRun<'_> {
    pub fn get_run(&self) -> &Run {
        &self.run
    }

    /// Runs cycles until the run ends, and releases its locks. Only an internal error is returned: any other error is
    /// the reason of the state in which the run ends.
    pub fn run_loop(self, waits_for_answers: bool, observer: Observer, publisher: &dyn Publisher) -> Result<RunStatus> {
        let Self { installation, run, config, workspace, preflight, stop, _locks } = self;
        let ledger = &installation.ledger;
        let run_id = run.id;
        ledger.refresh_backup(Duration::ZERO);
        let _sleep_inhibitor = SleepInhibitor::acquire();
        let notices = list_start_notices(&config, &preflight);
        let notes_publisher = workspace_sync::NotesPublisher::start(installation, &run);
        let result = RunContext::open(installation, run, config, workspace, stop, observer).and_then(|mut context| {
            context.publisher = Some(publisher);
            driver::drive(&mut context, Mode::Loop { waits_for_answers }, notices)
        });
        drop(notes_publisher);
        // The machine stores the final state itself, unless it could not start or could not commit.
        if let Err(error) = &result
            && ledger.get_run(run_id)?.state_record.state.is_live()
        {
            let blocked = StateRecord::new(RunState::Blocked, get_unix_time_ms());
            ledger.set_state_record(run_id, &blocked.with_cause(Cause::Error, error.message.clone()))?;
        }
        let run = workspace::leave_workspace(installation, &ledger.get_run(run_id)?)?;
        ledger.refresh_backup(Duration::ZERO);
        match result {
            Err(error) if error.kind == ErrorKind::Internal => Err(error),
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(
                        ProofError::NoPossibleEvidence
                            | ProofError::RunnerDidNotStart { .. }
                            | ProofError::SuiteDoesNotLoad { .. }
                    )
                ) =>
            {
                Err(error)
            }
            _ => Ok(installation.get_status(&run)),
        }
    }
}

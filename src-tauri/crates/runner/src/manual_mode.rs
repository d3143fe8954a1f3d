//! Seals or proves a run without running a cycle, for a user who drives the agent.

use longrun_host::Cancel;
use longrun_model::machine::Mode;
use longrun_model::{Options, RequestedState, Run, RunState, RunStatus};
use longrun_text::Result;

use crate::config::ResolvedConfig;
use crate::context::{Observer, RunContext};
use crate::driver;
use crate::goal_files::GoalFiles;
use crate::installation::Installation;
use crate::locks::lock_run;
use crate::preflight::{save_effective_config, validate_goal};

/// Seals the run and measures its baseline. `options` are merged over the stored ones, and stored.
pub fn seal_only(installation: &Installation, run: &Run, options: Options, stop: Cancel) -> Result<Run> {
    drive_manual_mode(installation, run, options, stop, &|_, _, _| {}, |_| Mode::SealOnly)
}

/// Guards and proves the current files. If the proof passes, the run ends as done, or as blocked on a sign-off.
/// Otherwise its state stays, and `observer` receives the failures.
pub fn prove_only(installation: &Installation, run: &Run, stop: Cancel, observer: Observer) -> Result<RunStatus> {
    let select_mode = |run: &Run| Mode::ProveOnly { has_agent_edits: run.state_record.state != RunState::Done };
    Ok(installation.get_status(&drive_manual_mode(installation, run, Options::default(), stop, observer, select_mode)?))
}

fn drive_manual_mode(
    installation: &Installation,
    run: &Run,
    options: Options,
    stop: Cancel,
    observer: Observer,
    select_mode: impl FnOnce(&Run) -> Mode,
) -> Result<Run> {
    let ledger = &installation.ledger;
    let (run, _lock) = lock_run(installation, run)?;
    let mode = select_mode(&run);
    let workspace = installation.open_workspace(&run)?;
    let seal = ledger.find_seal(run.id)?.filter(|_| mode == Mode::ProveOnly { has_agent_edits: true });
    let mut config = match seal {
        Some(seal) => {
            let files = GoalFiles::from_seal(&run, &seal, &workspace)?;
            ResolvedConfig::resolve(installation, &run, files, ledger.get_options(run.id)?)?
        }
        None => ResolvedConfig::load(installation, &run, options)?,
    };
    // The effective configuration names the agent that worked. The options still name the one that a headless resume would use.
    if let Some(agent) = ledger.find_handover(run.id)?.and_then(|handover| handover.agent) {
        config.agent = agent.into();
    }
    validate_goal(ledger, &run, &config, &workspace)?;
    save_effective_config(ledger, &run, &config, None)?;
    ledger.set_requested_state(run.id, RequestedState::Running)?;
    let mut context = RunContext::open(installation, run, config, workspace, stop, observer)?;
    driver::drive(&mut context, mode, Vec::new())?;
    ledger.get_run(context.run.id)
}

//! Starts a run whose tasks come from a tracker. It has no agent or workspace: each issue gets a run of its own.

use longrun_host::{Lock, get_unix_time_ms};
use longrun_model::{GateFilter, Options, RequestedState, Run, RunState, StateRecord};
use longrun_text::Result;

use crate::config::ResolvedConfig;
use crate::environment::save_environment;
use crate::installation::Installation;
use crate::launch::keep_deadline_after_crash;
use crate::locks::lock_run;
use crate::preflight::{run_preflight, save_effective_config};

/// Runs the preflight, takes the run's lock, and stores the run as running.
pub fn start_coordinator(
    installation: &Installation,
    run: &Run,
    options: Options,
) -> Result<(Run, ResolvedConfig, Lock)> {
    let ledger = &installation.ledger;
    let (run, lock) = lock_run(installation, run)?;
    ledger.set_requested_state(run.id, RequestedState::Running)?;
    let mut config = ResolvedConfig::load(installation, &run, options)?;
    config.pin_start_time()?;
    let preflight = run_preflight(installation, &run, &config, &installation.open_workspace(&run)?)?;
    save_environment(installation, &run, &config, &preflight)?;
    keep_deadline_after_crash(ledger, &run, &mut config)?;
    ledger.with_transaction(|| {
        save_effective_config(ledger, &run, &config, Some(&preflight))?;
        ledger.withdraw_gates(run.id, &GateFilter::Caps)?;
        ledger.list_pending_gates(run.id)?.iter().try_for_each(|gate| ledger.mark_gate_delivered(gate.id))?;
        ledger.set_state_record(run.id, &StateRecord::new(RunState::Running, get_unix_time_ms()))
    })?;
    Ok((run, config, lock))
}

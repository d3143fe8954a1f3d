//! The loop around the state machine: apply an input, commit, perform the file effects, perform the action.

use longrun_host::get_unix_time_ms;
use longrun_model::Event;
use longrun_model::machine::{
    Action, ActionResult, Effect, FileEffect, Input, LedgerWrite, Mode, RunnerState, Startup, apply_input,
};
use longrun_text::{Error, Result};

use crate::checkout_watch::CheckoutWatch;
use crate::context::RunContext;
use crate::{actions, ledger_writes, notes, task_files};

struct Driver<'a, 'b> {
    context: &'a mut RunContext<'b>,
    /// The last committed state.
    state: RunnerState,
    /// The file effects that the ledger lists as pending.
    stored_effects: Vec<FileEffect>,
    /// File effects that failed, or were due while the checkout was elsewhere. They stay pending until the next start.
    failed_effects: Vec<FileEffect>,
}

/// Runs the machine until it exits, and returns the first error of any effect. `notices` are added as events first.
pub(crate) fn drive(context: &mut RunContext, mode: Mode, notices: Vec<Event>) -> Result<()> {
    let state = load_state(context, mode)?;
    let position = state.durable.checkout.clone().filter(|_| state.config.is_in_place);
    context.checkout = position.map(|position| CheckoutWatch::new(&context.workspace.repo, position));
    let pending_effects = context.ledger.list_pending_effects(context.run.id)?;
    let mut driver =
        Driver { context, state: state.clone(), stored_effects: pending_effects.clone(), failed_effects: Vec::new() };
    let cycle = state.get_cycle_number();
    let writes: Vec<_> = notices.into_iter().map(|event| LedgerWrite::AddEvent { cycle, event }).collect();
    driver.commit(state, &writes, &pending_effects)?;
    let mut result = driver.perform_file_effects(pending_effects).map(|()| ActionResult::Started);
    let mut first_error = None;
    let mut has_commit_failed = false;
    loop {
        let action_result = result.unwrap_or_else(|error| {
            tracing::warn!(run_id = %driver.context.run.id, kind = ?error.kind, %error, "an effect failed");
            first_error.get_or_insert_with(|| error.clone());
            ActionResult::Failed(error)
        });
        let (next_state, effects) = apply_input(&driver.state, driver.build_input(action_result));
        let (writes, file_effects, action) = split_effects(effects);
        if let Err(error) = driver.commit(next_state, &writes, &file_effects) {
            if std::mem::replace(&mut has_commit_failed, true) {
                return Err(first_error.unwrap_or(error));
            }
            // The transition is discarded, and the failure is applied to the last committed state.
            result = Err(error);
            continue;
        }
        let written = driver.perform_file_effects(file_effects);
        if action == Action::Exit {
            // Clears the pending effects that have been performed.
            let cleared = driver.commit(driver.state.clone(), &[], &[]);
            return first_error.map_or(written.and(cleared), Err);
        }
        result = written.and_then(|()| actions::perform_action(driver.context, &driver.state, action));
    }
}

fn load_state(context: &RunContext, mode: Mode) -> Result<RunnerState> {
    let RunContext { ledger, run, .. } = context;
    let durable = ledger.find_runner_state(run.id)?;
    Ok(RunnerState::new(Startup {
        mode,
        config: context.loop_config.clone(),
        durable: durable
            .ok_or_else(|| Error::internal(format_args!("run {} has a seal but no runner state", run.id)))?,
        totals: run.totals.clone(),
        baseline: ledger.get_baseline(run.id)?,
        has_baseline_cycle: ledger.find_cycle(run.id, 0)?.is_some(),
        fingerprints: ledger.list_fingerprints(run.id)?.into_iter().collect(),
        turn_usage: ledger.get_turn_usage(run.id)?,
        review_register: ledger.get_review_register(run.id)?,
        is_after_crash: run.state_record.state.is_live(),
        nonce: uuid::Uuid::new_v4().to_string(),
    }))
}

fn split_effects(effects: Vec<Effect>) -> (Vec<LedgerWrite>, Vec<FileEffect>, Action) {
    let mut writes = Vec::new();
    let mut file_effects = Vec::new();
    let mut next_action = Action::Exit;
    for effect in effects {
        match effect {
            Effect::Ledger(write) => writes.push(write),
            Effect::File(effect) => file_effects.push(effect),
            Effect::Action(action) => next_action = action,
        }
    }
    (writes, file_effects, next_action)
}

impl Driver<'_, '_> {
    fn build_input(&self, result: ActionResult) -> Input {
        Input {
            now: get_unix_time_ms(),
            is_stop_requested: self.context.poller.stop.is_cancelled(),
            config: self.context.loop_config.clone(),
            totals: self.context.run.totals.clone(),
            result,
        }
    }

    /// Stores `next_state`, `writes` and the pending `file_effects` in one transaction, then notifies the observer.
    fn commit(&mut self, next_state: RunnerState, writes: &[LedgerWrite], file_effects: &[FileEffect]) -> Result<()> {
        // If the transaction fails, the next guard loads the stored seal again.
        let has_new_seal = std::mem::take(&mut self.context.is_seal_uncommitted);
        let RunContext { ledger, run, seal, .. } = &*self.context;
        let pending_effects = [&self.failed_effects, file_effects].concat();
        let has_new_state = self.state.durable != next_state.durable || self.stored_effects != pending_effects;
        // Storing the totals also updates the time of the run's last activity.
        let has_activity = !writes.is_empty() || run.totals != next_state.totals;
        let mut events = Vec::new();
        let write_all = || {
            for write in writes {
                events.extend(ledger_writes::apply_write(ledger, run.id, write)?);
            }
            if has_new_seal {
                ledger.set_seal(run.id, seal)?;
            }
            if has_activity {
                ledger.set_totals(run.id, &next_state.totals)?;
            }
            if has_new_state {
                ledger.set_runner_state(run.id, &next_state.durable, &pending_effects)?;
            }
            Ok(())
        };
        // Losing a change of the edit owner to a power failure would attribute edits to the wrong party.
        if self.state.durable.edit_owner != next_state.durable.edit_owner
            || writes.iter().any(LedgerWrite::requires_sync)
        {
            ledger.with_transaction(write_all)?;
        } else if has_new_seal || has_activity || has_new_state {
            ledger.with_unsynced_transaction(write_all)?;
        }
        self.context.run.totals = next_state.totals.clone();
        self.state = next_state;
        self.stored_effects = pending_effects;
        for (cycle, event) in events {
            (self.context.observer)(&self.context.run, cycle, &event);
        }
        Ok(())
    }

    fn perform_file_effects(&mut self, effects: Vec<FileEffect>) -> Result<()> {
        if !effects.is_empty() && self.context.find_checkout_move()?.is_some() {
            self.failed_effects.extend(effects);
            return Ok(());
        }
        let run = &self.context.run;
        for (index, effect) in effects.iter().enumerate() {
            let result = match effect {
                FileEffect::AppendNote { file, text } => {
                    notes::append_note(run, self.state.config.goal.lang, *file, text)
                }
                FileEffect::RemoveQuestion => notes::remove_question(run),
                FileEffect::DeclineTask { task } => task_files::decline_task_file(run, task),
                FileEffect::WriteTaskFile { task } => {
                    task_files::write_task_file(self.context.ledger, run, task, self.state.durable.edit_owner)
                }
            };
            result.inspect_err(|_| self.failed_effects.extend_from_slice(&effects[index..]))?;
        }
        Ok(())
    }
}

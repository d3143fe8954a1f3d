//! One runner process over a [`World`]: the driver's loop, with an interruption at any point.

use longrun_model::machine::{Action, ActionResult, Effect, Input, Mode, RunnerState, Startup, apply_input};
use longrun_model::{GateFilter, RunState, StateRecord};
use longrun_text::{Error, Message};

use crate::actions::{perform_action, perform_file_effect};
use crate::world::World;

/// A process that needs more operations than this is in an endless loop.
const MAX_OPERATION_COUNT: u32 = 20_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Interruption {
    Crash,
    Stop,
    Pause,
    /// The next action fails without effect.
    Error,
}

/// Runs a process in `Mode::Loop` without interruption, and returns the state in which it ends.
pub fn run_to_end(world: &mut World) -> RunState {
    run_process(world, Mode::Loop { waits_for_answers: world.answer.is_some() }, None);
    world.ledger.state_record.state
}

/// Runs one process, and returns its number of operations. A commit, a file effect and an action are one operation
/// each, and `interruption` occurs before the one with its index.
pub fn run_process(world: &mut World, mode: Mode, interruption: Option<(u32, Interruption)>) -> u32 {
    let mut state = start_process(world, mode);
    let mut operation_count = 0;
    let mut has_error = false;
    let mut is_crash_due = |world: &mut World, has_error: &mut bool| {
        assert!(operation_count < MAX_OPERATION_COUNT, "the machine does not terminate");
        let due = interruption.filter(|(index, _)| *index == operation_count).map(|(_, kind)| kind);
        operation_count += 1;
        world.now += 60_000;
        world.is_stop_requested |= due == Some(Interruption::Stop);
        world.is_paused |= due == Some(Interruption::Pause);
        *has_error |= due == Some(Interruption::Error);
        due == Some(Interruption::Crash)
    };
    let mut next_action = None;
    'process: loop {
        for effect in world.ledger.pending_effects.clone() {
            if is_crash_due(world, &mut has_error) {
                break 'process;
            }
            perform_file_effect(world, &effect);
        }
        let result = match next_action.take() {
            None => ActionResult::Started,
            Some(Action::Exit) => break,
            Some(_) if is_crash_due(world, &mut has_error) => break,
            Some(_) if std::mem::take(&mut has_error) => {
                ActionResult::Failed(Error::blocked(Message::verbatim("disk full")))
            }
            Some(action) => perform_action(world, &state, action),
        };
        let input = Input {
            now: world.now,
            is_stop_requested: world.is_stop_requested,
            config: world.config.clone(),
            totals: world.ledger.totals.clone(),
            result,
        };
        let (next_state, effects) = apply_input(&state, input);
        if is_crash_due(world, &mut has_error) {
            break;
        }
        state = next_state;
        next_action = Some(commit(world, &state, effects));
    }
    operation_count
}

fn start_process(world: &mut World, mode: Mode) -> RunnerState {
    world.is_stop_requested = false;
    world.is_paused = false;
    let ledger = &mut world.ledger;
    let is_after_crash = ledger.state_record.state.is_live();
    if matches!(mode, Mode::Loop { .. }) {
        if !is_after_crash {
            ledger.totals.stall_half_cycle_count = 0;
        }
        ledger.apply_write(longrun_model::machine::LedgerWrite::WithdrawGates(GateFilter::Caps));
        ledger.state_record = StateRecord::new(RunState::Running, world.now);
    }
    RunnerState::new(Startup {
        mode,
        config: world.config.clone(),
        // Only what survives serialisation survives a restart.
        durable: serde_json::from_value(serde_json::json!(ledger.durable)).unwrap(),
        totals: ledger.totals.clone(),
        baseline: ledger.baseline.clone(),
        has_baseline_cycle: !ledger.cycles.is_empty(),
        fingerprints: ledger.fingerprints.clone(),
        turn_usage: ledger.turn_usage.clone(),
        review_register: ledger.review_register.clone(),
        is_after_crash,
        nonce: world.now.to_string(),
    })
}

fn commit(world: &mut World, state: &RunnerState, mut effects: Vec<Effect>) -> Action {
    let Some(Effect::Action(action)) = effects.pop() else { panic!("the last effect is not an action") };
    let ledger = &mut world.ledger;
    ledger.durable = state.durable.clone();
    ledger.totals = state.totals.clone();
    ledger.pending_effects.clear();
    for effect in effects {
        match effect {
            Effect::Ledger(write) => ledger.apply_write(write),
            Effect::File(effect) => ledger.pending_effects.push(effect),
            Effect::Action(action) => panic!("a transition has a second action: {action:?}"),
        }
    }
    action
}

//! The first half of a cycle: the prompt, the agent's turn, and their recovery after a crash.

use longrun_text::msg;

use super::durable::{Conversation, OpenCycle};
use super::effect::{Action, LedgerWrite};
use super::fallback::treat_reserve_as_limit;
use super::input::{ProviderError, TurnOutcome};
use super::step::Step;
use super::transition::Transition;
use super::waiting::schedule_next_cycle;
use crate::cycle::{CycleEnd, TurnUsage};
use crate::event::Event;
use crate::gate::GateFilter;
use crate::status::Cause;

const COMPLETION_STEPS: [Step; 4] = [Step::Guard, Step::ReadQuestion, Step::SyncTasks, Step::CollectChanges];

/// Stores the open cycle in the transaction that precedes the prompt.
pub(super) fn start_cycle(transition: &mut Transition) -> Action {
    let state = &mut transition.state;
    let digest = blake3::hash(state.nonce.as_bytes()).to_hex();
    state.nonce = digest.to_string();
    state.durable.open_cycle = Some(OpenCycle {
        started_at: transition.now,
        marker: format!("longrun-{}", &digest[..32]),
        sent_message_count: state.durable.pending_prompt_messages.len(),
        ..OpenCycle::default()
    });
    state.turn_usage = TurnUsage::default();
    let task = state.get_active_task_id();
    transition.write_ledger(LedgerWrite::WithdrawGates(GateFilter::GoalSignOff));
    transition.write_ledger(LedgerWrite::SetTurnUsage(TurnUsage::default()));
    transition.add_event(Event::CycleStarted { task });
    Action::RunTurn
}

pub(super) fn handle_turn_end(transition: &mut Transition, mut outcome: TurnOutcome) {
    treat_reserve_as_limit(&transition.state.config, &mut outcome);
    let state = &mut transition.state;
    state.record_quota_report(&outcome);
    let options = &state.config.options;
    let is_adopted = options.adopt.is_some();
    // A conversation that cannot be opened would fail every later cycle too.
    let has_failed = outcome.ending == CycleEnd::Failed || outcome.provider_error == Some(ProviderError::Outage);
    let is_unusable = has_failed && !outcome.usage.is_prompt_delivered;
    let is_finished = is_unusable || outcome.ending == CycleEnd::HandedOff;
    let is_continued = is_adopted || (options.keep_conversation == Some(true) && !is_finished);
    let previous_session = state.durable.conversation.take().map(|conversation| conversation.session);
    let session = outcome.usage.session.clone().or(previous_session).filter(|_| is_continued);
    state.durable.conversation = session.map(|session| Conversation { session, bands: outcome.bands });
    if let Some(open_cycle) = &mut state.durable.open_cycle {
        open_cycle.ending = Some(outcome.ending);
        open_cycle.final_message = outcome.final_message;
    }
    state.turn_usage = outcome.usage;
    if !is_adopted && outcome.provider_error.is_none() {
        schedule_next_cycle(transition);
    }
    transition.push_steps([Step::HandleWorkerError(outcome.provider_error)]);
    transition.push_steps(COMPLETION_STEPS);
}

/// Completes a cycle that a crash or an error left open. Its prompt is never sent again.
pub(super) fn recover_cycle(transition: &mut Transition) -> Option<Action> {
    let state = &transition.state;
    let open_cycle = state.durable.open_cycle.as_ref()?;
    if open_cycle.ending.is_some() {
        transition.push_steps(COMPLETION_STEPS);
        return None;
    }
    let is_delivered = state.turn_usage.is_prompt_delivered;
    let continued_session = state.durable.conversation.as_ref().map(|conversation| &conversation.session);
    match state.turn_usage.session.as_ref().or(continued_session) {
        // Only a reviewed run counts a delivered prompt that changed nothing as a cycle.
        Some(session) if !is_delivered && state.config.has_reviewer() => {
            Some(Action::FindPrompt { session: session.clone(), marker: open_cycle.marker.clone() })
        }
        _ => {
            handle_prompt_search(transition, Some(is_delivered));
            None
        }
    }
}

/// An uncertain delivery blocks the run once. On the next start it counts as delivered.
pub(super) fn handle_prompt_search(transition: &mut Transition, is_delivered: Option<bool>) {
    let cycle = transition.state.get_cycle_number();
    let Some(open_cycle) = &mut transition.state.durable.open_cycle else { return };
    if is_delivered.is_none() && !std::mem::replace(&mut open_cycle.is_delivery_warning_shown, true) {
        return transition.block_run(Cause::Error, msg!("run-delivery-uncertain", cycle = cycle));
    }
    open_cycle.ending = Some(CycleEnd::Interrupted);
    transition.state.turn_usage.is_prompt_delivered = is_delivered.unwrap_or(true);
    transition.write_ledger(LedgerWrite::SetTurnUsage(transition.state.turn_usage.clone()));
    transition.add_event(Event::from_warning(msg!("run-recovering", cycle = cycle)));
    transition.push_steps(COMPLETION_STEPS);
}

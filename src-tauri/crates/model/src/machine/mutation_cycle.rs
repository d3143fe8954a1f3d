//! The one further cycle in which the agent can strengthen its tests against the mutants that survived a passed proof.
//!
//! The work is already proved, so this cycle never starts past a cap, and it is reverted if it breaks the proof.

use longrun_text::msg;
use serde::{Deserialize, Serialize};

use super::durable::PendingCheckpoint;
use super::state::RunnerState;
use super::step::Step;
use super::transition::Transition;
use crate::event::Event;
use crate::mutation::{DEFAULT_MUTATION_MS, SurvivingMutant};
use crate::path::ProjectPath;
use crate::snapshot::Snapshot;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MutationCycle {
    #[default]
    NotOffered,
    Offered(ProvedWork),
    RevertPending(ProvedWork),
    Closed,
}

/// The state to which the cycle is reverted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProvedWork {
    pub snapshot: Snapshot,
    /// The number of finished cycles at the time of the proof.
    pub cycle_count: u32,
}

impl MutationCycle {
    pub fn get_proved_work(&self) -> Option<&ProvedWork> {
        match self {
            Self::Offered(work) | Self::RevertPending(work) => Some(work),
            Self::NotOffered | Self::Closed => None,
        }
    }

    pub(super) fn get_pending_revert(&self) -> Option<&ProvedWork> {
        self.get_proved_work().filter(|_| matches!(self, Self::RevertPending(_)))
    }

    /// Forgets the proved work, so that the cycle is neither reverted nor offered again.
    pub(super) fn close(&mut self) {
        if *self != Self::NotOffered {
            *self = Self::Closed;
        }
    }
}

/// Returns the time for mutation testing, which is at most half of the time that the run has left.
pub fn select_mutation_ms(state: &RunnerState, now: i64) -> u64 {
    state.config.options.mutation_ms.unwrap_or(DEFAULT_MUTATION_MS).min(get_remaining_ms(state, now) / 2)
}

/// Returns the time until the run's time cap or its deadline.
fn get_remaining_ms(state: &RunnerState, now: i64) -> u64 {
    let caps = &state.config.caps;
    let until_deadline_ms =
        caps.stop_at.map_or(u64::MAX, |deadline| u64::try_from(deadline.saturating_sub(now)).unwrap_or(0));
    caps.total_ms.saturating_sub(state.totals.get_active_ms()).min(until_deadline_ms)
}

/// Called after a passed proof of the goal. Returns whether the agent gets the cycle.
pub(super) fn offer_cycle(transition: &mut Transition, survivors: &[SurvivingMutant]) -> bool {
    let state = &transition.state;
    // A further cycle would void a review or a sign-off, and an open gate or a stall would keep it from starting.
    let is_offered = !survivors.is_empty()
        && state.durable.mutation_cycle == MutationCycle::NotOffered
        && state.mode.is_loop()
        && transition.find_reached_cap().is_none()
        && get_remaining_ms(state, transition.now) > state.config.caps.cycle_ms
        && !state.config.caps.is_stalled(state.totals.stall_half_cycle_count)
        && !state.config.has_reviewer()
        && !state.durable.evaluation.is_signed_off
        && state.pending_gates.is_empty();
    if !is_offered {
        transition.state.durable.mutation_cycle.close();
        return false;
    }
    let work = ProvedWork { snapshot: state.durable.latest_snapshot.clone(), cycle_count: state.totals.cycles };
    transition.state.durable.mutation_cycle = MutationCycle::Offered(work);
    transition.state.durable.evaluation.has_unsent_input = true;
    transition.add_event(Event::from_info(msg!("mutation-cycle-offered", count = survivors.len())));
    transition.queue_prompt_message(&msg!("mutation-prompt"));
    survivors.iter().for_each(|survivor| transition.queue_prompt_message(&survivor.describe()));
    true
}

/// Queues the revert if the offered cycle has ended and its files fail the checks or the proof. Returns whether it did.
pub(super) fn revert_if_broken(transition: &mut Transition) -> bool {
    let state = &mut transition.state;
    let durable = &mut state.durable;
    let MutationCycle::Offered(work) = &durable.mutation_cycle else { return false };
    let is_broken = !durable.evaluation.is_passing || durable.evaluation.is_rejected;
    if state.totals.cycles <= work.cycle_count || !is_broken {
        return false;
    }
    // In the user's checkout, an edit during the cycle may be the user's. A later cycle follows the user's input.
    let can_revert = !state.config.is_in_place && state.totals.cycles == work.cycle_count + 1;
    durable.mutation_cycle =
        if can_revert { MutationCycle::RevertPending(work.clone()) } else { MutationCycle::Closed };
    if can_revert {
        transition.push_steps([Step::RevertMutationCycle]);
    }
    can_revert
}

pub(super) fn handle_revert(
    transition: &mut Transition,
    mut paths: Vec<ProjectPath>,
    latest_snapshot: Snapshot,
    accepted_snapshot: Snapshot,
) {
    let durable = &mut transition.state.durable;
    durable.mutation_cycle = MutationCycle::Closed;
    let backup = std::mem::replace(&mut durable.latest_snapshot, latest_snapshot);
    durable.accepted_snapshot = accepted_snapshot;
    durable.evaluation.invalidate_results();
    let message = msg!("mutation-cycle-reverted", snapshot = backup.commit.abbreviate());
    let body = transition.render(&message);
    transition.add_event(Event::from_warning(message));
    paths.retain(|path| transition.state.config.is_allowed(path));
    let subject = format!("revert cycle {}", transition.state.totals.cycles);
    transition.state.durable.pending_checkpoint = Some(PendingCheckpoint { cycle: None, paths, subject, body });
    transition.push_steps([Step::WriteCheckpoint]);
}

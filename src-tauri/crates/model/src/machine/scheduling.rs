//! The top of the loop: applies what the user has requested, then queues the next work.

use std::sync::Arc;

use longrun_goal::Criterion;
use longrun_text::{Message, msg};

use super::answers::{deliver_answer, deliver_note};
use super::decision::{Facts, NextWork, select_next_work};
use super::evidence::is_ready_for_proof;
use super::fallback::start_cycle_or_wait;
use super::input::Inbox;
use super::start_time::wait_for_start_time;
use super::state::RunnerState;
use super::step::Step;
use super::tasks::{block_on_tasks, record_task_failure, replace_backlog, select_task};
use super::transition::Transition;
use super::waiting::queue_wait;
use crate::check::CheckResult;
use crate::gate::{Gate, GateSubject};
use crate::path::format_path_list;
use crate::status::{Cap, Cause, RunState, StateRecord};
use crate::time::{SECOND_MS, add_duration, format_local_time};

/// How often an adopted conversation that is in use elsewhere is tested again.
const CONVERSATION_POLL_INTERVAL_MS: u64 = 5 * SECOND_MS;

pub(super) fn handle_inbox(transition: &mut Transition, inbox: Inbox) {
    let is_loop = transition.state.mode.is_loop();
    if is_loop && transition.is_stop_requested {
        return transition.end_run(StateRecord::new(RunState::Stopped, transition.now));
    }
    if is_loop && inbox.is_paused {
        return transition.push_steps([
            Step::ReleaseWorkspace,
            Step::WaitWhilePaused,
            Step::AcceptCheckout,
            Step::AcquireWorkspace,
        ]);
    }
    if is_loop && inbox.has_run_directory_edits {
        // The edits are imported while the edit owner is the user, so that they are sealed and not reverted.
        return transition.push_steps([Step::AcquireWorkspace]);
    }
    let (answered_gates, open_gates): (Vec<_>, _) =
        inbox.pending_gates.into_iter().partition(|gate| gate.answer.is_some());
    transition.state.pending_gates = open_gates;
    transition.state.review_register = Arc::new(inbox.review_register);
    if let Some(backlog) = inbox.backlog {
        replace_backlog(transition, backlog);
    }
    for gate in &answered_gates {
        deliver_answer(transition, gate);
    }
    for (id, text) in inbox.notes {
        deliver_note(transition, id, text);
    }
    if transition.state.durable.proof.pending_decision.is_some() {
        return transition.push_steps([Step::ApplyTestDecision, Step::WriteCheckpoint]);
    }
    // An answer can change the backlog, which the next poll reads again.
    if !is_loop || !answered_gates.is_empty() {
        return;
    }
    if let Some(backlog) = transition.state.backlog.clone() {
        select_task(transition, &backlog);
    }
    if !transition.state.durable.evaluation.is_measured {
        return transition.push_steps([Step::MeasureIfOutdated]);
    }
    if transition.state.totals.cycles == 0 && !transition.state.durable.proof.is_tried {
        return transition.push_steps([Step::TryProof]);
    }
    if super::mutation_cycle::revert_if_broken(transition) {
        return;
    }
    let has_task = transition.state.durable.active_task.is_some();
    match select_next_work(&collect_facts(transition)) {
        NextWork::Review | NextWork::Prove | NextWork::StartCycle if wait_for_start_time(transition) => {}
        NextWork::AwaitAnswer => await_answer(transition),
        NextWork::Review => transition.push_steps([Step::StartReview { stale_count: 0 }]),
        NextWork::Prove if has_task => transition.push_steps([Step::ProveTask]),
        NextWork::Prove => transition.push_steps([Step::ProveGoal]),
        NextWork::BlockOnTasks => block_on_tasks(transition),
        NextWork::Stall if has_task => record_task_failure(transition),
        NextWork::Stall => {
            let reason = describe_stall(&transition.state);
            transition.end_run(StateRecord::new(RunState::Stalled, transition.now).with_reason(reason));
        }
        NextWork::StopAtCap(cap) => stop_at_cap(transition, cap),
        NextWork::StartCycle => queue_cycle(transition, inbox.is_conversation_in_use),
    }
}

/// Describes a stall, with the goal's required checks that fail.
fn describe_stall(state: &RunnerState) -> Message {
    let cycles = state.config.caps.stall;
    let results = &state.durable.evaluation.latest_results;
    let mut failing_criteria = state.config.goal.get_required_criteria();
    failing_criteria.retain(|criterion| results.get(&criterion.id).is_some_and(CheckResult::is_failure));
    if failing_criteria.is_empty() {
        return msg!("run-stalled", cycles = cycles);
    }
    let labels: Vec<_> = failing_criteria.iter().map(Criterion::format_label).collect();
    msg!("run-stalled-failing", cycles = cycles, checks = format_path_list(&labels))
}

fn collect_facts(transition: &Transition) -> Facts {
    let state = &transition.state;
    let evaluation = &state.durable.evaluation;
    let task = state.durable.active_task.as_ref();
    let mut subjects = state.pending_gates.iter().map(|gate| &gate.subject);
    let is_stalled = task.is_some_and(|task| task.is_blocked_by_agent)
        || state.config.caps.is_stalled(state.totals.stall_half_cycle_count);
    let is_queue_blocked =
        task.is_none() && state.backlog.as_ref().is_some_and(|backlog| backlog.iter_unfinished().next().is_some());
    Facts {
        has_open_question: subjects.clone().any(GateSubject::is_blocking),
        is_blocked_by_gate: (evaluation.is_last_cycle_unchanged || is_stalled)
            && subjects.any(|subject| matches!(subject, GateSubject::Command { .. })),
        is_review_due: evaluation.is_review_due && state.config.has_reviewer(),
        is_ready_for_proof: !is_queue_blocked && is_ready_for_proof(state),
        has_unsent_input: evaluation.has_unsent_input,
        is_queue_blocked,
        is_stalled,
        cap: transition.find_reached_cap(),
    }
}

/// A run that needs a waiver, may not wait, or is past its deadline ends as blocked and leaves the gate open.
fn await_answer(transition: &mut Transition) {
    let state = &transition.state;
    let find_failure = |gate: &Gate| match &gate.subject {
        GateSubject::Waiver { proof } => proof.failures.first().cloned(),
        _ => None,
    };
    if let Some(failure) = state.pending_gates.iter().find_map(find_failure) {
        return transition.block_run(Cause::Gate, msg!("evidence-blocked", failure = failure));
    }
    let reason = msg!("run-needs-answer");
    if state.mode.waits_for_answers() && !state.config.caps.is_past_deadline(transition.now) {
        queue_wait(transition, Cause::Gate, reason, None);
    } else {
        transition.block_run(Cause::Gate, reason);
    }
}

pub(super) fn stop_at_cap(transition: &mut Transition, cap: Cap) {
    let caps = &transition.state.config.caps;
    let reached = caps.describe(cap);
    let subject = GateSubject::from_cap(cap, caps, &transition.state.totals);
    transition.open_gate(subject);
    transition.end_run(StateRecord::new(RunState::Capped, transition.now).with_cause(Cause::Cap { cap }, reached));
}

fn queue_cycle(transition: &mut Transition, is_conversation_in_use: bool) {
    let state = &transition.state;
    if let Some(time) = state.durable.next_cycle_at.filter(|&time| time > transition.now) {
        let reason = msg!("run-next-cycle-at", time = format_local_time(time, &state.config.time_zone));
        queue_wait(transition, Cause::Scheduled, reason, Some(time));
    } else if is_conversation_in_use {
        let until = add_duration(transition.now, CONVERSATION_POLL_INTERVAL_MS);
        queue_wait(transition, Cause::Scheduled, msg!("run-conversation-in-use"), Some(until));
    } else {
        start_cycle_or_wait(transition);
    }
}

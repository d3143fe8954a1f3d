//! Delivers the user's answers and notes between cycles.

use longrun_text::msg;

use super::effect::{FileEffect, LedgerWrite, NoteFile};
use super::proof_decisions::{deliver_test_decision, deliver_waiver};
use super::tasks::report_closed_task;
use super::transition::Transition;
use crate::backlog::TaskUpdate;
use crate::event::Event;
use crate::gate::{Gate, GateSubject};
use crate::ids::NoteId;
use crate::summary::format_decision_line;

pub(super) fn deliver_answer(transition: &mut Transition, gate: &Gate) {
    let config = transition.state.config.clone();
    if let Some(line) = format_decision_line(gate, config.goal.lang, &config.time_zone) {
        transition.append_text(NoteFile::Decisions, line);
    }
    transition.write_ledger(LedgerWrite::MarkGateDelivered { gate: gate.id, permit: gate.get_permit() });
    let evaluation = &mut transition.state.durable.evaluation;
    match (&gate.subject, gate.is_approved()) {
        // Approving has already raised the cap in the stored options.
        (GateSubject::Cap { .. }, _) => return,
        // The service publishes, and the agent has no part in it.
        (GateSubject::Publish { .. }, _) => return,
        (GateSubject::Task { task, .. }, true) => return transition.update_task(task, TaskUpdate::Reopen),
        (GateSubject::Task { task, .. }, false) => {
            transition.write_ledger(LedgerWrite::RemoveTask(task.clone()));
            return transition.write_file(FileEffect::DeclineTask { task: task.clone() });
        }
        (GateSubject::SignOff { task: None, .. }, true) => {
            evaluation.is_signed_off = true;
            return;
        }
        (GateSubject::SignOff { task: Some(task), .. }, true) => {
            let confirmation = transition.render(&msg!("queue-signed-off"));
            transition.update_task(task, TaskUpdate::SignOff { confirmation });
            return report_closed_task(transition, task);
        }
        (GateSubject::SignOff { task: None, .. }, false) => evaluation.is_rejected = true,
        (GateSubject::SignOff { task: Some(task), .. }, false) => transition.update_task(task, TaskUpdate::Reopen),
        (GateSubject::TestChange { change }, is_approved) => deliver_test_decision(transition, change, is_approved),
        (GateSubject::Waiver { proof }, is_approved) => deliver_waiver(transition, proof, is_approved),
        (GateSubject::Question { .. }, _) | (GateSubject::Command { .. }, true) => evaluation.has_unsent_input = true,
        (GateSubject::Command { .. }, false) => {}
    }
    // The answer is new information for the agent, so the stall count restarts.
    let state = &mut transition.state;
    state.totals.stall_half_cycle_count = 0;
    state.durable.evaluation.is_last_cycle_unchanged = false;
    state.durable.pending_prompt_messages.extend(gate.format_agent_message(config.goal.lang));
}

pub(super) fn deliver_note(transition: &mut Transition, id: NoteId, text: String) {
    transition.queue_prompt_message(&msg!("run-note", text = &text));
    transition.state.durable.evaluation.has_unsent_input = true;
    transition.state.durable.mutation_cycle.close();
    transition.write_ledger(LedgerWrite::RemoveNote(id));
    transition.add_event(Event::Note { text });
}

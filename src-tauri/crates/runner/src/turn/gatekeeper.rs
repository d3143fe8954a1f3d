//! [`Gatekeeper`]: answers an agent's tool calls, and holds those that match a gate rule for the user.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::tz::TimeZone;
use longrun_agents::ToolDecision;
use longrun_host::{fs, get_unix_time_ms};
use longrun_model::machine::NoteFile;
use longrun_model::summary::format_decision_line;
use longrun_model::{Cause, Event, Gate, GateId, GateSubject, RunState, StateRecord};
use longrun_shell::Action;
use longrun_store::Protection;
use longrun_text::{Result, msg};

use super::state::Turn;
use crate::{gates, notes};

/// A tool call that is blocked, with the model paused, until its gate is answered.
struct HeldCall {
    request_id: String,
    gate_id: GateId,
    command: String,
    directory: PathBuf,
    /// `Turn::elapsed_ms` when the call arrived.
    held_at_ms: u64,
}

#[derive(Default)]
pub(super) struct Gatekeeper {
    held_calls: Vec<HeldCall>,
    /// The commands that the user denied in this turn, with the message for the agent.
    denials: HashMap<String, String>,
}

impl Gatekeeper {
    pub fn is_holding(&self) -> bool {
        !self.held_calls.is_empty()
    }

    pub fn handle_request(&mut self, turn: &mut Turn, request_id: String, action: &Action) -> Result<()> {
        let ledger = turn.settings.ledger;
        let rules = &turn.settings.rules;
        let Some(gate_match) = rules
            .find_match(action, |path| fs::read_optional(&turn.settings.sandbox.to_real_path(path)).ok().flatten())
        else {
            let is_permitted = turn.is_worker() && rules.is_permitted(action);
            let decision = if is_permitted { ToolDecision::AllowUnsandboxed } else { ToolDecision::Allow };
            return send_decision(turn, &request_id, decision);
        };
        let command = action.to_text();
        let directory = turn.settings.sandbox.to_mounted_path(action.cwd().unwrap_or(turn.run.get_working_project()));
        let decision = if !turn.is_worker() {
            ToolDecision::Deny(gate_match.reason.to_string())
        } else if ledger.consume_permit(turn.run.id, &command, &directory)? {
            ToolDecision::AllowUnsandboxed
        } else if let Some(message) = self.denials.get(&command) {
            ToolDecision::Deny(message.clone())
        } else {
            let subject = GateSubject::Command {
                command: command.clone(),
                directory: directory.clone(),
                rule: gate_match.rule,
                reason: gate_match.reason,
            };
            // A gate that is already open has had its hold, in this cycle or an earlier one.
            if let Some(gate_id) = gates::open_gate(ledger, turn.run.id, turn.settings.cycle, &subject)? {
                turn.notify_observer(&Event::GateOpened { gate: gate_id });
                if turn.settings.gate_hold_ms > 0 {
                    self.held_calls.push(HeldCall {
                        request_id,
                        gate_id,
                        command,
                        directory,
                        held_at_ms: turn.elapsed_ms,
                    });
                    let waiting = StateRecord::new(RunState::Waiting, get_unix_time_ms());
                    return ledger
                        .set_state_record(turn.run.id, &waiting.with_cause(Cause::Gate, msg!("run-needs-answer")));
                }
            }
            deny_unanswered(turn)
        };
        send_decision(turn, &request_id, decision)
    }

    /// Delivers the answers to command gates, and denies the calls that have been held for `gate_hold_ms`.
    pub fn deliver_answers(&mut self, turn: &mut Turn) -> Result<()> {
        let was_holding = self.is_holding();
        for gate in turn.settings.ledger.list_pending_gates(turn.run.id)? {
            self.deliver_answer(turn, &gate)?;
        }
        let is_overdue = |call: &mut HeldCall| turn.elapsed_ms - call.held_at_ms >= turn.settings.gate_hold_ms;
        for call in self.held_calls.extract_if(.., is_overdue).collect::<Vec<_>>() {
            turn.session.answer_request(&call.request_id, deny_unanswered(turn));
            turn.add_event(&Event::from_info(msg!("gate-left-open", id = call.gate_id)))?;
        }
        if was_holding && !self.is_holding() { set_running(turn) } else { Ok(()) }
    }

    fn deliver_answer(&mut self, turn: &mut Turn, gate: &Gate) -> Result<()> {
        let lang = turn.settings.lang;
        let (GateSubject::Command { command, .. }, Some(message)) = (&gate.subject, gate.format_agent_message(lang))
        else {
            return Ok(());
        };
        let index = self.held_calls.iter().position(|call| call.gate_id == gate.id);
        if index.is_none() && !turn.capabilities.supports_steering {
            return Ok(());
        }
        if let Some(line) = format_decision_line(gate, lang, &TimeZone::system()) {
            notes::append_note(turn.run, lang, NoteFile::Decisions, &line)?;
        }
        if gate.is_approved() {
            self.denials.remove(command);
        } else {
            self.denials.insert(command.clone(), message.clone());
        }
        let ledger = turn.settings.ledger;
        let mark_delivered = || gates::mark_delivered(ledger, gate.run, gate.id, gate.get_permit().as_ref());
        let Some(call) = index.map(|index| self.held_calls.remove(index)) else {
            return turn.send_user_message(message, mark_delivered);
        };
        mark_delivered()?;
        let is_permitted = ledger.consume_permit(gate.run, &call.command, &call.directory)?;
        let decision = if is_permitted { ToolDecision::AllowUnsandboxed } else { ToolDecision::Deny(message) };
        send_decision(turn, &call.request_id, decision)
    }

    /// Stops holding at the end of the turn. The gates stay open.
    pub fn release_calls(&mut self, turn: &Turn) -> Result<()> {
        if std::mem::take(&mut self.held_calls).is_empty() { Ok(()) } else { set_running(turn) }
    }
}

fn send_decision(turn: &mut Turn, request_id: &str, decision: ToolDecision) -> Result<()> {
    if decision == ToolDecision::AllowUnsandboxed {
        turn.settings.ledger.add_protection_record(turn.run.id, Protection::CommandSandbox, false)?;
    }
    turn.session.answer_request(request_id, decision);
    Ok(())
}

fn deny_unanswered(turn: &Turn) -> ToolDecision {
    ToolDecision::Deny(msg!("gate-go-on").render(turn.settings.lang))
}

fn set_running(turn: &Turn) -> Result<()> {
    turn.settings.ledger.set_state_record(turn.run.id, &StateRecord::new(RunState::Running, get_unix_time_ms()))
}

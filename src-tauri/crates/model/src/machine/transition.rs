//! [`Transition`]: the state that is being computed from one input, with the effects collected so far.

use std::sync::Arc;

use longrun_text::{Message, msg};

use super::effect::{Effect, FileEffect, LedgerWrite, NoteFile};
use super::state::RunnerState;
use super::step::Step;
use crate::backlog::TaskUpdate;
use crate::event::Event;
use crate::gate::GateSubject;
use crate::ids::TaskId;
use crate::status::{Cap, Cause, RunState, StateRecord};
use crate::summary::format_note_line;

pub(super) struct Transition {
    pub state: RunnerState,
    pub effects: Vec<Effect>,
    pub now: i64,
    pub is_stop_requested: bool,
}

impl Transition {
    /// Queues `steps`, in order, before those that are already queued.
    pub fn push_steps<const N: usize>(&mut self, steps: [Step; N]) {
        for step in steps.into_iter().rev() {
            self.state.steps.push_front(step);
        }
    }

    /// Replaces the queue with the steps that end the run in `record`.
    pub fn end_run(&mut self, record: StateRecord) {
        self.state.durable.evaluation.completion = (record.state == RunState::Done).then(|| record.clone());
        let is_delivered = record.state == RunState::Done && self.state.mode.is_loop();
        self.state.steps.clear();
        self.push_steps([
            Step::ReleaseWorkspace,
            Step::WriteFinalNote(record.clone()),
            Step::WriteCheckpoint,
            if is_delivered { Step::Deliver(record) } else { Step::Exit(Some(record)) },
        ]);
    }

    pub fn block_run(&mut self, cause: Cause, reason: Message) {
        self.end_run(StateRecord::new(RunState::Blocked, self.now).with_cause(cause, reason));
    }

    pub fn find_reached_cap(&self) -> Option<Cap> {
        self.state.config.caps.find_reached(&self.state.totals, self.state.quota_used, self.now)
    }

    pub fn render(&self, message: &Message) -> String {
        message.render(self.state.config.goal.lang)
    }

    pub fn write_ledger(&mut self, write: LedgerWrite) {
        self.effects.push(Effect::Ledger(write));
    }

    pub fn write_file(&mut self, effect: FileEffect) {
        self.effects.push(Effect::File(effect));
    }

    pub fn add_event(&mut self, event: Event) {
        self.write_ledger(LedgerWrite::AddEvent { cycle: self.state.get_cycle_number(), event });
    }

    pub fn add_fingerprint(&mut self, fingerprint: String) {
        if !self.state.fingerprints.contains(&fingerprint) {
            Arc::make_mut(&mut self.state.fingerprints).insert(fingerprint.clone());
            self.write_ledger(LedgerWrite::AddFingerprint(fingerprint));
        }
    }

    pub fn open_gate(&mut self, subject: GateSubject) {
        self.write_ledger(LedgerWrite::OpenGate { cycle: self.state.get_cycle_number(), subject });
    }

    pub fn update_task(&mut self, task: &TaskId, update: TaskUpdate) {
        self.write_ledger(LedgerWrite::UpdateTask { task: task.clone(), update });
        self.write_file(FileEffect::WriteTaskFile { task: task.clone() });
    }

    pub fn queue_prompt_message(&mut self, message: &Message) {
        let text = self.render(message);
        if !self.state.durable.pending_prompt_messages.contains(&text) {
            self.state.durable.pending_prompt_messages.push(text);
        }
    }

    /// Appends `text` to a note file. All appends of a transition to one file become one effect, so that the driver
    /// can tell from the end of the file whether it was performed.
    pub fn append_text(&mut self, file: NoteFile, text: String) {
        for effect in &mut self.effects {
            if let Effect::File(FileEffect::AppendNote { file: pending_file, text: pending_text }) = effect
                && *pending_file == file
            {
                pending_text.push_str(&text);
                return;
            }
        }
        self.write_file(FileEffect::AppendNote { file, text });
    }

    /// Appends a line with the time and the cycle number.
    pub fn append_note(&mut self, file: NoteFile, message: &Message) {
        let cycle = self.render(&msg!("run-cycle", number = self.state.get_cycle_number()));
        let text = format!("{cycle} · {}", self.render(message));
        self.append_text(file, format_note_line(self.now, &self.state.config.time_zone, &text));
    }

    /// Reports a failure to the agent, in `failures.md` and to the user.
    pub fn report_failure(&mut self, message: Message) {
        self.queue_prompt_message(&message);
        self.append_note(NoteFile::Failures, &message);
        self.add_event(Event::from_warning(message));
    }
}

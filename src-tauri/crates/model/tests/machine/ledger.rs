//! An in-memory ledger. It panics on a write that the real one must never receive.

use std::collections::BTreeSet;

use longrun_model::machine::{DurableState, FileEffect, LedgerWrite};
use longrun_model::{
    Answer, Backlog, CheckResult, Choice, Cycle, Event, Gate, GateId, NoteId, ProgressOutcome, ReviewRegister, RunId,
    RunTotals, StateRecord, TurnUsage,
};

#[derive(Debug, Default)]
pub struct Ledger {
    pub durable: DurableState,
    pub pending_effects: Vec<FileEffect>,
    pub totals: RunTotals,
    pub state_record: StateRecord,
    pub turn_usage: TurnUsage,
    pub baseline: Vec<CheckResult>,
    pub cycles: Vec<Cycle>,
    pub fingerprints: BTreeSet<String>,
    pub events: Vec<(u32, Event)>,
    pub gates: Vec<Gate>,
    pub delivered_gates: BTreeSet<GateId>,
    pub notes: Vec<(NoteId, String)>,
    pub backlog: Option<Backlog>,
    pub review_register: ReviewRegister,
}

impl Ledger {
    pub fn list_pending_gates(&self) -> Vec<Gate> {
        self.gates.iter().filter(|gate| !self.delivered_gates.contains(&gate.id)).cloned().collect()
    }

    pub fn answer_open_gates(&mut self, choice: Choice) {
        for gate in self.gates.iter_mut().filter(|gate| gate.answer.is_none()) {
            gate.answer = Some(Answer { choice, note: Some(format!("<answer {}>", gate.id)), time: 0 });
        }
    }

    pub fn count_events(&self, is_counted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|(_, event)| is_counted(event)).count()
    }

    pub fn apply_write(&mut self, write: LedgerWrite) {
        match write {
            LedgerWrite::SetState(record) => self.state_record = record,
            LedgerWrite::AddEvent { cycle, event } => self.events.push((cycle, event)),
            LedgerWrite::SetTurnUsage(usage) => self.turn_usage = usage,
            LedgerWrite::ExtendBaseline(results) => self.baseline.extend(results),
            LedgerWrite::SetBaseline(results) => self.baseline = results.to_vec(),
            LedgerWrite::AddCycle(cycle) => {
                assert_eq!(cycle.number as usize, self.cycles.len(), "a cycle was skipped or recorded twice");
                self.cycles.push(*cycle);
            }
            LedgerWrite::SetCycleCommit { cycle, commit } => self.cycles[cycle as usize].commit = Some(commit),
            LedgerWrite::SetCycleProgress { cycle, description } => {
                let progress = &mut self.cycles[cycle as usize].progress;
                if *progress == ProgressOutcome::Idle {
                    *progress = ProgressOutcome::Progress { description };
                }
            }
            LedgerWrite::AddFingerprint(fingerprint) => assert!(self.fingerprints.insert(fingerprint)),
            LedgerWrite::AcknowledgeRewind => self.fingerprints.clear(),
            LedgerWrite::OpenGate { subject, .. } => {
                if self.list_pending_gates().iter().all(|gate| gate.subject != subject) {
                    self.gates.push(Gate {
                        id: GateId(self.gates.len() as i64),
                        run: RunId(1),
                        run_directory: Default::default(),
                        run_title: String::new(),
                        host: None,
                        opened_at: 0,
                        subject,
                        answer: None,
                    });
                }
            }
            LedgerWrite::WithdrawGates(filter) => {
                for gate in self.gates.iter_mut().filter(|gate| gate.answer.is_none() && filter.matches(&gate.subject))
                {
                    gate.answer = Some(Answer { choice: Choice::Withdrawn, note: None, time: 0 });
                    self.delivered_gates.insert(gate.id);
                }
            }
            LedgerWrite::MarkGateDelivered { gate, .. } => {
                assert!(self.delivered_gates.insert(gate), "delivered twice")
            }
            LedgerWrite::RequestPause => unreachable!("the simulated run has a workspace"),
            LedgerWrite::RemoveNote(id) => {
                let index =
                    self.notes.iter().position(|(note_id, _)| *note_id == id).expect("a note was consumed twice");
                self.notes.remove(index);
            }
            LedgerWrite::UpdateTask { task, update } => {
                let tasks = &mut self.backlog.as_mut().unwrap().tasks;
                tasks.iter_mut().find(|queued| queued.id == task).unwrap().apply_update(&update);
            }
            LedgerWrite::RemoveTask(id) => self.backlog.as_mut().unwrap().tasks.retain(|task| task.id != id),
            LedgerWrite::AddReview(review) => {
                self.review_register.record_answer(&review.answer);
                assert_eq!(review.number, self.review_register.review_count);
            }
        }
    }
}

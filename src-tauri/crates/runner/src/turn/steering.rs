//! Messages to an agent in mid-turn: the user's notes, and the instructions of the context bands.

use longrun_model::Event;
use longrun_model::context_bands::{Band, BandCause, BandCrossing, ConversationDriver};
use longrun_shell::Action;
use longrun_text::{Result, msg};

use super::state::Turn;

/// How many model calls an agent gets to save its notes before a compaction. A hand-off allows twice as many.
const SAVE_CALL_COUNT: u64 = 4;
const SAVED_FILE_NAMES: [&str; 3] = ["state.md", "plan.md", "canal.md"];

#[derive(Default)]
pub(super) struct BandSteering {
    calls_until_compaction: Option<u64>,
    /// The last tool call named a state file, after the instruction to save.
    is_saving: bool,
    calls_until_handoff: Option<u64>,
}

impl BandSteering {
    pub fn is_handing_off(&self) -> bool {
        self.calls_until_handoff.is_some()
    }

    pub fn is_handoff_overdue(&self) -> bool {
        self.calls_until_handoff == Some(0)
    }

    /// `context` is the size of the context and of its window, in tokens.
    pub fn handle_usage(&mut self, turn: &mut Turn, model_call_count: u64, context: Option<(u64, u64)>) -> Result<()> {
        for remaining in [&mut self.calls_until_compaction, &mut self.calls_until_handoff].into_iter().flatten() {
            *remaining = remaining.saturating_sub(model_call_count);
        }
        let crossing = context.and_then(|(tokens, window)| turn.outcome.bands.record_context_size(tokens, window));
        self.handle_crossing(turn, crossing)
    }

    pub fn handle_compaction(&mut self, turn: &mut Turn) -> Result<()> {
        self.calls_until_compaction = None;
        let crossing = turn.outcome.bands.record_compaction();
        turn.add_event(&Event::from_info(msg!("run-compacted")))?;
        self.handle_crossing(turn, crossing)
    }

    pub fn handle_tool_call(&mut self, turn: &mut Turn, action: &Action) -> Result<()> {
        let call = action.to_text();
        let names_state_file = SAVED_FILE_NAMES.iter().any(|name| call.contains(name));
        let has_saved = self.is_saving && !names_state_file;
        self.is_saving = names_state_file && self.calls_until_compaction.is_some();
        let is_compaction_due = self.calls_until_compaction.take_if(|remaining| has_saved || *remaining == 0).is_some();
        if is_compaction_due && !self.is_handing_off() {
            turn.session.request_compaction();
        }
        let crossing = turn.outcome.bands.record_call(&call, "");
        self.handle_crossing(turn, crossing)
    }

    fn handle_crossing(&mut self, turn: &mut Turn, crossing: Option<BandCrossing>) -> Result<()> {
        let Some(crossing) = crossing.filter(|_| turn.is_worker()) else { return Ok(()) };
        let instruction = crossing.format_instruction(&turn.run.get_relative_directory(), ConversationDriver::Longrun);
        turn.session.queue_message(&instruction);
        match crossing.band {
            Band::Note => {}
            Band::Save => self.calls_until_compaction = Some(SAVE_CALL_COUNT),
            Band::HandOff => self.calls_until_handoff = Some(2 * SAVE_CALL_COUNT),
        }
        turn.add_event(&Event::from_info(match crossing.cause {
            BandCause::Filled { percent } => msg!("run-context-filled", percent = percent),
            BandCause::Compactions { count } => msg!("run-context-compactions", count = count),
            BandCause::Repeating => msg!("run-context-repeating"),
        }))
    }
}

/// Sends the user's notes. For an agent that cannot be steered they stay in the ledger until the next prompt.
pub(super) fn deliver_notes(turn: &mut Turn) -> Result<()> {
    if !turn.capabilities.supports_steering {
        return Ok(());
    }
    let ledger = turn.settings.ledger;
    for note in ledger.list_notes(turn.run.id)? {
        let message = msg!("run-note", text = &note.text).render(turn.settings.lang);
        turn.send_user_message(message, || ledger.remove_note(note.id))?;
        turn.add_event(&Event::Note { text: note.text })?;
    }
    Ok(())
}

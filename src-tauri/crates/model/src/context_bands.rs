//! Decides when a conversation must save its notes, compact or hand off, and formats the instruction to the agent.
//!
//! Headless cycles and `longrun hook` each keep one [`ContextBands`] per conversation.

use serde::{Deserialize, Serialize};

/// The percentages of the context window at which each band begins.
const THRESHOLDS: [(u64, Band); 3] = [(85, Band::HandOff), (70, Band::Save), (50, Band::Note)];
const HAND_OFF_AT_COMPACTION: u32 = 3;
/// A sequence of tool calls that occurs this many times in a row is a loop.
const LOOP_REPEAT_COUNT: usize = 4;
const MAX_LOOP_LENGTH: usize = 3;
/// Polling calls, which an agent repeats without being in a loop.
const POLLING_CALLS: [&str; 7] = ["sleep", "wait", "wait_agent", "write_stdin", "BashOutput", "TaskOutput", "Monitor"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    /// Note facts in `canal.md`.
    Note,
    /// Update the state files, then compact.
    Save,
    /// Update the state files, then begin a fresh conversation.
    HandOff,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum BandCause {
    Filled { percent: u64 },
    Compactions { count: u32 },
    Repeating,
}

/// A band that a conversation has just entered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct BandCrossing {
    pub band: Band,
    pub cause: BandCause,
}

/// Who compacts a conversation or begins the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConversationDriver {
    Longrun,
    User,
}

/// The bands that one conversation has entered. Each is reported once, and again only after a compaction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextBands {
    reached: Option<Band>,
    compactions: u32,
    /// Digests of the latest calls, oldest first.
    calls: Vec<u64>,
}

impl ContextBands {
    /// Records the size of the latest model call. A jump over several bands reports only the highest.
    pub fn record_context_size(&mut self, context: u64, window: u64) -> Option<BandCrossing> {
        let percent = context.saturating_mul(100).checked_div(window)?.min(100);
        let (_, band) = THRESHOLDS.into_iter().find(|(from, _)| percent >= *from)?;
        self.enter_band(band, BandCause::Filled { percent })
    }

    pub fn record_compaction(&mut self) -> Option<BandCrossing> {
        *self = Self { compactions: self.compactions + 1, ..Self::default() };
        let count = self.compactions;
        (count == HAND_OFF_AT_COMPACTION).then(|| self.enter_band(Band::HandOff, BandCause::Compactions { count }))?
    }

    /// Records a tool call. Pass its `result` where it is known: a call with a new result is not a repetition.
    pub fn record_call(&mut self, call: &str, result: &str) -> Option<BandCrossing> {
        if call.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| POLLING_CALLS.contains(&word)) {
            self.clear_calls();
            return None;
        }
        let digest = blake3::Hasher::new().update(call.as_bytes()).update(result.as_bytes()).finalize();
        self.calls.push(u64::from_le_bytes(*digest.as_bytes().first_chunk()?));
        self.calls.drain(..self.calls.len().saturating_sub(LOOP_REPEAT_COUNT * MAX_LOOP_LENGTH));
        let is_repeating = (1..=MAX_LOOP_LENGTH).any(|length| self.ends_in_loop(length));
        is_repeating.then(|| self.enter_band(Band::HandOff, BandCause::Repeating))?
    }

    pub fn clear_calls(&mut self) {
        self.calls.clear();
    }

    /// The highest band given since the last compaction.
    pub fn get_highest_band(&self) -> Option<Band> {
        self.reached
    }

    fn ends_in_loop(&self, length: usize) -> bool {
        let mut sequences = self.calls.rchunks_exact(length);
        let latest = sequences.next();
        sequences.take_while(|earlier| Some(*earlier) == latest).count() + 1 >= LOOP_REPEAT_COUNT
    }

    fn enter_band(&mut self, band: Band, cause: BandCause) -> Option<BandCrossing> {
        (self.reached < Some(band)).then(|| {
            self.reached = Some(band);
            BandCrossing { band, cause }
        })
    }
}

impl BandCrossing {
    /// Formats the instruction to the agent. `run_directory` is the path as the agent should type it.
    pub fn format_instruction(&self, run_directory: &str, driver: ConversationDriver) -> String {
        let cause = match self.cause {
            BandCause::Filled { percent } => format!("Your context is {percent}% full."),
            BandCause::Compactions { count } => format!("This conversation has been compacted {count} times."),
            BandCause::Repeating => "You are repeating the same calls with nothing new between them.".to_owned(),
        };
        let action = match self.band {
            Band::Note => format!("Append to {run_directory}/canal.md {CANAL_CONTENTS}."),
            Band::Save => format_save_instruction(run_directory),
            Band::HandOff => format!(
                "Hand off now. {} Add what did not work to failures.md.",
                format_save_instruction(run_directory)
            ),
        };
        let next_step = match (self.band, driver) {
            (Band::Note, _) => "Then continue.",
            (Band::Save, ConversationDriver::Longrun) => "Then continue: Longrun will compact the conversation.",
            (Band::Save, ConversationDriver::User) => {
                "Then tell the user that this is a good moment for /compact, and continue."
            }
            (Band::HandOff, ConversationDriver::Longrun) => {
                "Then end your turn: a fresh conversation takes over from those files."
            }
            (Band::HandOff, ConversationDriver::User) => {
                "Then ask the user to begin a fresh conversation from those files."
            }
        };
        format!("Longrun: {cause} {action} {next_step}")
    }
}

const CANAL_CONTENTS: &str = "the facts, terms and traps that you would not want to find out again";

fn format_save_instruction(run_directory: &str) -> String {
    format!(
        "In {run_directory}, rewrite state.md (what works, what is left, how to resume) and plan.md (the next three steps), \
         and append to canal.md {CANAL_CONTENTS}."
    )
}

/// Formats the instruction before a compaction, during which the agent can call no tool.
pub fn format_compaction_instruction(run_directory: &str) -> String {
    format!(
        "Longrun: This conversation is being compacted. Keep in the summary whatever is not yet saved in {run_directory} \
         (state.md, plan.md, canal.md), and save it there as the next step."
    )
}

/// Formats the instruction after a compaction or a resume.
pub fn format_reread_instruction(run_directory: &str) -> String {
    format!(
        "Longrun: Before you continue, reread goal.md, state.md, plan.md and canal.md in {run_directory}. \
         Where your memory of this conversation disagrees with them, check the project to see which is right."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record_percentages(bands: &mut ContextBands, percents: &[u64]) -> Vec<Option<Band>> {
        percents
            .iter()
            .map(|percent| bands.record_context_size(percent * 1000, 100_000).map(|crossing| crossing.band))
            .collect()
    }

    /// Returns the index of the first call that is reported as a loop.
    fn find_loop_index(calls: &str) -> Option<usize> {
        let mut bands = ContextBands::default();
        calls.split(',').position(|call| bands.record_call(call, "").is_some())
    }

    #[test]
    fn each_band_is_given_once() {
        let entered = record_percentages(&mut ContextBands::default(), &[49, 50, 69, 70, 60, 84, 85, 99]);
        assert_eq!(entered, [None, Some(Band::Note), None, Some(Band::Save), None, None, Some(Band::HandOff), None]);
    }

    #[test]
    fn a_jump_gives_only_the_highest_band() {
        assert_eq!(record_percentages(&mut ContextBands::default(), &[90, 72, 55]), [Some(Band::HandOff), None, None]);
    }

    #[test]
    fn an_unknown_window_gives_no_band() {
        assert_eq!(ContextBands::default().record_context_size(500_000, 0), None);
    }

    #[test]
    fn a_compaction_makes_room_and_the_third_hands_off() {
        let mut bands = ContextBands::default();
        for _ in 0..2 {
            assert_eq!(record_percentages(&mut bands, &[55, 75]), [Some(Band::Note), Some(Band::Save)]);
            assert_eq!(bands.record_compaction(), None);
        }
        assert_eq!(
            bands.record_compaction(),
            Some(BandCrossing { band: Band::HandOff, cause: BandCause::Compactions { count: 3 } })
        );
        assert_eq!(bands.record_compaction(), None);
    }

    #[test]
    fn repetition_is_the_same_calls_with_nothing_between() {
        assert_eq!(find_loop_index("test,test,test,test,test"), Some(3));
        assert_eq!(find_loop_index("ls,do,undo,do,undo,do,undo,do,undo"), Some(8));
        assert_eq!(find_loop_index("edit 1,test,edit 2,test,edit 3,test,edit 4,test,edit 5,test"), None);
        assert_eq!(find_loop_index("sleep 9,tail log,sleep 9,tail log,sleep 9,tail log,sleep 9,tail log"), None);
    }

    #[test]
    fn a_call_whose_result_changes_is_no_repetition() {
        let mut bands = ContextBands::default();
        assert!((0..9).all(|done| bands.record_call("cat progress", &done.to_string()).is_none()));
    }
}

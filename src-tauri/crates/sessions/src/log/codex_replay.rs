//! Detects the replay of the parent's history at the start of the log of a fork or a sub-agent.
//!
//! Newer logs record the ordinal at which the replay ends. In older logs a turn id contains the turn's start time, so
//! the replay ends at the first turn that started after the session. Without either, the replay is the run of records
//! written at the time of the fork.

use serde::{Deserialize, Serialize};

use crate::json::Value;

/// Replayed records are closer together than this, and no model responds faster.
const MAX_REPLAY_GAP_MS: i64 = 500;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ReplayDetector {
    state: State,
    first_own_ordinal: Option<u64>,
    #[serde(rename = "session_began")]
    session_start_ms: Option<u64>,
    #[serde(rename = "latest")]
    latest_time: i64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    #[default]
    NotSeen,
    Likely,
    /// The current turn started before this session.
    Certain,
    #[serde(rename = "Over")]
    Finished,
}

impl ReplayDetector {
    pub fn new(header: Value, time: i64) -> Self {
        let first_own_ordinal = header.get("subagent_history_start_ordinal").as_u64();
        let has_copied_history = header.get("forked_from_id").is_string() && !header.get("history_base").is_object();
        let state = if has_copied_history || first_own_ordinal.is_some() { State::Likely } else { State::NotSeen };
        Self { state, first_own_ordinal, session_start_ms: parse_uuid_timestamp(header.get("id")), latest_time: time }
    }

    pub fn mark_replay_start(&mut self) {
        if self.state == State::NotSeen {
            self.state = State::Likely;
        }
    }

    /// Whether `record` is part of the replay.
    pub fn is_replayed(&mut self, record: Value, payload: Value, time: i64) -> bool {
        if matches!(self.state, State::NotSeen | State::Finished) {
            return false;
        }
        let by_ordinal =
            self.first_own_ordinal.zip(record.get("ordinal").as_u64()).map(|(boundary, ordinal)| ordinal < boundary);
        let by_turn = self
            .session_start_ms
            .zip(parse_uuid_timestamp(payload.get("turn_id")))
            .map(|(boundary, turn_start_ms)| turn_start_ms < boundary);
        self.state = match by_ordinal.or(by_turn) {
            Some(true) => State::Certain,
            Some(false) => State::Finished,
            None if self.state == State::Likely && time - self.latest_time >= MAX_REPLAY_GAP_MS => State::Finished,
            None => self.state,
        };
        self.latest_time = self.latest_time.max(time);
        self.state != State::Finished
    }
}

/// Returns the Unix milliseconds in the first 48 bits of a version 7 UUID.
fn parse_uuid_timestamp(id: Value) -> Option<u64> {
    let id = str::from_utf8(id.as_string_bytes()).ok().filter(|id| id.len() == 36 && id.get(13..15) == Some("-7"))?;
    Some(u64::from_str_radix(id.get(..8)?, 16).ok()? << 16 | u64::from_str_radix(id.get(9..13)?, 16).ok()?)
}

//! What the runner reads from the log of an agent's conversation.

use longrun_host::{Dirs, get_unix_time_ms};
use longrun_model::AgentId;
use longrun_model::time::{MINUTE_MS, add_duration};
use longrun_sessions::{LogFile, Tail, find_log, is_session_open, was_prompt_delivered};

/// A log that ends in mid-turn and has not changed for this long belongs to an agent that has died.
const ABANDONED_TURN_TIMEOUT_MS: u64 = 10 * MINUTE_MS;

pub fn find_session_log(dirs: &Dirs, session: &str) -> Option<(AgentId, LogFile)> {
    AgentId::NATIVE.into_iter().find_map(|agent| Some((agent, find_log(dirs, agent, session)?)))
}

/// Whether the conversation is open in another program, or is in mid-turn.
pub(crate) fn is_session_in_use(dirs: &Dirs, session: &str) -> bool {
    find_session_log(dirs, session).is_some_and(|(agent, log)| {
        let is_recent = get_unix_time_ms() < add_duration(log.get_modified_ms(), ABANDONED_TURN_TIMEOUT_MS);
        is_session_open(dirs, agent, session) || (is_recent && Tail::read(&log.path).is_ok_and(|tail| !tail.idle))
    })
}

/// Whether the prompt that contains `marker` is in the log. Returns `None` if the log cannot be read.
pub(crate) fn contains_prompt(dirs: &Dirs, session: &str, marker: &str) -> Option<bool> {
    was_prompt_delivered(&find_session_log(dirs, session)?.1.path, marker, 0).ok()
}

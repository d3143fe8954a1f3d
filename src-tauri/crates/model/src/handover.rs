//! [`Handover`], the record of a run whose agent the user drives.

use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::agent::AgentId;
use crate::status::{Cause, RunState, StateRecord};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Handover {
    pub since: i64,
    /// The agent of `session`, or else the agent that the user chose. Format 1 recorded neither.
    pub agent: Option<AgentId>,
    /// The id of the session that is followed.
    pub session: Option<String>,
    /// Whether a prompt in `session` names the run. Otherwise it is only the project's first session since `since`.
    pub is_session_confirmed: bool,
    /// The time of the agent's last activity before the last proof.
    pub tested_activity_at: Option<i64>,
    /// Why that proof failed.
    pub failures: Vec<Message>,
}

impl Handover {
    /// Returns the state of a run that is being followed, or `None` if its `stored` state changed after the handover.
    pub fn get_followed_state(&self, stored: &StateRecord) -> Option<StateRecord> {
        let is_followed = stored.state != RunState::Done && stored.since <= self.since;
        is_followed.then(|| {
            StateRecord::new(RunState::Running, self.since).with_cause(Cause::Followed, msg!("interactive-followed"))
        })
    }
}

//! [`LoopConfig`]: the goal and the options that the state machine follows.

use jiff::tz::TimeZone;
use longrun_goal::{Criterion, Goal};

use crate::agent::AgentId;
use crate::caps::Caps;
use crate::options::Options;
use crate::path::ProjectPath;

#[derive(Debug, Clone)]
pub struct LoopConfig {
    pub goal: Goal,
    /// The user's options, merged over the goal's.
    pub options: Options,
    pub caps: Caps,
    /// The agent that works unless it is at a usage limit.
    pub agent: AgentId,
    /// `options.start_at`, resolved.
    pub start_at: Option<i64>,
    pub is_queue: bool,
    /// The agent works in the user's checkout.
    pub is_in_place: bool,
    pub run_directory: ProjectPath,
    /// How long the agent's provider caches a conversation.
    pub cache_lifetime_ms: u64,
    /// For the times in notes and messages.
    pub time_zone: TimeZone,
}

impl LoopConfig {
    pub fn has_reviewer(&self) -> bool {
        self.options.reviewer.is_some()
    }

    pub fn get_quick_check(&self) -> Option<Criterion> {
        self.goal.quick.clone().filter(Criterion::is_runnable)
    }

    pub fn is_run_file(&self, path: &ProjectPath) -> bool {
        path.is_within(&self.run_directory)
    }

    /// Whether the agent may change `path`. A path outside the project must be named by the goal explicitly.
    pub fn is_allowed(&self, path: &ProjectPath) -> bool {
        self.is_run_file(path)
            || if path.is_outside_project() {
                self.goal.allowed.lists_path(path)
            } else {
                self.goal.is_path_allowed(path)
            }
    }
}

//! Which actions a run's state allows. This module performs no I/O.

use longrun_model::{Cause, RunState};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum RunAction {
    /// The first start, through the start preview.
    Start,
    /// End the wait for the start time.
    StartNow,
    Pause,
    Resume,
    Stop,
    /// Change the cap that ended the run, and resume.
    RaiseCaps,
    ChangeCaps,
    ChangeAgent,
    EditGoal,
    AskQuestion,
    AddToLineup,
    /// Hand the run to a session that the user drives.
    HandOver,
    Follow,
    SendNote,
    Reseal,
    Rewind,
    UndoRewind,
    Remove,
}

#[derive(Clone, Copy, Default)]
pub struct ActionFacts {
    pub state: RunState,
    pub cause: Option<Cause>,
    pub has_open_gate: bool,
    pub has_started: bool,
    pub is_demo: bool,
    pub is_tracker_queue: bool,
    /// The agent can be started read-only.
    pub supports_read_only: bool,
    pub is_handed_over: bool,
    pub can_undo_rewind: bool,
    pub is_project_missing: bool,
}

pub fn list_allowed_actions(facts: ActionFacts) -> Vec<RunAction> {
    use RunState::*;
    let state = facts.state;
    let is_live = state.is_live();
    if facts.is_project_missing && !is_live {
        return vec![RunAction::Remove];
    }
    let can_start = !is_live && state != Done;
    // The answer resumes such a run.
    let awaits_answer = state == Blocked && facts.cause == Some(Cause::Gate) && facts.has_open_gate;
    let has_real_agent = facts.has_started && !facts.is_demo;
    let has_own_files = !facts.is_tracker_queue;
    // A tracker can have new issues after its queue is done.
    let can_resume = matches!(state, Paused | Interrupted | Stalled | Blocked | Stopped)
        || (state == Done && facts.is_tracker_queue);
    let conditions = [
        (RunAction::Start, state == Ready),
        (RunAction::StartNow, state == Waiting && facts.cause == Some(Cause::StartTime)),
        (RunAction::Pause, matches!(state, Running | Waiting)),
        (RunAction::Resume, can_resume && !awaits_answer),
        (RunAction::Stop, is_live || state == Interrupted),
        (RunAction::RaiseCaps, state == Capped),
        (RunAction::ChangeCaps, facts.has_started && state != Done),
        (RunAction::ChangeAgent, has_real_agent && state != Done),
        (RunAction::EditGoal, can_start),
        (RunAction::AskQuestion, has_real_agent && facts.supports_read_only),
        (RunAction::AddToLineup, can_start),
        (RunAction::HandOver, can_start && has_own_files),
        (RunAction::Follow, facts.is_handed_over && !is_live),
        (RunAction::SendNote, true),
        (RunAction::Reseal, facts.has_started && can_start && has_own_files),
        (RunAction::Rewind, !is_live && has_own_files),
        (RunAction::UndoRewind, facts.can_undo_rewind && !is_live),
        (RunAction::Remove, !is_live),
    ];
    if facts.cause == Some(Cause::Followed) {
        return vec![RunAction::Follow, RunAction::Stop, RunAction::HandOver, RunAction::EditGoal, RunAction::Reseal];
    }
    conditions.into_iter().filter_map(|(action, is_allowed)| is_allowed.then_some(action)).collect()
}

#[cfg(test)]
mod tests {
    use super::RunAction::*;
    use super::*;

    fn list_control_actions(facts: ActionFacts) -> Vec<RunAction> {
        let mut actions = list_allowed_actions(facts);
        actions.retain(|action| [Start, Pause, Resume, Stop, RaiseCaps, Remove].contains(action));
        actions
    }

    #[test]
    fn each_state_allows_its_own_controls() {
        for (state, expected) in [
            (RunState::Ready, &[Start, Remove][..]),
            (RunState::Running, &[Pause, Stop]),
            (RunState::Waiting, &[Pause, Stop]),
            (RunState::Paused, &[Resume, Stop]),
            (RunState::Interrupted, &[Resume, Stop, Remove]),
            (RunState::Capped, &[RaiseCaps, Remove]),
            (RunState::Stalled, &[Resume, Remove]),
            (RunState::Blocked, &[Resume, Remove]),
            (RunState::Stopped, &[Resume, Remove]),
            (RunState::Done, &[Remove]),
        ] {
            assert_eq!(list_control_actions(ActionFacts { state, ..ActionFacts::default() }), expected, "{state:?}");
        }
    }

    #[test]
    fn a_run_blocked_at_a_gate_is_resumed_only_once_the_gate_is_answered() {
        let blocked = ActionFacts { state: RunState::Blocked, cause: Some(Cause::Gate), ..ActionFacts::default() };
        assert_eq!(list_control_actions(ActionFacts { has_open_gate: true, ..blocked }), [Remove]);
        assert_eq!(list_control_actions(blocked), [Resume, Remove]);
    }
}

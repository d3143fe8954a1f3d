//! Decides what the state of an issue's run means for its task. This module performs no I/O.

use longrun_goal::TaskStatus;
use longrun_model::{Cap, Cause, RunState};

use super::caps::get_issue_cycle_limit;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct IssueFacts {
    /// `None` for an issue that has left the queue.
    pub task_status: Option<TaskStatus>,
    /// `Ready` for an issue that has no run.
    pub state: RunState,
    pub cause: Option<Cause>,
    pub is_live: bool,
    pub cycle_count: u32,
    pub has_claim: bool,
    pub has_pull_request: bool,
    pub is_gate_answered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TaskChange {
    /// Its pull request is open.
    Complete,
    /// The user has resumed its run.
    Adopt,
    /// Its run is resumed when a slot and the caps allow.
    Requeue,
    /// Its run needs the user.
    Block,
    /// Its issue was closed or lost the label, so its run must stop.
    StopRun,
}

pub(super) fn select_task_change(facts: IssueFacts) -> Option<TaskChange> {
    use TaskStatus::{Blocked, Doing, Done, Open};
    let Some(task_status) = facts.task_status else {
        return (facts.is_live && facts.has_claim && !facts.has_pull_request).then_some(TaskChange::StopRun);
    };
    let has_reached_own_cap =
        facts.cause == Some(Cause::Cap { cap: Cap::Cycles }) && facts.cycle_count >= get_issue_cycle_limit();
    match (task_status, facts.state) {
        (Done, _) => None,
        (Open | Blocked, _) if facts.is_live => Some(TaskChange::Adopt),
        _ if facts.is_live => None,
        (Doing, RunState::Ready | RunState::Interrupted) => Some(TaskChange::Requeue),
        (_, RunState::Interrupted) => None,
        _ if facts.has_pull_request => Some(TaskChange::Complete),
        (Doing, RunState::Capped) if !has_reached_own_cap => Some(TaskChange::Requeue),
        (Doing, _) if facts.cause == Some(Cause::Account) => Some(TaskChange::Requeue),
        (Doing, _) => Some(TaskChange::Block),
        (Blocked, _) if facts.is_gate_answered => Some(TaskChange::Requeue),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::TaskChange::*;
    use super::*;

    #[test]
    fn each_state_of_a_run_changes_its_task_once() {
        use RunState::{Capped, Done, Interrupted, Running, Stalled, Stopped};
        let build_facts = |task_status, state: RunState| IssueFacts {
            task_status,
            state,
            is_live: state.is_live(),
            has_claim: true,
            ..IssueFacts::default()
        };
        let doing = |state| build_facts(Some(TaskStatus::Doing), state);
        let blocked = |state| build_facts(Some(TaskStatus::Blocked), state);
        let publish = |facts| IssueFacts { has_pull_request: true, ..facts };
        let capped = IssueFacts { cause: Some(Cause::Cap { cap: Cap::Cycles }), ..doing(Capped) };
        let cases = [
            (doing(Running), None),
            (publish(doing(Running)), None),
            (publish(doing(Done)), Some(Complete)),
            (publish(blocked(Done)), Some(Complete)),
            (doing(Done), Some(Block)),
            (publish(doing(Interrupted)), Some(Requeue)),
            (publish(build_facts(Some(TaskStatus::Open), Interrupted)), None),
            (doing(RunState::Ready), Some(Requeue)),
            (doing(Stalled), Some(Block)),
            (doing(Stopped), Some(Block)),
            (IssueFacts { cycle_count: 2, ..capped }, Some(Requeue)),
            (IssueFacts { cycle_count: get_issue_cycle_limit(), ..capped }, Some(Block)),
            (IssueFacts { cause: Some(Cause::Account), ..doing(RunState::Blocked) }, Some(Requeue)),
            (blocked(Stalled), None),
            (blocked(Running), Some(Adopt)),
            (IssueFacts { is_gate_answered: true, ..blocked(RunState::Blocked) }, Some(Requeue)),
            (build_facts(None, Running), Some(StopRun)),
            (IssueFacts { has_claim: false, ..build_facts(None, Running) }, None),
            (build_facts(Some(TaskStatus::Done), Running), None),
        ];
        for (facts, expected) in cases {
            assert_eq!(select_task_change(facts), expected, "{facts:?}");
        }
    }
}

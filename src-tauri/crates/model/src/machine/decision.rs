//! Selects the next work of the loop from facts alone.

use crate::status::Cap;

#[derive(Debug, Default)]
pub(super) struct Facts {
    pub has_open_question: bool,
    /// A command gate is open, and the last cycle found no other work.
    pub is_blocked_by_gate: bool,
    pub is_review_due: bool,
    pub is_ready_for_proof: bool,
    pub has_unsent_input: bool,
    /// Every unfinished task needs the user.
    pub is_queue_blocked: bool,
    pub is_stalled: bool,
    pub cap: Option<Cap>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum NextWork {
    AwaitAnswer,
    Review,
    Prove,
    BlockOnTasks,
    Stall,
    StopAtCap(Cap),
    StartCycle,
}

/// The proof is tested before the caps and the stall, so success in the last cycle is done.
pub(super) fn select_next_work(facts: &Facts) -> NextWork {
    // A review spends tokens and money, so it is allowed only past the caps on cycles and time.
    let may_review = matches!(facts.cap, None | Some(Cap::Cycles | Cap::Time));
    if facts.has_open_question {
        NextWork::AwaitAnswer
    } else if facts.is_review_due && may_review {
        NextWork::Review
    } else if facts.is_ready_for_proof && !(facts.has_unsent_input && facts.cap.is_none()) {
        NextWork::Prove
    } else if facts.is_queue_blocked {
        NextWork::BlockOnTasks
    } else if facts.is_stalled && !facts.is_blocked_by_gate {
        NextWork::Stall
    } else if let Some(cap) = facts.cap {
        NextWork::StopAtCap(cap)
    } else if facts.is_blocked_by_gate {
        NextWork::AwaitAnswer
    } else {
        NextWork::StartCycle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_are_tested_in_order_of_priority() {
        let ready = || Facts { is_ready_for_proof: true, ..Facts::default() };
        let capped = || Facts { cap: Some(Cap::Cycles), ..Facts::default() };
        let cases = [
            (Facts::default(), NextWork::StartCycle),
            (Facts { is_ready_for_proof: true, is_stalled: true, ..capped() }, NextWork::Prove),
            (Facts { has_open_question: true, ..ready() }, NextWork::AwaitAnswer),
            (Facts { has_unsent_input: true, ..ready() }, NextWork::StartCycle),
            (Facts { is_ready_for_proof: true, has_unsent_input: true, ..capped() }, NextWork::Prove),
            (Facts { is_review_due: true, ..capped() }, NextWork::Review),
            (
                Facts { is_review_due: true, cap: Some(Cap::Tokens), ..Facts::default() },
                NextWork::StopAtCap(Cap::Tokens),
            ),
            (Facts { is_stalled: true, ..capped() }, NextWork::Stall),
            (Facts { is_stalled: true, is_blocked_by_gate: true, ..Facts::default() }, NextWork::AwaitAnswer),
            (Facts { is_queue_blocked: true, ..capped() }, NextWork::BlockOnTasks),
        ];
        for (facts, expected) in cases {
            assert_eq!(select_next_work(&facts), expected, "{facts:?}");
        }
    }
}

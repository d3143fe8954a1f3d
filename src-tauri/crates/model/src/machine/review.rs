//! The transitions of a review. An answer counts only if it is valid and the files are still those that were read.

use std::sync::Arc;

use longrun_text::{Message, msg};

use super::effect::{Action, LedgerWrite, NoteFile};
use super::input::TurnOutcome;
use super::step::Step;
use super::transition::Transition;
use super::waiting::schedule_next_cycle;
use crate::cycle::CycleEnd;
use crate::event::Event;
use crate::ids::CommitId;
use crate::review_answer::{Review, ReviewAnswer};
use crate::review_register::ReviewRegister;
use crate::status::Cause;

/// The run is blocked when the files have changed during this many consecutive reviews.
const MAX_STALE_REVIEW_COUNT: u32 = 3;

pub(super) fn start_review(transition: &mut Transition, stale_count: u32) {
    if stale_count >= MAX_STALE_REVIEW_COUNT {
        return transition.block_run(Cause::Error, msg!("review-files-keep-changing"));
    }
    transition.push_steps([Step::MeasureIfOutdated, Step::RunReviewer { stale_count, violations: Vec::new() }]);
}

pub(super) fn run_reviewer(transition: &mut Transition, violations: Vec<Message>) -> Option<Action> {
    // The user can remove the reviewer between two attempts.
    if !transition.state.config.has_reviewer() {
        return None;
    }
    if violations.is_empty() {
        transition.add_event(Event::Reviewing);
    }
    Some(Action::RunReviewer { violations })
}

/// An invalid answer is sent back once.
pub(super) fn handle_review_end(transition: &mut Transition, outcome: TurnOutcome, stale_count: u32, is_retry: bool) {
    let state = &mut transition.state;
    state.record_quota_report(&outcome);
    if matches!(outcome.ending, CycleEnd::Provider | CycleEnd::Stopped | CycleEnd::Capped) {
        return transition.push_steps([Step::HandleProviderError(outcome.provider_error)]);
    }
    let violations = match validate_answer(&outcome, &state.review_register) {
        Ok(answer) => {
            state.is_review_stale = false;
            let snapshot = state.durable.accepted_snapshot.commit.clone();
            let accept = Step::AcceptReview { stale_count, snapshot, answer };
            return transition.push_steps([Step::Guard, Step::AcceptUserEdits, accept]);
        }
        Err(violations) => violations,
    };
    for violation in &violations {
        transition.add_event(Event::from_warning(msg!("review-sent-back", fault = violation.clone())));
    }
    match violations.first() {
        Some(violation) if is_retry => {
            transition.block_run(Cause::Error, msg!("review-unusable", fault = violation.clone()))
        }
        _ => transition.push_steps([Step::RunReviewer { stale_count, violations }]),
    }
}

fn validate_answer(outcome: &TurnOutcome, register: &ReviewRegister) -> Result<ReviewAnswer, Vec<Message>> {
    if !matches!(outcome.ending, CycleEnd::Completed | CycleEnd::HandedOff) {
        return Err(vec![outcome.ending.describe()]);
    }
    let answer = ReviewAnswer::parse(&outcome.final_message).map_err(|violation| vec![violation])?;
    let violations = register.list_violations(&answer);
    if violations.is_empty() { Ok(answer) } else { Err(violations) }
}

pub(super) fn accept_review(transition: &mut Transition, stale_count: u32, snapshot: CommitId, answer: ReviewAnswer) {
    if transition.state.is_review_stale {
        transition.add_event(Event::from_warning(msg!("review-void")));
        return transition.push_steps([Step::StartReview { stale_count: stale_count + 1 }]);
    }
    let state = &mut transition.state;
    let cycle = state.totals.cycles;
    let progress = answer.progress;
    let retracted = Arc::make_mut(&mut state.review_register).record_answer(&answer);
    let number = state.review_register.review_count;
    let evaluation = &mut state.durable.evaluation;
    evaluation.is_review_due = false;
    evaluation.latest_review = Some(answer.clone());
    evaluation.has_reviewed_progress |= progress && cycle > 0;
    if evaluation.has_reviewed_progress {
        schedule_next_cycle(transition);
    }
    if progress {
        transition.state.totals.stall_half_cycle_count = 0;
        transition.write_ledger(LedgerWrite::SetCycleProgress { cycle, description: msg!("review-found-progress") });
    }
    let next_milestone = msg!("review-next", next = &answer.next);
    let review = Review { number, round: cycle, time: transition.now, snapshot, answer };
    transition.write_ledger(LedgerWrite::AddReview(Box::new(review)));
    transition.append_note(NoteFile::Progress, &next_milestone);
    transition.add_event(Event::from_info(next_milestone));
    transition.add_event(Event::Reviewed { progress, retracted });
}

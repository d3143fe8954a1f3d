//! Evaluates the five scoring questions and suggests the change that would raise a goal's level.

use longrun_text::{Message, msg};

use super::strength::ScoredCheck;
use super::{Coverage, CriterionScore, QuestionResult, Score, Weakness};
use crate::{Layer, Missing, OpenReason};

/// The index of "Is it impossible to pass without the work?" in `Score::questions`.
pub(super) const REQUIRES_WORK_QUESTION_INDEX: usize = 2;

pub(super) fn describe_open_reason(open: &OpenReason) -> Message {
    match open {
        OpenReason::Manual => msg!("score-for-person"),
        OpenReason::Prose => msg!("score-for-reviewer"),
        OpenReason::NeedsAnswer(Missing::Placeholder(placeholder)) => msg!("score-placeholder", gap = placeholder),
        OpenReason::NeedsAnswer(Missing::Termination(command)) => msg!("score-never-ends", command = command),
        OpenReason::NeedsAnswer(Missing::Command(part)) => msg!("score-fragment", part = part),
    }
}

fn describe_criterion(criterion: &CriterionScore) -> Option<Message> {
    let label = crate::criterion::format_label(&criterion.id, criterion.command.as_deref(), &criterion.text);
    criterion.note.clone().map(|note| msg!("score-about", id = label, note = note))
}

fn describe_first_weakness(score: &Score, predicate: impl Fn(&Weakness) -> bool) -> Option<Message> {
    score
        .criteria
        .iter()
        .find(|criterion| criterion.weakness.as_ref().is_some_and(&predicate))
        .and_then(describe_criterion)
}

fn is_vacuous(weakness: &Weakness) -> bool {
    matches!(weakness, Weakness::CannotFail { .. } | Weakness::CountOnly | Weakness::SelfReport)
}

pub(super) fn evaluate_questions(score: &Score, coverage: &Coverage, checks: &[&ScoredCheck]) -> Vec<QuestionResult> {
    let no_command = checks.iter().all(|check| check.check.command.is_empty()).then(|| msg!("score-why-no-command"));
    let empty = (score.criteria.is_empty() && checks.is_empty()).then(|| msg!("score-why-empty"));
    let opinion = describe_first_weakness(score, |weakness| {
        matches!(weakness, Weakness::Vague { .. } | Weakness::Opinion { .. })
    });
    let bypass_reason = match (coverage.function, coverage.protected) {
        (false, _) => describe_first_weakness(score, is_vacuous).or(Some(msg!("score-why-no-function"))),
        (true, false) => Some(msg!("score-why-unlocked")),
        (true, true) => None,
    };
    let unobservable = describe_first_weakness(score, |weakness| {
        matches!(weakness, Weakness::CannotFail { .. } | Weakness::SelfReport | Weakness::Unread { .. })
    });
    let uncovered = score.missing.first().map(|layer| match layer {
        Layer::Function => msg!("score-why-function"),
        Layer::Regression => msg!("score-why-regression"),
        _ if coverage.limit => msg!("score-why-wrong-lock"),
        _ => msg!("score-why-limit"),
    });
    [
        (msg!("score-question-command"), no_command.clone()),
        (msg!("score-question-yes-or-no"), empty.or(opinion)),
        (msg!("score-question-work"), bypass_reason),
        (msg!("score-question-output"), unobservable.or(no_command)),
        (msg!("score-question-layers"), uncovered),
    ]
    .map(|(question, why_not)| QuestionResult { question, why_not })
    .into()
}

pub(super) fn suggest_improvement(score: &Score, coverage: &Coverage) -> Option<Message> {
    let missing_input = score
        .criteria
        .iter()
        .find(|criterion| matches!(criterion.open, Some(OpenReason::NeedsAnswer(_))))
        .and_then(describe_criterion);
    Some(match score.level {
        0 | 1 => msg!("score-raise-command"),
        2 if !coverage.function => {
            describe_first_weakness(score, is_vacuous).or(missing_input).unwrap_or_else(|| msg!("score-raise-function"))
        }
        2 if !coverage.protected && !coverage.regression => missing_input.unwrap_or_else(|| msg!("score-raise-locks")),
        2 if !coverage.protected => missing_input.unwrap_or_else(|| msg!("score-raise-freeze")),
        2 => missing_input.unwrap_or_else(|| msg!("score-raise-regression")),
        3 => msg!("score-raise-independent"),
        _ => return None,
    })
}

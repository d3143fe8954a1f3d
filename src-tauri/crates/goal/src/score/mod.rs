//! Computes a goal's level, 0 to 4, from its text with fixed rules.
//!
//! Level 3 requires a function check that fails without the implementation, a regression check, and protection of the
//! files that the checks depend on. Level 4 also requires a check that the agent cannot influence.

mod advice;
mod coverage;
mod prose;
mod strength;

use longrun_text::Message;
use serde::{Deserialize, Serialize};

use crate::criterion::verifier;
use crate::tokenizer::tokenize;
use crate::{Criterion, Goal, Layer, OpenReason};
use coverage::{Coverage, compute_coverage};
pub(crate) use prose::{ProseAnalysis, is_opinion};
use strength::ScoredCheck;
pub use strength::Weakness;

/// The lowest level for a long run.
pub const MIN_LONG_RUN_LEVEL: u8 = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Score {
    pub level: u8,
    pub criteria: Vec<CriterionScore>,
    /// The five questions, in order.
    pub questions: Vec<QuestionResult>,
    /// The one change that would raise the level most directly.
    pub raise: Option<Message>,
    /// The layers that no conclusive check covers.
    pub missing: Vec<Layer>,
    /// See [`Goal::warnings`].
    pub warnings: Vec<Message>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CriterionScore {
    pub id: crate::CriterionId,
    pub line: usize,
    pub text: String,
    pub layer: Layer,
    pub command: Option<String>,
    pub level: u8,
    pub open: Option<OpenReason>,
    pub weakness: Option<Weakness>,
    /// The description of `weakness`, or else of `open`.
    pub note: Option<Message>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct QuestionResult {
    pub question: Message,
    /// Set when the answer is no.
    pub why_not: Option<Message>,
}

impl Score {
    /// Accounts for a held-out check, which is outside the goal's text. It raises level 3 to 4.
    pub fn add_held_out_check(&mut self) {
        if self.level == MIN_LONG_RUN_LEVEL {
            self.level += 1;
            self.raise = None;
        }
    }

    /// Lowers the score to `level` after the goal was observed to pass without the implementation.
    pub fn lower_level(&mut self, level: u8, reason: Message, raise: Message) {
        self.level = level;
        self.raise = Some(raise);
        self.criteria.iter_mut().for_each(|criterion| criterion.level = criterion.level.min(level));
        self.questions[advice::REQUIRES_WORK_QUESTION_INDEX].why_not = Some(reason);
    }
}

pub fn score_goal(goal: &Goal) -> Score {
    let scored_checks: Vec<_> = goal.criteria.iter().map(score_checks).collect();
    let full = goal.full.as_ref().map(score_checks).unwrap_or_default();
    let all_checks: Vec<_> = scored_checks.iter().flatten().chain(&full).collect();
    let coverage = compute_coverage(goal, &all_checks);
    let criteria: Vec<_> = goal
        .criteria
        .iter()
        .zip(&scored_checks)
        .map(|(criterion, checks)| score_criterion(criterion, checks, &coverage))
        .collect();
    let max_level = criteria.iter().map(|criterion| criterion.level).chain(full.first().map(|_| 2)).max().unwrap_or(0);
    let level = if coverage.is_complete() { max_level.max(MIN_LONG_RUN_LEVEL) } else { max_level.min(2) };
    let covered = [
        (Layer::Function, coverage.function),
        (Layer::Regression, coverage.regression),
        (Layer::Limit, coverage.protected),
    ];
    let missing: Vec<_> = covered.into_iter().filter(|(_, covered)| !covered).map(|(layer, _)| layer).collect();
    let mut score =
        Score { level, criteria, questions: Vec::new(), raise: None, warnings: goal.warnings.clone(), missing };
    score.questions = advice::evaluate_questions(&score, &coverage, &all_checks);
    score.raise = advice::suggest_improvement(&score, &coverage);
    score
}

fn score_checks(criterion: &Criterion) -> Vec<ScoredCheck<'_>> {
    criterion
        .checks
        .iter()
        .map(|check| ScoredCheck::new(check, criterion.labelled.then_some(criterion.layer)))
        .collect()
}

fn score_criterion(criterion: &Criterion, checks: &[ScoredCheck], coverage: &Coverage) -> CriterionScore {
    let prose = ProseAnalysis::from_criterion(criterion);
    let unparsed = criterion.checks.iter().flat_map(|check| check.expect.iter_unparsed_clauses()).next();
    let is_decidable = !criterion.checks.iter().all(|check| check.expect.is_entirely_unparsed());
    let opinion = unparsed.map(tokenize).filter(|unparsed| !is_decidable && is_opinion(unparsed));
    let check_weakness = checks
        .iter()
        .find_map(|check| check.weakness.clone())
        .filter(|_| !checks.iter().any(ScoredCheck::is_conclusive));
    let (level, weakness) = match (&criterion.open, opinion) {
        (Some(OpenReason::NeedsAnswer(_)), _) => (2, None),
        (Some(_), _) => grade_prose(prose.level, prose.vague_word.clone()),
        (None, Some(unparsed)) => grade_prose(1, prose::find_vague_word(&unparsed)),
        (None, None) if check_weakness.is_some() => (2, check_weakness),
        (None, None) if checks.iter().any(ScoredCheck::is_conclusive) && !coverage.protected => {
            (2, Some(Weakness::Unprotected))
        }
        (None, None) => (
            if coverage.function { MIN_LONG_RUN_LEVEL } else { 2 },
            unparsed.map(|text| Weakness::Unread { text: text.to_owned() }),
        ),
    };
    let is_independent_check = is_independent(criterion, checks, &prose);
    let weakness = weakness.filter(|_| !is_independent_check || criterion.open.is_none());
    CriterionScore {
        id: criterion.id.clone(),
        line: criterion.line,
        text: criterion.text.clone(),
        layer: criterion.layer,
        command: criterion.command().map(str::to_owned),
        level: if is_independent_check && coverage.is_complete() { 4 } else { level.max(is_independent_check.into()) },
        open: criterion.open.clone(),
        note: weakness
            .as_ref()
            .map(Weakness::message)
            .or_else(|| criterion.open.as_ref().map(advice::describe_open_reason)),
        weakness,
    }
}

fn grade_prose(level: u8, word: Option<String>) -> (u8, Option<Weakness>) {
    let weakness = match level {
        0 => Weakness::Vague { word },
        1 => Weakness::Opinion { word },
        _ => Weakness::NoCommand,
    };
    (level, Some(weakness))
}

/// The layer label is not sufficient: the agent's self-review is never independent.
fn is_independent(criterion: &Criterion, checks: &[ScoredCheck], prose: &ProseAnalysis) -> bool {
    let names_held_out = |check: &ScoredCheck| {
        ["holdout", "held-out", "held_out", "heldout", "/hidden", "ocult"]
            .iter()
            .any(|word| check.check.command.contains(word))
    };
    let is_labelled_independent = criterion.labelled
        && criterion.layer == Layer::Independent
        && !prose.mentions_agent
        && (!checks.is_empty() || prose.level > 0);
    let is_manual =
        criterion.open == Some(OpenReason::Manual) && !prose.mentions_agent && verifier::is_manual_tag(&criterion.text);
    let is_effective =
        checks.is_empty() || checks.iter().any(|check| check.weakness.is_none() && check.check.unchanged.is_none());
    is_effective
        && (prose.describes_independent_check
            || is_labelled_independent
            || is_manual
            || checks.iter().any(|check| check.is_conclusive() && names_held_out(check)))
}

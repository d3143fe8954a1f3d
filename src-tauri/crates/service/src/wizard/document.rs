//! [`GoalDocument`]: the editable text of a goal, and its assessment. It runs on every keystroke and performs no I/O.

use std::collections::{HashMap, HashSet};

use longrun_goal::{
    Criterion, CriterionId, CriterionScore, Goal, GoalForm, Layer, LoopEnv, MIN_LONG_RUN_LEVEL, OpenReason,
    QuestionResult, Score, score_goal,
};
use longrun_model::RehearsalRecord;
use longrun_shell::{Enforcement, classify_enforcement};
use longrun_text::{Message, Result};
use serde::{Deserialize, Serialize};

use super::goal_file::GoalFile;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GoalDocument {
    /// The text that `form` was parsed from. Rendering changes only the lines that differ from it.
    #[serde(rename = "base")]
    pub base_text: String,
    pub form: GoalForm,
    pub loop_env: Option<String>,
    #[serde(rename = "rehearsed")]
    pub rehearsal_record: Option<RehearsalRecord>,
    /// The criteria of the held-out checks, which are never written to the text.
    #[serde(default)]
    pub held_out_checks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GoalAssessment {
    /// The scored level, or the rehearsal's if that is lower.
    pub level: u8,
    /// Whether the goal has a valid [`RehearsalRecord`].
    pub rehearsed: bool,
    /// One per criterion of the form. `None` for a blank row.
    pub rows: Vec<Option<CriterionGrade>>,
    /// One per gate of the form.
    pub gates: Vec<Enforcement>,
    pub questions: Vec<QuestionResult>,
    pub raise: Option<Message>,
    pub needs_locks: bool,
    pub sealed_tests: Vec<String>,
    /// The paths that `loop.env`, or a line with other content, freezes in addition to those of the form.
    pub other_frozen_paths: Vec<String>,
    pub warnings: Vec<Message>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CriterionGrade {
    pub id: CriterionId,
    pub level: u8,
    pub open: Option<OpenReason>,
    pub note: Option<Message>,
}

impl GoalDocument {
    pub fn new(text: String, loop_env: Option<String>) -> Self {
        Self { form: GoalForm::parse(&text), base_text: text, loop_env, ..Self::default() }
    }

    pub fn from_file(file: GoalFile) -> Self {
        Self::new(file.text, file.loop_env)
    }

    pub fn to_text(&self) -> String {
        self.form.apply_to_text(&self.base_text)
    }

    pub(super) fn set_text(&mut self, text: String) {
        self.form = GoalForm::parse(&text);
        self.base_text = text;
    }

    pub fn parse_goal(&self) -> Result<Goal> {
        let goal = Goal::parse(&self.to_text());
        Ok(match &self.loop_env {
            Some(loop_env) => goal.with_loop_env(LoopEnv::parse(loop_env)?),
            None => goal,
        })
    }

    pub fn compute_score(&self) -> Result<Score> {
        Ok(self.score_parsed_goal(&self.parse_goal()?))
    }

    fn score_parsed_goal(&self, goal: &Goal) -> Score {
        compute_effective_score(goal, self.rehearsal_record.as_ref(), !self.held_out_checks.is_empty())
    }

    /// Lists, without duplicates, every command that a rehearsal would run.
    pub fn list_commands(&self) -> Result<Vec<String>> {
        let goal = self.parse_goal()?;
        let held_out: Vec<_> = self.held_out_checks.iter().map(|text| Criterion::parse("", text)).collect();
        let checks = goal.iter_criteria().chain(&held_out).flat_map(|criterion| &criterion.checks);
        let check_commands = checks.filter(|check| check.unchanged.is_none()).map(|check| &check.command);
        let mut listed = HashSet::new();
        Ok(goal.setup.iter().chain(check_commands).filter(|command| listed.insert(*command)).cloned().collect())
    }

    pub fn assess(&self) -> Result<GoalAssessment> {
        let goal = self.parse_goal()?;
        let score = self.score_parsed_goal(&goal);
        Ok(GoalAssessment {
            level: score.level,
            rehearsed: self.rehearsal_record.as_ref().is_some_and(|record| record.is_valid_for(&goal)),
            rows: self.match_rows_to_scores(&score.criteria),
            gates: self.form.gates.iter().map(|gate| classify_enforcement(&gate.text)).collect(),
            needs_locks: needs_locks(&score),
            sealed_tests: goal.sealed_tests.paths().to_vec(),
            other_frozen_paths: goal
                .frozen
                .paths()
                .iter()
                .filter(|path| !self.form.frozen.contains(path))
                .cloned()
                .collect(),
            warnings: score.warnings,
            questions: score.questions,
            raise: score.raise,
        })
    }

    /// Matches by layer and text, because rendering groups the rows by layer and so changes their order.
    fn match_rows_to_scores(&self, scores: &[CriterionScore]) -> Vec<Option<CriterionGrade>> {
        let mut scores_by_text: HashMap<(Layer, &str), &CriterionScore> = HashMap::new();
        // A row whose layer has no heading is rendered with a `Layer: ` prefix.
        for score in scores {
            scores_by_text
                .extend(score.text.split_once(": ").map(|(_, unlabelled)| ((score.layer, unlabelled), score)));
        }
        scores_by_text.extend(scores.iter().map(|score| ((score.layer, score.text.as_str()), score)));
        let grades = self.form.criteria.iter().map(|row| {
            let text = row.to_single_line();
            let find_in_any_layer = || scores.iter().find(|score| !text.is_empty() && score.text.ends_with(&text));
            let score = scores_by_text.get(&(row.layer, text.as_str())).copied().or_else(find_in_any_layer)?;
            let CriterionScore { id, level, open, note, .. } = score.clone();
            Some(CriterionGrade { id, level, open, note })
        });
        grades.collect()
    }
}

/// Scores `goal`, lowers the level to that of `record` if the record is valid, and then counts a held-out check.
pub(super) fn compute_effective_score(
    goal: &Goal,
    record: Option<&RehearsalRecord>,
    has_held_out_check: bool,
) -> Score {
    let mut score = score_goal(goal);
    if let Some(record) = record {
        record.limit_score(goal, &mut score);
    }
    if has_held_out_check {
        score.add_held_out_check();
    }
    score
}

/// Whether the goal is at level 2 and has its function check, so that locks would raise it.
pub(super) fn needs_locks(score: &Score) -> bool {
    (2..MIN_LONG_RUN_LEVEL).contains(&score.level)
        && score.missing.first().is_some_and(|layer| *layer != Layer::Function)
}

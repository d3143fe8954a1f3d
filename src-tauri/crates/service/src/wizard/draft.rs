//! [`Draft`]: a goal that is being edited, with the results and suggestions collected for it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use longrun_goal::{FormRow, Layer, format_check_line};
use longrun_model::{AgentId, Options};
use longrun_store::RunIssue;
use longrun_text::{Lang, Result};
use serde::{Deserialize, Serialize};

use super::document::GoalDocument;
use super::starter::Starter;
use super::written_tests::{WrittenTest, WrittenTests};
use crate::rehearsal::Rehearsal;

/// Its serialised form is the format of the files in `drafts/`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Draft {
    pub project: PathBuf,
    /// The run whose goal is edited. `None` for a new run.
    #[serde(rename = "run_dir")]
    pub run_directory: Option<PathBuf>,
    /// That run's `goal.md` when the draft was opened, to detect a concurrent edit.
    pub saved_text: String,
    /// The slug of the new run directory. If empty, it is derived from the outcome.
    pub name: String,
    pub lang: Lang,
    #[serde(rename = "sheet")]
    pub document: GoalDocument,
    pub options: Options,
    /// The run's options when the draft was opened, to tell the draft's changes from those made elsewhere.
    #[serde(default)]
    pub saved_options: Option<Options>,
    /// The run has tasks, so other default caps apply.
    #[serde(default)]
    pub is_queue: bool,
    /// Text that was typed into a field and not yet added to the goal, by field.
    #[serde(default)]
    pub pending_inputs: BTreeMap<String, String>,
    pub starter: Option<Starter>,
    /// The issue that the goal quotes, and that the run's pull request closes.
    #[serde(default)]
    pub issue: Option<RunIssue>,
    /// The measured number of tests, by command.
    #[serde(rename = "counted")]
    pub test_counts: BTreeMap<String, u32>,
    pub rehearsal: Option<Rehearsal>,
    /// The agent's criteria that the user has not yet accepted or rejected.
    #[serde(rename = "suggested")]
    pub suggested_criteria: Vec<FormRow>,
    /// The agent's tests that the user has not yet accepted or rejected.
    #[serde(rename = "written")]
    pub written_tests: Option<WrittenTests>,
    /// Accepted tests that must stay hidden from the working agent.
    #[serde(rename = "held_out")]
    pub held_out_tests: Vec<WrittenTest>,
    /// The user has accepted tests that an agent wrote, so the draft's commands need that agent's sandbox.
    #[serde(default)]
    pub has_agent_tests: bool,
    #[serde(rename = "updated")]
    pub updated_at: i64,
}

impl Draft {
    /// Removes blank criteria, and appends `row` unless a criterion has the same text.
    pub fn add_row(&mut self, row: FormRow) {
        let rows = &mut self.document.form.criteria;
        rows.retain(|existing| !existing.text.trim().is_empty());
        if !rows.iter().any(|existing| existing.text == row.text) {
            rows.push(FormRow::new(row.layer, row.text));
        }
    }

    /// Returns the options in force: the user's, merged over those of `loop.env` and the goal.
    pub(super) fn resolve_options(&self) -> Result<Options> {
        Ok(self.options.clone().merge_over(Options::from_goal(&self.document.parse_goal()?)))
    }

    /// Copies the agent, the caps and the network access that were changed in this draft into the form, so that
    /// `goal.md` states what is in force. Nothing is copied while an option is invalid.
    pub(super) fn copy_options_to_form(&mut self) {
        let mut changes = Options::default();
        changes.apply_changes(&self.saved_options.clone().unwrap_or_default(), &self.options);
        if changes.validate().is_err() {
            return;
        }
        let form = &mut self.document.form;
        form.caps = changes.to_goal_caps().or(std::mem::take(&mut form.caps));
        form.network = changes.network.or(form.network);
        if let Some(agent) = changes.agent {
            form.agent = AgentId::NAMED.contains(&agent.id).then(|| agent.id.as_str().to_owned());
        }
    }

    pub(super) fn build_regression_row(&self, command: &str) -> FormRow {
        FormRow::new(Layer::Regression, format_check_line(self.lang, command, self.test_counts.get(command).copied()))
    }
}

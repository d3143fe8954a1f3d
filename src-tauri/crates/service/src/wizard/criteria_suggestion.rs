//! The user's agent suggests criteria in a read-only session. They are scored like typed ones.

use longrun_goal::{FormRow, Layer};
use longrun_host::Cancel;
use longrun_text::Result;
use serde::Deserialize;
use serde_json::json;

use super::agent_request::{build_list_schema, request_json};
use super::draft::Draft;
use super::error::WizardError;
use crate::Service;

const MAX_SUGGESTION_COUNT: usize = 20;

#[derive(Deserialize)]
struct CriteriaResponse {
    criteria: Vec<SuggestedCriterion>,
}

#[derive(Deserialize)]
struct SuggestedCriterion {
    layer: Layer,
    text: String,
}

impl Draft {
    /// Sets [`Self::suggested_criteria`], without changing the goal.
    pub fn suggest_criteria(&mut self, service: &Service, cancel: &Cancel) -> Result<()> {
        let layer = json!({ "type": "string", "enum": ["function", "regression", "limit"] });
        let schema = build_list_schema("criteria", json!({ "layer": layer, "text": { "type": "string" } }));
        let mut config = self.build_launch_config(service, "prompts/draft.md", schema)?;
        config.sandbox.is_read_only = true;
        let response: CriteriaResponse = request_json(service, config, &self.options, cancel)?;
        let rows = response.criteria.into_iter().map(|criterion| FormRow::new(criterion.layer, criterion.text));
        // One line each, so that a suggestion cannot add a section to the goal.
        let rows = rows.map(|row| FormRow::new(row.layer, row.to_single_line()));
        let existing_rows = &self.document.form.criteria;
        let is_new = |row: &FormRow| !row.text.is_empty() && existing_rows.iter().all(|other| other.text != row.text);
        self.suggested_criteria = rows.filter(is_new).take(MAX_SUGGESTION_COUNT).collect();
        if self.suggested_criteria.is_empty() {
            return Err(WizardError::NoSuggestions.into());
        }
        self.update_stored_draft(service, |stored| stored.suggested_criteria.clone_from(&self.suggested_criteria))
    }
}

//! Applies a starter's template, with the project's commands filled in and a `<placeholder>` for what the user supplies.

use longrun_goal::{Criterion, FormRow, GoalForm, Layer, OpenReason, format_check_line};
use longrun_runner::templates;
use longrun_text::Result;

use super::draft::Draft;
use super::locks::Locks;
use super::project_detection::{ProjectInfo, Role, detect_project};
use super::starter::Starter;

impl Draft {
    /// Adds the rows of `starter` and the missing locks, and removes the unedited rows of the previous starter.
    pub(super) fn apply_starter(&mut self, starter: Starter, project_info: &ProjectInfo) -> Result<()> {
        let previous_starter = self.starter.replace(starter);
        let mut criteria = self.document.form.criteria.iter();
        // The user may have edited its rows, which would then be added a second time.
        if previous_starter == Some(starter)
            && criteria.any(|row| row.layer == Layer::Function && !row.text.trim().is_empty())
        {
            return Ok(());
        }
        if let Some(previous_starter) = previous_starter {
            let previous = self.render_starter(previous_starter, project_info)?;
            let form = &mut self.document.form;
            form.criteria.retain(|row| previous.criteria.iter().all(|other| other.text != row.text));
            form.constraints.retain(|row| previous.constraints.iter().all(|other| other.text != row.text));
            form.network = form.network.filter(|_| previous.network.is_none());
            form.new_tests &= !previous.new_tests;
        }
        let template = self.render_starter(starter, project_info)?;
        if matches!(starter, Starter::Bug | Starter::Fix | Starter::Issue)
            && let Some(test_command) = project_info.find_command(Role::Test)
        {
            // The test suite becomes the function check, so it cannot also be the regression check.
            let suite_text = self.build_regression_row(test_command).text;
            self.document.form.criteria.retain(|row| row.layer != Layer::Regression || row.text != suite_text);
        }
        template.criteria.into_iter().for_each(|row| self.add_row(row));
        let form = &mut self.document.form;
        form.constraints.splice(0..0, template.constraints.into_iter().map(|row| FormRow { line: None, ..row }));
        form.network = template.network.or(form.network);
        form.new_tests |= template.new_tests;
        // It is proposed only if the project's packages are missing, and without them no check can run.
        if let Some(command) = project_info.find_command(Role::Setup).filter(|_| form.setup.trim().is_empty()) {
            command.clone_into(&mut form.setup);
        }
        self.apply_locks(self.find_missing_locks(&project_info.assume_tests_exist())?);
        Ok(())
    }

    /// Makes `command` the function check of the starter for a bug or an issue, and freezes the script that it runs.
    pub(crate) fn set_test_command(&mut self, command: &str) -> Result<()> {
        let text = format_check_line(self.lang, command, None);
        if self.document.form.criteria.iter().any(|row| row.layer == Layer::Function && row.text == text) {
            return Ok(());
        }
        self.document.form.criteria.retain(|row| row.layer != Layer::Function);
        self.add_row(FormRow::new(Layer::Function, text));
        // The detected suite is not added as a regression check: `command` replaces it.
        self.apply_locks(Locks { regression: None, ..self.find_missing_locks(&detect_project(&self.project)?)? });
        Ok(())
    }

    /// Removes the starter's criteria that have a placeholder, for a caller that cannot ask for its value.
    pub(crate) fn remove_incomplete_criteria(&mut self) {
        let is_incomplete =
            |row: &FormRow| matches!(Criterion::parse("", &row.text).open, Some(OpenReason::NeedsAnswer(_)));
        self.document.form.criteria.retain(|row| !is_incomplete(row));
    }

    fn render_starter(&self, starter: Starter, project_info: &ProjectInfo) -> Result<GoalForm> {
        let context = serde_json::json!({
            "starter": starter,
            "test": project_info.find_command(Role::Test),
            "tool": project_info.toolchains.first().map(|toolchain| &toolchain.patterns),
            "sources": project_info.sources.join(" "),
        });
        Ok(GoalForm::parse(&templates::render_template(self.lang, "starters/goals.md", context)?))
    }
}

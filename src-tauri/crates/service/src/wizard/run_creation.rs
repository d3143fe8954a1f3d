//! Saves a draft as a run: creates the run directory, and writes the goal, the options and the held-out tests.

use std::path::{Path, PathBuf};

use longrun_goal::{Goal, derive_slug};
use longrun_host::fs;
use longrun_model::{Options, Run};
use longrun_runner::{TemplateError, templates};
use longrun_text::{Lang, Result};

use super::draft::Draft;
use super::draft_store::delete_draft;
use super::editing::DraftEdit;
use super::error::WizardError;
use super::goal_file::GoalFile;
use super::starter::Starter;
use super::title::{derive_title, insert_title};
use crate::{Service, locate};

impl Draft {
    /// Calls [`Self::write_run`], then deletes the stored draft. An agent's pending proposals move to a draft of the run.
    pub fn save_as_run(&self, service: &Service) -> Result<Run> {
        let run = self.write_run(service)?;
        self.discard(service)?;
        let Self { suggested_criteria, written_tests, .. } = self.clone();
        if !suggested_criteria.is_empty() || written_tests.is_some() {
            Self { suggested_criteria, written_tests, ..Self::from_saved_goal(service, &run.directory)? }
                .store_draft(service)?;
        }
        Ok(run)
    }

    /// Writes the draft to its run, which is created if `run_directory` is `None`.
    pub fn write_run(&self, service: &Service) -> Result<Run> {
        self.options.validate()?;
        let mut with_options = self.clone();
        with_options.copy_options_to_form();
        let goal_options = Options::from_goal(&with_options.document.parse_goal()?);
        let text = with_options.document.to_text();
        let (run_directory, text) = match &self.run_directory {
            Some(directory) => (directory.clone(), text),
            None if self.document.form.outcome.trim().is_empty() => return Err(WizardError::MissingOutcome.into()),
            None => {
                let directory = self.create_named_run(service)?;
                let slug = Goal::parse(&GoalFile::open(&directory)?.text).title;
                // An issue's run is named by a script, such as `issue-12`, which would make a poor title.
                let is_named_by_user = !self.name.trim().is_empty() && self.issue.is_none();
                let title = (!is_named_by_user).then(|| derive_title(&self.document.form.outcome));
                let text = title.iter().chain([&slug]).find_map(|title| insert_title(&text, title)).unwrap_or(text);
                fs::write(&directory.join("goal.md"), &text)?;
                (directory, text)
            }
        };
        let run = locate::register_run(service, &run_directory)?;
        let file = GoalFile::open(&run_directory)?;
        if file.text != text {
            if service.is_run_live(&run) {
                return Err(WizardError::RunIsLive.into());
            }
            if self.run_directory.is_some() && file.text != self.saved_text {
                return Err(WizardError::GoalModified { path: file.path }.into());
            }
            fs::write(&file.path, text)?;
        }
        service.ledger.set_options(run.id, &self.options)?;
        service.ledger.set_goal_options(run.id, &goal_options)?;
        service.ledger.set_run_issue(run.id, self.issue.as_ref())?;
        service.ledger.set_rehearsal_record(run.id, self.document.rehearsal_record.as_ref())?;
        for test in &self.held_out_tests {
            test.add_as_held_out(&service.open_workspace(&run)?, &service.dirs.data, self.lang)?;
        }
        Ok(run)
    }

    /// Creates a run directory from the templates. It inherits no state from a deleted run that had the same path.
    pub fn create_run(service: &Service, project: &Path, slug: &str, lang: Lang) -> Result<PathBuf> {
        let directory = templates::create_run_directory(project, slug, lang, jiff::ZonedDateTime::now().date())?;
        if let Some(deleted_run) = service.ledger.find_run(&directory)? {
            service.ledger.retire_run(deleted_run.id)?;
        }
        delete_draft(service, &directory)?;
        Ok(directory)
    }

    /// An explicit `name` must be unused. A slug derived from the outcome gets a numeric suffix until it is.
    fn create_named_run(&self, service: &Service) -> Result<PathBuf> {
        if !self.name.trim().is_empty() {
            return Self::create_run(service, &self.project, &self.name, self.lang);
        }
        let base_slug = derive_slug(&derive_title(&self.document.form.outcome), "goal");
        let mut slug = base_slug.clone();
        let mut suffix = 1;
        loop {
            match Self::create_run(service, &self.project, &slug, self.lang) {
                Err(error) if matches!(error.downcast_ref(), Some(TemplateError::RunExists { .. })) => suffix += 1,
                result => return result,
            }
            slug = format!("{base_slug}-{suffix}");
        }
    }

    /// Creates a run whose goal is to fix the bug that `report` describes. It leaves any stored draft as it is.
    pub fn create_bug_run(
        service: &Service,
        project: &Path,
        name: String,
        lang: Lang,
        report: &str,
        test_command: Option<String>,
    ) -> Result<Run> {
        let mut draft = Self { name, ..Self::create_empty(service, project, lang)? };
        draft.document.form.outcome = report.trim_start_matches('\u{feff}').to_owned();
        draft.apply_edit(DraftEdit::ApplyStarter { starter: Starter::Bug })?;
        if let Some(command) = test_command {
            draft.set_test_command(&command)?;
        }
        draft.write_run(service)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_slug_gets_a_suffix_but_an_explicit_name_does_not() {
        let scratch = longrun_testkit::Scratch::new();
        let service = Service::open(longrun_host::Dirs::from_home(&scratch.home)).unwrap();
        let mut draft = Draft { project: scratch.project.clone(), ..Draft::default() };
        draft.document.form.outcome = "Parse dates".to_owned();
        for expected_suffix in ["-parse-dates", "-parse-dates-2", "-parse-dates-3"] {
            let directory = draft.create_named_run(&service).unwrap();
            assert!(directory.to_str().unwrap().ends_with(expected_suffix), "{directory:?}");
        }
        draft.name = "parse-dates".to_owned();
        let error = draft.create_named_run(&service).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(TemplateError::RunExists { .. })), "{error:?}");
    }
}

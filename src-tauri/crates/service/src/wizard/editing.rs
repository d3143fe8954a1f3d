//! [`DraftEdit`]: the changes to a draft that the wizard offers as single actions.

use longrun_goal::{Criterion, Goal, Purpose, add_min_test_count};
use longrun_model::Options;
use longrun_text::Result;
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::project_detection::{Proposal, Role, detect_project};
use super::starter::Starter;
use crate::rehearsal::RehearsalFix;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DraftEdit {
    ApplyStarter {
        starter: Starter,
    },
    /// Adds a detected project command, as the setup command or as a regression check.
    AddProposal {
        proposal: Proposal,
    },
    /// Stores a result of [`Draft::count_tests`].
    SetTestCount {
        command: String,
        tests: u32,
    },
    ApplyFix {
        fix: RehearsalFix,
    },
    /// Accepts [`Draft::written_tests`], each as visible or held out according to its flag.
    AcceptTests,
    RemoveIssue,
    /// Replaces the full text of `goal.md`.
    SetText {
        text: String,
    },
}

impl Draft {
    pub fn apply_edit(&mut self, edit: DraftEdit) -> Result<()> {
        self.copy_options_to_form();
        match edit {
            DraftEdit::ApplyStarter { starter } => self.apply_starter(starter, &detect_project(&self.project)?)?,
            DraftEdit::AddProposal { proposal } if proposal.role == Role::Setup => {
                self.document.form.setup = proposal.command;
            }
            DraftEdit::AddProposal { proposal } => self.add_row(self.build_regression_row(&proposal.command)),
            DraftEdit::SetTestCount { command, tests } => self.set_test_count(&command, tests),
            DraftEdit::ApplyFix { fix } => self.apply_fix(&fix)?,
            DraftEdit::AcceptTests => self.accept_tests()?,
            DraftEdit::RemoveIssue => self.remove_issue(),
            DraftEdit::SetText { text } => self.replace_text(text),
        }
        Ok(())
    }

    /// A value that the new `text` changes replaces the option of the same name.
    fn replace_text(&mut self, text: String) {
        let [old_options, new_options] =
            [&self.document.to_text(), &text].map(|text| Options::from_goal(&Goal::parse(text)));
        self.options.clear_overridden_fields(&old_options, &new_options);
        self.document.set_text(text);
    }

    /// Stores `test_count`, and requires it in each criterion that runs `command` and has no minimum count.
    fn set_test_count(&mut self, command: &str, test_count: u32) {
        self.test_counts.insert(command.to_owned(), test_count);
        for row in &mut self.document.form.criteria {
            if let [check] = Criterion::parse("", &row.text).checks.as_slice()
                && check.command == command
                && check.get_purpose() == Purpose::Tests
                && check.expect.get_min_test_count().is_none()
            {
                row.text = add_min_test_count(self.lang, &row.text, test_count);
            }
        }
    }

    /// While a bypass remains unfixed, the rehearsal record stays valid for the edited goal, and so limits its level.
    fn apply_fix(&mut self, fix: &RehearsalFix) -> Result<()> {
        let was_record_valid = self.document.assess()?.rehearsed;
        self.document.set_text(fix.apply(&self.document.to_text()));
        let Some(rehearsal) = &mut self.rehearsal else { return Ok(()) };
        rehearsal.findings.retain(|finding| finding.fix != *fix);
        let goal = self.document.parse_goal()?;
        if was_record_valid
            && rehearsal.findings.iter().any(|finding| finding.is_bypass)
            && let Some(record) = &mut self.document.rehearsal_record
        {
            record.rebind_to(&goal);
        }
        Ok(())
    }
}

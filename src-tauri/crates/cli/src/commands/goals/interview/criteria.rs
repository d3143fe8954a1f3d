//! The wizard's steps that add, complete and rehearse criteria.

use longrun_service::operations::{
    AddDraftLocks, CountTests, FindMissingLocks, RehearseDraft, SuggestCriteria, WriteTests,
};
use longrun_service::types::{CommandRole, Criterion, DraftEdit, FormRow, Locks, Missing, OpenReason, Starter};
use longrun_text::{Message, Result, msg};

use super::{Interview, Step, prompt_line};
use crate::commands::goals::format::{format_locks, format_project_info, format_rehearsal, format_written_tests};
use crate::interrupt;

fn find_placeholder(criterion_text: &str) -> Option<String> {
    match Criterion::parse("", criterion_text).open {
        Some(OpenReason::NeedsAnswer(Missing::Placeholder(placeholder))) => Some(placeholder),
        _ => None,
    }
}

impl Interview<'_> {
    pub(super) fn ask_approach(&mut self) -> Result<()> {
        if !self.draft.document.parse_goal()?.criteria.is_empty() {
            return Ok(());
        }
        let other_approaches: [(Message, Step); 3] = [
            (msg!("wizard-suggest"), Self::review_suggested_criteria),
            (msg!("wizard-write-tests"), Self::review_written_tests),
            (msg!("wizard-ask-own"), Self::ask_criteria),
        ];
        let other_labels = other_approaches.iter().map(|(label, _)| label.clone());
        let choices = Starter::ALL.map(Starter::name).into_iter().chain(other_labels).collect();
        let index = self.prompt_selection(msg!("wizard-ask-approach"), choices, 0)?;
        let result = match Starter::ALL.get(index) {
            Some(&starter) => self.apply_edit(DraftEdit::ApplyStarter { starter }),
            None => other_approaches[index - Starter::ALL.len()].1(self),
        };
        self.report_and_continue(result)
    }

    /// Asks only for what the goal lacks: each placeholder's value, a first criterion, network access for its setup
    /// command, and the protections.
    pub(super) fn complete_criteria(&mut self) -> Result<()> {
        self.fill_placeholders()?;
        while self.draft.document.parse_goal()?.criteria.is_empty() {
            self.print_message(msg!("wizard-needs-check"));
            self.ask_criteria()?;
        }
        let form = &self.draft.document.form;
        if !form.setup.is_empty() && form.network.is_none() {
            self.ask_network()?;
        }
        self.offer_locks()
    }

    fn review_suggested_criteria(&mut self) -> Result<()> {
        self.print_message(msg!("wizard-suggesting"));
        self.update_draft(|draft| SuggestCriteria { draft })?;
        for row in std::mem::take(&mut self.draft.suggested_criteria) {
            if self.prompt_confirmation(Message::verbatim(&row.text), true)? {
                self.draft.add_row(row);
            }
        }
        Ok(())
    }

    fn review_written_tests(&mut self) -> Result<()> {
        self.print_message(msg!("wizard-writing-tests"));
        self.update_draft(|draft| WriteTests { draft })?;
        let Some(mut written) = self.draft.written_tests.clone() else { return Ok(()) };
        self.terminal.print_progress(&format_written_tests(&written));
        if !self.prompt_confirmation(msg!("wizard-accept-tests"), false)? {
            self.draft.written_tests = None;
            return Ok(());
        }
        for test in written.tests.iter_mut().filter(|test| test.command.is_some()) {
            test.held_out = self.prompt_confirmation(msg!("wizard-hold-out", path = &test.path), test.held_out)?;
        }
        self.draft.written_tests = Some(written);
        self.apply_edit(DraftEdit::AcceptTests)
    }

    pub(super) fn edit_criteria(&mut self) -> Result<()> {
        self.ask_criteria()?;
        self.offer_locks()?;
        self.offer_test_count()
    }

    fn ask_criteria(&mut self) -> Result<()> {
        self.terminal.print_progress(&format_project_info(&self.project_info));
        loop {
            let text = prompt_line(&msg!("wizard-ask-check"), "")?;
            if text.is_empty() {
                return Ok(());
            }
            self.draft.add_row(FormRow::new(Criterion::parse("", &text).layer, text));
            self.fill_placeholders()?;
            self.print_score()?;
        }
    }

    /// An empty answer removes the criterion, so no placeholder is ever saved.
    fn fill_placeholders(&mut self) -> Result<()> {
        loop {
            let rows = &self.draft.document.form.criteria;
            let mut placeholders =
                rows.iter().enumerate().filter_map(|(index, row)| Some((index, find_placeholder(&row.text)?)));
            let Some((index, placeholder)) = placeholders.next() else { return Ok(()) };
            self.terminal.print_progress(&rows[index].text);
            let value = prompt_line(&msg!("wizard-ask-placeholder", placeholder = &placeholder), "")?;
            let rows = &mut self.draft.document.form.criteria;
            if value.is_empty() {
                rows.remove(index);
            } else {
                rows[index].text = rows[index].text.replace(&placeholder, &value);
            }
        }
    }

    fn offer_locks(&mut self) -> Result<()> {
        if !self.draft.document.assess()?.needs_locks {
            return Ok(());
        }
        let locks = self.client.call(FindMissingLocks { draft: self.draft.clone() })?;
        if locks == Locks::default() {
            return Ok(());
        }
        self.terminal.print_progress(&format_locks(&locks));
        if !self.prompt_confirmation(msg!("wizard-ask-locks"), true)? {
            return Ok(());
        }
        let result = self.update_draft(|draft| AddDraftLocks { draft });
        self.report_and_continue(result)
    }

    fn offer_test_count(&mut self) -> Result<()> {
        if let Some(command) = self.project_info.find_command(CommandRole::Test).map(str::to_owned)
            && self.draft.document.parse_goal()?.criteria.iter().any(|criterion| criterion.command() == Some(&command))
            && self.prompt_confirmation(msg!("wizard-ask-count", command = &command), false)?
        {
            let count_tests = CountTests { draft: self.draft.clone(), command: command.clone() };
            let test_count = self.client.call_with(count_tests, &interrupt::create_context());
            let result = test_count.and_then(|tests| self.apply_edit(DraftEdit::SetTestCount { command, tests }));
            self.report_and_continue(result)?;
        }
        Ok(())
    }

    pub(super) fn offer_rehearsal(&mut self) -> Result<()> {
        loop {
            let commands = self.draft.document.list_commands()?;
            for command in &commands {
                self.terminal.print_progress(&format!("  {command}"));
            }
            if commands.is_empty() || !self.prompt_confirmation(msg!("wizard-ask-rehearse"), true)? {
                return Ok(());
            }
            if let Err(error) = self.update_draft(|draft| RehearseDraft { draft }) {
                return self.report_and_continue(Err(error));
            }
            let Some(rehearsal) = self.draft.rehearsal.clone() else { return Ok(()) };
            self.terminal.print_progress(&format_rehearsal(&rehearsal, false));
            let original_text = self.draft.document.to_text();
            for finding in rehearsal.findings {
                self.print_message(finding.message);
                if self.prompt_confirmation(finding.fix_label, finding.is_bypass)? {
                    self.apply_edit(DraftEdit::ApplyFix { fix: finding.fix })?;
                }
            }
            self.fill_placeholders()?;
            if self.draft.document.to_text() == original_text {
                return Ok(());
            }
        }
    }
}

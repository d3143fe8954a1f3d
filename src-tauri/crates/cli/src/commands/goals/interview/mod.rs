//! The wizard at a terminal. It asks for the outcome and the kind of task, and puts every other setting in a menu.
//!
//! The draft is stored after each step, and is the same one that the window shows.

mod criteria;
mod menu;
mod prompts;

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::operations::{
    ApplyIssue, CheckAgentReadiness, DiscardDraft, EditDraft, GetStartPreview, ListForges, ListFrozenPaths, ListIssues,
    OpenProjectDraft, SaveDraft, StoreDraft, SurveyProject, UpdateOptions,
};
use longrun_service::types::{Consent, Draft, DraftEdit, MIN_LONG_RUN_LEVEL, Options, ProjectInfo, Run, RunRef};
use longrun_service::{Client, Operation};
use longrun_text::{Error, ErrorKind, Lang, Message, Result, msg};

pub(super) use self::prompts::prompt_line;
use self::prompts::read_pasted_text;
use super::format::{format_short_score, format_start_preview};
use super::score::call_with_rehearsal_progress;
use crate::commands::runs::status::print_status;
use crate::commands::runs::{foreground, settings};
use crate::run_argument::format_run_argument;
use crate::terminal::Terminal;
use crate::{exit_code, interrupt};

struct Interview<'a> {
    client: &'a Client,
    terminal: &'a Terminal,
    project_info: ProjectInfo,
    draft: Draft,
}

type Step<'a> = fn(&mut Interview<'a>) -> Result<()>;

pub fn run_interview(
    client: &Client,
    terminal: &Terminal,
    project: PathBuf,
    name: Option<String>,
    lang: Lang,
) -> Result<ExitCode> {
    // With a handler, Ctrl-C ends the prompt and not the process, so the cursor can be shown again.
    interrupt::install_handlers();
    let open_draft = || client.call(OpenProjectDraft { project: project.clone(), lang: Some(lang) });
    let draft = open_draft()?;
    let project_info = client.call(SurveyProject { project: draft.project.clone() })?;
    let mut interview = Interview { client, terminal, project_info, draft };
    if let Some(first_line) = interview.draft.document.form.outcome.trim().lines().next()
        && !interview.prompt_confirmation(msg!("wizard-ask-resume", outcome = first_line), true)?
    {
        client.call(DiscardDraft { draft: interview.draft })?;
        interview.draft = open_draft()?;
    }
    interview.draft.name = name.unwrap_or_default();
    let steps = [
        Interview::offer_issue,
        Interview::ask_outcome,
        Interview::ask_approach,
        Interview::complete_criteria,
        Interview::offer_settings,
    ];
    for step in steps {
        interview.run_step(step)?;
    }
    let run = client.call(SaveDraft { draft: interview.draft.clone() })?;
    interview.offer_start(&run)
}

impl<'a> Interview<'a> {
    /// Stores the draft whether or not `step` succeeds.
    fn run_step(&mut self, step: Step<'a>) -> Result<()> {
        let result = step(self);
        if self.draft.document.form.outcome.trim().is_empty() {
            return result;
        }
        self.client.call(StoreDraft { draft: self.draft.clone() })?;
        result.inspect_err(|_| self.print_message(msg!("wizard-kept")))
    }

    /// Asks nothing unless a forge has been added, and contacts it only after the user accepts.
    fn offer_issue(&mut self) -> Result<()> {
        if !self.draft.document.form.outcome.trim().is_empty()
            || self.client.call(ListForges {})?.is_empty()
            || !self.prompt_confirmation(msg!("forge-ask-issue"), false)?
        {
            return Ok(());
        }
        let result = self.select_issue_url().and_then(|url| match url.is_empty() {
            true => Ok(()),
            false => self.update_draft(|draft| ApplyIssue { draft, url }),
        });
        self.report_and_continue(result)
    }

    /// Returns an empty URL if the user enters none.
    fn select_issue_url(&self) -> Result<String> {
        let choices = self.client.call(ListIssues { project: self.draft.project.clone(), repository: None });
        let issues = choices.inspect_err(|error| self.terminal.print_error(error)).map(|choices| choices.issues);
        let issues = issues.unwrap_or_default();
        if !issues.is_empty() {
            let rows = issues.iter().map(|issue| Message::verbatim(format!("{}  {}", issue.reference, issue.title)));
            let rows = rows.chain([msg!("forge-other-issue")]).collect();
            if let Some(issue) = issues.get(self.prompt_selection(msg!("forge-open-issues"), rows, 0)?) {
                return Ok(issue.url.clone());
            }
        }
        prompt_line(&msg!("forge-issue-url"), "")
    }

    fn ask_outcome(&mut self) -> Result<()> {
        let outcome = &self.draft.document.form.outcome;
        if outcome.trim().is_empty() {
            self.print_message(msg!("wizard-ask-report"));
            let text = Some(read_pasted_text()?).filter(|text| !text.is_empty());
            self.draft.document.form.outcome = text.ok_or_else(|| Error::input(msg!("wizard-needs-outcome")))?;
        }
        Ok(())
    }

    /// Prints what `longrun preview` prints and the account that pays, and starts the run only on a confirmation.
    fn offer_start(&self, run: &Run) -> Result<ExitCode> {
        let (client, terminal) = (self.client, self.terminal);
        let run_ref = RunRef::from(run.id);
        let preview = client.call(GetStartPreview { run: run_ref.clone(), options: Options::default() })?;
        let options = Options { on_done: preview.on_done, ..Options::default() };
        client.call(UpdateOptions { run: run_ref.clone(), options })?;
        let frozen_list = client.call(ListFrozenPaths { run: run_ref.clone() })?;
        terminal.print_progress(&format!("\n{}", format_start_preview(&preview, &frozen_list)));
        terminal.print_result(&(), |()| run.directory.display().to_string())?;

        let check_readiness =
            CheckAgentReadiness { run: run_ref.clone(), options: Options::default(), in_project: false };
        match preview.refusal.map_or_else(|| client.call(check_readiness), Err) {
            Err(error) => terminal.print_error_text(&error),
            Ok(readiness) => {
                self.print_message(msg!("wizard-billed-to", account = readiness.account.description));
                if self.prompt_confirmation(msg!("wizard-ask-start"), true)? {
                    settings::ask_about_missing_sandbox(client, terminal, &run_ref, &Options::default())?;
                    let status = foreground::execute_run(client, terminal, run_ref, Consent::Implied.into())?;
                    return print_status(terminal, &status).map(|_| exit_code::from_final_status(&status));
                }
            }
        }
        let level = preview.score.level;
        let level_flag = if level < MIN_LONG_RUN_LEVEL { format!(" --allow-level {level}") } else { String::new() };
        let command = format!("longrun run {}{level_flag}", format_run_argument(client, &run.directory));
        self.print_message(msg!("wizard-start-later", command = command));
        Ok(ExitCode::SUCCESS)
    }

    /// Replaces the draft with the output of an operation on it. The draft is unchanged if that fails.
    fn update_draft<O: Operation<Output = Draft>>(&mut self, build_operation: impl FnOnce(Draft) -> O) -> Result<()> {
        self.draft = call_with_rehearsal_progress(self.client, self.terminal, build_operation(self.draft.clone()))?;
        Ok(())
    }

    fn apply_edit(&mut self, edit: DraftEdit) -> Result<()> {
        self.update_draft(|draft| EditDraft { draft, edit })
    }

    fn print_score(&self) -> Result<()> {
        self.terminal.print_progress(&format!("\n{}\n", format_short_score(&self.draft.document.compute_score()?)));
        Ok(())
    }

    /// Prints the error of an optional step. Only cancellation ends the interview.
    fn report_and_continue(&self, result: Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind != ErrorKind::Cancelled => {
                self.terminal.print_error(&error);
                Ok(())
            }
            result => result,
        }
    }
}

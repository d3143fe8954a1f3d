//! `longrun demo`, and the scripted agent that it starts.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Duration;

use longrun_service::operations::{AnswerGate, ApplyRun, CreateDemoRun, GetRunOverview, RenderReport, RunScriptedTurn};
use longrun_service::types::{ApplyOptions, Choice, Consent, Options, Run, RunState, RunStatus, StartParameters};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::{Lang, Result};

use crate::commands::delivery::{apply, diff};
use crate::commands::runs::foreground;
use crate::exit_code;
use crate::json::StatusJson;
use crate::locale::{get_lang, select_lang, translate};
use crate::run_argument::format_run_argument;
use crate::terminal::{Terminal, prompt_confirmation};

#[derive(clap::Args)]
pub struct DemoArgs {
    #[arg(long)]
    yes: bool,
    #[arg(long, value_parser = crate::commands::parse_lang)]
    lang: Option<Lang>,
}

#[derive(clap::Args)]
pub struct AgentArgs {
    #[arg(long)]
    lang: Lang,
    #[arg(long)]
    pace: u64,
}

/// A practice run at the command line: the cycles, the agent's question, the report, the diff and the apply.
struct Demo<'a> {
    client: &'a Client,
    terminal: &'a Terminal,
    run: Run,
    assumes_yes: bool,
}

impl DemoArgs {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        select_lang(self.lang);
        let lang = get_lang();
        let run = client.call(CreateDemoRun { lang: Some(lang), is_paced: std::io::stderr().is_terminal() })?;
        terminal.print_progress(&format!("{}\n{}\n", translate!("demo-intro"), run.directory.display()));
        let demo = Demo { client, terminal, run, assumes_yes: self.yes };
        let status = demo.run_to_end()?;
        if !terminal.json {
            let (_, report) = client.call(RenderReport { run: status.id.into(), lang: Some(lang), html_path: None })?;
            terminal.print_result(&(), |()| format!("\n{report}"))?;
        }
        if status.state_record.state == RunState::Done {
            demo.offer_apply()?;
        }
        terminal.print_result(&StatusJson::from(&status), |_| format!("\n{}", translate!("demo-outro")))?;
        Ok(exit_code::from_final_status(&status))
    }
}

impl Demo<'_> {
    /// The run exits at its gate instead of waiting, because a waiting run would keep reading the keyboard, and so take
    /// the answer to the later question about applying.
    fn run_to_end(&self) -> Result<RunStatus> {
        loop {
            let start = StartParameters { options: Options::default(), no_wait: true, consent: Consent::Implied };
            let status = foreground::execute_run(self.client, self.terminal, self.run.id.into(), start)?;
            let overview = self.client.call(GetRunOverview { run: self.run.id.into() })?;
            let gate = overview.open_gates.first().filter(|_| status.state_record.state == RunState::Blocked);
            let Some(gate) = gate else { return Ok(status) };
            let Some(is_approved) = self.ask_user(&translate!("demo-ask-approve"))? else { return Ok(status) };
            let choice = if is_approved { Choice::Approve } else { Choice::Deny };
            self.client.call(AnswerGate { gate: gate.id, choice, note: None, resume: None })?;
        }
    }

    fn offer_apply(&self) -> Result<()> {
        if !self.terminal.json {
            self.print_paragraph(&translate!("demo-diff"));
            diff::print_diff(self.client, self.terminal, self.run.id.into(), Vec::new(), clap::ColorChoice::Auto)?;
        }
        if self.ask_user(&translate!("demo-ask-apply"))? != Some(true) {
            let command = format!("longrun apply {}", format_run_argument(self.client, &self.run.directory));
            self.print_paragraph(&translate!("demo-apply-later", command = command));
            return Ok(());
        }
        let options = ApplyOptions::default();
        let report = self.client.call(ApplyRun { run: self.run.id.into(), options, resume: None })?;
        if !self.terminal.json {
            apply::print_report(self.terminal, &report)?;
        }
        Ok(())
    }

    /// Returns `None` if there is no terminal to ask at.
    fn ask_user(&self, question: &str) -> Result<Option<bool>> {
        if self.assumes_yes {
            return Ok(Some(true));
        }
        self.terminal.is_interactive().then(|| prompt_confirmation(question)).transpose()
    }

    fn print_paragraph(&self, text: &str) {
        self.terminal.print_progress(&format!("\n{text}\n"));
    }
}

impl AgentArgs {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let on_progress = |progress| {
            if let Progress::ScriptedMessage(text) = progress {
                let _ = terminal.print_result(&text, String::clone);
                std::thread::sleep(Duration::from_millis(self.pace));
            }
        };
        let context = CallContext { on_progress: &on_progress, ..CallContext::default() };
        client.call_with(RunScriptedTurn { project: std::env::current_dir()?, lang: self.lang }, &context)?;
        Ok(ExitCode::SUCCESS)
    }
}

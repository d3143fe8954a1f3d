//! Commands about goals: creating one, grading it, and showing how it was parsed.

mod drafting;
mod format;
mod interview;
mod score;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    CreateBlankRun, CreateBugRun, CreateIssueRun, GetStartPreview, ListFrozenPaths, ScoreGoal, SurveyProject,
};
use longrun_service::types::{CommandRole, DefaultRun, Options};
use longrun_text::{AtPath, Error, Lang, Result, msg};

use self::interview::prompt_line;
use crate::commands::runs::flags::Flags;
use crate::json::NewRunJson;
use crate::locale::{select_lang, translate};
use crate::run_argument::{format_run_argument, select_run};
use crate::terminal::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    New {
        #[arg(default_value = ".")]
        project: PathBuf,
        slug: Option<String>,
        #[arg(long, value_parser = super::parse_lang)]
        lang: Option<Lang>,
        #[arg(long)]
        blank: bool,
        #[arg(long, value_name = "FILE", group = "source", conflicts_with = "blank")]
        bug: Option<PathBuf>,
        #[arg(long, value_name = "URL", group = "source", conflicts_with = "blank")]
        issue: Option<String>,
        #[arg(long, value_name = "CMD", requires = "source")]
        test_command: Option<String>,
    },
    Score(score::Args),
    Survey {
        #[arg(default_value = ".")]
        project: PathBuf,
    },
    Draft(drafting::Args),
    Preview {
        run: Option<PathBuf>,
        #[command(flatten)]
        flags: Box<Flags>,
    },
}

impl Command {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        match self {
            Self::New { project, slug, lang, bug: Some(report_path), test_command, .. } => {
                let lang = select_lang(lang);
                let report = read_report(&report_path)?;
                let test_command = resolve_test_command(client, terminal, &project, test_command)?
                    .ok_or_else(|| Error::input(msg!("wizard-needs-test-command")))?;
                let slug = slug.unwrap_or_default();
                let run =
                    client.call(CreateBugRun { project, slug, lang, report, test_command: Some(test_command) })?;
                print_scored_run(client, terminal, &run.directory)
            }
            Self::New { project, slug, lang, issue: Some(url), test_command, .. } => {
                let lang = select_lang(lang);
                let test_command = resolve_test_command(client, terminal, &project, test_command)?;
                let missing_check = test_command.is_none().then(|| msg!("wizard-issue-lacks-check"));
                let slug = slug.unwrap_or_default();
                let (run, is_open) = client.call(CreateIssueRun { project, slug, lang, url, test_command })?;
                terminal.print_warnings(missing_check.as_slice());
                terminal.print_warnings((!is_open).then(|| msg!("forge-issue-closed")).as_slice());
                print_scored_run(client, terminal, &run.directory)
            }
            Self::New { project, slug, lang, blank, bug: None, issue: None, .. } => {
                let lang = select_lang(lang);
                let is_interactive = std::io::stdin().is_terminal()
                    && std::io::stdout().is_terminal()
                    && std::io::stderr().is_terminal();
                if is_interactive && !blank && !terminal.json {
                    return interview::run_interview(client, terminal, project, slug, lang);
                }
                let slug = slug.ok_or_else(|| Error::input(msg!("wizard-needs-name")))?;
                let path = client.call(CreateBlankRun { project, slug, lang })?;
                terminal.print_result(&NewRunJson { path: &path }, |_| path.display().to_string())
            }
            Self::Score(args) => args.execute(client, terminal),
            Self::Survey { project } => {
                terminal.print_result(&client.call(SurveyProject { project })?, format::format_project_info)
            }
            Self::Draft(args) => args.execute(client, terminal),
            Self::Preview { run, flags } => {
                let run = select_run(client, terminal, run, DefaultRun::Unfinished)?;
                let preview = client.call(GetStartPreview { run: run.clone(), options: Options::from(*flags) })?;
                let frozen = client.call(ListFrozenPaths { run })?;
                let success =
                    terminal.print_result(&preview, |preview| format::format_start_preview(preview, &frozen))?;
                let Some(refusal) = preview.refusal else { return Ok(success) };
                terminal.print_error_text(&refusal);
                Ok(crate::exit_code::from_error_kind(refusal.kind))
            }
        }
    }
}

/// Returns `flag_value`, or else the project's test command, or else the one that the user types at a terminal.
fn resolve_test_command(
    client: &Client,
    terminal: &Terminal,
    project: &Path,
    flag_value: Option<String>,
) -> Result<Option<String>> {
    let command = match flag_value {
        Some(command) => command,
        None => match client.call(SurveyProject { project: project.to_owned() })?.find_command(CommandRole::Test) {
            Some(command) => command.to_owned(),
            None if terminal.is_interactive() => prompt_line(&msg!("wizard-ask-test-command"), "")?,
            None => return Ok(None),
        },
    };
    Ok(Some(command.trim().to_owned()).filter(|command| !command.is_empty()))
}

fn print_scored_run(client: &Client, terminal: &Terminal, path: &Path) -> Result<ExitCode> {
    terminal.print_progress(&format::format_short_score(&client.call(ScoreGoal { path: path.to_owned() })?));
    terminal.print_progress(&translate!("cli-next-run", run = format_run_argument(client, path)));
    terminal.print_result(&NewRunJson { path }, |_| path.display().to_string())
}

fn read_report(path: &Path) -> Result<String> {
    if path == Path::new("-") { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) }
        .at(path)
}

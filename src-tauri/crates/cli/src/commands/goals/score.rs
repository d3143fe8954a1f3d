//! `longrun score`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::operations::{ImproveGoal, ScoreGoal};
use longrun_service::types::{DefaultRun, GradedGoal, ImprovementSteps};
use longrun_service::{CallContext, Client, Operation, Progress};
use longrun_text::Result;

use super::format::{format_rehearsal, format_score};
use crate::interrupt;
use crate::json::ScoreJson;
use crate::locale::{translate, translate_message};
use crate::run_argument::select_run_path;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "RUN|GOAL_FILE")]
    path: Option<PathBuf>,
    #[arg(long)]
    rehearse: bool,
    #[arg(long, requires = "rehearse")]
    fix: bool,
    #[arg(long)]
    add_locks: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let path = select_run_path(client, terminal, self.path, DefaultRun::Unfinished)?;
        let GradedGoal { score, rehearsal } = if self.rehearse || self.add_locks {
            let steps = ImprovementSteps { add_locks: self.add_locks, rehearse: self.rehearse, fix_findings: self.fix };
            call_with_rehearsal_progress(client, terminal, ImproveGoal { path, steps })?
        } else {
            GradedGoal { score: client.call(ScoreGoal { path })?, rehearsal: None }
        };
        terminal.print_result(&ScoreJson::new(&score, rehearsal.as_ref()), |_| {
            let rehearsal_text = rehearsal.iter().map(|rehearsal| format_rehearsal(rehearsal, true) + "\n");
            rehearsal_text.chain([format_score(&score)]).collect()
        })
    }
}

pub fn call_with_rehearsal_progress<O: Operation>(
    client: &Client,
    terminal: &Terminal,
    operation: O,
) -> Result<O::Output> {
    let on_progress = |progress| match progress {
        Progress::Rehearsal(progress) => {
            terminal.print_progress(&format!(
                "[{}/{}] {}",
                progress.done,
                progress.total,
                translate_message(&progress.step)
            ));
        }
        Progress::FindingFixed { finding, fix } => {
            terminal.print_message(&finding);
            terminal.print_progress(&format!("  {}", translate!("cli-rehearsal-fixed", text = fix)));
        }
        _ => {}
    };
    client.call_with(operation, &CallContext { cancel: interrupt::install_handlers(), on_progress: &on_progress })
}

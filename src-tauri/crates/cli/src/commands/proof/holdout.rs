//! `longrun holdout`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{AddHeldOutCheck, ListHeldOutChecks, RemoveHeldOutCheck};
use longrun_service::types::{DefaultRun, HeldOutCheck};
use longrun_text::{Result, msg};

use super::verify::indent_output;
use crate::locale::translate;
use crate::run_argument::select_run;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long, value_name = "DIR", requires = "check")]
    files: Option<PathBuf>,
    #[arg(long, value_name = "CRITERION", allow_hyphen_values = true)]
    check: Option<String>,
    #[arg(long, value_name = "ID", conflicts_with = "check")]
    remove: Option<String>,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Unfinished)?;
        if let Some(check) = self.check {
            let added = client.call(AddHeldOutCheck { run, files: self.files, check })?;
            if let Some(warning) = added.warning {
                terminal.print_message(&warning);
            }
            return terminal.print_result(&added.held_out, |held_out| {
                translate!("cli-holdout-stored", check = format_check(held_out))
            });
        }
        if let Some(check) = self.remove {
            client.call(RemoveHeldOutCheck { run: run.clone(), check })?;
        }
        terminal.print_list(&client.call(ListHeldOutChecks { run })?, Some(msg!("cli-holdout-empty")), format_check)
    }
}

fn format_check(held_out: &HeldOutCheck) -> String {
    let last_result = match &held_out.last_result {
        Some(result) if result.passed => format!("  {}\n", translate!("cli-holdout-passed")),
        Some(result) => format!("  {}\n{}", translate!("cli-holdout-failed"), indent_output(&result.tail)),
        None => String::new(),
    };
    let files = translate!("cli-holdout-files", count = held_out.files.len());
    format!("{}  {}  {files}\n{last_result}", held_out.id, held_out.check)
}

//! `longrun restore`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{ListRevertedEdits, RestoreEdits};
use longrun_service::types::{DefaultRun, RevertedEdit};
use longrun_text::{Result, msg};

use crate::locale::translate;
use crate::run_argument::{collect_paths, select_run};
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    paths: Vec<String>,
    #[arg(long, value_name = "SNAPSHOT")]
    from: Option<String>,
    #[arg(long, conflicts_with_all = ["paths", "from"])]
    list: bool,
}

impl Args {
    pub fn execute(mut self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let paths = collect_paths(client, &mut self.run, self.paths)?;
        let default = if self.list { DefaultRun::Started } else { DefaultRun::Never };
        let run = select_run(client, terminal, self.run, default)?;
        let edits = if self.list {
            client.call(ListRevertedEdits { run })?
        } else {
            client.call(RestoreEdits { run, snapshot: self.from, paths })?
        };
        terminal.print_list(&edits, Some(msg!("cli-restore-empty")), format_edit)
    }
}

fn format_edit(edit: &RevertedEdit) -> String {
    let key = if edit.restored { "cli-restore-restored" } else { "cli-restore-reverted" };
    translate!(key, cycle = edit.cycle, snapshot = &edit.backup_snapshot[..12], edit = edit.message.clone()) + "\n"
}

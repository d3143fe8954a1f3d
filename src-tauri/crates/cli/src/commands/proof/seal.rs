//! `longrun seal`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{ListFrozenPaths, RefreezePath, ReleasePath, SealRun};
use longrun_service::types::{DefaultRun, FrozenEntry, FrozenList};
use longrun_text::Result;

use crate::format::format_section;
use crate::interrupt;
use crate::locale::{translate, translate_message};
use crate::run_argument::select_run;
use crate::terminal::Terminal;

const MAX_PATH_COLUMN_WIDTH: usize = 48;

#[derive(clap::Args)]
pub struct Args {
    run: Option<PathBuf>,
    #[arg(long, value_name = "PATH")]
    release: Vec<String>,
    #[arg(long, value_name = "PATH")]
    freeze: Vec<String>,
    #[arg(long)]
    now: bool,
}

impl Args {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let run = select_run(client, terminal, self.run, DefaultRun::Unfinished)?;
        for path in self.release {
            client.call(ReleasePath { run: run.clone(), path })?;
        }
        for path in self.freeze {
            client.call(RefreezePath { run: run.clone(), path })?;
        }
        let list = if self.now {
            client.call_with(SealRun { run }, &interrupt::create_context())?
        } else {
            client.call(ListFrozenPaths { run })?
        };
        terminal.print_result(&list, format_frozen_list)
    }
}

fn format_frozen_list(list: &FrozenList) -> String {
    let (present, absent): (Vec<_>, Vec<_>) = list.frozen.iter().partition(|entry| entry.exists);
    let width =
        list.frozen.iter().map(|entry| entry.path.chars().count()).max().unwrap_or(0).min(MAX_PATH_COLUMN_WIDTH);
    let format_row = |entry: &FrozenEntry| format!("{:width$}  {}", entry.path, translate_message(&entry.reason));
    let frozen_title =
        if list.seal.is_some() { translate!("cli-preview-frozen") } else { translate!("cli-seal-pending") };
    let sections = [
        format_section(&frozen_title, present.into_iter().map(format_row)),
        format_section(&translate!("cli-seal-absent"), absent.into_iter().map(format_row)),
        format_section(&translate!("cli-seal-released"), list.released.clone()),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

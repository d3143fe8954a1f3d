//! `longrun task`.

use std::path::PathBuf;
use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{
    AddTasks, EditTask, GetTaskText, ImportIssues, ListTasks, OpenTask, PreviewTasks, RemoveTask, ReorderTasks,
};
use longrun_service::types::{
    DefaultRun, IssueImport, QueuedTask, RunRef, SkipReason, TaskImport, TaskListSource, read_text,
};
use longrun_text::{Result, msg};

use super::flags::parse_duration_ms;
use crate::locale::{get_key_suffix, translate};
use crate::run_argument::{create_missing_operand_error, require_operand, select_run, take_operand};
use crate::terminal::{Terminal, require_confirmation};

/// How many of the lines that are no task a summary quotes. `--dry-run` quotes all of them.
const MAX_QUOTED_LINE_COUNT: usize = 5;

#[derive(clap::Subcommand)]
pub enum TaskCommand {
    List {
        run: Option<PathBuf>,
    },
    #[command(override_usage = "longrun task add [OPTIONS] [RUN] <LIST|--file <FILE>>")]
    Add {
        // Without RUN, it receives the list.
        #[arg(allow_hyphen_values = true)]
        run: Option<PathBuf>,
        #[arg(allow_hyphen_values = true)]
        list: Option<String>,
        #[arg(long, conflicts_with = "list")]
        file: Option<PathBuf>,
        #[arg(long)]
        dry_run: bool,
        #[arg(long, short)]
        yes: bool,
    },
    Import {
        run: Option<PathBuf>,
        #[arg(long)]
        label: String,
        #[arg(long, value_name = "NAME")]
        repository: Option<String>,
        #[arg(long, value_name = "N")]
        parallel: Option<u32>,
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        keep_polling: Option<bool>,
        #[arg(long, value_name = "TIME", value_parser = parse_duration_ms)]
        poll_interval: Option<u64>,
        #[arg(long, value_name = "TIME", value_parser = parse_duration_ms)]
        claim_timeout: Option<u64>,
    },
    #[command(override_usage = "longrun task edit [OPTIONS] [RUN] <TASK>")]
    Edit {
        run: Option<PathBuf>,
        task: Option<String>,
        #[arg(long)]
        file: Option<PathBuf>,
    },
    #[command(override_usage = "longrun task remove [OPTIONS] <RUN> <TASK>")]
    Remove {
        run: Option<PathBuf>,
        task: Option<String>,
        #[arg(long, short)]
        yes: bool,
    },
    #[command(override_usage = "longrun task first [OPTIONS] [RUN] <TASKS>...")]
    First {
        run: Option<PathBuf>,
        tasks: Vec<String>,
    },
    #[command(override_usage = "longrun task open [OPTIONS] [RUN] <TASK>")]
    Open {
        run: Option<PathBuf>,
        task: Option<String>,
    },
}

impl TaskCommand {
    pub fn execute(self, client: &Client, terminal: &Terminal) -> Result<ExitCode> {
        let select = |run| select_run(client, terminal, run, DefaultRun::Unfinished);
        let mut empty_message = msg!("cli-task-empty");
        let run = match self {
            Self::List { run } => select(run)?,
            Self::Add { mut run, list, file, dry_run, yes } => {
                let prompts_user = file.is_some() && !yes && terminal.is_interactive();
                let source = match file {
                    Some(path) => TaskListSource::File(path),
                    None => TaskListSource::Text(require_operand(client, &mut run, list, "<LIST>")?),
                };
                let run = select(run)?;
                if dry_run {
                    return print_preview(client, terminal, &run, &source, usize::MAX).map(|_| ExitCode::SUCCESS);
                }
                add_tasks(client, terminal, &run, source, prompts_user)?;
                run
            }
            Self::Import { run, label, repository, parallel, keep_polling, poll_interval, claim_timeout } => {
                let run = select(run)?;
                empty_message = msg!("cli-task-no-issues", label = &label);
                let import = IssueImport {
                    label,
                    repository,
                    parallel,
                    poll_interval_ms: poll_interval,
                    claim_timeout_ms: claim_timeout,
                    keeps_polling: keep_polling,
                };
                for message in client.call(ImportIssues { run: run.clone(), import })? {
                    terminal.print_message(&message);
                }
                run
            }
            Self::Edit { mut run, task, file } => {
                let task = require_operand(client, &mut run, task, "<TASK>")?;
                let run = select(run)?;
                let old_text = client.call(GetTaskText { run: run.clone(), task: task.clone() })?;
                let text = match file {
                    Some(path) => read_text(&path)?,
                    None => terminal.edit_text(&old_text)?,
                };
                if text != old_text {
                    client.call(EditTask { run: run.clone(), task, text })?;
                }
                run
            }
            Self::Remove { mut run, task, yes } => {
                let task = require_operand(client, &mut run, task, "<TASK>")?;
                let run = select_run(client, terminal, run, DefaultRun::Never)?;
                if !yes && terminal.is_interactive() {
                    terminal.print_progress(&client.call(GetTaskText { run: run.clone(), task: task.clone() })?);
                    require_confirmation(&translate!("cli-task-ask-remove"))?;
                }
                client.call(RemoveTask { run: run.clone(), task })?;
                run
            }
            Self::First { mut run, tasks } => {
                // A task's id starts with its number.
                let first_task = take_operand(client, &mut run, |task| task.starts_with(|c: char| c.is_ascii_digit()))?;
                let tasks: Vec<_> = first_task.into_iter().chain(tasks).collect();
                if tasks.is_empty() {
                    return Err(create_missing_operand_error("<TASKS>..."));
                }
                let run = select(run)?;
                client.call(ReorderTasks { run: run.clone(), tasks })?;
                run
            }
            Self::Open { mut run, task } => {
                let task = require_operand(client, &mut run, task, "<TASK>")?;
                let run = select(run)?;
                client.call(OpenTask { run: run.clone(), task })?;
                run
            }
        };
        terminal.print_list(&client.call(ListTasks { run })?, Some(empty_message), format_task)
    }
}

fn add_tasks(
    client: &Client,
    terminal: &Terminal,
    run: &RunRef,
    source: TaskListSource,
    prompts_user: bool,
) -> Result<()> {
    if prompts_user && !print_preview(client, terminal, run, &source, MAX_QUOTED_LINE_COUNT)?.tasks.is_empty() {
        require_confirmation(&translate!("cli-task-ask-add"))?;
    }
    let import = client.call(AddTasks { run: run.clone(), source })?;
    if !prompts_user && !import.skipped.is_empty() {
        terminal.print_progress(format_skipped_lines(&import, MAX_QUOTED_LINE_COUNT).trim_end());
    }
    Ok(())
}

fn print_preview(
    client: &Client,
    terminal: &Terminal,
    run: &RunRef,
    source: &TaskListSource,
    max_line_count: usize,
) -> Result<TaskImport> {
    let import = client.call(PreviewTasks { run: run.clone(), source: source.clone() })?;
    terminal.print_result(&import, |import| {
        format_imported_tasks(import) + &format_skipped_lines(import, max_line_count)
    })?;
    Ok(import)
}

fn format_task(task: &QueuedTask) -> String {
    let status = translate!(format!("cli-task-status-{}", get_key_suffix(task.status)));
    let evidence = if task.evidence.is_empty() { String::new() } else { format!("{:10}{}\n", "", task.evidence) };
    format!("{status:10}{}  {}\n{evidence}", task.id, task.title)
}

fn format_imported_tasks(import: &TaskImport) -> String {
    let mut text = translate!("cli-task-to-add", count = import.tasks.len()) + "\n";
    for task in &import.tasks {
        text.push_str(&format!("  {}  {}\n", task.id, task.title));
        if !task.depends_on.is_empty() {
            let numbers: Vec<_> = task.depends_on.iter().map(u32::to_string).collect();
            text.push_str(&format!("      {}\n", translate!("cli-task-depends-on", numbers = numbers.join(", "))));
        }
        text.extend(task.criteria.iter().map(|criterion| format!("      - {criterion}\n")));
    }
    let unchecked_count = import.tasks.iter().filter(|task| !task.has_check).count();
    if unchecked_count > 0 {
        text.extend([&translate!("cli-task-unchecked", count = unchecked_count), "\n"]);
    }
    text
}

fn format_skipped_lines(import: &TaskImport, max_line_count: usize) -> String {
    let headings = [
        (SkipReason::UnknownDependency, "cli-task-skipped-dependency"),
        (SkipReason::Done, "cli-task-skipped-done"),
        (SkipReason::Duplicate, "cli-task-skipped-duplicate"),
        (SkipReason::Group, "cli-task-skipped-group"),
        (SkipReason::NotATask, "cli-task-skipped-other"),
    ];
    let mut text = String::new();
    for (reason, heading_key) in headings {
        let lines: Vec<_> = import.skipped.iter().filter(|line| line.reason == reason).collect();
        if !lines.is_empty() {
            text.push_str(&format!("{}: {}\n", translate!(heading_key), lines.len()));
            text.extend(lines.iter().take(max_line_count).map(|line| format!("  {}\n", line.text)));
            text.push_str(if lines.len() > max_line_count { "  …\n" } else { "" });
        }
    }
    text
}

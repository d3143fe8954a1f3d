//! A run in the foreground: prints its events as they happen, and reads answers to its gates from the keyboard.

use std::io::IsTerminal;
use std::sync::Once;

use longrun_service::operations::{ExecuteRun, FindGate, GetCycle};
use longrun_service::types::{Cycle, Event, RunId, RunRef, RunStatus, Severity, StartParameters, Verdict};
use longrun_service::{CallContext, Client, Progress};
use longrun_text::{Result, truncate_text};

use super::gates;
use crate::interrupt;
use crate::locale::{translate, translate_message};
use crate::terminal::{Terminal, format_with_remedy};

const MAX_LINE_CHARS: usize = 140;

pub fn execute_run(client: &Client, terminal: &Terminal, run: RunRef, start: StartParameters) -> Result<RunStatus> {
    let keyboard_reader = Once::new();
    let reads_keyboard = !start.no_wait && std::io::stdin().is_terminal();
    let on_progress = |progress| {
        let Progress::RunEvent { run, cycle, event } = progress else { return };
        if let Ok(Some(text)) = format_event(client, run, cycle, &event, reads_keyboard) {
            terminal.print_progress(&text);
        }
        if reads_keyboard && matches!(event, Event::GateOpened { .. }) {
            keyboard_reader.call_once(|| gates::spawn_keyboard_reader(client.clone(), run));
        }
    };
    let context = CallContext { cancel: interrupt::install_handlers(), on_progress: &on_progress };
    let status = client.call_with(ExecuteRun { run, start }, &context)?;
    gates::print_publish_gate(client, terminal, status.id)?;
    Ok(status)
}

fn format_event(
    client: &Client,
    run: RunId,
    cycle: u32,
    event: &Event,
    reads_keyboard: bool,
) -> Result<Option<String>> {
    Ok(match event {
        Event::CycleStarted { task } => {
            let task = task.as_ref().map(|task| format!(" · {task}")).unwrap_or_default();
            Some(format!("\n{}{task}", translate!("cli-event-cycle", number = cycle)))
        }
        Event::AgentMessage { text } => Some(format!("  │ {}", truncate_to_line(text))),
        Event::CommandStarted { command } => Some(format!("  $ {}", truncate_to_line(command))),
        Event::Note { text } => Some(format!("  {}", translate!("cli-event-note", text = truncate_to_line(text)))),
        Event::Checking if cycle == 0 => Some(format!("\n{}", translate!("cli-event-baseline"))),
        Event::Checking | Event::Reviewed { .. } => None,
        Event::Proving => Some(format!("\n{}", translate!("cli-event-proving"))),
        Event::Reviewing => Some(format!("  {}", translate!("cli-event-reviewing"))),
        Event::Reverted { paths, .. } => {
            Some(format!("  ! {}", translate!("cli-event-reverted", paths = truncate_to_line(&paths.join(", ")))))
        }
        Event::CycleEnded => Some(format_results(&client.call(GetCycle { run: run.into(), number: cycle })?.cycle)),
        Event::GateOpened { gate } => client.call(FindGate { gate: *gate })?.map(|gate| {
            let hint =
                if reads_keyboard { format!("\n  {}", gates::format_keyboard_hint(&gate)) } else { String::new() };
            format!("\n{}{hint}", gates::format_gate(&gate))
        }),
        Event::Notice { severity: Severity::Warning, message } | Event::UserEditsOverwritten { message } => {
            Some(format!("  ! {}", format_with_remedy(message, "\n    ")))
        }
        Event::Notice { message, .. } => Some(format!("  {}", translate_message(message).replace('\n', "\n  "))),
    })
}

fn format_results(cycle: &Cycle) -> String {
    let check_lines = cycle.checks.iter().map(|result| {
        let reason = result.reasons.first().filter(|_| result.verdict == Verdict::Fail);
        let reason = reason.map(|reason| format!("\n      {}", truncate_to_line(&translate_message(reason))));
        format!("  {}{}", translate_message(&result.describe()), reason.unwrap_or_default())
    });
    let progress_line = (cycle.number > 0).then(|| format!("  → {}", translate_message(&cycle.progress.describe())));
    check_lines.chain(progress_line).collect::<Vec<_>>().join("\n")
}

/// Returns the start of the first line of `text`, with an ellipsis if there is more.
fn truncate_to_line(text: &str) -> String {
    match text.trim().split_once('\n') {
        Some((line, _)) => truncate_text(&format!("{}…", line.trim_end()), MAX_LINE_CHARS),
        None => truncate_text(text.trim(), MAX_LINE_CHARS),
    }
}

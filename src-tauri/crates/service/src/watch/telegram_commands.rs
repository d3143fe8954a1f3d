//! The commands of the Telegram bot: `/status` and `/note`. Neither starts a run or answers a gate.

use longrun_alerts::format_single_line;
use longrun_model::{Run, RunState, RunStatus};
use longrun_text::{Message, Result, msg};

use crate::{Service, control};

const MAX_LISTED_RUN_COUNT: usize = 10;
const MAX_TITLE_CHARS: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Command<'a> {
    /// `run_name` is empty for all runs.
    Status {
        run_name: &'a str,
    },
    Note {
        run_name: &'a str,
        text: &'a str,
    },
    Help,
}

impl<'a> Command<'a> {
    /// Returns `None` for any other text, so that a reply such as `/usr/lib` stays a reply.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (first_word, arguments) = split_first_word(text);
        // In a group, Telegram appends the bot's name.
        match first_word.split('@').next()?.to_lowercase().as_str() {
            "/status" => Some(Self::Status { run_name: arguments }),
            "/note" => Some(match split_first_word(arguments) {
                (_, "") => Self::Help,
                (run_name, text) => Self::Note { run_name, text },
            }),
            "/help" | "/start" => Some(Self::Help),
            _ => None,
        }
    }
}

fn split_first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Returns the lines of the answer.
pub(super) fn execute_command(service: &Service, command: Command) -> Result<Vec<Message>> {
    let run_name = match command {
        Command::Help => return Ok(vec![msg!("telegram-help")]),
        Command::Status { run_name: "" } => return describe_runs(service),
        Command::Status { run_name } | Command::Note { run_name, .. } => run_name,
    };
    let mut runs = service.ledger.list_runs()?;
    runs.retain(|run| run.id.to_string() == run_name.trim_start_matches('#') || run.get_name() == run_name);
    let [run] = runs.as_slice() else { return Ok(vec![msg!("telegram-unknown-run", name = run_name)]) };
    if let Command::Note { text, .. } = command {
        return Ok(vec![send_note(service, run, text)?]);
    }
    let status = service.get_status(run);
    let mut lines = vec![describe_run(&status)];
    lines.extend(status.state_record.reason);
    let open_gates = service.ledger.list_open_gates()?;
    lines.extend(open_gates.iter().filter(|gate| gate.run == run.id).map(|gate| gate.subject.get_headline()));
    Ok(lines)
}

pub(super) fn send_note(service: &Service, run: &Run, text: &str) -> Result<Message> {
    control::send_note(service, run, text)?;
    let title = format_single_line(&run.title, MAX_TITLE_CHARS);
    Ok(if service.get_status(run).state_record.state.is_live() {
        msg!("telegram-note-sent", title = title)
    } else {
        msg!("telegram-note-stored", title = title)
    })
}

/// Lists the live runs, then the unfinished ones, then the others, each by their latest activity.
fn describe_runs(service: &Service) -> Result<Vec<Message>> {
    let mut statuses: Vec<_> = service.ledger.list_runs()?.iter().map(|run| service.get_status(run)).collect();
    if statuses.is_empty() {
        return Ok(vec![msg!("telegram-no-runs")]);
    }
    statuses.sort_by_key(|status| {
        let state = status.state_record.state;
        (!state.is_live(), matches!(state, RunState::Ready | RunState::Done | RunState::Stopped))
    });
    let mut lines: Vec<_> = statuses.iter().take(MAX_LISTED_RUN_COUNT).map(describe_run).collect();
    let omitted_count = statuses.len() - lines.len();
    lines.extend((omitted_count > 0).then(|| msg!("telegram-more-runs", count = omitted_count)));
    let gate_count = service.ledger.list_open_gates()?.len();
    lines.extend((gate_count > 0).then(|| msg!("telegram-open-gates", count = gate_count)));
    Ok(lines)
}

fn describe_run(status: &RunStatus) -> Message {
    msg!(
        "telegram-run",
        id = status.id.to_string(),
        title = RunStatus { title: format_single_line(&status.title, MAX_TITLE_CHARS), ..status.clone() }
            .format_labelled_title(),
        state = status.state_record.state.describe(),
        cycles = status.totals.cycles,
        passing = status.totals.passing_count,
        checks = status.totals.runnable_count
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_only_known_commands() {
        let cases = [
            ("/status", Some(Command::Status { run_name: "" })),
            (" /Status@night_bot  12 ", Some(Command::Status { run_name: "12" })),
            (
                "/note 12\nUse UTC.\nKeep it short.",
                Some(Command::Note { run_name: "12", text: "Use UTC.\nKeep it short." }),
            ),
            ("/note 12", Some(Command::Help)),
            ("/usr/lib", None),
            ("/statuses", None),
            ("", None),
        ];
        for (text, expected) in cases {
            assert_eq!(Command::parse(text), expected, "{text}");
        }
    }
}

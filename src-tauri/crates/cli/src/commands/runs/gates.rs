//! `gates`, `approve`, `deny` and `answer`, and answers typed in a run's own terminal.

use std::process::ExitCode;

use longrun_service::Client;
use longrun_service::operations::{AnswerGate, ListCurrentGates, ListOpenGates};
use longrun_service::types::{Choice, Consent, Gate, GateId, GateSubject, RunId};
use longrun_text::{Lang, Result};

use crate::commands::delivery::apply::print_report;
use crate::json::GateJson;
use crate::locale::{get_lang, is_listed_word, translate, translate_message};
use crate::run_argument::format_run_argument;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub struct AnswerFlags {
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    #[arg(long)]
    pub resume: bool,
}

impl AnswerFlags {
    pub fn send_answer(self, client: &Client, terminal: &Terminal, id: GateId, choice: Choice) -> Result<ExitCode> {
        let resume = self.resume.then_some(Consent::Implied);
        let outcome = client.call(AnswerGate { gate: id, choice, note: self.note, resume })?;
        if let Some(report) = outcome.delivery.as_ref().filter(|_| !terminal.json) {
            print_publish_gate(client, terminal, outcome.gate.run)?;
            return print_report(terminal, report);
        }
        terminal.print_result(&outcome, |outcome| {
            let choice = outcome.gate.answer.as_ref().map_or(choice, |answer| answer.choice).describe();
            if !outcome.first {
                return translate!("cli-gate-already-answered", id = id.to_string(), choice = choice);
            }
            let text = translate!("cli-gate-answered", id = id.to_string(), choice = choice);
            if outcome.has_runner || self.resume || matches!(outcome.gate.subject, GateSubject::Publish { .. }) {
                return text;
            }
            let run = format_run_argument(client, &outcome.gate.run_directory);
            format!("{text} {}", translate!("cli-gate-next", run = run))
        })
    }
}

/// Prints the run's gate for publishing, if one is open.
pub fn print_publish_gate(client: &Client, terminal: &Terminal, run_id: RunId) -> Result<()> {
    for gate in client.call(ListOpenGates {})? {
        if gate.run == run_id && matches!(gate.subject, GateSubject::Publish { .. }) {
            terminal.print_progress(&format!("\n{}", format_gate(&gate)));
        }
    }
    Ok(())
}

pub fn list_gates(client: &Client, terminal: &Terminal) -> Result<ExitCode> {
    let gates = client.call(ListCurrentGates {})?;
    terminal.print_result(&gates.iter().map(GateJson::from).collect::<Vec<_>>(), |_| match gates.as_slice() {
        [] => translate!("cli-gate-empty"),
        gates => gates.iter().map(format_gate).collect::<Vec<_>>().join("\n\n"),
    })
}

pub fn format_gate(gate: &Gate) -> String {
    let id = &gate.id.to_string();
    let host = gate.host.as_ref().map(|host| format!(" @{host}")).unwrap_or_default();
    let headline = translate_message(&gate.subject.get_headline());
    let mut lines = vec![
        format!("{} · {}{host} · {headline}", translate!("cli-gate-heading", id = id), gate.run_title),
        format!("│ {}", gate.subject.format_text(get_lang()).replace('\n', "\n  │ ")),
    ];
    lines.extend(is_question(gate).then(|| translate!("cli-gate-reply-command", id = id)));
    lines.push(translate!("cli-gate-commands", id = id));
    lines.join("\n  ")
}

pub fn format_keyboard_hint(gate: &Gate) -> String {
    if is_question(gate) { translate!("cli-gate-question-keys") } else { translate!("cli-gate-keys") }
}

fn is_question(gate: &Gate) -> bool {
    matches!(gate.subject, GateSubject::Question { .. })
}

/// Each typed line answers the newest open gate of `run`, which is the one printed last.
pub fn spawn_keyboard_reader(client: Client, run: RunId) {
    std::thread::spawn(move || {
        let terminal = Terminal { json: false };
        for line in std::io::stdin().lines().map_while(Result::ok) {
            if let Err(error) = submit_typed_line(&client, &terminal, run, &line) {
                terminal.print_error(&error);
            }
        }
    });
}

fn submit_typed_line(client: &Client, terminal: &Terminal, run: RunId, line: &str) -> Result<()> {
    let Some(gate) = client.call(ListOpenGates {})?.into_iter().rfind(|gate| gate.run == run) else { return Ok(()) };
    let Some((choice, note)) = parse_typed_answer(line, is_question(&gate), get_lang()) else {
        let notice = translate!("cli-gate-still-open", id = gate.id.to_string());
        terminal.print_progress(&format!("  {notice} {}", format_keyboard_hint(&gate)));
        return Ok(());
    };
    client.call(AnswerGate { gate: gate.id, choice, note: note.map(str::to_owned), resume: None }).map(drop)
}

/// Only a line that is exactly an approval word approves: a sentence can start with "a" or "yes" and mean the opposite.
fn parse_typed_answer(line: &str, is_question: bool, lang: Lang) -> Option<(Choice, Option<&str>)> {
    let line = line.trim();
    let (first_word, remainder) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let starts_with_word = |key| is_listed_word(key, first_word, lang);
    match remainder {
        _ if line.is_empty() => None,
        "" if starts_with_word("cli-words-yes") => Some((Choice::Approve, None)),
        // A question can offer options a and b, and has no command to allow.
        "" if starts_with_word("cli-words-always") && !is_question => Some((Choice::Always, None)),
        "" if starts_with_word("cli-words-no") => Some((Choice::Deny, None)),
        _ if is_question => Some((Choice::Reply, Some(line))),
        note if starts_with_word("cli-words-no") => Some((Choice::Deny, Some(note))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_approval_word_approves() {
        for (line, expected) in [
            ("y", Some((Choice::Approve, None))),
            (" YES \r", Some((Choice::Approve, None))),
            ("a", Some((Choice::Always, None))),
            ("Always", Some((Choice::Always, None))),
            ("no", Some((Choice::Deny, None))),
            ("n back it up first", Some((Choice::Deny, Some("back it up first")))),
            ("a backup must come first, so no", None),
            ("yes but not on production", None),
            ("y\tnot?", None),
            ("always ask me", None),
            ("", None),
        ] {
            assert_eq!(parse_typed_answer(line, false, Lang::En), expected, "{line:?}");
        }
    }

    #[test]
    fn a_word_approves_only_in_its_own_language() {
        assert_eq!(parse_typed_answer("s", false, Lang::En), None);
        assert_eq!(parse_typed_answer("Sim", false, Lang::Pt), Some((Choice::Approve, None)));
        assert_eq!(parse_typed_answer("SÍ", false, Lang::Es), Some((Choice::Approve, None)));
        assert_eq!(parse_typed_answer("não agora", false, Lang::Pt), Some((Choice::Deny, Some("agora"))));
    }

    #[test]
    fn other_text_at_a_question_is_a_reply() {
        for line in ["a backup must come first, so no", "yes but keep the file", "No, keep it", "no idea", "a"] {
            assert_eq!(parse_typed_answer(line, true, Lang::En), Some((Choice::Reply, Some(line))));
        }
        assert_eq!(parse_typed_answer("y", true, Lang::En), Some((Choice::Approve, None)));
        assert_eq!(parse_typed_answer("No", true, Lang::En), Some((Choice::Deny, None)));
        assert_eq!(parse_typed_answer(" ", true, Lang::En), None);
    }
}

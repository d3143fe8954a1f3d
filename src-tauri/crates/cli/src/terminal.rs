//! All printing. Control characters in text from agents, logs and projects are replaced here.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use longrun_text::{Error, ErrorKind, Message, Result, msg};
use serde::Serialize;

use crate::json::ErrorJson;
use crate::locale::{get_lang, is_listed_word, translate, translate_message};
use crate::run_argument::insert_selected_run;

/// The first failed write to standard output.
static OUTPUT_ERROR: OnceLock<Error> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Terminal {
    pub json: bool,
}

impl Terminal {
    /// Prints a command's result on standard output: `value` with `--json`, otherwise the output of `format_text`.
    pub fn print_result<T: Serialize>(&self, value: &T, format_text: impl FnOnce(&T) -> String) -> Result<ExitCode> {
        let text = if self.json {
            serde_json::to_string(value).map_err(Error::internal)?
        } else {
            sanitize_text(&format_text(value))
        };
        if !text.is_empty() {
            write_output(&format!("{}\n", text.trim_end()))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Prints the contents of a file: byte for byte to a file or a pipe, and as text to a terminal or as JSON.
    pub fn print_bytes(&self, bytes: &[u8]) -> Result<ExitCode> {
        if self.json || io::stdout().is_terminal() {
            return self.print_result(&String::from_utf8_lossy(bytes), |text| text.to_string());
        }
        record_output_result(io::stdout().write_all(bytes)).map(|()| ExitCode::SUCCESS)
    }

    /// Prints one row for each of `items`, or `empty_message` if there are none.
    pub fn print_list<T: Serialize>(
        &self,
        items: &[T],
        empty_message: Option<Message>,
        format_row: impl FnMut(&T) -> String,
    ) -> Result<ExitCode> {
        self.print_result(&items, |_| match empty_message {
            Some(message) if items.is_empty() => translate_message(&message),
            _ => items.iter().map(format_row).collect(),
        })
    }

    /// Whether a user can answer a prompt.
    pub fn is_interactive(&self) -> bool {
        !self.json && io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    /// Opens `text` in the editor that `VISUAL` or `EDITOR` names, and returns what was saved.
    pub fn edit_text(&self, text: &str) -> Result<String> {
        let edited = dialoguer::Editor::default().extension(".md").trim_newlines(false).require_save(false).edit(text);
        let edited = edited.map_err(|error| Error::input(msg!("queue-editor-failed", cause = error.to_string())))?;
        edited.ok_or_else(Error::cancelled)
    }

    /// Asks for a secret without echo, or reads it from the first line of a standard input that is not a terminal.
    pub fn read_secret(&self, prompt: Message) -> Result<Option<String>> {
        if !io::stdin().is_terminal() {
            return Ok(io::stdin().lines().next().transpose()?.map(|line| line.replace('\u{feff}', "")));
        }
        self.print_message(&prompt);
        Ok(Some(dialoguer::console::Term::stderr().read_secure_line()?))
    }

    /// Prints on standard error.
    pub fn print_progress(&self, text: &str) {
        let _ = writeln!(io::stderr().lock(), "{}", sanitize_text(text));
    }

    /// Prints `message` on standard error.
    pub fn print_message(&self, message: &Message) {
        self.print_progress(&translate_message(message));
    }

    pub fn print_warnings(&self, warnings: &[Message]) {
        for warning in warnings {
            self.print_progress(&format!("longrun: {}", translate_message(warning)));
        }
    }

    pub fn print_error(&self, error: &Error) {
        self.print_error_text(error);
        let _ = self.print_result(&ErrorJson::from(error), |_| String::new());
    }

    /// Prints only on standard error, for a command that has already printed its result.
    pub fn print_error_text(&self, error: &Error) {
        self.print_progress(&format!("longrun: {}", format_with_remedy(&error.message, "\n")));
    }
}

/// Translates `message` and, after `separator`, its remedy, in which commands name the selected run.
pub fn format_with_remedy(message: &Message, separator: &str) -> String {
    let remedy = message.render_remedy(get_lang()).map(|remedy| separator.to_owned() + &insert_selected_run(&remedy));
    translate_message(message) + &remedy.unwrap_or_default()
}

/// Only a line that is exactly a word for yes confirms: a stray key or a typed sentence must not.
pub fn prompt_confirmation(question: &str) -> Result<bool> {
    prompt_with_default(question, false)
}

/// Like [`prompt_confirmation`], but an empty line returns `default`.
pub fn prompt_with_default(question: &str, default: bool) -> Result<bool> {
    let prompt = match default {
        true => translate!("cli-confirm-default-yes", question = question),
        false => translate!("cli-confirm", question = question),
    };
    let line = dialoguer::Input::<String>::new().with_prompt(sanitize_text(&prompt)).allow_empty(true).interact_text();
    Ok(match line.map_err(|_| Error::cancelled())?.trim() {
        "" => default,
        word => is_listed_word("cli-words-yes", word, get_lang()),
    })
}

/// Cancels the command unless the user confirms.
pub fn require_confirmation(question: &str) -> Result<()> {
    prompt_confirmation(question)?.then_some(()).ok_or_else(Error::cancelled)
}

/// Writes `text` to standard output as it is.
pub fn write_output(text: &str) -> Result<()> {
    record_output_result(io::stdout().write_all(text.as_bytes()))
}

/// Flushes standard output after a write with `result`, and records a failure for [`check_output`]. A closed pipe, as
/// with `| head`, is not a failure.
pub fn record_output_result(result: io::Result<()>) -> Result<()> {
    match result.and_then(|()| io::stdout().flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            let error = Error::new(ErrorKind::Internal, msg!("common-output-failed", cause = source.to_string()));
            Err(OUTPUT_ERROR.get_or_init(|| error.with_source(source)).clone())
        }
        _ => Ok(()),
    }
}

/// Fails if any write to standard output has failed, including one whose caller could not return the error.
pub fn check_output() -> Result<()> {
    OUTPUT_ERROR.get().cloned().map_or(Ok(()), Err)
}

/// Replaces every control character except line feed and tab.
pub fn sanitize_text(text: &str) -> String {
    let is_unsafe = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    text.replace("\r\n", "\n").replace(is_unsafe, "\u{fffd}")
}

//! Reads the wizard's answers from the terminal.

use std::sync::mpsc;
use std::time::Duration;

use dialoguer::{Input, Select};
use longrun_text::{Error, Message, Result};

use super::Interview;
use crate::interrupt;
use crate::locale::translate_message;
use crate::terminal::{prompt_with_default, sanitize_text};

const INTERRUPT_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Reads to the end of input, so that no line of a pasted text answers a later question. The read is on another
/// thread, because Ctrl-C does not interrupt it once the signal has a handler.
pub(super) fn read_pasted_text() -> Result<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::read_to_string(std::io::stdin())));
    loop {
        interrupt::install_handlers().check()?;
        if let Ok(text) = receiver.recv_timeout(INTERRUPT_POLL_INTERVAL) {
            return Ok(text?.trim().to_owned());
        }
    }
}

fn handle_prompt_error(_: dialoguer::Error) -> Error {
    let _ = dialoguer::console::Term::stderr().show_cursor();
    Error::cancelled()
}

pub fn prompt_line(question: &Message, initial_text: &str) -> Result<String> {
    let input = Input::<String>::new()
        .with_prompt(render_message(question))
        .with_initial_text(sanitize_text(initial_text))
        .allow_empty(true);
    Ok(input.interact_text().map_err(handle_prompt_error)?.trim().to_owned())
}

fn render_message(message: &Message) -> String {
    sanitize_text(&translate_message(message))
}

impl Interview<'_> {
    pub(super) fn print_message(&self, message: Message) {
        self.terminal.print_message(&message);
    }

    pub(super) fn prompt_paths(&self, question: Message, initial_paths: &[String]) -> Result<Vec<String>> {
        let text = prompt_line(&question, &initial_paths.join(", "))?;
        Ok(text.split(", ").map(str::trim).filter(|path| !path.is_empty()).map(str::to_owned).collect())
    }

    pub(super) fn prompt_confirmation(&self, question: Message, default: bool) -> Result<bool> {
        prompt_with_default(&translate_message(&question), default)
    }

    pub(super) fn prompt_selection(
        &self,
        question: Message,
        choices: Vec<Message>,
        default_index: usize,
    ) -> Result<usize> {
        let prompt = Select::new().with_prompt(render_message(&question)).default(default_index);
        prompt.items(choices.iter().map(render_message)).interact().map_err(handle_prompt_error)
    }
}

//! Expands words into arguments, using the variables that the script itself has set.

use super::walk::Walker;
use super::{Command, Input, braces, is_literal, join_path};
use crate::syntax::{List, Part, Word};

/// The fields that one word expands to.
#[derive(Default)]
struct Fields {
    complete: Vec<String>,
    current: Option<String>,
}

impl Fields {
    fn append(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    fn append_each<'a>(&mut self, values: impl Iterator<Item = &'a str>) {
        for (index, value) in values.enumerate() {
            if index > 0 {
                self.complete.extend(self.current.take());
            }
            self.append(value);
        }
    }

    fn append_values(&mut self, values: &[String], is_quoted: bool) {
        // A value with an unresolved expansion is one field, even if its source text has spaces.
        if is_quoted || !values.iter().all(|value| is_literal(value)) {
            self.append_each(values.iter().map(String::as_str));
        } else {
            self.append_each(values.iter().flat_map(|value| value.split_whitespace()));
        }
    }
}

impl Walker {
    pub(super) fn expand_words(&mut self, words: &[Word]) -> Vec<String> {
        let mut arguments = Vec::new();
        for word in words {
            let has_no_side_effect =
                |part: &Part| matches!(part, Part::Bare(_) | Part::Quoted(_) | Part::Variable { fallback: None, .. });
            if word.iter().all(has_no_side_effect) {
                braces::expand_word(word).iter().for_each(|word| arguments.extend(self.expand_fields(word, false)));
            } else {
                arguments.extend(self.expand_fields(word, false));
            }
        }
        arguments
    }

    /// Expands a word without field splitting, as for an assigned value or a redirection target.
    pub(super) fn expand_unsplit(&mut self, word: &Word) -> String {
        self.expand_fields(word, true).join(" ")
    }

    fn expand_fields(&mut self, word: &Word, is_unsplit: bool) -> Vec<String> {
        let mut fields = Fields::default();
        for part in word {
            let (values, is_quoted) = match part {
                Part::Bare(text) | Part::Quoted(text) => (vec![text.clone()], true),
                Part::Variable { name, fallback, is_quoted, .. } => {
                    (self.expand_variable(name, fallback.as_ref()), *is_quoted)
                }
                Part::Substitution { body, source, is_quoted } => {
                    (vec![self.walk_substitution(body).unwrap_or_else(|| source.clone())], *is_quoted)
                }
                Part::Opaque { inner, source } => {
                    self.expand_unsplit(inner);
                    (vec![source.clone()], true)
                }
            };
            if !self.consume_budget(values.iter().map(|value| value.len() + 1).sum()) {
                break;
            }
            fields.append_values(&values, is_quoted || is_unsplit);
        }
        fields.complete.extend(fields.current);
        fields.complete
    }

    fn expand_variable(&mut self, name: &str, fallback: Option<&Word>) -> Vec<String> {
        let fallback = fallback.map(|word| vec![self.expand_unsplit(word)]);
        let known_values = match (name, name.parse::<usize>(), &self.scope.arguments) {
            ("PWD", ..) => Some(vec![join_path("$PWD", &self.scope.directory)]),
            ("BASH_SOURCE", _, Some(arguments)) => Some(arguments.iter().take(1).cloned().collect()),
            ("@" | "*", _, Some(arguments)) => Some(arguments.iter().skip(1).cloned().collect()),
            (_, Ok(index), Some(arguments)) => Some(vec![arguments.get(index).cloned().unwrap_or_default()]),
            _ => self.scope.variables.get(name).cloned(),
        };
        match (known_values, fallback) {
            (Some(values), Some(fallback)) if values.iter().all(String::is_empty) => fallback,
            (None, Some(fallback)) => {
                // The environment may define another value.
                self.is_certain = false;
                fallback
            }
            (known_values, _) => known_values.unwrap_or_else(|| vec![format!("${name}")]),
        }
    }

    /// Records the commands of a substitution, and returns its output if the text determines it.
    fn walk_substitution(&mut self, body: &List) -> Option<String> {
        let first_index = self.script.commands.len();
        self.walk_subshell(|walker| {
            walker.scope.substituted = true;
            walker.walk_list(body);
        });
        let commands = &self.script.commands[first_index..];
        let (last, earlier_commands) = commands.split_last()?;
        earlier_commands
            .iter()
            .all(|command| command.substituted && matches!(command.program(), "cd" | "dirname"))
            .then(|| infer_substitution_output(last))?
    }
}

fn infer_substitution_output(command: &Command) -> Option<String> {
    match (command.program(), command.args()) {
        ("pwd", _) => Some(join_path("$PWD", &command.directory)),
        ("which" | "command", [.., program]) => Some(program.clone()),
        ("dirname", [.., path]) if is_literal(path) || path.starts_with("$PWD/") => {
            Some(path.rsplit_once('/').map_or(".", |(directory, _)| directory).into())
        }
        ("realpath" | "readlink", [.., path]) => Some(join_path(&join_path("$PWD", &command.directory), path)),
        _ => match command.infer_output() {
            Input::Text(text) => Some(text.trim_end_matches('\n').to_owned()),
            _ => None,
        },
    }
}

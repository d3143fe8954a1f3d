//! Distinguishes commands from other text in backticks, and finds commands that are written without backticks.

use longrun_toolchain::is_known_program;

use super::program::{CHECKSUM_PROGRAMS, FILE_INSPECTORS, SEARCH_PROGRAMS, TEXT_FILTERS, TRIVIAL_PROGRAMS};
use crate::paths::looks_like_path;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{ARROWS, fold_text};

#[rustfmt::skip]
const OTHER_PROGRAMS: &[&str] = &[
    "git", "curl", "wget", "docker", "docker-compose", "kubectl", "diff", "cmp", "env", "timeout", "xargs", "java",
    "pip", "pip3", "coverage", "psql", "sqlite3", "hyperfine", "wrk", "k6", "terraform", "helm", "xmllint",
    "lighthouse", "for", "if", "while", "!", "false", "source",
];
/// Program names that can also be the first word of a sentence.
#[rustfmt::skip]
const AMBIGUOUS_PROGRAMS: &[&str] = &[
    "make", "go", "just", "task", "stack", "mix", "bundle", "find", "test", "file", "tree", "head", "tail", "sort",
    "cut", "date", "set", "export", "touch", "exit", "sleep", "diff", "for", "if", "while", "black", "prove", "tap",
    "tape", "dash", "fish", "ash", "artisan", "coverage", "source", "timeout", "env", "node", "java", "python", "rails",
    "swift", "ruby", "php", "pest", "true", "false", "docker",
];
#[rustfmt::skip]
const SUBCOMMANDS: &[&str] = &[
    "test", "tests", "run", "build", "check", "lint", "vet", "clippy", "fmt", "nextest", "verify", "package", "install",
    "ci", "diff", "status", "report", "typecheck", "clean", "audit", "discover", "all", "compile", "bench", "doc", "e2e",
];
const SCRIPT_EXTENSIONS: &[&str] =
    &["sh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "bash", "exe", "cmd", "bat", "ps1"];
const EXECUTABLE_DIRECTORIES: &[&str] = &["bin", ".bin", "scripts", "script", "tools", "target", "tmp"];

/// Words that are in sentences and not in commands.
static PROSE_WORDS: PhraseSet = PhraseSet::new(
    "the, a, an, to, of, is, are, be, it, its, that, with, and, or, should, must, has, have, in, on, more, o, os, as, um, uma,
     de, do, da, dos, das, que, com, e, em, no, na, para, deve, mais, el, la, los, las, un, una, del, con, y, en, es, debe, mas",
);
/// Words that start the expectation of a command that has no arrow after it.
static EXPECTATION_WORDS: PhraseSet = PhraseSet::new(
    "is, are, pass, passes, passing, succeeds, exits, returns, prints, shows, reports, outputs, gives, stays, must, should,
     with, without, empty, green, and, passa, passam, passando, sai, retorna, imprime, mostra, deve, com, sem, vazio, verde, e,
     fica, continua, pasa, pasan, sale, devuelve, muestra, debe, con, sin, vacio, y, termina, queda, sigue, en, esta",
);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CommandConfidence {
    /// A path, a name or some data.
    NotCommand,
    /// An option, a request or a test file: part of a command.
    Fragment,
    /// It could be a program that Longrun does not know.
    Possible,
    Certain,
}

fn is_known(program: &str) -> bool {
    let lists = [SEARCH_PROGRAMS, TEXT_FILTERS, FILE_INSPECTORS, CHECKSUM_PROGRAMS, TRIVIAL_PROGRAMS, OTHER_PROGRAMS];
    lists.iter().any(|list| list.contains(&program)) || is_known_program(program)
}

fn is_executable(path: &str, has_arguments: bool) -> bool {
    let extension = path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(_, extension)| extension);
    let is_script = extension.is_none_or(|extension| SCRIPT_EXTENSIONS.contains(&extension));
    let in_executable_directory =
        path.split('/').rev().skip(1).any(|directory| EXECUTABLE_DIRECTORIES.contains(&directory));
    let is_explicit_path = ["./", "../", "~/", "$"].iter().any(|start| path.starts_with(start));
    let is_located = is_explicit_path
        || in_executable_directory
        || extension == Some("sh")
        || has_arguments && path.contains('/') && !path.starts_with('/');
    !path.ends_with('/') && !path.contains(['*', ':']) && is_located && (is_script || is_explicit_path && has_arguments)
}

pub(crate) fn estimate_confidence(text: &str) -> CommandConfidence {
    let is_assignment = |word: &&str| {
        word.split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        })
    };
    let mut words = text.trim_start_matches(['(', '{', ' ']).split_whitespace().skip_while(is_assignment);
    let Some(first) = words.next().map(|word| word.trim_matches(['"', '\''])) else {
        return CommandConfidence::NotCommand;
    };
    let has_arguments = words.next().is_some();
    let is_name = first.starts_with(char::is_alphabetic)
        && first.chars().all(|character| character.is_alphanumeric() || "-_.+".contains(character));
    let sets_variables = text.split_whitespace().next().as_ref().is_some_and(is_assignment);
    match first {
        _ if is_known(first) || is_executable(first, has_arguments) => CommandConfidence::Certain,
        "." if has_arguments => CommandConfidence::Certain,
        "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "SELECT" => CommandConfidence::Fragment,
        _ if sets_variables || text.starts_with(['"', '\'']) && first.starts_with(['/', '.']) => {
            CommandConfidence::Possible
        }
        _ if first.starts_with(['-', '…']) || first.contains("://") || first.contains("test_") => {
            CommandConfidence::Fragment
        }
        _ if !has_arguments && [".py", ".js", ".mjs", ".rb"].iter().any(|script| first.ends_with(script)) => {
            CommandConfidence::Fragment
        }
        _ if has_arguments && first.starts_with('/') => CommandConfidence::Possible,
        _ if is_name && (has_arguments || !looks_like_path(first)) => CommandConfidence::Possible,
        _ => CommandConfidence::NotCommand,
    }
}

/// Returns the characters of `text` that are outside quotes, with their offsets. `text` may end in prose, so the shell
/// parser does not apply.
pub(super) fn list_unquoted_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quote = None;
    let mut is_escaped = false;
    text.char_indices().filter(move |&(_, character)| {
        let was_quoted = quote.is_some();
        match quote {
            _ if std::mem::take(&mut is_escaped) => return false,
            _ if character == '\\' && quote != Some('\'') => is_escaped = true,
            Some(open) if character == open => quote = None,
            None if character == '"' || character == '\'' => quote = Some(character),
            _ => {}
        }
        !was_quoted
    })
}

/// A command without backticks is searched for in this many leading bytes.
const MAX_BARE_COMMAND_BYTES: usize = 2000;

/// Returns the length of the command at the start of `text`, which has no backticks around it.
pub(crate) fn find_bare_command_length(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(MAX_BARE_COMMAND_BYTES)];
    let mut leading_words = text.split_whitespace();
    let program = leading_words.next()?;
    let second_word = leading_words.next().unwrap_or_default();
    let takes_option = second_word
        .strip_prefix('-')
        .is_some_and(|option| option.trim_start_matches('-').starts_with(char::is_alphabetic));
    let is_unknown_program = takes_option
        && program.starts_with(char::is_lowercase)
        && estimate_confidence(program) == CommandConfidence::Possible;
    if estimate_confidence(text) != CommandConfidence::Certain && !is_unknown_program {
        return None;
    }
    let is_arrow = |offset: usize| ARROWS.iter().any(|arrow| text[offset..].starts_with(arrow));
    let is_terminator =
        |&(offset, character): &(usize, char)| is_arrow(offset) || character == '`' || text[offset..].starts_with(" (");
    let end = list_unquoted_chars(text).find(is_terminator).map_or(text.len(), |(offset, _)| offset);
    let has_arrow = list_unquoted_chars(text).any(|(offset, _)| is_arrow(offset));
    let word_offsets =
        list_unquoted_chars(&text[..end]).filter(|&(_, character)| character == ' ').map(|(offset, _)| offset + 1);
    let mut words: Vec<_> = word_offsets
        .filter_map(|offset| Some((offset, text[offset..end].split(' ').next().filter(|word| !word.is_empty())?)))
        .collect();
    let takes_any_word = has_arrow && (matches!(program, "echo" | "printf") || SEARCH_PROGRAMS.contains(&program));
    let expectation_index = words.iter().position(|(_, word)| {
        !takes_any_word && EXPECTATION_WORDS.contains_word(&fold_text(word.trim_end_matches([',', '.', ':', ';'])))
    });
    let command = text[..expectation_index.map_or(end, |expectation_index| words[expectation_index].0)]
        .trim_end_matches([' ', ',', ';', ':']);
    words.truncate(expectation_index.unwrap_or(words.len()));
    let is_plain = |word: &str| word.chars().all(char::is_alphabetic);
    let has_shell_syntax = program.contains(['/', '='])
        || words.iter().any(|(_, word)| word.starts_with(['-', '|', '&', '"', '\'']) || looks_like_path(word));
    let only_subcommands = words.iter().all(|(_, word)| SUBCOMMANDS.contains(&word.trim_end_matches([',', '.', ';'])));
    let is_sentence = !takes_any_word
        && words.iter().any(|(_, word)| is_plain(word) && PROSE_WORDS.contains_word(&fold_text(word)))
        && !command.contains(" -");
    let precedes_arrow = has_arrow && expectation_index.is_none();
    let is_accepted = match AMBIGUOUS_PROGRAMS.contains(&program) {
        true if words.is_empty() => matches!(program, "make" | "true" | "false") && precedes_arrow,
        true => {
            has_shell_syntax
                || only_subcommands && program != "test"
                || precedes_arrow && program == "make" && words.len() == 1
        }
        false => has_shell_syntax || only_subcommands || precedes_arrow,
    };
    let has_full_stop =
        !has_arrow && command.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    (is_accepted && !is_sentence).then_some(command.len() - usize::from(has_full_stop))
}

//! Classifies an agent's `state.md`. The result is a hint for the watcher and never ends a run.

use crate::layout::{Line, LineKind, parse_lines};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{TokenKind, tokenize_flat};

static DONE_WORDS: PhraseSet = PhraseSet::new(
    "done, complete, completed, finished, concluido, concluida, finalizado, finalizada, terminado, terminada,
     completado, completada",
);
static SUBJECT_WORDS: PhraseSet = PhraseSet::new(
    "status, state, estado, situacao, goal, run, task, work, all, everything, is, the, objetivo, meta, execucao,
     ejecucion, tarefa, tarea, trabalho, trabajo, tudo, todo, esta, o, a, el, la",
);
static PARTIAL_QUALIFIERS: PhraseSet =
    PhraseSet::new("when, if, once, criteria, so far, partial*, quando, se, cuando, si, parcial*, ate, hasta");
static STATUS_HEADINGS: PhraseSet =
    PhraseSet::new("works, working, what works, funciona, o que funciona, que funciona, status, state, estado");
/// Prefixes of the lines that the kit's template contains outside comments.
static TEMPLATE_PREFIXES: PhraseSet = PhraseSet::new("ao retomar / apos, al retomar / tras, on resuming / after");

fn has_content(line: &Line) -> bool {
    let has_words = line.text.contains(char::is_alphanumeric);
    let is_placeholder = line.text.ends_with('>') && line.text.contains('<');
    !matches!(line.kind, LineKind::Heading(_))
        && has_words
        && !is_placeholder
        && TEMPLATE_PREFIXES.match_prefix(&tokenize_flat(&line.text)).is_none()
}

/// Whether `text` has content other than the template's.
pub fn is_state_written(text: &str) -> bool {
    parse_lines(text).iter().any(has_content)
}

/// Whether `text` declares the whole run finished. "Not yet done" and "parser done" do not match.
pub fn is_state_done(text: &str) -> bool {
    let lines = parse_lines(text);
    let mut is_in_status_section = true;
    let mut is_first = true;
    lines.iter().any(|line| {
        if let LineKind::Heading(depth) = line.kind {
            is_in_status_section = depth == 1 || STATUS_HEADINGS.match_prefix(&tokenize_flat(&line.text)).is_some();
            is_first = true;
            return depth == 1 && declares_done(line.text.rsplit(['—', '–', ':']).next().unwrap_or_default());
        }
        let is_status = ["status", "estado", "situa"].iter().any(|label| line.text.to_lowercase().starts_with(label));
        has_content(line)
            && (std::mem::take(&mut is_first) && is_in_status_section || is_status)
            && declares_done(&line.text)
    })
}

fn declares_done(text: &str) -> bool {
    let mut tokens = tokenize_flat(text);
    tokens.truncate(tokens.iter().position(|token| token.is_word(".") || token.is_word(";")).unwrap_or(tokens.len()));
    let predicate_index = tokens
        .iter()
        .position(|token| token.kind != TokenKind::Punctuation && !SUBJECT_WORDS.contains_word(&token.word));
    let Some(after) = predicate_index.and_then(|index| DONE_WORDS.strip_prefix(&tokens[index..])) else { return false };
    let is_unqualified = after.first().is_none_or(|next| {
        next.kind != TokenKind::Word
            || matches!(&*next.word, "em" | "on" | "at" | "in" | "el" | "en" | "no" | "com" | "con")
    });
    let introduces_list = matches!(after, [colon] if colon.is_word(":"));
    let is_negated = after.first().is_some_and(|next| next.is_word(":") || next.is_word("?"))
        && NEGATIONS.match_prefix(&after[1..]).is_some();
    is_unqualified && !introduces_list && !is_negated && PARTIAL_QUALIFIERS.match_prefix(after).is_none()
}

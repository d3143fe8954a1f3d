//! Decides whether a clause is about the command's output or about something else, such as a file that it writes.

use super::assertions::{CONTAINS, NOT_CONTAINS};
use super::parser::FILLER_WORDS;
use crate::command::{CommandAnalysis, OutputKind};
use crate::paths::looks_like_path;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind};

static FILE_NOUNS: PhraseSet = PhraseSet::new(
    "file, folder, directory, generated, resulting, bundle, artifact, arquivo, pasta, diretorio, archivo, fichero, carpeta,
     directorio",
);
/// Verbs whose subject has content of its own.
static CONTENT_VERBS: PhraseSet = PhraseSet::new(
    "contains, includes, has, holds, lists, shows, says, mentions, equals, matches, exists, is empty, is not, does not, doesnt,
     must, should, with, containing, contem, inclui, tem, mostra, existe, esta vazio, nao, deve, com, contiene, incluye, tiene,
     muestra, esta vacio, debe, con",
);
static OUTPUT_WORDS: PhraseSet = PhraseSet::new("print*, output, outputs, stdout, stderr, imprime, saida, salida");
pub(super) static PREPOSITIONS: PhraseSet = PhraseSet::new("in, under, with, of, em, no, na, com, de, en, con");

fn is_path(token: &Token) -> bool {
    token.kind == TokenKind::Path
        || token.is_literal() && !token.text.contains([' ', '@', '=', ':']) && looks_like_path(token.text)
}

pub(super) fn mentions_output(clause: &[Token]) -> bool {
    OUTPUT_WORDS.occurs_in(clause)
}

/// Returns the path if `clause` has nothing else. The command may either print it or create it.
pub(super) fn find_lone_path<'a>(clause: &[Token<'a>]) -> Option<&'a str> {
    let (first, rest) = FILLER_WORDS.trim_start(clause).split_first()?;
    (is_path(first) && FILLER_WORDS.trim_start(rest).is_empty()).then_some(first.text)
}

pub(super) fn is_about_file(clause: &[Token], output_kind: OutputKind) -> bool {
    let content = FILLER_WORDS.trim_start(clause);
    let has_named_subject = matches!(content, [subject, predicate @ ..]
        if subject.kind == TokenKind::Code
            && CONTENT_VERBS.match_prefix(predicate).is_some()
            && PREPOSITIONS.match_prefix(predicate).is_none());
    if has_named_subject
        || FILE_NOUNS.match_prefix(content).is_some()
            && !output_kind.prints_paths_or_text()
            && output_kind != OutputKind::Count
    {
        return true;
    }
    let Some(index) = content.iter().position(is_path) else { return false };
    if find_lone_path(clause).is_some() {
        return !(output_kind.prints_paths_or_text()
            || mentions_output(clause)
            || content[index].kind == TokenKind::Quote);
    }
    // In "prints `a.txt`" the path is the expected text. "No `a.txt`" says that only if the output lists paths.
    let before = &content[..index];
    let after_verb = CONTAINS.strip_prefix(before).or_else(|| {
        NOT_CONTAINS.strip_prefix(before).filter(|_| before.len() > 1 || output_kind.prints_paths_or_text())
    });
    !after_verb.is_some_and(|rest| FILLER_WORDS.trim_start(CONTAINS.trim_start(rest)).is_empty())
}

/// Whether the unparsed `clause` has a subject that the following clauses may share: "the page shows "A" and "B"".
pub(super) fn introduces_subject(clause: &[Token]) -> bool {
    clause.iter().any(|token| token.is_literal() || is_path(token))
        || CONTENT_VERBS.occurs_in(clause)
        || FILE_NOUNS.occurs_in(clause)
}

/// Removes references to the files that a reading command is given, since its output is about them: "no matches in
/// `src/`" becomes "no matches".
pub(super) fn remove_operand_references<'a>(tokens: Vec<Token<'a>>, analysis: &CommandAnalysis) -> Vec<Token<'a>> {
    if !(analysis.ends_with_search || matches!(analysis.output_kind, OutputKind::Text | OutputKind::Count)) {
        return tokens;
    }
    let is_operand = |token: &Token| {
        let path = token.text.trim_start_matches("./").trim_end_matches('/');
        is_path(token) && analysis.operands.iter().any(|operand| operand.trim_end_matches('/') == path)
    };
    let mut retained: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let follows_preposition =
            index > 1 && retained.last().is_some_and(|last| PREPOSITIONS.contains_word(&last.word));
        if is_operand(token) && follows_preposition {
            retained.pop();
        } else if !(is_operand(token) && CONTENT_VERBS.match_prefix(&tokens[index + 1..]).is_some()) {
            retained.push(token.clone());
        }
    }
    retained
}

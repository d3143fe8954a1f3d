//! Parses a criterion's layer label and identifier.

use super::Layer;
use crate::command::find_bare_command_length;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind, fold_text, tokenize};

static GENERIC_LABEL_WORDS: PhraseSet = PhraseSet::new(
    "layer, check*, test*, criteri*, verif*, camada, checagem, capa, prueba*, comprobac*, de, #, /, validac*, validation",
);
static LEVEL_FOUR: PhraseSet = PhraseSet::new("level #, nivel #");

/// Returns the layer that `label` names. Only stems are compared, to tolerate mojibake: `Fun??o`, `RegressÃ£o`.
pub(crate) fn parse_layer_name(label: &str) -> Option<Layer> {
    let name = label.split(['(', '—', '–', ':']).next()?.split(" - ").next()?;
    if LEVEL_FOUR.occurs_in(&tokenize(name)) && name.contains('4') {
        return Some(Layer::Independent);
    }
    let folded = fold_text(name);
    let mut words = folded
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic) && !GENERIC_LABEL_WORDS.contains_word(word));
    let word = words
        .next()
        .filter(|_| words.next().is_none())?
        .trim_start_matches(|character: char| !character.is_alphabetic());
    let has_stem = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem)) && !word.contains(['`', '/', '.']);
    match word {
        _ if has_stem(&["fun"]) && !has_stem(&["fund", "funn", "funi"]) => Some(Layer::Function),
        _ if has_stem(&["regres"]) => Some(Layer::Regression),
        _ if has_stem(&["limit", "l?mit", "lmit", "l\u{fffd}mit", "la\u{ad}mit"]) => Some(Layer::Limit),
        // Without "verificação de" or "comprobación de", these words name the section of constraints.
        "escopo" | "alcance" if folded.contains(" de ") => Some(Layer::Limit),
        _ if has_stem(&["independ"]) => Some(Layer::Independent),
        _ => None,
    }
}

/// Returns the layer named at the start of `text`, and the token count of the identifier and layer label.
pub(super) fn parse_label(text: &str, tokens: &[Token]) -> (Option<Layer>, usize) {
    let is_identifier = |token: &Token| {
        token.text.starts_with(char::is_uppercase) && token.text.ends_with(|character: char| character.is_ascii_digit())
    };
    let is_delimiter = |token: &Token| matches!(token.word.as_str(), ":" | "—" | "–" | "-" | "." | "]" | "|" | "·");
    let skip_delimiter = |index: usize| index + usize::from(tokens.get(index).is_some_and(is_delimiter));
    let start = tokens
        .first()
        .filter(|token| token.kind == TokenKind::Word && is_identifier(token))
        .map_or(0, |_| skip_delimiter(1));
    let start = start + usize::from(tokens.get(start).is_some_and(|token| token.is_word("[")));
    let Some(first) = tokens.get(start) else { return (None, 0) };
    let delimiter =
        tokens[start..].iter().take(7).take_while(|token| token.kind != TokenKind::Code).position(is_delimiter);
    let labelled = delimiter.and_then(|delimiter| {
        Some((parse_layer_name(&text[first.span.start..tokens[start + delimiter].span.start])?, start + delimiter + 1))
    });
    let rest = &text[first.span.end..];
    let is_delimited = rest.starts_with("  ")
        || rest.starts_with('\t')
        || rest.starts_with(" `")
        || find_bare_command_length(rest.trim_start()).is_some();
    let parse_bare_label = || {
        parse_layer_name(first.text)
            .filter(|_| first.kind == TokenKind::Parenthetical || first.kind == TokenKind::Word && is_delimited)
    };
    labelled
        .or_else(|| Some((parse_bare_label()?, start + 1)))
        .map_or((None, start), |(layer, length)| (Some(layer), length))
}

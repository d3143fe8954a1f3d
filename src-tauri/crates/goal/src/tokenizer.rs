//! Splits text into [`Token`]s, and folds the case and accents of their words.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::paths::looks_like_path;

/// The spellings of the arrow between a command and its expected result.
pub(crate) const ARROWS: [&str; 12] = ["→", "-->", "->", "==>", "=>", "⇒", "⟶", "➜", "➔", "➡", "–>", "—>"];

/// Lowercases `text` and removes accents and apostrophes: `Não` becomes `nao`, and `don't` becomes `dont`.
pub fn fold_text(text: &str) -> String {
    if text.is_ascii() && !text.contains('\'') {
        return text.to_ascii_lowercase();
    }
    text.nfd()
        .filter(|&character| !is_combining_mark(character) && !matches!(character, '\'' | '’'))
        .flat_map(char::to_lowercase)
        .collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Path,
    /// Text in backticks.
    Code,
    /// Text in quotation marks.
    Quote,
    /// Text in parentheses.
    Parenthetical,
    Arrow,
    Punctuation,
}

#[derive(Debug, Clone)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    /// The source text without enclosing backticks, quotation marks or parentheses.
    pub text: &'a str,
    /// The folded word, the number, or the ASCII form of a symbol. Empty for other kinds, so that no phrase matches
    /// them.
    pub word: String,
    pub span: Range<usize>,
}

impl Token<'_> {
    pub fn is_word(&self, word: &str) -> bool {
        self.word == word
    }

    /// Whether the word ends like a past participle in English, Portuguese or Spanish.
    pub fn has_participle_suffix(&self) -> bool {
        let suffixes = ["ed", "ado", "ada", "ados", "adas", "ido", "ida", "idos", "idas"];
        suffixes.iter().any(|suffix| self.word.ends_with(suffix))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, TokenKind::Code | TokenKind::Quote)
    }
}

/// Returns the slice of `text` that `tokens` span.
pub(crate) fn get_source_text<'a>(text: &'a str, tokens: &[Token]) -> &'a str {
    tokens.first().zip(tokens.last()).map_or("", |(first, last)| &text[first.span.start..last.span.end])
}

/// Tokenizes prose. Each code span, quotation, parenthetical and path is one token.
pub(crate) fn tokenize(text: &str) -> Vec<Token<'_>> {
    scan_tokens(text, true)
}

/// Tokenizes `text` without grouping code spans, quotations, parentheticals or paths.
pub(crate) fn tokenize_flat(text: &str) -> Vec<Token<'_>> {
    scan_tokens(text, false)
}

/// Whether `text` has an arrow outside its code spans, quotations and parentheticals.
pub(crate) fn contains_arrow(text: &str) -> bool {
    tokenize(text).iter().any(|token| token.kind == TokenKind::Arrow)
}

fn scan_tokens(text: &str, groups_compounds: bool) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut index = 0;
    while let Some(character) = text[index..].chars().next() {
        let rest = &text[index..];
        let before = text[..index].chars().next_back();
        let is_at_boundary = before.is_none_or(|previous| {
            previous.is_whitespace() || matches!(previous, ',' | ';' | ':' | '→' | '>' | '*' | '=')
        });
        let compound = if groups_compounds {
            scan_delimited(rest, is_at_boundary).or_else(|| scan_path(rest).filter(|_| is_at_boundary))
        } else {
            None
        };
        let (kind, inner, length) = compound.unwrap_or_else(|| scan_simple_token(rest, before));
        let joins_words =
            character == '-' && kind == TokenKind::Punctuation && before.is_some_and(char::is_alphanumeric);
        if !(character.is_whitespace()
            || joins_words
            || kind == TokenKind::Punctuation && matches!(character, '*' | '_' | '\u{feff}'))
        {
            tokens.push(Token {
                kind,
                text: inner,
                word: normalize_token_text(kind, inner),
                span: index..index + length,
            });
        }
        index += length;
    }
    tokens
}

fn normalize_token_text(kind: TokenKind, text: &str) -> String {
    match (kind, text) {
        (TokenKind::Punctuation, "≥" | "⩾") => ">=".into(),
        (TokenKind::Punctuation, "≤" | "⩽") => "<=".into(),
        (TokenKind::Punctuation, "≠") => "!=".into(),
        (TokenKind::Punctuation, "==") => "=".into(),
        (TokenKind::Punctuation, "×") => "x".into(),
        (TokenKind::Punctuation | TokenKind::Number, _) => text.into(),
        (TokenKind::Word, _) => fold_text(text),
        _ => String::new(),
    }
}

type Lexeme<'a> = (TokenKind, &'a str, usize);

/// The maximum lookahead, in bytes, for a closing delimiter. It keeps scanning linear when delimiters are unclosed.
const MAX_DELIMITED_LENGTH: usize = 4096;

fn scan_delimited(rest: &str, is_at_boundary: bool) -> Option<Lexeme<'_>> {
    let rest = &rest[..rest.floor_char_boundary(MAX_DELIMITED_LENGTH)];
    let open = rest.chars().next()?;
    let close = match open {
        '`' => {
            let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
            let length = rest[fence.len()..].find(fence)?;
            return Some((TokenKind::Code, rest[fence.len()..][..length].trim(), length + 2 * fence.len()));
        }
        _ if !is_at_boundary => return None,
        '(' => return scan_parenthetical(rest),
        '"' | '\'' => open,
        '“' => '”',
        '‘' => '’',
        '«' => '»',
        _ => return None,
    };
    let body = &rest[open.len_utf8()..];
    let is_end = |&(index, _): &(usize, &str)| !body[index + close.len_utf8()..].starts_with(char::is_alphanumeric);
    let (length, _) = body.match_indices(close).find(is_end)?;
    Some((TokenKind::Quote, &body[..length], open.len_utf8() + length + close.len_utf8()))
}

fn scan_parenthetical(rest: &str) -> Option<Lexeme<'_>> {
    let mut depth = 0;
    let mut in_code = false;
    for (index, character) in rest.char_indices() {
        match character {
            '`' => in_code = !in_code,
            '(' if !in_code => depth += 1,
            ')' if !in_code && depth == 1 => return Some((TokenKind::Parenthetical, rest[1..index].trim(), index + 1)),
            ')' if !in_code => depth -= 1,
            _ => {}
        }
    }
    None
}

fn scan_path(rest: &str) -> Option<Lexeme<'_>> {
    let mut brace_depth = 0;
    let is_end = |character: char| {
        brace_depth += i32::from(character == '{') - i32::from(character == '}');
        character.is_whitespace()
            || matches!(character, ';' | '`' | '→' | ')' | '=' | '>' | '<')
            || character == ',' && brace_depth <= 0
    };
    let rest = &rest[..rest.floor_char_boundary(255)];
    let chunk = rest[..rest.find(is_end).unwrap_or(rest.len())].trim_end_matches(['.', ':', '!', '?']);
    let is_bold = chunk.starts_with("**") && !chunk.starts_with("**/");
    (!is_bold && looks_like_path(chunk)).then_some((TokenKind::Path, chunk, chunk.len()))
}

fn scan_simple_token(rest: &str, before: Option<char>) -> Lexeme<'_> {
    let make_lexeme = |kind, length: usize| (kind, &rest[..length], length);
    let first = rest.chars().next().unwrap_or(' ');
    let is_signed =
        first == '-' && before.is_none_or(|previous| previous.is_whitespace() || "=:<>≥≤".contains(previous));
    if rest[usize::from(is_signed)..].starts_with(|character: char| character.is_ascii_digit()) {
        let length =
            get_run_length(rest, |character| character.is_ascii_digit(), |character| matches!(character, '.' | ','));
        return make_lexeme(
            if crate::units::Numeral::parse(&rest[..length]).is_some() { TokenKind::Number } else { TokenKind::Word },
            length,
        );
    }
    if first.is_alphabetic() {
        let is_letter = |character: char| character.is_alphanumeric() || is_combining_mark(character);
        return make_lexeme(
            TokenKind::Word,
            get_run_length(rest, is_letter, |character| matches!(character, '\'' | '’' | '\u{fffd}')),
        );
    }
    let match_prefix =
        |symbols: &[&str]| symbols.iter().find(|symbol| rest.starts_with(**symbol)).map(|symbol| symbol.len());
    match match_prefix(&ARROWS) {
        Some(length) => make_lexeme(TokenKind::Arrow, length),
        None => {
            make_lexeme(TokenKind::Punctuation, match_prefix(&[">=", "<=", "!=", "=="]).unwrap_or(first.len_utf8()))
        }
    }
}

/// Returns the byte length of the first character and the following `is_member` characters, including each
/// `is_connector` character that precedes a member.
fn get_run_length(text: &str, is_member: impl Fn(char) -> bool, is_connector: impl Fn(char) -> bool) -> usize {
    let continues = |index: usize, character: char| {
        is_member(character) || is_connector(character) && text[index + character.len_utf8()..].starts_with(&is_member)
    };
    text.char_indices()
        .skip(1)
        .find(|&(index, character)| !continues(index, character))
        .map_or(text.len(), |(index, _)| index)
}

/// Whether `token` separates two clauses.
pub(crate) fn is_separator(token: &Token) -> bool {
    let is_verb = token.text != "e" && token.text != "E" && token.is_word("e"); // "é" folds to "e"
    !is_verb && matches!(token.word.as_str(), "," | ";" | "·" | "+" | "&" | "." | "and" | "e" | "y" | "but" | "pero")
}

/// Removes Markdown bold markers, except in code spans, quotations and globs.
pub(crate) fn strip_bold(text: &str) -> String {
    let mut stripped = String::with_capacity(text.len());
    let mut rest = text;
    let mut open = false;
    while let Some(character) = rest.chars().next() {
        let in_glob = !open && stripped.ends_with('/') || rest.starts_with("**/");
        if rest.starts_with("**") && !in_glob && (open || rest[2..].contains("**")) {
            rest = &rest[2..];
            open = !open;
            continue;
        }
        let quoted = matches!(character, '`' | '"').then(|| scan_delimited(rest, true)).flatten();
        let (copied, after) = rest.split_at(quoted.map_or(character.len_utf8(), |(_, _, length)| length));
        stripped.push_str(copied);
        rest = after;
    }
    stripped
}

//! Matches sets of phrases against [`Token`]s, ignoring case and accents.
//!
//! Unlike a regular expression, a [`PhraseSet`] needs no compilation, which matters to a process that parses one goal
//! and exits.

use std::ops::Range;
use std::sync::OnceLock;

use crate::tokenizer::{Token, TokenKind};

/// A set of comma-separated folded phrases. `word*` matches by prefix, and `#` matches any number.
pub(crate) struct PhraseSet {
    source: &'static str,
    sorted: OnceLock<Vec<&'static str>>,
}

impl PhraseSet {
    pub const fn new(source: &'static str) -> Self {
        Self { source, sorted: OnceLock::new() }
    }

    fn get_phrases_by_initial(&self, initial: u8) -> &[&'static str] {
        let sorted = self.sorted.get_or_init(|| {
            let mut phrases: Vec<_> =
                self.source.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()).collect();
            phrases.sort_unstable_by_key(|phrase| phrase.as_bytes()[0]);
            phrases
        });
        let start = sorted.partition_point(|phrase| phrase.as_bytes()[0] < initial);
        &sorted[start..sorted.partition_point(|phrase| phrase.as_bytes()[0] <= initial)]
    }

    /// Returns the token count of the longest phrase at the start of `tokens`.
    pub fn match_prefix(&self, tokens: &[Token]) -> Option<usize> {
        let first = tokens.first()?;
        let initial = if first.kind == TokenKind::Number { b'#' } else { *first.word.as_bytes().first()? };
        let match_phrase = |phrase: &&str| {
            phrase.split_ascii_whitespace().try_fold(0, |index, pattern| {
                let token = tokens.get(index)?;
                (if pattern == "#" { token.kind == TokenKind::Number } else { matches_pattern(pattern, &token.word) })
                    .then_some(index + 1)
            })
        };
        self.get_phrases_by_initial(initial).iter().filter_map(match_phrase).max()
    }

    /// Returns `tokens` without the longest leading phrase, or `None` if no phrase matches.
    pub fn strip_prefix<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
        self.match_prefix(tokens).map(|length| &tokens[length..])
    }

    /// Whether `tokens` are one phrase and nothing else.
    pub fn matches_exactly(&self, tokens: &[Token]) -> bool {
        self.match_prefix(tokens) == Some(tokens.len())
    }

    /// Returns `tokens` without any leading phrases.
    pub fn trim_start<'t, 'a>(&self, mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
        while let Some(rest) = self.strip_prefix(tokens) {
            tokens = rest;
        }
        tokens
    }

    pub fn find(&self, tokens: &[Token]) -> Option<Range<usize>> {
        (0..tokens.len()).find_map(|index| self.match_prefix(&tokens[index..]).map(|length| index..index + length))
    }

    pub fn occurs_in(&self, tokens: &[Token]) -> bool {
        self.find(tokens).is_some()
    }

    /// Whether the folded `word` matches a single-word phrase.
    pub fn contains_word(&self, word: &str) -> bool {
        word.bytes().next().is_some_and(|initial| {
            self.get_phrases_by_initial(initial).iter().any(|pattern| matches_pattern(pattern, word))
        })
    }
}

fn matches_pattern(pattern: &str, word: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == word, |stem| word.starts_with(stem))
}

pub(crate) static NEGATIONS: PhraseSet = PhraseSet::new(
    "no, not, never, nothing, none, without, dont, doesnt, isnt, cannot, nao, nunca, nada, nenhum*, sem, ningun*, sin",
);

//! Parses an expectation in English, Portuguese or Spanish, clause by clause.

use super::quantity::{self, parse_comparison};
use super::{Assertion, Clause, Comparison, Expectation, subject};
use crate::command::{CommandAnalysis, OutputKind, find_placeholder};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind, get_source_text, is_separator, tokenize};
use crate::{PathRules, Purpose, constraints, score};

pub(super) static FILLER_WORDS: PhraseSet = PhraseSet::new(
    "the, it, is, are, be, must, should, shall, has, have, still, stays, remains, all, every, with, in, of, output, stdout, result,
     expect*, gives, yields, returns, reports, also, then, always, on this machine, at the end, o, os, a, as, e, esta, estao, deve, ser,
     ter, tem, continua, continuam, fica, segue, todos, todas, tudo, com, em, de, saida, resultado, retorna, da, ainda, esperado,
     nesta maquina, no final, el, la, los, las, es, estan, debe, tiene, sigue, siguen, queda, todo, con, en, salida, devuelve,
     en esta maquina, al final, :, =, —, –, -, !, ✓, ✅, ✔",
);
/// What separates a verdict from prose that explains it: "passes: an empty cart cannot be paid".
static EXPLANATION_MARKERS: PhraseSet = PhraseSet::new(
    ":, —, –, -, because, since, so, which, proving, showing, confirming, meaning, covering, including, porque, pois, ou seja,
     incluindo, ya que, es decir, incluyendo",
);
static FAILURE_PHRASES: PhraseSet = PhraseSet::new(
    "fail, fails, exit with an error, exits with an error, rejects, refuses, aborts, errors out, raises, throws, an error,
     prints an error, shows an error, a clear error, error message, falha, sai com erro, rejeita, recusa, um erro, mensagem de erro,
     falla, sale con error, rechaza, un error, mensaje de error",
);
/// A longer explanation is not searched for assertions, which bounds the recursion.
const MAX_PARSED_EXPLANATION_LENGTH: usize = 32;
static OR: PhraseSet = PhraseSet::new("or, ou, o #");
/// Words that make a phrase a description of the output rather than literal output.
pub(super) static DESCRIPTIVE_WORDS: PhraseSet = PhraseSet::new(
    "the, a, an, is, are, as, to, of, in, for, with, that, than, when, if, each, every, no, not, same, match*, valid*, sorted, correct*,
     expected, consistent, identical, exists, created, generated, updated, unchanged, works, stable, fast*, o, os, um, uma, de, do, da,
     em, com, que, se, cada, sem, nao, mesm*, igua*, ordenad*, corret*, esperad*, existe*, gerad*, criad*, atualizad*, funciona*, el,
     la, los, las, un, una, del, en, con, si, sin, mism*, generad*, cread*, actualizad*, idem",
);

/// An expectation and the paths that its clauses declare unchanged.
pub(crate) struct ParsedExpectation {
    pub expect: Expectation,
    pub unchanged: PathRules,
}

pub(super) type ParseResult<'t, 'a> = Option<(Vec<Assertion>, &'t [Token<'a>])>;

pub(super) struct Parser<'r> {
    pub text: &'r str,
    pub output_kind: OutputKind,
    pub clauses: Vec<Clause>,
    unchanged: PathRules,
}

impl ParsedExpectation {
    /// Parses the tokens after an arrow, where unquoted words may be the literal expected output.
    pub fn parse(text: &str, input: &[Token], analysis: &CommandAnalysis) -> Self {
        let mut parsed = Self::parse_sentence(text, input, analysis);
        let plain =
            &input[..input.iter().rposition(|token| token.kind != TokenKind::Parenthetical).map_or(0, |last| last + 1)];
        if is_verbatim(plain, &parsed.expect, analysis.output_kind) {
            let text = get_source_text(text, plain).to_owned();
            parsed.expect.may_describe_failure = false;
            parsed.expect.clauses =
                vec![Clause { any_of: vec![Assertion::Contains { text: text.clone(), exact: false }], text }];
        }
        parsed
    }

    pub fn parse_sentence(text: &str, input: &[Token], analysis: &CommandAnalysis) -> Self {
        let mut parser = Parser::new(text, analysis.output_kind);
        let (parentheticals, plain): (Vec<_>, Vec<_>) =
            input.iter().cloned().partition(|token| token.kind == TokenKind::Parenthetical);
        parser.parse_clauses(&subject::remove_operand_references(plain, analysis));
        parentheticals.iter().for_each(|parenthetical| parser.parse_parenthetical(parenthetical.text));
        let mut expect = Expectation {
            text: get_source_text(text, input).to_owned(),
            clauses: parser.clauses,
            ..Expectation::default()
        };
        expect.may_describe_failure = may_describe_failure(&expect, analysis);
        Self { expect: expect.for_command(analysis), unchanged: parser.unchanged }
    }
}

/// Whether no clause was parsed, and correct work may make the command exit with a nonzero status.
fn may_describe_failure(expect: &Expectation, analysis: &CommandAnalysis) -> bool {
    let starts_with_failure =
        |clause: &str| FAILURE_PHRASES.match_prefix(FILLER_WORDS.trim_start(&tokenize(clause))).is_some();
    expect.is_entirely_unparsed()
        && match analysis.purpose {
            Purpose::Program => expect.iter_unparsed_clauses().any(starts_with_failure),
            Purpose::Search => analysis.ends_with_search && NEGATIONS.occurs_in(&tokenize(&expect.text)),
            _ => false,
        }
}

/// Whether `assertions` are about the exit status or the tests, whatever the surrounding prose is about.
fn is_verdict(assertions: &[Assertion]) -> bool {
    !assertions.is_empty()
        && assertions
            .iter()
            .all(|assertion| matches!(assertion, Assertion::Exit { .. } | Assertion::Tests { .. } | Assertion::Success))
}

fn is_verbatim(input: &[Token], expectation: &Expectation, output_kind: OutputKind) -> bool {
    let Some(first) = input.first() else { return false };
    let is_data = first.is_word("[")
        || first.is_word("{")
        || input.len() > 1 && input.iter().all(|token| token.kind == TokenKind::Number || token.is_word(","));
    let all_phrases = expectation.iter_assertions().all(|assertion| matches!(assertion, Assertion::Phrase { .. }))
        && !expectation.clauses.is_empty();
    let is_uppercase = input.iter().all(|token| !token.text.contains(char::is_lowercase));
    let is_single_word = input.windows(2).all(|pair| pair[0].span.end == pair[1].span.start);
    let is_flow = input.iter().any(|token| token.kind == TokenKind::Arrow || token.is_literal());
    let is_distinctive =
        is_single_word || output_kind == OutputKind::Text || input.last().is_some_and(|last| last.is_word("!"));
    let can_print = !output_kind.is_status_conclusive();
    let may_name_file = !output_kind.prints_paths_or_text() && input.iter().any(|token| token.kind == TokenKind::Path);
    is_data
        || all_phrases
            && !is_flow
            && !may_name_file
            && (is_uppercase || can_print && is_distinctive && !DESCRIPTIVE_WORDS.occurs_in(input))
}

pub(super) fn ends_clause(token: &Token) -> bool {
    is_separator(token) || token.kind == TokenKind::Arrow
}

impl<'r> Parser<'r> {
    fn new(text: &'r str, output_kind: OutputKind) -> Self {
        Self { text, output_kind, clauses: Vec::new(), unchanged: PathRules::default() }
    }

    fn parse_clauses(&mut self, mut rest: &[Token]) {
        let mut unparsed_start = None;
        let mut has_other_subject = false;
        while let Some(first) = rest.first() {
            let length = rest.iter().position(ends_clause).unwrap_or(rest.len());
            let clause = &rest[..length];
            if length == 0 {
                rest = &rest[1..];
            } else if self.is_about_output(rest, length, has_other_subject)
                && let Some(after) = self.parse_clause(rest)
            {
                rest = after;
                unparsed_start = None;
            } else {
                // Adjacent unparsed clauses are merged into one phrase: "Hello, world".
                let joined = unparsed_start.inspect(|_| drop(self.clauses.pop()));
                let start = *unparsed_start.insert(joined.unwrap_or(first.span.start));
                let lone_path = subject::find_lone_path(clause).filter(|_| joined.is_none());
                self.add_unparsed(lone_path.unwrap_or(&self.text[start..rest[length - 1].span.end]));
                has_other_subject |= subject::introduces_subject(clause);
                rest = &rest[length..];
            }
        }
    }

    /// Whether the command or the guard can decide the clause in the first `length` tokens of `input`.
    fn is_about_output(&self, input: &[Token], length: usize, has_other_subject: bool) -> bool {
        let clause = &input[..length];
        let is_about_other_subject =
            subject::is_about_file(clause, self.output_kind) || has_other_subject && !subject::mentions_output(clause);
        !is_about_other_subject
            || constraints::parse_leading_freeze(input).is_some()
            || self.parse_assertion(input).is_some_and(|(assertions, _)| is_verdict(&assertions))
    }

    fn add_unparsed(&mut self, text: &str) {
        let input = tokenize(text);
        let is_description = score::is_opinion(&input) || find_placeholder(text).is_some() || input.len() > 12;
        let assertion = if is_description { Assertion::Unparsed } else { Assertion::Phrase { text: text.to_owned() } };
        self.clauses.push(Clause { text: text.to_owned(), any_of: vec![assertion] });
    }

    /// Parses one clause at the start of `input`. Returns `None` if the following tokens could change its meaning.
    fn parse_clause<'t, 'a>(&mut self, input: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
        let starts_with_code = FILLER_WORDS.trim_start(input).first().is_some_and(|word| word.kind == TokenKind::Code);
        if let Some((paths, length)) = constraints::parse_leading_freeze(input).filter(|_| {
            self.parse_assertion(input).is_none_or(|(_, rest)| !self.is_clause_boundary(rest) || starts_with_code)
        }) {
            self.unchanged.extend(&paths);
            return Some(&input[length..]);
        }
        let (mut assertions, mut rest) = self.parse_assertion(input)?;
        let mut alternatives = Vec::new();
        while OR.match_prefix(rest).is_some() {
            let (other, after) = match (assertions.first(), rest.get(1).and_then(|number| number.text.parse().ok())) {
                (Some(Assertion::Exit { .. }), Some(code)) => {
                    (vec![Assertion::Exit { comparison: Comparison::Equal, code }], &rest[2..])
                }
                _ => self.parse_assertion(&rest[1..]).filter(|(other, _)| other.len() == 1)?,
            };
            alternatives.extend(other);
            rest = after;
        }
        let is_explained = is_verdict(&assertions) && self.starts_explanation(rest);
        let is_unambiguous = alternatives.is_empty()
            && assertions.iter().all(|assertion| match assertion {
                Assertion::Success => self.output_kind.is_status_conclusive(),
                assertion => matches!(assertion, Assertion::Exit { .. } | Assertion::Tests { .. }),
            });
        if !is_explained
            && !self.is_clause_boundary(rest)
            && (!is_unambiguous || quantity::COUNT_QUALIFIERS.occurs_in(&rest[..rest.len().min(6)]))
        {
            return None;
        }
        let text = get_source_text(self.text, &input[..input.len() - rest.len()]).to_owned();
        self.clauses.extend(
            assertions.drain(..).map(|assertion| Clause {
                text: text.clone(),
                any_of: [vec![assertion], alternatives.clone()].concat(),
            }),
        );
        Some(if is_explained { self.parse_explanation(rest) } else { rest })
    }

    /// Whether `rest`, which follows a verdict, explains it or states a condition: "passes with `CI=1`".
    fn starts_explanation(&self, rest: &[Token]) -> bool {
        let is_condition = self.output_kind.is_status_conclusive()
            && subject::PREPOSITIONS.strip_prefix(rest).and_then(<[_]>::first).is_some_and(|operand| {
                operand.kind == TokenKind::Code && !is_verdict(&self.parse_quoted(operand.text))
            });
        is_condition || EXPLANATION_MARKERS.strip_prefix(rest).is_some_and(|explanation| !explanation.is_empty())
    }

    /// Parses `input` up to a semicolon, as one unparsed clause unless every clause in it is decidable.
    fn parse_explanation<'t, 'a>(&mut self, input: &'t [Token<'a>]) -> &'t [Token<'a>] {
        let input = EXPLANATION_MARKERS.strip_prefix(input).unwrap_or(input);
        let (explanation, rest) =
            input.split_at(input.iter().position(|token| token.is_word(";")).unwrap_or(input.len()));
        let mut inner = Parser::new(self.text, self.output_kind);
        let is_parsed = explanation.len() <= MAX_PARSED_EXPLANATION_LENGTH
            && explanation.iter().all(|token| token.kind != TokenKind::Arrow);
        if is_parsed {
            inner.parse_clauses(explanation);
        }
        // A test runner or a compiler does not print what the explanation describes.
        let may_be_printed = !self.output_kind.is_status_conclusive() || subject::mentions_output(explanation);
        let is_decidable = |clause: &Clause| !clause.is_unparsed() && (may_be_printed || is_verdict(&clause.any_of));
        if is_parsed && inner.clauses.iter().all(is_decidable) {
            self.clauses.append(&mut inner.clauses);
            self.unchanged.extend(&inner.unchanged);
        } else {
            let text = get_source_text(self.text, explanation).to_owned();
            self.clauses.push(Clause { text, any_of: vec![Assertion::Unparsed] });
        }
        rest
    }

    /// Whether a clause may end before `rest`.
    fn is_clause_boundary(&self, rest: &[Token]) -> bool {
        static WITH_WORDS: PhraseSet = PhraseSet::new("with, com, con");
        let remaining =
            FILLER_WORDS.trim_start(&rest[..rest.iter().take(12).position(ends_clause).unwrap_or(rest.len())]);
        remaining.is_empty() || WITH_WORDS.match_prefix(rest).is_some() || self.parse_assertion(rest).is_some()
    }

    pub(super) fn parse_nested(&self, text: &str) -> Vec<Clause> {
        let mut inner = Parser::new(text, self.output_kind);
        inner.parse_clauses(&crate::tokenizer::tokenize_flat(text));
        inner.clauses
    }

    /// A parenthetical is usually informational, but may contain the only threshold.
    fn parse_parenthetical(&mut self, text: &str) {
        let has_min_count = |clauses: &[Clause]| {
            Expectation { clauses: clauses.to_vec(), ..Expectation::default() }.get_min_test_count().is_some()
        };
        let inner = self.parse_nested(text);
        let has_comparison = tokenize(text).iter().any(|token| matches!(token.word.as_str(), ">=" | "<=" | ">" | "<"))
            && find_placeholder(text).is_none()
            || parse_comparison(&tokenize(text)).is_some();
        let is_count = |assertion: &Assertion| {
            matches!(assertion, Assertion::Tests { .. } | Assertion::Exit { .. } | Assertion::Empty)
        };
        let only_counts = inner.iter().flat_map(|clause| &clause.any_of).all(is_count);
        if has_comparison || only_counts && !(has_min_count(&self.clauses) && has_min_count(&inner)) {
            self.clauses.extend(inner);
        }
    }
}

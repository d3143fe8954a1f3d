//! Parses numeric clauses: `≥ 30 passed`, `Failures: 0`, `p95 < 300 ms`, `9/10`, `no warnings`.

use super::parser::{FILLER_WORDS, ParseResult};
use super::{Assertion, Clause, Comparison, TestCount};
use crate::command::OutputKind;
use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind, is_separator};
use crate::units::{Numeral, Unit};

static COMPARISON_PREFIXES: [(Comparison, PhraseSet); 6] = [
    (Comparison::AtLeast, PhraseSet::new(
        ">=, at least, no fewer than, no less than, not less than, not below, minimum, minimum of, min, a minimum of, pelo menos,
         ao menos, no minimo, minimo, minimo de, maior ou igual a, nao menos de, nao menos que, al menos, como minimo, por lo menos,
         mayor o igual a, mayor o igual que, no menos de",
    )),
    (Comparison::AtMost, PhraseSet::new(
        "<=, at most, no more than, not more than, not above, up to, maximum, maximum of, max, within, no maximo, maximo, maximo de, ate,
         menor ou igual a, nao mais de, nao mais que, como maximo, como mucho, a lo sumo, hasta, menor o igual a, menor o igual que, no mas de",
    )),
    (Comparison::Above, PhraseSet::new(
        ">, more than, over, above, greater than, exceeds, mais de, mais que, acima de, maior que, maior do que, superior a, mas de,
         mayor que, mayor a, por encima de*",
    )),
    (Comparison::Below, PhraseSet::new(
        "<, less than, fewer than, under, below, menos de, menos que, abaixo de, menor que, menor do que, inferior a, menor a, por debajo de*",
    )),
    (Comparison::Different, PhraseSet::new("!=, other than, diferente de, distinto de")),
    (Comparison::Equal, PhraseSet::new("=, exactly, equals, equal to, exatamente, igual a, exactamente")),
];
static OR_MORE: PhraseSet =
    PhraseSet::new("or more, or above, or higher, or greater, ou mais, ou acima, o mas, o superior");
static OR_LESS: PhraseSet = PhraseSet::new("or less, or fewer, or below, or lower, ou menos, o menos, o inferior");
static BETWEEN: PhraseSet = PhraseSet::new("between # and #, entre # e #, entre # y #");
static NONE: PhraseSet =
    PhraseSet::new("no, zero, none, without, sem, nenhum, nenhuma, sin, ningun, ninguna, ninguno, cero");
static OUT_OF: PhraseSet = PhraseSet::new("/ #, of #, out of #, de #, em #");
static LINKING_WORDS: PhraseSet =
    PhraseSet::new(":, is, are, stays, remains, of, at, reaches, e, de, fica, continua, es, sigue, queda, del, em, en");
/// Words after a count that restrict its meaning.
pub(super) static COUNT_QUALIFIERS: PhraseSet =
    PhraseSet::new("except, unless, other, besides, beyond, new, exceto, salvo, alem, nov*, excepto, nuev*");
/// Words that terminate a number's label.
static LABEL_TERMINATORS: PhraseSet =
    PhraseSet::new("with, com, con, or, ou, in, em, en, on, when, if, after, than, que, se, si, nesta, at, al");

static COUNTS: [(TestCount, PhraseSet); 4] = [
    (TestCount::Failed, PhraseSet::new("fail*, falh*, fallo*, falla*, fallid*, reprovad*, red, vermelhos")),
    (TestCount::Skipped, PhraseSet::new("skip*, ignor*, pulad*, omitid*, saltad*, pending, xfail*")),
    (
        TestCount::Passed,
        PhraseSet::new("pass, passe*, passing, passa*, passou, pasa*, aprovad*, aprobad*, green, verde*, succeeded"),
    ),
    (TestCount::Total, PhraseSet::new("test, tests, teste, testes, prueba, pruebas, spec, specs, total")),
];
static TEST_FILLER_WORDS: PhraseSet = PhraseSet::new(
    "run, ran, executed, collected, unit, still, are, case*, rodad*, executad*, ejecutad*, no, in, en, de",
);

pub(crate) fn parse_comparison<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Comparison, &'t [Token<'a>])> {
    let matches = COMPARISON_PREFIXES
        .iter()
        .filter_map(|(comparison, phrases)| Some((*comparison, phrases.strip_prefix(tokens)?)));
    matches
        .min_by_key(|(_, rest)| rest.len())
        .filter(|(_, rest)| rest.first().is_some_and(|next| next.kind == TokenKind::Number || next.is_word("zero")))
}

pub(super) fn build_zero_assertion() -> Assertion {
    Assertion::Number { label: Vec::new(), comparison: Comparison::Equal, target: Numeral::from_value(0.0), unit: None }
}

/// Parses a number's label, up to the next number, comparison or separator.
fn parse_label<'t, 'a>(tokens: &'t [Token<'a>], stops_at_terminator: bool) -> (Vec<String>, &'t [Token<'a>]) {
    let is_end = |index: &usize| {
        let rest = &tokens[*index..];
        let is_terminator = stops_at_terminator
            && (LABEL_TERMINATORS.match_prefix(rest).is_some()
                || OR_MORE.match_prefix(rest).is_some()
                || OR_LESS.match_prefix(rest).is_some());
        let is_word = rest[0].kind == TokenKind::Word
            || rest[0].is_word("/") && *index > 0 && rest.get(1).is_some_and(|next| next.kind == TokenKind::Word);
        !is_word || is_separator(&rest[0]) || is_terminator || parse_comparison(rest).is_some()
    };
    let length = (0..tokens.len().min(4)).find(is_end).unwrap_or(tokens.len().min(4));
    (
        tokens[..length].iter().filter(|word| word.kind == TokenKind::Word).map(|word| word.word.clone()).collect(),
        &tokens[length..],
    )
}

fn classify_test_count(label: &[String], output_kind: OutputKind) -> Option<TestCount> {
    let is_runner = output_kind.is_test_runner();
    let is_count_word = |word: &String| COUNTS.iter().any(|(_, phrases)| phrases.contains_word(word));
    let only_test_words = label.iter().all(|word| {
        is_count_word(word)
            || TEST_FILLER_WORDS.contains_word(word)
            || FILLER_WORDS.contains_word(word)
            || is_runner && word == "ok"
    });
    let named_count = COUNTS
        .iter()
        .find(|(_, phrases)| label.iter().any(|word| phrases.contains_word(word)))
        .map(|(count, _)| *count);
    let is_count = only_test_words
        && !matches!(output_kind, OutputKind::Count | OutputKind::Lines)
        && (is_runner || label != ["total"]);
    named_count.or(is_runner.then_some(TestCount::Passed)).filter(|_| is_count)
}

/// `previous_clauses` resolves the `N` in "N passed, N ≥ 30".
pub(super) fn parse_quantity<'t, 'a>(
    tokens: &'t [Token<'a>],
    output_kind: OutputKind,
    previous_clauses: &[Clause],
) -> ParseResult<'t, 'a> {
    let first = tokens.first()?;
    if first.text == "N" && parse_comparison(&tokens[1..]).is_none() {
        let (label, rest) = parse_label(&tokens[1..], true);
        let count = classify_test_count(&label, output_kind).filter(|_| !label.is_empty())?;
        return Some((vec![Assertion::Tests { count, comparison: Comparison::AtLeast, target: 0 }], rest));
    }
    if let Some(rest) = NONE.strip_prefix(tokens).filter(|_| parse_comparison(tokens).is_none()) {
        let (label, rest) = parse_label(rest, true);
        let is_countable = label.iter().all(|word| super::output_numbers::is_defect_term(word))
            || classify_test_count(&label, output_kind).is_some();
        let is_explicit = !label.is_empty() || first.is_word("zero") || first.is_word("cero");
        return (is_countable && is_explicit).then(|| {
            (vec![build_assertion(label, Comparison::Equal, Numeral::from_value(0.0), None, output_kind)], rest)
        });
    }
    let (mut label, after_label) = parse_label(tokens, false);
    label.retain(|word| !LINKING_WORDS.contains_word(word) && !FILLER_WORDS.contains_word(word));
    if label.last().is_some_and(|last| last == "between" || last == "entre") {
        return parse_range(&tokens[tokens.len() - after_label.len() - 1..], &label[..label.len() - 1], output_kind);
    }
    let links = after_label.iter().enumerate().take_while(|(index, word)| {
        LINKING_WORDS.contains_word(&word.word) && parse_comparison(&after_label[*index..]).is_none()
    });
    let after_link = &after_label[links.count()..];
    let (prefix_comparison, rest) =
        parse_comparison(after_link).map_or((None, after_link), |(comparison, rest)| (Some(comparison), rest));
    let is_named = prefix_comparison.is_some()
        || after_link.len() < after_label.len()
        || label.len() == 1 && after_label.len() + 1 == tokens.len();
    if label.is_empty() && after_label.len() < tokens.len() || !label.is_empty() && !is_named {
        return None;
    }
    let (number, rest) = rest.split_first()?;
    let target = Numeral::from_token(number)?;
    label.retain(|word| !matches!(word.as_str(), "http" | "status" | "code" | "codigo"));
    if let Some(length) = OUT_OF.match_prefix(rest) {
        let whole = rest[length - 1].text.parse().ok()?;
        let ratio = Assertion::Ratio {
            comparison: prefix_comparison.unwrap_or(Comparison::Equal),
            part: number.text.parse().ok()?,
            whole,
        };
        return Some((vec![ratio], parse_label(&rest[length..], true).1));
    }
    let (unit, rest) = parse_unit(rest);
    let (suffix, rest) = parse_bound_suffix(rest, number);
    let (trailing, rest) =
        if label.is_empty() || prefix_comparison.is_some() { parse_label(rest, true) } else { (Vec::new(), rest) };
    let (late_suffix, rest) = parse_bound_suffix(rest, number);
    let comparison = prefix_comparison.or(suffix).or(late_suffix).unwrap_or(Comparison::Equal);
    if let (["n"], Some(Assertion::Tests { count, .. })) = (
        &*label.iter().map(String::as_str).collect::<Vec<_>>(),
        previous_clauses.last().and_then(|clause| clause.any_of.first()),
    ) {
        return Some((vec![Assertion::Tests { count: *count, comparison, target: target.as_count() as u32 }], rest));
    }
    label.extend(trailing);
    Some((vec![build_assertion(label, comparison, target, unit, output_kind)], rest))
}

fn parse_unit<'t, 'a>(tokens: &'t [Token<'a>]) -> (Option<Unit>, &'t [Token<'a>]) {
    let unit = tokens.first().and_then(|word| Unit::from_name(&word.word));
    (unit, &tokens[usize::from(unit.is_some())..])
}

/// Parses "or more", "or less" or the `+` in `30+`.
fn parse_bound_suffix<'t, 'a>(tokens: &'t [Token<'a>], number: &Token) -> (Option<Comparison>, &'t [Token<'a>]) {
    let plus =
        tokens.first().filter(|plus| plus.is_word("+") && plus.span.start <= number.span.end).map(|_| &tokens[1..]);
    match (plus.or(OR_MORE.strip_prefix(tokens)), OR_LESS.strip_prefix(tokens)) {
        (Some(rest), _) => (Some(Comparison::AtLeast), rest),
        (_, Some(rest)) => (Some(Comparison::AtMost), rest),
        _ => (None, tokens),
    }
}

fn parse_range<'t, 'a>(tokens: &'t [Token<'a>], label: &[String], output_kind: OutputKind) -> ParseResult<'t, 'a> {
    let (unit, rest) = parse_unit(BETWEEN.strip_prefix(tokens)?);
    let (trailing, rest) = parse_label(rest, true);
    let label = [label, &trailing].concat();
    let build_bound = |comparison, index: usize| {
        Some(build_assertion(label.clone(), comparison, Numeral::from_token(&tokens[index])?, unit, output_kind))
    };
    Some((vec![build_bound(Comparison::AtLeast, 1)?, build_bound(Comparison::AtMost, 3)?], rest))
}

fn build_assertion(
    mut label: Vec<String>,
    comparison: Comparison,
    target: Numeral,
    unit: Option<Unit>,
    output_kind: OutputKind,
) -> Assertion {
    let is_bare_zero = label.is_empty() && unit.is_none() && comparison == Comparison::Equal && target.value == 0.0;
    let is_whole = unit.is_none() && target.as_count().fract() == 0.0 && target.value >= 0.0;
    match classify_test_count(&label, output_kind).filter(|_| is_whole) {
        _ if is_bare_zero && output_kind.is_status_conclusive() => Assertion::Exit { comparison, code: 0 },
        Some(count) => Assertion::Tests { count, comparison, target: target.as_count() as u32 },
        None => {
            label.retain(|word| {
                !FILLER_WORDS.contains_word(word) && !matches!(word.as_str(), "do" | "dos" | "das" | "del" | "ok")
            });
            Assertion::Number { label, comparison, target, unit }
        }
    }
}

//! Extracts the commands in a line and the expectation of each.

use std::sync::Arc;

use super::{Check, Criterion, Missing, OpenReason, predicate, verifier};
use crate::command::{
    CommandAnalysis, CommandConfidence, estimate_confidence, find_bare_command_length, find_placeholder,
};
use crate::expect::{Expectation, ParsedExpectation};
use crate::phrase_set::{NEGATIONS, PhraseSet};
use crate::tokenizer::{Token, TokenKind, get_source_text, is_separator, tokenize, tokenize_flat};
use crate::{PathRules, Purpose, constraints};

/// Words that may precede a command without affecting its meaning.
static COMMAND_PREFIXES: PhraseSet = PhraseSet::new(
    "run, running, execute, the, command, then, also, output of, rodar, rode, executar, o, a, comando, saida de, depois, ejecutar,
     correr, el, la, salida de, luego, despues, $, >",
);
/// Phrases that request repetition, which one execution of the command does not cover.
static REPEAT: PhraseSet = PhraseSet::new(
    "idem, ditto, same for, x #, twice, in each, for each, em cada, para cada, en cada, o mesmo, lo mismo",
);
static SAME: PhraseSet = PhraseSet::new("idem, ditto, same as above, o mesmo, lo mismo");

/// Parses the checks in `text`, skipping the first `label_length` tokens (the identifier and layer label).
pub(super) fn parse_checks(
    text: &str,
    all_tokens: Vec<Token>,
    label_length: usize,
    previous: Option<&Criterion>,
) -> Result<Vec<Check>, OpenReason> {
    let is_tagged_manual = verifier::is_manual_tag(get_source_text(text, &all_tokens[..label_length]));
    let line = merge_bare_commands(text, all_tokens.into_iter().skip(label_length).collect());
    if let Some(inner) = unwrap_code_span(&line) {
        return parse_checks(inner, tokenize(inner), 0, previous);
    }
    let commands = remove_mentions(text, &line, find_command_indices(&line));
    let Some(&first) = commands.first() else {
        let has_check = |token: &&Token| {
            token.kind == TokenKind::Parenthetical
                && tokenize(token.text).first().is_some_and(|first| first.kind == TokenKind::Code)
        };
        let trailing_parenthetical = line.last().filter(has_check).filter(|_| {
            !is_tagged_manual && !verifier::requires_manual_check(&line) && !NEGATIONS.occurs_in(&line[..1])
        });
        let checks = trailing_parenthetical
            .and_then(|parenthetical| parse_checks(parenthetical.text, tokenize(parenthetical.text), 0, previous).ok());
        let has_expectation =
            |checks: &Vec<Check>| !checks[0].expect.text.is_empty() || checks[0].get_purpose() == Purpose::Tests;
        return checks
            .filter(has_expectation)
            .map_or_else(|| parse_commandless_line(text, &line, is_tagged_manual), Ok);
    };
    let prefix = &line[..first];
    if is_tagged_manual || is_marked_manual(text, &line, prefix) {
        return Err(OpenReason::Manual);
    }
    let ends = commands.iter().skip(1).copied().chain([line.len()]);
    let mut checks = Vec::new();
    let mut pending_commands: Vec<&str> = Vec::new();
    for (&index, end) in commands.iter().zip(ends) {
        let command = line[index].text.trim_start_matches("$ ");
        let analysis = analyze_runnable(command)?;
        let tail = trim_tail(&line[index + 1..end], end < line.len());
        if tail.is_empty() && end < line.len() {
            pending_commands.push(command);
            continue;
        }
        let mut parsed = match find_expectation_arrow(tail) {
            Some(arrow) => parse_after_arrow(text, &tail[..arrow], &tail[arrow + 1..], &analysis, previous),
            None if checks.is_empty() => {
                parse_without_arrow(text, prefix, command, tail, &analysis).ok_or_else(|| classify_prose(&line))?
            }
            None => ParsedExpectation::parse(text, tail, &analysis),
        };
        if let Some(placeholder) = parsed.expect.find_placeholder(command) {
            return Err(OpenReason::NeedsAnswer(Missing::Placeholder(placeholder.to_owned())));
        }
        if checks.is_empty() && prefix.last().is_some_and(is_separator) && !prefix[prefix.len() - 1].is_word(",") {
            parsed.expect.add_unparsed_clause(get_source_text(text, &prefix[..prefix.len() - 1]));
        }
        checks.extend(pending_commands.drain(..).map(|earlier| build_shared_check(earlier, command, &parsed.expect)));
        checks.push(build_check(command, parsed.expect, &analysis));
        checks.extend(build_guard_check(parsed.unchanged));
    }
    Ok(checks)
}

fn build_check(command: &str, expect: Expectation, analysis: &CommandAnalysis) -> Check {
    let unchanged = (analysis.is_freeze_only && expect.expects_no_findings()).then(|| analysis.frozen_paths.clone());
    Check { command: command.to_owned(), expect, unchanged }
}

fn build_guard_check(paths: PathRules) -> Option<Check> {
    (!paths.is_empty()).then(|| Check {
        command: String::new(),
        expect: Expectation::exit_zero(),
        unchanged: Some(paths),
    })
}

/// In "`a` and `b` → X", X holds for `a` too, unless `a` only prepares what `b` prints.
fn build_shared_check(earlier: &str, last: &str, expect: &Expectation) -> Check {
    let analysis = CommandAnalysis::from_command(earlier);
    let is_similar = earlier.split(' ').next() == last.split(' ').next()
        && analysis.purpose == CommandAnalysis::from_command(last).purpose;
    build_check(earlier, if is_similar { expect.for_command(&analysis) } else { Expectation::exit_zero() }, &analysis)
}

fn analyze_runnable(command: &str) -> Result<Arc<CommandAnalysis>, OpenReason> {
    if let Some(placeholder) = find_placeholder(command) {
        return Err(OpenReason::NeedsAnswer(Missing::Placeholder(placeholder.to_owned())));
    }
    Some(CommandAnalysis::from_command(command))
        .filter(|analysis| !analysis.is_non_terminating)
        .ok_or_else(|| OpenReason::NeedsAnswer(Missing::Termination(command.to_owned())))
}

fn classify_prose(line: &[Token]) -> OpenReason {
    if verifier::requires_manual_check(line) { OpenReason::Manual } else { OpenReason::Prose }
}

fn parse_commandless_line(text: &str, line: &[Token], is_tagged_manual: bool) -> Result<Vec<Check>, OpenReason> {
    let label_text =
        line.iter().position(|token| token.is_word(":")).map_or("", |colon| get_source_text(text, &line[..colon]));
    if is_tagged_manual || verifier::is_manual_tag(label_text) {
        return Err(OpenReason::Manual);
    } else if let Some(check) = constraints::parse_freeze_sentence(line).and_then(build_guard_check) {
        return Ok(vec![check]);
    }
    let before_arrow =
        line.iter().position(|token| token.kind == TokenKind::Arrow).map_or(&[][..], |arrow| &line[..arrow]);
    let fragment = before_arrow
        .iter()
        .find(|token| token.kind == TokenKind::Code && estimate_confidence(token.text) == CommandConfidence::Fragment);
    let placeholder = find_placeholder(text).filter(|_| text.starts_with(['<', '`']));
    match (placeholder, fragment) {
        (Some(placeholder), _) => Err(OpenReason::NeedsAnswer(Missing::Placeholder(placeholder.to_owned()))),
        (None, Some(part)) if classify_prose(line) == OpenReason::Prose => {
            Err(OpenReason::NeedsAnswer(Missing::Command(part.text.to_owned())))
        }
        _ => Err(classify_prose(line)),
    }
}

fn is_marked_manual(text: &str, line: &[Token], prefix: &[Token]) -> bool {
    let arrow = line.iter().position(|token| token.kind == TokenKind::Arrow).unwrap_or(line.len());
    // A parenthetical after `;` applies only to its own clause: "→ OK; open the page (by hand)".
    let end = line[arrow..].iter().position(|token| token.is_word(";")).map_or(line.len(), |index| arrow + index);
    let is_tagged_manual =
        line[..end].iter().any(|token| token.kind == TokenKind::Parenthetical && verifier::is_manual_tag(token.text));
    let bracketed = text.rsplit_once(" [").is_some_and(|(_, tag)| tag.ends_with(']') && verifier::is_manual_tag(tag));
    let between = get_source_text(text, line[prefix.len()..arrow.max(prefix.len())].get(1..).unwrap_or_default());
    is_tagged_manual
        || bracketed
        || [get_source_text(text, prefix), between].into_iter().any(verifier::is_manual_tag)
        || verifier::is_run_by_human(prefix)
}

/// Returns the content of `line` if it is one code span that contains a command and an arrow.
fn unwrap_code_span<'a>(line: &[Token<'a>]) -> Option<&'a str> {
    let [only_token] = line else { return None };
    let command = find_bare_command_length(only_token.text).filter(|_| only_token.kind == TokenKind::Code)?;
    (tokenize(&only_token.text[command..]).first()?.kind == TokenKind::Arrow).then_some(only_token.text)
}

/// Merges the tokens of each command written without backticks into one code token.
fn merge_bare_commands<'a>(text: &'a str, remaining_tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
    const MAX_BARE_COMMANDS: usize = 32;
    let mut line: Vec<Token> = Vec::new();
    let mut rest = remaining_tokens.into_iter();
    let mut merged_count = 0;
    let mut is_in_expectation = false;
    while let Some(token) = rest.next() {
        let starts_command = line.last().is_none_or(|last| {
            let after_space = text[last.span.end..].starts_with(' ');
            after_space
                && (is_separator(last)
                    || last.is_word(":")
                    || last.is_word("—")
                    || line.len() == 1 && COMMAND_PREFIXES.contains_word(&last.word))
        });
        let start = token.span.start;
        let length = (starts_command && merged_count < MAX_BARE_COMMANDS && !token.is_literal())
            .then(|| find_bare_command_length(&text[start..]))
            .flatten();
        is_in_expectation |= token.kind == TokenKind::Arrow;
        match length.filter(|&length| !is_in_expectation || text[start..start + length].contains(' ')) {
            Some(length) => {
                let end = start + length;
                line.push(Token {
                    kind: TokenKind::Code,
                    text: &text[start..end],
                    word: String::new(),
                    span: start..end,
                });
                let shift_span =
                    |token: Token<'a>| Token { span: token.span.start + end..token.span.end + end, ..token };
                rest = tokenize(&text[end..]).into_iter().map(shift_span).collect::<Vec<_>>().into_iter();
                merged_count += 1;
            }
            None => line.push(token),
        }
    }
    line
}

fn find_command_indices(line: &[Token]) -> Vec<usize> {
    let mut indices: Vec<usize> = Vec::new();
    let mut is_in_expectation = false;
    for (index, token) in line.iter().enumerate() {
        is_in_expectation |= token.kind == TokenKind::Arrow;
        if token.kind != TokenKind::Code {
            continue;
        }
        let after = &line[index + 1..line.len().min(index + 14)];
        let stop =
            after.iter().position(|next| matches!(next.kind, TokenKind::Arrow | TokenKind::Code) || next.is_word(";"));
        let has_arrow = stop.is_some_and(|stop| after[stop].kind == TokenKind::Arrow);
        let next_code = stop.filter(|&stop| after[stop].kind == TokenKind::Code);
        let is_label = next_code.is_some_and(|stop| {
            stop > 0
                && after[stop - 1].is_word(":")
                && !predicate::starts_with_verdict(after)
                && estimate_confidence(after[stop].text) == CommandConfidence::Certain
        });
        let in_series = next_code.is_some_and(|stop| {
            stop > 0
                && after[..stop].iter().all(|token| is_separator(token) || COMMAND_PREFIXES.contains_word(&token.word))
        });
        let before = line[..index].iter().rev().take(4).find(|token| !COMMAND_PREFIXES.contains_word(&token.word));
        let starts_clause = before.is_none_or(|before| is_separator(before) || before.is_word(":"));
        let has_arguments = token.text.contains(' ');
        let is_command = match estimate_confidence(token.text) {
            CommandConfidence::NotCommand | CommandConfidence::Fragment => false,
            _ if is_label || is_in_expectation && indices.is_empty() => false,
            CommandConfidence::Certain if is_in_expectation => {
                starts_clause
                    && (has_arrow || has_arguments || after.first().is_some_and(|token| token.kind == TokenKind::Word))
            }
            CommandConfidence::Certain => indices.is_empty() || starts_clause,
            CommandConfidence::Possible => {
                starts_clause
                    && (has_arrow
                        || !is_in_expectation && has_arguments && (in_series || indices.is_empty() || after.len() > 1))
            }
        };
        if is_command {
            indices.push(index);
            is_in_expectation = false;
        }
    }
    indices
}

/// Removes each command after the first that the prose only mentions: "…: `make deploy` is never called".
fn remove_mentions(text: &str, line: &[Token], indices: Vec<usize>) -> Vec<usize> {
    let ends = indices.iter().skip(1).copied().chain([line.len()]);
    let is_check = |&(index, end): &(usize, usize)| {
        let command = line[index].text;
        let tail = trim_tail(&line[index + 1..end], end < line.len());
        index == indices[0]
            || find_expectation_arrow(tail).is_some()
            || parse_without_arrow(text, &[], command, tail, &CommandAnalysis::from_command(command)).is_some()
    };
    indices.iter().copied().zip(ends).filter(is_check).map(|(index, _)| index).collect()
}

/// Returns the index of the arrow before the expectation. An arrow in the prose after "passes:" is part of that prose.
fn find_expectation_arrow(tail: &[Token]) -> Option<usize> {
    let index = tail.iter().position(|token| token.kind == TokenKind::Arrow)?;
    let is_in_prose = predicate::starts_with_verdict(tail) && tail[..index].iter().any(|token| token.is_word(":"));
    (!is_in_prose).then_some(index)
}

/// Returns `tail`, the tokens after a command, without those that introduce the next command.
fn trim_tail<'t, 'a>(mut tail: &'t [Token<'a>], has_next: bool) -> &'t [Token<'a>] {
    if has_next && tail.last().is_some_and(|last| last.is_word(":")) {
        tail = &tail[..tail.iter().rposition(is_separator).unwrap_or(tail.len())];
    }
    while let Some((_, rest)) = tail
        .split_last()
        .filter(|(last, _)| is_separator(last) || has_next && COMMAND_PREFIXES.contains_word(&last.word))
    {
        tail = rest;
    }
    tail
}

pub(super) fn may_refer_to_previous(text: &str) -> bool {
    SAME.occurs_in(&tokenize_flat(text))
}

fn parse_after_arrow(
    text: &str,
    between: &[Token],
    expected: &[Token],
    analysis: &CommandAnalysis,
    previous: Option<&Criterion>,
) -> ParsedExpectation {
    let previous_check =
        previous.and_then(|previous| previous.checks.first()).filter(|_| SAME.matches_exactly(expected));
    let mut parsed = match previous_check {
        Some(previous_check) => {
            ParsedExpectation { expect: previous_check.expect.for_command(analysis), unchanged: PathRules::default() }
        }
        None => ParsedExpectation::parse(text, expected, analysis),
    };
    let names_other_target = between.iter().any(|token| matches!(token.kind, TokenKind::Code | TokenKind::Path));
    if names_other_target || REPEAT.occurs_in(between) {
        parsed.expect.add_unparsed_clause(get_source_text(text, between));
    }
    for parenthetical in between.iter().chain(expected).filter(|token| token.kind == TokenKind::Parenthetical) {
        let inner_tokens = tokenize_flat(parenthetical.text);
        let is_additional = inner_tokens
            .first()
            .is_some_and(|first| matches!(first.text, "e" | "and" | "y" | "also" | "também" | "también"));
        if is_additional || REPEAT.occurs_in(&inner_tokens) {
            parsed.expect.add_unparsed_clause(parenthetical.text);
        }
    }
    parsed
}

/// Without an arrow, a command may be only a mention ("the README explains `make deploy`"). Returns `None` in that
/// case, so that it is not executed.
fn parse_without_arrow(
    text: &str,
    prefix: &[Token],
    command: &str,
    tail: &[Token],
    analysis: &CommandAnalysis,
) -> Option<ParsedExpectation> {
    let is_label = prefix.last().is_some_and(|last| last.is_word(":") || last.is_word("—") || is_separator(last));
    let is_read_only = !matches!(analysis.purpose, Purpose::Program | Purpose::Nothing);
    if !(COMMAND_PREFIXES.trim_start(prefix).is_empty() || is_label && (is_read_only || !NEGATIONS.occurs_in(prefix))) {
        return None;
    }
    let parsed = ParsedExpectation::parse_sentence(text, tail, analysis);
    let has_no_expectation = tail.iter().all(|token| token.kind == TokenKind::Parenthetical);
    (has_no_expectation
        || parsed.expect.is_first_clause_parsed()
        || predicate::requests_execution(prefix, command, tail, analysis))
    .then_some(parsed)
}

//! Extracts labelled numbers from a command's output.

use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind, tokenize_flat};
use crate::units::{Numeral, Unit};

/// Synonym groups. A goal and a tool's output are often in different languages.
static SYNONYMS: [PhraseSet; 22] = [
    PhraseSet::new("error, errors, erro, erros, errores"),
    PhraseSet::new("warn*, aviso*, advertencia*, alerta*"),
    PhraseSet::new("fail*, falh*, fallo*, falla*, fallid*"),
    PhraseSet::new("problem*, issue*, offense*, incidencia*, violation*, violac*, infrac*"),
    PhraseSet::new("vulnerab*"),
    PhraseSet::new("regression*, regress*, regresion*"),
    PhraseSet::new("mismatch*, difference*, diferenca*, diferencia*, divergen*"),
    PhraseSet::new("cover*, cobertura"),
    PhraseSet::new("accuracy, acc, acerto*, acuracia, acierto*, exactitud"),
    PhraseSet::new("precision, precisao"),
    PhraseSet::new("line, lines, linha*, linea*, row*, fila*"),
    PhraseSet::new("file*, arquivo*, archivo*"),
    PhraseSet::new("page*, pagina*"),
    PhraseSet::new("record*, registro*"),
    PhraseSet::new("time, tempo, tiempo, elapsed, duration, duracao, duracion, took"),
    PhraseSet::new("mean, average, avg, media, promedio"),
    PhraseSet::new("median*"),
    PhraseSet::new("latenc*"),
    PhraseSet::new("size, tamanho, tamano"),
    PhraseSet::new("score, nota, pontuacao, puntuacion"),
    PhraseSet::new("broken, quebrad*, roto*"),
    PhraseSet::new("link*, enlace*"),
];
/// The number of leading `SYNONYMS` groups that name defects, which tools omit when the count is 0.
const DEFECT_GROUP_COUNT: usize = 7;

pub(super) fn is_defect_term(word: &str) -> bool {
    SYNONYMS[..DEFECT_GROUP_COUNT].iter().any(|names| names.contains_word(word))
}

pub(super) fn are_synonyms(left: &str, right: &str) -> bool {
    left.trim_end_matches('s') == right.trim_end_matches('s')
        || SYNONYMS.iter().any(|names| names.contains_word(left) && names.contains_word(right))
}

/// A number in the output, with its label words.
#[derive(Debug, Clone)]
pub(super) struct OutputNumber {
    numeral: Numeral,
    pub unit: Option<Unit>,
    names: Vec<String>,
    /// Whether the line contains only this number and its unit.
    pub is_only_token: bool,
}

impl OutputNumber {
    /// Returns how many words of `label` match this number's names.
    pub fn count_label_matches(&self, label: &[String]) -> usize {
        label.iter().filter(|word| self.names.iter().any(|name| are_synonyms(word, name))).count()
    }

    /// Returns this number and `target` in the same unit, or `None` if their dimensions differ.
    pub fn convert_for_comparison(&self, target: Numeral, unit: Option<Unit>) -> Option<(f64, f64)> {
        let is_integer = |numeral: Numeral| numeral.grouped.is_none() && numeral.value.fract() == 0.0;
        let is_count = unit.is_none() && self.unit.is_none();
        let target_value = if is_count && is_integer(self.numeral) { target.as_count() } else { target.value };
        let value = if is_count && is_integer(target) && target_value >= 1000.0 {
            self.numeral.as_count()
        } else {
            self.numeral.value
        };
        match (self.unit, unit) {
            (Some(observed), Some(expected)) => observed
                .has_same_dimension(expected)
                .then(|| (value * observed.get_scale() / expected.get_scale(), target_value)),
            (None, Some(Unit::Percent)) if value <= 1.0 && !is_integer(self.numeral) => {
                Some((value * 100.0, target_value))
            }
            (Some(Unit::Percent), None) if target_value <= 1.0 && !is_integer(target) => {
                Some((value / 100.0, target_value))
            }
            _ => Some((value, target_value)),
        }
    }
}

/// The number of lines scanned at each end of the output.
const SCAN_LINE_COUNT: usize = 2000;

pub(super) fn extract_numbers(output: &str) -> Vec<OutputNumber> {
    let lines: Vec<_> = output.lines().collect();
    let scanned_lines = lines
        .iter()
        .enumerate()
        .filter(|(index, _)| *index < SCAN_LINE_COUNT || index + SCAN_LINE_COUNT >= lines.len());
    scanned_lines.flat_map(|(_, line)| scan_line(&line[..line.floor_char_boundary(20_000)])).collect()
}

fn scan_line(line: &str) -> Vec<OutputNumber> {
    let mut tokens = tokenize_flat(line);
    tokens.retain(|token| !matches!(token.word.as_str(), "\"" | "'" | "|"));
    let is_in_identifier = |token: &Token| {
        let before = &line[..token.span.start];
        let after = &line[token.span.end..];
        let extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        extension
            || before.ends_with(['_', '-'])
            || after.starts_with('_')
            || after.starts_with('-') && after[1..].starts_with(char::is_alphanumeric)
    };
    let labels_precede_numbers = tokens.first().is_some_and(|first| first.kind == TokenKind::Word)
        && tokens.last().is_some_and(|last| last.kind == TokenKind::Number);
    let parse_number = |index: usize| {
        let mut numeral = Numeral::from_token(&tokens[index]).filter(|_| !is_in_identifier(&tokens[index]))?;
        if tokens[index].text.contains(',') {
            numeral = Numeral::from_value(numeral.as_count());
        }
        let before = find_preceding_labels(&tokens[..index]);
        let after = &tokens[index + 1..];
        let stated_unit = after.first().and_then(|next| Unit::from_name(&next.word));
        let after = &after[usize::from(stated_unit.is_some())..];
        let unit =
            stated_unit.or_else(|| before.iter().find_map(|name| Unit::from_name(name).filter(|_| name.len() > 1)));
        let length = after.iter().take(4).take_while(|next| next.kind == TokenKind::Word || next.is_word("/")).count();
        let labels_next_number = after.get(length).is_some_and(|next| {
            next.is_word(":") || next.is_word("=") || next.kind == TokenKind::Number && labels_precede_numbers
        });
        let names = before
            .into_iter()
            .chain(after[..if labels_next_number { 0 } else { length }].iter().map(|word| word.word.clone()));
        Some(OutputNumber { numeral, unit, names: names.collect(), is_only_token: index == 0 && after.is_empty() })
    };
    let mut numbers: Vec<_> = (0..tokens.len()).filter_map(parse_number).collect();
    // Coverage tables give their total no name, and the figure for lines comes last.
    let is_total = ["total", "all files"].iter().any(|prefix| line.trim_start().to_lowercase().starts_with(prefix));
    if let Some(total) =
        numbers.iter_mut().rfind(|observed| is_total && (observed.unit == Some(Unit::Percent) || line.contains('|')))
    {
        total.names.extend(["coverage", "total", "line"].map(str::to_owned));
    }
    numbers
}

fn find_preceding_labels(tokens: &[Token]) -> Vec<String> {
    let link_count =
        tokens.iter().rev().take_while(|token| matches!(token.word.as_str(), ":" | "=" | ")" | "." | "~")).count();
    let is_name = |token: &&Token| token.kind == TokenKind::Word || matches!(token.word.as_str(), "(" | "/" | "±");
    let names: Vec<_> = tokens[..tokens.len() - link_count].iter().rev().take(6).take_while(is_name).collect();
    // In `10 rows 0 errors`, "rows" labels the previous number.
    let follows_number =
        tokens.len().checked_sub(names.len() + 1).is_some_and(|index| tokens[index].kind == TokenKind::Number);
    let labels_previous_number = link_count == 0 && follows_number && tokens[0].kind == TokenKind::Number;
    names.into_iter().filter(|_| !labels_previous_number).map(|token| token.word.clone()).collect()
}

/// Counts the lines that report `defect`, such as `warning: …` and `[ERROR] …`.
pub(super) fn count_diagnostic_lines(output: &str, defect: &str) -> usize {
    let is_diagnostic = |line: &&str| {
        let tokens = tokenize_flat(&line[..line.floor_char_boundary(300)]);
        tokens.iter().enumerate().any(|(index, word)| {
            let labels = tokens.get(index + 1).is_some_and(|next| matches!(next.word.as_str(), ":" | "[" | "]"));
            (labels || index == 0 && !word.text.contains(char::is_lowercase))
                && word.kind == TokenKind::Word
                && are_synonyms(&word.word, defect)
        })
    };
    output.lines().take(20 * SCAN_LINE_COUNT).filter(is_diagnostic).count()
}

/// Returns the last `7/10` or `7 of 10` with `denominator`, or else the last ratio.
pub(super) fn find_ratio(output: &str, denominator: u32) -> Option<(u32, u32)> {
    static RATIO: PhraseSet = PhraseSet::new("# / #, # of #, # de #, # out of #");
    let scan_line = |line: &str| {
        let tokens = tokenize_flat(&line[..line.floor_char_boundary(2000)]);
        let parse_ratio = |index: usize| {
            let end = index + RATIO.match_prefix(&tokens[index..])?;
            let is_in_date =
                tokens.get(end).is_some_and(|next| next.is_word("/")) || index > 0 && tokens[index - 1].is_word("/");
            Some((tokens[index].text.parse().ok()?, tokens[end - 1].text.parse().ok()?)).filter(|_| !is_in_date)
        };
        (0..tokens.len()).rev().filter_map(parse_ratio).collect::<Vec<(u32, u32)>>()
    };
    let ratios: Vec<_> = output.lines().rev().take(SCAN_LINE_COUNT).flat_map(scan_line).collect();
    ratios.iter().find(|observed| observed.1 == denominator).or(ratios.first()).copied()
}

/// The status of the last HTTP response.
pub(super) fn find_http_status(output: &str) -> Option<f64> {
    output
        .lines()
        .rev()
        .find_map(|line| line.trim_start_matches("< ").strip_prefix("HTTP/")?.split(' ').nth(1)?.trim().parse().ok())
}

//! Parses a goal's caps line: `8 cycles × 15 min (≤ 2 h) · 2 GB · stall 3`.
//!
//! Parts of the line that are not caps are returned to the caller and become constraints.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::phrase_set::PhraseSet;
use crate::tokenizer::{Token, TokenKind, get_source_text, tokenize_flat};
use crate::units::{Numeral, Unit, parse_bytes, parse_duration_prefix};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct GoalCaps {
    pub cycles: Option<u32>,
    pub cycle_ms: Option<u64>,
    pub total_ms: Option<u64>,
    /// A local time of day, as `07:00`.
    pub stop_by: Option<String>,
    pub tokens: Option<u64>,
    pub usd: Option<f64>,
    /// The share of the subscription's quota to leave unused, from 0 to 1.
    pub quota_reserve: Option<f64>,
    /// Bytes.
    pub memory: Option<u64>,
    /// Cycles in a row without progress.
    pub stall: Option<u32>,
    pub check_ms: Option<u64>,
}

static CYCLES: PhraseSet = PhraseSet::new("cycle*, round*, iteration*, ciclo*, rodada*, ronda*, iterac*, vuelta*");
static PER_CYCLE: PhraseSet = PhraseSet::new(
    "per cycle, per round, per iteration, a cycle, each, / cycle, cycle time*, por ciclo, por rodada, por ronda,
     por iterac*, cada, / ciclo, / rodada, / ronda",
);
static PER_CHECK: PhraseSet = PhraseSet::new(
    "per check, per test, each check, check time*, por teste, por verificacao, por checagem, por prueba,
     por comprobacion, por verificacion",
);
static STALL: PhraseSet = PhraseSet::new(
    "stall*, stagnat*, without progress, no progress, estagna*, sem avanco, sem progresso, estanca*, sin avance*,
     sin progreso",
);
static DEADLINE: PhraseSet = PhraseSet::new(
    "stop by, stop at, until, by #, deadline, ate as, parar as, prazo, hasta las, a las, antes de las, antes das",
);
static QUOTA: PhraseSet = PhraseSet::new("quota, cota, cuota");
static RESERVE: PhraseSet =
    PhraseSet::new("reserv*, leave, keep, unused, left, spare, deix*, sobra*, livre*, dej*, libre*");
static MEMORY: PhraseSet = PhraseSet::new("mem, memory*, memoria, ram");
static DOLLARS: PhraseSet = PhraseSet::new("$, usd, dollar*, dolar*");

impl GoalCaps {
    /// Returns these caps, with each unset field taken from `fallback`.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            cycles: self.cycles.or(fallback.cycles),
            cycle_ms: self.cycle_ms.or(fallback.cycle_ms),
            total_ms: self.total_ms.or(fallback.total_ms),
            stop_by: self.stop_by.or(fallback.stop_by),
            tokens: self.tokens.or(fallback.tokens),
            usd: self.usd.or(fallback.usd),
            quota_reserve: self.quota_reserve.or(fallback.quota_reserve),
            memory: self.memory.or(fallback.memory),
            stall: self.stall.or(fallback.stall),
            check_ms: self.check_ms.or(fallback.check_ms),
        }
    }

    /// Returns only the caps that are set in `mask`, or with `is_set` false only the others.
    pub(crate) fn select(&self, mask: &Self, is_set: bool) -> Self {
        macro_rules! select_fields {
            ($($name:ident),+) => {
                Self { $($name: self.$name.clone().filter(|_| mask.$name.is_some() == is_set)),+ }
            };
        }
        select_fields!(cycles, cycle_ms, total_ms, stop_by, tokens, usd, quota_reserve, memory, stall, check_ms)
    }

    pub(crate) fn from_line(line: &str) -> Self {
        let mut caps = Self::default();
        caps.parse_line(line);
        caps
    }

    /// Stores the caps in `line` and returns the parts that are not caps.
    pub fn parse_line(&mut self, line: &str) -> Vec<String> {
        let tokens = tokenize_flat(line);
        let parts = tokens.split(is_part_separator);
        let mut is_cap = |part: &[Token]| {
            let segments = part.split(|token| token.is_word("(") || token.is_word(")"));
            segments.fold(false, |has_cap, segment| self.parse_segment(segment) | has_cap)
        };
        let is_blank = |part: &[Token]| part.iter().all(|token| token.kind == TokenKind::Punctuation);
        let is_placeholder =
            |part: &[Token]| get_source_text(line, part).contains("__") || part.len() == 1 && part[0].is_word("tokens");
        parts
            .filter(|part| !is_cap(part) && !is_blank(part) && !is_placeholder(part))
            .map(|part| get_source_text(line, part).to_owned())
            .collect()
    }

    fn parse_segment(&mut self, segment: &[Token]) -> bool {
        if let Some(time) = parse_time_of_day(segment).filter(|_| DEADLINE.occurs_in(segment)) {
            self.stop_by = Some(time);
            return true;
        }
        let before = self.clone();
        let mut index = 0;
        while index < segment.len() {
            index += Numeral::from_token(&segment[index])
                .and_then(|numeral| self.parse_number(numeral, segment, index))
                .unwrap_or(1);
        }
        *self != before
    }

    /// Stores `numeral`, the token at `index`, in the matching cap. Returns the token count if it starts a duration.
    fn parse_number(&mut self, numeral: Numeral, segment: &[Token], index: usize) -> Option<usize> {
        let next = segment.get(index + 1).map_or("", |token| token.word.as_str());
        let mentions = |word: &str| segment.iter().any(|token| token.word.starts_with(word));
        let count = Some(numeral.as_count() as u32).filter(|&count| count > 0);
        let counts_cycles = CYCLES.contains_word(next);
        let is_size =
            matches!(Unit::from_name(next), Some(Unit::Size { .. })) || next == "m" && MEMORY.occurs_in(segment);
        if numeral.value <= 0.0 {
            return None;
        } else if is_size {
            self.memory = parse_bytes(&format!("{}{next}", numeral.value));
        } else if mentions("token")
            && !counts_cycles
            && (next == "m" || parse_duration_prefix(&segment[index..]).is_none())
        {
            self.tokens =
                Some(parse_multiplier(next).map_or(numeral.as_count(), |multiplier| numeral.value * multiplier) as u64);
        } else if let Some((ms, token_count)) = parse_duration_prefix(&segment[index..]) {
            *self.select_time_cap(segment, index, token_count) = Some(ms);
            return Some(token_count);
        } else if next == "%" && QUOTA.occurs_in(segment) && numeral.value <= 100.0 {
            self.quota_reserve =
                Some(if RESERVE.occurs_in(segment) { numeral.value } else { 100.0 - numeral.value } / 100.0);
        } else if DOLLARS.occurs_in(segment) && !counts_cycles && !segment.iter().any(|token| token.is_word("r")) {
            self.usd = Some(numeral.as_count());
        } else if STALL.occurs_in(segment) {
            self.stall = count;
        } else if counts_cycles
            || next == "x"
            || CYCLES.occurs_in(&segment[..index]) && !PER_CYCLE.occurs_in(segment) && next.is_empty()
        {
            self.cycles = count;
        }
        None
    }

    fn select_time_cap(&mut self, segment: &[Token], index: usize, token_count: usize) -> &mut Option<u64> {
        static TOTAL: PhraseSet = PhraseSet::new("total, in total, in all, overall, no total, ao todo, en total");
        static TIMES: PhraseSet = PhraseSet::new("x, of, de, cycles of, ciclos de");
        let follows_multiplier = index >= 2
            && TIMES.contains_word(&segment[index - 1].word)
            && (CYCLES.occurs_in(&segment[..index]) || segment[index - 1].is_word("x"));
        let precedes_multiplier = segment.get(index + token_count).is_some_and(|token| token.is_word("x"));
        if PER_CHECK.occurs_in(segment) {
            &mut self.check_ms
        } else if TOTAL.match_prefix(&segment[index + token_count..]).is_none()
            && (follows_multiplier || precedes_multiplier || PER_CYCLE.occurs_in(segment))
        {
            &mut self.cycle_ms
        } else {
            &mut self.total_ms
        }
    }
}

pub(crate) fn is_part_separator(token: &Token) -> bool {
    matches!(token.word.as_str(), "·" | "•" | ";" | "," | "|")
}

/// Returns the byte range of each part of a caps line.
pub(crate) fn list_part_ranges(line: &str) -> Vec<Range<usize>> {
    let tokens = tokenize_flat(line);
    tokens.split(is_part_separator).filter_map(|part| Some(part.first()?.span.start..part.last()?.span.end)).collect()
}

fn parse_multiplier(word: &str) -> Option<f64> {
    match word {
        "k" | "mil" | "thousand" => Some(1e3),
        "m" | "mi" | "million" | "milhao" | "milhoes" | "millon" | "millones" => Some(1e6),
        _ => None,
    }
}

/// Parses `07:00`, `7h30`, `7h` or `7 am` into `HH:MM`.
fn parse_time_of_day(segment: &[Token]) -> Option<String> {
    let index = segment.iter().position(|token| token.kind == TokenKind::Number)?;
    let get_word = |offset: usize| segment.get(index + offset).map_or("", |token| token.word.as_str());
    let hour: u32 = get_word(0).parse().ok()?;
    let (minute, meridiem): (u32, _) = match get_word(1) {
        ":" => (get_word(2).parse().ok()?, get_word(3)),
        "h" | "" => (0, ""),
        "am" | "pm" => (0, get_word(1)),
        other => (other.strip_prefix('h')?.parse().ok()?, ""),
    };
    let hour = match meridiem {
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        _ => hour,
    };
    (hour < 24 && minute < 60).then(|| format!("{hour:02}:{minute:02}"))
}

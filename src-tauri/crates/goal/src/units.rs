//! Parses numbers, durations and sizes.

use serde::{Deserialize, Serialize};

use crate::tokenizer::{Token, TokenKind, tokenize_flat};

/// A parsed number. `1.200` is 1.2 or 1200 depending on the locale, so both values are stored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Numeral {
    pub value: f64,
    /// The value if the one separator marks thousands.
    pub grouped: Option<f64>,
}

impl Numeral {
    pub(crate) fn from_value(value: f64) -> Self {
        Self { value, grouped: None }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let Some(last_separator) = text.rfind(['.', ',']) else { return text.parse().ok().map(Self::from_value) };
        let groups: Vec<_> = text.trim_start_matches('-').split(['.', ',']).collect();
        let strip_separators = |part: &str| part.replace(['.', ','], "");
        let decimal =
            format!("{}.{}", strip_separators(&text[..last_separator]), &text[last_separator + 1..]).parse().ok()?;
        let has_thousands_groups = |groups: &[&str]| {
            groups[0].len() <= 3 && !groups[0].starts_with('0') && groups[1..].iter().all(|group| group.len() == 3)
        };
        let grouped = strip_separators(text).parse().ok().filter(|_| has_thousands_groups(&groups));
        match groups.len() {
            2 => Some(Self { value: decimal, grouped }),
            _ if !(text.contains('.') && text.contains(',')) => grouped.map(Self::from_value),
            count => has_thousands_groups(&groups[..count - 1]).then(|| Self::from_value(decimal)),
        }
    }

    pub(crate) fn from_token(token: &Token) -> Option<Self> {
        Self::parse(token.text).filter(|_| token.kind == TokenKind::Number)
    }

    /// Returns the value as a count, treating an ambiguous separator as a thousands separator.
    pub(crate) fn as_count(self) -> f64 {
        self.grouped.unwrap_or(self.value)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Unit {
    Time { ms: f64 },
    Size { bytes: f64 },
    Percent,
}

impl Unit {
    pub(crate) fn from_name(word: &str) -> Option<Self> {
        let build_time = |ms| Some(Self::Time { ms });
        let build_size = |power| Some(Self::Size { bytes: 1024_f64.powi(power) });
        match word {
            "%" | "percent" => Some(Self::Percent),
            "ns" => build_time(1e-6),
            "us" | "µs" | "μs" => build_time(1e-3),
            "ms" | "milliseconds" | "milissegundos" | "milisegundos" => build_time(1.0),
            "s" | "sec" | "secs" | "seg" | "second" | "seconds" | "segundo" | "segundos" => build_time(1e3),
            "min" | "mins" | "minute" | "minutes" | "minuto" | "minutos" => build_time(6e4),
            "h" | "hr" | "hrs" | "hour" | "hours" | "hora" | "horas" => build_time(3.6e6),
            "day" | "days" | "dia" | "dias" => build_time(8.64e7),
            "b" | "byte" | "bytes" => build_size(0),
            "kb" | "kib" => build_size(1),
            "mb" | "mib" => build_size(2),
            "g" | "gb" | "gib" => build_size(3),
            "tb" | "tib" => build_size(4),
            _ => None,
        }
    }

    /// Returns the size of this unit in milliseconds, bytes or percent.
    pub(crate) fn get_scale(self) -> f64 {
        match self {
            Self::Time { ms } => ms,
            Self::Size { bytes } => bytes,
            Self::Percent => 1.0,
        }
    }

    pub(crate) fn has_same_dimension(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

/// Parses `90s`, `1h30m` or `2 horas` at the start of `tokens`. Returns the milliseconds and the token count.
pub(crate) fn parse_duration_prefix(tokens: &[Token]) -> Option<(u64, usize)> {
    let mut total_ms = 0.0;
    let mut token_count = 0;
    let mut previous_unit_ms = f64::INFINITY;
    while let Some(numeral) = tokens.get(token_count).and_then(Numeral::from_token) {
        let Some(unit) = tokens.get(token_count + 1) else { break };
        // In `1h30m` everything after the first number is one word.
        let (name, tail) =
            unit.word.split_at(unit.word.find(|character: char| character.is_ascii_digit()).unwrap_or(unit.word.len()));
        let ms = match (name, Unit::from_name(name)) {
            ("m", _) => 6e4,
            ("d", _) => 8.64e7,
            (_, Some(Unit::Time { ms })) if ms < previous_unit_ms => ms,
            _ => break,
        };
        let rest = match tail.parse::<f64>() {
            Ok(subunit_count) => subunit_count * ms / 60.0,
            Err(_) if tail.is_empty() => 0.0,
            Err(_) => parse_duration(tail)? as f64,
        };
        total_ms = total_ms + numeral.value * ms + rest;
        token_count += 2;
        previous_unit_ms = ms;
    }
    (total_ms >= 1.0).then_some((total_ms as u64, token_count))
}

/// Parses `90s`, `20m`, `1.5 h` or `1h30m` into milliseconds. The default unit is seconds.
pub fn parse_duration(text: &str) -> Option<u64> {
    match tokenize_flat(text).as_slice() {
        _ if text.len() > 64 => None,
        [number] => Numeral::from_token(number).map(|seconds| (seconds.value * 1e3) as u64).filter(|&ms| ms > 0),
        tokens => {
            parse_duration_prefix(tokens).filter(|&(_, token_count)| token_count == tokens.len()).map(|(ms, _)| ms)
        }
    }
}

/// Parses `2G`, `512 MB` or `1.5GiB` into bytes, in powers of 1024. The default unit is bytes.
pub fn parse_bytes(text: &str) -> Option<u64> {
    let (number, unit) = match tokenize_flat(text).as_slice() {
        [number] => (Numeral::from_token(number)?, "b".to_owned()),
        [number, unit] => (Numeral::from_token(number)?, format!("{}b", unit.word.trim_end_matches('b'))),
        _ => return None,
    };
    let Unit::Size { bytes } = Unit::from_name(&unit)? else { return None };
    Some((number.value * bytes) as u64).filter(|&bytes| bytes > 0)
}

//! Formats quantities. The units are in `locales/*/number.ftl`, which the window also uses, and both are tested on
//! `tests/number-formats.txt`.

use crate::{Lang, msg};

/// Smaller numbers are not grouped, since they may be ids, ports or years.
const MIN_GROUPED_NUMBER: u64 = 10_000;

/// Formats `number` with the thousands separator of `lang`. Every quantity in a message is formatted so.
pub fn format_integer(number: u64, lang: Lang) -> String {
    if number < MIN_GROUPED_NUMBER {
        return number.to_string();
    }
    let separator = if lang == Lang::En { ',' } else { '.' };
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(separator);
        }
        text.push(digit);
    }
    text
}

/// Replaces the decimal point of `number` with the decimal separator of `lang`.
pub fn format_decimal(number: impl std::fmt::Display, lang: Lang) -> String {
    number.to_string().replace('.', if lang == Lang::En { "." } else { "," })
}

/// Abbreviates a `number` of at least [`MIN_GROUPED_NUMBER`] to one decimal place, as in `102.8k`.
pub fn format_compact_number(number: u64, lang: Lang) -> String {
    // From 999.95, a value would round to 1000 of the smaller unit.
    let (key, unit_size) = match number {
        ..MIN_GROUPED_NUMBER => return number.to_string(),
        MIN_GROUPED_NUMBER..999_950 => ("number-thousands", 1e3),
        999_950..999_950_000 => ("number-millions", 1e6),
        _ => ("number-billions", 1e9),
    };
    msg!(key, amount = (number as f64 * 10.0 / unit_size).round() / 10.0).render(lang)
}

/// Formats `usd` to the cent. A positive amount is never displayed as zero.
pub fn format_usd(usd: f64, lang: Lang) -> String {
    let cents = (usd * 100.0).round() as u64;
    if usd > 0.0 && cents == 0 {
        return format!("< {}", format_usd(0.01, lang));
    }
    let amount = format_integer(cents / 100, lang) + &format_decimal(format_args!(".{:02}", cents % 100), lang);
    msg!("number-usd", amount = amount).render(lang)
}

/// Rounds a half up. `{:.0}` would round it to even.
pub fn format_percentage(ratio: f64) -> String {
    format!("{}%", (ratio * 100.0).round())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_examples_are_formatted_in_every_language() {
        let examples = include_str!("../tests/number-formats.txt").lines().filter(|line| !line.starts_with('#'));
        for example in examples {
            let columns: Vec<&str> = example.split('|').map(str::trim).collect();
            let value: f64 = columns[1].parse().unwrap();
            let format_value = |lang| match columns[0] {
                "argument" => msg!("common-verbatim", text = value).render(lang),
                "compact" => format_compact_number(value as u64, lang),
                "percentage" => format_percentage(value),
                "usd" => format_usd(value, lang),
                name => panic!("unknown format {name}"),
            };
            assert_eq!(Lang::ALL.map(format_value), columns[2..], "{example}");
        }
    }

    #[test]
    fn ids_and_line_numbers_are_not_grouped() {
        assert!(msg!("alert-hint-gate", id = 10_001).render(Lang::En).contains("`longrun approve 10001`"));
        let survivor = msg!("mutation-survivor", path = "a.c", line = 12_345, change = "x");
        assert_eq!(survivor.render(Lang::En), "a.c:12345: x");
    }
}

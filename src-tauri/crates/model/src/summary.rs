//! Formats a run's totals and the lines that Longrun appends to its notes.

use jiff::tz::TimeZone;
use longrun_text::{Lang, Message, collapse_whitespace, format_compact_number, format_percentage, format_usd, msg};
use serde::{Deserialize, Serialize};

use crate::gate::Gate;
use crate::status::{RunTotals, StateRecord};
use crate::time::{format_duration, format_local_time};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReportFigure {
    pub label: Message,
    pub value: String,
}

/// Returns the headline figures. Those that the agent never reported are omitted, and not shown as zero.
pub fn list_figures(totals: &RunTotals, lang: Lang) -> Vec<ReportFigure> {
    let usage = &totals.usage;
    let has_usage = usage.get_total_tokens() > 0;
    let passing = (totals.runnable_count > 0).then(|| format!("{}/{}", totals.passing_count, totals.runnable_count));
    let figures = [
        (msg!("report-cycles"), Some(totals.cycles.to_string())),
        (msg!("report-checks-passing"), passing),
        (msg!("report-working"), Some(format_duration(totals.working_ms))),
        (msg!("report-checking"), Some(format_duration(totals.checking_ms))),
        (msg!("report-waiting"), Some(format_duration(totals.waiting_ms))),
        (msg!("report-tokens"), has_usage.then(|| format_compact_number(usage.get_total_tokens(), lang))),
        (msg!("report-cache-ratio"), usage.get_cache_ratio().map(format_percentage)),
        (msg!("report-compactions"), has_usage.then(|| usage.compactions.to_string())),
        (msg!("report-cost"), format_cost(totals, lang)),
    ];
    figures.into_iter().filter_map(|(label, value)| Some(ReportFigure { label, value: value? })).collect()
}

/// Formats the cost with its API equivalent and its unpriced tokens. Returns `None` if there is neither cost nor such tokens.
pub fn format_cost(totals: &RunTotals, lang: Lang) -> Option<String> {
    let amount = (totals.usd > 0.0).then(|| match format_usd(totals.usd, lang) {
        usd if totals.subscription_usd <= 0.0 => usd,
        usd if totals.subscription_usd >= totals.usd => msg!("costs-equivalent", usd = usd).render(lang),
        usd => msg!("costs-partly-equivalent", usd = usd, equivalent = format_usd(totals.subscription_usd, lang))
            .render(lang),
    });
    let unpriced = (totals.unpriced_tokens > 0).then(|| {
        msg!("costs-unpriced-tokens", tokens = format_compact_number(totals.unpriced_tokens, lang)).render(lang)
    });
    amount.into_iter().chain(unpriced).reduce(|amount, unpriced| format!("{amount} + {unpriced}"))
}

/// Formats the state and the headline figures as a line of `progress.md`.
pub fn format_headline(record: &StateRecord, totals: &RunTotals, lang: Lang) -> String {
    let mut parts = vec![format!("**{}**", record.state.describe().render(lang))];
    parts.extend(record.reason.iter().map(|reason| collapse_whitespace(&reason.render(lang))));
    let figures = list_figures(totals, lang).into_iter();
    parts.extend(figures.map(|figure| format!("{}: {}", figure.label.render(lang), figure.value)));
    format!("- {}\n", parts.join(" · "))
}

pub fn format_note_line(time: i64, time_zone: &TimeZone, text: &str) -> String {
    format!("- {} · {}\n", format_local_time(time, time_zone), collapse_whitespace(text))
}

/// Formats an answered gate as a line of `decisions.md`.
pub fn format_decision_line(gate: &Gate, lang: Lang, time_zone: &TimeZone) -> Option<String> {
    Some(format_note_line(gate.answer.as_ref()?.time, time_zone, &gate.format_decision(lang)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_states_its_api_equivalent_and_its_unpriced_tokens() {
        for (usd, subscription_usd, unpriced_tokens, expected) in [
            (0.0, 0.0, 0, None),
            (1.5, 0.0, 0, Some("US$ 1.50")),
            (1.5, 1.5, 0, Some("US$ 1.50 (API equivalent)")),
            (1.5, 0.5, 0, Some("US$ 1.50 (US$ 0.50 of it API equivalent)")),
            (0.0, 0.0, 900, Some("900 unpriced tokens")),
            (1.5, 0.0, 900, Some("US$ 1.50 + 900 unpriced tokens")),
        ] {
            let totals = RunTotals { usd, subscription_usd, unpriced_tokens, ..RunTotals::default() };
            assert_eq!(format_cost(&totals, Lang::En).as_deref(), expected);
        }
    }

    #[test]
    fn tokens_that_were_never_reported_are_not_shown_as_zero() {
        let figures = list_figures(&RunTotals::default(), Lang::En);
        let keys: Vec<_> = figures.into_iter().map(|figure| figure.label.key).collect();
        assert_eq!(keys, ["report-cycles", "report-working", "report-checking", "report-waiting"]);
    }
}

//! [`ModelPrice`]: the rates of one model, in the format of the bundled table and of the user's overrides.

use jiff::civil::Date;
use longrun_model::Usage;
use serde::Deserialize;

const TOKENS_PER_RATE: f64 = 1e6;
const DAY_MS: i64 = longrun_model::time::DAY_MS as i64;

/// Rates are US dollars per million tokens.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelPrice {
    pub(crate) input: f64,
    pub(crate) output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    cache_write_1h: Option<f64>,
    /// The input token count above which all tokens of a call have the rates of `long_context`.
    long_context_above: Option<u64>,
    long_context: Option<Box<Self>>,
    /// The rates of Anthropic's fast mode, or of OpenAI's priority tier.
    fast: Option<Box<Self>>,
    /// The first UTC day of these rates. An earlier call has those of `previous`.
    #[serde(rename = "since", default, deserialize_with = "deserialize_day_start")]
    since_ms: Option<i64>,
    previous: Option<Box<Self>>,
    #[serde(default)]
    pub(crate) aliases: Vec<String>,
}

/// What determines the rates of a call, apart from its model and its token counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CallTerms {
    /// Unix milliseconds, or 0 if the time is unknown, which selects the latest rates.
    pub time: i64,
    /// The part of `Usage::cache_write` that is cached for one hour.
    pub cache_write_1h: u64,
    pub is_fast: bool,
    /// Whether the usage is a sum over an unknown number of calls, so that it implies no context size.
    pub is_aggregate: bool,
}

fn deserialize_day_start<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<i64>, D::Error> {
    let since_epoch = Date::deserialize(deserializer)?.duration_since(Date::constant(1970, 1, 1));
    Ok(Some(since_epoch.as_hours() / 24 * DAY_MS))
}

impl ModelPrice {
    pub(crate) fn get_cache_read_rate(&self) -> f64 {
        self.cache_read.unwrap_or(self.input)
    }

    pub(crate) fn get_cache_write_rate(&self) -> f64 {
        self.cache_write.unwrap_or(self.input)
    }

    /// Returns the rates that applied at `time`, which is 0 for the latest.
    pub(crate) fn select_period(&self, time: i64) -> &Self {
        match (&self.previous, self.since_ms) {
            (Some(previous), Some(since_ms)) if time != 0 && time < since_ms => previous.select_period(time),
            _ => self,
        }
    }

    pub(crate) fn compute_usd(&self, usage: &Usage, terms: CallTerms) -> f64 {
        let rates = self.select_period(terms.time);
        let rates = rates.fast.as_deref().filter(|_| terms.is_fast).unwrap_or(rates);
        // For several calls, the mean input is compared with the threshold.
        let is_long = |threshold: u64| {
            !terms.is_aggregate && usage.get_total_input() > threshold.saturating_mul(usage.model_calls.max(1))
        };
        let rates =
            rates.long_context.as_deref().filter(|_| rates.long_context_above.is_some_and(is_long)).unwrap_or(rates);
        let cache_write_1h = terms.cache_write_1h.min(usage.cache_write);
        let items = [
            (usage.input, rates.input),
            (usage.cache_read, rates.get_cache_read_rate()),
            (usage.cache_write - cache_write_1h, rates.get_cache_write_rate()),
            (cache_write_1h, rates.cache_write_1h.unwrap_or(rates.get_cache_write_rate())),
            (usage.output, rates.output),
        ];
        items.iter().map(|(token_count, rate)| *token_count as f64 * rate).sum::<f64>() / TOKENS_PER_RATE
    }

    /// Lists this price and all of its nested prices.
    pub(crate) fn list_variants(&self) -> Vec<&Self> {
        let nested = [&self.long_context, &self.fast, &self.previous].into_iter().flatten();
        std::iter::once(self).chain(nested.flat_map(|price| price.list_variants())).collect()
    }

    pub(crate) fn has_negative_rate(&self) -> bool {
        let rates = [Some(self.input), Some(self.output), self.cache_read, self.cache_write, self.cache_write_1h];
        rates.into_iter().flatten().any(|rate| rate < 0.0)
    }

    /// Returns the names of two fields that require each other, if only one of them is present.
    pub(crate) fn find_unpaired_fields(&self) -> Option<(&'static str, &'static str)> {
        if self.long_context.is_some() != self.long_context_above.is_some() {
            Some(("long_context", "long_context_above"))
        } else {
            (self.previous.is_some() != self.since_ms.is_some()).then_some(("previous", "since"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRICE: &str = r#"{
        "input": 2, "output": 10, "cache_read": 0.5, "cache_write": 3, "cache_write_1h": 4,
        "long_context_above": 1000000, "long_context": {"input": 20, "output": 100},
        "fast": {"input": 6, "output": 30},
        "since": "1970-01-03", "previous": {"input": 1, "output": 1}
    }"#;

    fn compute_usd([model_calls, input, cache_read, cache_write, output]: [u64; 5], terms: CallTerms) -> f64 {
        let usage = Usage { model_calls, input, cache_read, cache_write, output, compactions: 0 };
        serde_json::from_str::<ModelPrice>(PRICE).unwrap().compute_usd(&usage, terms)
    }

    #[test]
    fn each_kind_of_token_has_its_own_rate() {
        let counts = [1, 250_000, 500_000, 250_000, 100_000];
        assert_eq!(compute_usd(counts, CallTerms::default()), 0.5 + 0.25 + 0.75 + 1.0);
        assert_eq!(compute_usd(counts, CallTerms { cache_write_1h: 125_000, ..CallTerms::default() }), 2.625);
        assert_eq!(compute_usd(counts, CallTerms { cache_write_1h: u64::MAX, ..CallTerms::default() }), 2.75);
        // The fast rates have no cache rates, so all input has their input rate.
        assert_eq!(compute_usd(counts, CallTerms { is_fast: true, ..CallTerms::default() }), 6.0 + 3.0);
    }

    #[test]
    fn the_long_context_rates_apply_to_a_whole_call_and_not_to_a_sum_of_short_calls() {
        assert_eq!(compute_usd([1, 1_000_000, 500_000, 0, 1_000_000], CallTerms::default()), 130.0);
        assert_eq!(compute_usd([2, 1_000_000, 500_000, 0, 1_000_000], CallTerms::default()), 12.25);
        let aggregate = CallTerms { is_aggregate: true, ..CallTerms::default() };
        assert_eq!(compute_usd([1, 1_000_000, 500_000, 0, 1_000_000], aggregate), 12.25);
    }

    #[test]
    fn a_call_has_the_rates_of_its_day() {
        let compute_at = |time| compute_usd([1, 1_000_000, 0, 0, 0], CallTerms { time, ..CallTerms::default() });
        assert_eq!([2 * DAY_MS - 1, 2 * DAY_MS, 0].map(compute_at), [1.0, 2.0, 2.0]);
    }
}

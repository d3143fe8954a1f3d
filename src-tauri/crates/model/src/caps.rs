//! [`Caps`]: the limits on what a run may spend. Reaching one is never success.

use jiff::ZonedDateTime;
use longrun_text::{Arg, Message, msg};
use serde::{Deserialize, Serialize};

use crate::options::{Options, OptionsError};
use crate::status::{Cap, RunTotals};
use crate::time::{HOUR_MS, MINUTE_MS, find_next_occurrence, format_duration};

/// The effective caps, after flags, `loop.env`, `goal.md` and the defaults.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Caps {
    pub cycles: u32,
    pub cycle_ms: u64,
    pub total_ms: u64,
    pub stop_at: Option<i64>,
    pub tokens: u64,
    pub usd: f64,
    /// Whether the user set `usd`. The default does not count the API equivalent of a subscription.
    #[serde(default)]
    pub is_usd_explicit: bool,
    /// The fraction of the subscription's quota to leave unused.
    pub quota_reserve: f64,
    /// Bytes, over the whole process tree of a cycle or a check.
    pub memory: u64,
    /// Consecutive cycles without progress.
    pub stall: u32,
    pub check_ms: u64,
}

impl Default for Caps {
    fn default() -> Self {
        Self {
            cycles: 30,
            cycle_ms: 30 * MINUTE_MS,
            total_ms: 10 * HOUR_MS,
            stop_at: None,
            tokens: 500_000_000,
            usd: 250.0,
            is_usd_explicit: false,
            quota_reserve: 0.0,
            memory: 8 << 30,
            stall: 3,
            check_ms: 20 * MINUTE_MS,
        }
    }
}

impl Caps {
    /// Returns the defaults of a queue, which needs more cycles than one goal, and shorter ones.
    pub fn for_queue() -> Self {
        Self { cycles: 100, cycle_ms: 15 * MINUTE_MS, ..Self::default() }
    }

    /// Takes each cap from `options`, or else from `defaults`. `stop_by` resolves to its first occurrence after `now`.
    pub fn resolve(options: &Options, defaults: Self, now: &ZonedDateTime) -> Result<Self, OptionsError> {
        Ok(Self {
            cycles: options.max_cycles.unwrap_or(defaults.cycles),
            cycle_ms: options.cycle_ms.unwrap_or(defaults.cycle_ms),
            total_ms: options.total_ms.unwrap_or(defaults.total_ms),
            stop_at: options.parse_stop_by()?.and_then(|time| find_next_occurrence(time, now)),
            tokens: options.max_tokens.unwrap_or(defaults.tokens),
            usd: options.max_usd.unwrap_or(defaults.usd),
            is_usd_explicit: options.max_usd.is_some(),
            quota_reserve: options.quota_reserve.unwrap_or(defaults.quota_reserve),
            memory: options.max_memory.unwrap_or(defaults.memory),
            stall: options.stall.unwrap_or(defaults.stall).max(1),
            check_ms: options.check_ms.unwrap_or(defaults.check_ms),
        })
    }

    /// Returns the dollars that count against [`Self::usd`].
    pub fn get_counted_usd(&self, totals: &RunTotals) -> f64 {
        if self.is_usd_explicit { totals.usd } else { totals.usd - totals.subscription_usd }
    }

    /// Returns the cap that ends a turn at once. `quota_used` is the fraction that the agent last reported.
    pub fn find_reached_in_turn(&self, totals: &RunTotals, quota_used: Option<f64>, now: i64) -> Option<Cap> {
        let caps = [
            (Cap::Tokens, totals.usage.get_total_tokens() >= self.tokens),
            (Cap::Money, self.get_counted_usd(totals) >= self.usd),
            (Cap::Quota, quota_used.is_some_and(|used| self.is_in_quota_reserve(used))),
            (Cap::StopBy, self.is_past_deadline(now)),
            (Cap::Time, totals.get_active_ms() >= self.total_ms),
        ];
        caps.into_iter().find_map(|(cap, is_reached)| is_reached.then_some(cap))
    }

    /// Returns the cap that forbids another cycle.
    pub fn find_reached(&self, totals: &RunTotals, quota_used: Option<f64>, now: i64) -> Option<Cap> {
        self.find_reached_in_turn(totals, quota_used, now).or((totals.cycles >= self.cycles).then_some(Cap::Cycles))
    }

    pub fn is_in_quota_reserve(&self, used_fraction: f64) -> bool {
        self.quota_reserve > 0.0 && used_fraction + self.quota_reserve >= 1.0
    }

    pub fn is_past_deadline(&self, now: i64) -> bool {
        self.stop_at.is_some_and(|deadline| now >= deadline)
    }

    pub fn is_stalled(&self, stall_half_cycle_count: u32) -> bool {
        stall_half_cycle_count / 2 >= self.stall
    }

    /// Returns the options that add `cap` again to what was spent, or that remove a cap which is not an amount.
    pub fn compute_raise(&self, cap: Cap, totals: &RunTotals) -> Options {
        let mut raise = Options::default();
        match cap {
            Cap::Cycles => raise.max_cycles = Some(totals.cycles.saturating_add(self.cycles)),
            Cap::Time => raise.total_ms = Some(totals.get_active_ms().saturating_add(self.total_ms)),
            Cap::Tokens => raise.max_tokens = Some(totals.usage.get_total_tokens().saturating_add(self.tokens)),
            Cap::Money => raise.max_usd = Some(totals.usd + self.usd),
            Cap::StopBy => raise.stop_by = Some(String::new()),
            Cap::Quota => raise.quota_reserve = Some(0.0),
        }
        raise
    }

    /// Describes `raise`, which [`Self::compute_raise`] returned, as a question with the current and the raised value.
    pub fn describe_raise(&self, raise: &Options) -> Message {
        let round_to_cents = |usd: f64| (usd * 100.0).round() / 100.0;
        let (unit, current, raised): (_, Arg, Arg) = match *raise {
            Options { max_cycles: Some(cycles), .. } => ("cycles", self.cycles.into(), cycles.into()),
            Options { total_ms: Some(total_ms), .. } => {
                ("time", format_duration(self.total_ms).into(), format_duration(total_ms).into())
            }
            Options { max_tokens: Some(tokens), .. } => ("tokens", self.tokens.into(), tokens.into()),
            Options { max_usd: Some(usd), .. } => ("usd", self.usd.into(), round_to_cents(usd).into()),
            _ => return msg!("run-offer-lift"),
        };
        msg!("run-offer-as-much-again", unit = unit, current = current, raised = raised)
    }

    pub fn describe(&self, cap: Cap) -> Message {
        match cap {
            Cap::Cycles => msg!("run-cap-cycles", cycles = self.cycles),
            Cap::Time if self.total_ms.is_multiple_of(HOUR_MS) => {
                msg!("run-cap-hours", hours = self.total_ms / HOUR_MS)
            }
            Cap::Time => msg!("run-cap-time", minutes = self.total_ms.div_ceil(MINUTE_MS)),
            Cap::StopBy => msg!("run-cap-stop-by"),
            Cap::Tokens => msg!("run-cap-tokens", tokens = self.tokens),
            Cap::Money => msg!("run-cap-money", usd = self.usd),
            Cap::Quota => msg!("run-cap-quota", percent = (self.quota_reserve * 100.0).round()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_by_resolves_to_its_next_occurrence() {
        let now: ZonedDateTime = "2027-03-01T22:00:00[UTC]".parse().unwrap();
        let count_hours = |text: &str| {
            let options = Options { stop_by: Some(text.to_owned()), ..Options::default() };
            let deadline = Caps::resolve(&options, Caps::default(), &now).ok()?.stop_at?;
            Some((deadline - now.timestamp().as_millisecond()) / 3_600_000)
        };
        assert_eq!(["07:00", "7:00", "23:00", "soon"].map(count_hours), [Some(9), Some(9), Some(1), None]);
    }

    #[test]
    fn a_subscription_counts_only_against_a_dollar_cap_that_the_user_set() {
        let now: ZonedDateTime = "2027-03-01T22:00:00[UTC]".parse().unwrap();
        let find_cap = |max_usd, billed_usd, subscription_usd| {
            let mut totals = RunTotals::default();
            totals.add_usd(billed_usd, false);
            totals.add_usd(subscription_usd, true);
            let caps = Caps::resolve(&Options { max_usd, ..Options::default() }, Caps::default(), &now).unwrap();
            caps.find_reached(&totals, None, 0)
        };
        assert_eq!([find_cap(None, 0.0, 9000.0), find_cap(None, 249.0, 9000.0)], [None; 2]);
        assert_eq!([find_cap(None, 250.0, 9000.0), find_cap(Some(250.0), 0.0, 250.0)], [Some(Cap::Money); 2]);
    }

    #[test]
    fn the_offer_to_raise_a_cap_states_both_values() {
        let caps = Caps::default();
        let mut totals = RunTotals { cycles: 30, working_ms: 10 * HOUR_MS, usd: 250.123, ..RunTotals::default() };
        totals.usage.input = 500_000_000;
        for (cap, expected) in [
            (Cap::Cycles, "Raise the cap from 30 to 60 cycles and continue?"),
            (Cap::Time, "Raise the cap from 10 h to 20 h and continue?"),
            (Cap::Tokens, "Raise the cap from 500,000,000 to 1,000,000,000 tokens and continue?"),
            (Cap::Money, "Raise the cap from US$ 250 to US$ 500.12 and continue?"),
            (Cap::StopBy, "Remove this cap and continue?"),
        ] {
            assert_eq!(caps.describe_raise(&caps.compute_raise(cap, &totals)).to_string(), expected);
        }
        let stored_offer = Message::new("run-offer-as-much-again");
        assert_eq!(stored_offer.to_string(), "Raise the cap by the same amount and continue?");
    }

    #[test]
    fn the_quota_cap_needs_a_reserve_and_a_report() {
        let find_cap = |quota_reserve, used| {
            Caps { quota_reserve, ..Caps::default() }.find_reached(&RunTotals::default(), used, 0)
        };
        assert_eq!(find_cap(0.2, Some(0.85)), Some(Cap::Quota));
        assert_eq!([find_cap(0.2, Some(0.7)), find_cap(0.2, None), find_cap(0.0, Some(1.0))], [None; 3]);
    }
}

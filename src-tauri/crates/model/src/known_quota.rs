//! [`KnownQuota`]: the last report of one quota of an agent, which outlives the run that received it.

use jiff::tz::TimeZone;
use longrun_text::{Message, msg};
use serde::{Deserialize, Serialize};

use crate::agent::AgentId;
use crate::quota::Quota;
use crate::time::{DAY_MS, HOUR_MS, MINUTE_MS, add_duration, format_local_time};

/// A quota that has reset is dropped at this age, because the user may have signed out.
const MAX_AGE_MS: u64 = 14 * DAY_MS;
/// The ids of the quotas that apply to every model. The length of the window identifies them.
const GENERAL_IDS: [&str; 6] =
    ["five_hour", "seven_day", "subscription", "codex/primary", "codex/secondary", KnownQuota::LIMIT_ID];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct KnownQuota {
    pub agent: AgentId,
    pub quota: Quota,
    pub reported_at: i64,
}

impl KnownQuota {
    /// The id of a usage limit that came with a reset time and with no exhausted quota.
    pub const LIMIT_ID: &str = "limit";

    pub fn has_reset(&self, now: i64) -> bool {
        self.quota.resets_at.is_some_and(|time| time <= now)
    }

    /// Removes the entries that later reports or age have made obsolete, and sorts the rest by agent and window.
    pub fn select_current(mut entries: Vec<Self>, now: i64) -> Vec<Self> {
        let reports: Vec<_> = entries.iter().map(|entry| (entry.agent, entry.reported_at)).collect();
        entries.retain(|entry| {
            let has_later_report = reports
                .iter()
                .any(|&(agent, time)| agent == entry.agent && time > add_duration(entry.reported_at, MINUTE_MS));
            let is_old = now > add_duration(entry.reported_at, MAX_AGE_MS);
            match entry.quota.resets_at {
                Some(time) if time > now => entry.quota.id != Self::LIMIT_ID || !has_later_report,
                _ => !has_later_report && !is_old,
            }
        });
        entries.sort_by_key(|entry| (entry.agent, entry.quota.window_ms, entry.quota.id.clone()));
        entries
    }

    /// Returns when `agent` can work again: the last reset among its quotas with at most `reserve` left, or else the
    /// reset of its shortest window. That time may have passed.
    pub fn find_reset_time(entries: &[Self], agent: AgentId, reserve: f64, now: i64) -> Option<i64> {
        let quotas = || entries.iter().filter(|entry| entry.agent == agent).map(|entry| &entry.quota);
        let exhausted_quotas = quotas().filter(|quota| quota.used_fraction + reserve >= 1.0);
        let blocking_reset = exhausted_quotas.filter_map(|quota| quota.resets_at).filter(|&time| time > now).max();
        let get_length = |quota: &Quota| quota.window_ms.unwrap_or(u64::MAX);
        let shortest = quotas().filter(|quota| quota.resets_at.is_some()).min_by(|left, right| {
            get_length(left).cmp(&get_length(right)).then(right.used_fraction.total_cmp(&left.used_fraction))
        });
        blocking_reset.or(shortest.and_then(|quota| quota.resets_at))
    }

    /// Names the agent and the window, as in `Codex, 5 hours`.
    pub fn describe_name(&self) -> Message {
        let agent = self.agent.get_display_name();
        let name = match self.quota.window_ms {
            Some(ms) if ms >= DAY_MS => msg!("quota-name-days", agent = agent, count = (ms + DAY_MS / 2) / DAY_MS),
            Some(ms) => msg!("quota-name-hours", agent = agent, count = ms.div_ceil(HOUR_MS)),
            None => Message::verbatim(agent),
        };
        let is_general = GENERAL_IDS.contains(&self.quota.id.as_str());
        if is_general { name } else { msg!("quota-name-with-id", name = name, id = &self.quota.id) }
    }

    /// States the used share and the reset time. After the reset, the share is unknown.
    pub fn describe_use(&self, now: i64, time_zone: &TimeZone) -> Message {
        let percent = (self.quota.used_fraction * 100.0).round();
        match self.quota.resets_at.map(|time| format_local_time(time, time_zone)) {
            Some(time) if self.has_reset(now) => msg!("quota-has-reset", time = time),
            Some(time) => msg!("quota-used-until", percent = percent, time = time),
            None => msg!("quota-used", percent = percent),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: i64 = 1000 * HOUR_MS as i64;

    /// Times are in hours from `NOW`.
    fn create_entry(id: &str, used_fraction: f64, reset_hour: i64, report_hour: i64) -> KnownQuota {
        let window_ms = Some(if id.starts_with("five") { 5 * HOUR_MS } else { 7 * DAY_MS });
        let to_time = |hour: i64| NOW + hour * HOUR_MS as i64;
        let quota = Quota { id: id.to_owned(), used_fraction, resets_at: Some(to_time(reset_hour)), window_ms };
        KnownQuota { agent: AgentId::Claude, quota, reported_at: to_time(report_hour) }
    }

    #[test]
    fn the_reset_is_that_of_an_exhausted_quota_or_of_the_shortest_window() {
        for (short_window, weekly_fraction, reserve, expected_hour) in
            [((0.6, 2), 0.9, 0.0, 2), ((1.0, 2), 1.0, 0.0, 72), ((0.1, 2), 0.9, 0.2, 72), ((1.0, -1), 0.9, 0.0, -1)]
        {
            let entries = [
                create_entry("seven_day", weekly_fraction, 72, -2),
                create_entry("five_hour", short_window.0, short_window.1, -2),
            ];
            let time = KnownQuota::find_reset_time(&entries, AgentId::Claude, reserve, NOW);
            assert_eq!(time, Some(NOW + expected_hour * HOUR_MS as i64));
            assert_eq!(KnownQuota::find_reset_time(&entries, AgentId::Codex, reserve, NOW), None);
        }
    }

    #[test]
    fn obsolete_entries_are_dropped() {
        let current = vec![create_entry("five_hour", 1.0, -1, -2), create_entry("seven_day", 0.5, 9, -30)];
        let obsolete = vec![create_entry("five_other", 1.0, -20, -24), create_entry("limit", 1.0, 5, -3)];
        assert_eq!(KnownQuota::select_current([obsolete, current.clone()].concat(), NOW), current);
        assert_eq!(KnownQuota::select_current(vec![create_entry("five_hour", 1.0, -399, -400)], NOW), []);
    }

    #[test]
    fn a_quota_that_has_reset_states_no_share() {
        let describe =
            |entry: KnownQuota| format!("{}: {}", entry.describe_name(), entry.describe_use(NOW, &TimeZone::UTC));
        assert_eq!(
            describe(create_entry("five_hour", 0.954, 1, 0)),
            "Claude Code, 5 hours: 95% used, resets 1970-02-11 17:00"
        );
        assert_eq!(
            describe(create_entry("seven_day_opus", 1.0, -1, -2)),
            "Claude Code, 7 days (seven_day_opus): was reset 1970-02-11 15:00"
        );
    }
}

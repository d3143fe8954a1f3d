//! [`Quota`]: one usage window of a subscription, as an agent reports it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct Quota {
    /// Unique for one agent: `five_hour` or `seven_day` for Claude Code, `codex/primary` for Codex.
    pub id: String,
    /// From 0 to 1. It exceeds 1 during paid extra usage.
    pub used_fraction: f64,
    /// In Unix milliseconds.
    pub resets_at: Option<i64>,
    /// The length of the window, if it is known.
    pub window_ms: Option<u64>,
}

impl Quota {
    /// Returns the quota with the highest `used_fraction`. A tie goes to the later `resets_at`.
    pub fn find_most_used(quotas: &[Self]) -> Option<&Self> {
        quotas.iter().max_by(|left, right| {
            left.used_fraction.total_cmp(&right.used_fraction).then(left.resets_at.cmp(&right.resets_at))
        })
    }

    /// Returns the exhausted quota that resets last, which is the one to wait for.
    pub fn find_exhausted(quotas: &[Self]) -> Option<&Self> {
        quotas.iter().filter(|quota| quota.used_fraction >= 1.0).max_by_key(|quota| quota.resets_at)
    }

    /// Adds `updates` to `quotas`, replacing each entry that has the same `id`.
    pub fn merge_reports(quotas: &mut Vec<Self>, updates: Vec<Self>) {
        quotas.retain(|quota| updates.iter().all(|update| update.id != quota.id));
        quotas.extend(updates);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_quota(id: &str, used_fraction: f64) -> Quota {
        Quota { id: id.to_owned(), used_fraction, resets_at: None, window_ms: None }
    }

    #[test]
    fn the_exhausted_quota_with_the_latest_reset_decides() {
        let quotas = [("hours", 1.2, 1), ("week", 1.0, 2), ("month", 0.99, 3)]
            .map(|(id, used_fraction, time)| Quota { resets_at: Some(time), ..create_quota(id, used_fraction) });
        assert_eq!(Quota::find_exhausted(&quotas), Some(&quotas[1]));
        assert_eq!(Quota::find_exhausted(&quotas[2..]), None);
    }

    #[test]
    fn a_report_replaces_only_the_quota_with_its_id() {
        let mut quotas = vec![create_quota("main", 0.95)];
        Quota::merge_reports(&mut quotas, vec![create_quota("other", 0.01)]);
        assert_eq!(Quota::find_most_used(&quotas), Some(&create_quota("main", 0.95)));
        Quota::merge_reports(&mut quotas, vec![create_quota("main", 0.0)]);
        assert_eq!(Quota::find_most_used(&quotas), Some(&create_quota("other", 0.01)));
    }
}

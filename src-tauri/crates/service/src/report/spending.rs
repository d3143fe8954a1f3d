//! [`ReportSpending`]: the run's time by kind, and its time and cost by cycle, formatted for bar charts and tables.

use longrun_model::summary::format_cost;
use longrun_model::time::format_duration;
use longrun_model::{Cycle, RunTotals};
use longrun_text::{Lang, Message, format_compact_number, format_percentage, format_usd, msg};
use serde::{Deserialize, Serialize};

/// A longer run's cycles are merged into groups of equal length, so that the chart has at most this many rows.
const MAX_GROUP_COUNT: usize = 12;
/// A smaller remainder of the cost rounds to zero cents.
const MIN_REMAINDER_USD: f64 = 0.005;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct ReportSpending {
    /// The sum of `time_shares`. It excludes the time during which the run had no process.
    pub total_time: String,
    /// Only the kinds that took any time.
    pub time_shares: Vec<TimeShare>,
    /// Without the baseline.
    pub cycle_groups: Vec<CycleGroup>,
    /// What the costs of `cycle_groups` omit or assume.
    pub notes: Vec<Message>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum TimeKind {
    Agent,
    Checks,
    Review,
    Proof,
    User,
    UsageLimit,
    Outage,
    OtherWait,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct TimeShare {
    pub kind: TimeKind,
    pub label: Message,
    pub duration: String,
    pub percentage: String,
    /// The fraction of the total time.
    pub ratio: f64,
}

/// One cycle, or several consecutive ones. Each ratio is relative to the group with the largest time or cost.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, specta::Type)]
pub struct CycleGroup {
    /// As in `7` or `1–5`.
    pub numbers: String,
    pub agent_time: String,
    pub check_time: String,
    pub agent_ratio: f64,
    pub check_ratio: f64,
    /// Empty if the agent reported none.
    pub tokens: String,
    /// Empty if the agent reported neither tokens nor a cost. Unpriced tokens are named as such.
    pub cost: String,
    pub cost_ratio: f64,
}

impl TimeKind {
    fn get_label(self) -> Message {
        match self {
            Self::Agent => msg!("report-time-agent"),
            Self::Checks => msg!("report-time-checks"),
            Self::Review => msg!("report-time-review"),
            Self::Proof => msg!("report-time-proof"),
            Self::User => msg!("report-time-user"),
            Self::UsageLimit => msg!("report-time-usage-limit"),
            Self::Outage => msg!("report-time-outage"),
            Self::OtherWait => msg!("report-time-other-wait"),
        }
    }
}

/// `cycles` starts with the baseline, in which no agent ran.
pub(super) fn describe_spending(totals: &RunTotals, cycles: &[Cycle], lang: Lang) -> ReportSpending {
    let agent_cycles = cycles.get(1..).unwrap_or_default();
    let durations = list_durations_by_kind(totals);
    let total_ms = durations.iter().map(|(_, duration_ms)| duration_ms).sum();
    let describe_share = |(kind, duration_ms): (TimeKind, u64)| {
        let ratio = compute_ratio(duration_ms as f64, total_ms as f64);
        let percentage = if ratio < 0.005 { "< 1%".to_owned() } else { format_percentage(ratio) };
        TimeShare { kind, label: kind.get_label(), duration: format_duration(duration_ms), percentage, ratio }
    };
    ReportSpending {
        total_time: format_duration(total_ms),
        time_shares: durations.into_iter().filter(|&(_, duration_ms)| duration_ms > 0).map(describe_share).collect(),
        cycle_groups: group_cycles(agent_cycles, lang),
        notes: list_cost_notes(totals, agent_cycles, lang),
    }
}

fn list_durations_by_kind(totals: &RunTotals) -> [(TimeKind, u64); 8] {
    let parts = totals.time_breakdown;
    let attributed_wait_ms = parts.user_wait_ms + parts.usage_limit_ms + parts.outage_ms;
    [
        (TimeKind::Agent, totals.working_ms.saturating_sub(parts.review_ms)),
        (TimeKind::Checks, totals.checking_ms.saturating_sub(parts.proof_ms)),
        (TimeKind::Review, parts.review_ms),
        (TimeKind::Proof, parts.proof_ms),
        (TimeKind::User, parts.user_wait_ms),
        (TimeKind::UsageLimit, parts.usage_limit_ms),
        (TimeKind::Outage, parts.outage_ms),
        (TimeKind::OtherWait, totals.waiting_ms.saturating_sub(attributed_wait_ms)),
    ]
}

fn group_cycles(cycles: &[Cycle], lang: Lang) -> Vec<CycleGroup> {
    let group_length = cycles.len().div_ceil(MAX_GROUP_COUNT).max(1);
    let groups: Vec<_> = cycles.chunks(group_length).map(|group| (format_numbers(group), sum_cycles(group))).collect();
    let max_ms = groups.iter().map(|(_, totals)| totals.get_active_ms()).max().unwrap_or(0) as f64;
    let max_usd = groups.iter().map(|(_, totals)| totals.usd).fold(0.0, f64::max);
    let describe_group = |(numbers, totals): (String, RunTotals)| {
        let token_count = totals.usage.get_total_tokens();
        CycleGroup {
            numbers,
            agent_time: format_duration(totals.working_ms),
            check_time: format_duration(totals.checking_ms),
            agent_ratio: compute_ratio(totals.working_ms as f64, max_ms),
            check_ratio: compute_ratio(totals.checking_ms as f64, max_ms),
            tokens: if token_count > 0 { format_compact_number(token_count, lang) } else { String::new() },
            cost: format_cost(&totals, lang).unwrap_or_default(),
            cost_ratio: compute_ratio(totals.usd, max_usd),
        }
    };
    groups.into_iter().map(describe_group).collect()
}

fn format_numbers(cycles: &[Cycle]) -> String {
    match cycles {
        [first, .., last] => format!("{}–{}", first.number, last.number),
        _ => cycles.iter().map(|cycle| cycle.number.to_string()).collect(),
    }
}

/// A cycle does not record whether its model had a price, so its tokens count as unpriced if it has no cost.
fn sum_cycles(cycles: &[Cycle]) -> RunTotals {
    let mut totals = RunTotals::default();
    for cycle in cycles {
        totals.working_ms += cycle.working_ms;
        totals.checking_ms += cycle.checking_ms;
        totals.usage += cycle.usage;
        totals.usd += cycle.usd;
        if cycle.usd <= 0.0 {
            totals.unpriced_tokens += cycle.usage.get_total_tokens();
        }
    }
    totals
}

fn list_cost_notes(totals: &RunTotals, cycles: &[Cycle], lang: Lang) -> Vec<Message> {
    let remainder_usd = totals.usd - sum_cycles(cycles).usd;
    let notes = [
        (remainder_usd >= MIN_REMAINDER_USD).then(|| msg!("report-cost-other", usd = format_usd(remainder_usd, lang))),
        (totals.unpriced_tokens > 0)
            .then(|| msg!("report-cost-unpriced", tokens = format_compact_number(totals.unpriced_tokens, lang))),
        (totals.subscription_usd > 0.0).then(|| msg!("report-cost-subscription")),
    ];
    notes.into_iter().flatten().collect()
}

fn compute_ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use longrun_model::{TimeBreakdown, Usage};

    use super::*;

    /// Returns a baseline, and one cycle of 3 s and 1,000 tokens for each of `costs`.
    fn create_cycles(costs: &[f64]) -> Vec<Cycle> {
        let create_cycle = |(&usd, number)| Cycle {
            number,
            usd,
            usage: Usage { input: 1000, ..Usage::default() },
            working_ms: 2000,
            checking_ms: 1000,
            ..Cycle::default()
        };
        std::iter::once(Cycle::default()).chain(costs.iter().zip(1..).map(create_cycle)).collect()
    }

    fn list_shares(totals: &RunTotals) -> Vec<String> {
        let shares = describe_spending(totals, &[], Lang::En).time_shares;
        shares.iter().map(|share| format!("{:?} {} {}", share.kind, share.duration, share.percentage)).collect()
    }

    #[test]
    fn each_millisecond_belongs_to_one_kind() {
        let mut totals =
            RunTotals { working_ms: 50_000, checking_ms: 20_000, waiting_ms: 30_000, ..RunTotals::default() };
        assert_eq!(list_shares(&totals), ["Agent 50 s 50%", "Checks 20 s 20%", "OtherWait 30 s 30%"]);

        totals.time_breakdown = TimeBreakdown {
            review_ms: 10_000,
            proof_ms: 5_000,
            user_wait_ms: 20_000,
            usage_limit_ms: 9_900,
            outage_ms: 100,
        };
        let expected_shares = [
            "Agent 40 s 40%",
            "Checks 15 s 15%",
            "Review 10 s 10%",
            "Proof 5 s 5%",
            "User 20 s 20%",
            "UsageLimit 10 s 10%",
            "Outage < 1 s < 1%",
        ];
        assert_eq!(list_shares(&totals), expected_shares);
        assert!(list_shares(&RunTotals::default()).is_empty());
    }

    #[test]
    fn unpriced_tokens_are_never_a_cost_of_zero() {
        let totals = RunTotals { usd: 2.5, unpriced_tokens: 1000, ..RunTotals::default() };
        let spending = describe_spending(&totals, &create_cycles(&[1.5, 0.0, 0.75]), Lang::En);
        let costs: Vec<_> = spending.cycle_groups.iter().map(|group| (&*group.cost, group.cost_ratio)).collect();
        assert_eq!(costs, [("US$ 1.50", 1.0), ("1000 unpriced tokens", 0.0), ("US$ 0.75", 0.5)]);
        let expected_notes =
            [msg!("report-cost-other", usd = "US$ 0.25"), msg!("report-cost-unpriced", tokens = "1000")];
        assert_eq!(spending.notes, expected_notes);
    }

    #[test]
    fn a_long_run_is_grouped_without_losing_a_cycle() {
        let groups = describe_spending(&RunTotals::default(), &create_cycles(&[1.0; 25]), Lang::En).cycle_groups;
        let rows: Vec<_> = groups.iter().map(|group| (&*group.numbers, &*group.agent_time, &*group.cost)).collect();
        assert_eq!(rows.len(), 9);
        assert_eq!([rows[0], rows[8]], [("1–3", "6 s", "US$ 3.00"), ("25", "2 s", "US$ 1.00")]);
        assert_eq!(groups[0].agent_ratio + groups[0].check_ratio, 1.0);
    }
}

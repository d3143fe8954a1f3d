//! Shares a queue's caps among the runs of its issues. This module performs no I/O.
//!
//! Cycles are reserved before a run starts, so their cap is exact. Tokens, money and time are summed while the runs
//! work, and each run also gets what is left as its own cap, which holds if the coordinator dies.

use longrun_model::{Caps, OnDone, Options, RunTotals};

/// Returns the number of cycles after which an issue needs the user, so that it cannot use up those of the queue.
pub(super) fn get_issue_cycle_limit() -> u32 {
    Caps::default().cycles
}

pub(super) fn sum_totals<'a>(parts: impl IntoIterator<Item = &'a RunTotals>) -> RunTotals {
    parts.into_iter().fold(RunTotals::default(), |sum, part| RunTotals {
        cycles: sum.cycles + part.cycles,
        usage: sum.usage + part.usage,
        usd: sum.usd + part.usd,
        subscription_usd: sum.subscription_usd + part.subscription_usd,
        unpriced_tokens: sum.unpriced_tokens + part.unpriced_tokens,
        working_ms: sum.working_ms + part.working_ms,
        checking_ms: sum.checking_ms + part.checking_ms,
        ..sum
    })
}

/// Divides `cycle_count` among at most `run_count` runs. Each share is at least 1.
pub(super) fn divide_cycles(cycle_count: u32, run_count: u32) -> Vec<u32> {
    let shares = (0..run_count).map(|index| cycle_count / run_count + u32::from(index < cycle_count % run_count));
    shares.take_while(|&share| share > 0).collect()
}

/// Returns the options of an issue's run, which has spent `issue_totals` and may use `cycle_share` more cycles.
pub(super) fn build_issue_options(
    queue_options: &Options,
    caps: &Caps,
    queue_totals: &RunTotals,
    issue_totals: &RunTotals,
    cycle_share: u32,
) -> Options {
    let cycle_limit = get_issue_cycle_limit();
    let remaining_tokens = caps.tokens.saturating_sub(queue_totals.usage.get_total_tokens());
    let remaining_ms = caps.total_ms.saturating_sub(queue_totals.get_active_ms());
    Options {
        max_cycles: Some(issue_totals.cycles + cycle_share.min(cycle_limit - issue_totals.cycles % cycle_limit)),
        max_tokens: Some(issue_totals.usage.get_total_tokens().saturating_add(remaining_tokens)),
        // Setting it would make a subscription's API equivalent count, as it does for a cap that the user has set.
        max_usd: caps.is_usd_explicit.then_some(issue_totals.usd + (caps.usd - queue_totals.usd)),
        total_ms: Some(issue_totals.get_active_ms().saturating_add(remaining_ms)),
        on_done: Some(OnDone::PullRequest),
        in_place: Some(false),
        parallel: None,
        start_at: None,
        host: None,
        adopt: None,
        ..queue_options.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycle_shares_never_exceed_the_cycles_that_are_left() {
        assert_eq!(divide_cycles(10, 4), [3, 3, 2, 2]);
        assert_eq!(divide_cycles(2, 4), [1, 1]);
        assert_eq!([divide_cycles(0, 4), divide_cycles(5, 0)], [[0; 0]; 2]);
    }

    #[test]
    fn a_resumed_run_gets_what_it_spent_plus_what_the_queue_has_left() {
        let caps = Caps { usd: 10.0, is_usd_explicit: true, total_ms: 1000, ..Caps::default() };
        let issue_totals = RunTotals { cycles: 28, usd: 1.0, working_ms: 100, ..RunTotals::default() };
        let queue_totals =
            sum_totals([&issue_totals, &RunTotals { usd: 6.0, checking_ms: 500, ..RunTotals::default() }]);
        let options = build_issue_options(&Options::default(), &caps, &queue_totals, &issue_totals, 20);
        assert_eq!((options.max_cycles, options.max_usd, options.total_ms), (Some(30), Some(4.0), Some(500)));
    }
}

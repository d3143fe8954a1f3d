//! Infers the usage of calls that have no record, such as those of the judge of Claude Code's `/goal`.
//!
//! On exit Claude Code writes a running total of the session, its sub-agents and any history inherited by a fork. The
//! excess of that total over the recorded calls is added. If calls are known to be missing and no total covers them,
//! the measurement is marked as a lower bound.

use longrun_model::Usage;

use super::entries::{Entry, EntryKind};
use super::log_summary::{LogSummary, RunningTotal};
use crate::log::Purpose;

/// Compares the recorded usage of a session and its sub-agents with its last running total.
#[derive(Default)]
pub struct UsageReconciler {
    log: usize,
    records_every_call: bool,
    total: Option<RunningTotal>,
    covered: ObservedUsage,
    uncovered: ObservedUsage,
    inherited: Usage,
    /// The time of the last inherited entry, and the index of the session that produced it.
    base: Option<(i64, usize)>,
    /// The time of the first entry that is not inherited.
    first_event_time: Option<i64>,
}

#[derive(Default)]
struct ObservedUsage {
    usage: Usage,
    /// The number of compactions and judgements, each of which is one model call.
    auxiliary_event_count: u64,
    logged_auxiliary_call_count: u64,
}

impl ObservedUsage {
    fn count_unlogged_calls(&self) -> u64 {
        self.auxiliary_event_count.saturating_sub(self.logged_auxiliary_call_count)
    }
}

impl UsageReconciler {
    pub fn new(log: &LogSummary) -> Self {
        Self {
            log: log.log_index,
            total: log.running_totals.last().copied(),
            records_every_call: log.metadata.records_every_call,
            ..Self::default()
        }
    }

    pub fn count_entry(&mut self, entry: &Entry) {
        let is_covered = self.total.is_some_and(|total| {
            if entry.log as usize == self.log {
                entry.line < total.line
            } else {
                total.resume_time.is_none_or(|resume_time| entry.time < resume_time)
            }
        });
        let observed = if is_covered { &mut self.covered } else { &mut self.uncovered };
        observed.usage += entry.to_usage();
        observed.auxiliary_event_count += u64::from(matches!(entry.kind, EntryKind::Compaction | EntryKind::Judgement));
        observed.logged_auxiliary_call_count += u64::from(entry.kind == EntryKind::Call(Purpose::Auxiliary));
        self.first_event_time =
            Some(self.first_event_time.map_or(entry.time, |first_event_time| first_event_time.min(entry.time)));
    }

    pub fn count_inherited_entry(&mut self, entry: &Entry, owner: Option<usize>) {
        self.inherited += entry.to_usage();
        self.base = self.base.max(owner.map(|owner| (entry.time, owner)));
    }

    pub fn get_base_session(&self) -> Option<usize> {
        self.base.map(|(_, base)| base)
    }

    /// Returns the usage to add, and whether usage is still missing. `base_totals` are the running totals of the
    /// session that this one was forked from.
    pub fn compute_unlogged_usage(&self, base_totals: &[RunningTotal]) -> (Usage, bool) {
        let has_uncovered_unlogged_calls = !self.records_every_call && self.uncovered.count_unlogged_calls() > 0;
        let Some(total) = self.total else { return (Usage::default(), has_uncovered_unlogged_calls) };
        let unlogged_call_count = self.covered.count_unlogged_calls();
        let Some(total_at_fork) = self.find_total_at_fork(base_totals) else {
            let has_unexplained_tokens =
                total.usage.saturating_sub(self.covered.usage + self.inherited).get_total_tokens() > 0;
            return (
                Usage::default(),
                has_uncovered_unlogged_calls || unlogged_call_count > 0 || has_unexplained_tokens,
            );
        };
        let excess = total.usage.saturating_sub(self.covered.usage + total_at_fork);
        if excess.get_total_tokens() == 0 {
            return (Usage::default(), has_uncovered_unlogged_calls || unlogged_call_count > 0);
        }
        // An excess implies at least one call, even if no event identifies it.
        (
            Usage { model_calls: unlogged_call_count.max(1), ..excess },
            has_uncovered_unlogged_calls || unlogged_call_count == 0,
        )
    }

    /// Returns the running total that a fork started from, which can include calls that its log does not contain.
    fn find_total_at_fork(&self, base_totals: &[RunningTotal]) -> Option<Usage> {
        if self.inherited.get_total_tokens() == 0 {
            return Some(Usage::default());
        }
        let base_total = base_totals
            .iter()
            .rfind(|total| self.first_event_time.is_none_or(|first_event_time| total.time <= first_event_time))?;
        (self.inherited.saturating_sub(base_total.usage).get_total_tokens() == 0).then_some(base_total.usage)
    }
}

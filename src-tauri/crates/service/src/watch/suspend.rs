//! Records when the machine was suspended, so that suspended time does not count toward the idle timeout.

use longrun_host::AwakeClock;
use longrun_host::get_unix_time_ms;
use longrun_store::Ledger;
use longrun_text::Result;

use super::time::{DAY_MS, MINUTE_MS};

const IDLE_TIMEOUT_MS: i64 = 30 * MINUTE_MS;
const MIN_SUSPEND_MS: i64 = 10_000;
const RETENTION_MS: i64 = 30 * DAY_MS;

/// `(start, end)` of each suspension within `RETENTION_MS`, oldest first.
#[derive(Debug, Default)]
pub(super) struct SuspendIntervals(Vec<(i64, i64)>);

impl SuspendIntervals {
    pub fn load(ledger: &Ledger) -> Result<Self> {
        ledger.list_suspend_intervals().map(Self)
    }

    /// Returns the time at which `IDLE_TIMEOUT_MS` of unsuspended time had passed since `last_activity_at`, unless
    /// that is later than `now`.
    pub fn compute_idle_since(&self, last_activity_at: i64, now: i64) -> Option<i64> {
        let mut deadline = last_activity_at + IDLE_TIMEOUT_MS;
        for &(start, end) in &self.0 {
            if start < deadline {
                deadline += (end - start.max(last_activity_at)).max(0);
            }
        }
        (deadline <= now).then_some(deadline)
    }

    /// Ignores an interval that overlaps the last one, because every watching process reports the same suspension.
    fn add_interval(&mut self, start: i64, end: i64) {
        self.0.retain(|(_, earlier_end)| *earlier_end > end - RETENTION_MS);
        if self.0.last().is_none_or(|(_, last_end)| *last_end < start + MIN_SUSPEND_MS / 2) {
            self.0.push((start, end));
        }
    }
}

/// Detects a suspension as wall-clock time that [`AwakeClock`] did not count.
pub(super) struct SuspendDetector {
    sampled_at: i64,
    awake_clock: AwakeClock,
}

impl SuspendDetector {
    pub fn new() -> Self {
        Self { sampled_at: get_unix_time_ms(), awake_clock: AwakeClock::start() }
    }

    /// Stores the suspension since the previous call, if it lasted at least `MIN_SUSPEND_MS`.
    pub fn record_suspension(&mut self, ledger: &Ledger) -> Result<()> {
        let previous = std::mem::replace(self, Self::new());
        let suspended_at = previous.sampled_at + previous.awake_clock.elapsed_ms() as i64;
        if self.sampled_at - suspended_at < MIN_SUSPEND_MS {
            return Ok(());
        }
        ledger.with_transaction(|| {
            let mut intervals = SuspendIntervals::load(ledger)?;
            intervals.add_interval(suspended_at, self.sampled_at);
            ledger.set_suspend_intervals(&intervals.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All arguments and the result are in minutes.
    fn compute_idle_minute(suspensions: &[(i64, i64)], last_activity: i64, now: i64) -> Option<i64> {
        let mut intervals = SuspendIntervals::default();
        suspensions.iter().for_each(|(start, end)| intervals.add_interval(start * MINUTE_MS, end * MINUTE_MS));
        intervals.compute_idle_since(last_activity * MINUTE_MS, now * MINUTE_MS).map(|since| since / MINUTE_MS)
    }

    #[test]
    fn suspended_time_does_not_count_toward_the_idle_timeout() {
        assert_eq!(compute_idle_minute(&[], 100, 129), None);
        assert_eq!(compute_idle_minute(&[(0, 90), (200, 300)], 100, 400), Some(130));
        assert_eq!(compute_idle_minute(&[(110, 600)], 100, 619), None);
        assert_eq!(compute_idle_minute(&[(110, 600), (110, 600), (610, 700)], 100, 800), Some(710));
    }

    #[test]
    fn records_a_wall_clock_jump_as_a_suspension() {
        let directory = tempfile::tempdir().unwrap();
        let ledger = Ledger::open(&directory.path().join("ledger")).unwrap();
        let sampled_at = get_unix_time_ms() - 8 * 60 * MINUTE_MS;
        SuspendDetector { sampled_at, awake_clock: AwakeClock::start() }.record_suspension(&ledger).unwrap();
        assert_eq!(SuspendIntervals::load(&ledger).unwrap().compute_idle_since(sampled_at, get_unix_time_ms()), None);
    }
}

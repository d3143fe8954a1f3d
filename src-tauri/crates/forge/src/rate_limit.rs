//! Reads each service's rate limit from a response, and paces writes.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use longrun_http::{MAX_RETRY_DELAY, Response};

/// GitHub documents this delay for a secondary limit that names none.
const DEFAULT_RETRY_DELAY: Duration = Duration::from_secs(60);
const MIN_RETRY_DELAY: Duration = Duration::from_secs(1);
/// The headers with the remaining budget and its reset time, and the milliseconds in a unit of that time.
const BUDGET_HEADERS: [(&str, &str, i64); 4] = [
    ("x-ratelimit-remaining", "x-ratelimit-reset", 1000),
    ("x-ratelimit-requests-remaining", "x-ratelimit-requests-reset", 1),
    ("x-ratelimit-endpoint-requests-remaining", "x-ratelimit-endpoint-requests-reset", 1),
    ("x-ratelimit-complexity-remaining", "x-ratelimit-complexity-reset", 1),
];
/// GitHub's secondary limits on requests that create content: the window, and the requests in it.
const WRITE_LIMITS: [(Duration, usize); 2] = [(Duration::from_mins(1), 80), (Duration::from_hours(1), 500)];

/// Returns whether the server refused the request because of a rate limit, so that it had no effect.
pub(crate) fn is_rate_limited(response: &Response) -> bool {
    match response.status {
        429 => true,
        403 => {
            let message = response.parse_json()["message"].as_str().unwrap_or_default().to_lowercase();
            response.get_header("retry-after").is_some()
                || response.get_header("x-ratelimit-remaining") == Some("0")
                || message.contains("rate limit")
        }
        400 => response.parse_json()["errors"][0]["extensions"]["code"] == "RATELIMITED",
        _ => false,
    }
}

/// Returns how long to send nothing after `response`. A successful response can also exhaust the budget.
pub(crate) fn find_retry_delay(response: &Response, server_time: Timestamp) -> Option<Duration> {
    let find_reset_delay = |&(remaining_header, reset_header, unit_ms): &(&str, &str, i64)| {
        response.get_header(remaining_header).filter(|remaining| *remaining == "0")?;
        let reset_ms = response.get_header(reset_header)?.parse::<i64>().ok()?.checked_mul(unit_ms)?;
        let delay_ms = reset_ms.saturating_sub(server_time.as_millisecond());
        Some(Duration::from_millis(delay_ms.try_into().unwrap_or(0)))
    };
    let is_limited = is_rate_limited(response);
    let requested_delay = (is_limited || response.status == 503).then(|| response.get_retry_delay()).flatten();
    let delay = requested_delay.or_else(|| BUDGET_HEADERS.iter().filter_map(find_reset_delay).max());
    Some(delay.or(is_limited.then_some(DEFAULT_RETRY_DELAY))?.clamp(MIN_RETRY_DELAY, MAX_RETRY_DELAY))
}

/// The times of the latest writes, newest first.
#[derive(Default)]
pub(crate) struct WriteHistory(VecDeque<Instant>);

impl WriteHistory {
    /// Records a write at `now`, or returns the delay after which [`WRITE_LIMITS`] allow one.
    pub(crate) fn reserve_write(&mut self, now: Instant) -> Option<Duration> {
        let find_delay = |&(window, max_count): &(Duration, usize)| {
            window.checked_sub(now.duration_since(*self.0.get(max_count - 1)?)).filter(|delay| !delay.is_zero())
        };
        let delay = WRITE_LIMITS.iter().filter_map(find_delay).max();
        if delay.is_none() {
            self.0.push_front(now);
            self.0.truncate(WRITE_LIMITS[1].1);
        }
        delay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_stay_within_the_limits_for_a_minute_and_an_hour() {
        let start = Instant::now();
        let mut history = WriteHistory::default();
        let mut count_writes = |minute| {
            let now = start + Duration::from_mins(minute);
            (0..100).filter(|_| history.reserve_write(now).is_none()).count()
        };
        assert_eq!([0, 0, 1, 2, 3, 4, 5, 6, 59, 60].map(&mut count_writes), [80, 0, 80, 80, 80, 80, 80, 20, 0, 80]);
    }
}

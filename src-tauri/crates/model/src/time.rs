//! Durations in milliseconds, and the formatting of times.

use jiff::ZonedDateTime;
use jiff::civil::Time;
use jiff::tz::TimeZone;

pub const SECOND_MS: u64 = 1000;
pub const MINUTE_MS: u64 = 60 * SECOND_MS;
pub const HOUR_MS: u64 = 60 * MINUTE_MS;
pub const DAY_MS: u64 = 24 * HOUR_MS;
/// Added to a reset time that a provider states, for clock skew.
pub const RESET_MARGIN_MS: u64 = 2 * SECOND_MS;
pub(crate) const LOCAL_TIME_FORMAT: &str = "%Y-%m-%d %H:%M";

/// Formats Unix milliseconds as a local time, to the minute.
pub fn format_local_time(time: i64, time_zone: &TimeZone) -> String {
    to_zoned_time(time, time_zone).strftime(LOCAL_TIME_FORMAT).to_string()
}

/// Formats a duration with at most two units, as in `1 h 2 min`.
pub fn format_duration(duration_ms: u64) -> String {
    match duration_ms.saturating_add(500) / 1000 {
        0 if duration_ms > 0 => "< 1 s".to_owned(),
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 if seconds % 60 == 0 => format!("{} min", seconds / 60),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds if seconds / 60 % 60 == 0 => format!("{} h", seconds / 3600),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// Converts Unix milliseconds. A time outside the calendar's range becomes the epoch.
pub fn to_zoned_time(time: i64, time_zone: &TimeZone) -> ZonedDateTime {
    jiff::Timestamp::from_millisecond(time).unwrap_or_default().to_zoned_datetime(time_zone.clone())
}

/// Parses a time of day such as `07:00`, or `7:00`, which ISO 8601 does not allow.
pub(crate) fn parse_time_of_day(text: &str) -> Option<Time> {
    Time::strptime("%H:%M", text).or_else(|_| text.parse()).ok()
}

/// Returns the first `time` after `now`, or `None` at the end of the calendar's range.
pub(crate) fn find_next_occurrence(time: Time, now: &ZonedDateTime) -> Option<i64> {
    let today = now.with().time(time).build().ok()?;
    let next = if today > *now { today } else { now.tomorrow().ok()?.with().time(time).build().ok()? };
    Some(next.timestamp().as_millisecond())
}

/// Adds a duration to a time. A duration that the user typed may be near `u64::MAX`.
pub fn add_duration(time: i64, duration_ms: u64) -> i64 {
    time.saturating_add_unsigned(duration_ms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_formatted_at_every_magnitude() {
        assert_eq!([0, 20, 59_600, 3_725_000].map(format_duration), ["0 s", "< 1 s", "1 min", "1 h 2 min"]);
    }
}

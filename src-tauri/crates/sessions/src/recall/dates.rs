//! Parses the date filters of a search. A date without an offset is in the system time zone.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use longrun_text::Result;

use crate::SessionError;

/// Returns the half-open range, in Unix milliseconds, of a month, a day, an instant or a duration before `now_ms`
/// (`7d`).
pub fn parse_time_range(text: &str, now_ms: i64) -> Result<(i64, i64)> {
    parse_trimmed(text.trim(), now_ms)
        .map_err(|source| SessionError::InvalidDate { text: text.to_owned(), source }.into())
}

fn parse_trimmed(text: &str, now_ms: i64) -> std::result::Result<(i64, i64), jiff::Error> {
    let to_range = |time: Timestamp| (time.as_millisecond(), time.as_millisecond() + 1);
    if let Ok(time) = text.parse() {
        return Ok(to_range(time));
    }
    let zone = TimeZone::system();
    if let Ok(duration) = text.parse::<Span>() {
        return Ok(to_range(
            Timestamp::from_millisecond(now_ms)?.to_zoned_datetime(zone).checked_sub(duration.abs())?.timestamp(),
        ));
    }
    let (first_day, length) = match text.len() {
        7 => (format!("{text}-01").parse::<Date>()?, Span::new().months(1)),
        ..=10 => (text.parse()?, Span::new().days(1)),
        _ => return Ok(to_range(text.parse::<DateTime>()?.to_zoned_datetime(zone)?.timestamp())),
    };
    let start = first_day.to_zoned_datetime(zone)?;
    Ok((start.timestamp().as_millisecond(), start.checked_add(length)?.timestamp().as_millisecond()))
}

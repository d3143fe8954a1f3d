//! [`StartTime`]: the value of the option `start_at`, and its resolution to an instant.

use jiff::civil::{DateTime, Time};
use jiff::{Timestamp, ZonedDateTime};
use longrun_text::{ErrorKind, Message, UserError, msg};

use crate::agent::AgentId;
use crate::time::{LOCAL_TIME_FORMAT, MINUTE_MS, add_duration, find_next_occurrence, parse_time_of_day, to_zoned_time};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StartTime {
    Now,
    /// When the agent's quota resets.
    Reset,
    TimeOfDay(Time),
    Local(DateTime),
    /// The form in which a started run stores its start time, so that it applies only once.
    Instant(Timestamp),
    DelayMs(u64),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StartTimeError {
    #[error("start_at is `reset`, and no reset time of {agent} is known")]
    ResetUnknown { agent: AgentId },
    #[error("start_at {time} is in the past or out of range")]
    OutOfRange { time: String },
}

impl UserError for StartTimeError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }

    fn message(&self) -> Message {
        match self {
            Self::ResetUnknown { agent } => msg!("schedule-reset-unknown", agent = agent.get_display_name()),
            Self::OutOfRange { time } => msg!("schedule-out-of-range", time = time),
        }
    }
}

impl StartTime {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let has_unit = text.ends_with(|character: char| character.is_alphabetic());
        // `Time` also parses a date and time, and `DateTime` an instant, so the most specific form is tried first.
        match text.to_lowercase().as_str() {
            "" | "now" => Some(Self::Now),
            "reset" => Some(Self::Reset),
            _ => (text.parse().ok().map(Self::Instant))
                .or_else(|| text.parse().ok().map(Self::Local))
                .or_else(|| parse_time_of_day(text).map(Self::TimeOfDay))
                .or_else(|| longrun_goal::parse_duration(text).filter(|_| has_unit).map(Self::DelayMs)),
        }
    }

    /// Returns the start in Unix milliseconds, or `None` if there is nothing to wait for. `reset_at` is the next reset
    /// of the quota of `agent`, which may have passed.
    pub fn resolve(
        self,
        now: &ZonedDateTime,
        agent: AgentId,
        reset_at: Option<i64>,
    ) -> Result<Option<i64>, StartTimeError> {
        let now_ms = now.timestamp().as_millisecond();
        let time = match self {
            Self::Now => now_ms,
            Self::Reset => reset_at.ok_or(StartTimeError::ResetUnknown { agent })?,
            Self::Instant(instant) => instant.as_millisecond(),
            Self::TimeOfDay(time) => {
                // `23:00` typed at 23:00:20 means now, and not tomorrow.
                let earliest = to_zoned_time(now_ms - MINUTE_MS as i64, now.time_zone());
                find_next_occurrence(time, &earliest).unwrap_or(now_ms)
            }
            Self::Local(time) => {
                let zoned = now.with().date(time.date()).time(time.time()).build().ok();
                let time_ms = zoned.map(|zoned| zoned.timestamp().as_millisecond());
                time_ms
                    .filter(|&time_ms| add_duration(time_ms, MINUTE_MS) > now_ms)
                    .ok_or_else(|| StartTimeError::OutOfRange { time: time.strftime(LOCAL_TIME_FORMAT).to_string() })?
            }
            Self::DelayMs(delay_ms) => Some(add_duration(now_ms, delay_ms))
                .filter(|&time| Timestamp::from_millisecond(time).is_ok())
                .ok_or_else(|| StartTimeError::OutOfRange { time: format!("+{delay_ms} ms") })?,
        };
        Ok(Some(time).filter(|&time| time > now_ms))
    }

    /// Returns the text that parses to the result of [`Self::resolve`] at any later time.
    pub fn format_resolved(time: Option<i64>) -> Option<String> {
        Some(Timestamp::from_millisecond(time?).ok()?.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the delay from 2027-03-01 22:00:20 in UTC-3.
    fn resolve_to_seconds(text: &str, reset_seconds: Option<i64>) -> Result<Option<i64>, StartTimeError> {
        let now: ZonedDateTime = "2027-03-01T22:00:20-03:00[-03:00]".parse().unwrap();
        let now_ms = now.timestamp().as_millisecond();
        let reset_at = reset_seconds.map(|seconds| now_ms + seconds * 1000);
        let time = StartTime::parse(text).expect(text).resolve(&now, AgentId::Codex, reset_at)?;
        Ok(time.map(|time| (time - now_ms) / 1000))
    }

    #[test]
    fn each_form_resolves_to_its_next_instant() {
        let cases = [
            ("23:00", Some(3580)),
            (" 7:00 ", Some(9 * 3600 - 20)),
            ("22:00:25", Some(5)),
            ("22:00", None),
            ("21:59", Some(24 * 3600 - 80)),
            ("2027-03-03 22:00", Some(48 * 3600 - 20)),
            ("2027-03-02T02:00:20Z", Some(3600)),
            ("2020-01-01T00:00:00Z", None),
            ("90m", Some(5400)),
            ("now", None),
            ("", None),
            ("Reset", Some(60)),
        ];
        for (text, expected_seconds) in cases {
            assert_eq!(resolve_to_seconds(text, Some(60)), Ok(expected_seconds), "{text}");
        }
        assert_eq!(resolve_to_seconds("reset", Some(-60)), Ok(None));
    }

    #[test]
    fn rejects_invalid_text_a_past_date_and_an_unknown_reset() {
        for text in ["tonight", "25:00", "23:61", "11pm", "99", "-1"] {
            assert_eq!(StartTime::parse(text), None, "{text}");
        }
        assert!(matches!(resolve_to_seconds("2027-02-28 23:00", None), Err(StartTimeError::OutOfRange { .. })));
        assert_eq!(resolve_to_seconds("reset", None), Err(StartTimeError::ResetUnknown { agent: AgentId::Codex }));
    }
}

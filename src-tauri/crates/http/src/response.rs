//! [`Response`], with the headers that concern time.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::HeaderMap;

/// The longest delay that a server can request.
pub const MAX_RETRY_DELAY: Duration = Duration::from_hours(24);

#[derive(Clone)]
pub struct Response {
    pub status: u16,
    pub(crate) headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Response {
    pub fn get_header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Returns null if the body is not JSON.
    pub fn parse_json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// Returns the server's clock, from the header `Date`.
    pub fn get_server_time(&self) -> Option<SystemTime> {
        httpdate::parse_http_date(self.get_header("Date")?).ok()
    }

    /// Reads `retry_after` from the body, as Telegram and Discord send it, or else the header `Retry-After`.
    pub fn get_retry_delay(&self) -> Option<Duration> {
        let body = self.parse_json();
        let header = self.get_header("Retry-After");
        let body_seconds = body["parameters"]["retry_after"].as_f64().or(body["retry_after"].as_f64());
        let delay = match body_seconds.or_else(|| header?.parse().ok()) {
            Some(seconds) => Duration::try_from_secs_f64(seconds).ok()?,
            None => {
                let now = self.get_server_time().unwrap_or_else(SystemTime::now);
                httpdate::parse_http_date(header?).ok()?.duration_since(now).ok()?
            }
        };
        Some(delay.min(MAX_RETRY_DELAY)).filter(|delay| !delay.is_zero())
    }
}

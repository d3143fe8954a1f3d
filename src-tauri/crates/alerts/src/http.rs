//! JSON requests to a channel's server.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use longrun_http::{HttpError, Request};
use longrun_text::Result;
use serde_json::Value;

use crate::ChannelError;

pub(crate) const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_RESPONSE_BYTES: u64 = 4 << 20;

/// The time before which the server of each URL has asked not to be called.
static RETRY_TIMES: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

/// Returns the host of an `http` or `https` URL.
pub(crate) fn parse_host(url: &str) -> Result<String> {
    Ok(longrun_http::parse_host(url).ok_or(ChannelError::InvalidUrl)?)
}

/// Returns the body of the response, or null if it is not JSON.
pub(crate) fn send_request(method: &str, url: &str, body: Option<&Value>, timeout: Duration) -> Result<Value> {
    let host = parse_host(url)?;
    let lock_retry_times = || RETRY_TIMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(retry_delay) = lock_retry_times().get(url).and_then(|time| time.checked_duration_since(Instant::now()))
    {
        return Err(ChannelError::RateLimited { host, retry_delay }.into());
    }
    let request = Request { method, url, headers: &[], body, timeout, max_response_bytes: MAX_RESPONSE_BYTES };
    let response = request.send().map_err(|error| match error {
        HttpError::InvalidRequest => ChannelError::InvalidUrl,
        HttpError::Transport(source) => ChannelError::Unreachable { host: host.clone(), source },
    })?;
    let error = match response.status {
        200..300 => return Ok(response.parse_json()),
        429 | 503 if let Some(retry_delay) = response.get_retry_delay() => {
            lock_retry_times().insert(url.to_owned(), Instant::now() + retry_delay);
            ChannelError::RateLimited { host, retry_delay }
        }
        status @ (408 | 429 | 500..) => ChannelError::Unreachable { host, source: format!("HTTP {status}").into() },
        409 => ChannelError::Conflict { host },
        status => ChannelError::Rejected { host, status },
    };
    Err(error.into())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// Sends a request to a server that writes `response` and closes the connection.
    fn request_error(response: &'static str) -> longrun_text::Error {
        send_request("POST", &serve_once(response), None, REQUEST_TIMEOUT).unwrap_err()
    }

    fn serve_once(response: &'static str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/SECRET-TOPIC", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().map(Result::unwrap).find(String::is_empty);
            stream.write_all(response.as_bytes()).unwrap();
        });
        url
    }

    #[test]
    fn no_request_is_sent_before_the_delay_that_the_server_names() {
        for response in [
            "HTTP/1.1 429 Slow\r\nRetry-After: 3600\r\nContent-Length: 0\r\n\r\n",
            "HTTP/1.1 429 Slow\r\nContent-Length: 35\r\n\r\n{\"parameters\":{\"retry_after\":3600}}",
            "HTTP/1.1 503 Busy\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\nContent-Length: 0\r\n\r\n",
        ] {
            // Ports are reused, so the path keeps this delay from the other tests.
            let url = format!("{}/{}", serve_once(response), response.len());
            // The server accepts one connection, so a second request would be unreachable.
            for _ in 0..2 {
                let error = send_request("POST", &url, None, REQUEST_TIMEOUT).unwrap_err();
                let delay = error.downcast_ref().and_then(ChannelError::get_retry_delay);
                assert!(delay > Some(Duration::from_mins(30)), "{response}: {error:?}");
            }
        }
    }

    #[test]
    fn only_transient_failures_are_unreachable_and_no_error_has_the_path() {
        for (response, is_unreachable) in [
            ("", true),
            ("HTTP/1.1 503 Unavailable\r\nContent-Length: 0\r\n\r\n", true),
            ("HTTP/1.1 409 Conflict\r\nContent-Length: 0\r\n\r\n", false),
            ("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n", false),
        ] {
            let error = request_error(response);
            assert_eq!(
                matches!(error.downcast_ref(), Some(ChannelError::Unreachable { .. })),
                is_unreachable,
                "{error}"
            );
            assert!(!format!("{error} {error:?}").contains("SECRET"), "{error:?}");
        }
    }
}

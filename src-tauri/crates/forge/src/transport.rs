//! [`Transport`]: authenticated requests to one API, with conditional requests, rate limits and typed errors.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use longrun_http::{Request, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::markdown::sanitize_line;
use crate::rate_limit::{WriteHistory, find_retry_delay, is_rate_limited};
use crate::{ForgeAddress, ForgeError, ForgeKind, ForgeResult, Token};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_RESPONSE_BYTES: u64 = 64 << 20;
const MAX_CACHE_BYTES: usize = 32 << 20;
/// A longer delay is returned to the caller as [`ForgeError::RateLimited`].
const MAX_WAIT: Duration = Duration::from_secs(10);
/// Counts redirects and retries after a rate limit.
const MAX_ATTEMPT_COUNT: usize = 5;
const MAX_DETAIL_CHARS: usize = 300;
/// Ends a listing whose server always reports another page.
pub(crate) const MAX_PAGE_COUNT: usize = 2000;
pub(crate) const JSON_MEDIA_TYPE: &str = "application/json";

pub(crate) struct Transport {
    pub(crate) address: ForgeAddress,
    token: Token,
    state: Mutex<TransportState>,
}

#[derive(Default)]
struct TransportState {
    /// The responses that have an `ETag`, by media type and URL.
    cache: HashMap<(String, String), Response>,
    retry_time: Option<Instant>,
    writes: WriteHistory,
    /// The `Date` of the last response, and when it was received.
    clock_sample: Option<(Timestamp, Instant)>,
    /// The login of the token's user.
    login: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct ApiRequest<'a> {
    pub method: &'a str,
    /// Relative to the API's URL, with any query.
    pub path: &'a str,
    pub body: Option<&'a Value>,
    pub media_type: &'a str,
    /// A redirect to another origin is followed, without the token.
    pub is_download: bool,
}

impl<'a> ApiRequest<'a> {
    pub(crate) fn new(method: &'a str, path: &'a str, body: Option<&'a Value>) -> Self {
        Self { method, path, body, media_type: JSON_MEDIA_TYPE, is_download: false }
    }
}

impl Transport {
    pub(crate) fn new(address: ForgeAddress, token: Token) -> Self {
        Self { address, token, state: Mutex::default() }
    }

    pub(crate) fn get_host(&self) -> String {
        self.address.get_host().to_owned()
    }

    pub(crate) fn get_server_time(&self) -> Timestamp {
        let sample = self.lock_state().clock_sample;
        sample.and_then(|(time, instant)| time.checked_add(instant.elapsed()).ok()).unwrap_or_else(Timestamp::now)
    }

    /// Returns the login of the token's user. Only the first successful call uses `fetch_login`.
    pub(crate) fn get_or_fetch_login(&self, fetch_login: impl FnOnce() -> ForgeResult<String>) -> ForgeResult<String> {
        let cached_login = self.lock_state().login.clone();
        let login = cached_login.map_or_else(fetch_login, Ok)?;
        Ok(self.lock_state().login.insert(login).clone())
    }

    /// Fails unless the status is 2xx.
    pub(crate) fn send(&self, request: ApiRequest) -> ForgeResult<Response> {
        let response = self.send_unchecked(request)?;
        match response.status {
            200..300 => Ok(response),
            _ => Err(self.convert_status(&response, request.path)),
        }
    }

    /// Follows redirects and waits for a short rate limit. It returns any other response, whatever its status.
    pub(crate) fn send_unchecked(&self, request: ApiRequest) -> ForgeResult<Response> {
        let mut url = Url::parse(&(self.address.get_api_url() + request.path)).map_err(|_| ForgeError::InvalidUrl)?;
        let api_origin = url.origin();
        let mut last_error = self.create_response_error("too many redirects");
        for _ in 0..MAX_ATTEMPT_COUNT {
            let is_own_origin = url.origin() == api_origin;
            let response = match is_own_origin {
                true => self.send_with_token(request, &url)?,
                false => self.send_http_request(request, &url, &[])?,
            };
            if is_own_origin && is_rate_limited(&response) {
                let retry_delay = find_retry_delay(&response, self.get_server_time()).unwrap_or_default();
                last_error = ForgeError::RateLimited { host: self.get_host(), retry_delay };
                continue;
            }
            let location = response.get_header("Location").filter(|_| (301..=308).contains(&response.status));
            let Some(location) = location else { return Ok(response) };
            let target = url.join(location).map_err(|error| self.create_response_error(error))?;
            let is_allowed_download = request.is_download && [url.scheme(), "https"].contains(&target.scheme());
            if target.origin() != api_origin && !is_allowed_download {
                let target = self.format_detail(&target.origin().ascii_serialization());
                return Err(ForgeError::ForeignOrigin { host: self.get_host(), target });
            }
            url = target;
        }
        Err(last_error)
    }

    fn send_with_token(&self, request: ApiRequest, url: &Url) -> ForgeResult<Response> {
        self.wait_for_rate_limit(request.method)?;
        let secret = self.token.expose_secret();
        let authorization = match self.address.kind {
            ForgeKind::Gitea => format!("token {secret}"),
            ForgeKind::Linear if !secret.starts_with("lin_oauth_") => secret.to_owned(),
            ForgeKind::Github | ForgeKind::Linear => format!("Bearer {secret}"),
        };
        let is_cacheable = request.method == "GET" && !request.is_download;
        let cache_key = (request.media_type.to_owned(), url.to_string());
        let cached = self.lock_state().cache.get(&cache_key).filter(|_| is_cacheable).cloned();
        let mut headers = vec![("Authorization", authorization.as_str()), ("Accept", request.media_type)];
        headers.extend(cached.as_ref().and_then(|cached| Some(("If-None-Match", cached.get_header("ETag")?))));
        let response = self.send_http_request(request, url, &headers)?;
        tracing::debug!(host = self.address.get_host(), request.method, request.path, response.status, "forge request");

        let server_time = response.get_server_time().and_then(|time| Timestamp::try_from(time).ok());
        let retry_delay = find_retry_delay(&response, server_time.unwrap_or_else(Timestamp::now));
        let mut state = self.lock_state();
        state.clock_sample = server_time.map(|time| (time, Instant::now())).or(state.clock_sample);
        state.retry_time = state.retry_time.max(retry_delay.map(|delay| Instant::now() + delay));
        if is_cacheable && response.status == 200 && response.get_header("ETag").is_some() {
            if state.cache.values().map(|cached| cached.body.len()).sum::<usize>() > MAX_CACHE_BYTES {
                state.cache.clear();
            }
            state.cache.insert(cache_key, response.clone());
        }
        Ok(cached.filter(|_| response.status == 304).unwrap_or(response))
    }

    fn send_http_request(&self, request: ApiRequest, url: &Url, headers: &[(&str, &str)]) -> ForgeResult<Response> {
        let ApiRequest { method, body, .. } = request;
        let url = url.as_str();
        Request { method, url, headers, body, timeout: REQUEST_TIMEOUT, max_response_bytes: MAX_RESPONSE_BYTES }
            .send()
            .map_err(|error| ForgeError::Unreachable {
                host: self.get_host(),
                cause: self.format_detail(&error.to_string()),
            })
    }

    fn wait_for_rate_limit(&self, method: &str) -> ForgeResult<()> {
        let is_paced = self.address.kind == ForgeKind::Github && method != "GET";
        loop {
            let now = Instant::now();
            let mut state = self.lock_state();
            let server_delay = state.retry_time.filter(|time| *time > now).map(|time| time - now);
            let delay = server_delay.or_else(|| is_paced.then(|| state.writes.reserve_write(now)).flatten());
            drop(state);
            match delay {
                None => return Ok(()),
                Some(delay) if delay <= MAX_WAIT => std::thread::sleep(delay),
                Some(retry_delay) => return Err(ForgeError::RateLimited { host: self.get_host(), retry_delay }),
            }
        }
    }

    pub(crate) fn convert_status(&self, response: &Response, path: &str) -> ForgeError {
        let host = self.get_host();
        let resource = path.split('?').next().unwrap_or_default().trim_start_matches("/repos").trim_matches('/').into();
        let body = response.parse_json();
        let field_errors = body["errors"].as_array().into_iter().flatten();
        let messages = field_errors.filter_map(|error| error["message"].as_str().or(error.as_str()));
        let detail =
            self.format_detail(&body["message"].as_str().into_iter().chain(messages).collect::<Vec<_>>().join(": "));
        match response.status {
            401 => ForgeError::Unauthorized { host },
            403 => ForgeError::Forbidden { host, resource, detail },
            404 | 410 => ForgeError::NotFound { host, resource },
            status @ (408 | 500..) => ForgeError::Unreachable { host, cause: format!("HTTP {status}") },
            status => ForgeError::Rejected { host, status, detail },
        }
    }

    pub(crate) fn parse_body<T: DeserializeOwned>(&self, response: &Response) -> ForgeResult<T> {
        serde_json::from_slice(&response.body).map_err(|error| self.create_response_error(error))
    }

    pub(crate) fn create_response_error(&self, cause: impl std::fmt::Display) -> ForgeError {
        ForgeError::InvalidResponse { host: self.get_host(), cause: self.format_detail(&cause.to_string()) }
    }

    /// Makes a server's `text` safe for an error message.
    pub(crate) fn format_detail(&self, text: &str) -> String {
        sanitize_line(&self.redact_token(text), MAX_DETAIL_CHARS)
    }

    pub(crate) fn redact_token(&self, text: &str) -> String {
        self.token.redact(text)
    }

    fn lock_state(&self) -> MutexGuard<'_, TransportState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Converts [`ForgeError::NotFound`] to `None`.
pub(crate) fn ignore_not_found<T>(result: ForgeResult<T>) -> ForgeResult<Option<T>> {
    match result {
        Err(ForgeError::NotFound { .. }) => Ok(None),
        result => result.map(Some),
    }
}

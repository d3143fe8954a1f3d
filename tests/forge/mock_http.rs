//! A loopback HTTP server around the in-memory state of a mocked service.
#![allow(dead_code, reason = "each suite uses a part")]

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::{SignedDuration, Timestamp};
use longrun_testkit::http::start_server;

pub use longrun_testkit::http::{MockRequest, MockResponse};

pub trait MockService: Send + 'static {
    /// `now` is the server's clock.
    fn handle_request(&mut self, request: &MockRequest, now: Timestamp) -> MockResponse;
}

pub struct MockState<S> {
    pub service: S,
    /// Each request, with the status of its response.
    pub log: Vec<(MockRequest, u16)>,
    /// Answers the next requests in place of `service`. `None` lets one request through.
    pub injected_responses: VecDeque<Option<MockResponse>>,
    /// How far the server's clock is ahead of this machine's.
    pub clock_offset: SignedDuration,
}

impl<S: MockService> MockState<S> {
    fn handle_request(&mut self, request: MockRequest) -> MockResponse {
        let now = Timestamp::now() + self.clock_offset;
        let injected_response = self.injected_responses.pop_front().flatten();
        let mut response = injected_response.unwrap_or_else(|| self.service.handle_request(&request, now));
        self.log.push((request, response.status));
        response.headers.insert(0, ("Date", now.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string()));
        response
    }
}

pub struct MockHttpServer<S> {
    pub url: String,
    state: Arc<Mutex<MockState<S>>>,
}

impl<S: MockService> MockHttpServer<S> {
    pub fn start(service: S) -> Self {
        let state = MockState {
            service,
            log: Vec::new(),
            injected_responses: VecDeque::new(),
            clock_offset: SignedDuration::ZERO,
        };
        let state = Arc::new(Mutex::new(state));
        let shared_state = state.clone();
        let url = start_server(move |request| shared_state.lock().unwrap().handle_request(request));
        Self { url, state }
    }

    pub fn lock_state(&self) -> MutexGuard<'_, MockState<S>> {
        self.state.lock().unwrap()
    }

    pub fn get_time(&self) -> Timestamp {
        Timestamp::now() + self.lock_state().clock_offset
    }

    pub fn advance_clock(&self, minutes: i64) {
        self.lock_state().clock_offset += SignedDuration::from_mins(minutes);
    }

    /// Answers with `response` after `skipped_count` more requests.
    pub fn inject_response(&self, skipped_count: usize, response: MockResponse) {
        self.lock_state().injected_responses.extend(vec![None; skipped_count].into_iter().chain([Some(response)]));
    }

    /// Returns the statuses of the requests since the last call, and clears the log.
    pub fn take_statuses(&self) -> Vec<u16> {
        self.lock_state().log.drain(..).map(|(_, status)| status).collect()
    }
}

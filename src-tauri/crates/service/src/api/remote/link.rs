//! [`HostLink`]: typed calls to one host, over one connection that is opened again when it breaks.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};
use longrun_host::Cancel;
use longrun_ssh::{Connection, Deadline, Destination, SshError};
use longrun_text::{Error, Result, UserError};
use parking_lot::Mutex;

use crate::Service;
use crate::api::operations::{AnyOperation, AnyOutput, ListRunUpdates};
use crate::api::{Access, Operation, PROTOCOL_VERSION, Request, Response};
use crate::remote::{RemoteError, hosts, mirror};

const MAX_ATTEMPT_COUNT: u32 = 3;
/// The time that a host has for a query, beyond any wait that the query asks for.
pub const QUERY_TIMEOUT: Duration = Duration::from_secs(30);
/// Bounds the retries of an update that conflicts with those of other processes.
const MAX_UPDATE_ATTEMPT_COUNT: u32 = 10;

/// The links of one client, by host name.
#[derive(Clone, Default)]
pub struct HostLinks(Arc<Mutex<HashMap<String, Arc<HostLink>>>>);

/// The result of an attempt to connect, and when it ended.
type ConnectionAttempt = (Result<Arc<Connection>, SshError>, Instant);

pub struct HostLink {
    pub name: String,
    destination: Destination,
    /// It is locked during an attempt.
    last_attempt: Mutex<Option<ConnectionAttempt>>,
    /// Signals each new connection.
    connection_signal: (Sender<()>, Receiver<()>),
    close_token: Cancel,
}

/// Operations are added within a protocol version, so both ends must also be of one release.
pub fn get_server_version() -> String {
    format!("{} (protocol {PROTOCOL_VERSION})", env!("CARGO_PKG_VERSION"))
}

impl HostLinks {
    pub fn get_link(&self, service: &Service, name: &str) -> Result<Arc<HostLink>> {
        Ok(self.get_link_to(name, Destination::parse(&hosts::get_host(service, name)?.destination)?))
    }

    pub fn get_link_to(&self, name: &str, destination: Destination) -> Arc<HostLink> {
        let mut links = self.0.lock();
        if let Some(link) = links.get(name).filter(|link| link.destination == destination && !link.is_closed()) {
            return Arc::clone(link);
        }
        let link = HostLink {
            name: name.to_owned(),
            destination,
            last_attempt: Mutex::default(),
            connection_signal: bounded(1),
            close_token: Cancel::default(),
        };
        let link = Arc::new(link);
        links.insert(name.to_owned(), Arc::clone(&link));
        link
    }
}

impl HostLink {
    /// Returns the open connection, or opens one. Callers that wait for the same attempt share its failure.
    pub fn connect(&self) -> Result<Arc<Connection>, SshError> {
        let requested_at = Instant::now();
        let mut last_attempt = self.last_attempt.lock();
        match &*last_attempt {
            _ if self.is_closed() => return Err(SshError::Cancelled),
            Some((Ok(connection), _)) if connection.is_open() => return Ok(Arc::clone(connection)),
            Some((Err(error), ended_at)) if *ended_at > requested_at => return Err(error.clone()),
            _ => {}
        }
        // A deadline such as `stop_by` is a time of day where the user is.
        let time_zone = jiff::tz::TimeZone::system();
        let result = Connection::open(&self.destination, &get_server_version(), time_zone.iana_name()).map(Arc::new);
        *last_attempt = (!self.is_closed()).then(|| (result.clone(), Instant::now()));
        if result.is_ok() {
            let _ = self.connection_signal.0.try_send(());
        }
        result
    }

    pub fn is_closed(&self) -> bool {
        self.close_token.is_cancelled()
    }

    /// Cancels this link's calls permanently. It does not wait for an attempt to connect that is in progress.
    pub fn close(&self) {
        self.close_token.cancel();
        if let Some((Ok(connection), _)) = self.last_attempt.try_lock().and_then(|mut attempt| attempt.take()) {
            connection.close();
        }
    }

    /// Sleeps for `delay`, or until another caller has connected.
    pub fn wait_before_retry(&self, delay: Duration) {
        let receiver = &self.connection_signal.1;
        let _ = receiver.try_recv();
        let _ = receiver.recv_timeout(delay);
    }

    pub fn call<O: Operation>(&self, operation: O, cancel: &Cancel) -> Result<O::Output> {
        self.call_until(operation, Deadline { timeout: None, cancel: Some(cancel) })
    }

    pub fn call_until<O: Operation>(&self, operation: O, deadline: Deadline) -> Result<O::Output> {
        let output = self.send_operation(operation.into(), deadline)?;
        O::extract_output(output).ok_or_else(|| self.create_response_error("the output of another operation"))
    }

    /// Repeats a request whose connection breaks. The host executes one that can change anything at most once.
    pub fn send_operation(&self, operation: AnyOperation, deadline: Deadline) -> Result<AnyOutput> {
        let idempotency_key =
            (operation.get_access() == Access::User).then(|| uuid::Uuid::new_v4().simple().to_string());
        let request =
            serde_json::to_value(Request { version: PROTOCOL_VERSION, operation }).map_err(Error::internal)?;
        let mut may_have_effect = false;
        let mut attempt_count = 0;
        let error = loop {
            let connection = match self.connect() {
                Ok(connection) => connection,
                Err(SshError::Cancelled) => return Err(Error::cancelled()),
                Err(error) => break error,
            };
            may_have_effect |= idempotency_key.is_some();
            attempt_count += 1;
            match connection.send_request(request.clone(), idempotency_key.as_deref(), deadline) {
                Ok(body) => {
                    let response: Response =
                        serde_json::from_value(body).map_err(|error| self.create_response_error(error))?;
                    return response.result;
                }
                Err(SshError::Cancelled) => return Err(Error::cancelled()),
                Err(SshError::ConnectionLost) if attempt_count < MAX_ATTEMPT_COUNT => {}
                Err(error) => break error,
            }
        };
        let (host, cause) = (self.name.clone(), error.message());
        Err(if may_have_effect {
            RemoteError::NotConfirmed { host, cause }
        } else {
            RemoteError::NotDelivered { host, cause }
        }
        .into())
    }

    pub fn create_response_error(&self, cause: impl ToString) -> Error {
        RemoteError::InvalidResponse { host: self.name.clone(), cause: cause.to_string() }.into()
    }

    /// Brings the mirror of the host's runs up to date, waiting up to `wait` for a change. A failure is recorded as the
    /// host's error.
    pub fn update_mirror(&self, service: &Service, wait: Duration, cancel: Option<&Cancel>) -> Result<()> {
        let result = self.request_updates(service, wait, cancel);
        if let Err(error) = &result
            && error.kind != longrun_text::ErrorKind::Cancelled
        {
            let cause = match error.downcast_ref() {
                Some(RemoteError::NotDelivered { cause, .. }) => cause,
                _ => &error.message,
            };
            // The output of `ssh` varies between attempts, and each write makes the window repeat its queries.
            if hosts::get_host(service, &self.name)?.error.is_none_or(|stored| stored.key != cause.key) {
                service.ledger.set_host_error(&self.name, cause)?;
            }
        }
        result
    }

    fn request_updates(&self, service: &Service, wait: Duration, cancel: Option<&Cancel>) -> Result<()> {
        let mut timeout_ms = wait.as_millis() as u64;
        for _ in 0..MAX_UPDATE_ATTEMPT_COUNT {
            let queries = mirror::list_queries(service, &self.name)?;
            let deadline = Deadline { timeout: Some(wait + QUERY_TIMEOUT), cancel };
            let updates = self.call_until(ListRunUpdates { queries: queries.clone(), timeout_ms }, deadline)?;
            if mirror::store_updates(service, &self.name, &queries, updates)? {
                break;
            }
            timeout_ms = 0;
        }
        Ok(())
    }

    /// Like [`Self::update_mirror`], without waiting.
    pub fn refresh_mirror(&self, service: &Service) -> Result<()> {
        self.update_mirror(service, Duration::ZERO, None)
    }
}

//! The HTTP client, with the system's certificates and the environment's proxy.
//!
//! It never follows a redirect, retries or logs. No error contains a header or more of a URL than its host.

mod proxy;
mod request;
mod response;

pub use proxy::is_loopback_host;
pub use request::{HttpError, Request, parse_host};
pub use response::{MAX_RETRY_DELAY, Response};

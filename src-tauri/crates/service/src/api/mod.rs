//! The service API: the only way in for the command line and the app.
//!
//! Each operation is declared once, in [`operations`], with its parameters, its output, its [`Access`] and its body.
//! A [`Client`] wraps a typed call in a [`Request`], and [`Client::dispatch`] authorises and executes it. Requests,
//! responses and [`Progress`] events are serialisable, so the dispatch can pass an operation to the host of its run.

mod client;
mod context;
pub mod operations;
mod protocol;
mod remote;
#[cfg(test)]
mod tests;
pub mod types;

pub use client::Client;
pub use context::{CallContext, Progress};
pub use protocol::{Access, ApiError, Operation, PROTOCOL_VERSION, Request, Response};

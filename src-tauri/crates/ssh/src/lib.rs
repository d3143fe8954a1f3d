//! Connects to another machine through the user's OpenSSH client.
//!
//! A [`Connection`] carries concurrent requests over the standard streams of one `ssh` process, and [`serve_requests`]
//! answers them on the host. This crate does not interpret a request, and never changes how host keys are checked.

mod connection;
mod destination;
mod error;
mod frames;
mod server;

pub use connection::{Connection, Deadline};
pub use destination::{Destination, Platform};
pub use error::SshError;
pub use frames::Bytes;
pub use server::serve_requests;

/// The hidden subcommand that calls [`serve_requests`].
pub const SERVE_SUBCOMMAND: &str = "serve";
